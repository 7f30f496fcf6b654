//! The two sides as a counterexample file states them, and the check of what it states.

use super::counterexample::Counterexample;
use crate::certificate::Rejection;
use crate::checks::case::comparison::{Comparison, Judgement};
use crate::number::{Extended, Ratio, Real};

/// The bits of the longest fraction that is written out where a decimal would do.
const SHORT: usize = 128;

/// Each side as a short fraction or a decimal enclosure, with enough digits that the relation is still false.
pub(super) fn sides(computed: &Comparison) -> [String; 2] {
    let both = [&computed.left, &computed.right];
    let rounded = [12, 24, 48, 96].map(|digits| both.map(|side| written(side, Some(digits))));
    let enough = rounded.into_iter().find(|[left, right]| check_sides(left, right, computed).is_ok());
    enough.unwrap_or_else(|| both.map(|side| written(side, None)))
}

fn written(side: &Real, digits: Option<usize>) -> String {
    let end = |end: &Extended, outward: i64| match end.finite().zip(digits) {
        Some((value, digits)) => {
            (value + value.abs() * outward * Ratio::from(10).pow(1 - digits as i64)).to_decimal(digits)
        }
        None => end.to_string(),
    };
    match side.exact() {
        Some(value) if value.size() <= SHORT || digits.is_none() => value.to_string(),
        _ if side.is_infinite() => side.lower().to_string(),
        _ => format!("[{}, {}]", end(side.lower(), -1), end(side.upper(), 1)),
    }
}

fn read(text: &str) -> Option<Real> {
    let ends = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')?.split_once(", "));
    let stored = match ends {
        Some((lower, upper)) => serde_json::json!({ "lower": lower, "upper": upper }),
        None => text.into(),
    };
    serde_json::from_value(stored).ok()
}

/// The stated sides must contain the computed ones, and must themselves break the relation.
fn check_sides(left: &str, right: &str, computed: &Comparison) -> Result<(), Rejection> {
    let side = |rule: &'static str, text: &str, computed: &Real| {
        let untrue = || Rejection::new(rule, format!("the {rule} side is {computed:.12}, not what the file states"));
        read(text).filter(|stated| stated.contains(computed)).ok_or_else(untrue)
    };
    let (left, right) = (side("left", left, &computed.left)?, side("right", right, &computed.right)?);
    let is_violated = Comparison::new(left, computed.relation, right).judge() == Judgement::Violated;
    Rejection::unless(is_violated, "violation", || "the sides that the file states are too wide to break it".to_owned())
}

/// Checks the statement, the relation and the sides that a file states against those of its replay.
pub(super) fn check(stored: &Counterexample, statement: &str, computed: &Comparison) -> Result<(), Rejection> {
    Rejection::unless(stored.statement.as_deref() == Some(statement), "statement", || {
        format!("the file misstates this part, which says: {statement}")
    })?;
    Rejection::unless(stored.relation == Some(computed.relation), "relation", || {
        format!("the relation is {}, not what the file states", computed.relation)
    })?;
    check_sides(stored.left.as_deref().unwrap_or_default(), stored.right.as_deref().unwrap_or_default(), computed)
}
