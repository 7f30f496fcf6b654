//! `solve` without `--support`: the worst case on a continuous domain.

use anyhow::{Context, Result, anyhow, bail, ensure};
use itertools::Itertools;
use rayon::prelude::*;
use wasserproof::expr::Expr;
use wasserproof::number::{Ratio, ratio};
use wasserproof::problem::continuous::{ContinuousProblem, Domain, Range};
use wasserproof::solver::{Accuracy, SolveError};
use wasserproof::worst_case::continuous::ContinuousSolution;

use super::answer::Answer;
use super::{Args, files};
use crate::table::{self, Table};

/// The curve has this many equal steps from radius 0 to the given one.
const CURVE_STEPS: i64 = 20;

pub fn solve(args: &Args, sample: Table, loss: Expr) -> Result<Answer> {
    let names = sample.names.clone();
    let (ground, accuracy) = (args.ground.ground(&names)?, args.ground.accuracy(Accuracy::CONTINUOUS));
    let domain = domain(&args.domain, &names)?;
    ensure_inside(&sample, &domain)?;
    let problem =
        ContinuousProblem { loss, sample: sample.into_distribution()?, domain, ground, radius: args.radius.clone() };
    let worst = problem.solve(&accuracy).map_err(|error| match (&error, problem.undefined()) {
        (SolveError::Undefined(_), Some(fault)) => {
            anyhow!("the loss {}; set the ranges with --domain", fault.describe(&names))
        }
        _ => error.into(),
    })?;
    write_files(args, &names, &problem, &accuracy, &worst)?;
    Ok(Answer {
        too_wide: worst.shortfall.map(|shortfall| shortfall.to_string()),
        domain: names.iter().zip(&problem.domain.ranges).map(|(name, range)| format!("{name} in {range}")).join(", "),
        value: worst.value,
        nominal: worst.nominal,
        gain: worst.gain,
        multiplier: worst.multiplier,
        radius: problem.radius,
        ground: problem.ground,
        names,
    })
}

fn domain(arguments: &[String], names: &[String]) -> Result<Domain> {
    let mut ranges = vec![None; names.len()];
    for argument in arguments {
        let Some((name, range)) = argument.rsplit_once('=') else {
            bail!("--domain {argument}: write a coordinate and its range, such as 'x=[0,1]'");
        };
        let Some(axis) = table::position(names, name) else {
            bail!("--domain {argument}: there is no coordinate `{}`; the sample has {}", name.trim(), names.join(", "));
        };
        let range: Range = range.parse().with_context(|| format!("--domain {argument}"))?;
        ensure!(ranges[axis].replace(range).is_none(), "--domain {argument}: `{}` already has a range", names[axis]);
    }
    Ok(Domain::new(ranges.into_iter().map(|range| range.unwrap_or(Range::LINE)).collect()))
}

fn ensure_inside(sample: &Table, domain: &Domain) -> Result<()> {
    for (point, line) in sample.points.iter().zip(&sample.lines) {
        for ((value, range), name) in point.iter().zip(&domain.ranges).zip(&sample.names) {
            let path = sample.path.display();
            ensure!(
                range.contains(value),
                "{path}, line {line}: {name} = {} is outside the domain {range}",
                files::exact_text(value)
            );
        }
    }
    Ok(())
}

fn write_files(
    args: &Args,
    names: &[String],
    problem: &ContinuousProblem,
    accuracy: &Accuracy,
    worst: &ContinuousSolution,
) -> Result<()> {
    let certificate = args.files.certificate.as_ref().map(|_| anyhow::Ok(worst.certificate(problem)?.to_json()?));
    let certificate = certificate.transpose()?;
    if let Some(path) = &args.files.curve {
        let radii: Vec<Ratio> =
            (0..=CURVE_STEPS).map(|step| &problem.radius * ratio(step, CURVE_STEPS)).dedup().collect();
        let row = |radius: Ratio| {
            let worst = ContinuousProblem { radius: radius.clone(), ..problem.clone() }.solve(accuracy)?;
            Ok((radius.into(), worst.value, worst.multiplier))
        };
        files::write_curve(path, radii.into_par_iter().map(row).collect::<Result<Vec<_>>>()?)?;
    }
    if let Some((path, certificate)) = args.files.certificate.as_ref().zip(certificate) {
        crate::output::write_file(path, certificate)?;
    }
    if let Some(path) = &args.files.distribution {
        files::write_distribution(path, names, &worst.distribution(), None)?;
    }
    Ok(())
}
