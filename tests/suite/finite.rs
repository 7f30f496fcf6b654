//! The worst case on a finite domain: the solvers, the verifier and the `solve` command.

mod certificates;
mod command;
mod export;
mod filter;
mod instances;
mod routes;
