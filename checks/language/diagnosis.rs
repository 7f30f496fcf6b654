//! Which term keeps an instance from being decided, and what the author can do about it.

use super::evaluate::{Evaluator, Halt, UNDEFINED_TERM};
use crate::checks::{Judgement, Relation, Stop};
use crate::expr::Scope;
use crate::expr::syntax::{Comparison, Form, Syntax};
use crate::number::Real;

/// The relative width up to which an enclosure is put down to rounding.
const ROUNDING: f64 = 1e-30;

impl<'a> Evaluator<'a, '_> {
    /// Names the innermost term that is undefined or that no solver takes, or else the widest.
    pub fn diagnose(
        &mut self,
        assumed: impl Iterator<Item = &'a Comparison>,
        claimed: &'a Comparison,
    ) -> Option<String> {
        const EXCLUDE: &str = "Try a hypothesis or a narrower range that excludes this.";
        let sides = |relation: &'a Comparison| [&relation.left, &relation.right];
        let in_claim = self.assertion.subterms(sides(claimed));
        let mut widest: Option<(&Syntax, Real, Option<String>)> = None;
        for term in self.assertion.subterms(assumed.chain([claimed]).flat_map(sides)) {
            let value = match self.lower(term) {
                _ if term.is_phrase() => continue,
                Ok(lowered) if self.is_number(&lowered) => self.value(&lowered),
                Err(Halt::OutOfReach) => {
                    let reason = self.obstacle.take().unwrap_or_default();
                    return Some(format!("`{term}` has no enclosure: {reason}."));
                }
                Err(Halt::Stop(Stop::Undefined(cause))) if cause == UNDEFINED_TERM => {
                    return Some(format!("`{term}` is undefined, or has a part that is. {EXCLUDE}"));
                }
                Err(Halt::Stop(Stop::Undefined(cause))) => {
                    return Some(format!("`{term}` is undefined: {cause}. {EXCLUDE}"));
                }
                // A function or a distribution has no value by itself.
                _ => continue,
            };
            if !value.is_defined() {
                return Some(format!("`{term}` is undefined, or could not be shown to be defined. {EXCLUDE}"));
            }
            let (obstacle, is_call) = (self.obstacle.take(), matches!(term.form, Form::Call(..)));
            // A term is wider than its parts as a matter of course, so it takes the blame only for a great deal more.
            let is_wider = |known: &(&Syntax, Real, _)| {
                value.width()
                    > known.1.width() * if self.assertion.subterms([term]).contains(&known.0) { 1e6 } else { 1.0 }
            };
            if is_call
                && value.lower() != value.upper()
                && in_claim.contains(&term)
                && widest.as_ref().is_none_or(is_wider)
            {
                widest = Some((term, value, obstacle));
            }
        }
        let comparison = self.compare_balanced(claimed).ok()?;
        let mut weak = comparison.clone();
        weak.relation = Relation::Equal;
        if matches!(comparison.relation, Relation::Below | Relation::Above) && weak.judge() == Judgement::Tie {
            let (left, right) = (&claimed.left, &claimed.right);
            return Some(format!(
                "`{left}` and `{right}` agree to every digit computed, which cannot decide a strict inequality. \
                 Try the weak one, or a hypothesis that excludes equality."
            ));
        }
        let is_rounding = |value: &Real| value.is_finite() && value.width() <= ROUNDING * value.to_f64().abs().max(1.0);
        let Some((term, value, obstacle)) =
            widest.filter(|(_, value, _)| self.has_used_solver() || !is_rounding(value))
        else {
            return Some(match self.assertion.inputs_of(claimed).1.is_empty() {
                true => format!(
                    "`{}` and `{}` lose their digits to rounding. Try a form in which less cancels, or narrower ranges.",
                    claimed.left, claimed.right
                ),
                false => format!(
                    "no constants were found for `{claimed}`, nor could all be excluded. Try a form in which each \
                     constant occurs once and less cancels, or a formula for the constant."
                ),
            });
        };
        let reason = obstacle.as_deref().unwrap_or(if !value.is_finite() {
            "no finite bound on it was found. Try a bounded domain, or narrower ranges"
        } else if comparison.scale() < 1e-9 {
            "the terms compared are too small for the solvers' precision. Try scaling them to about 1"
        } else {
            "the work or the precision allowed for one term ran out. Try narrower ranges, a bounded domain or fewer \
             coordinates"
        });
        let [lower, upper] = [value.lower(), value.upper()].map(|end| format!("{:.12}", Real::from(end.clone())));
        Some(format!("`{term}` is known only to lie between {lower} and {upper}: {reason}."))
    }
}
