//! Theorem 5.1: the excess worst-case risk of least squares.

use crate::checks::prelude::*;
use crate::expr::Expr;
use crate::theorems::families::{gain, gradient_penalty, written};
use crate::theorems::liu::convergence::design::{Design, Flaw, Task};
use crate::theorems::liu::convergence::exponents::{lowered, radius_terms};
use crate::theorems::liu::convergence::laws::{Shift, point, problem};
use crate::theorems::liu::convergence::radius::{Estimator, dependence};
use crate::theorems::liu::convergence::study::{METHOD, Quantity, Study, WithRate};

pub const QUADRATIC: Design = Design::new(Task::Quadratic, 2);

pub fn claim() -> Claim {
    let study = Study::new(Quantity::WorstCase, 4, &[QUADRATIC, QUADRATIC.with_smoothness(4.5)])
        .at_full_effort(&[QUADRATIC.with_smoothness(2.5), QUADRATIC.in_the_plane()])
        .controlled_by(&[Flaw::FrozenWidth]);
    let moves = json!([{ "from": { "x": 0, "y": 0 }, "to": { "x": 0, "y": 8 }, "weight": 1 }]);
    let one_move = json!({ "k": 2, "moves": moves, "level": 4, "f/level": 0, "sigma": 4 });
    Claim::new("liu/theorem-5.1", "Least squares has the nonparametric rate at orders from 2 on")
        .method(&format!(
            r"{METHOD} The depth $L$ is fixed, so it does not matter that the general bound has $\delta^2 L m^L$ in
              the main text and $\delta^2 L m^L K$ in the proof."
        ))
        .rate(
            "rate",
            r"Let the noise be centered, $Y$ subexponential, $k \ge 2$, $m \ge 2$ and, as the proof assumes,
              $f_0 \in H^\alpha$ with $\alpha > 1$. Take the width and budget of Theorem 4.2. If
              $\delta = o(n^{-c/(2(d + 2\beta))})$ for $c = \max(4\beta, 2\beta/k + d + 2m + 1)$, the mean excess
              worst-case risk under the quadratic loss is $\lesssim n^{-2\beta/(d + 2\beta)} \log^4 n$.",
            study,
        )
        .statement(
            "radius",
            r"At any radius the bound grows by
              $\delta (1 + n^{-\beta/(k^*(d + 2\beta))} K) \log n + \delta^2 K^2 \log n$, for the minimizer of the
              empirical worst-case risk.",
            dependence(QUADRATIC, Estimator::Robust),
        )
        .mutant("an estimator that ignores the radius", dependence(QUADRATIC, Estimator::Nominal))
        .step(
            "exponents",
            r"With that $c$ the slowest term in $\delta$ has exactly the exponent of the rate.",
            radius_terms("[2, 100]", |tuning, order| tuning.without(order, Some(1))),
        )
        .mutant("a slightly larger radius", radius_terms("[2, 100]", lowered))
        .step(
            "display 30",
            r"Let $\ell_n(u, y) = (u - T_B y)^2$ with $B \ge M_n \ge 1$. If $W_k(P', P) \le \delta$, then
              $E_{P'} |\ell - \ell_n| \le 8 B (\delta + \delta^2) + C B e^{-\sigma B/2}$, where
              $C = 16 (\sigma^{-2} + \sigma^{-1}) E_P e^{\sigma |Y|}$.",
            display_30(8).starting_from(one_move.clone()),
        )
        .mutant("no term in δ", display_30(0).starting_from(one_move))
        .step(
            "display 24 for the truncated loss",
            r"The argument of Theorem 4.4 is applied to the truncated loss $\ell_n(u, y) = (u - T_B y)^2$ with
              $\|\ell_n'\|_{Lip} = 2$. For $f = 0$ its display 24 says
              $|R_{P_n,k}(f;\delta) - R_{P_n}(f) - \delta V_n(f)^{1/k^*}| \le 2 \delta^2$, where
              $V_n(f) = E_{P_n} \|\nabla \ell_n\|_1^{k^*}$.",
            display_24().starting_from(json!({ "level": 1, "y": "99/100", "radius": "1/10" })),
        )
        .finding(
            Weight::Substantive,
            r"The truncated loss has kinks at $y = \pm B$, and the adversary moves $y$. The loss ignores $x$, so the
              reading of $Z$ does not matter.",
            "No counterexample to the rate is known.",
        )
        .uses("liu/assumption-1", &["quadratic loss"])
        .uses("liu/theorem-4.4", &["rate"])
}

/// For a constant fit. `weight` is the constant of the term in `δ`.
fn display_30(weight: i64) -> ForAll {
    let check = for_all(move |case| {
        let shift = Shift::read(case, &[Order::of(2, 1), Order::of(3, 1)], point)?;
        let (level, sigma) = (case.number("level", "[1, 8]")?, case.number("sigma", "[1/4, 4]")?);
        let (fit, response) = (case.number("f/level", "[-1, 1]")? * &level, Expr::coordinate(1));
        let difference = ((&response - &fit).square() - (response.clamp(-&level, &level) - fit).square()).abs();
        let tail = shift.nominal.mean(|point| Real::from(&sigma * (point[1].abs() - &level / 2)).exp());
        let bound = case.term("8Bδ", weight * &level * &shift.radius)
            + case.term("8Bδ²", weight * &level * shift.radius.pow(2))
            + case.term("C B e^(−σB/2)", 16 * (sigma.pow(-2) + sigma.pow(-1)) * tail * level);
        let sides = at_most(shift.shifted.mean(|point| difference.at(point)), bound);
        Ok(sides.named("E_P′ |ℓ − ℓ_n|", "8B (δ + δ²) + C B e^(−σB/2)"))
    });
    check.instances(100)
}

/// For a sample of one point.
fn display_24() -> ForAll {
    for_all(|case| {
        let level = case.number("level", "[1, 8]")?;
        let response = case.number("y", Range::closed(0, level.clone()).open_above())?;
        let (radius, loss) = (case.number("radius", "(0, 1]")?, Expr::coordinate(1).clamp(-&level, level).square());
        let problem = problem(&loss, &Distribution::dirac(vec![ratio(1, 2), response]), &Order::of(2, 1), &radius);
        let (gain, penalty) = (gain(case, &problem)?, &radius * gradient_penalty(&problem));
        case.show("ℓ_n(f(x), y) for f = 0", loss.named(&["x", "y"]));
        case.show("P_n", written(&problem.sample));
        case.show("k and δ", format_args!("2 and {radius}"));
        case.show("R_{P_n,k}(f; δ) − R_{P_n}(f) and δ V_n(f)^(1/k*)", format_args!("{gain} and {penalty}"));
        let sides = at_most((gain - penalty).abs(), 2 * radius.pow(2));
        Ok(sides.named("|R_{P_n,k}(f; δ) − R_{P_n}(f) − δ V_n(f)^(1/k*)|", "2δ²"))
    })
}
