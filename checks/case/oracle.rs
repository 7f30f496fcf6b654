//! Where a claim gets its optima: from a solver in a search, from certificates in a replay.

use serde::Deserialize;
use serde_json::Value;

use super::comparison::TIE_WIDTH;
use super::cross_check::cross_check;
use super::stop::{Outcome, Stop};
use crate::certificate::Certificate;
use crate::number::Real;
use crate::problem::finite::FiniteProblem;
use crate::solve::lp;
use crate::solve::solver::{Accuracy, Solvable, SolveError};

/// The absolute width, relative to an optimum or to 1, below which solvers stop narrowing.
pub(crate) const SOLVER_FLOOR: f64 = 1e-11;

/// Enough for a tie between sides that hold several optima.
pub(crate) const FINE: Accuracy = Accuracy { tolerance: TIE_WIDTH / 8.0, budget: 400_000 };

/// How optima are obtained.
#[derive(Clone, Copy)]
pub(crate) enum Source<'a> {
    /// By solving; with `cross_check`, worst cases are also solved as small linear programs.
    Solver { accuracy: Accuracy, cross_check: bool },
    /// By solving, and keeping a certificate of each.
    Certifier(Accuracy),
    /// Only from these certificates, each verified.
    Stored(&'a [Value]),
}

/// A source of optima, with an account of its use.
pub(crate) struct Oracle<'a> {
    source: Source<'a>,
    pub certificates: Vec<Value>,
    pub work: u64,
    pub cross_checks: usize,
    /// The width that the solvers' floors may leave in a comparison; 0 if every optimum was exact.
    pub floor: f64,
}

impl<'a> Oracle<'a> {
    pub fn new(source: Source<'a>) -> Oracle<'a> {
        Oracle { source, certificates: Vec::new(), work: 0, cross_checks: 0, floor: 0.0 }
    }

    pub fn is_replay(&self) -> bool {
        matches!(self.source, Source::Stored(_))
    }

    pub fn is_search(&self) -> bool {
        matches!(self.source, Source::Solver { .. })
    }

    /// The relative width wanted of an optimum; none in a replay.
    pub fn tolerance(&self) -> Option<f64> {
        match self.source {
            Source::Solver { accuracy, .. } | Source::Certifier(accuracy) => Some(accuracy.tolerance),
            Source::Stored(_) => None,
        }
    }

    /// Solves without certificates until [`Oracle::resume`] gets back the source that this returns.
    pub fn stop_certifying(&mut self) -> Source<'a> {
        let Source::Certifier(accuracy) = self.source else { return self.source };
        std::mem::replace(&mut self.source, Source::Solver { accuracy, cross_check: false })
    }

    pub fn resume(&mut self, source: Source<'a>) {
        self.source = source;
    }

    pub fn keep(&mut self, certificate: Value) {
        if !self.certificates.contains(&certificate) {
            self.certificates.push(certificate);
        }
    }

    /// Notes an optimum, which is not narrowed below the solvers' floor.
    pub fn allow_for(&mut self, value: &Real) {
        if value.is_finite() && value.exact().is_none() {
            self.floor += SOLVER_FLOOR * value.to_f64().abs().max(1.0);
        }
    }

    /// The certificates of a replay, not yet verified.
    pub fn stored(&self) -> &'a [Value] {
        if let Source::Stored(certificates) = self.source { certificates } else { &[] }
    }

    /// Changes the accuracy of a search, and returns the one before.
    pub fn replace_accuracy(&mut self, new: Accuracy) -> Option<Accuracy> {
        let Source::Solver { accuracy, .. } = &mut self.source else { return None };
        Some(std::mem::replace(accuracy, new))
    }

    pub fn spend(&mut self, work: u64) {
        self.work = self.work.saturating_add(work);
    }

    /// A finite worst case; in a search it is the primal LP's value, with which the direct dual must agree.
    pub fn primal(&mut self, problem: &FiniteProblem) -> Outcome<Real> {
        let value = self.optimum(problem)?;
        if !matches!(self.source, Source::Solver { .. }) {
            return Ok(value);
        }
        match lp::solve(problem) {
            Ok(primal) if primal.value.overlaps(&value) => Ok(primal.value),
            Ok(_) => Err(Stop::broken("the primal LP and the direct dual disagree")),
            Err(SolveError::Unchecked(cause)) => Err(Stop::Undefined(cause.to_string())),
            Err(error) => Err(error.into()),
        }
    }

    pub fn optimum<P: Solvable + 'static>(&mut self, problem: &P) -> Outcome<Real> {
        let value = match self.source {
            Source::Solver { accuracy, cross_check: wanted } => {
                let enclosure = problem.enclose(&accuracy)?;
                self.spend(enclosure.work);
                if wanted && cross_check(problem, &enclosure.value)? {
                    self.cross_checks += 1;
                }
                enclosure.value
            }
            Source::Certifier(accuracy) => {
                let certificate = problem.certify(&accuracy)?;
                self.keep(serde_json::to_value(&certificate).map_err(Stop::broken)?);
                certificate.result()
            }
            Source::Stored(certificates) => verified(problem, certificates)?,
        };
        self.allow_for(&value);
        Ok(value)
    }
}

fn verified<P: Solvable>(problem: &P, certificates: &[Value]) -> Outcome<Real> {
    let of_this_kind = certificates.iter().filter(|stored| stored["problem"]["kind"] == P::KIND);
    for stored in of_this_kind {
        let malformed = |cause: String| Stop::Malformed(format!("a {} certificate fails: {cause}", P::KIND));
        let certificate = Certificate::<P>::deserialize(stored).map_err(|error| malformed(error.to_string()))?;
        if certificate.problem() == problem {
            return certificate.verify().map_err(|rejection| malformed(rejection.to_string()));
        }
    }
    Err(Stop::Malformed(format!("no certificate is of the {} problem that this instance poses", P::KIND)))
}
