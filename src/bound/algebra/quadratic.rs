//! Quadratic functions in exact arithmetic: where they are stationary, and whether they are concave.

use super::polynomial::{Polynomial, Row, along, axis, dot};
use crate::expr::Expr;
use crate::number::Ratio;

/// The function `affine · (1, u) + uᵀ·matrix·u`. The matrix is empty if the function is affine.
#[derive(Clone, Debug)]
pub struct Quadratic {
    pub affine: Row,
    pub matrix: Vec<Vec<Ratio>>,
}

/// The points `start + t · direction`, plus any combination of some free vectors.
#[derive(Clone)]
pub struct Flat {
    pub start: Vec<Ratio>,
    pub direction: Vec<Ratio>,
    free: Vec<Vec<Ratio>>,
}

/// The constraint `row · (1, u) + reach · t ≥ 0`.
pub struct Limit {
    pub row: Row,
    pub reach: Ratio,
}

impl Limit {
    /// The constraint's value on a flat's line, as a constant and a coefficient of t.
    pub fn on(&self, flat: &Flat) -> (Ratio, Ratio) {
        (&self.row[0] + dot(&self.row[1..], &flat.start), &self.reach + dot(&self.row[1..], &flat.direction))
    }
}

impl Flat {
    pub fn whole(dimension: usize) -> Flat {
        let zero = vec![Ratio::ZERO; dimension];
        Flat { start: zero.clone(), direction: zero, free: (0..dimension).map(|j| axis(j, dimension)).collect() }
    }

    /// Slides the flat along a vector until a function that grows by `rate` along it vanishes on the flat.
    fn cancel(&mut self, vector: &[Ratio], rate: &Ratio, on_line: (Ratio, Ratio), gradient: &[Ratio]) {
        let slide = |point: &mut Vec<Ratio>, value: Ratio| {
            if !value.is_zero() {
                *point = along(point, &(-value / rate), vector);
            }
        };
        slide(&mut self.start, on_line.0);
        slide(&mut self.direction, on_line.1);
        for free in &mut self.free {
            let value = dot(gradient, free);
            slide(free, value);
        }
    }

    /// Visits this flat, and each on which a further independent set of the limits is tight.
    pub fn faces(&self, limits: &[Limit], visit: &mut impl FnMut(&Flat)) {
        visit(self);
        for (index, limit) in limits.iter().enumerate() {
            let mut rates = self.free.iter().map(|free| dot(&limit.row[1..], free)).enumerate();
            if let Some((used, rate)) = rates.find(|(_, rate)| !rate.is_zero()) {
                let mut face = self.clone();
                let vector = face.free.remove(used);
                face.cancel(&vector, &rate, limit.on(self), &limit.row[1..]);
                face.faces(&limits[index + 1..], visit);
            }
        }
    }
}

impl Quadratic {
    /// The function u ↦ polynomial(origin + u) − level, for a polynomial of degree at most 2.
    pub fn around(polynomial: &Polynomial, origin: &[Ratio], level: &Ratio) -> Quadratic {
        let matrix = if polynomial.degree() == 2 { polynomial.matrix(origin.len()) } else { Vec::new() };
        let mut affine = polynomial.row(origin.len());
        affine[1..].iter_mut().zip(&matrix).for_each(|(rate, row)| *rate += &(2 * dot(row, origin)));
        affine[0] = polynomial.at(origin) - level;
        Quadratic { affine, matrix }
    }

    pub fn dimension(&self) -> usize {
        self.affine.len() - 1
    }

    /// The function less a multiple of the squared Euclidean norm.
    pub fn less_square(&self, weight: &Ratio) -> Quadratic {
        let mut result = self.clone();
        result.matrix.resize(self.dimension(), vec![Ratio::ZERO; self.dimension()]);
        result.matrix.iter_mut().enumerate().for_each(|(axis, row)| row[axis] -= weight);
        result
    }

    fn apply(&self, vector: &[Ratio]) -> Vec<Ratio> {
        self.matrix.iter().map(|row| dot(row, vector)).collect()
    }

    /// The coefficients of 1, t and t² at `start + t · direction`.
    pub fn on_line(&self, start: &[Ratio], direction: &[Ratio]) -> [Ratio; 3] {
        let (image, rates) = (self.apply(start), &self.affine[1..]);
        [
            &self.affine[0] + dot(rates, start) + dot(&image, start),
            dot(rates, direction) + 2 * dot(&image, direction),
            dot(&self.apply(direction), direction),
        ]
    }

    /// The line of a flat's maximizers, if the function is strictly concave in its free vectors.
    pub fn summit(&self, flat: &Flat) -> Option<Flat> {
        let mut flat = flat.clone();
        while let Some(vector) = flat.free.pop() {
            let image = self.apply(&vector);
            let curvature = Some(dot(&image, &vector)).filter(Ratio::is_negative)?;
            let on_line =
                (dot(&self.affine[1..], &vector) / 2 + dot(&image, &flat.start), dot(&image, &flat.direction));
            flat.cancel(&vector, &curvature, on_line, &image);
        }
        Some(flat)
    }
}

/// Writes xᵀMx as a sum of terms d·(ℓ·x)² with d < 0, if the symmetric M is negative semidefinite.
pub fn negative_squares(mut matrix: Vec<Vec<Ratio>>) -> Option<Vec<(Ratio, Vec<Ratio>)>> {
    let mut squares = Vec::new();
    for axis in 0..matrix.len() {
        let pivot = matrix[axis][axis].clone();
        if pivot.is_negative() {
            let form: Vec<Ratio> = matrix[axis].iter().map(|entry| entry / &pivot).collect();
            matrix.iter_mut().for_each(|row| *row = along(row, &-&row[axis], &form));
            squares.push((pivot, form));
        } else if !matrix[axis].iter().all(Ratio::is_zero) {
            return None;
        }
    }
    Some(squares)
}

/// A concave quadratic written so that interval arithmetic sees that its squares are negative.
pub fn as_negative_squares(polynomial: &Polynomial, dimension: usize) -> Option<Expr> {
    let linear = |rates: &[Ratio]| rates.iter().enumerate().map(|(j, rate)| Expr::coordinate(j) * rate).sum::<Expr>();
    let squares = negative_squares(polynomial.matrix(dimension)).filter(|_| polynomial.degree() == 2)?;
    let row = polynomial.row(dimension);
    Some(
        squares.iter().map(|(weight, form)| linear(form).square() * weight).sum::<Expr>() + linear(&row[1..]) + &row[0],
    )
}
