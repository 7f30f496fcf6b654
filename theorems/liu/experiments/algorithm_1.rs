//! Algorithm 1 (Appendix E): whether its inner loop keeps to its budget.

use itertools::{Itertools, iproduct, izip};

use crate::checks::prelude::*;
use crate::learning::network::Network;
use crate::learning::network::estimator::Step;

const LINE_7: &str = r"Start from $x_{adv} = x$. For $k = 0, \dots, K$, let $\gamma_k = 2/(k + 2)$, and let
    $\delta_x^*$ maximize $\delta_x \cdot \nabla_x \ell$ over $\|\delta_x\| \le \delta/2$, where $\ell$ is the
    batch's mean loss at $x_{adv}$.";
const LINE_8: &str = r"Line 8 is $x_{adv} \leftarrow (1 - \gamma_k) x_{adv} + \gamma_k (x_{adv} + \delta_x^*)$.";
const TITLE: &str = "Line 8 of the pseudo-code adds up its steps instead of averaging them";

pub fn claim() -> Claim {
    Claim::new("liu/algorithm-1", "The training algorithm approximates the worst case")
        .at("Appendix E, Algorithm 1")
        .method(
            r"The paper states no guarantee for the algorithm, so the remarks are ours: what Frank-Wolfe over the ball
              of radius $\delta$ would ensure. Lines 3 to 13 are run in rationals, with the estimator's own step rule,
              on up to three examples, a shallow network and the quadratic loss. Each maximizer is the best vertex.
              The paper does not define the norm $\|\cdot\|_{t,p}$ of line 7; it is taken to be the mean or the
              largest of the examples' maximum norms. With one example and one covariate, every such norm is the
              absolute value.",
        )
        .statement(
            "approximation",
            "The algorithm uses the Frank-Wolfe method to approximate the worst-case distribution.",
            out_of_reach("The paper says neither how well nor under what conditions, so there is no bound to test."),
        )
        .remark(
            "budget",
            &format!(r"{LINE_7} {LINE_8} Then the covariates move by at most $\delta/2$, as Frank-Wolfe would ensure."),
            budget(Step::Accumulated, Ratio::ONE),
        )
        .finding(
            Weight::Slip,
            r"Line 8 adds $\gamma_k \delta_x^*$ to the last iterate, so under a steady gradient the move is
              $\delta (1/2 + 1/3 + \dots + 1/(K + 2))$. With $x$ for its last $x_{adv}$ it is Frank-Wolfe.",
            "No theorem uses the algorithm. If the experiments ran it as printed, their radii understate the moves.",
        )
        .titled(TITLE)
        .example(
            r"Take $f(x) = x$, the quadratic loss, the one example $(x, y) = (1/2, 0)$ and $\delta = 1/4$. The loss
              rises with $x$, so $\delta_x^* = 1/8$ at every step. Line 8 moves $x$ by $1/8$ at $k = 0$ and by another
              $1/12$ at $k = 1$. That makes $5/24$, where Frank-Wolfe would stay within $\delta/2 = 1/8$.",
        )
        .repair(
            "repaired budget",
            r"The covariates move by at most $\delta/2$ if line 8 is
              $x_{adv} \leftarrow (1 - \gamma_k) x_{adv} + \gamma_k (x + \delta_x^*)$.",
            budget(Step::Averaged, Ratio::ONE),
        )
        .mutant("99% of the budget", budget(Step::Averaged, ratio(99, 100)))
        .remark(
            "ball",
            &format!(
                r"{LINE_7} {LINE_8} Then a batch of one example stays in its Wasserstein ball: it moves by at most
                  $\delta$."
            ),
            printed_ball(),
        )
        .finding(
            Weight::Slip,
            "From the third inner step on, the covariates alone can move by more than the whole radius.",
            "The estimator of the theorems is defined by the worst-case risk, not by this algorithm.",
        )
        .titled(TITLE)
        .repair(
            "repaired ball",
            r"With the repaired line 8, the moves of the covariates and of the responses add up to at most $\delta$.",
            repaired_ball(Ratio::ONE),
        )
        .mutant("99% of the radius", repaired_ball(ratio(99, 100)))
}

fn budget(step: Step, share: Ratio) -> ForAll {
    for_all(move |case| {
        let moves = perturb(case, step, 3)?;
        Ok(at_most(moves.covariates, &share * moves.radius / 2).named("‖x_adv − x‖", "δ/2"))
    })
    .starting_from(steady_gradient(1))
    .instances(80)
}

fn printed_ball() -> ForAll {
    for_all(|case| {
        let moves = perturb(case, Step::Accumulated, 1)?;
        Ok(at_most(moves.covariates, moves.radius).named("‖x_adv − x‖", "δ"))
    })
    .starting_from(steady_gradient(2))
}

fn repaired_ball(share: Ratio) -> ForAll {
    for_all(move |case| {
        let moves = perturb(case, Step::Averaged, 3)?;
        Ok(at_most(moves.covariates + moves.responses, &share * moves.radius).named("‖x_adv − x‖ + ‖y_adv − y‖", "δ"))
    })
    .starting_from(steady_gradient(2))
    .instances(80)
}

/// `f(x) = x` above the response, where the loss rises with `x` all the way.
fn steady_gradient(last_step: u32) -> serde_json::Value {
    json!({
        "radius": "1/4", "K": last_step, "dimension": 1, "order": "inf", "m": 1,
        "units": [{ "w": [1], "b": 0, "a": 1 }], "batch": [{ "x": ["1/2"], "y": 0 }],
    })
}

/// The sizes of a batch's two moves.
struct Moves {
    radius: Ratio,
    covariates: Ratio,
    responses: Ratio,
}

/// One vector for each example.
type Batch = Vec<Vec<Ratio>>;

/// Draws an instance, and runs lines 3 to 13 on it.
fn perturb(case: &mut Case, step: Step, examples: usize) -> Outcome<Moves> {
    let (radius, last_step) = (case.number("radius", "(0, inf)")?, case.integer("K", 0..=6)?);
    let (dimension, order) = (case.integer("dimension", 1..=2)?, case.choice("order", &[Order::INFINITE, Order::ONE])?);
    let power = case.integer("m", 1..=2)? as u32;
    let units = case.list("units", 1..=3, |case| {
        Ok((case.vector("w", dimension, "[-4, 4]")?, case.number("b", "[-4, 4]")?, case.number("a", "[-4, 4]")?))
    })?;
    let network = Network::shallow(power, units).map_err(Stop::broken)?;
    let batch = case.list("batch", 1..=examples, |case| {
        Ok((case.vector("x", dimension, "[0, 1]")?, case.number("y", "[-4, 4]")?))
    })?;

    case.show("f(x), under the loss (f(x) − y)²", network.to_expr().named(&["x1", "x2"]));
    case.show("δ and K", format_args!("{radius} and {last_step}"));

    // Each example's place, and its residual f(x) - y there.
    let moved = |shifts: &Batch| {
        let place = |x: &[Ratio], shift| izip!(x, shift).map(|(x, shift)| x + shift).collect_vec();
        let places = izip!(&batch, shifts.clone()).map(|((x, y), shift)| (place(x, shift), y));
        places.map(|(x, y)| (network.value(&x) - y, x)).collect_vec()
    };
    let mut shifts = vec![vec![Ratio::ZERO; dimension]; batch.len()];
    for index in 0..=last_step as u32 {
        let points = moved(&shifts);
        case.assume("the loss has a gradient", power > 1 || !points.iter().any(|(_, x)| network.is_at_kink(x)))?;
        let slopes = points.iter().map(|(residual, x)| network.gradient(x).iter().map(|g| g * residual).collect());
        let vertex = steepest(slopes.collect(), &order, &(&radius / 2));
        let (kept, added) = step.weights::<Ratio>(index);
        for (shift, vertex) in izip!(shifts.iter_mut().flatten(), vertex.iter().flatten()) {
            *shift = &kept * &*shift + &added * vertex;
        }
        case.show(&format!("‖x_adv − x‖ after step k = {index}"), size(&shifts, &order));
    }
    let slopes = moved(&shifts).into_iter().map(|(residual, _)| vec![-residual]).collect();
    let responses = size(&steepest(slopes, &order, &(&radius / 2)), &order);
    Ok(Moves { covariates: size(&shifts, &order), responses, radius })
}

/// The move of that size which gains most on the slopes: the best vertex of the ball of such moves.
fn steepest(slopes: Batch, order: &Order, size: &Ratio) -> Batch {
    let (examples, dimension) = (slopes.len(), slopes[0].len());
    let corners = vec![[-1, 1]; dimension].into_iter().multi_cartesian_product().collect_vec();
    let vertices: Vec<Vec<Vec<i64>>> = match order.finite() {
        None => vec![corners; examples].into_iter().multi_cartesian_product().collect(),
        Some(_) => {
            let only = |(moved, corner): (usize, &Vec<i64>)| {
                let share = |example| if example == moved { examples as i64 } else { 0 };
                (0..examples).map(|example| corner.iter().map(|sign| sign * share(example)).collect()).collect()
            };
            iproduct!(0..examples, &corners).map(only).collect()
        }
    };
    let gain = |vertex: &Vec<Vec<i64>>| -> Ratio {
        izip!(slopes.iter().flatten(), vertex.iter().flatten()).map(|(slope, entry)| slope * *entry).sum()
    };
    let best = vertices.into_iter().max_by_key(gain).expect("a ball has a vertex");
    best.into_iter().map(|shift| shift.into_iter().map(|entry| size * entry).collect()).collect()
}

/// The mean of the examples' maximum norms at order 1, and the largest at order ∞.
fn size(shifts: &Batch, order: &Order) -> Ratio {
    let lengths = shifts.iter().map(|shift| shift.iter().map(Ratio::abs).fold(Ratio::ZERO, Ratio::max));
    match order.finite() {
        None => lengths.fold(Ratio::ZERO, Ratio::max),
        Some(_) => lengths.sum::<Ratio>() / shifts.len() as i64,
    }
}
