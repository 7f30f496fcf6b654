//! Wide, shallow bumps in high dimension, each of which can reach one sample point and nothing else.

use super::level::union_fails_at_most;
use super::sample_bound::{Constants, SampleBound};
use crate::checks::prelude::*;
use crate::stats::tails::{ChiSquare, normal_above};
use crate::theorems::gao::laws::gaussian_t2;

/// How the two sides are bounded, for the method of a claim.
pub const METHOD: &str = r"The counterexample is the class $g z_1 - h \max(0, 1 - \|z - a\|^2/w^2)^2$ over all centers
    $a$, with $g = 2h/w$, under $N(0, I_d)$. A bump has slope at most $g$, $\hbar = 8h/w^2$, and mass at most
    $m = P(\chi^2_d \le w^2)$, so $\sigma \le \sqrt{1 + 16m}/(1 - m)$. When the sample points are more than $2w$
    apart, a bump reaches at most one of them, and which one and its depth there to within 1 give a cover, so
    $N \le nh$. The bump centered on a sample point then has a gap of at least $h/n - hm - g \bar z_1$, an
    empirical gradient norm of $g$, and a regularizer of at most $2g\rho_n$.";

const CLOSED_FORM: &str = r"The class is $g z_1 - h \max(0, 1 - \|z - a\|^2/w^2)^2$ over all centers $a$, with
    $g = 2h/w$, under $N(0, I_d)$. Its gradients are $\hbar$-Lipschitz with $\hbar = 8h/w^2$ and have norm at most $2g$.
    A bump has mass at most $m = P(\chi^2_d \le w^2)$, so $\sigma \le \sqrt{1 + 16m}/(1 - m)$. The sample points are
    more than $2w$ apart but with probability $q \le n(n - 1) P(\chi^2_d \le 2w^2)/2$. Then $N \le nh$, and the member
    centered on a sample point has a gap of at least $h/n - hm - g \bar z_1$, an empirical gradient norm of $g$, and a
    regularizer of at most $2g\rho_n$. If $A$ is the gap that the bound then allows, it fails with $N \le nh$ with
    probability at least $1 - q - P(N(0, 1) > (h/n - hm - A)\sqrt{n}/g)$.";

/// The claim that the bound fails while the covering number is at most `nh` with probability at most `2nh e^(−t)`.
pub fn uniform_bound(bound: SampleBound) -> ForAll {
    for_all(move |case| {
        let (size, dimension) = (case.integer("n", 1..=200)?, case.integer("d", 1..=10_000_000)?);
        let (depth, width) = (Ratio::integer(case.integer("h", 1..=10)?), case.number("w", "[1, 2000]")?);
        let (n, t, tau) = (Ratio::integer(size), case.number("t", "(0, 25]")?, gaussian_t2(case, &Ratio::ONE)?);
        let (slope, smoothness) = (2 * &depth / &width, 8 * &depth / width.pow(2));

        case.show("the law P", format_args!("N(0, I) in dimension {dimension}"));
        case.show("the class", format_args!("{slope} z₁ − {depth} max(0, 1 − ‖z − a‖²/{width}²)², for every center a"));
        case.show("ħ", &smoothness);

        case.closed_form(CLOSED_FORM);
        case.cite(Fact::ANDERSON);
        let within = |squared: Ratio| ChiSquare::new(dimension).below(&squared.into());
        let mass = Real::from(within(width.pow(2)).upper().clone());
        let sigma = (1 + 16 * &mass).sqrt() / (1 - &mass);
        case.require("n ≥ 8σ²t", at_most(8 * sigma.square() * &t, &n))?;
        case.require("the bumps are within 1/n in L¹(P)", at_most(&mass * &depth * &n, ratio(1, 2)))?;
        case.require("their gradients are within 1/n in L²(Pₙ)", at_most(4 * slope.pow(2) * &n, 1))?;

        let variation = Real::from(if bound == SampleBound::RobustLoss { 2 * &slope } else { slope.clone() });
        let (radius, remainder) =
            bound.terms(case, &Constants { size, t: t.clone(), tau, sigma, smoothness }, &variation);
        let allowed = radius * variation + remainder;
        let gap = &depth / &n - mass * &depth;
        // The difference of two sample points is N(0, 2I).
        let crowded = within(2 * width.pow(2)) * &n * (&n - 1) / 2;
        let offset = normal_above(&((&gap - &allowed) * Real::from(&n).sqrt() / slope));

        case.show("N₀, the size of a cover when the sample points are far apart", &n * &depth);
        case.show("the gap of the bump on a sample point", gap);
        case.show("the largest gap allowed", allowed);
        Ok(union_fails_at_most((1 - crowded - offset).max(0).hull(&Real::ONE), "2N₀ e^(−t)", 2 * n * depth, t))
    })
    .starting_from(json!({ "n": 80, "d": 2_200_000, "h": 4, "w": 1024, "t": 9 }))
}
