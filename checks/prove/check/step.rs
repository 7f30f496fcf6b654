//! The rules by which a fact follows from earlier ones.

use serde::{Deserialize, Serialize};

use super::cases::Case;
use super::fact::{Fact, Is};
use super::laws;
use super::statement::{Constant, Statement};
use super::subdivision::System;
use super::term::{Kind, Term};
use crate::certificate::Rejection;
use crate::number::Ratio;

/// One step, with earlier steps of type `S` and terms of type `T`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub enum Step<S, T> {
    /// One of the facts of the case, by its place.
    Given(usize),
    /// That a term is positive, or nonnegative, until that is refuted.
    AssumePositive(T),
    AssumeNonnegative(T),
    /// The opposite of an assumption, from which something absurd followed.
    Refute {
        assumption: S,
        absurd: S,
    },
    /// A square is nonnegative, and that of a nonzero number is positive.
    Square(T),
    /// A sum of multiples of facts. An inequality takes only a positive number.
    Sum(Vec<(T, S)>),
    Product(S, S),
    /// The conclusion of a law at some terms, from its premises.
    Law {
        name: String,
        at: Vec<T>,
        from: Vec<S>,
    },
    /// A bound on a whole number is rounded.
    Round(S),
    /// These facts are absurd, since on each cell of a box one of them is false.
    Subdivide(Vec<S>),
    /// A polynomial with a positive leading coefficient is positive once its variable is large enough. That variable
    /// is a constant, its inverse, plus or minus its logarithm, or its scale. The lower coefficients ascend.
    Eventually {
        variable: T,
        lower: Vec<T>,
        leading: S,
    },
    /// A constant is this positive number.
    Choose {
        constant: T,
        value: Ratio,
    },
}

/// How a proof fixes a constant. All of its steps must agree.
#[derive(Clone, Debug, PartialEq)]
pub enum Choice {
    Large,
    Small,
    Exactly(Ratio),
}

/// What a step establishes, and what it asks of a constant.
pub type Inferred = (Fact, Option<(String, Choice)>);

impl<S, T> Step<S, T> {
    /// The same step, with its earlier steps and its terms in another form.
    pub fn map<R, U, E>(
        &self,
        mut step: impl FnMut(&S) -> Result<R, E>,
        mut term: impl FnMut(&T) -> Result<U, E>,
    ) -> Result<Step<R, U>, E> {
        Ok(match self {
            Step::Given(place) => Step::Given(*place),
            Step::AssumePositive(a) => Step::AssumePositive(term(a)?),
            Step::AssumeNonnegative(a) => Step::AssumeNonnegative(term(a)?),
            Step::Refute { assumption, absurd } => {
                Step::Refute { assumption: step(assumption)?, absurd: step(absurd)? }
            }
            Step::Square(a) => Step::Square(term(a)?),
            Step::Sum(parts) => {
                Step::Sum(parts.iter().map(|(a, b)| Ok((term(a)?, step(b)?))).collect::<Result<_, _>>()?)
            }
            Step::Product(a, b) => Step::Product(step(a)?, step(b)?),
            Step::Law { name, at, from } => Step::Law {
                name: name.clone(),
                at: at.iter().map(term).collect::<Result<_, _>>()?,
                from: from.iter().map(step).collect::<Result<_, _>>()?,
            },
            Step::Round(a) => Step::Round(step(a)?),
            Step::Subdivide(facts) => Step::Subdivide(facts.iter().map(step).collect::<Result<_, _>>()?),
            Step::Eventually { variable, lower, leading } => Step::Eventually {
                variable: term(variable)?,
                lower: lower.iter().map(term).collect::<Result<_, _>>()?,
                leading: step(leading)?,
            },
            Step::Choose { constant, value } => Step::Choose { constant: term(constant)?, value: value.clone() },
        })
    }

    /// The earlier steps that it cites.
    pub fn cited(&self) -> Vec<&S> {
        match self {
            Step::Refute { assumption: a, absurd: b } | Step::Product(a, b) => vec![a, b],
            Step::Sum(parts) => parts.iter().map(|(_, step)| step).collect(),
            Step::Law { from: steps, .. } | Step::Subdivide(steps) => steps.iter().collect(),
            Step::Round(step) | Step::Eventually { leading: step, .. } => vec![step],
            _ => Vec::new(),
        }
    }

    pub fn is_assumption(&self) -> bool {
        matches!(self, Step::AssumePositive(_) | Step::AssumeNonnegative(_))
    }
}

fn times(a: &Term, b: &Term) -> Result<Term, Rejection> {
    a.checked_mul(b).ok_or_else(|| Rejection::new("size", "a product is too large"))
}

impl<S: AsRef<Fact>> Step<S, Term> {
    /// What follows. `work` is what subdivisions may still spend.
    pub fn infer(&self, statement: &Statement, case: &Case, work: &mut usize) -> Result<Inferred, Rejection> {
        let fact = match self {
            Step::Given(place) => {
                case.given.get(*place).ok_or_else(|| Rejection::new("given", "no such fact is given"))?.fact()
            }
            Step::AssumePositive(term) => Is::Positive.of(term.clone()),
            Step::AssumeNonnegative(term) => Is::Nonnegative.of(term.clone()),
            Step::Refute { assumption, absurd } => {
                let opposite = assumption.as_ref().negation().filter(|_| absurd.as_ref().is_absurd());
                opposite.ok_or_else(|| Rejection::new("refute", "it needs an inequality, and something absurd"))?
            }
            Step::Square(term) => {
                let is_nonzero = term.constant().is_some_and(|value| !value.is_zero());
                if is_nonzero { Is::Positive } else { Is::Nonnegative }.of(times(term, term)?)
            }
            Step::Sum(parts) => sum(parts)?,
            Step::Product(a, b) => a.as_ref().is.min(b.as_ref().is).of(times(&a.as_ref().term, &b.as_ref().term)?),
            Step::Law { name, at, from } => law(name, at, from)?,
            Step::Round(bound) => rounded(bound.as_ref(), statement)?,
            Step::Subdivide(facts) => {
                let facts: Vec<Fact> = facts.iter().map(|fact| fact.as_ref().clone()).collect();
                let is_absurd = System::new(&facts).is_some_and(|system| system.is_absurd(work));
                Rejection::unless(is_absurd, "subdivide", || "on some cell no fact is seen to be false".to_owned())?;
                Is::Positive.of(0.into())
            }
            Step::Eventually { variable, lower, leading } => {
                return eventually(variable, lower, leading.as_ref(), statement);
            }
            Step::Choose { constant, value } => {
                let named = statement.constants.iter().find(|known| Term::name(&known.name) == *constant);
                let named = named.filter(|_| value.is_positive());
                let named =
                    named.ok_or_else(|| Rejection::new("choose", "it needs a constant and a positive value"))?;
                let choice = (named.name.clone(), Choice::Exactly(value.clone()));
                return Ok((Is::Zero.of(constant - &value.into()), Some(choice)));
            }
        };
        Ok((fact, None))
    }
}

fn sum<S: AsRef<Fact>>(parts: &[(Term, S)]) -> Result<Fact, Rejection> {
    let multiple = |(factor, part): &(Term, S)| {
        let keeps_sign = part.as_ref().is == Is::Zero || factor.constant().is_some_and(|value| value.is_positive());
        Rejection::unless(keeps_sign, "sum", || format!("an inequality is multiplied by {factor}"))?;
        times(factor, &part.as_ref().term)
    };
    let is = parts.iter().map(|(_, part)| part.as_ref().is).max().unwrap_or(Is::Zero);
    Ok(is.of(parts.iter().map(multiple).sum::<Result<_, _>>()?))
}

fn law<S: AsRef<Fact>>(name: &str, at: &[Term], from: &[S]) -> Result<Fact, Rejection> {
    let mut facts = laws::instance(name, at).unwrap_or_default();
    let conclusion = facts.pop().ok_or_else(|| Rejection::new("law", format!("no law `{name}` takes these terms")))?;
    let is_met = |premise: &Fact| premise.truth() == Some(true) || from.iter().any(|it| it.as_ref().implies(premise));
    match facts.iter().find(|premise| !is_met(premise)) {
        Some(unmet) => Err(Rejection::new("premise", format!("`{name}` needs {unmet}"))),
        None => Ok(conclusion),
    }
}

/// From w + c ≥ 0 or w + c > 0, where w takes whole values, the sharpest bound on w.
fn rounded(bound: &Fact, statement: &Statement) -> Result<Fact, Rejection> {
    let whole: Term = bound.term.monomials().iter().filter(|(monomial, _)| monomial.degree() > 0).cloned().collect();
    let is_whole = whole.monomials().iter().all(|(_, value)| value.is_integer())
        && whole.atoms().all(|atom| matches!(atom.kind(), Kind::Name(name) if statement.is_whole(name)));
    Rejection::unless(is_whole, "round", || format!("{whole} is not known to be whole"))?;
    let least = (&whole - &bound.term).constant().unwrap_or_default();
    let least = if bound.is == Is::Positive { least.floor() + 1 } else { least.ceil() };
    Ok(Is::Nonnegative.of(&whole - &least.into()))
}

/// For given values of what a constant may depend on, each such step sets a threshold, and the constant is chosen
/// beyond all of these. Its scale is chosen first, in the same way.
fn eventually(variable: &Term, lower: &[Term], leading: &Fact, statement: &Statement) -> Result<Inferred, Rejection> {
    let ways = |constant: &Constant| {
        let itself = Term::name(&constant.name);
        [
            (Term::name(&constant.scale()), None),
            (itself.log(), Some(Choice::Large)),
            (-&itself.log(), Some(Choice::Small)),
            (itself.inverse(), Some(Choice::Small)),
            (itself, Some(Choice::Large)),
        ]
    };
    let mut all = statement.constants.iter().flat_map(|constant| ways(constant).map(|way| (constant, way)));
    let Some((constant, (_, choice))) = all.find(|(_, way)| way.0 == *variable).filter(|_| leading.is == Is::Positive)
    else {
        return Err(Rejection::new("eventually", "it needs a constant, and a positive leading coefficient"));
    };
    let is_known = |name: &str| constant.may_use.contains(name) || choice.is_some() && name == constant.scale();
    if let Some(other) = lower.iter().chain([&leading.term]).find(|term| !term.has_only(&is_known)) {
        return Err(Rejection::new("dependence", format!("{} may not depend on {other}", constant.name)));
    }
    let value =
        lower.iter().rev().try_fold(leading.term.clone(), |all, next| times(&all, variable).map(|all| &all + next))?;
    Ok((Is::Positive.of(value), choice.map(|choice| (constant.name.clone(), choice))))
}

impl AsRef<Fact> for Fact {
    fn as_ref(&self) -> &Fact {
        self
    }
}
