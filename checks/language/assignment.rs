//! The values that an instance gives to the variables of `[forall]`.

use super::assertion::Assertion;
use super::family::Shape;
use super::variable::{MAX_ATOMS, Values, Variable};
use crate::checks::case::instance::Role;
use crate::checks::{Case, Outcome, Stop};
use crate::number::{Extended, Range, Ratio};
use crate::problem::continuous::Range as Coordinate;
use crate::problem::{Distribution, Point};

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// The variable plays no part in the relation being tested.
    Unused,
    Number(Extended),
    /// Atoms, each with its weight relative to the others.
    Law(Vec<(Point, Ratio)>),
    Function(Shape),
}

/// A value for each variable, in the order of the file.
pub type Assignment = Vec<Value>;

pub fn distribution(atoms: &[(Point, Ratio)]) -> Outcome<Distribution> {
    let (points, weights) = atoms.iter().cloned().unzip();
    Distribution::new(points, weights).map_err(Stop::broken)
}

impl Assertion {
    /// Reads some of the variables, given by their indices.
    pub(super) fn read_variables(&self, case: &mut Case, variables: &[usize]) -> Outcome<Assignment> {
        let mut assignment = vec![Value::Unused; self.variables.len()];
        for &index in variables {
            assignment[index] = self.read_value(case, &self.variables[index])?;
        }
        Ok(assignment)
    }

    fn read_value(&self, case: &mut Case, variable: &Variable) -> Outcome<Value> {
        let name = &variable.name;
        Ok(match &variable.values {
            Values::Interval(range, _) => {
                if variable.may_be_infinite() && case.choice(&variable.finiteness(), &["finite", "inf"])? == "inf" {
                    return Ok(Value::Number(Extended::Infinity));
                }
                let range = variable.range().unwrap_or_else(|| range.clone());
                let role = if variable.is_order { Role::Order } else { Role::Plain };
                Value::Number(case.with_role(role, |case| case.number_near(name, range, &self.written_numbers))?.into())
            }
            Values::Set(members) => Value::Number(case.choice(name, members)?),
            Values::Distributions => Value::Law(case.weighted(name, 1..=MAX_ATOMS, |case| self.read_point(case))?),
            Values::Functions(family) => Value::Function(family.read(case, name, &self.coordinates)?),
        })
    }

    fn read_point(&self, case: &mut Case) -> Outcome<Point> {
        let coordinate = |(axis, (name, range)): (usize, (&String, &Coordinate))| {
            case.with_role(if self.fixed.contains(&axis) { Role::Fixed } else { Role::Plain }, |case| match range {
                Coordinate::Labels(labels) => case.choice(name, labels),
                _ => case.number_near(name, Range::closed(range.lower(), range.upper()), &self.written_numbers),
            })
        };
        self.coordinates.iter().zip(&self.domain.ranges).enumerate().map(coordinate).collect()
    }
}
