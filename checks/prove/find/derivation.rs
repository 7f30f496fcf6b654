//! Facts that carry their derivations, and the steps that make them.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, HashMap};
use std::convert::Infallible;
use std::rc::Rc;

use itertools::Itertools;

use super::algebra::common_measure;
use super::points::Points;
use crate::checks::prove::check::cases::Case;
use crate::checks::prove::check::fact::{Fact, Is};
use crate::checks::prove::check::proof::Steps;
use crate::checks::prove::check::read::Shape;
use crate::checks::prove::check::statement::Statement;
use crate::checks::prove::check::step::Step;
use crate::checks::prove::check::subdivision::MAX_WORK;
use crate::checks::prove::check::term::Term;
use crate::number::Ratio;

/// A fact with its derivation. Two are equal if they are the same derivation.
#[derive(Clone)]
pub struct Known(Rc<Node>);

struct Node {
    step: Step<Known, Term>,
    fact: Fact,
    /// The assumptions on which the steps that it cites rest.
    assumptions: Vec<Known>,
}

/// Some facts, and what was derived from them, if anything.
pub type Answer = (Vec<Known>, Option<Known>);

/// The attempt on one case.
pub struct Prover<'a> {
    pub statement: &'a Statement,
    pub case: &'a Case,
    /// The work that is left, in units of about one product of two monomials.
    pub work: &'a Cell<usize>,
    /// How terms were written, each by its multiple with a leading coefficient of 1.
    pub shapes: BTreeMap<Term, Shape>,
    pub points: RefCell<Points>,
    /// Whether a fact was found to follow from some others.
    pub asked: RefCell<BTreeMap<Fact, Vec<Answer>>>,
}

impl PartialEq for Known {
    fn eq(&self, other: &Known) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl AsRef<Fact> for Known {
    fn as_ref(&self) -> &Fact {
        &self.0.fact
    }
}

impl Known {
    pub fn fact(&self) -> &Fact {
        &self.0.fact
    }

    pub fn term(&self) -> &Term {
        &self.0.fact.term
    }

    pub fn is(&self) -> Is {
        self.0.fact.is
    }

    pub fn rests_on(&self, assumption: &Known) -> bool {
        self == assumption || self.0.assumptions.contains(assumption)
    }

    pub fn if_absurd(self) -> Option<Known> {
        Some(self).filter(|known| known.fact().is_absurd())
    }

    /// The steps that lead to it.
    pub fn steps(&self) -> Steps {
        let (mut places, mut steps, mut pending) = (HashMap::new(), Vec::new(), vec![self]);
        while let Some(known) = pending.last().copied() {
            let place = |cited: &Known| places.get(&Rc::as_ptr(&cited.0)).copied();
            if let Some(earlier) = known.0.step.cited().into_iter().find(|cited| place(cited).is_none()) {
                pending.push(earlier);
                continue;
            }
            let Ok(step) = known
                .0
                .step
                .map::<_, _, Infallible>(|cited| Ok(place(cited).unwrap_or(0)), |term| Ok(term.to_string()));
            places.insert(Rc::as_ptr(&known.0), steps.len());
            steps.push(step);
            pending.pop();
        }
        steps
    }
}

impl<'a> Prover<'a> {
    pub fn new(statement: &'a Statement, case: &'a Case, work: &'a Cell<usize>) -> Prover<'a> {
        // The first way in which a term was written cites only earlier terms, so the shapes have no cycle.
        let mut shapes = BTreeMap::new();
        for (term, shape) in case.parts.iter().filter(|(term, _)| term.monomials().len() > 1) {
            let unit = 1 / term.leading();
            let shape = match shape {
                Shape::Sum(a, b) if !a.is_zero() && !b.is_zero() => Shape::Sum(a.scaled(&unit), b.scaled(&unit)),
                Shape::Product(a, b) if a.degree() > 0 && b.degree() > 0 => Shape::Product(a.scaled(&unit), b.clone()),
                _ => Shape::Call,
            };
            shapes.entry(term.scaled(&unit)).or_insert(shape);
        }
        Prover { statement, case, work, shapes, points: Points::new(statement, case).into(), asked: RefCell::default() }
    }

    /// Counts work, and gives nothing once it has run out.
    pub fn spend(&self, work: usize) -> Option<()> {
        self.work.set(self.work.get().saturating_sub(work));
        (self.work.get() > 0).then_some(())
    }

    /// None if the checker's rule refuses the step.
    pub fn attempt(&self, step: Step<Known, Term>) -> Option<Known> {
        let mut cells = MAX_WORK.min(self.work.get() * 2);
        let (before, inferred) = (cells, step.infer(self.statement, self.case, &mut cells));
        self.spend((before - cells) / 4);
        let fact = inferred.ok()?.0;
        self.spend(10 + 2 * fact.term.monomials().len());
        let mut assumptions: Vec<Known> = Vec::new();
        for cited in step.cited() {
            for assumption in cited.0.assumptions.iter().chain(cited.0.step.is_assumption().then_some(cited)) {
                let is_refuted = matches!(&step, Step::Refute { assumption: refuted, .. } if refuted == assumption);
                assumptions.extend((!is_refuted && !assumptions.contains(assumption)).then(|| assumption.clone()));
            }
        }
        Some(Known(Rc::new(Node { step, fact, assumptions })))
    }

    /// A step that only its size can keep from being taken. It then gives 0 = 0, which leads nowhere.
    pub fn step(&self, step: Step<Known, Term>) -> Known {
        self.attempt(step).unwrap_or_else(|| self.sum([]))
    }

    pub fn assume(&self, fact: Fact) -> Known {
        self.step(if fact.is == Is::Positive { Step::AssumePositive } else { Step::AssumeNonnegative }(fact.term))
    }

    pub fn refute(&self, assumption: &Known, absurd: &Known) -> Known {
        self.step(Step::Refute { assumption: assumption.clone(), absurd: absurd.clone() })
    }

    pub fn sum<'k>(&self, parts: impl IntoIterator<Item = (Term, &'k Known)>) -> Known {
        let parts = parts.into_iter().filter(|(factor, _)| !factor.is_zero());
        let mut parts = parts.map(|(factor, known)| (factor, known.clone())).collect_vec();
        match &parts[..] {
            [(factor, _)] if *factor == 1.into() => parts.remove(0).1,
            _ => self.step(Step::Sum(parts)),
        }
    }

    pub fn add<'k>(&self, parts: impl IntoIterator<Item = &'k Known>) -> Known {
        self.sum(parts.into_iter().map(|known| (1.into(), known)))
    }

    pub fn scale(&self, factor: Ratio, known: &Known) -> Known {
        self.sum([(factor.into(), known)])
    }

    pub fn product(&self, a: &Known, b: &Known) -> Known {
        self.spend(a.term().monomials().len() * b.term().monomials().len());
        match a.term().constant().filter(Ratio::is_positive) {
            Some(factor) => self.scale(factor, b),
            None => self.step(Step::Product(a.clone(), b.clone())),
        }
    }

    /// That a number is positive, or is 0.
    pub fn number(&self, value: Ratio) -> Known {
        self.scale(value, &self.step(Step::Square(1.into())))
    }

    pub fn law(&self, name: &str, at: &[&Term], from: &[&Known]) -> Known {
        self.spend(30);
        let from = from.iter().filter(|premise| premise.fact().truth() != Some(true)).map(|premise| (*premise).clone());
        self.step(Step::Law {
            name: name.to_owned(),
            at: at.iter().map(|term| (*term).clone()).collect(),
            from: from.collect(),
        })
    }

    /// A sharper bound, if the fact is about whole numbers.
    pub fn rounded(&self, bound: &Known) -> Option<Known> {
        let is_whole = bound.term().has_only(&|name| self.statement.is_whole(name));
        let varying = bound.term().monomials().iter().filter(|(monomial, _)| monomial.degree() > 0);
        let unit = Some(common_measure(varying.map(|(_, value)| value))).filter(|unit| is_whole && !unit.is_zero())?;
        let scaled = self.scale(1 / unit, bound);
        self.attempt(Step::Round(scaled.clone())).filter(|rounded| rounded.term() != scaled.term())
    }
}
