//! Data files: CSV text in, tables of exact numbers out, and back to text.
//!
//! A `sheet` is split into `row`s at its `delimiter`, below its `header`. The flags and the columns' `names` give
//! each column a role, in `roles`. `read` turns the `cell`s of each `column` into `numbers`, which gives `points`.
//! The values never change a role: where they put one in `doubt`, or where a row is a `summary` of the others,
//! the file is refused. `write` makes files that read back as they were meant.

mod cell;
mod code;
mod column;
mod delimiter;
mod doubt;
mod error;
mod header;
mod names;
mod numbers;
mod points;
mod read;
mod roles;
mod row;
mod sheet;
mod summary;
mod write;

pub(crate) use error::TableError;
pub(crate) use names::position;
pub(crate) use points::{Carried, Table};
pub(crate) use read::read;
pub(crate) use roles::{Flags, Purpose};
pub(crate) use sheet::Sheet;
pub(crate) use write::{DistributionFile, exact_text};
pub use write::{as_text, to_csv};
