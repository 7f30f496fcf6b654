//! Example 2: linear prediction with a smooth loss, at order 2.

use super::experiment::{Prediction, experiment, with_mutants};
use super::labels::{self, Labels};
use super::populations::Regressions;
use crate::checks::prelude::*;
use crate::theorems::gao::localization::setting::{Constants, Guarantee};

pub fn claim() -> Claim {
    let start = || json!({ "w": "1/1000", "n": 400, "t": 10 });
    let claim = Claim::new("gao/example-2", "The stated radius covers linear prediction with a smooth loss")
        .method(
            r"The input is uniform on $[1 - w, 1 + w]$, the label is an independent fair $\pm 1$, $\ell(u) = u$ and
              $\theta = 1$, so that $B = L = \sigma = 1$; take $\hbar = 1$. The regularizer and the gradient penalty are
              both $\rho_n$, and the larger remainder is used, so a failure breaks both displays. Its chance lies between
              two binomial tails. The repair is sampled on 16 regressions with Gaussian data in three dimensions and a
              pseudo-Huber loss, whose true losses come from quadrature.",
        )
        .statement(
            "regression",
            r"Let $x$ satisfy $T_2(\tau)$, $\|\theta\| \le B$, and the loss be $\ell(\theta \cdot x - y)$ with $\ell'$
              bounded by $L$ and $\hbar$-Lipschitz. Let $n \ge 8 \sigma^2 t$ and
              $\rho_n = \sqrt{\tau t/n} (1 + \sigma \sqrt{2t/n})$, where $\sigma$ bounds
              $\sqrt{E \ell'^4}/E \ell'^2$. With probability at least $1 - 2 (n C_n)^d e^{-t}$, $C_n$ being the constant
              of Lemma 17, every $\theta$ has $E f - E_n f \le \rho_n V_n(f) + (\hbar B^2 \tau t + 2 + \rho_n)/n$, and
              $E f - E_n f \le R_{P_n,2}(\rho_n; f) + (2 \hbar B^2 \tau t + 2 + \rho_n)/n$.",
            random_labels().starting_from(start()),
        )
        .finding(
            Weight::Substantive,
            labels::CAUSE,
            r"With labels that move, the radius of order $n^{-1/2}$ survives on a finite class.",
        )
        .repair(
            "labels that move",
            r"Let $(x, y)$ satisfy $T_2(\tau)$ in the Euclidean norm, take gradients in both, and let the class have $N$
              members. With probability at least $1 - 2 N e^{-t}$ each has
              $E f - E_n f \le \rho_n V_n(f) + \hbar (1 + B^2) \tau t/n$, and the radius needed falls like $n^{-1/2}$.",
            experiment::<Regressions>(Prediction::Guarantee),
        );
    with_mutants::<Regressions>(claim)
        .statement(
            "classification",
            r"The same bounds for the loss $\ell(y \theta \cdot x)$ with $y = \pm 1$.",
            random_labels().starting_from(start()),
        )
        .finding(
            Weight::Substantive,
            r"The loss is a function of $y x$, which need not satisfy $T_2$ when $x$ does.",
            r"Assuming $T_2$ of $y x$ removes the labels from the problem.",
        )
        .uses("gao/corollary-3", &["gradient penalty", "robust loss"])
        .uses("gao/lemma-17", &["bound"])
}

/// The losses `x − y` and `y x` both take values 2 apart under the two labels at `x = 1`, and have slopes of size 1.
fn random_labels() -> ForAll {
    for_all(|case| {
        let labels = Labels::read(case)?;
        let constants = Constants::read(case, labels.size, &labels.tau, 1)?;
        let (n, level) = (constants.n(), &constants.level);
        case.assume("n ≥ 8σ²t", 8 * level <= n)?;
        let slope = constants.radius() * (1 + Real::from(2 * level / &n).sqrt());
        let remainder = (2 * &labels.tau * level + 2 + &slope) / &n;
        // C_n is 1 + √(E_n x²), which depends on the sample.
        let events = 2 * n * Real::between(2 - &labels.width, 2 + &labels.width);
        let failure = labels.failure(&2.into(), &Ratio::ONE, &(&slope + &remainder));
        Ok(Guarantee { slope, remainder, events }.against(case, level, failure))
    })
    .instances(100)
}
