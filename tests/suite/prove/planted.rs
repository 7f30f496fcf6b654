//! The pairs of `benches/power/proofs.txt`: a true claim, and a copy with a planted fault.

use std::fs;

use itertools::Itertools;
use regex_lite::Regex;

use super::{carries_over, claim, proof};
use crate::program::repository;

/// The true and the false text of a pair.
pub fn sides(pair: &str) -> [String; 2] {
    let choice = Regex::new(r"«(.*?)\|(.*?)»").unwrap();
    ["$1", "$2"].map(|side| choice.replace_all(pair, side).into_owned())
}

/// Each pair's name, and its two texts.
pub fn pairs() -> Vec<(String, [String; 2])> {
    let all = fs::read_to_string(repository("benches/power/proofs.txt")).unwrap();
    let pair =
        |section: &str| (section.split(':').next().unwrap().to_owned(), sides(section.split_once('\n').unwrap().1));
    all.split("\n## ").skip(1).map(pair).collect()
}

/// The names of the true claims that are not proved.
fn missed(pairs: impl Iterator<Item = (String, [String; 2])>) -> Vec<String> {
    let is_missed = |(name, texts): &(String, [String; 2])| {
        let [holds, fails] = texts.each_ref().map(|text| claim(text));
        assert!(proof(&fails).is_none(), "the false claim of {name} is proved");
        let has_family =
            fails.refute_by_family(&fails.parts[0]).is_some_and(|found| fails.replay(found.counterexample).is_ok());
        assert!(has_family || !texts[1].contains("exists"), "no family refutes {name}");
        proof(&holds).inspect(|found| assert!(!carries_over(found, &fails), "{name}")).is_none()
    };
    pairs.filter(is_missed).map(|(name, _)| name).collect_vec()
}

#[test]
fn one_pair_of_each_kind_is_settled() {
    let names = ["self-bounding", "truncation", "entropy-box", "chained-worst", "curse", "log-power", "sample-size"];
    let chosen = pairs().into_iter().filter(|(name, _)| names.contains(&name.as_str())).collect_vec();
    assert_eq!((chosen.len(), missed(chosen.into_iter())), (names.len(), vec![]));
}

#[test]
#[ignore = "it takes some seconds"]
fn at_length_nine_true_claims_in_ten_are_proved_and_none_has_a_family() {
    let missed = missed(pairs().into_iter());
    assert!(10 * missed.len() <= pairs().len(), "{missed:?}");
    for (name, [holds, _]) in pairs() {
        let holds = claim(&holds);
        assert!(holds.refute_by_family(&holds.parts[0]).is_none(), "{name}");
    }
}
