//! Exact tails, Rademacher averages and slopes.
