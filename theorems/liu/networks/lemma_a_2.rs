//! Lemma A.2: the covering number of a ball of matrices in the infinity norm.

use super::balls::{LATTICES, RADII, covering_number};
use crate::checks::prelude::*;

const PRODUCT: &str = r"The ball of matrices is a product of $m$ balls of the $\ell_1$ norm in $R^n$. So the $m$-th
    powers of the two bounds for one unit ball, at the radius $u/r$, enclose its covering number.";

pub fn claim() -> Claim {
    Claim::new("liu/lemma-a.2", "A ball of m × n matrices is covered by (2r/u + 1)^(mn) balls")
        .at("Appendix A, Lemma A.2")
        .method(
            r"The ball is a product of $m$ balls of the $\ell_1$ norm, one for each row, and its norm is the largest of
              theirs. So the $m$-th powers of a lattice packing and a lattice cover of one row enclose its covering
              number, which depends on $u/r$ alone. As in Definition 3.2, a center may lie outside the ball.",
        )
        .statement(
            "upper bound",
            r"The $m \times n$ matrices with $\|W\|_\infty \le r$ have $N(u) \le (2r/u + 1)^{mn}$.",
            upper_bound(|rows, columns| rows * columns),
        )
        .mutant("the exponent m + n", upper_bound(|rows, columns| rows + columns))
        .uses("liu/lemma-a.1", &["upper bound"])
}

fn upper_bound(exponent: fn(i64, i64) -> i64) -> ForAll {
    for_all(move |case| {
        let (rows, columns) = (case.integer("m", 1..=10)? as i64, case.integer("n", 1..=3)?);
        let radius = case.number("u/r", RADII)?;
        let bound = (2 / &radius + 1).pow(exponent(rows, columns as i64));
        case.closed_form(LATTICES);
        case.closed_form(PRODUCT);
        Ok(at_most(covering_number(Norm::L1, columns, &radius).powi(rows), bound).named("N(u)", "(2r/u + 1)^(mn)"))
    })
    .starting_from(json!({ "m": 8, "n": 2, "u/r": "1/12" }))
}
