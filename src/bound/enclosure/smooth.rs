//! A smooth function prepared for interval bounds around an origin.

use std::cell::OnceCell;
use std::rc::Rc;

use super::gradient::Scale;
use super::growth::{Beyond, Growth, Term};
use super::linear::{Planes, planes_above};
use super::model::Model;
use super::tape::{Tape, both, known};
use crate::bound::algebra::formula::Formula;
use crate::bound::algebra::polynomial::Shift;
use crate::bound::algebra::quadratic::as_negative_squares;
use crate::number::{Interval, Ratio, Real};
use crate::problem::Norm;

/// What does not depend on the origin.
pub struct SmoothPiece {
    formula: Formula,
    dimension: usize,
    shift: Option<Shift>,
    /// The function as written, and other ways to write it in which its growth may be plainer.
    tapes: OnceCell<Vec<Tape>>,
}

impl SmoothPiece {
    pub fn new(formula: Formula, dimension: usize) -> Rc<SmoothPiece> {
        let shift = formula.polynomial.as_ref().map(|polynomial| Shift::new(polynomial, dimension));
        Rc::new(SmoothPiece { formula, dimension, shift, tapes: OnceCell::new() })
    }

    fn tapes(&self) -> &[Tape] {
        self.tapes.get_or_init(|| {
            let expanded = self.formula.polynomial.as_ref().map(|polynomial| {
                as_negative_squares(polynomial, self.dimension).unwrap_or_else(|| polynomial.to_expr())
            });
            let other = expanded.iter().filter(|&expanded| *expanded != self.formula.expr);
            [&self.formula.expr].into_iter().chain(other).chain(&self.formula.tame).map(Tape::new).collect()
        })
    }

    /// Upper bounds on the function, given the growth of its variables.
    pub fn growth(&self, beyond: Beyond, variables: &[Growth], work: &mut u64) -> impl Iterator<Item = Term> {
        *work += 1 + self.tapes().iter().map(|tape| tape.steps.len() as u64).sum::<u64>() / 8;
        self.tapes().iter().map(move |tape| beyond.growth(tape, variables).above)
    }
}

/// The function x ↦ piece(origin + x) − level.
pub struct Local {
    pub smooth: Rc<SmoothPiece>,
    origin: Vec<Interval>,
    pub level: Interval,
    /// A polynomial is moved to the origin exactly, so that a tiny gain is not lost to cancellation.
    coefficients: Vec<Interval>,
    /// For any other function, the origin and the level themselves, from which such a gain is taken in long arithmetic.
    exact: Option<(Vec<Ratio>, Ratio)>,
}

impl Local {
    pub fn new(smooth: &Rc<SmoothPiece>, origin: &[Ratio], level: &Ratio) -> Local {
        let mut coefficients = Vec::new();
        if let Some((shift, polynomial)) = smooth.shift.as_ref().zip(smooth.formula.polynomial.as_ref()) {
            let mut exact = shift.apply(polynomial, origin);
            exact[0] -= level;
            coefficients.extend(exact.iter().map(Interval::from));
        }
        Local {
            smooth: smooth.clone(),
            origin: origin.iter().map(Interval::from).collect(),
            level: level.into(),
            coefficients,
            exact: smooth.shift.is_none().then(|| (origin.to_vec(), level.clone())),
        }
    }

    /// The rough cost of a model and a value, in units of work.
    pub fn work(&self) -> u64 {
        let on_tape = || self.smooth.tapes()[0].steps.len() * (self.origin.len() + 3) / 20;
        let plain = self
            .smooth
            .shift
            .as_ref()
            .map_or_else(on_tape, |shift| (shift.steps.len() + 3 * shift.monomials.len()) / 50);
        (1 + plain + self.smooth.formula.tame.as_ref().map_or(0, |_| on_tape())) as u64
    }

    /// An enclosure on the cell's part of a box, which may be unbounded.
    pub fn range(&self, cell: &[Interval]) -> Interval {
        self.smooth.tapes().iter().map(|tape| self.range_on(tape, cell)).fold(Interval::ENTIRE, both)
    }

    fn range_on(&self, tape: &Tape, cell: &[Interval]) -> Interval {
        known(tape.range(|j| self.origin[j] + cell[j]) - self.level)
    }

    /// Functions of linear growth of which the largest bounds the function plus its level on a box, if there are any.
    pub fn planes(&self, cell: &[Interval], norm: Norm) -> Planes {
        self.smooth.tapes().iter().rev().find_map(|tape| planes_above(tape, &self.origin, cell, norm))
    }

    /// An enclosure at a point.
    pub fn at(&self, point: &[Interval]) -> Interval {
        let Some(shift) = &self.smooth.shift else { return self.range_on(&self.smooth.tapes()[0], point) };
        let terms = shift.monomials.iter().zip(&self.coefficients);
        known(terms.map(|(monomial, &c)| monomial.factors().fold(c, |product, j| product * point[j])).sum())
    }

    /// The model on the cell's part of the box `center + spread`.
    pub fn model(&self, center: &[f64], spread: &[Interval]) -> Model {
        let plain = match &self.smooth.shift {
            Some(shift) => self.taylor_model(shift, center, spread),
            None => self.model_on(&self.smooth.tapes()[0], center, spread),
        };
        let Some(tame) = self.smooth.formula.tame.as_ref().and_then(|_| self.smooth.tapes().last()) else {
            return plain;
        };
        let tame = self.model_on(tame, center, spread);
        let range = both(plain.range, tame.range);
        Model { range, ..if tame.offset.width() < plain.offset.width() / 2.0 { tame } else { plain } }
    }

    /// The origin and the level, unless this is a polynomial.
    pub fn exact(&self) -> Option<&(Vec<Ratio>, Ratio)> {
        self.exact.as_ref()
    }

    /// An enclosure on a box in long arithmetic, which at a point has a small relative error, unless this is a polynomial.
    pub fn precisely_at(&self, point: &[Interval], work: &mut u64) -> Option<Interval> {
        let (origin, level) = self.exact.as_ref()?;
        let costs = self.smooth.tapes()[0].steps.iter().map(|step| if step.is_arithmetic() { 1 } else { 30 });
        *work += costs.sum::<u64>();
        let point: Vec<Real> = origin.iter().zip(point).map(|(from, &by)| Real::from(by) + from).collect();
        Some(Interval::from(&(self.smooth.formula.expr.eval(&point) - level))).filter(|value| value.is_bounded())
    }

    /// An enclosure of the gradient on a box, if the function is differentiable there.
    pub fn gradient(&self, cell: &[Interval], scale: Scale) -> Option<Vec<Interval>> {
        let cell: Vec<Interval> = self.origin.iter().zip(cell).map(|(&origin, &range)| origin + range).collect();
        self.smooth.tapes()[0].gradient(&cell, scale)
    }

    /// A model by the mean value theorem, whose rounding errors are small beside the gain and not only the function.
    pub fn precise_model(&self, center: &[f64], spread: &[Interval], work: &mut u64) -> Option<Model> {
        let middle: Vec<Interval> = center.iter().map(|&x| x.into()).collect();
        let cell: Vec<Interval> = middle.iter().zip(spread).map(|(&middle, &spread)| middle + spread).collect();
        let gradient = self.exact.as_ref().and_then(|_| self.gradient(&cell, Scale::Exact))?;
        let value = self.precisely_at(&middle, work)?;
        let slope: Vec<Interval> = gradient.iter().map(|rate| rate.midpoint().into()).collect();
        let errors: Vec<Interval> = (0..cell.len()).map(|j| (gradient[j] - slope[j]) * spread[j]).collect();
        let rise = gradient.iter().zip(spread).map(|(&rate, &spread)| rate * spread).sum::<Interval>();
        Some(Model {
            offset: value + errors.iter().copied().sum::<Interval>(),
            range: both(value + rise, self.precisely_at(&cell, work).unwrap_or(Interval::ENTIRE)),
            blame: errors.iter().map(|error| error.width()).collect(),
            slope,
        })
    }

    fn model_on(&self, tape: &Tape, center: &[f64], spread: &[Interval]) -> Model {
        let center: Vec<Interval> = self.origin.iter().zip(center).map(|(&origin, &x)| origin + x).collect();
        let model = tape.model(&center, spread);
        Model { offset: known(model.offset - self.level), range: known(model.range - self.level), ..model }
    }

    /// Expands a polynomial at the center; its terms of degree 2 and more are the remainder.
    fn taylor_model(&self, shift: &Shift, center: &[f64], spread: &[Interval]) -> Model {
        let mut taylor = self.coefficients.clone();
        for &(target, source, variable) in &shift.steps {
            taylor[target] = taylor[target] + taylor[source] * center[variable];
        }
        let (mut offset, mut slope, mut blame) =
            (taylor[0], vec![Interval::ZERO; center.len()], vec![0.0; center.len()]);
        for (powers, coefficient) in shift.powers.iter().zip(taylor).skip(1) {
            if let [(variable, 1)] = powers[..] {
                slope[variable] = coefficient;
                continue;
            }
            let power = |j: usize, n: i32| if n == 1 { spread[j] } else { spread[j].powi(n) };
            let term = powers.iter().fold(coefficient, |product, &(j, n)| product * power(j, n));
            offset = offset + term;
            powers.iter().for_each(|&(j, _)| blame[j] += (term.upper() - term.lower()) / powers.len() as f64);
        }
        let range = offset + slope.iter().zip(spread).map(|(&slope, &spread)| slope * spread).sum::<Interval>();
        Model { offset: known(offset), slope, range: known(range), blame }
    }
}
