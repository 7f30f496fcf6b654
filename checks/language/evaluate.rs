//! The value of a term on one instance.
//!
//! Every term is lowered to an [`Expr`], so that numbers such as `sqrt(r)` or `mean(f, P)` stay
//! exact inside a function. What has no formula (an enclosure from a solver, a gradient, an
//! envelope) takes a *slot*: an extra coordinate after the domain's own.

use std::any::Any;
use std::collections::BTreeMap;

use super::assertion::{Assertion, Symbol};
use super::assignment::{Assignment, Value, distribution};
use crate::checks::Stop;
use crate::checks::case::oracle::FINE;
use crate::checks::case::oracle::Oracle;
use crate::expr::syntax::{Form, Syntax};
use crate::expr::{Expr, Fault, Scope};
use crate::number::{Extended, Real};
use crate::problem::{Distribution, Order};
use crate::solve::solver::{Accuracy, Solvable, SolveError};

/// Why a term has no enclosure.
pub enum Halt {
    Stop(Stop),
    /// It may well have a value, but no solver takes it.
    OutOfReach,
}

/// The obstacle of a function that no solver takes.
pub const NO_FORMULA: &str = "no solver takes a function that holds an envelope or an inexact optimum. \
                              Try stating it under `mean`, or with a variable in place of the optimum";

pub type Evaluated<T> = Result<T, Halt>;

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Halt {
        Halt::Stop(stop)
    }
}

impl From<Fault> for Halt {
    fn from(fault: Fault) -> Halt {
        undefined(&fault.message)
    }
}

pub fn undefined(cause: &str) -> Halt {
    Halt::Stop(Stop::Undefined(cause.to_owned()))
}

/// Any number at all.
pub fn unknown() -> Real {
    Real::between(Extended::NegativeInfinity, Extended::Infinity)
}

#[derive(Clone)]
pub enum Slot {
    Number(Real),
    /// The dual norm of a function's gradient; its square in `l2`, where that is rational.
    Gradient(Expr),
    Envelope {
        function: Expr,
        multiplier: Real,
        order: Order,
    },
}

/// Something that is lowered once for an instance.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Key {
    Variable(usize),
    Definition(usize),
    /// By its place in the file's syntax.
    Call(*const Syntax),
}

pub struct Evaluator<'a, 'o> {
    pub assertion: &'a Assertion,
    assignment: &'a Assignment,
    /// Without one, every optimum is unknown.
    pub oracle: Option<&'a mut Oracle<'o>>,
    constants: Vec<Real>,
    slots: Vec<Slot>,
    /// What has been lowered, and whether it depends on the constants.
    lowered: BTreeMap<Key, (Expr, bool)>,
    /// Whether the term being lowered does.
    uses_constants: bool,
    /// The number of slots that outlast a change of the constants.
    lasting_slots: usize,
    solved: Vec<(Box<dyn Any>, Real)>,
    /// The functions whose coordinates were bound.
    pub functions: Vec<Expr>,
    /// The gain of each worst case.
    pub gains: Vec<Real>,
    /// Whether a radius was zero or a loss constant.
    pub degenerate: bool,
    /// Why the last term that had no narrow enclosure had none, and what to try, where that is known.
    pub obstacle: Option<String>,
    /// Named values for a reader, kept only in a replay.
    pub shown: Vec<(String, String)>,
}

impl<'a, 'o> Evaluator<'a, 'o> {
    pub fn new(assertion: &'a Assertion, assignment: &'a Assignment, oracle: Option<&'a mut Oracle<'o>>) -> Self {
        Evaluator {
            assertion,
            assignment,
            oracle,
            constants: vec![Real::ONE; assertion.constants.len()],
            slots: Vec::new(),
            lowered: BTreeMap::new(),
            uses_constants: false,
            lasting_slots: 0,
            solved: Vec::new(),
            functions: Vec::new(),
            gains: Vec::new(),
            degenerate: false,
            obstacle: None,
            shown: Vec::new(),
        }
    }

    /// Gives the constants of `[exists]` new values, or ranges. Terms that do not depend on them are kept.
    pub fn set_constants(&mut self, constants: Vec<Real>) {
        self.constants = constants;
        self.lowered.retain(|_, (_, uses_constants)| !*uses_constants);
        self.slots.truncate(self.lasting_slots);
    }

    fn once(&mut self, key: Key, lower: impl FnOnce(&mut Self) -> Evaluated<Expr>) -> Evaluated<Expr> {
        if let Some((term, uses_constants)) = self.lowered.get(&key) {
            self.uses_constants |= uses_constants;
            return Ok(term.clone());
        }
        let outer = std::mem::take(&mut self.uses_constants);
        let term = lower(self)?;
        if !self.uses_constants {
            self.lasting_slots = self.slots.len();
        }
        self.lowered.insert(key, (term.clone(), self.uses_constants));
        self.uses_constants |= outer;
        Ok(term)
    }

    pub fn dimension(&self) -> usize {
        self.assertion.coordinates.len()
    }

    pub fn is_replay(&self) -> bool {
        self.oracle.as_ref().is_some_and(|oracle| oracle.is_replay())
    }

    /// Charges the search for evaluating a term, whose irrational parts cost the most.
    pub fn spend(&mut self, term: &Expr, exact: bool) {
        self.charge(term.size() as u64 * if exact { 1 } else { 6 });
    }

    pub fn charge(&mut self, work: u64) {
        self.oracle.iter_mut().for_each(|oracle| oracle.spend(work));
    }

    pub fn has_used_solver(&self) -> bool {
        !self.solved.is_empty()
    }

    /// Gives up on a term, keeping the reason and what to try.
    pub fn out_of_reach(&mut self, obstacle: impl ToString) -> Halt {
        self.obstacle = Some(obstacle.to_string());
        Halt::OutOfReach
    }

    pub fn optimum<P: Solvable + 'static>(&mut self, problem: P) -> Evaluated<Real> {
        if let Some((_, value)) = self.solved.iter().find(|(known, _)| known.downcast_ref() == Some(&problem)) {
            return Ok(value.clone());
        }
        let is_refused = || matches!(problem.enclose(&Accuracy { budget: 0, ..FINE }), Err(SolveError::Invalid(_)));
        let value = match self.oracle.as_mut().map_or_else(|| Ok(unknown()), |oracle| oracle.optimum(&problem)) {
            // A user's function may lie past a solver's limits, which is no fault of the check.
            Err(Stop::Broken(cause)) if !self.is_replay() && is_refused() => {
                return Err(self.out_of_reach(format!("the solver refuses it ({cause}). Try narrower ranges")));
            }
            outcome => outcome?,
        };
        self.solved.push((Box::new(problem), value.clone()));
        Ok(value)
    }

    /// Runs `body` at the solvers' fine accuracy, at which a hypothesis can be met with equality.
    pub fn finely<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> T {
        let usual = self.oracle.as_mut().and_then(|oracle| oracle.replace_accuracy(FINE));
        let result = body(self);
        if let (Some(oracle), Some(usual)) = (&mut self.oracle, usual) {
            oracle.replace_accuracy(usual);
        }
        result
    }

    pub fn slot(&mut self, slot: Slot) -> Expr {
        self.slots.push(slot);
        Expr::coordinate(self.dimension() + self.slots.len() - 1)
    }

    /// The slots that a term uses, each with its coordinate.
    pub fn slots_of<'s>(&'s self, term: &'s Expr) -> impl Iterator<Item = (usize, &'s Slot)> {
        (self.dimension()..term.dimension()).zip(&self.slots).filter(|(index, _)| term.uses(*index))
    }

    /// A number as a term.
    pub fn term(&mut self, value: Real) -> Evaluated<Expr> {
        match value.exact() {
            Some(exact) => Ok(exact.into()),
            None if !value.is_defined() => Err(undefined("a term is undefined")),
            None if value.is_finite() => Ok(self.slot(Slot::Number(value))),
            // A quotient may be undefined, so neither u − u nor 0·u is folded away.
            None => Ok(self.slot(Slot::Number(value)) / self.slot(Slot::Number(Real::ONE))),
        }
    }

    pub fn is_number(&self, term: &Expr) -> bool {
        (0..self.dimension()).all(|axis| !term.uses(axis))
            && self.slots_of(term).all(|(_, slot)| matches!(slot, Slot::Number(_)))
    }

    /// The enclosure of a term that is a number.
    pub fn value(&mut self, term: &Expr) -> Real {
        let known = |slot: &Slot| if let Slot::Number(value) = slot { value.clone() } else { Real::undefined() };
        let point = std::iter::repeat_n(Real::undefined(), self.dimension()).chain(self.slots.iter().map(known));
        let value = term.eval(&point.take(term.dimension()).collect::<Vec<_>>());
        self.spend(term, value.exact().is_some());
        value
    }

    /// About the value of a term that is a number, in floats and free of charge.
    pub fn estimate(&self, term: &Expr) -> f64 {
        let known = |slot: &Slot| if let Slot::Number(value) = slot { value.to_f64() } else { f64::NAN };
        let point = std::iter::repeat_n(f64::NAN, self.dimension()).chain(self.slots.iter().map(known));
        term.eval(&point.take(term.dimension()).collect::<Vec<_>>())
    }

    pub fn number(&mut self, syntax: &Syntax) -> Evaluated<Real> {
        let term = self.lower(syntax)?;
        Some(self.value(&term)).filter(Real::is_defined).ok_or_else(|| undefined("a term is undefined"))
    }

    pub fn law(&mut self, syntax: &Syntax) -> Evaluated<Distribution> {
        let symbol = if let Form::Name(name) = &syntax.form { self.assertion.symbol(name) } else { None };
        match symbol {
            Some(Symbol::Definition(index)) => self.law(&self.assertion.definitions[index].term),
            Some(Symbol::Variable(index)) if let Value::Law(atoms) = &self.assignment[index] => {
                let law = distribution(atoms)?;
                self.show_law(syntax, &law);
                Ok(law)
            }
            _ => Err(Stop::broken(format!("`{syntax}` is not a distribution")).into()),
        }
    }
}

impl Scope for Evaluator<'_, '_> {
    type Error = Halt;

    fn declares(&self, name: &str) -> bool {
        self.assertion.symbol(name).is_some()
    }

    fn name(&mut self, name: &str, _: &Syntax) -> Evaluated<Expr> {
        let (assertion, assignment) = (self.assertion, self.assignment);
        let term = match assertion.symbol(name) {
            None => return self.term(Real::INFINITY),
            Some(Symbol::Coordinate(axis)) => return Ok(Expr::coordinate(axis)),
            Some(Symbol::Constant(index)) => {
                self.uses_constants = true;
                return self.term(self.constants[index].clone());
            }
            Some(Symbol::Variable(index)) => match &assignment[index] {
                Value::Number(number) => return self.term(number.clone().into()),
                Value::Function(shape) => {
                    self.once(Key::Variable(index), |_| Ok(shape.function(assertion.coordinates.len())))?
                }
                _ => return Err(Stop::broken(format!("`{name}` has no value")).into()),
            },
            Some(Symbol::Definition(index)) => {
                self.once(Key::Definition(index), |evaluator| evaluator.lower(&assertion.definitions[index].term))?
            }
        };
        self.show_term(name, &term);
        Ok(term)
    }

    fn call(&mut self, name: &str, call: &Syntax) -> Evaluated<Expr> {
        if let Some(signature) = self.assertion.term(name) {
            let term = self.once(Key::Call(call), |evaluator| evaluator.bind(signature.binder, call))?;
            self.show_term(call, &term);
            return Ok(term);
        }
        let function = self.name(name, call)?;
        let arguments = call.children().iter().map(|argument| self.lower(argument)).collect::<Evaluated<_>>()?;
        self.compose(&function, arguments)
    }

    /// Finds the rationals, such as 1/∞, that folding cannot.
    fn simplify(&mut self, term: Expr) -> Expr {
        let is_infinite = |slot: &Slot| matches!(slot, Slot::Number(value) if value.is_infinite());
        let may_fold = self.slots.iter().any(is_infinite) && term.dimension() > 0 && self.is_number(&term);
        if may_fold { self.value(&term).exact().map_or(term, Expr::from) } else { term }
    }
}
