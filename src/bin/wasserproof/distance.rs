//! The `distance` command.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use wasserproof::certificate::Certificate;
use wasserproof::problem::distance::DistanceProblem;
use wasserproof::solver::Accuracy;
use wasserproof::transport::distance::{self, Solution};

use crate::global::Global;
use crate::table::{self, Table};
use crate::{ground, input, output};

/// Compute the Wasserstein distance between two weighted point sets
#[derive(clap::Args)]
#[command(after_help = "Examples:
  wasserproof distance a.csv b.csv
  wasserproof distance a.csv b.csv --order 2 --certificate proof.json
  wasserproof distance a.csv b.csv --order inf --norm max --fixed label --coupling moves.csv")]
pub struct Args {
    /// Points under a header that names the coordinates; a column `weight` is optional
    #[arg(value_name = "A.csv")]
    first: PathBuf,
    /// Points with the same coordinates, in any order
    #[arg(value_name = "B.csv")]
    second: PathBuf,
    #[command(flatten)]
    ground: ground::Args,
    /// Write a proof of the result, for `verify`
    #[arg(long, value_name = "FILE")]
    certificate: Option<PathBuf>,
    /// Write an optimal coupling as CSV: a line of each file, and the mass that moves between them
    #[arg(long, value_name = "FILE")]
    coupling: Option<PathBuf>,
}

pub fn run(args: Args, global: &Global) -> Result<ExitCode> {
    input::ensure_spared([&args.first, &args.second], args.certificate.iter().chain(&args.coupling))?;
    let (mut first, mut second) = (Table::read(&args.first)?, Table::read(&args.second)?);
    second.align_with(&first)?;
    let names = first.names.clone();
    let lines = [std::mem::take(&mut first.lines), std::mem::take(&mut second.lines)];
    let ground = args.ground.ground(&names)?;
    let problem = DistanceProblem { first: first.into_distribution()?, second: second.into_distribution()?, ground };
    let solution = distance::solve(&problem, &args.ground.accuracy(Accuracy::FINITE))?;
    // The certificate can be refused for its size, so it comes first, and a refusal leaves no file behind.
    if let Some(path) = &args.certificate {
        output::write_file(path, Certificate::new(problem.clone(), solution.proof.clone())?.to_json()?)?;
    }
    if let Some(path) = &args.coupling {
        let rows = solution.proof.coupling.iter().map(|shipment| {
            vec![lines[0][shipment.from].to_string(), lines[1][shipment.to].to_string(), shipment.mass.to_string()]
        });
        table::write(path, &["first_line", "second_line", "mass"], rows)?;
    }
    if global.json {
        output::print_json(&ground::value_json(&solution.distance, solution.cost.exact()))?;
    } else {
        output::print(&text(&problem, &solution, &names))?;
    }
    Ok(ExitCode::SUCCESS)
}

fn text(problem: &DistanceProblem, Solution { distance, cost, .. }: &Solution, names: &[String]) -> String {
    let mut lines = ground::value_lines(distance, None);
    let order = problem.ground.order.exponent();
    if let Some(exact) = cost.exact() {
        let remark = if *order == 1 { String::new() } else { format!(" (the distance to the power {order})") };
        lines.push(("exact", format!("{exact}{remark}")));
    }
    if cost.is_infinite() {
        lines.push(("reason", "the two sets give different weight to some value of the fixed coordinates".to_owned()));
    }
    lines.extend(ground::ground_lines(&problem.ground, names));
    ground::aligned(&lines)
}
