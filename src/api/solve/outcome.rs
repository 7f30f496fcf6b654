//! What `solve` gives, on any kind of domain.

use std::fmt;
use std::sync::OnceLock;

use itertools::Itertools;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::files::{self, CurveRow, Solved};
use crate::api::digits::{Bound, Estimate};
use crate::api::error::Error;
use crate::api::setting::{self, Cost};
use crate::number::{Ratio, Real};
use crate::problem::Distribution;
use crate::solve::continuous::Attainment;
use crate::table::{DistributionFile, exact_text};

/// Above this tolerance, an enclosure may meet it and yet hold much more than 0.
const LOOSE_TOLERANCE: f64 = 1e-4;

/// The value chosen for one name of `decide`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Choice {
    /// The name.
    pub name: String,
    /// The number, or the entries of the vector. They meet every constraint exactly.
    pub values: Vec<Ratio>,
    /// Whether the name is that of a vector.
    pub is_vector: bool,
}

impl Choice {
    fn json(&self, write: fn(&Ratio) -> Value) -> (String, Value) {
        let mut values = self.values.iter().map(write);
        (self.name.clone(), if self.is_vector { values.collect() } else { values.next().into() })
    }
}

impl fmt::Display for Choice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, values) = (&self.name, self.values.iter().map(exact_text).join(", "));
        if self.is_vector { write!(f, "{name} = [{values}]") } else { write!(f, "{name} = {values}") }
    }
}

/// A worst-case risk, with the setting in which it was found. It prints as the command's text, and serializes as its JSON.
#[derive(Debug)]
pub struct Risk {
    /// The largest mean loss within the radius. With `cvar`, this and the next two are means of the loss's tail.
    /// With `decide`, it is the least of any decision, and all else is about the decision that is given.
    pub value: Real,
    /// The sample's mean loss.
    pub nominal: Real,
    /// The value less the sample's mean loss.
    pub gain: Real,
    /// The rate at which the value grows with the radius to the power of the order; none at order ∞.
    pub multiplier: Option<Ratio>,
    /// Whether some distribution has the worst-case risk, as one always does on a finite domain.
    pub attainment: Attainment,
    /// The decision, with an entry for each of `decide`. The upper end of `value` bounds its worst case.
    pub decision: Vec<Choice>,
    /// Why the enclosure is wider than the tolerance, if it is.
    pub too_wide: Option<String>,
    /// The names of the coordinates.
    pub coordinates: Vec<String>,
    /// The column of the sample's masses; none if they are equal.
    pub weights: Option<String>,
    /// What was skipped in the tables, though it could be data.
    pub notes: Vec<String>,
    pub(super) radius: Ratio,
    pub(super) cost: Cost,
    pub(super) cvar: Option<Ratio>,
    pub(super) tolerance: f64,
    /// The domain, in words.
    pub(super) domain: String,
    pub(super) hides_weight: bool,
    /// The names of the decision's variables.
    pub(super) variables: Vec<String>,
    pub(super) curve: OnceLock<Result<Vec<CurveRow>, Error>>,
    pub(super) solved: Box<dyn Solved>,
}

impl Risk {
    /// A proof of the answer, as the JSON that `verify` checks.
    pub fn certificate(&self) -> Result<String, Error> {
        self.solved.certificate()
    }

    /// The worst-case distribution, with the names of its coordinates.
    ///
    /// On a continuous domain they include the sample's columns of numbers that the loss does not use.
    pub fn distribution(&self) -> (Vec<String>, Distribution) {
        self.solved.distribution(&self.coordinates)
    }

    /// The worst-case distribution as CSV, which reads back as the same distribution.
    pub fn distribution_csv(&self) -> String {
        let (names, law) = self.distribution();
        DistributionFile { names: &names, law: &law, losses: self.solved.losses(), hides_weight: self.hides_weight }
            .to_csv()
    }

    /// The value and the decision against the radius as CSV. On a continuous domain this solves 21 more problems.
    pub fn curve_csv(&self) -> Result<String, Error> {
        self.curve().map(|rows| files::curve_csv(rows, &self.variables))
    }

    /// The same curve as a picture in SVG. The two share their solutions.
    pub fn curve_svg(&self) -> Result<String, Error> {
        self.curve().map(|rows| files::curve_svg(rows, &self.variables))
    }

    fn curve(&self) -> Result<&[CurveRow], Error> {
        self.curve.get_or_init(|| self.solved.curve()).as_deref().map_err(Error::clone)
    }

    /// The primal linear program of a finite domain, in CPLEX LP format.
    pub fn linear_program(&self) -> Result<String, Error> {
        self.solved.linear_program()
    }

    fn estimate<'a>(&self, value: &'a Real) -> Estimate<'a> {
        Estimate { value, is_narrow: self.too_wide.is_none() && self.tolerance <= LOOSE_TOLERANCE }
    }
}

impl fmt::Display for Risk {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut lines = setting::value_lines(&self.estimate(&self.value));
        lines.extend(self.value.exact().map(|exact| ("exact", exact.to_string())));
        lines.extend(self.decision.iter().map(|choice| ("decision", choice.to_string())));
        lines.extend([("nominal", self.estimate(&self.nominal).text()), ("gain", self.estimate(&self.gain).text())]);
        lines.extend(self.multiplier.as_ref().map(|rate| ("multiplier", Estimate::narrow(&rate.into()).text())));
        lines.extend(self.too_wide.clone().map(|reason| ("too wide", reason)));
        let label = match self.attainment {
            Attainment::NotAttained => Some("not attained"),
            Attainment::Approached => Some("approached"),
            Attainment::Attained | Attainment::Unknown => None,
        };
        lines.extend(label.map(|label| (label, self.attainment.to_string())));
        lines.extend(self.cvar.as_ref().map(|share| ("cvar", exact_text(share))));
        lines.push(("radius", exact_text(&self.radius)));
        lines.extend(setting::ground_lines(&self.cost, &self.coordinates));
        lines.extend([("weights", setting::weights_text(self.weights.as_ref())), ("domain", self.domain.clone())]);
        setting::write_aligned(f, &lines)
    }
}

impl Serialize for Risk {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let [gain_lower, gain_upper] = Bound::around(&self.gain).map(Bound::json);
        let attainment = match self.attainment {
            Attainment::Attained => "attained",
            Attainment::NotAttained => "not attained",
            Attainment::Approached => "approached",
            Attainment::Unknown => "unknown",
        };
        let mut object = setting::value_json(&self.estimate(&self.value), self.value.exact());
        if !self.decision.is_empty() {
            let all = |write: fn(&Ratio) -> Value| self.decision.iter().map(|choice| choice.json(write)).collect();
            let floats = Value::Object(all(|value| Estimate::narrow(&value.into()).json()));
            object
                .extend(setting::entries([("decision", floats), ("decision_exact", Value::Object(all(|x| json!(x))))]));
        }
        object.extend(setting::entries([
            ("nominal", self.estimate(&self.nominal).json()),
            ("gain", self.estimate(&self.gain).json()),
            ("gain_lower", gain_lower),
            ("gain_upper", gain_upper),
            ("multiplier", self.multiplier.as_ref().map(|rate| Estimate::narrow(&rate.into()).json()).into()),
            ("too_wide", json!(self.too_wide)),
            ("attainment", json!(attainment)),
            ("radius", json!(self.radius)),
        ]));
        object.extend(self.cvar.as_ref().map(|share| ("cvar".to_owned(), json!(share))));
        object.extend(setting::ground_json(&self.cost, &self.coordinates));
        object.extend(setting::entries([
            ("weights", json!(self.weights)),
            ("domain", json!(self.domain)),
            ("notes", json!(self.notes)),
        ]));
        object.serialize(serializer)
    }
}
