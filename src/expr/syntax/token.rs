//! Splits text into tokens. The signs of a typeset paper are read as their plain forms.

use std::ops::Range;

use super::tree::{Operator, Sign, name_length};
use crate::expr::Fault;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token<'a> {
    Number(&'a str),
    Name(&'a str),
    Operator(Operator),
    /// A raised digit, as in `x²`.
    Raised(&'static str),
    Sign(Sign),
    /// An opening bracket, given by the one that closes it.
    Open(char),
    Close(char),
    /// `!=`
    Unequal,
    /// `->`
    Arrow,
    /// `..`
    Dots,
    Comma,
    End,
}

/// A longer spelling stands before any that it starts with.
const SYMBOLS: &[(&[&str], Token<'static>)] = &[
    (&["->", "→"], Token::Arrow),
    (&["^", "**"], Token::Operator(Operator::Power)),
    (&["+"], Token::Operator(Operator::Plus)),
    (&["-", "−", "–"], Token::Operator(Operator::Minus)),
    (&["*", "×", "·", "⋅", "∗"], Token::Operator(Operator::Times)),
    (&["/", "÷", "∕"], Token::Operator(Operator::Over)),
    (&["("], Token::Open(')')),
    (&[")"], Token::Close(')')),
    (&[","], Token::Comma),
    (&["["], Token::Open(']')),
    (&["]"], Token::Close(']')),
    (&["{"], Token::Open('}')),
    (&["}"], Token::Close('}')),
    (&["<=", "≤", "⩽", "≦"], Token::Sign(Sign::AtMost)),
    (&[">=", "≥", "⩾", "≧"], Token::Sign(Sign::AtLeast)),
    (&["==", "="], Token::Sign(Sign::Equal)),
    (&["!=", "≠"], Token::Unequal),
    (&["..", "…"], Token::Dots),
    (&["∈"], Token::Name("in")),
    (&["<"], Token::Sign(Sign::Less)),
    (&[">"], Token::Sign(Sign::Greater)),
    (&["²"], Token::Raised("2")),
    (&["³"], Token::Raised("3")),
    (&["⁴"], Token::Raised("4")),
    (&["∞"], Token::Name("inf")),
];

/// The token that starts at or after byte `from`. Within a range, `..` also ends a name.
pub fn next(text: &str, from: usize, in_range: bool) -> Result<(Token<'_>, Range<usize>), Fault> {
    let rest = text[from..].trim_start();
    let start = text.len() - rest.len();
    let found = |token, length: usize| Ok((token, start..start + length));
    let Some(first) = rest.chars().next() else {
        return found(Token::End, 0);
    };
    let up_to_dots = |length: usize| rest[..length].find("..").unwrap_or(length);
    if first.is_ascii_digit() || first == '.' && !rest.starts_with("..") {
        let length = up_to_dots(number_length(rest));
        return found(Token::Number(&rest[..length]), length);
    }
    if let length @ 1.. = name_length(rest) {
        let length = if in_range { up_to_dots(length) } else { length };
        return found(Token::Name(&rest[..length]), length);
    }
    if let Some((name, _)) = rest.strip_prefix('`').and_then(|quoted| quoted.split_once('`')) {
        return found(Token::Name(name), name.len() + 2);
    }
    for (spellings, token) in SYMBOLS {
        if let Some(spelling) = spellings.iter().find(|spelling| rest.starts_with(**spelling)) {
            return found(*token, spelling.len());
        }
    }
    Err(stray(first, start))
}

fn number_length(text: &str) -> usize {
    let after_digits = text.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    let after_exponent = after_digits
        .strip_prefix(['e', 'E'])
        .map(|exponent| exponent.strip_prefix(['+', '-']).unwrap_or(exponent))
        .filter(|digits| digits.starts_with(|c: char| c.is_ascii_digit()))
        .map(|digits| digits.trim_start_matches(|c: char| c.is_ascii_digit()));
    text.len() - after_exponent.unwrap_or(after_digits).len()
}

fn stray(character: char, at: usize) -> Fault {
    let shown = character.escape_debug();
    let fault = Fault::new(&(at..at + character.len_utf8()), format!("unexpected character `{shown}`"));
    fault.hint(match character {
        '|' | '‖' | '∣' => "write an absolute value as abs(u)",
        '√' => "write a root as sqrt(u)",
        '\\' | '$' => "this is not LaTeX: write a/b, sqrt(u) and <=",
        '≲' | '≳' | '~' => "name the hidden constant, as in a <= C * b",
        '!' => "the relations are <=, <, ==, > and >=",
        '&' | ';' => "write several relations as a list, one to an entry",
        '`' => "close the quoted name with a second backquote",
        _ => "an expression has numbers, names, + - * / ^, parentheses and commas",
    })
}
