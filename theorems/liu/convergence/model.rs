//! One regression problem: its law, its samples, and the population risks of a fit.
//!
//! The covariate takes finitely many values and the noise has a few atoms or bins. A sample is then a table of counts,
//! which costs the same to draw and to fit at any size.

use rand_distr::{Binomial, Distribution};
use rand_pcg::Pcg64;

use super::design::{Design, Task};
use crate::learning::spline::{Bracket, Loss, Response, Site, Spline, WorstCase};
use crate::theorems::liu::targets::{Spectrum, Target};

/// Huber's threshold. It is at least `4 M_n` for `n` up to `e³²`, and at least four times the mean absolute noise.
const THRESHOLD: f64 = 2.0;
/// The chance of an outlier on one side.
const OUTLIERS: f64 = 1.0 / 32.0;
/// The quantile that the check loss estimates.
const LEVEL: f64 = 0.3;
const POINTS_PER_CELL: usize = 3;

/// The truncation level `M_n`. It stops growing at a quarter of Huber's threshold, which only full effort reaches.
pub fn truncation(size: f64) -> f64 {
    (libm::log(size) / 64.0).min(THRESHOLD / 4.0)
}

/// A regression function in the unit Hölder ball, with the splines that are fitted to it.
pub struct Truth {
    pub space: Spline,
    /// The values of the covariate, each with that of the function.
    pub points: Vec<(f64, f64)>,
    /// Its value at 1.
    far: f64,
    /// A bound on its Lipschitz constant.
    lipschitz: f64,
}

impl Truth {
    /// Half a series of cosines, plus a trend that keeps it in the ball. At order 1 the covariate stays in `[0, 1/2]`.
    ///
    /// A fixed target is soon classified without error. So for labels the waves are no longer than a few cells and the
    /// trend vanishes on the left half, which keeps the target there as near to 0 as the error of a fit.
    pub fn new(design: Design, cells: usize, variant: u64) -> Truth {
        let lowest = if design.has_labels() { cells as f64 } else { 3.0 };
        let waves = Target::series(design.smoothness, Spectrum { lowest, per_octave: 2, octaves: 10 }, variant);
        let trend = |x: f64| match design.has_labels() {
            true => -(x - 0.5).max(0.0).powi(2) / 4.0,
            false => 0.35 * (libm::cos(1.0 - x) - 1.0),
        };
        let value = |x: f64| waves.value([x]) / 2.0 + trend(x);
        let (length, count) = (if design.order == 1 { 0.5 } else { 1.0 }, POINTS_PER_CELL * cells);
        Truth {
            space: Spline::zero(design.degree(), cells).squeezed_into(length),
            points: (0..count).map(|i| length * (i as f64 + 0.5) / count as f64).map(|x| (x, value(x))).collect(),
            far: value(1.0),
            lipschitz: waves.derivative_bound(1) / 2.0 + 0.35,
        }
    }

    /// The mean over the covariate of a function of a fit's error and the true value.
    pub fn mean(&self, function: &Spline, of: impl Fn(f64, f64) -> f64) -> f64 {
        self.points.iter().map(|&(x, value)| of(function.value(x) - value, value)).sum::<f64>()
            / self.points.len() as f64
    }
}

/// The population risks of a fit. Errors are mean squares.
#[derive(Clone, Copy)]
pub struct Risks {
    pub error: f64,
    /// The excess natural risk.
    pub excess: f64,
    /// The excess worst-case risk.
    pub worst_case: Bracket,
    /// The excess natural risk under the shifted law.
    pub shifted_excess: Bracket,
    /// The error under a shifted law that has the same noise.
    pub shifted_error: f64,
    /// The error from Huber's minimizer under the law with skewed noise.
    pub skewed_error: f64,
    /// The excess classification risk.
    pub misclassified: f64,
}

/// A loss and a ball, with the law of the response.
pub struct Model {
    design: Design,
    pub worst_case: WorstCase,
    noise: Vec<Response>,
}

impl Model {
    pub fn new(design: Design, size: f64) -> Model {
        let atom = |y, weight| Response { y, spread: 0.0, weight };
        let bin = |end: f64| Response { y: end / 2.0, spread: end.abs() / 2.0, weight: end.abs() };
        let symmetric = [(-3.0, OUTLIERS), (-0.25, 0.5 - OUTLIERS), (0.25, 0.5 - OUTLIERS), (3.0, OUTLIERS)];
        let (bulk, center) = ((1.0 - OUTLIERS) / 2.0, -4.0 * OUTLIERS / (1.0 - OUTLIERS));
        let skewed = vec![atom(center - 0.25, bulk), atom(center + 0.25, bulk), atom(4.0, OUTLIERS)];
        let (loss, noise) = match design.task {
            Task::Huber => (Loss::Huber(THRESHOLD), symmetric.map(|(y, weight)| atom(y, weight)).into()),
            Task::SkewedHuber => (Loss::Huber(THRESHOLD), skewed),
            Task::Check => (Loss::Check(LEVEL), vec![bin(-LEVEL), bin(1.0 - LEVEL)]),
            Task::Quadratic => (Loss::Quadratic, symmetric.map(|(y, weight)| atom(y, weight)).into()),
            Task::Labels | Task::NoisyLabels => (Loss::Quadratic, vec![atom(-1.0, 0.5), atom(1.0, 0.5)]),
        };
        Model { design, worst_case: WorstCase { loss, ball: design.ball(), radius: design.radius(size) }, noise }
    }

    /// The chance that a label of the sample is flipped.
    pub fn flips(&self) -> f64 {
        match self.design.task {
            Task::Labels => (self.worst_case.radius / 2.0).powi(2),
            Task::NoisyLabels => 1.0 / 8.0,
            _ => 0.0,
        }
    }

    /// The risk where a fit has this error, and its first two derivatives in the residual.
    fn risk(&self, error: f64) -> [f64; 3] {
        self.noise.iter().fold([0.0; 3], |sums, noise| {
            let at = self.worst_case.loss.averaged(noise.y - error, noise.spread);
            std::array::from_fn(|i| sums[i] + noise.weight * at[i])
        })
    }

    /// The error that has the least risk. No atom of the noise is near a kink, so one Newton step finds it.
    fn offset(&self) -> f64 {
        let [_, slope, curvature] = self.risk(0.0);
        slope / curvature
    }

    /// The value with the least risk under the sample's law, where the regression function has this one.
    pub fn best_value(&self, value: f64) -> f64 {
        (1.0 - 2.0 * self.flips()) * value + self.offset()
    }

    /// The root mean square of the loss's slope at the minimizer.
    fn variation(&self) -> f64 {
        let (loss, offset) = (self.worst_case.loss, self.offset());
        self.noise.iter().map(|noise| noise.weight * loss.slope(noise.y - offset).powi(2)).sum::<f64>().sqrt()
    }

    /// What each coefficient of a fit adds to its squared error, times the sample size.
    pub fn variance(&self) -> f64 {
        (self.variation() / self.risk(0.0)[2]).powi(2)
    }

    /// What the ball adds to the least risk, to first order, by moving responses alone.
    pub fn price(&self) -> f64 {
        let WorstCase { loss, radius, .. } = self.worst_case;
        radius * loss.lipschitz().filter(|_| self.design.order == 1).unwrap_or_else(|| self.variation())
    }

    /// The law from which samples are drawn.
    pub fn population(&self, truth: &Truth) -> Vec<Site> {
        let share = 1.0 / truth.points.len() as f64;
        let response = |noise: &Response, value: f64| match self.design.has_labels() {
            true => Response { weight: share * (1.0 + noise.y * self.best_value(value)) / 2.0, ..*noise },
            false => Response { y: value + noise.y, weight: share * noise.weight, ..*noise },
        };
        let site = |&(x, value)| Site { x, responses: self.noise.iter().map(|noise| response(noise, value)).collect() };
        truth.points.iter().map(site).collect()
    }

    pub fn assess(&self, function: &Spline, truth: &Truth) -> Risks {
        let (radius, least) = (self.worst_case.radius, self.risk(self.offset())[0]);
        let (square, excess_at) = (|error: f64| error * error, |error: f64| self.risk(error)[0] - least);
        let error = truth.mean(function, |error, _| square(error));
        let (excess, skew) = (truth.mean(function, |error, _| excess_at(error)), self.skew());
        let (shifted_excess, shifted_error) = if self.design.order == 1 {
            // The covariate moves to 1 with chance `δ`: with any noise for the error, and with the lowest for the risk.
            let far = function.value(1.0) - truth.far;
            let Response { y, spread, .. } = self.noise[0];
            let lowest = |error: f64| self.worst_case.loss.averaged(y - error, spread)[0];
            let lower = excess + radius * (lowest(far) - truth.mean(function, |error, _| lowest(error)));
            // Another function of the Hölder ball differs from the target by a slope of at most 2.
            (Bracket { lower, upper: lower + 2.0 * self.price() }, error + radius * (square(far) - error))
        } else {
            // Every response rises by `δ`.
            let excess = truth.mean(function, |error, _| excess_at(error - radius));
            (Bracket { lower: excess, upper: excess }, truth.mean(function, |error, _| square(error - radius)))
        };
        let wrong = |error: f64, value: f64| f64::from((value + error >= 0.0) != (value >= 0.0)) * value.abs();
        Risks {
            error,
            excess,
            worst_case: self.worst_case_excess(excess, error, [function.lipschitz(), truth.lipschitz]),
            shifted_excess,
            shifted_error,
            skewed_error: truth.mean(function, |error, _| square(error + skew)),
            misclassified: truth.mean(function, wrong),
        }
    }

    /// How far Huber's minimizer falls under the law on the boundary of the ball that lowers the bulk of the symmetric
    /// noise, and raises its upper outliers to keep its mean. It falls as far as the bulk does.
    pub fn skew(&self) -> f64 {
        let (bulk, order) = (1.0 - 2.0 * OUTLIERS, f64::from(self.design.order));
        self.worst_case.radius / libm::pow(bulk + OUTLIERS * libm::pow(bulk / OUTLIERS, order), 1.0 / order)
    }

    /// The excess worst-case risk of a fit, from its excess natural risk and its mean squared error.
    ///
    /// No function does better than the minimizer of the risk does when responses alone move, and the infimum is at
    /// most that one's worst case. Covariates that move multiply a gain by at most `1 + Lip f`.
    fn worst_case_excess(&self, natural: f64, squared_error: f64, [fitted, true_]: [f64; 2]) -> Bracket {
        let (WorstCase { loss, radius, .. }, price) = (self.worst_case, self.price());
        let curvature = loss.curvature().filter(|_| self.design.order > 1).unwrap_or(0.0);
        let drift = radius * curvature * (squared_error.sqrt() + self.offset().abs());
        let most = |price: f64, slope: f64| (1.0 + slope) * (price + curvature * radius * radius * (1.0 + slope) / 2.0);
        Bracket {
            lower: natural + price - drift - most(price, true_),
            upper: natural + most(price + drift, fitted) - price,
        }
    }
}

/// The empirical law of so many independent draws, whose counts are multinomial.
pub fn sample(population: &[Site], size: f64, rng: &mut Pcg64) -> Vec<Site> {
    let (mut sample, mut left, mut mass) = (population.to_vec(), size as u64, 1.0);
    let mut responses = sample.iter_mut().flat_map(|site| &mut site.responses).peekable();
    while let Some(response) = responses.next() {
        let chance = if responses.peek().is_some() { response.weight / mass } else { 1.0 };
        let count = Binomial::new(left, chance).map_or(left, |law| law.sample(rng));
        (left, mass) = (left - count, mass - response.weight);
        response.weight = count as f64 / size;
    }
    sample
}
