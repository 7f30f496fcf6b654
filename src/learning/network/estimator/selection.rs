//! Choosing among estimators by cross-validation.

use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::fit::Stream;
use super::{Adversary, Dataset, Estimator, EstimatorError, Loss, Model};

/// With one fold, one example in this many is held out.
const HOLD_OUT: usize = 5;

/// The outcome of cross-validation.
#[derive(Debug, Clone, PartialEq)]
pub struct Selection {
    /// Each candidate's [`Estimator::validation_error`].
    pub errors: Vec<f64>,
    /// The index of the candidate with the least error; the first of equals.
    pub chosen: usize,
    /// That candidate, fitted again on all the data.
    pub model: Model,
}

impl Selection {
    /// Cross-validates each candidate, in parallel, and refits the best.
    pub fn among(candidates: &[Estimator], data: &Dataset, folds: usize) -> Result<Self, EstimatorError> {
        let errors = candidates.par_iter().map(|candidate| candidate.validation_error(data, folds));
        // Collected in order first, so that the error reported does not depend on the threads.
        let errors = errors.collect::<Vec<_>>().into_iter().collect::<Result<Vec<_>, _>>()?;
        let chosen = (0..errors.len()).min_by(|&a, &b| errors[a].total_cmp(&errors[b]));
        let chosen = chosen.ok_or(EstimatorError::Setting("there is no candidate to choose from"))?;
        Ok(Self { model: candidates[chosen].fit(data)?, errors, chosen })
    }
}

impl Estimator {
    /// The same estimator with another radius.
    pub fn with_radius(&self, radius: f32) -> Self {
        Self { adversary: Adversary { radius, ..self.adversary.clone() }, ..self.clone() }
    }

    /// Chooses among `radii` by cross-validation, and fits at the best.
    pub fn select_radius(&self, data: &Dataset, radii: &[f32], folds: usize) -> Result<Selection, EstimatorError> {
        let candidates: Vec<_> = radii.iter().map(|&radius| self.with_radius(radius)).collect();
        Selection::among(&candidates, data, folds)
    }

    /// The error on held-out examples, which no adversary moves: the mean loss, or for a
    /// classifier the share of wrong labels. One fold means holding out a random fifth.
    pub fn validation_error(&self, data: &Dataset, folds: usize) -> Result<f64, EstimatorError> {
        let parts = if folds == 1 { HOLD_OUT } else { folds };
        if !(2..=data.examples()).contains(&parts) {
            return Err(EstimatorError::Folds { folds, examples: data.examples() });
        }
        let mut order = data.indices();
        order.shuffle(&mut self.random(Stream::Folds));
        let (mut total, mut held) = (0.0, 0);
        for fold in 0..folds {
            let [start, end] = [fold, fold + 1].map(|fold| fold * order.len() / parts);
            let model = self.fit(&data.subset(&[&order[..start], &order[end..]].concat()))?;
            let held_out = data.subset(&order[start..end]);
            let size = (end - start) as f64;
            total += match self.loss {
                // Whole numbers of mistakes, so that equal candidates tie exactly.
                Loss::CrossEntropy => ((1.0 - model.accuracy(&held_out)?) * size).round(),
                loss => model.risk(&held_out, loss)? * size,
            };
            held += end - start;
        }
        Ok(total / held as f64)
    }
}
