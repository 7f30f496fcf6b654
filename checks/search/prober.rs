//! Evaluating instances for a search, no more precisely than each needs, and counting the work.

use serde_json::Value;

use crate::checks::case::comparison::Judgement;
use crate::checks::case::draw::{Drawer, Style};
use crate::checks::case::oracle::{FINE, Source};
use crate::checks::case::property::{Property, Trial, evaluate};
use crate::checks::case::stop::Outcome;
use crate::checks::stream::Streams;
use crate::solve::solver::Accuracy;

/// Enough to tell most sides apart.
const COARSE: Accuracy = Accuracy { tolerance: 1e-3, budget: 30_000 };
/// How many worst cases of each part are also solved as linear programs.
const CROSS_CHECKS: usize = 12;

pub(crate) struct Prober<'a> {
    property: &'a dyn Property,
    pub streams: Streams,
    pub work: u64,
    pub cross_checks: usize,
}

impl<'a> Prober<'a> {
    pub fn new(property: &'a dyn Property, streams: Streams) -> Prober<'a> {
        Prober { property, streams, work: 0, cross_checks: 0 }
    }

    /// Evaluates the instance that stream `index` draws.
    pub fn drawn(&mut self, style: Style, index: u64) -> Outcome<Trial> {
        self.probe(&Value::Null, Drawer::new(style, self.streams.get(index)))
    }

    /// Evaluates an instance; the variables that it lacks take their simplest values.
    pub fn given(&mut self, tree: &Value) -> Outcome<Trial> {
        self.probe(tree, Drawer::new(Style::Numbered(0), self.streams.get(0)))
    }

    fn probe(&mut self, tree: &Value, drawer: Drawer) -> Outcome<Trial> {
        let trial = self.solve(tree, Some(drawer), COARSE, self.cross_checks < CROSS_CHECKS)?;
        if trial.judgement == Judgement::Unresolved {
            self.solve(&trial.instance.tree, None, FINE, false)
        } else {
            Ok(trial)
        }
    }

    fn solve(&mut self, tree: &Value, drawer: Option<Drawer>, accuracy: Accuracy, cross_check: bool) -> Outcome<Trial> {
        let (trial, oracle) = evaluate(self.property, tree, drawer, Source::Solver { accuracy, cross_check });
        self.work = self.work.saturating_add(oracle.work);
        self.cross_checks += oracle.cross_checks;
        trial
    }
}
