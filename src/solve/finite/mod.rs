//! The worst case on a finite domain, by its dual.
//!
//! At a multiplier λ each atom goes to a point of the highest *score*, loss − λ · cost. The optimal
//! λ is the one at which those moves just spend the budget radiusᵏ. Given a *menu* of points for
//! each atom, finding it is a fractional knapsack, which is solved in rationals.
//!
//! Small problems put every point on every menu. In large ones a search in floats proposes a point
//! or two an atom. After each knapsack, bounds with proved rounding errors look for a point that
//! scores higher than the menu's best, and the menus grow until there is none. The floats thus
//! affect the time, never the answer.

mod candidates;
mod curve;
mod frontier;
mod knapsack;
pub(super) mod model;
mod power;
mod pricing;
mod search;
mod sketch;

pub use curve::{Corner, MAX_CURVE_MOVES, curve};

use std::collections::BTreeMap;

use self::candidates::Candidates;
use self::frontier::Scanner;
use self::knapsack::Knapsack;
use self::model::{Menu, Model, Plan, Side};
use self::pricing::Pricing;
use self::sketch::{Arrangement, Sketch};
use super::solver::{Accuracy, Enclosure, Solvable, SolveError};
use crate::certificate::Certificate;
use crate::certificate::finite::{FiniteProof, Move};
use crate::number::{Ratio, Real};
use crate::problem::Distribution;
use crate::problem::finite::FiniteProblem;

/// Up to this many moves, trying them all is quicker than preparing the floats.
const FEW_MOVES: usize = 48;
/// The multiplier is first estimated from one atom in so many.
const SAMPLE_STRIDE: usize = 16;

/// The solution of a [`FiniteProblem`]. Each number is exact if the costs and losses that decide it are rational.
#[derive(Clone, Debug)]
pub struct WorstCase {
    /// The largest mean loss in the ball.
    pub value: Real,
    /// The mean loss under the nominal distribution.
    pub nominal: Real,
    /// The value less the nominal mean.
    pub gain: Real,
    /// The least optimal multiplier, which is the rate at which the value grows with radiusᵏ; none at order ∞.
    /// Where costs or losses are irrational, it is that of the rounded problem that gives the upper bound.
    pub multiplier: Option<Ratio>,
    /// A coupling within the radius whose mean loss is at least the value's lower end. It splits at most one atom.
    pub coupling: Vec<Move>,
    /// Whether the vertex from the floating-point linear program fell short, and exact pivots finished it.
    /// It is always false for the dual.
    pub repaired: bool,
    precision: usize,
    work: u64,
}

impl WorstCase {
    /// The points to which the coupling sends mass, by their number in the domain, with that mass.
    pub fn masses(&self) -> Vec<(usize, Ratio)> {
        let mut masses: BTreeMap<usize, Ratio> = BTreeMap::new();
        self.coupling.iter().for_each(|step| *masses.entry(step.to).or_default() += &step.mass);
        masses.into_iter().collect()
    }

    /// The worst-case distribution, given the problem that was solved.
    pub fn distribution(&self, problem: &FiniteProblem) -> Distribution {
        let (points, weights) = self.masses().into_iter().map(|(to, mass)| (problem.point(to).clone(), mass)).unzip();
        Distribution::new(points, weights).expect("a coupling carries all the mass")
    }

    /// The evidence for both bounds.
    pub fn proof(&self) -> FiniteProof {
        FiniteProof { coupling: self.coupling.clone(), multiplier: self.multiplier.clone(), precision: self.precision }
    }

    /// A checked certificate, given the problem that was solved.
    pub fn certificate(&self, problem: &FiniteProblem) -> Result<Certificate<FiniteProblem>, SolveError> {
        Ok(Certificate::new(problem.clone(), self.proof())?)
    }

    /// The value, and the work that it took.
    pub fn enclosure(&self) -> Enclosure {
        Enclosure { value: self.value.clone(), work: self.work }
    }
}

/// Solves the problem through its dual.
///
/// ```
/// use wasserproof::number::{Ratio, ratio};
/// use wasserproof::problem::finite::FiniteProblem;
/// use wasserproof::solver::Accuracy;
/// use wasserproof::transport::{Distribution, Ground, Norm, Order};
/// use wasserproof::worst_case::finite;
///
/// // A budget of (1/2)² moves 1/16 of the mass from 0 to 2, where the loss x³ is 8.
/// let (nominal, support) = (Distribution::dirac(vec![Ratio::ZERO]), vec![vec![1.into()], vec![2.into()]]);
/// let ground = Ground::new(Norm::L2, Order::of(2, 1));
/// let problem = FiniteProblem::tabulate(nominal, support, |x| x[0].pow(3), ground, ratio(1, 2));
/// let worst = finite::solve(&problem, &Accuracy::FINITE)?;
/// assert_eq!(worst.value.exact(), Some(&ratio(1, 2)));
/// assert_eq!(worst.distribution(&problem).weights(), [ratio(15, 16), ratio(1, 16)]);
/// assert_eq!(worst.certificate(&problem)?.verify()?, worst.value);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn solve(problem: &FiniteProblem, accuracy: &Accuracy) -> Result<WorstCase, SolveError> {
    let model = Model::new(problem, accuracy)?;
    Ok(match problem.ground.order.finite() {
        _ if model.domain.pairs() <= FEW_MOVES => solve_menus(&model, &model.full_menus()),
        None => solve_menus(&model, &menus_within_reach(&model)),
        Some(_) => solve_screened(&model),
    })
}

/// Solves the dual with no floats at all, by trying every move. It is the slow reference for [`solve`].
pub fn solve_in_rationals(problem: &FiniteProblem, accuracy: &Accuracy) -> Result<WorstCase, SolveError> {
    let model = Model::new(problem, accuracy)?;
    Ok(solve_menus(&model, &model.full_menus()))
}

impl Solvable for FiniteProblem {
    fn enclose(&self, accuracy: &Accuracy) -> Result<Enclosure, SolveError> {
        Ok(solve(self, accuracy)?.enclosure())
    }

    fn certify(&self, accuracy: &Accuracy) -> Result<Certificate<FiniteProblem>, SolveError> {
        solve(self, accuracy)?.certificate(self)
    }
}

fn solve_menus(model: &Model, menus: &[Menu]) -> WorstCase {
    conclude(model, menus, &Knapsack::new(model, menus, Side::Upper).fill())
}

fn solve_screened(model: &Model) -> WorstCase {
    let solved = if model.domain.axes.len() == 1 {
        solve_among(model, &Candidates::on_line(&Sketch::new(model, Arrangement::AlongLine)))
    } else {
        // Frontiers are far shorter when cheap moves need not be served, so a sample suggests how dear they will be.
        let sketch = Sketch::new(model, Arrangement::ByLoss);
        let scanner = Scanner::new(&sketch);
        let candidates = |stride, least_rate| Candidates::on_frontiers(&scanner, stride, least_rate, model.power());
        let estimate = search::underestimate(model, &candidates(SAMPLE_STRIDE, 0.0));
        [estimate, 0.0].into_iter().find_map(|least_rate| solve_among(model, &candidates(1, least_rate)))
    };
    solved.expect("candidates with a least rate of 0 serve every multiplier")
}

/// The solution, unless its multiplier is below those that the candidates serve.
fn solve_among(model: &Model, candidates: &Candidates) -> Option<WorstCase> {
    let proposals = model.atoms.iter().zip(search::propose(model, candidates)?);
    let mut menus: Vec<Menu> = proposals.map(|(&atom, points)| model.menu(atom, points)).collect();
    let pricing = Pricing::new(model, candidates);
    loop {
        let plan = Knapsack::new(model, &menus, Side::Upper).fill();
        if !pricing.extend(&mut menus, &plan)? {
            return Some(conclude(model, &menus, &plan));
        }
    }
}

/// At order ∞ each atom needs only its best point within the radius.
fn menus_within_reach(model: &Model) -> Vec<Menu> {
    let sketch = Sketch::new(model, Arrangement::ByLoss);
    let radius = (&model.problem.radius * &sketch.length_scale).to_f64_bounds().1;
    Scanner::new(&sketch).map(1, |atom, runs| {
        let from = model.atoms[atom];
        let mut near = runs.within(radius).flat_map(|run| run.positions()).map(|position| sketch.points[position]);
        model.menu(from, near.find(|&point| model.choice(from, point).is_some()))
    })
}

fn conclude(model: &Model, menus: &[Menu], upper: &Plan) -> WorstCase {
    let lower = (!model.is_exact(menus)).then(|| Knapsack::new(model, menus, Side::Lower).fill());
    model.worst_case(menus, lower.as_ref(), upper)
}
