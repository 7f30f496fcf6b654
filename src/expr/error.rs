//! Errors that point at a place in an expression.

use std::fmt;
use std::ops::Range;

/// What is wrong with an expression, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// The bytes of the text that are at fault.
    pub span: Range<usize>,
    /// The cause.
    pub message: String,
    /// The likely fix.
    pub hint: Option<String>,
}

impl Fault {
    /// A fault with no hint.
    pub fn new(span: &Range<usize>, message: impl Into<String>) -> Fault {
        Fault { span: span.clone(), message: message.into(), hint: None }
    }

    /// Adds the likely fix.
    pub fn hint(self, hint: impl Into<String>) -> Fault {
        Fault { hint: Some(hint.into()), ..self }
    }

    /// Hints at the known name that is nearest to a misspelled one, or else lists the known names.
    pub fn suggest<'a>(self, name: &str, known: impl IntoIterator<Item = &'a str>) -> Fault {
        const LISTED: usize = 30;
        let known: Vec<&str> = known.into_iter().collect();
        let typed: String = name.to_lowercase().chars().take(100).collect();
        let has_commas = known.iter().any(|other| other.contains(','));
        let list = |names: &[&str]| if has_commas { format!("\"{}\"", names.join("\", \"")) } else { names.join(", ") };
        let distance = |other: &str| strsim::damerau_levenshtein(&typed, &other.to_lowercase());
        match known.iter().min_by_key(|other| distance(other)) {
            Some(nearest) if distance(nearest) <= (typed.chars().count() + 1) / 3 => {
                self.hint(format!("did you mean `{nearest}`?"))
            }
            Some(_) if known.len() > LISTED => self.hint(format!("expected one of {}, …", list(&known[..LISTED]))),
            Some(_) => self.hint(format!("expected one of {}", list(&known))),
            None => self,
        }
    }

    /// Attaches the text that the span refers to.
    pub fn within(self, text: &str) -> ParseError {
        const CONTEXT: usize = 60;
        let in_line = |c: &char| !matches!(c, '\n' | '\r');
        let visible = |c: char| if c.is_control() { ' ' } else { c };
        let before = text.get(..self.span.start).unwrap_or(text);
        let mut lead: Vec<char> = before.chars().rev().take_while(in_line).take(CONTEXT).collect();
        lead.reverse();
        let rest: Vec<char> = text[before.len()..].chars().take_while(in_line).take(CONTEXT).collect();
        let marked = text.get(self.span.clone()).map_or(0, |part| part.chars().count());
        ParseError {
            line: before.matches('\n').count() + 1,
            column: before.chars().rev().take_while(in_line).count() + 1,
            marker: " ".repeat(lead.len()) + &"^".repeat(marked.min(rest.len()).max(1)),
            excerpt: lead.into_iter().chain(rest).map(visible).collect(),
            fault: Box::new(self),
        }
    }
}

/// A [`Fault`] with the text around it, ready to print.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseError {
    fault: Box<Fault>,
    line: usize,
    column: usize,
    excerpt: String,
    marker: String,
}

impl ParseError {
    /// The place, the cause and the hint.
    pub fn fault(&self) -> &Fault {
        &self.fault
    }
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ParseError { fault, line, column, excerpt, marker } = self;
        write!(f, "line {line}, column {column}: {}\n    {excerpt}\n    {marker}", fault.message)?;
        fault.hint.iter().try_for_each(|hint| write!(f, "\n  help: {hint}"))
    }
}

impl std::error::Error for ParseError {}
