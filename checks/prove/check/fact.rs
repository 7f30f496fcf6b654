//! What a step of a proof establishes: the sign of a term.

use std::fmt;

use super::term::Term;
use crate::expr::syntax::Sign;

/// How a term compares with 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Is {
    Zero,
    Nonnegative,
    Positive,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fact {
    pub term: Term,
    pub is: Is,
}

/// A fact with its two sides: their difference is the term.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Sides {
    pub larger: Term,
    pub smaller: Term,
    pub is: Is,
}

impl Is {
    /// The fact that a term is so.
    pub fn of(self, term: Term) -> Fact {
        Fact { term, is: self }
    }

    pub fn implies(self, other: Is) -> bool {
        self == other || other == Is::Nonnegative
    }
}

impl Fact {
    /// Whether it holds, if its term is a number.
    pub fn truth(&self) -> Option<bool> {
        self.term.constant().map(|value| match self.is {
            Is::Zero => value.is_zero(),
            Is::Nonnegative => !value.is_negative(),
            Is::Positive => value.is_positive(),
        })
    }

    /// The same, as a comparison of its term with 0.
    pub fn beside_zero(self) -> Sides {
        Sides { larger: self.term, smaller: 0.into(), is: self.is }
    }

    pub fn is_absurd(&self) -> bool {
        self.truth() == Some(false)
    }

    pub fn implies(&self, other: &Fact) -> bool {
        self.is.implies(other.is) && self.term == other.term
    }

    /// The opposite of an inequality.
    pub fn negation(&self) -> Option<Fact> {
        match self.is {
            Is::Zero => None,
            Is::Nonnegative => Some(Is::Positive.of(-&self.term)),
            Is::Positive => Some(Is::Nonnegative.of(-&self.term)),
        }
    }
}

impl Sides {
    pub fn new(left: Term, sign: Sign, right: Term) -> Sides {
        let (larger, smaller) = if matches!(sign, Sign::Less | Sign::AtMost) { (right, left) } else { (left, right) };
        let is = match sign {
            Sign::Equal => Is::Zero,
            Sign::AtMost | Sign::AtLeast => Is::Nonnegative,
            Sign::Less | Sign::Greater => Is::Positive,
        };
        Sides { larger, smaller, is }
    }

    pub fn fact(&self) -> Fact {
        self.is.of(&self.larger - &self.smaller)
    }

    /// The ways in which it can fail.
    pub fn failures(&self) -> Vec<Sides> {
        let reversed = |is| Sides { larger: self.smaller.clone(), smaller: self.larger.clone(), is };
        match self.is {
            Is::Zero => vec![Sides { is: Is::Positive, ..self.clone() }, reversed(Is::Positive)],
            Is::Nonnegative => vec![reversed(Is::Positive)],
            Is::Positive => vec![reversed(Is::Nonnegative)],
        }
    }
}

impl fmt::Display for Fact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} 0", self.term, ["==", ">=", ">"][self.is as usize])
    }
}
