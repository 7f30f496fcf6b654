//! Corollary 5: Theorem 2 for a Lipschitz function of each member.

use serde_json::Value;

use super::peeling::Count;
use super::setting::{Change, Class, Constants, Guarantee, ORDER_1, ORDER_1_METHOD, Setting};
use super::sharp::{far_tail, many_subsets};
use super::table::Table;
use crate::checks::prelude::*;

pub fn claim() -> Claim {
    let repair = |change| composed(change, |_, constants, lipschitz, root| Ok(mended(constants, lipschitz, root)));
    Claim::new("gao/corollary-5", "The stated penalty covers compositions with any Lipschitz function")
        .method(&format!(
            r"{ORDER_1_METHOD} The outer function is $L |u - k|$ with a kink $k$ on a table, and $L u$ otherwise. The
              counterexample has a positive count of shells, so it stands however that count is read."
        ))
        .statement(
            "bound",
            r"In the setting of Theorem 2, let $\ell$ be $L$-Lipschitz. With probability at least
              $1 - \lceil \log_2(L \kappa \sqrt{\tau t n}) \rceil e^{-t}$ every $f$ has
              $E \ell(f) - E_n \ell(f) \le 2 (L \sqrt{\tau t/n} + 2 L^2 \sqrt{r_*} + L/(n \sqrt{r_*})) \|f\|_{Lip}
              + 4 L^2 r_* + 2L/n$.",
            composed(Change::None, printed).starting_from(small_constant()),
        )
        .finding(
            Weight::Substantive,
            r"The gap is proportional to $L$, but the terms that pay for the complexity of the class carry $L^2$, so
              they fall short when $L$ is small. No counterexample is known for $L \ge 1/2$.",
            r"The repair is linear in $L$, and the radius of order $n^{-1/2}$ survives.",
        )
        .repair(
            "linear in L",
            r"With $\rho = \sqrt{\tau t/n}$ and probability at least
              $1 - (1 + \max(0, \lceil \log_2(\kappa/\sqrt{r_*}) \rceil)) e^{-t}$, every $f$ has
              $E \ell(f) - E_n \ell(f) \le L ((2 \rho + 4 \sqrt{r_*}) \|f\|_{Lip} + \rho \sqrt{r_*} + 2 r_*)$. This is
              Lemma 3 and contraction on each shell $\|f\|_{Lip} \le 2^k \sqrt{r_*}$.",
            repair(Change::None).starting_from(small_constant()).starting_from(far_tail()),
        )
        .mutant("τ/16", repair(Change::Tau(1, 16)).starting_from(far_tail()))
        .mutant("√r*/4", repair(Change::Complexity(1, 4)).starting_from(many_subsets()))
        .step(
            "level",
            r"The largest solution of $r = 2 L \sqrt{r r_*} + L/n$ is at least $r_*$.",
            level().starting_from(json!({ "L": "1/4", "r*": "1/4", "n": 64 })),
        )
        .finding(
            Weight::Substantive,
            r"The solution is near $4 L^2 r_*$, which is below $r_*$ when $L < 1/2$. The sub-root bound
              $\sqrt{r r_*}$ holds only from $r_*$ upward.",
            "This is where the statement goes wrong.",
        )
        .step(
            "contraction",
            r"The functions $c_f \ell(f)$, $c_f = \sqrt{r}/\max(\sqrt{r}, \|f\|_{Lip})$, have Rademacher average at most
              $L \sqrt{r r_*}$, for $r \ge r_*$.",
            contraction().starting_from(json!({
                "points": 2, "weights": [1, 1], "class": [{ "f": [0, 1] }, { "f": [0, 2] }], "n": 1, "spacing": [1],
                "√r": 1, "kink": -10,
            })),
        )
        .finding(
            Weight::Substantive,
            r"Lemma 11 contracts one function $\ell$, but here the multiplier changes with $f$, and a constant added
              to $\ell$ no longer cancels.",
            "The repair of the statement avoids this step.",
        )
        .uses("gao/lemma-4", &["bound"])
        .uses("gao/lemma-11", &["contraction"])
        .uses("gao/lemma-12", &["order 1"])
        .uses("gao/lemma-13", &["bound"])
}

/// The guarantee as printed, where its count is positive, given `L` and `√r*`.
pub fn printed(case: &mut Case, constants: &Constants, lipschitz: &Ratio, root: &Real) -> Outcome<Guarantee> {
    let events = Count::Positive.shells(case, &(constants.span() * lipschitz))?;
    Ok(Guarantee { events, ..printed_terms(constants, lipschitz, root) })
}

/// The guarantee as printed, whatever its count.
pub fn printed_terms(constants: &Constants, lipschitz: &Ratio, root: &Real) -> Guarantee {
    let n = constants.n();
    Guarantee {
        slope: 2 * lipschitz * (constants.radius() + 2 * lipschitz * root + 1 / (&n * root)),
        remainder: 4 * (lipschitz * root).square() + 2 * lipschitz / n,
        events: Count::Printed.of(&(constants.span() * lipschitz)),
    }
}

/// The repaired guarantee, given `L` and `√r*`.
pub fn mended(constants: &Constants, lipschitz: &Ratio, root: &Real) -> Guarantee {
    let on_unit_norm = constants.radius() + 2 * root;
    Guarantee {
        slope: 2 * lipschitz * &on_unit_norm,
        remainder: lipschitz * root * on_unit_norm,
        events: 1 + Count::Printed.of(&(&constants.kappa / root)).max(0),
    }
}

fn small_constant() -> Value {
    json!({ "family": "subsets", "n": 64, "points": 4096, "κ": 8, "t": 3, "excess": 0, "L": "1/4" })
}

fn composed(change: Change, guarantee: fn(&mut Case, &Constants, &Ratio, &Real) -> Outcome<Guarantee>) -> ForAll {
    for_all(move |case| {
        let setting = Setting::read(case, ORDER_1, change)?;
        let (root, lipschitz) = (setting.root(case)?, case.number("L", "(0, 4]")?);
        let guarantee = guarantee(case, &setting.constants, &lipschitz, &root)?;
        let (slope, remainder) = (&guarantee.slope / &lipschitz, &guarantee.remainder / &lipschitz);
        let failure = setting.class.composed_failure(case, &slope, &remainder)?;
        Ok(guarantee.against(case, &setting.constants.level, failure))
    })
}

fn level() -> ForAll {
    for_all(|case| {
        let (lipschitz, fixed_point) = (case.number("L", "(0, 4]")?, case.number("r*", "(0, 1]")?);
        let constant = &lipschitz / case.integer("n", 1..=10_000)? as i64;
        let solution = super::lemma_13::largest_solution(&constant, &(Real::from(&fixed_point).sqrt() * 2 * lipschitz));
        Ok(at_least(solution, fixed_point).named("the solution", "r*"))
    })
}

fn contraction() -> ForAll {
    for_all(|case| {
        let (table, _) = Table::on_line(case)?;
        let (scale, kink) = (case.number("√r", "(0, 100]")?, case.number("kink", "[-100, 100]")?);
        let root = table.local_average();
        case.assume("r is at least r*", root.is_at_most(&scale))?;
        let norms: Vec<Ratio> = table.variations.iter().filter_map(Real::midpoint).collect();
        let rescaled = table.map(|member, value| (value - &kink).abs() * &scale / (&scale).max(&norms[member]));
        Ok(at_most(rescaled.average(), root * scale).named("the average", "√(r r*)"))
    })
    .instances(100)
}
