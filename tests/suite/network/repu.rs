//! RePU networks in exact arithmetic.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use wasserproof::network::{Layer, Network, ShapeError, absolute_sum, infinity_norm};
use wasserproof::number::{Ratio, ratio};

fn vector(random: &mut Pcg64Mcg, length: usize, denominator: i64) -> Vec<Ratio> {
    (0..length).map(|_| ratio(random.random_range(-97..=97), denominator)).collect()
}

/// Networks of orders and depths 1 to 3, each with a point of the cube `[-1, 1]^d`.
fn instances() -> impl Iterator<Item = (Network<Ratio>, Vec<Ratio>)> {
    (0..90).map(|seed| {
        let random = &mut Pcg64Mcg::seed_from_u64(seed);
        let sizes: Vec<usize> = (0..2 + seed % 3).map(|_| random.random_range(1..=3)).collect();
        let layer = |pair: &[usize]| Layer {
            weights: (0..pair[1]).map(|_| vector(random, pair[0], 101)).collect(),
            biases: vector(random, pair[1], 103).iter().map(Ratio::abs).collect(),
        };
        let hidden = sizes.windows(2).map(layer).collect();
        let output = vector(random, sizes[sizes.len() - 1], 7);
        (Network::new(1 + (seed / 3 % 3) as u32, hidden, output).unwrap(), vector(random, sizes[0], 97))
    })
}

/// `x -> max(x, 0)^(order^depth)`.
fn chain(order: u32, depth: usize) -> Result<Network<Ratio>, ShapeError> {
    let layer = Layer { weights: vec![vec![Ratio::ONE]], biases: vec![Ratio::ZERO] };
    Network::new(order, vec![layer; depth], vec![Ratio::ONE])
}

#[test]
fn a_chain_of_squares_is_a_monomial() {
    let network = chain(2, 3).unwrap();
    assert_eq!((network.depth(), network.width(), network.size(), network.degree()), (3, 1, 6, 8));
    assert_eq!(network.value(&[ratio(1, 2)]), ratio(1, 256));
    assert_eq!(network.gradient(&[Ratio::ONE]), [network.kappa()]);
    assert_eq!(network.hessian(&[Ratio::ONE]), [[ratio(56, 1)]]);
    assert!(network.is_at_kink(&[Ratio::ZERO]) && !network.is_at_kink(&[Ratio::ONE]));
}

#[test]
fn kappa_raises_early_layers_to_higher_powers() {
    let layer = |w, b| Layer { weights: vec![vec![ratio(w, 1)]], biases: vec![ratio(b, 1)] };
    let network = Network::new(2, vec![layer(2, -1), layer(-1, 4)], vec![ratio(-7, 1)]).unwrap();
    assert_eq!(network.kappa(), ratio(4 * 7 * 81 * 25, 1));
}

#[test]
fn rescaling_keeps_the_function_and_its_norm() {
    for (network, point) in instances() {
        let rescaled = network.rescaled();
        assert!(rescaled.hidden().iter().all(|layer| layer.norm() <= 1));
        assert_eq!(rescaled.value(&point), network.value(&point));
        assert_eq!(rescaled.hessian(&point), network.hessian(&point));
        assert_eq!(rescaled.kappa(), network.kappa());
        assert!(absolute_sum(&network.gradient(&point)) <= network.kappa());
        assert!(infinity_norm(&network.hessian(&point)) <= network.kappa() * i64::from(network.degree()));
    }
}

#[test]
fn derivatives_match_exact_difference_quotients() {
    let step = Ratio::dyadic(1, -120);
    let close = |quotient: Ratio, derivative: &Ratio| (quotient - derivative).abs() < Ratio::dyadic(1, -50);
    for (network, point) in instances().filter(|(network, point)| !network.is_at_kink(point)) {
        let (gradient, hessian) = (network.gradient(&point), network.hessian(&point));
        for axis in 0..point.len() {
            let mut moved = point.clone();
            moved[axis] = &point[axis] + &step;
            assert!(close((network.value(&moved) - network.value(&point)) / &step, &gradient[axis]));
            for (row, slope) in network.gradient(&moved).into_iter().enumerate() {
                assert!(close((slope - &gradient[row]) / &step, &hessian[row][axis]));
            }
        }
    }
}

#[test]
fn floats_agree_with_rationals() {
    for (network, point) in instances() {
        let floats: Vec<f64> = point.iter().map(Ratio::to_f64).collect();
        let error = network.map(Ratio::to_f64).value(&floats) - network.value(&point).to_f64();
        assert!(error.abs() <= 1e-13 * network.kappa().to_f64());
    }
}

#[test]
fn a_formula_has_the_same_exact_value() {
    for (network, point) in instances() {
        assert_eq!(network.to_expr().at(&point).exact(), Some(&network.value(&point)));
    }
}

#[test]
fn truncation_clamps_the_value_and_flattens_the_gradient() {
    let line = Network::shallow(1, [(vec![1.0], 0.0, 2.0), (vec![-1.0], 0.0, -2.0)]).unwrap();
    assert_eq!([-3.0, 0.25, 3.0].map(|x| line.truncated_value(&[x], &1.0)), [-1.0, 0.5, 1.0]);
    assert_eq!([-3.0, 0.25, 3.0].map(|x| line.truncated_gradient(&[x], &1.0)[0]), [0.0, 2.0, 0.0]);
}

#[test]
fn malformed_networks_are_refused() {
    assert_eq!(chain(0, 1), Err(ShapeError::Order));
    assert_eq!(chain(2, 40), Err(ShapeError::Order));
    assert_eq!(chain(1, 0), Err(ShapeError::NoHiddenLayer));
    let ragged = [(vec![1.0], 0.0, 1.0), (vec![1.0, 2.0], 0.0, 1.0)];
    assert_eq!(Network::shallow(1, ragged), Err(ShapeError::Layer(0)));
    let hidden = chain(1, 1).unwrap().hidden().to_vec();
    assert_eq!(Network::new(1, hidden, Vec::new()), Err(ShapeError::Layer(1)));
}
