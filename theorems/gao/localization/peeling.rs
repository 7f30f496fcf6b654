//! The count of shells `⌈log₂ x⌉`, `x = κ √(τtn)`, which can be 0 or negative as printed.

use itertools::Itertools;
use serde_json::Value;

use crate::checks::prelude::*;
use crate::theorems::gao::causes::{Explained, MISSING_SHELL, NO_SHELLS};
use crate::theorems::gao::classes::catalogue::{Hypothesis, under};
use crate::theorems::gao::classes::guarantee::{Constants, Events, Guarantee};
use crate::theorems::gao::classes::setting::{Change, Setting};
use crate::theorems::gao::inequalities::below;

/// A way to count the shells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Count {
    /// `⌈log₂ x⌉`, whatever its sign.
    Printed,
    /// `⌈log₂ x⌉`, only where it is positive.
    Positive,
    /// `⌈log₂(1 + x)⌉`.
    Repaired,
}

impl Count {
    /// One event for each shell, given a span `x` and how it is written. Stops unless the count applies at this span.
    pub fn events(self, case: &mut Case, formula: &str, span: &Real) -> Outcome<Events> {
        match self {
            Count::Printed => {}
            Count::Positive => case.require("the count of shells is positive", below(1, span))?,
            Count::Repaired => return Ok(Events::shells(&format!("1 + {formula}"), &(span + 1))),
        }
        Ok(Events::shells(formula, span))
    }

    /// The events at the span `κ √(τtn)`.
    pub fn shells(self, case: &mut Case, constants: &Constants) -> Outcome<Events> {
        self.events(case, "κ√(τtn)", &constants.span())
    }
}

/// A statement whose probability rests on the count.
pub struct PeelingBound<'a> {
    pub statement: &'a str,
    pub hypotheses: &'static [Hypothesis],
    /// Its guarantee, given the count.
    pub guarantee: fn(&mut Case, &Setting, Events) -> Outcome<Guarantee>,
    /// Its false neighbors, each with what it gets wrong.
    pub mutants: &'a [(&'a str, Change)],
    /// An instance whose printed chance of failure is 0.
    pub without_shells: Value,
}

impl PeelingBound<'_> {
    /// Adds the statement where the count is positive, as a count is, and the remark on where it is not.
    pub fn add_to(self, claim: Claim) -> Claim {
        let guarantee = self.guarantee;
        let counted = |count: Count| {
            move |case: &mut Case, setting: &Setting| {
                let shells = count.shells(case, &setting.constants)?;
                guarantee(case, setting, shells)
            }
        };
        let check = |change| under(self.hypotheses).with(change).holds(counted(Count::Positive));
        let statement = format!("{} The count under the ceiling is taken to be positive.", self.statement);
        let claim = claim.statement("bound, positive count", &statement, check(Change::None));
        let claim = self.mutants.iter().fold(claim, |claim, (name, change)| claim.mutant(name, check(*change)));
        let everywhere = under(self.hypotheses).witness(self.without_shells).holds(counted(Count::Printed));
        without_shells(claim.remark(
            "bound",
            &format!("{} Here the count may be 0 or negative.", self.statement),
            everywhere,
        ))
    }
}

/// Gives the last remark the finding on a count that is not positive.
pub fn without_shells(claim: Claim) -> Claim {
    claim.fails_by(
        NO_SHELLS,
        r"The count $\lceil \log_2(\kappa \sqrt{\tau t n}) \rceil$ is 0 or negative when $\kappa \sqrt{\tau t n} \le 1$,
          and the statement would then promise certainty. The proof of Lemma 4 takes it to be positive.",
        r"Nothing is affected: in this corner no peeling is needed, and the count can be replaced by 1.",
    )
}

/// Adds the step that the shells cover the class, with its repair.
pub fn with_shells(claim: Claim) -> Claim {
    claim
        .step(
            "shells",
            r"Let $K \ge 1$, and let $r$ be the largest variation in the class, which is a Lipschitz norm at order 1 and
              a gradient norm at order 2. Each member's variation lies in $(2^{-k} r, 2^{1-k} r]$ for some
              $1 \le k \le K - 1$, or is at most $2^{-K} r$.",
            printed_shells().starting_from(json!({ "K": 3, "variation over r": "3/16" })),
        )
        .fails_by(
            MISSING_SHELL,
            r"The shell $(2^{-K} r, 2^{1-K} r]$ is left out, so the union bound needs one more event than it counts.",
            r"Other shells give the count $\lceil \log_2(1 + \kappa \sqrt{\tau t n}) \rceil$, and nothing else
              changes.",
        )
        .example(
            r"With $K = 3$ and the largest variation $r = 1$, the sets of the proof hold the variations in $(1/2, 1]$,
              $(1/4, 1/2]$ and $[0, 1/8]$. A member of variation $3/16$ is in none of them.",
        )
        .repair(
            "other shells",
            r"Measure variations in units of $1/\sqrt{\tau t n}$, so that they run up to $x = \kappa \sqrt{\tau t n}$.
              Each variation $v$ is at most one of the ends $2^k - 1$, $1 \le k \le \lceil \log_2(1 + x) \rceil$, and
              the first such end is at most $2v + 1$.",
            repaired_shells(Count::Repaired),
        )
        .mutant(
            "other shells, printed count",
            repaired_shells(Count::Positive).starting_from(json!({ "x": 4, "v": 4 })),
        )
}

fn printed_shells() -> ForAll {
    for_all(|case| {
        let (count, share) = (case.integer("K", 1..=12)? as isize, case.number("variation over r", "[0, 1]")?);
        let end = |k: isize| Ratio::dyadic(1, -k);
        let shells = (1..count).filter(|k| end(*k) < share && share <= end(k - 1)).count();
        let sets = (1..count).format_with(", ", |k, write| write(&format_args!("({}, {}]", end(k), end(k - 1))));
        case.show("the shells, in units of r", sets);
        case.show("the last set", format_args!("[0, {}]", end(count)));
        let holders = shells + usize::from(share <= end(count));
        Ok(at_least(Real::integer(holders), 1).named("the number of sets that hold the member", "the number needed"))
    })
}

fn repaired_shells(count: Count) -> ForAll {
    for_all(move |case| {
        let span = case.number("x", "(0, 1000]")?;
        let variation = case.number("v", Range::closed(0, &span))?;
        let shells = count.events(case, "x", &span.into())?.count;
        let ends = (1..).take_while(|k| Real::integer(*k).is_at_most(&shells)).map(|k| Ratio::dyadic(1, k) - 1);
        let first = Real::smallest(ends.filter(|end| *end >= variation));
        Ok(at_most(first, case.term("2v", 2 * variation) + case.term("1", 1)).named("the first end above v", "2v + 1"))
    })
    .starting_from(json!({ "x": 1000, "v": "1/1000" }))
    .starting_from(json!({ "x": 1000, "v": 256 }))
    .instances(60)
}
