//! Seeded problems that favour ties, long decimals and extreme scales.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use wasserproof::number::{Ratio, Real, ratio};
use wasserproof::problem::finite::FiniteProblem;
use wasserproof::transport::{Distribution, Ground, Norm, Order, Point};

pub const ORDERS: [&str; 10] = ["1", "1", "1", "2", "2", "3", "8", "3/2", "7/5", "inf"];

pub struct Instances(Pcg64);

fn ten_to(exponent: i64) -> Ratio {
    Ratio::from(10).pow(exponent)
}

impl Instances {
    pub fn new(seed: u64) -> Instances {
        Instances(Pcg64::seed_from_u64(seed))
    }

    fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options.choose(&mut self.0).unwrap().clone()
    }

    /// A number from −1 to 1, in one of five styles.
    fn number(&mut self, style: usize) -> Ratio {
        let mut fraction = |denominator: i64| ratio(self.0.random_range(-denominator..=denominator), denominator);
        match style {
            0 => fraction(4),
            1 => fraction(1_000_000),
            2 => fraction(100_000_000_000_000_000),
            // Clusters that floats cannot tell apart.
            3 => fraction(3) + fraction(5) * ten_to(-16),
            // No short common denominator.
            _ => ratio(self.0.random_range(-9999..=9999), self.0.random_range(9999..99_999)),
        }
    }

    fn losses(&mut self, points: &[Point]) -> Vec<Real> {
        let (family, style) = (self.0.random_range(0..9), self.0.random_range(0..5));
        let (scale, offset) = self.placement();
        let mut losses: Vec<Real> = Vec::new();
        for point in points {
            let (first, sum) = (&point[0], point.iter().sum::<Ratio>());
            let loss: Real = match family {
                0 => first.into(),
                1 => (2 * sum).into(),
                2 => (2 * sum + self.number(0) * ten_to(-17)).into(),
                3 => (first * &sum).into(),
                4 => (-sum.pow(2)).into(),
                5 => Real::from(i64::from(sum > ratio(1, 3))),
                6 => Real::from(sum.abs()).sqrt(),
                _ => self.number(style).into(),
            };
            let earlier = points.iter().zip(&losses).find(|(earlier, _)| *earlier == point);
            losses.push(earlier.map_or(loss * &scale + &offset, |(_, loss)| loss.clone()));
        }
        losses
    }

    /// A scale and an offset, mostly 1 and 0.
    fn placement(&mut self) -> (Ratio, Ratio) {
        let scale = ten_to(self.pick(&[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, -9, 9, -170, 330]));
        let offset = &scale * self.pick(&[0, 0, 0, 0, 0, 500, 100_000_000, -1_000_000_000_000_000_000]);
        (scale, offset)
    }

    /// A problem at order 1 whose loss is linear on one or two pieces, or nearly so, with the slope that ties a cone.
    pub fn cones(&mut self, atoms: usize, support: usize) -> FiniteProblem {
        let (norm, dimension, labels) =
            (self.pick(&[Norm::L1, Norm::Max]), self.pick(&[1, 2, 2, 2, 3]), self.pick(&[1, 1, 2]));
        let (style, family, pi) = (self.0.random_range(0..4), self.0.random_range(0..5), Real::pi());
        let mut point = || -> Point {
            let label = Ratio::from(self.0.random_range(0..labels));
            (0..dimension).map(|_| self.number(style)).chain([label]).collect()
        };
        let nominal = Distribution::uniform((0..atoms).map(|_| point()).collect()).unwrap();
        let support = (0..support).map(|_| point()).collect();
        let loss = |point: &Point| -> Real {
            let height = if norm == Norm::L1 { point[1..].iter().sum::<Ratio>() - &point[0] } else { -&point[0] };
            match family {
                0 => (2 * height).into(),
                1 => (height / 3).round_down(70).into(),
                2 => (height.abs() / 3).round_down(70).into(),
                3 => (height.max(Ratio::ZERO) / 3).round_down(50).into(),
                _ => &pi * height,
            }
        };
        let ground = Ground { norm, order: Order::ONE, fixed: vec![dimension] };
        FiniteProblem::tabulate(nominal, support, loss, ground, self.pick(&[ratio(1, 100), ratio(1, 10), ratio(1, 2)]))
    }

    /// A problem with up to so many atoms and further points, at one of the given orders.
    pub fn problem(&mut self, atoms: usize, support: usize, orders: &[&str]) -> FiniteProblem {
        let (atoms, support) = (self.0.random_range(1..=atoms), self.0.random_range(0..=support));
        let (dimension, style, labelled) =
            (self.pick(&[1, 1, 2, 2, 3]), self.0.random_range(0..5), self.0.random_bool(0.2));
        let mut points: Vec<Point> = vec![Vec::new(); atoms + support];
        for point in &mut points {
            point.extend((0..dimension).map(|_| self.number(style)));
            point.extend(labelled.then(|| Ratio::from(self.pick(&[-1, 1]))));
        }
        let mut nominal_losses = self.losses(&points);
        let (scale, offset) = self.placement();
        points.iter_mut().flatten().for_each(|x| *x = &*x * &scale + &offset);
        let (support, support_losses) = (points.split_off(atoms), nominal_losses.split_off(atoms));

        let uneven = [Ratio::ONE, Ratio::ONE, ratio(7, 3), Ratio::ZERO, ten_to(-9), ten_to(-30)];
        let kinds = self.pick(&[1, 4, uneven.len()]);
        let weights = (0..atoms).map(|atom| if atom == 0 { Ratio::ONE } else { self.pick(&uneven[..kinds]) }).collect();
        let nominal = Distribution::new(points, weights).unwrap();
        let fixed = Vec::from_iter(labelled.then_some(dimension));
        let ground = Ground { norm: self.pick(&Norm::ALL), order: self.pick(orders).parse().unwrap(), fixed };
        let radius = self.pick(&["0", "1e-16", "1e-9", "0.01", "0.1", "1/4", "1/4", "1/3", "1/2", "1", "10"]);
        let radius = radius.parse::<Ratio>().unwrap() * scale;
        FiniteProblem { nominal, nominal_losses, support, support_losses, ground, radius }
    }
}
