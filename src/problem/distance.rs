//! The Wasserstein distance problem.
