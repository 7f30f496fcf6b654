//! `solve --support`, as a user runs it.

use approx::assert_relative_eq;
use serde_json::{Value, json};
use wasserproof::certificate::Certificate;
use wasserproof::number::{Ratio, ratio};
use wasserproof::problem::finite::FiniteProblem;

use crate::program::{Folder, Output};

const SAMPLE: &str = "x,weight,loss\n0,2,0\n1,1,1\n";
const SUPPORT: &str = "x,loss\n2,4\n4,5\n";

fn folder(sample: &str, support: &str) -> Folder {
    Folder::with(&[("sample.csv", sample), ("support.csv", support)])
}

fn run(folder: &Folder, flags: &str) -> Output {
    let command = format!("solve sample.csv --support support.csv {flags}");
    folder.run(&command.split_whitespace().collect::<Vec<_>>())
}

fn solve(sample: &str, support: &str, flags: &str) -> Value {
    run(&folder(sample, support), &format!("--json {flags}")).json()
}

/// Both methods print this fraction, inside their bounds.
#[track_caller]
fn assert_exact(sample: &str, support: &str, flags: &str, expected: &str) -> Value {
    let [_, answer] = ["lp", "dual"].map(|method| {
        let answer = solve(sample, support, &format!("{flags} --method {method}"));
        assert_eq!(answer["exact"], expected, "{method}");
        let end = |key: &str| answer[key].to_string().parse::<Ratio>().unwrap();
        assert!((end("lower")..=end("upper")).contains(&expected.parse::<Ratio>().unwrap()), "{answer}");
        answer
    });
    answer
}

#[test]
fn a_tiny_cost_is_not_free() {
    assert_exact("x,loss\n0,0\n", "x,loss\n0.05,1\n", "--radius 0.025 --order 8", "1/256");
    assert_exact("x,loss\n0,0\n", "x,loss\n1e-9,1\n1,2\n", "--radius 5e-10", "1/2");
}

#[test]
fn tiny_losses_and_weights_count() {
    assert_exact("x,loss\n0,0\n", "x,loss\n1,2e-9\n2,3e-9\n", "--radius 1", "1/500000000");
    assert_exact("x,weight,loss\n0,0.999999999,0\n1,1e-9,1e9\n", "x,loss\n0,0\n", "--radius 1e-9", "2");
}

#[test]
fn decimals_are_read_as_written() {
    assert_exact("x,loss\n0,0\n", "x,loss\n1,1\n", "--radius 0.33333333334", "16666666667/50000000000");
    let edge = assert_exact("x,loss\n0.1,0\n", "x,loss\n0.4,1\n", "--radius 0.3 --order inf", "1");
    assert_eq!(edge["multiplier"], Value::Null);
    assert_exact("x,loss\n0.1,0\n", "x,loss\n0.4,1\n", "--radius 0.29999999999999999999 --order inf", "0");
}

#[test]
fn a_gain_far_below_the_value_keeps_its_digits() {
    let exact = "5000000000000000001/1000000000000000000";
    let answer = assert_exact("x,loss\n0,5\n", "x,loss\n1,6\n", "--radius 1e-9 --order 2", exact);
    assert_eq!((&answer["nominal"], &answer["gain"]), (&json!(5.0), &json!(1e-18)));

    let answer = solve("x\n1\n", "x\n2\n", "--radius 1e-9 --order 8 --loss sin(x)");
    for key in ["gain", "gain_lower", "gain_upper"] {
        assert_relative_eq!(answer[key].as_f64().unwrap() * 1e72, 2_f64.sin() - 1_f64.sin(), max_relative = 1e-12);
    }
}

#[test]
fn radius_zero_gives_the_mean() {
    assert_exact("x,loss\n0,0\n1,1\n", "x,loss\n2,9\n", "--radius 0 --order 2", "1/2");
}

#[test]
fn mass_keeps_its_fixed_label() {
    let (sample, support) = ("x,y,loss\n0,-1,0\n0,1,0\n", "y,x,loss\n1,1,4\n3,0,100\n");
    assert_exact(sample, support, "--radius 10 --order 2 --fixed y", "2");
    assert_exact(sample, support, "--radius 10 --fixed y --fixed x", "0");
}

#[test]
fn a_point_of_weight_zero_is_in_the_domain() {
    assert_exact("x,weight,loss\n0,1,0\n1,0,6\n", "x,loss\n5,1\n", "--radius 1/2", "3");
}

#[test]
fn powers_that_underflow_stay_exact() {
    let expected = ratio(1, 2).pow(600).to_string();
    assert_exact("x,loss\n0,0\n", "x,loss\n0.002,1\n", "--radius 0.001 --order 600", &expected);
}

#[test]
fn an_irrational_cost_is_bracketed() {
    for method in ["dual", "lp"] {
        let answer = solve("x,y\n0,0\n", "x,y\n1,1\n", &format!("--radius 1 --loss x*y --method {method}"));
        assert_eq!((&answer["exact"], &answer["too_wide"]), (&Value::Null, &Value::Null));
        let [lower, upper] = ["lower", "upper"].map(|key| answer[key].to_string().parse::<Ratio>().unwrap());
        assert!(lower.pow(2) < ratio(1, 2) && ratio(1, 2) < upper.pow(2) && (upper - lower).to_f64() < 1e-12);
    }
}

#[test]
fn the_tolerance_narrows_the_certificate() {
    let folder = folder("x,y\n0,0\n", "x,y\n1,1\n");
    run(&folder, "--radius 1 --order 7/5 --loss exp(x) --tolerance 1e-80 --certificate proof.json");
    let certificate: Certificate<FiniteProblem> = serde_json::from_str(&folder.read("proof.json")).unwrap();
    assert!(certificate.verify().unwrap().width() < 1e-80);
}

#[test]
fn an_enclosure_that_stays_wide_says_so() {
    let output = run(&folder("x\n0\n", "x\n1\n"), "--radius 1 --loss x+sin(pi)*1e35 --json");
    assert!(output.json()["too_wide"].is_string() && output.stderr.contains("wider than the tolerance"), "{output:?}");
}

#[test]
fn a_tiny_loss_is_held_to_the_same_relative_width() {
    for (scale, radius) in [("1e-40", "1"), ("1e-400", "1"), ("1e-40", "0")] {
        let answer = solve("x\n0\n", "x\n1\n", &format!("--radius {radius} --loss {scale}*(x+sin(pi)*1e35)"));
        assert!(answer["too_wide"].is_string(), "{answer}");
    }
    // At the default precision, this loss is lost in the rounding of the logarithm's argument.
    let answer = solve("x\n1\n", "x\n0\n", "--radius 1 --loss log(1+exp(-200-x))");
    assert_relative_eq!(answer["value"].as_f64().unwrap() / (-200_f64).exp(), 1.0, max_relative = 1e-12);
    // A gain of exactly 0, between equal irrational losses, has no relative width.
    let tied = solve("x\n1\n", "x\n-1\n", "--radius 2 --loss 1e-50*cos(x)");
    assert_eq!((&tied["too_wide"], &tied["gain"]), (&Value::Null, &json!(0.0)));
}

#[test]
fn the_text_repeats_the_setting() {
    let expected = "\
value        2.16666666667
lower        2.1666666666666665
upper        2.166666666666667
exact        13/6
nominal      0.333333333333
gain         1.83333333333
multiplier   2
radius       0.75
order        1
norm         l2
coordinates  x
weights      the column `weight`
domain       finite: the points of sample.csv (2) and support.csv (2)
";
    assert_eq!(run(&folder(SAMPLE, SUPPORT), "--radius 3/4").stdout, expected);
}

#[test]
fn the_files_hold_the_proof_the_distribution_the_curve_and_the_program() {
    let folder = folder(SAMPLE, SUPPORT);
    run(&folder, "--radius 3/4 --certificate c.json --distribution d.csv --curve v.csv --export-lp p.lp");
    let certificate: Certificate<FiniteProblem> = serde_json::from_str(&folder.read("c.json")).unwrap();
    assert_eq!(certificate.verify().unwrap(), ratio(13, 6).into());
    assert_eq!(folder.read("d.csv"), "x,weight,loss\n0,11/24,0\n2,13/24,4\n");
    let curve = folder.read("v.csv");
    let rows: Vec<Vec<&str>> = curve.lines().map(|line| line.split(',').collect()).collect();
    let column = |index: usize| rows.iter().map(|row| row[index]).collect::<Vec<_>>();
    assert_eq!(column(0), ["radius", "0", "0.33333333333333333", "1.6666666666666667", "3.6666666666666667"]);
    assert_eq!(column(1), ["value", "0.33333333333333333", "1.3333333333333333", "4", "5"]);
    assert_eq!(column(4), ["multiplier", "3", "2", "0.5", "0"]);
    let program = folder.read("p.lp").split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(program.contains("Maximize risk: + 0 x_0_0 + 1 x_0_1 + 4 x_0_2 + 5 x_0_3 + 0 x_1_0"), "{program}");
    assert!(program.contains("atom_0: + 3 x_0_0 + 3 x_0_1 + 3 x_0_2 + 3 x_0_3 = 2 atom_1:"), "{program}");
    assert!(program.ends_with("+ 1 x_1_0 + 1 x_1_2 + 3 x_1_3 <= 0.75 End"), "{program}");
}

#[test]
fn bad_files_are_refused_with_the_cause() {
    for (sample, cause) in [
        ("", "sample.csv: the file is empty"),
        ("x,loss\n", "no rows"),
        ("x,loss\nNaN,1\n", "line 2"),
        ("x,weight,loss\n0,-1,1\n", "negative"),
        ("x,weight,loss\n0,0,1\n", "all the weights are zero"),
        ("x,loss\n0,1\n1\n", "line 3"),
        ("z,loss\n0,1\n", "missing from"),
        ("x\n0\n", "sample.csv: there is no `loss` column"),
        ("x,loss\n2.0,3\n", "support.csv, line 2: the point x = 2 has two losses: one here, and another in sample.csv"),
    ] {
        run(&folder(sample, SUPPORT), "--radius 1").assert_refused(cause);
    }
}

#[test]
fn bad_flags_are_refused_with_the_cause() {
    let tabulated = folder(SAMPLE, SUPPORT);
    for (flags, cause) in [
        ("--radius -1", "must not be negative"),
        ("--radius nan", "not a finite number"),
        ("--radius 1 --order 1/2", "at least 1"),
        ("--radius 1 --effort great", "quick, full"),
        ("--radius 1 --fixed label", "no such coordinate"),
        ("--radius 1 --loss x", "as well as --loss"),
        ("--radius 1 --domain x=[0,1]", "cannot be used with"),
        ("--radius 1e-900 --order 1000", "above the limit"),
        ("--radius 1 --distribution ./sample.csv", "named twice"),
        ("--radius 1 --curve out --certificate out", "named twice"),
    ] {
        run(&tabulated, flags).assert_refused(cause);
    }
    assert_eq!(tabulated.read("sample.csv"), SAMPLE);
    tabulated.run(&["solve", "sample.csv", "--radius", "1"]).assert_refused("`loss` column needs a finite domain");

    let bare = folder("x\n1\n", "x\n2\n0\n");
    run(&bare, "--radius 1 --loss -log(x)").assert_refused("support.csv, line 3: the loss is undefined");
    run(&bare, "--radius 1 --loss x+z").assert_refused("column 3");
    bare.run(&["solve", "sample.csv", "--radius", "1", "--loss", "x", "--method", "lp"]).assert_refused("--support");
}

#[test]
fn what_is_too_large_to_write_out_is_refused() {
    let line = |count: usize| (0..count).fold("x\n".to_owned(), |text, x| format!("{text}{x}\n"));
    let folder = folder(&line(1000), &line(3000));
    assert_eq!(run(&folder, "--radius 1/3 --loss 3*x --json").json()["exact"], "2999/2");
    for flags in ["--method lp", "--export-lp p.lp", "--curve v.csv"] {
        run(&folder, &format!("--radius 1 --loss x {flags}")).assert_refused("above the limit of 2000000");
    }
}
