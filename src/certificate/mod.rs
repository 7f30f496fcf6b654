//! Turns a problem and a proof into a checked enclosure. Nothing here imports a solver.
//!
//! [`finite`], [`continuous`], [`decision`] and [`distance`] hold the proofs of each kind of problem, and their rules.
//! `wrapper` joins a problem, `tagged` with its kind, to a result and a proof. `read` and `write` take that from and to
//! JSON within the same `limits`, and `stored` verifies a file of any kind. A broken rule is a `rejection`.

pub mod continuous;
pub mod decision;
pub mod distance;
pub mod finite;
mod limits;
mod read;
mod rejection;
mod stored;
mod tagged;
mod wrapper;
mod write;

pub use limits::{MAX_BYTES, MAX_PRECISION, MAX_STORED_DIGITS};
pub use read::from_json;
pub use rejection::Rejection;
pub use stored::{Verified, verify_json};
pub use wrapper::{Certificate, Checkable, FORMAT};
pub use write::Unstorable;
