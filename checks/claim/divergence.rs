//! Refuting a bound with an unnamed constant, by a family on which the constant needed diverges.

use std::fmt;

use serde_json::{Value, json};

use crate::checks::case::comparison::{Comparison, at_most};
use crate::checks::case::property::{ForAll, for_all};
use crate::checks::case::source::Case;
use crate::checks::case::stop::Outcome;
use crate::number::{Ratio, Real};

/// The function `coefficient · t^exponent` of a family's parameter `t`.
#[derive(Clone, Debug)]
pub struct PowerLaw {
    /// A positive factor.
    pub coefficient: Ratio,
    /// The power of `t`.
    pub exponent: Ratio,
}

impl PowerLaw {
    /// The function `coefficient · t^exponent`.
    pub fn new(coefficient: impl Into<Ratio>, exponent: impl Into<Ratio>) -> PowerLaw {
        PowerLaw { coefficient: coefficient.into(), exponent: exponent.into() }
    }

    fn at(&self, t: &Ratio) -> Real {
        Real::from(t).pow(&self.exponent) * &self.coefficient
    }
}

/// In LaTeX.
impl fmt::Display for PowerLaw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({})\\, t^{{{}}}", self.coefficient, self.exponent)
    }
}

/// The statement `left ≲ right`, tested on a family with `left ≥ floor(t)` and `right ≤ ceiling(t)`.
///
/// `member` computes the two sides at a parameter `t ≥ 1`. The two power laws must be derived for
/// every `t`, in the claim's method; the replay proves them at three members, each at least four
/// times the last, and compares their exponents. If the floor's is the larger, no constant will do.
pub fn bounded_on_family(
    floor: PowerLaw,
    ceiling: PowerLaw,
    members: [i64; 3],
    member: impl Fn(&mut Case, &Ratio) -> Outcome<(Real, Real)> + Send + Sync + 'static,
) -> ForAll {
    let evaluate = move |case: &mut Case| -> Outcome<Comparison> {
        case.assume("the floor is positive", floor.coefficient.is_positive())?;
        case.closed_form(&format!(
            r"For every large $t$ the left side is at least ${floor}$ and the right side at most ${ceiling}$; the replay
            checks this at three values of $t$."
        ));
        let parameters = case.list("members", 3..=3, |case| {
            let t = case.number("t", "[1, 1e12]")?;
            let (left, right) = member(case, &t)?;
            case.assume("the left side is at least its power law", floor.at(&t).is_at_most(&left))?;
            case.assume("the right side is at most its power law", right.is_at_most(ceiling.at(&t)))?;
            case.show(&format!("at t = {t}"), format_args!("{left} against {right}"));
            Ok(t)
        })?;
        case.assume("the members are far apart", parameters.windows(2).all(|pair| 4 * &pair[0] <= pair[1]))?;
        Ok(at_most(&floor.exponent, &ceiling.exponent).named("the left side's power of t", "the right side's"))
    };
    let members: Vec<Value> = members.iter().map(|t| json!({ "t": t })).collect();
    for_all(evaluate).starting_from(json!({ "members": members })).instances(0)
}
