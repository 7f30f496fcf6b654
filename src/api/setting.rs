//! What `solve` and `distance` share: the ground cost, the tolerance and the layout of the output.

use std::fmt;

use itertools::Itertools;
use serde_json::{Map, Value, json};

use super::digits::{Bound, Estimate};
use super::error::Error;
use crate::number::Ratio;
use crate::problem::{Ground, Norm, Order};
use crate::solve::solver::Accuracy;
use crate::table::position;

/// The ground cost on the coordinates with these names.
pub fn ground(norm: Norm, order: &Order, fixed: &[String], names: &[String]) -> Result<Ground, Error> {
    let unknown = |name| Error::new(format!("--fixed {name}: there is no such coordinate among {}", names.join(", ")));
    let fixed: Vec<usize> =
        fixed.iter().map(|name| position(names, name).ok_or_else(|| unknown(name))).try_collect()?;
    Ok(Ground { norm, order: order.clone(), fixed: fixed.into_iter().sorted().dedup().collect() })
}

/// The `default` accuracy, with the tolerance that was asked for.
pub fn accuracy(default: Accuracy, tolerance: Option<f64>) -> Result<Accuracy, Error> {
    let tolerance = tolerance.unwrap_or(default.tolerance);
    if !(1e-100..=1.0).contains(&tolerance) {
        return Err(Error::new("the tolerance must be positive: from 1e-100 to 1"));
    }
    Ok(Accuracy { tolerance, ..default })
}

/// A labelled line of the text output.
pub type Line = (&'static str, String);

/// The lines `value`, `lower` and `upper`.
pub fn value_lines(estimate: &Estimate) -> Vec<Line> {
    let [lower, upper] = Bound::around(estimate.value);
    vec![("value", estimate.text()), ("lower", lower.text()), ("upper", upper.text())]
}

/// The keys `value`, `lower`, `upper` and `exact`.
pub fn value_json(estimate: &Estimate, exact: Option<&Ratio>) -> Map<String, Value> {
    let [lower, upper] = Bound::around(estimate.value).map(Bound::json);
    entries([("value", estimate.json()), ("lower", lower), ("upper", upper), ("exact", json!(exact))]).collect()
}

/// The lines `order`, `norm`, `coordinates` and, if there are any, `fixed`.
pub fn ground_lines(ground: &Ground, names: &[String]) -> Vec<Line> {
    let mut lines = vec![("order", ground.order.to_string()), ("norm", ground.norm.to_string())];
    lines.push(("coordinates", names.join(", ")));
    if !ground.fixed.is_empty() {
        lines.push(("fixed", ground.fixed.iter().map(|&axis| &names[axis]).join(", ")));
    }
    lines
}

/// The keys `order`, `norm`, `coordinates` and `fixed`.
pub fn ground_json(ground: &Ground, names: &[String]) -> impl Iterator<Item = (String, Value)> {
    let fixed = ground.fixed.iter().map(|&axis| &names[axis]).collect_vec();
    let (order, norm) = (json!(ground.order), json!(ground.norm));
    entries([("order", order), ("norm", norm), ("coordinates", json!(names)), ("fixed", json!(fixed))])
}

/// Where a sample's weights came from, in words.
pub fn weights_text(column: Option<&String>) -> String {
    column.map_or_else(|| "equal".to_owned(), |name| format!("the column `{name}`"))
}

/// Keys and values, for a JSON object.
pub fn entries<const N: usize>(pairs: [(&str, Value); N]) -> impl Iterator<Item = (String, Value)> {
    pairs.into_iter().map(|(key, value)| (key.to_owned(), value))
}

/// Writes the lines as two columns.
pub fn write_aligned(f: &mut fmt::Formatter<'_>, lines: &[Line]) -> fmt::Result {
    let width = lines.iter().map(|(label, _)| label.len()).max().unwrap_or(0);
    f.write_str(&lines.iter().map(|(label, text)| format!("{label:width$}  {text}")).join("\n"))
}
