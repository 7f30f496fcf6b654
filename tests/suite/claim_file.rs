//! Tests of claim file.
