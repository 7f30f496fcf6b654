//! What `solve` and `distance` share: the flags of the ground cost, and the printing of a value.

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use serde_json::{Map, Value};
use wasserproof::number::{Extended, Ratio, Real};
use wasserproof::solver::Accuracy;
use wasserproof::transport::{Ground, Norm, Order};

use crate::output::json_number;
use crate::table;

/// The flags that say what a move costs, and how narrow the answer must be.
#[derive(clap::Args)]
#[group(id = "ground")]
pub struct Args {
    /// The order of the Wasserstein distance: a rational from 1 to 1000, such as 2 or 3/2, or inf
    #[arg(long, value_name = "K", default_value = "1", allow_hyphen_values = true)]
    order: Order,
    /// The norm that measures a move: l1, l2 or max
    #[arg(long, default_value = "l2")]
    norm: Norm,
    /// A coordinate that cannot move, such as a label; repeatable
    #[arg(long, value_name = "COL")]
    fixed: Vec<String>,
    /// The relative width wanted of an inexact answer [default: 1e-9, or 1e-6 on a continuous domain]
    #[arg(long, value_name = "T", allow_hyphen_values = true, value_parser = parse_tolerance)]
    tolerance: Option<f64>,
}

impl Args {
    /// The ground cost on the coordinates with these names.
    pub fn ground(&self, names: &[String]) -> Result<Ground> {
        let axis = |name: &String| {
            table::position(names, name)
                .with_context(|| format!("--fixed {name}: there is no such coordinate among {}", names.join(", ")))
        };
        let fixed: Vec<usize> = self.fixed.iter().map(axis).try_collect()?;
        Ok(Ground { norm: self.norm, order: self.order.clone(), fixed: fixed.into_iter().sorted().dedup().collect() })
    }

    /// The `default` accuracy, with the tolerance that was asked for.
    pub fn accuracy(&self, default: Accuracy) -> Accuracy {
        Accuracy { tolerance: self.tolerance.unwrap_or(default.tolerance), ..default }
    }
}

fn parse_tolerance(text: &str) -> Result<f64> {
    let tolerance = text.parse::<Ratio>()?.to_f64();
    ensure!((1e-100..=1.0).contains(&tolerance), "the tolerance must be positive: from 1e-100 to 1");
    Ok(tolerance)
}

/// A labelled line of the text output.
pub type Line = (&'static str, String);

/// The keys `value`, `lower`, `upper` and `exact`.
pub fn value_json(value: &Real, exact: Option<&Ratio>) -> Map<String, Value> {
    let (lower, upper) = outward(value);
    let numbers = [("value", value.to_f64()), ("lower", lower), ("upper", upper)];
    let mut object: Map<_, _> = numbers.into_iter().map(|(key, number)| (key.into(), json_number(number))).collect();
    object.insert("exact".into(), exact.map(Ratio::to_string).into());
    object
}

/// The lines `value`, `lower`, `upper` and, if there is one, `exact`, which comes last.
pub fn value_lines(value: &Real, exact: Option<&Ratio>) -> Vec<Line> {
    let (lower, upper) = outward(value);
    let mut lines = vec![("value", number(value)), ("lower", float(lower)), ("upper", float(upper))];
    lines.extend(exact.map(|exact| ("exact", exact.to_string())));
    lines
}

/// The lines `order`, `norm` and, if there are any, `fixed`.
pub fn ground_lines(ground: &Ground, names: &[String]) -> Vec<Line> {
    let mut lines = vec![("order", ground.order.to_string()), ("norm", ground.norm.to_string())];
    if !ground.fixed.is_empty() {
        lines.push(("fixed", ground.fixed.iter().map(|&axis| &names[axis]).join(", ")));
    }
    lines
}

/// The lines as two columns.
pub fn aligned(lines: &[Line]) -> String {
    let width = lines.iter().map(|(label, _)| label.len()).max().unwrap_or(0);
    lines.iter().map(|(label, text)| format!("{label:width$}  {text}")).join("\n")
}

/// The middle of an enclosure to twelve digits, at any magnitude.
pub fn number(value: &Real) -> String {
    value.midpoint().map_or_else(|| float(value.to_f64()), |middle| middle.to_decimal(12))
}

/// Floats around an enclosure, whose shortest decimals lie outside it too.
pub fn outward(value: &Real) -> (f64, f64) {
    let (lower, upper) = value.to_f64_bounds();
    let printed = |end: f64| format!("{end:e}").parse::<Extended>().ok();
    (
        if printed(lower).is_some_and(|end| end > *value.lower()) { lower.next_down() } else { lower },
        if printed(upper).is_some_and(|end| end < *value.upper()) { upper.next_up() } else { upper },
    )
}

fn float(value: f64) -> String {
    format!("{value:?}").trim_end_matches(".0").to_owned()
}
