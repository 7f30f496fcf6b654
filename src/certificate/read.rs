//! Reading a stored file so that it has one meaning.

use std::collections::BTreeSet;
use std::fmt;

use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::limits::MAX_BYTES;
use super::rejection::Rejection;

/// Reads a stored certificate or counterexample, unless it is above [`MAX_BYTES`] or any object in it repeats a key.
///
/// Readers of JSON differ on which of two equal keys counts, and a [`serde_json::Value`] drops one without a word.
pub fn from_json<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T, Rejection> {
    Rejection::unless(text.len() <= MAX_BYTES, "size", || format!("a file may have at most {} MB", MAX_BYTES >> 20))?;
    parse::<UniqueKeys>(text).and_then(|_| parse(text))
}

pub(super) fn parse<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T, Rejection> {
    serde_json::from_str(text).map_err(|error| Rejection::new("shape", error))
}

/// Any JSON in which no object repeats a key.
struct UniqueKeys;

impl<'de> Deserialize<'de> for UniqueKeys {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(UniqueKeys)
    }
}

macro_rules! accept {
    ($($method:ident($($type:ty)?)),*) => {$(
        fn $method<E>(self $(, _: $type)?) -> Result<Self, E> {
            Ok(self)
        }
    )*};
}

impl<'de> Visitor<'de> for UniqueKeys {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("JSON")
    }

    accept!(visit_unit(), visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_f64(f64), visit_str(&str));

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self, A::Error> {
        while items.next_element::<Self>()?.is_some() {}
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Self, A::Error> {
        let mut keys = BTreeSet::<String>::new();
        while let Some((key, UniqueKeys)) = entries.next_entry()? {
            if let Some(key) = keys.replace(key) {
                return Err(Error::custom(format!("duplicate field `{key}`")));
            }
        }
        Ok(self)
    }
}
