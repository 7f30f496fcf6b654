//! Lemma 2.4: at order 1 the gain is at least the steepest gradient on the support, less a remainder.

use super::law::{BOUNDARY, Law, Setting, WORK, gain_at_least};
use super::regression::{Loss, MODULUS, Regression, STEEPEST, Space, atom_at_the_steepest_point, atom_on_the_edge};
use crate::checks::prelude::*;
use crate::theorems::stated::stated_within;

const LOWER_BOUND: &str = r"If $\|\nabla\ell(\tilde z) - \nabla\ell(z)\|_1 \le H(z) \|\tilde z - z\|_\infty^q$, and
    the set $A$ on which $\|\nabla\ell\|_1$ takes its essential supremum $G$ has mass, then
    $R_{P,1}(f;\delta) - R_P(f) \ge \delta G - \delta^{1+q} E[H 1_A] / P(A)^{1+q}$.";

pub fn claim() -> Claim {
    stated_within("liu/lemma-2.4", include_str!("lemma-2.4.toml"), WORK)
        .reading(Space::Whole.reading())
        .statement("lower bound", LOWER_BOUND, lower_bound(Setting::Whole, |_| Ratio::ONE))
        .mutant(
            "no remainder",
            lower_bound(Setting::Whole, |_| Ratio::ZERO).starting_from(atom_at_the_steepest_point()),
        )
        .reading(Space::Cube.reading())
        .statement(
            "lower bound on the cube",
            LOWER_BOUND,
            lower_bound(Setting::Cube, |_| Ratio::ONE).starting_from(atom_on_the_edge()),
        )
        .finding(
            Weight::Substantive,
            r"The proof moves the mass of $A$ by $\delta / P(A)$ along the sign of the gradient. From a point near the
              cube's boundary that move leaves the space.",
            "No main result uses the lower bound of Lemma 2.4, but some use that of Lemma 2.5, which fails in the same way.",
        )
        .titled(BOUNDARY)
        .example(
            r"Take Huber's loss with threshold 1, $f(x) = x$ and $\delta = 1/8$. Let $P$ put $99/100$ at
              $(x, y) = (1, -1)$, and the rest on $Y = X$ with $X$ uniform. Then $G = 2$, $H = 4$ and $P(A) = 99/100$,
              so the lemma promises a gain above $0.18$. But $x$ cannot grow at that atom, so a move of length $t$ gains
              at most $t$ there and $t + 1$ elsewhere, which is at most $0.135$ in all.",
        )
        .repair(
            "lower bound away from the boundary",
            r"On the cube, if $A$ is at least $\delta / P(A)$ from the boundary, then under the lemma's hypotheses
              $R_{P,1}(f;\delta) - R_P(f) \ge \delta G - \delta^{1+q} E[H 1_A] / ((1 + q) P(A)^{1+q})$.",
            lower_bound(Setting::Interior, |q| 1 / (1 + q)),
        )
        .mutant(
            "no remainder away from the boundary",
            lower_bound(Setting::Interior, |_| Ratio::ZERO).starting_from(atom_at_the_steepest_point()),
        )
        .uses("liu/lemma-2.3", &["upper bound", "upper bound for networks"])
}

/// `weight` gives the remainder's constant from the exponent `q`.
fn lower_bound(setting: Setting, weight: fn(&Ratio) -> Ratio) -> ForAll {
    for_all(move |case| {
        let model = Regression::read(case, &[setting.space()], &[Loss::Huber], 2)?;
        let law = Law::read(case, &model, setting == Setting::Cube)?;
        let (exponent, radius) = (case.choice("q", &[Ratio::ONE, ratio(1, 2)])?, case.number("radius", "(0, 1/2]")?);

        let steepest = Real::largest(law.atoms().map(|(point, _)| model.gradient_norm(point)));
        case.require("the gradient is not 0 almost surely", Comparison::new(&steepest, Relation::Above, 0))?;
        let set: Vec<_> = law.atoms().filter(|(point, _)| steepest.is_at_most(model.gradient_norm(point))).collect();
        let mass: Ratio = set.iter().map(|(_, mass)| mass).sum();
        let modulus: Real = set.iter().map(|(point, mass)| model.modulus(point, &exponent) * mass).sum();
        case.closed_form(MODULUS);
        case.closed_form(STEEPEST);
        case.assume("H is finite", modulus.is_finite())?;
        let step = Real::from(&radius / &mass);
        if setting == Setting::Interior {
            let margin = Real::smallest(set.iter().map(|(point, _)| model.margin(point)));
            case.require("the move stays in the cube", at_most(&step, margin))?;
        }
        case.show("G, P(A) and E[H 1_A]", format_args!("{steepest}, {mass} and {modulus}"));

        let name = match setting {
            Setting::Interior => "δ^(1+q) E[H 1_A]/((1 + q) P(A)^(1+q))",
            _ => "δ^(1+q) E[H 1_A]/P(A)^(1+q)",
        };
        let bound = &radius * steepest - case.term(name, weight(&exponent) * step.pow(1 + &exponent) * modulus);
        gain_at_least(case, &format!("δ G − {name}"), bound, |case| law.gain(case, &model, &Order::ONE, &radius))
    })
    .instances(60)
    .work(WORK)
}
