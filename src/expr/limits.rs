//! Limits on a text, which keep recursion within the stack and exact values within memory.

/// The most brackets, calls and exponents that may lie inside one another in a text.
pub const MAX_NESTING: usize = 200;
/// The longest chain of operations that a text may describe.
pub const MAX_DEPTH: usize = 1000;
/// The most numbers, names and operations that a text may describe.
pub const MAX_SIZE: usize = 100_000;
/// The most bits that a text's exact value may need, at coordinates of 64 bits.
pub const MAX_BITS: usize = 1 << 18;
