//! Replays a stored counterexample. Nothing else can make a refutation.
//!
//! `refutation` recomputes both sides of a `counterexample` file, and `wording` writes and checks what the file
//! says of them. `migration` opens the files of earlier formats.

pub(crate) mod counterexample;
mod migration;
pub(crate) mod refutation;
mod wording;
