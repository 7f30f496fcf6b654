//! The results of a run as strings. Nothing here touches a file or a terminal.
//!
//! `digest` divides the results by paper, `causes` groups and ranks their failures, `opening` says how a paper stands,
//! and `witness` words a counterexample. `paths` names the files of a report's folder.
//!
//! `text` writes one claim for a terminal and `summary` a whole run. `referee` composes the short report, which
//! `markdown` and `latex` spell. `html` writes the pages, with the `graph` of what rests on what. `math` typesets the
//! formulas, and `draw` draws the plots.

pub(crate) mod causes;
pub(crate) mod digest;
pub(crate) mod draw;
mod graph;
pub(crate) mod html;
mod latex;
mod markdown;
pub mod math;
mod opening;
pub(crate) mod paths;
mod referee;
pub(crate) mod summary;
mod text;
mod witness;
