//! An explicit packing of the networks in one variable, wide or deep, and its growth beside that of the cover.

use rand::RngExt;

use super::cover::{Cover, Metric};
use crate::checks::prelude::*;
use crate::learning::network::{Field, Layer, Network, absolute_sum};

/// How many times the theorem's bound the logarithm of the cover's size may be.
pub const CONSTANT: i64 = 8;

/// Networks of norm at most 1 with one unit for each of `W` cells of length `h`, more than `2u` apart.
///
/// A unit's argument is on a grid in `[h/32, h/16]` at the middle of its cell, and in `[h/8, h/4]` at the end.
/// So it is off in all earlier cells, and two networks differ at one of those points of their first differing unit.
struct Packing {
    order: u32,
    width: i64,
    radius: Ratio,
    step: Ratio,
    /// Whether each unit has a layer of its own, at the price of a larger norm.
    is_deep: bool,
}

impl Packing {
    fn new(order: u32, width: i64, radius: Ratio, is_deep: bool) -> Packing {
        // Where its argument is at least h/32, a unit of weight 1/(mW) has at least this slope in it.
        let slope = ratio(1, 32 * width).pow(i64::from(order) - 1) / width;
        Packing { order, width, step: 3 * &radius / slope, radius, is_deep }
    }

    /// The numbers of steps in a unit's two grids.
    fn steps(&self) -> [Ratio; 2] {
        [32, 8].map(|share| (ratio(1, share * self.width) / &self.step).floor())
    }

    fn entropy(&self) -> Real {
        let [middle, end] = self.steps();
        Real::from((middle + 1) * (end + 1)).ln() * self.width
    }

    /// The network with these places on the grids, two for each unit.
    fn member(&self, places: &[Ratio]) -> Outcome<Network<Ratio>> {
        let units = places.chunks(2).zip(1..).map(|(places, cell)| {
            let middle = ratio(1, 32 * self.width) + &places[0] * &self.step;
            let end = ratio(1, 8 * self.width) + &places[1] * &self.step;
            let slope = (&end - middle) * (2 * self.width);
            let bias = end - &slope * ratio(cell, self.width);
            (vec![slope], bias, ratio(1, i64::from(self.order) * self.width))
        });
        if self.is_deep {
            deepened(self.order, units)
        } else {
            Network::shallow(self.order, units).map_err(Stop::broken)
        }
    }

    /// `K`: 1 for one layer, and else the norm that all the members share.
    fn budget(&self) -> Outcome<Ratio> {
        Ok(if self.is_deep { self.member(&vec![Ratio::ZERO; 2 * self.width as usize])?.kappa() } else { Ratio::ONE })
    }

    /// A drawn member, once it is checked against a rival that leaves it by one step and goes its own way after.
    fn checked_member(&self, rng: &mut impl RngExt) -> Outcome<Network<Ratio>> {
        let (steps, count) = (self.steps(), 2 * self.width as usize);
        let changed = rng.random_range(0..count);
        let mut place = |index: usize| (&steps[index % 2] * ratio(rng.random_range(0..1000), 1000)).floor();
        let places: Vec<Ratio> = (0..count).map(&mut place).collect();
        let mut rival: Vec<Ratio> = (0..count)
            .map(|index| if index / 2 > changed / 2 { place(index) } else { places[index].clone() })
            .collect();
        rival[changed] = &places[changed] + 1;
        let (member, rival) = (self.member(&places)?, self.member(&rival)?);
        let distance = Metric::Supremum.at(&member, &rival, &[ratio(changed as i64 + 1, 2 * self.width)]);
        let sound = distance > 2 * &self.radius && member.kappa().larger(rival.kappa()) <= self.budget()?;
        if sound { Ok(member) } else { Err(Stop::broken("two members of the packing are too near, or too large")) }
    }
}

/// A sum of units of order 1 or 2, with slopes and biases up to 1, as a network with a layer of norm 1 for each.
///
/// Beside its unit, a layer hands on `x` and the sum so far. For `|v| ≤ 1`, `σ((1 + v)/2) − σ((1 − v)/2)` is `v`.
fn deepened(order: u32, units: impl Iterator<Item = (Vec<Ratio>, Ratio, Ratio)>) -> Outcome<Network<Ratio>> {
    // The rows that give `x` and the sum from the last layer's outputs.
    let (mut input, mut sum, mut hidden) = (vec![Ratio::ONE], vec![Ratio::ZERO], Vec::new());
    for (slope, bias, weight) in units {
        let times = |row: &[Ratio], factor: Ratio| row.iter().map(|entry| entry * &factor).collect::<Vec<_>>();
        let [reach, total] = [&input, &sum].map(|row| absolute_sum(row).larger(Ratio::ONE));
        let handed = [(&input, &reach), (&sum, &total)].map(|(row, norm)| [1, -1].map(|s| times(row, s / (2 * norm))));
        let scale = &reach + 1;
        let weights = handed.into_iter().flatten().chain([times(&input, &slope[0] / &scale)]).collect();
        hidden.push(Layer { weights, biases: [vec![ratio(1, 2); 4], vec![bias / &scale]].concat() });
        input = vec![reach.clone(), -reach, Ratio::ZERO, Ratio::ZERO, Ratio::ZERO];
        sum = vec![Ratio::ZERO, Ratio::ZERO, total.clone(), -total, weight * scale.power(order)];
    }
    Network::new(order, hidden, sum).map_err(Stop::broken)
}

/// The two bounds on the logarithm of the covering number, at one size and radius.
struct Entropies {
    size: f64,
    depth: f64,
    logarithm: f64,
    packing: f64,
    cover: f64,
}

/// The entropies at `u = 2^-bits`.
fn entropies(lab: &Lab, metric: Metric, (width, bits): (i64, i64), is_deep: bool) -> Outcome<Entropies> {
    let packing = Packing::new(metric.least_order() as u32, width, Ratio::from(2).pow(-bits), is_deep);
    let resolution = packing.budget()? / &packing.radius;
    let shape = packing.checked_member(&mut lab.rng((width * bits) as u64))?;
    Ok(Entropies {
        size: shape.size() as f64,
        depth: shape.depth() as f64,
        logarithm: metric.logarithm(&shape, &resolution).to_f64(),
        packing: packing.entropy().to_f64(),
        cover: Cover::new(metric, &shape, &resolution).entropy(&shape).to_f64(),
    })
}

/// Tests that the entropy grows like `bound`, a function of the size `S`, the depth `L` and the theorem's logarithm.
pub fn growth(metric: Metric, bound: fn(f64, f64, f64) -> f64) -> Check {
    measured(move |lab| {
        let sweeps = [
            ("S from 2 to 64, at K/u = 2^256", [1, 2, 4, 8, 16, 32].map(|width| (width, 256)), false),
            ("K/u from 2^192 to 2^1024, at S = 8", [192, 256, 384, 512, 768, 1024].map(|bits| (4, bits)), false),
            ("L from 8 to 16, at width 5", [8, 10, 12, 14, 15, 16].map(|depth| (depth, 2048)), true),
        ];
        let sweeps = sweeps.map(|(title, sizes, is_deep)| -> Outcome<_> {
            let name = format!("entropies at order {}, {title}", metric.least_order());
            let run = |lab: &Lab| -> Outcome<Vec<_>> {
                sizes.iter().map(|size| entropies(lab, metric, *size, is_deep)).collect()
            };
            Ok(sweep(title, lab.shared(&name, run).as_deref().map_err(Stop::clone)?, bound))
        });
        let (judged, panels): (Vec<_>, Vec<_>) = sweeps.into_iter().collect::<Outcome<_>>()?;
        let (name, title) = match metric {
            Metric::Supremum => ("supremum-norm", "Covering numbers in the supremum norm"),
            Metric::WithGradient => ("value-and-gradient", "Covering numbers in value and gradient"),
        };
        let caption = "The logarithm of the covering number lies between those of an explicit packing and an explicit \
                       cover, for networks in one variable.";
        let all = judged.into_iter().reduce(Measurement::and).expect("there are three sweeps");
        Ok(all.with_plot(Plot::new(name, title, caption, panels)))
    })
}

/// Tests that no cover outgrows a bound with the depth. `bound_of` says whose bound a metric's cover is held to.
///
/// The radius is coarse, so that the logarithm of `K/u` hides nothing.
pub fn cover_at_depth(bound_of: fn(Metric) -> Metric) -> Check {
    measured(move |_| {
        let [first, second] = [(Metric::Supremum, "(i)"), (Metric::WithGradient, "(ii)")].map(|(metric, name)| {
            let share = |depth: usize| -> Outcome<_> {
                let layer = Layer { weights: vec![vec![Ratio::ZERO; 2]; 2], biases: vec![Ratio::ZERO; 2] };
                let shape = Network::new(2, vec![layer; depth], vec![Ratio::ZERO; 2]).map_err(Stop::broken)?;
                let bound = bound_of(metric).logarithm(&shape, &4.into()) * shape.size() as i64;
                Ok((depth as f64, (Cover::new(metric, &shape, &4.into()).entropy(&shape) / bound).to_f64()))
            };
            let curve = (4..=16).step_by(2).map(share).collect::<Outcome<Vec<_>>>()?;
            let [shallow, deep] = [curve[0].1, curve[curve.len() - 1].1].map(two_digits);
            let summary = format!("For {name} the ratio is {shallow} at L = 4, and {deep} at L = 16.");
            let judged = Rate::at_most(0.0, 0.1).judge(&SlopeFit::of_points(&curve), Evidence::Numeric, curve.len());
            Outcome::Ok(Measurement { summary, ..judged })
        });
        Ok(first?.and(second?))
    })
}

fn sweep(title: &str, sizes: &[Entropies], bound: fn(f64, f64, f64) -> f64) -> (Measurement, Panel) {
    let curve = |entropy: fn(&Entropies) -> f64| -> Vec<(f64, f64)> {
        sizes.iter().map(|at| (bound(at.size, at.depth, at.logarithm), entropy(at))).collect()
    };
    let (packing, cover) = (curve(|at| at.packing), curve(|at| at.cover));
    let shares = |curve: &[(f64, f64)]| curve.iter().map(|(bound, entropy)| entropy / bound).collect::<Vec<_>>();
    let (least, most) =
        (shares(&packing).into_iter().fold(f64::MAX, f64::min), shares(&cover).into_iter().fold(0.0, f64::max));
    let judged =
        Rate::near(1.0, 0.1).as_upper_bound(0.0).judge(&SlopeFit::of_points(&packing), Evidence::Numeric, sizes.len());
    let summary = format!("For {title}, log N is {} to {} times the bound.", two_digits(least), two_digits(most));
    let panel = Panel::new(title, Axis::log("the theorem's bound"), Axis::log("logarithm of the count"))
        .with(Mark::Measured, "cover", cover)
        .with(Mark::Measured, "packing", packing)
        .with_slope("slope 1", 1.0);
    (Measurement { summary, ..judged }.provided(most <= CONSTANT as f64, "The cover is too large."), panel)
}
