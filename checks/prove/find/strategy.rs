//! Which methods are tried on a statement, and in what order.

use std::cell::Cell;
use std::collections::BTreeSet;

use itertools::Itertools;
use rand::SeedableRng;
use rand_pcg::Pcg64;

use super::derivation::{Known, Prover};
use super::family::diverging_within;
use super::points::draw;
use super::project::Setting;
use super::signs::Branch;
use crate::checks::prove::check::cases::Case;
use crate::checks::prove::check::fact::{Fact, Is, Sides};
use crate::checks::prove::check::proof::Steps;
use crate::checks::prove::check::read::Reader;
use crate::checks::prove::check::statement::{Constant, Statement};
use crate::checks::prove::check::step::Step;
use crate::checks::prove::check::subdivision::System;
use crate::checks::prove::check::term::{Atom, Function, Kind, Term};
use crate::number::{Interval, Ratio};

/// The work of one method on one statement.
const WORK: usize = 1_500_000;
/// The points at which a case is tried before any work is spent on it.
const POINTS: usize = 250;
/// The work of a first look for a family against it.
const GLANCE: usize = 20_000;
/// How many splits that no term asks for may follow one another.
const GUESSES: usize = 4;

/// A proof that the checker has accepted.
pub fn prove(statement: &Statement) -> Option<Vec<Steps>> {
    let cases = statement.cases()?;
    let each = |work: usize, method: &dyn Fn(&Prover) -> Option<Known>| {
        let work = Cell::new(work);
        let steps = |case| method(&Prover::new(statement, case, &work)).map(|absurd| absurd.steps());
        cases.iter().map(steps).collect::<Option<Vec<Steps>>>().filter(|proof| statement.check(proof).is_ok())
    };
    let is_met = |value| cases.iter().any(|case| is_satisfied(statement, case, value));
    if statement.constants.is_empty() {
        return (!is_met(1.0)).then(|| each(WORK, &|prover| prover.without_constants(prover.root()))).flatten();
    }
    diverging_within(statement, GLANCE).is_none().then_some(())?;
    let by_orders = |constant| each(2 * WORK, &|prover| prover.with_constant(constant, &cases));
    let by_value = |bits: isize| {
        let method = |prover: &Prover| {
            let chosen = statement.constants.iter().try_fold(prover.root(), |branch, constant| {
                let (constant, is_large) = (Term::name(&constant.name), is_large(constant, &cases));
                let value = Ratio::dyadic(1, if is_large { bits } else { -bits });
                let sides = Sides { larger: constant.clone(), smaller: (&value).into(), is: Is::Zero };
                Some(prover.with(branch, sides, prover.attempt(Step::Choose { constant, value })?))
            });
            prover.by_algebra(chosen.filter(|branch| prover.exponents(branch).is_empty())?, 1)
        };
        let is_all_large = statement.constants.iter().all(|constant| is_large(constant, &cases));
        (!is_all_large || !is_met(libm::exp2(bits as f64))).then(|| each(WORK / 4, &method)).flatten()
    };
    statement.constants.iter().find_map(by_orders).or_else(|| [3, 10].into_iter().find_map(by_value))
}

/// Whether a constant makes the failure harder as it grows, as far as its place shows.
fn is_large(constant: &Constant, cases: &[Case]) -> bool {
    fn rise(term: &Term, name: &str) -> i64 {
        let of_atom = |atom: &Atom| match atom.call() {
            None => i64::from(matches!(atom.kind(), Kind::Name(own) if own == name)),
            Some((Function::Inverse, [base])) => -rise(base, name),
            Some((_, arguments)) => arguments.iter().map(|argument| rise(argument, name)).sum(),
        };
        let parts = term.monomials().iter().map(|(monomial, value)| {
            monomial.0.iter().map(|(atom, _)| of_atom(atom)).sum::<i64>() * if value.is_positive() { 1 } else { -1 }
        });
        parts.sum::<i64>().signum()
    }
    let given = cases
        .iter()
        .flat_map(|case| &case.given)
        .filter(|sides| !sides.smaller.is_zero() || sides.larger.atom().is_none());
    given.map(|sides| rise(&sides.fact().term, &constant.name)).sum::<i64>() <= 0
}

/// Whether some point meets all that a case gives, with every constant at a value, so that it cannot be refuted.
fn is_satisfied(statement: &Statement, case: &Case, constants: f64) -> bool {
    let facts: Vec<Fact> = case.given.iter().rev().map(Sides::fact).collect();
    let Some(system) = System::new(&facts) else { return false };
    let mut rng = Pcg64::seed_from_u64(0);
    let mut draw = |(name, side): (&Atom, &Interval)| {
        Interval::point(match name.kind() {
            Kind::Name(name) if statement.constant(name).is_some() => constants,
            kind => draw(&mut rng, *side, matches!(kind, Kind::Name(name) if statement.is_whole(name))),
        })
    };
    (0..POINTS).any(|_| {
        let point = system.names.iter().zip(&system.sides).map(&mut draw).collect_vec();
        system.formulas.iter().all(|(formula, is)| match (formula.eval(&point), is) {
            (value, Is::Zero) => value.contains(0.0) && value.width() < 1e-14,
            (value, Is::Nonnegative) => value.lower() >= 0.0,
            (value, Is::Positive) => value.lower() > 0.0,
        })
    })
}

impl Prover<'_> {
    /// The atoms in the exponents of powers.
    fn exponents(&self, branch: &Branch) -> BTreeSet<Atom> {
        let powers = branch.atoms().into_iter().filter_map(|atom| match atom.call() {
            Some((Function::Power, [_, exponent])) => Some(exponent.inside()),
            _ => None,
        });
        powers.flatten().collect()
    }

    fn without_constants(&self, root: Branch) -> Option<Known> {
        let exponents = self.exponents(&root);
        let atoms = root.atoms();
        let has_orders =
            atoms.iter().any(|atom| matches!(atom.call(), Some((Function::Power | Function::Log | Function::Exp, _))));
        let setting = Setting { fixed: None, exponents, scale: 1.into(), growing: None, others: Vec::new() };
        let by_orders =
            |parts| has_orders.then(|| self.within(parts, || self.by_orders(root.clone(), &setting))).flatten();
        let hinted = || self.within(2, || self.by_algebra(self.with_hints(root.clone())?, 0));
        let is_symbolic = !setting.exponents.is_empty();
        is_symbolic
            .then(|| by_orders(3))
            .flatten()
            .or_else(hinted)
            .or_else(|| self.within(if has_orders { 2 } else { 1 }, || self.by_algebra(root.clone(), GUESSES)))
            .or_else(|| (!is_symbolic).then(|| by_orders(2)).flatten())
    }

    /// The branch with the earlier lines that can be proved from the hypotheses; none if no line can.
    fn with_hints(&self, mut root: Branch) -> Option<Branch> {
        let (mut premises, before) = (Branch::default(), root.facts.len());
        let given = self.case.given.iter().enumerate().rev().skip(1);
        let given = given.map(|(place, sides)| (sides.clone(), self.step(Step::Given(place))));
        let mut known = given.collect_vec();
        for hint in &self.statement.hints {
            let Some(sides) = Reader::new(self.case.values.clone()).sides(hint) else { continue };
            let refuted = |failure: Sides| {
                let case = Case {
                    values: Vec::new(),
                    parts: Vec::new(),
                    given: known.iter().map(|it| it.0.clone()).chain([failure.clone()]).collect(),
                };
                let assumption = (!is_satisfied(self.statement, &case, 1.0)).then(|| self.assume(failure.fact()))?;
                premises = self.with(Branch::default(), failure, assumption.clone());
                let branch =
                    known.iter().cloned().fold(premises.clone(), |branch, (sides, it)| self.with(branch, sides, it));
                Some(self.refute(&assumption, &self.within(2, || self.by_algebra(branch, 1))?))
            };
            let proved = match sides.failures().into_iter().map(refuted).collect::<Option<Vec<Known>>>().as_deref() {
                Some([only]) => only.clone(),
                Some([below, above]) => self.law("antisymmetry", &[above.term()], &[above, below]),
                _ => continue,
            };
            known.push((sides.clone(), proved.clone()));
            root = self.with(root, sides, proved);
        }
        Some(root).filter(|root| root.facts.len() > before)
    }

    /// By orders of growth, with one constant chosen last.
    fn with_constant(&self, constant: &Constant, cases: &[Case]) -> Option<Known> {
        let growing = |constant: &Constant| {
            let log = Term::name(&constant.name).log();
            if is_large(constant, cases) { log } else { -&log }
        };
        let at_least_zero = |other: &Constant| {
            self.step(Step::Eventually {
                variable: growing(other),
                lower: vec![0.into()],
                leading: self.number(1.into()),
            })
        };
        let others = self.statement.constants.iter().filter(|other| other.name != constant.name).map(at_least_zero);
        let fixed = constant.may_use.iter().cloned().chain([constant.scale()]).collect();
        let (root, scale) = (self.root(), Term::name(&constant.scale()));
        let (exponents, growing) = (BTreeSet::new(), Some(growing(constant)));
        let setting = Setting { fixed: Some(fixed), exponents, scale, growing, others: others.collect() };
        let exponents = self.exponents(&root);
        if exponents.iter().all(|atom| setting.is_bounded(atom)) {
            return self.by_orders(root, &setting);
        }
        // Exponents that the constant may not depend on can serve as coefficients, if a number serves as the scale.
        let (fixed, growing, others) = (setting.fixed.clone(), setting.growing.clone(), setting.others.clone());
        let uniform = Setting { fixed, exponents, scale: Ratio::dyadic(1, 16).into(), growing, others };
        self.within(2, || self.by_orders(root.clone(), &uniform)).or_else(|| self.by_orders(root, &setting))
    }
}
