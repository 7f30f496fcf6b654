//! The bounds by covering: the classes whose covers are small only because they follow the sample, and the repair.

use itertools::Itertools;
use serde_json::Value;

use crate::checks::prelude::*;
use crate::theorems::families::classes::ClassTable;
use crate::theorems::gao::classes::catalogue::{Hypothesis, under};
use crate::theorems::gao::classes::guarantee::{Constants, Events, Guarantee, Penalty};
use crate::theorems::gao::classes::linear::Cube;
use crate::theorems::gao::classes::setting::{Change, Degree, Profile};
use crate::theorems::gao::classes::{finite, sharp};

/// Why a cover in the printed norm fails.
pub const CAUSE: &str = "The norm of the cover depends on the sample, so its centers are chosen after the draws, and \
    the union bound over them does not apply.";

/// What is left of Section 4.1.
pub const SURVIVAL: &str = r"The radius of order $n^{-1/2}$ survives for classes with a small cover that is fixed
    before sampling, and Section 4.2 does not use covers.";

/// How the repairs' covering numbers are found, for the method of a claim.
pub const FIXED_COVERS: &str = r"In a repair $N$ is computed: greedily for a table, and by formula for the other
    families, among them an infinite class with a cover of $2d$ members. Where $N$ is infinite the bound says nothing.";

const CUBE_COVER: &str = r"With $B = 1/n$, any two members are within $1/(n\sqrt{3})$ in $L^1(P)$, and a member's value
    at each sample point lies in one of $\lceil\sqrt{d}\rceil$ cells of width $1/n$. So
    $N \le \lceil\sqrt{d}\rceil^n$ for every sample.";

/// The shape that Lemma 8 and Corollary 2 share. `slack` over `n` pays for the distance to a center.
fn guarantee(constants: &Constants, penalty: Penalty, slack: (&'static str, i64), cover: &Real) -> Guarantee {
    let mut remainder = vec![(slack.0, (slack.1 / constants.n()).into())];
    if penalty == Penalty::Gradient {
        remainder.push(("ħτt/n", constants.curvature()));
    }
    Guarantee::new(vec![("√(τt/n)", constants.radius())], penalty, remainder, Events::new("N", cover))
}

/// The repaired bound, with a cover in the supremum norm.
pub fn fixed(hypotheses: &'static [Hypothesis], penalty: Penalty, change: Change) -> ForAll {
    let trial = under(hypotheses).with(change);
    trial.holds(move |_, setting| Ok(guarantee(&setting.constants, penalty, ("4/n", 4), &setting.profile.cover)))
}

/// The printed bound at order 1, on negated coordinates.
pub fn on_coordinates(penalty: Penalty) -> ForAll {
    for_all(move |case| {
        let table = finite::coordinates(case)?;
        let cover = largest_sample_cover(case, &table);
        let setting = finite::profile(case, table, None)?.at(case, Degree::One)?;
        setting.test(case, &guarantee(&setting.constants, penalty, ("2/n", 2), &cover))
    })
    .starting_from(sharp::coordinates())
}

/// An instance of format 1 gives the radius and not the level, which is `nρ²/τ` with `τ = 1/2`.
pub fn from_format_1(old: &Value) -> Option<Value> {
    let number = |name: &str| old[name].as_str()?.parse::<Ratio>().ok();
    let level = 2 * number("n")? * number("radius")?.pow(2);
    Some(json!({ "unit vectors": old["unit vectors"], "n": old["n"], "h": old["h"], "t": level }))
}

/// A bound on the covering number at radius `1/n` in the printed norm that holds for every sample.
pub fn largest_sample_cover(case: &mut Case, table: &ClassTable) -> Real {
    let reach = 1 / Ratio::integer(table.size);
    let mean = |weights: &[Ratio], values: &[Ratio]| weights.iter().zip(values).map(|(w, v)| w * v).sum::<Ratio>();
    let for_sample = |(counts, _): (Vec<usize>, Ratio)| {
        let empirical = counts.into_iter().map(|count| Ratio::integer(count) * &reach).collect_vec();
        let laws = [table.law.weights(), &empirical];
        table.cover(|differences| laws.iter().all(|weights| mean(weights, differences) <= reach))
    };
    let count = table.sample().outcomes().into_iter().map(for_sample).max().unwrap_or(table.rows.len());
    case.show("the size of a cover, whatever the sample", count);
    Real::integer(count)
}

/// The printed bound at order 2, on linear losses over a cube of high dimension.
pub fn on_a_cube(penalty: Penalty) -> ForAll {
    for_all(move |case| {
        let (size, dimension) = (case.integer("n", 1..=100)?, case.integer("d", 1..=100_000)?);
        let cube = Cube { dimension, size, norm: 1 / Ratio::integer(size), is_centered: true }.profile(case)?;
        let setting = Profile { smoothness: case.number("hbar", "(0, 1]")?.into(), ..cube }.at(case, Degree::Two)?;
        case.closed_form(CUBE_COVER);
        let cover = Real::integer(dimension).sqrt().ceil().powi(size as i64);
        setting.test(case, &guarantee(&setting.constants, penalty, ("2/n", 2), &cover))
    })
    .starting_from(json!({ "n": 100, "d": 20_000, "t": 510, "hbar": "1/1000000" }))
}
