//! Picks the method by which a sum is bounded, from the norm and the order.

use super::profile::{Choice, Profile, shortened, total};
use super::segment::{Price, Segment};
use super::sum::Separable;
use super::{knapsack, radial};
use crate::bound::curved::branch_and_bound::{Goal, Shortfall};
use crate::bound::inner::problem::Supremum;
use crate::bound::polyhedron::relaxation::add_up;
use crate::bound::region::penalty::Penalty;
use crate::number::{Extended, Interval, Ratio};
use crate::problem::Norm;

impl Separable {
    /// Bounds the supremum of the gain of a move from an origin, less the penalty.
    ///
    /// The result depends on the arguments alone, so the verifier can repeat it.
    pub fn supremum(&self, origin: &[Ratio], penalty: &Penalty, goal: Goal, work: &mut u64) -> Supremum {
        let at_rest = Supremum::at_rest(origin.len());
        let Some((mut profile, segments)) = Profile::new(self, origin, penalty, goal) else {
            return Supremum { bound: Extended::Infinity, shortfall: Some(Shortfall::Singular), ..at_rest };
        };
        let multiplier = Interval::from(&penalty.multiplier).lower();
        match (penalty.norm, penalty.order.finite()) {
            (Norm::Max, None) => add_up_terms(&mut profile, &shortened(&segments, penalty.unit()), Price::FREE),
            (_, Some(_)) if multiplier == 0.0 => add_up_terms(&mut profile, &segments, Price::FREE),
            (Norm::L1, Some(order)) if *order == 1 => add_up_terms(&mut profile, &segments, Price::linear(multiplier)),
            (Norm::L2, Some(order)) if *order == 2 => add_up_terms(&mut profile, &segments, Price::square(multiplier)),
            (Norm::Max, Some(_)) => radial::search(&mut profile, segments),
            (Norm::L2, Some(order)) if *order < 2 => radial::search(&mut profile, segments),
            _ => knapsack::search(&mut profile, segments),
        }
        *work += profile.state.work;
        at_rest.raised_by(profile.state, penalty)
    }
}

/// Where the penalty is a sum over the terms, so is the supremum.
fn add_up_terms(profile: &mut Profile, segments: &[Segment], price: Price) {
    let replies =
        if profile.penalty.is_cap() { profile.ask_within(profile.penalty.unit()) } else { profile.ask_at(price) };
    let bound = add_up(profile.bound(segments, price), total(&replies));
    let choice = Choice { picks: profile.pick(segments, price, f64::INFINITY), replies };
    if bound.is_finite() {
        profile.offer(segments, &choice);
    } else {
        profile.offer_steepest(segments, choice.clone());
        if profile.state.best.is_none() {
            profile.offer(segments, &choice);
        }
    }
    profile.state.shortfall = profile.shortfall;
    profile.state.close(bound);
}
