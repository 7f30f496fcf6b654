//! The heights of numbers, which say how far out a term may still change its behavior.

use crate::expr::syntax::{Form, Operator, Syntax};
use crate::number::Ratio;

/// The binary logarithm of the larger of a fraction's numerator and denominator.
pub fn height(value: &Ratio) -> f64 {
    [Ratio::integer(value.numerator()).abs(), Ratio::integer(value.denominator())].iter().map(log2).fold(0.0, f64::max)
}

/// The binary logarithm of a positive number, also beyond the range of floats.
pub fn log2(value: &Ratio) -> f64 {
    value.magnitude() as f64 + libm::log2((value * Ratio::dyadic(1, -value.magnitude())).to_f64())
}

/// The height of a term that is a number, or a power of two numbers; 0 for any other.
pub fn written_height(term: &Syntax) -> f64 {
    match (&term.form, term.children()) {
        (Form::Number(value, _), _) => height(value),
        (Form::Operation(Operator::Power, _), [base, exponent]) => {
            let exponent = if let Form::Negation(inner) = &exponent.form { inner } else { exponent };
            let (Form::Number(base, _), Form::Number(exponent, _)) = (&base.form, &exponent.form) else { return 0.0 };
            height(base) * exponent.to_f64()
        }
        _ => 0.0,
    }
}
