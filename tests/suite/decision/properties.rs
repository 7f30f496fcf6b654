//! Random problems against brute force, and random proofs against the loss itself.

use itertools::Itertools;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use wasserproof::certificate::Checkable;
use wasserproof::certificate::continuous::ContinuousProof;
use wasserproof::certificate::decision::{Cell, DecisionProof, Leaf, LowerProof, Portion};
use wasserproof::expr::Expr;
use wasserproof::number::{Ratio, ratio};
use wasserproof::problem::continuous::{ContinuousProblem, Domain, Range};
use wasserproof::problem::decision::{Constraint, DecisionProblem};
use wasserproof::problem::general::{CvarProblem, General};
use wasserproof::solver::{Accuracy, Solvable};
use wasserproof::transport::{Distribution, Ground, Norm};

/// Losses in the coordinates x and y and the variables s and t. The last three are not convex.
const LOSSES: [&str; 9] = [
    "abs(x - s) + 2*relu(y - t) + t/2",
    "max(s*x + t*y, s - t, 1/2 - x*s)",
    "abs(y - s*x - t)",
    "s*x + t*y + (s^2 + t^2)/2",
    "(x - s)^2 + relu(y - t)^2 + t",
    "huber(x + y - s, 1) + abs(s - t) - t/3",
    "min(abs(x - s), abs(x + s - 1)) + (t - 1/3)^2",
    "s*t*x + y*t + s^2",
    "abs(x - s^2) + (t - s)^2",
];

fn problem(loss: Expr, points: Vec<Vec<Ratio>>, ranges: Vec<Range>) -> DecisionProblem {
    let base = ContinuousProblem {
        loss,
        domain: Domain::new(vec![Range::between(-3, 3); points[0].len()]),
        sample: Distribution::uniform(points).unwrap(),
        ground: Ground::new(Norm::L1, Default::default()),
        radius: Ratio::ZERO,
    };
    let worst = General { base, extras: Default::default() };
    DecisionProblem { worst, share: None, ranges: Domain::new(ranges), constraints: Vec::new() }
}

#[test]
fn no_decision_on_a_grid_beats_the_enclosure() {
    let (mut rng, accuracy) = (Pcg64::seed_from_u64(1), Accuracy { tolerance: 1e-3, budget: 2_000_000 });
    let mut narrow = 0;
    for (index, loss) in LOSSES.iter().cycle().take(18).enumerate() {
        let mut number = || ratio(rng.random_range(-4..=4), 2);
        let points = (0..3).map(|_| vec![number(), number()]).collect();
        let row = Constraint { coefficients: vec![number(), number()], bound: number().abs() };
        let mut problem =
            problem(Expr::parse(loss, &["x", "y", "s", "t"]).unwrap(), points, vec![Range::between(-2, 2); 2]);
        problem.constraints.extend(rng.random_bool(0.5).then_some(row));
        problem.share = (index % 4 == 1).then(|| ratio(2, 5));
        let order = ["1", "2", "inf"].choose(&mut rng).unwrap().parse().unwrap();
        problem.worst.base.ground = Ground::new(*[Norm::L1, Norm::Max].choose(&mut rng).unwrap(), order);
        problem.worst.base.radius = ratio(rng.random_range(1..=4), 8);
        let best = problem.solve(&accuracy).unwrap();
        assert!(problem.admits(&best.decision), "{problem:?}");
        assert!(best.value.contains(&best.certificate(&problem).unwrap().verify().unwrap()), "{problem:?}");
        narrow += usize::from(best.gap.is_none());
        // The grid is around the answer, where a lower end that is too high would show first.
        for steps in [-1, 0, 1].into_iter().cartesian_product([-1, 0, 1]) {
            let size = ratio(1, *[1, 4, 32].choose(&mut rng).unwrap());
            let other = vec![&best.decision[0] + steps.0 * &size, &best.decision[1] + steps.1 * &size];
            let worst = match problem.share.clone() {
                _ if !problem.admits(&other) => continue,
                Some(share) => CvarProblem { worst: problem.at(&other), share, plus: 0.into() }.enclose(&accuracy),
                None => problem.at(&other).enclose(&accuracy),
            };
            let worst = worst.unwrap().value;
            assert!(best.value.lower() <= worst.upper(), "{problem:?} at {other:?}");
            assert!(steps != (0, 0) || worst.lower() <= best.value.upper(), "{problem:?}");
        }
    }
    assert!(narrow >= 17, "only {narrow} are narrow");
}

/// A function of the coordinate 0 and the variables 1 and 2, with every operation.
fn term(rng: &mut Pcg64, depth: usize) -> Expr {
    if depth == 0 {
        let (factor, shift) = (ratio(rng.random_range(-3..=3), 2), ratio(rng.random_range(-2..=2), 3));
        return factor * Expr::coordinate(*[0, 1, 1, 2, 2].choose(rng).unwrap()) + shift;
    }
    let (a, other) = (term(rng, depth - 1), rng.random_range(0..depth));
    let b = term(rng, other);
    match rng.random_range(0..20) {
        0 => a + b,
        1 => b - a,
        2 => a * b,
        3 => b / a,
        4 => a.max(b),
        5 => a.min(b),
        6 => a.abs(),
        7 => a.exp(),
        8 => a.ln(),
        9 => a.sin(),
        10 => a.cos(),
        11 => a.tanh(),
        12 => a.softplus(),
        13 => a.huber(ratio(1, 2)),
        14 => (a.exp() + b.exp()).ln(),
        15 => (a.square() + 2 * b.square() + ratio(rng.random_range(0..2), 4)).sqrt(),
        16 => -a,
        _ => a.pow(ratio(*[-4, -2, -1, 1, 3, 4, 6, 8].choose(rng).unwrap(), 2)),
    }
}

#[test]
fn any_tangents_give_a_bound_below_the_loss() {
    let (mut rng, mut finite, mut tight) = (Pcg64::seed_from_u64(2), 0, 0);
    for _ in 0..1500 {
        let (depth, width) = (rng.random_range(1..=3), ratio(1, *[1, 4, 64].choose(&mut rng).unwrap()));
        let (loss, corner) = (term(&mut rng, depth), [(); 2].map(|()| ratio(rng.random_range(-8..=8), 4)));
        let is_open = rng.random_bool(0.1);
        let range = |end: &Ratio| {
            if is_open { format!("[{end}, inf)").parse().unwrap() } else { Range::between(end, end + &width) }
        };
        let mut problem = problem(loss.clone(), vec![vec![ratio(1, 3)]], corner.iter().map(range).collect());
        let tangents = (0..rng.random_range(0..2) * 12).map(|_| rng.random_range(-1.5..1.5)).collect();
        let lower = LowerProof {
            tails: vec![vec![Portion { atom: 0, to: None, mass: Ratio::ONE, tangents }]],
            cells: vec![Cell::Leaf(Leaf { center: vec![rng.random_range(-3.0..3.0)], ..Leaf::default() })],
        };
        let (moves, multiplier) = (Vec::new(), Ratio::ZERO);
        let worst = ContinuousProof {
            moves,
            multiplier,
            escape: None,
            ceilings: None,
            exact: false,
            separable: None,
            shared: false,
            work: None,
        };
        let proof = DecisionProof { decision: corner.to_vec(), threshold: None, worst, lower: Some(lower) };
        problem.worst.base.domain = Domain::new(vec![Range::between(ratio(1, 3), ratio(1, 3))]);
        let Ok(proved) = problem.check(&proof) else { continue };
        assert!(proved.is_defined(), "{loss:?} from {corner:?}");
        let (bound, reach) = (proved.lower().to_f64(), if is_open { 9.0 } else { width.to_f64() });
        let values = (0..=6).cartesian_product(0..=6).map(|steps| {
            let along = |axis: usize, step: i32| corner[axis].to_f64() + reach * f64::from(step) / 6.0;
            loss.eval(&[1.0 / 3.0, along(0, steps.0), along(1, steps.1)])
        });
        let least = values.fold(f64::INFINITY, f64::min);
        assert!(bound <= least + 1e-9 * (1.0 + least.abs()), "{loss:?} from {corner:?}: {bound} > {least}");
        finite += usize::from(bound.is_finite());
        tight += usize::from(bound > least - 1e-3);
    }
    assert!(finite > 800 && tight > 500, "{finite} bounds are finite, and {tight} are tight");
}
