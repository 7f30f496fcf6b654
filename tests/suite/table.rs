//! CSV files as people save them, read through `distance` and `solve`; and the files that those write.

mod roles;
mod round_trip;

use crate::program::{Folder, Output};

const CLEAN: &str = "x,y,weight\n0.5,2,1\n-1.25,3,3\n";

fn run(file: &str, line: &str) -> Output {
    Folder::with(&[("saved.csv", file), ("clean.csv", CLEAN)]).run(&line.split(' ').collect::<Vec<_>>())
}

fn compare(file: &str) -> Output {
    run(file, "distance saved.csv clean.csv --json")
}

#[test]
fn every_usual_form_gives_the_clean_result() {
    for file in [
        "x;y;weight\n0,5;2;1\n-1,25;3;3\n",
        "sep=;\nx;y;weight\n0.5;2;1\n-1.25;3;3",
        "x\ty\tweight\n0,5\t2\t1\n-1,25\t3\t3\n",
        "\u{feff}x,y,weight\r\n0.5,2,1\r\n-1.25,3,3\r\n",
        "x,y,weight\r0.5,2,1\r-1.25,3,3\r",
        " Y , \"X\" ,WEIGHT\n 2, 1/2 ,1\n3,\"-1.25\",3\n",
        "x,y,weight\n\"0,5\",2,1\n\"-1,25\",3,3\n",
        "\nx,y,weight,\n\n0.5,2,1,\n,,,\n-1.25,3,3,\n\n",
        "Survey of 2024, second wave\nExported,2024-05-01\n\nx,y,weight\n0.5,2,1\n-1.25,3,3\n",
        "Survey;;\nx;y;weight\n0,5;2;1\n-1,25;3;3\n",
        "# x y weight\n5e-1   2 1\n-1.25  3 3\n",
        ",x,y,weight\n0,0.5,2,1\n7,-1.25,3,3\n",
        ",Unnamed: 0,x,y,weight\n0,0,0.5,2,1\n1,1,-1.25,3,3\n",
        "\"\",\"x\",\"y\",\"weight\"\n\"1\",0.5,2,1\n\"2\",-1.25,3,3\n",
        "\"x\" \"y\" \"weight\"\n\"1\" 0.5 2 1\n\"2\" -1.25 3 3\n",
        "x,y,weight,Loss\n0.5,2,1,9\n-1.25,3,3,8\n",
        "Source,Survey\nYear,2024\n\nx,y,weight\n0.5,2,1\n-1.25,3,3\n",
        "Shops\n\nname,town,kind,x,tags,y,weight\n\"Lee, A\",Rome,a b,0.5,p|q;r,2,1\nBo,,c,-1.25,s|t;u,3,3\n",
        "day;x;y;weight;remark\n05.01.2020;0,5;2;1;\"two\nlines, of text\"\n06.01.2020;-1,25;3;3;\n",
        "x,y,weight,seat,income,empty,lost\n0.5,2,1,12A,>50K,,NA\n-1.25,3,3,3F,<=50K,,NaN\n",
        "\"x\" \"y\" \"weight\"\n\"Fiat 128\" 0.5 2 1\n\"Volvo\" -1.25 3 3\n",
    ] {
        let output = compare(file);
        assert!(output.code == 0 && output.json()["exact"] == "0", "{file:?}: {output:?}");
    }
}

#[test]
fn a_faulty_or_ambiguous_file_is_refused_with_the_place_and_cause() {
    for (file, cause) in [
        ("", "saved.csv: the file is empty"),
        ("x,y\n", "saved.csv: there are no rows"),
        ("0.5,2\n1,3\n", "line 1: there is no header"),
        ("x,y\nNaN,1\n1,2\n", "line 2, column `x`: `NaN`"),
        ("x\nNaN\n", "line 2, column `x`: `NaN`"),
        ("x,y\nlow,high\n1,2\n", "line 2, column `x`: `low`"),
        ("x,y\r\n1,2\r\n\r\n3,\r\n", "line 4, column `y`: the cell is empty"),
        ("x,y\n1,2\n3\n", "line 3: the row has 1 cells"),
        ("x,y\n1,2,3\n", "line 2: the row has 3 cells"),
        ("x\n0,5\n", "decimal mark"),
        ("x,y,weight\n1,2,-1\n", "line 2, column `weight`: the weight -1 is negative"),
        ("x,y,weight\n1,2,0\n", "all the weights are zero"),
        ("x,z\n1,2\n", "the column `z` of saved.csv is missing from clean.csv"),
        ("x,y,X\n1,2,3\n", "`X` appears twice"),
        ("weight\n1\n", "no coordinate"),
        ("index,x,y\n0,5,5\n1,6,6\n", "`index` may only identify or number the rows"),
        (",x,y\n0.5,1,2\n", "column 1: it has no name"),
        ("x\ty\n1,250\t2\n", "`1,250` is ambiguous"),
        ("x;y\n1.250;0,5\n", "different marks"),
        ("x;y\n1.250,5;1\n", "thousands separators"),
        ("x,y\n1e999999999,0\n", "limit"),
        ("x,y,z\n1,2,3\n4,5,n.a.\n6,7,8\n", "line 3, column `z`"),
        ("name,x,y\nAnn,,\nBob,1,2\n", "line 2, column `x`: the cell is empty"),
        ("x,y,price\n1,2,$5\n3,4,$6.50\n", "`$5` is not a plain finite number"),
        ("x,y,rate\n1,2,5%\n3,4,\n", "`5%` is not a plain finite number"),
        ("x,y,sales\n1,2,\"1,234,567\"\n", "thousands separators"),
        ("x,y,remark\n1,2,\"open\n3,4,shut\n", "line 2: a quote is left open"),
        ("x,y,remark\n1,2,\"open\n3,4,lost\n5,6,\"shut\n", "line 2: a quote is left open"),
        ("x,y\n1,low\n", "`y` of clean.csv has no number in saved.csv"),
        ("x\0,\0y\0\n\x001\0,\x002\0", "UTF-8"),
    ] {
        compare(file).assert_refused(cause);
    }
}

#[test]
fn a_footer_or_a_second_table_is_refused_with_the_fix() {
    for (tail, line) in [
        ("Total,4,6\n", 4),
        ("Grand Total,4.1,\n", 4),
        ("Mean,2,3\n", 4),
        ("Average,2,3\n", 4),
        ("Total (all),4,6\nCy,0,0\nSource: a survey\n", 6),
        ("Total,4,6\nAverage,2,3\n", 4),
        ("\nMean,2,3\nSD,1,1\n", 5),
        ("Min,1,2\nMax,3,4\n", 4),
        ("All stores,4,6\n", 4),
        ("Total,4,6\nSpread,2,2\n", 4),
        ("Subtotal,4,6\nCy,0,0\n", 4),
        ("Cy,1,1\n,5,7\n", 5),
        ("\nSource: a survey\n", 5),
        ("\"Copyright 2024, a bureau\",,\n", 4),
        ("\nname,x,y\nCy,5,6\n", 5),
        ("\n Annual figures\nyear,z\n2020,1\n", 5),
    ] {
        for command in ["distance saved.csv clean.csv", "solve saved.csv --radius 1 --loss x+y"] {
            let output = run(&format!("name,x,y\nAnn,1,2\nBob,3,4\n{tail}"), command);
            [&format!("line {line}"), "footer", "delete"].iter().for_each(|part| output.assert_refused(part));
        }
    }
    run("x,name\n1,Ann\n3,Bob\n4,Total\n", "distance saved.csv saved.csv").assert_refused("footer");
    compare("name,x\nAnn,1\nBob,3\n\nname,x,y\nCy,5,6\n").assert_refused("second table starts on line 5");
    for rows in [
        "Poor,1,2\nAverage,2,3\nGood,3,4",
        "Ann,1,2\nBob,3,4\nTotal Recall,9,1",
        "Total,1,2\nPart,3,4\nTotal,8,1",
        "Ann,1,2\nBob,3,4\nMax,3,4",
    ] {
        assert_eq!(run(&format!("name,x,y\n{rows}"), "distance saved.csv saved.csv").code, 0, "{rows}");
    }
}

#[test]
fn a_file_in_another_encoding_is_refused_with_the_fix() {
    let folder = Folder::with(&[]);
    for bytes in [&b"caf\xe9,x\n1,2\n"[..], b"\xff\xfex\0\n\x001\0"] {
        folder.write("a.csv", bytes);
        folder.run(&["distance", "a.csv", "a.csv"]).assert_refused("CSV UTF-8");
    }
}

#[test]
fn whatever_is_skipped_and_could_be_data_gets_a_note() {
    for (file, note) in [
        ("x\n1\n\n2\n", "line 3 is skipped"),
        (",x\n0,1\n", "row numbers"),
        ("My data\nx\n1\n", "line 2"),
        ("x,remark\n1,fine\n2,\n", "no number in it: `remark`"),
    ] {
        let output = Folder::with(&[("saved.csv", file)]).run(&["distance", "saved.csv", "saved.csv"]);
        assert!(output.code == 0 && output.stderr.contains(note), "{file:?}: {output:?}");
    }
}

#[test]
fn solve_skips_row_numbers_and_takes_names_in_any_letter_case() {
    let files =
        [CLEAN, ",X,Y,Weight\n0,0.5,2,1\n1,-1.25,3,3\n", "\"x\" \"y\" \"weight\"\n\"1\" 0.5 2 1\n\"2\" -1.25 3 3\n"];
    // The mean is 31/16. Each coordinate gains 1 on the plane, and the better point of the two has 5/2.
    for (domain, exact) in
        [("--radius 1 --norm max --domain y=[0,9]", "63/16"), ("--radius 9 --support clean.csv", "5/2")]
    {
        let line = format!("solve saved.csv --loss x+y {domain} --json");
        files.iter().for_each(|file| assert_eq!(run(file, &line).json()["exact"], exact, "{file:?}"));
        run("0.5,2\n1,3\n", &line).assert_refused("line 1: there is no header");
        run(",0,1\n0,0.5,2\n", &line).assert_refused("line 1: there is no header");
    }
}

#[test]
fn a_column_in_capitals_does_not_hide_pi() {
    let output = run("PI\n10\n", "solve saved.csv --support saved.csv --radius 0 --loss PI+cos(pi) --json");
    assert_eq!(output.json()["value"], 9.0);
}

#[test]
fn distance_writes_over_no_input() {
    for flags in ["--coupling clean.csv", "--certificate ./saved.csv", "--coupling out --certificate out"] {
        run(CLEAN, &format!("distance saved.csv clean.csv {flags}")).assert_refused("is named twice");
    }
}

/// A limit on the size of files stops the write part way: with an error if its signal is ignored, and else by killing.
#[cfg(unix)]
#[test]
fn a_failed_or_interrupted_write_leaves_the_earlier_file_whole() {
    let points: String = (0..500).map(|row| format!("{row}\n")).collect();
    for flag in ["--coupling", "--certificate"] {
        let folder = Folder::with(&[("a.csv", &format!("x\n{points}")), ("out", "earlier")]);
        let args = ["distance", "a.csv", "a.csv", flag, "out"];
        let failed = folder.run_after("trap '' XFSZ; ulimit -f 1", &args);
        failed.assert_refused("cannot write out");
        assert_eq!(std::fs::read_dir(folder.path(".")).unwrap().count(), 2, "a draft was left behind");
        assert_eq!(folder.read("out"), "earlier");
        let killed = folder.run_after("ulimit -c 0; ulimit -f 1", &args);
        assert!(killed.code > 128, "{killed:?}");
        assert_eq!(folder.read("out"), "earlier");
        assert!(folder.run(&args).code == 0 && folder.read("out").len() > 2000);
    }
}
