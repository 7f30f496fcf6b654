//! Suprema over the matrices with orthonormal rows, in one or two dimensions.

use itertools::Itertools;

use crate::checks::prelude::*;
use crate::number::Interval;
use crate::stats::rademacher;
use crate::theorems::families::tables::listed;

/// The circle is covered by this many arcs.
const ARCS: u32 = 64;

/// A finite law of inputs, and all the matrices `W` with `rows` orthonormal rows.
pub struct Layer {
    pub law: Distribution,
    pub rows: usize,
    pub size: usize,
}

impl Layer {
    /// Reads the law, the number of rows and the sample size.
    pub fn read(case: &mut Case) -> Outcome<Layer> {
        let dimension = case.integer("d", 1..=2)?;
        let law = case.distribution("law", 1..=2, |case| case.vector("x", dimension, "[-4, 4]"))?;
        case.assume("x is not always 0", law.points().iter().flatten().any(|x| !x.is_zero()))?;
        case.show("the law of x", listed(law.points(), law.weights()));
        Ok(Layer { law, rows: case.integer("rows", 1..=dimension)?, size: case.integer("n", 1..=4)? })
    }

    /// `√(E ‖x‖²/n)`.
    pub fn scale(&self) -> Real {
        (self.law.mean(|x| x.iter().map(|x| x.pow(2)).sum::<Ratio>()) / self.size as i64).sqrt()
    }

    /// Encloses `E sup_W total(Σ σ_i features(W x_i)) / n`.
    pub fn average(&self, features: impl Fn(&[Interval]) -> Vec<Interval>, total: fn(&[Interval]) -> Interval) -> Real {
        let at = |matrix: &Vec<Vec<Interval>>, x: &Point| {
            let entry = |row: &Vec<Interval>| row.iter().zip(x).map(|(w, x)| *w * Interval::from(x)).sum();
            features(&matrix.iter().map(entry).collect_vec())
        };
        let cells = self.cells();
        let cells = cells.iter().map(|cell| self.law.points().iter().map(|x| at(cell, x)).collect_vec()).collect_vec();
        rademacher::expected(self.law.weights(), self.size, |net| {
            let on_cell = |values: &Vec<Vec<Interval>>| {
                let sum = |k: usize| values.iter().zip(net).map(|(value, count)| value[k] * *count as f64).sum();
                total(&(0..values[0].len()).map(sum).collect_vec())
            };
            cells.iter().map(on_cell).reduce(Interval::max).unwrap_or(Interval::UNDEFINED)
        })
    }

    /// Boxes that cover the matrices, each of which holds one.
    fn cells(&self) -> Vec<Vec<Vec<Interval>>> {
        if self.law.dimension() == 1 {
            return vec![vec![vec![Interval::ONE]], vec![vec![-Interval::ONE]]];
        }
        let on_arc = |arc: u32| {
            let angle = Interval::new(arc.into(), (arc + 1).into()) * Interval::PI * (2.0 / f64::from(ARCS));
            let (cos, sin) = (angle.cos(), angle.sin());
            match self.rows {
                1 => vec![vec![vec![cos, sin]]],
                _ => vec![vec![vec![cos, sin], vec![-sin, cos]], vec![vec![cos, sin], vec![sin, -cos]]],
            }
        };
        (0..ARCS).flat_map(on_arc).collect()
    }
}

/// The Euclidean length.
pub fn length(vector: &[Interval]) -> Interval {
    vector.iter().map(|entry| entry.square()).sum::<Interval>().max(Interval::ZERO).sqrt()
}
