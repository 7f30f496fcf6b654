//! Where the points of a sample come from.

use std::fmt::Display;
use std::path::PathBuf;

use super::error::Error;
use super::input::Input;
use crate::table::{Sheet, TableError};

const MAX_MEGABYTES: u64 = 128;

/// A table of points: a CSV file, CSV text, or named columns in memory. It is read when it is used.
///
/// ```
/// use wasserproof::{DistanceOptions, Sample};
///
/// let text = Sample::csv("x,weight\n0.1,3\n2,1\n");
/// let columns = Sample::columns([("x", [0.1, 2.0]), ("weight", [0.75, 0.25])]);
/// assert_eq!(wasserproof::distance(&text, &columns, &DistanceOptions::default())?.value, 0.into());
/// # Ok::<(), wasserproof::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Sample(Source);

#[derive(Clone, Debug)]
enum Source {
    Csv(Input),
    Columns(Vec<(String, Vec<String>)>),
}

impl Sample {
    /// A CSV file.
    pub fn path(path: impl Into<PathBuf>) -> Sample {
        Sample(Source::Csv(Input::Path(path.into())))
    }

    /// The text of a CSV file.
    pub fn csv(text: impl Into<String>) -> Sample {
        Sample(Source::Csv(Input::text("", text)))
    }

    /// Named columns of equal length. A cell is read as it prints, so a float is its shortest decimal.
    pub fn columns<N: Display, C: IntoIterator<Item: Display>>(columns: impl IntoIterator<Item = (N, C)>) -> Sample {
        let column =
            |(name, cells): (N, C)| (name.to_string(), cells.into_iter().map(|cell| cell.to_string()).collect());
        Sample(Source::Columns(columns.into_iter().map(column).collect()))
    }

    /// Opens the table. Messages call it by its path, or else by its `part` in the problem.
    pub(super) fn open(&self, part: &str, no_header: bool) -> Result<Sheet<'_>, Error> {
        Ok(match &self.0 {
            Source::Csv(input) => {
                let name = if let Input::Path(_) = input { input.name() } else { part.into() };
                Sheet::of_text(name, input.read(MAX_MEGABYTES)?, no_header)
            }
            Source::Columns(columns) => Sheet::of_columns(part.into(), columns),
        }?)
    }
}

impl From<TableError> for Error {
    fn from(error: TableError) -> Error {
        Error::new(error)
    }
}
