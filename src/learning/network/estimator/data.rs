//! Examples to train or test on.

use super::EstimatorError;

/// Covariates with their responses. A class label is held as a one-hot vector.
#[derive(Debug, Clone, PartialEq)]
pub struct Dataset {
    pub(super) dimension: usize,
    pub(super) outputs: usize,
    pub(super) covariates: Vec<f32>,
    pub(super) responses: Vec<f32>,
}

impl Dataset {
    /// Examples with `outputs` responses each; both arrays run example after example.
    pub fn new(covariates: Vec<f32>, responses: Vec<f32>, outputs: usize) -> Result<Self, EstimatorError> {
        let refuse = |cause| Err(EstimatorError::Data(cause));
        if covariates.is_empty() || responses.is_empty() {
            return refuse("there are no examples");
        }
        let examples = responses.len() / outputs.max(1);
        if responses.len() != examples * outputs || !covariates.len().is_multiple_of(examples) {
            return refuse("the covariates and responses do not divide into the same number of examples");
        }
        if !covariates.iter().chain(&responses).all(|value| value.is_finite()) {
            return refuse("a covariate or a response is not finite");
        }
        Ok(Self { dimension: covariates.len() / examples, outputs, covariates, responses })
    }

    /// Examples with one real response each.
    pub fn regression(covariates: Vec<f32>, responses: Vec<f32>) -> Result<Self, EstimatorError> {
        Self::new(covariates, responses, 1)
    }

    /// Examples with a label each, counted from 0.
    pub fn classification(covariates: Vec<f32>, labels: &[usize], classes: usize) -> Result<Self, EstimatorError> {
        if labels.iter().any(|&label| label >= classes) {
            return Err(EstimatorError::Data("a label is not below the number of classes"));
        }
        let one_hot = |&label| (0..classes).map(move |class| f32::from(class == label));
        Self::new(covariates, labels.iter().flat_map(one_hot).collect(), classes)
    }

    /// The number of examples, which is at least 1.
    pub fn examples(&self) -> usize {
        self.responses.len() / self.outputs
    }

    /// The covariates, example after example.
    pub fn covariates(&self) -> &[f32] {
        &self.covariates
    }

    /// The responses, example after example.
    pub fn responses(&self) -> &[f32] {
        &self.responses
    }

    /// One example's covariates and responses.
    pub(super) fn example(&self, index: usize) -> (&[f32], &[f32]) {
        (
            &self.covariates[index * self.dimension..][..self.dimension],
            &self.responses[index * self.outputs..][..self.outputs],
        )
    }

    pub(super) fn indices(&self) -> Vec<usize> {
        (0..self.examples()).collect()
    }

    pub(super) fn subset(&self, indices: &[usize]) -> Self {
        let examples = indices.iter().map(|&index| self.example(index));
        let (covariates, responses): (Vec<_>, Vec<_>) = examples.unzip();
        Self { covariates: covariates.concat(), responses: responses.concat(), ..*self }
    }
}
