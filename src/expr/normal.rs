//! The normal form, in which logarithms and quotients of exponentials neither overflow nor cancel.
//!
//! A term is read as a [`Product`] of sums of exponentials, whose atoms are terms that are defined everywhere. Only
//! such a term is rewritten, and only into an equal one that is also defined everywhere. So the whole function keeps
//! its values, and is undefined exactly where it was.
//!
//! | written | normal form |
//! |---|---|
//! | `-log(1 - 1/(1 + exp(-x)))` | `softplus(x)` |
//! | `-log(exp(a)/(exp(a) + exp(b) + exp(c)))` | `softplus(log(exp(b - a) + exp(c - a)))` |
//! | `1 - exp(x)/(1 + exp(x))` | `1/(1 + exp(x))` |

use std::collections::HashMap;

use itertools::Itertools;

use super::exponential::{Combination, Exponent, Product, Sum};
use super::term::Range;
use super::{Binary, Expr, Node, Scalar, Unary};
use crate::number::{Ratio, ratio};

/// The deepest term that is read as a product, which keeps the recursion within the stack.
const MAX_DEPTH: usize = 160;
/// The most additions of products for one function.
const MAX_ADDITIONS: usize = 2000;

impl Expr {
    /// An equal function with the same domain, in the form in which it is evaluated and bounded.
    pub(crate) fn normal(&self) -> &Expr {
        if !self.0.has_exponential {
            return self;
        }
        let rewrite = || {
            let normal = Rewriter::default().normal(self);
            (normal != *self && normal.is_within_limits()).then(|| {
                normal.0.normal.get_or_init(|| None);
                normal
            })
        };
        self.0.normal.get_or_init(rewrite).as_ref().unwrap_or(self)
    }
}

#[derive(Default)]
struct Rewriter {
    /// Terms in normal form that are defined everywhere.
    atoms: Vec<Expr>,
    normals: HashMap<Expr, Expr>,
    products: HashMap<Expr, Option<Product>>,
    additions: usize,
}

impl Rewriter {
    fn normal(&mut self, term: &Expr) -> Expr {
        if !term.0.has_exponential {
            return term.clone();
        } else if let Some(known) = self.normals.get(term) {
            return known.clone();
        }
        let normal = self.rewritten(term).unwrap_or_else(|| {
            term.with_children(&term.node().children().map(|child| self.normal(child)).collect_vec())
        });
        self.normals.insert(term.clone(), normal.clone());
        normal
    }

    /// The new form of a logarithm, or of a fraction that comes to have no sum above the line.
    fn rewritten(&mut self, term: &Expr) -> Option<Expr> {
        match term.node() {
            Node::Unary(Unary::Log, u) => self.factored(u).filter(Product::is_positive).map(|u| self.logarithm(&u)),
            Node::Binary(op, a, b) => {
                let may_cancel = match op {
                    Binary::Div => is_exponential(b),
                    Binary::Mul => is_exponential(a) && is_exponential(b),
                    Binary::Add | Binary::Sub => term.0.range < Range::Nonnegative && is_exponential(term),
                    Binary::Min | Binary::Max => false,
                };
                may_cancel.then_some(())?;
                let is_bare = |product: &Product| product.factors.terms().all(|(_, power)| power.is_negative());
                let product = self.factored(term).filter(|product| product.factors.terms().len() > 0)?;
                is_bare(&product).then(|| self.quotient(&product))
            }
            _ => None,
        }
    }

    /// A multiple of a term that is in normal form.
    fn atom(&mut self, term: Expr, weight: Ratio) -> Exponent {
        let index = self.atoms.iter().position(|known| *known == term).unwrap_or_else(|| {
            self.atoms.push(term);
            self.atoms.len() - 1
        });
        Exponent::of([(index, weight)])
    }

    /// A term as a product; as a last resort, a positive one is the exponential of its logarithm.
    fn product(&mut self, term: &Expr) -> Option<Product> {
        self.factored(term).or_else(|| {
            let positive = Some(self.normal(term)).filter(|normal| normal.0.range == Range::Positive)?;
            Some(Product::exponential(self.atom(positive.ln(), Ratio::ONE)))
        })
    }

    /// A term as a product, by its outermost operation.
    fn factored(&mut self, term: &Expr) -> Option<Product> {
        if let Some(value) = term.as_constant() {
            return Product::constant(value.clone());
        } else if !term.0.has_exponential || term.0.depth > MAX_DEPTH {
            return None;
        } else if let Some(known) = self.products.get(term) {
            return known.clone();
        }
        let product = self.factor(term.node());
        self.products.insert(term.clone(), product.clone());
        product
    }

    fn factor(&mut self, node: &Node) -> Option<Product> {
        match node {
            Node::Unary(Unary::Neg, u) => Some(self.product(u)?.negated()),
            Node::Unary(Unary::Exp, u) => self.exponential(u, &Ratio::ONE),
            Node::Unary(Unary::Tanh, u) => {
                let (growth, one) = (self.exponential(u, &ratio(2, 1))?, Product::constant(Ratio::ONE)?);
                Some(growth.plus(&one.negated())?.times(&growth.plus(&one)?.power(&-Ratio::ONE)?))
            }
            Node::Power(base, power) => self.product(base).and_then(|base| self.power(base, power)),
            Node::Binary(op @ (Binary::Add | Binary::Sub), a, b) => {
                let (a, b) = (self.product(a)?, self.product(b)?);
                self.additions += 1;
                (self.additions <= MAX_ADDITIONS).then(|| a.plus(&if *op == Binary::Sub { b.negated() } else { b }))?
            }
            Node::Binary(Binary::Mul, a, b) => Some(self.product(a)?.times(&self.product(b)?)),
            Node::Binary(Binary::Div, a, b) => Some(self.product(a)?.times(&self.product(b)?.power(&-Ratio::ONE)?)),
            _ => None,
        }
    }

    /// A power, for which a positive weight moves into the exponent if it must.
    fn power(&mut self, base: Product, power: &Ratio) -> Option<Product> {
        base.power(power).or_else(|| {
            let weight = base.is_positive().then(|| Expr::from(&base.weight))?;
            let exponent = base.exponent.plus(&self.atom(weight.ln(), Ratio::ONE));
            Product { weight: Ratio::ONE, exponent, ..base }.power(power)
        })
    }

    /// exp(scale · term), in which logarithms of products turn back into those.
    fn exponential(&mut self, term: &Expr, scale: &Ratio) -> Option<Product> {
        let inverse = match term.node() {
            Node::Constant(value) => return Some(Product::exponential(self.atom(1.into(), value * scale))),
            Node::Binary(Binary::Add, a, b) => {
                return Some(self.exponential(a, scale)?.times(&self.exponential(b, scale)?));
            }
            Node::Binary(Binary::Sub, a, b) => {
                return Some(self.exponential(a, scale)?.times(&self.exponential(b, &-scale)?));
            }
            Node::Unary(Unary::Log, u) => self.factored(u).filter(Product::is_positive),
            Node::Unary(Unary::Softplus, u) => self.exponential(u, &Ratio::ONE)?.plus(&Product::constant(Ratio::ONE)?),
            _ => match without_factor(term) {
                (factor, rest) if rest != *term && !factor.is_zero() => {
                    return self.exponential(&rest, &(factor * scale));
                }
                _ => None,
            },
        };
        match inverse {
            Some(product) => self.power(product, scale),
            None => {
                let atom = Some(self.normal(term)).filter(Expr::is_total)?;
                Some(Product::exponential(self.atom(atom, scale.clone())))
            }
        }
    }

    /// The exponent as a term. Constants come last, so that its affine part is seen to be one.
    fn term(&self, exponent: &Exponent) -> Expr {
        let terms = exponent.terms().map(|(&atom, weight)| (&self.atoms[atom], weight));
        terms.sorted_by_key(|(atom, _)| atom.dimension() == 0).map(|(atom, weight)| weight * atom).sum()
    }

    /// Each factor with its power, shifted so that they leave no exponential outside.
    fn balanced(&self, product: &Product) -> Vec<(Sum, Ratio)> {
        let size = |exponent: &Exponent| exponent.terms().map(|(_, weight)| weight.abs()).sum::<Ratio>();
        let (mut outside, count) = (product.exponent.clone(), product.factors.terms().len());
        let shift = |(index, (sum, power)): (usize, (&Sum, &Ratio))| {
            let taken = sum.terms().map(|(exponent, _)| exponent.scaled(&-power));
            let best = taken.min_by_key(|taken| size(&outside.minus(taken))).filter(|_| index + 1 < count);
            let taken = best.unwrap_or_else(|| outside.clone());
            outside = outside.minus(&taken);
            (sum.shifted(&taken.scaled(&(1 / power))), power.clone())
        };
        product.factors.terms().enumerate().map(shift).collect()
    }

    /// A product of positive sums to negative powers.
    fn quotient(&self, product: &Product) -> Expr {
        let total = |sum: &Sum| sum.terms().map(|(exponent, weight)| weight * self.term(exponent).exp()).sum::<Expr>();
        let divisors = self.balanced(product).into_iter().map(|(sum, power)| total(&sum).power(&-power));
        &product.weight / divisors.fold(Expr::from(1), |product, divisor| product * divisor)
    }

    /// The logarithm of a positive product.
    fn logarithm(&self, product: &Product) -> Expr {
        let Product { weight, exponent, factors } = product;
        if factors.terms().len() == 0 {
            return self.term(exponent) + Expr::from(weight).ln();
        }
        // Logarithms above and below the line would cancel far away, so the one sum above is divided term by term.
        let above = factors.terms().filter(|(_, power)| power.is_positive()).exactly_one().ok();
        if let Some((sum, power)) = above.filter(|(_, power)| **power == 1 && factors.terms().len() > 1) {
            let below = factors.minus(&Combination::of([(sum.clone(), power.clone())]));
            let share = |(own, share): (&Exponent, &Ratio)| {
                self.logarithm(&Product {
                    weight: weight * share,
                    exponent: exponent.plus(own),
                    factors: below.clone(),
                })
            };
            return log_sum_exp(sum.terms().map(share));
        }
        let (mut total, mut constants) = (Expr::from(0), vec![(weight.clone(), Ratio::ONE)]);
        for (sum, power) in self.balanced(product) {
            // The empty exponent is the first in order. Kept outermost, it makes a softplus, which is accurate near 0.
            let Some((lead, lead_weight)) = sum.terms().next() else { continue };
            let exponent = |(exponent, weight)| self.term(exponent) + Expr::from(weight / lead_weight).ln();
            total = total + &power * self.term(lead).log_add_exp(log_sum_exp(sum.terms().skip(1).map(exponent)));
            constants.push((lead_weight.clone(), power));
        }
        total + log_of_powers(constants)
    }
}

/// log Σ exp(term), as a balanced tree.
fn log_sum_exp(terms: impl Iterator<Item = Expr>) -> Expr {
    terms.tree_reduce(Scalar::log_add_exp).expect("a sum has terms")
}

/// log Π base^power, in which the bases that cancel are gone.
fn log_of_powers(powers: Vec<(Ratio, Ratio)>) -> Expr {
    let upright = powers.into_iter().map(|(base, power)| if base < 1 { (1 / base, -power) } else { (base, power) });
    Combination::of(upright).terms().map(|(base, power)| power * Expr::from(base).ln()).sum()
}

/// Whether a term is built from an exponential by arithmetic. Hyperbolic tangents are better left as they are.
fn is_exponential(term: &Expr) -> bool {
    match term.node() {
        _ if !term.0.has_exponential || term.0.depth > MAX_DEPTH => false,
        Node::Unary(Unary::Neg, _) | Node::Binary(..) | Node::Power(..) => term.node().children().any(is_exponential),
        node => matches!(node, Node::Unary(Unary::Exp, _)),
    }
}

/// A term as a rational times the rest.
fn without_factor(term: &Expr) -> (Ratio, Expr) {
    match term.node() {
        Node::Constant(value) => (value.clone(), 1.into()),
        Node::Unary(Unary::Neg, u) => {
            let (factor, rest) = without_factor(u);
            (-factor, rest)
        }
        Node::Binary(op @ (Binary::Mul | Binary::Div), a, b) => {
            let ((first, a), (second, b)) = (without_factor(a), without_factor(b));
            match op {
                Binary::Mul => (first * second, a * b),
                _ if second.is_zero() => (Ratio::ONE, term.clone()),
                _ => (first / second, a / b),
            }
        }
        _ => (Ratio::ONE, term.clone()),
    }
}
