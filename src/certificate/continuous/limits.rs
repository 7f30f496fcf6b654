//! How much work the verifier spends on the ceilings of a proof, and so how much a solver may rely on.

use crate::problem::continuous::ContinuousProblem;

/// The work that any proof gets.
pub const BASE_WORK: u64 = 40_000_000;
/// The most work that a worst case of a small sample may ask for.
const MAX_WORK: u64 = 400_000_000;
/// The most work that a solver may spend on the ceilings of a small sample at one multiplier.
const MAX_ROUND: u64 = 310_000_000;
/// The size of a small sample, in which an atom counts as this many numbers beside its coordinates.
const SMALL_SAMPLE: u64 = 30_000;
const ATOM_SIZE: u64 = 30;

/// An amount of work for a small sample, grown in proportion to a larger one.
pub fn grown(work: u64, problem: &ContinuousProblem) -> u64 {
    let size = problem.sample.atoms().count() as u64 * (problem.sample.dimension() as u64 + ATOM_SIZE);
    u64::try_from(u128::from(work) * u128::from(size.max(SMALL_SAMPLE)) / u128::from(SMALL_SAMPLE)).unwrap_or(u64::MAX)
}

/// The most work that a proof of a problem may ask for.
pub fn most_work(problem: &ContinuousProblem) -> u64 {
    grown(MAX_WORK, problem)
}

/// The most work behind a set of ceilings. With the margin of [`work_for`] it stays within [`most_work`].
pub fn most_work_of_a_round(problem: &ContinuousProblem) -> u64 {
    grown(MAX_ROUND, problem)
}

/// What a proof must ask for if its ceilings took so much work; nothing if every proof gets enough.
///
/// The margin is for the exact solutions that a solver keeps from one multiplier to the next.
pub fn work_for(spent: u64) -> Option<u64> {
    (spent > BASE_WORK / 2).then(|| spent + spent / 8 + BASE_WORK)
}
