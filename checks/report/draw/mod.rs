//! Drawing plots as SVG or PNG, and writing their numbers as CSV.
//!
//! A `figure` lays out its `panel`s, each of which places values on a `scale` and draws them on the `canvas`.
//! `export` gives the files.

mod canvas;
pub(crate) mod export;
mod figure;
mod panel;
mod scale;
