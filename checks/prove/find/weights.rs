//! Nonnegative weights under which some terms add up to 0. Floats pick the few that matter, and rationals solve.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::derivation::Prover;
use crate::bound::algebra::simplex::Tableau;
use crate::checks::prove::check::term::{Monomial, Term};
use crate::number::Ratio;

/// The most entries of a program that goes straight to rationals.
const SMALL: usize = 500;
/// The most monomials in a program.
pub const MAX_ROWS: usize = 330;

/// A term as its coefficients, each with the number of its monomial.
pub type Column = Vec<(usize, Ratio)>;

/// Numbers the monomials of some terms from 1, and says how many rows that takes.
pub fn columns<'a>(terms: impl IntoIterator<Item = &'a Term>) -> (Vec<Column>, usize) {
    let mut rows = BTreeMap::<&Monomial, usize>::new();
    let mut entry = |(monomial, value): &'a (Monomial, Ratio)| {
        let next = rows.len() + 1;
        (*rows.entry(monomial).or_insert(next), value.clone())
    };
    let columns = terms.into_iter().map(|term| term.monomials().iter().map(&mut entry).collect()).collect();
    (columns, rows.len() + 1)
}

/// Which diagonal entries of a positive semidefinite matrix can be positive, if its entries weight the columns and the
/// sum is 0. An entry must vanish where nothing can cancel it.
pub fn survivors(entries: &[(usize, usize, &Column)], size: usize, rows: usize) -> Vec<bool> {
    let mut alive = vec![true; size];
    loop {
        let mut signs = vec![[false; 2]; rows];
        for (i, j, column) in entries.iter().filter(|(i, j, _)| alive[*i] && alive[*j]) {
            for (row, value) in *column {
                signs[*row][usize::from(value.is_positive())] = true;
                signs[*row][usize::from(!value.is_positive())] |= i != j;
            }
        }
        let is_stuck = |(i, j, column): &&(usize, usize, &Column)| {
            i == j && alive[*i] && column.iter().any(|(row, _)| signs[*row] != [true; 2])
        };
        let stuck = entries.iter().filter(is_stuck).map(|(i, ..)| *i).collect_vec();
        if stuck.is_empty() {
            return alive;
        }
        stuck.into_iter().for_each(|i| alive[i] = false);
    }
}

impl Prover<'_> {
    /// Positive weights for some of the terms, among them one that is marked, under which their sum is 0.
    pub fn weights(&self, terms: &[(Term, bool)]) -> Option<Vec<(usize, Ratio)>> {
        let (mut all, rows) = columns(terms.iter().map(|(term, _)| term));
        self.spend(all.iter().map(Vec::len).sum::<usize>() + 10)?;
        let alive = survivors(&all.iter().enumerate().map(|(i, column)| (i, i, column)).collect_vec(), all.len(), rows);
        let mut chosen = alive.iter().positions(|is_alive| *is_alive).collect_vec();
        chosen.iter().any(|place| terms[*place].1).then_some(())?;
        // Row 0 asks that the weights of the marked terms come to 1.
        for (column, (_, is_marked)) in all.iter_mut().zip(terms) {
            let largest = column.iter().map(|(_, value)| value.abs()).max().unwrap_or(Ratio::ONE);
            column.extend(is_marked.then(|| (0, Ratio::dyadic(1, largest.magnitude()))));
        }
        let (program, rows) = renumbered(&all, &chosen);
        if rows * chosen.len() > SMALL {
            chosen = self.support(&program, rows)?.into_iter().map(|place| chosen[place]).collect();
        }
        let (program, rows) = renumbered(&all, &chosen);
        Some(self.simplex(&program, rows)?.into_iter().map(|(place, weight)| (chosen[place], weight)).collect())
    }

    /// The first phase of the simplex method, by Bland's rule.
    fn simplex(&self, columns: &[Column], rows: usize) -> Option<Vec<(usize, Ratio)>> {
        // Each row starts as an artificial variable, the last row is their sum, and the last column is the constant.
        let (width, constant) = (columns.len() + 1, columns.len());
        let mut tableau = Tableau { width, entries: vec![Ratio::ZERO; width * (rows + 1)] };
        (tableau.entries[constant], tableau.entries[rows * width + constant]) = (Ratio::ONE, Ratio::ONE);
        for (place, (row, value)) in
            columns.iter().enumerate().flat_map(|(place, all)| all.iter().map(move |it| (place, it)))
        {
            tableau.entries[row * width + place] = -value;
            tableau.entries[rows * width + place] -= value;
        }
        let (mut basic, mut free) = (vec![None; rows], (0..constant).map(Some).collect_vec());
        while tableau.at(rows, constant).is_positive() {
            let entering =
                (0..constant).filter(|place| free[*place].is_some() && tableau.at(rows, *place).is_negative());
            let column = entering.min_by_key(|place| free[*place])?;
            let limits = (0..rows).filter(|row| tableau.at(*row, column).is_negative());
            let row = limits.min_by_key(|row| (-tableau.at(*row, constant) / tableau.at(*row, column), basic[*row]))?;
            let touched = (0..=rows).filter(|row| !tableau.at(*row, column).is_zero()).count();
            let bits =
                (0..width).map(|place| tableau.at(row, place)).filter(|it| !it.is_zero()).map(|it| 1 + it.size() / 16);
            self.spend(touched * bits.sum::<usize>() / 3 + (rows + width) / 8)?;
            tableau.pivot(row, column);
            std::mem::swap(&mut basic[row], &mut free[column]);
        }
        let weights = (0..rows).filter_map(|row| Some((basic[row]?, tableau.at(row, constant).clone())));
        Some(weights.filter(|(_, weight)| weight.is_positive()).collect())
    }

    /// The columns that a solution uses, by the nonnegative least squares of Lawson and Hanson.
    fn support(&self, columns: &[Column], rows: usize) -> Option<Vec<usize>> {
        (rows <= MAX_ROWS).then_some(())?;
        let columns = balanced(columns, rows);
        let (mut active, mut weights, mut basis) = (Vec::<usize>::new(), Vec::<f64>::new(), Basis::default());
        let (mut barred, entries) = (vec![false; columns.len()], columns.iter().map(Vec::len).sum::<usize>());
        for _ in 0..6 * rows + 20 {
            self.spend((entries + 4 * rows * active.len()) / 100 + 1)?;
            let mut residual = vec![0.0; rows];
            residual[0] = 1.0;
            basis.project(&mut residual);
            let distance = length(&residual);
            if distance < 1e-11 {
                return Some(active);
            }
            let gain = |place: &usize| columns[*place].iter().map(|(row, value)| value * residual[*row]).sum::<f64>();
            let open = (0..columns.len()).filter(|place| !barred[*place]).map(|place| (gain(&place), place));
            let (_, next) = open.filter(|(gain, _)| *gain > 1e-9 * distance).min_by(|a, b| b.0.total_cmp(&a.0))?;
            barred[next] = true;
            if !basis.extend(&columns[next], rows) {
                continue;
            }
            active.push(next);
            weights.push(0.0);
            loop {
                let target = basis.solution();
                let limits =
                    (0..active.len()).filter(|i| target[*i] <= 0.0).map(|i| (weights[i] / (weights[i] - target[i]), i));
                let Some((share, leaving)) = limits.min_by(|a, b| a.0.total_cmp(&b.0)) else {
                    weights = target;
                    break;
                };
                weights
                    .iter_mut()
                    .zip(&target)
                    .for_each(|(weight, target)| *weight += share.max(0.0) * (target - *weight));
                weights.remove(leaving);
                let left = active.remove(leaving);
                barred[left] = left == next;
                self.spend(rows * active.len() * (active.len() - leaving) / 100 + 1)?;
                basis.directions.truncate(leaving);
                basis.triangle.truncate(leaving);
                active[leaving..].iter().all(|place| basis.extend(&columns[*place], rows)).then_some(())?;
            }
        }
        None
    }
}

/// Some columns, without the rows that none of them has.
fn renumbered(all: &[Column], chosen: &[usize]) -> (Vec<Column>, usize) {
    let used =
        chosen.iter().flat_map(|place| &all[*place]).map(|(row, _)| *row).chain([0]).sorted().dedup().collect_vec();
    let entry = |(row, value): &(usize, Ratio)| (used.partition_point(|other| other < row), value.clone());
    (chosen.iter().map(|place| all[*place].iter().map(entry).collect()).collect(), used.len())
}

fn length(vector: &[f64]) -> f64 {
    vector.iter().map(|entry| entry * entry).sum::<f64>().sqrt()
}

/// The columns in floats and of length 1, after a scaling of the rows that brings their entries near each other.
fn balanced(columns: &[Column], rows: usize) -> Vec<Vec<(usize, f64)>> {
    let floats = |column: &Column| column.iter().map(|(row, value)| (*row, value.to_f64())).collect_vec();
    let mut columns = columns.iter().map(floats).collect_vec();
    for _ in 0..3 {
        let mut largest = vec![0.0_f64; rows];
        columns.iter().flatten().for_each(|(row, value)| largest[*row] = largest[*row].max(value.abs()));
        for column in &mut columns {
            column.iter_mut().for_each(|(row, value)| *value /= largest[*row].sqrt());
            let size = length(&column.iter().map(|(_, value)| *value).collect_vec());
            column.iter_mut().for_each(|(_, value)| *value /= size);
        }
    }
    columns
}

/// Some columns as orthonormal directions times an upper triangle.
#[derive(Default)]
struct Basis {
    directions: Vec<Vec<f64>>,
    triangle: Vec<Vec<f64>>,
}

impl Basis {
    /// Takes from a vector its part along each direction, and gives those parts. A second pass undoes the rounding.
    fn project(&self, vector: &mut [f64]) -> Vec<f64> {
        let mut parts = vec![0.0; self.directions.len()];
        for (place, direction) in self.directions.iter().enumerate().cycle().take(2 * parts.len()) {
            let part: f64 = direction.iter().zip(&*vector).map(|(a, b)| a * b).sum();
            vector.iter_mut().zip(direction).for_each(|(entry, along)| *entry -= part * along);
            parts[place] += part;
        }
        parts
    }

    /// False if the column depends on those before it.
    fn extend(&mut self, column: &[(usize, f64)], rows: usize) -> bool {
        let mut vector = vec![0.0; rows];
        column.iter().for_each(|(row, value)| vector[*row] = *value);
        let parts = self.project(&mut vector);
        let size = length(&vector);
        if size > 1e-11 {
            self.triangle.push(parts.into_iter().chain([size]).collect());
            self.directions.push(vector.into_iter().map(|entry| entry / size).collect());
        }
        size > 1e-11
    }

    /// The weights of the columns that come nearest to the first unit vector.
    fn solution(&self) -> Vec<f64> {
        let mut weights = self.directions.iter().map(|direction| direction[0]).collect_vec();
        for (place, column) in self.triangle.iter().enumerate().rev() {
            weights[place] /= column[place];
            (0..place).for_each(|earlier| weights[earlier] -= weights[place] * column[earlier]);
        }
        weights
    }
}
