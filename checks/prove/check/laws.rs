//! The facts about functions that a proof may cite. Each holds at all real a, b and c that meet its premises.

use std::sync::LazyLock;

use super::fact::Fact;
use super::read::{Reader, Value};
use super::term::Term;
use crate::expr::syntax::Comparison;

/// A name, the premises and the conclusion.
pub const LAWS: &[(&str, &[&str], &str)] = &[
    ("antisymmetry", &["a >= 0", "a <= 0"], "a == 0"),
    ("cancel, positive", &["a > 0", "a * b > 0"], "b > 0"),
    ("cancel, nonnegative", &["a > 0", "a * b >= 0"], "b >= 0"),
    ("max is above", &[], "max(a, b) >= a"),
    ("max is the larger", &["a >= b"], "max(a, b) == a"),
    ("min is below", &[], "min(a, b) <= a"),
    ("min is the smaller", &["a <= b"], "min(a, b) == a"),
    ("inverse of a positive", &["a > 0"], "a * (1/a) == 1"),
    ("inverse of a negative", &["a < 0"], "a * (1/a) == 1"),
    ("inverse of zero", &["a == 0"], "1/a == 0"),
    ("power of a positive", &["a > 0"], "a^b > 0"),
    ("power of a nonnegative", &["a >= 0"], "a^b >= 0"),
    ("power of zero", &["a == 0", "b > 0"], "a^b == 0"),
    ("power of a power", &["a >= 0", "b > 0", "c > 0"], "(a^b)^c == a^(b * c)"),
    ("power of a product", &["a >= 0", "b >= 0"], "(a * b)^c == a^c * b^c"),
    ("powers add", &["a > 0"], "a^b * a^c == a^(b + c)"),
    ("equal exponents", &["b == c"], "a^b == a^c"),
    ("power increases", &["a >= 0", "b >= a", "c > 0"], "b^c >= a^c"),
    ("power is convex", &["a >= 0", "b >= 1"], "a^b >= 1 + b * (a - 1)"),
    ("power is concave", &["a >= 0", "b >= 0", "b <= 1"], "a^b <= 1 + b * (a - 1)"),
    ("log of equals", &["a == b"], "log(a) == log(b)"),
    ("log increases", &["a > 0", "b >= a"], "log(b) >= log(a)"),
    ("log increases strictly", &["a > 0", "b > a"], "log(b) > log(a)"),
    ("log of a product", &["a > 0", "b > 0"], "log(a * b) == log(a) + log(b)"),
    ("log of a power", &["a > 0"], "log(a^b) == b * log(a)"),
    ("log of exp", &[], "log(exp(a)) == a"),
    ("log from above", &["a > 0"], "log(a) <= a - 1"),
    ("log from below", &["a > 0"], "a * log(a) >= a - 1"),
    ("log from above, order 2", &["a > 0"], "(4*a + 2) * log(a) <= (a - 1) * (a + 5)"),
    ("log from below, order 2", &["a > 0"], "a * (4 + 2*a) * log(a) >= (a - 1) * (1 + 5*a)"),
    ("log from above, beyond 1", &["a >= 1"], "2 * a * log(a) <= a^2 - 1"),
    ("log from below, beyond 1", &["a >= 1"], "(a + 1) * log(a) >= 2 * (a - 1)"),
    ("log from above, up to 1", &["a > 0", "a <= 1"], "(a + 1) * log(a) <= 2 * (a - 1)"),
    ("log from below, up to 1", &["a > 0", "a <= 1"], "2 * a * log(a) >= a^2 - 1"),
    ("log is concave", &["a > 0", "b > 0"], "b * (log(a) - log(b)) <= a - b"),
    ("exp and log", &["b > 0"], "exp(a) >= b * (1 + a - log(b))"),
    ("exp is convex", &[], "exp(a) >= exp(b) * (1 + a - b)"),
    ("exp is positive", &[], "exp(a) > 0"),
    ("exp increases", &["b >= a"], "exp(b) >= exp(a)"),
    ("exp of a sum", &[], "exp(a + b) == exp(a) * exp(b)"),
    ("exp from below", &[], "exp(a) >= 1 + a"),
    ("exp from above", &[], "exp(a) * (1 - a) <= 1"),
    ("exp from below, order 3", &[], "exp(a) >= 1 + a + a^2/2 + a^3/6"),
    ("exp from above, order 3", &[], "exp(a) * (1 - a + a^2/2 - a^3/6) <= 1"),
    ("sin and cos", &[], "sin(a)^2 + cos(a)^2 == 1"),
    ("sin is bounded", &[], "sin(a)^2 <= 1"),
    ("sin is slow", &[], "(sin(a) - sin(b))^2 <= (a - b)^2"),
    ("sin from above", &["a >= 0"], "sin(a) <= a"),
    ("sin from below", &["a >= 0"], "sin(a) >= a - a^3/6"),
    ("sin from below, up to 0", &["a <= 0"], "sin(a) >= a"),
    ("sin from above, up to 0", &["a <= 0"], "sin(a) <= a - a^3/6"),
    ("cos is bounded", &[], "cos(a)^2 <= 1"),
    ("cos is slow", &[], "(cos(a) - cos(b))^2 <= (a - b)^2"),
    ("cos from below", &[], "cos(a) >= 1 - a^2/2"),
    ("cos from above, order 4", &[], "cos(a) <= 1 - a^2/2 + a^4/24"),
    ("tanh is bounded", &[], "tanh(a)^2 < 1"),
    ("tanh increases", &["b >= a"], "tanh(b) >= tanh(a)"),
    ("tanh is slow", &["b >= a"], "tanh(b) - tanh(a) <= b - a"),
    ("tanh from below", &["a >= 0"], "tanh(a) >= a - a^3/3"),
    ("tanh from above, up to 0", &["a <= 0"], "tanh(a) <= a - a^3/3"),
];

static PARSED: LazyLock<Vec<Vec<Comparison>>> = LazyLock::new(|| {
    let relations = |(_, premises, conclusion): &(&str, &[&str], &str)| {
        let texts = premises.iter().chain([conclusion]);
        texts.flat_map(|text| Comparison::parse(text).expect("a law is well written")).collect()
    };
    LAWS.iter().map(relations).collect()
});

/// The premises of a law at some terms, and then its conclusion.
pub fn instance(name: &str, terms: &[Term]) -> Option<Vec<Fact>> {
    let law = &PARSED[LAWS.iter().position(|law| law.0 == name)?];
    let values = ["a", "b", "c"].iter().zip(terms).map(|(name, term)| (name.to_string(), Value::Finite(term.clone())));
    let mut reader = Reader::new(values);
    law.iter().map(|relation| Some(reader.sides(relation)?.fact())).collect()
}
