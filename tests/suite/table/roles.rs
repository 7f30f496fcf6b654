//! Which columns are coordinates and masses, which are refused as doubtful, and the flags that settle them.

use itertools::Itertools;
use serde_json::json;
use wasserproof::{DistanceOptions, Sample, SolveOptions};

use crate::program::{Folder, Output};

/// What becomes of a column beside the coordinate `size`, with these values: the coordinates, or the refusal.
fn beside_size(name: &str, values: &str) -> Result<Vec<String>, String> {
    let rows = values.split(' ').enumerate().map(|(row, value)| format!("{row}.5,{value}\n"));
    let sample = Sample::csv(format!("size,{name}\n{}", rows.format("")));
    let found = wasserproof::distance(&sample, &sample, &DistanceOptions::default());
    found.map(|found| found.coordinates).map_err(|error| error.to_string())
}

fn run(files: [&str; 2], line: &str) -> Output {
    Folder::with(&[("a.csv", files[0]), ("b.csv", files[1])]).run(&line.split(' ').chain(["--json"]).collect_vec())
}

#[track_caller]
fn assert_exact(files: [&str; 2], line: &str, exact: &str) {
    assert_eq!(run(files, line).json()["exact"], exact, "{line}");
}

#[test]
fn a_column_in_doubt_is_refused_with_its_flag() {
    let counted = (101..130).join(" ");
    for (names, values, flag) in [
        ("weight|Weight", "50 72.5", "--weight"),
        ("prob|Probability|p|mass|w|weights|wt|sample_weight|scenarioProb", "0.9 0.3", "--weight"),
        ("count|Freq|frequency|n|n_obs|fnlwgt|p", "12 3 7", "--weight"),
        ("share|default_prob|q|likelihood|P(x)|P(X=x)|Pr(x)|f(x)", "0.333 0.333 0.333", "--weight"),
        ("percent|%", "80 20", "--weight"),
        ("Anteil", "0.1 0.2 0.3 0.15 0.25", "--weight"),
        ("id|ID|customer_id|CustomerID|userid|PassengerId|ID number|index|row|zip|Zip Code", "70311 12 12", "--ignore"),
        ("subject|account_no|InvoiceNo|country_code|postal code|SKU", "7 7 3", "--ignore"),
        ("#|No.|X|V1|_c0", "4 2 9", "--ignore"),
        ("Number|frame_index|rank|scenario", "1 2 3", "--ignore"),
        ("Kunde", &counted, "--ignore"),
        (
            "Date|order_date|TradeDate|timestamp|year|Month|day|hour|time|day_of_week|arrival_month",
            "3 11 7",
            "--ignore",
        ),
        ("time|Date", "0.5 0.75 1.5", "--ignore"),
        ("year_built|FiscalYear", "1987 2004", "--ignore"),
        ("Periode", "199001 199002", "--ignore"),
        ("Stichtag", "20240131 20231231", "--ignore"),
        ("ts|created_at|event_time", "1700000000 1600000000", "--ignore"),
        ("joined", "43835 44523", "--ignore"),
        ("loss|Loss", "120 0", "--columns"),
    ] {
        for name in names.split('|') {
            let refusal = beside_size(name, values).expect_err(name);
            assert!(refusal.contains(&format!("the column `{name}` may")) && refusal.contains(flag), "{refusal}");
        }
    }
}

#[test]
fn an_ordinary_column_is_a_coordinate() {
    let counted = (1..30).join(" ");
    for (names, values) in [
        (
            "width|humidity|paid|bid|acid|grid|valid|p1|w2|holiday|lead_time|age|rank|order|Na|update|candidate",
            "3 11 7",
        ),
        ("years|days|hours_per_week|sales_last_month|weekday_sales|days_since_date|sales_to_date", "3 11 7"),
        ("body_mass|birth_weight|word_count|customers|number_of_rooms|lines_of_code|uv_index|price", "3 11 7"),
        ("p1|w2|x|humidity", "0.25 0.75"),
        ("default_prob|share|density", "0.4 0.1 0.9"),
        ("index|NO|time|period|n", "3.5 11.25 7.1"),
        ("w|p|mass", "-1 2"),
        ("working_day|is_month", "0 1 1"),
        ("hr|response_time|rain_year", "72 640"),
        ("price", "199000 200500"),
        ("x|t|x2", &counted),
    ] {
        for name in names.split('|') {
            assert_eq!(beside_size(name, values), Ok(vec!["size".into(), name.into()]));
        }
    }
}

#[test]
fn weight_holds_the_masses_beside_abstract_names_or_if_it_sums_to_one() {
    for (file, coordinates) in [
        ("x,y,weight\n0,1,50\n1,2,70\n", "x y"),
        ("x1,x2,label,weight,loss\n0,1,1,2,5\n1,2,-1,3,6\n", "x1 x2 label"),
        ("name,feature_1,theta,weight\nAnn,0,1,2\nBob,1,2,3\n", "feature_1 theta"),
        ("height,age,weight\n170,30,0.333\n180,40,0.333\n175,20,0.333\n", "height age"),
        ("height,count,weight\n170,3,1/4\n180,4,3/4\n", "height count"),
        ("u,v,w,weight\n0,1,5,2\n1,2,6,3\n", "u v w"),
        ("year,weight\n1990,0.5\n1991,0.5\n", "year"),
    ] {
        let found = wasserproof::distance(&Sample::csv(file), &Sample::csv(file), &DistanceOptions::default()).unwrap();
        assert_eq!((found.coordinates.join(" "), found.weights[0].as_deref()), (coordinates.into(), Some("weight")));
    }
    for file in ["id,weight\n1,50\n2,70\n", "label,weight\n0,150\n1,170\n", "x,p,weight\n0,0.9,50\n1,0.1,70\n"] {
        run([file; 2], "distance a.csv b.csv").assert_refused("--weight");
    }
}

#[test]
fn the_flags_settle_the_roles() {
    let cars = ["mpg,weight\n20,1\n30,3\n", "mpg,weight\n20,5\n30,5\n"];
    run(cars, "distance a.csv b.csv").assert_refused("--weight none");
    for (flags, exact) in
        [("--weight none", "3"), ("--columns mpg,weight", "3"), ("--weight WEIGHT", "5/2"), ("--ignore weight", "0")]
    {
        assert_exact(cars, &format!("distance a.csv b.csv {flags}"), exact);
    }
    run(cars, "distance a.csv b.csv --columns mpg").assert_refused("--weight none");

    let dated = ["id,Date,x,n\n1,199001,0,3\n2,199002,4,1\n", "x,Date\n0,201001\n"];
    for flags in ["--ignore id,date", "--ignore id --ignore Date", "--columns x"] {
        assert_exact(dated, &format!("distance a.csv b.csv --weight n {flags}"), "1");
    }
    run(dated, "distance a.csv b.csv --columns x").assert_refused("--weight n");
    let answer = run(dated, "distance a.csv b.csv --weight n --columns x").json();
    assert_eq!((&answer["coordinates"], &answer["weights"]), (&json!(["x"]), &json!(["n", null])));

    let renamed = ["x,prob\n0,0.75\n4,0.25\n", "x,p\n0,0.5\n4,0.5\n"];
    run(renamed, "distance a.csv b.csv --weight prob").assert_refused("--weight prob,p");
    assert_exact(renamed, "distance a.csv b.csv --weight prob,p", "1");

    let claims = ["premium,loss\n1,0\n", "premium,loss\n4,4\n"];
    assert_exact(claims, "distance a.csv b.csv --columns premium,loss", "5");
    assert_exact(claims, "distance a.csv b.csv --ignore loss", "3");
    assert_exact(["0,0\n", "# a comment\n3,4\n"], "distance a.csv b.csv --no-header --columns x2", "4");
    let labelled = ["x,class\n0,M\n4,\"B, or so\"\n", "x,class\n0,-1\n4,m\n"];
    let folder = Folder::with(&[("a.csv", labelled[0]), ("b.csv", labelled[1])]);
    let args = ["distance", "a.csv", "b.csv", "--json", "--fixed", "class", "--code", "class:M=1,B, or so=-1,<=5=0"];
    assert_eq!(folder.run(&args).json()["exact"], "4");
}

#[test]
fn a_column_that_a_flag_names_is_a_coordinate() {
    let file = ["year,weight,loss,count\n2000,50,1,3\n2002,70,3,1\n", "year,weight,loss,count\n2004,90,5,1\n"];
    assert_exact(file, "solve a.csv --radius 0 --loss year+Weight+loss+count", "2065");
    assert_exact(file, "solve a.csv --radius 1 --loss loss --fixed weight --domain count=[0,9]", "3");
    assert_exact(
        file,
        "solve a.csv --support b.csv --radius 99 --loss weight+loss --columns year --weight count",
        "95",
    );
    run(file, "solve a.csv --support b.csv --radius 1 --loss weight+loss+count").assert_refused("--ignore year");
}

#[test]
fn masses_that_the_loss_does_not_use_are_never_dropped() {
    for file in [
        "x,prob\n0,0.9\n10,0.1\n",
        "x,prob\n0,90%\n10,10%\n",
        "x,count\n0,9\n10,\n",
        "x,P(x)\n0,0.9\n10,0.1\n",
        "x,hp,weight\n1,?,3000\n2,90,2000\n",
        "x,h,weight,age\n0,1,9,3\n10,2,1,4\n",
    ] {
        run([file; 2], "solve a.csv --radius 0.1 --loss x").assert_refused("--weight");
    }
    let file = ["x,prob\n0,0.9\n10,0.1\n"; 2];
    assert_exact(file, "solve a.csv --radius 0.1 --loss x --weight prob", "11/10");
    assert_exact(file, "solve a.csv --radius 0.1 --loss x --weight none", "51/10");
}

#[test]
fn a_flag_that_does_not_fit_the_file_is_refused() {
    for (flags, cause) in [
        ("--ignore z", "--ignore: there is no column `z` among x, y, class"),
        ("--columns x,z", "--columns: there is no column `z`"),
        ("--weight z", "--weight: there is no column `z`"),
        ("--weight class", "line 2, column `class`"),
        ("--columns x --ignore x", "--ignore leaves it out"),
        ("--fixed y --weight y", "--weight takes it"),
        ("--fixed class", "--code class:M=1"),
        ("--code class:M=1", "line 3, column `class`: --code gives no number to `B`"),
        ("--code class:M=1,M=2", "two numbers"),
        ("--code class:M=1,B", "such as class:M=1,B=-1"),
        ("--code kind:M=1", "--code: there is no column `kind`"),
        ("--no-header", "line 1, column `x1`: `x` is not a number"),
    ] {
        run(["x,y,class\n0,1,M\n1,2,B\n"; 2], &format!("distance a.csv b.csv {flags}")).assert_refused(cause);
    }
}

#[test]
fn columns_in_memory_are_read_as_a_file_is() {
    let options = SolveOptions { loss: Some("x".into()), ..Default::default() };
    let solve = |sample: Sample| wasserproof::solve(&sample, &options).map_err(|error| error.to_string());
    let risk = solve(Sample::columns([("x", [0.1, 0.4]), ("weight", [2.0, 1.0])])).unwrap();
    assert_eq!((json!(risk)["exact"].as_str(), risk.weights.as_deref()), (Some("1/5"), Some("weight")));
    for (columns, cause) in [
        (vec![("x", vec![1.0, f64::NAN])], "the sample: row 2, column `x`: `NaN`"),
        (vec![("x", vec![1.0, 2.0]), ("y", vec![1.0])], "`y` has 1 cells"),
        (vec![("x", vec![1.0, 2.0]), ("prob", vec![0.5, 0.5])], "--weight prob"),
        (vec![("x", vec![])], "no rows"),
        (vec![], "no columns"),
    ] {
        let refusal = solve(Sample::columns(columns)).unwrap_err();
        assert!(refusal.contains(cause), "{refusal}");
    }
}
