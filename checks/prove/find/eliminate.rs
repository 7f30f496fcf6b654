//! Using each equation to remove an atom from the other facts.

use super::derivation::{Known, Prover};
use crate::checks::prove::check::fact::Is;
use crate::checks::prove::check::term::{Atom, Function, Term};

/// The most monomials that a fact may come to have.
const MAX_MONOMIALS: usize = 400;

impl Prover<'_> {
    /// The facts, in their order, after each equation that passes a test and is linear in an atom has removed it.
    ///
    /// The atom's coefficient must be a number or have a known sign, so this also clears denominators. An equation
    /// that was used becomes 0 = 0.
    pub fn eliminate(&self, facts: &[Known], may_use: impl Fn(&Term) -> bool) -> Option<Vec<Known>> {
        let mut facts = facts.to_vec();
        while let Some((atom, equation, coefficient)) = self.pivot(&facts, &may_use) {
            for fact in &mut facts {
                *fact = self.without(fact.clone(), &atom, &equation, &coefficient)?;
            }
        }
        Some(facts)
    }

    /// An atom, an equation that is linear in it, and that its coefficient there is positive.
    fn pivot(&self, facts: &[Known], may_use: impl Fn(&Term) -> bool) -> Option<(Atom, Known, Known)> {
        let is_root = |atom: &Atom| matches!(atom.call(), Some((Function::Power, _)));
        let mut options = Vec::new();
        for equation in facts.iter().filter(|known| known.is() == Is::Zero && may_use(known.term())) {
            for atom in equation.term().atoms() {
                let Ok([_, slope]) = <[Term; 2]>::try_from(equation.term().coefficients(atom)) else { continue };
                let is_defined = matches!(atom.call(), Some((Function::Inverse | Function::Max | Function::Min, _)));
                if is_defined || slope.degree() == 0 || !equation.term().atoms().any(is_root) {
                    let rank =
                        (is_defined, is_defined || slope.degree() == 0, is_defined || equation.term().degree() == 1);
                    options.push((rank, atom, std::cmp::Reverse(equation.term().monomials().len()), equation, slope));
                }
            }
        }
        options.sort_by(|a, b| (b.0, b.1, b.2).cmp(&(a.0, a.1, a.2)));
        options.into_iter().find_map(|(_, atom, _, equation, slope)| {
            [1, -1].into_iter().find_map(|sign: i64| {
                let coefficient = self.positive_among(facts, &slope.scaled(&sign.into()))?;
                Some((atom.clone(), self.scale(sign.into(), equation), coefficient))
            })
        })
    }

    /// That a term is positive, as a product of facts.
    pub fn positive_among(&self, facts: &[Known], term: &Term) -> Option<Known> {
        if let Some(value) = term.constant() {
            return value.is_positive().then(|| self.number(value));
        }
        let strict = facts.iter().filter(|known| known.is() == Is::Positive && known.term().degree() > 0);
        let (factor, rest) =
            strict.filter_map(|known| Some((known, term.over(known.term())?))).min_by_key(|it| it.1.degree())?;
        Some(self.product(&self.positive_among(facts, &rest)?, factor))
    }

    fn without(&self, mut fact: Known, atom: &Atom, equation: &Known, coefficient: &Known) -> Option<Known> {
        while fact.term().atoms().any(|own| own == atom) {
            self.spend(fact.term().monomials().len()).filter(|_| fact.term().monomials().len() <= MAX_MONOMIALS)?;
            let coefficients = fact.term().coefficients(atom);
            let top = coefficients.last()?;
            let factor = top.over(coefficient.term()).unwrap_or_else(|| {
                fact = self.product(coefficient, &fact);
                top.clone()
            });
            let shift = (2..coefficients.len()).fold(-&factor, |all, _| &all * &atom.into());
            fact = self.sum([(1.into(), &fact), (shift, equation)]);
        }
        Some(fact)
    }
}
