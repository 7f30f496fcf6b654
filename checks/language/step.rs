//! The small steps of a climb.

use itertools::Itertools;
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::dial::{Dial, Motion, within};
use super::line::Line;
use super::mend::simple_near;
use super::shapes::Shaper;
use super::variable::{Assignment, Value};
use crate::number::{Extended, Ratio};

/// The binary orders of magnitude that a search covers on either side of 1.
pub const REACH: isize = 34;

/// Some dials, each with the amount by which it is turned.
pub type Step = Vec<(Dial, Ratio)>;

/// A step taken a number of times, or backward.
pub fn repeated(step: Step, times: i64) -> Step {
    let repeat = |(dial, amount): (Dial, Ratio)| {
        let amount = if dial.is_factor() { amount.pow(times) } else { amount * times };
        (dial, amount)
    };
    step.into_iter().map(repeat).collect()
}

impl Shaper<'_> {
    /// A small random change of one or two variables.
    pub fn step(&mut self, assignment: &Assignment) -> Option<Step> {
        let (dial, size) = (self.dial(assignment)?, Ratio::dyadic(1, self.rng.random_range(-6..=1_i32) as isize));
        if !dial.is_factor() {
            let amount = self.typical(assignment, &dial) * size * self.sign();
            return Some(vec![(dial, amount)]);
        }
        let factor = (1 + 2 * size).pow(self.sign());
        let partner = (0..self.rng.random_range(0..3)).find_map(|_| self.dial(assignment).filter(Dial::is_factor));
        let partner =
            partner.map(|partner| (partner, factor.pow(*[1, 1, -1, 2, -2].choose(&mut self.rng).unwrap_or(&1))));
        Some([(dial, factor)].into_iter().chain(partner).collect())
    }

    pub fn dial(&mut self, assignment: &Assignment) -> Option<Dial> {
        let variable = *self.free.choose(&mut self.rng)?;
        let [whole, details] = self.line.assertion.dials(assignment, variable);
        let is_detail = self.rng.random_range(0..3 * whole.len().max(1)) < details.len().min(2 * whole.len());
        (if is_detail { details } else { whole }).choose(&mut self.rng).cloned()
    }

    /// The size of what an additive dial changes.
    fn typical(&mut self, assignment: &Assignment, dial: &Dial) -> Ratio {
        let size = match (&assignment[dial.variable], &dial.motion) {
            (Value::Number(number), _) => number.finite().cloned(),
            (Value::Function(shape), _) => shape
                .halves
                .iter()
                .flatten()
                .flatten()
                .collect_vec()
                .choose(&mut self.rng)
                .map(|value| (*value).clone()),
            (_, Motion::Move(..)) if self.rng.random() => self.familiar(assignment),
            _ => None,
        };
        size.filter(|size| !size.is_zero()).map_or(Ratio::ONE, |size| Ratio::dyadic(1, size.magnitude()))
    }
}

/// A number as it is if it is short, and otherwise to about five digits.
pub fn shortened(value: &Ratio) -> Ratio {
    if value.size() <= 40 { value.clone() } else { simple_near(value, &(value.abs() / 100_000)) }
}

impl Line {
    /// The instance after a step; none if a value leaves its range.
    pub fn take(&self, assignment: &Assignment, step: &Step) -> Option<Assignment> {
        step.iter()
            .try_fold(assignment.clone(), |assignment, (dial, amount)| dial.turn(&self.assertion, &assignment, amount))
    }

    /// The instance with long fractions shortened; none if a number exceeds 2 to the power `largest`, or is too small.
    pub fn tidy(&self, mut assignment: Assignment, largest: isize) -> Option<Assignment> {
        let mut is_moderate = true;
        let mut tidy = |value: &mut Ratio| {
            is_moderate &= value.is_zero() || (-REACH..=largest).contains(&value.magnitude());
            *value = shortened(value);
        };
        for (variable, value) in self.assertion.variables.iter().zip(&mut assignment) {
            match value {
                Value::Number(Extended::Finite(number)) if let Some(range) = variable.range() => {
                    tidy(number);
                    *number = within(&range, number.clone())?;
                }
                Value::Function(shape) => shape.coefficients().for_each(&mut tidy),
                Value::Law(atoms) => {
                    for atom in atoms {
                        let mut point = atom.point.clone();
                        point.iter_mut().chain([&mut atom.weight]).for_each(&mut tidy);
                        atom.point = self.assertion.place(&atom.point, |axis, _| point[axis].clone());
                    }
                }
                _ => {}
            }
        }
        is_moderate.then_some(assignment)
    }
}
