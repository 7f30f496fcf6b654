//! The Wasserstein regularizer of order 1 of a whole class, on the space of samples.

use itertools::Itertools;

use crate::checks::prelude::*;
use crate::theorems::families::classes::ClassTable;
use crate::theorems::gao::laws::rounded_up;

/// `R_⊗,1(ρ; −F)` for a table on the line, whose points are the whole space.
pub fn of_class(table: &ClassTable, radius: &Real) -> Outcome<Real> {
    let outcomes = table.sample().outcomes();
    let points = &table.law.points().concat();
    let at = |radius: Ratio| Dual { table, points, outcomes: &outcomes, radius }.minimum();
    // The regularizer does not fall as the radius grows.
    Ok(Real::between(at(1 / rounded_up(&radius.recip())?), at(rounded_up(radius)?)))
}

/// A line in the multiplier.
#[derive(Clone, Default)]
struct Line {
    intercept: Ratio,
    slope: Ratio,
}

impl Line {
    fn at(&self, multiplier: &Ratio) -> Ratio {
        &self.intercept + &self.slope * multiplier
    }

    fn plus(self, weight: &Ratio, other: &Line) -> Line {
        Line { intercept: self.intercept + weight * &other.intercept, slope: self.slope + weight * &other.slope }
    }
}

/// The convex, piecewise linear objective whose minimum over `λ ≥ 0` is the regularizer of a class.
struct Dual<'a> {
    table: &'a ClassTable,
    points: &'a [Ratio],
    outcomes: &'a [(Vec<usize>, Ratio)],
    radius: Ratio,
}

impl Dual<'_> {
    /// Cuts between a falling and a rising tangent until they meet on the graph.
    fn minimum(&self) -> Ratio {
        let mut falling = self.tangent(&Ratio::ZERO);
        let mut rising = Line { intercept: Ratio::ZERO, slope: self.radius.clone() };
        if !falling.slope.is_negative() {
            return falling.intercept;
        }
        loop {
            let crossing = (&falling.intercept - &rising.intercept) / (&rising.slope - &falling.slope);
            let tangent = self.tangent(&crossing);
            if tangent.at(&crossing) == rising.at(&crossing) {
                return tangent.at(&crossing);
            }
            let side = if tangent.slope.is_negative() { &mut falling } else { &mut rising };
            *side = tangent;
        }
    }

    fn tangent(&self, multiplier: &Ratio) -> Line {
        let highest =
            |lines: &mut dyn Iterator<Item = Line>| lines.max_by_key(|line| line.at(multiplier)).unwrap_or_default();
        let best_moves = |row: &Vec<Ratio>| {
            let atoms = || row.iter().zip(self.points);
            let best = |(value, from): (&Ratio, &Ratio)| {
                highest(&mut atoms().map(|(other, to)| Line { intercept: value - other, slope: -(to - from).abs() }))
            };
            atoms().map(best).collect_vec()
        };
        let members = self.table.rows.iter().map(best_moves).collect_vec();
        let budget = Line { intercept: Ratio::ZERO, slope: self.radius.clone() };
        self.outcomes.iter().fold(budget, |sum, (counts, chance)| {
            let on_sample = |moves: &Vec<Line>| {
                let add =
                    |sum: Line, (line, count): (&Line, &usize)| sum.plus(&Ratio::new(*count, self.table.size), line);
                moves.iter().zip(counts).fold(Line::default(), add)
            };
            sum.plus(chance, &highest(&mut members.iter().map(on_sample)))
        })
    }
}
