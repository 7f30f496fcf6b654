//! What a solved problem can give beside its value, on any kind of domain.

use std::fmt::Debug;

use itertools::Itertools;

use crate::api::digits::{Bound, Estimate, FLOAT_DIGITS};
use crate::api::error::Error;
use crate::checks::plot::{Axis, Mark, Panel, Plot, Sample};
use crate::number::{Ratio, Real};
use crate::problem::Distribution;
use crate::table;

/// The most variables that a plot names.
const MAX_LEGEND: usize = 12;

/// A problem with its solution.
pub trait Solved: Debug + Send + Sync {
    /// The text of the certificate.
    fn certificate(&self) -> Result<String, Error>;

    /// The worst-case distribution, on the sample's coordinates that have these names.
    fn distribution(&self, coordinates: &[String]) -> (Vec<String>, Distribution);

    /// The loss at each point of that distribution, if the losses were tabulated.
    fn losses(&self) -> Option<Vec<&Ratio>>;

    /// The value at some radii.
    fn curve(&self) -> Result<Vec<CurveRow>, Error>;

    /// The primal, in CPLEX LP format.
    fn linear_program(&self) -> Result<String, Error>;
}

/// The worst case at one radius.
#[derive(Debug)]
pub struct CurveRow {
    pub radius: Real,
    pub value: Real,
    pub multiplier: Option<Ratio>,
    /// Whether the value is within the tolerance.
    pub is_narrow: bool,
    /// The value of each variable of a decision; none if the problem is unbounded there.
    pub decision: Vec<Ratio>,
}

/// A row for each radius, with a column for each of the decision's variables.
///
/// A value of which no digit is known is left empty.
pub fn curve_csv(rows: &[CurveRow], variables: &[String]) -> String {
    let rows = rows.iter().map(|CurveRow { radius, value, multiplier, is_narrow, decision }| {
        let [lower, upper] = Bound::around(value);
        let [radius, value] = [Estimate::narrow(radius), Estimate { value, is_narrow: *is_narrow }];
        let decimal = |estimate: Estimate| estimate.decimal(FLOAT_DIGITS).unwrap_or_default();
        let multiplier = multiplier.as_ref().map(|multiplier| multiplier.to_decimal(FLOAT_DIGITS)).unwrap_or_default();
        let decision = decision.iter().map(|value| value.to_decimal(FLOAT_DIGITS));
        let cells = [decimal(radius), decimal(value), lower.cell(), upper.cell(), multiplier].into_iter();
        cells.chain(decision.pad_using(variables.len(), |_| String::new())).collect_vec()
    });
    let header = ["radius", "value", "lower", "upper", "multiplier"].into_iter();
    table::to_csv(&header.chain(variables.iter().map(String::as_str)).collect_vec(), rows)
}

/// The value against the radius as SVG, beside the decision if there is one.
pub fn curve_svg(rows: &[CurveRow], variables: &[String]) -> String {
    let panel = |label: &str| Panel::new("", Axis::linear("radius"), Axis::linear(label));
    let bounds = rows.iter().map(|row| (row.radius.to_f64(), row.value.to_f64_bounds()));
    let values = bounds.filter(|(_, (_, upper))| upper.is_finite());
    let values = values.map(|(radius, (lower, upper))| Sample {
        band: lower.is_finite().then_some((lower, upper)),
        ..(radius, upper).into()
    });
    let series = |panel: Panel, (axis, name): (usize, &String)| {
        let samples = rows.iter().filter_map(|row| Some((row.radius.to_f64(), row.decision.get(axis)?.to_f64())));
        panel.with(Mark::Measured, if variables.len() <= MAX_LEGEND { name } else { "" }, samples)
    };
    let decision = (!variables.is_empty()).then(|| variables.iter().enumerate().fold(panel("decision"), series));
    let panels = [panel("worst case").with(Mark::Measured, "", values)].into_iter().chain(decision);
    let title = if variables.is_empty() { "The worst case" } else { "The robust decision" };
    let caption = "Each marker is a solved radius. The worst case is drawn at its upper bound, with its enclosure.";
    Plot::new("curve", &format!("{title} against the radius"), caption, panels).svg()
}
