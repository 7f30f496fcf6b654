//! A matrix of costs from a file.

use super::error::Error;
use super::input::Input;
use super::sample::MAX_MEGABYTES;
use crate::problem::transport::CostMatrix;
use crate::table;

/// Reads a matrix of costs from CSV with no header.
pub fn read_costs(input: &Input) -> Result<CostMatrix, Error> {
    let named = |error: Error| error.within(input.name());
    let rows = table::matrix(&input.read(MAX_MEGABYTES)?).map_err(|error| named(error.into()))?;
    CostMatrix::try_from(rows).map_err(|error| named(Error::new(error)))
}
