//! Proofs for all parameters, and families along which no constant serves.
//!
//! `find` proposes, with floats, linear programs and heuristics. `check` decides, in exact arithmetic, and imports
//! nothing of `find`.

pub(crate) mod check;
pub(crate) mod find;
