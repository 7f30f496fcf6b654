//! A result of the library, and the pieces that Python may ask of it.

use std::fmt::Display;
use std::sync::Arc;

use anyhow::{Result, bail};
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use serde::Serialize;
use serde_json::{Value, json};
use wasserproof::{Choice, Distance, ReportOptions, Risk, Run, Verification};

use crate::worker;

/// The command's text and JSON, with the result itself for what is made on request.
#[pyclass(frozen, module = "wasserproof._native")]
pub struct Answer {
    #[pyo3(get)]
    text: String,
    #[pyo3(get)]
    json: String,
    result: Arc<Kept>,
}

enum Kept {
    Distance(Box<Distance>),
    Risk(Box<Risk>),
    Run(Box<Run>),
    Verification,
}

impl Answer {
    fn new<T: Display + Serialize>(result: T, keep: fn(Box<T>) -> Kept) -> Answer {
        let json = serde_json::to_string(&result).expect("every result has JSON");
        Answer { text: result.to_string(), json, result: keep(result.into()).into() }
    }
}

impl From<Distance> for Answer {
    fn from(distance: Distance) -> Answer {
        Answer::new(distance, Kept::Distance)
    }
}

impl From<Risk> for Answer {
    fn from(risk: Risk) -> Answer {
        Answer::new(risk, Kept::Risk)
    }
}

impl From<Run> for Answer {
    fn from(run: Run) -> Answer {
        Answer::new(run, Kept::Run)
    }
}

impl From<Verification> for Answer {
    fn from(verification: Verification) -> Answer {
        Answer::new(verification, |_| Kept::Verification)
    }
}

impl Kept {
    fn piece(&self, name: &str) -> Result<Value> {
        Ok(match (self, name) {
            (Kept::Distance(distance), "certificate") => distance.certificate()?.into(),
            (Kept::Distance(distance), "coupling") => json!([distance.counts(), distance.coupling()]),
            (Kept::Risk(risk), "certificate") => risk.certificate()?.into(),
            (Kept::Risk(risk), "distribution") => json!(risk.distribution()),
            (Kept::Risk(risk), "decision") => risk
                .decision
                .iter()
                .map(|Choice { name, values, is_vector }| json!([name, values, is_vector]))
                .collect(),
            (Kept::Risk(risk), "curve") => risk.curve_csv()?.into(),
            (Kept::Risk(risk), "plot") => risk.curve_svg()?.into(),
            (Kept::Risk(risk), "linear_program") => risk.linear_program()?.into(),
            (Kept::Run(run), "verdict") => json!(run.verdict()),
            (Kept::Run(run), "faults") => json!(run.faults()),
            _ => bail!("this result has no {name}"),
        })
    }
}

#[pymethods]
impl Answer {
    /// One piece of the result, as JSON.
    fn piece(&self, py: Python, name: String, threads: usize) -> PyResult<String> {
        let result = self.result.clone();
        worker::run(py, threads, move |_| Ok(result.piece(&name)?.to_string()))
    }

    /// The files of a run's report, each with its path.
    fn report<'py>(&self, py: Python<'py>, threads: usize) -> PyResult<Vec<(String, Bound<'py, PyBytes>)>> {
        let result = self.result.clone();
        let files = worker::run(py, threads, move |stop| {
            let Kept::Run(run) = &*result else { bail!("this result has no report") };
            Ok(wasserproof::report(
                run,
                &ReportOptions { progress: Some(&|_, _, _| stop.heed()), ..Default::default() },
            )?)
        })?;
        Ok(files.into_iter().map(|file| (file.path, PyBytes::new(py, &file.contents))).collect())
    }
}
