//! Each rule of the checker rejects a file, and each law that it cites is true.

use std::fs;

use itertools::{Itertools, iproduct};
use regex_lite::Regex;
use wasserproof::expr::Expr;
use wasserproof::internal::Comparison;
use wasserproof::number::{Ratio, Real, ratio};
use wasserproof::{Input, verify};

use crate::program::repository;

/// A file is named for the rule that it breaks, and for how if there are several.
fn assert_rejected(folder: &str, rules: &str) {
    let files = fs::read_dir(repository(&format!("tests/rejected/{folder}"))).unwrap();
    let broken = files.map(|file| file.unwrap().path()).map(|path| {
        let rule = verify(&Input::from(&path)).unwrap().outcome.unwrap_err().rule;
        assert_eq!(path.file_stem().unwrap().to_str().unwrap().split('-').next(), Some(rule), "{path:?}");
        rule
    });
    assert_eq!(broken.sorted().dedup().join(" "), rules);
}

#[test]
fn each_rule_of_a_proof_rejects_its_file() {
    let rules = "absurd assumption cases choose claim constant dependence eventually format given law order part \
                 premise refute round shape size statement subdivide sum term";
    assert_rejected("proof", rules);
}

#[test]
fn each_rule_of_a_family_rejects_its_file() {
    assert_rejected("family", "defined dependence hypothesis instance left part variables violation");
}

/// Whether a relation is certainly true or certainly false at a point.
fn decide(relation: &str, point: &[Ratio]) -> Option<bool> {
    let relation = Comparison::parse(relation).unwrap().remove(0);
    let text = format!("({}) - ({})", relation.left, relation.right);
    let text = Regex::new(r"\b[abc]\b").unwrap().replace_all(&text, |name: &regex_lite::Captures| {
        format!("({})", point[usize::from(name[0].as_bytes()[0] - b'a')])
    });
    let excess = Expr::parse(&text, &["x"]).ok()?.at(&[Ratio::ZERO]);
    let signs = [(excess.is_below(0), "<"), (excess == Real::ZERO, "="), (Real::ZERO.is_below(&excess), ">")];
    signs.iter().find(|(holds, _)| *holds).map(|(_, sign)| relation.sign.to_string().contains(sign))
}

#[test]
fn no_law_fails_on_a_grid() {
    let source = fs::read_to_string(repository("checks/prove/check/laws.rs")).unwrap();
    let laws = Regex::new(r#"\("([^"]+)", &\[(.*)\], "(.*)"\)"#).unwrap();
    let values = [(-7, 2), (-1, 1), (-1, 9), (0, 1), (1, 20), (9, 10), (1, 1), (11, 10), (2, 1), (9, 1)]
        .map(|(a, b)| ratio(a, b));
    assert_eq!(laws.captures_iter(&source).count(), source.matches("\n    (\"").count());
    for law in laws.captures_iter(&source) {
        let range = |name: &str, step| {
            let is_used = Regex::new(&format!(r"\b{name}\b")).unwrap().is_match(&format!("{} {}", &law[2], &law[3]));
            values.iter().step_by(if is_used { step } else { values.len() })
        };
        let points =
            iproduct!(range("a", 1), range("b", 3), range("c", 4)).map(|(a, b, c)| [a, b, c].map(Ratio::clone));
        let mut met = points
            .filter(|point| law[2].split('"').skip(1).step_by(2).all(|it| decide(it, point) == Some(true)))
            .peekable();
        assert!(met.peek().is_some(), "the premises of \"{}\" were never met", &law[1]);
        met.for_each(|point| assert_ne!(decide(&law[3], &point), Some(false), "\"{}\" at {point:?}", &law[1]));
    }
}
