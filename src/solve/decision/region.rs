//! Decisions that meet their constraints exactly.

use itertools::Itertools;

use crate::number::{Extended, Ratio};
use crate::problem::continuous::Domain;
use crate::problem::decision::Constraint;

/// A point of the ranges that meets the constraints; none if there is none. It is near a start that nearly does.
///
/// This is the simplex method of Dutertre and de Moura, "A Fast Linear-Arithmetic Solver for DPLL(T)". Each left-hand
/// side is a variable too, and one that is out of bounds is put on its bound by one that has room, by Bland's rule.
pub fn feasible(ranges: &Domain, constraints: &[Constraint], start: &[Ratio]) -> Option<Vec<Ratio>> {
    let count = start.len();
    let limits = constraints.iter().map(|row| [Extended::NegativeInfinity, Extended::from(&row.bound)]);
    let bounds = ranges.ranges.iter().map(|range| [range.lower(), range.upper()]).chain(limits).collect_vec();
    let clamped = |variable: usize, value: &Ratio| {
        let [lower, upper] = bounds[variable].clone();
        Extended::from(value).clamp(lower, upper).finite().expect("a range holds a number").clone()
    };
    let mut values = start.iter().enumerate().map(|(variable, value)| clamped(variable, value)).collect_vec();
    values.extend(constraints.iter().map(|row| row.at(&values)).collect_vec());
    // Each row gives a basic variable in terms of the free ones.
    let mut rows = constraints.iter().map(|row| row.coefficients.clone()).collect_vec();
    let (mut basic, mut free) = ((count..values.len()).collect_vec(), (0..count).collect_vec());
    loop {
        let error = |row: usize| clamped(basic[row], &values[basic[row]]) - &values[basic[row]];
        let Some(row) = (0..rows.len()).filter(|&row| !error(row).is_zero()).min_by_key(|&row| basic[row]) else {
            values.truncate(count);
            return Some(values);
        };
        let error = error(row);
        let has_room = |column: &usize| {
            let (rate, variable) = (&rows[row][*column], free[*column]);
            let end = &bounds[variable][usize::from(rate.is_positive() == error.is_positive())];
            !rate.is_zero() && end.finite() != Some(&values[variable])
        };
        let column = (0..count).filter(has_room).min_by_key(|&column| free[column])?;
        let step = error / &rows[row][column];
        values[free[column]] += &step;
        rows.iter().zip(&basic).for_each(|(row, &variable)| values[variable] += &(&row[column] * &step));
        pivot(&mut rows, row, column);
        std::mem::swap(&mut basic[row], &mut free[column]);
    }
}

fn pivot(rows: &mut [Vec<Ratio>], row: usize, column: usize) {
    let mut solved = std::mem::take(&mut rows[row]);
    let divisor = -std::mem::replace(&mut solved[column], -Ratio::ONE);
    solved.iter_mut().for_each(|entry| *entry = &*entry / &divisor);
    for other in rows.iter_mut().filter(|other| other.get(column).is_some_and(|entry| !entry.is_zero())) {
        let factor = std::mem::take(&mut other[column]);
        other.iter_mut().zip(&solved).for_each(|(entry, term)| *entry += &(&factor * term));
    }
    rows[row] = solved;
}

/// A plain fraction, or else a short decimal, within a distance of a float.
pub fn short(value: f64, distance: f64) -> Ratio {
    let [value, distance] = [value, distance].map(|number| Ratio::from_f64(number).unwrap_or_default());
    let simplest = Ratio::simplest_between(&(&value - &distance), &(&value + &distance));
    // Most numbers are within 1/n² of a fraction with a denominator of n, which then means nothing.
    let denominator = Ratio::integer(simplest.denominator());
    if denominator <= 1000 && denominator.pow(2) * &distance * 20 <= 1 && simplest.abs() <= 1 << 20 {
        return simplest;
    }
    let mut decimals = (1..=17).filter_map(|digits| value.to_decimal(digits).parse::<Ratio>().ok());
    decimals.find(|decimal| (decimal - &value).abs() <= distance).unwrap_or(value.clone())
}
