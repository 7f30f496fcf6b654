//! The worst case on a continuous domain.
//!
//! The problem has only the coordinates that the loss or a flag names. This is exact: leaving a coordinate out of
//! a move never lengthens it, in any of the norms, and every move of the others can keep that coordinate as it is.

use itertools::Itertools;
use rayon::prelude::*;

use super::files::{CurveRow, Solved};
use super::outcome::Risk;
use super::statement::{Statement, Terms};
use crate::api::error::Error;
use crate::expr::Expr;
use crate::number::{Ratio, ratio};
use crate::problem::Distribution;
use crate::problem::continuous::{ContinuousProblem, Domain};
use crate::problem::general::{CvarProblem, Extras, General};
use crate::solve::continuous::{ContinuousSolution, CvarSolution};
use crate::solve::solver::{Accuracy, Progress, SolveError};
use crate::table::{Carried, Table, exact_text};

/// The curve has this many equal steps from radius 0 to the given one.
const CURVE_STEPS: i64 = 20;

/// The worst case of the mean, or of the tail with a share.
#[derive(Clone, Debug)]
struct Problem {
    general: General<ContinuousProblem>,
    share: Option<Ratio>,
}

impl Problem {
    fn tail(&self) -> Option<CvarProblem> {
        self.share.clone().map(|share| CvarProblem { worst: self.general.clone(), share, plus: 0.into() })
    }

    /// The solution, and the threshold of a tail.
    fn solve(
        &self,
        accuracy: &Accuracy,
        report: &dyn Fn(Progress),
    ) -> Result<(ContinuousSolution, Option<Ratio>), SolveError> {
        match self.tail() {
            Some(tail) => tail.solve_with(accuracy, report).map(|found| (found.worst, Some(found.threshold))),
            None => self.general.solve_with(accuracy, report).map(|worst| (worst, None)),
        }
    }

    fn explain(&self, error: SolveError, names: &[String]) -> Error {
        match error {
            SolveError::Undefined(_) if let Some(fault) = self.general.undefined() => {
                let (subject, remark) = match self.general.extras.cuts.is_empty() {
                    true => ("the loss", ""),
                    false => ("the loss or a cut", ", for both must be defined before the domain is cut"),
                };
                Error::new(format!("{subject} {}; set the ranges with --domain{remark}", fault.describe(names)))
            }
            other => Error::new(other),
        }
    }
}

#[derive(Debug)]
struct Continuous {
    problem: Problem,
    accuracy: Accuracy,
    worst: ContinuousSolution,
    threshold: Option<Ratio>,
    carried: Vec<Carried>,
}

pub fn solve(mut sample: Table, statement: &Statement, accuracy: Accuracy) -> Result<Risk, Error> {
    let (Terms { cost, loss, events, cuts }, options) = (statement.terms(&sample.names)?, statement.options);
    let domain = statement.domain(&sample, &cost.metric)?;
    ensure_inside(&sample, &domain, statement.cuts.iter().zip(&cuts))?;
    let ranges = sample.names.iter().zip(&domain.ranges).map(|(name, range)| format!("{name} in {range}"));
    let described = ranges.chain(statement.cuts.iter().map(|cut| cut.split_whitespace().join(" "))).join(", ");
    let base = ContinuousProblem {
        loss: loss.expect("a continuous problem is solved only with a loss"),
        sample: sample.take_distribution(),
        domain,
        ground: cost.ground.clone(),
        radius: options.radius.clone(),
    };
    let extras = Extras { metric: cost.metric.clone(), cuts: cuts.concat(), events };
    let (problem, names) = (Problem { general: General { base, extras }, share: options.cvar.clone() }, sample.names);
    let solved = problem.solve(&accuracy, options.progress.unwrap_or(&|_| ()));
    let (worst, threshold) = solved.map_err(|error| problem.explain(error, &names))?;
    Ok(Risk {
        value: worst.value.clone(),
        nominal: worst.nominal.clone(),
        gain: worst.gain.clone(),
        multiplier: worst.multiplier.clone(),
        attainment: worst.attainment,
        decision: Vec::new(),
        too_wide: worst.shortfall.as_ref().map(ToString::to_string),
        domain: described,
        coordinates: names,
        weights: sample.weight_column,
        notes: sample.notes,
        radius: options.radius.clone(),
        cost,
        cvar: options.cvar.clone(),
        tolerance: accuracy.tolerance,
        hides_weight: sample.hides_weight,
        solved: Box::new(Continuous { problem, accuracy, worst, threshold, carried: sample.carried }),
    })
}

fn ensure_inside<'a>(
    sample: &Table,
    domain: &Domain,
    cuts: impl Iterator<Item = (&'a &'a str, &'a Vec<Expr>)> + Clone,
) -> Result<(), Error> {
    for (point, line) in sample.points.iter().zip(&sample.lines) {
        for ((value, range), name) in point.iter().zip(&domain.ranges).zip(&sample.names) {
            if !range.contains(value) {
                let fault = format!("{name} = {} is outside the domain {range}", exact_text(value));
                return Err(Error::new(fault).within(sample.origin.at(*line)));
            }
        }
        if let Some((text, _)) = cuts.clone().find(|(_, terms)| !terms.iter().all(|term| term.at(point).is_at_most(0)))
        {
            return Err(Error::new(format!("the point is outside the domain {text}")).within(sample.origin.at(*line)));
        }
    }
    Ok(())
}

impl Solved for Continuous {
    fn certificate(&self) -> Result<String, Error> {
        let (general, worst) = (&self.problem.general, &self.worst);
        let text = match self.problem.tail().zip(self.threshold.clone()) {
            Some((tail, threshold)) => {
                CvarSolution { threshold, worst: worst.clone() }.certificate(&tail).map(|proof| proof.to_json())
            }
            None if general.extras == Extras::default() => {
                worst.certificate(&general.base).map(|proof| proof.to_json())
            }
            None => general.certificate(worst).map(|proof| proof.to_json()),
        };
        text.map_err(Error::new)?.map_err(Error::new)
    }

    fn distribution(&self, coordinates: &[String]) -> (Vec<String>, Distribution) {
        let mut names = coordinates.to_vec();
        self.carried.iter().for_each(|column| names.insert(column.place, column.name.clone()));
        let atoms = self.worst.moves.iter().map(|step| {
            let mut point = step.to.clone();
            self.carried.iter().for_each(|column| point.insert(column.place, column.values[step.atom].clone()));
            (point, step.mass.clone())
        });
        let (points, weights) = atoms.unzip();
        (names, Distribution::new(points, weights).expect("the moves carry all the sample's mass"))
    }

    fn losses(&self) -> Option<Vec<&Ratio>> {
        None
    }

    fn curve(&self) -> Result<Vec<CurveRow>, Error> {
        let radii = (0..=CURVE_STEPS)
            .map(|step| &self.problem.general.base.radius * ratio(step, CURVE_STEPS))
            .dedup()
            .collect_vec();
        let row = |radius: Ratio| {
            let mut problem = self.problem.clone();
            problem.general.base.radius = radius.clone();
            let (worst, _) = problem.solve(&self.accuracy, &|_| {})?;
            let is_narrow = worst.shortfall.is_none();
            Ok(CurveRow { radius: radius.into(), value: worst.value, multiplier: worst.multiplier, is_narrow })
        };
        let rows: Vec<Result<CurveRow, SolveError>> = radii.into_par_iter().map(row).collect();
        rows.into_iter().try_collect().map_err(Error::new)
    }

    fn linear_program(&self) -> Result<String, Error> {
        Err(Error::new("--export-lp needs a finite domain; give its points with --support"))
    }
}
