//! The losses, with their derivatives in the prediction and in the response.

use serde::Serialize;

use super::lanes::{Lanes, sign};

/// What a prediction costs. A regression loss is a function of the residual `u = y - f(x)`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Loss {
    /// `u²`.
    Quadratic,
    /// `u²/2` up to the threshold `τ`, and `τ|u| - τ²/2` beyond.
    Huber(f32),
    /// `u (ρ - 1{u ≤ 0})`, whose minimizer is the quantile of level `ρ`.
    Check(f32),
    /// `-Σ y_c log p_c`, where `p` is the softmax of the outputs. It is linear in `y`, which
    /// need not be a probability vector once an adversary has moved it.
    CrossEntropy,
}

impl Loss {
    pub(super) fn is_valid(self) -> bool {
        match self {
            Self::Huber(threshold) => threshold > 0.0 && threshold.is_finite(),
            Self::Check(level) => level > 0.0 && level < 1.0,
            Self::Quadratic | Self::CrossEntropy => true,
        }
    }

    /// Each example's loss.
    pub(super) fn value(self, outputs: &[Lanes], responses: &[Lanes]) -> Lanes {
        let mut slopes = vec![Lanes::ZERO; responses.len()];
        self.response_gradient(outputs, responses, &mut slopes);
        let terms = outputs.iter().zip(responses).zip(slopes).map(|((&output, &response), slope)| {
            let residual = response - output;
            match self {
                Self::Quadratic => residual * residual,
                Self::Huber(_) => slope * (residual - slope * 0.5),
                Self::Check(_) => slope * residual,
                Self::CrossEntropy => slope * response,
            }
        });
        terms.fold(Lanes::ZERO, |sum, term| sum + term)
    }

    /// Each example's derivative in its responses.
    #[inline(always)]
    pub(super) fn response_gradient(self, outputs: &[Lanes], responses: &[Lanes], gradient: &mut [Lanes]) {
        let normalizer = match self {
            Self::CrossEntropy => {
                let (largest, total) = exponentials(outputs, gradient);
                largest + total.map(libm::logf)
            }
            _ => Lanes::ZERO,
        };
        for ((slope, &output), &response) in gradient.iter_mut().zip(outputs).zip(responses) {
            let residual = response - output;
            *slope = match self {
                Self::Quadratic => residual * 2.0,
                Self::Huber(threshold) => residual.map(|u| u.max(-threshold).min(threshold)),
                Self::Check(level) => residual.map(|u| level - 0.5 + 0.5 * sign(u)),
                Self::CrossEntropy => normalizer - output,
            };
        }
    }

    /// Each example's derivative in the network's outputs.
    #[inline(always)]
    pub(super) fn output_gradient(self, outputs: &[Lanes], responses: &[Lanes], gradient: &mut [Lanes]) {
        if self == Self::CrossEntropy {
            let (_, total) = exponentials(outputs, gradient);
            let mass = responses.iter().fold(Lanes::ZERO, |sum, &y| sum + y);
            let scale = mass.zip(total, |mass, total| mass / total);
            for (slope, &response) in gradient.iter_mut().zip(responses) {
                *slope = *slope * scale - response;
            }
        } else {
            self.response_gradient(outputs, responses, gradient);
            gradient.iter_mut().for_each(|slope| *slope = *slope * -1.0);
        }
    }
}

/// Fills `powers` with `exp(logit - largest)`; returns the largest logit and the sum of the powers.
#[inline(always)]
fn exponentials(logits: &[Lanes], powers: &mut [Lanes]) -> (Lanes, Lanes) {
    let largest = logits.iter().fold(logits[0], |largest, &logit| largest.max(logit));
    let mut total = Lanes::ZERO;
    for (power, &logit) in powers.iter_mut().zip(logits) {
        *power = (logit - largest).exp_of_nonpositive();
        total = total + *power;
    }
    (largest, total)
}
