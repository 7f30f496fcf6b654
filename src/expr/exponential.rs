//! Exact arithmetic on products and quotients of sums of exponentials.
//!
//! Exponents are rational combinations of numbered atoms, which stand for any real numbers. Every operation is an
//! identity in the atoms, and a sum is a divisor only if all its weights are positive. So each value here is defined
//! everywhere. An operation that cannot keep that promise, or whose result would be large, gives none.

use std::collections::BTreeMap;

use itertools::Itertools;

use crate::number::Ratio;

/// The most terms in a product of two sums.
const MAX_PRODUCT: usize = 128;
/// The highest power to which a sum is multiplied out.
const MAX_POWER: i64 = 8;
/// The most bits in a power of a weight.
const MAX_WEIGHT_BITS: u64 = 4096;

/// A finite combination of keys, with nonzero rational weights.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Combination<K>(BTreeMap<K, Ratio>);

/// Σ weight · atom.
pub type Exponent = Combination<usize>;
/// Σ weight · exp(exponent).
pub type Sum = Combination<Exponent>;

impl<K: Ord + Clone> Combination<K> {
    pub const EMPTY: Combination<K> = Combination(BTreeMap::new());

    pub fn of(terms: impl IntoIterator<Item = (K, Ratio)>) -> Combination<K> {
        let mut weights = BTreeMap::<K, Ratio>::new();
        for (key, weight) in terms {
            *weights.entry(key).or_default() += &weight;
        }
        weights.retain(|_, weight| !weight.is_zero());
        Combination(weights)
    }

    pub fn terms(&self) -> impl ExactSizeIterator<Item = (&K, &Ratio)> + Clone {
        self.0.iter()
    }

    pub fn scaled(&self, factor: &Ratio) -> Combination<K> {
        Combination::of(self.terms().map(|(key, weight)| (key.clone(), weight * factor)))
    }

    pub fn plus(&self, other: &Combination<K>) -> Combination<K> {
        Combination::of(self.0.clone().into_iter().chain(other.0.clone()))
    }

    pub fn minus(&self, other: &Combination<K>) -> Combination<K> {
        self.plus(&other.scaled(&-Ratio::ONE))
    }

    /// Whether no weight is negative.
    pub fn is_positive(&self) -> bool {
        self.0.values().all(Ratio::is_positive)
    }
}

impl Sum {
    /// The sum times an exponential.
    pub fn shifted(&self, by: &Exponent) -> Sum {
        Sum::of(self.terms().map(|(exponent, weight)| (exponent.plus(by), weight.clone())))
    }

    fn times(&self, other: &Sum) -> Option<Sum> {
        let products = self.terms().cartesian_product(other.terms()).map(|(a, b)| (a.0.plus(b.0), a.1 * b.1));
        let (few, many) = (self.0.len().min(other.0.len()), self.0.len().max(other.0.len()));
        (few == 1 || few * many <= MAX_PRODUCT).then(|| Sum::of(products))
    }
}

/// The nonzero function weight · exp(exponent) · Π sum^power.
#[derive(Clone)]
pub struct Product {
    pub weight: Ratio,
    pub exponent: Exponent,
    /// Each sum has several terms, of which the least is 1, so that proportional sums are equal. One with a negative
    /// weight has a positive integer for its power.
    pub factors: Combination<Sum>,
}

impl Product {
    pub fn constant(weight: Ratio) -> Option<Product> {
        (!weight.is_zero()).then(|| Product { weight, ..Product::exponential(Exponent::EMPTY) })
    }

    pub fn exponential(exponent: Exponent) -> Product {
        Product { weight: Ratio::ONE, exponent, factors: Combination::EMPTY }
    }

    /// Takes out a sum's least term, in the lexicographic order of exponents, which a shift leaves as it is.
    fn of_sum(sum: &Sum) -> Option<Product> {
        let is_less = |a: &Exponent, b| a.minus(b).terms().next().is_some_and(|(_, weight)| weight.is_negative());
        let (exponent, weight) =
            sum.terms().reduce(|least, term| if is_less(term.0, least.0) { term } else { least })?;
        let rest = sum.shifted(&exponent.scaled(&-Ratio::ONE)).scaled(&(1 / weight));
        let factors = Combination::of((sum.0.len() > 1).then_some((rest, Ratio::ONE)));
        Some(Product { weight: weight.clone(), exponent: exponent.clone(), factors })
    }

    /// Whether it has the sign of its weight everywhere.
    pub fn has_one_sign(&self) -> bool {
        self.factors.terms().all(|(sum, _)| sum.is_positive())
    }

    pub fn is_positive(&self) -> bool {
        self.weight.is_positive() && self.has_one_sign()
    }

    pub fn negated(&self) -> Product {
        Product { weight: -&self.weight, ..self.clone() }
    }

    pub fn times(&self, other: &Product) -> Product {
        Product {
            weight: &self.weight * &other.weight,
            exponent: self.exponent.plus(&other.exponent),
            factors: self.factors.plus(&other.factors),
        }
    }

    /// A power. Unless that is an integer, the weight must be 1.
    pub fn power(&self, power: &Ratio) -> Option<Product> {
        let is_small = |whole: &i64| whole.unsigned_abs().saturating_mul(self.weight.size() as u64) <= MAX_WEIGHT_BITS;
        let weight = if self.weight == 1 { Ratio::ONE } else { self.weight.pow(power.to_i64().filter(is_small)?) };
        (self.has_one_sign() || (power.is_integer() && power.is_positive())).then(|| Product {
            weight,
            exponent: self.exponent.scaled(power),
            factors: self.factors.scaled(power),
        })
    }

    /// The sum, over the factors that the two have in common.
    pub fn plus(&self, other: &Product) -> Option<Product> {
        let excess = self.factors.minus(&other.factors);
        let own = excess.terms().filter(|(_, power)| power.is_positive());
        let common = self.factors.minus(&Combination::of(own.map(|(sum, power)| (sum.clone(), power.clone()))));
        let sum = self.multiplied_out(&common)?.plus(&other.multiplied_out(&common)?);
        Some(Product::of_sum(&sum)?.times(&Product { factors: common, ..Product::exponential(Exponent::EMPTY) }))
    }

    /// This over some of its factors, as one sum.
    fn multiplied_out(&self, without: &Combination<Sum>) -> Option<Sum> {
        let first = Sum::of([(self.exponent.clone(), self.weight.clone())]);
        self.factors.minus(without).terms().try_fold(first, |product, (sum, power)| {
            let count = power.to_i64().filter(|count| (1..=MAX_POWER).contains(count))?;
            (0..count).try_fold(product, |product, _| product.times(sum))
        })
    }
}
