//! Deciding a relation between two enclosures. No tolerance ever produces a violation.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::number::Real;

/// Overlapping sides are a tie if their widths are within this share of the terms compared.
pub const TIE_WIDTH: f64 = 1e-6;

/// A relation between two numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Relation {
    /// `<`
    #[serde(rename = "<")]
    Below,
    /// `<=`
    #[serde(rename = "<=")]
    AtMost,
    /// `==`
    #[serde(rename = "==")]
    Equal,
    /// `>=`
    #[serde(rename = ">=")]
    AtLeast,
    /// `>`
    #[serde(rename = ">")]
    Above,
}

impl fmt::Display for Relation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Relation::Below => "<",
            Relation::AtMost => "≤",
            Relation::Equal => "=",
            Relation::AtLeast => "≥",
            Relation::Above => ">",
        })
    }
}

/// What one instance says of a relation, from the mildest to the gravest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Judgement {
    /// It certainly holds, but says nothing: see [`Comparison::trivial_if`].
    Trivial,
    /// It certainly holds, and the sides differ or are infinite.
    Holds,
    /// The sides are equal, exactly or to within narrow enclosures.
    Tie,
    /// The sides overlap and are too wide to call equal.
    Unresolved,
    /// A side is undefined.
    Undefined,
    /// It is certainly false.
    Violated,
}

/// Two computed sides, and the relation claimed between them.
#[derive(Clone, Debug)]
pub struct Comparison {
    /// The left side.
    pub left: Real,
    /// The relation claimed.
    pub relation: Relation,
    /// The right side.
    pub right: Real,
    /// What the two sides are, in words or symbols.
    pub names: [String; 2],
    scale: f64,
    floor: f64,
    tie_width: f64,
    trivial: bool,
}

/// The claim `left ≤ right`.
pub fn at_most(left: impl Into<Real>, right: impl Into<Real>) -> Comparison {
    Comparison::new(left, Relation::AtMost, right)
}

/// The claim `left ≥ right`.
pub fn at_least(left: impl Into<Real>, right: impl Into<Real>) -> Comparison {
    Comparison::new(left, Relation::AtLeast, right)
}

/// The claim `left = right`.
pub fn equal(left: impl Into<Real>, right: impl Into<Real>) -> Comparison {
    Comparison::new(left, Relation::Equal, right)
}

/// The claim that an event has probability at most `bound`. A bound of 1 or more tests nothing,
/// and is counted apart.
pub fn probability_at_most(probability: impl Into<Real>, bound: impl Into<Real>) -> Comparison {
    let bound = bound.into();
    let says_nothing = Real::ONE.is_at_most(&bound);
    at_most(probability, bound).trivial_if(says_nothing).named("the probability", "its bound")
}

impl Comparison {
    /// The claim that `relation` holds between two sides.
    pub fn new(left: impl Into<Real>, relation: Relation, right: impl Into<Real>) -> Comparison {
        let names = ["the left side".to_owned(), "the right side".to_owned()];
        let (left, right) = (left.into(), right.into());
        Comparison { left, relation, right, names, scale: 0.0, floor: 0.0, tie_width: TIE_WIDTH, trivial: false }
    }

    /// Names the sides, for the account of a counterexample.
    pub fn named(self, left: impl Into<String>, right: impl Into<String>) -> Comparison {
        Comparison { names: [left.into(), right.into()], ..self }
    }

    /// Names a term that cancels within a side; a tie is then judged against its size too.
    pub fn relative_to(self, term: &Real) -> Comparison {
        Comparison { scale: self.scale.max(size(term)), ..self }
    }

    /// Marks an instance on which the relation could not have failed, so that it supports nothing.
    pub fn trivial_if(self, trivial: bool) -> Comparison {
        Comparison { trivial, ..self }
    }

    /// Claims both, keeping the one that is nearer to failing, or the first that fails.
    pub fn and(self, other: Comparison) -> Comparison {
        let rank = |comparison: &Comparison| match comparison.judge() {
            Judgement::Violated => (Judgement::Violated, 0.0),
            judgement => (judgement, comparison.score()),
        };
        if rank(&other) > rank(&self) { other } else { self }
    }

    /// Allows for the absolute width below which a solver does not narrow an optimum.
    pub(crate) fn with_floor(self, floor: f64) -> Comparison {
        Comparison { floor, ..self }
    }

    /// Takes wider sides for a tie, as estimates need.
    pub(crate) fn with_tie_width(self, tie_width: f64) -> Comparison {
        Comparison { tie_width, ..self }
    }

    /// Decides the relation.
    pub fn judge(&self) -> Judgement {
        let (small, large) = self.oriented();
        if !small.is_defined() || !large.is_defined() {
            return Judgement::Undefined;
        }
        let (holds, fails) = match self.relation {
            Relation::AtMost | Relation::AtLeast => (small.is_at_most(large), large.is_below(small)),
            Relation::Below | Relation::Above => (small.is_below(large), large.is_at_most(small)),
            Relation::Equal => (small.is_at_most(large) && large.is_at_most(small), !small.overlaps(large)),
        };
        let strict = matches!(self.relation, Relation::Below | Relation::Above);
        match (holds, fails) {
            (_, true) => Judgement::Violated,
            (true, _) if self.trivial => Judgement::Trivial,
            (true, _) if small.exact().is_some() && small == large => Judgement::Tie,
            (true, _) => Judgement::Holds,
            _ if !strict && self.relative_width() <= self.tie_width => Judgement::Tie,
            _ => Judgement::Unresolved,
        }
    }

    /// Whether it is a tie only because the sides are so small that the solvers' floor covers their widths.
    pub(crate) fn is_tie_by_floor(&self) -> bool {
        self.floor > 0.0 && self.judge() == Judgement::Tie && self.clone().with_floor(0.0).judge() != Judgement::Tie
    }

    /// The size of the terms compared.
    pub(crate) fn scale(&self) -> f64 {
        size(&self.left).max(size(&self.right)).max(self.scale)
    }

    /// Whether it is certain. A tie between enclosures is not.
    pub fn is_proved(&self) -> bool {
        match self.judge() {
            Judgement::Holds | Judgement::Trivial => true,
            Judgement::Tie => self.left.exact().is_some() && self.left == self.right,
            _ => false,
        }
    }

    /// About how much the side that should be smaller can grow before the relation certainly fails.
    pub(crate) fn slack(&self) -> f64 {
        let (small, large) = self.oriented();
        (large - small).upper().to_f64()
    }

    /// The name and the side that keep an inequality from failing: the larger, or the smaller if both are negative.
    pub(crate) fn bound(&mut self) -> Option<(&str, &mut Real)> {
        let is_right = matches!(self.relation, Relation::Below | Relation::AtMost) != self.oriented().1.is_below(0);
        let side = if is_right { &mut self.right } else { &mut self.left };
        (self.relation != Relation::Equal).then_some((&self.names[usize::from(is_right)], side))
    }

    /// Whether both sides are known exactly.
    pub fn is_exact(&self) -> bool {
        [&self.left, &self.right].iter().all(|side| side.lower() == side.upper())
    }

    /// The widths of the two sides together, as a share of the terms compared.
    pub fn relative_width(&self) -> f64 {
        // What rounding alone leaves of a difference that is exactly 0.
        const ROUNDING: f64 = 1e-30;
        (self.left.width() + self.right.width()) / (self.scale() + (self.floor + ROUNDING) / TIE_WIDTH)
    }

    /// The side that should be smaller over the other, if that one is positive; never above the true ratio.
    pub fn tightness(&self) -> Option<f64> {
        let (small, large) = self.oriented();
        let comparable = self.relation != Relation::Equal && large.is_finite() && Real::ZERO.is_below(large);
        comparable.then(|| (small / large).lower().to_f64()).filter(|ratio| ratio.is_finite())
    }

    /// How near the relation is to failing, from −1 to 1; about 0 at a tie. The search climbs on it.
    pub fn score(&self) -> f64 {
        let (small, large) = self.oriented();
        let Some((small, large)) = small.midpoint().zip(large.midpoint()) else {
            return if self.judge() == Judgement::Violated { 1.0 } else { -1.0 };
        };
        let total = small.abs() + large.abs();
        // Two sides that both vanish are a plateau that leads nowhere.
        if total.is_zero() || total.to_f64() <= self.floor.min(100.0 * (self.left.width() + self.right.width())) {
            return -1.0;
        }
        let excess = ((small - large) / total).to_f64();
        if self.relation == Relation::Equal { excess.abs() } else { excess }
    }

    /// The side that should be smaller, then the other.
    pub(crate) fn oriented(&self) -> (&Real, &Real) {
        match self.relation {
            Relation::AtLeast | Relation::Above => (&self.right, &self.left),
            _ => (&self.left, &self.right),
        }
    }
}

fn size(value: &Real) -> f64 {
    if value.is_finite() { value.to_f64().abs().min(f64::MAX) } else { 0.0 }
}
