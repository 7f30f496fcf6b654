//! Expansions of a term as a parameter t tends to infinity.
//!
//! Coefficients and exponents are terms in the unnamed constants, each of which stands for any one positive number.
//! An operation gives nothing where it cannot tell a sign, or where its result leaves these scales.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use itertools::Itertools;

use super::subdivision::enclosure;
use super::term::{Atom, Function, Term};
use crate::number::{Ratio, ratio};

/// The most terms that are kept.
const TERMS: usize = 5;

/// A product of powers of eᵗ, t, log t and log log t, by its exponents.
#[derive(Clone, Default, PartialEq)]
pub struct Scale(pub [Term; 4]);

/// A sum of multiples of descending scales, up to a bounded multiple of a yet smaller one.
#[derive(Clone, Default)]
pub struct Series {
    pub terms: Vec<(Scale, Term)>,
    rest: Option<Scale>,
}

/// The sign that a term has at all positive values of its names.
pub fn sign(term: &Term) -> Option<Ordering> {
    let of_atom = |atom: &Atom| match atom.call() {
        None | Some((Function::Exp, _)) => Some(Greater),
        Some((Function::Power | Function::Inverse, [base, ..])) if sign(base) == Some(Greater) => Some(Greater),
        _ => enclosed_sign(&atom.into()),
    };
    let signs = term.monomials().iter().map(|(monomial, value)| {
        monomial.0.iter().try_fold(value.cmp(&Ratio::ZERO), |all, (atom, power)| {
            Some(if of_atom(atom)? == Less && power % 2 == 1 { all.reverse() } else { all })
        })
    });
    match signs.dedup().at_most_one() {
        Ok(None) => Some(Equal),
        Ok(Some(Some(sign))) => Some(sign),
        _ => enclosed_sign(term),
    }
}

fn enclosed_sign(term: &Term) -> Option<Ordering> {
    let range = enclosure(term)?;
    (!range.contains(0.0)).then_some(if range.lower() > 0.0 { Greater } else { Less })
}

impl Scale {
    /// One of the four, counted from eᵗ.
    pub fn basic(level: usize) -> Scale {
        Scale(std::array::from_fn(|other| i64::from(other == level).into()))
    }

    pub fn times(&self, other: &Scale) -> Scale {
        Scale(std::array::from_fn(|level| &self.0[level] + &other.0[level]))
    }

    pub fn power(&self, exponent: &Term) -> Scale {
        Scale(std::array::from_fn(|level| &self.0[level] * exponent))
    }

    pub fn over(&self, other: &Scale) -> Scale {
        Scale(std::array::from_fn(|level| &self.0[level] - &other.0[level]))
    }

    /// Which grows faster.
    pub fn compare(&self, other: &Scale) -> Option<Ordering> {
        self.0.iter().zip(&other.0).find(|(a, b)| a != b).map_or(Some(Equal), |(a, b)| sign(&(a - b)))
    }

    /// As a term in a parameter, with a factor.
    pub fn written(&self, factor: &Term, parameter: &str) -> String {
        let bases = ["exp(t)", "t", "log(t)", "log(log(t))"].map(|base| base.replace('t', parameter));
        let powers = bases.iter().zip(&self.0).filter_map(|(base, exponent)| match exponent.constant() {
            Some(count) if count.is_zero() => None,
            Some(count) if count == 1 => Some(base.clone()),
            Some(count) if count.is_integer() && count.is_positive() => Some(format!("{base}^{count}")),
            _ => Some(format!("{base}^({exponent})")),
        });
        let powers = powers.collect_vec();
        let number = if factor.monomials().len() > 1 { format!("({factor})") } else { factor.to_string() };
        (number != "1" || powers.is_empty()).then_some(number).into_iter().chain(powers).join(" * ")
    }
}

impl Series {
    pub fn monomial(scale: Scale, factor: Term) -> Series {
        Series { terms: if factor.monomials().is_empty() { Vec::new() } else { vec![(scale, factor)] }, rest: None }
    }

    pub fn constant(value: Term) -> Series {
        Series::monomial(Scale::default(), value)
    }

    /// Anything that stays within a multiple of a scale.
    pub fn within(scale: Scale) -> Series {
        Series { terms: Vec::new(), rest: Some(scale) }
    }

    fn collected(parts: impl Iterator<Item = (Scale, Term)>, rests: impl Iterator<Item = Scale>) -> Option<Series> {
        let mut terms: Vec<(Scale, Term)> = Vec::new();
        for (scale, factor) in parts {
            let mut place = 0;
            while place < terms.len() && terms[place].0.compare(&scale)? == Greater {
                place += 1;
            }
            match terms.get_mut(place) {
                Some(same) if same.0 == scale => same.1 = &same.1 + &factor,
                _ => terms.insert(place, (scale, factor)),
            }
        }
        terms.retain(|(_, factor)| !factor.monomials().is_empty());
        let mut rest: Option<Scale> = None;
        for scale in rests.chain(terms.get(TERMS).map(|(scale, _)| scale.clone())) {
            rest = Some(match rest {
                Some(larger) if larger.compare(&scale)? == Greater => larger,
                _ => scale,
            });
        }
        while let Some((rest, (last, _))) = rest.as_ref().zip(terms.last())
            && last.compare(rest)? != Greater
        {
            terms.pop();
        }
        let is_small = |(scale, factor): &(Scale, Term)| scale.0.iter().chain([factor]).all(|term| term.size() <= 300);
        terms.iter().all(is_small).then_some(Series { terms, rest })
    }

    /// A scale of which it stays within a multiple; none if it is 0.
    fn bound(&self) -> Option<&Scale> {
        self.terms.first().map(|(scale, _)| scale).or(self.rest.as_ref())
    }

    /// Its sign for all large t.
    pub fn sign(&self) -> Option<Ordering> {
        self.terms.first().map_or(self.rest.is_none().then_some(Equal), |(_, factor)| sign(factor))
    }

    /// Its value, if that does not change with t.
    pub fn value(&self) -> Option<Term> {
        let is_constant = self.rest.is_none() && self.terms.iter().all(|(scale, _)| *scale == Scale::default());
        is_constant.then(|| self.terms.iter().map(|(_, factor)| factor.clone()).sum())
    }

    pub fn plus(&self, other: &Series) -> Option<Series> {
        Series::collected(self.terms.iter().chain(&other.terms).cloned(), self.rest.iter().chain(&other.rest).cloned())
    }

    pub fn minus(&self, other: &Series) -> Option<Series> {
        let terms = other.terms.iter().map(|(scale, factor)| (scale.clone(), -factor)).collect();
        self.plus(&Series { terms, rest: other.rest.clone() })
    }

    pub fn times(&self, other: &Series) -> Option<Series> {
        let products = self.terms.iter().cartesian_product(&other.terms).map(|(a, b)| (a.0.times(&b.0), &a.1 * &b.1));
        let rests = [(self, other), (other, self)].map(|(a, b)| Some(a.rest.as_ref()?.times(b.bound()?)));
        Series::collected(products, rests.into_iter().flatten())
    }

    /// A function that is smooth at 0, from its first Taylor coefficients, at a series that tends to 0.
    fn inside(&self, coefficients: [Term; TERMS]) -> Option<Series> {
        let Some(bound) = self.bound() else { return Some(Series::constant(coefficients[0].clone())) };
        (bound.compare(&Scale::default())? == Less).then_some(())?;
        let step = |all: Series, next| all.times(self)?.plus(&Series::constant(next));
        coefficients.into_iter().rev().try_fold(Series::within(Scale::default()), step)
    }

    /// The scale s, the nonzero factor c and the small u for which it is c·s·(1 + u).
    fn factored(&self) -> Option<(&Scale, &Term, Series)> {
        let ((scale, factor), others) = self.terms.split_first()?;
        sign(factor)?;
        let others = Series { terms: others.to_vec(), rest: self.rest.clone() };
        Some((scale, factor, others.times(&Series::monomial(Scale::default().over(scale), factor.inverse()))?))
    }

    pub fn power(&self, exponent: &Series) -> Option<Series> {
        let Some(exponent) = exponent.value() else { return exponent.times(&self.log()?)?.exp() };
        match self.sign()? {
            Equal => return (sign(&exponent)? == Greater).then(Series::default),
            Less => drop(exponent.constant().filter(Ratio::is_integer)?),
            Greater => {}
        }
        let (scale, factor, small) = self.factored()?;
        let mut binomials: [Term; TERMS] = std::array::from_fn(|_| 1.into());
        for count in 1..TERMS {
            let next = &(&exponent - &(count as i64 - 1).into()) * &ratio(1, count as i64).into();
            binomials[count] = if small.bound().is_some() { binomials[count - 1].checked_mul(&next)? } else { next };
        }
        let factor = if *factor == 1.into() { factor.clone() } else { factor.power(&exponent)? };
        small.inside(binomials)?.times(&Series::monomial(scale.power(&exponent), factor))
    }

    fn log(&self) -> Option<Series> {
        let (scale, factor, small) = self.factored()?;
        (sign(factor)? == Greater && scale.0[3] == 0.into()).then_some(())?;
        let growing = (0..3).map(|level| (Scale::basic(level + 1), scale.0[level].clone()));
        let main = Series::collected(growing.chain([(Scale::default(), factor.log())]), std::iter::empty())?;
        main.plus(&small.inside(fractions([0, 12, -6, 4, -3], 12))?)
    }

    fn exp(&self) -> Option<Series> {
        let (mut scale, mut factor) = (Scale::default(), Term::from(1));
        let mut small = Series { terms: Vec::new(), rest: self.rest.clone() };
        for (own, coefficient) in &self.terms {
            match (0..3).find(|level| *own == Scale::basic(level + 1)) {
                Some(level) => scale.0[level] = coefficient.clone(),
                None if *own == Scale::default() => {
                    factor = Term::apply(Function::Exp, std::slice::from_ref(coefficient))
                }
                None => small.terms.push((own.clone(), coefficient.clone())),
            }
        }
        small.inside(fractions([24, 24, 12, 4, 1], 24))?.times(&Series::monomial(scale, factor))
    }

    /// A function of terms, where it is defined for all large t.
    pub fn apply(function: Function, arguments: &[Series]) -> Option<Series> {
        let bounded = |u: &Series, coefficients| match u.value() {
            Some(value) => Series::constant(Term::apply(function, &[value])),
            None => u.inside(coefficients).unwrap_or_else(|| Series::within(Scale::default())),
        };
        match (function, arguments) {
            (Function::Pi, _) => Some(Series::constant(Term::apply(function, &[]))),
            (Function::Inverse, [u]) => u.power(&Series::constant((-1).into())),
            (Function::Power, [base, exponent]) => base.power(exponent),
            (Function::Max | Function::Min, [a, b]) => {
                let excess = a.minus(b)?;
                match excess.sign() {
                    Some(order) => Some(if order.is_gt() == (function == Function::Max) { a } else { b }.clone()),
                    None => a.plus(&Series::within(excess.bound()?.clone())),
                }
            }
            (Function::Exp, [u]) => u.exp(),
            (Function::Log, [u]) => u.log(),
            (Function::Sin, [u]) => Some(bounded(u, fractions([0, 6, 0, -1, 0], 6))),
            (Function::Cos, [u]) => Some(bounded(u, fractions([24, 0, -12, 0, 1], 24))),
            (Function::Tanh, [u]) => Some(bounded(u, fractions([0, 3, 0, -1, 0], 3))),
            _ => None,
        }
    }
}

fn fractions(numerators: [i64; TERMS], denominator: i64) -> [Term; TERMS] {
    numerators.map(|numerator| ratio(numerator, denominator).into())
}
