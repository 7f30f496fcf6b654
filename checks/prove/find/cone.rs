//! Refuting facts by a sum of their products, each times a square, that is both positive and 0.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::derivation::{Known, Prover};
use crate::checks::prove::check::fact::Is;
use crate::checks::prove::check::step::Step;
use crate::checks::prove::check::term::{Monomial, Term};

/// Some facts as inequalities, and the equations that could remove no atom and so serve to rewrite.
pub struct Cone {
    pub inequalities: Vec<Known>,
    pub equations: Vec<Known>,
}

/// A product of inequalities, by their places, and of the square of a term.
#[derive(Clone)]
pub struct Product {
    pub factors: Vec<usize>,
    pub root: Term,
    /// Its value, rewritten by the equations.
    pub term: Term,
    pub degree: u32,
    pub is_strict: bool,
}

impl Cone {
    pub fn rewritten(&self, term: Term) -> Term {
        if self.equations.is_empty() {
            term
        } else {
            term.divide(&self.equations.iter().map(Known::term).collect_vec()).1
        }
    }

    /// The degree of the first inequality, which is the one to be refuted.
    pub fn degree(&self) -> u32 {
        self.inequalities.first().map_or(1, |known| known.term().degree())
    }

    /// A product times one more square.
    pub fn with_square(&self, product: &Product, root: Term) -> Product {
        let term = self.rewritten(&(&root * &root) * &product.term);
        let is_strict = product.is_strict && root.degree() == 0 && !root.is_zero();
        Product { factors: product.factors.clone(), degree: product.degree + 2 * root.degree(), root, term, is_strict }
    }
}

impl Prover<'_> {
    /// From a sum of multiples of the facts as they are.
    pub fn linearly(&self, facts: &[Known]) -> Option<Known> {
        if let Some(absurd) = facts.iter().find(|known| known.fact().is_absurd()) {
            return Some(absurd.clone());
        }
        let one = self.number(1.into());
        let signs = |known: &Known| if known.is() == Is::Zero { &[1_i64, -1][..] } else { &[1] };
        let signed = facts
            .iter()
            .chain([&one])
            .flat_map(|known| signs(known).iter().map(move |sign| (*sign, known)))
            .collect_vec();
        let terms = signed.iter().map(|(sign, known)| {
            (if *sign > 0 { known.term().clone() } else { -known.term() }, known.is() == Is::Positive)
        });
        let weights = self.weights(&terms.collect_vec())?;
        self.sum(weights.into_iter().map(|(place, weight)| ((weight * signed[place].0).into(), signed[place].1)))
            .if_absurd()
    }

    /// From products up to the degree of the first fact.
    pub fn by_products(&self, facts: &[Known]) -> Option<Known> {
        self.linearly(facts).or_else(|| {
            facts.iter().any(|known| known.term().degree() > 1).then_some(())?;
            let cone = self.cone(facts)?;
            self.combine(&cone, self.products(&cone, cone.degree(), 300)?)
        })
    }

    pub fn cone(&self, facts: &[Known]) -> Option<Cone> {
        let mut seen = BTreeSet::new();
        let facts = self.eliminate(facts, |_| true)?;
        let strict: BTreeSet<Term> =
            facts.iter().filter(|known| known.is() == Is::Positive).map(|known| known.term().normalized()).collect();
        let mut cone = Cone { inequalities: Vec::new(), equations: Vec::new() };
        for known in facts.into_iter().filter(|known| known.fact().truth() != Some(true)) {
            let shape = known.term().normalized();
            match known.is() {
                Is::Nonnegative if strict.contains(&shape) => {}
                _ if !seen.insert((shape, known.is())) => {}
                Is::Zero => cone.equations.push(known),
                _ => cone.inequalities.push(known),
            }
        }
        Some(cone)
    }

    /// The empty product, each inequality, and at most so many products up to a degree, those of fewer factors first.
    pub fn products(&self, cone: &Cone, degree: u32, most: usize) -> Option<Vec<Product>> {
        let term = cone.rewritten(1.into());
        let mut all = vec![Product { factors: Vec::new(), root: 1.into(), term, degree: 0, is_strict: true }];
        let mut next = 0;
        while let Some(product) = all.get(next).filter(|_| all.len() < most).cloned() {
            for (place, known) in
                cone.inequalities.iter().enumerate().skip(product.factors.last().copied().unwrap_or(0))
            {
                let total = product.degree + known.term().degree().max(1);
                if total <= degree || next == 0 {
                    let size = product.term.monomials().len() * known.term().monomials().len();
                    self.spend(3 + size * (1 + 2 * cone.equations.len()))?;
                    all.push(Product {
                        factors: [&product.factors[..], &[place]].concat(),
                        term: cone.rewritten(&product.term * known.term()),
                        degree: total,
                        is_strict: product.is_strict && known.is() == Is::Positive,
                        root: 1.into(),
                    });
                }
            }
            next += 1;
        }
        Some(all)
    }

    /// From a sum of multiples of some products, of which the first is empty, and of the even monomials in them.
    pub fn combine(&self, cone: &Cone, mut products: Vec<Product>) -> Option<Known> {
        let monomials = products.iter().flat_map(|product| product.term.monomials()).map(|(monomial, _)| monomial);
        let even: BTreeSet<&Monomial> =
            monomials.filter(|it| it.degree() > 0 && it.0.iter().all(|(_, power)| power % 2 == 0)).collect();
        let root = |even: &Monomial| Monomial(even.0.iter().map(|(atom, power)| (atom.clone(), power / 2)).collect());
        let squares = even.into_iter().map(|even| cone.with_square(&products[0], root(even).into())).collect_vec();
        products.extend(squares);
        let weights = self.weights(&products.iter().map(|it| (it.term.clone(), it.is_strict)).collect_vec())?;
        // Each product is rewritten as it was built, since the order of rewriting can matter.
        let rewritten = |known: Known| {
            let (quotients, _) = known.term().divide(&cone.equations.iter().map(Known::term).collect_vec());
            self.sum(quotients.iter().map(|quotient| -quotient).zip(&cone.equations).chain([(1.into(), &known)]))
        };
        let known = |product: &Product| {
            let times = |all: Known, place: &usize| rewritten(self.product(&all, &cone.inequalities[*place]));
            let factors = product.factors.iter().fold(rewritten(self.number(1.into())), times);
            let square = self.step(Step::Square(product.root.clone()));
            rewritten(if product.root.degree() == 0 {
                self.product(&square, &factors)
            } else {
                self.product(&factors, &square)
            })
        };
        let parts =
            weights.into_iter().map(|(place, weight)| (Term::from(weight), known(&products[place]))).collect_vec();
        self.sum(parts.iter().map(|(weight, known)| (weight.clone(), known))).if_absurd()
    }
}
