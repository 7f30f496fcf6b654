//! Worst cases and envelopes with extras. They are solved in the scaled coordinates, and answered in their own.

use super::method::{EXACT_TOLERANCE, arithmetics};
use super::solution::{ContinuousSolution, Request};
use super::source::sources;
use super::supremum::{WIDTH_FLOOR, solve_supremum};
use crate::bound::{Aim, Goal, Undefined, prepare_atoms};
use crate::certificate::Certificate;
use crate::certificate::continuous::{HasObjectives, SupremumProof};
use crate::number::{Extended, Ratio, Real};
use crate::problem::continuous::{ContinuousProblem, Envelope};
use crate::problem::general::General;
use crate::solve::solver::{Accuracy, Enclosure, Progress, Solvable, SolveError};

impl General<ContinuousProblem> {
    /// Encloses the worst case, and finds a distribution that attains the lower end or nearly so.
    pub fn solve(&self, accuracy: &Accuracy) -> Result<ContinuousSolution, SolveError> {
        self.solve_with(accuracy, &|_| {})
    }

    /// The same, with reports of progress.
    pub fn solve_with(&self, accuracy: &Accuracy, report: &dyn Fn(Progress)) -> Result<ContinuousSolution, SolveError> {
        self.solve_as(Request::full(accuracy, report))
    }

    /// The checked certificate of a solution.
    pub fn certificate(&self, solution: &ContinuousSolution) -> Result<Certificate<Self>, SolveError> {
        Ok(Certificate::new(self.clone(), solution.proof.clone())?)
    }

    /// Where the loss, a cut or an event is undefined, before the domain is cut.
    pub fn undefined(&self) -> Option<Undefined> {
        self.task().undefined()
    }

    pub(super) fn solve_as(&self, request: Request) -> Result<ContinuousSolution, SolveError> {
        if self.extras.metric.scales.is_empty() {
            return self.task().solve_as(request);
        }
        let solution = self.rescaled().map_err(SolveError::Invalid)?.task().solve_as(request);
        let mut solution = solution.map_err(|error| self.in_own_coordinates(error))?;
        let inverse = self.extras.metric.inverse();
        solution.moves = solution.moves.iter().map(|step| step.scaled(&inverse)).collect();
        solution.proof = solution.proof.scaled(&inverse);
        Ok(solution)
    }

    /// An error of the scaled problem, with the point that it names scaled back.
    fn in_own_coordinates(&self, error: SolveError) -> SolveError {
        match error {
            SolveError::Undefined(_) if let Some(fault) = self.undefined() => SolveError::Undefined(fault.to_string()),
            other => other,
        }
    }
}

impl Solvable for General<ContinuousProblem> {
    fn enclose(&self, accuracy: &Accuracy) -> Result<Enclosure, SolveError> {
        self.solve_as(Request::plain(accuracy)).map(Enclosure::from)
    }

    fn certify(&self, accuracy: &Accuracy) -> Result<Certificate<Self>, SolveError> {
        self.certificate(&self.solve_as(Request::proof(accuracy))?)
    }
}

impl General<Envelope> {
    fn solve(&self, accuracy: &Accuracy, wants_exact: bool) -> Result<(Enclosure, SupremumProof), SolveError> {
        let (envelope, problem) = (self.rescaled().map_err(SolveError::Invalid)?, self.as_worst_case());
        let solved = match envelope.extras.is_only_scaled() {
            true => solve_supremum(&envelope.base, accuracy, wants_exact),
            false => envelope.solve_by_branches(accuracy, wants_exact),
        };
        let problem = problem.map_err(SolveError::Invalid)?;
        let (enclosure, proof) = solved.map_err(|error| problem.in_own_coordinates(error))?;
        Ok((enclosure, proof.scaled(&self.extras.metric.inverse())))
    }

    fn solve_by_branches(
        &self,
        accuracy: &Accuracy,
        wants_exact: bool,
    ) -> Result<(Enclosure, SupremumProof), SolveError> {
        let (problem, penalty, mut work) =
            (self.as_worst_case().map_err(SolveError::Invalid)?, self.base.penalty(), 10);
        let atoms = prepare_atoms(problem.task(), None, false, &mut work)?;
        let (atom, level) = (&atoms[0], atoms[0].level().map_err(SolveError::Invalid)?);
        let functions = atom.loss.functions().into_iter();
        let attempts =
            if penalty.is_none() { vec![true] } else { arithmetics(functions, &penalty, accuracy, wants_exact) };
        let aim = Aim::Within { absolute: WIDTH_FLOOR, relative: 0.7 * accuracy.tolerance, base: level.to_f64() };
        let (goal, mut best) = (Goal::new(aim, accuracy.budget / attempts.len() as u64), None::<(Real, SupremumProof)>);
        for exact in attempts {
            let source = sources(&atoms, std::slice::from_ref(&level), &penalty, exact).remove(0);
            let supremum = source.supremum(&penalty, goal, true, &mut work);
            let ceiling = supremum.bound.finite().map_or(Extended::Infinity, |bound| (bound + &level).into());
            let (slice, end) =
                (atom.loss.slice(), source.destinations(&supremum.maximizer, &penalty, accuracy.tolerance).next());
            let ray = supremum.ray.iter().map(|ray| {
                (slice.embed(source.end_of(&ray.start)), Some(slice.embed_direction(ray.direction.clone())))
            });
            let points = [self.base.point.clone()].into_iter().chain(end).map(|point| (point, None::<Vec<Ratio>>));
            for (point, direction) in points.chain(ray) {
                let proof = SupremumProof { point, direction, ceiling: ceiling.clone(), exact };
                let value = Real::between(problem.task().surplus(atom, &proof, &penalty)?, ceiling.clone());
                let rank = |value: &Real| (std::cmp::Reverse(value.upper().clone()), value.lower().clone());
                best = best.filter(|best| rank(&best.0) >= rank(&value)).or(Some((value, proof)));
            }
            if best.as_ref().is_some_and(|(value, _)| value.is_infinite() || accuracy.is_met_by(value)) {
                break;
            }
        }
        let (value, proof) = best.expect("there is always an attempt");
        Ok((Enclosure { value, work }, proof))
    }
}

impl Solvable for General<Envelope> {
    fn enclose(&self, accuracy: &Accuracy) -> Result<Enclosure, SolveError> {
        Ok(self.solve(accuracy, accuracy.tolerance <= EXACT_TOLERANCE)?.0)
    }

    fn certify(&self, accuracy: &Accuracy) -> Result<Certificate<Self>, SolveError> {
        Ok(Certificate::new(self.clone(), self.solve(accuracy, true)?.1)?)
    }
}
