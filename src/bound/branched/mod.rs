//! A loss with indicators, on a cut domain, under a distance with priced labels.
//!
//! The cuts and the events divide a slice into convex `cell`s, which may lack some of their faces and may have no
//! interior. On each the loss is continuous, which makes a `part`, and its supremum there is that over the closure.
//! A `branch` is a part as an atom sees it, behind the toll for the labels that change. At order ∞ a ball may touch a
//! cell's closure and miss the cell, so `reach` decides exactly which cells an atom can enter.

pub(crate) mod branch;
mod cell;
mod part;
mod reach;
