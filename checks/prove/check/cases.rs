//! The ways in which a statement could be false, each as a set of facts about real numbers.

use itertools::Itertools;

use super::fact::{Fact, Is, Sides};
use super::read::{Halt, Need, Reader, Relation, Shape, Value};
use super::statement::{Number, Statement, Values};
use super::term::{Function, Kind, Term};
use crate::expr::syntax::Sign;

/// The most combinations of listed values and of signs that are gone through.
const MAX_READINGS: usize = 800;

/// Facts that cannot hold together, if the statement is true.
pub struct Case {
    /// What each name stands for.
    pub values: Vec<(String, Value)>,
    /// The hypotheses, what it takes for the terms to be defined, and last the failure, unless that is plain.
    pub given: Vec<Sides>,
    /// Each term in them, after its parts.
    pub parts: Vec<(Term, Shape)>,
}

impl Statement {
    /// Each name as itself, with the scales of the constants.
    pub fn names(&self) -> Vec<(String, Value)> {
        let constants = self.constants.iter().flat_map(|constant| [constant.name.clone(), constant.scale()]);
        let names = self.numbers.iter().map(|number| number.name.clone()).chain(constants);
        names.map(|name| (name.clone(), Value::Finite(Term::name(&name)))).collect()
    }

    /// None if there are too many, or a term cannot be read.
    pub fn cases(&self) -> Option<Vec<Case>> {
        let options = |number: &Number| {
            let itself = (number.values != Values::Listed).then(|| Value::Finite(Term::name(&number.name)));
            itself.into_iter().chain(number.listed.iter().map(Value::from)).collect_vec()
        };
        let (names, mut cases, mut readings) = (self.names(), Vec::new(), 0..MAX_READINGS);
        for chosen in self.numbers.iter().map(options).multi_cartesian_product() {
            let mut values = names.clone();
            values.iter_mut().zip(chosen).for_each(|(named, value)| named.1 = value);
            let mut pending = vec![Vec::new()];
            while let Some(signs) = pending.pop() {
                readings.next()?;
                match self.cases_at(&values, &signs) {
                    Ok(found) => cases.extend(found),
                    Err(Halt::NeedsSign) => pending.extend([false, true].map(|sign| [&[sign], &signs[..]].concat())),
                    Err(Halt::Undefined) => {}
                    Err(Halt::Unreadable) => return None,
                }
            }
        }
        cases.retain(|case| !case.given.iter().any(|sides| sides.fact().is_absurd()));
        Some(cases)
    }

    fn cases_at(&self, values: &[(String, Value)], signs: &[bool]) -> Result<Vec<Case>, Halt> {
        let mut reader = Reader { signs: signs.to_vec(), ..Reader::new(values.iter().cloned()) };
        let mut given = Vec::new();
        for hypothesis in &self.hypotheses {
            match reader.relation(hypothesis)? {
                Relation::Decided(true) => {}
                Relation::Decided(false) if self.keeps_signs(&reader) => return Ok(Vec::new()),
                Relation::Decided(false) => return Err(Halt::Unreadable),
                Relation::Between(sides) => given.push(sides),
            }
        }
        let mut failures = match reader.relation(&self.claim)? {
            Relation::Decided(true) => Vec::new(),
            Relation::Decided(false) => vec![Vec::new()],
            Relation::Between(sides) => sides.failures().into_iter().map(|failure| vec![failure]).collect(),
        };
        if !self.keeps_signs(&reader) {
            return Err(Halt::Unreadable);
        }
        given.extend(reader.supposed.into_iter().map(Fact::beside_zero));
        let positive = |name: &str| Sides::new(Term::name(name), Sign::Greater, 0.into());
        given.extend(self.constants.iter().map(|constant| positive(&constant.name)));
        // A constant must not be chosen so that a term is undefined, so what it has a part in is shown, not assumed.
        let is_plain = |name: &str| self.constant(name).is_none();
        for need in reader.needs {
            match need {
                _ if need.fact().term.has_only(&is_plain) => given.push(need.fact().beside_zero()),
                Need::Fact(fact) => failures.push(fact.beside_zero().failures()),
                Need::Nonzero(term) => failures.push(vec![Is::Zero.of(term).beside_zero()]),
            }
        }
        for power in reader.parts.iter().filter_map(|(term, _)| term.atom().filter(|atom| !atom.has_only(&is_plain))) {
            if let Some((Function::Power, [base, exponent])) = power.call()
                && exponent.constant().is_none()
            {
                failures.push(Is::Positive.of(base.clone()).beside_zero().failures());
            }
        }
        let case = |failure: Vec<Sides>| Case {
            values: values.to_vec(),
            given: [given.clone(), failure].concat(),
            parts: reader.parts.clone(),
        };
        Ok(failures.into_iter().map(case).collect())
    }

    /// Whether no choice of positive constants can make 0 a factor of an infinite value.
    fn keeps_signs(&self, reader: &Reader) -> bool {
        let is_plain = |name: &str| self.constant(name).is_none();
        reader.supposed.iter().all(|Fact { term, .. }| {
            let is_monomial = term.monomials().len() == 1;
            term.atoms().all(|atom| atom.has_only(&is_plain) || is_monomial && matches!(atom.kind(), Kind::Name(_)))
        })
    }
}
