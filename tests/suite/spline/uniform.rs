//! A spline is its network, and its least-squares fit is a projection.

use approx::assert_abs_diff_eq;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use wasserproof::spline::{Degree, Spline};

const DEGREES: [Degree; 2] = [Degree::Linear, Degree::Quadratic];

fn noise(seed: u64) -> Vec<(f64, f64)> {
    let mut rng = Pcg64::seed_from_u64(seed);
    (0..200).map(|_| (rng.random(), rng.random_range(-1.0..1.0))).collect()
}

#[test]
fn a_spline_and_its_network_agree() {
    for (degree, cells, length) in itertools::iproduct!(DEGREES, [1, 2, 7], [1.0, 0.5]) {
        let spline = Spline::least_squares(degree, cells, noise(1)).unwrap().squeezed_into(length);
        let network = spline.network();
        assert_eq!(network.width(), cells + degree.order());
        assert_abs_diff_eq!(network.hidden()[0].norm(), 1.0, epsilon = 1e-12);
        for (x, _) in noise(2).into_iter().chain([(1.0, 0.0)]) {
            assert_abs_diff_eq!(spline.value(x), network.value(&[x]), epsilon = 1e-10);
            assert_abs_diff_eq!(spline.slope(x), network.gradient(&[x])[0], epsilon = 1e-9);
            assert!(spline.slope(x).abs() <= spline.lipschitz() + 1e-12);
        }
        assert!(spline.lipschitz() <= network.kappa() + 1e-12);
    }
}

#[test]
fn the_residual_is_orthogonal_to_every_spline() {
    for degree in DEGREES {
        let [fit, other] = [3, 4].map(|seed| Spline::least_squares(degree, 9, noise(seed)).unwrap());
        let product: f64 = noise(3).into_iter().map(|(x, y)| (y - fit.value(x)) * other.value(x)).sum();
        assert_abs_diff_eq!(product, 0.0, epsilon = 1e-11);
    }
}

#[test]
fn too_few_points_give_no_fit() {
    let left_half = noise(5).into_iter().filter(|(x, _)| *x < 0.5);
    assert_eq!(Spline::least_squares(Degree::Linear, 4, left_half), None);
    assert_eq!(Spline::least_squares(Degree::Quadratic, 1, [(0.25, 1.0), (0.5, 2.0)]), None);
}
