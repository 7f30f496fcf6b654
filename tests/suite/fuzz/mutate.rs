//! Small random changes to text, JSON and bytes.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use itertools::Itertools;
use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg64;
use serde_json::{Value, json};

const NUMBERS: &str = "0 1 2 3 0.5 1/3 -1 -0 1/0 1/-1 .5 64 1000 4096 1e-9 1e30 1e-30 1e308 1e-324 1e400 1e-400 1e1001 \
    4294967296 9223372036854775808 18446744073709551615 inf -inf nan";
const ODDITIES: [&str; 24] = [
    "", "\0", "\n", "\r", "\t", "\"", "'", "\\", "`", "\u{feff}", "\u{a0}", "−", "≤", "∞", "π", "²", "“", "İ", "😀",
    "\\u2264", "\"\"\"", "|", "{", "()",
];

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Number,
    Word,
    Space,
    Operator,
    Other,
}

fn class(token: &str) -> Class {
    match token.chars().next() {
        Some('0'..='9' | '.') => Class::Number,
        Some('a'..='z' | 'A'..='Z') => Class::Word,
        Some(' ' | '\n') => Class::Space,
        Some('+' | '-' | '*' | '/' | '^') => Class::Operator,
        _ => Class::Other,
    }
}

/// Runs of letters and digits, and single characters between them.
fn tokens(text: &str) -> Vec<String> {
    let joins = |c: &char| c.is_ascii_alphanumeric() || *c == '.';
    text.chars().collect_vec().chunk_by(|a, b| joins(a) && joins(b)).map(String::from_iter).collect()
}

fn number(rng: &mut Pcg64) -> &'static str {
    NUMBERS.split_whitespace().collect_vec().choose(rng).unwrap()
}

/// Genuine texts, as tokens.
pub struct Corpus(Vec<Vec<String>>);

impl Corpus {
    pub fn new(texts: impl IntoIterator<Item = impl AsRef<str>>) -> Corpus {
        Corpus(texts.into_iter().map(|text| tokens(text.as_ref())).collect())
    }

    /// One of the texts, with up to three changes.
    pub fn mutant(&self, rng: &mut Pcg64) -> String {
        let text = self.0.choose(rng).unwrap().concat();
        (0..rng.random_range(1..=3)).fold(text, |text, _| self.change(&text, rng))
    }

    /// Most changes put like for like, so that the text gets past the syntax.
    fn change(&self, text: &str, rng: &mut Pcg64) -> String {
        let (mut tokens, donor) = (tokens(text), self.0.choose(rng).unwrap());
        let places = |tokens: &[String], wanted| tokens.iter().positions(|token| class(token) == wanted).collect_vec();
        let span = |length: usize, rng: &mut Pcg64| {
            let start = rng.random_range(0..=length);
            start..length.min(start + rng.random_range(0..12))
        };
        let here = span(tokens.len(), rng);
        match rng.random_range(0..10) {
            0 => drop(tokens.drain(here)),
            1 => drop(tokens.splice(here, donor[span(donor.len(), rng)].to_vec())),
            2 => tokens.insert(here.start, tokens[here].concat().repeat(*[1, 2, 300].choose(rng).unwrap())),
            3 => tokens.insert(here.start, (*ODDITIES.choose(rng).unwrap()).to_owned()),
            kind => {
                let wanted = [Class::Number, Class::Word, Class::Operator][kind % 3];
                let like = places(donor, wanted).choose(rng).filter(|_| wanted != Class::Number).map(|&at| &*donor[at]);
                if let Some(&at) = places(&tokens, wanted).choose(rng) {
                    tokens[at] = like.unwrap_or_else(|| number(rng)).to_owned();
                }
            }
        }
        tokens.concat()
    }

    /// Changes one node of a JSON tree.
    pub fn change_json(&self, root: &mut Value, rng: &mut Pcg64) {
        let places = pointers(root);
        let other = root.pointer(places.choose(rng).unwrap()).unwrap().clone();
        match (root.pointer_mut(places.choose(rng).unwrap()).unwrap(), rng.random_range(0..8)) {
            (node, 0) => *node = other,
            (node, 1) => *node = Value::Null,
            (Value::String(text), 2..4) => *text = self.change(text, rng),
            (Value::String(text), _) => *text = number(rng).to_owned(),
            (Value::Bool(flag), _) => *flag = !*flag,
            (node @ Value::Number(_), _) => *node = json!([0, 1, 2, 3, 7, 4096, 1 << 32, u64::MAX].choose(rng)),
            (Value::Array(items), 2) => items.clear(),
            (Value::Array(items), 3) => items.reverse(),
            (Value::Array(items), 4..6) => drop(items.pop()),
            (Value::Array(items), _) => items.push(items.first().cloned().unwrap_or(json!(0))),
            (node, _) => *node = json!(number(rng)),
        }
    }
}

/// The JSON pointers of all that lies inside a node, and of the node itself.
fn pointers(node: &Value) -> Vec<String> {
    let children: Vec<(String, &Value)> = match node {
        Value::Array(items) => items.iter().enumerate().map(|(index, item)| (index.to_string(), item)).collect(),
        Value::Object(fields) => {
            fields.iter().map(|(key, field)| (key.replace('~', "~0").replace('/', "~1"), field)).collect()
        }
        _ => Vec::new(),
    };
    let inside = |(key, child)| pointers(child).into_iter().map(move |rest| format!("/{key}{rest}"));
    children.into_iter().flat_map(inside).chain([String::new()]).collect()
}

/// The bytes with one change, as often as not in the header.
pub fn bytes(bytes: &[u8], rng: &mut Pcg64) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    let end = if rng.random() { bytes.len() } else { bytes.len().min(16) };
    let at = rng.random_range(0..end);
    match rng.random_range(0..6) {
        0 => bytes.truncate(at),
        1 => bytes.insert(at, rng.random()),
        2 => drop(bytes.remove(at)),
        3 => bytes[at] ^= 1 << rng.random_range(0..8),
        _ => bytes[at] = *[0, 1, 9, 127, 255].choose(rng).unwrap(),
    }
    bytes
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}
