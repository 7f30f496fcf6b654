//! Frank-Wolfe search for the worst mini-batch near a given one.

use serde::Serialize;

use super::batch::{Batch, Block};
use super::lanes::{LANES, Lanes, sign, vectorized};
use super::{Dataset, EstimatorError, Loss, Model};
use crate::learning::network::Field;
use crate::problem::{Norm, Order};

/// A gradient below this size moves nothing: the square of a smaller one loses digits in `f32`.
const NEGLIGIBLE: f32 = 1e-15;

/// How an inner step combines the displacement so far with the newest steepest move.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Step {
    /// `x' ← (1 - γ) x' + γ (x + move)`, the Frank-Wolfe step. It never leaves the budget.
    #[default]
    Averaged,
    /// `x' ← (1 - γ) x' + γ (x' + move)`. The moves add up, and can exceed the budget.
    Accumulated,
}

impl Step {
    /// The weights of the displacement so far and of the new move at inner step `index`, counted
    /// from 0, with step size `γ = 2 / (index + 2)`.
    pub fn weights<T: Field>(self, index: u32) -> (T, T) {
        let size = T::from_integer(2) / T::from_integer(i64::from(index) + 2);
        match self {
            Self::Averaged => (T::from_integer(1) - size.clone(), size),
            Self::Accumulated => (T::from_integer(1), size),
        }
    }
}

/// Moves each mini-batch uphill in the loss: the covariates by up to half the radius, then the
/// responses by the other half.
///
/// The size of a batch's move is `(mean_i ‖move_i‖^order)^(1/order)`, which bounds the
/// Wasserstein distance of that order between the batch and its image. Nothing is clipped.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Adversary {
    /// The radius of the Wasserstein ball. At 0, training is empirical risk minimization.
    pub radius: f32,
    /// The order of the Wasserstein distance.
    pub order: Order,
    /// The norm that measures one example's move.
    pub norm: Norm,
    /// The number of Frank-Wolfe steps on the covariates.
    pub steps: u32,
    /// The rule for each of those steps.
    pub step: Step,
    /// Whether the responses move too; a class label moves as its one-hot vector.
    pub moves_responses: bool,
}

impl Default for Adversary {
    /// Radius 0, at order 2 in the Euclidean norm, with three averaged steps.
    fn default() -> Self {
        let (order, step) = (Order::of(2, 1), Step::Averaged);
        Self { radius: 0.0, order, norm: Norm::L2, steps: 3, step, moves_responses: true }
    }
}

impl Adversary {
    /// The examples as this adversary moves them against `model`, taken as one batch.
    pub fn perturb(&self, model: &Model, loss: Loss, data: &Dataset) -> Result<Dataset, EstimatorError> {
        let mut batch = model.batch_of(data, loss)?;
        self.prepare()?.attack(model, loss, &mut batch);
        let covariates = batch.rows(|block| &block.signals[0][..data.dimension]);
        Dataset::new(covariates, batch.rows(|block| &block.responses), data.outputs)
    }

    pub(super) fn prepare(&self) -> Result<Attack<'_>, EstimatorError> {
        if !(self.radius >= 0.0 && self.radius.is_finite()) {
            return Err(EstimatorError::Setting("the radius must be finite and at least 0"));
        }
        let order = self.order.finite().map_or(f32::INFINITY, |order| order.to_f64() as f32);
        Ok(Attack { adversary: self, order, sizes: Vec::new() })
    }
}

/// An adversary at work.
pub(super) struct Attack<'a> {
    adversary: &'a Adversary,
    order: f32,
    /// For each block, the dual norm of each example's gradient.
    sizes: Vec<Lanes>,
}

impl Attack<'_> {
    /// Moves a freshly loaded batch, and leaves it run forward.
    pub fn attack(&mut self, model: &Model, loss: Loss, batch: &mut Batch) {
        let adversary = self.adversary;
        if adversary.radius == 0.0 {
            return batch.forward(model);
        }
        batch.blocks().iter_mut().for_each(|block| block.displacement.fill(Lanes::ZERO));
        for index in 0..adversary.steps {
            batch.covariate_slopes(model, loss);
            steepest_move(self, batch);
            let (kept, added) = adversary.step.weights::<f64>(index);
            advance(batch.blocks(), kept as f32, added as f32);
        }
        batch.forward(model);
        if adversary.moves_responses {
            batch.response_slopes(loss);
            steepest_move(self, batch);
            for Block { responses, slope, .. } in batch.blocks() {
                responses.iter_mut().zip(slope).for_each(|(y, shift)| *y = *y + *shift);
            }
        }
    }

    /// By Hölder's inequality an example's share of the budget goes as its gradient's size to
    /// the power `1 / (order - 1)`. `size` is relative to the largest. The second result is the
    /// share's cost, `share^order`.
    #[inline(always)]
    fn share(&self, size: Lanes) -> (Lanes, Lanes) {
        let share = match self.order {
            1.0 => size.map(|size| f32::from(size == 1.0)),
            2.0 => size,
            f32::INFINITY => Lanes::splat(1.0),
            order => size.map(|size| libm::powf(size, 1.0 / (order - 1.0))),
        };
        (share, share * size)
    }
}

vectorized!(
    /// Replaces the batch's slopes by the move, within half the radius, that gains most on them.
    fn steepest_move(attack: &mut Attack<'_>, batch: &mut Batch) {
        let (norm, examples) = (attack.adversary.norm, batch.examples as f32);
        attack.sizes.clear();
        let mut largest = Lanes::splat(NEGLIGIBLE);
        for block in batch.blocks() {
            let size = dual_norm(norm, &block.slope);
            largest = largest.max(size);
            attack.sizes.push(size);
        }
        let largest = largest.0.into_iter().fold(0.0, f32::max);
        let mut cost = Lanes::ZERO;
        for size in &attack.sizes {
            cost = cost + attack.share(size.map(|size| size / largest)).1;
        }
        let mean_cost = cost.sum() / examples;
        let spent = match attack.order {
            2.0 => mean_cost.sqrt(),
            order => libm::powf(mean_cost, 1.0 / order),
        };
        let unit = attack.adversary.radius / 2.0 / spent;
        for (block, &size) in batch.blocks().iter_mut().zip(&attack.sizes) {
            let (share, _) = attack.share(size.map(|size| size / largest));
            point_uphill(norm, &mut block.slope, size, (share * unit).where_positive(size));
        }
    }
);

#[inline(always)]
fn dual_norm(norm: Norm, slope: &[Lanes]) -> Lanes {
    let mut size = Lanes::ZERO;
    for &entry in slope {
        match norm.dual() {
            Norm::L1 => size = size + entry.map(f32::abs),
            Norm::L2 => size.add_product(entry, entry),
            Norm::Max => size = size.max(entry.map(f32::abs)),
        }
    }
    let size = if norm == Norm::L2 { size.map(f32::sqrt) } else { size };
    size.where_positive(size - Lanes::splat(NEGLIGIBLE))
}

/// Turns each example's slope, of dual norm `size`, into its steepest move of that `length`.
#[inline(always)]
fn point_uphill(norm: Norm, slope: &mut [Lanes], size: Lanes, length: Lanes) {
    match norm {
        Norm::Max => slope.iter_mut().for_each(|entry| *entry = entry.map(sign) * length),
        Norm::L2 => {
            let scale = length.zip(size, |length, size| length / size).where_positive(size);
            slope.iter_mut().for_each(|entry| *entry = *entry * scale);
        }
        Norm::L1 => {
            for lane in 0..LANES {
                let mut unspent = length.0[lane];
                for entry in slope.iter_mut().map(|entry| &mut entry.0[lane]) {
                    let is_steepest = entry.abs() == size.0[lane];
                    *entry = if is_steepest { sign(*entry) * std::mem::take(&mut unspent) } else { 0.0 };
                }
            }
        }
    }
}

vectorized!(
    fn advance(blocks: &mut [Block], kept: f32, added: f32) {
        for block in blocks {
            let moves = block.displacement.iter_mut().zip(&block.slope);
            let points = block.signals[0].iter_mut().zip(&block.covariates);
            for ((displacement, &steepest), (moved, &start)) in moves.zip(points) {
                *displacement = *displacement * kept + steepest * added;
                *moved = start + *displacement;
            }
        }
    }
);
