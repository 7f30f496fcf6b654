//! Events, and their indicators. An event that the enclosures cannot decide has the indicator [0, 1].

use super::evaluate::{Evaluated, Evaluator, Slot};
use super::sides::relation;
use super::value::Event;
use crate::checks::{Comparison, Judgement, Relation, Stop};
use crate::expr::syntax::{Form, Phrase, Syntax};
use crate::expr::{Expr, Scope};
use crate::number::{Ratio, Real};

impl Evaluator<'_, '_> {
    /// The indicator of an event: a number, or a function if the event mentions a coordinate.
    pub fn indicator(&mut self, syntax: &Syntax) -> Evaluated<Expr> {
        let event = self.event(syntax)?;
        if !self.is_between_numbers(&event) {
            return Ok(self.slot(Slot::Indicator(event)));
        }
        let value = self.indicator_at(&event, None)?;
        self.term(value)
    }

    fn event(&mut self, syntax: &Syntax) -> Evaluated<Event> {
        let Form::Phrase(phrase, parts) = &syntax.form else { return Err(Stop::broken("an event is expected").into()) };
        Ok(match (phrase, &parts[..]) {
            (Phrase::Compare(sign), [left, right]) => {
                Event::Compare(self.side(left)?, relation(*sign), self.side(right)?)
            }
            (Phrase::Unequal, [left, right]) => {
                Event::Not(Event::Compare(self.lower(left)?, Relation::Equal, self.lower(right)?).into())
            }
            (Phrase::Not, [inner]) => Event::Not(self.event(inner)?.into()),
            (_, [first, second]) => {
                Event::Join(*phrase == Phrase::Or, [self.event(first)?, self.event(second)?].into())
            }
            _ => return Err(Stop::broken("an event is expected").into()),
        })
    }

    fn is_between_numbers(&self, event: &Event) -> bool {
        match event {
            Event::Compare(left, _, right) => self.is_number(left) && self.is_number(right),
            Event::Not(inner) => self.is_between_numbers(inner),
            Event::Join(_, pair) => pair.iter().all(|part| self.is_between_numbers(part)),
        }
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
            Event::Compare(left, relation, right) => {
                let mut side = |side: &Expr| point.map_or_else(|| Ok(side.clone()), |point| self.at(side, point));
                let (left, right) = (side(left)?, side(right)?);
                let values = (self.defined(&left)?, self.defined(&right)?);
                // One formula equals itself, however wide its enclosure.
                let values = if left == right { (Real::ZERO, Real::ZERO) } else { values };
                match Comparison::new(values.0, *relation, values.1) {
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
