//! Lemma A.9: the contraction inequality of Ledoux and Talagrand.

use crate::checks::prelude::*;
use crate::stats::rademacher;

pub fn claim() -> Claim {
    Claim::new("liu/lemma-a.9", "Contractions at most double a Rademacher supremum")
        .method(
            r"Up to four vectors of up to four entries, with every vector of signs enumerated. Each $\varphi_i$ has
              one slope on either side of 0, and $F(u)$ is $u$, $\max(u, 0)^2$ or $\max(u, 0)^3$.",
        )
        .statement(
            "contraction",
            r"For a convex increasing $F$ and 1-Lipschitz $\varphi_i$ with $\varphi_i(0) = 0$,
              $E F(\frac12 \sup_T |\sum_i \sigma_i \varphi_i(t_i)|) \le E F(\sup_T |\sum_i \sigma_i t_i|)$.",
            contraction(ratio(1, 2)),
        )
        .mutant("0.55 for 1/2", contraction(ratio(11, 20)))
}

fn contraction(factor: Ratio) -> ForAll {
    for_all(move |case| {
        let (power, size) = (case.integer("power", 1..=3)? as i64, case.integer("n", 1..=4)?);
        let vectors = case.list("T", 1..=4, |case| case.vector("t", size, "(-inf, inf)"))?;
        let slopes = case.list("phi", size..=size, |case| case.vector("slopes", 2, "[-1, 1]"))?;
        let contract = |(entry, slopes): (&Ratio, &Vec<Ratio>)| entry * &slopes[usize::from(entry.is_positive())];
        let images: Vec<Vec<Ratio>> =
            vectors.iter().map(|vector| vector.iter().zip(&slopes).map(contract).collect()).collect();
        let mean = |table: &[Vec<Ratio>], factor: &Ratio| {
            rademacher::over_signs(size, |signs| {
                let sizes = table
                    .iter()
                    .map(|row| row.iter().zip(signs).map(|(entry, sign)| entry * *sign).sum::<Ratio>().abs());
                (factor * Real::largest(sizes)).powi(power)
            })
        };
        Ok(at_most(mean(&images, &factor), mean(&vectors, &Ratio::ONE))
            .named("E F(½ sup |Σ σ_i φ_i(t_i)|)", "E F(sup |Σ σ_i t_i|)"))
    })
    .starting_from(json!({
        "n": 2, "T": [{ "t": [1, 1] }, { "t": [-1, -1] }], "phi": [{ "slopes": [1, 1] }, { "slopes": [-1, 1] }],
    }))
}
