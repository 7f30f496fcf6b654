//! `wasserproof distance`, on inputs that trip solvers in floats.

use serde_json::Value;
use wasserproof::certificate::Certificate;
use wasserproof::number::{Real, ratio};
use wasserproof::problem::distance::DistanceProblem;

use crate::program::{Folder, Output};

fn run(first: &str, second: &str, flags: &str) -> Output {
    let args: Vec<_> = ["distance", "a.csv", "b.csv"].into_iter().chain(flags.split_whitespace()).collect();
    Folder::with(&[("a.csv", first), ("b.csv", second)]).run(&args)
}

#[track_caller]
fn assert_distance(first: &str, second: &str, flags: &str, distance: f64, exact: Option<&str>) {
    let json = run(first, second, &format!("{flags} --json")).json();
    let [lower, value, upper] = ["lower", "value", "upper"].map(|key| json[key].as_f64().unwrap());
    assert!(lower <= distance && distance <= upper && (lower..=upper).contains(&value), "{json}");
    assert!(upper - lower <= 1e-9 * distance, "{json}");
    assert_eq!(json["exact"].as_str(), exact);
}

#[test]
fn the_value_is_the_root_and_exact_is_the_power() {
    assert_distance("t\n-1\n", "t\n4\n", "--order 2", 5.0, Some("25"));
    assert_distance("s,t\n0,0\n", "s,t\n3,4\n", "", 5.0, Some("5"));
    assert_distance("s,t\n0,0\n", "s,t\n1,1\n", "", std::f64::consts::SQRT_2, None);
    assert_distance("s,t\n0,0\n5,0\n", "s,t\n1,2\n5,1\n", "--order inf --norm l1", 3.0, Some("3"));
}

#[test]
fn extreme_scales_lose_nothing() {
    let close = "t\n1\n1.005\n1\n";
    assert_distance(close, close, "--order 8", 0.0, Some("0"));
    let (near, far) = ("s,t\n1,5000\n0,0\n0,3\n", "s,t\n0,0\n0,1\n1,5000\n");
    assert_distance(near, far, "--order 8", 1.743_371_085_743_471_4, Some("256/3"));
    assert_distance("t\n1\n", "t\n1.125\n", "--order 600", 0.125, Some(&ratio(1, 8).pow(600).to_string()));
    assert_distance("s,t\n7,1e12\n", "s,t\n7,1000000000002\n", "--order 2", 2.0, Some("4"));
}

#[test]
fn weights_are_relative_and_follow_their_points() {
    assert_distance("t,weight\n6,1/3\n0,2/3\n", "t,weight\n0,1\n", "", 2.0, Some("2"));
    assert_distance("t,weight\n0,3\n99,0\n3,3\n", "t,weight\n0,5\n", "", 1.5, Some("3/2"));
    assert_distance("t,weight\n0,3\n99,0\n3,3\n", "t\n0\n", "--order inf", 3.0, Some("3"));
}

#[test]
fn coordinates_are_matched_by_name() {
    assert_distance("s,t\n2,9\n", "T,s\n9,2\n", "--norm l1", 0.0, Some("0"));
}

#[test]
fn fixed_coordinates_restrict_or_forbid_transport() {
    let first = "t,label\n0,1\n4,-1\n";
    assert_distance(first, "t,label\n0,-1\n4,1\n", "--fixed LABEL", 4.0, Some("4"));
    let json = run(first, "t,label\n0,1\n4,1\n", "--fixed label --norm max --json").json();
    assert!(["value", "lower", "upper"].iter().all(|key| json[key] == "inf") && json["exact"] == Value::Null, "{json}");
}

#[test]
fn the_coupling_and_the_certificate_are_written() {
    let folder = Folder::with(&[("a.csv", "t\n5\n0\n"), ("b.csv", "t\n1\n\n7\n")]);
    let output = folder.run(&["distance", "a.csv", "b.csv", "--coupling", "moves.csv", "--certificate", "proof.json"]);
    let expected = "\
value        1.5
lower        1.5
upper        1.5
exact        3/2
order        1
norm         l2
coordinates  t
weights      equal
";
    assert_eq!(output.stdout, expected);
    assert_eq!(folder.read("moves.csv"), "first_line,second_line,mass\n2,4,1/2\n3,2,1/2\n");
    let certificate: Certificate<DistanceProblem> = serde_json::from_str(&folder.read("proof.json")).unwrap();
    assert_eq!(certificate.verify(), Ok(Real::from(ratio(3, 2))));
}

#[test]
fn bad_flags_are_refused_with_the_cause() {
    for (flags, cause) in [
        ("--order 1/2", "at least 1"),
        ("--order -2", "at least 1"),
        ("--order 1001", "at most 1000"),
        ("--norm l3", "unknown norm"),
        ("--tolerance -1e-3", "must be positive"),
        ("--fixed label", "no such coordinate"),
    ] {
        run("t\n0\n", "t\n1\n", flags).assert_refused(cause);
    }
}
