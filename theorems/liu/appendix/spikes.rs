//! The critical radius of ReLU networks that are a few narrow spikes, placed anywhere.
//!
//! `X` is uniform on `N` grid points. If `z` holds the standardized sums of the signs at the `k` points where they are
//! largest, the best `k` spikes of norm `r` correlate with the signs by `r ‖z‖/√n`. So `r_n = 64 M E‖z‖/√n`, as long
//! as those spikes are within the level `M` and the budget `K`.

use std::f64::consts::SQRT_2;

use itertools::Itertools;
use rand::RngExt;
use rand_distr::{Binomial, Exp1};
use statrs::function::erf::erfc_inv;

use crate::checks::prelude::*;
use crate::learning::network::Network;
use crate::stats::Estimate;

pub const REPETITIONS: usize = 100;

/// A class of networks, and a number of draws.
#[derive(Clone, Copy, Debug)]
pub struct Spikes {
    pub count: usize,
    /// `N` is 2 to this power.
    pub point_bits: i64,
    /// `n` is 2 to this power.
    pub draw_bits: i64,
    /// `M` is 2 to this power.
    pub level_bits: i64,
}

impl Spikes {
    /// `S`: three units for each spike, each with a weight and a bias.
    pub fn size(&self) -> usize {
        6 * self.count
    }

    /// `K`, which allows every spike the full height.
    pub fn budget(&self) -> Ratio {
        Ratio::from(2).pow(self.point_bits + self.level_bits) * (12 * self.count as i64)
    }

    pub fn draws(&self) -> f64 {
        libm::exp2(self.draw_bits as f64)
    }

    pub fn level(&self) -> f64 {
        libm::exp2(self.level_bits as f64)
    }

    /// `log(K n)`.
    pub fn logarithm(&self) -> f64 {
        libm::log(self.budget().to_f64()) + libm::log(self.draws())
    }

    /// Samples of which `r_n` is the mean, once the best network on one of them is found to be in the class.
    pub fn radii(&self, lab: &Lab) -> Outcome<Vec<f64>> {
        let length = |sums: &[f64]| sums.iter().map(|sum| sum * sum).sum::<f64>().sqrt();
        let samples: Vec<_> = (0..REPETITIONS).map(|run| self.largest_sums(&mut lab.rng(run as u64))).try_collect()?;
        let radii = samples.iter().map(|sums| 64.0 * self.level() * length(sums) / self.draws().sqrt()).collect_vec();
        let scale = Estimate::of(&radii).mean * libm::exp2(self.point_bits as f64 / 2.0);
        let heights = |sums: &[f64]| sums.iter().map(|sum| scale * sum / length(sums)).collect_vec();
        let is_low = samples.iter().flat_map(|sums| heights(sums)).all(|height| height <= self.level());
        match is_low && self.has_network(&heights(&samples[0]))? {
            true => Ok(radii),
            false => Err(Stop::broken("the best spikes are outside the class")),
        }
    }

    /// The sizes of the largest standardized sums: drawn point by point if those are few, and else as normal extremes.
    fn largest_sums(&self, rng: &mut impl RngExt) -> Outcome<Vec<f64>> {
        let points = libm::exp2(self.point_bits as f64);
        if self.point_bits > 8 {
            let arrivals = (0..self.count).scan(0.0, |time, _| {
                *time += rng.sample::<f64, _>(Exp1);
                Some(*time)
            });
            return Ok(arrivals.map(|time| SQRT_2 * erfc_inv(time / points)).collect());
        }
        let mut draw = |trials, chance| Binomial::new(trials, chance).map(|law| rng.sample(law)).map_err(Stop::broken);
        let (mut sums, mut left) = (Vec::new(), 1 << self.draw_bits);
        for remaining in (1..=1 << self.point_bits).rev() {
            let count = draw(left, 1.0 / f64::from(remaining))?;
            left -= count;
            sums.push((2.0 * draw(count, 0.5)? as f64 - count as f64).abs() * (points / self.draws()).sqrt());
        }
        Ok(sums.into_iter().k_largest_by(self.count, f64::total_cmp).collect())
    }

    /// Whether a network of the class has these heights at the last grid points, where they cost most, and 0 before.
    fn has_network(&self, heights: &[f64]) -> Outcome<bool> {
        let heights = heights.iter().filter_map(|height| Ratio::from_f64(*height)).collect_vec();
        let step = Ratio::from(2).pow(-self.point_bits);
        let point = |from_end: i64| 1 - &step * from_end;
        let units = heights.iter().zip(0..).flat_map(|(height, place)| {
            [(1, 1), (0, -2), (-1, 1)]
                .map(|(shift, weight)| (vec![Ratio::ONE], -point(place + shift), weight * height / &step))
        });
        let network = Network::shallow(1, units).map_err(Stop::broken)?;
        let mut values = heights.iter().chain([&Ratio::ZERO]).cloned().collect_vec().into_iter().zip(0..);
        let fits = values.all(|(height, place)| network.value(&[point(place)]) == height);
        Ok(fits && network.size() <= self.size() && network.kappa() <= self.budget())
    }
}
