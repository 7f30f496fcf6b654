//! Gives a syntax tree its meaning as a function.

use super::syntax::{Form, Syntax};
use super::{Binary, Builtin, Expr, Fault, MAX_DEPTH, MAX_SIZE};
use crate::number::Ratio;

/// The meaning of the names and calls that the language leaves open.
pub trait Scope {
    /// Why a term has no meaning.
    type Error: From<Fault>;

    /// Whether a name is the scope's own. Such a name hides `pi` and `inf`.
    fn declares(&self, name: &str) -> bool;

    /// The meaning of a name other than `pi`.
    fn name(&mut self, name: &str, syntax: &Syntax) -> Result<Expr, Self::Error>;

    /// The meaning of a call that is not of a [`Builtin`].
    fn call(&mut self, name: &str, call: &Syntax) -> Result<Expr, Self::Error>;

    /// An equal and simpler form of a term that has just been built.
    fn simplify(&mut self, term: Expr) -> Expr {
        term
    }

    /// The meaning of a term.
    fn lower(&mut self, syntax: &Syntax) -> Result<Expr, Self::Error> {
        let term = match &syntax.form {
            Form::Number(value, _) => Expr::from(&**value),
            Form::Name(name) if Syntax::names_pi(name) && !self.declares(name) => Expr::pi(),
            Form::Name(name) => self.name(name, syntax)?,
            Form::Negation(inner) => -self.lower(inner)?,
            Form::Operation(operator, pair) => operator.apply(self.lower(&pair[0])?, self.lower(&pair[1])?),
            Form::Call(name, _) => match Builtin::named(name) {
                Some(known) => builtin(self, known, syntax)?,
                None => self.call(name, syntax)?,
            },
            Form::Phrase(..) => return Err(Fault::not_a_term(syntax).into()),
        };
        if term.is_within_limits() { Ok(self.simplify(term)) } else { Err(too_large(&term, syntax).into()) }
    }
}

fn builtin<S: Scope + ?Sized>(scope: &mut S, builtin: Builtin, call: &Syntax) -> Result<Expr, S::Error> {
    builtin.check_arguments(call)?;
    let arguments = call.children();
    match builtin {
        Builtin::Min | Builtin::Max => {
            let op = if builtin == Builtin::Min { Binary::Min } else { Binary::Max };
            let first = arguments.iter().position(|argument| ignored_by(scope, argument) != Some(op)).unwrap_or(0);
            let start = scope.lower(&arguments[first])?;
            bound(scope, start, op, &arguments[first + 1..])
        }
        Builtin::Clamp => {
            let start = scope.lower(&arguments[0])?;
            let raised = bound(scope, start, Binary::Max, &arguments[1..2])?;
            bound(scope, raised, Binary::Min, &arguments[2..])
        }
        Builtin::Huber if ignored_by(scope, &arguments[1]) == Some(Binary::Min) => {
            Ok(scope.lower(&arguments[0])?.square() / 2)
        }
        _ => {
            let terms: Vec<Expr> = arguments.iter().map(|argument| scope.lower(argument)).collect::<Result<_, _>>()?;
            if builtin == Builtin::Huber && terms[1].as_constant().is_some_and(Ratio::is_negative) {
                return Err(Fault::new(&arguments[1].span, "the threshold of `huber` cannot be negative").into());
            }
            Ok(builtin.apply(&terms))
        }
    }
}

/// Applies `min` or `max` with each bound that is not infinite.
fn bound<S: Scope + ?Sized>(scope: &mut S, mut term: Expr, op: Binary, bounds: &[Syntax]) -> Result<Expr, S::Error> {
    for bound in bounds {
        if ignored_by(scope, bound) != Some(op) {
            term = Expr::binary(op, &term, &scope.lower(bound)?);
        }
    }
    Ok(term)
}

/// The operation that ignores this term: `Min` for `inf`, and `Max` for `-inf`.
fn ignored_by<S: Scope + ?Sized>(scope: &S, syntax: &Syntax) -> Option<Binary> {
    match &syntax.form {
        Form::Name(name) if Syntax::names_infinity(name) && !scope.declares(name) => Some(Binary::Min),
        Form::Negation(inner) if ignored_by(scope, inner) == Some(Binary::Min) => Some(Binary::Max),
        _ => None,
    }
}

fn too_large(term: &Expr, syntax: &Syntax) -> Fault {
    let message = if term.0.size > MAX_SIZE || term.0.depth > MAX_DEPTH {
        format!("written out, this has more than {MAX_SIZE} terms, or {MAX_DEPTH} in a chain")
    } else {
        "this is too large to compute exactly".to_owned()
    };
    Fault::new(&syntax.span, message)
}

impl Fault {
    /// An event or a range stands where a term belongs.
    pub fn not_a_term(syntax: &Syntax) -> Fault {
        Fault::new(&syntax.span, "a term belongs here, and this is none")
            .hint("in a claim, `v in RANGE` goes first in inf, sup, sum, argmin or argmax")
    }

    /// A name has no meaning.
    pub fn unknown_name<'a>(syntax: &Syntax, name: &str, known: impl IntoIterator<Item = &'a str>) -> Fault {
        let fault = Fault::new(&syntax.span, format!("unknown name `{name}`"));
        match name {
            "e" => fault.hint("write exp(u) for e^u"),
            _ if Builtin::named(name).is_some() => fault.hint(format!("give it an argument, as in {name}(x)")),
            _ => fault.suggest(name, known),
        }
    }

    /// A call names no function; `is_value` if the name stands for something else.
    pub fn unknown_function<'a>(
        call: &Syntax,
        name: &str,
        is_value: bool,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Fault {
        if is_value {
            Fault::new(&call.head(), format!("`{name}` takes no arguments"))
                .hint(format!("a product needs `*`, as in {name} * (...)"))
        } else {
            Fault::new(&call.head(), format!("unknown function `{name}`")).suggest(name, known)
        }
    }
}
