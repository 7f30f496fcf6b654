//! Calls the library without the GIL, on other threads, so that Python still hears Ctrl-C.

use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, Once};
use std::time::Duration;

use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;

/// How often Python looks for a signal.
const PATIENCE: Duration = Duration::from_millis(50);
/// That of a program's main thread, for which the library's limits on nesting are made.
const STACK_BYTES: usize = 8 << 20;

/// Whether the caller has stopped waiting.
#[derive(Clone, Default)]
pub struct Stop(Arc<AtomicBool>);

impl Stop {
    /// Abandons the work if nobody waits for it. The library calls this as it reports its progress.
    pub fn heed(&self) {
        if self.0.load(Ordering::Relaxed) {
            panic::resume_unwind(Box::new(()));
        }
    }
}

/// Does some work on so many threads, or on one a core for 0. Its error becomes a `ValueError`.
///
/// Each call has a pool of its own, since the threads of a lasting one would be missing after a fork.
pub fn run<T: Send + 'static>(
    py: Python,
    threads: usize,
    work: impl FnOnce(&Stop) -> anyhow::Result<T> + Send + 'static,
) -> PyResult<T> {
    quieten_abandoned_scopes();
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES).build();
    let pool = pool.map_err(|error| PyRuntimeError::new_err(format!("cannot start the threads: {error}")))?;
    let (stop, (sender, receiver)) = (Stop::default(), mpsc::channel());
    let (heard, receiver) = (stop.clone(), Mutex::new(receiver));
    pool.spawn(move || drop(sender.send(panic::catch_unwind(AssertUnwindSafe(|| work(&heard))))));
    loop {
        match py.detach(|| receiver.lock().expect("no other thread has it").recv_timeout(PATIENCE)) {
            Ok(Ok(result)) => return result.map_err(|error| PyValueError::new_err(format!("{error:#}"))),
            Ok(Err(payload)) => panic::resume_unwind(payload),
            Err(RecvTimeoutError::Disconnected) => unreachable!("the work always sends its outcome"),
            Err(RecvTimeoutError::Timeout) => {
                py.check_signals().inspect_err(|_| stop.0.store(true, Ordering::Relaxed))?
            }
        }
    }
}

/// A scope whose thread was abandoned panics in turn. That is no news, as a real panic has printed its own message.
fn quieten_abandoned_scopes() {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if info.payload_as_str() != Some("a scoped thread panicked") {
                usual(info);
            }
        }));
    });
}
