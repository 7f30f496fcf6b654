//! A claim in a paper's notation, so that a slip in copying shows beside the paper.

use itertools::Itertools;

use super::assertion::{Assertion, Symbol};
use super::terms::Binder;
use crate::expr::syntax::{Comparison, Form, Operator, Phrase, Sign, Syntax};
use crate::expr::{Builtin, Unary};

const GREEK: &str = "alpha beta gamma delta epsilon zeta eta theta kappa lambda mu nu xi pi rho sigma tau phi chi psi \
                     omega Gamma Delta Theta Lambda Xi Sigma Phi Psi Omega";

/// How tightly a term holds together, loosest first. A binder reaches as far to the right as it can.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Binding {
    Binder,
    Sum,
    Product,
    Power,
    Atom,
}

/// A name, with what follows its first underscore, or its final digits, as a subscript.
fn name(written: &str) -> String {
    let word = |word: &str| {
        let word: String = word.chars().map(|letter| if letter.is_alphanumeric() { letter } else { '.' }).collect();
        match word.as_str() {
            "lam" => r"\lambda".to_owned(),
            "eps" => r"\varepsilon".to_owned(),
            _ if GREEK.split_whitespace().contains(&word.as_str()) => format!(r"\{word}"),
            _ if word.chars().count() == 1 || word.chars().all(|letter| letter.is_ascii_digit()) => word,
            _ => format!(r"\text{{{word}}}"),
        }
    };
    let stem = written.trim_end_matches(|letter: char| letter.is_ascii_digit());
    match written.split_once('_').unwrap_or((stem, &written[stem.len()..])) {
        (stem, index) if !stem.is_empty() && !index.is_empty() => format!("{}_{{{}}}", word(stem), word(index)),
        _ => word(written),
    }
}

fn sign(sign: Sign) -> &'static str {
    match sign {
        Sign::Less => "<",
        Sign::AtMost => r"\le",
        Sign::Equal => "=",
        Sign::AtLeast => r"\ge",
        Sign::Greater => ">",
    }
}

impl Assertion {
    /// A relation, the hypotheses and the definitions that they use, each in LaTeX after a word that introduces it.
    pub(super) fn formulas(&self, claimed: &Comparison) -> Vec<(&'static str, String)> {
        let relation = |relation: &Comparison| {
            format!("{} {} {}", self.latex(&relation.left), sign(relation.sign), self.latex(&relation.right))
        };
        let used = self.reach(self.hypotheses.iter().chain([claimed]).flat_map(|all| [&all.left, &all.right]));
        let definitions = self.definitions.iter().enumerate().filter(|(at, _)| used.contains(&Symbol::Definition(*at)));
        let hypotheses = self.hypotheses.iter().map(|hypothesis| ("if", relation(hypothesis)));
        [("", relation(claimed))]
            .into_iter()
            .chain(hypotheses)
            .chain(
                definitions.map(|(_, entry)| ("where", format!("{} = {}", name(&entry.name), self.latex(&entry.term)))),
            )
            .collect()
    }

    fn latex(&self, term: &Syntax) -> String {
        self.bound_as(term, Binding::Binder)
    }

    /// A term, in brackets unless it holds together tightly enough.
    fn bound_as(&self, term: &Syntax, needed: Binding) -> String {
        let (binding, text) = match &term.form {
            Form::Number(_, digits) => match digits.to_lowercase().split_once('e') {
                Some((mantissa, power)) => (Binding::Product, format!(r"{mantissa} \cdot 10^{{{power}}}")),
                None => (Binding::Atom, digits.clone()),
            },
            Form::Name(written) if Syntax::names_infinity(written) => (Binding::Atom, r"\infty".to_owned()),
            Form::Name(written) => (Binding::Atom, name(written)),
            Form::Negation(inner) => (Binding::Sum, format!("-{}", self.bound_as(inner, Binding::Product))),
            Form::Operation(operator, pair) => self.operation(*operator, &pair[0], &pair[1]),
            Form::Call(called, arguments) => self.call(term, called, arguments),
            Form::Phrase(phrase, parts) => self.phrase(*phrase, parts),
        };
        if binding < needed { format!(r"\left({text}\right)") } else { text }
    }

    fn operation(&self, operator: Operator, left: &Syntax, right: &Syntax) -> (Binding, String) {
        let between = |own, symbol, needed| {
            (own, format!("{} {symbol} {}", self.bound_as(left, own), self.bound_as(right, needed)))
        };
        match operator {
            Operator::Plus => between(Binding::Sum, "+", Binding::Product),
            Operator::Minus => between(Binding::Sum, "-", Binding::Product),
            Operator::Times => between(Binding::Product, r"\cdot", Binding::Product),
            Operator::Over => (Binding::Power, format!(r"\frac{{{}}}{{{}}}", self.latex(left), self.latex(right))),
            Operator::Power => {
                (Binding::Power, format!("{{{}}}^{{{}}}", self.bound_as(left, Binding::Atom), self.latex(right)))
            }
        }
    }

    fn phrase(&self, phrase: Phrase, parts: &[Syntax]) -> (Binding, String) {
        let is_joined = matches!(phrase, Phrase::And | Phrase::Or | Phrase::Not);
        let needed = if is_joined { Binding::Sum } else { Binding::Binder };
        let parts = parts.iter().map(|part| self.bound_as(part, needed)).collect_vec();
        let text = match phrase {
            Phrase::Compare(written) => parts.join(&format!(" {} ", sign(written))),
            Phrase::Unequal => parts.join(r" \ne "),
            Phrase::And => parts.join(r" \wedge "),
            Phrase::Or => parts.join(r" \vee "),
            Phrase::Not => format!(r"\neg \left({}\right)", parts[0]),
            Phrase::In => parts.join(r" \in "),
            Phrase::Tends => parts.join(r" \to "),
            Phrase::Interval(closed) => {
                let (open, close) = (if closed[0] { '[' } else { '(' }, if closed[1] { ']' } else { ')' });
                format!(r"\left{open}{}\right{close}", parts.join(", "))
            }
            Phrase::Whole => format!(r"\{{{}\}}", parts.join(r", \dots, ")),
            Phrase::Set => format!(r"\{{{}\}}", parts.join(", ")),
            Phrase::Vectors => format!("{{{}}}^{{{}}}", parts[0], parts[1]),
            Phrase::Simplex => format!(r"\Delta_{{{}}}", parts[0]),
            Phrase::Ball => format!(r"\{{W_{{{}}}(\cdot, {}) \le {}\}}", parts[2], parts[0], parts[1]),
        };
        (if matches!(phrase, Phrase::And | Phrase::Or) { Binding::Binder } else { Binding::Atom }, text)
    }

    fn call(&self, call: &Syntax, called: &str, arguments: &[Syntax]) -> (Binding, String) {
        let parts = arguments.iter().map(|argument| self.latex(argument)).collect_vec();
        let is_entry = self.symbol_of(call).is_some_and(|symbol| self.names_a_vector(symbol));
        let over = |operator: &str| {
            let is_sum = matches!(arguments[1].form, Form::Operation(Operator::Plus | Operator::Minus, _));
            let body = if is_sum { format!(r"\left\{{{}\right\}}", parts[1]) } else { parts[1].clone() };
            (Binding::Binder, format!(r"{operator}_{{{}}} {body}", parts[0]))
        };
        let text = match (Builtin::named(called), self.binder(call), &parts[..]) {
            (Some(Builtin::Sqrt), _, [u]) => format!(r"\sqrt{{{u}}}"),
            (Some(Builtin::Unary(Unary::Abs)), _, [u]) => format!(r"\left|{u}\right|"),
            (Some(Builtin::Relu), _, [u]) => format!(r"\left({u}\right)_+"),
            (_, Some(Binder::Infimum), _) => return over(r"\inf"),
            (_, Some(Binder::Supremum), _) => return over(r"\sup"),
            (_, Some(Binder::Sum), _) => return over(r"\sum"),
            (_, Some(Binder::Limit), _) => return over(r"\lim"),
            (_, Some(Binder::Argmin), _) => return over(r"\operatorname{argmin}"),
            (_, Some(Binder::Argmax), _) => return over(r"\operatorname{argmax}"),
            (_, Some(Binder::Worst), [f, law, radius, order]) => {
                let own = if self.symbol("Q").is_some() { "Q'" } else { "Q" };
                let ball = format!(r"W_{{{order}}}({own}, {law}) \le {radius}");
                return (Binding::Binder, format!(r"\sup_{{{ball}}} \mathbb{{E}}_{{{own}}}\left[{f}\right]"));
            }
            (_, Some(Binder::Mean), [f, law]) => format!(r"\mathbb{{E}}_{{{law}}}\left[{f}\right]"),
            (_, Some(Binder::Variance), [f, law]) => format!(r"\operatorname{{Var}}_{{{law}}}\left[{f}\right]"),
            (_, Some(Binder::Expectation), [term]) => format!(r"\mathbb{{E}}\left[{term}\right]"),
            (_, Some(Binder::Probability), [event]) => format!(r"\mathbb{{P}}\left[{event}\right]"),
            (_, Some(Binder::Probability), [event, law]) => format!(r"\mathbb{{P}}_{{{law}}}\left[{event}\right]"),
            (_, Some(Binder::Indicator), [event]) => format!(r"\mathbf{{1}}\left\{{{event}\right\}}"),
            (_, Some(Binder::Wasserstein), [first, second, order]) => {
                format!(r"W_{{{order}}}\left({first}, {second}\right)")
            }
            (_, Some(Binder::Lipschitz), [f]) => format!(r"\left\|{f}\right\|_{{\text{{Lip}}}}"),
            (_, Some(Binder::GradientNorm), _) => {
                format!(r"\left\|\nabla {}\right\|_*", self.bound_as(&arguments[0], Binding::Atom))
            }
            (_, Some(Binder::Dot), [a, b]) => format!(r"\left\langle {a}, {b}\right\rangle"),
            (_, Some(Binder::Norm), [v]) => format!(r"\left\|{v}\right\|"),
            (_, Some(Binder::Norm), [v, order]) => format!(r"\left\|{v}\right\|_{{{order}}}"),
            (_, Some(Binder::DualNorm), [v]) => format!(r"\left\|{v}\right\|_*"),
            (_, Some(Binder::Size), [class]) => format!(r"\left|{class}\right|"),
            (_, _, [index]) if is_entry => format!("{{{}}}_{{{index}}}", name(called)),
            _ => format!(r"{}\left({}\right)", name(called), parts.join(", ")),
        };
        (Binding::Atom, text)
    }
}
