//! Fourier and Motzkin's elimination of logarithms, where the coefficients are polynomials in parameters.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::derivation::{Known, Prover};
use super::signs::{Branch, Doubt};
use crate::checks::prove::check::fact::Is;
use crate::checks::prove::check::step::Step;
use crate::checks::prove::check::term::{Atom, Function, Monomial, Term};
use crate::number::Ratio;

/// The most rows that are kept.
const MAX_ROWS: usize = 120;

/// What counts as a parameter in one attempt.
pub struct Setting {
    /// The names on which the constant may depend, if there is one.
    pub fixed: Option<BTreeSet<String>>,
    /// Further atoms that are taken for parameters, though they vary.
    pub exponents: BTreeSet<Atom>,
    /// A large number, or the constant's scale.
    pub scale: Term,
    /// Plus or minus the logarithm of the constant, which is made large last.
    pub growing: Option<Term>,
    /// That the other constants are at least 1, or at most 1, by their logarithms.
    pub others: Vec<Known>,
}

impl Setting {
    /// Whether the constant can absorb any function of an atom.
    pub fn is_bounded(&self, atom: &Atom) -> bool {
        self.fixed.as_ref().is_some_and(|fixed| atom.has_only(&|name| fixed.contains(name)))
    }

    pub fn is_parameter(&self, atom: &Atom) -> bool {
        self.is_bounded(atom) || self.exponents.contains(atom) || atom.has_only(&|_| false)
    }

    fn coefficients(&self, term: &Term) -> BTreeMap<Monomial, Term> {
        let mut all = term.in_terms_of(|atom| !self.is_parameter(atom));
        all.remove(&Monomial::default());
        all
    }
}

struct Row {
    known: Known,
    coefficients: BTreeMap<Monomial, Term>,
    /// The first rows of which it is a sum.
    sources: BTreeSet<usize>,
}

impl Prover<'_> {
    /// Something absurd from some rows and the facts that bear on them, or else the signs that could not be told.
    pub fn project(
        &self,
        branch: &Branch,
        setting: &Setting,
        rows: Vec<Known>,
        facts: Vec<Known>,
    ) -> Result<Known, Vec<Doubt>> {
        let unknowns: BTreeSet<Monomial> =
            rows.iter().flat_map(|row| setting.coefficients(row.term()).into_keys()).collect();
        let bearing =
            facts.into_iter().filter(|known| setting.coefficients(known.term()).keys().all(|it| unknowns.contains(it)));
        let all = rows.into_iter().chain(bearing).chain(setting.others.iter().cloned()).collect_vec();
        let is_plain = |term: &Term| term.atoms().all(|atom| setting.is_parameter(atom));
        let is_definition = |term: &Term| {
            is_plain(term) && !term.atoms().any(|atom| atom.call().is_some_and(|it| it.0 == Function::Log))
        };
        let all = self.eliminate(&all, is_definition).ok_or(Vec::new())?;
        let divisors = all.iter().filter(|it| it.is() == Is::Positive && is_plain(it.term()) && it.term().degree() > 0);
        let divisors = divisors
            .cloned()
            .chain(self.positive(branch, &setting.scale).filter(|it| it.term().degree() > 0))
            .collect_vec();
        let row = |known: Known, sources| {
            let known = self.cancelled(known, &divisors);
            Row { coefficients: setting.coefficients(known.term()), known, sources }
        };
        let mut rows = Vec::new();
        for (place, known) in all.iter().enumerate().filter(|(_, known)| known.fact().truth() != Some(true)) {
            let opposite = (known.is() == Is::Zero).then(|| self.scale((-1).into(), known));
            rows.extend(opposite.into_iter().chain([known.clone()]).map(|known| row(known, BTreeSet::from([place]))));
        }
        // The facts about parameters alone serve only to tell signs.
        rows.retain(|row| {
            !row.coefficients.is_empty()
                || !branch.facts.iter().any(|known| known.term().normalized() == row.known.term().normalized())
        });
        let last = setting.growing.iter().flat_map(Term::monomials).map(|(monomial, _)| monomial).next();
        let mut doubts = Vec::new();
        for round in 1.. {
            let is_final = |row: &mut Row| row.coefficients.keys().all(|unknown| Some(unknown) == last);
            if let Some(absurd) = rows
                .extract_if(.., is_final)
                .collect_vec()
                .iter()
                .find_map(|row| self.conclude(branch, setting, row, &mut doubts))
            {
                return Ok(absurd);
            }
            let Some(unknown) = cheapest(&rows, last).filter(|_| self.spend(rows.len()).is_some()) else { break };
            let (mut above, mut below) = (Vec::new(), Vec::new());
            for holding in rows.extract_if(.., |row| row.coefficients.contains_key(&unknown)).collect_vec() {
                let coefficient = &holding.coefficients[&unknown];
                match self.lower(branch, coefficient).or_else(|| self.lower(branch, &-coefficient)) {
                    Some(sign) if sign.is() == Is::Zero => {
                        let factor =
                            Term::from(unknown.clone()).scaled(&(-coefficient.leading() / sign.term().leading()));
                        rows.push(row(self.sum([(1.into(), &holding.known), (factor, &sign)]), holding.sources));
                    }
                    Some(sign) => {
                        doubts.extend(self.sign(branch, coefficient).err());
                        if sign.term() == coefficient { &mut above } else { &mut below }.push((holding, sign));
                    }
                    None => doubts.extend(self.sign(branch, coefficient).err()),
                }
            }
            let pairs = above.iter().cartesian_product(&below).map(|(a, b)| (&a.0.sources | &b.0.sources, a, b));
            // Chernikov's rule: a row from more sources than this, or from all those of another, is redundant.
            for (sources, a, b) in pairs
                .filter(|it| it.0.len() <= round + 1 && it.1.0.sources != it.2.0.sources)
                .sorted_by_key(|it| it.0.len())
            {
                let is_redundant = rows.iter().any(|row| {
                    row.sources.len() < sources.len() && row.sources.is_subset(&sources) && row.known.is() != Is::Zero
                });
                if !is_redundant && rows.len() < MAX_ROWS && self.spend(20).is_some() {
                    rows.push(row(self.opposed(a, b), sources));
                }
            }
        }
        Err(doubts)
    }

    /// The sum of multiples of two rows in which the coefficients that come with them cancel.
    fn opposed(&self, (a, first): &(Row, Known), (b, second): &(Row, Known)) -> Known {
        match first.term().over(second.term()).and_then(|quotient| quotient.constant()).filter(Ratio::is_positive) {
            Some(factor) => self.sum([(1.into(), &a.known), (factor.into(), &b.known)]),
            None => self.add([&self.product(second, &a.known), &self.product(first, &b.known)]),
        }
    }

    /// An inequality without the positive factors among some.
    fn cancelled(&self, mut known: Known, divisors: &[Known]) -> Known {
        while let Some((divisor, rest)) = divisors.iter().find_map(|it| Some((it, known.term().over(it.term())?))) {
            let law = if known.is() == Is::Positive { "cancel, positive" } else { "cancel, nonnegative" };
            known = self.law(law, &[divisor.term(), &rest], &[divisor, &known]);
        }
        known
    }

    /// Refutes a row in the parameters and the constant alone.
    fn conclude(&self, branch: &Branch, setting: &Setting, row: &Row, doubts: &mut Vec<Doubt>) -> Option<Known> {
        let absurd = |opposite: Known| self.add([&opposite, &row.known]).if_absurd();
        let Some((growing, (_, coefficient))) = setting.growing.as_ref().zip(row.coefficients.first_key_value()) else {
            return absurd(self.lower(branch, &-row.known.term())?);
        };
        let slope = coefficient.scaled(&-growing.leading());
        let rest = row.known.term() + &(&slope * growing);
        let Some(leading) = self.positive(branch, &slope) else {
            doubts.extend(self.sign(branch, &slope).err());
            return None;
        };
        let beyond = |lower: Term, leading: Known| {
            self.attempt(Step::Eventually { variable: growing.clone(), lower: vec![lower], leading })
        };
        beyond(-&rest, leading.clone()).and_then(absurd).or_else(|| {
            // Where parameters vary, a large number times the part that does not must serve for all their values.
            let fixed = rest.in_terms_of(|atom| setting.is_bounded(atom) && !atom.has_only(&|_| false));
            let mut parts = vec![self.product(&leading, &self.number(1.into()))];
            let mut bound = Term::from(1);
            for (monomial, coefficient) in fixed {
                let factor = Term::from(monomial);
                let size = self.lower(branch, &factor).or_else(|| self.lower(branch, &-&factor))?;
                let signed = if *size.term() == factor { coefficient } else { -&coefficient };
                let large = Ratio::dyadic(1, 40);
                parts.push(self.product(&size, &self.lower(branch, &(&slope.scaled(&large) - &signed))?));
                bound = &bound + &size.term().scaled(&large);
            }
            parts.push(self.product(&leading, &beyond(-&bound, self.number(1.into()))?));
            absurd(self.add(&parts))
        })
    }
}

/// The unknown whose elimination likely makes the fewest rows.
fn cheapest(rows: &[Row], last: Option<&Monomial>) -> Option<Monomial> {
    let mut counts = BTreeMap::<&Monomial, [i64; 3]>::new();
    for (unknown, coefficient) in rows.iter().flat_map(|row| &row.coefficients).filter(|it| Some(it.0) != last) {
        let count = counts.entry(unknown).or_default();
        count[usize::from(coefficient.leading().is_positive())] += 1;
        count[2] += i64::from(coefficient.monomials().len() > 1);
    }
    let cost = |[below, above, unclear]: [i64; 3]| below * above - below - above + 4 * unclear;
    counts.into_iter().min_by_key(|(_, count)| cost(*count)).map(|(unknown, _)| unknown.clone())
}
