//! How fast an expression grows: bounds of the form c·tᵉ that hold for every t beyond some point.

use super::tape::{Map, Step, Tape};
use crate::expr::Unary;
use crate::number::Interval;

/// The n of exp(x) ≥ (x/n)ⁿ, by which an exponential is compared with powers.
const EXPONENTIAL_DEGREE: i32 = 32;
/// The δ of log(x) ≤ x^δ / δ.
const LOGARITHM_DEGREE: f64 = 1.0 / 16.0;

/// The upper bound `coefficient · t^degree`. An infinite coefficient bounds nothing.
#[derive(Clone, Copy, Debug)]
pub struct Term {
    pub coefficient: f64,
    pub degree: f64,
}

impl Term {
    const ZERO: Term = Term { coefficient: 0.0, degree: 0.0 };
    const UNKNOWN: Term = Term { coefficient: f64::INFINITY, degree: 0.0 };

    /// A bound on c·tᵉ for every c and e in the enclosures, and t ≥ 1.
    fn above(coefficient: Interval, degree: Interval) -> Term {
        let term = Term {
            coefficient: coefficient.upper(),
            degree: if coefficient.upper() > 0.0 { degree.upper() } else { degree.lower() },
        };
        if term.coefficient < f64::INFINITY && term.degree.is_finite() { term } else { Term::UNKNOWN }
    }

    fn constant(value: Interval) -> Term {
        Term::above(value, Interval::ZERO)
    }

    fn size(self) -> Interval {
        Interval::new(self.coefficient.min(f64::MAX), self.coefficient)
    }

    fn scaled(self, factor: Interval) -> Term {
        Term::above(self.size() * factor, self.degree.into())
    }

    /// The bound on sign(x)·|x|ᵖ, for p > 0.
    fn raised(self, power: Map, exponent: Interval) -> Term {
        let size = power.value(self.size().abs());
        Term::above(if self.coefficient < 0.0 { -size } else { size }, exponent * self.degree)
    }
}

/// Upper bounds on a function and on its negative.
#[derive(Clone, Copy, Debug)]
pub struct Growth {
    pub above: Term,
    pub negative: Term,
}

impl Growth {
    pub fn constant(value: Interval) -> Growth {
        Growth { above: Term::constant(value), negative: Term::constant(-value) }
    }

    /// The function `slope · t`.
    pub fn linear(slope: Interval) -> Growth {
        Growth { above: Term::above(slope, Interval::ONE), negative: Term::above(-slope, Interval::ONE) }
    }

    /// The same, for a function known to stay in a range, which may have one finite end.
    pub fn within(self, range: Interval) -> Growth {
        let capped = |term: Term, end: Interval| {
            if term.coefficient > 0.0 && end.upper().is_finite() { Term::constant(end) } else { term }
        };
        Growth { above: capped(self.above, range), negative: capped(self.negative, -range) }
    }

    fn negated(self) -> Growth {
        Growth { above: self.negative, negative: self.above }
    }

    fn reciprocal(self) -> Growth {
        let inverse = |term: Term| Term::above(-term.size().recip(), (-term.degree).into());
        if self.negative.coefficient < 0.0 {
            let negative = if self.above.coefficient.is_finite() { inverse(self.above) } else { Term::ZERO };
            Growth { above: inverse(self.negative), negative }
        } else if self.above.coefficient < 0.0 {
            self.negated().reciprocal().negated()
        } else {
            let unless = |signed: bool| if signed { Term::ZERO } else { Term::UNKNOWN };
            Growth { above: unless(self.above.coefficient == 0.0), negative: unless(self.negative.coefficient == 0.0) }
        }
    }
}

/// The arithmetic of bounds that hold for all t from this number on, which is at least 1.
#[derive(Clone, Copy)]
pub struct Beyond(pub f64);

impl Beyond {
    /// The first t raised to a power.
    pub fn power(self, exponent: Interval) -> Interval {
        let whole = exponent.lower() as i32;
        let map = if exponent == f64::from(whole).into() { Map::Integer(whole) } else { Map::Fraction(exponent) };
        map.value(self.0.into())
    }

    /// The coefficient of a term as a bound of another degree.
    pub fn at_degree(self, term: Term, degree: f64) -> f64 {
        if term.degree == degree || term.coefficient == 0.0 || term.coefficient == f64::INFINITY {
            return term.coefficient;
        }
        match (term.degree > degree, term.coefficient > 0.0) {
            (true, true) => f64::INFINITY,
            (false, false) => 0.0,
            _ => (self.power(Interval::point(term.degree) - degree) * term.coefficient).upper(),
        }
    }

    /// Applies an increasing, homogeneous operation, keeping a negative degree high and a positive one low.
    fn combine(self, a: Term, b: Term, op: fn(f64, f64) -> f64) -> Term {
        let at = |degree| Term { coefficient: op(self.at_degree(a, degree), self.at_degree(b, degree)), degree };
        let high = at(a.degree.max(b.degree));
        if high.coefficient < 0.0 || a.degree == b.degree {
            return high;
        }
        Some(at(a.degree.min(b.degree))).filter(|low| low.coefficient.is_finite()).unwrap_or(high)
    }

    fn add(self, a: Term, b: Term) -> Term {
        self.combine(
            a,
            b,
            |a, b| if a.max(b) == f64::INFINITY { f64::INFINITY } else { (Interval::point(a) + b).upper() },
        )
    }

    fn max(self, a: Term, b: Term) -> Term {
        self.combine(a, b, f64::max)
    }

    fn min(self, a: Term, b: Term) -> Term {
        self.combine(a, b, f64::min)
    }

    pub fn sum(self, f: Growth, g: Growth) -> Growth {
        Growth { above: self.add(f.above, g.above), negative: self.add(f.negative, g.negative) }
    }

    /// A product is extreme where each factor is at one of its bounds.
    fn product(self, f: Growth, g: Growth) -> Growth {
        let ends = |h: Growth| [(h.above.size(), h.above.degree), (-h.negative.size(), h.negative.degree)];
        let corners = ends(f).map(|(a, e)| ends(g).map(|(b, d)| (a * b, Interval::point(e) + d)));
        let largest = |sign: f64| {
            let terms = corners.as_flattened().iter().map(|&(size, degree)| Term::above(size * sign, degree));
            terms.reduce(|a, b| self.max(a, b)).unwrap_or(Term::UNKNOWN)
        };
        Growth { above: largest(1.0), negative: largest(-1.0) }
    }

    fn larger(self, f: Growth, g: Growth) -> Growth {
        Growth { above: self.max(f.above, g.above), negative: self.min(f.negative, g.negative) }
    }

    fn abs(self, f: Growth) -> Growth {
        let negative = self.min(self.min(f.above, f.negative), Term::ZERO);
        Growth { above: self.max(self.max(f.above, f.negative), Term::ZERO), negative }
    }

    fn log_above(self, term: Term) -> Term {
        let first = Term::constant((term.size() * self.power(term.degree.into())).ln());
        let slow = self.power((-LOGARITHM_DEGREE).into()) * term.degree.max(0.0) / LOGARITHM_DEGREE;
        self.add(first, Term::above(slow, LOGARITHM_DEGREE.into()))
    }

    fn exp(self, f: Growth, plain: Growth) -> Growth {
        let n = f64::from(EXPONENTIAL_DEGREE);
        // If a function is below a falling term, its negative's exponential is above a high power.
        let steep = |term: Term| {
            let power = term.scaled(Interval::point(n).recip()).raised(Map::Integer(EXPONENTIAL_DEGREE), n.into());
            (term.coefficient < 0.0 && term.degree > 0.0).then_some(Growth { above: Term::UNKNOWN, negative: power })
        };
        let decay = steep(f.above).map(|growth| growth.reciprocal().above);
        Growth {
            above: decay.filter(|term| self.at_degree(*term, 0.0) < 1.0).unwrap_or(plain.above),
            negative: steep(f.negative).map_or(plain.negative, |growth| growth.negative),
        }
    }

    fn map(self, map: Map, f: Growth) -> Growth {
        let range = || Interval::new(-self.at_degree(f.negative, 0.0), self.at_degree(f.above, 0.0));
        let plain = || Growth::constant(map.value(range()));
        let better = |g: Growth| {
            let plain = plain();
            Growth { above: self.min(g.above, plain.above), negative: self.min(g.negative, plain.negative) }
        };
        let raised = |f: Growth, p| Growth { above: f.above.raised(map, p), negative: f.negative.raised(map, p) };
        match map {
            Map::Unary(Unary::Neg) => f.negated(),
            Map::Unary(Unary::Abs) => self.abs(f),
            Map::Unary(Unary::Exp) => self.exp(f, plain()),
            Map::Unary(Unary::Log) => {
                better(Growth { above: self.log_above(f.above), negative: self.log_above(f.reciprocal().above) })
            }
            Map::Unary(Unary::Softplus) => {
                let above = self.add(self.max(f.above, Term::ZERO), Term::constant(Interval::ONE));
                better(Growth { above, negative: f.negative })
            }
            Map::Huber(tau) => {
                let size = self.abs(f);
                let negative = self.add(size.negative.scaled(tau), Term::constant(tau.square() * 0.5));
                better(Growth { above: size.above.scaled(tau), negative })
            }
            Map::Integer(n) if n < 0 => self.map(Map::Integer(-n), f).reciprocal(),
            Map::Integer(n) => raised(if n % 2 == 0 { self.abs(f) } else { f }, f64::from(n).into()),
            Map::Fraction(p) if p.lower() > 0.0 => raised(self.abs(f), p),
            Map::Fraction(p) if p.upper() < 0.0 => self.map(Map::Fraction(-p), f).reciprocal(),
            Map::Fraction(_) | Map::Unary(Unary::Sin | Unary::Cos | Unary::Tanh) => plain(),
        }
    }

    /// The growth of an expression, given that of its variables.
    pub fn growth(self, tape: &Tape, variables: &[Growth]) -> Growth {
        let mut values: Vec<Growth> = Vec::with_capacity(tape.steps.len());
        for step in &tape.steps {
            values.push(match *step {
                Step::Constant(value) => Growth::constant(value),
                Step::Variable(index) => variables[index],
                Step::Map(map, a) => self.map(map, values[a]),
                Step::Add(a, b) => self.sum(values[a], values[b]),
                Step::Multiply(a, b) => self.product(values[a], values[b]),
                Step::Max(a, b) => self.larger(values[a], values[b]),
                Step::LogAddExp(a, b) => {
                    self.sum(self.larger(values[a], values[b]), Growth::constant(Interval::new(0.0, 1.0)))
                }
            });
        }
        values[values.len() - 1]
    }
}
