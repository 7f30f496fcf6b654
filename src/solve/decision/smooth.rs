//! A loss in floats with its kinks rounded off, and its derivatives.
//!
//! A kink becomes a hyperbola, whose slope is the kink's multiplier. The multiplier is also kept as a variable of its
//! own, which makes Newton's method far less sensitive to the sharpness of the hyperbola (Chan, Golub and Mulet,
//! "A Nonlinear Primal-Dual Method for Total Variation-Based Image Restoration").

use itertools::{Itertools, izip};

use super::hessian::{Hessian, dot};
use crate::certificate::decision::curve::Curve;
use crate::certificate::decision::form::{Form, Operation, Term};
use crate::expr::Scalar;
use crate::number::Interval;

/// A form, with its value at the last point at which it was evaluated.
#[derive(Clone, Default)]
pub struct Smooth {
    pub constant: f64,
    pub linear: Vec<(usize, f64)>,
    pub terms: Vec<Bend>,
    pub value: f64,
}

#[derive(Clone)]
pub struct Bend {
    factor: f64,
    operation: Operation,
    arguments: Vec<Smooth>,
    /// The partial derivatives in the arguments.
    slopes: Vec<f64>,
    /// A kink's multipliers, which tend to its slopes.
    duals: Vec<f64>,
    /// The height of a kink's hyperbola over its axis.
    height: f64,
}

impl Smooth {
    pub fn new(form: &Form<Interval>, factor: f64) -> Smooth {
        let bend = |term: &Term<Interval>| Bend {
            factor: factor * term.factor.midpoint(),
            operation: term.operation.clone(),
            arguments: term.arguments.iter().map(|argument| Smooth::new(argument, 1.0)).collect(),
            slopes: vec![0.0; term.arguments.len()],
            duals: Vec::new(),
            height: 0.0,
        };
        Smooth {
            constant: factor * form.constant.midpoint(),
            linear: form.linear.iter().map(|(variable, rate)| (*variable, factor * rate.midpoint())).collect(),
            terms: form.terms.iter().map(bend).collect(),
            value: 0.0,
        }
    }

    fn linear_at(&self, point: &[f64]) -> f64 {
        self.linear.iter().map(|&(variable, rate)| rate * point[variable]).sum()
    }

    /// The value, to which each kink adds at most about `blur`.
    pub fn evaluate(&mut self, point: &[f64], blur: f64) -> f64 {
        let bends: f64 = self.terms.iter_mut().map(|bend| bend.factor * bend.evaluate(point, blur)).sum();
        self.value = self.constant + self.linear_at(point) + bends;
        self.value
    }

    pub fn add_gradient(&self, weight: f64, gradient: &mut [f64]) {
        self.linear.iter().for_each(|&(variable, rate)| gradient[variable] += weight * rate);
        self.terms.iter().for_each(|bend| bend.add_combination(weight * bend.factor, &bend.slopes, gradient));
    }

    /// The derivative along a step.
    pub fn rise(&self, step: &[f64]) -> f64 {
        let inner =
            |bend: &Bend| -> f64 { izip!(&bend.arguments, &bend.slopes).map(|(u, rate)| rate * u.rise(step)).sum() };
        self.linear_at(step) + self.terms.iter().map(|bend| bend.factor * inner(bend)).sum::<f64>()
    }

    /// Adds a multiple of the Hessian, in which a curvature of the wrong sign counts by its size.
    pub fn add_hessian(&self, weight: f64, hessian: &mut Hessian) {
        for bend in &self.terms {
            let weight = weight * bend.factor;
            bend.add_curvature(weight.abs(), hessian);
            izip!(&bend.arguments, &bend.slopes).for_each(|(u, slope)| u.add_hessian(weight * slope, hessian));
        }
    }

    /// Roughly how fast the gradient turns at its kinks.
    pub fn sharpness(&self) -> f64 {
        let own = |bend: &Bend| match bend.operation {
            Operation::Max => bend.sharpness(),
            Operation::Norm => (1.0 - dot(&bend.slopes, bend.duals()) / bend.slopes.len() as f64) / bend.height,
            _ => 0.0,
        };
        let inner = |bend: &Bend| -> f64 {
            izip!(&bend.arguments, &bend.slopes).map(|(u, rate)| rate.abs() * u.sharpness()).sum()
        };
        self.terms.iter().map(|bend| bend.factor.abs() * (own(bend) + inner(bend))).sum()
    }

    /// Moves the multipliers to where Newton's step takes them.
    pub fn follow(&mut self, step: &[f64]) {
        for bend in &mut self.terms {
            if matches!(bend.operation, Operation::Max | Operation::Norm) {
                bend.duals = bend.tangents(step);
            }
            bend.arguments.iter_mut().for_each(|argument| argument.follow(step));
        }
    }

    /// The tangents after a step, in the verifier's order.
    pub fn add_tangents(&self, step: &[f64], tangents: &mut Vec<f64>) {
        for bend in &self.terms {
            tangents.extend(bend.tangents(step).into_iter().map(|value| if value.is_finite() { value } else { 0.0 }));
            bend.arguments.iter().for_each(|argument| argument.add_tangents(step, tangents));
        }
    }
}

impl Bend {
    fn evaluate(&mut self, point: &[f64], blur: f64) -> f64 {
        let blur = if self.factor == 0.0 { blur } else { blur / self.factor.abs() };
        self.arguments.iter_mut().for_each(|argument| _ = argument.evaluate(point, blur));
        let (a, b) = (self.arguments[0].value, self.arguments.last().map_or(0.0, |last| last.value));
        match &self.operation {
            Operation::Curve(curve) => {
                self.slopes[0] = curve.slope(a);
                if *curve == Curve::Step { f64::from(a <= 0.0) } else { curve.smooth_value(a) }
            }
            Operation::LogAddExp => {
                self.slopes.copy_from_slice(&[a - b, b - a].map(|lead| Curve::Softplus.slope(lead)));
                a.log_add_exp(b)
            }
            Operation::Max => {
                self.height = ((a - b) * (a - b) + 4.0 * blur * blur).sqrt().max(1e-150);
                let excess = 2.0 * blur * blur / (self.height + (a - b).abs());
                let lesser = excess / self.height;
                self.slopes.copy_from_slice(&if a > b { [1.0 - lesser, lesser] } else { [lesser, 1.0 - lesser] });
                a.max(b) + excess
            }
            Operation::Norm => {
                let square: f64 = self.arguments.iter().map(|u| u.value * u.value).sum();
                self.height = (square + blur * blur + 1e-300).sqrt();
                izip!(&mut self.slopes, &self.arguments).for_each(|(slope, u)| *slope = u.value / self.height);
                self.height
            }
            Operation::Product => {
                self.slopes.copy_from_slice(&[b, a]);
                a * b
            }
        }
    }

    fn duals(&self) -> &[f64] {
        if self.duals.is_empty() { &self.slopes } else { &self.duals }
    }

    /// Adds a combination of the arguments' gradients.
    fn add_combination(&self, weight: f64, shares: &[f64], gradient: &mut [f64]) {
        let used = izip!(&self.arguments, shares).filter(|(_, share)| **share != 0.0);
        used.for_each(|(argument, share)| argument.add_gradient(weight * share, gradient));
    }

    /// The rate at which the first multiplier of a maximum grows with the lead of its first argument.
    fn sharpness(&self) -> f64 {
        (self.duals()[0] * self.slopes[1] + self.slopes[0] * (1.0 - self.duals()[0])) / self.height
    }

    fn add_curvature(&self, weight: f64, hessian: &mut Hessian) {
        let mut along = |rate: f64, shares: &[f64]| {
            hessian.add_outer(weight * rate, |vector| self.add_combination(1.0, shares, vector));
        };
        let (slopes, duals) = (&self.slopes, self.duals());
        match &self.operation {
            Operation::Curve(Curve::Softplus) => along(slopes[0] * (1.0 - slopes[0]), &[1.0]),
            Operation::Curve(Curve::Huber(tau)) => along(f64::from(slopes[0].abs() < tau.to_f64()), &[1.0]),
            Operation::Curve(curve) => along(curve.bend(self.arguments[0].value.into()).magnitude(), &[1.0]),
            Operation::LogAddExp => along(slopes[0] * slopes[1], &[1.0, -1.0]),
            Operation::Max => along(self.sharpness(), &[1.0, -1.0]),
            Operation::Product => [[1.0, 0.0], [0.0, 1.0]].iter().for_each(|shares| along(1.0, shares)),
            Operation::Norm if slopes.len() == 1 => along((1.0 - slopes[0] * duals[0]) / self.height, &[1.0]),
            Operation::Norm => {
                // (I − (pqᵀ + qpᵀ)/2) / height, for the slopes p and the multipliers q.
                for sign in [1.0, -1.0] {
                    along(-sign / (4.0 * self.height), &izip!(slopes, duals).map(|(p, q)| p + sign * q).collect_vec());
                }
                for argument in &self.arguments {
                    hessian.add_outer(weight / self.height, |vector| argument.add_gradient(1.0, vector));
                }
            }
        }
    }

    /// The tangents after a step, to first order.
    fn tangents(&self, step: &[f64]) -> Vec<f64> {
        let rises = self.arguments.iter().map(|argument| argument.rise(step)).collect_vec();
        let end = |index: usize| self.arguments[index].value + rises[index];
        match self.operation {
            Operation::Curve(_) => vec![end(0)],
            Operation::LogAddExp => vec![end(0) - end(1)],
            Operation::Product => vec![end(0), end(1)],
            Operation::Max => vec![(self.slopes[0] + self.sharpness() * (rises[0] - rises[1])).clamp(0.0, 1.0)],
            Operation::Norm => {
                let (by_slopes, by_duals) = (dot(&self.slopes, &rises), dot(self.duals(), &rises));
                let moved = |(p, q, rise)| p + (rise - (q * by_slopes + p * by_duals) / 2.0) / self.height;
                let entries = izip!(&self.slopes, self.duals(), &rises).map(|(p, q, rise)| moved((*p, *q, *rise)));
                let entries: Vec<f64> = entries.collect();
                let length = dot(&entries, &entries).sqrt().max(1.0);
                entries.into_iter().map(|entry| entry / length).collect()
            }
        }
    }
}

/// Whether the rules of composition show a form to be convex on a box, and whether concave. Only the choice of a
/// route rests on it.
pub fn shape(form: &Form<Interval>, cell: &[Interval]) -> [bool; 2] {
    let signed = |[is_convex, is_concave]: [bool; 2], by: Interval| {
        let (is_up, is_down) = (by.lower() >= 0.0, by.upper() <= 0.0);
        let keeps = |same: bool, other: bool| (is_up || other) && (is_down || same);
        [keeps(is_convex, is_concave), keeps(is_concave, is_convex)]
    };
    let both = |a: [bool; 2], b: [bool; 2]| [a[0] && b[0], a[1] && b[1]];
    let of_term = |term: &Term<Interval>| {
        let own = match &term.operation {
            Operation::Curve(curve) => curve.shape(term.arguments[0].range(cell)),
            operation => [*operation != Operation::Product, false],
        };
        let inner = term.arguments.iter().filter(|argument| !argument.terms.is_empty()).map(|argument| {
            let slope = match &term.operation {
                Operation::Curve(Curve::Power(exponent)) if !exponent.is_integer() => exponent.into(),
                Operation::Curve(curve @ (Curve::Power(_) | Curve::Huber(_) | Curve::Sin | Curve::Cos)) => {
                    curve.slope(argument.range(cell))
                }
                Operation::Norm => argument.range(cell),
                _ => Interval::ONE,
            };
            signed(shape(argument, cell), slope)
        });
        signed(inner.fold(own, both), term.factor)
    };
    form.terms.iter().map(of_term).fold([true, true], both)
}
