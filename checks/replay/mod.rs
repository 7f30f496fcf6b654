//! Replays a stored counterexample. Nothing else can make a refutation.
//!
//! `refutation` recomputes both sides of a `counterexample` file, and `wording` writes and checks what the file
//! says of them. `migration` opens the files of earlier formats. A `family` is replayed by its expansions, and a stored
//! `proof` is checked against its part.

pub(crate) mod counterexample;
mod family;
mod migration;
pub(crate) mod proof;
pub(crate) mod refutation;
mod wording;
