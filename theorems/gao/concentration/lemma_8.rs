//! Lemma 8: Theorem 1 for a class, by a union bound over a cover.

use serde_json::Value;

use super::covers::{self, CAUSE, FIXED_COVERS, SURVIVAL};
use super::level::level;
use crate::checks::prelude::*;
use crate::theorems::gao::causes::{Explained, RANDOM_COVER};
use crate::theorems::gao::classes::catalogue::Hypothesis::{Lipschitz, Smooth};
use crate::theorems::gao::classes::catalogue::METHOD;
use crate::theorems::gao::classes::finite;
use crate::theorems::gao::classes::guarantee::Penalty::TrueRegularizer;
use crate::theorems::gao::classes::setting::Change;
use crate::theorems::gao::inequalities::union_fails_at_most;
use crate::theorems::gao::laws::FiniteLaw;

const SETTING: &str = r"Let $P$ satisfy $T_p(\tau)$, let every loss satisfy $f \le M + L\|z\|^p$, and let $N$ be the
    covering number of the class at radius $1/n$ in the larger of the $L^1(P)$ and $L^1(P_n)$ norms.";
const BOUND: &str = r"With probability at least $1 - N e^{-t}$, every $f$ has
    $E_P f \le E_{P_n} f + R_{P,p}(\sqrt{\tau t/n}; -f) + 2/n$.";
const UNION_BOUND: &str = r"Some gap $E_P f - E_{P_n} f$ exceeds $\varepsilon + 2/n$ with probability at most
    $N \max_f \exp(-n I_p(\varepsilon; -f)^2/\tau)$. It is tested at $p = 1$.";

pub fn claim() -> Claim {
    let repair = |hypotheses, change| covers::fixed(hypotheses, TrueRegularizer, change);
    Claim::new("gao/lemma-8", "The regularizer bounds the gap over a class, by a cover in the sample's norm")
        .at("Appendix B.1, Lemma 8")
        .method(&format!(
            r"The lemma does not repeat $T_p(\tau)$, but every instance satisfies it. In the counterexamples the bound
              on $N$ holds for every sample, so its randomness is no excuse. {METHOD} {FIXED_COVERS}"
        ))
        .statement("order 1", &format!("Take $p = 1$. {SETTING} {BOUND}"), covers::on_coordinates(TrueRegularizer))
        .fails_by(RANDOM_COVER, CAUSE, SURVIVAL)
        .formerly("order 1", "order 1", covers::from_format_1)
        .repair(
            "order 1, fixed cover",
            r"It holds with $N$ taken in the supremum norm on the support of $P$, and $4/n$ for $2/n$: apply Theorem 1
              to the member of each cell that has the least regularizer.",
            repair(&[Lipschitz], Change::None),
        )
        .mutant("0.9 τ at order 1", repair(&[Lipschitz], Change::Tau(9, 10)))
        .statement("order 2", &format!("Take $p = 2$. {SETTING} {BOUND}"), covers::on_a_cube(TrueRegularizer))
        .fails_by(RANDOM_COVER, CAUSE, SURVIVAL)
        .repair("order 2, fixed cover", r"The same repair holds with $p = 2$.", repair(&[Smooth], Change::None))
        .mutant("0.9 τ at order 2", repair(&[Smooth], Change::Tau(9, 10)))
        .step("union bound", &format!("{SETTING} {UNION_BOUND}"), union_bound())
        .fails_by(RANDOM_COVER, "Theorem 1 is applied to centers that are chosen after the sample.", SURVIVAL)
        .formerly("union bound", "union bound", from_format_1)
        .uses_for(&["order 1"], "gao/theorem-1", &["tail bound", "deviation bound"])
        .uses_for(&["order 2"], "gao/theorem-1", &["tail bound, order 2", "deviation bound, order 2"])
}

fn union_bound() -> ForAll {
    for_all(|case| {
        let table = finite::coordinates(case)?;
        let (deviation, tau) = (Real::from(case.number("ε", "(0, 20]")?), FiniteLaw::of(&table).t1(case)?);
        let rates: Outcome<Vec<Real>> =
            table.map(|_, value| -value).members().map(|member| member.dual().rate(&deviation)).collect();
        let exponent = level(table.size, Real::smallest(rates?), &tau);
        let failure = table.failure(std::iter::repeat(deviation + 2 / Ratio::integer(table.size)));
        let cover = covers::largest_sample_cover(case, &table);
        Ok(union_fails_at_most(failure, "N max exp(−n I(ε; −f)²/τ)", cover, exponent))
    })
    .starting_from(json!({ "unit vectors": 13, "n": 1, "h": 13, "ε": "39/4" }))
}

/// An instance of format 1 gives the radius, which is `ε` over the Lipschitz norm.
fn from_format_1(old: &Value) -> Option<Value> {
    let number = |name: &str| old[name].as_str()?.parse::<Ratio>().ok();
    let deviation = number("h")? * number("radius")?;
    Some(json!({ "unit vectors": old["unit vectors"], "n": old["n"], "h": old["h"], "ε": deviation }))
}
