//! The primal linear program as text, for other solvers.
//!
//! Solvers in floats have absolute tolerances of about 10⁻⁷, and refuse or drop coefficients far from 1. So rows,
//! variables and the objective are scaled where they need it, by powers of ten, which keep decimals exact. Floats only
//! choose those powers; every size here is a logarithm to base ten.

use super::primal::limited_model;
use crate::number::Ratio;
use crate::problem::finite::FiniteProblem;
use crate::solve::finite::model::{Model, Side};
use crate::solve::solver::{Accuracy, SolveError};

/// Enough for the square of a difference of two floats written in full.
const DIGITS: usize = 50;
/// A variable counts plain mass unless its range is this far below the mean weight.
const SLACK: f64 = 3.0;
/// A coefficient this far below its row's right-hand side is left out. Solvers drop such terms, or scale badly by them.
const NEGLIGIBLE_TERM: f64 = -8.0;
/// A move is left out if it is negligible to its atom, and can gain this little beside the risk.
const NEGLIGIBLE_GAIN: f64 = -12.0;

/// The primal in CPLEX LP format. Its optimum is the worst-case risk, unless the losses are too small or too large
/// for solvers in floats: then the objective is named `risk_times_1eN`, or `risk_over_1eN`, and is just that.
///
/// The variable `x_i_j` is the mass that goes from point i to point j. Where only very little can, `x_i_j_N` is 10ᴺ
/// times that mass. Numbers are decimals of up to 50 digits, and each atom's row is multiplied by its weight's
/// denominator, so that decimal inputs at low orders give the very program, but for terms below 10⁻⁸ of their row.
/// Irrational costs are rounded down, and losses up.
pub fn export(problem: &FiniteProblem, accuracy: &Accuracy) -> Result<String, SolveError> {
    let model = limited_model(problem, accuracy)?;
    let scale = Scale::new(&model);
    let (mut objective, mut rows, mut has_units) = (String::new(), String::new(), false);
    let mut budget = Row::new(model.budget(Side::Upper));
    for (atom, moves) in moves(&model) {
        let weight = &problem.nominal.weights()[atom];
        let (mut row, denominator) =
            (Row::new(&Ratio::integer(weight.numerator())), Ratio::integer(weight.denominator()));
        for step in moves {
            let Some(unit) = scale.unit(&step) else { continue };
            let suffix = if unit == 0 { String::new() } else { format!("_{}", -unit) };
            let name = format!("x_{atom}_{}{suffix}", step.point);
            objective += &term(step.loss, unit + scale.objective, &name);
            row.add(&denominator, unit, &name);
            budget.add(&step.cost, unit, &name);
            has_units |= unit != 0;
        }
        rows += &row.finish(&format!("atom_{atom}"), "=");
    }
    rows += &budget.finish("budget", "<=");

    let (ground, radius) = (&problem.ground, problem.radius.to_decimal(DIGITS));
    let mut head = format!(
        "\\ The worst-case risk at order {}, norm {}, radius {radius}.\n\
         \\ x_i_j is the mass that goes from point i to point j, counted from 0 through the sample, then the support.\n",
        ground.order, ground.norm
    );
    if has_units {
        head +=
            "\\ x_i_j_N is that mass times 10^N. Run glpsol with --nopresol --noscale, or it undoes this scaling.\n";
    }
    let name = match scale.objective {
        0 => "risk".to_owned(),
        power => {
            head += &format!("\\ The objective is scaled: the risk is the optimum times 1e{}.\n", -power);
            format!("risk_{}_1e{}", if power > 0 { "times" } else { "over" }, power.abs())
        }
    };
    Ok(format!("{head}Maximize\n {name}:\n{objective}Subject To\n{rows}End\n"))
}

/// A move from an atom, with the sizes that decide its scale.
struct Move<'a> {
    point: usize,
    loss: &'a Ratio,
    cost: Ratio,
    weight: f64,
    /// The most mass that its atom and the budget allow.
    capacity: f64,
    /// The most that it can add to the risk.
    gain: f64,
}

/// Each atom, with its moves.
fn moves<'a>(model: &'a Model) -> impl Iterator<Item = (usize, impl Iterator<Item = Move<'a>>)> {
    let budget = size(model.budget(Side::Upper));
    let atoms = model.domain.classes.iter().flat_map(|class| class.atoms.iter().map(move |&atom| (atom, class)));
    atoms.map(move |(atom, class)| {
        let (weight, own) = (size(&model.problem.nominal.weights()[atom]), model.loss(atom, Side::Upper));
        let moves = class.points.iter().filter_map(move |&point| {
            let (loss, cost) =
                (model.loss(point, Side::Upper), model.choice(atom, point)?.cost.on(Side::Upper).clone());
            let capacity = if cost.is_zero() { weight } else { weight.min(budget - size(&cost)) };
            let gain = if loss > own { capacity + size(&(loss - own)) } else { f64::NEG_INFINITY };
            Some(Move { point, loss, cost, weight, capacity, gain })
        });
        (atom, moves)
    })
}

/// The scale of the objective and of the variables.
struct Scale {
    /// The mean absolute loss or the largest gain of one move, whichever is larger.
    risk: f64,
    /// The objective is the risk times ten to this power.
    objective: i64,
    /// The number of atoms.
    atoms: f64,
    slack: f64,
}

impl Scale {
    fn new(model: &Model) -> Scale {
        let absolute = |atom: usize| model.weight(atom) * model.loss(model.atoms[atom], Side::Upper).abs();
        let nominal = size(&(0..model.atoms.len()).map(absolute).sum());
        let gains = moves(model).flat_map(|(_, moves)| moves).map(|step| (step.gain, size(step.loss)));
        let (risk, loss) = gains.fold((nominal, nominal), |best, next| if next.0 > best.0 { next } else { best });
        let atoms = libm::log10(model.atoms.len() as f64);
        // A risk that is small only because little mass moves needs no factor: its variables stay small instead.
        if risk.is_infinite() || ((-9.0..10.0).contains(&risk) && loss >= -3.0) {
            return Scale { risk, objective: 0, atoms, slack: (-risk).clamp(SLACK, 9.0) };
        }
        Scale { risk, objective: 2 - risk.floor() as i64, atoms, slack: SLACK }
    }

    /// The mass that 1 of a move's variable stands for; none if the move is left out.
    fn unit(&self, step: &Move) -> Option<i64> {
        // A loss far below the risk must not dwarf the rest of the objective.
        let bearable = if step.loss.is_zero() { 0.0 } else { self.risk + SLACK - size(step.loss) };
        let range = step.capacity.min(bearable) + self.atoms;
        let unit = if range >= -self.slack { 0.0 } else { range.ceil() };
        let matters = unit - step.weight >= NEGLIGIBLE_TERM || step.gain > self.risk + NEGLIGIBLE_GAIN;
        matters.then_some(unit as i64)
    }
}

/// A constraint, multiplied by a power of ten if its right-hand side is far from 1.
struct Row {
    terms: String,
    bound: Ratio,
    size: f64,
    power: i64,
}

impl Row {
    fn new(bound: &Ratio) -> Row {
        let size = size(bound);
        let power = if bound.is_zero() || (-0.5..4.0).contains(&size) { 0 } else { -size.floor() as i64 };
        Row { terms: String::new(), bound: bound.clone(), size, power }
    }

    fn add(&mut self, coefficient: &Ratio, unit: i64, name: &str) {
        if !coefficient.is_zero() && size(coefficient) + unit as f64 >= self.size + NEGLIGIBLE_TERM {
            self.terms += &term(coefficient, unit + self.power, name);
        }
    }

    /// Its lines; none if it has no term.
    fn finish(self, name: &str, relation: &str) -> String {
        if self.terms.is_empty() {
            return String::new();
        }
        format!(" {name}:\n{}  {relation} {}\n", self.terms, decimal(&self.bound, self.power))
    }
}

fn term(coefficient: &Ratio, power: i64, name: &str) -> String {
    format!("  {} {} {name}\n", if coefficient.is_negative() { '-' } else { '+' }, decimal(coefficient, power))
}

/// The absolute value times ten to a power.
fn decimal(value: &Ratio, power: i64) -> String {
    (value.abs() * Ratio::from(10).pow(power)).to_decimal(DIGITS)
}

/// About log₁₀ of the absolute value, also beyond the range of floats; −∞ for 0.
fn size(value: &Ratio) -> f64 {
    let float = value.to_f64().abs();
    if float.is_normal() || value.is_zero() {
        return libm::log10(float);
    }
    let magnitude = value.magnitude();
    size(&(value * Ratio::dyadic(1, -magnitude))) + magnitude as f64 * std::f64::consts::LOG10_2
}
