//! Means over samples, and over random signs, by enumerating every outcome.

use itertools::Itertools;

use super::assertion::Definition;
use super::evaluate::{Evaluated, Evaluator, Halt};
use super::laws::merged;
use super::terms::Binder;
use super::value::Bound;
use crate::checks::Stop;
use crate::expr::syntax::Syntax;
use crate::expr::{Expr, Scope};
use crate::number::{Ratio, Real, ratio};
use crate::problem::Distribution;
use crate::stats::tails::Multinomial;

/// The most outcomes of one sample, or of its signs. Samples that differ only in their order are one outcome.
const MAX_OUTCOMES: u64 = 5_000;
/// The most work that a search spends on one enumeration.
const MAX_WORK: u64 = 60_000;

impl Evaluator<'_, '_> {
    /// `expect(TERM)` or `prob(EVENT)`, over every sample that the argument mentions.
    pub fn average(&mut self, binder: Binder, argument: &Syntax) -> Evaluated<Expr> {
        let (assertion, mentioned) = (self.assertion, self.assertion.free(argument));
        let samples =
            assertion.definitions.iter().filter(|entry| entry.sample.is_some_and(|index| mentioned & 1 << index != 0));
        // A sample from a sample mentions all that the latter does and more, so it comes later.
        let samples = samples.sorted_by_key(|entry| assertion.free(&entry.term).count_ones()).collect_vec();
        let is_event = binder == Binder::Probability;
        let mut term = |evaluator: &mut Self| {
            let term = if is_event { evaluator.indicator(argument) } else { evaluator.lower(argument) }?;
            evaluator.defined(&term)
        };
        let has_density =
            samples.iter().any(|entry| assertion.is_estimate(assertion.resolved(&entry.term.children()[0])));
        let value = match (!has_density).then(|| self.mean_over(&samples, &mut term)) {
            Some(Err(Halt::Stop(stop))) if self.is_estimating && stop == Stop::too_large() => {
                self.by_draws(&samples, is_event, &mut term)
            }
            enumerated => enumerated.unwrap_or_else(|| self.by_draws(&samples, is_event, &mut term)),
        }?;
        self.term(value)
    }

    fn mean_over(
        &mut self,
        samples: &[&Definition],
        term: &mut dyn FnMut(&mut Self) -> Evaluated<Real>,
    ) -> Evaluated<Real> {
        let Some((Definition { term: sample, sample: Some(index), .. }, rest)) = samples.split_first() else {
            return term(self);
        };
        let (law, draws) = (merged(&self.law(&sample.children()[0])?), self.count(&sample.children()[1])?);
        let count = Multinomial::outcome_count(draws, law.len());
        if count > MAX_OUTCOMES {
            return Err(Stop::too_large().into());
        }
        let (points, weights): (Vec<_>, Vec<_>) = law.into_iter().unzip();
        // The cost of an outcome's probability grows with its digits.
        let digits = (draws * weights.iter().map(Ratio::size).sum::<usize>()) as u64;
        let (start, each) = (self.work(), 4 + digits / 100 + (digits / 1000).pow(2));
        if each * count > MAX_WORK * if self.is_search() { 1 } else { 100 } {
            return Err(Stop::too_large().into());
        }
        let (mut done, mut outcome) = (0, Ok(()));
        let total = Multinomial::new(draws, &weights).mean(|counts| {
            // The first outcome also pays for what all of them share, so the whole cost shows only after a few.
            if outcome.is_ok() && done >= 3 && self.is_search() && (self.work() - start) * count > MAX_WORK * done {
                outcome = Err(Stop::too_large().into());
            }
            if outcome.is_err() {
                return Real::ZERO;
            }
            let drawn = points.iter().zip(counts).filter(|(_, count)| **count > 0);
            let (points, counts) = drawn.map(|(point, count)| (point.clone(), Ratio::integer(*count))).unzip();
            let empirical = Distribution::new(points, counts).expect("there is a draw");
            let mark = self.mark();
            let value =
                self.with_bound(*index, Bound::Sample(empirical, draws), |evaluator| evaluator.mean_over(rest, term));
            self.release(mark);
            self.charge(each);
            done += 1;
            value.unwrap_or_else(|halt| {
                outcome = Err(halt);
                Real::ZERO
            })
        });
        outcome.map(|()| total)
    }

    /// The mean over signs of the supremum over a class of (1/n) Σ σᵢ f(zᵢ).
    ///
    /// The signs at equal draws count only through their sum, which is binomial.
    pub fn rademacher(&mut self, class: &Syntax, sample: &Syntax) -> Evaluated<Expr> {
        let (members, law, draws) = (self.class(class)?, merged(&self.law(sample)?), self.draws(sample));
        let mut table: Vec<Vec<Real>> = Vec::new();
        for member in &members {
            let at = |point: &Vec<Ratio>| self.at(member, point).and_then(|value| self.defined(&value));
            table.push(law.keys().map(at).try_collect()?);
        }
        let counts = law.values().map(|weight| (weight * draws as i64).to_i64().unwrap_or(0) as usize).collect_vec();
        let outcomes = counts.iter().fold(1_u64, |product, count| product.saturating_mul(*count as u64 + 1));
        if outcomes > MAX_OUTCOMES {
            return Err(Stop::too_large().into());
        }
        self.charge(outcomes * (members.len() * counts.len()) as u64 / 2);
        let sums = counts.iter().map(|count| Multinomial::new(*count, &[ratio(1, 2), ratio(1, 2)]).outcomes());
        let weighted = sums.multi_cartesian_product().map(|signs| {
            let correlation = |values: &Vec<Real>| {
                values
                    .iter()
                    .zip(&signs)
                    .map(|(value, (split, _))| value * (split[0] as i64 - split[1] as i64))
                    .sum::<Real>()
            };
            Real::largest(table.iter().map(correlation)) * signs.iter().map(|(_, chance)| chance).product::<Ratio>()
        });
        self.term(weighted.sum::<Real>() / draws as i64)
    }
}
