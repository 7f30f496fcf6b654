//! A few linear predictors under a law on two or three points `(x, y)`.

use super::guarantee::{Bound, Penalty};
use super::setting::{Failure, Profile, Weights};
use crate::checks::prelude::*;
use crate::theorems::families::classes::ClassTable;
use crate::theorems::families::tables::listed;
use crate::theorems::gao::laws::FiniteLaw;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Task {
    /// The loss `|θx − y|`.
    Regression,
    /// The loss `max(0, 1 − yθx)`.
    Classification,
}

/// The losses of some slopes `θ`.
pub struct Predictors {
    pub table: ClassTable,
    pub slopes: Vec<Ratio>,
    /// A bound `B` on their size.
    pub norm: Ratio,
}

impl Predictors {
    /// Reads the law, the slopes and the sample size.
    pub fn read(case: &mut Case, task: Task) -> Outcome<Predictors> {
        let law = case.distribution("law", 2..=3, |case| {
            let x = case.number("x", "[-10, 10]")?;
            Ok(match task {
                Task::Regression => vec![x, case.number("y", "[-4, 4]")?],
                Task::Classification => vec![x, case.choice("y", &[1, -1])?.into()],
            })
        })?;
        case.assume("x is not always 0", law.points().iter().any(|point| !point[0].is_zero()))?;
        let norm = case.number("B", "(0, 100]")?;
        let slopes = case.list("class", 1..=3, |case| case.number("θ", Range::closed(-&norm, &norm)))?;
        let size = case.integer("n", 1..=if law.points().len() == 2 { 100 } else { 8 })?;
        case.show("the law of (x, y)", listed(law.points(), law.weights()));
        case.show("the loss", if task == Task::Regression { "L |θx − y|" } else { "L max(0, 1 − yθx)" });
        let loss = |slope: &Ratio, point: &Point| match task {
            Task::Regression => (slope * &point[0] - &point[1]).abs(),
            Task::Classification => (1 - slope * &point[0] * &point[1]).max(Ratio::ZERO),
        };
        let rows = slopes.iter().map(|slope| law.points().iter().map(|point| loss(slope, point)).collect()).collect();
        Ok(Predictors { table: ClassTable { law, norm: Norm::L2, rows, size }, slopes, norm })
    }

    /// The Lipschitz norm of a residual in the pair `(x, y)`.
    pub fn in_pair(slope: &Ratio) -> Real {
        Real::from(1 + slope.pow(2)).sqrt()
    }

    /// Reads absolute residuals, as functions on the plane. Each attains its Lipschitz norm at infinity.
    pub fn profile(case: &mut Case) -> Outcome<Profile> {
        let Predictors { table, slopes, norm } = Predictors::read(case, Task::Regression)?;
        let (tau, size) = (FiniteLaw::of(&table).t1(case)?, table.size);
        // The largest of 0 and some signed sums is at most the sum of their positive parts.
        let squares = table.map(|_, value| value.pow(2) / size as i64).true_means();
        let reach: Real = squares.into_iter().map(|square| Real::from(square).sqrt() / 2).sum();
        let second_moment = table.law.atoms().map(|(point, weight)| point[0].pow(2) * weight).sum();
        let (lipschitz, members) = (Predictors::in_pair(&norm), slopes.len());
        let breach = move |_: &mut Case, bound: &Bound| {
            let failure = table.failure(slopes.iter().map(|slope| bound.at(&Predictors::in_pair(slope))));
            // The regularizer of −f is only known to be at most the Lipschitz penalty.
            Ok(match bound.penalty {
                Penalty::TrueRegularizer => {
                    failure.hull(&table.failure(slopes.iter().map(|_| bound.remainder.clone())))
                }
                _ => failure,
            })
        };
        Ok(Profile {
            lipschitz,
            average: Real::ZERO.hull(&reach),
            local_average: Some(reach.clone()),
            reach,
            cover: Real::ONE.hull(&Real::integer(members)),
            weights: Some(Weights { norm, second_moment }),
            ..Profile::new(size, tau, Failure::Direct(Box::new(breach)))
        })
    }
}
