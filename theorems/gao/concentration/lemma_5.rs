//! Lemma 5: a square-exponential moment gives T₁.

use super::finite_space::{Tilt, law_on_line};
use super::level::{PRINTED, tighter};
use crate::checks::prelude::*;
use crate::theorems::gao::laws::FiniteLaw;

const INFIMUM: &str =
    r"Let $\tau$ be the infimum of $(2/b)(1 + \ln E_P\, e^{b\|z - c\|^2})$ over $b > 0$ and centers $c$ in $Z$.";
const CONSTANT: &str = r"For $a > 0$, $\tau \le (2/a)(1 + C)$, where $C = \ln E_P\, e^{a\|z\|^2}$.";

const LOWER_BOUND: &str = r"If $P$ has mass $q \ge 3/8 > 1/e$ at distance $r$ or more from a center $c$, then $1 + \ln
    E_P\, e^{b\|z - c\|^2} \ge 1 + \ln q + b r^2 \ge b r^2$ for every $b > 0$. So $\tau$ is at least the least over the
    centers of the largest such $2r^2$.";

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
        .statement("constant, any space", &format!("{INFIMUM} {CONSTANT}"), constant(Centers::Space, PRINTED))
        .finding(
            Weight::EdgeCase,
            r"The right side is the value at the center 0, which need not lie in $Z$.",
            r"Nothing else is affected: the center may be any point of the ambient space, so $T_1((2/a)(1 + C))$ holds
              all the same.",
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

/// The two summands of the constant at a center and a rate `b`: `2/b` and `(2/b) ln E e^(b ‖z − c‖²)`.
fn summands(law: &FiniteLaw, center: &Point, rate: &Ratio) -> [Real; 2] {
    let moment = law.distribution.mean(|z| (law.distance(z, center).square() * rate).exp());
    [(2 / rate).into(), 2 / rate * moment.ln()]
}

fn transport(factor: Ratio) -> ForAll {
    for_all(move |case| {
        let law = law_on_line(case, 4)?;
        let points = law.distribution.points();
        let center = &points[case.integer("center", 0..=points.len() - 1)?];
        let [first, second] = summands(&law, center, &case.number("b", "(0, 20]")?);
        case.show("the center c", &center[0]);
        let tilt = Tilt::draw(case, &law)?;
        let entropy = tilt.entropy() * &factor;
        let bound = case.term("(2/b) H(Q‖P)", first * &entropy)
            + case.term("(2/b) ln E e^(b‖z − c‖²) H(Q‖P)", second * entropy);
        Ok(at_most(tilt.squared_distance(case, Order::ONE)?, bound).named("W(Q, P)²", "τ H(Q‖P)"))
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
        let [first, second] = summands(&law, &origin, &rate);
        case.show("Z", "the points of P");
        case.show("C", &second / &first);
        let bound = case.term("2/a", first * &factor) + case.term("2C/a", second * &factor);
        let value = |center| summands(&law, center, &rate).into_iter().sum::<Real>();
        let mut infimum = Real::smallest(centers.clone().map(value));
        // A value that was tried can confirm the bound, but only a lower bound can refute it.
        if bound.is_below(&infimum) {
            case.closed_form(LOWER_BOUND);
            infimum = Real::smallest(centers.map(|center| lower_bound(&law, center))).hull(&infimum);
        }
        Ok(at_most(infimum, bound).named("τ", "(2/a)(1 + C)"))
    })
    .starting_from(signs("5/4"))
    .starting_from(signs("20"))
    .instances(60)
}

/// The bound of [`LOWER_BOUND`] on the value at a center, for every `b`.
fn lower_bound(law: &FiniteLaw, center: &Point) -> Real {
    let mass_beyond = |reach: &Real| law.distribution.mean(|z| i64::from(reach.is_at_most(law.distance(z, center))));
    let reaches = law.distribution.points().iter().map(|z| law.distance(z, center));
    2 * Real::largest(reaches.filter(|reach| Real::from(ratio(3, 8)).is_at_most(mass_beyond(reach)))).square()
}
