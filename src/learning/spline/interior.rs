//! A primal-dual interior point method for a risk, a price on slopes and a budget on the network's norm.
//!
//! Each absolute value `|z|` has a bound `u`, with the slacks `u - z` and `u + z`. The bounds are eliminated from each
//! Newton system, which leaves one equation for each coefficient of the spline.

use super::row::{Row, dot};
use super::uniform::Spline;

const MAX_STEPS: usize = 80;
/// The first bound on each slope.
const FIRST_BOUND: f64 = 0.25;

/// A symmetric system `A s = b`, of which the upper triangle is kept.
pub(super) struct System {
    matrix: Vec<f64>,
    right: Vec<f64>,
}

impl System {
    fn zero(size: usize) -> System {
        System { matrix: vec![0.0; size * size], right: vec![0.0; size] }
    }

    /// Adds `curvature · v vᵀ` to `A` and `pull · v` to `b`.
    pub fn add(&mut self, row: &Row, curvature: f64, pull: f64) {
        self.add_from(row.first, &row.entries, curvature, pull);
    }

    fn add_from(&mut self, first: usize, entries: &[f64], curvature: f64, pull: f64) {
        let (matrix, right) = (self.matrix.as_mut_slice(), self.right.as_mut_slice());
        let (size, end) = (right.len(), right.len().min(first + entries.len()));
        right[first..].iter_mut().zip(entries).for_each(|(sum, entry)| *sum += pull * entry);
        for i in first..end {
            let factor = curvature * entries[i - first];
            for j in i..end {
                matrix[i * size + j] += factor * entries[j - first];
            }
        }
    }

    /// The solution, unless rounding has made the matrix indefinite.
    fn solve(mut self) -> Option<Vec<f64>> {
        let (matrix, right) = (self.matrix.as_mut_slice(), self.right.as_mut_slice());
        let size = right.len();
        for i in 0..size {
            let pivot = Some(matrix[i * size + i]).filter(|pivot| *pivot > 0.0)?;
            for j in i + 1..size {
                let factor = matrix[i * size + j] / pivot;
                right[j] -= factor * right[i];
                for k in j..size {
                    matrix[j * size + k] -= factor * matrix[i * size + k];
                }
            }
        }
        for i in (0..size).rev() {
            right[i] /= matrix[i * size + i];
            for j in 0..i {
                right[j] -= matrix[j * size + i] * right[i];
            }
        }
        right.iter().all(|entry| entry.is_finite()).then_some(self.right)
    }
}

/// What the slopes cost.
pub(super) enum Prices {
    /// This much for each unit of the largest.
    Steepest(f64),
    /// For each slope, the first two derivatives of the objective in its bound.
    Each(Vec<[f64; 2]>),
}

/// An inequality, with its slack, its multiplier, and their product at the start.
#[derive(Clone, Copy)]
struct Inequality {
    slack: f64,
    multiplier: f64,
    scale: f64,
}

impl Inequality {
    fn new(slack: f64, multiplier: f64) -> Inequality {
        Inequality { slack, multiplier, scale: slack * multiplier }
    }

    /// The `b` and `d` for which a step that changes the slack by `s` makes the multiplier `b - d s`. It aims at a
    /// product of `target` times the first.
    fn linearized(&self, target: f64) -> (f64, f64) {
        (target * self.scale / self.slack, self.multiplier / self.slack)
    }
}

/// The two inequalities of an absolute value, linearized. Their multipliers will sum to
/// `total - stiffness Δu - tilt Δz`, and differ by `excess + tilt Δu + stiffness Δz`.
struct Pair {
    total: f64,
    excess: f64,
    stiffness: f64,
    tilt: f64,
    /// `stiffness² - tilt²`, without the cancellation.
    determinant: f64,
}

impl Pair {
    fn new(pair: &[Inequality], target: f64) -> Pair {
        let ((b, d), (c, e)) = (pair[0].linearized(target), pair[1].linearized(target));
        Pair { total: b + c, excess: b - c, stiffness: d + e, tilt: e - d, determinant: 4.0 * d * e }
    }

    /// Eliminates a bound of its own, in which the objective has these derivatives.
    fn eliminate(&self, row: &Row, [price, bend]: [f64; 2], system: &mut System) {
        let stiffness = self.stiffness + bend;
        let curvature = (self.determinant + self.stiffness * bend) / stiffness;
        system.add(row, curvature, -self.excess - self.tilt * (self.total - price) / stiffness);
    }

    /// The change of that bound, given that of its argument.
    fn rise(&self, change: f64, [price, bend]: [f64; 2]) -> f64 {
        (self.total - price - self.tilt * change) / (self.stiffness + bend)
    }
}

/// A convex program in the coefficients of a spline.
pub(super) struct Program<'a> {
    /// Any spline on the cells.
    pub space: &'a Spline,
    /// The bound on the network's norm.
    pub budget: f64,
    /// The slopes that have a price.
    pub slopes: Vec<Row>,
    /// About how much the objective can fall.
    pub scale: f64,
}

impl Program<'_> {
    /// Minimizes an objective until about `tolerance` is left, or rounding stops it. Given a function and the bounds on
    /// its slopes, `objective` adds its Newton system and returns the prices.
    ///
    /// Returns the minimizer, which is within the budget, and the multipliers of each slope and of its negative.
    pub fn minimize(
        &self,
        tolerance: f64,
        objective: impl Fn(&Spline, &[f64], &mut System) -> Prices,
    ) -> (Spline, Vec<[f64; 2]>) {
        let mut function = self.space.with_coefficients(Vec::new());
        let (size, order) = (function.coefficients().len(), function.degree().order() as f64);
        let units: Vec<Row> = function.units().iter().map(|unit| unit.outer).collect();
        // The budget comes first, then a pair for each unit, then one for each slope.
        let (room, price) = (self.budget / order / 2.0, self.scale * order / self.budget);
        let mut inequalities = vec![Inequality::new(room, price)];
        inequalities.resize(1 + 2 * size, Inequality::new(room / size as f64, price / 2.0));
        let mut bounds = vec![FIRST_BOUND; self.slopes.len()];
        let of_slopes = match objective(&function, &bounds, &mut System::zero(size)) {
            // Under a low price the bound starts high. Its barrier would otherwise be too weak to steer the steps.
            Prices::Steepest(price) => {
                let multiplier = price / (2 * bounds.len()) as f64;
                vec![Inequality::new(FIRST_BOUND.max(inequalities[1].scale / multiplier), multiplier); bounds.len()]
            }
            Prices::Each(prices) => {
                prices.iter().map(|it| Inequality::new(FIRST_BOUND, it[0].max(1e-100) / 2.0)).collect()
            }
        };
        inequalities.extend(of_slopes.into_iter().flat_map(|inequality| [inequality; 2]));

        // Each step removes its length's share of the gradient that the multipliers leave unbalanced.
        let (mut length, mut imbalance) = (0.5_f64, self.budget);
        for _ in 0..MAX_STEPS {
            let products = inequalities.iter().map(|it| (it.slack * it.multiplier, it.scale));
            let (gap, progress) = products.fold((0.0, 0.0), |sums, (gap, scale)| (sums.0 + gap, sums.1 + gap / scale));
            if gap.max(imbalance) <= tolerance {
                break;
            }
            let target = progress / inequalities.len() as f64 * (1.0 - length).max(0.2).powi(2);
            let mut system = System::zero(size);
            let prices = objective(&function, &bounds, &mut system);
            let Some((step, slacks)) = self.newton(&units, &inequalities, target, &prices, system) else { break };
            let changes = inequalities.iter().zip(slacks).map(|(inequality, slack)| {
                let (b, d) = inequality.linearized(target);
                (slack, b - d * slack - inequality.multiplier)
            });
            let changes: Vec<(f64, f64)> = changes.collect();
            let falls = inequalities.iter().zip(&changes).map(|(it, (s, m))| (-s / it.slack).max(-m / it.multiplier));
            length = 0.95 / falls.fold(0.95, f64::max);
            imbalance *= 1.0 - length;
            for (inequality, (slack, multiplier)) in inequalities.iter_mut().zip(changes) {
                inequality.slack += length * slack;
                inequality.multiplier += length * multiplier;
            }
            let moved = function.coefficients().iter().zip(step).map(|(old, step)| old + length * step);
            function = function.with_coefficients(moved.collect());
            bounds = inequalities[1 + 2 * size..].chunks(2).map(|pair| pair[0].slack.midpoint(pair[1].slack)).collect();
        }
        (function, inequalities[1 + 2 * size..].chunks(2).map(|it| [it[0].multiplier, it[1].multiplier]).collect())
    }

    /// The Newton step in the coefficients, and in each slack.
    fn newton(
        &self,
        units: &[Row],
        inequalities: &[Inequality],
        target: f64,
        prices: &Prices,
        mut system: System,
    ) -> Option<(Vec<f64>, Vec<f64>)> {
        let pairs: Vec<Pair> = inequalities[1..].chunks(2).map(|pair| Pair::new(pair, target)).collect();
        let (of_units, of_slopes) = pairs.split_at(units.len());
        // The budget's new multiplier is `(level - normal · step) / give`.
        let (b, d) = inequalities[0].linearized(target);
        let (mut level, mut give, mut normal) = (b / d, 1.0 / d, vec![0.0; units.len()]);
        for (row, pair) in units.iter().zip(of_units) {
            pair.eliminate(row, [0.0; 2], &mut system);
            row.add_to(&mut normal, pair.tilt / pair.stiffness);
            (level, give) = (level + pair.total / pair.stiffness, give + 1.0 / pair.stiffness);
        }
        system.add_from(0, &normal, 1.0 / give, level / give);
        // A bound that all slopes share changes by `(surplus - tilts · step) / stiffness`.
        let (mut surplus, mut stiffness, mut tilts) = (0.0, 0.0, vec![0.0; units.len()]);
        match prices {
            Prices::Each(prices) => {
                for ((row, pair), &price) in self.slopes.iter().zip(of_slopes).zip(prices) {
                    pair.eliminate(row, price, &mut system);
                }
            }
            Prices::Steepest(price) => {
                surplus = -price;
                for (row, pair) in self.slopes.iter().zip(of_slopes) {
                    system.add(row, pair.stiffness, -pair.excess);
                    row.add_to(&mut tilts, pair.tilt);
                    (surplus, stiffness) = (surplus + pair.total, stiffness + pair.stiffness);
                }
                system.add_from(0, &tilts, -1.0 / stiffness, -surplus / stiffness);
            }
        }
        let step = system.solve()?;
        let (multiplier, shared) = ((level - dot(&normal, &step)) / give, (surplus - dot(&tilts, &step)) / stiffness);
        let mut slacks = vec![0.0];
        for (row, pair) in units.iter().zip(of_units) {
            let change = row.times(&step);
            let rise = pair.rise(change, [multiplier, 0.0]);
            slacks[0] -= rise;
            slacks.extend([rise - change, rise + change]);
        }
        for (index, (row, pair)) in self.slopes.iter().zip(of_slopes).enumerate() {
            let change = row.times(&step);
            let rise = if let Prices::Each(prices) = prices { pair.rise(change, prices[index]) } else { shared };
            slacks.extend([rise - change, rise + change]);
        }
        Some((step, slacks))
    }
}
