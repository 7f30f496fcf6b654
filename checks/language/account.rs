//! The parts of a counterexample's account that let an author check it by hand.

use itertools::Itertools;
use serde::Deserialize;

use super::evaluate::Evaluator;
use crate::certificate::Certificate;
use crate::certificate::continuous::{ContinuousProof, Escape, Move};
use crate::expr::Expr;
use crate::expr::syntax::Syntax;
use crate::number::{Ratio, Real};
use crate::problem::{Distribution, Point};
use crate::solve::solver::Solvable;

fn place(point: &[Ratio]) -> String {
    match point {
        [value] => Real::from(value).to_string(),
        _ => format!("({})", point.iter().map(Real::from).format(", ")),
    }
}

impl Evaluator<'_, '_> {
    pub fn show(&mut self, name: impl ToString, value: impl ToString) {
        if self.is_replay() && self.is_outermost() && self.shown.iter().all(|(known, _)| *known != name.to_string()) {
            self.shown.push((name.to_string(), value.to_string()));
        }
    }

    pub fn show_term(&mut self, name: impl ToString, term: &Expr) {
        if self.is_replay() && self.is_number(term) {
            let value = self.value(term);
            self.show(name, value);
        } else if self.is_replay() && term.dimension() <= self.dimension() {
            self.show(name, term.named(&self.space.coordinates));
        }
    }

    /// Shows a distribution with its weights summing to 1.
    pub fn show_law(&mut self, name: &Syntax, law: &Distribution) {
        if self.is_replay() {
            self.show(name, law.atoms().map(|(point, weight)| format!("mass {weight} at {}", place(point))).join(", "));
        }
    }

    /// Shows the distribution in the ball that the stored certificate offers.
    pub fn show_moves<P: Solvable<Proof = ContinuousProof>>(&mut self, call: &Syntax, problem: &P, points: &[Point]) {
        let stored = self.oracle.iter().flat_map(|oracle| oracle.stored());
        let mut certificates = stored.filter_map(|stored| Certificate::<P>::deserialize(stored).ok());
        let Some(certificate) = certificates.find(|certificate| certificate.problem() == problem) else { return };
        let proof = certificate.proof();
        let moves = proof.moves.iter().filter_map(|Move { atom, to, mass }| {
            let from = points.get(*atom).filter(|from| *from != to)?;
            Some(format!("move mass {} from {} to {}", Real::from(mass), place(from), place(to)))
        });
        let escape = proof.escape.iter().filter_map(|Escape { atom, direction, .. }| {
            let (from, direction) = (place(points.get(*atom)?), place(direction));
            Some(format!("send ever less mass ever farther from {from} in the direction {direction}"))
        });
        let plan = moves.chain(escape).join("; ");
        self.show(format!("the adversary of {call}"), if plan.is_empty() { "moves nothing" } else { &plan });
    }
}
