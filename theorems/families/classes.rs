//! Finite classes of functions under finite laws, where every sample and every sign is enumerated.

use itertools::Itertools;

use super::tables::Table;
use crate::checks::prelude::*;
use crate::stats::rademacher;
use crate::stats::tails::{Multinomial, exceeds};

/// Some functions, by their values at the points of a law. The gap of a member `f` is `E f − E_n f`.
#[derive(Clone, Debug)]
pub struct ClassTable {
    pub law: Distribution,
    pub norm: Norm,
    /// One row of values for each member.
    pub rows: Vec<Vec<Ratio>>,
    /// The sample size.
    pub size: usize,
}

impl ClassTable {
    /// Shows each member in a counterexample.
    pub fn show_members(&self, case: &mut Case) {
        let members =
            self.rows.iter().format_with(", ", |row, write| write(&format_args!("({})", row.iter().format(", "))));
        case.show("the members, by their values at the points", members);
    }

    /// Changes each value, given the number of its member.
    pub fn map(&self, change: impl Fn(usize, &Ratio) -> Ratio) -> ClassTable {
        let rows = self.rows.iter().enumerate();
        let rows = rows.map(|(member, row)| row.iter().map(|value| change(member, value)).collect()).collect();
        ClassTable { rows, ..self.clone() }
    }

    /// Each member as a loss at order 1, on the space of the law's points.
    pub fn members(&self) -> impl Iterator<Item = Table> {
        self.rows.iter().map(|row| Table {
            sample: self.law.clone(),
            points: self.law.points().to_vec(),
            losses: row.clone(),
            ground: Ground::new(self.norm, Order::ONE),
        })
    }

    /// The Lipschitz norm of each member on those points.
    pub fn lipschitz_norms(&self) -> Vec<Real> {
        self.members().map(|member| member.steepest(member.points.len())).collect()
    }

    /// The law of the counts of the points in a sample.
    pub fn sample(&self) -> Multinomial {
        Multinomial::new(self.size, self.law.weights())
    }

    /// The mean of each member under the law.
    pub fn true_means(&self) -> Vec<Ratio> {
        let mean = |row: &Vec<Ratio>| row.iter().zip(self.law.weights()).map(|(value, weight)| value * weight).sum();
        self.rows.iter().map(mean).collect()
    }

    /// The mean of each member on a sample with these counts.
    pub fn sample_means(&self, counts: &[usize]) -> impl Iterator<Item = Ratio> {
        self.rows.iter().map(move |row| {
            let drawn = row.iter().zip(counts).filter(|(_, count)| **count > 0);
            drawn.map(|(value, count)| value * *count as i64).sum::<Ratio>() / self.size as i64
        })
    }

    /// The Rademacher average over all samples.
    pub fn average(&self) -> Real {
        rademacher::expected(self.law.weights(), self.size, |net| rademacher::largest_sum(&self.rows, net))
    }

    /// The probability that the gap of some member exceeds what is allowed for it.
    pub fn failure(&self, allowed: impl IntoIterator<Item = Real>) -> Real {
        let floors = self.true_means().into_iter().zip(allowed).map(|(mean, allowed)| mean - allowed).collect_vec();
        self.sample().probability(|counts| {
            any_of(self.sample_means(counts).zip(&floors).map(|(seen, floor)| exceeds(floor, &seen.into())))
        })
    }

    /// The size of a greedy cover by members, given when two are near by their absolute differences at the points.
    pub fn cover(&self, near: impl Fn(&[Ratio]) -> bool) -> usize {
        let mut centers: Vec<&Vec<Ratio>> = Vec::new();
        for row in &self.rows {
            let differences = |center: &[Ratio]| row.iter().zip(center).map(|(f, g)| (f - g).abs()).collect_vec();
            if !centers.iter().any(|center| near(&differences(center))) {
                centers.push(row);
            }
        }
        centers.len()
    }
}

/// Whether one of some events occurs, where each may be uncertain.
pub fn any_of(events: impl Iterator<Item = Option<bool>>) -> Option<bool> {
    let events = events.collect_vec();
    if events.contains(&Some(true)) { Some(true) } else { (!events.contains(&None)).then_some(false) }
}
