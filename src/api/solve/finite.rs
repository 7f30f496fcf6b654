//! The worst case on a finite domain.

use itertools::Itertools;
use rayon::prelude::*;

use super::files::{CurveRow, Solved};
use super::options::Method;
use super::outcome::Risk;
use super::statement::{Statement, Terms};
use crate::api::error::Error;
use crate::number::{Ratio, Real};
use crate::problem::finite::{FiniteError, FiniteProblem};
use crate::problem::general::{Extras, Metric};
use crate::problem::{Distribution, Point};
use crate::solve::continuous::Attainment;
use crate::solve::finite::{self, Corner, WorstCase};
use crate::solve::lp;
use crate::solve::solver::{Accuracy, SolveError};
use crate::table::{Table, exact_text};

/// The binary digits of irrational losses, if the default ones drown the gain.
const HIGH_PRECISION: usize = 1024;
/// A gain that may be 0 has no relative width. It is narrow if its width is 2 to this power times the losses' size.
const NEGLIGIBLE: isize = -100;
/// Fewer points than this are tabulated before threads have started.
const PARALLEL_POINTS: usize = 512;

#[derive(Debug)]
struct Finite {
    problem: FiniteProblem,
    /// The points, if scales or prices put their images in the problem.
    originals: Option<Vec<Point>>,
    accuracy: Accuracy,
    worst: WorstCase,
    is_tabulated: bool,
    is_narrow: bool,
}

pub fn solve(mut sample: Table, mut support: Table, statement: &Statement, accuracy: Accuracy) -> Result<Risk, Error> {
    let (Terms { cost, loss, events, .. }, options) = (statement.terms(&sample.names)?, statement.options);
    let (extras, embedding) =
        (Extras { events, ..Extras::default() }, cost.embedding(sample.points.iter().chain(&support.points))?);
    let is_embedded = cost.metric != Metric::default();
    let originals = is_embedded.then(|| [sample.points.clone(), support.points.clone()].concat());
    let mut problem = FiniteProblem {
        nominal_losses: loss_column(&mut sample, loss.is_some())?,
        support_losses: loss_column(&mut support, loss.is_some())?,
        nominal: embedding.distribution(sample.take_distribution()),
        support: support
            .points
            .drain(..)
            .map(|point| if is_embedded { embedding.point(&point) } else { point })
            .collect(),
        ground: embedding.ground,
        radius: options.radius.clone(),
    };
    let solve_at = |problem: &mut FiniteProblem, bits: usize| {
        if let Some(loss) = &loss {
            let (count, at) = (problem.nominal.points().len(), |point: &Point| extras.value_to(loss, point, bits));
            let (nominal, support) = originals
                .as_ref()
                .map_or((problem.nominal.points(), &problem.support[..]), |points| points.split_at(count));
            (problem.nominal_losses, problem.support_losses) = (tabulate(&at, nominal), tabulate(&at, support));
        }
        let solve = if options.method == Method::Lp { lp::solve_to } else { finite::solve };
        solve(problem, &accuracy).map_err(|error| explain(error, problem, originals.as_deref(), [&sample, &support]))
    };
    let mut worst = solve_at(&mut problem, Real::DEFAULT_PRECISION)?;
    let is_at_rest = |worst: &WorstCase| options.radius.is_zero() && is_negligible(&worst.gain, &problem);
    if loss.is_some() && !meets(&worst.gain, &accuracy) && !is_at_rest(&worst) {
        worst = solve_at(&mut problem, HIGH_PRECISION)?;
    }
    let is_narrow = meets(&worst.gain, &accuracy) || is_negligible(&worst.gain, &problem);
    let counted = [&sample, &support].map(|table| format!("{} ({})", table.origin.name, table.lines.len()));
    let unused =
        support.weight_column.map(|name| format!("{}: a support's `{name}` column is not used", support.origin.name));
    Ok(Risk {
        value: worst.value.clone(),
        nominal: worst.nominal.clone(),
        gain: if options.radius.is_zero() { Real::ZERO } else { worst.gain.clone() },
        multiplier: worst.multiplier.clone(),
        attainment: Attainment::Attained,
        decision: Vec::new(),
        too_wide: (!is_narrow).then(|| "the loss could not be evaluated precisely enough".to_owned()),
        coordinates: sample.names,
        weights: sample.weight_column,
        notes: sample.notes.into_iter().chain(support.notes).chain(unused).collect(),
        radius: problem.radius.clone(),
        cost,
        cvar: None,
        tolerance: accuracy.tolerance,
        domain: format!("finite: the points of {}", counted.join(" and ")),
        hides_weight: sample.hides_weight,
        variables: Vec::new(),
        curve: Default::default(),
        solved: Box::new(Finite { problem, originals, accuracy, worst, is_tabulated: loss.is_none(), is_narrow }),
    })
}

/// A table's losses; none yet if an expression will give them.
fn loss_column(table: &mut Table, has_expression: bool) -> Result<Vec<Real>, Error> {
    let fault = match (table.losses.take(), has_expression) {
        (Some(losses), false) => return Ok(losses.into_iter().map(Real::from).collect()),
        (None, true) => return Ok(Vec::new()),
        (None, false) => "there is no `loss` column; add one to both files, or give --loss",
        (Some(_), true) => {
            "there is a `loss` column as well as --loss; leave it out with --ignore, or list it in --columns if it is a coordinate"
        }
    };
    Err(Error::new(fault).within(&table.origin.name))
}

fn tabulate(at: &(impl Fn(&Point) -> Real + Sync), points: &[Point]) -> Vec<Real> {
    if points.len() < PARALLEL_POINTS { points.iter().map(at).collect() } else { points.par_iter().map(at).collect() }
}

fn is_within(gain: &Real, width: Real) -> bool {
    (Real::from(gain.upper().clone()) - Real::from(gain.lower().clone())).is_at_most(width)
}

fn meets(gain: &Real, accuracy: &Accuracy) -> bool {
    is_within(gain, Real::from(gain.lower().clone()) * Ratio::from_f64(accuracy.tolerance).unwrap_or_default())
}

/// Whether the gain's width is negligible beside the sample's mean absolute loss.
fn is_negligible(gain: &Real, problem: &FiniteProblem) -> bool {
    let size: Real =
        problem.nominal_losses.iter().zip(problem.nominal.weights()).map(|(loss, weight)| loss.abs() * weight).sum();
    is_within(gain, size * Ratio::dyadic(1, NEGLIGIBLE))
}

/// A solver's error, with points named by their table and line.
fn explain(error: SolveError, problem: &FiniteProblem, originals: Option<&[Point]>, tables: [&Table; 2]) -> Error {
    let place = |point: usize| {
        let mut places = tables.iter().flat_map(|table| table.lines.iter().map(move |line| (table, line)));
        places.nth(point).map(|(table, line)| table.origin.at(*line)).unwrap_or_default()
    };
    let spelled = |point: usize| {
        tables[0]
            .names
            .iter()
            .zip(originals.map_or(problem.point(point), |points| &points[point]))
            .map(|(name, x)| format!("{name} = {}", exact_text(x)))
            .join(", ")
    };
    match problem.validate() {
        Err(FiniteError::Loss(point)) => {
            Error::new(format!("the loss is undefined or not finite at {}", spelled(point))).within(place(point))
        }
        Err(FiniteError::TwoLosses(first, second)) => {
            let fault =
                format!("the point {} has two losses: one here, and another in {}", spelled(second), place(first));
            Error::new(fault).within(place(second))
        }
        _ => Error::new(error),
    }
}

impl Solved for Finite {
    fn certificate(&self) -> Result<String, Error> {
        self.worst.certificate(&self.problem).map_err(Error::new)?.to_json().map_err(Error::new)
    }

    fn distribution(&self, coordinates: &[String]) -> (Vec<String>, Distribution) {
        let Some(originals) = &self.originals else {
            return (coordinates.to_vec(), self.worst.distribution(&self.problem));
        };
        let (points, weights) = self.worst.masses().into_iter().map(|(to, mass)| (originals[to].clone(), mass)).unzip();
        (coordinates.to_vec(), Distribution::new(points, weights).expect("a coupling carries all the mass"))
    }

    fn losses(&self) -> Option<Vec<&Ratio>> {
        self.is_tabulated
            .then(|| self.worst.masses().iter().map(|&(point, _)| self.problem.loss(point).exact()).collect())?
    }

    fn curve(&self) -> Result<Vec<CurveRow>, Error> {
        let row = |Corner { radius, value, multiplier, .. }| CurveRow {
            radius,
            value,
            multiplier,
            is_narrow: self.is_narrow,
            decision: Vec::new(),
        };
        Ok(finite::curve(&self.problem, &self.accuracy).map_err(Error::new)?.into_iter().map(row).collect())
    }

    fn linear_program(&self) -> Result<String, Error> {
        lp::export(&self.problem, &self.accuracy).map_err(Error::new)
    }
}
