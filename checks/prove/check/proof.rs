//! A proof as it is stored, and its check.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::cases::Case;
use super::fact::Fact;
use super::read::Reader;
use super::statement::Statement;
use super::step::{Choice, Step};
use super::subdivision::MAX_WORK;
use super::term::Term;
use crate::certificate::Rejection;
use crate::expr::syntax::Syntax;

/// The most that the sizes of all the facts in a proof may come to.
const MAX_SIZE: usize = 5_000_000;
/// The most assumptions on which one step may rest.
const MAX_ASSUMPTIONS: usize = 200;

/// Steps that cite earlier ones by their places, and hold terms as text. The last is absurd.
pub type Steps = Vec<Step<usize, String>>;

/// A step that has been checked.
pub struct Line {
    pub step: Step<usize, Term>,
    pub fact: Fact,
    /// The assumptions on which it rests.
    pub assumptions: BTreeSet<usize>,
}

/// What is kept from one case to the next.
struct Checker<'a> {
    statement: &'a Statement,
    choices: BTreeMap<String, Choice>,
    work: usize,
    size: usize,
}

impl Statement {
    /// Checks that each case in which the statement would be false is absurd.
    pub fn check(&self, proof: &[Steps]) -> Result<Vec<(Case, Vec<Line>)>, Rejection> {
        let cases = self.cases().ok_or_else(|| Rejection::new("part", "no proof can reach this statement"))?;
        Rejection::unless(cases.len() == proof.len(), "cases", || format!("there are {} cases", cases.len()))?;
        let mut checker = Checker { statement: self, choices: BTreeMap::new(), work: 4 * MAX_WORK, size: 0 };
        cases.into_iter().zip(proof).map(|(case, steps)| checker.refutes(&case, steps).map(|all| (case, all))).collect()
    }
}

impl Checker<'_> {
    fn refutes(&mut self, case: &Case, steps: &Steps) -> Result<Vec<Line>, Rejection> {
        let mut lines: Vec<Line> = Vec::new();
        for (place, step) in steps.iter().enumerate() {
            let located = |Rejection { rule, detail }| Rejection::new(rule, format!("in step {place}, {detail}"));
            lines.push(self.line(case, step, &lines).map_err(located)?);
        }
        let last = lines.last().filter(|last| last.fact.is_absurd());
        let last = last.ok_or_else(|| Rejection::new("absurd", "the last step of a case is not absurd"))?;
        Rejection::unless(last.assumptions.is_empty(), "assumption", || {
            format!("the assumption of step {} is never refuted", last.assumptions.iter().format(", "))
        })?;
        Ok(lines)
    }

    fn line(&mut self, case: &Case, written: &Step<usize, String>, earlier: &[Line]) -> Result<Line, Rejection> {
        let mut reader = Reader::new(self.statement.names());
        let step = written.map(
            |place| {
                (*place < earlier.len())
                    .then_some(*place)
                    .ok_or_else(|| Rejection::new("order", "it cites a later step"))
            },
            |text| {
                let term = Syntax::parse(text).ok().and_then(|syntax| reader.term(&syntax));
                term.ok_or_else(|| Rejection::new("term", "a term cannot be read"))
            },
        )?;
        let cited = step.map::<_, _, Rejection>(|place| Ok(&earlier[*place].fact), |term| Ok(term.clone()))?;
        let (fact, choice) = cited.infer(self.statement, case, &mut self.work)?;
        if let Some((constant, choice)) = choice {
            let agrees = *self.choices.entry(constant.clone()).or_insert_with(|| choice.clone()) == choice;
            Rejection::unless(agrees, "constant", || format!("{constant} is chosen in two ways"))?;
        }
        let mut assumptions: BTreeSet<usize> =
            step.cited().into_iter().flat_map(|place| earlier[*place].assumptions.iter().copied()).collect();
        assumptions.extend(step.is_assumption().then_some(earlier.len()));
        if let Step::Refute { assumption, .. } = &step {
            assumptions.remove(assumption);
        }
        self.size += fact.term.size();
        let is_small = self.size <= MAX_SIZE && assumptions.len() <= MAX_ASSUMPTIONS;
        Rejection::unless(is_small, "size", || "the proof is too large".to_owned())?;
        Ok(Line { step, fact, assumptions })
    }
}
