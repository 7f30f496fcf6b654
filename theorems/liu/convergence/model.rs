//! One regression problem: its samples, its estimator, and the population risks of a fit.

use rand::RngExt;
use rand_pcg::Pcg64;

use crate::learning::spline::{Bracket, Expansion, Fit, FitError, Loss, Observation, Spline, WorstCase};

/// A regression function on the cube.
pub struct Truth<const D: usize> {
    value: Box<dyn Fn([f64; D]) -> f64 + Send + Sync>,
    /// A bound on its Lipschitz constant.
    pub lipschitz: f64,
    /// Its values at the nodes of the midpoint rule, by which means over the covariates are taken.
    pub nodes: Vec<Observation<D>>,
}

impl<const D: usize> Truth<D> {
    pub fn new(value: impl Fn([f64; D]) -> f64 + Send + Sync + 'static, lipschitz: f64) -> Truth<D> {
        // Primes, so that the nodes do not line up with the cells of a spline.
        let side: usize = if D == 1 { 2039 } else { 79 };
        let node =
            |index: usize| std::array::from_fn(|i| ((index / side.pow(i as u32) % side) as f64 + 0.5) / side as f64);
        let nodes = (0..side.pow(D as u32)).map(node).map(|x| (x, value(x))).collect();
        Truth { value: Box::new(value), lipschitz, nodes }
    }

    /// A sample with uniform covariates, whose responses `respond` makes from the true value and a uniform number.
    pub fn sample(&self, size: usize, rng: &mut Pcg64, respond: impl Fn(f64, f64) -> f64) -> Vec<Observation<D>> {
        let draw = |_| {
            let x = std::array::from_fn(|_| rng.random());
            (x, respond((self.value)(x), rng.random()))
        };
        (0..size).map(draw).collect()
    }

    /// The mean of a function of the covariates and the true value.
    pub fn mean(&self, of: impl Fn([f64; D], f64) -> f64) -> f64 {
        self.nodes.iter().map(|&(x, value)| of(x, value)).sum::<f64>() / self.nodes.len() as f64
    }
}

/// A space of networks over which the worst case can be minimized.
pub trait Family<const D: usize>: Expansion<D> {
    fn minimize(&self, model: &Model, sample: &[Observation<D>]) -> Result<Fit<Self>, FitError> {
        model.worst_case.minimize_order_two(self, sample)
    }
}

impl Family<1> for Spline {
    fn minimize(&self, model: &Model, sample: &[Observation<1>]) -> Result<Fit<Spline>, FitError> {
        match model.order {
            1 => model.worst_case.minimize_order_one(self, sample),
            _ => model.worst_case.minimize_order_two(self, sample),
        }
    }
}

impl Family<2> for crate::learning::spline::Ridges {}

/// A loss and a ball, with a uniform noise under which the true function has the least risk.
#[derive(Clone, Copy)]
pub struct Model {
    pub worst_case: WorstCase,
    pub order: u32,
    pub noise: [f64; 2],
}

impl Model {
    pub fn sample<const D: usize>(&self, truth: &Truth<D>, size: usize, rng: &mut Pcg64) -> Vec<Observation<D>> {
        let [lower, upper] = self.noise;
        truth.sample(size, rng, |value, uniform| value + lower + uniform * (upper - lower))
    }

    /// The excess natural risk of a fit whose error at each node is given.
    pub fn excess<const D: usize>(&self, truth: &Truth<D>, error: impl Fn([f64; D], f64) -> f64) -> f64 {
        let risk = |error: f64| self.worst_case.loss.uniform_mean(self.noise[0] - error, self.noise[1] - error);
        truth.mean(|x, value| risk(error(x, value))) - risk(0.0)
    }

    /// The error under the law of `((1 - δ) X, Y + δ)`, which lies on the boundary of the ball at every order.
    pub fn shifted_error<const D: usize>(&self, fit: &impl Expansion<D>) -> impl Fn([f64; D], f64) -> f64 {
        let radius = self.worst_case.radius;
        move |x, value| fit.at(x.map(|x| (1.0 - radius) * x)) - value - radius
    }

    /// How far Huber's minimizer rises when responses jump up by `2τ`, as often as the ball allows.
    pub fn skew(&self) -> f64 {
        let Loss::Huber(threshold) = self.worst_case.loss else { return 0.0 };
        let chance = libm::pow(self.worst_case.radius / (2.0 * threshold), self.order.into());
        threshold * chance / (1.0 - chance)
    }

    /// The excess worst-case risk of a fit, from its excess natural risk and its mean squared error.
    ///
    /// No function does better than the true one does when responses alone move, and the infimum is at
    /// most the true function's worst case. Covariates that move multiply a gain by at most `1 + Lip f`.
    pub fn worst_case_excess(&self, natural: f64, squared_error: f64, [fitted, true_]: [f64; 2]) -> Bracket {
        let WorstCase { loss, radius } = self.worst_case;
        let (variation, curvature) = match self.order {
            1 => (loss.lipschitz().unwrap_or(f64::INFINITY), 0.0),
            _ => (self.slope_deviation(), loss.curvature().unwrap_or(f64::INFINITY)),
        };
        let drift = curvature * squared_error.sqrt();
        let most = |variation: f64, lipschitz: f64| {
            let reach = radius * (1.0 + lipschitz);
            reach * (variation + curvature * reach / 2.0)
        };
        Bracket {
            lower: natural + radius * (variation - drift) - most(variation, true_),
            upper: natural + most(variation + drift, fitted) - radius * variation,
        }
    }

    /// The root mean square of the loss's slope at the noise.
    fn slope_deviation(&self) -> f64 {
        const NODES: u32 = 1000;
        let [lower, upper] = self.noise;
        let slope = |i| self.worst_case.loss.slope(lower + (f64::from(i) + 0.5) / f64::from(NODES) * (upper - lower));
        ((0..NODES).map(slope).map(|slope| slope * slope).sum::<f64>() / f64::from(NODES)).sqrt()
    }
}
