//! Theorem 4.6: the excess natural risk under any law in the ball.

use serde_json::Value;

use super::exponents::Tuning;
use super::laws::{Shift, covariate, point, problem, residual};
use super::radius::cost_of_a_shift;
use super::study::{METHOD, Quantity, Study, WithRate};
use super::{theorem_4_2, theorem_4_4};
use crate::checks::prelude::*;
use crate::expr::Expr;

/// The law under which the experiments score a fit.
pub const SHIFT: &str = r"The shifted law $P'$ is that of $((1 - \delta) X, Y + \delta)$.";

pub fn claim() -> Claim {
    Claim::new("liu/theorem-4.6", "The excess worst-case risk bounds the excess risk under every law in the ball")
        .method(&format!(
            r"The first display is tested with the absolute loss and one covariate. In its counterexample $X$ is 0 or
              uniform with equal chances, $Y$ is an independent fair sign, $f = 0$, $\alpha = 1/2$ and $\delta = 1/t^2$.
              $P'$ moves the atom $(0, 1)$ to $(\delta, 1)$, where a ramp of height $1/t$ gains $1/(4t)$ on $f$, while $f$
              has the least worst case of all functions. For the rates: {METHOD} {SHIFT}"
        ))
        .statement(
            "transfer",
            r"If the loss is Lipschitz and $W_k(P', P) \le \delta$, then $E_{P'}(f) \lesssim E_{P,k}(f;\delta) + \delta \|\ell\|_{Lip}$,
              where $E_{P'}$ is the excess natural risk over the Hölder ball and $E_{P,k}$ the excess worst-case risk.",
            transfer(),
        )
        .finding(
            Weight::Substantive,
            r"The proof bounds the Lipschitz constant of every function in the Hölder ball, which needs $\alpha \ge 1$;
              the display allows any $\alpha > 0$. The same family serves at every order, and on the whole space.",
            r"It holds for $\alpha \ge 1$. Below that the repair costs a term $\delta^\alpha$, which the rates absorb.",
        )
        .repair(
            "transfer with the modulus",
            r"For $d = 1$ and $g \in H^\alpha$, $R_{P,k}(g;\delta) - R_{P'}(g) \le \|\ell\|_{Lip} (2\delta + (2\delta)^{\min(\alpha,1)})$.
              Taking infima bounds $E_{P'}(f) - E_{P,k}(f;\delta)$ by the same, which for $\alpha \ge 1$ is the proof's bound.",
            modulus(Ratio::ONE, true).starting_from(down_the_slope("1")).starting_from(down_the_slope("1/2")),
        )
        .mutant("constant 0.9", modulus(ratio(9, 10), true).starting_from(down_the_slope("1")))
        .mutant("δ for δ^α", modulus(Ratio::ONE, false).starting_from(down_the_slope("1/2")))
        .repair(
            "the modulus is absorbed",
            r"For $\alpha < 1$, $\delta^\alpha \le \delta K + K^{-\alpha/(1 - \alpha)}$, and the last term falls at least at the rate.",
            absorbed(1),
        )
        .mutant("at the square of the rate", absorbed(2).starting_from(json!({ "d": 1, "m": 1, "alpha": "1/4" })))
        .rate(
            "order 1",
            r"Under the conditions of Theorem 4.2, the mean of $E_{P'}(\hat f)$ is
              $\lesssim c_1 + c_4^2 + n^{-2\beta/(d + 2\beta)} \log^2 n + \delta K$.",
            Study::new(Quantity::ShiftedExcess, 2, &[theorem_4_2::HUBER, theorem_4_2::CHECK]),
        )
        .statement("the term in the radius", r"That bound is linear in $\delta$ at a fixed $n$, and a shift attains it.", cost_of_a_shift(1.0))
        .mutant("δ^1.15", cost_of_a_shift(1.15))
        .rate(
            "higher orders",
            r"Under the conditions of Theorem 4.4, the mean of $E_{P'}(\hat f)$ has the bound of that theorem.",
            Study::new(Quantity::ShiftedExcess, 2, &[theorem_4_4::HUBER]),
        )
        .uses_for(&["order 1"], "liu/theorem-4.6", &["transfer"])
        .uses_for(&["order 1"], "liu/theorem-4.2", &["rate"])
        .uses_for(&["higher orders"], "liu/theorem-4.4", &["rate"])
        .uses("liu/lemma-2.3", &["upper bound"])
        .uses("liu/order-monotonicity", &["distance"])
}

/// The steepest ramp from 0 of this height that has smoothness 1/2.
fn ramp(height: &Ratio) -> Expr {
    (covariate() / height).clamp(0, height)
}

/// The uniform part of `X` is stood in for by an atom at 1. That changes nothing: `f` ignores `x`, and
/// any value in `[-1, 1]` has the same absolute risk against a fair sign.
fn transfer() -> ForAll {
    bounded_on_family(PowerLaw::new(ratio(1, 4), -1), PowerLaw::new(2, -2), [10, 100, 1000], |case, t| {
        let (radius, zero) = (t.pow(-2), residual(&0.into()).abs());
        let law = |moved: &Ratio, response: &Ratio| {
            let atoms = [(moved.clone(), 1), (Ratio::ZERO, -1), (Ratio::ONE, 1), (Ratio::ONE, -1)];
            Distribution::uniform(atoms.map(|(x, sign)| vec![x, sign * response]).into()).map_err(Stop::broken)
        };
        let rival = residual(&ramp(&(1 / t))).abs();
        let shifted_excess = law(&radius, &Ratio::ONE)?.mean(|point| zero.at(point) - rival.at(point));
        // No function does better than this once every response has moved outward by δ. The response is
        // independent of `x`, so a constant is best, and its risk is convex with kinks at the two responses.
        let spread = law(&Ratio::ZERO, &(1 + &radius))?;
        let floor = Real::smallest(spread.points().iter().map(|at| spread.mean(|point| (&point[1] - &at[1]).abs())));
        let excess = case.optimum(&problem(&zero, &law(&Ratio::ZERO, &Ratio::ONE)?, &Order::ONE, &radius))? - floor;
        Ok((shifted_excess.hull(&Real::INFINITY), excess.hull(&Real::ZERO) + radius))
    })
}

/// A point in the middle of the ramp, which `P'` moves one way and the worst case the other.
fn down_the_slope(smoothness: &str) -> Value {
    let moves = json!([{ "from": { "x": "1/32", "y": -2 }, "to": { "x": 0, "y": "-63/32" }, "weight": 1 }]);
    json!({ "alpha": smoothness, "height": "1/4", "k": 1, "moves": moves })
}

fn modulus(constant: Ratio, holder: bool) -> ForAll {
    let check = for_all(move |case| {
        let (smoothness, height) =
            (case.choice("alpha", &[Ratio::ONE, ratio(1, 2)])?, case.number("height", "(0, 1]")?);
        let function = if smoothness == 1 { covariate().clamp(0, height) } else { ramp(&height) };
        let (loss, shift) = (residual(&function).abs(), Shift::read(case, &[Order::ONE, Order::of(2, 1)], point)?);
        let worst = case.optimum(&problem(&loss, &shift.nominal, &shift.order, &shift.radius))?;
        let diameter = Real::from(2 * &shift.radius);
        let bound = &constant * (&diameter + if holder { diameter.pow(smoothness) } else { diameter.clone() });
        Ok(at_most(worst - shift.shifted.mean(|point| loss.at(point)), bound).named("the difference", "its bound"))
    });
    check.instances(60)
}

fn absorbed(power: i64) -> ForAll {
    for_all(move |case| {
        let tuning = Tuning::within(case, 1, "(0, 1)")?;
        let exponent = tuning.budget() * &tuning.smoothness / (1 - &tuning.smoothness);
        Ok(at_least(exponent, power * tuning.rate()).named("the exponent of the last term", "that claimed"))
    })
}
