//! The closed forms of a family, so that they can be compared with brute force.

use super::catalogue;
use super::guarantee::{Bound, Penalty};
use super::setting::Degree;
use crate::checks::prelude::*;

/// Enclosures for one class under one law.
#[derive(Clone, Debug)]
pub struct Formulas {
    /// The probability that the largest gap exceeds the instance's `gap`.
    pub tail: Real,
    /// The Rademacher average of the members.
    pub average: Real,
    /// A bound on that of 0 and the members.
    pub reach: Real,
    /// The largest root mean square of a member's gradient.
    pub gradient: Real,
    /// The Rademacher average of the normalized squared gradients.
    pub gradient_average: Real,
}

/// Reads a `family` of the catalogue, its variables and a `gap`.
pub fn formulas(case: &mut Case) -> Outcome<Formulas> {
    let (profile, remainder) = (catalogue::read(case, &[])?, case.number("gap", "(0, inf)")?.into());
    let bound = Bound { penalty: Penalty::None, slope: Real::ZERO, floor: Real::ZERO, remainder };
    Ok(Formulas {
        tail: profile.failure(case, Degree::One, &bound)?,
        average: profile.average,
        reach: profile.reach,
        gradient: profile.gradient,
        gradient_average: profile.gradient_average,
    })
}
