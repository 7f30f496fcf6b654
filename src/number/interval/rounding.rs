//! Directed rounding, built from round-to-nearest.
//!
//! A result rounded to nearest is within one step of the truth, so its neighbor is a bound. The
//! step is skipped where the result is known to be exact.

/// The largest float that is at most `a + b`.
#[inline]
pub fn add_down(a: f64, b: f64) -> f64 {
    // Knuth's two-sum gives the rounding error exactly, or NaN after an overflow.
    let sum = a + b;
    let part = sum - a;
    let error = (a - (sum - part)) + (b - part);
    if error >= 0.0 { sum } else { sum.next_down() }
}

/// The smallest float that is at least `a + b`.
#[inline]
pub fn add_up(a: f64, b: f64) -> f64 {
    -add_down(-a, -b)
}

/// A lower bound of `a * b`, where zero times infinity is zero.
#[inline]
pub fn mul_down(a: f64, b: f64) -> f64 {
    if a == 0.0 || b == 0.0 {
        return 0.0;
    }
    let product = a * b;
    if is_exact_product(a, b) { product } else { step_down(product) }
}

/// An upper bound of `a * b`, where zero times infinity is zero.
#[inline]
pub fn mul_up(a: f64, b: f64) -> f64 {
    -mul_down(-a, b)
}

/// A lower bound of `a / b`, for a nonzero `b`.
#[inline]
pub fn div_down(a: f64, b: f64) -> f64 {
    if a == 0.0 || b.is_infinite() {
        return 0.0;
    }
    let quotient = a / b;
    if is_product(quotient, b, a) { quotient } else { step_down(quotient) }
}

/// An upper bound of `a / b`, for a nonzero `b`.
#[inline]
pub fn div_up(a: f64, b: f64) -> f64 {
    -div_down(-a, b)
}

/// A lower bound of the root of a nonnegative `a`.
#[inline]
pub fn sqrt_down(a: f64) -> f64 {
    let root = a.sqrt();
    if a == 0.0 || is_product(root, root, a) { root } else { root.next_down() }
}

/// An upper bound of the root of a nonnegative `a`.
#[inline]
pub fn sqrt_up(a: f64) -> f64 {
    let root = a.sqrt();
    if a == 0.0 || is_product(root, root, a) { root } else { root.next_up() }
}

/// Steps below a rounded result. A positive number that underflowed stays at zero.
#[inline]
fn step_down(rounded: f64) -> f64 {
    if rounded.to_bits() == 0 { 0.0 } else { rounded.next_down() }
}

#[inline]
fn is_product(a: f64, b: f64, product: f64) -> bool {
    a * b == product && is_exact_product(a, b)
}

/// A sufficient test: the significands fit in 53 bits together, or one is a power of two.
#[inline]
fn is_exact_product(a: f64, b: f64) -> bool {
    let spare_bits = |x: f64| (x.to_bits() | 1 << 52).trailing_zeros();
    let (spare_a, spare_b) = (spare_bits(a), spare_bits(b));
    let size = (a * b).abs();
    (spare_a + spare_b >= 53 || spare_a.max(spare_b) == 52) && size > f64::MIN_POSITIVE && size < f64::INFINITY
}
