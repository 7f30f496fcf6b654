//! Shows that some facts never hold together, by interval arithmetic on the cells of a box.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::fact::{Fact, Is};
use super::term::{Atom, Function, Term};
use crate::expr::Expr;
use crate::number::Interval;

/// The most operations on intervals in one subdivision.
pub const MAX_WORK: usize = 3_000_000;
/// The most cuts that lead to one cell, for each name.
const MAX_CUTS: usize = 40;
/// The largest formula whose slopes are taken.
const MAX_SLOPED: usize = 300;

/// Facts as formulas in their names, with the box to which the linear ones among them confine those.
pub struct System {
    pub formulas: Vec<(Expr, Is)>,
    pub names: Vec<Atom>,
    pub sides: Vec<Interval>,
}

/// A formula that has the value of the term wherever it is defined.
fn formula(term: &Term, known: &BTreeMap<Atom, Expr>) -> Expr {
    let monomials = term.monomials().iter().map(|(monomial, value)| {
        monomial.0.iter().fold(Expr::from(value), |product, (atom, power)| product * known[atom].pow(i64::from(*power)))
    });
    monomials.tree_reduce(|a, b| a + b).unwrap_or_else(|| 0.into())
}

impl System {
    /// None if a formula is too large.
    pub fn new(facts: &[Fact]) -> Option<System> {
        let (mut atoms, mut known, mut names) = (BTreeSet::new(), BTreeMap::new(), Vec::new());
        facts.iter().for_each(|fact| fact.term.gather(&mut atoms));
        for atom in atoms {
            let Some((function, arguments)) = atom.call() else {
                known.insert(atom.clone(), Expr::coordinate(names.len()));
                names.push(atom);
                continue;
            };
            let of = |index: usize| formula(&arguments[index], &known);
            let value = match function {
                Function::Pi => Expr::pi(),
                Function::Inverse => 1 / of(0),
                Function::Power => match arguments[1].constant() {
                    Some(exponent) if exponent.is_positive() && !exponent.is_integer() => of(0).relu().pow(exponent),
                    _ => of(0).pow(of(1)),
                },
                Function::Max => of(0).max(of(1)),
                Function::Min => of(0).min(of(1)),
                Function::Exp => of(0).exp(),
                Function::Log => of(0).ln(),
                Function::Sin => of(0).sin(),
                Function::Cos => of(0).cos(),
                Function::Tanh => of(0).tanh(),
            };
            known.insert(atom, Some(value).filter(Expr::is_within_limits)?);
        }
        let formulas = facts.iter().map(|fact| (formula(&fact.term, &known), fact.is)).collect_vec();
        let sides = names.iter().map(|name| side(name, facts)).collect();
        formulas.iter().all(|(formula, _)| formula.is_within_limits()).then_some(System { formulas, names, sides })
    }

    /// Whether some fact is false on every cell. `work` is counted down.
    pub fn is_absurd(&self, work: &mut usize) -> bool {
        let slopes = |(formula, _): &(Expr, Is)| {
            (formula.size() <= MAX_SLOPED).then(|| (0..self.sides.len()).map(|axis| formula.derivative(axis)).collect())
        };
        let slopes: Vec<Option<Vec<Expr>>> = self.formulas.iter().map(slopes).collect();
        let formulas = self.formulas.iter().map(|(formula, _)| formula);
        let cost = 1 + formulas.chain(slopes.iter().flatten().flatten()).map(Expr::size).sum::<usize>();
        let mut pending = vec![(self.sides.clone(), 0)];
        while let Some((cell, cuts)) = pending.pop() {
            let Some(left) = work.checked_sub(cost) else { return false };
            *work = left;
            if self.formulas.iter().zip(&slopes).any(|((formula, is), slopes)| fails(formula, *is, slopes, &cell)) {
                continue;
            } else if cuts >= MAX_CUTS * cell.len() {
                return false;
            }
            let axis = cuts % cell.len();
            let (whole, middle) = (cell[axis], middle(cell[axis]));
            for (lower, upper) in [(whole.lower(), middle), (middle, whole.upper())] {
                let mut half = cell.clone();
                half[axis] = Interval::new(lower, upper);
                pending.push((half, cuts + 1));
            }
        }
        true
    }
}

/// An enclosure of a term that has no name in it.
pub fn enclosure(term: &Term) -> Option<Interval> {
    let system = System::new(&[Is::Zero.of(term.clone())]).filter(|system| system.names.is_empty())?;
    Some(system.formulas[0].0.eval::<Interval>(&[])).filter(|range| range.is_defined())
}

/// An interval that holds a name, by the facts that are linear in it alone.
fn side(name: &Atom, facts: &[Fact]) -> Interval {
    let (mut lower, mut upper, name) = (f64::NEG_INFINITY, f64::INFINITY, Term::from(name));
    for fact in facts {
        let Some((_, slope)) = fact.term.monomials().last() else { continue };
        let Some(root) = (&name - &(&fact.term * &(1 / slope).into())).constant() else { continue };
        let (below, above) = root.to_f64_bounds();
        lower = if slope.is_positive() || fact.is == Is::Zero { lower.max(below) } else { lower };
        upper = if slope.is_negative() || fact.is == Is::Zero { upper.min(above) } else { upper };
    }
    Interval::new(lower.min(upper), upper)
}

/// A finite point of an interval.
fn middle(side: Interval) -> f64 {
    let point = match (side.lower(), side.upper()) {
        _ if side.is_bounded() => side.midpoint(),
        (lower, upper) if lower < 0.0 && upper > 0.0 => 0.0,
        (lower, upper) => if lower >= 0.0 { 2.0 * lower + 1.0 } else { 2.0 * upper - 1.0 }.clamp(f64::MIN, f64::MAX),
    };
    point.clamp(side.lower(), side.upper())
}

/// Whether a fact is false on a whole cell, by its enclosure there or by the mean value theorem.
fn fails(formula: &Expr, is: Is, slopes: &Option<Vec<Expr>>, cell: &[Interval]) -> bool {
    let excludes = |range: Interval| {
        let is_outside = match is {
            Is::Zero => !range.contains(0.0),
            Is::Nonnegative => range.upper() < 0.0,
            Is::Positive => range.upper() <= 0.0,
        };
        range.is_defined() && is_outside
    };
    let range = formula.eval(cell);
    let by_slopes = |slopes: &Vec<Expr>| {
        let center = cell.iter().map(|side| Interval::point(middle(*side))).collect_vec();
        let changes = (0..cell.len()).map(|axis| slopes[axis].eval(cell) * (cell[axis] - center[axis]));
        excludes(formula.eval(&center) + changes.sum::<Interval>())
    };
    excludes(range) || range.is_defined() && slopes.as_ref().is_some_and(by_slopes)
}
