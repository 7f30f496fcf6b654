//! Sampling experiments: the radius that a class needs, beside the one that an example gives.

use rand_pcg::Pcg64;
use rayon::prelude::*;

use crate::checks::prelude::*;
use crate::stats::Estimate;

const SIZES: [usize; 5] = [16, 64, 256, 1024, 4096];
/// How far the slope of the radius needed may be from the predicted one.
const TOLERANCE: f64 = 0.12;

/// A law and finitely many members of a class.
pub trait Population: Send + Sync + 'static {
    /// What the class is, in a few words.
    const NAME: &'static str;

    /// Draws the members.
    fn new(rng: &mut Pcg64) -> Self;

    /// The members' mean losses under the law.
    fn true_losses(&self) -> &[f64];

    /// Draws a point, and adds each member's loss and squared variation there to its sums.
    fn observe(&self, rng: &mut Pcg64, sums: &mut [[f64; 2]]);

    /// The example's radius at a sample size; none if a hypothesis fails there.
    fn radius(&self, size: usize) -> Option<f64>;
}

/// What an experiment is asked to confirm.
pub const RATE: &str = r"The radius that is needed falls like $n^{-1/2}$, and stays below the example's.";

/// Tests that the radius needed falls like a power of the sample size, on samples from a population.
pub fn experiment<P: Population>(power: f64) -> Check {
    measured(move |lab| {
        let runs = lab.shared(P::NAME, run::<P>);
        let needed: Vec<_> = runs.iter().map(|run| (run.size as f64, run.needed)).collect();
        let samples = runs.iter().map(|run| run.needed.count).sum();
        let rate = Rate::near(power, TOLERANCE).judge(&SlopeFit::of_estimates(&needed), Evidence::Statistical, samples);
        let share = runs.iter().filter_map(|run| Some(run.needed.mean / run.promised?)).fold(0.0, f64::max);
        let summary = format!("The radius needed is at most {} times the example's.", two_digits(share));
        let is_below = share > 0.0 && share < 1.0;
        Ok(Measurement { summary, ..rate }.provided(is_below, "So it is not below it.").with_plot(plot(&runs, P::NAME)))
    })
}

/// Adds the experiment as a remark on the example's radius, with its mutant.
pub fn with_rate<P: Population>(claim: Claim) -> Claim {
    claim.remark("rate", RATE, experiment::<P>(-0.5)).mutant("a radius of order 1/n", experiment::<P>(-1.0))
}

/// The repetitions at one sample size.
struct Run {
    size: usize,
    /// The least radius at which the penalty alone covers every gap.
    needed: Estimate,
    promised: Option<f64>,
}

fn run<P: Population>(lab: &Lab) -> Vec<Run> {
    let (population, repetitions) = (P::new(&mut lab.rng(0)), lab.effort().pick(64, 640));
    let needed = |size: usize, repetition: usize| {
        let mut rng = lab.rng((size * repetitions + repetition) as u64);
        let mut sums = vec![[0.0; 2]; population.true_losses().len()];
        (0..size).for_each(|_| population.observe(&mut rng, &mut sums));
        let members = population.true_losses().iter().zip(sums);
        members
            .map(|(truth, [loss, square])| (truth - loss / size as f64) / (square / size as f64).sqrt())
            .fold(0.0, f64::max)
    };
    let at = |size: usize| {
        let radii: Vec<f64> = (0..repetitions).into_par_iter().map(|repetition| needed(size, repetition)).collect();
        Run { size, needed: Estimate::of(&radii), promised: population.radius(size) }
    };
    SIZES.map(at).into()
}

fn plot(runs: &[Run], name: &str) -> Plot {
    let promised = runs.iter().filter_map(|run| Some((run.size as f64, run.promised?)));
    let needed = runs.iter().map(|run| {
        let (low, high) = run.needed.interval(0.05);
        (run.size as f64, run.needed.mean, low, high)
    });
    let panel = Panel::new("", Axis::log("sample size n"), Axis::log("radius"))
        .with(Mark::Line, "radius of the example", promised)
        .with(Mark::Measured, "radius needed", needed)
        .with_slope("slope −1/2", -0.5);
    let caption = "The radius needed is the largest ratio of a member's gap to its variation: its mean over the \
                   samples, with a 95% interval. The example's radius is drawn where its hypotheses hold.";
    Plot::new("radius", &format!("The radius for {name}"), caption, [panel])
}
