//! Guesses, in floats, at the direction in which a function is steepest or most curved.

use nalgebra::{DMatrix, DVector};

use crate::bound::algebra::ball::corners;
use crate::number::Ratio;
use crate::problem::Norm;

/// The largest eigenvalue of a symmetric matrix, and a vector that has it.
pub fn top_eigenpair(matrix: &DMatrix<f64>) -> Option<(f64, DVector<f64>)> {
    let size = Some(matrix.amax()).filter(|size| size.is_normal() && matrix.iter().all(|entry| entry.is_finite()))?;
    let eigen = (matrix / size).try_symmetric_eigen(f64::EPSILON, 10_000)?;
    let (index, value) = eigen.eigenvalues.argmax();
    Some((value * size, eigen.eigenvectors.column(index).into()))
}

/// The function d ↦ center · d + Σ √(dᵀQd), over some semidefinite matrices Q.
pub struct Support {
    pub center: DVector<f64>,
    pub ellipsoids: Vec<DMatrix<f64>>,
}

impl Support {
    /// The terms √(dᵀQd).
    pub fn radii(&self, direction: &DVector<f64>) -> impl Iterator<Item = f64> {
        self.ellipsoids.iter().map(move |matrix| direction.dot(&(matrix * direction)).max(0.0).sqrt())
    }

    fn gradient(&self, direction: &DVector<f64>) -> DVector<f64> {
        let terms = self.ellipsoids.iter().zip(self.radii(direction)).filter(|(_, radius)| *radius > 0.0);
        terms.fold(self.center.clone(), |sum, (matrix, radius)| sum + matrix * direction / radius)
    }

    /// A large value at a unit vector, and that vector. Each coordinate may be negative or positive as `open` says.
    pub fn steepest(&self, norm: Norm, open: &[[bool; 2]]) -> (f64, DVector<f64>) {
        let dimension = self.center.len();
        let mut starts = vec![self.center.clone()];
        if let Some(total) = self.ellipsoids.iter().cloned().reduce(|a, b| a + b) {
            let others = corners(norm, dimension).into_iter().flatten().map(DVector::from_vec);
            starts.extend(others.chain(top_eigenpair(&total).map(|pair| pair.1)).flat_map(|start| [-&start, start]));
        }
        // The function is convex, so the best unit vector for its tangent is never worse than the last.
        let climb = |start: &DVector<f64>| {
            let mut direction = best_for(start, norm, open);
            for _ in 0..if self.ellipsoids.is_empty() { 0 } else { 300 } {
                let next = best_for(&self.gradient(&direction), norm, open);
                if (&next - std::mem::replace(&mut direction, next.clone())).amax() < 1e-12 {
                    break;
                }
            }
            (self.center.dot(&direction) + self.radii(&direction).sum::<f64>(), direction)
        };
        starts.iter().map(climb).max_by(|a, b| a.0.total_cmp(&b.0)).expect("the center is a start")
    }
}

/// The open unit vector on which a linear form is largest; 0 if it is nowhere positive.
fn best_for(form: &DVector<f64>, norm: Norm, open: &[[bool; 2]]) -> DVector<f64> {
    let form = form.map_with_location(|j, _, rate| if open[j][usize::from(rate > 0.0)] { rate } else { 0.0 });
    let Some(largest) = Some(form.amax()).filter(|largest| largest.is_normal()) else { return form * 0.0 };
    match norm {
        Norm::L1 => form.map_with_location(|j, _, rate| if j == form.iamax() { rate.signum() } else { 0.0 }),
        Norm::L2 => (form / largest).normalize(),
        Norm::Max => form.map(|rate| if rate == 0.0 { 0.0 } else { rate.signum() }),
    }
}

/// A unit vector on which both a linear form and the Euclidean length are largest.
pub fn outward(form: &[f64], norm: Norm) -> Vec<f64> {
    let is_flat = !form.iter().any(|rate| rate.is_normal());
    let tilted = form.iter().map(|&rate| if is_flat || norm == Norm::Max { rate.signum() } else { rate });
    best_for(&DVector::from_iterator(form.len(), tilted), norm, &vec![[true; 2]; form.len()]).data.into()
}

/// A direction in short fractions, the largest of which is ±1; none for 0.
pub fn in_fractions(direction: &DVector<f64>) -> Option<Vec<Ratio>> {
    let largest = Some(direction.amax()).filter(|largest| largest.is_normal())?;
    let share = |&by: &f64| if by.abs() < 1e-13 * largest { 0.0 } else { by / largest };
    direction.iter().map(|by| Some(Ratio::from_f64(share(by))?.simplified(44))).collect()
}
