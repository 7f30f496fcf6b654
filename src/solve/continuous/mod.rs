//! The worst case on a continuous domain, and the suprema that go with it.
//!
//! The lower bound is an explicit distribution in the ball. The upper bound is a multiplier together with
//! a bound on each atom's supremum over the whole domain, from `src/bound/`.
//!
//! `solution` tries the `method`s that suit a loss until the enclosure is narrow by the problem's own `scale`. Each
//! runs the search of `multiplier`, which asks every `source` at the multipliers that `trials` chooses. `coupling`
//! turns the search's plans into a distribution, and `attainment` judges it. `supremum` solves the other problems.
//! `general` brings problems with extras to the same search, in which a source takes the best of its `branches`, and
//! `cvar` searches for a threshold around it, and tries to do without `distant` mass.
//!
//! ```
//! use wasserproof::expr::Expr;
//! use wasserproof::number::ratio;
//! use wasserproof::problem::continuous::{ContinuousProblem, Domain};
//! use wasserproof::solver::Accuracy;
//! use wasserproof::transport::{Distribution, Ground, Norm, Order};
//!
//! let problem = ContinuousProblem {
//!     loss: Expr::parse("relu(x - 1)", &["x"])?,
//!     sample: Distribution::dirac(vec![0.into()]),
//!     domain: Domain::parse(&["[-3, 3]"])?,
//!     ground: Ground::new(Norm::L2, Order::ONE),
//!     radius: ratio(1, 2),
//! };
//! let worst = problem.solve(&Accuracy::CONTINUOUS)?;
//! assert_eq!(worst.value, ratio(1, 3).into());
//! assert_eq!(worst.distribution().weights(), [ratio(5, 6), ratio(1, 6)]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod attainment;
mod branches;
mod convexity;
mod coupling;
mod cvar;
mod distant;
mod general;
mod method;
mod multiplier;
mod rays;
mod scale;
mod solution;
mod source;
mod supremum;
mod trials;

pub use attainment::Attainment;
pub use cvar::CvarSolution;
pub use solution::ContinuousSolution;

pub use crate::bound::{Shortfall, Undefined};
