//! The worst case on a continuous domain.
//!
//! The problem has only the coordinates that the loss or a flag names. This is exact: leaving a coordinate out of
//! a move never lengthens it, in any of the norms, and every move of the others can keep that coordinate as it is.

use itertools::Itertools;
use rayon::prelude::*;

use super::files::{CurveRow, Solved};
use super::loss;
use super::options::SolveOptions;
use super::outcome::Risk;
use crate::api::error::Error;
use crate::number::{Ratio, ratio};
use crate::problem::Distribution;
use crate::problem::continuous::{ContinuousProblem, Domain, Range};
use crate::solve::continuous::ContinuousSolution;
use crate::solve::solver::{Accuracy, SolveError};
use crate::table::{Carried, Table, exact_text, position};

/// The curve has this many equal steps from radius 0 to the given one.
const CURVE_STEPS: i64 = 20;

#[derive(Debug)]
struct Continuous {
    problem: ContinuousProblem,
    accuracy: Accuracy,
    worst: ContinuousSolution,
    carried: Vec<Carried>,
}

pub fn solve(mut sample: Table, loss: &str, options: &SolveOptions, accuracy: Accuracy) -> Result<Risk, Error> {
    let (loss, ground) = (loss::function(loss, &sample.names)?, options.ground(&sample.names)?);
    let domain = domain(options, &sample.names)?;
    ensure_inside(&sample, &domain)?;
    let problem =
        ContinuousProblem { loss, sample: sample.take_distribution(), domain, ground, radius: options.radius.clone() };
    let names = sample.names;
    let worst = problem.solve_with(&accuracy, options.progress.unwrap_or(&|_| ())).map_err(|error| {
        match (&error, problem.undefined()) {
            (SolveError::Undefined(_), Some(fault)) => {
                Error::new(format!("the loss {}; set the ranges with --domain", fault.describe(&names)))
            }
            _ => Error::new(error),
        }
    })?;
    Ok(Risk {
        value: worst.value.clone(),
        nominal: worst.nominal.clone(),
        gain: worst.gain.clone(),
        multiplier: worst.multiplier.clone(),
        attainment: worst.attainment,
        too_wide: worst.shortfall.as_ref().map(ToString::to_string),
        domain: names.iter().zip(&problem.domain.ranges).map(|(name, range)| format!("{name} in {range}")).join(", "),
        coordinates: names,
        weights: sample.weight_column,
        notes: sample.notes,
        radius: problem.radius.clone(),
        ground: problem.ground.clone(),
        tolerance: accuracy.tolerance,
        hides_weight: sample.hides_weight,
        solved: Box::new(Continuous { problem, accuracy, worst, carried: sample.carried }),
    })
}

fn domain(options: &SolveOptions, names: &[String]) -> Result<Domain, Error> {
    let mut ranges = vec![None; names.len()];
    for [entry, name, range] in options.ranges()? {
        let refusal = |cause: String| Error::new(cause).within(format_args!("--domain {entry}"));
        let unknown = || refusal(format!("there is no coordinate `{name}`; the problem has {}", names.join(", ")));
        let axis = position(names, name).ok_or_else(unknown)?;
        if ranges[axis].replace(range.parse::<Range>().map_err(|error| refusal(error.to_string()))?).is_some() {
            return Err(refusal(format!("`{}` already has a range", names[axis])));
        }
    }
    Ok(Domain::new(ranges.into_iter().map(|range| range.unwrap_or(Range::LINE)).collect()))
}

fn ensure_inside(sample: &Table, domain: &Domain) -> Result<(), Error> {
    for (point, line) in sample.points.iter().zip(&sample.lines) {
        for ((value, range), name) in point.iter().zip(&domain.ranges).zip(&sample.names) {
            if !range.contains(value) {
                let fault = format!("{name} = {} is outside the domain {range}", exact_text(value));
                return Err(Error::new(fault).within(sample.origin.at(*line)));
            }
        }
    }
    Ok(())
}

impl Solved for Continuous {
    fn certificate(&self) -> Result<String, Error> {
        self.worst.certificate(&self.problem).map_err(Error::new)?.to_json().map_err(Error::new)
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
        let radii = (0..=CURVE_STEPS).map(|step| &self.problem.radius * ratio(step, CURVE_STEPS)).dedup().collect_vec();
        let row = |radius: Ratio| {
            let worst = ContinuousProblem { radius: radius.clone(), ..self.problem.clone() }.solve(&self.accuracy)?;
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
