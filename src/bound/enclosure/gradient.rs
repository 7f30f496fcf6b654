//! Enclosures of a gradient on a box, by differentiating a tape in reverse.

use super::tape::{Map, Step, Tape};
use crate::expr::Unary;
use crate::number::Interval;

/// How much of a gradient is wanted.
#[derive(Clone, Copy, PartialEq)]
pub enum Scale {
    Exact,
    /// Its direction: at each point a positive multiple of it is enclosed, which is often far tighter.
    Any,
}

impl Tape {
    /// The gradient, if the function is shown to be differentiable around every point of the box.
    pub fn gradient(&self, cell: &[Interval], scale: Scale) -> Option<Vec<Interval>> {
        let (ranges, mut varies) = (self.ranges(|j| cell[j]), Vec::with_capacity(self.steps.len()));
        for step in &self.steps {
            varies.push(match *step {
                Step::Constant(_) => false,
                Step::Variable(_) => true,
                Step::Map(_, a) => varies[a],
                Step::Add(a, b) | Step::Multiply(a, b) | Step::Max(a, b) | Step::LogAddExp(a, b) => {
                    varies[a] || varies[b]
                }
            });
        }
        let (mut adjoints, mut gradient) = (vec![Interval::ZERO; self.steps.len()], vec![Interval::ZERO; cell.len()]);
        let mut outermost = (scale == Scale::Any).then(|| self.steps.len() - 1);
        *adjoints.last_mut()? = Interval::ONE;
        for (at, &step) in self.steps.iter().enumerate().rev().filter(|(at, _)| varies[*at]) {
            if let Step::Variable(j) = step {
                gradient[j] = gradient[j] + adjoints[at];
                continue;
            }
            let mut partials = partials(step, &ranges, ranges[at])?.map(|term| term.filter(|term| varies[term.1]));
            // The function is a function of this step alone. If it is monotone in one operand, only the sign counts.
            if outermost == Some(at) {
                outermost = None;
                if let [Some((rate, a)), None] | [None, Some((rate, a))] = &mut partials
                    && let Some(sign) = sign_of(step, *rate)
                {
                    (*rate, outermost) = (sign.into(), Some(*a));
                }
            }
            for (rate, a) in partials.into_iter().flatten() {
                adjoints[a] = adjoints[a] + adjoints[at] * rate;
            }
        }
        (self.is_complete() && gradient.iter().all(|rate| rate.is_bounded())).then_some(gradient)
    }
}

/// The sign of a derivative that is never 0, even where it underflows.
fn sign_of(step: Step, rate: Interval) -> Option<f64> {
    match step {
        Step::Map(Map::Unary(Unary::Exp | Unary::Softplus | Unary::Tanh), _) | Step::LogAddExp(..) => Some(1.0),
        Step::Map(Map::Fraction(exponent), _) if exponent.lower() > 0.0 => Some(1.0),
        _ => (rate.is_defined() && !rate.contains(0.0)).then(|| rate.lower().signum()),
    }
}

/// A step's derivative in each operand, unless it may have a kink or a pole.
fn partials(step: Step, ranges: &[Interval], image: Interval) -> Option<[Option<(Interval, usize)>; 2]> {
    let pair = |first, a, second, b| Some([Some((first, a)), Some((second, b))]);
    match step {
        Step::Constant(_) | Step::Variable(_) => Some([None, None]),
        Step::Map(map, a) => {
            let is_smooth = match map {
                Map::Unary(Unary::Log) | Map::Fraction(_) => ranges[a].lower() > 0.0,
                Map::Unary(Unary::Abs) | Map::Integer(..0) => !ranges[a].contains(0.0),
                _ => true,
            };
            is_smooth.then(|| [Some((map.slope(ranges[a], image), a)), None])
        }
        Step::Add(a, b) => pair(Interval::ONE, a, Interval::ONE, b),
        Step::Multiply(a, b) => pair(ranges[b], a, ranges[a], b),
        Step::Max(a, b) if ranges[a].lower() > ranges[b].upper() => pair(Interval::ONE, a, Interval::ZERO, b),
        Step::Max(a, b) if ranges[b].lower() > ranges[a].upper() => pair(Interval::ZERO, a, Interval::ONE, b),
        Step::Max(..) => None,
        Step::LogAddExp(a, b) => pair((ranges[a] - ranges[b]).sigmoid(), a, (ranges[b] - ranges[a]).sigmoid(), b),
    }
}
