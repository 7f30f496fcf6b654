//! Shows on a terminal that a long computation is going on.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

/// A run shorter than this shows nothing.
const DELAY: Duration = Duration::from_secs(2);
const TICK: Duration = Duration::from_millis(100);

/// Says what is being done now.
pub type Announce<'a> = &'a (dyn Fn(&str) + Sync);

/// Runs some work, which names each of its stages as it starts it. The stage and the time so far are shown on
/// standard error, if that is a terminal, and are cleared at the end.
pub fn during<T>(work: impl FnOnce(Announce) -> T) -> T {
    if !io::stderr().is_terminal() {
        return work(&|_| ());
    }
    let style = ProgressStyle::with_template("{spinner} {elapsed}  {wide_msg}").expect("the template is valid");
    let bar = &ProgressBar::hidden().with_style(style);
    thread::scope(|scope| {
        // Dropping the sender ends the ticks, after a panic too.
        let (_running, ended) = mpsc::channel::<()>();
        scope.spawn(move || {
            if ended.recv_timeout(DELAY) == Err(RecvTimeoutError::Timeout) {
                bar.set_draw_target(ProgressDrawTarget::stderr());
                while ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                    bar.tick();
                }
                bar.finish_and_clear();
            }
        });
        work(&|stage| bar.set_message(stage.to_owned()))
    })
}
