//! The expression language, and functions of coordinates with exact rational constants.
//!
//! `syntax` turns text into a tree with spans and knows no names. A `Scope` gives that tree its meaning as an
//! [`Expr`], which `term` defines and `build` folds. A function is printed and stored as it was written (`text`), but
//! it is evaluated over a [`Scalar`] (`evaluate`) and bounded in a `normal` form, in which logarithms and quotients of
//! `exponential` sums neither overflow nor cancel. `gradient` and `derivative` differentiate it.

mod build;
mod builtin;
mod derivative;
mod error;
mod evaluate;
mod exponential;
mod gradient;
pub(crate) mod limits;
mod normal;
mod operation;
mod scalar;
mod scope;
pub(crate) mod syntax;
mod term;
mod text;

pub(crate) use builtin::Builtin;
pub use error::{Fault, ParseError};
pub(crate) use limits::{MAX_BITS, MAX_DEPTH, MAX_NESTING, MAX_SIZE};
pub use operation::{Binary, Unary};
pub use scalar::Scalar;
pub(crate) use scope::Scope;
pub use term::{Expr, Node};
