//! Operations on terms that only the prover needs.

use std::collections::{BTreeMap, BTreeSet};

use crate::checks::prove::check::term::{Atom, Monomial, Term};
use crate::number::Ratio;

impl Monomial {
    pub fn over(&self, divisor: &Monomial) -> Option<Monomial> {
        divisor.0.iter().all(|(atom, power)| self.power(atom) >= *power).then(|| {
            let powers = self.0.iter().map(|(atom, power)| (atom.clone(), power - divisor.power(atom)));
            Monomial(powers.filter(|(_, power)| *power > 0).collect())
        })
    }

    pub fn power(&self, atom: &Atom) -> u32 {
        self.0.iter().find(|(own, _)| own == atom).map_or(0, |(_, power)| *power)
    }

    /// The part made of the atoms that pass a test, and the rest.
    pub fn split(&self, test: impl Fn(&Atom) -> bool) -> (Monomial, Monomial) {
        let (chosen, rest) = self.0.iter().cloned().partition(|(atom, _)| test(atom));
        (Monomial(chosen), Monomial(rest))
    }
}

impl Term {
    pub fn is_zero(&self) -> bool {
        self.monomials().is_empty()
    }

    pub fn degree(&self) -> u32 {
        self.monomials().iter().map(|(monomial, _)| monomial.degree()).max().unwrap_or(0)
    }

    pub fn scaled(&self, factor: &Ratio) -> Term {
        self * &factor.into()
    }

    /// The coefficient of its last monomial; 1 if it has none.
    pub fn leading(&self) -> Ratio {
        self.monomials().last().map_or(Ratio::ONE, |(_, value)| value.clone())
    }

    /// Its positive multiple with a leading coefficient of 1 or −1.
    pub fn normalized(&self) -> Term {
        self.scaled(&(1 / self.leading().abs()))
    }

    /// Each monomial as a term of its own.
    pub fn summands(&self) -> impl Iterator<Item = Term> {
        self.monomials().iter().map(|part| [part.clone()].into_iter().collect())
    }

    /// Every atom in it, at any depth.
    pub fn inside(&self) -> BTreeSet<Atom> {
        let mut found = BTreeSet::new();
        self.gather(&mut found);
        found
    }

    /// It as a polynomial in the atoms that pass a test, with coefficients in the others.
    pub fn in_terms_of(&self, test: impl Fn(&Atom) -> bool) -> BTreeMap<Monomial, Term> {
        let mut groups = BTreeMap::<Monomial, Vec<_>>::new();
        for (monomial, value) in self.monomials() {
            let (chosen, rest) = monomial.split(&test);
            groups.entry(chosen).or_default().push((rest, value.clone()));
        }
        groups.into_iter().map(|(monomial, parts)| (monomial, parts.into_iter().collect())).collect()
    }

    /// Its coefficients as a polynomial in one atom, ascending. There is at least one.
    pub fn coefficients(&self, atom: &Atom) -> Vec<Term> {
        let mut coefficients = vec![Term::default()];
        for (monomial, coefficient) in self.in_terms_of(|other| other == atom) {
            coefficients.resize(monomial.degree() as usize + 1, Term::default());
            coefficients[monomial.degree() as usize] = coefficient;
        }
        coefficients
    }

    /// The quotients by some nonzero terms, and the remainder.
    pub fn divide(&self, divisors: &[&Term]) -> (Vec<Term>, Term) {
        let mut rest: BTreeMap<Monomial, Ratio> = self.monomials().iter().cloned().collect();
        let (mut quotients, mut remainder) = (vec![Vec::new(); divisors.len()], Vec::new());
        while let Some((monomial, value)) = rest.pop_last() {
            let fitting = divisors.iter().enumerate().find_map(|(place, divisor)| {
                let ((head, scale), tail) = divisor.monomials().split_last()?;
                Some((place, monomial.over(head)?, &value / scale, tail))
            });
            match fitting {
                _ if value.is_zero() => {}
                Some((place, shift, factor, tail)) if quotients[place].len() < 2000 => {
                    tail.iter()
                        .for_each(|(low, weight)| *rest.entry(low.times(&shift)).or_default() -= weight * &factor);
                    quotients[place].push((shift, factor));
                }
                _ => remainder.push((monomial, value)),
            }
        }
        (quotients.into_iter().map(Term::from_iter).collect(), remainder.into_iter().collect())
    }

    /// The quotient, if there is no remainder.
    pub fn over(&self, divisor: &Term) -> Option<Term> {
        let ends = |term: &Term| Some([term.monomials().first()?.0.clone(), term.monomials().last()?.0.clone()]);
        ends(self)?.iter().zip(&ends(divisor)?).all(|(own, other)| own.over(other).is_some()).then_some(())?;
        let (mut quotients, remainder) = self.divide(&[divisor]);
        quotients.pop().filter(|_| remainder.is_zero())
    }

    /// The largest monomial that divides it.
    pub fn common_factor(&self) -> Monomial {
        let least = |atom: &Atom| self.monomials().iter().map(|(monomial, _)| monomial.power(atom)).min().unwrap_or(0);
        let first = self.monomials().iter().take(1).flat_map(|(monomial, _)| &monomial.0);
        Monomial(first.map(|(atom, _)| (atom.clone(), least(atom))).filter(|(_, power)| *power > 0).collect())
    }
}

/// The largest number of which all of these are whole multiples; 0 if there are none.
pub fn common_measure<'a>(numbers: impl IntoIterator<Item = &'a Ratio>) -> Ratio {
    numbers.into_iter().fold(Ratio::ZERO, |mut a, b| {
        let mut b = b.abs();
        while !b.is_zero() {
            (a, b) = (b.clone(), &a - (&a / &b).floor() * &b);
        }
        a
    })
}
