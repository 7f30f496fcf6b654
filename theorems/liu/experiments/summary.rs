//! Our figures beside the published ones.

use itertools::Itertools;
use serde::Serialize;
use statrs::statistics::Statistics;

use super::plan::{MAIN, Plan};
use super::protocol::{Table, TestSet};
use super::published::Published;
use super::run::{Cell, Outcome, Scores};
use crate::checks::counted;
use crate::checks::plot::{Axis, Mark, Panel, Plot, Sample};
use crate::stats::Estimate;

/// WDRO's mean gain over ERM, each repetition being one pair.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Gain {
    /// The mean, in [`Table::gain_unit`]; positive if WDRO is the better.
    #[serde(rename = "gain")]
    pub mean: f64,
    /// The lower end of Student's 95% interval, if there are two repetitions.
    #[serde(rename = "gain_low")]
    pub low: Option<f64>,
    /// Its upper end.
    #[serde(rename = "gain_high")]
    pub high: Option<f64>,
}

/// One cell on one test set. The scores are means over the repetitions.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Row {
    /// `main`, or the choice that was changed.
    pub choice: &'static str,
    /// The loss, or the corruption.
    pub task: &'static str,
    /// The test set.
    pub test_set: TestSet,
    /// The shift probability in training.
    pub shift: f64,
    /// The paper's score for ERM.
    pub published_erm: f64,
    /// The paper's score for WDRO.
    pub published_wdro: f64,
    /// The paper's gain.
    pub published_gain: f64,
    /// Our score for ERM.
    pub erm: f64,
    /// Its standard error, if there are two repetitions.
    pub erm_error: Option<f64>,
    /// Whether our score for ERM is within three of the paper's standard errors of its own. If not, the two gains
    /// are over different baselines, and say little about each other.
    pub erm_matches: bool,
    /// Our score for WDRO.
    pub wdro: f64,
    /// Its standard error.
    pub wdro_error: Option<f64>,
    /// Our gain.
    #[serde(flatten)]
    pub gain: Gain,
    /// The mean radius chosen.
    pub radius: f64,
    /// The score of the tuned ERM.
    pub tuned: Option<f64>,
    /// The score of the Bayes rule.
    pub bayes: f64,
    /// Each repetition's gain.
    #[serde(skip)]
    gains: Vec<f64>,
}

/// The gain on one test set, averaged over some of the table's cells.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Average {
    /// The test set.
    pub test_set: TestSet,
    /// How many cells.
    pub cells: usize,
    /// The paper's.
    pub published_gain: f64,
    /// Ours.
    #[serde(flatten)]
    pub gain: Gain,
}

/// A rerun table.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Summary {
    /// The table's rows.
    pub rows: Vec<Row>,
    /// Its gain on each test set.
    pub averages: Vec<Average>,
    /// The same over the cells in which our ERM matches the paper's, for the test sets that have any.
    pub matched: Vec<Average>,
    /// One cell under the main settings, then under each other choice.
    pub sensitivity: Vec<Row>,
}

impl Gain {
    fn of(gains: &[f64]) -> Self {
        let estimate = Estimate::of(gains);
        let (low, high) = (gains.len() > 1).then(|| estimate.interval(0.05)).unzip();
        Self { mean: estimate.mean, low, high }
    }

    /// The interval, if there is one.
    pub fn interval(&self) -> Option<(f64, f64)> {
        self.low.zip(self.high)
    }
}

impl Row {
    fn new(table: Table, cell: &Cell, published: &Published, radius: f64, scores: &[Scores]) -> Self {
        let estimate = |score: fn(&Scores) -> f64| Estimate::of(&scores.iter().map(score).collect_vec());
        let (erm, wdro) = (estimate(|scores| scores.erm), estimate(|scores| scores.wdro));
        let tuned: Option<Vec<f64>> = scores.iter().map(|scores| scores.tuned).collect();
        let gains = scores.iter().map(|scores| table.gain(scores.erm, scores.wdro)).collect_vec();
        Self {
            choice: cell.choice,
            task: cell.task.name(),
            test_set: published.test_set,
            shift: cell.shift,
            published_erm: published.erm.value.to_f64(),
            published_wdro: published.wdro.value.to_f64(),
            published_gain: published.gain().value.to_f64(),
            erm: erm.mean,
            erm_error: (erm.count > 1).then_some(erm.error),
            erm_matches: published.matches_erm(erm.mean),
            wdro: wdro.mean,
            wdro_error: (wdro.count > 1).then_some(wdro.error),
            gain: Gain::of(&gains),
            radius,
            tuned: tuned.map(Statistics::mean),
            bayes: estimate(|scores| scores.bayes).mean,
            gains,
        }
    }
}

impl Summary {
    /// Gathers the outcomes of [`Plan::runs`], which must be all there and in that order.
    pub fn new(plan: &Plan, outcomes: &[Outcome]) -> Self {
        let (cells, published) = (plan.cells(), Published::rows(plan.table));
        assert_eq!(outcomes.len(), cells.len() * plan.repetitions, "every run has one outcome");
        let test_sets = cells[0].task.test_sets();
        let mut rows = Vec::new();
        for (index, cell) in cells.iter().enumerate() {
            let outcomes = || outcomes[index..].iter().step_by(cells.len());
            // Rounded, so that the digits that `f32` adds to a decimal do not show.
            let radius = (outcomes().map(|outcome| f64::from(outcome.radius)).mean() * 1e6).round() / 1e6;
            for (position, &test_set) in test_sets.iter().enumerate() {
                let key = (cell.task.name(), cell.shift, test_set);
                let printed = published.iter().find(|row| (row.task.as_str(), row.shift, row.test_set) == key);
                let scores = outcomes().map(|outcome| outcome.scores[position]).collect_vec();
                rows.push(Row::new(plan.table, cell, printed.expect("the paper has this row"), radius, &scores));
            }
        }
        let (mut rows, changed): (Vec<_>, Vec<_>) = rows.into_iter().partition(|row| row.choice == MAIN);
        let is_varied = |row: &&Row| changed.iter().any(|other| (other.task, other.shift) == (row.task, row.shift));
        let mut sensitivity = rows.iter().filter(is_varied).chain(&changed).cloned().collect_vec();
        sensitivity.sort_by_key(|row| row.test_set as u8);
        rows.sort_by_key(|row| (published.iter().position(|other| other.task == row.task), row.test_set as u8));
        let (averages, matched) = (averages(rows.iter()), averages(rows.iter().filter(|row| row.erm_matches)));
        Self { rows, averages, matched, sensitivity }
    }

    /// The gain against the shift probability: a panel for each task and test set.
    pub fn plot(&self, plan: &Plan) -> Plot {
        let table = plan.table;
        let panel = |rows: &[Row]| {
            let ours = |row: &Row| Sample { x: row.shift, y: row.gain.mean, band: row.gain.interval(), mass: None };
            let title = format!("{}, {} test set", rows[0].task, rows[0].test_set);
            Panel::new(&title, Axis::linear("shift probability"), Axis::linear(table.gain_unit()))
                .with(Mark::Measured, "rerun", rows.iter().map(ours))
                .with(Mark::Guide, "no gain", rows.iter().map(|row| (row.shift, 0.0)))
                .with(Mark::Points, "published", rows.iter().map(|row| (row.shift, row.published_gain)))
        };
        let title = format!("WDRO's gain over ERM in Table {} of Liu et al.", table.number());
        let caption = format!("Means of {}, with paired 95% intervals.", counted(plan.repetitions, "repetition"));
        let curves = self.rows.chunks(table.shifts().len()).sorted_by_key(|rows| rows[0].test_set as u8);
        Plot::new(&table.to_string(), &title, &caption, curves.map(panel))
    }
}

/// The gain on each test set that these rows have.
fn averages<'a>(rows: impl Iterator<Item = &'a Row>) -> Vec<Average> {
    let average = |rows: &[&Row]| {
        let mean = |repetition: usize| rows.iter().map(|row| row.gains[repetition]).mean();
        Average {
            test_set: rows[0].test_set,
            cells: rows.len(),
            published_gain: rows.iter().map(|row| row.published_gain).mean(),
            gain: Gain::of(&(0..rows[0].gains.len()).map(mean).collect_vec()),
        }
    };
    let rows = rows.sorted_by_key(|row| row.test_set as u8).collect_vec();
    rows.chunk_by(|a, b| a.test_set == b.test_set).map(average).collect()
}
