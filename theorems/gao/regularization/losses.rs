//! Lipschitz and smooth losses of two coordinates, with their worst-case problems.

use crate::checks::prelude::*;
use crate::expr::Expr;
use crate::problem::continuous::{ContinuousProblem, Domain};
use crate::theorems::families::tables::listed;
use crate::theorems::families::{gain, linear};

const LIPSCHITZ_NORM: &str = r"The loss is the largest of some affine pieces $a \cdot z + b$ and of the smaller of two
    more that are no steeper. Its Lipschitz norm is the largest $\|a\|_*$ among the former, and is attained at
    infinity.";

/// A piecewise-linear loss on the plane that is steepest at infinity and need not be convex, with its Lipschitz norm.
///
/// It is the largest of some affine pieces and of a ridge, the smaller of two more, that is no steeper than they are.
fn steep_at_infinity(case: &mut Case, slope_norm: Norm) -> Outcome<(Expr, Real)> {
    let piece = |case: &mut Case| -> Outcome<(Expr, Real)> {
        let slope = case.vector("a", 2, "[-4, 4]")?;
        Ok((linear(&slope) + case.number("b", "[-4, 4]")?, slope_norm.power(slope, &2.into())))
    };
    let (pieces, ridge) = (case.list("pieces", 1..=2, piece)?, case.list("ridge", 2..=2, piece)?);
    let squared = Real::largest(pieces.iter().map(|(_, squared)| squared));
    case.require("Assumption 1(II)", at_most(Real::largest(ridge.iter().map(|(_, squared)| squared)), &squared))?;
    case.closed_form(LIPSCHITZ_NORM);
    let loss = pieces.iter().fold(ridge[0].0.min(&ridge[1].0), |loss, (piece, _)| loss.max(piece));
    Ok((loss, squared.sqrt()))
}

/// The statement that the regularizer of order 1 equals the Lipschitz penalty, on losses steepest at infinity.
///
/// Slopes are measured in `slope_norm` of the ground norm, which should be its dual. A `cap` above the loss
/// at the origin keeps the Lipschitz norm, which is then no longer attained at infinity.
pub fn lipschitz_equality(slope_norm: fn(Norm) -> Norm, cap: Option<i64>) -> ForAll {
    for_all(move |case| {
        let norm = case.choice("norm", &Norm::ALL)?;
        let (loss, lipschitz) = steep_at_infinity(case, slope_norm(norm))?;
        let loss = cap.map_or(loss.clone(), |cap| loss.min(cap));
        let problem = around_atoms(case, loss, Ground::new(norm, Order::ONE), 2, "(-inf, inf)")?;
        Ok(equal(gain(case, &problem)?, &problem.radius * lipschitz).named("R(ρ; f)", "ρ ‖f‖"))
    })
    .starting_from(json!({ "pieces": [{ "a": [1, 1], "b": 0 }], "radius": 4 }))
}

/// A quadratic of any sign in one or two coordinates, plus a multiple of Huber's function of the first.
pub fn smooth(case: &mut Case, dimension: usize) -> Outcome<Expr> {
    let [first, last] = [0, dimension - 1].map(Expr::coordinate);
    let slope = linear(&case.vector("linear", dimension, "[-4, 4]")?);
    let terms = [first.square(), first.huber(1), last.square(), &first * &last];
    let weights = case.vector("quadratic", 2 * dimension, "[-2, 2]")?;
    Ok(slope + terms.iter().zip(weights).map(|(term, weight)| term * weight).sum::<Expr>())
}

/// The worst case of a loss around up to three atoms, whose coordinates lie in `side`.
pub fn around_atoms(
    case: &mut Case,
    loss: Expr,
    ground: Ground,
    dimension: usize,
    side: &str,
) -> Outcome<ContinuousProblem> {
    let sample = case.distribution("Q", 1..=3, |case| case.vector("z", dimension, side))?;
    let domain = Domain::parse(&vec![side; dimension]).map_err(Stop::broken)?;
    let radius = case.number("radius", "[0, inf)")?;
    case.degenerate_if(radius.is_zero());
    case.show("Z", format_args!("{side} in each coordinate"));
    case.show("f", loss.named(&["z1", "z2"]));
    case.show("the law Q", listed(sample.points(), sample.weights()));
    case.show("ρ", &radius);
    Ok(ContinuousProblem { loss, sample, domain, ground, radius })
}

/// The worst case of a loss on the line around the point mass at 0.
pub fn around_origin(loss: &str, order: Order, radius: Ratio) -> Outcome<ContinuousProblem> {
    let loss = Expr::parse(loss, &["z"]).map_err(Stop::broken)?;
    let (sample, ground) = (Distribution::dirac(vec![Ratio::ZERO]), Ground::new(Norm::Max, order));
    Ok(ContinuousProblem { loss, sample, domain: Domain::whole(1), ground, radius })
}
