//! The Wasserstein distributionally robust (WDRO) estimator: a norm-constrained network, trained
//! on mini-batches that an adversary has moved.
//!
//! Each step moves the covariates by Frank-Wolfe, then the responses, and descends on the moved
//! batch. Radius 0 is empirical risk minimization (ERM). The same seed gives the same weights,
//! bit for bit, whatever the processor's vector instructions.
//!
//! ```
//! use wasserproof::network::estimator::{Architecture, Constraint, Dataset, Estimator, Loss};
//!
//! let x: Vec<f32> = (0..64).map(|i| i as f32 / 64.0).collect();
//! let y = x.iter().map(|x| (x - 0.5).abs()).collect();
//! let data = Dataset::regression(x, y)?;
//!
//! let mut estimator = Estimator::new(Architecture::dense(1, &[16], 1), Loss::Huber(1.0));
//! estimator.constraint = Constraint::Spectral(4.0);
//! let selection = estimator.select_radius(&data, &[0.0, 0.01, 0.1], 3)?;
//! assert!(selection.model.risk(&data, Loss::Quadratic)? < 0.01);
//! # Ok::<(), wasserproof::network::estimator::EstimatorError>(())
//! ```
//!
//! `fit` trains a `model` of some `architecture` on `data`, with the `adversary`, the `optimizer` and a `constraint`;
//! `selection` chooses among fits, and `evaluation` scores one. A `batch` carries examples through the `dense` and
//! `convolution` layers to the `loss`, with the `weights` laid out in vector `lanes`.

mod adversary;
mod architecture;
mod batch;
mod constraint;
mod convolution;
mod data;
mod dense;
mod error;
mod evaluation;
mod fit;
mod lanes;
mod loss;
mod model;
mod optimizer;
mod selection;
mod weights;

pub use adversary::{Adversary, Step};
pub use architecture::Architecture;
pub use constraint::Constraint;
pub use data::Dataset;
pub use error::EstimatorError;
pub use evaluation::Gradients;
pub use fit::Estimator;
pub use loss::Loss;
pub use model::Model;
pub use optimizer::Training;
pub use selection::Selection;
