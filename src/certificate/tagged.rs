//! A problem stored as one object, with its `kind` among its own keys.

use std::fmt;
use std::marker::PhantomData;

use serde::de::value::MapAccessDeserializer;
use serde::de::{DeserializeSeed, Error, IntoDeserializer, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

/// A problem and its kind.
#[derive(Clone, Debug, Serialize)]
pub struct Tagged<P> {
    pub kind: String,
    #[serde(flatten)]
    pub data: P,
}

/// Reading by `flatten` would copy the whole problem first, and drop its unknown keys unseen.
impl<'de, P: Deserialize<'de>> Deserialize<'de> for Tagged<P> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(TaggedVisitor(PhantomData))
    }
}

struct TaggedVisitor<P>(PhantomData<P>);

impl<'de, P: Deserialize<'de>> Visitor<'de> for TaggedVisitor<P> {
    type Value = Tagged<P>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a problem")
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Tagged<P>, A::Error> {
        let mut entries = WithoutKind { map, kind: None };
        let data = P::deserialize(MapAccessDeserializer::new(&mut entries))?;
        Ok(Tagged { kind: entries.kind.ok_or_else(|| Error::missing_field("kind"))?, data })
    }
}

/// The entries of an object, with `kind` set aside as it goes by.
struct WithoutKind<A> {
    map: A,
    kind: Option<String>,
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for WithoutKind<A> {
    type Error = A::Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>, A::Error> {
        while let Some(key) = self.map.next_key::<String>()? {
            if key != "kind" {
                return seed.deserialize(key.into_deserializer()).map(Some);
            }
            if self.kind.replace(self.map.next_value()?).is_some() {
                return Err(Error::duplicate_field("kind"));
            }
        }
        Ok(None)
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, A::Error> {
        self.map.next_value_seed(seed)
    }
}
