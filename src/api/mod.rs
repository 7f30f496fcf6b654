//! The library's front door: one function for each command, which the program calls too.
//!
//! Each takes its subject and its options, and returns a result or an [`Error`]. Only `input` reads files, and
//! nothing here writes one.

mod error;
mod input;

pub use error::Error;
pub use input::read_text;
