//! From the syntax of a relation to its terms, with infinite values worked out.

use std::collections::BTreeMap;

use super::fact::{Fact, Is, Sides};
use super::term::{Function, Term};
use crate::expr::syntax::{Comparison, Form, Operator, Sign, Syntax};
use crate::expr::{Builtin, Unary};
use crate::number::{Extended, ratio};

/// The largest size of a term that is read.
const MAX_SIZE: usize = 50_000;

#[derive(Clone)]
pub enum Value {
    Finite(Term),
    /// +∞, or with `false` −∞.
    Infinite(bool),
}

use Value::{Finite, Infinite};

/// Why a term has no value.
pub enum Halt {
    /// It has none, as ∞ − ∞ has not.
    Undefined,
    /// An infinite value is multiplied by a term, and no more signs were given.
    NeedsSign,
    /// It is too large, or is not understood.
    Unreadable,
}

/// A relation is plainly true or false where a side is infinite.
pub enum Relation {
    Decided(bool),
    Between(Sides),
}

/// How a term was written, which its normal form forgets.
#[derive(Clone)]
pub enum Shape {
    Sum(Term, Term),
    Product(Term, Term),
    Call,
}

/// What a term needs in order to be defined.
#[derive(Clone, PartialEq)]
pub enum Need {
    Fact(Fact),
    Nonzero(Term),
}

#[derive(Default)]
pub struct Reader {
    pub values: BTreeMap<String, Value>,
    /// Whether each factor of an infinite value is positive, from the last that is met to the first.
    pub signs: Vec<bool>,
    /// What those signs say.
    pub supposed: Vec<Fact>,
    pub needs: Vec<Need>,
    /// Each term that was met, after its parts.
    pub parts: Vec<(Term, Shape)>,
}

impl From<&Extended> for Value {
    fn from(value: &Extended) -> Value {
        value.finite().map_or(Infinite(*value == Extended::Infinity), |value| Finite(value.into()))
    }
}

impl Reader {
    pub fn new(values: impl IntoIterator<Item = (String, Value)>) -> Reader {
        Reader { values: values.into_iter().collect(), ..Reader::default() }
    }

    pub fn relation(&mut self, relation: &Comparison) -> Result<Relation, Halt> {
        let rank = |value: &Value| if let Infinite(is_up) = value { 2 * i32::from(*is_up) - 1 } else { 0 };
        Ok(match (self.value(&relation.left)?, self.value(&relation.right)?) {
            (Finite(left), Finite(right)) => Relation::Between(Sides::new(left, relation.sign, right)),
            (left, right) => Relation::Decided(match (relation.sign, rank(&left).cmp(&rank(&right))) {
                (Sign::Less, order) => order.is_lt(),
                (Sign::AtMost, order) => order.is_le(),
                (Sign::Equal, order) => order.is_eq(),
                (Sign::AtLeast, order) => order.is_ge(),
                (Sign::Greater, order) => order.is_gt(),
            }),
        })
    }

    /// A relation between finite sides.
    pub fn sides(&mut self, relation: &Comparison) -> Option<Sides> {
        if let Ok(Relation::Between(sides)) = self.relation(relation) { Some(sides) } else { None }
    }

    /// A finite term.
    pub fn term(&mut self, syntax: &Syntax) -> Option<Term> {
        if let Ok(Finite(term)) = self.value(syntax) { Some(term) } else { None }
    }

    fn value(&mut self, syntax: &Syntax) -> Result<Value, Halt> {
        let parts = syntax.children().iter().map(|part| self.value(part)).collect::<Result<Vec<_>, _>>()?;
        match (&syntax.form, &parts[..]) {
            (Form::Number(value, _), _) => Ok(Finite((&**value).into())),
            (Form::Name(name), _) if let Some(value) = self.values.get(name) => Ok(value.clone()),
            (Form::Name(name), _) if Syntax::names_pi(name) => Ok(Finite(Term::apply(Function::Pi, &[]))),
            (Form::Name(name), _) if Syntax::names_infinity(name) => Ok(Infinite(true)),
            (Form::Negation(_), [a]) => Ok(negated(a)),
            (Form::Operation(Operator::Plus, _), [a, b]) => self.sum(a, b),
            (Form::Operation(Operator::Minus, _), [a, b]) => self.sum(a, &negated(b)),
            (Form::Operation(Operator::Times, _), [a, b]) => self.product(a, b),
            (Form::Operation(Operator::Over, _), [a, b]) => {
                self.power(b, &Finite((-1).into())).and_then(|inverse| self.product(a, &inverse))
            }
            (Form::Operation(Operator::Power, _), [a, b]) => self.power(a, b),
            (Form::Call(name, _), _) if let Some(builtin) = Builtin::named(name) => self.builtin(builtin, &parts),
            _ => Err(Halt::Unreadable),
        }
    }

    fn builtin(&mut self, builtin: Builtin, arguments: &[Value]) -> Result<Value, Halt> {
        let number = |numerator, denominator| Finite(ratio(numerator, denominator).into());
        match (builtin, arguments) {
            (Builtin::Min | Builtin::Max, [first, rest @ ..]) => {
                rest.iter().try_fold(first.clone(), |all, next| self.extreme(builtin == Builtin::Max, &all, next))
            }
            (Builtin::Unary(Unary::Abs), [u]) => self.extreme(true, u, &negated(u)),
            (Builtin::Relu, [u]) => self.extreme(true, u, &number(0, 1)),
            (Builtin::Sqrt, [u]) => self.power(u, &number(1, 2)),
            (Builtin::Clamp, [u, lower, upper]) => {
                self.extreme(true, u, lower).and_then(|raised| self.extreme(false, &raised, upper))
            }
            (Builtin::Huber, [u @ Finite(_), threshold]) => {
                let size = self.extreme(true, u, &negated(u))?;
                let knee = self.extreme(false, &size, threshold)?;
                let rest = self.product(&knee, &number(-1, 2)).and_then(|half| self.sum(&size, &half))?;
                self.product(&knee, &rest)
            }
            (Builtin::Pinball, [u @ Finite(_), level @ Finite(_)]) => {
                let below = self.sum(level, &number(-1, 1))?;
                let (right, left) = (self.product(level, u)?, self.product(&below, u)?);
                self.extreme(true, &right, &left)
            }
            (Builtin::Unary(Unary::Softplus), [_]) => {
                let power = self.builtin(Builtin::Unary(Unary::Exp), arguments)?;
                self.sum(&number(1, 1), &power).and_then(|sum| self.builtin(Builtin::Unary(Unary::Log), &[sum]))
            }
            (Builtin::Unary(Unary::Exp | Unary::Log), [Infinite(true)]) => Ok(Infinite(true)),
            (Builtin::Unary(Unary::Exp), [Infinite(false)]) => Ok(number(0, 1)),
            (Builtin::Unary(unary), [Finite(u)]) => {
                let function = match unary {
                    Unary::Exp => Function::Exp,
                    Unary::Log => Function::Log,
                    Unary::Sin => Function::Sin,
                    Unary::Cos => Function::Cos,
                    Unary::Tanh => Function::Tanh,
                    _ => return Err(Halt::Unreadable),
                };
                self.needs.extend((function == Function::Log).then(|| Need::Fact(Is::Positive.of(u.clone()))));
                self.met(Some(Term::apply(function, std::slice::from_ref(u))), Shape::Call)
            }
            _ => Err(Halt::Unreadable),
        }
    }

    fn met(&mut self, term: Option<Term>, shape: Shape) -> Result<Value, Halt> {
        let term = term.filter(|term| term.size() <= MAX_SIZE).ok_or(Halt::Unreadable)?;
        self.parts.push((term.clone(), shape));
        Ok(Finite(term))
    }

    fn sum(&mut self, a: &Value, b: &Value) -> Result<Value, Halt> {
        match (a, b) {
            (Finite(a), Finite(b)) => self.met(Some(a + b), Shape::Sum(a.clone(), b.clone())),
            (Infinite(a), Infinite(b)) if a != b => Err(Halt::Undefined),
            (Infinite(is_up), _) | (_, Infinite(is_up)) => Ok(Infinite(*is_up)),
        }
    }

    fn product(&mut self, a: &Value, b: &Value) -> Result<Value, Halt> {
        match (a, b) {
            (Finite(a), Finite(b)) => self.met(a.checked_mul(b), Shape::Product(a.clone(), b.clone())),
            (Infinite(a), Infinite(b)) => Ok(Infinite(a == b)),
            (Infinite(is_up), Finite(factor)) | (Finite(factor), Infinite(is_up)) => match factor.constant() {
                Some(value) if value.is_zero() => Err(Halt::Undefined),
                Some(value) => Ok(Infinite(*is_up == value.is_positive())),
                None => {
                    let is_positive = self.signs.pop().ok_or(Halt::NeedsSign)?;
                    self.supposed.push(Is::Positive.of(if is_positive { factor.clone() } else { -factor }));
                    Ok(Infinite(*is_up == is_positive))
                }
            },
        }
    }

    fn extreme(&mut self, is_largest: bool, a: &Value, b: &Value) -> Result<Value, Halt> {
        match (a, b) {
            (Finite(a), Finite(b)) => {
                let function = if is_largest { Function::Max } else { Function::Min };
                self.met(Some(Term::apply(function, &[a.clone(), b.clone()])), Shape::Call)
            }
            (Infinite(is_up), other) | (other, Infinite(is_up)) => {
                Ok(if *is_up == is_largest { Infinite(*is_up) } else { other.clone() })
            }
        }
    }

    /// An exponent that varies asks nothing of the base here, since it may turn out to be whole.
    fn power(&mut self, base: &Value, exponent: &Value) -> Result<Value, Halt> {
        let Finite(exponent) = exponent else { return Err(Halt::Unreadable) };
        match (base, exponent.constant()) {
            (Finite(base), None) => self.met(base.power(exponent), Shape::Call),
            (Finite(base), Some(number)) => {
                self.needs.extend((!number.is_integer()).then(|| Need::Fact(Is::Nonnegative.of(base.clone()))));
                self.needs.extend(number.is_negative().then(|| Need::Nonzero(base.clone())));
                let Some(count @ 2..=16) = number.to_i64() else { return self.met(base.power(exponent), Shape::Call) };
                let base = Finite(base.clone());
                (1..count).try_fold(base.clone(), |all, _| self.product(&all, &base))
            }
            (Infinite(is_up), Some(number)) if number.is_negative() && (*is_up || number.is_integer()) => {
                Ok(Finite(0.into()))
            }
            (Infinite(is_up), Some(number)) if number.is_positive() && (*is_up || number.is_integer()) => {
                Ok(Infinite(*is_up || (number / 2).is_integer()))
            }
            _ => Err(Halt::Unreadable),
        }
    }
}

fn negated(value: &Value) -> Value {
    match value {
        Finite(term) => Finite(-term),
        Infinite(is_up) => Infinite(!is_up),
    }
}

impl Need {
    pub fn fact(&self) -> Fact {
        match self {
            Need::Fact(fact) => fact.clone(),
            Need::Nonzero(term) => Is::Zero.of(&(term * &term.inverse()) - &1.into()),
        }
    }
}
