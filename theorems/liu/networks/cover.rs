//! An explicit cover of the normalized networks: every weight is rounded toward 0 on a grid.

use crate::checks::prelude::*;
use crate::learning::network::{Field, Layer, Network, absolute_sum};

use super::instances::difference;

/// The formulas of [`Cover`].
pub const GRIDS: &str = r"Let $G = m + m^2 + \cdots + m^L$, and let $\rho$ be $m^{-L}$ for (i) and $1 + m^{-L}$ for
    (ii). A row of $n$ weights is rounded toward 0 on a grid of step $\epsilon/n$ times its norm bound, where
    $\epsilon = u/(2 \rho K)$ for the output row and $u/(2 \rho K G)$ for a hidden row. That grid has
    $\sum_k 2^k C(n, k) C(q, k)$ rows within the bound, where $C$ is the binomial coefficient and
    $q = \lfloor n/\epsilon \rfloor$. The cover's size is their product over the rows, times $2^{S/2}$ for the choice
    of architecture.";

/// The two metrics of Theorem 3.3.
#[derive(Clone, Copy, PartialEq)]
pub enum Metric {
    /// The largest difference in value.
    Supremum,
    /// The largest sum of the differences in value and in gradient.
    WithGradient,
}

impl Metric {
    /// The least order `m` for which the theorem is stated.
    pub fn least_order(self) -> usize {
        if self == Metric::Supremum { 1 } else { 2 }
    }

    /// The quantity at one point whose supremum is the distance.
    pub fn at(self, first: &Network<Ratio>, second: &Network<Ratio>, point: &[Ratio]) -> Ratio {
        let value = (first.value(point) - second.value(point)).abs();
        if self == Metric::Supremum { value } else { value + gradient_distance(first, second, point) }
    }

    /// The theorem's bound, without its constant.
    pub fn bound_name(self) -> &'static str {
        if self == Metric::Supremum { "S log(1 + K/u)" } else { "S log(1 + L K m^L/u)" }
    }

    /// The theorem's logarithm for networks of this shape, given `K/u`.
    pub fn logarithm(self, shape: &Network<Ratio>, resolution: &Ratio) -> Real {
        let factor = if self == Metric::Supremum { 1 } else { shape.depth() as i64 * i64::from(shape.degree()) };
        Real::from(1 + resolution * factor).ln()
    }
}

/// The l1 distance between two networks' gradients at a point.
pub fn gradient_distance(first: &Network<Ratio>, second: &Network<Ratio>, point: &[Ratio]) -> Ratio {
    absolute_sum(&difference(&first.gradient(point), &second.gradient(point)))
}

/// The sum `G = m + m² + … + m^L`, by which the hidden layers amplify a change of their weights.
pub fn amplification(order: u32, depth: usize) -> i64 {
    (0..depth).fold(0, |sum, _| i64::from(order) * (sum + 1))
}

/// The grids that bring a normalized network of norm at most `K` within `u` of its rounding.
pub struct Cover {
    /// The proof's `t`: how far a hidden row may move.
    pub hidden: Ratio,
    /// The proof's `ν/B`: how far the output row may move, as a share of its bound `B = K/m^L`.
    pub output: Ratio,
}

impl Cover {
    /// Gives half of `u` to the hidden layers and half to the output row. `resolution` is `K/u`.
    pub fn new(metric: Metric, shape: &Network<Ratio>, resolution: &Ratio) -> Cover {
        let values = ratio(1, shape.degree().into());
        let reach = if metric == Metric::Supremum { values } else { values + 1 };
        let output = 1 / (2 * reach * resolution);
        Cover { hidden: &output / amplification(shape.order(), shape.depth()), output }
    }

    /// The member of the cover that serves a network, for `K` equal to its norm, which must be positive.
    pub fn round(&self, network: &Network<Ratio>) -> Outcome<Network<Ratio>> {
        let toward_zero = |weight: &Ratio, step: &Ratio| (weight.abs() / step).floor() * step * weight.signum();
        let row = |row: &[Ratio], step: &Ratio| row.iter().map(|weight| toward_zero(weight, step)).collect::<Vec<_>>();
        let hidden = network.hidden().iter().map(|layer| {
            let step = &self.hidden / (layer.weights[0].len() as i64 + 1);
            let weights = layer.weights.iter().map(|weights| row(weights, &step)).collect();
            Layer { weights, biases: row(&layer.biases, &step) }
        });
        let step = &self.output * absolute_sum(network.output()) / network.output().len() as i64;
        Network::new(network.order(), hidden.collect(), row(network.output(), &step)).map_err(Stop::broken)
    }

    /// The logarithm of the number of networks of this shape in the cover.
    pub fn entropy(&self, shape: &Network<Ratio>) -> Real {
        let layers = shape
            .hidden()
            .iter()
            .map(|layer| Real::from(rows(layer.weights[0].len() + 1, &self.hidden)).ln() * layer.biases.len() as i64);
        layers.sum::<Real>() + Real::from(rows(shape.output().len(), &self.output)).ln()
    }
}

/// The number of rows of `n` entries and l1 norm at most 1 on the grid of step `tolerance / n`.
///
/// An l1 ball of radius `q` holds `Σ 2^k C(n, k) C(q, k)` integer points, where `k` counts the entries that are not 0.
pub fn rows(entries: usize, tolerance: &Ratio) -> Ratio {
    let entries = entries as i64;
    let radius = (entries / tolerance).floor();
    let terms = (0..entries).scan(Ratio::ONE, |term, k| {
        *term = &*term * (&radius - k).larger(Ratio::ZERO) * (2 * (entries - k)) / ((k + 1) * (k + 1));
        Some(term.clone())
    });
    1 + terms.sum::<Ratio>()
}
