//! Small finite spaces with a law, and the two sides of a transportation-information inequality on them.

use itertools::Itertools;
use serde_json::Value;

use crate::checks::prelude::*;
use crate::theorems::families::tables::listed;
use crate::theorems::families::wasserstein;
use crate::theorems::gao::inequalities::positive;
use crate::theorems::gao::laws::FiniteLaw;

/// A law on at most `most` points of the line.
pub fn law_on_line(case: &mut Case, most: usize) -> Outcome<FiniteLaw> {
    let atom = |case: &mut Case| Ok((case.number("z", "[-4, 4]")?, case.number("weight", "[0, 1]")?));
    let (points, weights): (Vec<Ratio>, Vec<Ratio>) = case.list("P", 2..=most, atom)?.into_iter().unzip();
    case.assume("the points differ", points.iter().all_unique())?;
    case.assume("the law has two points or more", weights.iter().filter(|weight| weight.is_positive()).count() > 1)?;
    FiniteLaw::on_line(&points, weights).inspect(|law| law.show(case))
}

/// The stored form of a law on the points 0 and 1, with these relative weights.
pub fn bit(at_zero: &str, at_one: &str) -> Value {
    json!([{ "z": 0, "weight": at_zero }, { "z": 1, "weight": at_one }])
}

/// A loss that is not constant, by its values at a law's points.
pub fn one_loss(case: &mut Case, law: &FiniteLaw) -> Outcome<Vec<Ratio>> {
    let values = case.vector("f", law.distribution.points().len(), "(-inf, inf)")?;
    case.assume("the loss is not constant", !values.iter().all_equal())?;
    case.show("f", listed(law.distribution.points(), &values));
    Ok(values)
}

/// A length, from 0 to the diameter of a law's support.
pub fn length(case: &mut Case, name: &str, law: &FiniteLaw) -> Outcome<Ratio> {
    case.number(name, Range::closed(0, law.diameter().upper().clone()).open_below())
}

/// A law on the line, and the law of a sample from it.
pub struct Product {
    pub factor: FiniteLaw,
    pub size: usize,
    /// On at most nine points, whose coordinates' distances add.
    pub law: FiniteLaw,
}

impl Product {
    pub fn draw(case: &mut Case) -> Outcome<Product> {
        let factor = law_on_line(case, 3)?;
        let atoms = factor.distribution.points().iter().zip(factor.distribution.weights());
        let size = case.integer("n", 1..=5 - atoms.len())?;
        let joined = |sample: Vec<(&Point, &Ratio)>| -> (Point, Ratio) {
            (sample.iter().map(|(z, _)| z[0].clone()).collect(), sample.iter().map(|(_, weight)| *weight).product())
        };
        let (points, weights) = itertools::repeat_n(atoms, size).multi_cartesian_product().map(joined).unzip();
        Ok(Product { law: FiniteLaw::new(points, weights, Norm::L1)?, factor, size })
    }
}

/// The claim that a law Q, which is read by its density, does not violate T₁ with a constant that is written thus.
pub fn obeys(case: &mut Case, law: &FiniteLaw, constant: &str, tau: Ratio) -> Outcome<Comparison> {
    let (points, weights) = (law.distribution.points(), law.distribution.weights());
    let density = case.vector("density", points.len(), "[0, 2]")?;
    let masses = density.iter().zip(weights).map(|(density, weight)| density * weight).collect_vec();
    case.require("Q has some mass", positive(masses.iter().sum::<Ratio>()))?;
    let tilted = Distribution::new(points.to_vec(), masses).map_err(Stop::broken)?;
    case.assume("Q is not P", tilted != law.distribution)?;
    case.show("the law Q", listed(tilted.points(), tilted.weights()));
    let charged = tilted.weights().iter().zip(weights).filter(|(q, _)| q.is_positive());
    let entropy: Real = charged.map(|(q, p)| Real::from(q / p).ln() * q).sum();
    let distance = wasserstein(case, &tilted, &law.distribution, Ground::new(law.norm, Order::ONE))?;
    Ok(at_most(distance.square(), entropy * tau).named("W(Q, P)²", format!("{constant} H(Q‖P)")))
}
