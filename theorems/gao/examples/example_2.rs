//! Example 2: linear prediction with a smooth loss, at order 2.

use super::experiment::{Prediction, experiment, with_mutants};
use super::labels::{self, Labels};
use super::populations::Regressions;
use crate::checks::prelude::*;
use crate::theorems::gao::localization::guarantee::{Constants, Events, Guarantee, Penalty};

const REGRESSION: &str = r"Let the loss be $f = \ell(\theta \cdot x - y)$.";
const CLASSIFICATION: &str = r"Let the loss be $f = \ell(y \theta \cdot x)$ with $y = \pm 1$.";
const BOUNDS: &str = r"Let $x$ satisfy $T_2(\tau)$, $\|\theta\| \le B$, and let $\ell'$ be bounded by $L$ and
    $\hbar$-Lipschitz. Let $n \ge 8 \sigma^2 t$ and $\rho_n = \sqrt{\tau t/n} (1 + \sigma \sqrt{2t/n})$, where $\sigma$
    bounds $\sqrt{E \ell'^4}/E \ell'^2$. Put $C_n = \max(B L E_n \|x\|, B L E \|x\|, L + B \hbar \sqrt{E_n \|x\|^2})$,
    and let $V_n(f)$ be the root mean square of the gradient in $x$ on the sample. With probability at least
    $1 - 2 (n C_n)^d e^{-t}$, every $\theta$ has $E f - E_n f \le \rho_n V_n(f) + (\hbar B^2 \tau t + 2 + \rho_n)/n$,
    and $E f - E_n f \le R_{P_n,2}(\rho_n; f) + (2 \hbar B^2 \tau t + 2 + \rho_n)/n$.";

const UNIT_SLOPE: &str = r"With $\ell(u) = u$ and $\theta = 1$, the loss has a slope of size 1 in $x$. So $V_n(f) = 1$,
    $R_{P_n,2}(\rho; f) \le \rho$ and $\sigma = 1$, and $C_n = 1 + \sqrt{E_n x^2}$ lies within $w$ of 2. The larger of
    the two remainders is used, so a failure breaks both bounds.";

pub fn claim() -> Claim {
    let start = || json!({ "w": "1/1000", "n": 400, "t": 10 });
    let claim = Claim::new("gao/example-2", "The stated radius covers linear prediction with a smooth loss")
        .method(
            r"The input is uniform on $[1 - w, 1 + w]$, the label is an independent fair $\pm 1$, $\ell(u) = u$ and
              $\theta = 1$, so that $B = L = \sigma = 1$; take $\hbar = 1$. The regularizer and the gradient penalty are
              both $\rho_n$, and the larger remainder is used, so a failure breaks both displays. Its chance lies
              between two binomial tails. The repair is sampled on 16 regressions with Gaussian data in three dimensions
              and a pseudo-Huber loss, whose true losses come from quadrature.",
        )
        .statement("regression", &format!("{REGRESSION} {BOUNDS}"), random_labels("x − y").starting_from(start()))
        .finding(
            Weight::Substantive,
            labels::CAUSE,
            r"With labels that move, the radius of order $n^{-1/2}$ survives on a finite class.",
        )
        .repair(
            "labels that move",
            r"Let $(x, y)$ satisfy $T_2(\tau)$ in the Euclidean norm, take gradients in both, and let the class have $N$
              members. With probability at least $1 - 2 N e^{-t}$ each has
              $E f - E_n f \le \rho_n V_n(f) + \hbar (1 + B^2) \tau t/n$, and the radius needed falls like
              $n^{-1/2}$.",
            experiment::<Regressions>(Prediction::Guarantee),
        );
    with_mutants::<Regressions>(claim)
        .statement("classification", &format!("{CLASSIFICATION} {BOUNDS}"), random_labels("y x").starting_from(start()))
        .finding(
            Weight::Substantive,
            r"The loss is a function of $y x$, which need not satisfy $T_2$ when $x$ does.",
            r"Assuming $T_2$ of $y x$ removes the labels from the problem.",
        )
        .uses("gao/corollary-3", &["gradient penalty", "robust loss"])
        .uses("gao/lemma-17", &["bound"])
}

/// The losses `x − y` and `y x` both take values 2 apart under the two labels at `x = 1`, and have slopes of size 1.
fn random_labels(loss: &'static str) -> ForAll {
    for_all(move |case| {
        let labels = Labels::read(case)?;
        let constants = Constants::read(case, labels.size, &labels.tau, 1)?;
        let (n, level) = (constants.n(), &constants.level);
        case.require("n ≥ 8σ²t", at_most(8 * level, &n))?;
        case.show("the class", format_args!("the one loss {loss}, with d = θ = B = L = σ = ħ = 1"));
        case.closed_form(UNIT_SLOPE);
        let radius = constants.radius() * (1 + Real::from(2 * level / &n).sqrt());
        let guarantee = Guarantee {
            remainder: vec![
                ("2ħB²τt/n", (2 * &labels.tau * level / &n).into()),
                ("2/n", (2 / &n).into()),
                ("ρₙ/n", &radius / &n),
            ],
            slope: vec![("ρₙ", radius)],
            penalty: Penalty::Variation("Vₙ(f)"),
            events: Events {
                formula: "2(nCₙ)^d".to_owned(),
                count: 2 * n * Real::between(2 - &labels.width, 2 + &labels.width),
            },
        };
        let (radius, remainder) = guarantee.bound(case, &constants);
        Ok(guarantee.against(case, &constants, labels.failure(&Ratio::ONE, &(radius + remainder))))
    })
    .instances(100)
}
