//! Lemma 2.5: above order 1 the gain is a gradient-norm penalty, up to a remainder of order δ^min(k, 2).

use serde_json::Value;

use super::figures;
use super::law::{GAIN, Law, Setting, gain_at_least};
use super::regression::{Loss, MODULUS, Regression, STEEPEST, Space, atom_at_the_steepest_point, atom_on_the_edge};
use crate::checks::prelude::*;
use crate::theorems::families::conjugate;

const HYPOTHESES: &str = r"Let
    $\|\nabla\ell(\tilde z) - \nabla\ell(z)\|_1 \le H(z) \|\tilde z - z\|_\infty^{\min(1,k-1)}$, $1/k + 1/k^* = 1$
    and $V = E\|\nabla\ell\|_1^{k^*}$. Let $\bar H$ be the norm of $H$ in $L^{k/(k-2)}$ for $k > 2$, and its
    essential supremum for $k \le 2$.";
const UPPER_HALF: &str = r"Then $R_{P,k}(f;\delta) - R_P(f) \le \delta V^{1/k^*} + \delta^{\min(k,2)} \bar H$.";
const LOWER_HALF: &str = r"Then $R_{P,k}(f;\delta) - R_P(f) \ge \delta V^{1/k^*} - \delta^{\min(k,2)} \bar H$.";
const PENALTY: &str = "δ V^(1/k*)";
const REMAINDER: &str = "δ^min(k,2) H̄";

pub fn claim() -> Claim {
    let lower = format!("{HYPOTHESES} {LOWER_HALF}");
    Claim::new("liu/lemma-2.5", "Orders above 1 cost a gradient-norm penalty, up to a remainder")
        .method(
            r"Huber's loss of networks of order 2, and the quadratic loss of linear functions, with one or two
              covariates, at orders 3/2, 2 and 3. The two halves of the printed absolute value are tested apart.
              The gradients are exact, $H$ is a closed-form modulus, and the worst case is enclosed over the whole
              space. The lower half on the cube gives $X$ the full support that the paper assumes.",
        )
        .statement("upper half", &format!("{HYPOTHESES} {UPPER_HALF}"), upper_half(Ratio::ONE))
        .mutant("remainder 0.45 times as large", upper_half(ratio(9, 20)).starting_from(quadratic_loss()))
        .statement(
            "order of the remainder",
            r"The remainder is $O(\delta^{\min(k,2)})$, at $k = 3/2$, 2 and 3.",
            figures::remainder_rate(0.0),
        )
        .mutant("half a power smaller", figures::remainder_rate(0.5))
        .reading(Space::Whole.reading())
        .statement("lower half", &lower, lower_half(Setting::Whole, |_| Ratio::ONE))
        .mutant("no remainder", lower_half(Setting::Whole, |_| Ratio::ZERO).starting_from(atom_at_the_steepest_point()))
        .reading(Space::Cube.reading())
        .statement(
            "lower half on the cube",
            &lower,
            lower_half(Setting::Cube, |_| Ratio::ONE).starting_from(atom_on_the_edge()),
        )
        .finding(
            Weight::Substantive,
            "The proof moves every point along the sign of its gradient. From a point near the cube's boundary that
             move leaves the space.",
            "The proofs of Theorems 4.4 and 5.1 use this half, and also a Lipschitz bound that holds only on the cube,
             so they are incomplete under either reading. No counterexample to their rates is known.",
        )
        .repair(
            "lower half away from the boundary",
            r"On the cube, if the proof's move stays inside it, then under the lemma's hypotheses
              $R_{P,k}(f;\delta) - R_P(f) \ge \delta V^{1/k^*} - \delta^{\min(k,2)} \bar H / \min(k, 2)$.",
            lower_half(Setting::Interior, |power| 1 / power),
        )
        .mutant(
            "no remainder away from the boundary",
            lower_half(Setting::Interior, |_| Ratio::ZERO).starting_from(atom_at_the_steepest_point()),
        )
        .every_reading()
        .step_of(
            &["lower half", "lower half on the cube"],
            "the move's budget",
            r"With $1/k + 1/k^* = 1$ and $V = E\|\nabla\ell\|_1^{k^*}$, the move
              $\tilde\Delta = \delta \operatorname{sgn}(\nabla\ell) \|\nabla\ell\|_1^{k^*-1} V^{-1/k^*}$ has
              $E\|\tilde\Delta\|_\infty^k \le \delta^k$.",
            budget(conjugate, Relation::AtMost, true).starting_from(small_gradient()),
        )
        .finding(
            Weight::Slip,
            r"The normalizing power should be $-1/k$. The two agree only at $k = 2$.",
            "With that change the proof goes through.",
        )
        .repair(
            "the move, normalized",
            r"The move $\tilde\Delta = \delta \operatorname{sgn}(\nabla\ell) \|\nabla\ell\|_1^{k^*-1} V^{-1/k}$ has
              $E\|\tilde\Delta\|_\infty^k = \delta^k$.",
            budget(|order| order.exponent().clone(), Relation::Equal, false),
        )
        .mutant("the printed power", budget(conjugate, Relation::Equal, false).starting_from(small_gradient()))
}

/// The quadratic loss of `y − x`, whose remainder at order 2 is exactly `H δ²/2`.
fn quadratic_loss() -> Value {
    json!({ "loss": "quadratic", "d": 1, "theta": [1], "k": 2, "P": [{ "x": [0], "y": 1 }], "radius": "1/4" })
}

/// A gradient of norm 1/4 at order 3.
fn small_gradient() -> Value {
    json!({
        "loss": "huber", "d": 1, "theta": [0], "units": [], "k": 3, "P": [{ "x": [0], "y": "1/4" }], "radius": "1/2",
    })
}

/// An instance, with the terms of the lemma.
struct Expansion {
    model: Regression,
    law: Law,
    order: Order,
    radius: Ratio,
    /// `V`, the mean of the gradient's norm to the conjugate power.
    moment: Real,
}

impl Expansion {
    fn read(case: &mut Case, spaces: &[Space], full_support: bool) -> Outcome<Expansion> {
        let model = Regression::read(case, spaces, &[Loss::Huber, Loss::Quadratic], 2)?;
        let law = Law::read(case, &model, full_support)?;
        let order = case.choice("k", &[Order::of(2, 1), Order::of(3, 1), Order::of(3, 2)])?;
        let moment = law.mean(|point| model.gradient_norm(point).pow(conjugate(&order)));
        let expansion = Expansion { model, law, order, radius: case.number("radius", "(0, 1/2]")?, moment };
        case.show("V", &expansion.moment);
        case.closed_form(MODULUS);
        case.closed_form(STEEPEST);
        case.assume("H is finite", expansion.modulus().is_finite())?;
        Ok(expansion)
    }

    fn power(&self) -> Ratio {
        self.order.exponent().clone().min(2.into())
    }

    /// The norm of `H` that the order calls for.
    fn modulus(&self) -> Real {
        let (order, holder) = (self.order.exponent(), self.power() - 1);
        let uniform =
            self.law.share().is_positive().then(|| (self.model.largest_modulus(&holder), self.law.share().clone()));
        let moduli = self.law.atoms().map(|(point, mass)| (self.model.modulus(point, &holder), mass)).chain(uniform);
        if *order <= 2 {
            return Real::largest(moduli.map(|(modulus, _)| modulus));
        }
        let exponent = order / (order - 2);
        moduli.map(|(modulus, mass)| modulus.pow(&exponent) * mass).sum::<Real>().pow(1 / exponent)
    }

    fn penalty(&self) -> Real {
        &self.radius * self.moment.pow(1 / conjugate(&self.order))
    }

    fn remainder(&self) -> Real {
        Real::from(&self.radius).pow(self.power()) * self.modulus()
    }

    /// The length of the proof's move at a point, normalized by `V^(-1/root)`.
    fn step(&self, point: &Point, root: &Ratio) -> Real {
        &self.radius * self.model.gradient_norm(point).pow(conjugate(&self.order) - 1) / self.moment.pow(1 / root)
    }

    fn gain(&self, case: &mut Case) -> Outcome<Real> {
        self.law.gain(case, &self.model, &self.order, &self.radius)
    }
}

fn upper_half(weight: Ratio) -> ForAll {
    for_all(move |case| {
        let terms = Expansion::read(case, &Space::BOTH, false)?;
        let (gain, penalty) = (terms.gain(case)?, case.term(PENALTY, terms.penalty()));
        let sides = at_most(&gain - penalty, case.term(REMAINDER, &weight * terms.remainder())).relative_to(&gain);
        Ok(sides.named(format!("{GAIN} − {PENALTY}"), REMAINDER))
    })
}

/// `weight` gives the remainder's constant from `min(k, 2)`.
fn lower_half(setting: Setting, weight: fn(Ratio) -> Ratio) -> ForAll {
    for_all(move |case| {
        let terms = Expansion::read(case, &[setting.space()], setting == Setting::Cube)?;
        if setting == Setting::Interior {
            for (point, _) in terms.law.atoms() {
                let step = terms.step(point, terms.order.exponent());
                case.require("the move stays in the cube", at_most(step, terms.model.margin(point)))?;
            }
        }
        case.show("H̄", terms.modulus());
        let name = if setting == Setting::Interior { "δ^min(k,2) H̄/min(k, 2)" } else { REMAINDER };
        let bound = terms.penalty() - case.term(name, weight(terms.power()) * terms.remainder());
        gain_at_least(case, &format!("{PENALTY} − {name}"), bound, |case| terms.gain(case))
    })
}

fn budget(root: fn(&Order) -> Ratio, relation: Relation, full_support: bool) -> ForAll {
    for_all(move |case| {
        let terms = Expansion::read(case, &[Space::Whole], full_support)?;
        case.require("the gradient is not 0 almost surely", Comparison::new(&terms.moment, Relation::Above, 0))?;
        case.show("k and δ", format_args!("{} and {}", terms.order, terms.radius));
        let (order, root) = (terms.order.exponent(), root(&terms.order));
        let spent = terms.law.mean(|point| terms.step(point, &root).pow(order));
        Ok(Comparison::new(spent, relation, Real::from(&terms.radius).pow(order)).named("E‖Δ̃‖_∞^k", "δ^k"))
    })
}
