//! Lemma 13: the fixed point of a root.

use crate::checks::prelude::*;

const SOLUTION: &str = r"For $A, B > 0$, the largest solution of $B \sqrt{r} + A = r$ is $(B + \sqrt{B^2 + 4A})^2/4$.";

pub fn claim() -> Claim {
    let sharp = || json!({ "A": "1/1000", "B": 1 });
    Claim::new("gao/lemma-13", "The largest solution of B √r + A = r is at most 2A + B²")
        .method(r"The equation is a quadratic in $\sqrt{r}$, whose larger root is enclosed at rational $A$ and $B$.")
        .statement(
            "bound",
            r"For $A, B > 0$, the largest solution of $B \sqrt{r} + A = r$ is at most $2A + B^2$.",
            bound(ratio(2, 1)).starting_from(sharp()),
        )
        .mutant("1.99 A", bound(ratio(199, 100)).starting_from(sharp()))
}

/// The largest `r` with `factor · √r + constant = r`, for positive terms.
pub fn largest_solution(case: &mut Case, constant: &Ratio, factor: &Real) -> Real {
    case.closed_form(SOLUTION);
    ((factor + (factor.square() + 4 * constant).sqrt()) / 2).square()
}

fn bound(multiple: Ratio) -> ForAll {
    for_all(move |case| {
        let (a, b) = (case.number("A", "(0, inf)")?, Real::from(case.number("B", "(0, inf)")?));
        let solution = largest_solution(case, &a, &b);
        let bound = case.term("2A", &multiple * a) + case.term("B²", b.square());
        Ok(at_most(solution, bound).named("the solution", "2A + B²"))
    })
}
