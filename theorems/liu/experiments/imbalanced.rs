//! Table 2: the recall and the specificity that its standard and imbalanced accuracies imply.

use itertools::{Itertools, iproduct};
use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;
use statrs::distribution::{ContinuousCDF, Normal};

use super::arithmetic::{RUNS, tally};
use super::protocol::{Protocol, Table, TestSet};
use super::published::Published;
use super::sample::Draw;
use super::simulation::{self, Noise};
use crate::checks::prelude::*;
use crate::checks::{Effort, FALSE_ALARM};

/// The draws from which the share of class 1 is estimated.
const DRAWS: usize = 100_000;

pub fn claim() -> Claim {
    Claim::new("liu/imbalanced-test-set", "Table 2's standard and imbalanced accuracies fit one classifier")
        .at("Section 6.1, Table 2")
        .method(
            r"Let $p$ be the share of class 1, sampled from the paper's model. A classifier of recall $a$ and
              specificity $b$ has the standard accuracy $A = p a + (1 - p) b$. If labels are reversed with probability
              $s$, and then half of those of class 1 are, its accuracy is $(p + s)/2 + (1 - p) b - s A$. So two printed
              accuracies give $a$ and $b$, which must lie from 0 to 1, up to the sampling error of 20 test sets. The
              paper does not say whether its imbalanced set is shifted.",
        )
        .statement(
            "recall and specificity",
            "If the imbalanced set is shifted as the training set is, each method at each shift has a recall and a
             specificity that give both of its printed accuracies.",
            feasible(|shift| TestSet::Imbalanced.shift(shift)),
        )
        .mutant("an imbalanced set with no shift", feasible(|_| 0.0))
}

fn share_of_class_1(lab: &Lab) -> f64 {
    let draw = Draw { examples: DRAWS, shift: 0.0, imbalanced: false };
    let sample = simulation::classification(draw, Noise::PRINTED, &mut Pcg64Mcg::from_rng(&mut lab.rng(0)));
    sample.data.responses()[1..].iter().step_by(2).filter(|label| **label == 1.0).count() as f64 / DRAWS as f64
}

/// `shift_of` gives the imbalanced set's shift from that in training.
fn feasible(shift_of: fn(f64) -> f64) -> Check {
    measured(move |lab| {
        let (rows, positive) = (Published::rows(Table::Two), *lab.shared("the share of class 1", share_of_class_1));
        let examples = RUNS as usize * Protocol::new(Table::Two, Effort::Full).test_examples;
        let deviations = Normal::standard().inverse_cdf(1.0 - FALSE_ALARM / (4 * rows.len()) as f64);
        let error = |share: f64, draws: usize| deviations * (share * (1.0 - share) / draws as f64).sqrt();
        let on = |test_set| rows.iter().filter(move |row| row.test_set == test_set);
        let pairs = iproduct!(on(TestSet::Standard), on(TestSet::Imbalanced)).filter(|(a, b)| a.shift == b.shift);
        let (mut results, mut summary) = (Vec::new(), format!("Class 1 has {:.0}% of the examples.", 100.0 * positive));
        for method in ["ERM", "WDRO"] {
            let score = |row: &Published| if method == "ERM" { &row.erm } else { &row.wdro }.value.to_f64() / 100.0;
            let mut rates = Vec::new();
            for (standard, imbalanced) in pairs.clone() {
                let (shift, standard, imbalanced) = (shift_of(standard.shift), score(standard), score(imbalanced));
                let true_negatives = imbalanced + shift * standard - (positive + shift) / 2.0;
                let slack = error(standard, examples) + error(imbalanced, examples) + error(positive, DRAWS) / 2.0;
                let classes = [
                    (standard - true_negatives, lab.term("the share of class 1", positive)),
                    (true_negatives, lab.term("the share of class −1", 1.0 - positive)),
                ];
                results.push(classes.iter().all(|(right, all)| (-slack..=all + slack).contains(right)));
                rates.push(classes.map(|(right, all)| 100.0 * right / all));
            }
            let [recall, specificity] = [0, 1].map(|class| {
                let (least, most) = rates.iter().map(|it| it[class]).minmax().into_option().unwrap_or_default();
                format!("{least:.0} to {most:.0}%")
            });
            summary += &format!(" {method} has a recall of {recall} and a specificity of {specificity}.");
        }
        Ok(tally(results, "pairs of accuracies", Evidence::Statistical).and(Measurement::new(
            Support::For,
            Evidence::Statistical,
            0,
            summary,
        )))
    })
}
