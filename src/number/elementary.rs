//! Roots, powers, exponentials, logarithms and sines of a [`Real`], at its precision.

use dashu_base::{BitTest, UnsignedAbs};
use dashu_int::{IBig, UBig};

use super::Extended::{self, Infinity, NegativeInfinity};
use super::real::{MAX_EXACT_SIZE, MAX_MAGNITUDE};
use super::series::{self, Bracket};
use super::{Ratio, Real, ratio};

/// Extra binary digits that absorb a series' rounding errors.
const GUARD: usize = 16;
/// Beyond this x, the softplus of −x is only known to be tiny.
const MAX_DECAY: i64 = 4096;
/// Roots up to this degree are taken in integers, and higher ones through the logarithm.
const MAX_INTEGER_ROOT: usize = 12;

impl Real {
    /// The number π, to the default precision.
    pub fn pi() -> Real {
        Real::pi_to(Real::DEFAULT_PRECISION)
    }

    /// The number π to `bits` binary digits, by Machin's formula.
    pub fn pi_to(bits: usize) -> Real {
        let arctan = |inverse| enclose(series::arctan(&ratio(1, inverse), bits + GUARD), bits + GUARD);
        (16 * arctan(5) - 4 * arctan(239)).with_precision(bits)
    }

    /// `self²`, which is never negative, unlike `self · self` on an enclosure of 0.
    pub fn square(&self) -> Real {
        self.powi(2)
    }

    /// An integer power, with `0⁰ = 1`.
    pub fn powi(&self, exponent: i64) -> Real {
        let size = exponent.unsigned_abs();
        let at = |value: &Ratio| integer_power(value, size, self.precision());
        let power = match size {
            0 => self.increasing(|_| Real::ONE, 1.into(), 1.into()),
            _ if size.is_multiple_of(2) => self.abs().increasing(at, Infinity, Infinity),
            _ => self.increasing(at, NegativeInfinity, Infinity),
        };
        if exponent < 0 { power.recip() } else { power }
    }

    /// The square root; undefined unless the number is certainly nonnegative.
    pub fn sqrt(&self) -> Real {
        self.pow(ratio(1, 2))
    }

    /// A power. Unless the exponent is an integer, the base must be certainly nonnegative.
    pub fn pow(&self, exponent: impl Into<Real>) -> Real {
        let exponent = exponent.into();
        if let Some(integer) = exponent.exact().and_then(Ratio::to_i64) {
            return self.powi(integer);
        }
        if exponent.is_below(0) {
            return self.pow(-exponent).recip();
        }
        if !Real::ZERO.is_below(&exponent) {
            return (exponent * self.ln()).exp();
        }
        if !Real::ZERO.is_at_most(self) {
            return Real::undefined();
        }
        let bits = self.precision().max(exponent.precision());
        let at = |base: &Ratio| positive_power(base, &exponent, bits);
        self.clone().with_precision(bits).increasing(at, Extended::ZERO, Infinity)
    }

    /// The exponential.
    pub fn exp(&self) -> Real {
        self.increasing(|x| exp(x, self.precision()), Extended::ZERO, Infinity)
    }

    /// The natural logarithm; undefined unless the number is certainly positive.
    pub fn ln(&self) -> Real {
        if !Real::ZERO.is_below(self) {
            return Real::undefined();
        }
        self.increasing(|x| ln(x, self.precision()), NegativeInfinity, Infinity)
    }

    /// The logarithm to base 2, exact at the powers of 2.
    pub fn log2(&self) -> Real {
        match self.exact().filter(|x| **x == Ratio::dyadic(1, x.magnitude())) {
            Some(power) => Real::integer(power.magnitude()),
            None => self.ln() / ln(&Ratio::from(2), self.precision()),
        }
    }

    /// The hyperbolic tangent.
    pub fn tanh(&self) -> Real {
        let at = |x: &Ratio| {
            let size = 2 / (decay(&(2 * x.abs()), self.precision() + leading_zeros(x)) + 1) - 1;
            size * x.signum()
        };
        self.increasing(at, (-1).into(), 1.into())
    }

    /// `ln(1 + exp self)`.
    pub fn softplus(&self) -> Real {
        let bits = self.precision();
        let at = |x: &Ratio| {
            if x.is_positive() {
                return ln_one_plus(&decay(x, bits), bits) + x;
            }
            // A value near 0 keeps its relative precision, as long as its ends stay cheap to compute with.
            ln_one_plus(&if *x < -MAX_DECAY { decay(&-x, MAX_DECAY as usize / 2) } else { exp(x, bits) }, bits)
        };
        self.increasing(at, Extended::ZERO, Infinity)
    }

    /// `ln(exp self + exp other)`, which is the larger plus the softplus of minus their distance.
    pub fn ln_add_exp(&self, other: impl Into<Real>) -> Real {
        let other = other.into();
        self.max(&other) + (-(self - &other).abs()).softplus()
    }

    /// The sine.
    pub fn sin(&self) -> Real {
        const MAX_ARGUMENT_BITS: isize = 4096;
        if !self.is_defined() || self.is_infinite() {
            return Real::undefined();
        }
        let range = Real::between(-1, 1);
        let Some(middle) = self.midpoint().filter(|middle| middle.magnitude() <= MAX_ARGUMENT_BITS) else {
            return range;
        };
        // The sine is 1-Lipschitz, so it strays from its value at the middle no more than its argument does.
        (sin(&middle, self.precision()) + (self - middle)).max(-1).min(1).with_precision(self.precision())
    }

    /// The cosine, as `1 − 2 sin²(self / 2)`.
    pub fn cos(&self) -> Real {
        1 - 2 * (self / 2).sin().square()
    }
}

fn enclose((lower, upper): Bracket, bits: usize) -> Real {
    let shift = -(bits as isize);
    Real::between(Ratio::dyadic(lower, shift), Ratio::dyadic(upper, shift)).with_precision(bits)
}

/// The extra fixed-point digits that keep the relative precision of a small number.
fn leading_zeros(x: &Ratio) -> usize {
    (-x.magnitude()).clamp(0, 4096) as usize
}

fn integer_power(base: &Ratio, exponent: u64, bits: usize) -> Real {
    if (base.size() as u64).saturating_mul(exponent) <= MAX_EXACT_SIZE as u64 {
        return base.pow(exponent as i64).into();
    }
    let size = positive_power_by_logarithm(&base.abs(), &Real::integer(exponent), bits);
    if base.is_negative() && exponent % 2 == 1 { -size } else { size }
}

/// `base^exponent` for `base ≥ 0` and `exponent > 0`.
fn positive_power(base: &Ratio, exponent: &Real, bits: usize) -> Real {
    let by_root = || {
        let exponent = exponent.exact()?;
        let (power, degree) =
            (i64::try_from(exponent.numerator()).ok()?, usize::try_from(exponent.denominator()).ok()?);
        let root = match exact_root(base, degree) {
            Some(root) => Real::from(root),
            None if degree <= MAX_INTEGER_ROOT => inexact_root(base, degree, bits + GUARD),
            None => return None,
        };
        Some(root.with_precision(bits).powi(power))
    };
    by_root().unwrap_or_else(|| positive_power_by_logarithm(base, exponent, bits))
}

fn positive_power_by_logarithm(base: &Ratio, exponent: &Real, bits: usize) -> Real {
    if base.is_zero() { Real::ZERO } else { (exponent * ln(base, bits + GUARD)).exp() }
}

fn exact_root(base: &Ratio, degree: usize) -> Option<Ratio> {
    let root = |value: &UBig| {
        // Beyond 0 and 1, a perfect power has more bits than its degree.
        if value.bit_len() <= degree {
            return (value.bit_len() <= 1).then(|| value.clone());
        }
        let (root, exact) = value.nth_root_with_exact(degree);
        exact.then_some(root)
    };
    let bottom = root(&base.denominator())?;
    Some(Ratio::new(root(&base.numerator().unsigned_abs())?, bottom))
}

/// With `r = ⌊⌊x · 2^(degree · s)⌋^(1/degree)⌋`, the root of `x` lies between `r` and `r + 1` units of `2^-s`.
fn inexact_root(base: &Ratio, degree: usize, bits: usize) -> Real {
    let shift = bits as isize - base.magnitude() / degree as isize;
    let (root, _) = base.floor_shifted(shift * degree as isize).unsigned_abs().nth_root_with_exact(degree);
    Real::between(Ratio::dyadic(root.clone(), -shift), Ratio::dyadic(root + 1_u8, -shift))
}

fn exp(x: &Ratio, bits: usize) -> Real {
    // exp x > 2^x for x > 0.
    const LIMIT: i64 = MAX_MAGNITUDE as i64 / 2;
    if x.is_zero() {
        return Real::ONE.with_precision(bits);
    }
    if x.is_negative() {
        return exp(&-x, bits).recip();
    }
    if *x > LIMIT {
        return Real::between(Ratio::dyadic(1, LIMIT as isize), Infinity);
    }
    // Halve until x < 2^-4, then square back; each squaring doubles the relative error.
    let halvings = (x.magnitude() + 5).max(0) as usize;
    let working = bits + halvings + GUARD;
    let (mut lower, mut upper) = series::exp(&(x * Ratio::dyadic(1, -(halvings as isize))), working);
    let mut exponent = -(working as isize);
    for _ in 0..halvings {
        let dropped = (2 * upper.bit_len()).saturating_sub(working + 2);
        lower = (&lower * &lower) >> dropped;
        upper = ((&upper * &upper) >> dropped) + IBig::ONE;
        exponent = 2 * exponent + dropped as isize;
    }
    Real::between(Ratio::dyadic(lower, exponent), Ratio::dyadic(upper, exponent)).with_precision(bits)
}

/// `exp(−x)` for `x ≥ 0`, to within `2^-bits`.
fn decay(x: &Ratio, bits: usize) -> Real {
    let negligible = 2 * bits as isize;
    if *x > negligible as i64 {
        return Real::between(0, Ratio::dyadic(1, -negligible)).with_precision(bits);
    }
    exp(&-x, bits)
}

/// `ln(1 + t)` for `0 ≤ t ≤ 1`, to a relative precision. It lies between `t − t²` and `t`.
fn ln_one_plus(t: &Real, bits: usize) -> Real {
    let at = |t: &Ratio| {
        if t.magnitude() < -(bits as isize) - 2 {
            return Real::between(t - t * Ratio::dyadic(1, -(bits as isize)), t);
        }
        ln(&(t + 1), bits)
    };
    t.clone().with_precision(bits).increasing(at, NegativeInfinity, Infinity)
}

/// `ln x = k ln 2 + 2 artanh((m − 1)/(m + 1))` for `x = 2^k m`, with `1/2 < m < 2`.
fn ln(x: &Ratio, bits: usize) -> Real {
    let twice_artanh = |z: Ratio| {
        if z.is_zero() {
            return Real::ZERO;
        }
        let working = bits + GUARD + leading_zeros(&z);
        2 * z.signum() * enclose(series::artanh(&z.abs(), working), working)
    };
    let near_one = ratio(1, 2) < *x && *x < 2;
    let twos = if near_one { 0 } else { x.magnitude() };
    let rest = x * Ratio::dyadic(1, -twos);
    let mut logarithm = twice_artanh((&rest - 1) / (rest + 1));
    if twos != 0 {
        logarithm += Real::integer(twos) * twice_artanh(ratio(1, 3));
    }
    logarithm.with_precision(bits)
}

/// Reduces by whole turns to `|r| ≤ π + ε < 9/2`, then applies `sin 3u = 3 sin u − 4 sin³ u` twice to `u = r/9`.
fn sin(x: &Ratio, bits: usize) -> Real {
    if x.is_zero() {
        return Real::ZERO;
    }
    let mut reduced = Real::from(x);
    if x.abs() > 4 {
        let turn = 2 * Real::pi_to(bits + GUARD + x.magnitude() as usize);
        let turns = (x / &turn).midpoint().map(|turns| (turns + ratio(1, 2)).floor());
        reduced -= turn * turns.unwrap_or_default();
    }
    let Some(middle) = reduced.midpoint() else {
        return Real::between(-1, 1);
    };
    let working = bits + GUARD + leading_zeros(&middle);
    let triple = |sine: Real| 3 * &sine - 4 * sine.powi(3);
    let sine = triple(triple(enclose(series::sin(&(middle.abs() / 9), working), working)));
    sine * middle.signum() + (reduced - middle)
}
