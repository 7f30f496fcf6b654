//! Lemma 2.3: at order 1 the gain is at most a Lipschitz penalty, with equality in two cases.

use serde_json::Value;

use super::figures;
use super::law::Law;
use super::regression::{Loss, Regression, Space};
use crate::checks::prelude::*;
use crate::theorems::families::tables::{Table, one_step};

const CONDITION_II: &str = r"If $z_0$ is in the support of $P$, and $\sup_{\|z - z_0\| \ge \tau} (\ell(z) - \ell(z_0)) / \|z - z_0\| = \|\ell_f\|_{\mathrm{Lip}}$
    for some $\tau > 0$, then $R_{P,1}(f;\delta) - R_P(f) = \delta \|\ell_f\|_{\mathrm{Lip}}$.";
const CAUSE: &str = r"The proof moves a share $\varepsilon_m$ of the mass near $z_0$ and chooses it to spend the whole radius, but
    that share cannot exceed 1. Once the mass near $z_0$ is used up, the rest of the radius buys less.";
const CONSEQUENCE: &str = "The main results use only the upper bound, and are unaffected.";

pub fn claim() -> Claim {
    Claim::new("liu/lemma-2.3", "Order 1 costs at most a Lipschitz penalty, and sometimes exactly that")
        .method(
            r"Tabulated losses in all three norms, and the absolute, Huber and check losses of ReLU networks in the max
              norm, with one or two covariates. The worst case and the Lipschitz constant are both enclosed over the
              whole space. Condition (i) is proved along a diagonal ray, and condition (ii) by a point that attains
              the supremum. The tests of (ii) give $X$ the full support that the paper assumes.",
        )
        .statement(
            "upper bound",
            r"$R_{P,1}(f;\delta) - R_P(f) \le \delta \|\ell_f\|_{\mathrm{Lip}}$, here for tabulated losses.",
            tabulated(Ratio::ONE),
        )
        .mutant("constant 0.99", tabulated(ratio(99, 100)))
        .statement("upper bound for networks", "The same, for the losses of a network, on either space.", networks(Ratio::ONE))
        .mutant("constant 0.99 for networks", networks(ratio(99, 100)))
        .statement(
            "equality (i)",
            r"If $\limsup_{\|z - z_0\| \to \infty} (\ell(z) - \ell(z_0)) / \|z - z_0\| = \|\ell_f\|_{\mathrm{Lip}}$, the bound is an equality.",
            steep_at_infinity(true),
        )
        .mutant("no condition", steep_at_infinity(false))
        .reading(Space::Whole.reading())
        .statement("equality (ii)", CONDITION_II, steep_nearby(&[Space::Whole], None).starting_from(saturating("1")))
        .finding(Weight::Substantive, CAUSE, CONSEQUENCE)
        .repair(
            "equality (ii) for small radii",
            r"Under (ii), on either space, equality holds for $\delta \le \tau P(\{z_0\})$.",
            steep_nearby(&Space::BOTH, Some(Ratio::ONE)),
        )
        .mutant("threshold 1% higher", steep_nearby(&Space::BOTH, Some(ratio(101, 100))).starting_from(saturating("1/100")))
        .reading(Space::Cube.reading())
        .statement("equality (ii) on the cube", CONDITION_II, steep_nearby(&[Space::Cube], None).starting_from(saturating("1")))
        .finding(Weight::Substantive, CAUSE, CONSEQUENCE)
        .figure(figures::gain_against_radius)
        .figure(figures::moves)
}

/// The absolute loss of `y − clamp(x, 0, 1)`, which is steepest from (0, 0) to (1, −1).
fn saturating(uniform_share: &str) -> Value {
    json!({
        "loss": "absolute", "d": 1, "theta": [0], "units": [{ "w": [1], "b": 0, "a": 1 }, { "w": [1], "b": -1, "a": -1 }],
        "P": [{ "x": [0], "y": 0, "weight": 1 }], "uniform share": uniform_share,
        "tau": 1, "signs": [{ "sign": 1 }, { "sign": -1 }], "radius": 2, "radius over threshold": 1,
    })
}

fn tabulated(factor: Ratio) -> ForAll {
    for_all(move |case| {
        let table = Table::read(case, &[Order::ONE])?;
        let radius = case.number("radius", "[0, inf)")?;
        let penalty = &factor * &radius * table.steepest(table.points.len());
        Ok(at_most(table.gain(case, &radius)?, penalty).named("the gain", "the penalty"))
    })
    .starting_from(one_step(1, "1"))
}

/// The gain and `δ · Lip`, for a drawn law and radius.
fn sides(case: &mut Case, model: &Regression, lipschitz: Real) -> Outcome<(Real, Real)> {
    let (law, radius) = (Law::read(case, model, false)?, case.number("radius", "(0, inf)")?);
    Ok((law.gain(case, model, &Order::ONE, &radius)?, radius * lipschitz))
}

fn networks(factor: Ratio) -> ForAll {
    for_all(move |case| {
        let model = Regression::read(case, &Space::BOTH, &Loss::LIPSCHITZ, 1)?;
        let lipschitz = model.lipschitz(case)?;
        let (gain, penalty) = sides(case, &model, lipschitz)?;
        Ok(at_most(gain, &factor * penalty).named("the gain", "the penalty"))
    })
    .starting_from(json!({}))
}

fn steep_at_infinity(required: bool) -> ForAll {
    for_all(move |case| {
        let model = Regression::read(case, &Space::BOTH, &Loss::LIPSCHITZ, 1)?;
        let lipschitz = model.lipschitz(case)?;
        if required {
            case.assume("condition (i)", lipschitz.is_at_most(model.growth_at_infinity()?))?;
        }
        let (gain, penalty) = sides(case, &model, lipschitz)?;
        Ok(equal(gain, penalty).named("the gain", "the penalty"))
    })
    .starting_from(saturating("1"))
}

/// Equality under (ii): at any radius, or up to `threshold · τ P({z₀})`.
fn steep_nearby(spaces: &'static [Space], threshold: Option<Ratio>) -> ForAll {
    for_all(move |case| {
        let model = Regression::read(case, spaces, &Loss::LIPSCHITZ, 1)?;
        let law = Law::read(case, &model, threshold.is_none())?;
        let (from, reach) = (law.anchor(&model)?, case.number("tau", "(0, inf)")?);
        let signs = case.list("signs", from.len()..=from.len(), |case| case.choice("sign", &[1, -1]))?;
        let to: Point = from.iter().zip(signs).map(|(start, sign)| start + sign * &reach).collect();
        case.assume("z is in the space", model.space.domain(model.covariates()).contains(&to))?;
        let quotient = (model.composed.at(&to) - model.composed.at(&from)) / &reach;
        // The quotient is at most the Lipschitz constant, which is at least 3/4.
        case.assume("condition (ii)", Real::ZERO.is_below(&quotient))?;
        let lipschitz = model.lipschitz(case)?;
        case.assume("condition (ii)", lipschitz.is_at_most(quotient))?;
        case.show("the Lipschitz constant", format_args!("{lipschitz}, attained from z0 = {from:?} to z = {to:?}"));
        let radius = match &threshold {
            Some(factor) => case.number("radius over threshold", "(0, 1]")? * factor * reach * law.mass_at(&from),
            None => case.number("radius", "(0, inf)")?,
        };
        Ok(equal(law.gain(case, &model, &Order::ONE, &radius)?, radius * lipschitz).named("the gain", "the penalty"))
    })
}
