//! Lemma 10: symmetrization.

use serde_json::Value;

use super::families::Family;
use super::setting::Class;
use super::subsets::Subsets;
use super::table::ClassTable;
use crate::checks::prelude::*;

pub fn claim() -> Claim {
    Claim::new("gao/lemma-10", "The mean largest gap is at most twice the Rademacher average")
        .method(
            r"Both sides are exact. A table is up to three functions on up to three points, with every sample and every
              sign enumerated. Subsets are the functions $-\kappa 1_S$ under a uniform law on more points than draws, on
              which the factor 2 is nearly attained.",
        )
        .statement(
            "symmetrization",
            r"For any class $H$, $E \sup_H (E h - E_n h) \le 2 \mathrm{Rad}(H)$.",
            bound(ratio(2, 1)).starting_from(sharp()),
        )
        .mutant("factor 1.99", bound(ratio(199, 100)).starting_from(sharp()))
}

fn sharp() -> Value {
    json!({ "family": "subsets", "n": 1, "points": 1000, "κ": 1 })
}

fn bound(factor: Ratio) -> ForAll {
    for_all(move |case| {
        let (gap, average) = if case.choice("family", &[Family::Table, Family::Subsets])? == Family::Table {
            let table = ClassTable::read(case, "[-100, 100]")?;
            (table.mean_largest_gap(), table.average())
        } else {
            let subsets = Subsets::read(case)?;
            subsets.average_formula().into_iter().for_each(|formula| case.closed_form(formula));
            (subsets.mean_largest_gap(), subsets.average())
        };
        Ok(at_most(gap, &factor * average).named("the mean largest gap", "2Rad(H)"))
    })
}
