//! The native half of the Python package: the library's front door, and the program.
//!
//! Python's `arguments` become the library's. The `worker` makes the call without the GIL, and `results` keeps its
//! answer, from which Python takes what it needs. The Python half is in `../wasserproof`.

mod arguments;
#[expect(dead_code, reason = "Python does not call `main`")]
#[path = "../../src/bin/wasserproof/main.rs"]
mod program;
mod results;
mod worker;

use self::program::*;

#[pyo3::pymodule]
mod _native {
    use std::ffi::OsString;
    use std::process::ExitCode;

    use pyo3::prelude::*;
    use wasserproof::{DistanceOptions, RunOptions, SolveOptions};

    use crate::arguments::{Costs, Options, Source, Table, Weights};
    #[pymodule_export]
    use crate::results::Answer;
    use crate::worker::{self, Stop};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pyfunction]
    fn distance(py: Python, first: Table, second: Table, cost: Option<Costs>, options: Options) -> PyResult<Answer> {
        let options = options.for_distance()?;
        worker::run(py, 1, move |_| {
            let options = DistanceOptions { cost: cost.map(Costs::matrix).transpose()?, ..options };
            Ok(wasserproof::distance(&first.sample(), &second.sample(), &options)?.into())
        })
    }

    #[pyfunction]
    fn transport(py: Python, first: Option<Weights>, second: Option<Weights>, cost: Costs) -> PyResult<Answer> {
        let (first, second) = (Weights::exact(first, "weights_a")?, Weights::exact(second, "weights_b")?);
        worker::run(py, 1, move |_| {
            Ok(wasserproof::transport(first.as_deref(), second.as_deref(), &cost.matrix()?)?.into())
        })
    }

    #[pyfunction]
    fn solve(py: Python, sample: Table, options: Options) -> PyResult<Answer> {
        let (threads, options) = (options.threads()?, options.for_solve()?);
        worker::run(py, threads, move |stop| {
            let heed = |_| stop.heed();
            Ok(wasserproof::solve(&sample.sample(), &SolveOptions { progress: Some(&heed), ..options })?.into())
        })
    }

    #[pyfunction]
    fn check(py: Python, sources: Vec<Source>, options: Options) -> PyResult<Answer> {
        let inputs: Vec<_> = sources.into_iter().map(Source::input).collect();
        test(py, &options, move |options| wasserproof::check(&inputs, options))
    }

    #[pyfunction]
    fn audit(py: Python, ids: Vec<String>, options: Options) -> PyResult<Answer> {
        test(py, &options, move |options| wasserproof::audit(&crate::options::borrowed(&ids), options))
    }

    fn test(
        py: Python,
        options: &Options,
        work: impl FnOnce(&RunOptions) -> Result<wasserproof::Run, wasserproof::Error> + Send + 'static,
    ) -> PyResult<Answer> {
        let (threads, options) = (options.threads()?, options.for_run()?);
        worker::run(py, threads, move |stop: &Stop| {
            Ok(work(&RunOptions { progress: Some(&|_, _, _| stop.heed()), ..options })?.into())
        })
    }

    #[pyfunction]
    fn verify(py: Python, source: Source) -> PyResult<Answer> {
        worker::run(py, 0, move |_| Ok(wasserproof::verify(&source.input())?.into()))
    }

    /// Runs the program, and returns its exit code.
    #[pyfunction]
    fn main(py: Python, arguments: Vec<OsString>) -> Option<u8> {
        let code = py.detach(|| crate::program::start(arguments));
        (0..=u8::MAX).find(|number| ExitCode::from(*number) == code)
    }
}
