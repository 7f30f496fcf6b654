//! Lemma A.10: the claim file, and one class that is too large for it to enumerate.

use serde_json::{Map, Value};

use super::constants::MEAN_OF_SIGNS;
use crate::checks::prelude::*;
use crate::stats::rademacher;
use crate::theorems::stated::stated;

const HALVES: &str = r"$X$ is uniform on two halves of $N \ge 2n$ points each. A member of the class is $a$ on one half
    and $-a$ on the other, but $\pm 1$ on $n$ points of each. So $B = 1$ and $\sigma^2 = a^2 + (1 - a^2) n/N$. Some
    member is $\pm 1$ on the whole sample, so $\Sigma^2 = 1$. If a share $q$ of the draws falls in the first half, then
    $Z = (1 - a)/2 + (1 + a) |q - 1/2|$, so $EZ = (1 - a + (1 + a) \mu_n)/2$.";

pub fn claim() -> Claim {
    let any_level = |constant| {
        for_all(move |case| {
            let level = case.number("a", "[0, 1]")?;
            on_halves(case, &level, constant)
        })
        .starting_from(json!({ "a": "1/2", "n": 100, "N": 10_000 }))
        .starting_from(json!({ "a": 1, "n": 400, "N": 800 }))
    };
    stated("liu/lemma-a.10", include_str!("lemma-a.10.toml"))
        .formerly("variance, one-sided", "variance, one-sided", on_five_points)
        .statement(
            "variance, two-sided",
            r"Let every $f$ in a countable class have $|f| \le B$, and let $\Sigma^2 = \sup_f \frac1n \sum_i f(X_i)^2$
              and $\sigma^2 = \sup_f E f^2$. Then $E\Sigma^2 \le \sigma^2 + 2B\, EZ$ for
              $Z = \sup_f |\frac1n \sum_i f(X_i)|$.",
            for_all(|case| on_halves(case, &ratio(1, 2), 20)).starting_from(json!({ "n": 100, "N": 10_000 })),
        )
        .finding(
            Weight::Constant,
            r#"Symmetrization, contraction and desymmetrization give the factor 8, not 2. The paper restates
               this lemma from Wainwright's "High-Dimensional Statistics", which we did not check."#,
            "Only unnamed constants change in Lemmas A.12 and A.13, so the rates are unaffected.",
        )
        .titled("The factor 2 in a quoted variance bound is too small")
        .example(
            r"Let $X$ be uniform on two halves of 10,000 points each, and $n = 100$. A member of the class is $1/2$ on
              the first half and $-1/2$ on the second, but twice that on any 100 points of each. Then $B = 1$ and
              $\sigma^2 = 0.2575$, and $\Sigma^2 = 1$ on every sample. If a share $q$ of the draws falls in the first
              half, $Z = 1/4 + 3 |q - 1/2|/2$, so $EZ < 0.31$ and the bound is below $0.88$.",
        )
        .repair(
            "variance, constant 8 on the halves",
            r"With absolute values in $Z$ and a centered class, $E\Sigma^2 \le \sigma^2 + 8B\, EZ$, here on the classes
              that break the constant 2.",
            any_level(80),
        )
        .mutant("constant 2.3", any_level(23))
}

/// `σ²` and `EZ` for the class of [`HALVES`], whose `B` and `Σ²` are 1.
pub fn halves(size: usize, points: usize, level: &Ratio) -> (Ratio, Real) {
    let variance = level.pow(2) + (1 - level.pow(2)) * ratio(size as i64, points as i64);
    (variance, (1 - level + (1 + level) * rademacher::of_two_signs(size)) / 2)
}

/// The two-sided bound, with a constant of so many tenths.
fn on_halves(case: &mut Case, level: &Ratio, tenths: i64) -> Outcome<Comparison> {
    let size = case.integer("n", 1..=400)?;
    let (variance, supremum) = halves(size, case.integer("N", 2 * size..=100_000)?, level);
    case.closed_form(MEAN_OF_SIGNS);
    case.closed_form(HALVES);
    case.show("a, σ² and EZ", format_args!("{level}, {variance} and {supremum}"));
    let name = format!("{} B EZ", ratio(tenths, 10));
    let bound = case.term("σ²", variance) + case.term(&name, ratio(tenths, 10) * supremum);
    Ok(at_most(1, bound).named("EΣ²", format!("σ² + {name}")))
}

/// Format 1 lists each member's values, and the weights, point by point.
fn on_five_points(old: &Value) -> Option<Value> {
    let member = |old: &Value| {
        let at = |point: usize| (format!("at {}", point + 1), old["f"].get(point).cloned().unwrap_or(json!("0")));
        json!({ "member": (0..5).map(at).collect::<Map<_, _>>() })
    };
    let atom = |(weight, point): (&Value, usize)| json!({ "x": point.to_string(), "weight": weight });
    let class: Vec<Value> = old["class"].as_array()?.iter().map(member).collect();
    let law: Vec<Value> = old["weights"].as_array()?.iter().zip(1..).map(atom).collect();
    Some(json!({ "F": class, "P": law, "n": old["n"] }))
}
