//! Figures and counts in words.

use crate::number::Ratio;

/// A figure to two significant digits, which survive a change of processor.
pub fn two_digits(value: f64) -> String {
    Ratio::from_f64(value).map_or_else(|| value.to_string(), |value| value.to_decimal(2))
}

/// A count with its noun, as in `1 tie` or `3 ties`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
