//! Enclosures in print: bounds that hold however they are read, and values with no more digits than are known.

use serde_json::Value;

use crate::number::{Extended, Ratio, Real};

/// The digits of a value in the text output.
const SHOWN: usize = 12;
/// Enough digits to tell any two floats apart.
pub const FLOAT_DIGITS: usize = 17;

/// An enclosure, to be shown as one number.
pub struct Estimate<'a> {
    pub value: &'a Real,
    /// Whether it is as narrow as the default tolerances ask. If it then holds 0, it is shown as 0.
    pub is_narrow: bool,
}

impl<'a> Estimate<'a> {
    pub fn narrow(value: &'a Real) -> Estimate<'a> {
        Estimate { value, is_narrow: true }
    }

    /// The known digits, up to `most`; none if not even the first is known.
    pub fn decimal(&self, most: usize) -> Option<String> {
        if self.value.is_infinite() {
            return Some(self.value.lower().to_string());
        }
        let middle = self.value.midpoint()?;
        if self.value.contains(&Real::ZERO) {
            return (self.is_narrow || self.value.exact().is_some()).then(|| "0".to_owned());
        }
        let digits = self.known_digits(most)?;
        let text = middle.to_decimal(digits);
        // The zeros that fill a whole number would pass for known digits.
        let figures = text.trim_start_matches('-');
        if figures.len() <= digits || figures.contains(['.', 'e']) {
            return Some(text);
        }
        let power = figures.len() as i64 - 1;
        Some(format!("{}e{power}", (text.parse::<Ratio>().ok()? / Ratio::from(10).pow(power)).to_decimal(digits)))
    }

    /// The most digits, up to `most`, to which both ends round alike. Close ends on either side of a rounding have one.
    fn known_digits(&self, most: usize) -> Option<usize> {
        let (lower, upper) = self.value.lower().finite().zip(self.value.upper().finite())?;
        if lower == upper {
            return Some(most);
        }
        let width = upper - lower;
        // A decimal digit takes more than three binary ones.
        let possible = (lower.magnitude() - width.magnitude()).max(0) as usize / 3 + 2;
        let agreed =
            (1..=most.min(possible)).rev().find(|&digits| lower.to_decimal(digits) == upper.to_decimal(digits));
        agreed.or_else(|| (width * 10 <= lower.abs().min(upper.abs())).then_some(1))
    }

    pub fn text(&self) -> String {
        self.decimal(SHOWN).unwrap_or_else(|| "unknown: no digit is certain".to_owned())
    }

    /// The nearest float if all the shown digits are known, and otherwise the shortest decimal near the middle
    /// that lies in the enclosure. It is null if no digit is known, and a string beyond the range of floats.
    pub fn json(&self) -> Value {
        let Some(text) = self.decimal(SHOWN) else { return Value::Null };
        let Some(middle) = self.value.midpoint() else { return text.into() };
        let is_inside = |decimal: &Ratio| self.value.contains(&decimal.into());
        let shortest =
            || (1..=FLOAT_DIGITS).filter_map(|digits| middle.to_decimal(digits).parse().ok()).find(is_inside);
        let float = match self.known_digits(SHOWN) {
            _ if self.value.contains(&Real::ZERO) => 0.0,
            Some(SHOWN) => middle.to_f64(),
            _ => shortest().as_ref().unwrap_or(&middle).to_f64(),
        };
        if float.is_finite() { float.into() } else { self.decimal(FLOAT_DIGITS).into() }
    }
}

/// An end of an enclosure, rounded outward. It is still a bound when read as a float, or as the decimal that it prints.
pub struct Bound(Value);

impl Bound {
    /// The lower and the upper bound.
    pub fn around(value: &Real) -> [Bound; 2] {
        [Bound::beyond(value.lower(), false), Bound::beyond(value.upper(), true)]
    }

    fn beyond(end: &Extended, is_upper: bool) -> Bound {
        let Some(end) = end.finite() else { return Bound(end.to_string().into()) };
        let (below, above) = end.to_f64_bounds();
        let mut float = if is_upper { above } else { below };
        // A float may have two shortest decimals, and JSON's writer and Rust's need not choose the same.
        let holds = |text: String| {
            text.parse::<Ratio>().is_ok_and(|shown| if is_upper { shown >= *end } else { shown <= *end })
        };
        while float.is_finite() && !(holds(Value::from(float).to_string()) && holds(format!("{float:?}"))) {
            float = if is_upper { float.next_up() } else { float.next_down() };
        }
        if float.is_finite() {
            return Bound(float.into());
        }
        // Rounding to 17 digits moves a number by at most 5e-17 of itself.
        Bound((end + end * Ratio::from(10).pow(-16)).to_decimal(FLOAT_DIGITS).into())
    }

    pub fn json(self) -> Value {
        self.0
    }

    /// As Rust prints a float, so with `.0` after a whole number.
    pub fn cell(&self) -> String {
        self.0.as_f64().map_or_else(|| self.0.as_str().unwrap_or_default().to_owned(), |float| format!("{float:?}"))
    }

    pub fn text(&self) -> String {
        self.cell().trim_end_matches(".0").to_owned()
    }
}
