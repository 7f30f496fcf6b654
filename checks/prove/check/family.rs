//! A family of instances along which a statement ends up false, whatever its constants are.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use itertools::Itertools;

use super::fact::{Fact, Is, Sides};
use super::read::{Need, Reader, Relation, Shape, Value};
use super::series::{Scale, Series};
use super::statement::{Number, Statement, Values};
use super::term::{Atom, Function, Kind, Term};
use crate::certificate::Rejection;
use crate::expr::syntax::{Form, Syntax};

/// The most constants that may be 0, each combination of which is gone through.
const MAX_CONSTANTS: usize = 6;

/// Each number with its value: a term in the parameter, or `ceil` of one. The parameter runs through whole numbers.
pub type Family = Vec<(String, String)>;

/// The expansions of atoms along a family. A name that it does not hold is a positive constant.
#[derive(Default)]
pub struct Along {
    known: BTreeMap<Atom, Option<Series>>,
    /// How many products have been taken.
    pub work: usize,
}

/// A statement's relations, read at one choice of which constants are 0.
pub struct Reading {
    pub hypotheses: Vec<Sides>,
    pub claim: Sides,
    pub needs: Vec<Need>,
    pub parts: Vec<(Term, Shape)>,
}

/// How a statement fails along a family.
pub struct Divergence {
    /// The side that should be the smaller, and the other.
    pub sides: [Series; 2],
    /// The first less the second.
    pub excess: Series,
}

impl Along {
    pub fn new<'a>(values: impl IntoIterator<Item = (&'a str, Series)>) -> Along {
        let known =
            values.into_iter().filter_map(|(name, series)| Some((Term::name(name).atom()?.clone(), Some(series))));
        Along { known: known.collect(), work: 0 }
    }

    /// Along a parameter itself.
    pub fn parameter(name: &str) -> Along {
        Along::new([(name, Series::monomial(Scale::basic(1), 1.into()))])
    }

    pub fn series(&mut self, term: &Term) -> Option<Series> {
        term.monomials().iter().try_fold(Series::default(), |sum, (monomial, value)| {
            let mut product = Series::constant(value.into());
            for (atom, power) in &monomial.0 {
                let factor = self.of_atom(atom).filter(|_| *power <= 256)?;
                self.work += *power as usize * factor.terms.len().max(1) * product.terms.len().max(1);
                product = (0..*power).try_fold(product, |all, _| all.times(&factor))?;
            }
            sum.plus(&product)
        })
    }

    fn of_atom(&mut self, atom: &Atom) -> Option<Series> {
        if let Some(known) = self.known.get(atom) {
            return known.clone();
        }
        let Some((function, arguments)) = atom.call() else { return Some(Series::constant(atom.into())) };
        let arguments: Option<Vec<Series>> = arguments.iter().map(|argument| self.series(argument)).collect();
        self.work += 2 + arguments
            .iter()
            .flatten()
            .map(|series| series.terms.len().pow(2) * 8 - 8 * series.terms.len())
            .sum::<usize>();
        let series = arguments.and_then(|arguments| Series::apply(function, &arguments));
        self.known.insert(atom.clone(), series.clone());
        series
    }

    /// Whether a fact holds for all large t.
    pub fn holds(&mut self, fact: &Fact) -> bool {
        match self.series(&fact.term).and_then(|series| series.sign()) {
            Some(Ordering::Equal) => fact.is != Is::Positive,
            Some(Ordering::Greater) => fact.is != Is::Zero,
            _ => false,
        }
    }
}

impl Reading {
    /// How the claim fails for all large t, with every hypothesis met and every term defined.
    pub fn divergence(&self, along: &mut Along) -> Result<Divergence, (&'static str, Option<Fact>)> {
        if let Some(unmet) = self.hypotheses.iter().map(Sides::fact).find(|fact| !along.holds(fact)) {
            return Err(("hypothesis", Some(unmet)));
        }
        // A root, an inverse or a logarithm has an expansion only where it is defined.
        let mut calls = self.parts.iter().filter(|(_, shape)| matches!(shape, Shape::Call));
        let is_defined = calls.all(|(term, _)| along.series(term).is_some())
            && self.needs.iter().all(|need| match need {
                Need::Fact(fact) => along.holds(fact),
                Need::Nonzero(term) => along.series(term).and_then(|it| it.sign()).is_some_and(Ordering::is_ne),
            });
        let failure = self.claim.failures().into_iter().find(|failure| along.holds(&failure.fact()));
        let divergence = failure.and_then(|failure| {
            let sides = [along.series(&failure.larger)?, along.series(&failure.smaller)?];
            Some(Divergence { sides, excess: along.series(&failure.fact().term)? })
        });
        if is_defined { divergence.ok_or(("violation", None)) } else { Err(("defined", None)) }
    }
}

impl Statement {
    /// The name of a family's parameter.
    pub fn parameter(&self) -> String {
        let names = self.names();
        let letters = ["t", "s", "u"].map(String::from).into_iter().chain((1..).map(|count| format!("t{count}")));
        letters.into_iter().find(|letter| names.iter().all(|(name, _)| name != letter)).unwrap_or_default()
    }

    /// Whether a constant may depend on a number.
    pub fn is_held(&self, name: &str) -> bool {
        self.constants.iter().any(|constant| constant.held.contains(name))
    }

    /// Its readings, first with no constant 0, and without those in which a term is then plainly undefined.
    pub fn readings(&self) -> Option<Vec<Reading>> {
        (self.constants.len() <= MAX_CONSTANTS && self.numbers.iter().all(|number| !number.is_term)).then_some(())?;
        let mut readings = Vec::new();
        for zeros in self.constants.iter().filter(|constant| !constant.is_assumed).powerset() {
            let zeros = zeros.iter().map(|constant| (constant.name.clone(), Value::Finite(0.into())));
            let mut reader = Reader::new(self.names().into_iter().chain(zeros));
            let mut hypotheses = Vec::new();
            for hypothesis in &self.hypotheses {
                match reader.relation(hypothesis).ok()? {
                    Relation::Decided(is_true) => is_true.then_some(())?,
                    Relation::Between(sides) => hypotheses.push(sides),
                }
            }
            let claim = reader.sides(&self.claim)?;
            if !reader.needs.iter().any(|need| need.fact().is_absurd()) {
                readings.push(Reading { hypotheses, claim, needs: reader.needs, parts: reader.parts });
            } else if readings.is_empty() {
                return None;
            }
        }
        Some(readings)
    }

    /// Checks that, for any values of the constants, all late members of a family are counterexamples.
    pub fn diverges(&self, family: &Family) -> Result<Divergence, Rejection> {
        let readings = self.readings().ok_or_else(|| Rejection::new("part", "no family can refute this statement"))?;
        let is_complete = family.iter().map(|(name, _)| name).eq(self.numbers.iter().map(|number| &number.name));
        Rejection::unless(is_complete, "variables", || "the family must give each variable, in order".to_owned())?;
        let values =
            self.numbers.iter().zip(family).map(|(number, (_, text))| Ok((&*number.name, self.member(number, text)?)));
        let mut along = Along::new(values.collect::<Result<Vec<_>, Rejection>>()?);
        let divergences = readings.iter().map(|reading| reading.divergence(&mut along));
        let divergences = divergences.collect::<Result<Vec<_>, _>>().map_err(|(rule, fact)| match fact {
            Some(fact) => Rejection::new(rule, format!("{fact} is not seen to hold along the family")),
            None if rule == "defined" => Rejection::new(rule, "a term has no expansion along the family"),
            None => Rejection::new(rule, "the claim is not seen to fail along the family"),
        })?;
        divergences.into_iter().next().ok_or_else(|| Rejection::new("part", "it has no reading"))
    }

    fn member(&self, number: &Number, text: &str) -> Result<Series, Rejection> {
        let (name, parameter) = (&number.name, self.parameter());
        let unreadable = || Rejection::new("instance", format!("`{text}` has no expansion"));
        let syntax = Syntax::parse(text).map_err(|_| unreadable())?;
        let (is_rounded, inner) = match &syntax.form {
            Form::Call(call, inner) if call == "ceil" && inner.len() == 1 => (true, &inner[0]),
            _ => (false, &syntax),
        };
        let (term, series) = expansion(inner, &parameter).ok_or_else(unreadable)?;
        let is_parameter = |atom: &Atom| matches!(atom.kind(), Kind::Name(_));
        let is_whole = |atom: &Atom| match atom.call() {
            Some((Function::Power, [base, exponent])) => {
                base.constant().is_some_and(|base| base.is_integer()) && exponent.atom().is_some_and(is_parameter)
            }
            _ => is_parameter(atom),
        };
        let is_in_range = match number.values {
            Values::Real => true,
            Values::Whole => {
                is_rounded || term.atoms().all(is_whole) && term.monomials().iter().all(|it| it.1.is_integer())
            }
            Values::Listed => !is_rounded && term.constant().is_some_and(|value| number.listed.contains(&value.into())),
        };
        Rejection::unless(is_in_range, "instance", || format!("{name} = {text} is not in its range"))?;
        Rejection::unless(!self.is_held(name) || term.has_only(&|_| false), "dependence", || {
            format!("a constant may depend on {name}, so that must not move")
        })?;
        if is_rounded { series.plus(&Series::within(Scale::default())).ok_or_else(unreadable) } else { Ok(series) }
    }
}

/// A term in a parameter, with its expansion, if it is defined for all large values.
pub fn expansion(syntax: &Syntax, parameter: &str) -> Option<(Term, Series)> {
    let mut reader = Reader::new([(parameter.to_owned(), Value::Finite(Term::name(parameter)))]);
    let (term, mut along) = (reader.term(syntax)?, Along::parameter(parameter));
    let is_defined = reader.parts.iter().all(|(part, _)| along.series(part).is_some());
    along.series(&term).filter(|_| is_defined).map(|series| (term, series))
}
