//! Checks a starting instance against the variables that it gives values to.

use serde_json::Value;

use super::assertion::Assertion;
use crate::checks::case::comparison::equal;
use crate::checks::case::source::Case;
use crate::checks::search::tester::Tester;
use crate::checks::stream::Streams;

/// Says why an instance cannot be read: a value is out of its range, or belongs to no variable.
pub fn fits(assertion: &Assertion, given: &Value) -> Result<(), String> {
    let only_reads = |case: &mut Case| {
        assertion.read_variables(case, &Vec::from_iter(0..assertion.variables.len()))?;
        Ok(equal(0, 0))
    };
    let trial = Tester::new(&only_reads, Streams::new(0, "")).given(given).map_err(|stop| stop.to_string())?;
    unread(given, &trial.instance.tree).map_or(Ok(()), Err)
}

fn unread(given: &Value, read: &Value) -> Option<String> {
    match (given, read) {
        (Value::Object(given), Value::Object(read)) => given.iter().find_map(|(key, node)| match read.get(key) {
            Some(known) => unread(node, known),
            None => {
                let known: Vec<&str> = read.keys().map(String::as_str).collect();
                Some(format!("`{key}` is not one of {}", known.join(", ")))
            }
        }),
        (Value::Array(given), Value::Array(read)) if given.len() == read.len() => {
            given.iter().zip(read).find_map(|(node, known)| unread(node, known))
        }
        (Value::Array(given), Value::Array(read)) => {
            Some(format!("a list has {} items, where {} would do", given.len(), read.len()))
        }
        (Value::String(_), Value::String(_)) => None,
        _ => Some(format!("{given} should have the form of {read}")),
    }
}
