//! Tests of continuous.
