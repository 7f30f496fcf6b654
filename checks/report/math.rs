//! The `$…$` LaTeX in a claim's prose, as MathML or as plain Unicode.

use std::sync::LazyLock;

use itertools::Itertools;
use math_core::{LatexToMathML, MathCoreConfig, MathDisplay};
use roxmltree::{Document, Node};

/// Marks a place in a flattened formula where a space may be needed.
const GAP: char = '\u{1}';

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
    static CONVERTER: LazyLock<LatexToMathML> = LazyLock::new(|| {
        LatexToMathML::new(MathCoreConfig::default(), Vec::new()).expect("there are no macros to parse")
    });
    let converted = CONVERTER.convert_with_local_state(latex, MathDisplay::Inline);
    // HTML knows these two entities, but XML does not.
    let spelled =
        |mathml: String| mathml.replace("&ApplyFunction;", "\u{2061}").replace("&InvisibleTimes;", "\u{2062}");
    converted.map(|result| spelled(result.mathml)).map_err(|error| format!("in `{latex}`: {error}"))
}

/// Prose with its formulas in plain Unicode; one that does not parse stays as it is written.
pub fn to_plain(prose: &str) -> String {
    let plain = |latex| Some(flatten(Document::parse(&to_mathml(latex).ok()?).ok()?.root_element()));
    let converted = spans(prose).map(|span| match span {
        Span::Text(text) => text.to_owned(),
        Span::Math(latex) => plain(latex).map_or_else(|| latex.to_owned(), |text| spaced(&text)),
    });
    converted.collect()
}

fn flatten(node: Node) -> String {
    let parts: Vec<String> = node.children().filter(Node::is_element).map(flatten).collect();
    let text = node.text().unwrap_or_default();
    match (node.tag_name().name(), parts.as_slice()) {
        ("mo", _) => operator(node, text),
        ("mi", []) if text.len() > 1 && text.is_ascii() => format!("{GAP}{text}{GAP}"),
        ("mi" | "mn" | "mtext", []) => text.replace('\u{fe00}', "").replace('\u{a0}', " "),
        ("mspace", _) if node.attribute("width").is_none_or(|width| width.starts_with(['0', '-'])) => String::new(),
        ("mspace", _) => " ".to_owned(),
        ("mfrac", [top, bottom]) => format!("{}/{}", grouped(top), grouped(bottom)),
        ("msqrt", _) => format!("√{}", grouped(&parts.concat())),
        ("mover", [base, accent]) if node.has_attribute("accent") => format!("{base}{}", combining(accent.trim())),
        ("munder", [base, accent]) if node.has_attribute("accentunder") => format!("{base}{accent}"),
        ("msub" | "munder", [base, low]) => scripted(base, &script('_', low)),
        ("msup" | "mover", [base, high]) => scripted(base, &script('^', high)),
        ("msubsup" | "munderover", [base, low, high]) => scripted(base, &(script('_', low) + &script('^', high))),
        _ => parts.concat(),
    }
}

/// Spaces relations and binary operators as a typesetter would.
fn operator(node: Node, symbol: &str) -> String {
    const SPACED: &str = "=<>≤≥≠≲≳≈≍∈⊂⊆→←↦⇒+−±∓×·⋅∨∧∘∪∩∼";
    let opens = |before: Node| before.has_tag_name("mo") && before.text().is_some_and(|text| !")]}|‖".contains(text));
    let unary = "−+±".contains(symbol) && node.prev_sibling_element().is_none_or(opens);
    match symbol {
        "," | ";" | ":" => format!("{symbol} "),
        "\u{2061}" | "\u{2062}" => String::new(),
        _ if symbol.len() > 1 && symbol.is_ascii() => format!("{GAP}{symbol}{GAP}"),
        _ if SPACED.contains(symbol) && !unary => format!(" {symbol} "),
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

/// Attaches scripts to a base. A name or a lettered script is kept apart from what follows.
fn scripted(base: &str, scripts: &str) -> String {
    let bare = base.trim_end_matches([' ', GAP]);
    let apart = bare.len() < base.len() || scripts.ends_with(|last: char| last.is_alphabetic() || last == '∞');
    bare.chars().chain(scripts.chars()).chain(apart.then_some(GAP)).collect()
}

fn script(mark: char, text: &str) -> String {
    let text = spaced(text).replace(' ', "");
    let digits = if mark == '^' { "⁰¹²³⁴⁵⁶⁷⁸⁹" } else { "₀₁₂₃₄₅₆₇₈₉" };
    let small: Option<String> = text.chars().map(|digit| digits.chars().nth(digit.to_digit(10)? as usize)).collect();
    match small {
        Some(small) => small,
        None if ["′", "″", "∗", "*"].contains(&text.as_str()) => text.replace('∗', "*"),
        None if text.chars().count() == 1 || text.chars().all(char::is_alphanumeric) => format!("{mark}{text}"),
        None => format!("{mark}{{{text}}}"),
    }
}

/// Puts parentheses around anything longer than one symbol or one number.
fn grouped(text: &str) -> String {
    let text = spaced(text);
    let single = text.chars().count() == 1 || text.chars().all(|digit| digit.is_ascii_digit());
    if single { text } else { format!("({text})") }
}

/// Turns each gap into a space where it parts two terms, and drops it beside a bracket or a slash.
fn spaced(text: &str) -> String {
    let pieces = text.split(GAP).filter(|piece| !piece.is_empty());
    let joined = pieces.fold(String::new(), |before, piece| {
        let touches = before.ends_with(['(', '[', '{', '⌈', '⌊', '/', '−'])
            || piece.starts_with(['(', ')', '[', ']', '}', '⌉', '⌋', '/', ',', ';']);
        before + if touches { "" } else { " " } + piece
    });
    joined.split_whitespace().join(" ")
}
