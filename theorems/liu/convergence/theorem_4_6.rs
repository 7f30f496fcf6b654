//! Theorem 4.6: the excess natural risk under any law in the ball.

use serde_json::Value;

use super::exponents::{EXPONENTS, Tuning};
use super::laws::{Shift, covariate, point, problem, ramp, residual};
use super::radius::cost_of_a_shift;
use super::study::{METHOD, Quantity, Study, WithRate};
use super::{theorem_4_2, theorem_4_4};
use crate::checks::prelude::*;

/// The law under which the experiments score a fit.
pub const SHIFT: &str = r"The shifted law $P'$ is that of $((1 - \delta) X, Y + \delta)$.";

const FAMILY: &str = r"The member $t$ has $d = k = 1$, $\alpha = 1/2$, the absolute loss, $f = 0$ and
    $\delta = 1/t^2$. Under $P$, $X$ is 0 or uniform with equal chances, and $Y$ is an independent fair sign. $P'$
    moves the atom $(0, 1)$ to $(\delta, 1)$. Any value in $[-1, 1]$ has the risk 1 against a fair sign, and $f$
    ignores $x$, so an atom at 1 stands in for the uniform part. Under $P'$ the ramp of height $1/t$ gains $1/(4t)$
    on $f$, so the left side is at least $1/(4t)$. Once every response has moved outward by $\delta$, no function has
    a risk below $1 + \delta$. So $E_{P,1}(f;\delta) \le R_{P,1}(f;\delta) - 1 - \delta = 0$, and the right side is
    at most $2/t^2$.";
const LAST_TERM: &str = r"The term $K^{-\alpha/(1 - \alpha)}$ falls with the exponent $\kappa \alpha/(1 - \alpha)$.";

pub fn claim() -> Claim {
    Claim::new("liu/theorem-4.6", "The excess worst-case risk bounds the excess risk under every law in the ball")
        .method(&format!(
            r"The first display is tested with the absolute loss and one covariate. In its counterexample $X$ is 0 or
              uniform with equal chances, $Y$ is an independent fair sign, $f = 0$, $\alpha = 1/2$ and
              $\delta = 1/t^2$. $P'$ moves the atom $(0, 1)$ to $(\delta, 1)$, where a ramp of height $1/t$ gains
              $1/(4t)$ on $f$, while $f$ has the least worst case of all functions. For the rates: {METHOD} {SHIFT}"
        ))
        .statement(
            "transfer",
            r"If the loss is Lipschitz and $W_k(P', P) \le \delta$, then
              $E_{P'}(f) \lesssim E_{P,k}(f;\delta) + \delta \|\ell\|_{Lip}$, where $E_{P'}$ is the excess natural
              risk over $H^\alpha$, for any $\alpha > 0$, and $E_{P,k}$ is the excess worst-case risk.",
            transfer(),
        )
        .finding(
            Weight::Substantive,
            r"The proof bounds the Lipschitz constant of every function in the Hölder ball, which needs $\alpha \ge 1$;
              the display allows any $\alpha > 0$. The same family serves at every order, and on the whole space.",
            r"It holds for $\alpha \ge 1$. Below that the repair costs a term $\delta^\alpha$, which the rates
              absorb.",
        )
        .repair(
            "transfer with the modulus",
            r"For $d = 1$, $W_k(P', P) \le \delta$ and $g \in H^\alpha$,
              $R_{P,k}(g;\delta) - R_{P'}(g) \le \|\ell\|_{Lip} (2\delta + (2\delta)^{\min(\alpha,1)})$. Taking
              infima bounds $E_{P'}(f) - E_{P,k}(f;\delta)$ by the same, which for $\alpha \ge 1$ is the proof's
              bound.",
            modulus(Ratio::ONE, true).starting_from(middle_of_the_ramp("1")).starting_from(middle_of_the_ramp("1/2")),
        )
        .mutant("constant 0.9", modulus(ratio(9, 10), true).starting_from(middle_of_the_ramp("1")))
        .mutant("δ for δ^α", modulus(Ratio::ONE, false).starting_from(middle_of_the_ramp("1/2")))
        .repair(
            "the modulus is absorbed",
            r"For $\alpha < 1$, $\delta^\alpha \le \delta K + K^{-\alpha/(1 - \alpha)}$, and the last term falls at
              least at the rate.",
            absorbed(1),
        )
        .mutant("at the square of the rate", absorbed(2).starting_from(json!({ "d": 1, "m": 1, "alpha": "1/4" })))
        .rate(
            "order 1",
            r"Under the conditions of Theorem 4.2, the mean of $E_{P'}(\hat f)$ is
              $\lesssim c_1 + c_4^2 + n^{-2\beta/(d + 2\beta)} \log^2 n + \delta K$.",
            Study::new(Quantity::ShiftedExcess, 2, &[theorem_4_2::HUBER, theorem_4_2::CHECK]),
        )
        .statement(
            "the term in the radius",
            r"That bound is linear in $\delta$ at a fixed $n$, and a shift attains it.",
            cost_of_a_shift(1.0),
        )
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

fn transfer() -> ForAll {
    bounded_on_family(PowerLaw::new(ratio(1, 4), -1), PowerLaw::new(2, -2), [10, 100, 1000], |case, t| {
        let (radius, zero) = (t.pow(-2), residual(&0.into()).abs());
        let law = |moved: &Ratio, response: &Ratio| {
            let atoms = [(moved.clone(), 1), (Ratio::ZERO, -1), (Ratio::ONE, 1), (Ratio::ONE, -1)];
            Distribution::uniform(atoms.map(|(x, sign)| vec![x, sign * response]).into()).map_err(Stop::broken)
        };
        let better = ramp(case, &(1 / t));
        let rival = residual(&better).abs();
        case.closed_form(FAMILY);
        case.show(&format!("δ and the ramp at t = {t}"), format_args!("{radius} and {}", better.named(&["x"])));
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
fn middle_of_the_ramp(smoothness: &str) -> Value {
    let moves = json!([{ "from": { "x": "1/32", "y": -2 }, "to": { "x": 0, "y": "-63/32" }, "weight": 1 }]);
    json!({ "alpha": smoothness, "height": "1/4", "k": 1, "moves": moves })
}

fn modulus(constant: Ratio, holder: bool) -> ForAll {
    let check = for_all(move |case| {
        let (smoothness, height) =
            (case.choice("alpha", &[Ratio::ONE, ratio(1, 2)])?, case.number("height", "(0, 1]")?);
        let function = if smoothness == 1 { covariate().clamp(0, height) } else { ramp(case, &height) };
        let (loss, shift) = (residual(&function).abs(), Shift::read(case, &[Order::ONE, Order::of(2, 1)], point)?);
        let worst = case.optimum(&problem(&loss, &shift.nominal, &shift.order, &shift.radius))?;
        let diameter = Real::from(2 * &shift.radius);
        let modulus = if holder { diameter.pow(smoothness) } else { diameter.clone() };
        let bound = case.term("2δ ‖ℓ‖_Lip", diameter) + case.term("(2δ)^min(α,1) ‖ℓ‖_Lip", modulus);
        let sides = at_most(worst - shift.shifted.mean(|point| loss.at(point)), &constant * bound);
        Ok(sides.named("R_{P,k}(g; δ) − R_P′(g)", "‖ℓ‖_Lip (2δ + (2δ)^min(α,1))"))
    });
    check.instances(60)
}

fn absorbed(power: i64) -> ForAll {
    for_all(move |case| {
        let tuning = Tuning::within(case, 1, "(0, 1)")?;
        case.closed_form(EXPONENTS);
        case.closed_form(LAST_TERM);
        let exponent = tuning.budget() * &tuning.smoothness / (1 - &tuning.smoothness);
        Ok(at_least(exponent, power * tuning.rate()).named("α (d + 2m + 1 − 2α)/(1 − α)", format!("{}β", 4 * power)))
    })
}
