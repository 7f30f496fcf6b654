//! Lemma 5: a square-exponential moment gives T₁.

use super::finite_space::{Tilt, law_on_line};
use super::level::{PRINTED, tighter};
use crate::checks::prelude::*;
use crate::theorems::gao::laws::FiniteLaw;

pub fn claim() -> Claim {
    Claim::new("gao/lemma-5", "A square-exponential moment gives T₁")
        .method(
            r"Finite laws on the line, with $W_1$ from the solver. The lemma leaves $C$ undefined; it is taken from
            Example 1. The infimum is bounded above by trying each center, and below by $2r^2$ whenever every center
            has mass above $1/e$ at distance $r$ or more.",
        )
        .statement(
            "transport inequality",
            r"$P$ satisfies $T_1(\tau)$, where $\tau$ is the infimum of $(2/b)(1 + \ln E_P\, e^{b\|z - c\|^2})$ over
            $b > 0$ and centers $c$ in $Z$.",
            transport(PRINTED),
        )
        .mutant("1.8/b", transport(tighter()))
        .reading(r"$Z$ is any subset of the space, as Section 2 has it")
        .statement(
            "constant, any space",
            r"$\tau \le (2/a)(1 + C)$, where $C = \ln E_P\, e^{a\|z\|^2}$.",
            constant(Centers::Space, PRINTED),
        )
        .finding(
            Weight::EdgeCase,
            r"The right side is the value at the center 0, which need not lie in $Z$.",
            r"Nothing else is affected: the center may be any point of the ambient space, so
            $T_1((2/a)(1 + C))$ holds all the same.",
        )
        .reading(r"$Z$ contains 0, or the center may lie outside it")
        .statement("constant", r"$\tau \le (2/a)(1 + C)$.", constant(Centers::WithOrigin, PRINTED))
        .mutant("1.8/a", constant(Centers::WithOrigin, tighter()))
}

#[derive(Clone, Copy, PartialEq)]
enum Centers {
    Space,
    WithOrigin,
}

fn value(law: &FiniteLaw, center: &Point, rate: &Ratio) -> Real {
    2 / rate * (1 + law.distribution.mean(|z| (law.distance(z, center).square() * rate).exp()).ln())
}

fn transport(factor: Ratio) -> ForAll {
    for_all(move |case| {
        let law = law_on_line(case, 4)?;
        let points = law.distribution.points();
        let center = &points[case.integer("center", 0..=points.len() - 1)?];
        let tau = value(&law, center, &case.number("b", "(0, 20]")?) * &factor;
        Tilt::draw(case, &law)?.obeys(case, Order::ONE, tau)
    })
    .starting_from(json!({
        "P": [{ "z": 0, "weight": 0 }, { "z": -1, "weight": 1 }, { "z": 1, "weight": 1 }],
        "center": 0, "b": 20, "density": [0, "99/100", "101/100"],
    }))
    .instances(120)
}

fn constant(centers: Centers, factor: Ratio) -> ForAll {
    let signs = |a: &str| json!({ "P": [{ "z": -1, "weight": 1 }, { "z": 1, "weight": 1 }], "a": a });
    for_all(move |case| {
        let (law, rate) = (law_on_line(case, 3)?, case.number("a", "(0, 20]")?);
        let origin = vec![Ratio::ZERO];
        let centers = law.distribution.points().iter().chain((centers == Centers::WithOrigin).then_some(&origin));
        let bound = value(&law, &origin, &rate) * &factor;
        let tried = Real::smallest(centers.clone().map(|center| value(&law, center, &rate)));
        // A value that was tried can confirm the bound, but only the floor can refute it.
        let floor = Real::smallest(centers.map(|center| floor(&law, center)));
        let infimum = if bound.is_below(&tried) { floor.hull(&tried) } else { tried };
        Ok(at_most(infimum, bound).named("the infimum", "its bound"))
    })
    .starting_from(signs("5/4"))
    .starting_from(signs("20"))
    .instances(60)
}

/// A lower bound on the value at a center for every `b`: mass `q ≥ 3/8 > 1/e` at distance `r` or more gives
/// `1 + ln E e^(b d²) ≥ 1 + ln q + b r² ≥ b r²`.
fn floor(law: &FiniteLaw, center: &Point) -> Real {
    let mass_beyond = |reach: &Real| law.distribution.mean(|z| i64::from(reach.is_at_most(law.distance(z, center))));
    let reaches = law.distribution.points().iter().map(|z| law.distance(z, center));
    2 * Real::largest(reaches.filter(|reach| Real::from(ratio(3, 8)).is_at_most(mass_beyond(reach)))).square()
}
