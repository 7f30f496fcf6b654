//! The worst case on a finite domain, by its dual.
//!
//! At a multiplier λ each atom goes to a point of the highest *score*, loss − λ · cost. The optimal λ is the one at
//! which those moves just spend the budget radiusᵏ. Given a set of choices for each atom, finding it is a fractional
//! multiple-choice knapsack, which is solved in rationals.
//!
//! Small problems put every point in every choice set. Large ones use column generation: a search in floats proposes a
//! point or two an atom. After each knapsack, bounds with proved rounding errors look for a point that scores higher
//! than the set's best, and the sets grow until there is none. The floats thus affect the time, never the answer.
//!
//! `dual` runs that loop on the rational `model`, with `knapsack`, and gives a `solution`; `curve` does every radius
//! at once. From the problem in `floats`, `frontier` and `candidates` find the points that can matter to an atom,
//! `search` proposes among them, and `pricing` proves the choice with the bounds of `power`.

mod candidates;
mod curve;
mod dual;
mod floats;
mod frontier;
mod knapsack;
pub(super) mod model;
mod power;
mod pricing;
mod search;
mod solution;

pub use curve::{Corner, MAX_CURVE_MOVES, curve};
pub use dual::{solve, solve_in_rationals};
pub use solution::WorstCase;
