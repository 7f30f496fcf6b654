//! Polynomials in names and in the values of a few functions, in a normal form.
//!
//! Every term has a value at all real values of the names: a function is 0 where it is usually undefined. Unlike the
//! polynomials that bound a loss, these have any degree, and their variables are themselves terms.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::fmt;
use std::iter::Sum;
use std::ops::{Add, Mul, Neg, Sub};
use std::rc::Rc;

use itertools::{EitherOrBoth, Itertools};

use crate::expr::syntax::Syntax;
use crate::number::{Ratio, Real};

/// The largest whole power that is multiplied out.
const EXPANDED: i64 = 16;
/// The most that the sizes of two factors may come to when multiplied.
const MAX_PRODUCT: usize = 400_000;

/// The functions that a polynomial cannot express.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Function {
    Pi,
    Inverse,
    /// With 0⁰ = 1. A negative base needs a whole exponent.
    Power,
    Max,
    Min,
    Exp,
    Log,
    Sin,
    Cos,
    Tanh,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Name(String),
    Call(Function, Vec<Term>),
}

/// A variable of the polynomials. It comes after all those inside it.
#[derive(Clone, PartialEq, Eq)]
pub struct Atom(Rc<Node>);

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Node {
    depth: usize,
    size: usize,
    kind: Kind,
}

/// Atoms in descending order, each with a positive power, so that monomials compare lexicographically.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Monomial(pub Vec<(Atom, u32)>);

/// Monomials in ascending order, each with a nonzero coefficient.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Term(Rc<Vec<(Monomial, Ratio)>>);

impl Ord for Atom {
    fn cmp(&self, other: &Atom) -> Ordering {
        if Rc::ptr_eq(&self.0, &other.0) { Ordering::Equal } else { self.0.cmp(&other.0) }
    }
}

impl PartialOrd for Atom {
    fn partial_cmp(&self, other: &Atom) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Atom {
    fn new(kind: Kind) -> Atom {
        let arguments = if let Kind::Call(_, arguments) = &kind { &arguments[..] } else { &[] };
        let depth = arguments.iter().flat_map(Term::atoms).map(|atom| atom.0.depth + 1).max().unwrap_or(0);
        Atom(Rc::new(Node { depth, size: 1 + arguments.iter().map(Term::size).sum::<usize>(), kind }))
    }

    pub fn kind(&self) -> &Kind {
        &self.0.kind
    }

    /// Its function and arguments, unless it is a name.
    pub fn call(&self) -> Option<(Function, &[Term])> {
        if let Kind::Call(function, arguments) = self.kind() { Some((*function, arguments)) } else { None }
    }

    /// Whether every name in it passes a test.
    pub fn has_only(&self, test: &impl Fn(&str) -> bool) -> bool {
        match self.kind() {
            Kind::Name(name) => test(name),
            Kind::Call(_, arguments) => arguments.iter().all(|argument| argument.has_only(test)),
        }
    }
}

impl Monomial {
    pub fn times(&self, other: &Monomial) -> Monomial {
        let merged = self.0.iter().merge_join_by(&other.0, |a, b| b.0.cmp(&a.0)).map(|pair| match pair {
            EitherOrBoth::Both(a, b) => (a.0.clone(), a.1 + b.1),
            EitherOrBoth::Left(only) | EitherOrBoth::Right(only) => only.clone(),
        });
        Monomial(merged.collect())
    }

    pub fn degree(&self) -> u32 {
        self.0.iter().map(|(_, power)| power).sum()
    }
}

impl Term {
    pub fn name(name: &str) -> Term {
        (&Atom::new(Kind::Name(name.to_owned()))).into()
    }

    pub fn monomials(&self) -> &[(Monomial, Ratio)] {
        &self.0
    }

    /// The atoms that it is a polynomial in, with repeats.
    pub fn atoms(&self) -> impl Iterator<Item = &Atom> {
        self.0.iter().flat_map(|(monomial, _)| monomial.0.iter().map(|(atom, _)| atom))
    }

    /// Adds its atoms to a set, and all those inside them.
    pub fn gather(&self, found: &mut BTreeSet<Atom>) {
        for atom in self.atoms() {
            if !found.contains(atom) {
                found.insert(atom.clone());
                atom.call().iter().flat_map(|call| call.1).for_each(|argument| argument.gather(found));
            }
        }
    }

    /// Whether every name in it passes a test.
    pub fn has_only(&self, test: &impl Fn(&str) -> bool) -> bool {
        self.atoms().all(|atom| atom.has_only(test))
    }

    /// Its value, if it has no atom.
    pub fn constant(&self) -> Option<Ratio> {
        match &self.0[..] {
            [] => Some(Ratio::ZERO),
            [(monomial, value)] if monomial.0.is_empty() => Some(value.clone()),
            _ => None,
        }
    }

    /// The atom that it is, if it is one.
    pub fn atom(&self) -> Option<&Atom> {
        match &self.0[..] {
            [(Monomial(atoms), factor)] if *factor == 1 && atoms.len() == 1 && atoms[0].1 == 1 => Some(&atoms[0].0),
            _ => None,
        }
    }

    /// A measure of the work of writing it out.
    pub fn size(&self) -> usize {
        let atoms =
            |monomial: &Monomial| monomial.0.iter().map(|(atom, power)| atom.0.size + *power as usize / 8).sum();
        self.0.iter().map(|(monomial, value)| usize::max(1, atoms(monomial)) + value.size() / 64).sum()
    }

    /// The product, unless it is too large.
    pub fn checked_mul(&self, other: &Term) -> Option<Term> {
        let sizes = [self.size(), other.size()];
        (sizes[0] * other.0.len() + sizes[1] * self.0.len() <= MAX_PRODUCT).then(|| self * other)
    }

    /// A function of one term, or with none π.
    pub fn apply(function: Function, arguments: &[Term]) -> Term {
        let values: Option<Vec<Ratio>> = arguments.iter().map(Term::constant).collect();
        match (function, values.as_deref()) {
            (Function::Max, Some([a, b])) => a.max(b).into(),
            (Function::Min, Some([a, b])) => a.min(b).into(),
            (Function::Inverse | Function::Sin | Function::Tanh, Some([a])) if a.is_zero() => 0.into(),
            (Function::Exp | Function::Cos, Some([a])) if a.is_zero() => 1.into(),
            (Function::Log, Some([a])) if *a == 1 => 0.into(),
            (Function::Max | Function::Min, _) => {
                (&Atom::new(Kind::Call(function, arguments.iter().cloned().sorted().collect()))).into()
            }
            _ => (&Atom::new(Kind::Call(function, arguments.to_vec()))).into(),
        }
    }

    pub fn log(&self) -> Term {
        Term::apply(Function::Log, std::slice::from_ref(self))
    }

    /// One over it, which for a monomial is taken atom by atom.
    pub fn inverse(&self) -> Term {
        let [(monomial, value)] = &self.0[..] else {
            return Term::apply(Function::Inverse, std::slice::from_ref(self));
        };
        let inverse = |(atom, power): &(Atom, u32)| {
            Monomial(vec![(Atom::new(Kind::Call(Function::Inverse, vec![atom.into()])), *power)])
        };
        let product = monomial.0.iter().map(inverse).fold(Monomial::default(), |all, next| all.times(&next));
        [(product, 1 / value)].into_iter().collect()
    }

    /// A power, unless it is too large.
    pub fn power(&self, exponent: &Term) -> Option<Term> {
        let atom = || Term::apply(Function::Power, &[self.clone(), exponent.clone()]);
        let Some(number) = exponent.constant() else { return Some(atom()) };
        match (number.to_i64(), self.constant()) {
            (Some(count @ ..0), _) if count >= -EXPANDED => self.inverse().power(&-exponent),
            _ if number.is_negative() => Some(self.power(&-exponent)?.inverse()),
            (Some(count @ 0..=EXPANDED), _) => (0..count).try_fold(Term::from(1), |all, _| all.checked_mul(self)),
            (_, Some(base)) if number <= 128 && base.size() <= 256 => {
                Some(Real::from(base).pow(number).exact().map_or_else(atom, Term::from))
            }
            _ => Some(atom()),
        }
    }
}

impl FromIterator<(Monomial, Ratio)> for Term {
    fn from_iter<I: IntoIterator<Item = (Monomial, Ratio)>>(parts: I) -> Term {
        let sorted = parts.into_iter().sorted_by(|a, b| a.0.cmp(&b.0));
        let sums = sorted.coalesce(|a, b| if a.0 == b.0 { Ok((a.0, a.1 + b.1)) } else { Err((a, b)) });
        Term(Rc::new(sums.filter(|(_, value)| !value.is_zero()).collect()))
    }
}

impl<T: Into<Ratio>> From<T> for Term {
    fn from(value: T) -> Term {
        [(Monomial::default(), value.into())].into_iter().collect()
    }
}

impl From<Monomial> for Term {
    fn from(monomial: Monomial) -> Term {
        Term(Rc::new(vec![(monomial, Ratio::ONE)]))
    }
}

impl From<&Atom> for Term {
    fn from(atom: &Atom) -> Term {
        Monomial(vec![(atom.clone(), 1)]).into()
    }
}

impl Neg for &Term {
    type Output = Term;

    fn neg(self) -> Term {
        Term(Rc::new(self.0.iter().map(|(monomial, value)| (monomial.clone(), -value)).collect()))
    }
}

impl Add for &Term {
    type Output = Term;

    fn add(self, other: &Term) -> Term {
        self.0.iter().chain(other.0.iter()).cloned().collect()
    }
}

impl Sub for &Term {
    type Output = Term;

    fn sub(self, other: &Term) -> Term {
        self + &-other
    }
}

impl Mul for &Term {
    type Output = Term;

    fn mul(self, other: &Term) -> Term {
        self.0.iter().cartesian_product(other.0.iter()).map(|(a, b)| (a.0.times(&b.0), &a.1 * &b.1)).collect()
    }
}

impl Sum for Term {
    fn sum<I: Iterator<Item = Term>>(terms: I) -> Term {
        terms.flat_map(|term| Rc::unwrap_or_clone(term.0)).collect()
    }
}

/// In the language of claims, which reads it back as the same atom.
impl fmt::Display for Atom {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let grouped = |term: &Term| match term.atom().map(Atom::kind) {
            Some(Kind::Name(_)) => term.to_string(),
            _ => format!("({term})"),
        };
        match self.kind() {
            Kind::Name(name) if Syntax::is_plain_name(name) => f.write_str(name),
            Kind::Name(name) => write!(f, "`{name}`"),
            Kind::Call(Function::Pi, _) => f.write_str("π"),
            Kind::Call(Function::Inverse, base) => write!(f, "(1/{})", grouped(&base[0])),
            Kind::Call(Function::Power, pair) => write!(f, "({}^{})", grouped(&pair[0]), grouped(&pair[1])),
            Kind::Call(function, arguments) => {
                write!(f, "{}({})", format!("{function:?}").to_lowercase(), arguments.iter().format(", "))
            }
        }
    }
}

impl fmt::Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (place, (monomial, value)) in self.0.iter().rev().enumerate() {
            let sign = [["", "-"], [" + ", " - "]][place.min(1)][usize::from(value.is_negative())];
            let number = (value.abs() != 1 || monomial.0.is_empty()).then(|| value.abs().to_string());
            let powers = monomial.0.iter().rev().flat_map(|(atom, power)| {
                let pieces = (0..i64::from(*power)).step_by(EXPANDED as usize);
                pieces.map(move |done| match EXPANDED.min(i64::from(*power) - done) {
                    1 => atom.to_string(),
                    power => format!("{atom}^{power}"),
                })
            });
            write!(f, "{sign}{}", number.into_iter().chain(powers).format("*"))?;
        }
        if self.0.is_empty() { f.write_str("0") } else { Ok(()) }
    }
}
