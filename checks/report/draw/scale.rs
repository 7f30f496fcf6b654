//! Placing values on an axis, and choosing its ticks.

use itertools::Itertools;

/// A linear or logarithmic map from values to a stretch of pixels.
pub struct Scale {
    log: bool,
    /// The ends of the axis, as logarithms if it is logarithmic.
    ends: (f64, f64),
    pixels: (f64, f64),
}

/// A mark on an axis; a minor one has no label.
pub struct Tick {
    pub pixel: f64,
    pub label: Option<String>,
}

impl Scale {
    /// A scale that shows all the values that it can, with a margin.
    pub fn fitting(values: impl Iterator<Item = f64>, log: bool, pixels: (f64, f64)) -> Scale {
        let placed = values.map(|value| if log { value.log10() } else { value }).filter(|value| value.is_finite());
        let (low, high) = placed.minmax().into_option().unwrap_or((0.0, 1.0));
        let flat = high - low <= 1e-9 * high.abs().max(low.abs());
        let margin = if flat { 0.5 * if log { 1.0 } else { high.abs().max(1.0) } } else { 0.05 * (high - low) };
        Scale { log, ends: (low - margin, high + margin), pixels }
    }

    /// Where a value goes, unless the axis cannot show it.
    pub fn place(&self, value: f64) -> Option<f64> {
        Some(self.pixel(value)).filter(|pixel| pixel.is_finite())
    }

    /// Where a value goes, or the end of the axis that it lies beyond.
    pub fn clamp(&self, value: f64) -> f64 {
        let (from, to) = self.pixels;
        let pixel = self.pixel(value);
        if pixel.is_nan() { from } else { pixel.clamp(from.min(to), from.max(to)) }
    }

    pub fn ticks(&self) -> Vec<Tick> {
        let (low, high) = self.ends;
        let marks = match high - low {
            _ if !self.log => round_values(low, high),
            decades if decades < 0.7 => round_values(10_f64.powf(low), 10_f64.powf(high)),
            _ => decade_values(low, high),
        };
        let is_shown = |value: f64| (self.pixel(value) - self.pixels.0) * (self.pixels.1 - self.pixel(value)) >= 0.0;
        let marks = marks.into_iter().filter(|(value, _)| is_shown(*value)).collect_vec();
        // An axis has one notation: decimals if all its labels are short, and powers of ten otherwise.
        let is_short = |value: f64| value == 0.0 || (0.99e-3..1.01e5).contains(&value.abs());
        let is_decimal = marks.iter().all(|(value, is_labelled)| !is_labelled || is_short(*value));
        let tick = |(value, is_labelled): (f64, bool)| Tick {
            pixel: self.pixel(value),
            label: is_labelled.then(|| label(value, is_decimal)),
        };
        marks.into_iter().map(tick).collect()
    }

    fn pixel(&self, value: f64) -> f64 {
        let share = (if self.log { value.log10() } else { value } - self.ends.0) / (self.ends.1 - self.ends.0);
        self.pixels.0 + share * (self.pixels.1 - self.pixels.0)
    }
}

/// About six multiples of 1, 2 or 5 times a power of ten, all of which are labelled.
fn round_values(low: f64, high: f64) -> Vec<(f64, bool)> {
    let rough = (high - low) / 7.0;
    let unit = 10_f64.powf(rough.log10().floor());
    let step = [1.0, 2.0, 5.0].into_iter().find(|factor| factor * unit >= rough).unwrap_or(10.0) * unit;
    ((low / step).ceil() as i64..=(high / step).floor() as i64).map(|count| (count as f64 * step, true)).collect()
}

/// The powers of ten, thinned if there are many, and the digits between them if there are few.
fn decade_values(low: f64, high: f64) -> Vec<(f64, bool)> {
    let decades = high - low;
    let stride = (decades / 8.0).ceil() as i32;
    let digits = if decades < 7.0 { 1..=9 } else { 1..=1 };
    let exponents = (low.floor() as i32..=high.ceil() as i32).filter(|exponent| exponent % stride == 0);
    let marks = exponents.cartesian_product(digits).map(|(exponent, digit)| {
        (f64::from(digit) * 10_f64.powi(exponent), digit == 1 || decades < 2.0 && [2, 5].contains(&digit))
    });
    marks.collect()
}

/// A number as a decimal, or else with a power of ten.
fn label(value: f64, is_decimal: bool) -> String {
    let rounded = format!("{value:.9e}").parse::<f64>().unwrap_or(value);
    let raised =
        |digit: char| digit.to_digit(10).and_then(|digit| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(digit as usize)).unwrap_or('⁻');
    let label = match format!("{rounded:e}").split_once('e').filter(|_| !is_decimal && value != 0.0) {
        Some(("1", exponent)) => format!("10{}", exponent.chars().map(raised).format("")),
        Some((digits, exponent)) => format!("{digits}·10{}", exponent.chars().map(raised).format("")),
        None => rounded.to_string(),
    };
    label.replace('-', "−")
}
