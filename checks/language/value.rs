//! What the names of a claim stand for on one instance.

use super::family::Shape;
use super::space::Space;
use crate::expr::Expr;
use crate::expr::syntax::Sign;
use crate::number::{Extended, Ratio};
use crate::problem::{Distribution, Point};

/// The value of a variable of `[forall]`.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// The variable plays no part in the relation being tested.
    Unused,
    Number(Extended),
    Vector(Vec<Ratio>),
    /// Atoms, each with its weight relative to the others.
    Law(Vec<(Point, Ratio)>),
    Function(Shape),
    /// Functions that differ from one another.
    Class(Vec<Expr>),
}

/// One instance of a claim file.
pub struct Assignment {
    /// A value for each variable, in the order of the file.
    pub values: Vec<Value>,
    pub space: Space,
}

/// What a binder's name, or a sample, stands for while a term is evaluated.
#[derive(Clone)]
pub enum Bound {
    Term(Expr),
    Vector(Vec<Expr>),
    /// The empirical distribution of so many draws.
    Sample(Distribution, usize),
}

/// An event whose sides have been lowered.
#[derive(Clone)]
pub enum Event {
    Compare(Expr, Sign, Expr),
    Not(Box<Event>),
    /// Both hold, or with `true` either does. The second counts only where the first leaves the matter open.
    Join(bool, Box<[Event; 2]>),
}

/// A summand of a side, with products multiplied out.
#[derive(Clone)]
pub struct BoundTerm {
    pub name: String,
    /// 0 for the left side and 1 for the right, and whether it is added there.
    pub side: usize,
    pub is_added: bool,
    /// If its side is that of an event, and not the relation's, that side's address.
    pub in_event: Option<usize>,
    /// Whether its side should be the larger.
    pub is_larger: bool,
    /// The way down from the side: at each step, which child to take, or none to open a definition.
    pub path: Vec<Option<usize>>,
}
