//! The Wasserstein distance between two samples.

use std::fmt;

use serde::{Serialize, Serializer};
use serde_json::json;

use super::digits::Estimate;
use super::error::Error;
use super::sample::Sample;
use super::setting::{self, Cost, CostFlags};
use crate::certificate::Certificate;
use crate::certificate::distance::{Proof, Shipment};
use crate::number::{Ratio, Real};
use crate::problem::distance::DistanceProblem;
use crate::problem::{Norm, Order};
use crate::solve::distance::Solution;
use crate::solve::solver::Accuracy;
use crate::table::{self, Flags, Purpose};

/// The options of [`distance`], named as the command's flags.
#[derive(Clone, Debug, Default)]
pub struct DistanceOptions {
    /// The order of the distance; 1 by default.
    pub order: Order,
    /// The norm that measures a move; `l2` by default.
    pub norm: Norm,
    /// The coordinates that cannot move.
    pub fixed: Vec<String>,
    /// Coordinates whose moves count more or less inside the norm, each as `x=2`.
    pub scale: Vec<String>,
    /// Labels whose change adds a price to the distance, each as `y=0.25`.
    pub price: Vec<String>,
    /// The relative width wanted of an inexact answer; 1e-9 by default.
    pub tolerance: Option<f64>,
    /// The coordinates; by default, every column of numbers that has no other role.
    pub columns: Vec<String>,
    /// The columns to leave out.
    pub ignore: Vec<String>,
    /// The column of masses in each sample that has it, or `none`; by default, `weight`.
    pub weight: Option<String>,
    /// Numbers for columns of text, each as `class:M=1,B=-1`.
    pub code: Vec<String>,
    /// Whether CSV text has no header, so that its columns are x1, x2, ….
    pub no_header: bool,
}

/// A checked distance. It prints as the command's text, and serializes as its JSON.
#[derive(Debug)]
pub struct Distance {
    /// The distance `W_k`.
    pub value: Real,
    /// `W_k^k`, or `W_∞` itself, if it is known to be this fraction.
    pub exact: Option<Ratio>,
    /// The names of the coordinates.
    pub coordinates: Vec<String>,
    /// For each sample, the column of its masses; none if they are equal.
    pub weights: [Option<String>; 2],
    /// What was skipped in the samples, though it could be data.
    pub notes: Vec<String>,
    cost: Cost,
    /// The problem between the points' images, if there are scales or prices.
    problem: DistanceProblem,
    proof: Proof,
    /// Each sample's name, and the line of each of its points.
    places: [(String, Vec<u64>); 2],
}

/// Computes the Wasserstein distance between two samples, whose coordinates are matched by name.
///
/// ```
/// use wasserproof::{DistanceOptions, Sample};
///
/// let (first, second) = (Sample::csv("x,y\n0,0\n"), Sample::columns([("y", [4, 0]), ("x", [3, 5])]));
/// let options = DistanceOptions { order: "2".parse()?, ..Default::default() };
/// let distance = wasserproof::distance(&first, &second, &options)?;
/// assert_eq!((&distance.value, &distance.exact), (&5.into(), &Some(25.into())));
/// assert_eq!(distance.coupling().len(), 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn distance(first: &Sample, second: &Sample, options: &DistanceOptions) -> Result<Distance, Error> {
    let DistanceOptions { order, norm, fixed, scale, price, tolerance, columns, ignore, weight, code, no_header } =
        options;
    let accuracy = setting::accuracy(Accuracy::FINITE, *tolerance)?;
    let sheets = [first.open("the first sample", *no_header)?, second.open("the second sample", *no_header)?];
    let costs = CostFlags::new(fixed, scale, price, |name| vec![name.to_owned()])?;
    let named = costs.named().collect();
    let flags = Flags { purpose: Purpose::Distance, columns, ignore, weight: weight.as_deref(), code, named };
    let [mut first, mut second] = table::read(sheets, &flags)?;
    let cost = costs.cost(*norm, order, &first.names)?;
    let embedding = cost.embedding(first.points.iter().chain(&second.points))?;
    let [here, there] = [&mut first, &mut second].map(|table| embedding.distribution(table.take_distribution()));
    let problem = DistanceProblem { first: here, second: there, ground: embedding.ground };
    let Solution { distance, cost: power, proof } =
        crate::solve::distance::solve(&problem, &accuracy).map_err(Error::new)?;
    Ok(Distance {
        value: distance,
        exact: power.exact().cloned(),
        coordinates: first.names,
        weights: [first.weight_column, second.weight_column],
        notes: [first.notes, second.notes].concat(),
        cost,
        problem,
        proof,
        places: [(first.origin.name, first.lines), (second.origin.name, second.lines)],
    })
}

impl Distance {
    /// An optimal coupling. The points of each sample are counted from 0.
    pub fn coupling(&self) -> &[Shipment] {
        &self.proof.coupling
    }

    /// The coupling as CSV: a line of each file, or a row in memory, and the mass that moves between them.
    pub fn coupling_csv(&self) -> String {
        let [(_, first), (_, second)] = &self.places;
        let row = |Shipment { from, to, mass }: &Shipment| {
            vec![first[*from].to_string(), second[*to].to_string(), mass.to_string()]
        };
        table::to_csv(&["first_line", "second_line", "mass"], self.coupling().iter().map(row))
    }

    /// A proof of the result, as the JSON that `verify` checks.
    pub fn certificate(&self) -> Result<String, Error> {
        Certificate::new(self.problem.clone(), self.proof.clone()).map_err(Error::new)?.to_json().map_err(Error::new)
    }
}

impl fmt::Display for Distance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut lines = setting::value_lines(&Estimate::narrow(&self.value));
        let order = self.problem.ground.order.exponent();
        if let Some(exact) = &self.exact {
            let remark = if *order == 1 { String::new() } else { format!(" (the distance to the power {order})") };
            lines.push(("exact", format!("{exact}{remark}")));
        }
        if self.value.is_infinite() {
            lines.push((
                "reason",
                "the two sets give different weight to some value of the fixed coordinates".to_owned(),
            ));
        }
        lines.extend(setting::ground_lines(&self.cost, &self.coordinates));
        let [first, second] = self.weights.each_ref().map(|column| setting::weights_text(column.as_ref()));
        let [(here, _), (there, _)] = &self.places;
        lines.push((
            "weights",
            if first == second { first } else { format!("{first} in {here}, and {second} in {there}") },
        ));
        setting::write_aligned(f, &lines)
    }
}

impl Serialize for Distance {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = setting::value_json(&Estimate::narrow(&self.value), self.exact.as_ref());
        object.extend(setting::ground_json(&self.cost, &self.coordinates));
        object.extend(setting::entries([("weights", json!(self.weights)), ("notes", json!(self.notes))]));
        object.serialize(serializer)
    }
}
