//! The syntax of an expression, before names and calls are given a meaning.
//!
//! `token` splits a text, and `parser` joins the tokens into a `tree` that remembers their places. `phrases` adds
//! the events and ranges of claims.

mod parser;
mod phrases;
mod token;
mod tree;

pub use tree::{Comparison, Form, Operator, Phrase, Sign, Syntax};
