//! `solve --support`: the worst case on a finite domain.

use std::path::PathBuf;

use anyhow::{Result, anyhow, ensure};
use itertools::Itertools;
use rayon::prelude::*;
use wasserproof::expr::Expr;
use wasserproof::number::{Ratio, Real};
use wasserproof::problem::finite::{FiniteError, FiniteProblem};
use wasserproof::solver::{Accuracy, SolveError};
use wasserproof::transport::Point;
use wasserproof::worst_case::finite::{self, WorstCase};
use wasserproof::worst_case::lp;

use super::answer::Answer;
use super::{Args, Method, files};
use crate::output;
use crate::table::Table;

/// The binary digits of irrational losses, if the default ones drown the gain.
const HIGH_PRECISION: usize = 1024;
/// An enclosure this narrow meets any tolerance, as a gain of 0 has no relative width.
const WIDTH_FLOOR: f64 = 1e-30;
/// Fewer points than this are tabulated before threads have started.
const PARALLEL_POINTS: usize = 512;

pub fn solve(args: &Args, mut sample: Table, mut support: Table) -> Result<Answer> {
    support.align_with(&sample)?;
    let loss = args.loss(&sample)?;
    let (ground, accuracy) = (args.ground.ground(&sample.names)?, args.ground.accuracy(Accuracy::FINITE));
    if support.weights.is_some() {
        output::warn(&format!("note: {}: a support's `weight` column is not used", support.path.display()));
    }
    let source = Source::new(&sample, &support);
    let mut problem = FiniteProblem {
        nominal_losses: loss_column(&mut sample, loss.is_some())?,
        support_losses: loss_column(&mut support, loss.is_some())?,
        nominal: sample.into_distribution()?,
        support: support.points,
        ground,
        radius: args.radius.clone(),
    };
    let mut solve_at = |bits: usize| {
        if let Some(loss) = &loss {
            problem.nominal_losses = tabulate(loss, problem.nominal.points(), bits);
            problem.support_losses = tabulate(loss, &problem.support, bits);
        }
        let solve = if args.method == Method::Lp { lp::solve_to } else { finite::solve };
        solve(&problem, &accuracy).map_err(|error| source.explain(&problem, error))
    };
    let mut worst = solve_at(Real::DEFAULT_PRECISION)?;
    if !is_narrow(&worst.gain, &accuracy) && (args.radius.is_positive() || worst.gain.width() > WIDTH_FLOOR) {
        worst = solve_at(HIGH_PRECISION)?;
    }
    write_files(args, &source.names, &problem, &accuracy, &worst)?;
    let too_wide = !is_narrow(&worst.gain, &accuracy) && worst.gain.width() > WIDTH_FLOOR;
    // The program is about to end, and freeing each point in turn would take a tenth of its time.
    std::mem::forget((problem.nominal, problem.support, problem.support_losses));
    Ok(Answer {
        too_wide: too_wide.then(|| "the loss could not be evaluated precisely enough".to_owned()),
        domain: source.describe(),
        value: worst.value,
        nominal: worst.nominal,
        gain: worst.gain,
        multiplier: worst.multiplier,
        radius: problem.radius,
        ground: problem.ground,
        names: source.names,
    })
}

/// A file's losses; none yet if an expression will give them.
fn loss_column(table: &mut Table, has_expression: bool) -> Result<Vec<Real>> {
    let path = table.path.display();
    let Some(losses) = table.losses.take() else {
        ensure!(has_expression, "{path}: there is no `loss` column; add one to both files, or give --loss");
        return Ok(Vec::new());
    };
    ensure!(!has_expression, "{path}: there is a `loss` column as well as --loss; keep one of them");
    Ok(losses.into_iter().map(Real::from).collect())
}

fn tabulate(loss: &Expr, points: &[Point], bits: usize) -> Vec<Real> {
    let at = |point: &Point| loss.eval(&point.iter().map(|x| Real::from(x).with_precision(bits)).collect_vec());
    if points.len() < PARALLEL_POINTS { points.iter().map(at).collect() } else { points.par_iter().map(at).collect() }
}

fn is_narrow(gain: &Real, accuracy: &Accuracy) -> bool {
    let (lower, upper) = (Real::from(gain.lower().clone()), Real::from(gain.upper().clone()));
    (upper - &lower).is_at_most(lower * Ratio::from_f64(accuracy.tolerance).unwrap_or_default())
}

fn write_files(
    args: &Args,
    names: &[String],
    problem: &FiniteProblem,
    accuracy: &Accuracy,
    worst: &WorstCase,
) -> Result<()> {
    // What can be refused for its size comes first, so that a refusal leaves no file behind.
    let program = args.files.export_lp.as_ref().map(|_| lp::export(problem, accuracy)).transpose()?;
    let certificate = args.files.certificate.as_ref().map(|_| anyhow::Ok(worst.certificate(problem)?.to_json()?));
    let certificate = certificate.transpose()?;
    if let Some(path) = &args.files.curve {
        let corners = finite::curve(problem, accuracy)?;
        files::write_curve(path, corners.into_iter().map(|corner| (corner.radius, corner.value, corner.multiplier)))?;
    }
    if let Some((path, program)) = args.files.export_lp.as_ref().zip(program) {
        output::write_file(path, program)?;
    }
    if let Some((path, certificate)) = args.files.certificate.as_ref().zip(certificate) {
        output::write_file(path, certificate)?;
    }
    if let Some(path) = &args.files.distribution {
        let losses: Option<_> = worst.masses().iter().map(|&(point, _)| problem.loss(point).exact()).collect();
        files::write_distribution(path, names, &worst.distribution(problem), losses.filter(|_| args.loss.is_none()))?;
    }
    Ok(())
}

/// Where the points of the domain stand in the user's files.
struct Source {
    names: Vec<String>,
    /// The sample and the support, each with the line of every point.
    files: [(PathBuf, Vec<u64>); 2],
}

impl Source {
    fn new(sample: &Table, support: &Table) -> Source {
        let files = [sample, support].map(|table| (table.path.clone(), table.lines.clone()));
        Source { names: sample.names.clone(), files }
    }

    fn describe(&self) -> String {
        let counted = self.files.iter().map(|(path, lines)| format!("{} ({})", path.display(), lines.len()));
        format!("finite: the points of {}", counted.format(" and "))
    }

    fn place(&self, point: usize) -> String {
        let mut places = self.files.iter().flat_map(|(path, lines)| lines.iter().map(move |line| (path, line)));
        places.nth(point).map(|(path, line)| format!("{}, line {line}", path.display())).unwrap_or_default()
    }

    /// The error, with points named by their file and line.
    fn explain(&self, problem: &FiniteProblem, error: SolveError) -> anyhow::Error {
        let spelled = |point: usize| {
            let coordinates = self.names.iter().zip(problem.point(point));
            coordinates.map(|(name, x)| format!("{name} = {}", files::exact_text(x))).join(", ")
        };
        match problem.validate() {
            Err(FiniteError::Loss(point)) => {
                anyhow!("{}: the loss is undefined or not finite at {}", self.place(point), spelled(point))
            }
            Err(FiniteError::TwoLosses(first, second)) => {
                let (here, there) = (self.place(second), self.place(first));
                anyhow!("{here}: the point {} has two losses: one here, and another in {there}", spelled(second))
            }
            _ => error.into(),
        }
    }
}
