//! The informal theorem of Section 1: a radius of order `n^(-1/2)` is enough, in every dimension.

use itertools::Itertools;
use rand::RngExt;
use rand_pcg::Pcg64;
use rayon::prelude::*;

use super::level::{PRINTED, tighter};
use crate::checks::FALSE_ALARM;
use crate::checks::prelude::*;
use crate::problem::distance::DistanceProblem;
use crate::problem::finite::FiniteProblem;
use crate::solve::solver::{Accuracy, Solvable};
use crate::stats::Estimate;

const DIMENSIONS: [usize; 4] = [3, 5, 10, 20];
const SIZES: [usize; 5] = [32, 64, 128, 256, 512];
/// Coordinates are the midpoints of this many cells of [0, 1], so that exact distances stay cheap.
const CELLS: i64 = 1 << 16;

const MOVES: &str = r"The loss $|\theta \cdot z - b|$ is 1-Lipschitz, so a worst case in the plane moves each atom by
    $\rho$ along $\theta$ or against it. The space is cut down to the atoms and those moves.";

pub fn claim() -> Claim {
    let root_n = |_| Rate::near(-0.5, 0.1);
    // The faces of the cube make the distance fall a little faster than its limiting rate.
    let by_dimension = |dimension| Rate::within(-1.0 / dimension as f64, 0.08, 0.02);
    Claim::new(
        "gao/root-n-radius",
        "A radius of order 1/√n makes the robust loss bound the true loss, in any dimension",
    )
    .at("Section 1, the informal theorem")
    .method(
        r"The space is $\mathbb{R}^d$, and $P$ is uniform on $[0, 1]^d$ for $d$ = 3, 5, 10 and 20, while $n$ runs from
          32 to 512. The class holds the losses $\theta \cdot z$ with $\|\theta\| = 1$ and $|z_j - b|$ with
          $0 \le b \le 1$. At orders 1 and 2 the robust loss of each is its empirical loss plus the radius, so the
          smallest valid radius is the largest gap in the class, which is found exactly for each sample. The largest of
          nine such radii is valid for a new sample with probability 0.9, and its mean is fitted. The distance is solved
          between two independent samples; its mean is between $E\, W_1(P_n, P)$ and twice that. Only the exponent is
          free of the dimension: the constant grows like $\sqrt{d}$.",
    )
    .statement(
        "radius",
        r"For a class of low complexity, a radius $\rho_0/\sqrt{n}$ makes the robust loss bound the true loss of every
          member with high probability, whatever the dimension.",
        measured(move |lab| Ok(judged(&radii(lab), root_n).with_plot(plot(&radii(lab), &distances(lab)?)))),
    )
    .mutant("the radius falls like n^(−1/d)", measured(move |lab| Ok(judged(&radii(lab), by_dimension))))
    .mutant(
        "the class of all 1-Lipschitz losses, which needs the radius W₁",
        measured(move |lab| Ok(judged(&distances(lab)?, root_n))),
    )
    .statement(
        "the paper's radius",
        r"The radius $\rho_n$ of Corollary 4 is enough for this class, and its ratio to the radius needed does not grow
          with $n$. Here $\tau = 1/\pi$, $t$ makes the stated probability at least 0.9, and
          $\sqrt{n r_*} = \sqrt{d/3} + 1 + \sqrt{2 \ln 2d}$, by Lemma 16 and Massart's lemma.",
        measured(|lab| Ok(covered(lab, printed_radius))),
    )
    .mutant(
        "that radius falling like 1/n",
        measured(|lab| Ok(covered(lab, |dimension, size| printed_radius(dimension, size) / size.sqrt()))),
    )
    .statement(
        "distance",
        r"A ball that contains $P$ needs the radius $W_1(P_n, P)$, which falls only like $n^{-1/d}$.",
        measured(move |lab| Ok(judged(&distances(lab)?, by_dimension))),
    )
    .mutant(
        "the distance falls like n^(−2/d)",
        measured(|lab| Ok(judged(&distances(lab)?, |dimension| Rate::near(-2.0 / dimension as f64, 0.05)))),
    )
    .statement(
        "robust loss of the class",
        r"At orders 1 and 2, the robust loss of $|\theta \cdot z - b|$ with $\|\theta\| = 1$ is its empirical loss plus
          $\rho$: display (1) with no remainder.",
        robust_loss(PRINTED),
    )
    .mutant("0.9 ρ", robust_loss(tighter()))
}

/// For each dimension, a mean at each sample size.
type Curves = Vec<Vec<(f64, Estimate)>>;

/// Repeats an experiment in each dimension and at each size, each time with a stream of its own.
fn curves<T: Send>(
    lab: &Lab,
    repetitions: impl Fn(usize, usize) -> usize,
    experiment: impl Fn(&mut Pcg64, usize, usize) -> Result<f64, T> + Sync,
) -> Result<Curves, T> {
    let estimate = |dimension: usize, size: usize| {
        let streams =
            (0..repetitions(dimension, size)).map(|index| lab.rng((dimension << 48 | size << 24 | index) as u64));
        let runs = streams.collect_vec().into_par_iter().map(|mut rng| experiment(&mut rng, dimension, size));
        Ok((size as f64, Estimate::of(&runs.collect::<Result<Vec<f64>, T>>()?)))
    };
    DIMENSIONS.iter().map(|&dimension| SIZES.iter().map(|&size| estimate(dimension, size)).collect()).collect()
}

fn radii(lab: &Lab) -> Curves {
    let experiment = |lab: &Lab| {
        let largest_of_nine = |rng: &mut Pcg64, dimension, size| {
            Ok::<f64, std::convert::Infallible>((0..9).map(|_| largest_gap(rng, dimension, size)).fold(0.0, f64::max))
        };
        let Ok(curves) = curves(lab, |_, _| lab.effort().pick(80, 400), largest_of_nine);
        curves
    };
    lab.shared("gao/root-n-radius: radii", experiment).to_vec()
}

/// The largest `E_P f − E_n f` over the class, for a new sample.
fn largest_gap(rng: &mut Pcg64, dimension: usize, size: usize) -> f64 {
    let (mut squared_offset, mut largest, n) = (0.0, 0.0, size as f64);
    for _ in 0..dimension {
        let column = (0..size).map(|_| rng.random::<u32>()).sorted_unstable();
        let column = column.map(|cell| (f64::from(cell) + 0.5) / (1_u64 << 32) as f64).collect_vec();
        let total: f64 = column.iter().sum();
        squared_offset += (total / n - 0.5).powi(2);
        // The gap of |z − b| is convex in b between sample points, and at b = 0 or 1 the loss is linear.
        let mut before = 0.0;
        for (rank, b) in column.iter().enumerate() {
            let empirical = (b * (2.0 * rank as f64 - n) + total - 2.0 * before) / n;
            largest = f64::max(largest, b * b - b + 0.5 - empirical);
            before += b;
        }
    }
    largest.max(f64::sqrt(squared_offset))
}

fn distances(lab: &Lab) -> Outcome<Curves> {
    let between_samples = |rng: &mut Pcg64, dimension, size| {
        let mut sample = || {
            let mut point = || (0..dimension).map(|_| ratio(2 * rng.random_range(0..CELLS) + 1, 2 * CELLS)).collect();
            Distribution::uniform((0..size).map(|_| point()).collect()).map_err(Stop::broken)
        };
        let problem =
            DistanceProblem { first: sample()?, second: sample()?, ground: Ground::new(Norm::L2, Order::ONE) };
        Ok(problem.enclose(&Accuracy::FINITE)?.value.to_f64())
    };
    // At d = 3 the slope is both the noisiest and the nearest to the edge of its window.
    let repetitions = |dimension, size: usize| (4096 / size).max(16) * if dimension == 3 { 2 } else { 1 };
    let experiment = |lab: &Lab| {
        curves(lab, |dimension, size| lab.effort().pick(1, 5) * repetitions(dimension, size), between_samples)
    };
    Outcome::clone(&lab.shared("gao/root-n-radius: distances", experiment))
}

fn judged(curves: &Curves, rate: impl Fn(usize) -> Rate) -> Measurement {
    let fits = curves.iter().map(|curve| SlopeFit::of_estimates(curve)).collect_vec();
    let each = DIMENSIONS.iter().zip(&fits).zip(curves).map(|((&dimension, fit), curve)| {
        rate(dimension).judge(fit, Evidence::Statistical, curve.iter().map(|(_, estimate)| estimate.count).sum())
    });
    let slopes = DIMENSIONS.iter().zip(&fits).map(|(d, fit)| format!("{} at d = {d}", two_digits(fit.slope)));
    let summary = format!("The slopes are {}.", slopes.format(", "));
    Measurement { summary, ..each.reduce(Measurement::and).expect("there are dimensions") }
}

/// The radius of Corollary 4. Up to 512 draws it counts at most 5 shells, so `t = ln 50` will do.
fn printed_radius(dimension: usize, size: f64) -> f64 {
    let complexity = (dimension as f64 / 3.0).sqrt() + 1.0 + (2.0 * libm::log(2.0 * dimension as f64)).sqrt();
    (2.0 * (libm::log(50.0) / std::f64::consts::PI).sqrt() + 4.0 * complexity + 2.0 / complexity) / size.sqrt()
}

/// Compares a radius with the one that is needed, at every dimension and size.
fn covered(lab: &Lab, radius: impl Fn(usize, f64) -> f64) -> Measurement {
    let in_units = |(&dimension, curve): (&usize, Vec<(f64, Estimate)>)| {
        let scaled = |(size, needed): (f64, Estimate)| {
            let unit = lab.term("ρₙ", radius(dimension, size));
            (size, Estimate { mean: needed.mean / unit, error: needed.error / unit, ..needed })
        };
        curve.into_iter().map(scaled).collect()
    };
    let shares: Curves = DIMENSIONS.iter().zip(radii(lab)).map(in_units).collect();
    let estimates = || shares.iter().flatten().map(|(_, share)| share);
    let risk = FALSE_ALARM / estimates().count() as f64;
    let (lows, highs): (Vec<f64>, Vec<f64>) = estimates().map(|share| share.interval(risk)).unzip();
    let support = match [lows, highs].map(|ends| ends.iter().any(|end| *end > 1.0)) {
        [true, _] => Support::Against,
        [false, true] => Support::Unclear,
        [false, false] => Support::For,
    };
    let (least, most) = estimates().map(|share| share.mean).minmax().into_option().expect("there are dimensions");
    let summary = format!("The radius needed is from {} to {} times this one.", two_digits(least), two_digits(most));
    let level = Measurement::new(support, Evidence::Statistical, 0, summary).with_tightness(most);
    level.and(judged(&shares, |_| Rate::near(0.0, 0.1)))
}

fn plot(radii: &Curves, distances: &Curves) -> Plot {
    let panels = DIMENSIONS.iter().zip(radii).zip(distances).map(|((&dimension, radii), distances)| {
        let [upper, lower] = [distances, radii].map(|curve| SlopeFit::of_estimates(curve).slope);
        let title = format!("d = {dimension}: slopes {upper:.2} and {lower:.2}").replace('-', "−");
        let distances =
            distances.iter().map(|(size, estimate)| (*size, estimate.mean, estimate.mean / 2.0, estimate.mean));
        Panel::new(&title, Axis::log("sample size n"), Axis::log("radius"))
            .with(Mark::Measured, "to hold the true law (W₁)", distances)
            .with_slope("slope −1/d", -1.0 / dimension as f64)
            .with(Mark::Measured, "to bound the true loss", radii.iter().map(|(size, estimate)| (*size, estimate.mean)))
            .with_slope("slope −1/2", -0.5)
            .with(Mark::Line, "Corollary 4", radii.iter().map(|(size, _)| (*size, printed_radius(dimension, *size))))
    });
    let caption = "Samples are uniform on the unit cube of dimension d. One curve is the mean W₁ between two samples; \
                   the mean of W₁(Pₙ, P) lies in the band, down to half of it. The lowest is the radius at which, with \
                   probability 0.9, the robust loss bounds the true loss of every linear and absolute-deviation loss. \
                   The plain line is the radius that Corollary 4 gives for that class.";
    Plot::new("radius", "The radius that a Wasserstein ball needs", caption, panels)
}

/// The robust loss on the points of [`MOVES`].
fn robust_loss(factor: Ratio) -> ForAll {
    for_all(move |case| {
        let slope = case.number("tan(angle/2)", "[-1, 1]")?;
        let theta = [1 - slope.pow(2), 2 * &slope].map(|entry| entry / (1 + slope.pow(2)));
        let (kink, radius) = (case.number("b", "[-2, 2]")?, case.number("radius", "(0, 1]")?);
        let order = case.choice("p", &[Order::ONE, Order::of(2, 1)])?;
        let sample = case.distribution("sample", 1..=3, |case| case.vector("z", 2, "[0, 1]"))?;
        let moved = |(z, step): (&Point, Ratio)| z.iter().zip(&theta).map(|(z, theta)| z + theta * &step).collect();
        let support = sample.points().iter().cartesian_product([radius.clone(), -&radius]).map(moved).collect();
        let loss = |z: &Point| (&theta[0] * &z[0] + &theta[1] * &z[1] - &kink).abs();
        case.show("θ", theta.iter().format(", "));
        case.closed_form(MOVES);
        let predicted = sample.mean(loss) + &factor * &radius;
        let problem = FiniteProblem::tabulate(sample, support, loss, Ground::new(Norm::L2, order), radius);
        Ok(equal(case.optimum(&problem)?, predicted).named("the robust loss", "the empirical loss plus ρ"))
    })
    .instances(60)
}
