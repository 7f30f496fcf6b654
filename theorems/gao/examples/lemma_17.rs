//! Lemma 17: the covering number of a linear class with a smooth loss.

use serde_json::Value;

use crate::checks::prelude::*;
use crate::theorems::gao::laws::cube_t2;

pub fn claim() -> Claim {
    Claim::new("gao/lemma-17", "A linear class with a smooth loss has a cover of size (C/ε)^d")
        .method(
            r"The loss is $\ell(u) = L u$, the label is 0, and $x$ is uniform on $[-w, w]$ along the first axis. The
              distance between two members is then $L \max(m |\Delta\theta_1|, \|\Delta\theta\|)$, where $m$ is the larger
              mean of $|x|$, under the law or on the sample. The covering number is exact for $d = 1$; otherwise volume
              bounds it from below, and a grid from above.",
        )
        .statement(
            "bound",
            r"In the setting of Example 2, and in the norm of Corollary 3, the class has an $\epsilon$-cover of at most
              $(C/\epsilon)^d$ members, where
              $C = \max(B L E_n \|x\|, B L E \|x\|, L + B \hbar \sqrt{E_n \|x\|^2})$.",
            bound(|terms, radius| (&terms.values * radius).max(&terms.gradients), 0).starting_from(wide_ball()),
        )
        .finding(
            Weight::Constant,
            r"The last term of $C$ is a Lipschitz constant in $\theta$, and lacks the factor $B$ that the other two
              have. The constant of the volume argument is missing too.",
            r"The cover enters only through its logarithm, so the radius keeps its order.",
        )
        .repair(
            "volume bound",
            r"At most $(1 + 2 B C'/\epsilon)^d$ members, where
              $C' = \max(L E_n \|x\|, L E \|x\|, L + B \hbar \sqrt{E_n \|x\|^2})$.",
            bound(|terms, radius| 2 * radius * terms.values.max(&terms.gradients), 1).starting_from(wide_ball()),
        )
        .mutant("no factor B", bound(|terms, _| 2 * terms.values.max(&terms.gradients), 1).starting_from(wide_ball()))
}

fn wide_ball() -> Value {
    json!({ "d": 1, "w": "1/10", "sample": [{ "x": "1/10" }], "B": 10, "L": 1, "ħ": "1/100", "ε": "1/10" })
}

/// The Lipschitz constants in the parameter of a member's values, and of its gradient.
struct Terms {
    values: Real,
    gradients: Real,
}

/// The bound `(offset + constant/ε)^d`.
fn bound(constant: fn(&Terms, &Ratio) -> Real, offset: i64) -> ForAll {
    for_all(move |case| {
        let (dimension, width) = (case.integer("d", 1..=3)? as i64, case.number("w", "(0, 10]")?);
        cube_t2(case, &(2 * &width))?;
        let sample = case.list("sample", 1..=4, |case| case.number("x", Range::closed(-&width, &width)))?;
        let mut read = |name| case.number(name, "(0, 10]");
        let (radius, lipschitz, smoothness, accuracy) = (read("B")?, read("L")?, read("ħ")?, read("ε")?);
        let moment = |power| sample.iter().map(|x| x.abs().pow(power)).sum::<Ratio>() / sample.len() as i64;
        let mean_size = Real::from(moment(1).max(width / 2));

        let reach = Real::from(&radius * &lipschitz / &accuracy);
        let fewest = (&reach * mean_size.max(1)).max(reach.powi(dimension)).ceil();
        let diagonal = Real::from(dimension).sqrt();
        let grid = (&reach * mean_size.max(&diagonal)).ceil() * (&reach * diagonal).ceil().powi(dimension - 1);

        let gradients = &lipschitz + Real::from(moment(2)).sqrt() * &radius * smoothness;
        let constant = constant(&Terms { values: mean_size * lipschitz, gradients }, &radius);
        let bound = (offset + constant / accuracy).powi(dimension);
        Ok(at_most(fewest.hull(&grid), bound).named("the covering number", "its bound"))
    })
}
