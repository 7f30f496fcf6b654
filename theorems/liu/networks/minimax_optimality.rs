//! Below the breakpoint, no estimator has a faster rate on the Hölder ball than the paper's.

use itertools::Itertools;
use rand::RngExt;
use rand_distr::StandardNormal;

use super::bumps::Bumps;
use super::instances::difference;
use crate::checks::FALSE_ALARM;
use crate::checks::prelude::*;
use crate::stats::Estimate;

/// Each `d`, `m` and twice `α`, up to the breakpoint `2α = d + 2m + 1`.
const BELOW: &[(usize, usize, i64)] = &[(1, 1, 1), (1, 1, 4), (2, 2, 3), (4, 1, 6), (10, 2, 4)];
const DRAWS: usize = 48;
const REPETITIONS: u64 = 1000;

pub fn claim() -> Claim {
    let edge = json!({ "d": 1, "alpha": 1, "J": 16, "x": [0], "y": ["1/1000"] });
    Claim::new("liu/minimax-optimality", "Below the breakpoint, the rate is minimax optimal up to logarithms")
        .at("Abstract, and Section 4.1 after Corollary 4.3")
        .method(
            r"The paper cites the lower bound from Stone. Here it is computed, by Assouad's lemma, for uniform
              covariates and normal noise. The cube is cut into $J^d$ cells of side $h$, and a member of the packing is
              $\pm A h^\alpha \prod_i (4 u_i (1 - u_i))^q$ on each, where $u$ is the place within the cell,
              $q = \lceil \alpha \rceil$ and $1/A = \max(2, d) (4q)^q$. The loss is the squared $L^2$ error, which is
              the excess risk of least squares at $\delta = 0$. The like claim for the Barron space is not tested.",
        )
        .statement(
            "exponent",
            r"For $\alpha \le (d + 2m + 1)/2$, the best $J$ gives a lower bound on every estimator's error that falls
              like $n^{-2\beta/(d+2\beta)}$, the rate of Corollary 4.3.",
            exponents(BELOW, 2.0),
        )
        .mutant("beyond the breakpoint", exponents(&[(1, 1, 6)], 2.0))
        .mutant("β for 2β", exponents(BELOW, 1.0))
        .statement(
            "packing",
            r"Every member of the packing lies in the Hölder ball $H^\alpha$ of Definition 3.1.",
            in_the_ball(Ratio::ONE).starting_from(edge.clone()),
        )
        .mutant("the height h^(α/2)", in_the_ball(ratio(1, 2)).starting_from(edge))
        .statement(
            "Assouad's bound",
            r"If a member has the squared norm $J^d a^2$ and the noise has the variance $\sigma^2$, every estimator has
              a mean error of at least $J^d a^2 (1 - a \sqrt n/\sigma)$ over the packing. The best one, the posterior
              mean, is simulated.",
            bayes_error(Bumps::least_error),
        )
        .mutant("no term in n", bayes_error(|bumps, cells, _, _| bumps.squared_norm(cells)))
        .uses_for(&["exponent"], "liu/corollary-4.3", &["rate"])
}

/// The slopes of the lower bounds against `−cβ/(d + cβ)`, where `c` is `weight`.
fn exponents(settings: &'static [(usize, usize, i64)], weight: f64) -> Check {
    measured(move |_| {
        let mut panel = Panel::new("", Axis::log("sample size n"), Axis::log("lower bound on the squared error"));
        let mut judged = Vec::new();
        for &(dimension, order, twice) in settings {
            let bumps = Bumps { dimension, smoothness: ratio(twice, 2) };
            let best = |draws: f64| {
                let cells = (0..400).map(|step| libm::exp2(f64::from(step) / 4.0).ceil());
                (draws, cells.map(|cells| bumps.least_error(cells, draws, 1.0)).fold(0.0, f64::max))
            };
            let curve = [1e25, 1e30, 1e35, 1e40, 1e45, 1e50, 1e55].map(best);
            let smoothness = weight * (twice as f64).min((dimension + 2 * order + 1) as f64) / 2.0;
            let (fit, predicted) = (SlopeFit::of_points(&curve), -smoothness / (dimension as f64 + smoothness));
            let setting = format!("d = {dimension}, α = {}", bumps.smoothness);
            let summary = format!("For {setting} the slope is {:.3}, against {predicted:.3}.", fit.slope);
            let measurement = Rate::near(predicted, 0.01).judge(&fit, Evidence::Numeric, curve.len());
            judged.push(Measurement { summary, ..measurement });
            panel = panel.with(Mark::Measured, &setting, curve).with_slope("", predicted);
        }
        let caption = "Assouad's bound on the best packing by bumps. Dashed: the slopes of the paper's upper bound.";
        let plot = Plot::new("lower-bound", "The minimax lower bound beside the paper's rate", caption, [panel]);
        Ok(judged.into_iter().reduce(Measurement::and).expect("there is a setting").with_plot(plot))
    })
}

/// The conditions of Definition 3.1 at two points, for bumps whose height is `h^(share · α)`.
fn in_the_ball(share: Ratio) -> ForAll {
    for_all(move |case| {
        let bumps = Bumps { dimension: case.integer("d", 1..=3)?, smoothness: case.number("alpha", "(0, 3]")? };
        let (cells, order) = (case.integer("J", 1..=16)? as i64, bumps.power() as usize - 1);
        let (x, y) = (case.vector("x", bumps.dimension, "[0, 1]")?, case.vector("y", bumps.dimension, "[0, 1]")?);
        let axes = case.list("axes", order..=order, |case| case.integer("axis", 0..=bumps.dimension - 1))?;
        let distance = Norm::Max.of(difference(&x, &y));
        case.require("the points differ", Comparison::new(&distance, Relation::Above, 0))?;

        let ((mut first, home), (mut second, other)) = (bumps.piece(cells, &x), bumps.piece(cells, &y));
        let sign = case.choice("sign of another cell", &[-1, 1])?;
        let (height, mut largest) = (Real::from(ratio(1, cells)).pow(&share * &bumps.smoothness), first.at(&x).abs());
        for axis in axes {
            (first, second) = (first.derivative(axis), second.derivative(axis));
            largest = largest.max(first.at(&x).abs());
        }
        let change = (first.at(&x) - second.at(&y) * if home == other { 1 } else { sign }).abs();
        let quotient = change / distance.pow(&bumps.smoothness - order as i64);
        Ok(at_most(height * largest.max(quotient), 1).named("a derivative, or its Hölder quotient", "the radius 1"))
    })
    .instances(80)
}

/// `bound` is given the packing, `J`, `n` and `σ`.
fn bayes_error(bound: fn(&Bumps, f64, f64, f64) -> f64) -> Check {
    measured(move |lab| {
        let judged = [(1, 3, 3, 0.25), (2, 2, 2, 0.5)].map(|(dimension, twice, cells, signal)| {
            let (bumps, draws) = (Bumps { dimension, smoothness: ratio(twice, 2) }, DRAWS as f64);
            let noise = bumps.signal(cells as f64, draws) / signal;
            let error = lab.shared(&format!("posterior means for d = {dimension}"), |lab| {
                let errors = (0..REPETITIONS).map(|run| posterior_error(&bumps, cells, noise, &mut lab.rng(run)));
                Estimate::of(&errors.collect_vec())
            });
            let least = bound(&bumps, cells as f64, draws, noise);
            let ((low, high), factor) = (error.interval(FALSE_ALARM), lab.term("the least mean error", 1.0));
            let support = match (factor * low >= least, factor * high < least) {
                (true, _) => Support::For,
                (_, true) => Support::Against,
                _ => Support::Unclear,
            };
            let summary = format!("For d = {dimension} it has {} times the bound.", two_digits(error.mean / least));
            Measurement::new(support, Evidence::Statistical, REPETITIONS as usize, summary)
        });
        Ok(judged.into_iter().reduce(Measurement::and).expect("there are two settings"))
    })
}

/// The squared error of the posterior mean on one sample. By symmetry, the true signs may all be positive.
fn posterior_error(bumps: &Bumps, cells: usize, noise: f64, rng: &mut impl RngExt) -> f64 {
    let mut evidence = vec![0.0; cells.pow(bumps.dimension as u32)];
    for _ in 0..DRAWS {
        let cell = rng.random_range(0..evidence.len());
        let height = bumps.height(cells as f64, &(0..bumps.dimension).map(|_| rng.random()).collect_vec()) / noise;
        evidence[cell] += height * (height + rng.sample::<f64, _>(StandardNormal));
    }
    let misses: f64 = evidence.iter().map(|odds| libm::pow(1.0 - libm::tanh(*odds), 2.0)).sum();
    bumps.squared_norm(cells as f64) * misses / evidence.len() as f64
}
