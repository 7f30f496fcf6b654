//! Positive semidefinite matrices of the largest rank that meet some linear equations, in floats.
//!
//! It is the interior-point method of Helmberg, Rendl, Vanderbei and Wolkowicz, with Mehrotra's corrector. To start
//! inside, it minimizes θ where A(X) = θ·A(I) and the trace is fixed.

use itertools::{Itertools, izip};
use nalgebra::DMatrix;

use super::derivation::Prover;

pub type Matrix = DMatrix<f64>;
/// A row, a column and a value.
type Coefficient = (usize, usize, f64);

/// One block of the unknown matrix.
pub struct Block {
    pub size: usize,
    /// For each equation that it enters, the row, the column and the value of each coefficient.
    pub equations: Vec<(usize, Vec<Coefficient>)>,
}

impl Block {
    fn apply(&self, matrix: &Matrix, mut add: impl FnMut(usize, f64)) {
        for (equation, entries) in &self.equations {
            add(*equation, entries.iter().map(|(i, j, value)| value * matrix[(*i, *j)]).sum());
        }
    }

    fn combination(&self, weights: &[f64]) -> Matrix {
        let mut sum = Matrix::zeros(self.size, self.size);
        for (equation, entries) in &self.equations {
            entries.iter().for_each(|(i, j, value)| sum[(*i, *j)] += weights[*equation] * value);
        }
        sum
    }
}

impl Prover<'_> {
    /// The blocks when θ is nearly 0, and when the gap was some hundred times wider. Equation 0 must be unused.
    pub fn central(&self, mut blocks: Vec<Block>, count: usize) -> Option<[Vec<Matrix>; 2]> {
        let identity = |block: &Block| Matrix::identity(block.size, block.size);
        let mut at_identity = vec![0.0; count];
        blocks.iter().for_each(|block| block.apply(&identity(block), |equation, value| at_identity[equation] += value));
        blocks
            .push(Block { size: 1, equations: (1..count).map(|row| (row, vec![(0, 0, -at_identity[row])])).collect() });
        blocks.iter_mut().for_each(|block| block.equations.push((0, (0..block.size).map(|i| (i, i, 1.0)).collect())));
        let order = blocks.iter().map(|block| block.size).sum::<usize>() as f64;
        let cost = |block: &Block| {
            let entries = block.equations.iter().map(|(_, entries)| entries.len()).sum::<usize>();
            entries * (block.size.pow(2) + block.equations.len()) + 30 * block.size.pow(3) + 1500
        };
        let cost = (blocks.iter().map(cost).sum::<usize>() + count.pow(3) / 6) / 150;
        let mut primal = blocks.iter().map(identity).collect_vec();
        let (mut dual, mut bound, mut path) = (primal.clone(), -order, Vec::new());
        dual[blocks.len() - 1] *= 2.0;
        for _ in 0..40 {
            let gap = inner(&primal, &dual) / order;
            path.push((gap, primal.clone()));
            self.spend(cost).filter(|_| bound < 1e-7)?;
            let inverses: Option<Vec<Matrix>> =
                dual.iter().map(|block| Some(block.clone().cholesky()?.inverse())).collect();
            let Some(inverses) = inverses.filter(|_| gap > 1e-12) else { break };
            let normal = factorized(normal_matrix(&blocks, &primal, &inverses, count));
            let direction = |targets: &[Matrix]| {
                let mut right = vec![0.0; count];
                right[0] = order;
                blocks
                    .iter()
                    .zip(targets)
                    .for_each(|(block, target)| block.apply(target, |row, value| right[row] -= value));
                let weights = solved(&normal, right);
                let changes = blocks.iter().map(|block| -block.combination(&weights)).collect_vec();
                let moves = izip!(targets, &primal, &changes, &inverses).map(|(target, x, change, inverse)| {
                    let skewed = target - x - x * change * inverse;
                    (skewed.transpose() + skewed) * 0.5
                });
                (moves.collect_vec(), changes, weights[0])
            };
            let (moves, changes, _) = direction(&primal.iter().map(|block| block * 0.0).collect_vec());
            let reached = inner(&advance(&primal, &moves).0, &advance(&dual, &changes).0) / order;
            let aim = gap * (reached / gap).powi(2).clamp(0.02, 0.8);
            let targets = izip!(&moves, &changes, &inverses).map(|(x, z, inverse)| inverse * aim - x * z * inverse);
            let (moves, changes, rise) = direction(&targets.collect_vec());
            let (stepped, share) = advance(&primal, &moves);
            let (shifted, dual_share) = advance(&dual, &changes);
            if share.min(dual_share) < 0.01 {
                break;
            }
            (primal, dual, bound) = (stepped, shifted, bound + dual_share * rise * order);
        }
        let (gap, last) = path.pop().filter(|(_, last)| last[blocks.len() - 1][(0, 0)] < 1e-5)?;
        Some([last, path.into_iter().rfind(|(earlier, _)| *earlier >= 300.0 * gap)?.1])
    }
}

fn inner(a: &[Matrix], b: &[Matrix]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a.dot(b)).sum()
}

/// Most of the longest step that keeps every block positive definite, and its share of the whole step.
fn advance(from: &[Matrix], by: &[Matrix]) -> (Vec<Matrix>, f64) {
    let mut share = 1.0 / 0.9;
    for (from, by) in from.iter().zip(by) {
        while share > 1e-3 && (from + by * share).cholesky().is_none() {
            share *= 0.85;
        }
    }
    (from.iter().zip(by).map(|(from, by)| from + by * (0.9 * share)).collect(), 0.9 * share)
}

fn normal_matrix(blocks: &[Block], primal: &[Matrix], inverses: &[Matrix], count: usize) -> Vec<Vec<f64>> {
    let mut normal = vec![vec![0.0; count]; count];
    for (block, x, inverse) in izip!(blocks, primal, inverses) {
        let (mut image, size) = (x.clone(), block.size);
        for (equation, entries) in &block.equations {
            image.fill(0.0);
            for (i, j, value) in entries {
                let left = &x.as_slice()[i * size..][..size];
                for (column, right) in image.as_mut_slice().chunks_exact_mut(size).zip(&inverse.as_slice()[j * size..])
                {
                    column.iter_mut().zip(left).for_each(|(entry, left)| *entry += value * right * left);
                }
            }
            block.apply(&image, |other, value| normal[*equation][other] += value);
        }
    }
    normal
}

/// Cholesky's lower triangle. An equation that depends on earlier ones gets an infinite pivot, and so no weight.
fn factorized(mut matrix: Vec<Vec<f64>>) -> Vec<Vec<f64>> {
    for i in 0..matrix.len() {
        for j in 0..=i {
            let rest = matrix[i][j] - matrix[i][..j].iter().zip(&matrix[j]).map(|(a, b)| a * b).sum::<f64>();
            matrix[i][j] = match j < i {
                true => rest / matrix[j][j],
                false if rest > 1e-14 * matrix[i][i] => rest.sqrt(),
                false => f64::INFINITY,
            };
        }
    }
    matrix
}

fn solved(triangle: &[Vec<f64>], mut vector: Vec<f64>) -> Vec<f64> {
    for (i, row) in triangle.iter().enumerate() {
        vector[i] = (vector[i] - row[..i].iter().zip(&vector).map(|(a, b)| a * b).sum::<f64>()) / row[i];
    }
    for (i, row) in triangle.iter().enumerate().rev() {
        vector[i] /= row[i];
        (0..i).for_each(|j| vector[j] -= row[j] * vector[i]);
    }
    vector
}
