//! Floats as the decimals that they print as.

use std::fmt;

use serde_json::ser::{CompactFormatter, Formatter};

use super::Ratio;

/// A float that stands for its shortest decimal, so that 0.1 is a tenth. Of two as short and as near, it is the even one.
///
/// ```
/// use wasserproof::number::{Shortest, ratio};
///
/// assert_eq!(Shortest(0.1).to_ratio(), Some(ratio(1, 10)));
/// assert_eq!(Shortest::from(0.1_f32).to_string(), "0.1");
/// assert_eq!(Shortest(f64::NAN).to_ratio(), None);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shortest(pub f64);

impl Shortest {
    /// The decimal, unless the float is infinite or NaN.
    pub fn to_ratio(self) -> Option<Ratio> {
        self.0.is_finite().then(|| self.read(|text| text.parse().expect("a finite float prints as a number")))
    }

    fn read<T>(self, reader: impl FnOnce(&str) -> T) -> T {
        printed(|room| CompactFormatter.write_f64(room, self.0), reader)
    }
}

/// Hands over what JSON's writer prints, which is several times as fast as `Display`.
fn printed<T>(write: impl FnOnce(&mut &mut [u8]) -> std::io::Result<()>, reader: impl FnOnce(&str) -> T) -> T {
    const LONGEST: usize = 32;
    let mut buffer = [0; LONGEST];
    let mut room = &mut buffer[..];
    write(&mut room).expect("a float has at most 24 characters");
    let length = LONGEST - room.len();
    reader(str::from_utf8(&buffer[..length]).expect("JSON is UTF-8"))
}

/// A decimal of nine digits is also the shortest one of the `f64` nearest to it.
impl From<f32> for Shortest {
    fn from(value: f32) -> Shortest {
        let widened = || printed(|room| CompactFormatter.write_f32(room, value), |text| text.parse().ok());
        Shortest(value.is_finite().then(widened).flatten().unwrap_or(value.into()))
    }
}

impl fmt::Display for Shortest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.is_finite() { self.read(|text| f.write_str(text.trim_end_matches(".0"))) } else { self.0.fmt(f) }
    }
}
