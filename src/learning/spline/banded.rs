//! Symmetric positive definite systems with two diagonals on each side of the main one.

/// A symmetric matrix whose row `i` holds the entries `(i, i)`, `(i, i + 1)` and `(i, i + 2)`.
pub(super) struct Banded(Vec<[f64; 3]>);

/// The factors `L D Lᵀ` of a [`Banded`] matrix: `D` in the first place of each row, `Lᵀ` in the others.
pub(super) struct Factors(Vec<[f64; 3]>);

impl Banded {
    /// The zero matrix. Two spare rows let a block of three start at any row.
    pub fn zero(size: usize) -> Banded {
        Banded(vec![[0.0; 3]; size + 2])
    }

    /// Adds `v vᵀ`, for the vector `v` that holds `entries` from `first` on.
    #[inline]
    pub fn add_square(&mut self, first: usize, [a, b, c]: [f64; 3]) {
        let rows = &mut self.0[first..first + 3];
        rows[0][0] += a * a;
        rows[0][1] += a * b;
        rows[0][2] += a * c;
        rows[1][0] += b * b;
        rows[1][1] += b * c;
        rows[2][0] += c * c;
    }

    /// The factors, unless rounding cannot tell the matrix from a singular one.
    pub fn factor(self) -> Option<Factors> {
        let mut rows = self.0;
        let floors: Vec<f64> = rows.iter().map(|row| 1e-14 * row[0]).collect();
        let size = rows.len() - 2;
        for i in 0..size {
            let [pivot, near, far] = rows[i];
            (pivot > floors[i]).then_some(())?;
            rows[i] = [pivot, near / pivot, far / pivot];
            rows[i + 1][0] -= near * near / pivot;
            rows[i + 1][1] -= near * far / pivot;
            rows[i + 2][0] -= far * far / pivot;
        }
        rows.truncate(size);
        Some(Factors(rows))
    }
}

impl Factors {
    /// The solution for a right side, whose entries past the matrix's size are ignored.
    pub fn solve(&self, right: &[f64]) -> Vec<f64> {
        let size = self.0.len();
        let mut x = [&right[..size], &[0.0; 2]].concat();
        for (i, [_, near, far]) in self.0.iter().enumerate() {
            x[i + 1] -= near * x[i];
            x[i + 2] -= far * x[i];
        }
        x[size..].fill(0.0);
        for (i, [pivot, near, far]) in self.0.iter().enumerate().rev() {
            x[i] = x[i] / pivot - near * x[i + 1] - far * x[i + 2];
        }
        x.truncate(size);
        x
    }
}
