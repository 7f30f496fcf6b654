//! CSV files as people save them, read through `distance`.

use crate::program::{Folder, Output};

fn compare(file: &str) -> Output {
    let clean = "x,y,weight\n0.5,2,1\n-1.25,3,3\n";
    Folder::with(&[("saved.csv", file), ("clean.csv", clean)]).run(&["distance", "saved.csv", "clean.csv", "--json"])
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
        ("x,y,weight\n1,2,-1\n", "line 2: the weight -1 is negative"),
        ("x,y,weight\n1,2,0\n", "all the weights are zero"),
        ("x,z\n1,2\n", "the column `z` of saved.csv is missing from clean.csv"),
        ("x,y,X\n1,2,3\n", "`X` appears twice"),
        ("weight\n1\n", "no coordinate"),
        ("index,x,y\n0,5,5\n1,6,6\n", "only numbers the rows"),
        (",x,y\n0.5,1,2\n", "column 1 has no name"),
        ("x\ty\n1,250\t2\n", "`1,250` is ambiguous"),
        ("x;y\n1.250;0,5\n", "different marks"),
        ("x;y\n1.250,5;1\n", "thousands separators"),
        ("x,y\n1e999999999,0\n", "limit"),
    ] {
        compare(file).assert_refused(cause);
    }
}

#[test]
fn whatever_is_skipped_and_could_be_data_gets_a_note() {
    for (file, note) in
        [("x\n1\n\n2\n", "line 3 is skipped"), (",x\n0,1\n", "row numbers"), ("My data\nx\n1\n", "line 2")]
    {
        let output = Folder::with(&[("saved.csv", file)]).run(&["distance", "saved.csv", "saved.csv"]);
        assert!(output.code == 0 && output.stderr.contains(note), "{file:?}: {output:?}");
    }
}

#[test]
fn a_file_past_a_limit_is_refused() {
    let header = |width: usize| (0..width).map(|axis| format!("x{axis},")).collect::<String>() + "\n";
    compare(&format!("x\n{}", "1\n".repeat(1_100_000))).assert_refused("at most 1000000 rows");
    compare(&(header(1001) + "1\n")).assert_refused("the limit is 1000");
    compare(&(header(1000) + &"1\n".repeat(10_001))).assert_refused("cells");
    let weights: String = (1..100_000).map(|row| format!("0,0,1/{row}\n")).collect();
    compare(&format!("x,y,weight\n{weights}")).assert_refused("common denominator");
}
