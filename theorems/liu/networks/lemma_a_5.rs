//! Lemma A.5: a network of width `W` approximates an infinitely wide one, derivatives included.

use super::decay::{as_predicted, panels, shifted};
use super::thinning::thinned;
use crate::checks::prelude::*;

/// What rounding may add to a norm of 1.
pub const ROUNDING: f64 = 1e-9;

pub fn claim() -> Claim {
    let claim = Claim::new("liu/lemma-a.5", "Narrow networks approximate infinitely wide ones, derivatives included")
        .at("Appendix A, Lemma A.5")
        .method(
            r"The paper takes this lemma from Siegel. Each target is a fixed network of 16384 units, with an uneven
              density of each sign. Its units are split into cells of equal mass, and each cell is thinned to a few
              units with the same mass and the same moments of degree $m$: by Simpson's rule for $d = 1$, and at
              random for $d = 2$. The errors are the largest on a grid in the ball, for $d$ and $m$ of 1 and 2 and
              every $r$. Slopes are judged as for Theorem 3.4. The supremum over all measures is not reached: only
              these few are tried.",
        )
        .statement(
            "rate",
            r"Let $f = \int \sigma_m((x, 1) \cdot v)\, d\mu(v)$ over the sphere, with $\|\mu\| \le 1$, and
              $0 \le r \le m$. Some such $g$ with $W$ atoms has, on the unit ball, every derivative up to order $r$
              within $C(d, m) W^{-1/2-(2(m-r)+1)/(2d)}$ of that of $f$.",
            measured(|lab| {
                Ok(rate(lab).provided(thinned(lab).variation <= 1.0 + ROUNDING, "A measure's norm exceeds 1."))
            }),
        );
    with_mutants(claim)
}

/// The slopes of the errors, with their plot.
pub fn rate(lab: &Lab) -> Measurement {
    let decays = &thinned(lab).decays;
    let caption = "The largest error in the derivatives up to order r, as a geometric mean over the targets. \
                   Dashed: the predicted slopes.";
    let plot = Plot::new("rate", "Thinning a wide network", caption, panels(decays, "largest error"));
    as_predicted(decays).with_plot(plot)
}

/// Adds the faster rates that the same errors must reject.
pub fn with_mutants(claim: Claim) -> Claim {
    [(1, 0.15), (2, 0.5)].into_iter().fold(claim, |claim, (dimension, gain)| {
        let check = measured(move |lab| Ok(shifted(&thinned(lab).decays, dimension, -gain)));
        claim.mutant(&format!("{gain} faster for d = {dimension}"), check)
    })
}
