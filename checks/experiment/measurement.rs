//! Evidence from experiments. It can make a statement suspect, but never refute it.

use serde::Serialize;

use super::plot::Plot;
use crate::checks::verdict::{Evidence, Verdict};

/// What an experiment says of a statement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Support {
    /// It agrees, and could have disagreed.
    For,
    /// The statement said nothing at any size tried.
    Empty,
    /// It neither agrees nor disagrees.
    Unclear,
    /// It disagrees.
    Against,
}

impl From<Support> for Verdict {
    fn from(support: Support) -> Verdict {
        match support {
            Support::For => Verdict::Supported,
            Support::Empty => Verdict::Vacuous,
            Support::Unclear => Verdict::Undecided,
            Support::Against => Verdict::Suspect,
        }
    }
}

/// A measured exponent beside the predicted one.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Slope {
    /// The fitted slope on log-log axes.
    pub measured: f64,
    /// The lower end of its 95% confidence interval.
    pub low: f64,
    /// The upper end.
    pub high: f64,
    /// The slope that the statement predicts.
    pub predicted: f64,
}

/// The result of an experiment.
#[derive(Clone, Debug)]
pub struct Measurement {
    /// What it says of the statement.
    pub support: Support,
    /// How it was computed.
    pub evidence: Evidence,
    /// How many fits, samples or cases it rests on.
    pub instances: usize,
    /// What was measured, in a sentence or two with two-digit figures. It may hold `$…$` math.
    pub summary: String,
    /// The largest ratio of a measured quantity to its bound.
    pub tightness: Option<f64>,
    /// The fitted slope, for a rate.
    pub slope: Option<Slope>,
    /// Its plots. Those of a mutant are dropped.
    pub plots: Vec<Plot>,
}

impl Measurement {
    /// A result with no slope, tightness or plot.
    pub fn new(support: Support, evidence: Evidence, instances: usize, summary: impl Into<String>) -> Measurement {
        let summary = summary.into();
        Measurement { support, evidence, instances, summary, tightness: None, slope: None, plots: Vec::new() }
    }

    /// Adds a plot.
    pub fn with_plot(mut self, plot: Plot) -> Measurement {
        self.plots.push(plot);
        self
    }

    /// Records the largest ratio of a measured quantity to its bound.
    pub fn with_tightness(self, tightness: f64) -> Measurement {
        Measurement { tightness: Some(tightness), ..self }
    }

    /// Withdraws support, giving the reason, unless a guard against passing for the wrong reason holds.
    pub fn provided(mut self, holds: bool, otherwise: &str) -> Measurement {
        if !holds {
            self.support = self.support.max(Support::Unclear);
            self.summary = format!("{} {otherwise}", self.summary).trim().to_owned();
        }
        self
    }

    /// The evidence of two experiments for one statement: the graver one speaks for both.
    pub fn and(self, other: Measurement) -> Measurement {
        let slope = if other.support > self.support { other.slope.or(self.slope) } else { self.slope.or(other.slope) };
        Measurement {
            support: self.support.max(other.support),
            evidence: self.evidence.max(other.evidence),
            instances: self.instances + other.instances,
            summary: format!("{} {}", self.summary, other.summary).trim().to_owned(),
            tightness: self.tightness.into_iter().chain(other.tightness).reduce(f64::max),
            slope,
            plots: [self.plots, other.plots].concat(),
        }
    }
}
