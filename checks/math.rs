//! The `$…$` LaTeX in a claim's prose, as MathML or as plain Unicode.

use std::sync::LazyLock;

use itertools::Itertools;
use math_core::{LatexToMathML, MathCoreConfig, MathDisplay};
use roxmltree::{Document, Node};

/// A stretch of prose.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Span<'a> {
    /// Plain text.
    Text(&'a str),
    /// The LaTeX between two dollar signs.
    Math(&'a str),
}

/// Splits prose at its dollar signs.
pub fn spans(prose: &str) -> impl Iterator<Item = Span<'_>> {
    prose.split('$').enumerate().map(|(index, span)| if index % 2 == 0 { Span::Text(span) } else { Span::Math(span) })
}

/// A formula as a MathML element, or why it does not parse.
pub fn to_mathml(latex: &str) -> Result<String, String> {
    static CONVERTER: LazyLock<LatexToMathML> =
        LazyLock::new(|| LatexToMathML::new(MathCoreConfig::default()).expect("there are no macros to parse"));
    let converted = CONVERTER.convert_with_local_state(latex, MathDisplay::Inline);
    converted.map(|result| result.mathml).map_err(|error| format!("in `{latex}`: {error}"))
}

/// Prose with its formulas in plain Unicode; one that does not parse stays as it is written.
pub fn to_plain(prose: &str) -> String {
    let plain = |latex| Some(flatten(Document::parse(&to_mathml(latex).ok()?).ok()?.root_element()));
    let converted = spans(prose).map(|span| match span {
        Span::Text(text) => text.to_owned(),
        Span::Math(latex) => plain(latex).map_or_else(|| latex.to_owned(), |text| text.split_whitespace().join(" ")),
    });
    converted.collect()
}

fn flatten(node: Node) -> String {
    let parts: Vec<String> = node.children().filter(Node::is_element).map(flatten).collect();
    let text = node.text().unwrap_or_default();
    match (node.tag_name().name(), parts.as_slice()) {
        ("mo", _) => operator(node, text),
        ("mi", []) if text.chars().count() > 1 && text.is_ascii() => format!(" {text} "),
        ("mi" | "mn" | "mtext", []) => text.replace('\u{fe00}', "").replace('\u{a0}', " "),
        ("mspace", _) => " ".to_owned(),
        ("mfrac", [top, bottom]) => format!("{}/{}", grouped(top), grouped(bottom)),
        ("msqrt", _) => format!("√{}", grouped(&parts.concat())),
        ("mover", [base, accent]) if node.has_attribute("accent") => format!("{base}{}", combining(accent.trim())),
        ("msub" | "munder", [base, low]) => scripted(base, &script('_', low)),
        ("msup" | "mover", [base, high]) => scripted(base, &script('^', high)),
        ("msubsup" | "munderover", [base, low, high]) => scripted(base, &(script('_', low) + &script('^', high))),
        _ => parts.concat().replace("( ", "(").replace(" (", if parts.len() == 2 { "(" } else { " (" }),
    }
}

/// Spaces relations and binary operators as a typesetter would.
fn operator(node: Node, symbol: &str) -> String {
    const SPACED: &str = "=<>≤≥≠≲≳≈≍∈⊂⊆→↦⇒+−±∓×·⋅∨∧∘∪∩∼";
    let opens = |before: Node| before.has_tag_name("mo") && before.text().is_some_and(|text| !")]}|‖".contains(text));
    let unary = "−+±".contains(symbol) && node.prev_sibling_element().is_none_or(opens);
    match symbol {
        "," | ";" | ":" => format!("{symbol} "),
        "\u{2061}" | "\u{2062}" => String::new(),
        _ if symbol.len() > 1 && symbol.is_ascii() || SPACED.contains(symbol) && !unary => format!(" {symbol} "),
        _ => symbol.to_owned(),
    }
}

fn combining(accent: &str) -> &str {
    match accent {
        "^" | "ˆ" => "\u{302}",
        "~" | "˜" => "\u{303}",
        "¯" | "‾" | "_" => "\u{304}",
        other => other,
    }
}

/// Attaches scripts to a base, keeping the space that follows a named operator.
fn scripted(base: &str, scripts: &str) -> String {
    let trimmed = base.trim_end();
    format!("{trimmed}{scripts}{}", &base[trimmed.len()..])
}

fn script(mark: char, text: &str) -> String {
    let text = text.split_whitespace().join("");
    let digits = if mark == '^' { "⁰¹²³⁴⁵⁶⁷⁸⁹" } else { "₀₁₂₃₄₅₆₇₈₉" };
    let small: Option<String> = text.chars().map(|digit| digits.chars().nth(digit.to_digit(10)? as usize)).collect();
    match small {
        Some(small) => small,
        None if ["′", "″", "∗", "*"].contains(&text.as_str()) => text.replace('∗', "*"),
        None if text.chars().all(char::is_alphanumeric) => format!("{mark}{text}"),
        None => format!("{mark}{{{text}}}"),
    }
}

/// Puts parentheses around anything longer than one symbol or one number.
fn grouped(text: &str) -> String {
    let text = text.trim();
    let single = text.chars().count() == 1 || text.chars().all(|digit| digit.is_ascii_digit());
    if single { text.to_owned() } else { format!("({text})") }
}
