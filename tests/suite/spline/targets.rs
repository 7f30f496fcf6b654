//! The targets lie in the unit Hölder ball, and are no smoother than they claim.

use wasserproof::internal::{Spectrum, Target};

const SPECTRUM: Spectrum = Spectrum { lowest: 3.0, per_octave: 2, octaves: 16 };

/// The largest quotient `|g(x + h) - g(x)| / √h` on a grid.
fn quotient(function: impl Fn(f64) -> f64, h: f64) -> f64 {
    (0..200).map(|i| f64::from(i) / 200.0).map(|x| (function(x + h) - function(x)).abs() / h.sqrt()).fold(0.0, f64::max)
}

#[test]
fn the_holder_quotient_is_at_most_one_and_does_not_fade() {
    let (rough, smooth) = (Target::<1>::series(0.5, SPECTRUM, 0), Target::<2>::series(1.5, SPECTRUM, 1));
    for h in [0.1, 1e-2, 1e-3, 1e-4] {
        for found in [quotient(|x| rough.value([x]), h), quotient(|x| smooth.gradient([x, x])[0], h)] {
            assert!((0.05..=1.0).contains(&found), "{found} at distance {h}");
        }
    }
}

#[test]
fn the_gradient_is_that_of_the_value() {
    let target = Target::<2>::series(2.5, SPECTRUM, 2);
    let difference = (target.value([0.3, 0.6 + 1e-6]) - target.value([0.3, 0.6 - 1e-6])) / 2e-6;
    approx::assert_abs_diff_eq!(difference, target.gradient([0.3, 0.6])[1], epsilon = 1e-8);
}
