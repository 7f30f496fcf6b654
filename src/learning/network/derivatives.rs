//! The gradient and Hessian of a network in its inputs, by the chain rule carried forward.

use super::repu::Network;
use super::scalar::{Field, Signal, sum};

/// A unit's value with its derivatives in the network's inputs.
struct Jet<T> {
    value: T,
    gradient: Vec<T>,
    /// Row after row; empty when it is not asked for.
    hessian: Vec<T>,
}

impl<T: Field> Jet<T> {
    fn affine(weights: &[T], bias: T, inputs: &[Self]) -> Self {
        let combine = |entry: &dyn Fn(&Self) -> &T| {
            sum(weights.iter().zip(inputs).map(|(w, input)| w.clone() * entry(input).clone()))
        };
        let Self { gradient, hessian, .. } = &inputs[0];
        Self {
            value: combine(&|jet| &jet.value) + bias,
            gradient: (0..gradient.len()).map(|i| combine(&|jet| &jet.gradient[i])).collect(),
            hessian: (0..hessian.len()).map(|i| combine(&|jet| &jet.hessian[i])).collect(),
        }
    }

    fn activated(self, order: u32) -> Self {
        let [slope, curvature] = [1, 2].map(|times| unit_derivative(&self.value, order, times));
        let dimension = self.gradient.len();
        let hessian = self.hessian.into_iter().enumerate().map(|(index, entry)| {
            let [row, column] = [index / dimension, index % dimension].map(|i| &self.gradient[i]);
            slope.clone() * entry + curvature.clone() * row.clone() * column.clone()
        });
        Self {
            hessian: hessian.collect(),
            gradient: self.gradient.into_iter().map(|entry| slope.clone() * entry).collect(),
            value: self.value.rectified_power(order),
        }
    }
}

/// The derivative of `max(u, 0)^order`, taken `times` times, and from the left at 0.
fn unit_derivative<T: Field>(u: &T, order: u32, times: u32) -> T {
    let zero = T::from_integer(0);
    if times > order || *u <= zero {
        return zero;
    }
    let falling_factorial = (0..times).map(|k| i64::from(order - k)).product();
    T::from_integer(falling_factorial) * u.power(order - times)
}

impl<T: Field> Network<T> {
    /// The gradient at `point`. A unit exactly at its kink counts as off, which matters at
    /// order 1: see [`Self::is_at_kink`].
    pub fn gradient(&self, point: &[T]) -> Vec<T> {
        self.jet(point, 0).0.gradient
    }

    /// The rows of the Hessian at `point`. A unit exactly at its kink counts as off, which
    /// matters at orders 1 and 2.
    pub fn hessian(&self, point: &[T]) -> Vec<Vec<T>> {
        let (jet, _) = self.jet(point, point.len().pow(2));
        jet.hessian.chunks(point.len()).map(<[T]>::to_vec).collect()
    }

    /// Whether some unit's argument is exactly 0 at `point`. If none is, the network is one
    /// polynomial around `point`, and its gradient and Hessian there are true derivatives.
    pub fn is_at_kink(&self, point: &[T]) -> bool {
        self.jet(point, 0).1
    }

    /// The gradient of [`Self::truncated_value`]: 0 wherever the value is at or past the level.
    pub fn truncated_gradient(&self, point: &[T], level: &T) -> Vec<T> {
        let (jet, _) = self.jet(point, 0);
        if jet.value.absolute() < *level { jet.gradient } else { vec![T::from_integer(0); point.len()] }
    }

    /// The output's jet, and whether a kink was met on the way.
    fn jet(&self, point: &[T], hessian_entries: usize) -> (Jet<T>, bool) {
        self.assert_dimension(point.len());
        let zero = T::from_integer(0);
        let coordinate = |(axis, x): (usize, &T)| Jet {
            value: x.clone(),
            gradient: (0..point.len()).map(|i| T::from_integer((i == axis).into())).collect(),
            hessian: vec![zero.clone(); hessian_entries],
        };
        let mut jets: Vec<_> = point.iter().enumerate().map(coordinate).collect();
        let mut at_kink = false;
        for layer in self.hidden() {
            jets = layer
                .units()
                .map(|(row, bias)| Jet::affine(row, bias.clone(), &jets))
                .inspect(|jet| at_kink |= jet.value == zero)
                .map(|jet| jet.activated(self.order()))
                .collect();
        }
        (Jet::affine(self.output(), zero, &jets), at_kink)
    }
}
