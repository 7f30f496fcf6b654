//! The Wasserstein distance between finitely supported distributions.
