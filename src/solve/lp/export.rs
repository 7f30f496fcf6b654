//! The primal linear program as text, for other solvers.

use super::limited_model;
use crate::number::Ratio;
use crate::problem::finite::FiniteProblem;
use crate::solve::finite::model::Side;
use crate::solve::solver::{Accuracy, SolveError};

/// Enough for the square of a difference of two floats written in full.
const DIGITS: usize = 50;

/// The primal in CPLEX LP format, whose optimum is the worst-case risk.
///
/// The variable `x_i_j` is the mass that goes from point i to point j. Numbers are decimals of up to
/// 50 digits, and each atom's row is multiplied by its weight's denominator, so that decimal inputs
/// at low orders give the very program. Irrational costs are rounded down, and losses up.
pub fn export(problem: &FiniteProblem, accuracy: &Accuracy) -> Result<String, SolveError> {
    let model = limited_model(problem, accuracy)?;
    let (mut objective, mut rows, mut spent) = (String::new(), String::new(), String::new());
    let losses: Vec<String> = (0..problem.size()).map(|point| signed(model.loss(point, Side::Upper))).collect();
    for class in &model.domain.classes {
        for &atom in &class.atoms {
            let weight = &problem.nominal.weights()[atom];
            rows += &format!(" atom_{atom}:\n");
            for choice in class.points.iter().filter_map(|&point| model.choice(atom, point)) {
                let (name, cost) = (format!("x_{atom}_{}", choice.point), choice.cost.on(Side::Upper));
                objective += &format!("  {} {name}\n", losses[choice.point]);
                rows += &format!("  + {} {name}\n", weight.denominator());
                if !cost.is_zero() {
                    spent += &format!("  {} {name}\n", signed(cost));
                }
            }
            rows += &format!("  = {}\n", weight.numerator());
        }
    }
    if !spent.is_empty() {
        rows += &format!(" budget:\n{spent}  <= {}\n", model.budget(Side::Upper).to_decimal(DIGITS));
    }
    let (ground, radius) = (&problem.ground, problem.radius.to_decimal(DIGITS));
    Ok(format!(
        "\\ The worst-case risk at order {}, norm {}, radius {radius}.\n\
         \\ x_i_j is the mass that goes from point i to point j, counted from 0 through the sample, then the support.\n\
         Maximize\n risk:\n{objective}Subject To\n{rows}End\n",
        ground.order, ground.norm
    ))
}

fn signed(value: &Ratio) -> String {
    format!("{} {}", if value.is_negative() { '-' } else { '+' }, value.abs().to_decimal(DIGITS))
}
