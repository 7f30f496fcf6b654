//! Probabilities, computed and not sampled.
