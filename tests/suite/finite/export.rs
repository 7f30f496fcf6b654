//! The exported program is well scaled, and its optimum is the worst-case risk.

use std::collections::BTreeMap;
use std::process::Command;

use itertools::Itertools;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use wasserproof::number::{Ratio, Real, ratio};
use wasserproof::problem::finite::FiniteProblem;
use wasserproof::solver::Accuracy;
use wasserproof::transport::{Distribution, Ground, Norm, Order, Point};
use wasserproof::worst_case::{finite, lp};

use crate::program::Folder;

fn ten_to(exponent: i64) -> Ratio {
    Ratio::from(10).pow(exponent)
}

/// Weights of 17 digits, with lengths and losses of any scale.
fn instance(seed: u64) -> FiniteProblem {
    let random = &mut Pcg64::seed_from_u64(seed);
    let mut pick = |options: &[i64]| *options.choose(random).unwrap();
    let (length, loss) = (ten_to(pick(&[0, -6, -12, 9, -400])), ten_to(pick(&[0, 0, 0, -3, -9, 8, 25, -400])));
    let (atoms, spread, radius) =
        (pick(&[1, 3, 6]), pick(&[1, 1, 14]), ratio(pick(&[0, 1, 1000, 10_000, 50_000]), 100_000));
    let order = ["1", "2", "2", "3/2", "3", "8", "inf"].choose(random).unwrap().parse().unwrap();
    let long = |random: &mut Pcg64| ratio(random.random_range(1..10_i64.pow(17)), 10_i64.pow(17));
    let mut points = |count: i64| (0..count).map(|_| vec![long(random) * &length]).collect::<Vec<Point>>();
    let (sample, support) = (points(atoms), points(8));
    let weights = (0..atoms).map(|_| long(random) * ten_to(-random.random_range(0..spread))).collect();
    let (nominal, ground) = (Distribution::new(sample, weights).unwrap(), Ground::new(Norm::L1, order));
    FiniteProblem::tabulate(nominal, support, |_| (long(random) - ratio(1, 4)) * &loss, ground, radius * length)
}

/// A row or the objective: its coefficients by variable, and its right-hand side.
type Row = (BTreeMap<String, Ratio>, Ratio);

struct Program {
    /// The risk is the optimum times this.
    factor: Ratio,
    objective: Row,
    rows: BTreeMap<String, Row>,
}

fn parse(text: &str) -> Program {
    let mut rows: Vec<(String, Row)> = Vec::new();
    for line in text.lines().filter(|line| line.starts_with(' ')) {
        match line.split_whitespace().collect_vec()[..] {
            [name] => rows.push((name.trim_end_matches(':').to_owned(), Row::default())),
            [_, bound] => rows.last_mut().unwrap().1.1 = bound.parse().unwrap(),
            [sign, size, name] => {
                rows.last_mut().unwrap().1.0.insert(name.to_owned(), format!("{sign}{size}").parse().unwrap());
            }
            _ => panic!("{line}"),
        }
    }
    let (name, objective) = rows.remove(0);
    let factor = match name.split('_').collect_vec()[..] {
        ["risk"] => Ratio::ONE,
        ["risk", "times", power] => 1 / power.parse::<Ratio>().unwrap(),
        ["risk", "over", power] => power.parse().unwrap(),
        _ => panic!("{name}"),
    };
    Program { factor, objective, rows: rows.into_iter().collect() }
}

/// The optimum of a program of this shape, from its dual: the least over the prices at which two of a row's columns tie.
fn optimum(Program { objective, rows, .. }: &Program) -> Ratio {
    let (costs, budget) = rows.get("budget").cloned().unwrap_or_default();
    let column =
        |name: &String, by: &Ratio| (&objective.0[name] / by, costs.get(name).cloned().unwrap_or_default() / by);
    let atoms = rows.iter().filter(|(name, _)| *name != "budget").map(|(_, row)| row).collect_vec();
    let lines = atoms
        .iter()
        .map(|(row, mass)| row.iter().map(|(name, a)| column(name, &(a / mass))).collect_vec())
        .collect_vec();
    // A column in no atom's row is held back by the budget alone.
    let free = objective.0.keys().filter(|name| atoms.iter().all(|(row, _)| !row.contains_key(*name)));
    let least = free.map(|name| &objective.0[name] / &costs[name]).fold(Ratio::ZERO, Ratio::max);
    let ties = lines.iter().flat_map(|lines| lines.iter().array_combinations()).filter(|[a, b]| a.1 != b.1);
    let prices = ties.map(|[a, b]| (&a.0 - &b.0) / (&a.1 - &b.1)).filter(|price| *price > least);
    let prices = prices.chain([least.clone()]).sorted().dedup().collect_vec();
    let dual = |price: &Ratio| {
        let best = |lines: &Vec<(Ratio, Ratio)>| lines.iter().map(|(gain, cost)| gain - price * cost).max().unwrap();
        price * &budget + lines.iter().map(best).sum::<Ratio>()
    };
    // The dual is convex in the price.
    let steps = prices.windows(2).collect_vec();
    dual(&prices[steps.partition_point(|pair| dual(&pair[1]) < dual(&pair[0]))])
}

/// The error is measured against the risk, or the mean absolute loss where that is larger.
#[track_caller]
fn assert_is_the_risk(problem: &FiniteProblem, found: Ratio, digits: i64, context: &str) {
    let risk = finite::solve(problem, &Accuracy::FINITE).unwrap().value;
    let weights = problem.nominal.weights().iter();
    let size: Real = weights.zip(&problem.nominal_losses).map(|(weight, loss)| loss.abs() * weight).sum();
    let allowed = size.max(risk.abs()) * ten_to(-digits);
    assert!(
        (&risk - Real::from(&found)).abs().is_at_most(allowed),
        "{} is not {risk:.12}: {context}",
        found.to_decimal(12)
    );
}

#[test]
fn every_coefficient_suits_a_solver_in_floats_and_the_optimum_is_the_risk() {
    let (mut scaled_objectives, mut scaled_variables) = (0, 0);
    for seed in 0..120 {
        let problem = instance(seed);
        let text = lp::export(&problem, &Accuracy::FINITE).unwrap();
        let (program, context) = (parse(&text), format!("seed {seed}\n{text}"));
        for (row, bound) in program.rows.values() {
            assert!((0.1..1e4).contains(&bound.to_f64()), "{context}");
            assert!(row.values().all(|a| (2e-9..1e14).contains(&a.to_f64())), "{context}");
        }
        let largest = program.objective.0.values().map(Ratio::abs).max().unwrap();
        assert!((1e-3..1e15).contains(&largest.to_f64()), "{context}");
        assert_is_the_risk(&problem, optimum(&program) * &program.factor, 7, &context);
        assert_eq!(text.contains("The objective is scaled"), program.factor != 1, "{context}");
        scaled_objectives += usize::from(program.factor != 1);
        scaled_variables += usize::from(text.contains("x_i_j_N"));
    }
    assert!((20..70).contains(&scaled_objectives) && scaled_variables > 20, "{scaled_objectives}, {scaled_variables}");
}

#[test]
fn tiny_costs_leave_the_objective_and_the_variables_as_they_are() {
    let (nominal, ground) = (Distribution::dirac(vec![Ratio::ZERO]), Ground::new(Norm::L2, Order::of(8, 1)));
    let problem = FiniteProblem::tabulate(nominal, vec![vec![ratio(1, 20)]], |x| 20 * &x[0], ground, ratio(1, 100));
    let text = lp::export(&problem, &Accuracy::FINITE).unwrap().split_whitespace().join(" ");
    let rows = "atom_0: + 1 x_0_0 + 1 x_0_1 = 1 budget: + 390625 x_0_1 <= 1";
    assert!(text.ends_with(&format!("Maximize risk: + 0 x_0_0 + 1 x_0_1 Subject To {rows} End")), "{text}");
}

#[test]
#[ignore = "needs GLPK"]
fn the_optimum_is_the_risk_in_glpk() {
    let folder = Folder::with(&[]);
    for seed in 0..300 {
        let problem = instance(seed);
        let text = lp::export(&problem, &Accuracy::FINITE).unwrap();
        folder.write("p.lp", &text);
        let mut glpsol = Command::new("glpsol");
        let output = glpsol
            .args(["--lp", "p.lp", "--nopresol", "--noscale", "-w", "p.txt"])
            .current_dir(folder.path(""))
            .output()
            .unwrap();
        assert!(output.status.success(), "seed {seed}: {output:?}");
        let solution = folder.read("p.txt");
        let status = solution.lines().find(|line| line.starts_with("s ")).unwrap().split(' ').collect_vec();
        let ["f", "f", found] = status[4..] else { panic!("seed {seed}: no optimum\n{text}") };
        assert_is_the_risk(
            &problem,
            found.parse::<Ratio>().unwrap() * parse(&text).factor,
            6,
            &format!("seed {seed}\n{text}"),
        );
    }
}
