//! `sup` and `inf` over a Wasserstein ball.
//!
//! A sum of means is one worst case. A conditional value at risk is the least over t of the mean of
//! t + (g − t)₊/a (Rockafellar and Uryasev), and a variance is that of (g − t)². These are linear in the distribution
//! and convex in t, so by the minimax theorem the supremum over the ball is the least over t of a worst case.

use super::assertion::Symbol;
use super::curvature::Curvature;
use super::evaluate::{Evaluated, Evaluator, Halt, Slot, unknown};
use super::ranges::Ends;
use super::terms::Binder;
use super::value::Event;
use crate::expr::syntax::{Form, Operator, Sign, Syntax};
use crate::expr::{Builtin, Expr, Scope};
use crate::number::{Extended, Range, Ratio, Real, ratio};

/// The most thresholds tried for a quantile, and the reciprocal of the relative width at which that stops.
const MAX_BISECTIONS: usize = 60;
const BISECTED: i64 = 10_000_000;

/// A term in a distribution: a number, plus a mean, plus perhaps a positive multiple of one risk measure.
struct Functional {
    constant: Expr,
    mean: Expr,
    risk: Option<Risk>,
}

/// A multiple of the mean of the largest share of a function, or without a share of its variance.
struct Risk {
    factor: Expr,
    function: Expr,
    share: Option<Expr>,
}

impl Risk {
    /// The function whose mean is at least this, and equals it at the best t.
    fn majorant(&self, t: &Expr) -> Expr {
        let excess = &self.function - t;
        &self.factor * self.share.as_ref().map_or_else(|| excess.square(), |share| t + excess.relu() / share)
    }
}

impl Evaluator<'_, '_> {
    /// The supremum of a term over the ball of a binder, or with a negative `sign` its infimum.
    pub fn over_ball(&mut self, call: &Syntax, term: &Syntax, sign: i64) -> Evaluated<Expr> {
        let (index, range) = self.bound_by(call)?;
        if let Some(value) = self.quantile_over_ball(call, term, sign)? {
            return self.term(value);
        }
        // A root rises with its argument.
        if let Form::Call(name, arguments) = &self.assertion.resolved(term).form
            && Builtin::named(name) == Some(Builtin::Sqrt)
            && self.assertion.binder(self.assertion.resolved(&arguments[0])) == Some(Binder::Variance)
        {
            return Ok(self.over_ball(call, &arguments[0], sign)?.relu().sqrt());
        }
        let (ball, mut functional) =
            (self.ball(range.children())?, Functional { constant: 0.into(), mean: 0.into(), risk: None });
        self.gather(term, index, sign.into(), &mut functional)?;
        let Functional { constant, mean, risk } = functional;
        self.note_function(risk.as_ref().map_or(&mean, |risk| &risk.function));
        let value = match risk {
            None => self.worst(&mean, ball, call)?,
            Some(_) if self.oracle.is_none() => self.term(unknown())?,
            Some(risk) => {
                let line = Range::closed(Extended::NegativeInfinity, Extended::Infinity);
                let ends = Ends { inner: line.clone(), outer: line };
                let least = self.infimum(call, ends, Curvature::Convex, &|evaluator, t| {
                    let worst = evaluator.worst(&(&mean + risk.majorant(&t)), ball.clone(), call)?;
                    evaluator.defined(&worst)
                })?;
                self.term(least)?
            }
        };
        Ok(sign * (value + constant))
    }

    /// If a term is a quantile under the ball's member, its extremum, by bisection on the worst-case probability.
    fn quantile_over_ball(&mut self, call: &Syntax, term: &Syntax, sign: i64) -> Evaluated<Option<Real>> {
        let (assertion, term) = (self.assertion, self.assertion.resolved(term));
        let (Some((index, range)), Some(Binder::Quantile), [function, law, level]) =
            (assertion.bound_by(call), assertion.binder(term), term.children())
        else {
            return Ok(None);
        };
        if assertion.symbol_of(assertion.resolved(law)) != Some(Symbol::Bound(index))
            || (assertion.free(function) | assertion.free(level)) & 1 << index != 0
        {
            return Ok(None);
        }
        let (ball, function, level) = (self.ball(range.children())?, self.lower(function)?, self.share(level)?);
        self.note_function(&function);
        // Whether the extremum is at most a threshold, or at least it, if the enclosures tell.
        let is_at_most = |evaluator: &mut Self, threshold: &Ratio| {
            let beyond = if sign > 0 { Sign::Greater } else { Sign::AtMost };
            let indicator = evaluator.slot(Slot::Indicator(Event::Compare(function.clone(), beyond, threshold.into())));
            let worst = evaluator.worst(&indicator, ball.clone(), call)?;
            let (worst, allowed) = (evaluator.defined(&worst)?, if sign > 0 { 1 - &level } else { level.clone() });
            Evaluated::Ok(match sign > 0 {
                true if worst.is_at_most(&allowed) => Some(true),
                _ if allowed.is_below(&worst) => Some(sign < 0),
                _ => worst.is_below(&allowed).then_some(false),
            })
        };
        let (mut ends, mut undecided) = ([None::<Ratio>, None], 0);
        for _ in 0..MAX_BISECTIONS {
            let threshold = match &ends {
                [Some(lower), Some(upper)]
                    if (upper - lower) * BISECTED < lower.abs().max(upper.abs()) + ratio(1, 10_000) =>
                {
                    break;
                }
                // A threshold that could not be placed is followed by another.
                [Some(lower), Some(upper)] => {
                    let (step, steps) = ((upper - lower) / 16, [7, 3, 12][undecided]);
                    Ratio::simplest_between(&(lower + &step * steps), &(lower + step * (steps + 1)))
                }
                [Some(lower), None] => lower + 4 * lower.abs() + 1 + undecided as i64,
                [None, Some(upper)] => upper - 4 * upper.abs() - 1 - undecided as i64,
                [None, None] => Ratio::from(undecided as i64),
            };
            match self.finely(|evaluator| is_at_most(evaluator, &threshold))? {
                Some(is_upper) => (ends[usize::from(is_upper)], undecided) = (Some(threshold), 0),
                None if undecided == 2 => break,
                None => undecided += 1,
            }
        }
        let [lower, upper] = ends.map(|end| end.map(Extended::from));
        let value = Real::between(lower.unwrap_or(Extended::NegativeInfinity), upper.unwrap_or(Extended::Infinity));
        self.oracle.iter_mut().for_each(|oracle| oracle.allow_for(&value));
        Ok(Some(value))
    }

    /// Adds a multiple of a term in the distribution with this index.
    fn gather(&mut self, term: &Syntax, index: usize, factor: Expr, into: &mut Functional) -> Evaluated<()> {
        self.step()?;
        let assertion = self.assertion;
        let (term, is_fixed) = (assertion.resolved(term), |term: &Syntax| assertion.free(term) & 1 << index == 0);
        let is_member = |law: &Syntax| assertion.symbol_of(assertion.resolved(law)) == Some(Symbol::Bound(index));
        match (&term.form, term.children()) {
            _ if is_fixed(term) => into.constant = &into.constant + factor * self.lower(term)?,
            (Form::Negation(inner), _) => self.gather(inner, index, -factor, into)?,
            (Form::Operation(operator @ (Operator::Plus | Operator::Minus), _), [a, b]) => {
                self.gather(a, index, factor.clone(), into)?;
                self.gather(b, index, if *operator == Operator::Plus { factor } else { -factor }, into)?;
            }
            (Form::Operation(operator @ (Operator::Times | Operator::Over), _), [a, b]) if is_fixed(b) => {
                let factor = operator.apply(factor, self.lower(b)?);
                self.gather(a, index, factor, into)?;
            }
            (Form::Operation(Operator::Times, _), [a, b]) if is_fixed(a) => {
                let factor = factor * self.lower(a)?;
                self.gather(b, index, factor, into)?;
            }
            (Form::Call(..), [function, law, rest @ ..])
                if is_member(law) && is_fixed(function) && rest.iter().all(is_fixed) =>
            {
                match assertion.binder(term) {
                    Some(Binder::Mean) => into.mean = &into.mean + factor * self.lower(function)?,
                    Some(Binder::Probability) => into.mean = &into.mean + factor * self.indicator(function)?,
                    Some(Binder::TailMean | Binder::Variance)
                        if into.risk.is_none() && Real::ZERO.is_at_most(self.defined(&factor)?) =>
                    {
                        let share = rest.first().map(|share| self.share(share).and_then(|_| self.lower(share)));
                        into.risk = Some(Risk { factor, function: self.lower(function)?, share: share.transpose()? });
                    }
                    _ => return Err(self.beyond_balls()),
                }
            }
            _ => return Err(self.beyond_balls()),
        }
        Ok(())
    }

    fn beyond_balls(&mut self) -> Halt {
        self.out_of_reach(
            "over a ball only a quantile can be optimized, or a sum of means and probabilities plus under `sup` one `cvar` or `var`. Try Q = \
             \"distribution\" under [forall], with its distance bounded in `assume`",
        )
    }
}
