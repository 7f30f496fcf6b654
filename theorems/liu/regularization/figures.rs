//! One small regression problem, drawn three ways: its gain, its remainder and its worst-case moves.

use std::sync::Arc;

use super::regression::Space;
use crate::checks::prelude::*;
use crate::expr::Expr;
use crate::problem::continuous::{ContinuousProblem, Lipschitz};
use crate::solve::solver::{Accuracy, Solvable};
use crate::theorems::families::curves::{banded, gains, radii, slope_of};
use crate::theorems::families::gradient_penalty;

const SETTING: &str =
    "Huber's loss of y − f(x), with f(x) = x/4 + 3 relu(x − 1/2)², five atoms, x in [0, 1] and the max norm.";
const REGRESSOR: &str = "x/4 + 3 * relu(x - 1/2)^2";

fn example(order: Order, radius: Ratio) -> Outcome<ContinuousProblem> {
    let loss = Expr::parse(&format!("huber(y - ({REGRESSOR}), 1)"), &["x", "y"]).map_err(Stop::broken)?;
    let points = [(15, 35), (30, -30), (45, 55), (65, -20), (80, 15)].map(|(x, y)| vec![ratio(x, 100), ratio(y, 100)]);
    let sample = Distribution::uniform(points.into()).map_err(Stop::broken)?;
    Ok(ContinuousProblem { loss, sample, domain: Space::Cube.domain(1), ground: Ground::new(Norm::Max, order), radius })
}

fn higher_orders() -> [Order; 3] {
    [Order::of(3, 2), Order::of(2, 1), Order::of(3, 1)]
}

/// The gain at four orders, each beside the penalty that the lemmas predict.
pub fn gain_against_radius(_: &Lab) -> Outcome<Plot> {
    let mut panel = Panel::new("", Axis::log("radius δ"), Axis::log("gain: worst-case risk less mean loss"));
    for order in [Order::ONE].into_iter().chain(higher_orders()) {
        let problem = example(order.clone(), Ratio::ZERO)?;
        let (name, rate) = if order == Order::ONE {
            let (function, domain) = (problem.loss.clone(), problem.domain.clone());
            let lipschitz = Lipschitz { function, domain, norm: Norm::Max, fixed: Vec::new() };
            ("δ × Lipschitz constant".to_owned(), lipschitz.enclose(&Accuracy::CONTINUOUS)?.value)
        } else {
            (format!("δ × gradient norm, order {order}"), gradient_penalty(&problem))
        };
        let penalty = radii(0, 8).map(|radius| (radius.to_f64(), (radius * &rate).to_f64()));
        let curve = gains(&problem, radii(0, 8), 1e-4)?;
        panel = panel.with(Mark::Measured, &format!("order {order}"), banded(&curve)).with(Mark::Guide, &name, penalty);
    }
    let caption =
        format!("{SETTING} Each point is a rigorous enclosure, narrower than its marker. The penalties have slope 1.");
    Ok(Plot::new("gain", "The gain against the radius, beside the predicted penalties", &caption, [panel]))
}

/// Where the worst case takes the mass, at orders 1 and 2.
pub fn moves(_: &Lab) -> Outcome<Plot> {
    let regressor = Expr::parse(REGRESSOR, &["x"]).map_err(Stop::broken)?;
    let at = |point: &Point, mass: &Ratio| Sample {
        mass: Some(mass.to_f64()),
        ..(point[0].to_f64(), point[1].to_f64()).into()
    };
    let panel = |(order, title): (Order, &str)| -> Outcome<Panel> {
        let problem = example(order, ratio(1, 24))?;
        let moves = problem.solve(&Accuracy { tolerance: 1e-4, ..Accuracy::CONTINUOUS })?.moves;
        let moves: Vec<_> = moves.into_iter().filter(|step| step.to != problem.sample.points()[step.atom]).collect();
        let arrows = moves
            .iter()
            .flat_map(|step| [at(&problem.sample.points()[step.atom], &step.mass), at(&step.to, &step.mass)]);
        let graph = (0..=40).map(|step| f64::from(step) / 40.0).map(|x| (x, regressor.eval(&[x])));
        Ok(Panel::new(title, Axis::linear("covariate x"), Axis::linear("response y"))
            .with(Mark::Points, "sample", problem.sample.atoms().map(|(point, mass)| at(point, mass)))
            .with(Mark::Points, "moved mass", moves.iter().map(|step| at(&step.to, &step.mass)))
            .with(Mark::Arrows, "move", arrows)
            .with(Mark::Line, "f", graph))
    };
    let panels =
        [(Order::ONE, "order 1: a little mass, far"), (Order::of(2, 1), "order 2: every atom, a little")].map(panel);
    let caption = format!("{SETTING} The radius is 1/24, and a marker's size shows its mass.");
    Ok(Plot::new(
        "moves",
        "Where the worst case moves the mass",
        &caption,
        panels.into_iter().collect::<Outcome<Vec<_>>>()?,
    ))
}

/// The remainder `|gain − penalty|` against the radius, at one order.
///
/// The loss is `|y − x|^min(k, 2)`, whose gradient is no smoother than the lemma asks. Its atom has residual 0
/// below order 2, where the remainder comes from that roughness, and residual 1 otherwise.
fn remainders(lab: &Lab, order: &Order) -> Arc<Outcome<Vec<(Ratio, Real)>>> {
    lab.shared(&format!("liu/lemma-2.5 remainder at order {order}"), |_| {
        let power = order.exponent().clone().min(2.into());
        let sample = Distribution::dirac(vec![Ratio::ZERO, i64::from(power == 2).into()]);
        let loss = (Expr::coordinate(1) - Expr::coordinate(0)).abs().pow(power);
        let ground = Ground::new(Norm::Max, order.clone());
        let problem = ContinuousProblem { loss, sample, domain: Space::Whole.domain(1), ground, radius: Ratio::ZERO };
        let penalty = gradient_penalty(&problem);
        let curve = gains(&problem, radii(2, 9), 1e-6)?;
        Ok(curve.into_iter().map(|(radius, gain)| (radius.clone(), (gain - radius * &penalty).abs())).collect())
    })
}

/// The statement that the remainder falls at least as fast as `δ^(min(k, 2) + extra)`.
pub fn remainder_rate(extra: f64) -> Check {
    measured(move |lab| {
        let (mut panels, mut results) = (Vec::new(), Vec::new());
        for order in higher_orders() {
            let curve = Outcome::clone(&remainders(lab, &order))?;
            let power = order.exponent().clone().min(2.into());
            // For |u|^p of u = y − x, a move of t changes u by 2t, and H = 2p · 2^(2−p) · 2^(p−1) = 4p.
            let bound =
                radii(2, 9).map(|radius| (radius.to_f64(), (4 * &power * Real::from(radius).pow(&power)).to_f64()));
            let title = format!("order {order}: predicted slope {power}");
            let panel = Panel::new(&title, Axis::log("radius δ"), Axis::log("|gain − gradient penalty|"));
            panels.push(panel.with(Mark::Measured, "remainder", banded(&curve)).with(
                Mark::Guide,
                "bound H δ^min(k, 2)",
                bound,
            ));
            results.push(slope_of(&curve, Rate::within(power.to_f64() + extra, 0.05, f64::INFINITY)));
        }
        let caption =
            "The loss |y − x|^min(k, 2) on the plane, one atom and the max norm. Each point is a rigorous enclosure.";
        let plot = Plot::new("remainder", "The remainder of the gradient penalty, beside its bound", caption, panels);
        Ok(results
            .into_iter()
            .reduce(Measurement::and)
            .ok_or_else(|| Stop::broken("no order was tried"))?
            .with_plot(plot))
    })
}
