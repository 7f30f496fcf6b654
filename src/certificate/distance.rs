//! Proofs for the distance problems, and their rules.
