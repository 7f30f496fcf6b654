//! The operators and named functions of the language, in terms of the few that a [`Scalar`] has.

use super::scalar::huber_by_parts;
use super::syntax::{Operator, Syntax};
use super::{Binary, Fault, Scalar, Unary};
use crate::number::ratio;

/// A named function of the language.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Builtin {
    /// One that is a node of its own.
    Unary(Unary),
    /// `sqrt(u)`
    Sqrt,
    /// `relu(u)`
    Relu,
    /// `min(u, v, ...)`
    Min,
    /// `max(u, v, ...)`
    Max,
    /// `clamp(u, lower, upper)`
    Clamp,
    /// `huber(u, tau)`
    Huber,
    /// `pinball(u, rho)`
    Pinball,
}

const NAMES: [(&str, Builtin); 15] = [
    ("abs", Builtin::Unary(Unary::Abs)),
    ("min", Builtin::Min),
    ("max", Builtin::Max),
    ("sqrt", Builtin::Sqrt),
    ("exp", Builtin::Unary(Unary::Exp)),
    ("log", Builtin::Unary(Unary::Log)),
    ("ln", Builtin::Unary(Unary::Log)),
    ("sin", Builtin::Unary(Unary::Sin)),
    ("cos", Builtin::Unary(Unary::Cos)),
    ("tanh", Builtin::Unary(Unary::Tanh)),
    ("relu", Builtin::Relu),
    ("softplus", Builtin::Unary(Unary::Softplus)),
    ("clamp", Builtin::Clamp),
    ("huber", Builtin::Huber),
    ("pinball", Builtin::Pinball),
];

impl Builtin {
    /// The function of that name, in any letter case.
    pub fn named(name: &str) -> Option<Builtin> {
        NAMES.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, builtin)| *builtin)
    }

    /// Every name.
    pub fn names<'a>() -> impl Iterator<Item = &'a str> {
        NAMES.iter().map(|(name, _)| *name)
    }

    /// The name that is printed.
    pub fn name(self) -> &'static str {
        NAMES.iter().find(|(_, builtin)| *builtin == self).map_or("-", |(name, _)| name)
    }

    /// Checks that `call` has the right number of arguments.
    pub fn check_arguments(self, call: &Syntax) -> Result<(), Fault> {
        let given = call.children().len();
        let (fits, parameters) = match self {
            Builtin::Unary(_) | Builtin::Sqrt | Builtin::Relu => (given == 1, "u"),
            Builtin::Min | Builtin::Max => (given >= 2, "u, v, ..."),
            Builtin::Clamp => (given == 3, "u, lower, upper"),
            Builtin::Huber => (given == 2, "u, tau"),
            Builtin::Pinball => (given == 2, "u, rho"),
        };
        if fits { Ok(()) } else { Err(Fault::arguments(call, self.name(), parameters)) }
    }

    /// The value at the arguments.
    ///
    /// # Panics
    ///
    /// If there are too few; see [`check_arguments`](Self::check_arguments).
    pub fn apply<T: Scalar>(self, arguments: &[T]) -> T {
        let argument = |index: usize| arguments[index].clone();
        let chain = |op| arguments[1..].iter().fold(argument(0), |all, next| all.binary(op, next.clone()));
        let u = argument(0);
        match self {
            Builtin::Unary(op) => u.unary(op),
            Builtin::Sqrt => u.power(&ratio(1, 2)),
            Builtin::Relu => u.binary(Binary::Max, T::constant(&ratio(0, 1))),
            Builtin::Min => chain(Binary::Min),
            Builtin::Max => chain(Binary::Max),
            Builtin::Clamp => u.binary(Binary::Max, argument(1)).binary(Binary::Min, argument(2)),
            Builtin::Huber => huber(u, argument(1)),
            Builtin::Pinball => {
                let below = argument(1).binary(Binary::Sub, T::constant(&ratio(1, 1)));
                argument(1).binary(Binary::Mul, u.clone()).binary(Binary::Max, below.binary(Binary::Mul, u))
            }
        }
    }
}

fn huber<T: Scalar>(u: T, threshold: T) -> T {
    match threshold.rational() {
        // The logarithm of a negative threshold stands for a loss that is undefined.
        Some(value) if value.is_negative() => threshold.unary(Unary::Log),
        Some(value) => u.huber_loss(&value),
        None => huber_by_parts(u, threshold),
    }
}

impl Operator {
    /// The value at the operands. An exponent that is not a rational constant needs a positive base.
    pub fn apply<T: Scalar>(self, left: T, right: T) -> T {
        let op = match self {
            Operator::Plus => Binary::Add,
            Operator::Minus => Binary::Sub,
            Operator::Times => Binary::Mul,
            Operator::Over => Binary::Div,
            Operator::Power => {
                return match right.rational() {
                    Some(exponent) => left.power(&exponent),
                    None => right.binary(Binary::Mul, left.unary(Unary::Log)).unary(Unary::Exp),
                };
            }
        };
        left.binary(op, right)
    }
}

impl Fault {
    /// A call has the wrong number of arguments.
    pub fn arguments(call: &Syntax, name: &str, parameters: &str) -> Fault {
        let given = call.children().len();
        let plural = if given == 1 { "" } else { "s" };
        Fault::new(&call.span, format!("`{name}` cannot take {given} argument{plural}"))
            .hint(format!("write {name}({parameters})"))
    }
}
