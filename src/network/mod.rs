//! Norm-constrained networks and their estimators.
