//! The files that `solve` writes on request, on any kind of domain.

use std::path::{Path, PathBuf};

use anyhow::Result;
use wasserproof::number::{Ratio, Real};
use wasserproof::transport::Distribution;

use crate::{ground, table};

/// Enough digits to tell any two floats apart.
const DIGITS: usize = 17;

#[derive(clap::Args)]
#[group(id = "files")]
pub struct Args {
    /// Write a proof of the answer as JSON, which `verify` checks
    #[arg(long, value_name = "FILE")]
    pub certificate: Option<PathBuf>,
    /// Write the worst-case distribution as CSV
    #[arg(long, value_name = "FILE")]
    pub distribution: Option<PathBuf>,
    /// Write the value against the radius as CSV
    #[arg(long, value_name = "FILE")]
    pub curve: Option<PathBuf>,
    /// Write the primal linear program in CPLEX LP format
    #[arg(long, value_name = "FILE")]
    pub export_lp: Option<PathBuf>,
}

impl Args {
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.certificate, &self.distribution, &self.curve, &self.export_lp].into_iter().flatten()
    }
}

/// Writes exact points and weights, and the losses if given, in the form that `solve` and `distance` read.
pub fn write_distribution(
    path: &Path,
    names: &[String],
    law: &Distribution,
    losses: Option<Vec<&Ratio>>,
) -> Result<()> {
    let reserved = ["weight"].into_iter().chain(losses.is_some().then_some("loss"));
    let header: Vec<&str> = names.iter().map(String::as_str).chain(reserved).collect();
    let rows = law.points().iter().zip(law.weights()).enumerate().map(|(row, (point, weight))| {
        point.iter().chain([weight]).chain(losses.as_ref().map(|losses| losses[row])).map(exact_text).collect()
    });
    table::write(path, &header, rows)
}

/// Writes a row for each radius, with its value and its multiplier.
pub fn write_curve(path: &Path, rows: impl IntoIterator<Item = (Real, Real, Option<Ratio>)>) -> Result<()> {
    let decimal = |x: &Real| x.midpoint().map_or_else(|| ground::number(x), |middle| middle.to_decimal(DIGITS));
    let rows = rows.into_iter().map(|(radius, value, multiplier)| {
        let (lower, upper) = ground::outward(&value);
        let multiplier = multiplier.map(|multiplier| multiplier.to_decimal(DIGITS)).unwrap_or_default();
        vec![decimal(&radius), decimal(&value), format!("{lower:?}"), format!("{upper:?}"), multiplier]
    });
    table::write(path, &["radius", "value", "lower", "upper", "multiplier"], rows)
}

/// A decimal if a fairly short one is exact, and otherwise a fraction.
pub fn exact_text(value: &Ratio) -> String {
    let decimal = value.to_decimal(2 * DIGITS);
    if decimal.parse().as_ref() == Ok(value) { decimal } else { value.to_string() }
}
