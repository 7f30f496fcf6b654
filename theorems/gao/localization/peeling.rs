//! The count of shells `⌈log₂ x⌉`, `x = κ √(τtn)`, which can be 0 or negative as printed.

use itertools::Itertools;
use serde_json::Value;

use super::guarantee::{Constants, Events};
use super::setting::Change;
use super::sharp::{far_tail, high_dimension};
use crate::checks::prelude::*;
use crate::theorems::gao::inequalities::below;

/// The span `x` of the guarantees of Section 4.2, as they write it.
pub const SPAN: &str = "κ√(τtn)";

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
    /// One event for each shell, given a span `x` and how it is written.
    pub fn events(self, formula: &str, span: &Real) -> Events {
        let (offset, written) = if self == Count::Repaired { (1, "1 + ") } else { (0, "") };
        Events { formula: format!("⌈log₂({written}{formula})⌉"), count: (span + offset).log2().ceil() }
    }

    /// Stops unless the count applies at this span.
    pub fn require(self, case: &mut Case, span: &Real) -> Outcome<()> {
        if self == Count::Positive { case.require("the count of shells is positive", below(1, span)) } else { Ok(()) }
    }

    /// The events at the span `κ √(τtn)`, on an instance to which the count applies.
    pub fn shells(self, case: &mut Case, constants: &Constants) -> Outcome<Events> {
        let span = constants.span();
        self.require(case, &span)?;
        Ok(self.events(SPAN, &span))
    }
}

/// A false neighbor of a statement: its name, what it gets wrong, and an instance that exposes it.
pub struct Mutant(pub &'static str, pub Change, pub Value);

/// A statement whose probability rests on the count.
pub struct PeelingBound<'a> {
    /// The name of its literal reading; the other parts' names start with it.
    pub name: &'a str,
    pub statement: &'a str,
    /// Whether its repair and its second reading hold only if `Z` is the whole space.
    pub whole_space: bool,
    pub check: fn(Count, Change) -> ForAll,
    /// An instance whose printed chance of failure is 0.
    pub zero_count: Value,
    pub mutants: Vec<Mutant>,
}

impl PeelingBound<'_> {
    /// Adds the statement under both readings, and the repair of the literal one.
    pub fn add_to(self, claim: Claim) -> Claim {
        let (name, check) = (self.name, self.check);
        let opening = if self.whole_space { "On the whole space, the" } else { "The" };
        let starts = || self.mutants.iter().map(|Mutant(_, _, start)| start.clone());
        let repaired =
            starts().chain([self.zero_count.clone()]).fold(check(Count::Repaired, Change::None), ForAll::starting_from);
        let claim = claim
            .reading("the statement is meant for every $t > 0$, as it says")
            .statement(name, self.statement, check(Count::Printed, Change::None).starting_from(self.zero_count.clone()))
            .finding(
                Weight::EdgeCase,
                r"The count $\lceil \log_2(\kappa \sqrt{\tau t n}) \rceil$ is 0 or negative when
                  $\kappa \sqrt{\tau t n} \le 1$, and the statement can then promise certainty.",
                r"The repair adds at most 1 to a positive count, so the radius of order $n^{-1/2}$ survives.",
            )
            .repair(
                &format!("{name}, mended count"),
                &format!(r"{opening} same with $1 + \kappa \sqrt{{\tau t n}}$ under the logarithm."),
                repaired,
            );
        let claim = self
            .with_mutants(claim, Count::Repaired, "mended count")
            .reading("the count of shells is meant to be positive, as the proof of Lemma 4 takes it to be")
            .statement(
                &format!("{name}, positive count"),
                &format!(r"{opening} statement as printed, where $\kappa \sqrt{{\tau t n}} > 1$."),
                starts().fold(check(Count::Positive, Change::None), ForAll::starting_from),
            );
        self.with_mutants(claim, Count::Positive, "positive count").every_reading()
    }

    fn with_mutants(&self, claim: Claim, count: Count, label: &str) -> Claim {
        self.mutants.iter().fold(claim, |claim, Mutant(name, change, start)| {
            claim.mutant(&format!("{name}, {label}"), (self.check)(count, *change).starting_from(start.clone()))
        })
    }
}

/// The two mutants that the linear ball exposes in a localized bound.
pub fn ball_mutants() -> Vec<Mutant> {
    vec![Mutant("τ/16", Change::Tau(1, 16), far_tail()), Mutant("√r*/8", Change::Complexity(1, 8), high_dimension())]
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
        .finding(
            Weight::Slip,
            r"The shell $(2^{-K} r, 2^{1-K} r]$ is left out, so the union bound needs one more event than it counts.",
            "Other shells give the mended count, and nothing else changes.",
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
        let span = Real::from(span);
        count.require(case, &span)?;
        let shells = count.events("x", &span).count;
        let ends = (1..).take_while(|k| Real::integer(*k).is_at_most(&shells)).map(|k| Ratio::dyadic(1, k) - 1);
        let first = Real::smallest(ends.filter(|end| *end >= variation));
        Ok(at_most(first, case.term("2v", 2 * variation) + case.term("1", 1)).named("the first end above v", "2v + 1"))
    })
}
