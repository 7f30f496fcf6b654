//! Rademacher averages, computed exactly.
//!
//! The Rademacher average of a class `F` on a sample is `E sup_f (1/n) Σ σ_i f(z_i)`, over independent fair
//! signs `σ_i` and with no absolute value. [`empirical`] computes it on one sample, and [`expected`] averages it
//! over all samples from a finite law. A class is given by its supremum, so it may be infinite; a finite one is a
//! table of values, whose supremum is [`largest_sum`].
//!
//! ```
//! use wasserproof::number::{Ratio, ratio};
//! use wasserproof::stats::rademacher;
//!
//! // The constants 1 and −1, on a law with two equally likely points.
//! let class = [[1, 1], [-1, -1]].map(|row| row.map(Ratio::from).to_vec());
//! let average = rademacher::expected(&[ratio(1, 2), ratio(1, 2)], 4, |net| rademacher::largest_sum(&class, net));
//! assert_eq!(average, ratio(3, 8).into());
//! assert_eq!(average, rademacher::of_two_signs(4));
//! ```

use std::collections::BTreeMap;

use dashu_int::{IBig, UBig};

use crate::number::{Ratio, Real};

/// Up to this many signs, [`of_two_signs`] is exact.
const MAX_EXACT_SIGNS: usize = 4096;

/// The mean of a function over all `2^count` vectors of signs ±1.
pub fn over_signs<T: Into<Real>>(count: usize, mut function: impl FnMut(&[i64]) -> T) -> Real {
    let mut signs = vec![1; count];
    let mut total: Real = function(&signs).into();
    // Counting in binary, with −1 for a set bit.
    while let Some(carry) = signs.iter().position(|sign| *sign == 1) {
        signs[..carry].fill(1);
        signs[carry] = -1;
        total += function(&signs).into();
    }
    total * Ratio::dyadic(1, -(count as isize))
}

/// The Rademacher average on one sample, in `2^size` calls of `supremum(σ) = sup_f Σ σ_i f(z_i)`.
///
/// It is undefined on an empty sample.
pub fn empirical<T: Into<Real>>(size: usize, supremum: impl FnMut(&[i64]) -> T) -> Real {
    over_signs(size, supremum) / Real::integer(size)
}

/// The Rademacher average over all samples of `size` draws from points `z_j` with these probabilities.
///
/// A sample and its signs matter only through `net[j]`, the sum of the signs of the draws that fell on `z_j`, so
/// `supremum(net)` is `sup_f Σ net[j] f(z_j)`. With `m` points it is called at most `(2 size)^m` times.
pub fn expected<T: Into<Real>>(probabilities: &[Ratio], size: usize, mut supremum: impl FnMut(&[i64]) -> T) -> Real {
    // Integer weights spare a greatest common divisor at every step of the walk.
    let scale = probabilities
        .iter()
        .fold(Ratio::ONE, |scale, probability| Ratio::integer((&scale * probability).denominator().clone()) * scale);
    let weights: Vec<IBig> = probabilities.iter().map(|share| (share * &scale).numerator().clone()).collect();
    let mut walk = BTreeMap::from([(vec![0; weights.len()], IBig::ONE)]);
    for _ in 0..size {
        walk = draw_once(&walk, &weights);
    }
    let total: Real = walk.into_iter().map(|(net, ways)| supremum(&net).into() * Ratio::integer(ways)).sum();
    total / (Real::integer(size) * (2 * scale).pow(size as i64))
}

/// The weights of the net counts after one more signed draw.
fn draw_once(walk: &BTreeMap<Vec<i64>, IBig>, weights: &[IBig]) -> BTreeMap<Vec<i64>, IBig> {
    let mut next = BTreeMap::<Vec<i64>, IBig>::new();
    for (net, ways) in walk {
        for (point, weight) in weights.iter().enumerate().filter(|(_, weight)| !weight.is_zero()) {
            let ways = ways * weight;
            for sign in [1, -1] {
                let mut moved = net.clone();
                moved[point] += sign;
                *next.entry(moved).or_default() += &ways;
            }
        }
    }
    next
}

/// The largest `Σ net[j] row[j]` over the rows of a table, each row being the values of one function.
///
/// It is −∞ for an empty table.
pub fn largest_sum<T>(table: &[Vec<T>], net: &[i64]) -> Real
where
    T: Into<Real> + std::iter::Sum,
    for<'a> &'a T: std::ops::Mul<i64, Output = T>,
{
    let sum = |row: &Vec<T>| -> T {
        row.iter().zip(net).filter(|(_, count)| **count != 0).map(|(value, count)| value * *count).sum()
    };
    Real::largest(table.iter().map(sum))
}

/// `E |σ_1 + … + σ_n| / n`, the Rademacher average of the two constants ±1.
///
/// It is `C(2m, m) / 4^m` with `m = ⌊n/2⌋`: exact up to 4096 signs, and beyond that enclosed to a relative
/// `1/(8n²)` by Gurland's form of Wallis's inequality. It is undefined for no signs.
pub fn of_two_signs(count: usize) -> Real {
    let half = count / 2;
    match count {
        0 => Real::undefined(),
        1..=MAX_EXACT_SIGNS => {
            let central = (1..=half).fold(UBig::ONE, |binomial, k| binomial * (half + k) / k);
            Ratio::dyadic(central, -2 * half as isize).into()
        }
        _ => {
            let m = Ratio::integer(half);
            let squared = Real::between((4 * &m + 3) / (2 * &m + 1).pow(2), 4 / (4 * m + 1));
            (squared / Real::pi()).sqrt()
        }
    }
}
