//! After Definition 2.1: the distance grows with its order, so the balls shrink.

use crate::checks::prelude::*;
use crate::theorems::families::tables::{Table, one_step};
use crate::theorems::families::wasserstein;

pub fn claim() -> Claim {
    Claim::new("liu/order-monotonicity", "The Wasserstein distance grows with its order")
        .method(
            "Distributions of up to four atoms, in one to three coordinates and all three norms. Each distance is a
             solved transport problem, and each worst case is solved on a tabulated loss.",
        )
        .statement(
            "distance",
            r"$W_k(P, Q) \le W_q(P, Q)$ for $1 \le k \le q \le \infty$.",
            distances(Relation::AtMost),
        )
        .mutant("reversed", distances(Relation::AtLeast))
        .statement("risk", r"$R_{P,q}(f;\delta) \le R_{P,k}(f;\delta)$ for $k \le q$.", risks(Relation::AtMost))
        .mutant("reversed for the risk", risks(Relation::AtLeast))
}

fn orders() -> [Order; 5] {
    [Order::ONE, Order::of(2, 1), Order::of(3, 1), Order::of(3, 2), Order::INFINITE]
}

fn higher_order(case: &mut Case, order: &Order) -> Outcome<Order> {
    case.choice("q", &orders().into_iter().filter(|other| other > order).collect::<Vec<_>>())
}

fn distances(relation: Relation) -> ForAll {
    for_all(move |case| {
        let (norm, low) = (case.choice("norm", &Norm::ALL)?, case.choice("k", &orders()[..4])?);
        let high = higher_order(case, &low)?;
        let dimension = case.integer("dimension", 1..=3)?;
        let point = |case: &mut Case| case.vector("z", dimension, "(-inf, inf)");
        let (first, second) = (case.distribution("P", 1..=4, point)?, case.distribution("Q", 1..=4, point)?);
        let mut distance = |order| wasserstein(case, &first, &second, Ground::new(norm, order));
        Ok(Comparison::new(distance(low)?, relation, distance(high)?).named("W_k(P, Q)", "W_q(P, Q)"))
    })
}

fn risks(relation: Relation) -> ForAll {
    for_all(move |case| {
        let mut table = Table::read(case, &orders()[..4])?;
        let radius = case.number("radius", "[0, inf)")?;
        let low = table.gain(case, &radius)?;
        table.ground.order = higher_order(case, &table.ground.order)?;
        Ok(Comparison::new(table.gain(case, &radius)?, relation, low)
            .named("R_{P,q}(f; δ) − R_P(f)", "R_{P,k}(f; δ) − R_P(f)"))
    })
    .starting_from(one_step(1, "1"))
}
