//! Networks, and the estimator that trains them.

mod estimator;
mod gradients;
mod repu;
