//! Lemma 2.3: at order 1 the gain is at most a Lipschitz penalty, with equality in two cases.

use itertools::Itertools;
use serde_json::Value;

use super::figures;
use super::law::{GAIN, Law};
use super::regression::{GROWTH, Loss, Regression, Space};
use crate::checks::prelude::*;
use crate::theorems::families::tables::{Table, one_step};

const PENALTY: &str = "δ ‖ℓ_f‖_Lip";
const CONDITION_II: &str = r"If $z_0$ is in the support of $P$, and
    $\sup_{\|z - z_0\| \ge \tau} (\ell(z) - \ell(z_0)) / \|z - z_0\| = \|\ell_f\|_{\mathrm{Lip}}$ for some
    $\tau > 0$, then $R_{P,1}(f;\delta) - R_P(f) = \delta \|\ell_f\|_{\mathrm{Lip}}$.";
const CAUSE: &str = r"The proof moves a share $\varepsilon_m$ of the mass near $z_0$ and chooses it to spend the
    whole radius, but that share cannot exceed 1. Once the mass near $z_0$ is used up, the rest of the radius buys
    less.";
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
        .statement(
            "upper bound for networks",
            r"$R_{P,1}(f;\delta) - R_P(f) \le \delta \|\ell_f\|_{\mathrm{Lip}}$, here for the losses of a network, on
              either space.",
            networks(Ratio::ONE),
        )
        .mutant("constant 0.99 for networks", networks(ratio(99, 100)))
        .statement(
            "equality (i)",
            r"If $\limsup_{\|z - z_0\| \to \infty} (\ell(z) - \ell(z_0)) / \|z - z_0\| = \|\ell_f\|_{\mathrm{Lip}}$,
              then $R_{P,1}(f;\delta) - R_P(f) = \delta \|\ell_f\|_{\mathrm{Lip}}$.",
            equality_under_i(true),
        )
        .mutant("no condition", equality_under_i(false))
        .reading(Space::Whole.reading())
        .statement(
            "equality (ii)",
            CONDITION_II,
            equality_under_ii(&[Space::Whole], None).starting_from(clamped_regressor("1")),
        )
        .finding(Weight::Substantive, CAUSE, CONSEQUENCE)
        .repair(
            "equality (ii) for small radii",
            r"Under (ii), on either space, $R_{P,1}(f;\delta) - R_P(f) = \delta \|\ell_f\|_{\mathrm{Lip}}$ for
              $\delta \le \tau P(\{z_0\})$.",
            equality_under_ii(&Space::BOTH, Some(Ratio::ONE)),
        )
        .mutant(
            "threshold 1% higher",
            equality_under_ii(&Space::BOTH, Some(ratio(101, 100))).starting_from(clamped_regressor("1/100")),
        )
        .reading(Space::Cube.reading())
        .statement(
            "equality (ii) on the cube",
            CONDITION_II,
            equality_under_ii(&[Space::Cube], None).starting_from(clamped_regressor("1")),
        )
        .finding(Weight::Substantive, CAUSE, CONSEQUENCE)
        .figure(figures::gain_against_radius)
        .figure(figures::moves)
}

/// The absolute loss of `y − clamp(x, 0, 1)`, which is steepest from (0, 0) to (1, −1).
fn clamped_regressor(uniform_share: &str) -> Value {
    json!({
        "loss": "absolute", "d": 1, "theta": [0],
        "units": [{ "w": [1], "b": 0, "a": 1 }, { "w": [1], "b": -1, "a": -1 }],
        "P": [{ "x": [0], "y": 0, "weight": 1 }], "uniform share": uniform_share,
        "tau": 1, "signs": [{ "sign": 1 }, { "sign": -1 }], "radius": 2, "radius over threshold": 1,
    })
}

fn tabulated(factor: Ratio) -> ForAll {
    for_all(move |case| {
        let table = Table::read(case, &[Order::ONE])?;
        let radius = case.number("radius", "[0, inf)")?;
        let penalty = &factor * &radius * table.steepest(table.points.len());
        Ok(at_most(table.gain(case, &radius)?, penalty).named(GAIN, PENALTY))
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
        Ok(at_most(gain, &factor * penalty).named(GAIN, PENALTY))
    })
    .starting_from(json!({}))
}

fn equality_under_i(required: bool) -> ForAll {
    for_all(move |case| {
        let model = Regression::read(case, &Space::BOTH, &Loss::LIPSCHITZ, 1)?;
        let lipschitz = model.lipschitz(case)?;
        if required {
            case.closed_form(GROWTH);
            case.require("condition (i)", at_most(&lipschitz, model.growth_at_infinity()?))?;
        }
        let (gain, penalty) = sides(case, &model, lipschitz)?;
        Ok(equal(gain, penalty).named(GAIN, PENALTY))
    })
    .starting_from(clamped_regressor("1"))
}

/// Equality under (ii): at any radius, or up to `threshold · τ P({z₀})`.
fn equality_under_ii(spaces: &'static [Space], threshold: Option<Ratio>) -> ForAll {
    for_all(move |case| {
        let model = Regression::read(case, spaces, &Loss::LIPSCHITZ, 1)?;
        let law = Law::read(case, &model, threshold.is_none())?;
        let (from, reach) = (law.support_point(&model)?, case.number("tau", "(0, inf)")?);
        let signs = case.list("signs", from.len()..=from.len(), |case| case.choice("sign", &[1, -1]))?;
        let to: Point = from.iter().zip(signs).map(|(start, sign)| start + sign * &reach).collect();
        case.assume("z is in the space", model.space.domain(model.covariates()).contains(&to))?;
        let quotient = (model.composed.at(&to) - model.composed.at(&from)) / &reach;
        // The quotient is at most the Lipschitz constant, which is at least 3/4.
        case.require("condition (ii)", Comparison::new(&quotient, Relation::Above, 0))?;
        let lipschitz = model.lipschitz(case)?;
        case.require("condition (ii)", at_most(&lipschitz, quotient))?;
        case.show("z₀ and τ", format_args!("({}) and {reach}", from.iter().format(", ")));
        case.show("‖ℓ_f‖_Lip", format_args!("{lipschitz}, attained from z₀ to z = ({})", to.iter().format(", ")));
        let radius = match &threshold {
            Some(factor) => case.number("radius over threshold", "(0, 1]")? * factor * reach * law.mass_at(&from),
            None => case.number("radius", "(0, inf)")?,
        };
        Ok(equal(law.gain(case, &model, &Order::ONE, &radius)?, radius * lipschitz).named(GAIN, PENALTY))
    })
}
