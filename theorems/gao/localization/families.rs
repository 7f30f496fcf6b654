//! The families of laws and classes on which a guarantee is tested.

use std::fmt;

use super::gaussian::{Ball, Paraboloids, Ripples};
use super::guarantee::Guarantee;
use super::setting::{Change, Setting};
use super::subsets::Subsets;
use super::table::ClassTable;
use crate::checks::prelude::*;

/// A kind of law and class.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Table,
    Subsets,
    Ball,
    Paraboloids,
    Ripples,
}

/// The families that satisfy T₁ and Assumption 1(I).
pub const ORDER_1: &[Family] = &[Family::Table, Family::Ball, Family::Subsets];
/// The families that satisfy T₂ and Assumption 2.
pub const ORDER_2: &[Family] = &[Family::Ball, Family::Paraboloids];

/// How the families of [`ORDER_1`] are described in a claim's method.
pub const ORDER_1_METHOD: &str = r"
    The chance that some member of the class breaks the bound is computed on three families. A table is up to three
    functions on up to three points of the line, with every sample and every sign enumerated. A ball is all linear
    functions of norm at most $B$ under $N(0, s^2 I_d)$, where the chance is a chi-square tail. Subsets are the
    functions $-\kappa 1_S$ under the uniform law on points at mutual distance 1, where it follows from the number of
    distinct draws.";
/// How the families of [`ORDER_2`] are described in a claim's method.
pub const ORDER_2_METHOD: &str = r"
    The law is $N(0, s^2 I)$ on the whole space, since no finite law with two points satisfies $T_2$. A ball is all
    linear functions of norm at most $B$. Paraboloids are $-\hbar \|z\|^2/2$ on each of one or two blocks of $d$
    coordinates. The chance that some member breaks the bound comes from chi-square tails, and the Rademacher averages
    of $F$ and $G$ have closed forms.";

impl fmt::Display for Family {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Family::Table => "table",
            Family::Subsets => "subsets",
            Family::Ball => "ball",
            Family::Paraboloids => "paraboloids",
            Family::Ripples => "ripples",
        })
    }
}

/// Reads a setting from one of some families.
pub fn read_setting(case: &mut Case, families: &[Family], change: Change) -> Outcome<Setting> {
    let setting = match case.choice("family", families)? {
        Family::Table => ClassTable::setting(case),
        Family::Subsets => Subsets::setting(case),
        Family::Ball => Ball::setting(case),
        Family::Paraboloids => Paraboloids::setting(case),
        Family::Ripples => Ripples::setting(case),
    };
    Ok(setting?.changed(change))
}

/// The statement that a guarantee holds in every setting of some families.
pub fn holds(
    families: &'static [Family],
    change: Change,
    guarantee: impl Fn(&mut Case, &Setting) -> Outcome<Guarantee> + Send + Sync + 'static,
) -> ForAll {
    let evaluate = move |case: &mut Case| {
        let setting = read_setting(case, families, change)?;
        let guarantee = guarantee(case, &setting)?;
        Ok(setting.test(case, &guarantee))
    };
    for_all(evaluate)
}
