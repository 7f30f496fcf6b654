//! The checker: all that a proof, or a refutation by a family, has to trust.
//!
//! A `statement` is a relation between numbers under hypotheses. `read` turns its sides into the polynomials of
//! `term`, and `cases` lists the sets of facts that would make it false. A `proof` shows each set to be absurd, by the
//! rules of `step`, which cite `laws` and `subdivision`. A `family` refutes a statement by its asymptotic `series`.

pub(crate) mod cases;
pub(crate) mod fact;
pub(crate) mod family;
pub(crate) mod laws;
pub(crate) mod proof;
pub(crate) mod read;
pub(crate) mod series;
pub(crate) mod statement;
pub(crate) mod step;
pub(crate) mod subdivision;
pub(crate) mod term;
