//! Tests of finite.
