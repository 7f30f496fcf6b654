//! What a general problem has beyond a plain one.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{Event, Metric};
use crate::expr::Expr;
use crate::number::{Ratio, Real};
use crate::problem::Ground;
use crate::problem::continuous::{Domain, Range};

/// A worst case or an envelope, with extras. In d coordinates, its function's coordinate d + i is the indicator of
/// event i.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct General<P> {
    /// The plain problem.
    pub base: P,
    /// What changes it.
    pub extras: Extras,
}

/// The scales, prices, cuts and events of a problem. The default has none.
///
/// Once the labels and the fixed coordinates have their values, each cut and each term of an event must be
/// piecewise affine, with rational coefficients.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Extras {
    /// The scales and prices. The range of a priced coordinate must be a set of labels.
    pub metric: Metric,
    /// The domain keeps the points at which all of these are at most 0.
    pub cuts: Vec<Expr>,
    /// The events whose indicators the function uses.
    pub events: Vec<Event>,
}

impl Extras {
    /// Whether a point certainly meets every cut.
    pub fn keeps(&self, point: &[Ratio]) -> bool {
        self.cuts.iter().all(|cut| cut.at(point).is_at_most(0))
    }

    /// A function of the coordinates and the indicators at a point, to so many binary digits.
    pub fn value_to(&self, function: &Expr, point: &[Ratio], bits: usize) -> Real {
        let indicators = self.events.iter().map(|event| event.indicator(point));
        let values = point.iter().map(Real::from).chain(indicators);
        function.eval(&values.map(|value| value.with_precision(bits)).collect_vec())
    }

    /// The same function with the indicators put at their values at a point, if those can be decided.
    pub(crate) fn resolved(&self, function: &Expr, point: &[Ratio]) -> Option<Expr> {
        let truth = |event: &Event| event.indicator(point).exact().map(Ratio::is_positive);
        Some(Extras::assuming(function, point.len(), &self.events.iter().map(truth).collect::<Option<Vec<_>>>()?))
    }

    /// The function of so many coordinates that it is where each event has a given truth.
    pub(crate) fn assuming(function: &Expr, dimension: usize, truths: &[bool]) -> Expr {
        if truths.is_empty() {
            return function.clone();
        }
        let indicators = truths.iter().map(|&holds| Expr::from(i64::from(holds)));
        function.substitute(&(0..dimension).map(Expr::coordinate).chain(indicators).collect_vec())
    }

    /// Whether a change of variables is all that it takes to make the problem plain.
    pub(crate) fn is_only_scaled(&self) -> bool {
        self.metric.prices.is_empty() && self.cuts.is_empty() && self.events.is_empty()
    }

    /// Says what is wrong with a function of the coordinates and the indicators.
    pub(crate) fn admit(&self, function: &Expr, domain: &Domain) -> Result<(), String> {
        domain.admit_with(function, self.events.len())
    }

    /// Says what is malformed, beside a domain and a ground cost.
    pub(crate) fn validate(&self, domain: &Domain, ground: &Ground) -> Result<(), String> {
        self.metric.validate(ground, domain.dimension())?;
        if self.metric.prices.iter().any(|(axis, _)| !matches!(domain.ranges[*axis], Range::Labels(_))) {
            return Err("a priced coordinate must range over labels, such as {-1, 1}".to_owned());
        }
        self.cuts.iter().chain(self.events.iter().flat_map(Event::terms)).try_for_each(|term| domain.admit(term))
    }
}
