//! Where the points of a sample come from.

use std::fmt::Display;
use std::path::PathBuf;
use std::sync::OnceLock;

use super::error::Error;
use super::input::Input;
use crate::number::Shortest;
use crate::problem::Point;
use crate::table::{Sheet, TableError};

pub(super) const MAX_MEGABYTES: u64 = 128;

/// A table of points: a CSV file, CSV text, or named columns or an array in memory. It is read when it is used.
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
    Columns(Columns),
    /// Floats, row after row. They are spelled out as columns only if their roles must be worked out.
    Array {
        floats: Vec<f64>,
        width: usize,
        spelled: OnceLock<Columns>,
    },
}

type Columns = Vec<(String, Vec<String>)>;

/// The names of an array's columns.
fn numbered(width: usize) -> impl Iterator<Item = String> {
    (1..=width).map(|number| format!("x{number}"))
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

    /// Floats, row after row, in the columns x1, x2, …. Each is read as its shortest decimal.
    pub fn array(floats: Vec<f64>, width: usize) -> Sample {
        Sample(Source::Array { floats, width, spelled: OnceLock::new() })
    }

    /// The names and the points of an array, if it has nothing to refuse.
    pub(super) fn plain(&self) -> Option<(Vec<String>, Vec<Point>)> {
        let Source::Array { floats, width, .. } = &self.0 else { return None };
        let is_sound =
            !floats.is_empty() && floats.len().is_multiple_of(*width) && floats.iter().all(|x| x.is_finite());
        let point = |row: &[f64]| row.iter().map(|x| Shortest(*x).to_ratio().unwrap_or_default()).collect();
        is_sound.then(|| (numbered(*width).collect(), floats.chunks(*width).map(point).collect()))
    }

    /// Opens the table. Messages call it by its path, or else by its `part` in the problem.
    pub(super) fn open(&self, part: &str, no_header: bool) -> Result<Sheet<'_>, Error> {
        Ok(match &self.0 {
            Source::Csv(input) => {
                let name = if let Input::Path(_) = input { input.name() } else { part.into() };
                Sheet::of_text(name, input.read(MAX_MEGABYTES)?, no_header)
            }
            Source::Columns(columns) => Sheet::of_columns(part.into(), columns),
            Source::Array { floats, width, spelled } => {
                let cells = |axis| floats.iter().skip(axis).step_by(*width).map(|x| Shortest(*x).to_string()).collect();
                let columns = spelled.get_or_init(|| numbered(*width).zip((0..*width).map(cells)).collect());
                Sheet::of_columns(part.into(), columns)
            }
        }?)
    }
}

impl From<TableError> for Error {
    fn from(error: TableError) -> Error {
        Error::new(error)
    }
}
