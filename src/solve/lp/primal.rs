//! The primal in floats, and the exact vertex that it leads to.

use good_lp::{Expression, ProblemVariables, Solution, SolverModel, microlp, variable};

use super::simplex::Simplex;
use crate::certificate::{Checkable, Rejection};
use crate::number::Ratio;
use crate::problem::finite::FiniteProblem;
use crate::solve::finite::WorstCase;
use crate::solve::finite::model::{Choice, ChoiceSet, Model, Side};
use crate::solve::solver::{Accuracy, SolveError};

/// The most moves, from an atom to a point that it can reach, in a program that is solved or exported.
pub const MAX_MOVES: usize = 2_000_000;
/// A scaled coefficient or variable below this is noise to a solver in floats.
const NEGLIGIBLE: f64 = 1e-9;

/// Solves the primal, to the default accuracy where costs are irrational.
///
/// ```
/// use wasserproof::number::{Ratio, ratio};
/// use wasserproof::problem::finite::FiniteProblem;
/// use wasserproof::transport::{Distribution, Ground, Norm, Order};
/// use wasserproof::worst_case::lp;
///
/// let (nominal, support) = (Distribution::dirac(vec![Ratio::ZERO]), vec![vec![ratio(1, 20)]]);
/// let ground = Ground::new(Norm::L2, Order::of(8, 1));
/// let problem = FiniteProblem::tabulate(nominal, support, |x| 20 * &x[0], ground, ratio(1, 40));
/// assert_eq!(lp::solve(&problem)?.value.exact(), Some(&ratio(1, 256)));
/// # Ok::<(), wasserproof::solver::SolveError>(())
/// ```
pub fn solve(problem: &FiniteProblem) -> Result<WorstCase, SolveError> {
    solve_to(problem, &Accuracy::FINITE)
}

/// Solves the primal. An answer that fails its check is withheld, as [`SolveError::Unchecked`].
pub fn solve_to(problem: &FiniteProblem, accuracy: &Accuracy) -> Result<WorstCase, SolveError> {
    let model = limited_model(problem, accuracy)?;
    let choice_sets = model.full_choice_sets();
    let support = support_in_floats(&model, &choice_sets)?;
    let everything: Vec<Vec<usize>> = choice_sets.iter().map(|choice_set| (0..choice_set.len()).collect()).collect();
    let finish = |side: Side| -> Result<_, Rejection> {
        let mut simplex = Simplex::new(&model, &choice_sets, side);
        simplex.optimize(&support)?;
        let repaired = simplex.optimize(&everything)?;
        Ok((simplex.plan(), repaired))
    };
    let (upper, repaired) = finish(Side::Upper)?;
    let lower = (!model.is_exact(&choice_sets)).then(|| finish(Side::Lower)).transpose()?.map(|(plan, _)| plan);
    let mut worst = model.worst_case(&choice_sets, lower.as_ref(), &upper);
    worst.repaired = repaired;
    let proved = problem.check(&worst.proof())?;
    Rejection::unless(worst.value.contains(&proved), "optimality", || {
        format!("the linear program gives {:.17}, but its solution proves only {proved:.17}", worst.value)
    })?;
    Ok(worst)
}

pub(super) fn limited_model<'a>(problem: &'a FiniteProblem, accuracy: &Accuracy) -> Result<Model<'a>, SolveError> {
    let model = Model::new(problem, accuracy)?;
    match model.domain.pairs() {
        ..=MAX_MOVES => Ok(model),
        moves => Err(SolveError::Invalid(format!(
            "the linear program has {moves} variables, which is above the limit of {MAX_MOVES}"
        ))),
    }
}

/// A move, scaled so that 1 is the most that its atom and the budget allow, and written in gains.
///
/// Its largest constraint coefficient is then 1. Unscaled, a solver's absolute tolerances take tiny
/// costs, weights or gains for 0, and give a wrong optimum with no error.
struct Column {
    atom: usize,
    pick: usize,
    gain: Ratio,
    share_of_atom: f64,
    share_of_budget: f64,
}

impl Column {
    fn new(model: &Model, atom: usize, pick: usize, choice: &Choice) -> Column {
        let (weight, budget) = (model.weight(atom), model.budget(Side::Upper));
        let price = weight * choice.cost.on(Side::Upper);
        let gain = weight * (model.loss(choice.point, Side::Upper) - model.loss(model.atoms[atom], Side::Upper));
        if price > *budget {
            let share = budget / price;
            return Column { atom, pick, gain: gain * &share, share_of_atom: share.to_f64(), share_of_budget: 1.0 };
        }
        let share_of_budget = if price.is_zero() { 0.0 } else { (price / budget).to_f64() };
        Column { atom, pick, gain, share_of_atom: 1.0, share_of_budget }
    }
}

/// For each atom, the places in its choice set that the solution in floats may use. To stay is the slack of its row.
fn support_in_floats(model: &Model, choice_sets: &[ChoiceSet]) -> Result<Vec<Vec<usize>>, Rejection> {
    let mut support = vec![vec![0]; choice_sets.len()];
    let mut columns = Vec::new();
    for (atom, choice_set) in choice_sets.iter().enumerate() {
        columns
            .extend(choice_set.iter().enumerate().skip(1).map(|(pick, choice)| Column::new(model, atom, pick, choice)));
    }
    let Some(unit) = columns.iter().map(|column| &column.gain).max().filter(|gain| gain.is_positive()) else {
        return Ok(support);
    };
    let mut variables = ProblemVariables::new();
    let amounts = variables.add_vector(variable().min(0), columns.len());
    let (mut objective, mut spent) = (Expression::default(), Expression::default());
    let mut moved = vec![Expression::default(); choice_sets.len()];
    for (column, &amount) in columns.iter().zip(&amounts) {
        objective.add_mul((&column.gain / unit).to_f64(), amount);
        for (row, share) in [(&mut moved[column.atom], column.share_of_atom), (&mut spent, column.share_of_budget)] {
            if share >= NEGLIGIBLE {
                row.add_mul(share, amount);
            }
        }
    }
    let rows = moved.into_iter().chain([spent]).map(|row| row.leq(1));
    let solution = variables.maximise(objective).using(microlp).with_all(rows).solve();
    let solution =
        solution.map_err(|error| Rejection::new("optimality", format!("microlp found no optimum: {error}")))?;
    for (column, _) in columns.iter().zip(amounts).filter(|&(_, amount)| solution.value(amount) >= NEGLIGIBLE) {
        support[column.atom].push(column.pick);
    }
    Ok(support)
}
