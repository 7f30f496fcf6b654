//! `inf` and `sup` over an interval, enclosed from both sides.
//!
//! A term that is a formula in the bound name goes to the solver for maxima, with its certificate. Any other is
//! evaluated at some points, the least of which bounds the infimum from above. Each gap between them is bounded from
//! below: by secants if the term's form shows it to be convex, and otherwise by evaluating the term on the whole gap.
//! Any points give a valid enclosure, so they are all that a certificate holds.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde_json::{Value, json};

use super::curvature::Curvature;
use super::evaluate::{Evaluated, Evaluator, Halt, Slot, unknown};
use super::ranges::Ends;
use super::secants::{self, Probe};
use super::value::Bound;
use crate::checks::Stop;
use crate::expr::syntax::Syntax;
use crate::expr::{Expr, Scope};
use crate::number::{Extended, Range, Ratio, Real, ratio};
use crate::problem::continuous::{self, Domain, Maximum};

/// The most points tried for a convex term, and for any other. No certificate has more.
const MAX_PROBES: [usize; 2] = [90, 40];
/// How many points of a convex term are kept on either side of the least.
const KEPT: usize = 3;

/// A number as a function of another.
pub type Objective<'s, 'a, 'o> = &'s dyn Fn(&mut Evaluator<'a, 'o>, Expr) -> Evaluated<Real>;

/// The infimum of an objective, and what is known of it so far.
struct Infimum<'s, 'a, 'o> {
    objective: Objective<'s, 'a, 'o>,
    ends: Ends,
    curvature: Curvature,
    probes: Vec<Probe>,
    /// The term's lower bound on each gap that it was evaluated on.
    cells: BTreeMap<[Extended; 2], Extended>,
}

/// A stretch between two probes, or between one and an end of the range.
struct Gap {
    ends: [Extended; 2],
    floor: Extended,
    /// Where the floor is reached, if that is known.
    lowest: Option<Ratio>,
}

impl<'a, 'o> Evaluator<'a, 'o> {
    pub fn extremum(&mut self, call: &Syntax, index: usize, range: &Syntax, is_supremum: bool) -> Evaluated<Expr> {
        let (ends, body, sign) = (self.ends(range)?, &call.children()[1], if is_supremum { -1 } else { 1 });
        if ends.outer.is_empty() {
            return self.term(Real::INFINITY * sign);
        } else if ends.inner.is_empty() {
            return Err(self.out_of_reach("its range may be empty. Try rational ends"));
        } else if self.oracle.is_none() {
            return self.term(unknown());
        }
        let tolerance = self.oracle.as_ref().and_then(|oracle| oracle.tolerance());
        let is_narrow = |value: &Real| {
            tolerance.is_none_or(|tolerance| {
                value.is_infinite()
                    || value.is_finite() && value.width() <= 8.0 * tolerance * value.to_f64().abs() + 1e-12
            })
        };
        if self.stored_extremum(call).is_none()
            && ends.inner == ends.outer
            && let Some(value) =
                self.of_formula(call, sign, std::slice::from_ref(&ends.outer), |names| Bound::Term(names[0].clone()))?
            && is_narrow(&value)
        {
            return self.term(value * sign);
        }
        let is_bounded = ends.outer.lower().finite().and(ends.outer.upper().finite()).is_some();
        let curvature = self.curvature(body, index, range).times(sign > 0);
        let value = self.infimum(call, ends, curvature, &|evaluator, variable| {
            Ok(evaluator.with_bound(index, Bound::Term(variable), |evaluator| evaluator.number(body))? * sign)
        })?;
        if curvature != Curvature::Convex {
            self.obstacle = Some(format!(
                "its form does not show it to be {}, so its range was subdivided. Try a claim with some slack{}",
                if is_supremum { "concave" } else { "convex" },
                if is_bounded { "" } else { ", on a bounded range" }
            ));
        }
        self.term(value * sign)
    }

    /// What a certificate calls the extremum of a call. A search keeps no certificate, and so needs no name.
    fn extremum_problem(&self, call: &Syntax) -> Option<Value> {
        (!self.is_search()).then(|| json!({ "kind": "extremum", "term": call.to_string(), "given": self.given() }))
    }

    fn stored_extremum(&self, call: &Syntax) -> Option<&'o Value> {
        let problem = self.extremum_problem(call)?;
        self.oracle.as_ref()?.stored().iter().find(|stored| stored["problem"] == problem)
    }

    /// The infimum of an objective over a range that is not empty, on behalf of a call.
    pub fn infimum(
        &mut self,
        call: &Syntax,
        ends: Ends,
        curvature: Curvature,
        objective: Objective<'_, 'a, 'o>,
    ) -> Evaluated<Real> {
        let mut infimum = Infimum { objective, ends, curvature, probes: Vec::new(), cells: BTreeMap::new() };
        if self.is_replay() {
            let points = stored_points(self.stored_extremum(call), &infimum.ends.inner).ok_or_else(|| {
                Stop::Malformed(format!("no valid certificate gives the points at which to evaluate `{call}`"))
            })?;
            points.into_iter().try_for_each(|point| self.probe(&mut infimum, point))?;
        } else if let Some(problem) = self.extremum_problem(call) {
            self.uncertified(|evaluator| evaluator.narrow(&mut infimum))?;
            let points = infimum.probes.drain(..).map(|(point, _)| point).collect_vec();
            self.oracle.iter_mut().for_each(|oracle| oracle.keep(json!({ "problem": problem, "points": points })));
            infimum.cells.clear();
            points.into_iter().try_for_each(|point| self.probe(&mut infimum, point))?;
        } else {
            self.narrow(&mut infimum)?;
        }
        let floor = self.gaps(&mut infimum)?.into_iter().map(|gap| gap.floor).min();
        let (point, least) = &infimum.probes[infimum.least()];
        let floor = infimum.probes.iter().map(|(_, value)| value.lower().clone()).chain(floor).min();
        let value = Real::between(floor.expect("there is a probe"), least.upper().clone());
        self.show(format!("the best point tried for {call}"), Real::from(point));
        self.oracle.iter_mut().for_each(|oracle| oracle.allow_for(&value));
        Ok(value)
    }

    /// The infimum of `sign` times a binder's term by the solver for maxima, if that term is a formula.
    ///
    /// There is one number for each range, from which `bound` makes the value of the bound name.
    pub fn of_formula(
        &mut self,
        call: &Syntax,
        sign: i64,
        ranges: &[Range],
        bound: impl FnOnce(Vec<Expr>) -> Bound,
    ) -> Evaluated<Option<Real>> {
        let (assertion, body) = (self.assertion, &call.children()[1]);
        let is_solved = |term: &&Syntax| {
            (assertion.calls_a_solver(term) || assertion.is_estimate(term)) && assertion.free(term) != 0
        };
        let Some((index, _)) = assertion.bound_by(call).filter(|_| !assertion.subterms([body]).iter().any(is_solved))
        else {
            return Ok(None);
        };
        let (mark, ends) = (self.mark(), ranges.iter().map(|range| (range.lower().clone(), range.upper().clone())));
        let names = ends.clone().map(|(lower, upper)| self.slot(Slot::Number(Real::between(lower, upper)))).collect();
        let axes = self.dimension() + mark..self.dimension() + self.mark();
        let term = self.with_bound(index, bound(names), |evaluator| evaluator.lower(body));
        let term = unless_unknown(term)?.filter(|term| self.slots_of(term).all(|(index, _)| axes.contains(&index)));
        self.release(mark);
        let Some(term) = term else { return Ok(None) };
        // Where it is defined a formula is continuous, so open ends change nothing.
        let renamed = (0..term.dimension()).map(|axis| Expr::coordinate(axis.saturating_sub(axes.start)));
        let function = -sign * term.substitute(&renamed.collect_vec());
        let domain = Domain::new(ends.map(|(lower, upper)| continuous::Range::between(lower, upper)).collect());
        Ok(unless_unknown(self.optimum(Maximum { function, domain }))?.map(|value| -value))
    }

    /// The objective at a number, or on an enclosure.
    fn at_value(&mut self, infimum: &Infimum<'_, 'a, 'o>, value: Real) -> Evaluated<Real> {
        let mark = self.mark();
        let variable = self.term(value)?;
        let value = (infimum.objective)(self, variable);
        self.release(mark);
        value
    }

    fn probe(&mut self, infimum: &mut Infimum<'_, 'a, 'o>, point: Ratio) -> Evaluated<()> {
        if let Err(place) = infimum.probes.binary_search_by(|(other, _)| other.cmp(&point)) {
            let value = self.at_value(infimum, Real::from(&point))?;
            infimum.probes.insert(place, (point, value));
        }
        Ok(())
    }

    fn gaps(&mut self, infimum: &mut Infimum<'_, 'a, 'o>) -> Evaluated<Vec<Gap>> {
        let (outer, points) =
            (&infimum.ends.outer, infimum.probes.iter().map(|(point, _)| Extended::from(point.clone())));
        let corners = [outer.lower().clone()].into_iter().chain(points).chain([outer.upper().clone()]).collect_vec();
        let mut gaps = Vec::new();
        for (place, ends) in corners.windows(2).enumerate().filter(|(_, ends)| ends[0] < ends[1]) {
            let (ends, (before, after)) = ([ends[0].clone(), ends[1].clone()], infimum.probes.split_at(place));
            let (floor, lowest) = match (infimum.curvature, before.last().zip(after.first())) {
                (Curvature::Convex | Curvature::Affine | Curvature::Constant, _) => {
                    secants::floor(before, after, &ends[0], &ends[1])
                }
                (Curvature::Concave, Some(((_, a), (_, b)))) => (a.min(b).lower().clone(), None),
                _ if let Some(floor) = infimum.cells.get(&ends) => (floor.clone(), None),
                _ => {
                    let value =
                        unless_unknown(self.at_value(infimum, Real::between(ends[0].clone(), ends[1].clone())))?;
                    let floor = value.unwrap_or_else(unknown).lower().clone();
                    infimum.cells.insert(ends.clone(), floor.clone());
                    (floor, None)
                }
            };
            gaps.push(Gap { ends, floor, lowest });
        }
        self.charge(8 * gaps.len() as u64);
        Ok(gaps)
    }

    /// Splits the gap with the lowest floor until that floor meets the least value. This only chooses the points.
    fn narrow(&mut self, infimum: &mut Infimum<'_, 'a, 'o>) -> Evaluated<()> {
        let tolerance = self.oracle.as_ref().and_then(|oracle| oracle.tolerance()).unwrap_or(1e-3);
        first_points(&infimum.ends.inner).into_iter().try_for_each(|point| self.probe(infimum, point))?;
        let sizes = infimum.probes.iter().filter(|(_, value)| value.is_finite()).map(|(_, value)| value.to_f64().abs());
        let (negligible, is_convex) = (1e-13 * sizes.fold(0.0, f64::max), infimum.curvature.is_convex());
        for round in infimum.probes.len()..MAX_PROBES[usize::from(!is_convex)] {
            let lowest = self.gaps(infimum)?.into_iter().min_set_by(|a, b| a.floor.cmp(&b.floor));
            let Some(gap) = lowest.get(round % lowest.len().max(1)) else { break };
            let least = &infimum.probes[infimum.least()].1;
            let allowed = tolerance * least.to_f64().abs() + 3.0 * least.width() + negligible;
            let left_open = Real::between(gap.floor.clone().min(least.upper().clone()), least.upper().clone());
            if gap.floor >= *least.upper() || least.is_finite() && left_open.width() <= allowed {
                break;
            }
            let Some(point) = split(gap, least.exact().is_some()).filter(|point| infimum.ends.inner.contains(point))
            else {
                break;
            };
            self.probe(infimum, point)?;
            if is_convex && infimum.probes.iter().any(|(_, value)| value.is_finite()) {
                let best = infimum.least();
                infimum.probes.truncate(best + KEPT + 1);
                infimum.probes.drain(..best.saturating_sub(KEPT));
            }
        }
        Ok(())
    }
}

impl Infimum<'_, '_, '_> {
    /// The index of the probe with the least upper bound.
    fn least(&self) -> usize {
        self.probes.iter().position_min_by_key(|(_, value)| value.upper()).expect("there is a probe")
    }
}

/// None where a term has no enclosure, or may be undefined.
fn unless_unknown<T>(outcome: Evaluated<T>) -> Evaluated<Option<T>> {
    match outcome {
        Err(Halt::OutOfReach | Halt::Stop(Stop::Undefined(_))) => Ok(None),
        other => other.map(Some),
    }
}

fn stored_points(stored: Option<&Value>, range: &Range) -> Option<Vec<Ratio>> {
    let stored = stored?.as_object().filter(|keys| keys.len() == 2)?;
    let points: Vec<Ratio> = serde_json::from_value(stored.get("points")?.clone()).ok()?;
    ((1..=MAX_PROBES[0]).contains(&points.len()) && points.iter().all(|point| range.contains(point))).then_some(points)
}

fn first_points(range: &Range) -> Vec<Ratio> {
    let points = match (range.lower().finite(), range.upper().finite()) {
        (Some(lower), Some(upper)) => [0, 1, 2, 3].map(|thirds| lower + (upper - lower) * ratio(thirds, 3)),
        (Some(lower), None) => [0, 1, 2, 4].map(|step| lower + step),
        (None, Some(upper)) => [0, 1, 2, 4].map(|step| upper - step),
        (None, None) => [-1, 0, 1, 2].map(Ratio::from),
    };
    points.into_iter().filter(|point| range.contains(point)).collect()
}

/// A simple point well inside a gap. Where the values are exact, the secants cross at the very kink of a broken line.
fn split(gap: &Gap, is_exact: bool) -> Option<Ratio> {
    const SHORT: usize = 120;
    let farther = |from: &Ratio| 4 * (from.abs() + 1);
    let point = match (gap.ends[0].finite(), gap.ends[1].finite()) {
        (Some(start), Some(end)) => {
            let step = (end - start) / 16;
            let middle = gap.lowest.clone().unwrap_or_else(|| (start + end) / 2);
            if is_exact && middle.size() < SHORT && gap.lowest.is_some() && middle != *start {
                return Some(middle);
            }
            let middle = middle.clamp(start + 2 * &step, end - 2 * &step);
            let slack = if gap.lowest.is_some() { step / 8 } else { 2 * step };
            Ratio::simplest_between(&(&middle - &slack), &(middle + slack))
        }
        (Some(start), None) => (start + farther(start)).ceil(),
        (None, Some(end)) => (end - farther(end)).floor(),
        (None, None) => Ratio::ZERO,
    };
    (point.magnitude() < 100).then_some(point)
}
