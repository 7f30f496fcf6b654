//! Following one sequence of instances for as long as the size that the constants need grows.

use itertools::Itertools;
use rand::SeedableRng;
use rand_pcg::Pcg64;

use super::growth::{FARTHEST, STAGES, Scales, Trend, persistence, trend};
use super::sequence::Sequence;
use super::values::{Constants, Finding, LEAST, Limit, MOST, Size};
use crate::checks::case::draw::Style;
use crate::checks::language::evaluate::Evaluator;
use crate::checks::language::line::Line;
use crate::checks::search::draft::Draft;
use crate::checks::search::proposer::Proposer;
use crate::expr::Scope;
use crate::expr::syntax::Syntax;
use crate::number::Real;
use crate::solve::solver::Accuracy;

/// A remainder is a small difference of large terms, so it needs narrower enclosures than a tie.
const ACCURACY: Accuracy = Accuracy { tolerance: 1e-10, budget: 40_000 };
/// A sequence that cannot be resolved this far, in bits, says nothing.
const SHORTEST: f64 = 12.0;

/// Runs `body` on the constants of a line at one instance, and charges its work.
pub fn on_instance<T>(
    line: &Line,
    proposer: &mut Proposer,
    draft: &Draft,
    body: impl FnOnce(&mut Constants) -> T,
) -> Option<T> {
    proposer.tester.with_case(&draft.tree(), ACCURACY, |case| {
        let assignment = line.read(case).ok()?;
        Some(body(&mut Constants::new(line, Evaluator::new(&line.assertion, &assignment, Some(&mut case.oracle)))))
    })
}

/// The values of some terms at one instance, if all are rational.
pub fn exact_values(line: &Line, proposer: &mut Proposer, draft: &Draft, terms: &[&Syntax]) -> Option<Vec<Real>> {
    proposer.tester.with_case(&draft.tree(), ACCURACY, |case| {
        let assignment = line.assertion.read_variables(case, &line.assertion.inputs(terms.iter().copied()).0).ok()?;
        let mut evaluator = Evaluator::new(&line.assertion, &assignment, Some(&mut case.oracle));
        let mut value = |term: &Syntax| {
            let lowered = evaluator.lower(term).ok().filter(|lowered| evaluator.is_number(lowered))?;
            Some(evaluator.value(&lowered)).filter(|value| value.exact().is_some())
        };
        terms.iter().map(|term| value(term)).collect()
    })
}

/// What became of a sequence.
pub enum Fate {
    /// The size did not grow, or it stopped growing.
    Bounded,
    /// It left the hypotheses, or went where a term is undefined.
    Abandoned,
    /// The enclosures were too wide from the start, as on this instance.
    Unresolved(Draft),
    /// The size was still growing where the sequence had to end, but not so as to be evidence.
    Inconclusive,
    /// The size grew steadily, as the sizes at the [`STAGES`] show, up to so many bits.
    Growing { trend: Trend, limits: Vec<Limit>, sizes: [Size; 8], bits: f64 },
}

/// One sequence from one instance.
pub struct Follower<'a, 'p> {
    pub line: &'a Line,
    pub proposer: &'a mut Proposer<'p>,
    pub start: &'a Draft,
    pub sequence: &'a Sequence,
    /// Definitions on which the constants may depend, with the values that they must keep.
    pub kept: (&'a [&'a Syntax], &'a [Real]),
    /// Seeds the solving of hypotheses, which then goes the same way at each stage.
    pub seed: u64,
    /// Every size that was measured on the way.
    pub measured: Vec<(Vec<Limit>, Size, Draft)>,
}

impl Follower<'_, '_> {
    /// The instance after some bits, moved until it meets the hypotheses.
    pub fn instance(&mut self, bits: f64) -> Option<Draft> {
        // In most sequences, a number whose range depends on others moves with the ends of that range.
        let moves = |name: &str| !self.seed.is_multiple_of(4) && !self.proposer.held.iter().any(|held| held == name);
        let tree = self.sequence.at(self.start, bits)?.tree_moving(moves);
        let usual = std::mem::replace(&mut self.proposer.rng, Pcg64::seed_from_u64(self.seed));
        let drawer = self.proposer.drawer(Style::Numbered(0));
        let attempt = self.proposer.test_satisfied(&tree, drawer);
        self.proposer.rng = usual;
        self.proposer.tester.work += bits as u64 / 4;
        let (terms, values) = self.kept;
        let draft = attempt.outcome.is_ok().then_some(attempt.draft)?;
        (terms.is_empty() || exact_values(self.line, self.proposer, &draft, terms)? == values).then_some(draft)
    }

    fn at<T>(&mut self, bits: f64, body: impl FnOnce(&mut Constants) -> T) -> Option<T> {
        let draft = self.instance(bits)?;
        on_instance(self.line, self.proposer, &draft, body)
    }

    fn size(&mut self, bits: f64, limits: &[Limit]) -> Option<Size> {
        let draft = self.instance(bits)?;
        let size = on_instance(self.line, self.proposer, &draft, |constants| constants.size(limits))?;
        self.measured.push((limits.to_vec(), size, draft));
        Some(size)
    }

    /// Looks first at `bits`, or nearer if that is unresolved, to see whether the start's `sizes` still serve there.
    pub fn follow(&mut self, mut bits: f64, sizes: &[(Vec<Limit>, Size)], scales: Scales) -> Fate {
        let mut fate = Fate::Abandoned;
        while bits >= SHORTEST {
            let findings = self.at(bits, |constants| {
                sizes.iter().map(|(limits, size)| constants.within(limits, size.fails.max(LEAST) + 0.25)).collect_vec()
            });
            let findings = findings.unwrap_or_else(|| vec![Finding::Undefined]);
            if let Some(outgrown) = findings.iter().position(|finding| *finding == Finding::Fails) {
                match self.follow_growth(bits, &sizes[outgrown].0, scales) {
                    Some(fate) => return fate,
                    None => fate = Fate::Inconclusive,
                }
            } else if findings.iter().all(|finding| *finding == Finding::Serves) {
                return Fate::Bounded;
            } else if matches!(fate, Fate::Abandoned | Fate::Unresolved(_)) {
                if findings.iter().all(|finding| matches!(finding, Finding::Serves | Finding::Ties)) {
                    fate = Fate::Bounded;
                } else if findings.contains(&Finding::Unresolved) {
                    fate = self.instance(bits).map_or(fate, Fate::Unresolved);
                }
            }
            bits = if bits > 32.0 { bits / 2.0 } else { (bits * 0.75).floor() };
        }
        fate
    }

    /// Doubles the length while the size grows; none if the size cannot be measured even at this length.
    fn follow_growth(&mut self, mut bits: f64, limits: &[Limit], scales: Scales) -> Option<Fate> {
        let is_measured = |size: &Size| size.serves - size.fails < 1.5;
        let half = self.size(bits / 2.0, limits).filter(|half| half.fails < MOST)?;
        let mut last = half;
        bits /= 2.0;
        let first = bits;
        while bits < FARTHEST {
            let serves = last.serves.min(last.fails + 1.5) + 0.002;
            match self.at(2.0 * bits, |constants| constants.within(limits, serves)) {
                Some(Finding::Serves) => return Some(Fate::Bounded),
                Some(Finding::Fails) if let Some(next) = self.size(2.0 * bits, limits).filter(is_measured) => {
                    last = next
                }
                _ => break,
            }
            bits *= 2.0;
        }
        if bits == first {
            return None;
        }
        let sizes: Vec<Size> = STAGES.iter().map(|share| self.size(share * bits, limits)).collect::<Option<_>>()?;
        let sizes: [Size; 8] = sizes.try_into().ok()?;
        let mut found = trend(&sizes, bits);
        if found.is_some() && self.line.assumed_of_constants().next().is_some() {
            let sides = |share: f64| self.at(share * bits, |constants| constants.sides_at(limits, sizes[4].fails))?;
            let [first, second, third] = [STAGES[4], STAGES[5], STAGES[7]].map(sides);
            let lasting = persistence(&[first?, second?, third?], scales);
            found = if lasting == Some(Trend::Power) { found } else { lasting };
        }
        Some(found.map_or(Fate::Inconclusive, |trend| Fate::Growing { trend, limits: limits.to_vec(), sizes, bits }))
    }
}
