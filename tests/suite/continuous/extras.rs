//! `--price`, `--scale`, `--cvar`, `--vector`, cuts and indicators, through the program.

use serde_json::{Value, json};

use super::number;
use crate::program::{Folder, Output};

const FILES: [(&str, &str); 9] = [
    ("labelled.csv", "u,v,y\n1,2,1\n2,0,1\n-1,-1,-1\n0.5,-2,-1\n0.25,0,-1\n"),
    ("returns.csv", "a,b,c\n0.04,-0.02,0.11\n-0.07,0.03,-0.15\n0.02,0.06,0.2\n-0.01,-0.09,0.05\n0.08,0.01,-0.04\n"),
    ("line.csv", "x\n0\n"),
    ("plane.csv", "x,y\n0,0\n"),
    ("other.csv", "x,y\n3,5\n"),
    ("support.csv", "x,y\n1,0\n0,7\n1,7\n"),
    ("wide.csv", "a1,a2,a3,b1,b2,b3\n0,0,0,1,2,2\n"),
    ("space.csv", "x,y,z\n1,1,1\n"),
    ("names.csv", "indicator,norm\n1,2\n"),
];

/// Runs a command line, in which a loss has quotes.
fn run(folder: &Folder, line: &str) -> Output {
    folder.run(&shlex::split(line).unwrap().iter().map(String::as_str).collect::<Vec<_>>())
}

/// Checks that each command encloses its value narrowly, with a certificate that verifies.
fn assert_values(cases: &[(impl AsRef<str>, &str)]) {
    let folder = Folder::with(&FILES);
    for (line, value) in cases.iter().map(|(line, value)| (line.as_ref(), value)) {
        let answer = run(&folder, &format!("{line} --json --certificate proof.json")).json();
        let [lower, upper] = ["lower", "upper"].map(|key| answer[key].as_f64().unwrap_or(f64::INFINITY));
        let value = number(value).to_f64();
        assert!(lower <= value && value <= upper && upper <= lower + 1e-6 * lower.abs(), "{line}: {answer}");
        assert_eq!(answer["too_wide"], Value::Null, "{line}");
        assert_eq!(run(&folder, "verify proof.json").code, 0, "{line}");
    }
}

#[test]
fn a_price_is_added_to_the_norm_before_the_power_is_taken() {
    let hinge = "solve labelled.csv --radius 0.1 --loss 'relu(1 - y*(0.6*u + 0.8*v))'";
    let both = "solve plane.csv --loss 'x*y' --domain y={0,1} --price y=1";
    assert_values(&[
        // The two largest margins, 2.2 and 1.4, change sides; at twice the price, only the first does.
        (format!("{hinge} --price y=0.25 --domain y={{-1,1}}"), "0.23 + (3.2 + 2.4)/5"),
        (format!("{hinge} --price y=0.5"), "0.23 + 3.2/5"),
        (format!("{hinge} --price y=100"), "0.33"),
        (format!("{both} --radius 3 --order 2"), "2"),
        (format!("{both} --radius 1 --order 2"), "1/4"),
        (format!("{both} --radius 1 --order 3"), "4/27"),
        (format!("{both} --radius 3 --order inf --scale x=4"), "1/2"),
        ("solve plane.csv --loss 'exp(y) + x' --domain y={0,9} --price y=1 --radius 1 --order inf".into(), "exp(9)"),
        ("solve plane.csv --loss y --domain y={0,9} --price y=1 --radius 0.99 --order inf".into(), "0"),
        ("solve plane.csv --loss y --price y=1 --radius 5".into(), "0"),
    ]);
}

#[test]
fn scales_and_prices_hold_between_listed_points() {
    assert_values(&[
        ("distance plane.csv other.csv --scale x=4", "13"),
        ("distance plane.csv other.csv --scale x=2 --price y=1/2 --order 2", "13/2"),
        ("solve plane.csv --support support.csv --loss 'x*y' --price y=1 --radius 1 --order 2", "7/4"),
        ("solve plane.csv --support support.csv --loss 'indicator(x > 0)' --scale x=4 --radius 1", "1/4"),
    ]);
    let folder = Folder::with(&FILES);
    let line = "solve plane.csv --support support.csv --loss x*y --price y=1 --scale x=3 --radius 2 --json";
    let answer = run(&folder, &format!("{line} --distribution worst.csv")).json();
    assert_eq!((&answer["scale"], &answer["price"]), (&json!({"x": "3"}), &json!({"y": "1"})));
    assert_eq!(folder.read("worst.csv"), "x,y,weight\n0,0,0.5\n1,7,0.5\n");
}

#[test]
fn a_tail_is_the_largest_share() {
    let portfolio =
        "solve returns.csv --norm l1 --loss '-(0.5*a+0.3*b+0.2*c)' --vector x=a,b,c --domain 'x=[-1,inf)^3'";
    assert_values(&[
        (format!("{portfolio} --radius 0.02 --cvar 0.6"), "(0.056 + 0.022 - 0.035)/3 + 0.01/0.6"),
        (format!("{portfolio} --radius 0.02 --cvar 0.4"), "(0.056 + 0.022)/2 + 0.01/0.4"),
        (format!("{portfolio} --radius 0 --cvar 0.3"), "(2*0.056 + 0.022)/3"),
        ("solve line.csv --loss 'relu(x - 1)' --radius 1/2 --cvar 0.1".into(), "5"),
        ("solve line.csv --loss x --domain x=[0,2] --radius 1/2 --cvar 0.1".into(), "2"),
        ("solve line.csv --loss 'indicator(x >= 2)' --radius 1/2 --cvar 1/2".into(), "1/2"),
        ("solve line.csv --loss x^2 --radius 1/2 --cvar 0.1".into(), "inf"),
    ]);
    let folder = Folder::with(&FILES);
    run(
        &folder,
        "solve line.csv --loss x --scale x=2 --radius 1 --cvar 1/4 --distribution worst.csv --curve curve.csv",
    );
    assert!(folder.read("curve.csv").contains("\n0.5,1,"), "{}", folder.read("curve.csv"));
    let tail = run(&folder, "solve worst.csv --loss x --radius 0 --cvar 1/4 --json").json();
    assert_eq!((&tail["exact"], &tail["cvar"]), (&json!("2"), &json!("1/4")));
}

#[test]
fn open_and_closed_ends_differ() {
    for (setting, term, [closed, open]) in [
        ("line.csv --radius 0", "x >= 0", ["1", "0"]),
        ("line.csv --radius 1/2", "x >= 1", ["1/2", "1/2"]),
        ("line.csv --radius 1/2 --domain x=[0,1]", "x >= 1", ["1/2", "0"]),
        ("line.csv --radius 1 --order inf", "abs(x) >= 1", ["1", "0"]),
        ("line.csv --radius 1.000000000000000000000001 --order inf", "x >= 1", ["1", "1"]),
        ("plane.csv --radius 1/2 --norm l1 --domain x+y<=1", "x + y >= 1", ["1/2", "0"]),
        ("plane.csv --radius 1 --order inf", "3*x + 4*y >= 5", ["1", "0"]),
        ("plane.csv --radius 5 --order inf", "x >= 3 and y - 4 == 0", ["1", "0"]),
        ("plane.csv --radius 1 --order inf", "y >= 0 and x - 1 == 0", ["1", "0"]),
        ("plane.csv --radius 1 --order inf --norm max", "y >= 0 and x - 1 == 0", ["1", "1"]),
        ("plane.csv --radius 1 --order inf --norm l1", "y >= 0 and x + y == 1", ["1", "1"]),
        ("plane.csv --radius 1 --order inf --norm l1", "y >= 0 and x == 1", ["1", "0"]),
        ("plane.csv --radius 1 --order inf --price y=1 --domain y={0,1}", "x >= 0 and y != 0", ["1", "0"]),
    ] {
        let line = |event: &str| format!("solve {setting} --loss 'indicator({event})'");
        assert_values(&[(line(term), closed), (line(&term.replace(">=", ">")), open)]);
    }
}

#[test]
fn indicators_stand_in_any_loss() {
    assert_values(&[
        ("solve labelled.csv --radius 0.3 --fixed y --loss 'indicator(y*(0.6*u + 0.8*v) <= 0)'", "29/65"),
        ("solve line.csv --radius 1/2 --loss 'x * indicator(x > 1)'", "1/2"),
        ("solve line.csv --radius 1 --order inf --loss 'sin(x) * indicator(not x >= 1/2 or x > 2)'", "sin(1/2)"),
        ("solve plane.csv --radius 1 --order inf --loss '(2 + x) * indicator(3*x + 4*y >= 5)'", "13/5"),
        ("solve names.csv --radius 1 --norm l1 --loss 'indicator + 2*norm'", "7"),
        ("solve names.csv --radius 1 --loss 'indicator(indicator >= 3)'", "1/2"),
    ]);
}

#[test]
fn cuts_and_vectors_state_polytopes() {
    let wide = "solve wide.csv --radius 1 --vector a=a1..a3 --vector b=b1,b2,b3";
    assert_values(&[
        ("solve plane.csv --radius 9 --loss '2*x + y' --domain 'x+y<=1' --domain '-1<=y'".to_owned(), "3"),
        ("solve plane.csv --radius 1 --order 2 --loss x --domain x-y=0".into(), "sqrt(1/2)"),
        (
            "solve plane.csv --radius 2 --order inf --loss 'x*y^2' --domain x=[0,2] --domain y=[0,2] --domain 3*x+y<=1"
                .into(),
            "4/81",
        ),
        ("solve line.csv --radius 1 --loss x^2 --domain '-1 <= x <= 3'".into(), "3"),
        (format!("{wide} --loss 'dot(a, b)' --fixed b --order 2"), "3"),
        (format!("{wide} --loss 'dot(a, b)' --fixed b --order 2 --scale a=3"), "1"),
        (format!("{wide} --loss 'dot(a, b)' --fixed b --order inf --norm max --domain 'norm(a, 1) <= 1'"), "2"),
        (format!("{wide} --loss 'a[2] + a[3]' --norm max --domain 'a=[0,1/4]^3'"), "1/2"),
        (format!("{wide} --loss 'a[2] + a[3]' --norm max --order inf --domain 'a[2]=[0,1/4]'"), "5/4"),
        (
            "solve wide.csv --radius 0 --vector a=a1..a3 --vector b=b1..b3 --loss 'norm(a - 2*b) + norm(-b/2, inf)'"
                .into(),
            "7",
        ),
        (
            "solve wide.csv --radius 0 --vector b=b1..b3 --norm l1 --scale b1=1/4 --loss 'norm(b) * dualnorm(b)'"
                .into(),
            "17",
        ),
        ("solve wide.csv --radius 0 --vector b=b1..b3 --loss 'norm(b, 3)^3'".into(), "17"),
    ]);
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    let folder = Folder::with(&FILES);
    for (flags, cause) in [
        ("--loss x --price y=0", "a positive number"),
        ("--loss x --scale x", "a positive number"),
        ("--loss x --scale w=2", "no such coordinate"),
        ("--loss x --scale x=2 --scale X=3", "more than one scale or price"),
        ("--loss x --price y=1 --fixed y", "cannot be fixed too"),
        ("--loss x --price y=1 --domain y=[0,1]", "ranges over labels"),
        ("--loss x --price y=1 --support space.csv", "l1 or max"),
        ("--loss x --cvar 0", "above 0 and at most 1"),
        ("--loss x --cvar 95", "above 0 and at most 1"),
        ("--loss x --cvar 1/2 --support space.csv", "needs a continuous domain"),
        ("--loss x --domain x+y<=1", "space.csv, line 2: the point is outside the domain x+y<=1"),
        ("--loss x --domain x+y<3", "a domain is closed"),
        ("--loss x --domain x*y<=3", "piecewise affine"),
        ("--loss sqrt(3-x) --domain x<=3 --scale x=5", "before the domain is cut"),
        ("--loss indicator(x^2>1)", "piecewise affine"),
        ("--loss indicator(x)", "an event belongs here"),
        ("--loss indicator(indicator(x>1)>y)", "cannot stand in a relation"),
        ("--loss x --vector x=y,z", "already the name"),
        ("--loss x --vector v=x1..x99999999999", "there is no column `x1`"),
        ("--loss v --vector v=x,y", "is a vector"),
        ("--loss v[3] --vector v=x,y", "from 1 to 2"),
        ("--loss dot(v,w) --vector v=x,y --vector w=z", "2 and 1 entries"),
        ("--loss norm(x)", "a vector belongs here"),
        ("--loss norm(v,1/2) --vector v=x,y", "at least 1"),
        ("--loss v[1] --vector v=x,y --domain v=[0,1]^3", "the number of columns"),
    ] {
        run(&folder, &format!("solve space.csv --radius 1 {flags}")).assert_refused(cause);
    }
}
