//! Each rule of the verifier rejects its file.

use std::fs;

use wasserproof::certificate::{Certificate, from_json};
use wasserproof::problem::decision::DecisionProblem;

use crate::program::repository;

#[test]
fn each_rule_rejects_its_files() {
    let mut rules = Vec::new();
    for entry in fs::read_dir(repository("tests/rejected/decision")).unwrap() {
        let path = entry.unwrap().path();
        let certificate: Certificate<DecisionProblem> = from_json(&fs::read_to_string(&path).unwrap()).unwrap();
        let rule = certificate.verify().unwrap_err().rule;
        assert_eq!(path.file_stem().unwrap().to_str().unwrap().split('-').next(), Some(rule), "{path:?}");
        rules.push(rule);
    }
    rules.sort_unstable();
    rules.dedup();
    let all = "ceiling cells decision empty mass multipliers problem radius reach result threshold variant work";
    assert_eq!(rules.join(" "), all);
}
