//! Lemma 2: at order 2 the regularizer is a gradient-norm penalty, to within ħρ².

use serde_json::Value;

use crate::checks::prelude::*;
use crate::number::Extended;
use crate::theorems::families::tables::Table;
use crate::theorems::gao::disconnected;
use crate::theorems::stated::stated_within;

const TWO_INTERVALS: &str = r"The loss is constant on each of the two intervals, so its gradient is 0: the penalty
    vanishes, and every $\hbar > 0$ is valid. The regularizer on $\mathcal{Z}$ is at least that on the two points 0 and
    1, which is certified.";

pub fn claim() -> Claim {
    let claim = stated_within("gao/lemma-2", include_str!("lemma-2.toml"), 300_000)
        .formerly("expansion", "expansion", from_format_1)
        .remark(
            "upper half on any set",
            r"If the gradient is $\hbar$-Lipschitz on $\mathcal{Z}$, then $\mathcal{R}_{Q,2}(\rho; f) \le \rho
              \|\|\nabla f\|_*\|_{Q,2} + \hbar \rho^2$, here on $\mathcal{Z} = [-1, 0] \cup [1, 2]$.",
            across_a_gap(),
        );
    disconnected::explained(claim).example(
        r"Let $f$ be 0 on $[-1, 0]$ and 8 on $[1, 2]$, so that its gradient is 0 and $\hbar = 1$ will do, and let $Q$ be
          the point mass at 0. The radius $\rho = 1/2$ moves a quarter of the mass to 1, so the regularizer is at least
          2, against $\hbar \rho^2 = 1/4$.",
    )
}

/// An instance of format 1 in one coordinate.
fn from_format_1(old: &Value) -> Option<Value> {
    let atom = |atom: &Value| json!({ "x[1]": atom["z"][0], "weight": atom["weight"] });
    let atoms: Vec<Value> = old["Q"].as_array()?.iter().map(atom).collect();
    let (quadratic, least) = (&old["quadratic"], if old["excess of hbar"] == "1" { "1" } else { "1/1000000" });
    Some(json!({
        "the norm": old["norm"], "d": old["dimension"], "a": old["linear"], "q": [quadratic[0], quadratic[1], "0", "0"],
        "Q": atoms, "r": old["radius"], "least": least,
    }))
}

/// A loss that is 0 on [−1, 0] and `jump` on [1, 2] has gradient 0, so every positive `ħ` will do.
fn across_a_gap() -> ForAll {
    for_all(|case| {
        let (jump, hbar) = (case.number("jump", "[0, inf)")?, case.number("hbar", "(0, inf)")?);
        let radius = case.number("radius", "(0, inf)")?;
        let points = vec![vec![Ratio::ZERO], vec![Ratio::ONE]];
        let (sample, ground) = (Distribution::dirac(points[0].clone()), Ground::new(Norm::Max, Order::of(2, 1)));
        case.show("f", format_args!("0 on [−1, 0], and {jump} on [1, 2]"));
        case.show("the law Q", "the point mass at 0");
        case.show("ρ", &radius);
        case.closed_form(TWO_INTERVALS);
        let floor = Table { sample, points, losses: vec![Ratio::ZERO, jump], ground }.gain(case, &radius)?;
        let regularizer = Real::between(floor.lower().clone(), Extended::Infinity);
        Ok(at_most(regularizer, hbar * radius.pow(2)).named("R(ρ; f)", "ρ ‖∇f‖ + ħρ²"))
    })
    .starting_from(json!({ "jump": 8, "hbar": 1, "radius": "1/2" }))
}
