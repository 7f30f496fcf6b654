//! Proofs for the finite problems, and their rules.
