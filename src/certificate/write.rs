//! Writing JSON within a limit on its size.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::{CharEscape, CompactFormatter, Formatter, Serializer};

use super::rejection::Rejection;

/// Why a certificate is not written: the verifier could not read it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unstorable {
    /// It has more bytes than the limit, which is given.
    #[error(
        "the certificate would be above the limit of {} MB that `verify` reads; \
         use fewer points or digits, or a lower order, or do without it",
        *.0 as f64 / f64::from(1 << 20)
    )]
    TooLarge(usize),
    /// A part of it, such as a number, is past a limit.
    #[error("`verify` could not read the certificate, as {}; use fewer points or digits, or do without it", .0.detail)]
    Unreadable(Rejection),
}

impl From<Rejection> for Unstorable {
    fn from(rejection: Rejection) -> Unstorable {
        Unstorable::Unreadable(rejection)
    }
}

/// How rationals are written. Each is exact either way.
#[derive(Clone, Copy)]
pub enum Spelling {
    /// As `"123457/1000000"`.
    Fractions,
    /// As `"123457e-6"` where that is shorter, which halves the size of data that were given as decimals.
    Shortest,
}

/// A value as one line of JSON. The writing stops at the limit, so it takes no more memory than that.
pub fn to_line(value: &impl Serialize, spelling: Spelling, max_bytes: usize) -> Result<String, Unstorable> {
    let mut line = Bounded { bytes: Vec::new(), max_bytes };
    let written = match spelling {
        Spelling::Fractions => value.serialize(&mut Serializer::new(&mut line)),
        Spelling::Shortest => value.serialize(&mut Serializer::with_formatter(&mut line, Decimals::default())),
    };
    match written.and_then(|()| line.write_all(b"\n").map_err(serde_json::Error::io)) {
        Ok(()) => Ok(String::from_utf8(line.bytes).expect("JSON is UTF-8")),
        Err(error) if error.is_io() => Err(Unstorable::TooLarge(max_bytes)),
        Err(error) => Err(Rejection::new("shape", error).into()),
    }
}

struct Bounded {
    bytes: Vec<u8>,
    max_bytes: usize,
}

impl Write for Bounded {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.bytes.len() + bytes.len() > self.max_bytes {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        self.bytes.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Holds back each string until its end, to write it as a decimal if it is a fraction with a shorter one.
#[derive(Default)]
struct Decimals(Vec<u8>);

impl Formatter for Decimals {
    fn write_string_fragment<W: ?Sized + Write>(&mut self, _: &mut W, fragment: &str) -> io::Result<()> {
        self.0.write_all(fragment.as_bytes())
    }

    fn write_char_escape<W: ?Sized + Write>(&mut self, _: &mut W, escape: CharEscape) -> io::Result<()> {
        CompactFormatter.write_char_escape(&mut self.0, escape)
    }

    fn end_string<W: ?Sized + Write>(&mut self, writer: &mut W) -> io::Result<()> {
        let decimal = str::from_utf8(&self.0).ok().and_then(decimal).filter(|decimal| decimal.len() < self.0.len());
        writer.write_all(decimal.as_ref().map_or(&self.0, |decimal| decimal.as_bytes()))?;
        self.0.clear();
        CompactFormatter.end_string(writer)
    }
}

/// A fraction as digits times a power of ten, if it has that form within 128 bits.
fn decimal(fraction: &str) -> Option<String> {
    let (top, bottom) = fraction.split_once('/')?;
    let (top, bottom): (i128, i128) = (top.parse().ok()?, bottom.parse().ok()?);
    // The denominator must be 2ᵃ5ᵇ, and then max(a, b) places are enough.
    let twos = bottom.trailing_zeros();
    let places = twos.max(bottom.checked_shr(twos)?.checked_ilog(5)?);
    let power = 10_i128.checked_pow(places).filter(|power| power % bottom == 0)?;
    Some(format!("{}e-{places}", top.checked_mul(power / bottom)?))
}
