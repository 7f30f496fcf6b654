//! Proofs for the continuous problems, and their rules.
