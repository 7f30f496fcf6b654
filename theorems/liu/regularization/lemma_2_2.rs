//! Lemma 2.2: strong duality, and its penalized form.

use crate::checks::prelude::*;
use crate::problem::distance::DistanceProblem;
use crate::theorems::families::tables::{Table, one_step, strong_duality};
use crate::theorems::families::{whole_orders, written};

const SUPREMUM: &str = r"The supremum over $Q$ is the larger of the objective's values at two laws: the given $Q$,
    and the law that sends each atom $z$ of $P$ to a maximizer of $\ell(z') - \gamma \|z' - z\|^k$.";

pub fn claim() -> Claim {
    Claim::new("liu/lemma-2.2", "The worst-case risk has a one-dimensional dual")
        .method(
            r"The space is a few points with a tabulated loss and rational costs, so both sides are rationals. The
              primal is a linear program, solved by good_lp. The dual is the printed formula, with
              $\varphi_{\gamma,k}(z) = \sup_{z'} \{\ell(z') - \gamma \|z' - z\|^k\}$, evaluated at 0 and at each of its
              kinks. For the penalized form, each $W_k$ is a solved transport problem, for a drawn $Q$ and for
              the $Q$ that sends every atom to its maximizer.",
        )
        .statement(
            "duality",
            r"For $\delta > 0$,
              $R_{P,k}(f;\delta) = \inf_{\gamma \ge 0} \{\gamma \delta^k + E_P \varphi_{\gamma,k}(Z)\}$.",
            strong_duality(whole_orders(), true, Ground::budget),
        )
        .mutant("the radius without its power", strong_duality(whole_orders(), true, |_, radius| radius.into()))
        .statement(
            "penalized",
            r"For $\gamma \ge 0$, $\sup_Q \{E_Q \ell - \gamma W_k(Q, P)^k\} = E_P \varphi_{\gamma,k}(Z)$.",
            penalized(|cost, _| cost),
        )
        .mutant("the distance without its power", penalized(|cost, order| cost.pow(1 / order)))
}

/// `penalty` turns `W_k^k` and `k` into the term that the multiplier weighs.
fn penalized(penalty: fn(Real, &Ratio) -> Real) -> ForAll {
    for_all(move |case| {
        let table = Table::read_rational(case, &whole_orders())?;
        let multiplier = case.number("gamma", "[0, inf)")?;
        let drawn = case.vector("Q", table.points.len(), "[0, inf)")?;
        case.require("Q has mass", Comparison::new(drawn.iter().sum::<Ratio>(), Relation::Above, 0))?;
        case.closed_form(SUPREMUM);

        let mut maximizing = vec![Ratio::ZERO; table.points.len()];
        for (atom, weight) in table.sample.weights().iter().enumerate() {
            let best = table.moves(atom).max_by_key(|step| (&step.rise - &multiplier * &step.cost).lower().clone());
            maximizing[best.map_or(atom, |step| step.target)] += weight;
        }
        let mut objective = |name: &str, weights: Vec<Ratio>| -> Outcome<Real> {
            let law = Distribution::new(table.points.clone(), weights).map_err(Stop::broken)?;
            case.show(name, written(&law));
            let risk: Ratio = law.weights().iter().zip(&table.losses).map(|(weight, loss)| weight * loss).sum();
            let cost = case.optimum(&DistanceProblem {
                first: law,
                second: table.sample.clone(),
                ground: table.ground.clone(),
            })?;
            Ok(risk - &multiplier * penalty(cost, table.ground.order.exponent()))
        };
        let supremum = objective("Q", drawn)?.max(objective("the maximizing law", maximizing)?);
        let envelope = table.dual().surplus(&multiplier.clone().into()) + table.nominal();
        Ok(equal(supremum, envelope).named("sup {E_Q ℓ − γ W_k(Q, P)^k}", "E_P φ_{γ,k}(Z)"))
    })
    .starting_from({
        let mut start = one_step(2, "1");
        start["gamma"] = json!("1/8");
        start["Q"] = json!([1, 0]);
        start
    })
}
