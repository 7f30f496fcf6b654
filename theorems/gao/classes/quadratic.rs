//! Classes of quadratic losses under a Gaussian law, whose gaps are chi-square.

use super::gaussian_loss::{GaussianLoss, Shape};
use super::guarantee::{Bound, Penalty};
use super::setting::{Failure, Profile};
use crate::checks::prelude::*;
use crate::stats::tails::{ChiSquare, chi_mean};
use crate::theorems::gao::laws::gaussian_t2;

const PARABOLOIDS: &str = r"Under $N(0, s^2 I)$, the function $-\hbar \|z\|^2/2$ of a block of $d$ coordinates has the
    variation $\hbar s \sqrt{d}$, and a gap above $b$ with probability $P(\chi_{nd}^2 > n (d + 2b/(\hbar s^2)))$. Two
    blocks are independent. Put $a = 0$ for one block and $a = E \chi_{nd}\, E \chi_1/n$ for two. Then
    $\mathrm{Rad}(G) = a/d$, $\mathrm{Rad}(F) = \hbar s^2 a/2$, and $A = \hbar s^2 (a + \sqrt{d (d + 2)/n}/2)/2$.";
const PAIR: &str = r"With $u^2 = E_{P_n} \|z\|^2$, the losses $\pm c \|z\|^2/2$ have the empirical gradient norm $cu$
    and the regularizers $R_{P_n,2}(\rho) = c \rho u \pm c \rho^2/2$. So a bound fails only when $u + \rho$ is small or
    $u - \rho$ is large.";

/// The functions `−ħ ‖z‖²/2`, one on each of at most `most` blocks of coordinates.
pub fn paraboloids(case: &mut Case, most: usize) -> Outcome<Profile> {
    let (blocks, dimension) = (case.integer("blocks", 1..=most)?, case.integer("d", 1..=20)?);
    let (deviation, curvature) = (case.number("s", "[1/10, 100]")?, case.number("ħ", "[1/1000, 100]")?);
    let (size, d) = (case.integer("n", 1..=500)?, dimension as i64);
    case.show("the law", format_args!("N(0, s² I), with s = {deviation}"));
    case.show("the class", format_args!("−{curvature} ‖z‖²/2 on each of {blocks} blocks of {dimension} coordinates"));
    case.closed_form(PARABOLOIDS);
    // A member is this multiple of a chi-square variable, negated.
    let scale = &curvature * deviation.pow(2) / 2;
    // The average of two functions is half the mean size of the signed sum of their difference, and x² − y² = 2uv for
    // independent standard normal u and v.
    let of_squares = if blocks == 1 { Real::ZERO } else { chi_mean(size * dimension) * chi_mean(1) / size as i64 };
    // For the members' signed sums, max(0, S, S′) ≤ S₊ + (S′ − S)₊, and E S₊ ≤ √(E S²)/2.
    let reach = (Real::from(ratio(d * (d + 2), size as i64)).sqrt() / 2 + &of_squares) * &scale;
    let average = &of_squares * &scale;
    let tail = move |bound: &Real| {
        let one = ChiSquare::new(size * dimension).above(&((bound / &scale + d) * size as i64));
        if blocks == 1 { one } else { &one * (2 - &one) }
    };
    Ok(Profile {
        gradient: Real::integer(dimension).sqrt() * &curvature * &deviation,
        smoothness: curvature.into(),
        gradient_average: of_squares / d,
        kurtosis: Real::from(ratio(d + 2, d)).sqrt(),
        average,
        reach,
        cover: Real::integer(blocks),
        ..Profile::new(size, gaussian_t2(case, &deviation)?, Failure::LargestGap(Box::new(tail)))
    })
}

/// The two functions `±c ‖z‖²/2`, whose gradient norms and regularizers on the sample are known too.
pub fn pair(case: &mut Case) -> Outcome<Profile> {
    let (loss, tau) = GaussianLoss::draw(case, &[Shape::Convex])?;
    case.show("the class", "f and −f");
    case.closed_form(PAIR);
    let known = loss.clone();
    let breach = move |_: &mut Case, bound: &Bound| {
        let Bound { penalty, slope, remainder, .. } = bound;
        Ok(match penalty {
            Penalty::TrueRegularizer => loss.either_gap_above(|loss| loss.negated().regularizer(slope) + remainder),
            Penalty::SampleGradient | Penalty::RobustLoss => {
                let unpaid = if *penalty == Penalty::RobustLoss { Real::ZERO } else { slope.square() };
                let (center, spread) = (loss.second_moment() + unpaid, 2 * remainder / &loss.scale);
                let (low, high) = ((&center - &spread).max(0).sqrt() - slope, (center + spread).sqrt() + slope);
                loss.mean_square_below(&low.max(0).square()) + loss.mean_square_above(&high.square())
            }
            _ => loss.either_gap_above(|loss| bound.at(&loss.gradient_norm())),
        })
    };
    Ok(Profile {
        gradient: known.gradient_norm(),
        smoothness: known.smoothness().into(),
        kurtosis: Real::from(known.kurtosis()).sqrt(),
        cover: 2.into(),
        ..Profile::new(known.size, tau, Failure::Direct(Box::new(breach)))
    })
}
