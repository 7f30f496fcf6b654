//! The values that an instance gives to the variables of `[forall]`.

use itertools::Itertools;

use super::assertion::Assertion;
use super::evaluate::{Evaluated, Evaluator, Halt, undefined};
use super::family::{Family, labels};
use super::space::{MAX_AXES, Space};
use super::value::{Assignment, Value};
use super::variable::{MAX_ATOMS, MAX_LENGTH, MAX_MEMBERS, USUAL_ATOMS, Values, Variable};
use crate::checks::case::instance::Role;
use crate::checks::{Case, Outcome, Stop};
use crate::expr::syntax::{Form, Phrase, Syntax};
use crate::expr::{Expr, Scope};
use crate::number::{Extended, Ratio};
use crate::problem::general::Extras;

/// The key of the norm in an instance, where the file lists several.
pub const NORM: &str = "the norm";

impl Assertion {
    /// Reads some of the variables, given by their indices, after all that the domain depends on.
    pub(super) fn read_variables(&self, case: &mut Case, variables: &[usize]) -> Outcome<Assignment> {
        let norm = if let [only] = self.norms[..] { only } else { case.choice(NORM, &self.norms)? };
        let mut assignment = Assignment { values: vec![Value::Unused; self.variables.len()], space: Space::new(norm) };
        let mut space = Space::new(norm);
        for (entry, length) in self.lengths.iter().enumerate() {
            let earlier = self.inputs(length).0;
            earlier.into_iter().try_for_each(|index| self.read_into(case, index, &mut assignment))?;
            let room = MAX_AXES.saturating_sub(space.coordinates.len());
            let length = length.as_ref().map(|length| self.length(length, &assignment, room)).transpose()?;
            space.push(&self.coordinates[entry], &self.domain.ranges[entry], length, self.fixed.contains(&entry));
        }
        assignment.space = space;
        self.inputs(self.geometry())
            .0
            .into_iter()
            .try_for_each(|index| self.read_into(case, index, &mut assignment))?;
        assignment.space.extras = known(self.extras(&assignment))?;
        variables.iter().try_for_each(|index| self.read_into(case, *index, &mut assignment))?;
        Ok(assignment)
    }

    /// Reads a variable, after those that its range mentions.
    fn read_into(&self, case: &mut Case, index: usize, assignment: &mut Assignment) -> Outcome<()> {
        let variable = &self.variables[index];
        if assignment.values[index] == Value::Unused {
            let earlier = variable.values.terms().map(|terms| self.inputs([terms]).0).unwrap_or_default();
            earlier.into_iter().try_for_each(|index| self.read_into(case, index, assignment))?;
            assignment.values[index] = self.read_value(case, variable, assignment)?;
            if let Value::Law(atoms) = &assignment.values[index] {
                assignment.space.require_support(case, atoms)?;
            }
        }
        Ok(())
    }

    /// The scales, prices and cuts on an instance.
    fn extras(&self, assignment: &Assignment) -> Evaluated<Extras> {
        let (mut evaluator, mut extras) = (Evaluator::new(self, assignment, None), Extras::default());
        for (written, factors) in [(&self.scales, &mut extras.metric.scales), (&self.prices, &mut extras.metric.prices)]
        {
            for (entry, term) in written {
                let factor = evaluator.number(term)?.exact().filter(|factor| factor.is_positive()).cloned();
                let factor = factor.ok_or_else(|| undefined("a scale or a price is not a positive rational"))?;
                factors.extend(assignment.space.entries[*entry].clone().map(|axis| (axis, factor.clone())));
            }
        }
        for entry in &self.simplices {
            let excess = assignment.space.entries[*entry].clone().map(Expr::coordinate).sum::<Expr>() - 1;
            extras.cuts.extend([-&excess, excess]);
        }
        for cut in &self.support {
            let excess = evaluator.lower(&cut.left)? - evaluator.lower(&cut.right)?;
            if excess.dimension() > evaluator.dimension() {
                return Err(undefined("a side of `support` is not a finite formula"));
            }
            extras.cuts.extend(cut.cut_signs()?.iter().map(|sign| *sign * &excess));
        }
        Ok(extras)
    }

    fn length(&self, term: &Syntax, earlier: &Assignment, most: usize) -> Outcome<usize> {
        let length = known(Evaluator::new(self, earlier, None).count(term))?;
        if length <= most { Ok(length) } else { Err(Stop::too_large()) }
    }

    /// The role of a number in a range, which may depend on other variables.
    fn role_in(&self, range: &Syntax) -> Role {
        if self.inputs([range]).0.is_empty() { Role::Plain } else { Role::Dependent }
    }

    fn read_vector(&self, case: &mut Case, name: &str, range: &Syntax, earlier: &Assignment) -> Outcome<Vec<Ratio>> {
        let mut evaluator = Evaluator::new(self, earlier, None);
        match range.children() {
            [entries, length] if matches!(entries.form, Form::Phrase(Phrase::Set, _)) => {
                let options = entries.children().iter().map(|option| evaluator.rational_number(option)).try_collect();
                let options: Vec<Ratio> = known(options)?;
                case.choices(name, self.length(length, earlier, MAX_LENGTH)?, &options)
            }
            [entries, length] => {
                let (length, within) =
                    (self.length(length, earlier, MAX_LENGTH)?, known(evaluator.ends(entries))?.inner);
                case.with_role(self.role_in(entries), |case| case.vector(name, length, within))
            }
            length => case.shares(name, self.length(&length[0], earlier, MAX_LENGTH)?),
        }
    }

    fn read_value(&self, case: &mut Case, variable: &Variable, earlier: &Assignment) -> Outcome<Value> {
        let (name, space) = (&variable.name, &earlier.space);
        let point = |case: &mut Case| space.read_point(case, &self.written_numbers);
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
            Values::Distributions => {
                Value::Law(case.seldom_longer_than(USUAL_ATOMS).weighted(name, 1..=MAX_ATOMS, point)?)
            }
            Values::Functions(family) => Value::Function(family.read(case, name, &space.coordinates, &space.domain)?),
            Values::Class(family) => Value::Class(read_class(case, name, *family, space)?),
            Values::Between(range) => {
                let (within, hints) =
                    (known(Evaluator::new(self, earlier, None).ends(range))?.inner, &self.written_numbers);
                let is_whole = matches!(range.form, Form::Phrase(Phrase::Whole, _));
                let read = |case: &mut Case| match is_whole {
                    true => case.whole(name, within),
                    false => case.number_near(name, within, hints),
                };
                Value::Number(case.with_role(self.role_in(range), read)?.into())
            }
            Values::Vectors(range) => Value::Vector(self.read_vector(case, name, range, earlier)?),
            Values::Empirical(draws) => {
                let draws = self.length(draws, earlier, MAX_LENGTH)?;
                Value::Law(case.list(name, draws..=draws, |case| Ok((point(case)?, Ratio::ONE)))?)
            }
        })
    }
}

/// The members of a class differ, so one that is not seen to differ from all before it is left out.
fn read_class(case: &mut Case, name: &str, family: Family, space: &Space) -> Outcome<Vec<Expr>> {
    let shapes =
        case.list(name, 1..=MAX_MEMBERS, |case| family.read(case, "member", &space.coordinates, &space.domain))?;
    let (points, mut members) = (labels(&space.domain).unwrap_or_else(|| space.grid()), Vec::<Expr>::new());
    for member in shapes.iter().map(|shape| shape.function(&space.domain)) {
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

/// A range's end or length, which may use no solver.
fn known<T>(outcome: Evaluated<T>) -> Outcome<T> {
    outcome.map_err(|halt| match halt {
        Halt::Stop(stop) => stop,
        Halt::OutOfReach => Stop::Undefined("the end of a range has no enclosure".to_owned()),
    })
}
