//! Continuous problems with scales, priced labels, a cut domain, indicators or a tail mean.
//!
//! A [`General`] problem is a plain one together with its `extras`: a `metric`, cuts, and the `event`s of its
//! indicators. `rescale` removes the scales by a change of variables, and what is left is the `task` that the solver
//! and the verifier work on. `cvar` puts the mean of a tail in place of the mean. On finitely many points, `embedding`
//! turns a metric into a norm.
//!
//! ```
//! use wasserproof::expr::Expr;
//! use wasserproof::number::ratio;
//! use wasserproof::problem::continuous::{ContinuousProblem, Domain};
//! use wasserproof::problem::general::{Event, Extras, General};
//! use wasserproof::solver::{Accuracy, Solvable};
//! use wasserproof::transport::{Distribution, Ground, Norm, Order};
//!
//! // The largest probability of x ≥ 2. The coordinate after the domain's last is the first event's indicator.
//! let base = ContinuousProblem {
//!     loss: Expr::coordinate(1),
//!     sample: Distribution::dirac(vec![0.into()]),
//!     domain: Domain::whole(1),
//!     ground: Ground::new(Norm::L2, Order::ONE),
//!     radius: ratio(1, 2),
//! };
//! let extras = Extras { events: vec![Event::at_most(2, Expr::coordinate(0))], ..Extras::default() };
//! assert_eq!(General { base, extras }.enclose(&Accuracy::CONTINUOUS)?.value, ratio(1, 4).into());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod cvar;
mod embedding;
mod event;
mod extras;
mod metric;
mod rescale;
mod task;

pub use cvar::CvarProblem;
pub use embedding::Embedding;
pub use event::Event;
pub use extras::{Extras, General};
pub use metric::Metric;
pub(crate) use task::Task;
