//! Linear forms in a few neighboring coefficients.

/// A vector that vanishes outside four entries in a row.
#[derive(Clone, Copy)]
pub(super) struct Row {
    pub first: usize,
    pub entries: [f64; 4],
}

impl Row {
    /// Up to four entries from `first` on, each times a factor.
    #[inline]
    pub fn new(first: usize, given: &[f64], factor: f64) -> Row {
        let mut entries = [0.0; 4];
        entries.iter_mut().zip(given).for_each(|(entry, given)| *entry = factor * given);
        Row { first, entries }
    }

    /// The inner product with a vector.
    #[inline]
    pub fn times(&self, vector: &[f64]) -> f64 {
        dot(&self.entries, &vector[self.first..])
    }

    /// Adds a multiple of this row to a vector.
    #[inline]
    pub fn add_to(&self, vector: &mut [f64], factor: f64) {
        vector[self.first..].iter_mut().zip(self.entries).for_each(|(sum, entry)| *sum += factor * entry);
    }
}

/// The inner product, as far as both vectors go.
#[inline]
pub(super) fn dot(first: &[f64], second: &[f64]) -> f64 {
    first.iter().zip(second).map(|(a, b)| a * b).sum()
}
