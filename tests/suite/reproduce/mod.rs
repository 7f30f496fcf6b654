//! The `reproduce` command, and the experiments behind it.

mod command;
mod mnist;
mod protocol;
mod saved;
