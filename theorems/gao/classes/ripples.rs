//! Cosine waves in more directions than there are draws, so that one of them is flat on the whole sample.

use super::linear::least_smoothness;
use super::setting::{Failure, Profile, Weights, from};
use crate::checks::prelude::*;
use crate::stats::tails::{exceeds, normal_above};
use crate::theorems::gao::laws::gaussian_t2;

const RIPPLES: &str = r"Under $N(0, I)$ in dimension $n + 1$, each $B (1 - \cos(w \cdot x))$ with $\|w\| = 1$ has the
    mean $B (1 - e^{-1/2})$, a $B$-Lipschitz gradient, and the variation $B \sqrt{v}$, where $v = (1 - e^{-2})/2$. Some
    $w$ is orthogonal to the whole sample, on which its function and gradient vanish, so the largest gap is that mean.
    The members lie in $[0, 2B]$, so the Rademacher average of 0 and the members is at most $B$. Their normalized
    squared gradients lie in $[0, 1/v]$, so $1/2 \le \mathrm{Rad}(G) \le 1/(2v)$.";
const TWIST: &str = r"The added term $M \sin(y) \sin(w \cdot x)$ vanishes on the support $y = 0$, and so does its
    gradient where $w \cdot x = 0$. It raises $\hbar$ and the largest gradient to at most $B + M$, and the variation to
    $\sqrt{(B^2 + M^2) v}$, and it leaves $\mathrm{Rad}(G)$ as it is. A member whose gradient vanishes on the sample has
    a regularizer of at most $\hbar \rho^2/2$.";
const AXES: &str = r"The members are $\pm c z_j$ for $j \le d$, plus a ripple of height $B \le 1/(2n)$ in other
    coordinates. Two with the same first term are within $1/n$ everywhere, and others infinitely far apart, so $N = 2d$.
    The largest gap is $c \max_j |\bar z_j| + B (1 - e^{-1/2})$, at a member whose gradient has norm $c$ on the
    sample.";

/// `E sin²(g)` for a standard normal `g`.
pub fn mean_square_slope() -> Real {
    (1 - Real::from(-2).exp()) / 2
}

/// `E (1 − cos g)`.
fn mean_height() -> Real {
    1 - Real::from(ratio(-1, 2)).exp()
}

/// The functions `B (1 − cos(w·x))` for unit vectors `w`.
pub fn plain(case: &mut Case) -> Outcome<Profile> {
    let (size, height) = (case.integer("n", 1..=10_000)?, case.number("B", "(0, 10000]")?);
    case.show("the class", format_args!("{height} (1 − cos(w·x)) for every unit vector w"));
    let weights = Weights { norm: height.clone(), second_moment: Ratio::integer(size + 1) };
    Ok(Profile { weights: Some(weights), ..ripples(case, size, height, Ratio::ZERO)? })
}

/// The same plus `M sin(y) sin(w·x)`, where `y = 0` under the law.
pub fn twisted(case: &mut Case) -> Outcome<Profile> {
    let size = case.integer("n", 1..=10_000_000_000_000)?;
    let (height, twist) = (case.number("B", "(0, 10000]")?, case.number("M", "[0, 10000]")?);
    case.show("the class", format_args!("{height} (1 − cos(w·x)) + {twist} sin(y) sin(w·x) for every unit vector w"));
    case.show("the law of y", "the point mass at 0");
    let profile = ripples(case, size, height, twist);
    case.closed_form(TWIST);
    profile
}

fn ripples(case: &mut Case, size: usize, height: Ratio, twist: Ratio) -> Outcome<Profile> {
    let (slope, gap, steepest) = (mean_square_slope(), mean_height() * &height, &height + &twist);
    let squared = height.pow(2) + twist.pow(2);
    case.show("the law of x", format_args!("N(0, I) in dimension {}", size + 1));
    case.show("E f − E_n f at a direction orthogonal to the sample", &gap);
    case.closed_form(RIPPLES);
    // Any two members are 2B apart somewhere, unless they are the same.
    let cover = match [&height, &steepest].map(|size_of| 2 * size_of * size as i64 <= 1) {
        [_, true] => Real::ONE,
        [true, false] => from(1),
        [false, false] => Real::INFINITY,
    };
    let fourth_moment = (3 - 4 * Real::from(-2).exp() + Real::from(-8).exp()) / 8;
    // Symmetrization bounds each Rademacher average from below, by half of the largest gap.
    let average = (&gap / 2).hull(&(&height).into());
    let tail = move |bound: &Real| exceeds(&gap, bound).map_or(Real::between(0, 1), |fails| i64::from(fails).into());
    Ok(Profile {
        lipschitz: Real::from(&squared).sqrt().hull(&(&steepest).into()),
        gradient: (&slope * &squared).sqrt(),
        sample_gradient: Real::ZERO,
        smoothness: (&steepest).into(),
        gradient_average: Real::from(ratio(1, 2)).hull(&(slope.recip() / 2)),
        gradient_ratio: steepest.pow(2) / squared / &slope,
        kurtosis: fourth_moment.sqrt() / slope,
        average,
        reach: height.into(),
        cover,
        ..Profile::new(size, gaussian_t2(case, &Ratio::ONE)?, Failure::LargestGap(Box::new(tail)))
    })
}

/// An infinite class with a finite cover: each signed coordinate, plus any low ripple.
pub fn axes(case: &mut Case) -> Outcome<Profile> {
    let (dimension, size) = (case.integer("d", 1..=1000)?, case.integer("n", 1..=1_000_000)?);
    let (slope, height) = (case.number("c", "(0, 1000]")?, case.number("2nB", "[0, 1]")? / (2 * size as i64));
    case.show("the law", format_args!("N(0, I) in dimension {}", dimension + size + 1));
    case.closed_form(AXES);
    let (scale, gap, d) = (&slope / Real::integer(size).sqrt(), mean_height() * &height, dimension as i64);
    let (spread, reach) = ((&height / &slope).pow(2), (2 * Real::from(2 * d).ln()).sqrt() * &scale + &height);
    let tail = move |bound: &Real| {
        let one = 2 * normal_above(&((bound - &gap) / &scale).max(0));
        // Bonferroni's bounds keep their digits far out, where the exact formula loses them.
        let union = &one * d;
        if union.is_below(ratio(1, 1_000_000)) {
            union.hull(&(&union - union.square() / 2))
        } else {
            1 - (1 - one).max(0).powi(d)
        }
    };
    Ok(Profile {
        highest_level: 100,
        lipschitz: Real::from(slope.pow(2) + height.pow(2)).sqrt(),
        gradient: (slope.pow(2) + mean_square_slope() * height.pow(2)).sqrt(),
        sample_gradient: slope.into(),
        smoothness: Real::from(height).max(least_smoothness()),
        gradient_average: Real::between(0, &spread / 2),
        gradient_ratio: (1 + &spread).into(),
        kurtosis: Real::between(1, 1 + spread),
        average: Real::ZERO.hull(&reach),
        reach,
        cover: (2 * d).into(),
        ..Profile::new(size, gaussian_t2(case, &Ratio::ONE)?, Failure::LargestGap(Box::new(tail)))
    })
}
