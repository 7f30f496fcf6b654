//! Lemma 9: Bennett's inequality.

use itertools::Itertools;

use super::level::{PRINTED, tighter};
use crate::checks::prelude::*;
use crate::stats::tails::Binomial;
use crate::theorems::gao::inequalities::decay;

pub fn claim() -> Claim {
    Claim::new("gao/lemma-9", "Bennett's inequality")
        .at("Appendix B.1, Lemma 9")
        .method(
            r"The paper recalls this classical inequality. Each variable takes two values. The first has up to a million
              independent copies, whose sum is binomial, and the others are enumerated. $W$ is the sum of the second
              moments, and $b$ the least nonnegative upper bound, since the bound grows with both. So $b = 0$, the case
              that the paper uses, is among them.",
        )
        .statement(
            "inequality",
            r"Let $X_i \le b$ be independent, with $b \ge 0$ and $\sum_i E X_i^2 \le W$. For $\varepsilon \ge 0$,
              $\sum_i (X_i - E X_i) \ge \varepsilon$ has probability at most
              $\exp(-\frac{\varepsilon^2}{2W} \psi(b\varepsilon/W))$, where $\psi(u) = 2((1 + u)\ln(1 + u) - u)/u^2$ and
              $\psi(0) = 1$.",
            bennett(PRINTED),
        )
        .mutant("0.9 W", bennett(tighter()))
}

/// The variable that is `low + rise` with probability `chance`, and `low` otherwise.
struct Variable {
    low: Ratio,
    rise: Ratio,
    chance: Ratio,
}

impl Variable {
    fn draw(case: &mut Case) -> Outcome<Variable> {
        let (low, rise) = (case.number("low", "[-2, 2]")?, case.number("rise", "(0, 2]")?);
        Ok(Variable { low, rise, chance: case.number("chance", "(0, 1)")? })
    }

    fn high(&self) -> Ratio {
        &self.low + &self.rise
    }

    fn second_moment(&self) -> Ratio {
        &self.chance * self.high().pow(2) + (1 - &self.chance) * self.low.pow(2)
    }

    /// The two values less the mean, each with its probability.
    fn centered(&self) -> [(Ratio, Ratio); 2] {
        let miss = 1 - &self.chance;
        [(&self.rise * &miss, self.chance.clone()), (-&self.rise * &self.chance, miss)]
    }
}

fn bennett(factor: Ratio) -> ForAll {
    for_all(move |case| {
        let (first, most) = (case.group("X", Variable::draw)?, case.choice("copies up to", &[10, 1_000_000])?);
        let (copies, others) = (case.integer("copies", 1..=most)?, case.list("others", 0..=2, Variable::draw)?);
        let moments =
            Ratio::integer(copies) * first.second_moment() + others.iter().map(Variable::second_moment).sum::<Ratio>();
        let top = others.iter().chain([&first]).map(Variable::high).fold(Ratio::ZERO, Ratio::max);
        let deviation =
            case.number("epsilon", Range::closed(0, (16 * Real::from(&moments).sqrt()).ceil().upper().clone()))?;

        let moments = &factor * moments;
        case.show("b", &top);
        case.show("W", &moments);
        let u = top * &deviation / &moments;
        let psi = if u.is_zero() { Real::ONE } else { 2 * (Real::from(1 + &u).ln() * (1 + &u) - &u) / u.pow(2) };
        let bound = decay(psi * deviation.pow(2) / (2 * moments));
        Ok(probability_at_most(at_or_above(&first, copies, &others, &deviation), bound)
            .named("the tail probability", "exp(−ε² ψ(bε/W)/(2W))"))
    })
    .starting_from(json!({
        "X": { "low": 0, "rise": 1, "chance": "1/100" }, "copies up to": 1_000_000, "copies": 1_000_000,
        "others": [], "epsilon": 1500,
    }))
}

/// The probability that the centered sum is at least `deviation`.
fn at_or_above(first: &Variable, copies: usize, others: &[Variable], deviation: &Ratio) -> Real {
    let count = Binomial::new(copies, first.chance.clone());
    let given = |outcome: Vec<(Ratio, Ratio)>| {
        let left = deviation - outcome.iter().map(|(value, _)| value).sum::<Ratio>();
        let needed = (left / &first.rise + Ratio::integer(copies) * &first.chance).ceil();
        count.above(&(needed - 1).into()) * outcome.iter().map(|(_, probability)| probability).product::<Ratio>()
    };
    others.iter().map(Variable::centered).multi_cartesian_product().map(given).sum()
}
