//! Terms at random points, in floats. A point that meets some facts shows at once that they cannot be refuted.

use std::collections::BTreeMap;
use std::rc::Rc;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use crate::checks::prove::check::cases::Case;
use crate::checks::prove::check::fact::{Fact, Is, Sides};
use crate::checks::prove::check::statement::Statement;
use crate::checks::prove::check::subdivision::System;
use crate::checks::prove::check::term::{Atom, Function, Kind, Term};
use crate::number::Interval;

const COUNT: usize = u128::BITS as usize;
/// The share of the sizes of its monomials within which a term counts as 0.
const NOISE: f64 = 1e-14;

/// The values of atoms at the points, and the set of points at which each fact holds, a bit each.
pub struct Points {
    values: BTreeMap<Atom, Rc<[f64; COUNT]>>,
    truths: BTreeMap<Fact, u128>,
}

/// A number from an interval, often at or near an end.
pub fn draw(rng: &mut Pcg64, side: Interval, is_whole: bool) -> f64 {
    let size = libm::exp2(f64::from(rng.random_range(-24..24)) / if rng.random() { 3.0 } else { 8.0 });
    let size = if rng.random_ratio(1, 8) { 0.0 } else { size };
    let value = match (rng.random_range(0..4), side.lower(), side.upper()) {
        (0 | 1, lower, upper) if side.is_bounded() => lower + (upper - lower) * rng.random::<f64>(),
        (kind, lower, upper) if lower.is_finite() && (kind == 2 || upper.is_infinite()) => lower + size,
        (_, _, upper) if upper.is_finite() => upper - size,
        _ => {
            if rng.random() {
                size
            } else {
                -size
            }
        }
    };
    if is_whole { value.round() } else { value }.clamp(side.lower(), side.upper())
}

impl Points {
    pub fn new(statement: &Statement, case: &Case) -> Points {
        let (mut rng, facts) = (Pcg64::seed_from_u64(0), case.given.iter().map(Sides::fact).collect::<Vec<_>>());
        let sides = System::new(&facts).into_iter().flat_map(|system| system.names.into_iter().zip(system.sides));
        let values = sides.map(|(name, side)| {
            let is_whole = matches!(name.kind(), Kind::Name(name) if statement.is_whole(name));
            (name, Rc::new(std::array::from_fn(|_| draw(&mut rng, side, is_whole))))
        });
        Points { values: values.collect(), truths: BTreeMap::new() }
    }

    /// Whether all of some facts hold at one of the points.
    pub fn meet<'a>(&mut self, facts: impl IntoIterator<Item = &'a Fact>) -> bool {
        facts
            .into_iter()
            .try_fold(u128::MAX, |common, fact| Some(common & self.truth(fact)).filter(|it| *it != 0))
            .is_some()
    }

    fn truth(&mut self, fact: &Fact) -> u128 {
        if !self.truths.contains_key(fact) {
            let holds = |(value, size): (f64, f64)| match fact.is {
                _ if !size.is_finite() => false,
                Is::Zero => value.abs() <= NOISE * size,
                Is::Nonnegative => value >= -NOISE * size,
                Is::Positive => value > 1e4 * NOISE * size,
            };
            let bits = self.of(&fact.term).into_iter().fold(0, |bits, point| bits << 1 | u128::from(holds(point)));
            self.truths.insert(fact.clone(), bits);
        }
        self.truths[fact]
    }

    /// A term's values, each with the sum of the sizes of its monomials.
    fn of(&mut self, term: &Term) -> [(f64, f64); COUNT] {
        let mut sums = [(0.0, 0.0); COUNT];
        for (monomial, value) in term.monomials() {
            let mut products = [value.to_f64(); COUNT];
            for (atom, power) in &monomial.0 {
                let factors = self.of_atom(atom);
                (0..*power)
                    .for_each(|_| products.iter_mut().zip(&*factors).for_each(|(product, factor)| *product *= factor));
            }
            sums.iter_mut().zip(products).for_each(|(sum, product)| *sum = (sum.0 + product, sum.1 + product.abs()));
        }
        sums
    }

    fn of_atom(&mut self, atom: &Atom) -> Rc<[f64; COUNT]> {
        if let Some(known) = self.values.get(atom) {
            return known.clone();
        }
        let arguments: Vec<_> = atom.call().iter().flat_map(|call| call.1).map(|argument| self.of(argument)).collect();
        let value = |point: usize| {
            let of = |place: usize| arguments[place][point].0;
            match atom.call().map(|call| call.0) {
                // The one name that no case mentions is a scale.
                None => 1e6,
                Some(Function::Pi) => std::f64::consts::PI,
                Some(Function::Inverse) => 1.0 / of(0),
                Some(Function::Power) => libm::pow(of(0), of(1)),
                Some(Function::Max) => of(0).max(of(1)),
                Some(Function::Min) => of(0).min(of(1)),
                Some(Function::Exp) => libm::exp(of(0)),
                Some(Function::Log) => libm::log(of(0)),
                Some(Function::Sin) => libm::sin(of(0)),
                Some(Function::Cos) => libm::cos(of(0)),
                Some(Function::Tanh) => libm::tanh(of(0)),
            }
        };
        self.values.entry(atom.clone()).or_insert(Rc::new(std::array::from_fn(value))).clone()
    }
}
