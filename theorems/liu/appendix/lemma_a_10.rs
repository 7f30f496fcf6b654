//! Lemma A.10: Talagrand's inequality for the supremum of an empirical process, and a bound on its variance term.

use itertools::Itertools;
use serde_json::Value;

use super::classes::{MEAN_OF_SIGNS, Tabulated};
use crate::checks::prelude::*;
use crate::stats::rademacher;
use crate::stats::tails::{Multinomial, exceeds};

const CLASS: &str = r"Let every $f$ in a countable class have $|f| \le B$, and let
    $\Sigma^2 = \sup_f \frac1n \sum_i f(X_i)^2$ and $\sigma^2 = \sup_f E f^2$.";
const VARIANCE: &str = r"Then $E\Sigma^2 \le \sigma^2 + 2B\, EZ$";
const ONE_SIDED: &str = r"$Z = \sup_f \frac1n \sum_i f(X_i)$";
const TWO_SIDED: &str = r"$Z = \sup_f |\frac1n \sum_i f(X_i)|$";
const REPAIR: &str = r"With absolute values in $Z$ and a centered class, $E\Sigma^2 \le \sigma^2 + 8B\, EZ$";
const HALVES: &str = r"$X$ is uniform on two halves of $N \ge 2n$ points each. A member of the class is $1/2$ on one
    half and $-1/2$ on the other, but twice that on $n$ points of each. So $B = 1$ and $\sigma^2 = 1/4 + 3n/(4N)$.
    Some member is $\pm 1$ on the whole sample, so $\Sigma^2 = 1$. If a share $q$ of the draws falls in the first
    half, then $Z = 1/4 + 3 |q - 1/2|/2$, so $EZ = (1 + 3 \mu_n)/4$.";

pub fn claim() -> Claim {
    Claim::new("liu/lemma-a.10", "The supremum of an empirical process concentrates")
        .method(
            r"Finite classes on finite laws, with every sample enumerated. The lemma offers two definitions of $Z$,
              with and without absolute values, and asserts its conclusions of both. The classes of the variance
              bound are centered, which the lemma does not ask but its uses are. One class is too large to enumerate:
              $X$ is uniform on two halves of $N \ge 2n$ points, and a member is $1/2$ on one half and $-1/2$ on the
              other, but twice that on $n$ points of each. Then $\Sigma^2 = 1$, and if a share $q$ of the draws falls
              in the first half, $Z = 1/4 + \frac32 |q - 1/2|$.",
        )
        .statement(
            "tail",
            r"For a class bounded by $B$ and either $Z$,
              $P(Z \ge EZ + \delta) \le 2 \exp(-n\delta^2 / (8e\, E\Sigma^2 + 4B\delta))$.",
            tail(1),
        )
        .mutant("n² for n", tail(2))
        .statement("variance, one-sided", &format!("{CLASS} {VARIANCE} for {ONE_SIDED}."), variance(false, 2))
        .finding(
            Weight::EdgeCase,
            r"A function that is rarely very negative makes $\Sigma^2$ large, and a one-sided supremum does not see
              it.",
            "The paper applies the lemma only with absolute values.",
        )
        .statement("variance, two-sided", &format!("{CLASS} {VARIANCE} for {TWO_SIDED}."), halves(2))
        .finding(
            Weight::Constant,
            "The factor 2 is too small. Symmetrization, contraction and desymmetrization give 8.",
            "Only unnamed constants change in Lemmas A.12 and A.13, so the rates are unaffected.",
        )
        .repair("variance, constant 8", &format!("{REPAIR}."), variance(true, 8))
        .mutant("no term in Z", variance(true, 0))
        .repair(
            "variance, constant 8 on the halves",
            &format!("{REPAIR}, here on the class that breaks the constant 2."),
            halves(8),
        )
        .mutant("constant 2.3", halves(ratio(23, 10)))
}

/// The supremum `Z` and the supremum `Σ²`, on a sample with these counts.
fn suprema(members: &[Vec<Ratio>], counts: &[usize], two_sided: bool) -> (Real, Real) {
    let mean = |member: &Vec<Ratio>, power| {
        let sum: Ratio = member.iter().zip(counts).map(|(value, count)| value.pow(power) * *count as i64).sum();
        sum / counts.iter().sum::<usize>() as i64
    };
    let means = members.iter().map(|member| mean(member, 1)).map(|mean| if two_sided { mean.abs() } else { mean });
    (Real::largest(means), Real::largest(members.iter().map(|member| mean(member, 2))))
}

fn tail(power: i64) -> ForAll {
    for_all(move |case| {
        let (class, two_sided) = (Tabulated::read(case, 2)?, case.choice("two-sided", &[false, true])?);
        let (size, margin) = (case.integer("n", 1..=120)?, case.number("delta", "(0, 2]")?);
        case.spend(40 * size as u64);
        let law = Multinomial::new(size, &class.chances);
        let at = |counts: &[usize]| suprema(&class.members, counts, two_sided);
        let level = case.event_term("EZ", law.mean(|counts| at(counts).0)) + case.event_term("δ", &margin);
        let variance = law.mean(|counts| at(counts).1);
        let chance = law.probability(|counts| exceeds(&level, &at(counts).0).map(|short| !short));
        let exponent = Real::integer(size).powi(power) * margin.pow(2) / (8 * Real::ONE.exp() * variance + 4 * &margin);
        Ok(probability_at_most(chance, 2 * (-exponent).exp()).named("P(Z ≥ EZ + δ)", "2 exp(−nδ²/(8e EΣ² + 4Bδ))"))
    })
    .starting_from(json!({ "points": 2, "class": [{ "f": [1, -1] }], "n": 100, "delta": "1/5" }))
}

fn variance(two_sided: bool, constant: i64) -> ForAll {
    for_all(move |case| {
        let (class, size) = (Tabulated::read(case, 5)?, case.integer("n", 1..=3)?);
        let centered = |member: &Vec<Ratio>| {
            let mean: Ratio = member.iter().zip(&class.chances).map(|(value, chance)| value * chance).sum();
            member.iter().map(|value| value - &mean).collect::<Vec<_>>()
        };
        let members: Vec<_> = class.members.iter().map(centered).collect();
        let bound = Real::largest(members.iter().flatten().map(Ratio::abs));
        let variance = Real::largest(members.iter().map(|member| class.second_moment(member)));
        let law = Multinomial::new(size, &class.chances);
        let at = |counts: &[usize]| suprema(&members, counts, two_sided);
        let supremum = law.mean(|counts| at(counts).0);
        let rows =
            members.iter().format_with(", ", |member, show| show(&format_args!("({})", member.iter().format(", "))));
        case.show("the centered class, by its values on the points", rows);
        Ok(variance_bound(case, law.mean(|counts| at(counts).1), &constant.into(), [bound, variance, supremum]))
    })
    .starting_from(negative_indicators())
}

/// The claim `EΣ² ≤ σ² + constant · B · EZ`, given `B`, `σ²` and `EZ`.
fn variance_bound(case: &mut Case, left: Real, constant: &Ratio, [bound, variance, supremum]: [Real; 3]) -> Comparison {
    case.show("B, σ² and EZ", format_args!("{bound}, {variance} and {supremum}"));
    let name = format!("{constant} B EZ");
    let right = case.term("σ²", variance) + case.term(&name, constant * bound * supremum);
    at_most(left, right).named("EΣ²", format!("σ² + {name}"))
}

/// The two-sided bound on the class of [`HALVES`].
fn halves(constant: impl Into<Ratio>) -> ForAll {
    let constant = constant.into();
    for_all(move |case| {
        let size = case.integer("n", 1..=400)?;
        let points = case.integer("N", 2 * size..=100_000)?;
        let variance = ratio(1, 4) + ratio(3 * size as i64, 4 * points as i64);
        let supremum = ratio(1, 4) + ratio(3, 4) * rademacher::of_two_signs(size);
        case.closed_form(MEAN_OF_SIGNS);
        case.closed_form(HALVES);
        Ok(variance_bound(case, Real::ONE, &constant, [Real::ONE, variance.into(), supremum]))
    })
    .starting_from(json!({ "n": 100, "N": 10_000 }))
}

/// Minus the indicator of each of five equally likely points, and one draw.
fn negative_indicators() -> Value {
    let member = |at: usize| json!({ "f": (0..5).map(|point| -i64::from(point == at)).collect::<Vec<_>>() });
    json!({ "points": 5, "weights": [1, 1, 1, 1, 1], "class": (0..5).map(member).collect::<Vec<_>>(), "n": 1 })
}
