//! Lemma A.8: Dudley's entropy integral.

use super::constants::MEAN_OF_SIGNS;
use crate::checks::prelude::*;
use crate::stats::rademacher;

const CELLS: &str = r"The class takes the values $\pm 1$ freely on $k$ cells with $n/k$ draws each, so $B = 1$ and
    its Rademacher average is $\mu_{n/k}$. Its covering number $N(u)$ is $2^k$ for $u < 1/\sqrt k$, and between 2 and
    $2^k$ for larger $u < 1$. The infimum over $\eta$ in $[0, 1]$ is $\int_0^1 \min(4, 12 \sqrt{\log N(u)/n})\, du$.";

pub fn claim() -> Claim {
    Claim::new("liu/lemma-a.8", "The entropy integral bounds the Rademacher average")
        .at("Appendix A, Lemma A.8")
        .method(
            r"The paper restates this lemma from Srebro and Sridharan. The class takes the values $\pm B$ freely on
              $k$ cells that share the sample equally, so its average is a binomial sum. Both sides are proportional
              to $B$, which is 1. Its covering number is $2^k$ below $1/\sqrt k$, and from 2 to $2^k$ up to 1. The
              best $\eta$ in $[0, B]$ cuts the integrand off at 4. A bound of $B$ or more says nothing.",
        )
        .statement(
            "bound",
            r"If $\|f\|_{2,n} \le B$ on the class, its Rademacher average is at most
              $\inf_\eta \{4\eta + 12 \int_\eta^B \sqrt{\log \mathcal{N}(u)/n}\, du\}$.",
            dudley(12.into(), ratio(1, 2)),
        )
        .mutant("0.85 for 12", dudley(ratio(17, 20), ratio(1, 2)))
        .mutant("1/n for its root", dudley(12.into(), Ratio::ONE))
}

fn dudley(constant: Ratio, power: Ratio) -> ForAll {
    for_all(move |case| {
        let (cells, share) = (case.integer("k", 1..=32)?, case.integer("draws a cell", 1..=2000)?);
        let size = Real::integer(cells * share);
        case.closed_form(MEAN_OF_SIGNS);
        case.closed_form(CELLS);
        // The best η depends on both terms, so each is named by its coefficient, inside the infimum.
        let (cutoff, constant) = (case.term("4η", 4), case.term("12 ∫ √(log N(u)/n) du", &constant));
        let height = |doublings: usize| {
            (&constant * (Real::integer(doublings) * Real::from(2).ln()).sqrt() / size.pow(&power)).min(&cutoff)
        };
        let separation = Real::integer(cells).sqrt().recip();
        let bound = &separation * height(cells) + (1 - separation) * height(1).hull(&height(cells));
        let says_nothing = Real::ONE.is_at_most(&bound);
        let sides = at_most(rademacher::of_two_signs(share), bound).trivial_if(says_nothing);
        Ok(sides.named("the Rademacher average", "inf {4η + 12 ∫ √(log N(u)/n) du}"))
    })
    .starting_from(json!({ "k": 1, "draws a cell": 400 }))
}
