//! The best move for an affine function on a polyhedron in the l1 or max norm, in floats.

use super::proposal::Proposal;
use crate::bound::algebra::simplex::Simplex;
use crate::bound::region::penalty::Penalty;
use crate::problem::Norm;

/// Solves the program whose rows are laid end to end. In one variable all norms are the same.
pub fn propose(rows: &[f64], gradient: &[f64], penalty: &Penalty) -> Proposal {
    match Simplex::start(rows, gradient, if gradient.len() > 1 { penalty.norm } else { Norm::L1 }) {
        Err(weights) => Proposal { point: None, multipliers: weights },
        Ok(simplex) if penalty.is_cap() && *simplex.length() > penalty.unit() => {
            Proposal { point: None, multipliers: simplex.multipliers(&0.0, &1.0) }
        }
        Ok(simplex) => follow(simplex, penalty),
    }
}

/// Follows the path of best moves until the gain no longer pays the penalty.
fn follow(mut simplex: Simplex<f64>, penalty: &Penalty) -> Proposal {
    while let Some(edge) = simplex.edge() {
        let (length, slope) = (*simplex.length(), edge.gain / edge.length.max(0.0));
        let step = if slope.is_finite() { (penalty.length_at(slope) - length) / edge.length } else { f64::INFINITY };
        if step <= 0.0 && !penalty.is_cap() {
            break;
        }
        if edge.extent().is_none_or(|&extent| step < extent) || !simplex.advance(&edge) {
            let step = if step.is_finite() { step } else { Proposal::far(length, penalty) / edge.length };
            let point = simplex.point().iter().zip(simplex.direction(&edge)).map(|(at, by)| at + step * by).collect();
            return Proposal { point: Some(point), multipliers: simplex.multipliers(&1.0, &slope) };
        }
    }
    let price = penalty.price_at(simplex.length().max(0.0));
    Proposal { point: Some(simplex.point()), multipliers: simplex.multipliers(&1.0, &price) }
}
