//! How large the constants of `[exists]` must be on one instance.

use itertools::Itertools;

use super::evaluate::Evaluator;
use super::line::Line;
use super::variable::Assignment;
use crate::checks::case::oracle::{Oracle, Source};
use crate::checks::{Comparison, Judgement, Outcome, Relation, Stop};
use crate::number::{Ratio, Real, ratio};
use crate::solve::solver::Accuracy;

/// A remainder is a small difference of large terms, so it needs narrower enclosures than a tie.
const ACCURACY: Accuracy = Accuracy { tolerance: 1e-9, budget: 100_000 };
/// Sizes are handled as binary logarithms, from `LEAST` to `MOST`.
pub const LEAST: f64 = -60.0;
const MOST: f64 = 196.0;
/// The halvings that find a size to within a factor of 1.0002.
const BISECTIONS: usize = 20;

/// The way in which a constant makes a relation easier to satisfy.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lean {
    Large,
    Small,
    Zero,
}

/// What one instance shows about the constants.
#[derive(Clone, Debug, PartialEq)]
pub enum Need {
    /// The relation certainly fails below the first size, and certainly holds from the second, if there is one.
    Size {
        fails: f64,
        holds: f64,
        leans: Vec<Lean>,
    },
    /// It fails whatever the constants are.
    Impossible,
    Unresolved,
}

impl Need {
    pub fn certain(&self) -> Option<f64> {
        if let Need::Size { fails, .. } = self { Some(*fails) } else { None }
    }
}

/// Measures the constants of one line.
pub struct Gauge<'a> {
    pub line: &'a Line,
    /// The constants being measured. The line's others may depend on what varies, so they are as lenient as can be.
    pub measured: Vec<usize>,
    /// The line's relation, or one half of an equality.
    pub relation: Relation,
    pub work: u64,
}

fn power_of_two(exponent: f64) -> Ratio {
    let whole = exponent.floor();
    Ratio::dyadic((libm::exp2(exponent - whole) * 65536.0) as i64, whole as isize - 16)
}

impl Gauge<'_> {
    /// Stops if the instance fails a hypothesis that holds no constant, or if a term is undefined.
    pub fn need(&mut self, assignment: &Assignment) -> Outcome<Need> {
        const OVERHEAD: u64 = 200;
        let mut oracle = Oracle::new(Source::Solver { accuracy: ACCURACY, cross_check: false });
        let need = self.measure(&mut Evaluator::new(&self.line.assertion, assignment, Some(&mut oracle)));
        self.work += oracle.work + OVERHEAD;
        need
    }

    fn measure(&self, evaluator: &mut Evaluator) -> Outcome<Need> {
        let assertion = &self.line.assertion;
        for hypothesis in self.line.assumed().filter(|hypothesis| assertion.inputs_of(hypothesis).1.is_empty()) {
            if !evaluator.compare(hypothesis)?.is_proved() {
                return Err(Stop::Unmet(hypothesis.to_string()));
            }
        }
        let (mut best, mut impossible) = (None::<Need>, true);
        for leans in self.patterns() {
            // A power such as r^C is too large to compute at the top of the scale.
            let tops = [MOST, 6.0].into_iter().map(|top| Ok::<_, Stop>((top, self.compare(evaluator, &leans, top)?)));
            let (top, sides) = match tops.find_or_last(Result::is_ok) {
                Some(Ok(found)) => found,
                Some(Err(stop)) if leans.iter().all(|lean| *lean == Lean::Large) => return Err(stop),
                _ => continue,
            };
            if judge(&sides) == Judgement::Violated {
                let lower = self.compare(evaluator, &leans, top / 2.0).ok().flatten();
                impossible &= sides.zip(lower).is_some_and(|(high, low)| !eases(&low, &high));
                continue;
            }
            let need = self.bisect(evaluator, leans, top);
            if best.as_ref().is_none_or(|best| need.certain() < best.certain()) {
                best = Some(need);
            }
            if matches!(best, Some(Need::Size { holds: LEAST, .. })) {
                break;
            }
        }
        Ok(best.unwrap_or(if impossible { Need::Impossible } else { Need::Unresolved }))
    }

    /// The ways that the constants may lean. One in a hypothesis is never zero, which would empty the claim.
    fn patterns(&self) -> Vec<Vec<Lean>> {
        const MOST_MIXED: usize = 4;
        let assertion = &self.line.assertion;
        let assumed = self.line.assumed().flat_map(|hypothesis| assertion.inputs_of(hypothesis).1).collect_vec();
        let leans = |constant: &usize| match assumed.contains(constant) {
            true if self.line.constants.len() > MOST_MIXED => vec![Lean::Small],
            false if self.line.constants.len() > MOST_MIXED => vec![Lean::Large],
            true => vec![Lean::Large, Lean::Small],
            false => vec![Lean::Large, Lean::Zero, Lean::Small],
        };
        self.line.constants.iter().map(leans).multi_cartesian_product().collect()
    }

    /// The sides with the constants at a size; none if a hypothesis then certainly fails.
    fn compare(&self, evaluator: &mut Evaluator, leans: &[Lean], size: f64) -> Outcome<Option<Comparison>> {
        let assertion = &self.line.assertion;
        let mut constants = vec![Ratio::ONE; assertion.constants.len()];
        for (constant, lean) in self.line.constants.iter().zip(leans) {
            let size = if self.measured.contains(constant) { size } else { MOST };
            constants[*constant] = match lean {
                Lean::Large => power_of_two(size),
                Lean::Small => power_of_two(-size),
                Lean::Zero => Ratio::ZERO,
            };
        }
        evaluator.set_constants(constants);
        for hypothesis in self.line.assumed() {
            if !evaluator.compare(hypothesis)?.is_proved() {
                return Ok(None);
            }
        }
        let mut comparison = evaluator.compare(self.line.relation())?;
        comparison.relation = self.relation;
        Ok(Some(comparison))
    }

    fn bisect(&self, evaluator: &mut Evaluator, leans: Vec<Lean>, top: f64) -> Need {
        let mut judged =
            |size: f64| self.compare(evaluator, &leans, size).map_or(Judgement::Undefined, |sides| judge(&sides));
        let is_good = |judgement| matches!(judgement, Judgement::Holds | Judgement::Tie);
        let (mut fails, mut unsure, mut holds) = (LEAST, top, f64::INFINITY);
        match judged(LEAST) {
            Judgement::Violated => {
                for _ in 0..BISECTIONS {
                    let middle = fails.midpoint(unsure);
                    *(if judged(middle) == Judgement::Violated { &mut fails } else { &mut unsure }) = middle;
                }
            }
            _ => unsure = LEAST,
        }
        let margins = [0.0, 0.01, 0.1, 1.0, 4.0, 16.0, 64.0, 256.0].map(|margin| top.min(unsure + margin));
        holds = margins.into_iter().find(|size| is_good(judged(*size))).unwrap_or(holds);
        Need::Size { fails, holds, leans }
    }

    /// For a single constant: the size above which the relation certainly fails, if it holds for small ones.
    pub fn ceiling(&mut self, assignment: &Assignment) -> Option<f64> {
        let mut oracle = Oracle::new(Source::Solver { accuracy: ACCURACY, cross_check: false });
        let evaluator = &mut Evaluator::new(&self.line.assertion, assignment, Some(&mut oracle));
        let mut fails_at = |size| {
            self.compare(evaluator, &[Lean::Large], size).is_ok_and(|sides| judge(&sides) == Judgement::Violated)
        };
        let ceiling = fails_at(-LEAST).then(|| self.bisect(evaluator, vec![Lean::Small], MOST).certain()).flatten();
        self.work += oracle.work;
        ceiling.map(|size| -size)
    }
}

fn judge(sides: &Option<Comparison>) -> Judgement {
    sides.as_ref().map_or(Judgement::Holds, Comparison::judge)
}

/// Whether a violation is clearly smaller at the more lenient constants, so that still more lenient ones might end it.
fn eases(strict: &Comparison, lenient: &Comparison) -> bool {
    let relief = (&strict.left - &strict.right).abs() - (&lenient.left - &lenient.right).abs();
    let has_moved =
        |before: &Real, after: &Real| before != after && !(after - before).abs().is_below(ratio(1, 1_000_000));
    // A constant that leans toward zero has next to nothing left to give, so its sides hardly move.
    relief.is_finite()
        && !relief.is_at_most(0)
        && (has_moved(&strict.left, &lenient.left) || has_moved(&strict.right, &lenient.right))
}
