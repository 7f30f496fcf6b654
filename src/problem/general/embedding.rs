//! Finitely many points, placed so that a plain norm gives their scaled and priced distances exactly.
//!
//! A label of price κ becomes the vector e with the entries κ·1{y = l}, one for each of its values l. Two such vectors
//! are 2κ apart in l1, so they are halved and appended. In the max norm they are κ apart, and the largest of
//! |Δx_j ± Δe_l| is ‖Δx‖ + ‖Δe‖. No Euclidean space holds the distance ‖Δx‖₂ + κ·1{y ≠ y′}.

use itertools::Itertools;

use super::Metric;
use crate::number::Ratio;
use crate::problem::{Distribution, Ground, Norm, Point};

/// The most coordinates that labels may be spread over.
const MAX_COORDINATES: usize = 1000;

/// A map of some points under which a [`Metric`] is a plain ground cost.
#[derive(Clone, Debug)]
pub struct Embedding {
    /// The cost between the images.
    pub ground: Ground,
    metric: Metric,
    /// The fixed coordinates, which come first in an image if a label is priced, and those that are in the norm.
    fixed: Vec<usize>,
    moving: Vec<usize>,
    /// The values of each priced label.
    labels: Vec<Vec<Ratio>>,
}

impl Embedding {
    /// The embedding of some points of one dimension, or the reason why there is none.
    pub fn new<'a>(
        metric: &Metric,
        ground: &Ground,
        points: impl Iterator<Item = &'a Point> + Clone,
    ) -> Result<Embedding, String> {
        let dimension = points.clone().map(Vec::len).all_equal_value().map_err(|_| "the points differ in dimension")?;
        metric.validate(ground, dimension)?;
        let (fixed, moving): (Vec<_>, Vec<_>) =
            (0..dimension).filter(|&axis| !metric.is_priced(axis)).partition(|axis| ground.fixed.contains(axis));
        let values = |(axis, _): &(usize, Ratio)| points.clone().map(|point| &point[*axis]).unique().cloned().collect();
        let labels: Vec<Vec<Ratio>> = metric.prices.iter().map(values).collect();
        let mut ground = ground.clone();
        if !labels.is_empty() {
            ground.fixed = (0..fixed.len()).collect();
            ground.norm = if moving.len() < 2 { Norm::L1 } else { ground.norm };
            let spread = |count: usize, values: &Vec<Ratio>| match ground.norm {
                Norm::L1 => count + values.len(),
                _ => count.saturating_mul(2 * values.len()),
            };
            if ground.norm == Norm::L2 {
                return Err(
                    "between listed points, a price needs the norm l1 or max, or one other moving coordinate".into()
                );
            } else if labels.iter().fold(moving.len(), spread) > MAX_COORDINATES {
                return Err(format!(
                    "the priced labels have so many values that they need over {MAX_COORDINATES} coordinates"
                ));
            }
        }
        Ok(Embedding { ground, metric: metric.clone(), fixed, moving, labels })
    }

    /// The image of one of the points.
    pub fn point(&self, point: &[Ratio]) -> Point {
        let scaled = self.metric.scaled(point);
        if self.labels.is_empty() {
            return scaled;
        }
        let mut image = self.moving.iter().map(|&axis| scaled[axis].clone()).collect_vec();
        for ((axis, price), values) in self.metric.prices.iter().zip(&self.labels) {
            let entries = values.iter().map(|value| price * i64::from(*value == point[*axis]));
            image = match self.ground.norm {
                Norm::L1 => image.into_iter().chain(entries.map(|entry| entry / 2)).collect(),
                _ => entries.cartesian_product(&image).flat_map(|(entry, x)| [x + &entry, x - entry]).collect(),
            };
        }
        self.fixed.iter().map(|&axis| point[axis].clone()).chain(image).collect()
    }

    /// The image of a distribution on the points, with its atoms in the same order.
    pub fn distribution(&self, law: Distribution) -> Distribution {
        if self.metric == Metric::default() {
            return law;
        }
        let points = law.points().iter().map(|point| self.point(point)).collect();
        Distribution::new(points, law.weights().to_vec()).expect("the images have one dimension")
    }
}
