//! Lines with unnamed constants, which no single instance refutes.
//!
//! `survey` holds fixed what the constants may depend on, and takes the other variables toward extremes along a
//! `sequence`. On each instance `values` looks for constants that serve, or shows by interval arithmetic that a range
//! has none, and so finds the size that they need. `follow` goes on while that size grows, and `growth` says whether
//! the growth is evidence against the line.

mod follow;
mod growth;
mod sequence;
mod survey;
mod values;

pub use survey::measure;
