//! Sampling experiments: how often a guarantee fails on a class, and the radius that would just have sufficed.

use rand_pcg::Pcg64;
use rayon::prelude::*;

use crate::checks::FALSE_ALARM;
use crate::checks::prelude::*;
use crate::stats::Estimate;
use crate::stats::tails::clopper_pearson;
use crate::theorems::gao::localization::guarantee::Guarantee;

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

    /// The guarantee at a sample size, with its level `t`; none if a hypothesis fails there.
    fn guarantee(&self, size: usize) -> Option<(Guarantee, Ratio)>;
}

/// What an experiment is asked to confirm.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Prediction {
    /// The guarantee holds, and the radius needed falls like `n^(−1/2)`.
    Guarantee,
    /// The guarantee's remainder suffices alone.
    NoRadius,
    /// The radius needed falls like `1/n`.
    FasterRadius,
}

/// Adds the two mutants of an experiment.
pub fn with_mutants<P: Population>(claim: Claim) -> Claim {
    claim
        .mutant("no radius", experiment::<P>(Prediction::NoRadius))
        .mutant("a radius of order 1/n", experiment::<P>(Prediction::FasterRadius))
}

/// Tests a prediction on samples from a population.
pub fn experiment<P: Population>(prediction: Prediction) -> Check {
    measured(move |lab| {
        let runs = lab.shared(P::NAME, run::<P>);
        Ok(match prediction {
            Prediction::Guarantee => rate(&runs, -0.5).and(coverage(lab, &runs, 1.0)).with_plot(plot(&runs, P::NAME)),
            Prediction::NoRadius => Measurement { tightness: None, ..coverage(lab, &runs, 0.0) },
            Prediction::FasterRadius => rate(&runs, -1.0),
        })
    })
}

/// The repetitions at one sample size.
struct Run {
    size: usize,
    /// For each sample, each member's gap and variation.
    samples: Vec<Vec<(f64, f64)>>,
    /// The guarantee, with the probability of failure that it allows.
    guarantee: Option<(Guarantee, f64)>,
}

impl Run {
    /// The least radius at which the penalty alone covers every gap.
    fn needed(&self) -> Estimate {
        let largest =
            |sample: &Vec<(f64, f64)>| sample.iter().map(|(gap, variation)| gap / variation).fold(0.0, f64::max);
        Estimate::of(&self.samples.iter().map(largest).collect::<Vec<_>>())
    }

    /// On each sample, the largest ratio of a gap to its bound.
    fn ratios(&self, radius: f64, remainder: f64) -> Vec<f64> {
        let ratio = |(gap, variation): &(f64, f64)| gap / (radius * variation + remainder);
        self.samples.iter().map(|sample| sample.iter().map(ratio).fold(0.0, f64::max)).collect()
    }
}

fn run<P: Population>(lab: &Lab) -> Vec<Run> {
    let (population, repetitions) = (P::new(&mut lab.rng(0)), lab.effort().pick(64, 640));
    let sample = |size: usize, repetition: usize| {
        let mut rng = lab.rng((size * repetitions + repetition) as u64);
        let mut sums = vec![[0.0; 2]; population.true_losses().len()];
        (0..size).for_each(|_| population.observe(&mut rng, &mut sums));
        let members = population.true_losses().iter().zip(sums);
        members.map(|(truth, [loss, square])| (truth - loss / size as f64, (square / size as f64).sqrt())).collect()
    };
    let at = |size: usize| Run {
        size,
        samples: (0..repetitions).into_par_iter().map(|repetition| sample(size, repetition)).collect(),
        guarantee: population.guarantee(size).map(|(guarantee, level)| {
            let allowed = guarantee.events.probability(&level).to_f64();
            (guarantee, allowed)
        }),
    };
    SIZES.map(at).into()
}

fn rate(runs: &[Run], predicted: f64) -> Measurement {
    let needed: Vec<_> = runs.iter().map(|run| (run.size as f64, run.needed())).collect();
    Rate::near(predicted, TOLERANCE).judge(&SlopeFit::of_estimates(&needed), Evidence::Statistical, 0)
}

/// Compares the share of failures at each size with the chance allowed, by Clopper–Pearson bounds.
///
/// The guarantee's radius is multiplied by `scale`.
fn coverage(lab: &Lab, runs: &[Run], scale: f64) -> Measurement {
    let (mut supports, mut ratios) = (Vec::new(), Vec::new());
    for run in runs {
        let Some((guarantee, allowed)) = run.guarantee.as_ref().filter(|(_, allowed)| *allowed < 1.0) else { continue };
        let radius: f64 = guarantee.slope_terms().map(|(name, value)| lab.term(&name, value.to_f64())).sum();
        let remainder = guarantee.remainder.iter().map(|(name, value)| lab.term(name, value.to_f64())).sum();
        let allowed = lab.term(&guarantee.events.name(), *allowed);
        let here = run.ratios(scale * radius, remainder);
        let failures = here.iter().filter(|ratio| **ratio > 1.0).count();
        let chance = |risk| clopper_pearson(failures, here.len(), risk).to_f64_bounds();
        supports.push(match (chance(FALSE_ALARM / runs.len() as f64).0, chance(0.05).1) {
            (least, _) if least > allowed => Support::Against,
            (_, most) if most <= allowed => Support::For,
            _ => Support::Unclear,
        });
        ratios.extend(here);
    }
    let failures = ratios.iter().filter(|ratio| **ratio > 1.0).count();
    let summary = format!(
        "The bound failed on {failures} of {} samples, at the {} sizes up to {} where it applies.",
        ratios.len(),
        supports.len(),
        SIZES[SIZES.len() - 1]
    );
    let support = supports.into_iter().max().unwrap_or(Support::Empty);
    Measurement::new(support, Evidence::Statistical, ratios.len(), summary)
        .with_tightness(ratios.into_iter().fold(0.0, f64::max))
}

fn plot(runs: &[Run], name: &str) -> Plot {
    let promised = runs.iter().filter_map(|run| Some((run.size as f64, run.guarantee.as_ref()?.0.radius().to_f64())));
    let needed = runs.iter().map(|run| {
        let (needed, size) = (run.needed(), run.size as f64);
        let (low, high) = needed.interval(0.05);
        (size, needed.mean, low, high)
    });
    let panel = Panel::new("", Axis::log("sample size n"), Axis::log("radius"))
        .with(Mark::Line, "radius of the guarantee", promised)
        .with(Mark::Measured, "radius needed", needed)
        .with_slope("slope −1/2", -0.5);
    let caption = "The radius needed is the largest ratio of a member's gap to its variation: its mean over the \
                   samples, with a 95% interval. The guarantee, drawn where its hypotheses hold, is the printed one \
                   for classifiers and the repaired one for the other classes.";
    Plot::new("radius", &format!("The radius for {name}"), caption, [panel])
}
