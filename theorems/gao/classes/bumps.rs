//! Wide, shallow bumps in high dimension, each of which can reach one sample point and nothing else.

use super::setting::{Failure, Profile};
use crate::checks::prelude::*;
use crate::stats::tails::{ChiSquare, normal_above};
use crate::theorems::gao::laws::gaussian_t2;

const BUMPS: &str = r"The class is $g z_1 - h \max(0, 1 - \|z - a\|^2/w^2)^2$ over all centers $a$, with $g = 2h/w$,
    under $N(0, I_d)$. Its gradients are $\hbar$-Lipschitz with $\hbar = 8h/w^2$ and have norm at most $2g$. A bump has
    mass at most $m = P(\chi^2_d \le w^2)$, so $\sigma \le \sqrt{1 + 16m}/(1 - m)$. The sample points are more than
    $2w$ apart but with probability $q \le n(n - 1) P(\chi^2_d \le 2w^2)/2$. Then the member centered on a sample point
    has a gap of at least $h/n - hm - g \bar z_1$, a gradient of norm $g$ on the sample, and so a regularizer of at most
    $g \rho + \hbar \rho^2/2$. No member then has a gap above $h/n - g \bar z_1$.";

/// The functions `slope · z₁` less a bump of this depth, at any center.
pub struct Bumps {
    pub depth: Ratio,
    pub slope: Ratio,
    /// A bound on the probability of a bump's support.
    pub mass: Real,
    pub profile: Profile,
}

impl Bumps {
    /// Reads the class. The lower end of a probability of failure counts only samples whose points are far apart.
    pub fn read(case: &mut Case) -> Outcome<Bumps> {
        let (size, dimension) = (case.integer("n", 1..=200)?, case.integer("d", 1..=10_000_000)?);
        let (depth, width) = (Ratio::integer(case.integer("h", 1..=10)?), case.number("w", "[1, 2000]")?);
        case.assume("the bumps are narrower than the distances", 2 * width.pow(2) < dimension as i64)?;
        let (n, slope, root_n) = (Ratio::integer(size), 2 * &depth / &width, Real::integer(size).sqrt());
        case.show("the law P", format_args!("N(0, I) in dimension {dimension}"));
        case.show("the class", format_args!("{slope} z₁ − {depth} max(0, 1 − ‖z − a‖²/{width}²)², for every center a"));
        case.closed_form(BUMPS);
        case.cite(Fact::ANDERSON);

        // Far smaller probabilities would only lengthen the fractions.
        let within = |squared: Ratio| {
            Real::from(ChiSquare::new(dimension).below(&squared.into()).upper().clone()).max(Ratio::dyadic(1, -100))
        };
        // The difference of two sample points is N(0, 2I).
        let (mass, crowded) = (within(width.pow(2)), within(2 * width.pow(2)) * &n * (&n - 1) / 2);
        let (reached, scale) = (1 / &n + &crowded, &slope / &root_n);
        let (most, least) = (Real::from(&depth / &n), &depth / &n - &mass * &depth);
        case.show("the gap of the bump on a sample point", &least);
        let reach = &scale / 2 + &reached * &depth;
        let tail = move |bound: &Real| {
            let above = |gap: &Real| normal_above(&((bound - gap) / &scale));
            (above(&least) - &crowded).max(0).hull(&(above(&most) + &crowded).min(1))
        };
        let profile = Profile {
            lipschitz: Real::between(&slope, 2 * &slope),
            gradient: (1 - &mass).hull(&(1 + 3 * &mass)).sqrt() * &slope,
            sample_gradient: Real::between(1 - 1 / &n, 1).sqrt() * &slope,
            smoothness: (8 * &depth / width.pow(2)).into(),
            gradient_average: Real::ZERO.hull(&((2 * &mass + 3 * reached) / (1 - &mass))),
            gradient_ratio: 4 / (1 - &mass),
            kurtosis: Real::ONE.hull(&((1 + 16 * &mass).sqrt() / (1 - &mass))),
            average: Real::ZERO.hull(&reach),
            reach,
            ..Profile::new(size, gaussian_t2(case, &Ratio::ONE)?, Failure::LargestGap(Box::new(tail)))
        };
        Ok(Bumps { depth, slope, mass, profile })
    }
}
