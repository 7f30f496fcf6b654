//! Data files: CSV text in, tables of exact numbers out, and back to text.
//!
//! A `sheet` is split at its `delimiter` into a `header` and `row`s. The flags and the `names` give the columns their
//! `roles`. A `reading` turns the `cell`s of each `column` into `numbers`, by a `code` if they are labels, and gives
//! `points`. The values never change a role: `read` refuses a table where they put one in `doubt`, as does a reading
//! where a row is a `summary` of the others. `write` makes files that read back as they were meant. A `matrix` is a
//! file of numbers alone.

mod cell;
mod code;
mod column;
mod delimiter;
mod doubt;
mod error;
mod header;
mod matrix;
mod names;
mod numbers;
mod points;
mod read;
mod reading;
mod roles;
mod row;
mod sheet;
mod summary;
mod write;

pub(crate) use error::TableError;
pub(crate) use matrix::matrix;
pub(crate) use names::position;
pub(crate) use points::{Carried, Table};
pub(crate) use read::read;
pub(crate) use roles::{Flags, Purpose};
pub(crate) use sheet::Sheet;
pub(crate) use write::{DistributionFile, exact_text};
pub use write::{as_text, to_csv};
