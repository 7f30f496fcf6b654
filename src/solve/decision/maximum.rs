//! The largest of a few functions, smoothed by a barrier.
//!
//! It is the least over s of s − μ Σⱼ ln(s − valueⱼ), whose partial derivatives are shares that sum to 1.

use itertools::{Itertools, izip};

use super::smooth::Smooth;
use crate::problem::Point;

/// The share of the way to 0 that a step may take a multiplier, or the distance to a wall.
pub const CAUTION: f64 = 0.995;

/// One of the values of which a maximum is taken.
#[derive(Default)]
pub struct Alternative {
    pub function: Smooth,
    /// The destination; none for the atom itself.
    pub to: Option<Point>,
    pub cost: f64,
    /// Whether it stays even if it gets no mass.
    pub is_kept: bool,
    /// The partial derivative of the smoothed maximum.
    pub share: f64,
    /// The multiplier that tends to that share.
    pub dual: f64,
    /// By how much the value falls short of s.
    pub slack: f64,
}

/// An atom or a constraint. If it has the alternative 0, that comes first.
pub struct Maximum {
    pub atom: usize,
    pub weight: f64,
    pub alternatives: Vec<Alternative>,
}

impl Maximum {
    pub fn highest(&self) -> f64 {
        self.alternatives.iter().map(|choice| choice.function.value).fold(f64::NEG_INFINITY, f64::max)
    }

    pub fn evaluate(&mut self, point: &[f64], blur: f64) -> f64 {
        let total: f64 = self.alternatives.iter_mut().map(|choice| choice.function.evaluate(point, blur)).sum();
        let (highest, mut lead) = (self.highest(), blur);
        // Newton's method on the reciprocal of the sum of the shares, which is concave in s.
        for _ in 0..20 {
            let shares = self.alternatives.iter().map(|choice| blur / (highest - choice.function.value + lead));
            let (sum, squares) = shares.fold((0.0, 0.0), |(sum, squares), x| (sum + x, squares + x * x));
            lead += blur * sum * (sum - 1.0) / squares;
            if sum < 1.0 + 1e-9 {
                break;
            }
        }
        let mut barrier = 0.0;
        for choice in &mut self.alternatives {
            choice.slack = highest - choice.function.value + lead;
            choice.share = blur / choice.slack;
            choice.dual = if choice.dual > 0.0 { choice.dual } else { choice.share };
            barrier += libm::log(choice.share);
        }
        if total.is_finite() { self.weight * (highest + lead + blur * barrier) } else { f64::NAN }
    }

    /// Adds the Hessian of the maximum itself, which is a weighted variance of the gradients, by Welford's updates.
    pub fn add_curvature(&self, size: usize, mut add: impl FnMut(f64, &[f64])) {
        let [first, others @ ..] = &self.alternatives[..] else { return };
        let (mut total, mut mean, mut gap) = (first.dual / first.slack, vec![0.0; size], vec![0.0; size]);
        first.function.add_gradient(1.0, &mut mean);
        for (index, choice) in others.iter().enumerate() {
            let rate = choice.dual / choice.slack;
            izip!(&mut gap, &mean).for_each(|(gap, mean)| *gap = -mean);
            choice.function.add_gradient(1.0, &mut gap);
            add(self.weight * rate * total / (total + rate), &gap);
            total += rate;
            if index + 1 < others.len() {
                izip!(&mut mean, &gap).for_each(|(mean, gap)| *mean += gap * rate / total);
            }
        }
    }

    /// The shares after a step, to first order. They sum to 1, but may be negative.
    pub fn shares(&self, step: &[f64]) -> Vec<f64> {
        let rates = || self.alternatives.iter().map(|choice| choice.dual / choice.slack);
        let mut rises = self.alternatives.iter().map(|choice| choice.function.rise(step)).collect_vec();
        let mean = izip!(rates(), &rises).map(|(rate, rise)| rate * rise).sum::<f64>() / rates().sum::<f64>();
        for (rise, choice, rate) in izip!(&mut rises, &self.alternatives, rates()) {
            *rise = choice.share + rate * (*rise - mean);
        }
        rises
    }

    /// Moves the multipliers along a step, and gives the largest relative change.
    pub fn follow(&mut self, step: &[f64]) -> f64 {
        let mut change = 0f64;
        for (share, choice) in izip!(self.shares(step), &mut self.alternatives) {
            change = change.max((share / choice.dual - 1.0).abs());
            choice.dual = share.max((1.0 - CAUTION) * choice.dual).clamp(1e-8 * choice.share, 1.0);
            choice.function.follow(step);
        }
        change
    }
}
