//! What a solved problem can give beside its value, on any kind of domain.

use std::fmt::Debug;

use crate::api::digits::{Bound, Estimate, FLOAT_DIGITS};
use crate::api::error::Error;
use crate::number::{Ratio, Real};
use crate::problem::Distribution;
use crate::table;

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
pub struct CurveRow {
    pub radius: Real,
    pub value: Real,
    pub multiplier: Option<Ratio>,
    /// Whether the value is within the tolerance.
    pub is_narrow: bool,
}

/// A row for each radius. A value of which no digit is known is left empty.
pub fn curve_csv(rows: Vec<CurveRow>) -> String {
    let rows = rows.into_iter().map(|CurveRow { radius, value, multiplier, is_narrow }| {
        let [lower, upper] = Bound::around(&value);
        let [radius, value] = [Estimate::narrow(&radius), Estimate { value: &value, is_narrow }];
        let decimal = |estimate: Estimate| estimate.decimal(FLOAT_DIGITS).unwrap_or_default();
        let multiplier = multiplier.map(|multiplier| multiplier.to_decimal(FLOAT_DIGITS)).unwrap_or_default();
        vec![decimal(radius), decimal(value), lower.cell(), upper.cell(), multiplier]
    });
    table::to_csv(&["radius", "value", "lower", "upper", "multiplier"], rows)
}
