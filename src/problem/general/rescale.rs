//! The change of variables u = s·x, after which a scaled problem has the plain norm and the same value.

use itertools::Itertools;

use super::{Extras, General, Metric};
use crate::expr::Expr;
use crate::number::{Extended, Ratio};
use crate::problem::continuous::{ContinuousProblem, Domain, Envelope, Range};
use crate::problem::{Distribution, Point};

impl Metric {
    /// A point or a direction in the scaled coordinates.
    pub(crate) fn scaled(&self, point: &[Ratio]) -> Point {
        point.iter().enumerate().map(|(axis, value)| value * self.scale(axis)).collect()
    }

    /// The valid metric whose change of variables undoes this one's.
    pub(crate) fn inverse(&self) -> Metric {
        Metric { scales: self.scales.iter().map(|(axis, scale)| (*axis, 1 / scale)).collect(), ..self.clone() }
    }
}

impl Extras {
    /// A valid function and domain with these extras, in the scaled coordinates.
    pub(crate) fn rescaled(&self, function: &Expr, domain: &Domain) -> (Expr, Domain, Extras) {
        let original = |axis: usize| Expr::coordinate(axis) * (1 / self.metric.scale(axis));
        let originals = (0..domain.dimension() + self.events.len()).map(original).collect_vec();
        let range = |(axis, range): (usize, &Range)| {
            let scale = self.metric.scale(axis);
            let end = |end: &Extended| end.finite().map_or(end.clone(), |end| (end * &scale).into());
            match range {
                Range::Interval { lower, upper } => Range::between(end(lower), end(upper)),
                Range::Labels(labels) => Range::Labels(labels.iter().map(|label| label * &scale).collect()),
            }
        };
        let extras = Extras {
            metric: Metric { scales: Vec::new(), prices: self.metric.prices.clone() },
            cuts: self.cuts.iter().map(|cut| cut.substitute(&originals)).collect(),
            events: self.events.iter().map(|event| event.substitute(&originals)).collect(),
        };
        (function.substitute(&originals), Domain::new(domain.ranges.iter().enumerate().map(range).collect()), extras)
    }
}

impl General<ContinuousProblem> {
    /// The same problem in the scaled coordinates, unless it is malformed.
    pub(crate) fn rescaled(&self) -> Result<General<ContinuousProblem>, String> {
        self.task().validate()?;
        let ContinuousProblem { loss, sample, domain, ground, radius } = &self.base;
        let (loss, domain, extras) = self.extras.rescaled(loss, domain);
        let points = sample.points().iter().map(|point| self.extras.metric.scaled(point)).collect();
        let sample = Distribution::new(points, sample.weights().to_vec()).map_err(|error| error.to_string())?;
        let base = ContinuousProblem { loss, sample, domain, ground: ground.clone(), radius: radius.clone() };
        Ok(General { base, extras })
    }
}

impl General<Envelope> {
    /// The same problem in the scaled coordinates, unless it is malformed.
    pub(crate) fn rescaled(&self) -> Result<General<Envelope>, String> {
        self.as_worst_case()?;
        let (function, domain, extras) = self.extras.rescaled(&self.base.function, &self.base.domain);
        let point = self.extras.metric.scaled(&self.base.point);
        Ok(General { base: Envelope { function, point, domain, ..self.base.clone() }, extras })
    }
}
