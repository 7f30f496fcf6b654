//! Proposition 5.4: the error of Huber regression under a law in the ball whose noise is skewed.

use crate::checks::prelude::*;
use crate::theorems::liu::convergence::design::{Design, HUBER_1, HUBER_2};
use crate::theorems::liu::convergence::noise::{HuberModel, Level};
use crate::theorems::liu::convergence::quantity::Quantity;
use crate::theorems::liu::convergence::study::{METHOD, NOISE, Study, WithRate};

/// The law under which the experiments score a fit.
pub const SKEW: &str = r"As far as the ball allows, $P'$ lowers the bulk of the noise and raises its upper outliers,
    which keeps its mean and skews it. Huber's minimizer then moves by less than $\delta$, so the bias term is never
    needed. It is left out of the predicted exponent, which makes the test stricter than the bound.";

pub fn claim() -> Claim {
    let fixed_radius = Design { scale: 1.0 / 16.0, decay: 0.0, with_best: false, ..HUBER_1 };
    let study = |design: Design, more: Option<Design>| {
        let designs = design.down_to(0.25).chain(more);
        Study::new(Quantity::SkewedError, 4, designs).rejecting_a_faster_rate().rejecting_any_radius()
    };
    Claim::new("liu/proposition-5.4", "Under a law in the ball, Huber regression keeps its rate up to a bias")
        .at("Section 5.2, Proposition 5.4")
        .method(&format!("{METHOD} {NOISE} {SKEW}"))
        .rate(
            "order 1",
            r"Under the conditions of Proposition 5.3, let $W_1(P', P) \le \delta$, and let $P'$ meet the moment
              condition and have its regression function in $H^\alpha$. Then the mean squared distance in $L^2(P')$
              from $\hat f$ to Huber's minimizer $f_\tau'$ under $P'$ is $\lesssim \tau^{2 - 2r} v_r^2$ plus the
              bound of that proposition.",
            study(HUBER_1, Some(fixed_radius)),
        )
        .rate("higher orders", r"The same holds for $k > 1$.", study(HUBER_2, None))
        .step(
            "from risk to distance",
            r"For $M_n \ge \sup |f_0'|$,
              $\|f - f_\tau'\|^2 \le 16 (R_{P'}(f) - R_{P'}(f_\tau') + 4 \tau^{2 - 2r} v_r^2)$; tested with $f_\tau'$
              the minimizer over all functions.",
            calibration(ratio(16, 1)),
        )
        .mutant(
            "1.8 for 16",
            calibration(ratio(9, 5)).starting_from(json!({ "f0": 0, "M": 1, "f": 1, "outliers": [] })),
        )
        .uses("liu/assumption-1", &["display 10", "Huber loss", "symmetric noise"])
        .uses_for(&["order 1"], "liu/theorem-4.6", &["order 1"])
        .uses_for(&["higher orders"], "liu/theorem-4.6", &["higher orders"])
}

fn calibration(constant: Ratio) -> ForAll {
    for_all(move |case| {
        let model = HuberModel::read(case, Level::BoundsTarget, false)?;
        let minimizer = model.minimizer();
        let excess = model.excess(&model.error) - model.excess(&minimizer);
        let bound = case.term("16 (R_P′(f) − R_P′(f_τ′))", &constant * excess)
            + case.term("64 τ^(2−2r) v_r²", 4 * &constant * model.bias.pow(2));
        let sides = at_most((&model.error - minimizer).pow(2), bound);
        Ok(sides.named("‖f − f_τ′‖²", "16 (R_P′(f) − R_P′(f_τ′) + 4 τ^(2−2r) v_r²)"))
    })
}
