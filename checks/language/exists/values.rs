//! Which values of the constants serve one instance: make its relation hold, or one of its hypotheses fail.
//!
//! Values are handled as binary logarithms. A box of them is excluded only if the relation certainly fails on all of
//! it, so nothing is assumed of how a constant enters, and a narrow window of good values is never overlooked.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use itertools::Itertools;

use crate::checks::language::evaluate::Evaluator;
use crate::checks::language::line::Line;
use crate::checks::{Comparison, Judgement, Outcome, Relation, Stop};
use crate::expr::syntax::{Comparison as Written, Sign};
use crate::number::{Extended, Ratio, Real};

/// The least and the largest size that is measured.
pub const LEAST: f64 = -160.0;
pub const MOST: f64 = 4096.0;
/// A range this narrow that cannot be excluded holds a value at which the sides are equal, as closely as in a tie.
const NARROW: f64 = 1e-7;
/// The most boxes that are split in looking for any value, and for one within a size.
const BOXES: [usize; 2] = [300, 60];
/// The most constants that are also tried at exactly 0.
const MOST_ZEROS: usize = 4;

/// The binary logarithms between which one constant lies. A logarithm of −∞ stands for 0.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Span(f64, f64);

const ALL: Span = Span(f64::NEG_INFINITY, f64::INFINITY);
const ZERO: Span = Span(f64::NEG_INFINITY, f64::NEG_INFINITY);

impl Span {
    /// The ends on a scale that is finest near 1, so that halving reaches moderate and huge values alike.
    fn compressed(self) -> [f64; 2] {
        [self.0, self.1].map(|end| libm::asinh(end.clamp(-2.0 * MOST, 2.0 * MOST)))
    }

    fn middle(self) -> f64 {
        let [low, high] = self.compressed();
        if self.0 == self.1 { self.0 } else { libm::sinh(low.midpoint(high)) }
    }

    fn is_out_of_reach(self) -> bool {
        self.0 > MOST || self.1 < -MOST
    }
}

/// Two to a power, to the precision of a float.
pub fn power_of_two(exponent: f64) -> Ratio {
    let whole = exponent.floor();
    Ratio::dyadic((libm::exp2(exponent - whole) * (1_u64 << 40) as f64) as i64, whole as isize - 40)
}

/// How a constant is limited while its size is measured.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Limit {
    /// To at most the size.
    Above,
    /// To at least the reciprocal of the size.
    Below,
    /// Not at all, since it may depend on what varies.
    None,
}

/// What is known of a box of values.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Finding {
    /// One of them serves.
    Serves,
    /// At one of them the enclosures of the two sides overlap, and are narrow.
    Ties,
    /// Each of them certainly fails.
    Fails,
    Undefined,
    Unresolved,
}

/// The size that the constants need: up to the first they certainly fail, and by the second they serve.
#[derive(Clone, Copy, Debug)]
pub struct Size {
    pub fails: f64,
    pub serves: f64,
}

/// The constants of a line on one instance.
pub struct Constants<'a, 'o> {
    line: &'a Line,
    evaluator: Evaluator<'a, 'o>,
    /// Whether each occurs in a hypothesis. Such a constant is never 0, which would empty the claim.
    is_assumed: Vec<bool>,
    /// The hypotheses that hold a constant.
    hypotheses: Vec<&'a Written>,
    /// Whether each occurs in an exponent, where a large exact value would be raised to digit by digit.
    is_exponent: Vec<bool>,
    /// The last values that served.
    witness: Vec<f64>,
}

/// By how much a relation certainly fails; negative if it may hold.
pub fn excess(comparison: &Comparison) -> Real {
    let (small, large) = comparison.oriented();
    if comparison.relation == Relation::Equal { (small - large).abs() } else { small - large }
}

impl<'a, 'o> Constants<'a, 'o> {
    pub fn new(line: &'a Line, evaluator: Evaluator<'a, 'o>) -> Self {
        let is_assumed = line.constants.iter().map(|constant| line.is_assumed(*constant)).collect();
        let in_exponents = line.assertion.inputs(line.exponents()).1;
        Constants {
            is_exponent: line.constants.iter().map(|constant| in_exponents.contains(constant)).collect(),
            line,
            evaluator,
            is_assumed,
            hypotheses: line.assumed_of_constants().collect(),
            witness: vec![0.0; line.constants.len()],
        }
    }

    /// Whether an inequality fails with every constant 1, and holds once one of them is 0.
    pub fn is_served_by_zero(&mut self) -> bool {
        let ones = vec![Span(0.0, 0.0); self.witness.len()];
        self.line.relation().sign != Sign::Equal
            && self.assess(&ones).0 == Finding::Fails
            && (0..ones.len())
                .any(|axis| !self.is_assumed[axis] && self.assess(&replaced(&ones, axis, ZERO)).0 == Finding::Serves)
    }

    pub fn has_used_solver(&self) -> bool {
        self.evaluator.has_used_solver()
    }

    /// What can be said of all values at once.
    pub fn any(&mut self) -> Outcome<Finding> {
        let count = self.witness.len();
        let samples = [0.0, 5.0, -5.0].into_iter().map(|value| {
            self.assign(&vec![Span(value, value); count]);
            match self.evaluator.compare(self.line.relation())?.judge() {
                Judgement::Undefined => Err(Stop::Undefined("a side is undefined".to_owned())),
                judgement => Ok(judgement),
            }
        });
        let is_decided =
            |sample: &Outcome<Judgement>| sample.as_ref().is_ok_and(|found| *found != Judgement::Unresolved);
        match samples.find_or_first(is_decided) {
            Some(Err(stop)) => return Err(stop),
            Some(Ok(Judgement::Unresolved)) => return Ok(Finding::Unresolved),
            _ => {}
        }
        Ok(match self.search(&vec![Limit::None; count], ALL, true) {
            Finding::Fails if self.eases_toward_zero() => Finding::Unresolved,
            finding => finding,
        })
    }

    /// What can be said of the values within a size.
    pub fn within(&mut self, limits: &[Limit], size: f64) -> Finding {
        self.search(limits, Span(ALL.0, size), false)
    }

    pub fn size(&mut self, limits: &[Limit]) -> Size {
        // With a single constant under a limit, the sizes that have been excluded need no second look.
        let is_single = limits.iter().filter(|limit| **limit != Limit::None).count() == 1;
        let mut between = |fails: f64, size: f64| {
            self.search(limits, Span(if is_single && fails > LEAST { fails } else { ALL.0 }, size), false)
        };
        let (mut fails, mut unsure) = (LEAST, f64::INFINITY);
        for size in [LEAST, 0.0, 4.0, 16.0, 64.0, 256.0, 1024.0, MOST] {
            if between(fails, size) != Finding::Fails {
                unsure = size;
                break;
            }
            fails = size;
        }
        while unsure.is_finite() && unsure - fails > (fails / 32.0).max(1.0) / 2048.0 {
            let middle = Span(fails, unsure).middle();
            *(if between(fails, middle) == Finding::Fails { &mut fails } else { &mut unsure }) = middle;
        }
        let mut above = [0.0, 0.01, 0.1, 1.0].map(|margin| unsure + margin).into_iter().filter(|size| *size <= MOST);
        Size { fails, serves: above.find(|size| between(fails, *size) == Finding::Serves).unwrap_or(f64::INFINITY) }
    }

    /// The sides of the relation, arranged for comparison by their ratio, with each constant at its limit.
    pub fn sides_at(&mut self, limits: &[Limit], size: f64) -> Option<Comparison> {
        let corner = probe(&boxed(limits, Span(ALL.0, size)), limits, size);
        self.assign(&corner);
        self.evaluator.compare_balanced(self.line.relation()).ok()
    }

    /// Best-first branch and bound over a span of sizes.
    ///
    /// Only a `thorough` one goes on from a value at which the enclosures are too wide.
    fn search(&mut self, limits: &[Limit], sizes: Span, thorough: bool) -> Finding {
        let (whole, size) = (boxed(limits, sizes), sizes.1);
        // A constant that is not limited is tried first where it served before.
        if limits.contains(&Limit::None) && !thorough {
            let mut guess = probe(&whole, limits, size);
            for ((span, limit), value) in guess.iter_mut().zip(limits).zip(&self.witness) {
                *span = if *limit == Limit::None { Span(*value, *value) } else { *span };
            }
            if self.assess(&guess).0 == Finding::Serves {
                return Finding::Serves;
            }
        }
        let with_zero = whole.iter().enumerate().map(|(index, span)| {
            let is_wanted = thorough || limits[index] == Limit::Below && sizes.0 == ALL.0;
            let is_apart = is_wanted && !self.is_assumed[index] && index < MOST_ZEROS;
            if is_apart { vec![*span, ZERO] } else { vec![*span] }
        });
        let mut pending = with_zero.multi_cartesian_product().collect_vec();
        let (mut boxes, mut queue, mut finding) = (Vec::new(), BinaryHeap::new(), Finding::Fails);
        for _ in 0..BOXES[usize::from(!thorough)] {
            for spans in pending.drain(..) {
                let (on_box, bound) = self.assess(&spans);
                if on_box == Finding::Fails || on_box == Finding::Undefined && spans.contains(&ZERO) {
                    continue;
                }
                let point = probe(&spans, limits, size);
                match self.assess(&point) {
                    (found @ (Finding::Serves | Finding::Ties), _) => {
                        self.witness = point.iter().map(|span| span.0).collect();
                        return found;
                    }
                    (Finding::Unresolved, _) if !thorough => return Finding::Unresolved,
                    (_, excess) => queue.push(Reverse((excess.unwrap_or(Extended::Infinity), boxes.len()))),
                }
                boxes.push((spans, point, bound));
            }
            let Some(Reverse((_, next))) = queue.pop() else { return finding };
            let (spans, point, bound) = &boxes[next];
            let axis = self.axis_to_split(spans, point);
            let (span, middle) = (spans[axis], spans[axis].middle());
            if span.is_out_of_reach() && thorough && self.serves_in_the_limit(point, axis) {
                return Finding::Serves;
            } else if span.is_out_of_reach() || span.0 == span.1 {
                finding = Finding::Unresolved;
            } else if span.1 - span.0 >= NARROW {
                let halves = [Span(span.0, middle), Span(middle, span.1)];
                pending.extend(halves.map(|half| replaced(spans, axis, half)));
            } else if bound.as_ref().is_some_and(|bound| bound.finite().is_some())
                && self.assess(point).0 == Finding::Fails
            {
                return self.tie();
            } else {
                finding = Finding::Unresolved;
            }
        }
        Finding::Unresolved
    }

    /// The constant whose range most loosens the bound on a box, or else the one with the widest range.
    fn axis_to_split(&mut self, spans: &[Span], point: &[Span]) -> usize {
        let axes = (0..spans.len()).filter(|axis| spans[*axis].0 < spans[*axis].1).collect_vec();
        let width = |axis: usize| spans[axis].compressed()[1] - spans[axis].compressed()[0];
        let widest_last = axes.iter().copied().sorted_by(|a, b| width(*a).total_cmp(&width(*b)));
        let bound = |axis: &usize| (axes.len() > 1).then(|| self.assess(&replaced(spans, *axis, point[*axis])).1);
        widest_last.max_by_key(bound).unwrap_or(0)
    }

    /// Whether a point serves with room to spare once one constant has gone on to 0 or ∞, so that some value does.
    fn serves_in_the_limit(&mut self, point: &[Span], axis: usize) -> bool {
        let limit = f64::INFINITY.copysign(point[axis].0);
        let (finding, excess) = self.assess(&replaced(point, axis, Span(limit, limit)));
        finding == Finding::Serves && excess.is_none_or(|excess| excess < Extended::ZERO)
    }

    /// Whether the failure shrinks as a constant goes to 0, where a term is undefined and so no box reaches.
    fn eases_toward_zero(&mut self) -> bool {
        let ones = vec![Span(0.0, 0.0); self.witness.len()];
        (0..ones.len()).any(|axis| {
            let [at_zero, near, nearer] = [f64::NEG_INFINITY, -MOST, -2.0 * MOST]
                .map(|value| self.assess(&replaced(&ones, axis, Span(value, value))));
            at_zero.0 == Finding::Undefined && (self.is_assumed[axis] || nearer.1 < near.1)
        })
    }

    /// A tie is the most that an equality can show of its constant. Elsewhere it may hide a small violation.
    fn tie(&self) -> Finding {
        if self.line.relation().sign == Sign::Equal && self.hypotheses.is_empty() {
            Finding::Serves
        } else {
            Finding::Ties
        }
    }

    fn assign(&mut self, spans: &[Span]) {
        let end = |end: f64| match end {
            f64::NEG_INFINITY => Extended::ZERO,
            f64::INFINITY => Extended::Infinity,
            _ => power_of_two(end).into(),
        };
        let mut values = vec![Real::ONE; self.line.assertion.constants.len()];
        for ((constant, span), is_exponent) in self.line.constants.iter().zip(spans).zip(&self.is_exponent) {
            let blur = if *is_exponent && span.1.abs() > 4.0 { NARROW / 1000.0 } else { 0.0 };
            values[*constant] = Real::between(end(span.0), end(span.1 + blur));
        }
        self.evaluator.set_constants(values);
    }

    /// What holds on all of a box, with a lower bound on the excess there.
    fn assess(&mut self, spans: &[Span]) -> (Finding, Option<Extended>) {
        let found = self.assess_closed(spans);
        let reaches_zero = |span: &Span| span.0 == f64::NEG_INFINITY && *span != ZERO;
        if found.0 != Finding::Undefined || !spans.iter().any(reaches_zero) {
            return found;
        }
        let open = |span: &Span| if reaches_zero(span) { Span(span.1.min(-2.0 * MOST), span.1) } else { *span };
        self.assess_closed(&spans.iter().map(open).collect_vec())
    }

    fn assess_closed(&mut self, spans: &[Span]) -> (Finding, Option<Extended>) {
        const OVERHEAD: u64 = 20;
        self.assign(spans);
        let longest = spans.iter().flat_map(|span| [span.0, span.1]).filter(|end| end.is_finite()).map(f64::abs);
        self.evaluator.charge(OVERHEAD + longest.fold(0.0, f64::max) as u64 / 32);
        let mut is_met = true;
        for hypothesis in &self.hypotheses {
            match self.evaluator.compare(hypothesis) {
                Ok(sides) if sides.judge() == Judgement::Violated => return (Finding::Serves, None),
                Ok(sides) => is_met &= sides.is_proved(),
                Err(_) => return (Finding::Undefined, None),
            }
        }
        let Ok(sides) = self.evaluator.compare(self.line.relation()) else { return (Finding::Undefined, None) };
        let ends = [&sides.left, &sides.right].into_iter().flat_map(|side| [side.lower(), side.upper()]);
        self.evaluator.charge(ends.filter_map(Extended::finite).map(Ratio::size).sum::<usize>() as u64 / 256);
        // No finite constant bounds an infinite side, though the box's end at ∞ would.
        if sides.oriented().0.is_infinite() && spans.iter().any(|span| span.1 == ALL.1) {
            let finite = |span: &Span| Span(span.0.min(2.0 * MOST), span.1.min(2.0 * MOST));
            return self.assess_closed(&spans.iter().map(finite).collect_vec());
        }
        let finding = match sides.judge() {
            Judgement::Violated if is_met => Finding::Fails,
            Judgement::Undefined => Finding::Undefined,
            Judgement::Tie if !sides.is_proved() => self.tie(),
            Judgement::Tie | Judgement::Holds => Finding::Serves,
            _ => Finding::Unresolved,
        };
        (
            finding,
            Some(excess(&sides)).filter(|excess| is_met && excess.is_defined()).map(|excess| excess.lower().clone()),
        )
    }
}

fn replaced(spans: &[Span], axis: usize, span: Span) -> Vec<Span> {
    [&spans[..axis], &[span], &spans[axis + 1..]].concat()
}

fn boxed(limits: &[Limit], sizes: Span) -> Vec<Span> {
    let span = |limit: &Limit| match limit {
        Limit::Above => sizes,
        Limit::Below => Span(-sizes.1, -sizes.0),
        Limit::None => ALL,
    };
    limits.iter().map(span).collect()
}

/// The point of a box that is likeliest to serve: each constant at its limit if the box reaches it, else in the middle.
fn probe(spans: &[Span], limits: &[Limit], size: f64) -> Vec<Span> {
    let value = |(span, limit): (&Span, &Limit)| match limit {
        Limit::Above if span.1 == size => size,
        Limit::Below if span.0 == -size => -size,
        _ => span.middle(),
    };
    spans.iter().zip(limits).map(value).map(|value| Span(value, value)).collect()
}
