//! Corollary 5: Theorem 2 for a Lipschitz function of each member.

use serde_json::Value;

use super::peeling::Count;
use super::theorem_2;
use crate::checks::prelude::*;
use crate::theorems::gao::causes::{CONSTANT_TERM, Explained, SQUARED_CONSTANT};
use crate::theorems::gao::classes::catalogue::Hypothesis::{Averages, Composed, Lipschitz};
use crate::theorems::gao::classes::catalogue::{METHOD, Trial, under};
use crate::theorems::gao::classes::finite;
use crate::theorems::gao::classes::guarantee::{Constants, Events, Guarantee, Penalty, Summands};
use crate::theorems::gao::classes::setting::Change;
use crate::theorems::gao::classes::sharp::small_constant;

const BOUND: &str = r"Let $\ell$ be $L$-Lipschitz. With probability at least
    $1 - \lceil \log_2(L \kappa \sqrt{\tau t n}) \rceil e^{-t}$ every $f$ has $E \ell(f) - E_n \ell(f) \le 2 (L
    \sqrt{\tau t/n} + 2 L^2 \sqrt{r_*} + L/(n \sqrt{r_*})) \|f\|_{Lip} + 4 L^2 r_* + 2L/n$.";

/// What becomes of the main results.
pub const SURVIVAL: &str = r"The repair is linear in $L$, and the radius of order $n^{-1/2}$ survives. No counterexample
    is known for $L \ge 1/2$, and the losses that the paper names have $L = 1$.";

pub fn claim() -> Claim {
    let trial = || under(&[Lipschitz, Averages, Composed]);
    let repair = |change| {
        composed(trial().with(change), |_, constants, lipschitz, root| Ok(repaired(constants, lipschitz, root)))
    };
    Claim::new("gao/corollary-5", "The stated penalty covers compositions with any Lipschitz function")
        .at("Section 4.2.1, Corollary 5")
        .method(&format!(r"{METHOD} The outer function is $L u$, or on a table also $L |u - k|$."))
        .statement(
            "bound",
            &format!("{} {BOUND}", theorem_2::SETTING),
            composed(trial().witness(small_constant()), printed),
        )
        .fails_by(
            SQUARED_CONSTANT,
            r"The gap is proportional to $L$, but the terms that pay for the complexity of the class carry $L^2$, so
              they fall short when $L$ is small.",
            SURVIVAL,
        )
        .example(
            r"Let the law be uniform on 4096 points at mutual distance 1, so that $\tau = 1/2$, and let the class hold
              $-8$ times the indicator of each proper subset, so that $\kappa = 8$ and $r_* \approx 1/4$. Take
              $\ell(u) = u/4$, $n = 64$ and $t = 3$. For the subset of the points drawn, the gap of $\ell \circ f$ is at
              least $2 (1 - 64/4096) > 1.96$ on every sample, while the bound is below 1.81. The corollary allows this
              with probability $5 e^{-3} \approx 0.25$.",
        )
        .repair(
            "linear in L",
            r"With probability at least $1 - (1 + \max(0, \lceil \log_2(\kappa/\sqrt{r_*}) \rceil)) e^{-t}$, every $f$
              has $E \ell(f) - E_n \ell(f) \le 2 L (\sqrt{\tau t/n} + 2 \sqrt{r_*}) \max(\|f\|_{Lip}, \sqrt{r_*}/2)$.
              This is Lemma 3 and contraction on each set $\|f\|_{Lip} \le 2^k \sqrt{r_*}$.",
            repair(Change::None),
        )
        .mutant("τ/16", repair(Change::Tau(1, 16)))
        .mutant("√r*/4", repair(Change::Complexity(1, 4)))
        .step(
            "level",
            r"For $L > 0$ and $r_* > 0$, the largest solution of $r = 2 L \sqrt{r r_*} + L/n$ is at least $r_*$. That
              is, the right side at $r = r_*$ is at least $r_*$.",
            level().starting_from(json!({ "L": "1/4", "r*": "1/4", "n": 64 })),
        )
        .fails_by(
            SQUARED_CONSTANT,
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
        .fails_by(
            CONSTANT_TERM,
            r"Lemma 11 contracts one function $\ell$, but here the multiplier changes with $f$, and a constant added to
              $\ell$ no longer cancels.",
            r"Our corrected Corollary 5 avoids this step, and the radius of order $n^{-1/2}$ survives.",
        )
        .example(
            r"Let $z$ be a fair coin on $\{0, 1\}$, let the class be $z$ and $2z$, and take $n = r = 1$, so that
              $r_* = 1/16$. With $\ell(u) = |u + 10|$ the rescaled functions are $z + 10$ and $z + 5$. Their Rademacher
              average is $5/2$, against $L \sqrt{r r_*} = 1/4$.",
        )
        .uses("gao/lemma-4", &["bound, positive count"])
        .uses("gao/lemma-11", &["contraction"])
        .uses("gao/lemma-12", &["order 1"])
        .uses("gao/lemma-13", &["bound"])
}

/// The guarantee as printed, where its count is positive, given `L` and `√r*`.
pub fn printed(case: &mut Case, constants: &Constants, lipschitz: &Ratio, root: &Real) -> Outcome<Guarantee> {
    let events = Count::Positive.events(case, "Lκ√(τtn)", &(constants.span() * lipschitz))?;
    let remainder = vec![("4L²r*", 4 * (lipschitz * root).square()), ("2L/n", (2 * lipschitz / constants.n()).into())];
    Ok(Guarantee::new(printed_slope(constants, lipschitz, root), Penalty::Lipschitz, remainder, events))
}

/// Its radius.
pub fn printed_slope(constants: &Constants, lipschitz: &Ratio, root: &Real) -> Summands {
    vec![
        ("2L√(τt/n)", 2 * lipschitz * constants.radius()),
        ("4L²√r*", 4 * lipschitz.pow(2) * root),
        ("2L/(n√r*)", 2 * lipschitz / (constants.n() * root)),
    ]
}

/// The repaired guarantee, given `L` and `√r*`.
pub fn repaired(constants: &Constants, lipschitz: &Ratio, root: &Real) -> Guarantee {
    let slope = vec![("2L√(τt/n)", 2 * lipschitz * constants.radius()), ("4L√r*", 4 * lipschitz * root)];
    let events = Events::shells("κ/√r*", &(&constants.kappa / root)).or_none().plus(1);
    Guarantee::floored(slope, Penalty::Lipschitz, ("√r*/2", root / 2), events)
}

/// The repaired guarantee for a function of the residual `f(x) − y`, given `L` and `√r*`.
///
/// The constants bound the variation in the pair, which is at least 1, so the shells need no floor.
pub fn for_residuals(constants: &Constants, lipschitz: &Ratio, root: &Real) -> Guarantee {
    let slope = repaired(constants, lipschitz, root).slope;
    Guarantee::new(slope, Penalty::Residual, Vec::new(), Events::shells("√(1 + κ²)", &constants.kappa))
}

/// Two multiples of one function, with a kink so far below them that `ℓ` adds a large constant.
fn far_kink() -> Value {
    json!({
        "points": 2, "weights": [1, 1], "class": [{ "f": [0, 1] }, { "f": [0, 2] }], "n": 1, "spacing": [1],
        "√r": 1, "kink": -10,
    })
}

fn composed(trial: Trial, guarantee: fn(&mut Case, &Constants, &Ratio, &Real) -> Outcome<Guarantee>) -> ForAll {
    trial.compares(move |case, setting| {
        let (root, lipschitz) = (setting.root(case)?, case.number("L", "(0, 4]")?);
        let guarantee = guarantee(case, &setting.constants, &lipschitz, &root)?;
        setting.test_scaled(case, &guarantee, &lipschitz)
    })
}

/// The right side of the equation is concave in `r` and positive at 0, so it is above `r` exactly up to the solution.
fn level() -> ForAll {
    for_all(|case| {
        let (lipschitz, fixed_point) = (case.number("L", "(0, 4]")?, case.number("r*", "(0, 1]")?);
        let at_fixed_point = 2 * &lipschitz * &fixed_point + &lipschitz / case.integer("n", 1..=10_000)? as i64;
        Ok(at_least(at_fixed_point, fixed_point).named("2L√(r r*) + L/n at r = r*", "r*"))
    })
}

fn contraction() -> ForAll {
    for_all(|case| {
        let table = finite::varying(case)?;
        let (scale, kink) = (case.number("√r", "(0, 100]")?, case.number("kink", "[-100, 100]")?);
        let norms = table.lipschitz_norms();
        // A localized member is one over its norm, times a number from 0 to √r.
        let root = finite::average_with_zero(&table, norms.clone());
        case.show("√r*, the Rademacher average of 0 and the members over their norms", &root);
        case.show("ℓ(u)", format_args!("|u − k| with k = {kink}, so that L = 1"));
        case.require("r is at least r*", at_most(&root, &scale))?;
        let norms: Vec<Ratio> = norms.iter().filter_map(Real::midpoint).collect();
        let rescaled = table.map(|member, value| (value - &kink).abs() * &scale / (&scale).max(&norms[member]));
        Ok(at_most(rescaled.average(), root * scale).named("the Rademacher average", "L√(r r*)"))
    })
    .instances(100)
}
