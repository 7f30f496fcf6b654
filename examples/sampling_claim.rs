//! Tests a claim about sampling, as a package of your own would: `cargo run --example sampling_claim`.
//!
//! The claim is that a Wasserstein ball around the sample covers the truth. For n tosses of a coin on
//! {0, 1}, W₁ between the empirical and the true law is the error of the frequency, so the chance of a
//! miss is a binomial tail, which is computed exactly.

use wasserproof::checks::prelude::*;
use wasserproof::checks::{Audit, Settings};
use wasserproof::stats::tails::Binomial;

fn claim() -> Claim {
    Claim::new("coverage", "A ball of radius r covers the true law of a coin")
        .method("The chance of a miss is summed exactly over the number of heads.")
        .statement("tail", r"$\Pr(W_1(P_n, P) > r) \le \exp(-2 n r^2)$.", misses_at_most(1, 2))
        .repair("both tails", r"$\Pr(W_1(P_n, P) > r) \le 2 \exp(-2 n r^2)$.", misses_at_most(2, 2))
        .mutant("exponent 4", misses_at_most(2, 4))
}

/// The chance of a miss is at most `factor · exp(−rate · n r²)`.
fn misses_at_most(factor: i64, rate: i64) -> ForAll {
    for_all(move |case| {
        let tosses = case.integer("n", 1..=40)?;
        let (chance, radius) = (case.number("p", "(0, 1)")?, case.number("r", "(0, 1)")?);
        let n = Ratio::integer(tosses);
        let misses = |heads: usize| (Ratio::integer(heads) / &n - &chance).abs() > radius;
        let bound = factor * Real::from(-rate * &n * &radius * &radius).exp();
        Ok(probability_at_most(Binomial::new(tosses, chance.clone()).probability(misses), bound))
    })
    .instances(1000)
}

fn main() {
    print!("{}", Audit::new(Settings::default()).test(&claim()).explain());
}
