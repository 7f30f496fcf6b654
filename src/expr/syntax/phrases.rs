//! The grammar of events and ranges, which stand only in the arguments of a claim's terms.

use super::parser::{Parser, Tree};
use super::token::{self, Token};
use super::tree::{Binding, Form, Operator, Phrase, Syntax};
use crate::expr::Fault;

impl Syntax {
    /// Parses a range: an interval, whole numbers such as `1..n`, a set, vectors, a ball, or the name of a class.
    pub fn parse_range(text: &str) -> Result<Syntax, Fault> {
        let mut parser = Parser::new(text, true)?;
        let range = parser.range()?;
        parser.expect(Token::End, "the end of the range")?;
        Ok(range.syntax)
    }
}

/// A simplex or a ball, which are written as calls; any other term as it is.
fn named_range(mut range: Tree) -> Result<Tree, Fault> {
    let Form::Call(name, arguments) = &range.syntax.form else { return Ok(range) };
    let (phrase, count, parameters) = match name.to_lowercase().as_str() {
        "simplex" => (Phrase::Simplex, 1, "length"),
        "ball" => (Phrase::Ball, 3, "P, radius, order"),
        _ => return Ok(range),
    };
    if arguments.len() != count {
        return Err(Fault::arguments(&range.syntax, name, parameters));
    }
    range.syntax.form = Form::Phrase(phrase, arguments.clone());
    Ok(range)
}

impl Parser<'_> {
    /// The first argument of a call: an event for the terms that take one, `v in RANGE`, `v -> a`, or a term.
    pub(super) fn first_argument(&mut self, call: &str) -> Result<Tree, Fault> {
        let start = self.span.start;
        match (self.token, token::next(self.text, self.span.end, false)) {
            (Token::Name(name), Ok((Token::Name("in"), _))) => {
                self.advance()?;
                let name = self.node(Form::Name(name.to_owned()), start, 0)?;
                let outer = std::mem::replace(&mut self.in_range, true);
                self.advance()?;
                let range = self.range()?;
                self.in_range = outer;
                self.phrase(Phrase::In, vec![name, range], start)
            }
            (Token::Name(name), Ok((Token::Arrow, _))) => {
                self.advance()?;
                let name = self.node(Form::Name(name.to_owned()), start, 0)?;
                self.advance()?;
                let target = self.term(Binding::Sum)?;
                self.phrase(Phrase::Tends, vec![name, target], start)
            }
            _ if ["indicator", "prob", "pr"].iter().any(|name| name.eq_ignore_ascii_case(call)) => {
                self.joined(Phrase::Or)
            }
            _ => self.term(Binding::Sum),
        }
    }

    fn phrase(&mut self, phrase: Phrase, parts: Vec<Tree>, start: usize) -> Result<Tree, Fault> {
        let depth = parts.iter().map(|part| part.depth).max().unwrap_or(0);
        self.node(Form::Phrase(phrase, parts.into_iter().map(|part| part.syntax).collect()), start, depth)
    }

    /// Whether the bracket that opens here holds such a token: directly, or also `within` brackets that are no calls.
    fn holds(&self, is_wanted: fn(Token) -> bool, within: bool) -> bool {
        let (mut at, mut hidden, mut before) = (self.span.end, vec![false], self.token);
        while let (Ok((token, span)), Some(&is_hidden)) = (token::next(self.text, at, self.in_range), hidden.last()) {
            match token {
                Token::End => break,
                Token::Open(_) => {
                    let is_call = matches!(before, Token::Name(name) if !["and", "or", "not"].contains(&name));
                    hidden.push(is_hidden || is_call || !within);
                }
                Token::Close(_) => drop(hidden.pop()),
                _ if !is_hidden && is_wanted(token) => return true,
                _ => {}
            }
            (at, before) = (span.end, token);
        }
        false
    }

    fn range(&mut self) -> Result<Tree, Fault> {
        let start = self.span.start;
        match self.token {
            Token::Open('}') => {
                let members = self.list()?;
                self.expect(Token::Close('}'), "`,` or `}`")?;
                let set = self.phrase(Phrase::Set, members, start)?;
                self.raised_range(set)
            }
            Token::Open(opened) if self.holds(|token| token == Token::Comma, false) => {
                let ends = self.list()?;
                let (Token::Close(closing @ (')' | ']')), 2) = (self.token, ends.len()) else {
                    return Err(Fault::new(&(start..self.span.end), "an interval has two ends")
                        .hint("as in [0, 1] or (0, inf)"));
                };
                self.advance()?;
                let interval = self.phrase(Phrase::Interval([opened == ']', closing == ']']), ends, start)?;
                self.raised_range(interval)
            }
            _ => {
                let first = self.term(Binding::Sum)?;
                if self.token != Token::Dots {
                    return named_range(first);
                }
                self.advance()?;
                let last = self.term(Binding::Sum)?;
                self.phrase(Phrase::Whole, vec![first, last], start)
            }
        }
    }

    /// The vectors with entries in a range, if a power follows it.
    fn raised_range(&mut self, range: Tree) -> Result<Tree, Fault> {
        if self.token != Token::Operator(Operator::Power) {
            return Ok(range);
        }
        self.advance()?;
        let (start, length) = (range.syntax.span.start, self.term(Binding::Negation)?);
        self.phrase(Phrase::Vectors, vec![range, length], start)
    }

    /// The terms after an opening bracket, up to the closing one.
    fn list(&mut self) -> Result<Vec<Tree>, Fault> {
        let mut terms = Vec::new();
        while terms.is_empty() || self.token == Token::Comma {
            self.advance()?;
            terms.push(self.term(Binding::Sum)?);
        }
        Ok(terms)
    }

    /// Events joined by `or`, or more tightly by `and`.
    fn joined(&mut self, phrase: Phrase) -> Result<Tree, Fault> {
        let (start, word) = (self.span.start, if phrase == Phrase::Or { "or" } else { "and" });
        let part = |parser: &mut Self| {
            if phrase == Phrase::Or { parser.joined(Phrase::And) } else { parser.nested(Self::simple) }
        };
        let mut event = part(self)?;
        while self.token == Token::Name(word) {
            self.advance()?;
            let next = part(self)?;
            event = self.phrase(phrase, vec![event, next], start)?;
        }
        Ok(event)
    }

    /// A negation, an event in brackets, or a chain of relations. A bare term is left for the reader of the sorts.
    fn simple(&mut self) -> Result<Tree, Fault> {
        let (start, opening) = (self.span.start, self.span.clone());
        let is_relation = |token: Token| matches!(token, Token::Sign(_) | Token::Unequal);
        match self.token {
            Token::Name("not") => {
                self.advance()?;
                let inner = self.nested(Self::simple)?;
                return self.phrase(Phrase::Not, vec![inner], start);
            }
            Token::Open(close) if self.holds(is_relation, true) => {
                self.advance()?;
                let inner = self.joined(Phrase::Or)?;
                return self.close(close, &opening).map(|()| inner);
            }
            _ => {}
        }
        let (mut left, mut chain) = (self.term(Binding::Sum)?, None);
        while is_relation(self.token) {
            let phrase = if let Token::Sign(sign) = self.token { Phrase::Compare(sign) } else { Phrase::Unequal };
            self.advance()?;
            let (before, right) = (self.size, self.term(Binding::Sum)?);
            // The middle of a chain stands twice.
            self.size += if is_relation(self.token) { self.size - before } else { 0 };
            let link = self.phrase(phrase, vec![left, right.clone()], start)?;
            chain = Some(if let Some(earlier) = chain {
                self.phrase(Phrase::And, vec![earlier, link], start)?
            } else {
                link
            });
            left = right;
        }
        Ok(chain.unwrap_or(left))
    }
}
