//! The worst cases of the families on which a constant diverges.

use crate::checks::prelude::*;
use crate::expr::Expr;
use crate::problem::continuous::{ContinuousProblem, Domain};

/// The worst case of a loss on the line around the point mass at 0.
pub fn around_origin(loss: &str, order: Order, radius: Ratio) -> Outcome<ContinuousProblem> {
    let loss = Expr::parse(loss, &["z"]).map_err(Stop::broken)?;
    let (sample, ground) = (Distribution::dirac(vec![Ratio::ZERO]), Ground::new(Norm::Max, order));
    Ok(ContinuousProblem { loss, sample, domain: Domain::whole(1), ground, radius })
}
