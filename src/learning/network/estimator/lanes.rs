//! Sixteen floats that are computed on together.
//!
//! Training keeps one example in each lane, so that every layer is a run of multiply-adds with
//! no shuffling. Each sum has a fixed order and each multiply-add is fused, so the results are
//! the same, bit for bit, with any instruction set.

use std::f32::consts::{LN_2, LOG2_E};
use std::ops::{Add, Mul, Sub};

/// The number of lanes: one 512-bit register, and one cache line.
pub const LANES: usize = 16;

/// Compiles a function for each instruction set worth having, and picks one at run time.
/// Whatever it calls in its inner loops must be `#[inline(always)]` to share in that.
macro_rules! vectorized {
    ($function:item) => {
        #[multiversion::multiversion(targets("x86_64+avx512f+avx512vl+avx512dq+fma", "x86_64+avx2+fma"))]
        $function
    };
}
pub(super) use vectorized;

#[derive(Debug, Clone, Copy, PartialEq)]
#[repr(align(64))]
pub struct Lanes(pub [f32; LANES]);

impl Lanes {
    pub const ZERO: Self = Self([0.0; LANES]);

    #[inline(always)]
    pub fn splat(value: f32) -> Self {
        Self([value; LANES])
    }

    /// Written out, so that it is straight-line code at any level of optimization.
    #[inline(always)]
    #[rustfmt::skip]
    pub fn from_fn(f: impl Fn(usize) -> f32) -> Self {
        // The barrier costs no instruction. It stops the compiler from vectorizing an enclosing
        // loop across its iterations, with gathers, which is up to forty times slower.
        std::hint::black_box(());
        Self([
            f(0), f(1), f(2), f(3), f(4), f(5), f(6), f(7),
            f(8), f(9), f(10), f(11), f(12), f(13), f(14), f(15),
        ])
    }

    #[inline(always)]
    pub fn map(self, f: impl Fn(f32) -> f32) -> Self {
        Self::from_fn(
            #[inline(always)]
            |i| f(self.0[i]),
        )
    }

    #[inline(always)]
    pub fn zip(self, other: Self, f: impl Fn(f32, f32) -> f32) -> Self {
        Self::from_fn(
            #[inline(always)]
            |i| f(self.0[i], other.0[i]),
        )
    }

    /// `self += a * b`, with one rounding.
    #[inline(always)]
    pub fn add_product(&mut self, a: Self, b: Self) {
        let sum = *self;
        *self = Self::from_fn(
            #[inline(always)]
            |i| a.0[i].mul_add(b.0[i], sum.0[i]),
        );
    }

    /// `self += factor * b`, with one rounding.
    #[inline(always)]
    pub fn add_scaled(&mut self, factor: f32, b: Self) {
        self.add_product(Self::splat(factor), b);
    }

    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        self.zip(
            other,
            #[inline(always)]
            |a, b| if a > b { a } else { b },
        )
    }

    /// `self` in the lanes where `gate` is positive, and 0 in the others.
    #[inline(always)]
    pub fn where_positive(self, gate: Self) -> Self {
        self.zip(
            gate,
            #[inline(always)]
            |value, gate| if gate > 0.0 { value } else { 0.0 },
        )
    }

    /// The exponential, to a few ulps, as `2^n exp(r)` with `|r| ≤ ln(2)/2`. It stops falling
    /// at `exp(-40)`, so that no subnormal number, slow on many processors, enters a gradient.
    #[inline(always)]
    pub fn exp_of_nonpositive(self) -> Self {
        // Adding 1.5 × 2^23 rounds to an integer, which is left in the low bits.
        const ROUNDER: f32 = 12_582_912.0;
        self.map(
            #[inline(always)]
            |x| {
                let x = if x < -40.0 { -40.0 } else { x };
                let rounded = x.mul_add(LOG2_E, ROUNDER);
                let r = (ROUNDER - rounded).mul_add(LN_2, x);
                let tail = r.mul_add(1.0 / 720.0, 1.0 / 120.0).mul_add(r, 1.0 / 24.0).mul_add(r, 1.0 / 6.0);
                let taylor = tail.mul_add(r, 0.5).mul_add(r, 1.0).mul_add(r, 1.0);
                taylor * f32::from_bits(rounded.to_bits().wrapping_add(127) << 23)
            },
        )
    }

    /// The sum of the lanes.
    #[inline(always)]
    pub fn sum(self) -> f32 {
        let x = self.0;
        let quarter = |i: usize| (x[i] + x[i + 8]) + (x[i + 4] + x[i + 12]);
        (quarter(0) + quarter(2)) + (quarter(1) + quarter(3))
    }
}

impl Add for Lanes {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self.zip(other, f32::add)
    }
}

impl Sub for Lanes {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self.zip(other, f32::sub)
    }
}

impl Mul for Lanes {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        self.zip(other, f32::mul)
    }
}

impl Mul<f32> for Lanes {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: f32) -> Self {
        self * Self::splat(factor)
    }
}

/// The sign, with 0 at 0.
#[inline(always)]
pub fn sign(value: f32) -> f32 {
    if value == 0.0 { 0.0 } else { 1f32.copysign(value) }
}
