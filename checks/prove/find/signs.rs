//! What is known on one branch of a proof, and the signs that follow from it.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::derivation::{Known, Prover};
use crate::checks::prove::check::fact::{Fact, Is, Sides};
use crate::checks::prove::check::read::Shape;
use crate::checks::prove::check::step::Step;
use crate::checks::prove::check::subdivision::enclosure;
use crate::checks::prove::check::term::{Atom, Function, Kind, Term};
use crate::number::{Ratio, ratio};

#[derive(Clone, Default)]
pub struct Branch {
    pub facts: Vec<Known>,
    /// Those that were given or assumed, with their sides.
    pub compared: Vec<(Sides, Known)>,
    /// The atoms whose laws are among the facts.
    pub opened: BTreeSet<Atom>,
    /// For a maximum or a minimum, the argument that it equals, and that it less the argument is 0.
    pub chosen: BTreeMap<Atom, (Term, Known)>,
    /// The best that was found of each term being positive, nonnegative or 0.
    pub signs: RefCell<BTreeMap<Term, Option<Known>>>,
}

/// The comparison on which to split a branch, when a sign cannot be told.
pub type Doubt = Sides;

impl Prover<'_> {
    /// Two terms of which it is the product, as it was written.
    pub fn factors(&self, term: &Term) -> Option<[Term; 2]> {
        let (size, common) = (term.leading().abs(), term.common_factor());
        let sign = term.leading().signum();
        let first = match self.shapes.get(&term.scaled(&sign)) {
            _ if term.degree() == 0 => return None,
            _ if size != 1 => size.into(),
            Some(Shape::Product(a, b)) => return Some([a.scaled(&sign), b.clone()]),
            _ if term.degree() == 1 => return None,
            _ => Term::from(&common.0.first()?.0),
        };
        term.over(&first).map(|rest| [first, rest])
    }

    /// The terms of which it is the sum, as it was written.
    pub fn summands(&self, term: &Term) -> Vec<Term> {
        let parts = |part: &Term| {
            let part = part.scaled(&term.leading());
            let is_sum = matches!(self.shapes.get(&part.scaled(&(1 / part.leading()))), Some(Shape::Sum(..)));
            if is_sum { self.summands(&part) } else { vec![part] }
        };
        match self.shapes.get(&term.scaled(&(1 / term.leading()))) {
            Some(Shape::Sum(a, b))
                if let parts = [parts(a), parts(b)].concat()
                    && parts.len() <= term.monomials().len() =>
            {
                parts
            }
            _ => term.summands().collect(),
        }
    }

    /// That a term is positive, or 0, or else nonnegative.
    pub fn lower(&self, branch: &Branch, term: &Term) -> Option<Known> {
        if let Some(value) = term.constant() {
            return (!value.is_negative()).then(|| self.number(value));
        } else if let Some(known) = branch.signs.borrow().get(term) {
            return known.clone();
        }
        branch.signs.borrow_mut().insert(term.clone(), None);
        let mut best = self.stated(branch, term);
        let attempts: [&dyn Fn(bool) -> Option<Known>; 3] =
            [&|_| self.by_form(branch, term), &|_| self.follows(branch, Is::Positive.of(term.clone())), &|is_open| {
                is_open.then(|| self.follows(branch, Is::Nonnegative.of(term.clone()))).flatten()
            }];
        for attempt in attempts {
            if best.as_ref().is_none_or(|known| known.is() == Is::Nonnegative) {
                best = attempt(best.is_none()).filter(|known| known.term() == term).or(best);
            }
        }
        branch.signs.borrow_mut().insert(term.clone(), best.clone());
        if let Some(weak) = best.as_ref().filter(|known| known.is() == Is::Nonnegative)
            && let Some(opposite) = self.lower(branch, &-term).filter(|opposite| opposite.is() != Is::Positive)
        {
            let zero = self.law("antisymmetry", &[term], &[weak, &opposite]);
            branch
                .signs
                .borrow_mut()
                .extend([(-term, Some(self.scale((-1).into(), &zero))), (term.clone(), Some(zero.clone()))]);
            return Some(zero);
        }
        best
    }

    /// That a fact holds.
    pub fn show(&self, branch: &Branch, fact: &Fact) -> Option<Known> {
        self.lower(branch, &fact.term).filter(|known| known.fact().implies(fact))
    }

    pub fn positive(&self, branch: &Branch, term: &Term) -> Option<Known> {
        self.show(branch, &Is::Positive.of(term.clone()))
    }

    /// A law at some terms, if its premises can be shown.
    pub fn cite(&self, branch: &Branch, name: &str, at: &[&Term], premises: &[Fact]) -> Option<Known> {
        let from: Vec<Known> = premises.iter().map(|premise| self.show(branch, premise)).collect::<Option<_>>()?;
        Some(self.law(name, at, &from.iter().collect_vec()))
    }

    /// That the term or its negative is positive, or that it is 0.
    pub fn sign(&self, branch: &Branch, term: &Term) -> Result<Known, Doubt> {
        let decided = |term: &Term| self.lower(branch, term).filter(|known| known.is() != Is::Nonnegative);
        decided(term).or_else(|| decided(&-term)).ok_or_else(|| self.doubt(branch, term))
    }

    /// The innermost comparison that keeps a sign from being told.
    fn doubt(&self, branch: &Branch, term: &Term) -> Doubt {
        let is_nonnegative = self.lower(branch, term).is_some();
        let inner = match term.atom().or(Some(&-term).and_then(Term::atom).cloned().as_ref()).cloned() {
            Some(atom) => match atom.call() {
                Some((Function::Log, [base])) if let Err(doubt) = self.versus(branch, base, &1.into()) => return doubt,
                Some((Function::Power | Function::Inverse, [base, ..])) => vec![base.clone()],
                _ => branch.chosen.get(&atom).map(|(argument, _)| argument.clone()).into_iter().collect(),
            },
            None if let Some(factors) = self.factors(term) => factors.to_vec(),
            None if is_nonnegative && term.monomials().len() > 1 => self.summands(term),
            None => Vec::new(),
        };
        let own = || {
            let side = if !is_nonnegative && self.lower(branch, &-term).is_some() { -term } else { term.clone() };
            Is::Positive.of(side).beside_zero()
        };
        inner.iter().find_map(|part| self.sign(branch, part).err()).unwrap_or_else(own)
    }

    /// The sign of a difference, with a doubt that keeps the two sides apart.
    fn versus(&self, branch: &Branch, a: &Term, b: &Term) -> Result<Known, Doubt> {
        self.sign(branch, &(a - b)).map_err(|doubt| match doubt.larger {
            ref term if *term == a - b => Sides { larger: a.clone(), smaller: b.clone(), is: Is::Positive },
            ref term if *term == b - a => Sides { larger: b.clone(), smaller: a.clone(), is: Is::Positive },
            _ => doubt,
        })
    }

    /// The strongest of the facts that are a multiple of it.
    fn stated(&self, branch: &Branch, term: &Term) -> Option<Known> {
        let multiples = branch.facts.iter().filter_map(|known| {
            let shapes = [known.term(), term].map(|term| term.monomials().iter().map(|(monomial, _)| monomial));
            let factor = itertools::equal(shapes[0].clone(), shapes[1].clone())
                .then(|| term.leading() / known.term().leading())?;
            ((factor.is_positive() || known.is() == Is::Zero) && known.term().scaled(&factor) == *term)
                .then_some((factor, known))
        });
        multiples
            .min_by_key(|(_, known)| known.is() == Is::Nonnegative)
            .map(|(factor, known)| self.scale(factor, known))
    }

    fn by_form(&self, branch: &Branch, term: &Term) -> Option<Known> {
        self.spend(5)?;
        if let Some([a, b]) = self.factors(term) {
            let signed = |(a, b): (Term, Term)| match (self.lower(branch, &a), self.lower(branch, &b)) {
                (Some(zero), _) if zero.is() == Is::Zero => Some(self.sum([(b, &zero)])),
                (_, Some(zero)) if zero.is() == Is::Zero => Some(self.sum([(a, &zero)])),
                (first, second) => Some(self.product(&first?, &second?)),
            };
            let square = || (a == b).then(|| self.step(Step::Square(a.clone())));
            return signed((a.clone(), b.clone())).or_else(|| signed((-&a, -&b))).or_else(square);
        } else if let Some(atom) = term.atom() {
            return self.of_atom(branch, atom, true);
        } else if let Some(atom) = (-term).atom() {
            return self.of_atom(branch, atom, false);
        }
        let parts: Option<Vec<Known>> = self.summands(term).iter().map(|part| self.lower(branch, part)).collect();
        parts.map(|parts| self.add(&parts)).or_else(|| self.for_large_scale(branch, term))
    }

    /// A polynomial in a constant's scale has the sign of its leading coefficient.
    fn for_large_scale(&self, branch: &Branch, term: &Term) -> Option<Known> {
        let is_scale = |name: &String| self.statement.constants.iter().any(|constant| constant.scale() == *name);
        let scale = term.atoms().find(|atom| matches!(atom.kind(), Kind::Name(name) if is_scale(name)))?;
        let mut lower = term.coefficients(scale);
        let leading = self.positive(branch, &lower.pop()?)?;
        self.attempt(Step::Eventually { variable: scale.into(), lower, leading })
    }

    /// That an atom, or with `false` its negative, is positive, 0 or nonnegative.
    fn of_atom(&self, branch: &Branch, atom: &Atom, is_itself: bool) -> Option<Known> {
        let signed = |term: &Term| if is_itself { term.clone() } else { -term };
        let (term, one) = (Term::from(atom), Term::from(1));
        let zero = |known: Known| self.sum([(signed(&one), &known)]);
        match atom.call() {
            None => self.for_large_scale(branch, &signed(&term)),
            Some((Function::Exp, [u])) if is_itself => Some(self.law("exp is positive", &[u], &[])),
            Some((Function::Power, [base, exponent])) => {
                let sign = self.lower(branch, base)?;
                match self.positive(branch, exponent).filter(|_| sign.is() == Is::Zero) {
                    Some(above) => Some(zero(self.law("power of zero", &[base, exponent], &[&sign, &above]))),
                    None if sign.is() == Is::Positive => {
                        Some(self.law("power of a positive", &[base, exponent], &[&sign]))
                    }
                    None => Some(self.law("power of a nonnegative", &[base, exponent], &[&sign])),
                }
            }
            Some((Function::Inverse, [base])) => {
                let sign = self.positive(branch, &signed(base))?;
                let law = if is_itself { "inverse of a positive" } else { "inverse of a negative" };
                let product = self.add([&self.law(law, &[base], &[&sign]), &self.number(Ratio::ONE)]);
                Some(self.law("cancel, positive", &[sign.term(), &signed(&term)], &[&sign, &product]))
            }
            Some((Function::Log, [base])) => {
                let (above, order) = (self.positive(branch, base)?, self.lower(branch, &signed(&(base - &one)))?);
                let at = if is_itself { [&one, base] } else { [base, &one] };
                let law = ["log of equals", "log increases", "log increases strictly"][order.is() as usize];
                let at = if order.is() == Is::Zero { [at[1], at[0]] } else { at };
                Some(self.law(law, &at, &[&above, &order]))
            }
            _ => {
                let (argument, equal) = branch.chosen.get(atom)?;
                Some(self.add([&zero(equal.clone()), &self.lower(branch, &signed(argument))?]))
            }
        }
    }

    /// Bounds from below and above on an atom that holds no name.
    pub fn enclosed(&self, atom: &Atom) -> Vec<Known> {
        let term = Term::from(atom);
        let bound = |(end, sign): (f64, i64)| {
            let (end, margin) = (Ratio::from_f64(end)?, ratio(1, 1_000_000));
            let slack = (end.abs() + &margin) * margin * sign;
            let (near, far) = (&end + &slack, &end + slack * 2);
            let limit = Ratio::simplest_between((&near).min(&far), (&near).max(&far));
            let beyond = self.assume(Is::Nonnegative.of((&term - &limit.into()).scaled(&sign.into())));
            Some(self.refute(&beyond, &self.attempt(Step::Subdivide(vec![beyond.clone()]))?))
        };
        enclosure(&term).iter().flat_map(|range| [(range.lower(), -1), (range.upper(), 1)]).filter_map(bound).collect()
    }

    /// Whether a fact follows from products of the simple facts that bear on it.
    fn follows(&self, branch: &Branch, fact: Fact) -> Option<Known> {
        let inside = fact.term.inside();
        let is_simple = |atom: &Atom| match atom.kind() {
            Kind::Name(name) => self.statement.constant(name).is_none(),
            Kind::Call(function, _) => matches!(function, Function::Max | Function::Min | Function::Inverse),
        };
        let (mut reached, mut chosen) = (inside.clone(), Vec::new());
        let mut others = branch
            .facts
            .iter()
            .filter(|known| {
                let is_short = known.term().monomials().len() <= 8 && known.term().degree() <= 4;
                known.term().atoms().all(|atom| inside.contains(atom) || is_short && is_simple(atom))
            })
            .collect_vec();
        while let Some(place) = others.iter().position(|known| known.term().atoms().any(|atom| reached.contains(atom)))
        {
            let known = others.remove(place);
            reached.extend(known.term().atoms().cloned());
            chosen.push(known.clone());
        }
        let opposite = fact.negation()?;
        if self.points.borrow_mut().meet(chosen.iter().map(Known::fact).chain([&opposite])) {
            return self.spend(5).and(None);
        }
        let unopened = fact.term.atoms().filter(|atom| !branch.opened.contains(atom)).sorted().dedup().collect_vec();
        let earlier =
            self.asked.borrow().get(&fact).and_then(|all| all.iter().find(|(from, _)| *from == chosen).cloned());
        if let Some((_, answer)) = earlier {
            return answer;
        }
        let mut facts = vec![self.assume(opposite)];
        facts.extend(chosen.iter().cloned());
        for atom in unopened {
            let signs = [true, false].into_iter().filter_map(|is_itself| self.of_atom(branch, atom, is_itself));
            facts.extend(signs.chain(self.enclosed(atom)).collect_vec());
        }
        let answer = self.by_products(&facts).map(|absurd| self.refute(&facts[0], &absurd));
        self.asked.borrow_mut().entry(fact).or_default().push((chosen, answer.clone()));
        answer
    }
}
