//! The optimal transport problem under a matrix of costs.

use std::sync::Arc;

use serde::{Deserialize, Serialize, Serializer};

use crate::number::{Ratio, Shortest};

/// The least cost of moving one list of masses onto another, when every cost is given.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TransportProblem {
    /// The mass at each row of the matrix.
    pub first: Vec<Ratio>,
    /// The mass that each column must receive.
    pub second: Vec<Ratio>,
    /// What it costs to move a unit of mass.
    pub cost: CostMatrix,
}

/// Why some numbers do not make a matrix of costs.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum MatrixError {
    /// There is no cost.
    #[error("the cost matrix is empty")]
    Empty,
    /// The row at this index has another length than the first.
    #[error("row {} of the cost matrix has another length than the first", .0 + 1)]
    Ragged(usize),
    /// The cost at this row and column is NaN, or beyond the range of floats.
    #[error("the cost in row {}, column {} is not a finite number below 1.8e308 in size", .0 + 1, .1 + 1)]
    Infinite(usize, usize),
}

/// Exact costs of any sign, each with its nearest float. It is stored as a list of rows, and is cheap to clone.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "Vec<Vec<Ratio>>")]
pub struct CostMatrix {
    columns: usize,
    floats: Arc<Vec<f64>>,
    /// Without these, each cost is the shortest decimal of its float. A solver needs few of them exactly.
    exact: Option<Arc<Vec<Ratio>>>,
}

impl CostMatrix {
    /// Floats, row after row, each of which stands for its [`Shortest`] decimal.
    pub fn of_floats(floats: Vec<f64>, columns: usize) -> Result<CostMatrix, MatrixError> {
        if floats.is_empty() || columns == 0 {
            return Err(MatrixError::Empty);
        }
        if !floats.len().is_multiple_of(columns) {
            return Err(MatrixError::Ragged(floats.len() / columns));
        }
        match floats.iter().position(|cost| !cost.is_finite()) {
            Some(index) => Err(MatrixError::Infinite(index / columns, index % columns)),
            None => Ok(CostMatrix { columns, floats: floats.into(), exact: None }),
        }
    }

    /// The numbers of rows and of columns.
    pub fn shape(&self) -> [usize; 2] {
        [self.floats.len() / self.columns, self.columns]
    }

    /// The cost at a row and a column, which are counted from 0.
    pub fn at(&self, row: usize, column: usize) -> Ratio {
        let index = row * self.columns + column;
        match &self.exact {
            Some(exact) => exact[index].clone(),
            None => Shortest(self.floats[index]).to_ratio().expect("every float is finite"),
        }
    }

    /// The float nearest to each cost, row after row.
    pub fn floats(&self) -> &[f64] {
        &self.floats
    }

    fn row(&self, row: usize) -> Vec<Ratio> {
        (0..self.columns).map(|column| self.at(row, column)).collect()
    }
}

impl TryFrom<Vec<Vec<Ratio>>> for CostMatrix {
    type Error = MatrixError;

    fn try_from(rows: Vec<Vec<Ratio>>) -> Result<CostMatrix, MatrixError> {
        let columns = rows.first().map_or(0, Vec::len);
        if let Some(index) = rows.iter().position(|row| row.len() != columns) {
            return Err(MatrixError::Ragged(index));
        }
        let exact: Vec<Ratio> = rows.into_iter().flatten().collect();
        let rounded = CostMatrix::of_floats(exact.iter().map(Ratio::to_f64).collect(), columns)?;
        Ok(CostMatrix { exact: Some(exact.into()), ..rounded })
    }
}

impl PartialEq for CostMatrix {
    fn eq(&self, other: &CostMatrix) -> bool {
        self.shape() == other.shape() && (0..self.shape()[0]).all(|row| self.row(row) == other.row(row))
    }
}

impl Serialize for CostMatrix {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq((0..self.shape()[0]).map(|row| self.row(row)))
    }
}
