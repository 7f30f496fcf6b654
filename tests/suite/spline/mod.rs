//! Splines, their networks and their fits, and the targets that they approximate.

mod targets;
mod uniform;
mod worst_case;
