//! The search for the multiplier in floats. It only proposes points, so it need not be right.
//!
//! The multiplier λ is held as the *rate* λ^(1/k), and a penalty as (rate · distance)ᵏ, which stays
//! in range at orders where λ and the cost do not.

use super::candidates::{Candidates, Contest};
use super::model::Model;

const MAX_STEPS: usize = 200;
/// Rates this close, relatively, are the same to within the noise of a sum.
const RESOLUTION: f64 = 1e-13;
/// The factor by which a bracket with one end missing is widened.
const GROWTH: f64 = 4.0;

/// For each atom, the distinct points that it takes just below and just above the optimal multiplier.
pub fn propose(model: &Model, candidates: &Candidates) -> Vec<Vec<usize>> {
    let sketch = &candidates.sketch;
    let radius = (&model.problem.radius * &sketch.length_scale).to_f64();
    let search = Search {
        candidates,
        weights: (0..model.atoms.len()).map(|atom| model.weight(atom).to_f64()).collect(),
        order: model.problem.ground.order.exponent().to_f64(),
        unit: if radius.is_normal() { radius } else { 1.0 },
        budget: if radius.is_normal() { 1.0 } else { radius },
    };
    let (low, high) = search.bracket();
    let points = |(low, high): (&Pick, &Pick)| {
        let mut points = vec![sketch.points[low.position], sketch.points[high.position]];
        points.dedup();
        points
    };
    low.picks.iter().zip(&high.picks).map(points).collect()
}

struct Search<'a> {
    candidates: &'a Candidates,
    weights: Vec<f64>,
    order: f64,
    /// The length whose cost is 1: the radius, if it can serve.
    unit: f64,
    budget: f64,
}

#[derive(Clone, Copy, PartialEq)]
struct Pick {
    position: usize,
    cost: f64,
}

/// Where each atom goes at one rate.
#[derive(Clone)]
struct Response {
    rate: f64,
    picks: Vec<Pick>,
}

impl Search<'_> {
    /// Responses that overspend and that do not, at rates as close as they need be.
    fn bracket(&self) -> (Response, Response) {
        let stay = self.candidates.sketch.atoms.iter().map(|place| Pick { position: place.position, cost: 0.0 });
        let mut high = Response { rate: f64::INFINITY, picks: stay.collect() };
        let mut low = self.respond(0.0, None, &high);
        if !self.overspends(&low) {
            return (low.clone(), low);
        }
        for step in 1..=MAX_STEPS {
            // Cutting planes end the search, but alone they crawl at high orders.
            let wide = raise(high.rate / low.rate, self.order) > GROWTH;
            let crossing = self.crossing(&low, &high).filter(|_| step % 3 != 0 || !wide);
            let rate = crossing.unwrap_or_else(|| self.middle(low.rate, high.rate));
            if rate <= low.rate * (1.0 + RESOLUTION) || rate >= high.rate * (1.0 - RESOLUTION) {
                break;
            }
            let response = self.respond(rate, Some(&low), &high);
            let end = if self.overspends(&response) { &mut low } else { &mut high };
            *end = response;
        }
        (low, high)
    }

    /// The rate at which two responses score the same: where the dual's two tangents cross.
    fn crossing(&self, low: &Response, high: &Response) -> Option<f64> {
        let (losses, mut loss, mut cost) = (&self.candidates.sketch.losses, 0.0, 0.0);
        for ((low, high), weight) in low.picks.iter().zip(&high.picks).zip(&self.weights) {
            loss += weight * (losses[low.position] - losses[high.position]);
            cost += weight * (low.cost - high.cost);
        }
        let rate = raise(loss / cost, self.order.recip()) / self.unit;
        (cost.is_normal() && rate.is_finite()).then_some(rate)
    }

    fn middle(&self, low: f64, high: f64) -> f64 {
        match (low > 0.0, high.is_finite()) {
            (true, true) => low.sqrt() * high.sqrt(),
            (true, false) => low * GROWTH,
            (false, true) => high / GROWTH,
            (false, false) => self.unit.recip(),
        }
    }

    fn overspends(&self, response: &Response) -> bool {
        response.picks.iter().zip(&self.weights).map(|(pick, weight)| weight * pick.cost).sum::<f64>() > self.budget
    }

    /// An atom that goes to the same point at both ends of the bracket goes there throughout.
    fn respond(&self, rate: f64, low: Option<&Response>, high: &Response) -> Response {
        let mut picks = high.picks.clone();
        self.candidates.sweep(|atom, field| {
            let (low, high) = (low.map(|low| low.picks[atom].position), high.picks[atom].position);
            if low != Some(high) {
                let mut leader = Leader { rate, order: self.order, position: high, score: f64::MIN };
                field.run(&mut leader, &[high, low.unwrap_or(high)]);
                let sketch = &self.candidates.sketch;
                let distance = sketch.distance(sketch.atoms[atom].position, leader.position);
                picks[atom] = Pick { position: leader.position, cost: raise(distance / self.unit, self.order) };
            }
            (picks[atom].position, picks[atom].position)
        });
        Response { rate, picks }
    }
}

/// The highest score so far, as floats have it.
struct Leader {
    rate: f64,
    order: f64,
    position: usize,
    score: f64,
}

impl Contest for Leader {
    #[inline]
    fn admits(&self, loss: f64, distance: f64) -> bool {
        loss > self.score && loss - raise(self.rate * distance, self.order) > self.score
    }

    #[inline]
    fn enter(&mut self, position: usize, loss: f64, distance: f64) {
        let score = loss - raise(self.rate * distance, self.order);
        if score > self.score {
            (self.position, self.score) = (position, score);
        }
    }
}

#[inline]
fn raise(base: f64, exponent: f64) -> f64 {
    match exponent {
        1.0 => base,
        1.5 => base * base.sqrt(),
        2.0 => base * base,
        3.0 => base * base * base,
        _ => libm::pow(base, exponent),
    }
}
