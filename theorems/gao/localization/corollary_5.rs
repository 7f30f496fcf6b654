//! Corollary 5: Theorem 2 for a Lipschitz function of each member.

use serde_json::Value;

use super::families::{ORDER_1, ORDER_1_METHOD, read_setting};
use super::guarantee::{Constants, Events, Guarantee, Penalty};
use super::peeling::Count;
use super::setting::{Change, Class};
use super::sharp::{far_tail, many_subsets};
use super::table::ClassTable;
use super::{lemma_13, theorem_2};
use crate::checks::prelude::*;

const BOUND: &str = r"Let $\ell$ be $L$-Lipschitz. With probability at least
    $1 - \lceil \log_2(L \kappa \sqrt{\tau t n}) \rceil e^{-t}$ every $f$ has $E \ell(f) - E_n \ell(f) \le 2 (L
    \sqrt{\tau t/n} + 2 L^2 \sqrt{r_*} + L/(n \sqrt{r_*})) \|f\|_{Lip} + 4 L^2 r_* + 2L/n$.";

pub fn claim() -> Claim {
    let repair = |change| composed(change, |_, constants, lipschitz, root| Ok(repaired(constants, lipschitz, root)));
    Claim::new("gao/corollary-5", "The stated penalty covers compositions with any Lipschitz function")
        .method(&format!(
            r"{ORDER_1_METHOD} The outer function is $L |u - k|$ with a kink $k$ on a table, and $L u$ otherwise. The
              counterexample has a positive count of shells, so it stands however that count is read."
        ))
        .statement(
            "bound",
            &format!("{} {BOUND}", theorem_2::SETTING),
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
            r"With $\rho = \sqrt{\tau t/n}$ and probability at least $1 - (1 + \max(0, \lceil \log_2(\kappa/\sqrt{r_*})
              \rceil)) e^{-t}$, every $f$ has $E \ell(f) - E_n \ell(f) \le L ((2 \rho + 4 \sqrt{r_*}) \|f\|_{Lip} + \rho
              \sqrt{r_*} + 2 r_*)$. This is Lemma 3 and contraction on each shell $\|f\|_{Lip} \le 2^k \sqrt{r_*}$.",
            repair(Change::None).starting_from(small_constant()).starting_from(far_tail()),
        )
        .mutant("τ/16", repair(Change::Tau(1, 16)).starting_from(far_tail()))
        .mutant("√r*/4", repair(Change::Complexity(1, 4)).starting_from(many_subsets()))
        .step(
            "level",
            r"For $L > 0$ and $r_* > 0$, the largest solution of $r = 2 L \sqrt{r r_*} + L/n$ is at least $r_*$.",
            level().starting_from(json!({ "L": "1/4", "r*": "1/4", "n": 64 })),
        )
        .finding(
            Weight::Substantive,
            r"The solution is near $4 L^2 r_*$, which is below $r_*$ when $L < 1/2$. The sub-root bound $\sqrt{r r_*}$
              holds only from $r_*$ upward.",
            "This is where the statement goes wrong.",
        )
        .step(
            "contraction",
            r"Let $\ell$ be $L$-Lipschitz, and let $r_*$ be the fixed point of a sub-root bound on the Rademacher
              average localized by $\|f\|_{Lip}^2$. The functions $c_f \ell(f)$,
              $c_f = \sqrt{r}/\max(\sqrt{r}, \|f\|_{Lip})$, have Rademacher average at most $L \sqrt{r r_*}$, for
              $r \ge r_*$.",
            contraction().starting_from(far_kink()),
        )
        .finding(
            Weight::Substantive,
            r"Lemma 11 contracts one function $\ell$, but here the multiplier changes with $f$, and a constant added to
              $\ell$ no longer cancels.",
            "The repair of the statement avoids this step.",
        )
        .uses("gao/lemma-4", &["bound"])
        .uses("gao/lemma-11", &["contraction"])
        .uses("gao/lemma-12", &["order 1"])
        .uses("gao/lemma-13", &["bound"])
}

/// The guarantee as printed, where its count is positive, given `L` and `√r*`.
pub fn printed(case: &mut Case, constants: &Constants, lipschitz: &Ratio, root: &Real) -> Outcome<Guarantee> {
    Count::Positive.require(case, &(constants.span() * lipschitz))?;
    Ok(printed_terms(constants, lipschitz, root))
}

/// The guarantee as printed, whatever its count.
pub fn printed_terms(constants: &Constants, lipschitz: &Ratio, root: &Real) -> Guarantee {
    let n = constants.n();
    Guarantee {
        slope: vec![
            ("2L√(τt/n)", 2 * lipschitz * constants.radius()),
            ("4L²√r*", 4 * lipschitz.pow(2) * root),
            ("2L/(n√r*)", 2 * lipschitz / (&n * root)),
        ],
        penalty: Penalty::LIPSCHITZ,
        remainder: vec![("4L²r*", 4 * (lipschitz * root).square()), ("2L/n", (2 * lipschitz / n).into())],
        events: Count::Printed.events("Lκ√(τtn)", &(constants.span() * lipschitz)),
    }
}

/// The repaired guarantee, given `L` and `√r*`.
pub fn repaired(constants: &Constants, lipschitz: &Ratio, root: &Real) -> Guarantee {
    let (radius, shells) = (constants.radius(), Count::Printed.events("κ/√r*", &(&constants.kappa / root)));
    Guarantee {
        slope: vec![("2L√(τt/n)", 2 * lipschitz * &radius), ("4L√r*", 4 * lipschitz * root)],
        penalty: Penalty::LIPSCHITZ,
        remainder: vec![("L√(τt/n) √r*", lipschitz * radius * root), ("2Lr*", 2 * lipschitz * root.square())],
        events: Events { formula: format!("(1 + max(0, {}))", shells.formula), count: 1 + shells.count.max(0) },
    }
}

/// Two multiples of one function, with a kink so far below them that `ℓ` adds a large constant.
fn far_kink() -> Value {
    json!({
        "points": 2, "weights": [1, 1], "class": [{ "f": [0, 1] }, { "f": [0, 2] }], "n": 1, "spacing": [1],
        "√r": 1, "kink": -10,
    })
}

fn small_constant() -> Value {
    json!({ "family": "subsets", "n": 64, "points": 4096, "κ": 8, "t": 3, "excess": 0, "L": "1/4" })
}

fn composed(change: Change, guarantee: fn(&mut Case, &Constants, &Ratio, &Real) -> Outcome<Guarantee>) -> ForAll {
    for_all(move |case| {
        let setting = read_setting(case, ORDER_1, change)?;
        let (root, lipschitz) = (setting.root(case)?, case.number("L", "(0, 4]")?);
        let guarantee = guarantee(case, &setting.constants, &lipschitz, &root)?;
        let (slope, remainder) = guarantee.bound(case, &setting.constants);
        let failure = setting.class.composed_failure(case, &(slope / &lipschitz), &(remainder / &lipschitz))?;
        Ok(guarantee.against(case, &setting.constants, failure))
    })
}

fn level() -> ForAll {
    for_all(|case| {
        let (lipschitz, fixed_point) = (case.number("L", "(0, 4]")?, case.number("r*", "(0, 1]")?);
        let constant = &lipschitz / case.integer("n", 1..=10_000)? as i64;
        let solution = lemma_13::largest_solution(case, &constant, &(Real::from(&fixed_point).sqrt() * 2 * lipschitz));
        Ok(at_least(solution, fixed_point).named("the solution", "r*"))
    })
}

fn contraction() -> ForAll {
    for_all(|case| {
        let (table, _) = ClassTable::on_line(case)?;
        let (scale, kink) = (case.number("√r", "(0, 100]")?, case.number("kink", "[-100, 100]")?);
        let root = table.local_average();
        case.closed_form(table.local_average_formula());
        case.show("r*, which is γ²", root.square());
        case.show("ℓ(u)", format_args!("|u − k| with k = {kink}, so that L = 1"));
        case.require("r is at least r*", at_most(&root, &scale))?;
        let norms: Vec<Ratio> = table.variations.iter().filter_map(Real::midpoint).collect();
        let rescaled = table.map(|member, value| (value - &kink).abs() * &scale / (&scale).max(&norms[member]));
        Ok(at_most(rescaled.average(), root * scale).named("the Rademacher average", "L√(r r*)"))
    })
    .instances(100)
}
