//! A protocol's settings in words, for the output of a rerun.

use itertools::Itertools;

use super::digits::CORNER;
use super::protocol::{Protocol, Table};
use super::simulation::Noise;
use crate::checks::counted;
use crate::learning::network::estimator::{Adversary, Architecture, Constraint, Step, Training};

impl Protocol {
    /// The settings in words, each under a heading.
    pub fn describe(&self, table: Table) -> Vec<(&'static str, String)> {
        let decays = self.weight_decays.iter().join(", ");
        let bayes = match table {
            Table::Three => "a ceiling: an oracle that knows each true digit, and whether it was shifted",
            Table::One | Table::Two => "the Bayes rule of each test distribution, on the same examples",
        };
        vec![
            ("data", self.data(table)),
            ("network", self.network()),
            ("training", self.training()),
            ("adversary", self.adversary(table)),
            ("radius", self.radius(table)),
            ("tuned", format!("ERM with no norm bound, and the best weight decay of {decays} by the same rule")),
            ("Bayes", bayes.to_owned()),
        ]
    }

    fn data(&self, table: Table) -> String {
        let Self { training_examples, test_examples, noise: Noise { standard, shifted }, .. } = self;
        let details = match table {
            Table::One => format!("noise of standard deviation {standard}, or {shifted} if shifted"),
            Table::Two => format!(
                "noise of standard deviation {standard}; a shift changes the label alone; the imbalanced set is \
                 shifted as the training set is"
            ),
            Table::Three => format!("the corner is {CORNER} × {CORNER}; a confused label becomes either lookalike"),
        };
        format!("{training_examples} training and {test_examples} test examples, drawn afresh for each run; {details}")
    }

    fn network(&self) -> String {
        let Architecture { channels, hidden, .. } = &self.estimator.architecture;
        let convolutions = channels.iter().map(|channels| format!("{channels}-channel convolution, ")).join("");
        let shared_out = |norms: &str, bound: f32| {
            let each = libm::powf(bound, 1.0 / (hidden.len() + 1) as f32);
            format!("{norms} whose product is at most {bound}, and {each:.2} a layer, for ERM too")
        };
        let bound = match self.estimator.constraint {
            Constraint::None => "no norm bound".to_owned(),
            Constraint::Spectral(bound) => shared_out("spectral norms", bound),
            Constraint::MaxNorm(bound) => shared_out("Lipschitz constants in the max norm", bound),
            Constraint::Kappa(bound) => format!("κ at most {bound}, for ERM too"),
        };
        format!("{convolutions}hidden layers {}, ReLU; {bound}", hidden.iter().join("-"))
    }

    fn training(&self) -> String {
        let Training { epochs, batch, learning_rate, .. } = self.estimator.training;
        format!(
            "Adam from He's weights and centered units, {} in batches of {batch}, at rate {learning_rate} with \
             warm-up and cosine decay; ERM and WDRO share the data, the initial weights and the batches",
            counted(epochs, "epoch")
        )
    }

    fn adversary(&self, table: Table) -> String {
        let Adversary { order, norm, steps, step, moves_responses, .. } = &self.estimator.adversary;
        let step = match step {
            Step::Averaged => "repaired",
            Step::Accumulated => "as printed",
        };
        let responses = match (moves_responses, table) {
            (false, _) => "responses stay",
            (true, Table::One) => "responses move",
            (true, _) => "labels move as one-hot vectors",
        };
        format!("order {order} in the {norm} norm, {steps} inner steps, line 8 {step}; nothing is clipped; {responses}")
    }

    fn radius(&self, table: Table) -> String {
        let validation = match self.folds {
            1 => "one held-out fifth".to_owned(),
            folds => format!("{folds}-fold cross-validation"),
        };
        let criterion = if table == Table::One { "loss" } else { "error rate" };
        let radii = self.radii.iter().join(", ");
        format!("the best of {radii} by the {criterion} in {validation}, then a fit on all the data")
    }
}
