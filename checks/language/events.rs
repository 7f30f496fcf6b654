//! Events, and their indicators. An event that the enclosures cannot decide has the indicator [0, 1].

use super::evaluate::{Evaluated, Evaluator, Slot};
use super::sides::relation;
use super::value::Event;
use crate::checks::{Comparison, Judgement, Stop};
use crate::expr::syntax::{Form, Phrase, Sign, Syntax};
use crate::expr::{Expr, Scope};
use crate::number::{Ratio, Real};
use crate::problem::general;

impl Event {
    /// The terms that it compares.
    pub fn sides(&self) -> Vec<&Expr> {
        match self {
            Event::Compare(left, _, right) => vec![left, right],
            Event::Not(inner) => inner.sides(),
            Event::Join(_, pair) => pair.iter().flat_map(Event::sides).collect(),
        }
    }

    /// The event as the solvers take it, if its sides are formulas in so many coordinates.
    pub fn for_solver(&self, dimension: usize) -> Option<general::Event> {
        Some(match self {
            Event::Compare(left, _, right) if left.dimension().max(right.dimension()) > dimension => return None,
            Event::Compare(left, sign, right) => general::Event::compare(left.clone(), *sign, right.clone()),
            Event::Not(inner) => !inner.for_solver(dimension)?,
            Event::Join(is_either, pair) => {
                let parts = pair.iter().map(|part| part.for_solver(dimension)).collect::<Option<_>>()?;
                if *is_either { general::Event::Any(parts) } else { general::Event::All(parts) }
            }
        })
    }
}

impl Evaluator<'_, '_> {
    /// The indicator of an event: a number, or a function if the event mentions a coordinate.
    pub fn indicator(&mut self, syntax: &Syntax) -> Evaluated<Expr> {
        let event = self.event(syntax)?;
        if !event.sides().iter().all(|side| self.is_number(side)) {
            return Ok(self.slot(Slot::Indicator(event)));
        }
        let value = self.indicator_at(&event, None)?;
        self.term(value)
    }

    fn event(&mut self, syntax: &Syntax) -> Evaluated<Event> {
        let Form::Phrase(phrase, parts) = &syntax.form else { return Err(Stop::broken("an event is expected").into()) };
        Ok(match (phrase, &parts[..]) {
            (Phrase::Compare(sign), [left, right]) => Event::Compare(self.side(left)?, *sign, self.side(right)?),
            (Phrase::Unequal, [left, right]) => {
                Event::Not(Event::Compare(self.lower(left)?, Sign::Equal, self.lower(right)?).into())
            }
            (Phrase::Not, [inner]) => Event::Not(self.event(inner)?.into()),
            (_, [first, second]) => {
                Event::Join(*phrase == Phrase::Or, [self.event(first)?, self.event(second)?].into())
            }
            _ => return Err(Stop::broken("an event is expected").into()),
        })
    }

    /// The indicator of an event between numbers, or of any event at a point.
    pub fn indicator_at(&mut self, event: &Event, point: Option<&[Ratio]>) -> Evaluated<Real> {
        Ok(match event {
            Event::Not(inner) => 1 - self.indicator_at(inner, point)?,
            Event::Join(is_either, pair) => match self.indicator_at(&pair[0], point)? {
                first if first == i64::from(*is_either).into() => first,
                first if *is_either => first.max(self.indicator_at(&pair[1], point)?),
                first => first.min(self.indicator_at(&pair[1], point)?),
            },
            Event::Compare(left, sign, right) => {
                let mut side = |side: &Expr| point.map_or_else(|| Ok(side.clone()), |point| self.at(side, point));
                let (left, right) = (side(left)?, side(right)?);
                let values = (self.defined(&left)?, self.defined(&right)?);
                // One formula equals itself, however wide its enclosure.
                let values = if left == right { (Real::ZERO, Real::ZERO) } else { values };
                match Comparison::new(values.0, relation(*sign), values.1) {
                    sides if sides.is_proved() => Real::ONE,
                    sides if sides.judge() == Judgement::Violated => Real::ZERO,
                    _ => {
                        self.obstacle = Some(
                            "the two sides of an event agree to every digit computed, so it is not known whether it \
                             holds. Try an event with a little slack"
                                .to_owned(),
                        );
                        Real::ZERO.hull(&Real::ONE)
                    }
                }
            }
        })
    }
}
