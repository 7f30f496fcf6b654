//! Splitting a branch into cases, and opening its atoms.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::derivation::{Known, Prover};
use super::signs::{Branch, Doubt};
use crate::checks::prove::check::fact::{Is, Sides};
use crate::checks::prove::check::step::Step;
use crate::checks::prove::check::term::{Atom, Function, Term};

/// The most comparisons on one branch.
const MAX_DEPTH: usize = 120;

impl Branch {
    /// Whether a comparison, or with `false` its opposite, was assumed.
    pub fn decided(&self, sides: &Sides) -> Option<bool> {
        let opposite = sides.failures().pop();
        self.compared
            .iter()
            .find(|(known, _)| known == sides || Some(known) == opposite.as_ref())
            .map(|it| it.0 == *sides)
    }

    /// Every atom in what was given or assumed, each after those inside it.
    pub fn atoms(&self) -> BTreeSet<Atom> {
        let mut atoms = BTreeSet::new();
        self.compared
            .iter()
            .flat_map(|(sides, _)| [&sides.larger, &sides.smaller])
            .for_each(|side| side.gather(&mut atoms));
        atoms
    }

    pub fn learn(&mut self, known: Known) {
        if known.fact().truth() != Some(true) && !self.facts.iter().any(|old| old.fact().implies(known.fact())) {
            self.facts.push(known);
            self.signs.get_mut().retain(|_, sign| sign.as_ref().is_some_and(|sign| sign.is() != Is::Nonnegative));
        }
    }
}

impl Prover<'_> {
    /// What the case gives, with the failure of the claim first.
    pub fn root(&self) -> Branch {
        let given = self.case.given.iter().enumerate().rev();
        given.fold(Branch::default(), |branch, (place, sides)| {
            self.with(branch, sides.clone(), self.step(Step::Given(place)))
        })
    }

    pub fn with(&self, mut branch: Branch, sides: Sides, known: Known) -> Branch {
        branch.learn(known.clone());
        if let Some(rounded) = self.rounded(&known) {
            let (larger, smaller) = (&sides.larger, &sides.smaller);
            branch.learn(rounded.clone());
            if larger.constant().is_some() || smaller.constant().is_some() {
                branch.compared.push((rounded.fact().clone().beside_zero(), rounded));
            }
        }
        branch.compared.push((sides, known));
        branch
    }

    /// Refutes a branch where a comparison holds, and where it does not, unless the first refutation needs it not.
    pub fn cases(&self, branch: &Branch, sides: Sides, close: impl Fn(Branch) -> Option<Known>) -> Option<Known> {
        self.spend(50).filter(|_| branch.decided(&sides).is_none() && branch.compared.len() < MAX_DEPTH)?;
        let (assumption, opposite) = (self.assume(sides.fact()), sides.failures().pop()?);
        let absurd = close(self.with(branch.clone(), sides, assumption.clone()))?;
        if !absurd.rests_on(&assumption) {
            return Some(absurd);
        }
        close(self.with(branch.clone(), opposite, self.refute(&assumption, &absurd)))
    }

    /// Adds what defines each maximum, minimum and inverse, and the sign of each other atom.
    pub fn open(&self, branch: &mut Branch) -> Result<(), Doubt> {
        for atom in branch.atoms().difference(&branch.opened).cloned().collect_vec() {
            let term = Term::from(&atom);
            let known = match atom.call() {
                Some((function @ (Function::Max | Function::Min), [a, b])) => {
                    let (law, sign) =
                        if function == Function::Max { ("max is the larger", 1) } else { ("min is the smaller", -1) };
                    let found = [[a, b], [b, a]]
                        .into_iter()
                        .find_map(|[a, b]| Some((a, b, self.lower(branch, &(a - b).scaled(&sign.into()))?)));
                    let Some((chosen, other, order)) = found else {
                        return Err(Sides { larger: b.clone(), smaller: a.clone(), is: Is::Nonnegative });
                    };
                    let equal = self.law(law, &[chosen, other], &[&order]);
                    branch.chosen.insert(atom.clone(), (chosen.clone(), equal.clone()));
                    vec![equal]
                }
                Some((Function::Inverse, [base])) => {
                    let sign = self.sign(branch, base)?;
                    let law = match sign.is() {
                        Is::Zero => "inverse of zero",
                        _ if sign.term() == base => "inverse of a positive",
                        _ => "inverse of a negative",
                    };
                    let sign = if sign.is() == Is::Zero { self.lower(branch, base).unwrap_or(sign) } else { sign };
                    vec![self.law(law, &[base], &[&sign]), sign]
                }
                Some(_) => {
                    let sign = self.lower(branch, &term).or_else(|| self.lower(branch, &-&term));
                    sign.into_iter().chain(self.enclosed(&atom)).collect()
                }
                None => Vec::new(),
            };
            known.into_iter().for_each(|known| branch.learn(known));
            branch.opened.insert(atom);
        }
        Ok(())
    }

    /// Whether the facts are absurd with each monomial taken for a number of its own, before any more is split.
    pub fn plainly_absurd(&self, branch: &Branch) -> Option<Known> {
        let mut facts = branch.facts.clone();
        for atom in branch.atoms().difference(&branch.opened) {
            if let Some((function @ (Function::Max | Function::Min), [a, b])) = atom.call() {
                let law = if function == Function::Max { "max is above" } else { "min is below" };
                facts.extend([self.law(law, &[a, b], &[]), self.law(law, &[b, a], &[])]);
            }
        }
        self.linearly(&facts)
    }
}
