//! The values that an instance gives to the variables of `[forall]`.

use itertools::Itertools;

use super::assertion::Assertion;
use super::evaluate::{Evaluated, Evaluator, Halt};
use super::family::{Family, labels};
use super::value::{Assignment, Value};
use super::variable::{MAX_ATOMS, MAX_MEMBERS, Values, Variable};
use crate::checks::case::instance::Role;
use crate::checks::{Case, Outcome, Stop};
use crate::expr::Expr;
use crate::expr::syntax::{Form, Phrase};
use crate::number::{Extended, Range, Ratio, ratio};
use crate::problem::Point;
use crate::problem::continuous::Range as Coordinate;

/// The most draws of an empirical distribution.
const MAX_DRAWS: usize = 64;

impl Assertion {
    /// Reads some of the variables, given by their indices.
    pub(super) fn read_variables(&self, case: &mut Case, variables: &[usize]) -> Outcome<Assignment> {
        let mut assignment = vec![Value::Unused; self.variables.len()];
        variables.iter().try_for_each(|index| self.read_into(case, *index, &mut assignment))?;
        Ok(assignment)
    }

    /// Reads a variable, after those that its range mentions.
    fn read_into(&self, case: &mut Case, index: usize, assignment: &mut Assignment) -> Outcome<()> {
        let variable = &self.variables[index];
        if assignment[index] == Value::Unused {
            let earlier = variable.values.terms().map(|terms| self.inputs([terms]).0).unwrap_or_default();
            earlier.into_iter().try_for_each(|index| self.read_into(case, index, assignment))?;
            assignment[index] = self.read_value(case, variable, assignment)?;
        }
        Ok(())
    }

    fn read_value(&self, case: &mut Case, variable: &Variable, earlier: &Assignment) -> Outcome<Value> {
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
            Values::Functions(family) => Value::Function(family.read(case, name, &self.coordinates, &self.domain)?),
            Values::Class(family) => Value::Class(self.read_class(case, name, *family)?),
            Values::Between(range) => {
                let (within, hints) =
                    (known(Evaluator::new(self, earlier, None).ends(range))?.inner, &self.written_numbers);
                let is_whole = matches!(range.form, Form::Phrase(Phrase::Whole, _));
                let role = if self.inputs([range]).0.is_empty() { Role::Plain } else { Role::Dependent };
                let read = |case: &mut Case| match is_whole {
                    true => case.whole(name, within),
                    false => case.number_near(name, within, hints),
                };
                Value::Number(case.with_role(role, read)?.into())
            }
            Values::Empirical(draws) => {
                let draws =
                    Some(known(Evaluator::new(self, earlier, None).count(draws))?).filter(|draws| *draws <= MAX_DRAWS);
                let draws = draws.ok_or_else(Stop::too_large)?;
                Value::Law(case.list(name, draws..=draws, |case| Ok((self.read_point(case)?, Ratio::ONE)))?)
            }
        })
    }

    /// The members of a class differ, so one that is not seen to differ from all before it is left out.
    fn read_class(&self, case: &mut Case, name: &str, family: Family) -> Outcome<Vec<Expr>> {
        let shapes =
            case.list(name, 1..=MAX_MEMBERS, |case| family.read(case, "member", &self.coordinates, &self.domain))?;
        let (points, mut members) = (labels(&self.domain).unwrap_or_else(|| self.grid()), Vec::<Expr>::new());
        for member in shapes.iter().map(|shape| shape.function(&self.domain)) {
            case.spend((member.size() * members.len()) as u64 / 2);
            if members
                .iter()
                .all(|other| *other != member && points.iter().any(|point| other.at(point) != member.at(point)))
            {
                members.push(member);
            }
        }
        Ok(members)
    }

    /// A small grid in the domain.
    pub(super) fn grid(&self) -> Vec<Point> {
        let count = [7, 3, 2][self.coordinates.len() - 1];
        let along = |range: &Coordinate| -> Vec<Ratio> {
            let shares = (0..count).map(|index| ratio(index, count - 1));
            match (range, range.lower(), range.upper()) {
                (Coordinate::Labels(labels), ..) => labels.iter().take(count as usize).cloned().collect(),
                (_, Extended::Finite(lower), Extended::Finite(upper)) => {
                    shares.map(|share| &lower + (&upper - &lower) * share).dedup().collect()
                }
                (_, Extended::Finite(lower), _) => shares.map(|share| &lower + 6 * share).collect(),
                (_, _, Extended::Finite(upper)) => shares.map(|share| &upper - 6 * share).collect(),
                _ => shares.map(|share| 6 * share - 3).collect(),
            }
        };
        self.domain.ranges.iter().map(along).multi_cartesian_product().collect()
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

/// A range's end or length, which may use no solver.
fn known<T>(outcome: Evaluated<T>) -> Outcome<T> {
    outcome.map_err(|halt| match halt {
        Halt::Stop(stop) => stop,
        Halt::OutOfReach => Stop::Undefined("the end of a range has no enclosure".to_owned()),
    })
}
