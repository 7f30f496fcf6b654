//! A positive semidefinite matrix that is built from outer products, and its Cholesky factor.

/// The lower triangle, row by row, in a square array.
pub struct Hessian {
    size: usize,
    entries: Vec<f64>,
    /// A vector of zeros between uses.
    scratch: Vec<f64>,
}

pub fn dot(left: &[f64], right: &[f64]) -> f64 {
    left.iter().zip(right).map(|(a, b)| a * b).sum()
}

impl Hessian {
    pub fn zero(size: usize) -> Hessian {
        Hessian { size, entries: vec![0.0; size * size], scratch: vec![0.0; size] }
    }

    /// Adds a multiple of the outer product of the vector that `fill` adds up.
    pub fn add_outer(&mut self, weight: f64, fill: impl FnOnce(&mut [f64])) {
        if weight == 0.0 || !weight.is_finite() {
            return;
        }
        fill(&mut self.scratch);
        for (index, row) in self.entries.chunks_exact_mut(self.size).enumerate() {
            let factor = weight * self.scratch[index];
            if factor != 0.0 {
                row[..=index].iter_mut().zip(&self.scratch).for_each(|(entry, other)| *entry += factor * other);
            }
        }
        self.scratch.fill(0.0);
    }

    pub fn add_diagonal(&mut self, index: usize, value: f64) {
        self.entries[index * self.size + index] += value;
    }

    /// The diagonal is raised by its rounding. A pivot that rounding still eats is made large, so it takes no step.
    pub fn factor(mut self) -> Cholesky {
        let size = self.size;
        for row in 0..size {
            let (done, rest) = self.entries.split_at_mut(row * size);
            for column in 0..row {
                let other = &done[column * size..];
                rest[column] = (rest[column] - dot(&rest[..column], other)) / other[column];
            }
            let (diagonal, used) = (rest[row].abs().max(1e-200), dot(&rest[..row], &rest[..row]));
            let pivot = diagonal * (1.0 + 4e-15) - used;
            rest[row] = if pivot > 1e-15 * diagonal { pivot } else { diagonal }.sqrt();
        }
        Cholesky { size, entries: self.entries }
    }
}

pub struct Cholesky {
    size: usize,
    entries: Vec<f64>,
}

impl Cholesky {
    /// Adds an outer product by rotations, which keep the rest of the matrix however large the vector is.
    pub fn add_outer(&mut self, mut vector: Vec<f64>) {
        for column in 0..self.size {
            let diagonal = self.entries[column * self.size + column];
            let length = libm::hypot(diagonal, vector[column]);
            let (cos, sin) = (diagonal / length, vector[column] / length);
            for (row, other) in vector.iter_mut().enumerate().skip(column) {
                let entry = &mut self.entries[row * self.size + column];
                (*entry, *other) = (cos * *entry + sin * *other, cos * *other - sin * *entry);
            }
        }
    }

    pub fn solve(&self, mut vector: Vec<f64>) -> Vec<f64> {
        let rows = || self.entries.chunks_exact(self.size).enumerate();
        for (index, row) in rows() {
            vector[index] = (vector[index] - dot(&row[..index], &vector)) / row[index];
        }
        for (index, row) in rows().rev() {
            vector[index] /= row[index];
            let solved = vector[index];
            vector[..index].iter_mut().zip(row).for_each(|(entry, factor)| *entry -= factor * solved);
        }
        vector
    }
}
