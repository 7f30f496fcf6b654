//! Lemma 10: symmetrization, on a class too large for its claim file.

use crate::checks::prelude::*;
use crate::theorems::gao::classes::subsets::Subsets;
use crate::theorems::stated::stated_within;

pub fn claim() -> Claim {
    stated_within("gao/lemma-10", include_str!("lemma-10.toml"), 150_000)
        .statement(
            "symmetrization, many points",
            r"It holds for the functions $-\kappa 1_S$ under a uniform law on more points than there are draws.",
            bound(ratio(2, 1)),
        )
        .mutant("factor 1.99", bound(ratio(199, 100)))
}

fn bound(factor: Ratio) -> ForAll {
    for_all(move |case| {
        let subsets = Subsets::read(case)?;
        Ok(at_most(subsets.mean_largest_gap(), &factor * subsets.average()).named("the mean largest gap", "2Rad(H)"))
    })
    .starting_from(json!({ "n": 1, "points": 1000, "κ": 1 }))
    .instances(30)
}
