//! One claimed relation under some of the file's hypotheses, as a property of instances.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::assertion::{Assertion, Symbol};
use super::bound::{self, BoundTerm};
use super::evaluate::Evaluator;
use super::variable::{Assignment, Value};
use crate::checks::{Case, Comparison, ForAll, Outcome, Property, Stop};
use crate::expr::syntax::{self, Syntax};

/// The most distinct instances that one search tests at quick effort.
const INSTANCES: usize = 20_000;
/// What it costs to draw an instance and keep its account.
const OVERHEAD: u64 = 100;

#[derive(Clone)]
pub struct Line {
    pub assertion: Arc<Assertion>,
    index: usize,
    /// The hypotheses in force, by their index in the file.
    pub hypotheses: Vec<usize>,
    /// The variables and the constants on which the relation or those hypotheses depend.
    pub variables: Vec<usize>,
    pub constants: Vec<usize>,
    pub work: u64,
    terms: Arc<[BoundTerm]>,
}

impl Assertion {
    /// The variables and the constants on which some terms depend.
    pub(super) fn inputs<'a>(&'a self, terms: impl IntoIterator<Item = &'a Syntax>) -> (Vec<usize>, Vec<usize>) {
        let reached: BTreeSet<Symbol> = self.reach(terms);
        let variables = (0..self.variables.len()).filter(|index| reached.contains(&Symbol::Variable(*index)));
        let constants = (0..self.constants.len()).filter(|index| reached.contains(&Symbol::Constant(*index)));
        (variables.collect(), constants.collect())
    }

    pub(super) fn inputs_of(&self, relation: &syntax::Comparison) -> (Vec<usize>, Vec<usize>) {
        self.inputs([&relation.left, &relation.right])
    }
}

impl Line {
    pub fn new(assertion: &Arc<Assertion>, index: usize, hypotheses: Vec<usize>, work: u64) -> Line {
        let relations = hypotheses.iter().map(|index| &assertion.hypotheses[*index]).chain([&assertion.lines[index].1]);
        let (variables, constants) = assertion.inputs(relations.flat_map(|relation| [&relation.left, &relation.right]));
        let terms = bound::terms(assertion, &assertion.lines[index].1).into();
        Line { assertion: assertion.clone(), index, hypotheses, variables, constants, work, terms }
    }

    /// The same relation under other hypotheses, with another budget.
    pub fn assuming(&self, hypotheses: Vec<usize>, work: u64) -> Line {
        Line::new(&self.assertion, self.index, hypotheses, work)
    }

    pub fn relation(&self) -> &syntax::Comparison {
        &self.assertion.lines[self.index].1
    }

    pub fn assumed(&self) -> impl Iterator<Item = &syntax::Comparison> {
        self.hypotheses.iter().map(|index| &self.assertion.hypotheses[*index])
    }

    pub fn search(self) -> ForAll {
        let line = Arc::new(self);
        ForAll::new(line.clone()).instances(INSTANCES).work(line.work).guided_by(line)
    }

    pub fn read(&self, case: &mut Case) -> Outcome<Assignment> {
        let mut assignment = vec![Value::Unused; self.assertion.variables.len()];
        for &index in &self.variables {
            assignment[index] = self.assertion.variables[index].read(case, &self.assertion)?;
        }
        Ok(assignment)
    }
}

impl Property for Line {
    fn evaluate(&self, case: &mut Case) -> Outcome<Comparison> {
        case.spend(OVERHEAD);
        let assignment = self.read(case)?;
        let mut evaluator = Evaluator::new(&self.assertion, &assignment, Some(&mut case.oracle));
        for hypothesis in self.assumed() {
            if !evaluator.finely(|evaluator| evaluator.compare(hypothesis))?.is_proved() {
                return Err(Stop::Unmet(hypothesis.to_string()));
            }
            if evaluator.is_replay() {
                case.notes.hypotheses.push(hypothesis.to_string());
            }
        }
        let relation = self.relation();
        let comparison = match evaluator.is_replay() {
            true => evaluator.compare(relation)?.named(relation.left.to_string(), relation.right.to_string()),
            false => evaluator.compare_balanced(relation)?,
        };
        let (comparison, terms) = evaluator.weigh(relation, &self.terms, comparison, case.shrunk.as_ref());
        (case.notes.terms, case.notes.has_summands) = (terms, true);
        case.notes.degenerate = evaluator.degenerate;
        case.notes.shown = evaluator.shown;
        Ok(comparison)
    }
}
