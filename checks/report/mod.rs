//! The results in words.

pub(crate) mod digest;
pub(crate) mod markdown;
pub mod math;
pub(crate) mod text;
