//! Example 1: shifting the response is a small move in W₁, and biases least squares by the shift.

use itertools::Itertools;

use crate::checks::prelude::*;
use crate::theorems::families::{wasserstein, written};

pub fn claim() -> Claim {
    Claim::new("liu/example-1", "A contaminated response lies in the order-1 ball, and biases least squares")
        .method(
            r"X takes up to four values in $[0,1]^2$, each with its own $f_0$, shift $g$ and centered two-point
              noise. The distance is an exact transport problem in the max norm, and the risks are finite sums.",
        )
        .statement(
            "ball",
            r"If $\tilde Y = Y + g(X)$, then $W_1(\tilde P, P) \le E|g(X)|$.",
            ball(Order::ONE, Ratio::ONE),
        )
        .mutant("order 2", ball(Order::of(2, 1), Ratio::ONE))
        .mutant("constant 0.9", ball(Order::ONE, ratio(9, 10)))
        .statement(
            "bias",
            r"If $\tilde Y = f_0(X) + g(X) + \varepsilon$ with $E[\varepsilon \mid X] = 0$, then least squares finds
              $f_0 + g$: no $f$ has a smaller $E (\tilde Y - f(X))^2$.",
            least_squares(|site| &site.target + &site.shift),
        )
        .mutant("it still finds the target", least_squares(|site| site.target.clone()))
}

/// One value of X, with the model there.
struct Site {
    x: Point,
    weight: Ratio,
    target: Ratio,
    shift: Ratio,
    /// The noise is the first of these, or minus the second, with mean 0.
    noise: [Ratio; 2],
}

fn sites(case: &mut Case) -> Outcome<Vec<Site>> {
    case.list("X", 1..=4, |case| {
        Ok(Site {
            x: case.vector("x", 2, "[0, 1]")?,
            weight: case.number("weight", "(0, inf)")?,
            target: case.number("f0", "(-inf, inf)")?,
            shift: case.number("g", "(-inf, inf)")?,
            noise: [case.number("up", "(0, inf)")?, case.number("down", "(0, inf)")?],
        })
    })
}

/// The law of `(X, center(X) + ε)`.
fn law(sites: &[Site], center: impl Fn(&Site) -> Ratio) -> Outcome<Distribution> {
    let outcomes = sites.iter().flat_map(|site| {
        let [up, down] = &site.noise;
        [(up.clone(), down), (-down, up)].map(|(noise, odds)| {
            ([site.x.as_slice(), &[center(site) + noise]].concat(), &site.weight * odds / (up + down))
        })
    });
    let (points, weights) = outcomes.unzip();
    Distribution::new(points, weights).map_err(Stop::broken)
}

fn ball(order: Order, factor: Ratio) -> ForAll {
    for_all(move |case| {
        let sites = sites(case)?;
        let clean = law(&sites, |site| site.target.clone())?;
        let contaminated = law(&sites, |site| &site.target + &site.shift)?;
        case.show("P", written(&clean));
        case.show("P̃", written(&contaminated));
        let total: Ratio = sites.iter().map(|site| &site.weight).sum();
        let mean_shift = sites.iter().map(|site| &site.weight * site.shift.abs()).sum::<Ratio>() / total;
        let distance = wasserstein(case, &clean, &contaminated, Ground::new(Norm::Max, order.clone()))?;
        Ok(at_most(distance, &factor * mean_shift).named("W₁(P̃, P)", "E|g(X)|"))
    })
}

fn least_squares(solution: fn(&Site) -> Ratio) -> ForAll {
    for_all(move |case| {
        let sites = sites(case)?;
        let rival = case.vector("f", sites.len(), "(-inf, inf)")?;
        // The risk of a function that sees the site, whose two outcomes are consecutive points of the law.
        let data = law(&sites, |site| &site.target + &site.shift)?;
        case.show("P̃", written(&data));
        let risk = |values: &[Ratio]| -> Ratio {
            let errors = data
                .atoms()
                .enumerate()
                .map(|(index, (point, weight))| weight * (&point[2] - &values[index / 2]).pow(2));
            errors.sum()
        };
        case.assume("the values of X are distinct", sites.iter().map(|site| &site.x).all_unique())?;
        let claimed: Vec<Ratio> = sites.iter().map(solution).collect();
        Ok(at_most(risk(&claimed), risk(&rival)).named("E(Ỹ − f₀(X) − g(X))²", "E(Ỹ − f(X))²"))
    })
}
