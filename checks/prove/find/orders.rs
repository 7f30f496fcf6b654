//! Orders of growth: comparisons between products become linear facts about their logarithms.
//!
//! A sum is within a constant factor of its largest term, and a logarithm is far below any multiple of its argument.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use itertools::Itertools;

use super::derivation::{Known, Prover};
use super::project::Setting;
use super::signs::{Branch, Doubt};
use crate::checks::prove::check::fact::{Is, Sides};
use crate::checks::prove::check::term::{Function, Monomial, Term};
use crate::number::{Ratio, ratio};

/// The logarithms of what is compared on one branch.
struct Orders<'a> {
    prover: &'a Prover<'a>,
    branch: &'a Branch,
    setting: &'a Setting,
    /// For a positive term, that its logarithm less a sum of simpler ones is 0.
    logarithms: BTreeMap<Term, Known>,
    pending: VecDeque<(Sides, Known)>,
    rows: Vec<Known>,
    /// The positive terms that occur in the rows both as themselves and by their logarithms.
    levels: Vec<Term>,
    /// Sets of comparisons of which one must hold.
    choices: Vec<Vec<Sides>>,
}

fn at_least(larger: &Term, smaller: &Term) -> Sides {
    Sides { larger: larger.clone(), smaller: smaller.clone(), is: Is::Nonnegative }
}

impl Prover<'_> {
    pub fn by_orders(&self, mut branch: Branch, setting: &Setting) -> Option<Known> {
        if let Some(absurd) = self.plainly_absurd(&branch) {
            return Some(absurd);
        }
        let doubt = match self.open(&mut branch) {
            Err(doubt) => doubt,
            Ok(()) => match Orders::new(self, &branch, setting).refute() {
                Ok(absurd) => return Some(absurd),
                Err(doubts) => doubts.into_iter().find(|doubt| branch.decided(doubt).is_none())?,
            },
        };
        self.cases(&branch, doubt, |branch| self.by_orders(branch, setting))
    }
}

impl<'a> Orders<'a> {
    fn new(prover: &'a Prover, branch: &'a Branch, setting: &'a Setting) -> Orders<'a> {
        let (logarithms, pending) = Default::default();
        Orders { prover, branch, setting, logarithms, pending, rows: vec![], levels: vec![], choices: vec![] }
    }

    /// Something absurd, or else the splits that may help, the likeliest first.
    fn refute(mut self) -> Result<Known, Vec<Doubt>> {
        let (prover, branch) = (self.prover, self.branch);
        let (mut doubts, mut unmade) = (Vec::new(), Vec::new());
        let mut compared = branch.compared.iter().map(|(sides, known)| (balanced(sides), known.clone()));
        let failure = prover.case.given.last().map(balanced);
        while let Some((sides, known)) = self.pending.pop_front().or_else(|| compared.next()) {
            prover.spend(20).ok_or(Vec::new())?;
            match self.compare(&sides, &known) {
                Ok(Some(absurd)) => return Ok(absurd),
                Err(doubt) if Some(&sides) == failure.as_ref() && branch.decided(&doubt).is_none() => {
                    return Err(vec![doubt]);
                }
                outcome => doubts.extend(outcome.err()),
            }
        }
        for choice in self.choices.iter().filter(|choice| choice.iter().all(|it| branch.decided(it) != Some(true))) {
            unmade.extend(choice.iter().cloned());
        }
        let facts = branch.facts.iter().map(|known| self.expanded(known)).collect_vec();
        let rows = self.rows.iter().map(|known| self.expanded(known)).collect_vec();
        let (scale, one) = (&self.setting.scale, Term::from(1));
        let pairs = self.levels.iter().chain([&one]).permutations(2).map(|pair| at_least(&(scale * pair[1]), pair[0]));
        prover
            .project(branch, self.setting, rows, facts)
            .map_err(|signs| unmade.into_iter().chain(doubts).chain(signs).chain(pairs).collect())
    }

    /// A fact with each logarithm that has been opened replaced by the simpler ones.
    fn expanded(&self, known: &Known) -> Known {
        let mut known = known.clone();
        loop {
            let opened = known.term().atoms().find_map(|atom| match atom.call() {
                Some((Function::Log, [base])) => {
                    Some((atom, self.logarithms.get(base).filter(|it| !it.term().is_zero())?))
                }
                _ => None,
            });
            let Some((atom, equation)) = opened.filter(|_| self.prover.spend(10).is_some()) else { return known };
            let holding: Term = known.term().monomials().iter().filter(|(it, _)| it.power(atom) > 0).cloned().collect();
            let factor = holding.over(&atom.into()).unwrap_or_default();
            known = self.prover.sum([(1.into(), &known), (-&factor, equation)]);
        }
    }

    /// Adds the row of a comparison, or gives something absurd if the signs of its sides already contradict it.
    fn compare(&mut self, sides: &Sides, known: &Known) -> Result<Option<Known>, Doubt> {
        let (prover, branch, Sides { larger, smaller, is }) = (self.prover, self.branch, sides);
        if known.fact().truth() == Some(true) || known.term().atoms().all(|atom| self.setting.is_bounded(atom)) {
            return Ok(None);
        }
        if let Some(low) = prover.lower(branch, smaller)
            && let Some(high) = prover.lower(branch, &-larger)
            && let Some(absurd) = prover.add([known, &low, &high]).if_absurd()
        {
            return Ok(Some(absurd));
        } else if prover.lower(branch, &-smaller).is_some() && prover.lower(branch, larger).is_some() {
            return Ok(None);
        }
        let (high, low) = (prover.sign(branch, larger)?, prover.sign(branch, smaller)?);
        let (big, small) = match (high.term() == larger, low.term() == smaller) {
            _ if high.is() == Is::Zero || low.is() == Is::Zero => return Ok(None),
            (true, true) => (high, low),
            (false, false) => (low, high),
            _ => return Ok(None),
        };
        self.open(&big)?;
        self.open(&small)?;
        self.rows.push(match is {
            Is::Zero => prover.law("log of equals", &[big.term(), small.term()], &[known]),
            Is::Nonnegative => prover.law("log increases", &[small.term(), big.term()], &[&small, known]),
            Is::Positive => prover.law("log increases strictly", &[small.term(), big.term()], &[&small, known]),
        });
        Ok(None)
    }

    /// That the size of a term is positive. A term that is 0 has no logarithm, and leaves nothing to split on.
    fn size(&self, term: &Term) -> Result<Known, Doubt> {
        let sign = self.prover.sign(self.branch, term)?;
        if sign.is() == Is::Zero { Err(self.branch.compared[0].0.clone()) } else { Ok(sign) }
    }

    /// Writes the logarithm of a positive term by simpler ones, or notes what is known of it.
    fn open(&mut self, positive: &Known) -> Result<(), Doubt> {
        let term = positive.term();
        if !self.logarithms.contains_key(term) {
            self.logarithms.insert(term.clone(), self.prover.sum([]));
            let equation = self.equation(positive).inspect_err(|_| drop(self.logarithms.remove(term)))?;
            self.logarithms.extend(equation.map(|equation| (term.clone(), equation)));
        }
        Ok(())
    }

    fn equation(&mut self, positive: &Known) -> Result<Option<Known>, Doubt> {
        let (prover, branch, term) = (self.prover, self.branch, positive.term());
        let product = |orders: &mut Self, a: &Known, b: &Known| {
            orders.open(a).and_then(|()| orders.open(b))?;
            Ok(Some(prover.law("log of a product", &[a.term(), b.term()], &[a, b])))
        };
        if let Some(value) = term.constant() {
            let denominator = prover.number(Ratio::integer(value.denominator()));
            let whole = (!value.is_integer()).then(|| prover.law("log of a product", &[term, denominator.term()], &[]));
            return Ok(whole.map(|equation| prover.scale((-1).into(), &equation)));
        } else if term.atoms().all(|atom| self.setting.is_bounded(atom)) {
            return Ok(None);
        } else if let Some([a, b]) = prover.factors(term) {
            let (a, b) = (self.size(&a)?, self.size(&b)?);
            return product(self, &a, &b);
        } else if term.monomials().len() > 1 {
            return self.sum(positive).map(|()| None);
        }
        let Some(atom) = term.atoms().next() else { return Ok(None) };
        Ok(match atom.call() {
            Some((Function::Inverse, [base])) => {
                let size = self.size(base)?;
                let law = if size.term() == base { "inverse of a positive" } else { "inverse of a negative" };
                let unit = prover.law(
                    "log of equals",
                    &[&(size.term() * term), &1.into()],
                    &[&prover.law(law, &[base], &[&size])],
                );
                product(self, &size, positive)?.map(|split| prover.sum([(1.into(), &unit), ((-1).into(), &split)]))
            }
            Some((Function::Power, [base, exponent])) => {
                let size = self.size(base)?;
                self.open(&size)?;
                self.note_levels(&(exponent * &base.log()), exponent)?;
                (size.term() == base).then(|| prover.law("log of a power", &[base, exponent], &[&size]))
            }
            Some((Function::Exp, [exponent])) => {
                self.note_levels(exponent, exponent)?;
                Some(prover.law("log of exp", &[exponent], &[]))
            }
            Some((Function::Log, [base])) => self.logarithm(positive, base).map(|()| None)?,
            _ if let Some((argument, equal)) = branch.chosen.get(atom) => {
                let size = self.size(argument)?;
                self.open(&size)?;
                Some(prover.law("log of equals", &[term, size.term()], &[&prover.scale(term.leading(), equal)]))
            }
            _ => None,
        })
    }

    /// Takes the monomials of an exponent that may be large for levels.
    fn note_levels(&mut self, logarithm: &Term, exponent: &Term) -> Result<(), Doubt> {
        if exponent.atoms().all(|atom| self.setting.is_parameter(atom)) {
            return Ok(());
        }
        let moving: BTreeSet<Monomial> =
            logarithm.in_terms_of(|atom| !self.setting.is_parameter(atom)).into_keys().collect();
        for monomial in moving.into_iter().filter(|monomial| monomial.degree() > 0) {
            let sign = self.prover.sign(self.branch, &monomial.into())?;
            if sign.is() == Is::Positive {
                self.open(&sign)?;
                self.level(&sign);
            } else {
                self.rows.push(sign);
            }
        }
        Ok(())
    }

    /// With M the scale, log v ≤ v/M + log M.
    fn level(&mut self, positive: &Known) {
        let (prover, term, scale) = (self.prover, positive.term(), &self.setting.scale);
        if let Some(large) = prover.positive(self.branch, scale).filter(|_| !self.levels.contains(term)) {
            self.rows.extend([prover.law("log is concave", &[term, scale], &[positive, &large]), positive.clone()]);
            self.levels.push(term.clone());
        }
    }

    /// The size of the logarithm of a base, which near 1 is about the distance of the base from 1.
    fn logarithm(&mut self, positive: &Known, base: &Term) -> Result<(), Doubt> {
        let (prover, branch, one, log) = (self.prover, self.branch, Term::from(1), base.log());
        let above = self.size(base)?;
        self.open(&above)?;
        self.level(positive);
        let is_rising = *positive.term() == log;
        let near = Term::from(if is_rising { ratio(9, 8) } else { ratio(8, 9) });
        let at = if is_rising { [&near, base] } else { [base, &near] };
        if let Some(apart) = prover.lower(branch, &(at[1] - at[0])) {
            let least = if is_rising { near.log() } else { -&near.log() };
            self.pending
                .push_back((at_least(positive.term(), &least), prover.law("log increases", &at, &[&above, &apart])));
            return Ok(());
        }
        let distance = base - &one;
        self.pending.push_back((at_least(&distance, &log), prover.law("log from above", &[base], &[&above])));
        // The product is written by its factors, which its normal form would lose.
        let size = self.size(&distance)?;
        self.open(&size)?;
        let (split, below) = (
            prover.law("log of a product", &[base, positive.term()], &[&above, positive]),
            prover.law("log from below", &[base], &[&above]),
        );
        let product = prover.product(&above, positive);
        let (small, big) = if is_rising { (&size, &product) } else { (&product, &size) };
        let order = prover.law("log increases", &[small.term(), big.term()], &[small, &below]);
        self.rows.push(prover.sum([(1.into(), &order), (if is_rising { -1 } else { 1 }.into(), &split)]));
        Ok(())
    }

    /// A positive sum is at least each of its terms, and at most a multiple of one. With negative terms it is
    /// compared with the sum of the others.
    fn sum(&mut self, positive: &Known) -> Result<(), Doubt> {
        let (prover, branch, term) = (self.prover, self.branch, positive.term());
        let (mut added, mut taken, mut zeros) = (Vec::new(), Vec::new(), Vec::new());
        for part in prover.summands(term) {
            let sign = prover.sign(branch, &part)?;
            match sign.is() {
                Is::Zero => zeros.extend(prover.lower(branch, &part)),
                _ if *sign.term() == part => added.push(sign),
                _ => taken.push(sign),
            }
        }
        let (gross, zero) = (prover.add(&added), prover.add(&zeros));
        if taken.is_empty() {
            for (place, part) in added.iter().enumerate() {
                let others = added.iter().enumerate().filter(|(other, _)| *other != place).map(|(_, known)| known);
                let rest = prover.add(others.chain([&zero]));
                self.pending.push_back((Sides { is: rest.is(), ..at_least(term, part.term()) }, rest));
            }
            let count = Ratio::from(added.len() as i64);
            self.choices.push(added.iter().map(|part| at_least(&part.term().scaled(&count), term)).collect());
            return Ok(());
        }
        let (loss, none) = (prover.add(&taken), prover.scale((-1).into(), &zero));
        self.pending.push_back((at_least(gross.term(), term), prover.add([&loss, &none])));
        self.pending.push_back((at_least(gross.term(), loss.term()), prover.add([positive, &none])));
        let most = at_least(&term.scaled(&1024.into()), gross.term());
        match prover.show(branch, &most.fact()) {
            Some(known) => self.pending.push_back((most, known)),
            None => {
                self.choices.push([term, loss.term()].map(|it| at_least(&it.scaled(&2.into()), gross.term())).to_vec())
            }
        }
        Ok(())
    }
}

/// A comparison with 0 as one between the monomials that are added and those that are taken away.
fn balanced(sides: &Sides) -> Sides {
    let term = sides.fact().term;
    if !sides.larger.is_zero() && !sides.smaller.is_zero()
        || term.atoms().any(|atom| atom.call().is_some()) && sides.is != Is::Zero
    {
        return sides.clone();
    }
    let larger: Term = term.monomials().iter().filter(|(_, value)| value.is_positive()).cloned().collect();
    Sides { smaller: &larger - &term, larger, is: sides.is }
}
