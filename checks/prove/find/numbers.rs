//! Refuting a branch by real algebra, with the laws of its functions, and by subdivision.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::algebra::common_measure;
use super::derivation::{Known, Prover};
use super::signs::{Branch, Doubt};
use crate::checks::prove::check::fact::{Is, Sides};
use crate::checks::prove::check::laws::{LAWS, instance};
use crate::checks::prove::check::step::Step;
use crate::checks::prove::check::subdivision::System;
use crate::checks::prove::check::term::{Atom, Function, Kind, Term};
use crate::number::{Ratio, ratio};

/// The highest power of a root that is written out.
const MAX_ROOT: i64 = 12;

impl Prover<'_> {
    /// `guesses` is how many splits may be made that no term asks for.
    pub fn by_algebra(&self, mut branch: Branch, guesses: usize) -> Option<Known> {
        if let Some(absurd) = self.plainly_absurd(&branch) {
            return Some(absurd);
        } else if let Err(doubt) = self.open(&mut branch) {
            return self.cases(&branch, doubt, |branch| self.by_algebra(branch, guesses));
        }
        let mut facts = [branch.facts.clone(), self.roots(&branch)].concat();
        let (laws, doubts) = self.laws(&branch, &facts);
        let (finer, coarse): (Vec<_>, Vec<_>) = laws.into_iter().partition(|(name, _)| name.contains(", "));
        facts.extend(coarse.into_iter().map(|(_, known)| known));
        let is_algebraic = finer.is_empty() && doubts.is_empty();
        let all = facts.iter().cloned().chain(finer.iter().map(|(_, known)| known.clone())).collect_vec();
        let singly = || {
            finer
                .iter()
                .find_map(|(_, law)| self.within(6, || self.by_cone(&[&facts[..], std::slice::from_ref(law)].concat())))
        };
        let guess = || {
            let doubt = doubts.iter().cloned().chain(self.guesses(&branch)).find(|doubt| self.is_open(&branch, doubt));
            self.cases(&branch, doubt.filter(|_| guesses > 0)?, |branch| self.by_algebra(branch, guesses - 1))
        };
        self.by_products(&all)
            .or_else(|| (!is_algebraic).then(|| self.within(4, || self.by_subdivision(&branch))).flatten())
            .or_else(|| self.within(if is_algebraic { 2 } else { 6 }, || self.by_cone(&facts)))
            .or_else(|| doubts.is_empty().then(singly).flatten())
            .or_else(|| is_algebraic.then(|| self.within(4, || self.by_subdivision(&branch))).flatten())
            .or_else(guess)
    }

    /// Tries something with one part in so many of the work that is left.
    pub fn within<T>(&self, parts: usize, attempt: impl FnOnce() -> Option<T>) -> Option<T> {
        let kept = self.work.get() - self.work.get() / parts;
        self.work.set(self.work.get() - kept);
        let found = attempt();
        if self.work.get() == 0 {
            self.asked.borrow_mut().values_mut().for_each(|answers| answers.retain(|(_, answer)| answer.is_some()));
        }
        self.work.set(self.work.get() + kept);
        found
    }

    /// By products and squares of rising degree.
    fn by_cone(&self, facts: &[Known]) -> Option<Known> {
        let cone = self.cone(facts)?;
        let degrees = cone.inequalities.iter().chain(&cone.equations).map(|known| known.term().degree());
        let highest = degrees.max().filter(|highest| *highest > 1)?;
        for degree in cone.degree().max(2)..=highest + 2 {
            let by_products = self.products(&cone, degree, 400).and_then(|products| self.combine(&cone, products));
            if let Some(absurd) =
                by_products.map_or_else(|| self.by_squares(&cone, degree).ok(), |it| Some(Some(it)))?
            {
                return Some(absurd);
            }
        }
        None
    }

    pub fn by_subdivision(&self, branch: &Branch) -> Option<Known> {
        let given = branch.compared.iter().map(|(_, known)| known.clone()).collect_vec();
        self.attempt(Step::Subdivide(given))
    }

    fn is_open(&self, branch: &Branch, doubt: &Doubt) -> bool {
        let term = doubt.fact().term;
        branch.decided(doubt).is_none()
            && self.show(branch, &doubt.fact()).is_none()
            && self.lower(branch, &-&term).is_none()
    }

    /// Splits that often help: the least value of a whole number, the order of two numbers, and the sign of one.
    fn guesses(&self, branch: &Branch) -> Vec<Doubt> {
        let facts = branch.facts.iter().map(|known| known.fact().clone()).collect_vec();
        let Some(System { names, sides, .. }) = System::new(&facts) else { return Vec::new() };
        let above = |larger: Term, smaller: Term| Sides { larger, smaller, is: Is::Positive };
        let least = names.iter().zip(sides).filter_map(|(name, side)| {
            let is_whole = matches!(name.kind(), Kind::Name(name) if self.statement.is_whole(name));
            Some(above(name.into(), Ratio::from_f64(side.midpoint().floor()).filter(|_| is_whole)?.into()))
        });
        let orders = names.iter().array_combinations().map(|[a, b]| above(a.into(), b.into()));
        let signs = names.iter().map(|name| above(name.into(), 0.into()));
        least.chain(signs).chain(orders).collect()
    }

    /// Equations that make each rational power of a term a power of one root of it.
    fn roots(&self, branch: &Branch) -> Vec<Known> {
        let (mut pending, mut known) = (branch.atoms(), Vec::new());
        let mut exponents = BTreeMap::<Term, BTreeSet<Ratio>>::new();
        while let Some(atom) = pending.pop_last() {
            let Some((Function::Power, [base, exponent])) = atom.call() else { continue };
            let rewritten = match exponent.constant() {
                None => self.settled(branch, base, exponent),
                Some(_) => self.factors(base).filter(|[a, _]| a.degree() > 0).and_then(|[a, b]| {
                    self.cite(
                        branch,
                        "power of a product",
                        &[&a, &b, exponent],
                        &[&a, &b].map(|it| Is::Nonnegative.of(it.clone())),
                    )
                }),
            };
            match rewritten {
                Some(equation) => {
                    let new = equation.term().atoms().filter(|other| **other != atom && !branch.opened.contains(other));
                    for other in new.sorted().dedup() {
                        known.extend(self.lower(branch, &other.into()));
                        pending.insert(other.clone());
                    }
                    known.push(equation);
                }
                None => exponents.entry(base.clone()).or_default().extend(exponent.constant()),
            }
        }
        for (base, exponents) in exponents {
            let unit = common_measure(exponents.iter().chain([&Ratio::ONE]));
            let counts = exponents.iter().chain([&Ratio::ONE]).map(|exponent| exponent / &unit).collect_vec();
            if unit < 1 && counts.iter().all(|count| *count <= MAX_ROOT) {
                known.extend(base.power(&(&unit).into()).and_then(|root| self.lower(branch, &root)));
                let premise = [Is::Nonnegative.of(base.clone())];
                let power = |count: Ratio| {
                    self.cite(branch, "power of a power", &[&base, &(&unit).into(), &count.into()], &premise)
                };
                known.extend(counts.into_iter().filter(|count| *count > 1).filter_map(power));
            }
        }
        known
    }

    /// That a power has a number for its exponent, if the branch has come to fix that.
    fn settled(&self, branch: &Branch, base: &Term, exponent: &Term) -> Option<Known> {
        let candidates = (0..=2 * MAX_ROOT).map(|halves| Term::from(ratio(halves, 2)));
        let value = candidates.take_while(|value| self.lower(branch, &(exponent - value)).is_some()).last()?;
        self.cite(branch, "equal exponents", &[base, exponent, &value], &[Is::Zero.of(exponent - &value)])
    }

    /// The laws that speak only of atoms that are there, each with its name, and the premises that could not be told.
    fn laws(&self, branch: &Branch, facts: &[Known]) -> (Vec<(&'static str, Known)>, Vec<Doubt>) {
        let mut present = BTreeSet::new();
        facts.iter().for_each(|known| known.term().gather(&mut present));
        let calls = present.iter().filter_map(Atom::call).collect_vec();
        let (mut found, mut doubts) = (Vec::new(), Vec::new());
        let mut add = |name: &'static str, at: &[&Term]| {
            let mut premises = instance(name, &at.iter().map(|term| (*term).clone()).collect_vec())?;
            self.spend(30)?;
            let conclusion = premises
                .pop()
                .filter(|it| it.truth().is_none() && it.term.atoms().all(|atom| present.contains(atom)))?;
            match self.cite(branch, name, at, &premises) {
                Some(known) if !found.iter().any(|(_, old): &(_, Known)| *old.fact() == conclusion) => {
                    found.push((name, known))
                }
                Some(_) => {}
                None if at.len() == 1 => doubts.extend(
                    premises
                        .into_iter()
                        .map(|premise| premise.beside_zero())
                        .filter(|doubt| self.is_open(branch, doubt)),
                ),
                None => {}
            }
            Some(())
        };
        let zero = Term::from(0);
        for (function, arguments) in &calls {
            let prefix = format!("{function:?} ").to_lowercase();
            let named = LAWS
                .iter()
                .filter(|law| law.0.starts_with(&prefix) && !law.0.contains("equals") && !law.0.contains("strictly"));
            match arguments {
                [a] if a.degree() > 0 && *function != Function::Inverse => {
                    let partners =
                        calls.iter().filter(|(_, other)| other.len() == 1).map(|(_, other)| &other[0]).chain([&zero]);
                    let partners = partners.sorted().dedup().collect_vec();
                    for (name, ..) in named {
                        if add(name, &[a]).is_none() {
                            partners.iter().for_each(|b| _ = [add(name, &[a, b]), add(name, &[b, a])]);
                        }
                    }
                }
                [base, exponent]
                    if *function == Function::Power
                        && exponent.constant().is_none_or(|it| it.denominator() > 12_u8.into()) =>
                {
                    let _ = ["power is convex", "power is concave"].map(|name| add(name, &[base, exponent]));
                    for (_, other) in calls.iter().filter(|(function, _)| *function == Function::Power) {
                        let _ = [
                            add("power increases", &[base, &other[0], exponent]),
                            add("powers add", &[base, exponent, &other[1]]),
                        ];
                    }
                }
                _ => {}
            }
        }
        (found, doubts)
    }
}
