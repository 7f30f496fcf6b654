//! Section 6 and Appendix E: the algorithm and the tables.
//!
//! The claims check the algorithm and each table's own arithmetic. A [`Plan`] reruns a table: its
//! [`Run`]s are independent of one another, and a [`Summary`] sets their outcomes beside the paper's.

// The claims.
mod algorithm_1;
mod arithmetic;
mod imbalanced;
mod published;
mod table_1;
mod table_2;
mod table_3;

// The experiments.
mod description;
mod digits;
mod plan;
mod protocol;
mod run;
mod sample;
mod simulation;
mod summary;

pub use digits::{Corruption, Digit, Mnist, SIDE};
pub use plan::Plan;
pub use protocol::{NormBound, Protocol, Table, Task, TestSet};
pub use run::{Cell, Outcome, Run, Scores};
pub use sample::{Draw, Sample};
pub use simulation::Noise;
pub use summary::{Average, Gain, Row, Summary};

use crate::checks::Claim;

/// The claims of this part of the paper, in its order.
pub fn claims() -> Vec<Claim> {
    vec![table_1::claim(), table_2::claim(), imbalanced::claim(), table_3::claim(), algorithm_1::claim()]
}
