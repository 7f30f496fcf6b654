//! The two bounds of Corollary 3, whose penalties are computed on the sample.

use super::level::radius;
use crate::checks::prelude::*;
use crate::theorems::gao::inequalities::class_term;

/// What stands beside the empirical loss.
#[derive(Clone, Copy, PartialEq)]
pub enum SampleBound {
    GradientPenalty,
    RobustLoss,
}

/// The numbers from which the bounds are built.
pub struct Constants {
    pub size: usize,
    pub t: Ratio,
    pub tau: Ratio,
    pub sigma: Real,
    /// The Lipschitz constant `ħ` of the gradients.
    pub smoothness: Ratio,
}

impl SampleBound {
    /// The radius `ρ_n` and the remainder, with their terms named, for gradients of about the size `variation`.
    pub fn terms(self, case: &mut Case, constants: &Constants, variation: &Real) -> (Real, Real) {
        let Constants { size, t, tau, sigma, smoothness } = constants;
        let (n, plain) = (Ratio::integer(*size), radius(*size, t, tau));
        let correction = &plain * relative_error(*size, t, sigma);
        let (names, multiple) = match self {
            SampleBound::GradientPenalty => (["√(τt/n) ‖∇f‖ₙ", "σ√(2t/n) √(τt/n) ‖∇f‖ₙ", "ħτt/n"], 1),
            SampleBound::RobustLoss => (["√(τt/n) in the radius", "σ√(2t/n) √(τt/n) in the radius", "2ħτt/n"], 2),
        };
        let mut summand = |name, value: &Real| class_term(case, name, &(value * variation)) * value;
        let radius = summand(names[0], &plain) + summand(names[1], &correction);
        let remainder = case.event_term(names[2], multiple * smoothness * tau * t / &n)
            + case.event_term("2/n", 2 / &n)
            + case.event_term("ρₙ/n", (plain + correction) / n);
        case.show("σ", sigma);
        case.show("ρₙ", &radius);
        (radius, remainder)
    }
}

/// `σ √(2t/n)`, the share by which the sample's gradient norm is raised to bound the true one.
pub fn relative_error(size: usize, t: &Ratio, sigma: &Real) -> Real {
    sigma * Real::from(2 * t / Ratio::integer(size)).sqrt()
}
