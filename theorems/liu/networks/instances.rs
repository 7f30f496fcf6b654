//! Deep networks with rational weights, and the points at which they are tested.

use std::ops::RangeInclusive;

use serde_json::Value;

use crate::checks::prelude::*;
use crate::learning::network::{Field, Layer, Network, absolute_sum, infinity_norm};

/// Lemma A.4's cube, which contains the paper's unit cube.
pub const CUBE: &str = "[-1, 1]";

/// A network of up to three inputs, three hidden layers and three units a layer.
pub fn network(case: &mut Case, orders: RangeInclusive<usize>) -> Outcome<Network<Ratio>> {
    network_up_to(case, orders, 3)
}

/// The same with more layers, except at order 3, whose exact values grow too long.
pub fn network_up_to(case: &mut Case, orders: RangeInclusive<usize>, depth: usize) -> Outcome<Network<Ratio>> {
    let (order, mut inputs) = (case.integer("m", orders)?, case.integer("d", 1..=3)?);
    let hidden = case.list("layers", 1..=if order < 3 { depth } else { 3 }, |case| {
        let unit = |case: &mut Case| Ok((case.vector("w", inputs, "[-2, 2]")?, case.number("b", "[-2, 2]")?));
        let (weights, biases): (Vec<_>, Vec<_>) = case.list("units", 1..=3, unit)?.into_iter().unzip();
        inputs = biases.len();
        Ok(Layer { weights, biases })
    })?;
    Network::new(order as u32, hidden, case.vector("output", inputs, "[-2, 2]")?).map_err(Stop::broken)
}

/// The network with each hidden unit of norm above 1 scaled down to norm 1. It is another function.
pub fn normalized(network: &Network<Ratio>) -> Outcome<Network<Ratio>> {
    let unit = |(row, bias): (&[Ratio], &Ratio)| {
        let norm = (absolute_sum(row) + bias.abs()).larger(Ratio::ONE);
        (row.iter().map(|weight| weight / &norm).collect::<Vec<_>>(), bias / &norm)
    };
    let hidden = network.hidden().iter().map(|layer| {
        let (weights, biases) = layer.units().map(unit).unzip();
        Layer { weights, biases }
    });
    Network::new(network.order(), hidden.collect(), network.output().to_vec()).map_err(Stop::broken)
}

/// Shows a network as a formula, with its order, its depth and its norm.
pub fn show_network(case: &mut Case, network: &Network<Ratio>) {
    case.show("g(x)", network.to_expr().named(&["x1", "x2", "x3"]));
    case.show("m, L and κ(θ)", format_args!("{}, {} and {}", network.order(), network.depth(), network.kappa()));
}

/// A point of the cube around which the network is one polynomial, so that it has every derivative.
pub fn smooth_point(case: &mut Case, network: &Network<Ratio>) -> Outcome<Vec<Ratio>> {
    let point = case.vector("x", network.dimension(), CUBE)?;
    show_network(case, network);
    case.assume("no unit is at its kink", !network.is_at_kink(&point))?;
    Ok(point)
}

/// The claim that the Hessian's norm at a point of the cube is at most the bound of this name.
pub fn hessian_at_most(case: &mut Case, network: &Network<Ratio>, name: &str, bound: Ratio) -> Outcome<Comparison> {
    let norm = infinity_norm(&network.hessian(&smooth_point(case, network)?));
    let flat = norm.is_zero();
    Ok(at_most(norm, bound).trivial_if(flat).named("‖∇²g(x)‖_∞", name))
}

/// A rational point of the unit sphere in `d + 1` coordinates, by stereographic projection.
pub fn sphere_point(case: &mut Case, dimension: usize) -> Outcome<Vec<Ratio>> {
    let plane = case.vector("stereographic", dimension, "[-4, 4]")?;
    let scale = 2 / (1 + plane.iter().map(|entry| entry * entry).sum::<Ratio>());
    Ok(plane.iter().map(|entry| entry * &scale).chain([&scale - 1]).collect())
}

/// The difference of two vectors.
pub fn difference(first: &[Ratio], second: &[Ratio]) -> Vec<Ratio> {
    first.iter().zip(second).map(|(a, b)| a - b).collect()
}

/// A chain of squaring units of one weight, at `x = 1`, where it attains the bounds. `more` adds or replaces variables.
pub fn chain(depth: usize, weight: i64, more: Value) -> Value {
    let layers = vec![json!({ "units": [{ "w": [weight], "b": 0 }] }); depth];
    let mut instance = json!({ "m": 2, "d": 1, "layers": layers, "output": [1], "x": [1] });
    for (name, value) in more.as_object().into_iter().flatten() {
        instance[name] = value.clone();
    }
    instance
}
