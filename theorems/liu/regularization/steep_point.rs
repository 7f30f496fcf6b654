//! Two laws with no atom that meet condition (ii) of Lemma 2.3, for the regression function `clamp(x, 0, 1)`.
//!
//! In both, `X` is uniform and `τ` is 1. One has no noise, and fails the lemma at large radii. The other has uniform
//! noise under Huber's loss, and fails it at every radius.

use super::law::{GAIN, Law};
use super::regression::{Loss, Regression, Space};
use crate::checks::prelude::*;

const CEILING: &str = r"A move of length $t$ changes the residual by at most $t + \min(t, 1)$. So for
    $1 \le \gamma \le 2$, a point with noise $\varepsilon$ gains at most
    $\gamma t + \max(0, 2 - \gamma - (1 - |\varepsilon|)^2/2)$. For $\delta \le 1$ and $\gamma = 2 - \delta^2/2$, the
    mean of that is at most $2\delta - \delta^3/6$.";
const FLOOR: &str = r"The points within $\rho$ of $z_0$ have the mass $\rho^2/4$. For $\rho \le 1/2$, each of them gains
    at least $2t - \rho^2/2$ by a diagonal move of length $t = 1 - \rho$.";

/// The loss of `y − clamp(x, 0, 1)`.
pub fn clamped(space: Space, loss: Loss) -> Outcome<Regression> {
    let unit = |bias: i64, weight: i64| (vec![Ratio::ONE], bias.into(), weight.into());
    Regression::new(space, loss, 1, vec![Ratio::ZERO], vec![unit(0, 1), unit(-1, -1)])
}

/// The Lipschitz constant, once it is shown to be attained between `(0, y)` and `(1, y − 1)`.
fn steepest(case: &mut Case, model: &Regression, response: i64) -> Outcome<Real> {
    let at = |x: i64, y: i64| model.composed.at(&[x.into(), y.into()]);
    let lipschitz = model.lipschitz(case)?;
    case.require("condition (ii)", at_most(&lipschitz, at(1, response - 1) - at(0, response)))?;
    case.show("ℓ(z; f)", model.composed.named(&["x", "y"]));
    case.show("‖ℓ_f‖_Lip", format_args!("{lipschitz}, attained from z₀ = (0, {response}) to (1, {})", response - 1));
    Ok(lipschitz)
}

/// An upper bound on the gain under uniform noise, on either space, for a radius up to 1.
pub fn gain_ceiling(radius: &Ratio) -> Ratio {
    2 * radius - radius.pow(3) / 6
}

/// A lower bound on that gain for each unit of radius, while the mass within `near` of `z₀` lasts.
pub fn rate_floor(near: &Ratio) -> Ratio {
    2 - near.pow(2) / (2 * (1 - near))
}

/// The lemma's equality under uniform noise.
pub fn equality() -> ForAll {
    for_all(|case| {
        let radius = case.number("radius", "(0, 1]")?;
        let lipschitz = steepest(case, &clamped(Space::Whole, Loss::Huber)?, -1)?;
        case.closed_form(CEILING);
        case.show("P", "X uniform on [0, 1], and Y = f(X) + ε with ε uniform on [−1, 1]");
        case.show("δ", &radius);
        let gain = Real::from(gain_ceiling(&radius)).hull(&Real::ZERO);
        Ok(equal(gain, radius * lipschitz).named(GAIN, "δ ‖ℓ_f‖_Lip"))
    })
    .starting_from(json!({ "radius": "1/2" }))
}

/// The repair of the lemma, given the gain, `δ ‖ℓ_f‖_Lip`, `τ` and `ρ`.
pub fn nearly_equal(gain: Real, penalty: Real, reach: &Ratio, near: &Ratio) -> Comparison {
    at_least(gain, penalty * ((reach - near) / (reach + near))).named(GAIN, "δ ‖ℓ_f‖_Lip (τ − ρ)/(τ + ρ)")
}

/// The repair under uniform noise, with its bound times a factor.
pub fn repair_with_noise(factor: Ratio) -> ForAll {
    for_all(move |case| {
        let near = case.number("rho", "(0, 1/2]")?;
        let radius = case.number("radius over threshold", "(0, 1]")? * (1 - &near) * near.pow(2) / 4;
        let lipschitz = steepest(case, &clamped(Space::Whole, Loss::Huber)?, -1)?;
        case.closed_form(CEILING);
        case.closed_form(FLOOR);
        let gain = Real::between(&radius * rate_floor(&near), gain_ceiling(&radius));
        Ok(nearly_equal(gain, &factor * radius * lipschitz, &Ratio::ONE, &near))
    })
    .starting_from(json!({ "rho": "1/100" }))
    .instances(20)
}

/// The repair with no noise, where the mass within `ρ` of `z₀` is `ρ`, at radii that the midpoints can resolve.
pub fn repair_without_noise(factor: Ratio) -> ForAll {
    for_all(move |case| {
        let model = clamped(case.choice("space", &Space::BOTH)?, Loss::Absolute)?;
        let near = case.number("rho", "[1/3, 2/3]")?;
        let radius = case.number("radius over threshold", "[3/4, 1]")? * (1 - &near) * &near;
        let lipschitz = steepest(case, &model, 0)?;
        let gain = Law::on_the_graph(8).gain_within(case, &model, &Order::ONE, &radius, Real::ONE)?;
        Ok(nearly_equal(gain, &factor * radius * lipschitz, &Ratio::ONE, &near))
    })
    .starting_from(json!({ "rho": "1/3", "radius over threshold": 1 }))
    .instances(12)
}
