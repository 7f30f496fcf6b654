//! The short list of textbook facts that a replay may cite instead of computing.

use serde::Serialize;

/// A theorem taken on trust. The code that cites one checks its conditions, and the report names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[non_exhaustive]
pub struct Fact {
    /// The name by which it is known.
    pub name: &'static str,
    /// What it says.
    pub statement: &'static str,
}

impl Fact {
    /// Gives T₁ for every law of bounded support.
    pub const PINSKER: Fact = Fact {
        name: "Pinsker's inequality",
        statement: r"$\mathrm{TV}(Q, P)^2 \le H(Q \| P)/2$, so a law on a set of diameter $D$ satisfies $T_1(D^2/2)$.",
    };
    /// Gives T₂ for Gaussian laws.
    pub const TALAGRAND: Fact = Fact {
        name: "Talagrand's inequality",
        statement: r"$N(\mu, s^2 I)$ satisfies $T_2(2 s^2)$ in the Euclidean norm.",
    };
}
