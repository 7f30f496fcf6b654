//! Worst cases, maxima and Lipschitz constants on continuous domains.

mod command;
mod examples;
mod extras;
mod general;
mod properties;
mod random;
mod reports;
mod separable;
mod smooth;

use wasserproof::expr::Expr;
use wasserproof::number::{Extended, Real};
use wasserproof::problem::continuous::{ContinuousProblem, Domain};
use wasserproof::transport::{Distribution, Ground};

fn function(text: &str) -> Expr {
    Expr::parse(text, &["x", "y", "z"]).unwrap()
}

/// Ranges with `;` between them, and R for the line.
fn domain(text: &str) -> Domain {
    Domain::parse(&text.replace('R', "(-inf, inf)").split(';').collect::<Vec<_>>()).unwrap()
}

/// A constant expression, or `inf`.
fn number(text: &str) -> Real {
    if text == "inf" { Extended::Infinity.into() } else { function(text).at(&[]) }
}

/// Atoms of equal weight with `;` between them, and a ground cost as its norm, its order and its fixed coordinates.
fn problem(loss: &str, atoms: &str, ranges: &str, ground: &str, radius: &str) -> ContinuousProblem {
    let point = |atom: &str| atom.split_whitespace().map(|value| value.parse().unwrap()).collect();
    let words: Vec<&str> = ground.split(' ').collect();
    let fixed = words[2..].iter().map(|name| "xyz".find(name).unwrap()).collect();
    ContinuousProblem {
        loss: function(loss),
        sample: Distribution::uniform(atoms.split(';').map(point).collect()).unwrap(),
        domain: domain(ranges),
        ground: Ground { norm: words[0].parse().unwrap(), order: words[1].parse().unwrap(), fixed },
        radius: radius.parse().unwrap(),
    }
}
