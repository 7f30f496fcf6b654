//! Lemma A.1: the volume bounds on the covering number of a unit ball.

use super::balls::{LATTICES, RADII, covering_number};
use crate::checks::prelude::*;

pub fn claim() -> Claim {
    Claim::new("liu/lemma-a.1", "The covering number of a unit ball is between (1/u)^d and (2/u + 1)^d")
        .at("Appendix A, Lemma A.1")
        .method(
            r"The paper restates this lemma from Wainwright's High-Dimensional Statistics. The covering number is
              enclosed between the sizes of a packing and of a cover, both on cubic lattices. The upper bound is
              tested in the maximum, $\ell_1$ and Euclidean norms. The lower bound is tested in the maximum norm only,
              where the two sizes meet; in the others the packings fall short of the volume bound.",
        )
        .statement("lower bound", r"The unit ball of a norm on $R^d$ has $N(u) \ge (1/u)^d$.", lower_bound(Ratio::ONE))
        .mutant("1.1 times the lower bound", lower_bound(ratio(11, 10)))
        .statement(
            "upper bound",
            r"The unit ball of a norm on $R^d$ has $N(u) \le (2/u + 1)^d$.",
            upper_bound(|u, d| (2 / u + 1).pow(d)),
        )
        .mutant("(1/u)^d as an upper bound", upper_bound(|u, d| u.pow(-d)))
        .mutant("the exponent d − 1", upper_bound(|u, d| (2 / u + 1).pow(d - 1)))
}

fn lower_bound(factor: Ratio) -> ForAll {
    for_all(move |case| {
        let (dimension, radius) = (case.integer("d", 1..=3)?, case.number("u", "[1/12, 2]")?);
        case.closed_form(LATTICES);
        let bound = &factor * radius.pow(-(dimension as i64));
        Ok(at_least(covering_number(Norm::Max, dimension, &radius), bound).named("N(u)", "(1/u)^d"))
    })
    .starting_from(json!({ "d": 2, "u": "1/4" }))
}

fn upper_bound(bound: fn(&Ratio, i64) -> Ratio) -> ForAll {
    for_all(move |case| {
        let norm = case.choice("norm", &Norm::ALL)?;
        let (dimension, radius) = (case.integer("d", 1..=3)?, case.number("u", RADII)?);
        case.closed_form(LATTICES);
        Ok(at_most(covering_number(norm, dimension, &radius), bound(&radius, dimension as i64))
            .named("N(u)", "(2/u + 1)^d"))
    })
    .starting_from(json!({ "norm": "max", "d": 2, "u": "2/11" }))
}
