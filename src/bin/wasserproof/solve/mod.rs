//! The `solve` command: the worst-case risk of a sample.

mod answer;
mod continuous;
mod files;
mod finite;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use wasserproof::expr::Expr;
use wasserproof::number::Ratio;

use crate::global::Global;
use crate::table::Table;
use crate::{ground, input};

const EXAMPLES: &str = "\
Examples:
  wasserproof solve sample.csv --radius 0.1 --order 2 --loss 'sin(3*x) + abs(y)' --domain 'x=[0,1]'
  wasserproof solve sample.csv --support grid.csv --radius 0.1
  wasserproof solve sample.csv --support grid.csv --radius 0.1 --order 2 --loss 'huber(y - 2*x, 1)' --fixed y
  wasserproof solve sample.csv --support grid.csv --radius 1/3 --certificate proof.json --distribution worst.csv";

/// Find the worst-case risk: the largest mean loss within a Wasserstein radius of a sample
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A CSV file with a column for each coordinate, and optionally `weight` and `loss`
    #[arg(value_name = "SAMPLE.csv")]
    sample: PathBuf,
    /// The bound on the Wasserstein distance itself, not on its power
    #[arg(long, value_name = "R", allow_hyphen_values = true, value_parser = parse_radius)]
    radius: Ratio,
    /// The loss as an expression in the coordinates; without it, both files need a `loss` column
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    loss: Option<String>,
    /// Make the domain finite: these points together with the sample's
    #[arg(long, value_name = "FILE.csv")]
    support: Option<PathBuf>,
    /// Without --support, the range of one coordinate, such as 'x=[0,1]'; repeatable [default: the whole line]
    #[arg(long, value_name = "RANGE", conflicts_with = "support")]
    domain: Vec<String>,
    #[command(flatten)]
    ground: Box<ground::Args>,
    /// The route to the answer
    #[arg(long, value_enum, default_value_t)]
    method: Method,
    #[command(flatten)]
    files: Box<files::Args>,
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
enum Method {
    /// The dual, directly
    #[default]
    Dual,
    /// The primal linear program, on a finite domain; its answer is checked before it is shown
    Lp,
}

fn parse_radius(text: &str) -> Result<Ratio> {
    let radius: Ratio = text.parse()?;
    ensure!(!radius.is_negative(), "the radius must not be negative");
    Ok(radius)
}

impl Args {
    /// The expression given as `--loss`, in the sample's coordinates.
    fn loss(&self, sample: &Table) -> Result<Option<Expr>> {
        self.loss.as_ref().map(|text| sample.function(text).context("--loss")).transpose()
    }
}

pub fn run(args: Args, global: &Global) -> Result<ExitCode> {
    input::ensure_spared([&args.sample].into_iter().chain(&args.support), args.files.paths())?;
    let sample = Table::read(&args.sample)?;
    let answer = match &args.support {
        Some(support) => finite::solve(&args, sample, Table::read(support)?)?,
        None => {
            ensure_continuous(&args, &sample)?;
            let missing = "there is no loss; give it with --loss, or as a `loss` column with --support";
            let loss = args.loss(&sample)?.context(missing)?;
            continuous::solve(&args, sample, loss)?
        }
    };
    answer.print(global)?;
    Ok(ExitCode::SUCCESS)
}

/// Refuses what has a meaning only on a finite domain.
fn ensure_continuous(args: &Args, sample: &Table) -> Result<()> {
    ensure!(args.method != Method::Lp, "--method lp needs a finite domain; give its points with --support");
    ensure!(args.files.export_lp.is_none(), "--export-lp needs a finite domain; give its points with --support");
    ensure!(
        sample.losses.is_none(),
        "{}: a `loss` column needs a finite domain; give its points with --support, or delete it and use --loss",
        sample.path.display()
    );
    Ok(())
}
