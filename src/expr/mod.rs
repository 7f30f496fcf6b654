//! The expression language, and functions of coordinates with exact rational constants.
//!
//! [`syntax`] turns text into a tree with spans and knows no names. [`Expr`] is a function: it is
//! evaluated over any [`Scalar`], differentiated, printed and stored.

mod build;
mod builtin;
mod derivative;
mod error;
mod gradient;
mod scalar;
mod scope;
pub mod syntax;
mod text;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

pub use builtin::Builtin;
pub use error::{Fault, ParseError};
pub use scalar::Scalar;
pub use scope::Scope;

use crate::number::{Ratio, Real};

/// The most brackets, calls and exponents that may lie inside one another in a text.
pub const MAX_NESTING: usize = 200;
/// The longest chain of operations that a text may describe.
pub const MAX_DEPTH: usize = 1000;
/// The most numbers, names and operations that a text may describe.
pub const MAX_SIZE: usize = 100_000;
/// The most bits that a text's exact value may need, at coordinates of 64 bits.
pub const MAX_BITS: usize = 1 << 18;

/// A function of the coordinates 0, 1, 2, …, which is cheap to clone, compare and hash.
///
/// Rational constants are folded as it is built. Folding never widens the set on which the
/// function is defined: `0 * log(x)` stays as it is.
///
/// ```
/// use wasserproof::expr::Expr;
/// use wasserproof::number::ratio;
///
/// let (x, y) = (Expr::coordinate(0), Expr::coordinate(1));
/// let loss = (y - 2 * x).huber(1);
/// assert_eq!(loss, Expr::parse("huber(y - 2*x, 1)", &["x", "y"])?);
///
/// let point = [ratio(1, 2), ratio(4, 1)];
/// assert_eq!(loss.at(&point), ratio(5, 2).into());
/// assert_eq!(loss.gradient(&point), Some(vec![(-2).into(), 1.into()]));
/// # Ok::<(), wasserproof::expr::ParseError>(())
/// ```
#[derive(Clone)]
pub struct Expr(Arc<Term>);

/// The outermost operation of an [`Expr`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    /// A rational.
    Constant(Ratio),
    /// The number π.
    Pi,
    /// A coordinate, counted from 0.
    Coordinate(usize),
    /// A function of one term.
    Unary(Unary, Expr),
    /// A function of two terms.
    Binary(Binary, Expr, Expr),
    /// A power; a square root is the power 1/2. The base must be nonnegative unless the exponent
    /// is an integer, and nonzero if the exponent is negative.
    Power(Expr, Ratio),
    /// Huber's loss, with a nonnegative threshold.
    Huber(Expr, Ratio),
}

/// The functions of one term.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unary {
    /// −u
    Neg,
    /// |u|
    Abs,
    /// eᵘ
    Exp,
    /// The natural logarithm.
    Log,
    /// The sine.
    Sin,
    /// The cosine.
    Cos,
    /// The hyperbolic tangent.
    Tanh,
    /// ln(1 + eᵘ)
    Softplus,
}

/// The functions of two terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binary {
    /// The sum.
    Add,
    /// The difference.
    Sub,
    /// The product.
    Mul,
    /// The quotient.
    Div,
    /// The smaller.
    Min,
    /// The larger.
    Max,
}

/// A node, and what is known of the tree below it.
struct Term {
    node: Node,
    hash: u64,
    dimension: usize,
    size: usize,
    depth: usize,
    bits: usize,
    range: Range,
}

/// What a term's form alone shows about its values, weakest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Range {
    Partial,
    Total,
    Nonnegative,
    Positive,
}

impl Node {
    /// The terms directly inside.
    pub fn children(&self) -> impl Iterator<Item = &Expr> {
        let children = match self {
            Node::Constant(_) | Node::Pi | Node::Coordinate(_) => [None, None],
            Node::Unary(_, u) | Node::Power(u, _) | Node::Huber(u, _) => [Some(u), None],
            Node::Binary(_, a, b) => [Some(a), Some(b)],
        };
        children.into_iter().flatten()
    }

    /// A rough size of the exact value.
    fn bits(&self) -> usize {
        match self {
            Node::Constant(value) => value.size(),
            Node::Binary(Binary::Mul | Binary::Div, a, b) => a.0.bits.saturating_add(b.0.bits),
            Node::Power(base, exponent) => base.0.bits.saturating_mul(exponent.to_f64().abs().ceil() as usize),
            Node::Huber(u, _) => u.0.bits.saturating_mul(2),
            _ => self.children().map(|child| child.0.bits).max().unwrap_or(64),
        }
    }

    fn range(&self) -> Range {
        use Range::{Nonnegative, Partial, Positive, Total};
        if self.children().any(|child| !child.is_total()) {
            return Partial;
        }
        match self {
            Node::Constant(value) if value.is_positive() => Positive,
            Node::Constant(value) if value.is_zero() => Nonnegative,
            Node::Pi | Node::Unary(Unary::Exp | Unary::Softplus, _) => Positive,
            Node::Unary(Unary::Abs, _) | Node::Huber(..) => Nonnegative,
            Node::Unary(Unary::Log, u) if u.0.range < Positive => Partial,
            Node::Constant(_) | Node::Coordinate(_) | Node::Unary(..) => Total,
            Node::Power(base, exponent) => match base.0.range {
                Positive => Positive,
                _ if exponent.is_negative() => Partial,
                Nonnegative => Nonnegative,
                _ if (exponent / 2).is_integer() => Nonnegative,
                _ if exponent.is_integer() => Total,
                _ => Partial,
            },
            Node::Binary(op, a, b) => {
                let (weaker, stronger) = (a.0.range.min(b.0.range), a.0.range.max(b.0.range));
                match op {
                    Binary::Div if b.0.range < Positive && b.as_constant().is_none_or(Ratio::is_zero) => Partial,
                    Binary::Mul | Binary::Div | Binary::Min => weaker,
                    Binary::Add if weaker >= Nonnegative => stronger,
                    Binary::Max => stronger,
                    Binary::Add | Binary::Sub => Total,
                }
            }
        }
    }
}

impl Expr {
    /// The node as it is, with no folding.
    fn new(node: Node) -> Expr {
        let mut hasher = DefaultHasher::new();
        node.hash(&mut hasher);
        let largest = |measure: fn(&Term) -> usize| node.children().map(|child| measure(&child.0)).max().unwrap_or(0);
        Expr(Arc::new(Term {
            hash: hasher.finish(),
            dimension: if let Node::Coordinate(index) = node { index + 1 } else { largest(|term| term.dimension) },
            size: node.children().fold(1, |size, child| child.0.size.saturating_add(size)),
            depth: largest(|term| term.depth) + 1,
            bits: node.bits(),
            range: node.range(),
            node,
        }))
    }

    /// The outermost operation.
    pub fn node(&self) -> &Node {
        &self.0.node
    }

    /// The value, if this is a rational constant.
    pub fn as_constant(&self) -> Option<&Ratio> {
        match self.node() {
            Node::Constant(value) => Some(value),
            _ => None,
        }
    }

    /// One more than the largest coordinate that occurs; 0 if none does.
    pub fn dimension(&self) -> usize {
        self.0.dimension
    }

    /// The number of nodes, with a shared term counted each time that it occurs.
    pub fn size(&self) -> usize {
        self.0.size
    }

    /// Whether a coordinate occurs.
    pub fn uses(&self, coordinate: usize) -> bool {
        coordinate + 1 == self.dimension()
            || coordinate < self.dimension() && self.node().children().any(|child| child.uses(coordinate))
    }

    /// Whether its form shows the function to be defined everywhere.
    pub fn is_total(&self) -> bool {
        self.0.range > Range::Partial
    }

    /// Whether it is within [`MAX_DEPTH`], [`MAX_SIZE`] and [`MAX_BITS`].
    pub fn is_within_limits(&self) -> bool {
        self.0.depth <= MAX_DEPTH && self.0.size <= MAX_SIZE && self.0.bits <= MAX_BITS
    }

    /// The value at a point, in any kind of number.
    ///
    /// # Panics
    ///
    /// If the point has fewer coordinates than [`dimension`](Self::dimension).
    pub fn eval<T: Scalar>(&self, point: &[T]) -> T {
        match self.node() {
            Node::Constant(value) => T::constant(value),
            Node::Pi => T::pi(),
            Node::Coordinate(index) => point[*index].clone(),
            Node::Unary(op, u) => u.eval(point).unary(*op),
            Node::Binary(op, a, b) => a.eval(point).binary(*op, b.eval(point)),
            Node::Power(base, exponent) => base.eval(point).power(exponent),
            Node::Huber(u, threshold) => u.eval(point).huber_loss(threshold),
        }
    }

    /// The value at a rational point: exact where each step is, and undefined where one is.
    pub fn at(&self, point: &[Ratio]) -> Real {
        self.eval(&point.iter().map(Real::from).collect::<Vec<_>>())
    }

    /// The function with each coordinate replaced by the term at its index.
    pub fn substitute(&self, coordinates: &[Expr]) -> Expr {
        self.eval(coordinates)
    }
}

impl PartialEq for Expr {
    fn eq(&self, other: &Expr) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0.hash == other.0.hash && self.node() == other.node()
    }
}

impl Eq for Expr {}

impl Hash for Expr {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.hash);
    }
}
