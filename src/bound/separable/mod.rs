//! The inner problem of a sum of terms in separate coordinates, bounded term by term.
//!
//! `groups` finds the terms, and `sum` prepares each on its own slice. Around an atom, a piecewise quadratic
//! of one variable becomes a few `segment`s (`univariate`), and any other `term` an inner problem of its own.
//! A `profile` holds them all, and bounds their sum where the penalty is a sum too. Elsewhere the terms compete
//! for the move's length: `knapsack` prices it, and `radial` searches over it. `supremum` picks the method.

pub(crate) mod groups;
mod knapsack;
mod profile;
mod radial;
mod segment;
pub(crate) mod sum;
mod supremum;
pub(crate) mod term;
mod univariate;
