//! Section 5.1: the least worst-case squared risk is at least the largest conditional variance in the ball.

use serde_json::Value;

use crate::checks::prelude::*;
use crate::problem::finite::FiniteProblem;
use crate::theorems::liu::convergence::laws::Shift;

const ON_THE_ATOMS: &str = r"$R_{P,k}(f;\delta)$ is replaced by the worst case over the laws on the atoms of $P$ and
    $Q$, which is a lower bound of it.";
const WORST_CASE: &str = "R_{P,k}(f; δ)";
const RISK: &str = "E_Q (Y − f(X))²";

pub fn claim() -> Claim {
    Claim::new(
        "liu/minimax-inequality",
        "The least worst-case squared risk is at least any conditional variance in the ball",
    )
    .method(
        r"The covariate takes two values, so $f$ is any pair of numbers. The display says that every $f$ and every
          $Q$ in the ball satisfy the two inequalities below. The worst case is taken over the atoms of $P$ and $Q$
          alone, which only lowers it, and everything is exact.",
    )
    .statement(
        "inequality",
        r"If $W_k(Q, P) \le \delta$, then $R_{P,k}(f;\delta) \ge E_Q (Y - f(X))^2 \ge E_Q (Y - E_Q[Y \mid X])^2$.",
        inequality(Ratio::ONE, true).starting_from(responses_moved_outward(0, [0, 0])),
    )
    .mutant(
        "a ball of half the radius",
        inequality(ratio(1, 2), true).starting_from(responses_moved_outward(0, [0, 0])),
    )
    .mutant("the variance of Y", inequality(Ratio::ONE, false).starting_from(responses_moved_outward(1, [-2, 2])))
}

/// Responses ±1 that move outward to ±2, the upper one at this covariate.
fn responses_moved_outward(covariate: i64, function: [i64; 2]) -> Value {
    let outward = |x: i64, y: i64| json!({ "from": { "x": x, "y": y }, "to": { "x": x, "y": 2 * y }, "weight": 1 });
    json!({ "k": 2, "moves": [outward(0, -1), outward(covariate, 1)], "f": function })
}

fn inequality(shrinkage: Ratio, conditional: bool) -> ForAll {
    let point = |case: &mut Case| Ok(vec![case.choice("x", &[Ratio::ZERO, Ratio::ONE])?, case.number("y", "[-8, 8]")?]);
    for_all(move |case| {
        let Shift { nominal, shifted, order, radius } = Shift::read(case, &[Order::of(2, 1), Order::of(3, 1)], point)?;
        let function = case.vector("f", 2, "[-8, 8]")?;
        let loss = |point: &Point| (&point[1] - &function[usize::from(point[0] == 1)]).pow(2);
        let variance = shifted.mean(|point| {
            let alike = || shifted.atoms().filter(|(other, _)| !conditional || other[0] == point[0]);
            let mean =
                alike().map(|(other, mass)| &other[1] * mass).sum::<Ratio>() / alike().map(|it| it.1).sum::<Ratio>();
            (&point[1] - mean).pow(2)
        });
        let (ground, risk) = (Ground::new(Norm::Max, order), shifted.mean(loss));
        let problem = FiniteProblem::tabulate(nominal, shifted.points().to_vec(), loss, ground, &shrinkage * radius);
        let worst = case.optimum(&problem)?;
        case.closed_form(ON_THE_ATOMS);
        let upper = at_least(case.term(WORST_CASE, worst), &risk).named(WORST_CASE, RISK);
        Ok(upper.and(at_least(case.term(RISK, risk), variance).named(RISK, "E_Q (Y − E_Q[Y | X])²")))
    })
}
