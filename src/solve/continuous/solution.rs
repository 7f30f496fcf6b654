//! Solves a worst case: tries the methods that suit its loss, and judges what they reach.

use itertools::Itertools;

use super::attainment::{Attainment, Outlier, is_never_attained};
use super::coupling;
use super::method::{EXACT_TOLERANCE, arithmetics, forms, shares_pieces};
use super::multiplier::{Search, Setting};
use super::scale::Scale;
use super::source::sources;
use crate::bound::{Atom, Obstacle, Penalty, PreparedLoss, Shortfall, Undefined, groups_of, prepare_atoms};
use crate::certificate::continuous::limits::{grown, most_work_of_a_round};
use crate::certificate::continuous::{ContinuousProof, Move};
use crate::certificate::{Certificate, Rejection};
use crate::number::{Ratio, Real};
use crate::problem::Distribution;
use crate::problem::continuous::ContinuousProblem;
use crate::problem::general::Task;
use crate::solve::solver::{Accuracy, Enclosure, Progress, Solvable, SolveError};

/// A worst case, enclosed from both sides.
#[derive(Clone, Debug)]
pub struct ContinuousSolution {
    /// The worst-case risk.
    pub value: Real,
    /// The sample's mean loss.
    pub nominal: Real,
    /// The difference of the two.
    pub gain: Real,
    /// The price of a unit of cost in the upper bound; none at order ∞, at radius 0, or without an upper bound.
    pub multiplier: Option<Ratio>,
    /// How the sample is moved to a distribution in the ball. If the worst case is not attained, its risk is
    /// near it, or large.
    pub moves: Vec<Move>,
    /// Whether that distribution, or any, attains the worst case.
    pub attainment: Attainment,
    /// Why the gain is wider than the tolerance, if it is.
    pub shortfall: Option<Shortfall>,
    /// The work spent.
    pub work: u64,
    pub(crate) proof: ContinuousProof,
}

impl ContinuousSolution {
    /// Where the moves put the mass.
    pub fn distribution(&self) -> Distribution {
        Move::distribution(&self.moves).expect("the moves carry all the sample's mass")
    }

    /// The checked certificate of this solution to a problem.
    pub fn certificate(&self, problem: &ContinuousProblem) -> Result<Certificate<ContinuousProblem>, SolveError> {
        Ok(Certificate::new(problem.clone(), self.proof.clone())?)
    }

    /// This solution or a later one, whichever says more.
    fn or_better(self, later: ContinuousSolution) -> ContinuousSolution {
        let rank = |solution: &ContinuousSolution| (solution.gain.width(), -solution.gain.lower().to_f64());
        if later.shortfall.is_none() || rank(&later) < rank(&self) { later } else { self }
    }
}

impl From<ContinuousSolution> for Enclosure {
    fn from(solution: ContinuousSolution) -> Enclosure {
        Enclosure { value: solution.value, work: solution.work }
    }
}

impl From<Obstacle> for SolveError {
    fn from(obstacle: Obstacle) -> SolveError {
        match obstacle {
            Obstacle::Undefined(fault) => SolveError::Undefined(fault.to_string()),
            Obstacle::Invalid(cause) => SolveError::Invalid(cause),
        }
    }
}

/// What a caller wants of a solution.
#[derive(Clone, Copy)]
pub(super) struct Request<'a> {
    pub accuracy: Accuracy,
    wants_exact: bool,
    /// Whether to find out if the worst case is attained.
    pub wants_attainment: bool,
    report: &'a dyn Fn(Progress),
}

impl<'a> Request<'a> {
    /// The request for all that a solution can say.
    pub fn full(accuracy: &Accuracy, report: &'a dyn Fn(Progress)) -> Request<'a> {
        Request { wants_attainment: true, report, ..Request::plain(accuracy) }
    }

    /// The request for a proof, which is exact if it can be.
    pub fn proof(accuracy: &Accuracy) -> Request<'static> {
        Request { wants_exact: true, ..Request::plain(accuracy) }
    }

    /// The request for one of several solutions from which an answer is made.
    pub fn for_a_round(self, tolerance: f64) -> Request<'a> {
        Request { accuracy: Accuracy { tolerance, ..self.accuracy }, wants_attainment: false, ..self }
    }

    /// The work that a problem gets. A budget below the default is a caller's own limit, as in a search that solves
    /// thousands of problems.
    pub fn budget(&self, problem: &ContinuousProblem) -> u64 {
        match self.accuracy.budget {
            budget if budget < Accuracy::CONTINUOUS.budget => budget,
            budget => grown(budget, problem),
        }
    }

    /// The request for an enclosure alone.
    pub fn plain(accuracy: &Accuracy) -> Request<'static> {
        let wants_exact = accuracy.tolerance <= EXACT_TOLERANCE;
        Request { accuracy: *accuracy, wants_exact, wants_attainment: false, report: &|_| {} }
    }
}

impl ContinuousProblem {
    /// Encloses the worst case, and finds a distribution that attains the lower end or nearly so.
    pub fn solve(&self, accuracy: &Accuracy) -> Result<ContinuousSolution, SolveError> {
        self.solve_with(accuracy, &|_| {})
    }

    /// The same, with a report of progress some tens of times a second. The reports change nothing.
    pub fn solve_with(&self, accuracy: &Accuracy, report: &dyn Fn(Progress)) -> Result<ContinuousSolution, SolveError> {
        self.task().solve_as(Request::full(accuracy, report))
    }

    /// Where the loss is undefined, among the points that the sample can reach.
    pub fn undefined(&self) -> Option<Undefined> {
        self.task().undefined()
    }
}

impl Task<'_> {
    pub(crate) fn undefined(self) -> Option<Undefined> {
        self.validate().ok()?;
        match prepare_atoms(self, forms(&self, groups_of(self).as_deref(), 0)[0].0, shares_pieces(self), &mut 0)
            .err()?
        {
            Obstacle::Undefined(fault) => Some(fault),
            Obstacle::Invalid(_) => None,
        }
    }

    pub(super) fn solve_as(self, request: Request) -> Result<ContinuousSolution, SolveError> {
        self.validate().map_err(SolveError::Invalid)?;
        let budget = request.budget(&self);
        let report = |progress| (request.report)(Progress { budget, ..progress });
        let within = |budget| Request { accuracy: Accuracy { budget, ..request.accuracy }, report: &report, ..request };
        let (groups, mut work) = (groups_of(self), 0);
        let forms = forms(&self, groups.as_deref(), budget);
        // Floats may fail on shared pieces where they do not on those split for each atom.
        let sharing = if shares_pieces(self) { &[true, false][..] } else { &[false] };
        let mut best: Option<ContinuousSolution> = None;
        for (&(form, limit), &shared) in forms.iter().cartesian_product(sharing) {
            let is_done = |best: &ContinuousSolution| best.shortfall.is_none() || work >= budget - budget / 8;
            if best.as_ref().is_some_and(is_done) || (shared && form.is_some()) {
                continue;
            }
            let atoms = match prepare_atoms(self, form, shared, &mut work) {
                Err(_) if best.is_some() => continue,
                prepared => prepared?,
            };
            let mut solution = self.solve_atoms(&atoms, within(limit), &mut work)?;
            solution.proof.shared = shared;
            best = Some(best.into_iter().fold(solution, |later, best| best.or_better(later)));
        }
        Ok(ContinuousSolution { work, ..best.expect("a loss has a form") })
    }

    /// Solves with one form of the loss, in each arithmetic that suits it while the enclosure is wide.
    fn solve_atoms(self, atoms: &[Atom], request: Request, work: &mut u64) -> Result<ContinuousSolution, SolveError> {
        let levels: Vec<Ratio> = atoms.iter().map(Atom::level).try_collect().map_err(SolveError::Invalid)?;
        let nominal: Real = atoms.iter().map(|atom| &atom.value * &atom.weight).sum();
        if self.radius.is_zero() {
            return Ok(self.at_rest(atoms, nominal));
        }
        let penalty = Penalty::new(&self.ground, &self.radius);
        if !(1e-100..1e100).contains(&self.radius.to_f64())
            || !penalty.budget.is_finite()
            || !(-&penalty.budget).is_below(0)
        {
            return Err(SolveError::Invalid("the radius must be 0, or between 1e-100 and 1e100".to_owned()));
        }
        let wholes = atoms.iter().flat_map(|atom| atom.loss.functions());
        let Request { accuracy, wants_exact, report, .. } = request;
        let (attempts, scale) = (arithmetics(wholes, &penalty, &accuracy, wants_exact), Scale::new(self, atoms));
        let mut best: Option<ContinuousSolution> = None;
        for (attempt, &exact) in attempts.iter().enumerate() {
            let has_fallback = attempt + 1 < attempts.len();
            let budget = if has_fallback {
                (accuracy.budget / 4).min(*work + 300_000 * atoms.len() as u64)
            } else {
                accuracy.budget
            };
            let setting = Setting {
                accuracy: Accuracy { budget, ..accuracy },
                least_gain: scale.least_gain(),
                longest_round: most_work_of_a_round(&self),
                report,
            };
            let mut search = Search::new(sources(atoms, &levels, &penalty, exact), &penalty, setting, *work);
            search.run(scale.first_multiplier(self, &penalty));
            *work = search.work;
            let mut solution = self.conclude(&search, exact, atoms, &nominal)?;
            if !scale.is_narrow(&solution.gain, accuracy.tolerance) {
                solution.shortfall = Some(search.shortfall());
                best = Some(best.into_iter().fold(solution, |later, best| best.or_better(later)));
                continue;
            }
            if request.wants_attainment {
                self.judge_attainment(&mut solution, atoms, |gain| scale.is_narrow(gain, accuracy.tolerance));
            }
            return Ok(solution);
        }
        Ok(best.expect("there is always an attempt"))
    }

    fn at_rest(&self, atoms: &[Atom], nominal: Real) -> ContinuousSolution {
        let stay = |atom: &Atom| Move {
            atom: atom.index,
            to: self.sample.points()[atom.index].clone(),
            mass: atom.weight.clone(),
        };
        let moves = atoms.iter().map(stay).collect_vec();
        let proof = ContinuousProof {
            moves: moves.clone(),
            escape: None,
            multiplier: Ratio::ZERO,
            ceilings: None,
            exact: true,
            separable: matches!(atoms[0].loss, PreparedLoss::Separable(_)).then(Default::default),
            shared: false,
            work: None,
        };
        ContinuousSolution {
            value: nominal.clone(),
            nominal,
            gain: Real::ZERO,
            multiplier: None,
            moves,
            attainment: Attainment::Attained,
            shortfall: None,
            work: 0,
            proof,
        }
    }

    /// The enclosure that a search proves, which is yet to be judged.
    fn conclude(
        self,
        search: &Search,
        exact: bool,
        atoms: &[Atom],
        nominal: &Real,
    ) -> Result<ContinuousSolution, SolveError> {
        let (moves, proof) = coupling::realize(self, search, exact);
        let lower = self.attained(&proof, atoms, search.penalty)?;
        let value = Real::between(lower.max(nominal.lower().clone()), self.dual_value(&proof, search.penalty));
        if !value.is_defined() {
            return Err(Rejection::new("result", "the lower bound is above the upper").into());
        }
        let has_price = proof.ceilings.is_some() && self.ground.order.finite().is_some();
        Ok(ContinuousSolution {
            multiplier: has_price.then(|| proof.multiplier.clone()),
            gain: (&value - nominal).max(0),
            nominal: nominal.clone(),
            attainment: Attainment::Unknown,
            shortfall: None,
            work: search.work,
            value,
            moves,
            proof,
        })
    }

    /// Says whether a narrow worst case is attained, and brings far mass back where a near move does as well.
    fn judge_attainment(self, solution: &mut ContinuousSolution, atoms: &[Atom], is_narrow: impl Fn(&Real) -> bool) {
        if solution.value.is_infinite() {
            solution.attainment = Attainment::Approached;
            return;
        }
        if is_never_attained(self, atoms, &solution.gain) {
            solution.attainment = Attainment::NotAttained;
            return;
        }
        // Without an escape, the moves are those of the proof, and their risk is the lower end.
        let is_optimal = |moves: &[Move]| {
            let near = ContinuousProof { moves: moves.to_vec(), escape: None, ..solution.proof.clone() };
            let lower = self.attained(&near, atoms, &Penalty::new(&self.ground, &self.radius));
            lower.is_ok_and(|lower| {
                is_narrow(&(Real::between(lower, solution.value.upper().clone()) - &solution.nominal).max(0))
            })
        };
        let optimal = match Outlier::find(self, atoms, &solution.moves) {
            Some(outlier) => outlier.replaced(&solution.moves).filter(|moves| is_optimal(moves)),
            None => (solution.proof.escape.is_none() || is_optimal(&solution.moves)).then(|| solution.moves.clone()),
        };
        solution.attainment = if optimal.is_some() { Attainment::Attained } else { Attainment::Approached };
        optimal.into_iter().for_each(|moves| solution.moves = moves);
    }
}

impl Solvable for ContinuousProblem {
    fn enclose(&self, accuracy: &Accuracy) -> Result<Enclosure, SolveError> {
        self.task().solve_as(Request::plain(accuracy)).map(Enclosure::from)
    }

    fn certify(&self, accuracy: &Accuracy) -> Result<Certificate<Self>, SolveError> {
        self.task().solve_as(Request::proof(accuracy))?.certificate(self)
    }
}
