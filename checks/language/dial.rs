//! One-parameter changes of an instance, along which the search climbs, mends and drives.

use super::assertion::Assertion;
use super::family::monomials;
use super::variable::{Assignment, Atom, Value};
use crate::number::{Extended, Range, Ratio};
use crate::problem::Point;
use crate::problem::continuous::Range as Coordinate;

/// A way to change one variable by an amount t.
#[derive(Clone, Debug)]
pub struct Dial {
    pub variable: usize,
    pub motion: Motion,
}

#[derive(Clone, Debug)]
pub enum Motion {
    /// Adds t to a number.
    Shift,
    /// Multiplies a number's distance from an anchor by t.
    Stretch(Ratio),
    /// Multiplies a function by t.
    Amplify,
    /// Multiplies a function's terms of one degree by t.
    AmplifyDegree(usize),
    /// Adds t times a monomial to a function.
    Tilt(usize),
    /// Adds t to one coefficient.
    Coefficient(usize),
    /// Multiplies one coefficient by t.
    AmplifyCoefficient(usize),
    /// Moves one atom, or all, by t times a direction.
    Move(Option<usize>, Point),
    /// Multiplies the distance of one atom, or of all, from a center by t.
    Spread(Option<usize>, Point),
    /// Multiplies an atom's weight by t.
    Weigh(usize),
    /// Gives a distribution another's weights and fixed coordinates, and multiplies their distance by t.
    Approach(usize),
}

impl Dial {
    /// Whether t multiplies, so that 1 changes nothing; otherwise t is added.
    pub fn is_factor(&self) -> bool {
        !matches!(self.motion, Motion::Shift | Motion::Tilt(_) | Motion::Coefficient(_) | Motion::Move(..))
    }

    pub fn rest(&self) -> Ratio {
        i64::from(self.is_factor()).into()
    }

    /// The changed instance. A value past a closed end stops there; one past an open end gives none.
    pub fn turn(&self, assertion: &Assertion, assignment: &Assignment, t: &Ratio) -> Option<Assignment> {
        let mut value = assignment[self.variable].clone();
        match &mut value {
            Value::Number(Extended::Finite(number)) => {
                let moved = match &self.motion {
                    Motion::Stretch(anchor) => anchor + (&*number - anchor) * t,
                    _ => &*number + t,
                };
                *number = within(&assertion.variables[self.variable].range()?, moved)?;
            }
            Value::Function(shape) => match &self.motion {
                Motion::Amplify => shape.coefficients().for_each(|coefficient| *coefficient *= t),
                Motion::AmplifyDegree(degree) => {
                    let monomials = monomials(assertion.coordinates.len(), shape.degree);
                    let terms = shape.coefficients().zip(monomials.iter().cycle());
                    terms
                        .filter(|(_, monomial)| monomial.len() == *degree)
                        .for_each(|(coefficient, _)| *coefficient *= t);
                }
                Motion::Tilt(monomial) => shape.halves[0].iter_mut().for_each(|piece| piece[*monomial] += t),
                Motion::Coefficient(index) => *shape.coefficients().nth(*index)? += t,
                Motion::AmplifyCoefficient(index) => *shape.coefficients().nth(*index)? *= t,
                _ => return None,
            },
            Value::Law(atoms) => self.turn_law(assertion, assignment, atoms, t)?,
            _ => return None,
        }
        let mut changed = assignment.clone();
        changed[self.variable] = value;
        Some(changed)
    }

    fn turn_law(&self, assertion: &Assertion, assignment: &Assignment, atoms: &mut Vec<Atom>, t: &Ratio) -> Option<()> {
        let chosen = |only: &Option<usize>, index: usize| only.is_none_or(|only| only == index);
        match &self.motion {
            Motion::Weigh(index) if t.is_positive() => atoms.get_mut(*index)?.weight *= t,
            Motion::Move(only, direction) => {
                for (_, atom) in atoms.iter_mut().enumerate().filter(|(index, _)| chosen(only, *index)) {
                    atom.point = assertion.place(&atom.point, |axis, value| value + &direction[axis] * t);
                }
            }
            Motion::Spread(only, center) => {
                for (_, atom) in atoms.iter_mut().enumerate().filter(|(index, _)| chosen(only, *index)) {
                    atom.point =
                        assertion.place(&atom.point, |axis, value| &center[axis] + (value - &center[axis]) * t);
                }
            }
            Motion::Approach(other) => {
                let Value::Law(targets) = &assignment[*other] else { return None };
                let approach = |(target, atom): (&Atom, &Atom)| {
                    let point = assertion.place(&target.point, |axis, value| match assertion.fixed.contains(&axis) {
                        true => value.clone(),
                        false => value + (&atom.point[axis] - value) * t,
                    });
                    Atom { point, weight: target.weight.clone() }
                };
                *atoms = targets.iter().zip(atoms.iter().cycle()).map(approach).collect();
            }
            _ => return None,
        }
        Some(())
    }
}

pub fn within(range: &Range, value: Ratio) -> Option<Ratio> {
    let nearest = Extended::from(value).clamp(range.lower().clone(), range.upper().clone());
    nearest.finite().filter(|nearest| range.contains(nearest)).cloned()
}

impl Assertion {
    /// A point with each coordinate changed and brought back into its range. Labels stay as they are.
    pub(super) fn place(&self, point: &[Ratio], change: impl Fn(usize, &Ratio) -> Ratio) -> Point {
        let place = |(axis, (value, range)): (usize, (&Ratio, &Coordinate))| {
            let moved = match range {
                Coordinate::Labels(_) => None,
                _ => within(&Range::closed(range.lower(), range.upper()), change(axis, value)),
            };
            moved.unwrap_or_else(|| value.clone())
        };
        point.iter().zip(&self.domain.ranges).enumerate().map(place).collect()
    }

    /// The unit vector along one coordinate.
    pub(super) fn axis(&self, axis: usize) -> Point {
        (0..self.coordinates.len()).map(|other| i64::from(other == axis).into()).collect()
    }

    /// A point well inside the domain.
    fn center(&self) -> Point {
        let center = |range: &Coordinate| match (range.lower(), range.upper()) {
            (Extended::Finite(lower), Extended::Finite(upper)) => (lower + upper) / 2,
            (Extended::Finite(end), _) | (_, Extended::Finite(end)) => end,
            _ => Ratio::ZERO,
        };
        self.domain.ranges.iter().map(center).collect()
    }

    /// The dials of one variable: those that change all of it, and those that change a detail.
    pub(super) fn dials(&self, assignment: &Assignment, variable: usize) -> [Vec<Dial>; 2] {
        let (mut whole, mut details) = (Vec::new(), Vec::new());
        match &assignment[variable] {
            Value::Number(Extended::Finite(_)) if let Some(range) = self.variables[variable].range() => {
                let ends = [range.lower(), range.upper()]
                    .into_iter()
                    .filter_map(Extended::finite)
                    .filter(|end| !end.is_zero());
                whole.extend([Motion::Shift, Motion::Stretch(Ratio::ZERO)]);
                details.extend(ends.cloned().map(Motion::Stretch));
            }
            Value::Function(shape) => {
                let count = shape.halves.iter().flatten().flatten().count();
                whole.extend([Motion::Amplify, Motion::Tilt(0)]);
                whole.extend((0..=shape.degree).map(Motion::AmplifyDegree));
                details.extend((1..shape.halves[0][0].len()).map(Motion::Tilt));
                details.extend(
                    (0..count).flat_map(|index| [Motion::Coefficient(index), Motion::AmplifyCoefficient(index)]),
                );
            }
            Value::Law(atoms) => {
                let axes = (0..self.coordinates.len())
                    .filter(|axis| !matches!(self.domain.ranges[*axis], Coordinate::Labels(_)));
                let others = (0..assignment.len())
                    .filter(|other| *other != variable && matches!(assignment[*other], Value::Law(_)));
                whole.extend(axes.clone().map(|axis| Motion::Move(None, self.axis(axis))));
                whole.extend([self.center(), atoms[0].point.clone()].map(|center| Motion::Spread(None, center)));
                whole.extend(others.map(Motion::Approach));
                for index in 0..atoms.len() {
                    details.extend(axes.clone().map(|axis| Motion::Move(Some(index), self.axis(axis))));
                    details.push(Motion::Spread(Some(index), self.center()));
                    details.extend((atoms.len() > 1).then_some(Motion::Weigh(index)));
                }
            }
            _ => {}
        }
        [whole, details].map(|motions| motions.into_iter().map(|motion| Dial { variable, motion }).collect())
    }
}
