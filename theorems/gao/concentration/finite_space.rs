//! Small finite spaces with a law, and the two sides of a transportation-information inequality on them.

use itertools::Itertools;
use serde_json::Value;

use crate::checks::prelude::*;
use crate::problem::distance::DistanceProblem;
use crate::stats::tails::Multinomial;
use crate::theorems::families::tables::listed;
use crate::theorems::gao::inequalities::positive;
use crate::theorems::gao::laws::FiniteLaw;

/// A law on two to four points of the line, or on as many unit vectors. The space is all the points,
/// those of weight 0 included.
pub fn any_law(case: &mut Case) -> Outcome<FiniteLaw> {
    if case.choice("space", &["line", "unit vectors"])? == "line" {
        return law_on_line(case, 4);
    }
    let weights = case.list("P", 2..=4, |case| case.number("weight", "(0, 1]"))?;
    FiniteLaw::on_unit_vectors(weights).inspect(|law| law.show(case))
}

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

/// The size of a sample whose outcomes are few enough to enumerate.
pub fn sample_size(case: &mut Case, law: &FiniteLaw) -> Outcome<usize> {
    const MAX_OUTCOMES: u64 = 170;
    let few = |size: &usize| Multinomial::outcome_count(*size, law.distribution.points().len()) <= MAX_OUTCOMES;
    case.integer("n", 1..=(1..=60).take_while(few).count())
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

/// A law P, and a law Q that has a density with respect to it.
pub struct Tilt<'a> {
    law: &'a FiniteLaw,
    tilted: Distribution,
}

impl Tilt<'_> {
    pub fn draw<'a>(case: &mut Case, law: &'a FiniteLaw) -> Outcome<Tilt<'a>> {
        let (points, weights) = (law.distribution.points(), law.distribution.weights());
        let density = case.vector("density", points.len(), "[0, 2]")?;
        let masses = density.iter().zip(weights).map(|(density, weight)| density * weight).collect_vec();
        case.require("Q has some mass", positive(masses.iter().sum::<Ratio>()))?;
        let tilted = Distribution::new(points.to_vec(), masses).map_err(Stop::broken)?;
        case.assume("Q is not P", tilted != law.distribution)?;
        case.show("the law Q", listed(tilted.points(), tilted.weights()));
        Ok(Tilt { law, tilted })
    }

    /// `W_p(Q, P)²`.
    pub fn squared_distance(&self, case: &mut Case, order: Order) -> Outcome<Real> {
        let power = 2 / order.exponent();
        let (first, second) = (self.tilted.clone(), self.law.distribution.clone());
        let cost = case.optimum(&DistanceProblem { first, second, ground: Ground::new(self.law.norm, order) })?;
        Ok(cost.max(0).pow(power))
    }

    /// `H(Q‖P)`.
    pub fn entropy(&self) -> Real {
        let masses = self.tilted.weights().iter().zip(self.law.distribution.weights());
        masses.filter(|(q, _)| q.is_positive()).map(|(q, p)| Real::from(q / p).ln() * q).sum()
    }

    /// The claim that Q does not violate T_p(τ), where the statement writes τ as `constant`.
    pub fn obeys(&self, case: &mut Case, order: Order, constant: &str, tau: impl Into<Real>) -> Outcome<Comparison> {
        let sides = at_most(self.squared_distance(case, order)?, tau.into() * self.entropy());
        Ok(sides.named("W(Q, P)²", format!("{constant} H(Q‖P)")))
    }
}
