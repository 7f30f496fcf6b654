//! The value of a term on one instance.
//!
//! Every term is lowered to an [`Expr`], so that numbers such as `sqrt(r)` or `mean(f, P)` stay
//! exact inside a function. What has no formula (an enclosure from a solver, a gradient, an
//! envelope) takes a *slot*: an extra coordinate after the domain's own.

use std::any::Any;

use super::terms::Signature;
use super::variable::{Assignment, Value, distribution};
use super::{ClaimFile, Symbol};
use crate::checks::Stop;
use crate::checks::oracle::Oracle;
use crate::checks::prober::FINE;
use crate::expr::syntax::{Form, Syntax};
use crate::expr::{Expr, Fault, Scope};
use crate::number::{Extended, Ratio, Real};
use crate::solver::{Accuracy, Solvable, SolveError};
use crate::transport::{Distribution, Norm, Order};

/// Why a term has no enclosure.
pub enum Halt {
    Stop(Stop),
    /// It may well have a value, but no solver takes it.
    OutOfReach,
}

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

pub struct Evaluator<'a, 'o> {
    pub file: &'a ClaimFile,
    assignment: &'a Assignment,
    /// Without one, every optimum is unknown.
    pub oracle: Option<&'a mut Oracle<'o>>,
    constants: Vec<Ratio>,
    slots: Vec<Slot>,
    /// The variables, then the definitions, once they have been lowered.
    lowered: Vec<Option<Expr>>,
    solved: Vec<(Box<dyn Any>, Real)>,
    /// The functions whose coordinates were bound.
    pub functions: Vec<Expr>,
    /// The gain of each worst case.
    pub gains: Vec<Real>,
    /// Whether a radius was zero or a loss constant.
    pub degenerate: bool,
    /// Named values for a reader, kept only in a replay.
    pub shown: Vec<(String, String)>,
}

impl<'a, 'o> Evaluator<'a, 'o> {
    pub fn new(file: &'a ClaimFile, assignment: &'a Assignment, oracle: Option<&'a mut Oracle<'o>>) -> Self {
        Evaluator {
            file,
            assignment,
            oracle,
            constants: vec![Ratio::ONE; file.constants.len()],
            slots: Vec::new(),
            lowered: vec![None; file.variables.len() + file.definitions.len()],
            solved: Vec::new(),
            functions: Vec::new(),
            gains: Vec::new(),
            degenerate: false,
            shown: Vec::new(),
        }
    }

    /// Gives the constants of `[exists]` new values. Optima that do not depend on them are kept.
    pub fn set_constants(&mut self, constants: Vec<Ratio>) {
        self.constants = constants;
        self.lowered[self.file.variables.len()..].fill(None);
        self.slots.clear();
    }

    pub fn dimension(&self) -> usize {
        self.file.coordinates.len()
    }

    pub fn is_replay(&self) -> bool {
        self.oracle.as_ref().is_some_and(|oracle| oracle.is_replay())
    }

    pub fn show(&mut self, name: impl ToString, value: impl ToString) {
        if self.is_replay() && self.shown.iter().all(|(known, _)| *known != name.to_string()) {
            self.shown.push((name.to_string(), value.to_string()));
        }
    }

    fn show_term(&mut self, name: impl ToString, term: &Expr) {
        if self.is_replay() && self.is_number(term) {
            let value = self.value(term);
            self.show(name, value);
        } else if self.is_replay() && term.dimension() <= self.dimension() {
            self.show(name, term.named(&self.file.coordinates));
        }
    }

    /// Charges the search for evaluating a term, whose irrational parts cost the most.
    fn spend(&mut self, term: &Expr, exact: bool) {
        if let Some(oracle) = &mut self.oracle {
            oracle.spend(term.size() as u64 * if exact { 1 } else { 6 });
        }
    }

    pub fn optimum<P: Solvable + 'static>(&mut self, problem: P) -> Evaluated<Real> {
        if let Some((_, value)) = self.solved.iter().find(|(known, _)| known.downcast_ref() == Some(&problem)) {
            return Ok(value.clone());
        }
        let is_refused = || matches!(problem.enclose(&Accuracy { budget: 0, ..FINE }), Err(SolveError::Invalid(_)));
        let value = match self.oracle.as_mut().map_or_else(|| Ok(unknown()), |oracle| oracle.optimum(&problem)) {
            // A user's function may lie past a solver's limits, which is no fault of the check.
            Err(Stop::Broken(_)) if !self.is_replay() && is_refused() => return Err(Halt::OutOfReach),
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

    pub fn number(&mut self, syntax: &Syntax) -> Evaluated<Real> {
        let term = self.lower(syntax)?;
        Some(self.value(&term)).filter(Real::is_defined).ok_or_else(|| undefined("a term is undefined"))
    }

    pub fn law(&mut self, syntax: &Syntax) -> Evaluated<Distribution> {
        let symbol = if let Form::Name(name) = &syntax.form { self.file.symbol(name) } else { None };
        match symbol {
            Some(Symbol::Definition(index)) => self.law(&self.file.definitions[index].term),
            Some(Symbol::Variable(index)) if let Value::Law(atoms) = &self.assignment[index] => {
                let law = distribution(atoms)?;
                self.show_law(syntax, &law);
                Ok(law)
            }
            _ => Err(Stop::broken(format!("`{syntax}` is not a distribution")).into()),
        }
    }

    /// The norm that measures gradients. With one moving coordinate all three agree.
    pub fn dual_norm(&self) -> Norm {
        if self.file.moving().count() > 1 { self.file.norm.dual() } else { Norm::L1 }
    }

    /// A function at a rational point, as a term that is a number.
    pub fn at(&mut self, function: &Expr, point: &[Ratio]) -> Evaluated<Expr> {
        let used: Vec<(usize, Slot)> = self.slots_of(function).map(|(index, slot)| (index, slot.clone())).collect();
        let mut values = self.substitution(point.iter().map(Expr::from), function);
        for (index, slot) in used {
            values[index] = match slot {
                Slot::Number(_) => continue,
                Slot::Gradient(inner) => self.gradient_at(&inner, point)?,
                Slot::Envelope { function, multiplier, order } => {
                    let value = self.envelope_at(&function, &multiplier, &order, point)?;
                    self.term(value)?
                }
            };
        }
        self.substitute(function, &values)
    }

    /// New terms for the coordinates, followed by the function's slots as they are.
    fn substitution(&self, coordinates: impl Iterator<Item = Expr>, function: &Expr) -> Vec<Expr> {
        coordinates.chain((self.dimension()..function.dimension()).map(Expr::coordinate)).collect()
    }

    fn substitute(&mut self, function: &Expr, values: &[Expr]) -> Evaluated<Expr> {
        self.spend(function, true);
        Some(function.substitute(values)).filter(Expr::is_within_limits).ok_or(Halt::OutOfReach)
    }

    fn gradient_at(&mut self, function: &Expr, point: &[Ratio]) -> Evaluated<Expr> {
        if function.dimension() > self.dimension() {
            return self.at(&self.gradient_formula(function), point);
        }
        let moves = |axis: &usize| !self.file.fixed.contains(axis);
        let frozen = |(axis, value): (usize, &Ratio)| if moves(&axis) { Expr::coordinate(axis) } else { value.into() };
        let slice: Vec<Expr> = point.iter().enumerate().map(frozen).collect();
        let gradient =
            function.substitute(&slice).gradient(point).ok_or_else(|| undefined("a gradient is taken at a kink"))?;
        let norm = self.dual_norm();
        let size = norm.power(gradient, &Ratio::from(if norm == Norm::L2 { 2 } else { 1 }));
        self.spend(function, false);
        if size.exact().is_some() {
            return self.term(size);
        }
        // A formula keeps an irrational gradient exact, where it has one.
        let formula = self.at(&self.gradient_formula(function), point)?;
        if self.value(&formula).is_defined() { Ok(formula) } else { self.term(size) }
    }

    /// What [`Slot::Gradient`] holds, in a formula that is undefined at kinks.
    fn gradient_formula(&self, function: &Expr) -> Expr {
        let partials = self.file.moving().map(|axis| function.derivative(axis));
        match self.dual_norm() {
            Norm::L1 => partials.map(|partial| partial.abs()).sum(),
            Norm::L2 => partials.map(|partial| partial.square()).sum(),
            Norm::Max => partials.map(|partial| partial.abs()).reduce(|a, b| a.max(b)).unwrap_or_else(|| 0.into()),
        }
    }

    /// The function with each gradient written as a formula.
    pub fn spelled_out(&mut self, function: &Expr) -> Evaluated<Expr> {
        if function.dimension() <= self.dimension() {
            return Ok(function.clone());
        }
        let mut values: Vec<Expr> = (0..function.dimension()).map(Expr::coordinate).collect();
        for (index, slot) in self.slots_of(function) {
            if let Slot::Gradient(inner) = slot {
                values[index] = self.gradient_formula(inner);
            }
        }
        self.substitute(function, &values)
    }

    /// A function whose slots are all numbers.
    pub fn without_envelopes(&mut self, function: &Expr) -> Evaluated<Expr> {
        let function = self.spelled_out(function)?;
        let plain = self.slots_of(&function).all(|(_, slot)| matches!(slot, Slot::Number(_)));
        if plain { Ok(function) } else { Err(Halt::OutOfReach) }
    }

    /// A named function at other arguments than the coordinates.
    fn compose(&mut self, function: &Expr, arguments: Vec<Expr>) -> Evaluated<Expr> {
        if arguments.iter().enumerate().all(|(axis, argument)| *argument == Expr::coordinate(axis)) {
            return Ok(function.clone());
        }
        for argument in &arguments {
            if self.is_number(argument) && !self.value(argument).is_finite() {
                return Err(undefined("a function is applied to something that is not a finite number"));
            }
        }
        match arguments.iter().map(|argument| argument.as_constant().cloned()).collect::<Option<Vec<_>>>() {
            Some(point) => self.at(function, &point),
            None => {
                let function = self.without_envelopes(function)?;
                self.substitute(&function, &self.substitution(arguments.into_iter(), &function))
            }
        }
    }
}

impl Scope for Evaluator<'_, '_> {
    type Error = Halt;

    fn declares(&self, name: &str) -> bool {
        self.file.symbol(name).is_some()
    }

    fn name(&mut self, name: &str, _: &Syntax) -> Evaluated<Expr> {
        let file = self.file;
        let (place, term) = match file.symbol(name) {
            None => return self.term(Real::INFINITY),
            Some(Symbol::Coordinate(axis)) => return Ok(Expr::coordinate(axis)),
            Some(Symbol::Constant(index)) => return Ok(Expr::from(&self.constants[index])),
            Some(Symbol::Variable(index)) => match (&self.lowered[index], &self.assignment[index]) {
                (Some(term), _) => return Ok(term.clone()),
                (_, Value::Number(number)) => return self.term(number.clone().into()),
                (_, Value::Function(shape)) => (index, shape.function(self.dimension())),
                _ => return Err(Stop::broken(format!("`{name}` has no value")).into()),
            },
            Some(Symbol::Definition(index)) => match &self.lowered[file.variables.len() + index] {
                Some(term) => return Ok(term.clone()),
                None => (file.variables.len() + index, self.lower(&file.definitions[index].term)?),
            },
        };
        self.show_term(name, &term);
        self.lowered[place] = Some(term.clone());
        Ok(term)
    }

    fn call(&mut self, name: &str, call: &Syntax) -> Evaluated<Expr> {
        if let Some(signature) = Signature::named(name) {
            let term = self.bind(signature.binder, call)?;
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
