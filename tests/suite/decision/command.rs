//! `solve --decide` from the command line.

use serde_json::json;

use crate::program::{Folder, Output};

fn solve(folder: &Folder, loss: &str, flags: &[&str]) -> Output {
    folder.run(&[&["solve", "sample.csv", "--radius", "1/2", "--loss", loss], flags].concat())
}

fn folder() -> Folder {
    Folder::with(&[("sample.csv", "x,y\n0,1\n1,2\n5,0\n")])
}

#[test]
fn the_decision_is_printed_proved_and_followed_over_the_radius() {
    let folder = folder();
    let flags = ["--decide", "t=[0,9]", "--decide", "w=simplex(2)", "--subject-to", "w[1] <= 1/3", "--json"];
    let files = ["--certificate", "proof.json", "--curve", "curve.csv", "--plot", "curve.svg"];
    let answer = solve(&folder, "abs(x - t) + w[2]", &[&flags[..], &files].concat()).json();
    assert_eq!(answer["decision"], json!({ "t": 1.0, "w": [1.0 / 3.0, 2.0 / 3.0] }));
    assert_eq!(answer["decision_exact"], json!({ "t": "1", "w": ["1/3", "2/3"] }));
    assert!(answer["too_wide"].is_null() && (answer["value"].as_f64().unwrap() - 17.0 / 6.0).abs() < 1e-6);
    assert_eq!(folder.run(&["verify", "proof.json", "--json"]).code, 0);
    let curve = folder.read("curve.csv");
    assert!(curve.starts_with("radius,value,lower,upper,multiplier,t,w[1],w[2]\n") && curve.lines().count() == 22);
    assert!(curve.lines().skip(1).all(|row| row.split(',').nth(5) == Some("1")), "{curve}");
    assert!(folder.read("curve.svg").contains("w[2]"));
}

#[test]
fn a_problem_with_no_answer_is_named_and_bad_input_is_refused() {
    let folder = folder();
    for (loss, flags, cause) in [
        ("x*t", &["--decide", "t=[0,1]", "--subject-to", "t >= 2"][..], "infeasible"),
        ("x*t", &["--decide", "t=(-inf,inf)"], "unbounded: the worst case falls without end in the direction t = -1"),
        ("log(x - t)", &["--decide", "t=[1,2]"], "at the decision t ="),
        ("x*t", &["--decide", "t"], "write a name and its range"),
        ("x*t", &["--decide", "t={0,1}"], "not over labels"),
        ("x*t", &["--decide", "t=(0,1]"], "use a square bracket"),
        ("x*t", &["--decide", "t=simplex(0)"], "from 1 to 200"),
        ("x*t", &["--decide", "t=[0,1]", "--decide", "t=[0,2]"], "already has a range"),
        ("x*y", &["--decide", "y=[0,1]"], "already the name of a column"),
        ("x*t", &["--decide", "t=[0,1]^2"], "is a vector"),
        ("x*t", &["--decide", "t=[0,1]", "--subject-to", "t^2 <= 1"], "must be linear"),
        ("x*t", &["--decide", "t=[0,1]", "--subject-to", "abs(t) <= 1"], "must be linear"),
        ("x*t", &["--decide", "t=[0,1]", "--subject-to", "t <= y"], "on the decision alone"),
        ("x*t", &["--decide", "t=[0,1]", "--subject-to", "t < 1"], "write <= or >="),
        ("x*t", &["--decide", "t=[0,1]", "--domain", "x + t <= 9"], "use --subject-to"),
        ("x*t", &["--decide", "t=[0,1]", "--support", "sample.csv"], "continuous domain"),
        ("x", &["--subject-to", "x <= 1"], "name one with --decide"),
    ] {
        solve(&folder, loss, flags).assert_refused(cause);
    }
}
