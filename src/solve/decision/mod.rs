//! The decision whose worst case is least.
//!
//! `solution` picks a route, and every route hands its decisions to the `judge`, which is the certified solver of the
//! worst case. `region` makes a decision meet its constraints exactly.
//!
//! A loss that is convex in the decision goes by `exchange`: a `master` problem with a few destinations for each atom
//! is solved by Newton's method, with a `smooth` loss, a smooth `maximum` and a `hessian` of the decision's size.
//! Better destinations come from a `scout` in floats, and then from the judge. The master's multipliers are the
//! `evidence` for the lower bound. `recession` shows a problem to be unbounded. Other losses of few variables go by
//! `subdivision`.
//!
//! ```
//! use wasserproof::expr::Expr;
//! use wasserproof::number::ratio;
//! use wasserproof::problem::continuous::{ContinuousProblem, Domain};
//! use wasserproof::problem::decision::DecisionProblem;
//! use wasserproof::problem::general::General;
//! use wasserproof::solver::Accuracy;
//! use wasserproof::transport::{Distribution, Ground, Norm, Order};
//!
//! let base = ContinuousProblem {
//!     loss: Expr::parse("abs(x - t)", &["x", "t"])?,
//!     sample: Distribution::uniform(vec![vec![0.into()], vec![1.into()], vec![5.into()]])?,
//!     domain: Domain::whole(1),
//!     ground: Ground::new(Norm::L2, Order::ONE),
//!     radius: ratio(1, 3),
//! };
//! let worst = General { base, extras: Default::default() };
//! let problem = DecisionProblem { worst, share: None, ranges: Domain::whole(1), constraints: Vec::new() };
//! let best = problem.solve(&Accuracy::CONTINUOUS)?;
//! assert!(best.decision == [ratio(1, 1)] && best.value.contains(&2.into()) && best.value.width() < 1e-6);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod evidence;
mod exchange;
mod hessian;
mod judge;
mod master;
mod maximum;
mod recession;
mod region;
mod scout;
mod smooth;
mod solution;
mod subdivision;

pub use judge::{DecisionError, DecisionSolution, Gap};
