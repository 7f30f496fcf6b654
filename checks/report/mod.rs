//! The results of a run as strings. Nothing here touches a file or a terminal.
//!
//! `digest` arranges the results for a referee, and `paths` names the files that go with them. `text` writes one
//! claim for a terminal and `summary` a whole run; `markdown` and `html` write the report, the latter with the
//! `graph` of what rests on what. `math` typesets the formulas, and `draw` draws the plots.

pub(crate) mod digest;
pub(crate) mod draw;
mod graph;
pub(crate) mod html;
mod markdown;
pub mod math;
pub(crate) mod paths;
pub(crate) mod summary;
mod text;
