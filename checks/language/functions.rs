//! Functions with slots in them: their values at points, their gradients and their compositions.

use super::evaluate::{Evaluated, Evaluator, NO_FORMULA, Slot, undefined};
use crate::expr::Expr;
use crate::number::Ratio;
use crate::problem::Norm;
use crate::problem::general::Extras;

impl Evaluator<'_, '_> {
    /// The norm that measures gradients. With one moving coordinate all three agree.
    pub fn dual_norm(&self) -> Norm {
        if self.space.moving().count() > 1 { self.space.norm.dual() } else { Norm::L1 }
    }

    /// A function at a rational point, as a term that is a number.
    pub fn at(&mut self, function: &Expr, point: &[Ratio]) -> Evaluated<Expr> {
        let used: Vec<(usize, Slot)> = self.slots_of(function).map(|(index, slot)| (index, slot.clone())).collect();
        let mut values = self.substitution(point.iter().map(Expr::from), function);
        for (index, slot) in used {
            values[index] = match slot {
                Slot::Number(_) => continue,
                Slot::Gradient(inner) => self.gradient_at(&inner, point)?,
                Slot::Indicator(event) => {
                    let value = self.indicator_at(&event, Some(point))?;
                    self.term(value)?
                }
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
        let too_large = || self.out_of_reach("written out, its function is too large. Try a simpler one");
        Some(function.substitute(values)).filter(Expr::is_within_limits).ok_or_else(too_large)
    }

    fn gradient_at(&mut self, function: &Expr, point: &[Ratio]) -> Evaluated<Expr> {
        if function.dimension() > self.dimension() {
            return self.at(&self.gradient_formula(function), point);
        }
        let (space, moving) = (self.space, self.space.moving().collect::<Vec<_>>());
        let moves = |axis: &usize| moving.contains(axis);
        let frozen = |(axis, value): (usize, &Ratio)| if moves(&axis) { Expr::coordinate(axis) } else { value.into() };
        let slice: Vec<Expr> = point.iter().enumerate().map(frozen).collect();
        let gradient =
            function.substitute(&slice).gradient(point).ok_or_else(|| undefined("a gradient is taken at a kink"))?;
        let norm = self.dual_norm();
        let gradient =
            gradient.into_iter().enumerate().map(|(axis, partial)| partial / space.extras.metric.scale(axis));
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
        let partials = self.space.moving().map(|axis| function.derivative(axis) / self.space.extras.metric.scale(axis));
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
        if plain { Ok(function) } else { Err(self.out_of_reach(NO_FORMULA)) }
    }

    /// A function as the solvers take it, with the space's extras and the events of its indicators; none if it has
    /// any other slot.
    pub fn for_solver(&self, function: &Expr) -> Option<(Expr, Extras)> {
        let (mut extras, dimension) = (self.space.extras.clone(), self.dimension());
        if function.dimension() <= dimension {
            return Some((function.clone(), extras));
        }
        let mut values: Vec<Expr> = (0..function.dimension()).map(Expr::coordinate).collect();
        for (index, slot) in self.slots_of(function) {
            let Slot::Indicator(event) = slot else { return None };
            values[index] = Expr::coordinate(dimension + extras.events.len());
            extras.events.push(event.for_solver(dimension)?);
        }
        Some((function.substitute(&values), extras))
    }

    /// A named function at other arguments than the coordinates.
    pub fn compose(&mut self, function: &Expr, arguments: Vec<Expr>) -> Evaluated<Expr> {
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
