//! A packing of the Hölder ball by bumps of either sign, and Assouad's lower bound on it.
//!
//! The cube is cut into `J^d` cells of side `h`. A member is `± A h^α Π (4 u_i (1 − u_i))^q` on each, where `u` is the
//! place within the cell and `q = ⌈α⌉`. Its derivatives below order `q` vanish on the cells' faces.

use crate::checks::prelude::*;
use crate::expr::Expr;

/// The packings of one Hölder ball, one for each number `J` of cells along an axis.
pub struct Bumps {
    /// The number of covariates.
    pub dimension: usize,
    /// The Hölder exponent α.
    pub smoothness: Ratio,
}

impl Bumps {
    /// `q`.
    pub fn power(&self) -> i64 {
        self.smoothness.ceil().to_i64().expect("the smoothness is small")
    }

    /// `A`. Each derivative of a bump costs a factor of at most `4q`.
    fn scale(&self) -> Ratio {
        Ratio::from(4 * self.power()).pow(-self.power()) / self.dimension.max(2) as i64
    }

    /// A member on the cell of this point, without its sign and its factor `h^α`, and that cell.
    pub fn piece(&self, cells: i64, point: &[Ratio]) -> (Expr, Vec<Ratio>) {
        let cell: Vec<Ratio> = point.iter().map(|x| (x * cells).floor().min((cells - 1).into())).collect();
        let factor = |(axis, corner): (usize, &Ratio)| {
            let place = Expr::coordinate(axis) * cells - corner;
            ((Expr::from(1) - &place) * place * 4).pow(self.power())
        };
        (cell.iter().enumerate().map(factor).fold(Expr::constant(self.scale()), |product, it| product * it), cell)
    }

    /// The height of a bump at this place within its cell.
    pub fn height(&self, cells: f64, place: &[f64]) -> f64 {
        let shape: f64 = place.iter().map(|u| libm::pow(4.0 * u * (1.0 - u), self.power() as f64)).product();
        self.scale().to_f64() * libm::pow(cells, -self.smoothness.to_f64()) * shape
    }

    /// The squared `L²` norm of every member.
    pub fn squared_norm(&self, cells: f64) -> f64 {
        // The mean of (4u(1 − u))^j over [0, 1] is the product of 2i/(2i + 1) up to i = j.
        let mean: f64 = (1..=2 * self.power()).map(|i| 2.0 * i as f64 / (2.0 * i as f64 + 1.0)).product();
        let peak = self.height(cells, &[]);
        peak * peak * libm::pow(mean, self.dimension as f64)
    }

    /// The root of half the Kullback-Leibler divergence between two members that differ in one cell, under normal
    /// noise of variance 1. By Pinsker's inequality it bounds their distance in total variation.
    pub fn signal(&self, cells: f64, draws: f64) -> f64 {
        (draws * self.squared_norm(cells) / libm::pow(cells, self.dimension as f64)).sqrt()
    }

    /// Assouad's bound: no estimator's mean squared `L²` error over the members is smaller.
    pub fn least_error(&self, cells: f64, draws: f64, noise: f64) -> f64 {
        self.squared_norm(cells) * (1.0 - self.signal(cells, draws) / noise)
    }
}
