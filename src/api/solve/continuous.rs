//! The worst case on a continuous domain.
//!
//! The problem has only the coordinates that the loss or a flag names. This is exact: leaving a coordinate out of
//! a move never lengthens it, in any of the norms, and every move of the others can keep that coordinate as it is.

use itertools::Itertools;
use rayon::prelude::*;

use super::files::{CurveRow, Solved};
use super::outcome::Risk;
use super::statement::{Statement, Terms};
use super::variables::Variables;
use crate::api::error::Error;
use crate::expr::Expr;
use crate::number::{Extended, Ratio, Real, ratio};
use crate::problem::Distribution;
use crate::problem::continuous::{ContinuousProblem, Domain};
use crate::problem::decision::DecisionProblem;
use crate::problem::general::{CvarProblem, Extras, General};
use crate::solve::continuous::{ContinuousSolution, CvarSolution};
use crate::solve::decision::{DecisionError, DecisionSolution};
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

/// Where a worst case comes from.
#[derive(Debug)]
enum Source {
    /// A loss as it was given, with the threshold of a tail.
    Given(Problem, Option<Ratio>),
    /// The loss of the best decision.
    Decided(DecisionProblem, Box<DecisionSolution>),
}

impl Source {
    fn radius(&self) -> &Ratio {
        match self {
            Source::Given(problem, _) => &problem.general.base.radius,
            Source::Decided(problem, _) => &problem.worst.base.radius,
        }
    }

    /// Solves the problem again at another radius.
    fn row(&self, radius: Ratio, accuracy: &Accuracy) -> Result<CurveRow, Error> {
        let (value, multiplier, is_narrow, decision) = match self {
            Source::Given(problem, _) => {
                let mut problem = problem.clone();
                problem.general.base.radius = radius.clone();
                let (worst, _) = problem.solve(accuracy, &|_| {}).map_err(Error::new)?;
                (worst.value, worst.multiplier, worst.shortfall.is_none(), Vec::new())
            }
            Source::Decided(problem, _) => {
                let mut problem = problem.clone();
                problem.worst.base.radius = radius.clone();
                match problem.solve(accuracy) {
                    Ok(best) => (best.value, best.worst.multiplier, best.gap.is_none(), best.decision),
                    Err(DecisionError::Unbounded(_)) => {
                        (Real::from(Extended::NegativeInfinity), None, true, Vec::new())
                    }
                    Err(error) => return Err(Error::new(error)),
                }
            }
        };
        Ok(CurveRow { radius: radius.into(), value, multiplier, is_narrow, decision })
    }
}

#[derive(Debug)]
struct Continuous {
    source: Source,
    accuracy: Accuracy,
    worst: ContinuousSolution,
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
    let (variables, report) = (&statement.variables, options.progress.unwrap_or(&|_| ()));
    let (source, worst) = if variables.names.is_empty() {
        let (worst, threshold) = problem.solve(&accuracy, report).map_err(|error| problem.explain(error, &names))?;
        (Source::Given(problem, threshold), worst)
    } else {
        let (ranges, constraints) = (variables.ranges(), statement.constraints(&names)?);
        let problem = DecisionProblem { worst: problem.general, share: problem.share, ranges, constraints };
        let best =
            problem.solve_with(&accuracy, report).map_err(|error| refusal(error, &problem, variables, &names))?;
        let worst = best.worst.clone();
        (Source::Decided(problem, best.into()), worst)
    };
    let (value, decision, too_wide) = match &source {
        Source::Given(..) => (worst.value.clone(), Vec::new(), worst.shortfall.map(|cause| cause.to_string())),
        Source::Decided(_, best) => {
            (best.value.clone(), variables.choices(&best.decision), best.gap.map(|cause| cause.to_string()))
        }
    };
    Ok(Risk {
        value,
        nominal: worst.nominal.clone(),
        gain: worst.gain.clone(),
        multiplier: worst.multiplier.clone(),
        attainment: worst.attainment,
        decision,
        too_wide,
        domain: described,
        coordinates: names,
        weights: sample.weight_column,
        notes: sample.notes,
        radius: options.radius.clone(),
        cost,
        cvar: options.cvar.clone(),
        tolerance: accuracy.tolerance,
        hides_weight: sample.hides_weight,
        variables: variables.names.clone(),
        curve: Default::default(),
        solved: Box::new(Continuous { source, accuracy, worst, carried: sample.carried }),
    })
}

/// Why there is no decision, in the user's names.
fn refusal(error: DecisionError, problem: &DecisionProblem, variables: &Variables, names: &[String]) -> Error {
    let spelled = |values: &[Ratio]| variables.choices(values).iter().join(", ");
    match error {
        DecisionError::Unbounded(ref direction) => {
            Error::new(format!("{error} in the direction {}", spelled(direction)))
        }
        DecisionError::At(decision, error) => {
            let own = Problem { general: problem.at(&decision), share: None };
            own.explain(error, names).within(format_args!("at the decision {}", spelled(&decision)))
        }
        other => Error::new(other),
    }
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
        let (problem, threshold) = match &self.source {
            Source::Given(problem, threshold) => (problem, threshold.clone()),
            Source::Decided(problem, best) => {
                return best.certificate(problem).map_err(Error::new)?.to_json().map_err(Error::new);
            }
        };
        let (general, worst) = (&problem.general, &self.worst);
        let text = match problem.tail().zip(threshold) {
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
        let radii = (0..=CURVE_STEPS).map(|step| self.source.radius() * ratio(step, CURVE_STEPS)).dedup().collect_vec();
        let rows: Vec<_> = radii.into_par_iter().map(|radius| self.source.row(radius, &self.accuracy)).collect();
        rows.into_iter().try_collect()
    }

    fn linear_program(&self) -> Result<String, Error> {
        Err(Error::new("--export-lp needs a finite domain; give its points with --support"))
    }
}
