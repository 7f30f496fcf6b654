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
    /// Gives T₁ with the sharp constant for a law on two points.
    pub const REFINED_PINSKER: Fact = Fact {
        name: "Ordentlich and Weinberger's form of Pinsker's inequality",
        statement: r"A law on a set of diameter $D$ with an atom of mass $m > 1/2$ satisfies $T_1(D^2 (2m - 1) / \ln(m/(1 - m)))$.",
    };
    /// Gives T₂ for the uniform law on a cube, which is a Lipschitz image of a Gaussian law.
    pub const TALAGRAND_ON_A_CUBE: Fact = Fact {
        name: "Talagrand's inequality on a cube",
        statement: r"The uniform law on a cube of side $s$ satisfies $T_2(s^2/\pi)$ in the Euclidean norm.",
    };
    /// Bounds the Gaussian mass of a ball, wherever its center is.
    pub const ANDERSON: Fact = Fact {
        name: "Anderson's inequality",
        statement: r"Of all balls with one radius, that around 0 has the most mass under $N(0, I)$.",
    };
    /// Gives T₁ from a square-exponential moment.
    pub const BOLLEY_VILLANI: Fact = Fact {
        name: "Bolley and Villani's inequality",
        statement: r"For any $a > 0$ and any point $c$, $P$ satisfies $T_1((2/a)(1 + \ln E_P\, e^{a \|z - c\|^2}))$.",
    };
    /// Bounds a tail by the variance.
    pub const CANTELLI: Fact = Fact {
        name: "Cantelli's inequality",
        statement: r"A variable of variance $v$ strays by $a > 0$ or more to a given side of its mean with probability at most $v/(v + a^2)$.",
    };
}
