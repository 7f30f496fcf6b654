//! Tests of reproduce.
