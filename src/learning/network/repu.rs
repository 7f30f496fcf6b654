//! Feedforward networks of rectified power units, and their norm.

use super::scalar::{Field, Signal, absolute_sum};
use crate::expr::Expr;
use crate::number::Ratio;

/// The largest degree `order^depth` that a network may have as a piecewise polynomial.
const MAX_DEGREE: u32 = 1 << 16;

/// Why some weights do not make a network.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ShapeError {
    /// The order is 0, or `order^depth` is past the limit.
    #[error("the order must be at least 1, and order^depth at most {MAX_DEGREE}")]
    Order,
    /// There is no hidden layer.
    #[error("a network needs a hidden layer")]
    NoHiddenLayer,
    /// A layer is empty or does not fit the one before it; the output row counts as the last.
    #[error("layer {0} is empty, or its weights do not fit the layer before it")]
    Layer(usize),
}

/// The affine map `x -> A x + b` of a hidden layer.
#[derive(Debug, Clone, PartialEq)]
pub struct Layer<T> {
    /// The rows of `A`, one for each unit.
    pub weights: Vec<Vec<T>>,
    /// The vector `b`.
    pub biases: Vec<T>,
}

impl<T: Field> Layer<T> {
    /// The infinity norm of the matrix `(A, b)`.
    pub fn norm(&self) -> T {
        self.units().map(|(row, bias)| absolute_sum(row) + bias.absolute()).fold(T::from_integer(0), T::larger)
    }

    /// Each unit's row of weights, with its bias.
    pub fn units(&self) -> impl Iterator<Item = (&[T], &T)> {
        self.weights.iter().map(Vec::as_slice).zip(&self.biases)
    }

    fn takes(&self, inputs: usize) -> bool {
        inputs > 0
            && !self.biases.is_empty()
            && self.weights.len() == self.biases.len()
            && self.weights.iter().all(|row| row.len() == inputs)
    }
}

/// A real function `A_L σ(A_{L-1} ... σ(A_0 x + b_0) ... + b_{L-1})`, where
/// `σ(u) = max(u, 0)^m` is the rectified power unit (RePU) of order `m`.
///
/// The output row `A_L` has no bias. With [`Ratio`] weights, everything
/// computed here is exact.
///
/// ```
/// use wasserproof::network::Network;
/// use wasserproof::number::ratio;
///
/// // 3 max(2x - 1, 0)^2
/// let network = Network::shallow(2, [(vec![ratio(2, 1)], ratio(-1, 1), ratio(3, 1))])?;
/// assert_eq!(network.value(&[ratio(3, 4)]), ratio(3, 4));
/// assert_eq!(network.gradient(&[ratio(3, 4)]), [ratio(6, 1)]);
/// assert_eq!(network.kappa(), ratio(2 * 3 * 9, 1));
/// # Ok::<(), wasserproof::network::ShapeError>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Network<T> {
    order: u32,
    hidden: Vec<Layer<T>>,
    output: Vec<T>,
}

impl<T: Field> Network<T> {
    /// The network with these hidden layers and this output row.
    pub fn new(order: u32, hidden: Vec<Layer<T>>, output: Vec<T>) -> Result<Self, ShapeError> {
        let first = hidden.first().ok_or(ShapeError::NoHiddenLayer)?;
        let degree = order.saturating_pow(hidden.len().try_into().unwrap_or(u32::MAX));
        if !(1..=MAX_DEGREE).contains(&degree) {
            return Err(ShapeError::Order);
        }
        let mut inputs = first.weights.first().map_or(0, Vec::len);
        for (index, layer) in hidden.iter().enumerate() {
            if !layer.takes(inputs) {
                return Err(ShapeError::Layer(index));
            }
            inputs = layer.biases.len();
        }
        if output.len() != inputs {
            return Err(ShapeError::Layer(hidden.len()));
        }
        Ok(Self { order, hidden, output })
    }

    /// The network `Σ a σ(w·x + b)` of depth 1, from its units `(w, b, a)`.
    pub fn shallow(order: u32, units: impl IntoIterator<Item = (Vec<T>, T, T)>) -> Result<Self, ShapeError> {
        let (weights, biases, output) = units.into_iter().collect();
        Self::new(order, vec![Layer { weights, biases }], output)
    }

    /// The order `m` of the activation.
    pub fn order(&self) -> u32 {
        self.order
    }

    /// The hidden layers `(A_0, b_0)` to `(A_{L-1}, b_{L-1})`.
    pub fn hidden(&self) -> &[Layer<T>] {
        &self.hidden
    }

    /// The output row `A_L`.
    pub fn output(&self) -> &[T] {
        &self.output
    }

    /// The number `d` of inputs.
    pub fn dimension(&self) -> usize {
        self.hidden[0].weights[0].len()
    }

    /// The number `L` of hidden layers.
    pub fn depth(&self) -> usize {
        self.hidden.len()
    }

    /// The number `W` of units in the widest hidden layer.
    pub fn width(&self) -> usize {
        self.hidden.iter().map(|layer| layer.biases.len()).fold(0, usize::max)
    }

    /// The number `S` of weights and biases in the hidden layers.
    pub fn size(&self) -> usize {
        self.hidden.iter().flat_map(Layer::units).map(|(row, _)| row.len() + 1).sum()
    }

    /// The degree `m^L` of the network as a piecewise polynomial.
    pub fn degree(&self) -> u32 {
        self.hidden.iter().map(|_| self.order).product()
    }

    /// The norm `κ(θ) = m^L ‖A_L‖ Π_s max(‖(A_s, b_s)‖, 1)^(m^(L-s))`, in infinity norms.
    pub fn kappa(&self) -> T {
        let one = || T::from_integer(1);
        let growth =
            self.hidden.iter().fold(one(), |growth, layer| (growth * layer.norm().larger(one())).power(self.order));
        T::from_integer(self.degree().into()) * absolute_sum(&self.output) * growth
    }

    /// The same function with the same `κ`, and every hidden layer of norm at most 1.
    pub fn rescaled(&self) -> Self {
        self.rescaled_by(Layer::norm)
    }

    /// The same function, with each hidden layer divided by its `norm` where that exceeds 1.
    ///
    /// The activation is homogeneous of degree `m`, so a factor taken out of a layer passes on,
    /// raised to the power `m`, to the later biases and to the output row.
    pub fn rescaled_by(&self, norm: impl Fn(&Layer<T>) -> T) -> Self {
        let divided = |row: &[T], by: &T| row.iter().map(|w| w.clone() / by.clone()).collect();
        let mut carried = T::from_integer(1);
        let mut hidden = Vec::with_capacity(self.depth());
        for layer in &self.hidden {
            let factor = norm(layer).larger(T::from_integer(1));
            carried = carried * factor.clone();
            hidden.push(Layer {
                weights: layer.weights.iter().map(|row| divided(row, &factor)).collect(),
                biases: divided(&layer.biases, &carried),
            });
            carried = carried.power(self.order);
        }
        let output = self.output.iter().map(|a| a.clone() * carried.clone()).collect();
        Self { order: self.order, hidden, output }
    }

    /// The network with `convert` applied to every weight and bias: to round them, or to change
    /// their type.
    pub fn map<U>(&self, mut convert: impl FnMut(&T) -> U) -> Network<U> {
        let mut row = |row: &Vec<T>| row.iter().map(&mut convert).collect::<Vec<U>>();
        let hidden = self
            .hidden
            .iter()
            .map(|layer| Layer { weights: layer.weights.iter().map(&mut row).collect(), biases: row(&layer.biases) })
            .collect();
        Network { order: self.order, hidden, output: row(&self.output) }
    }

    /// The value at `point`.
    ///
    /// # Panics
    /// If `point` does not have the network's dimension, as do all the methods that take one.
    pub fn value(&self, point: &[T]) -> T {
        self.forward(point)
    }

    /// The value on inputs of another type, such as formulas.
    pub fn forward<S: Signal + From<T>>(&self, inputs: &[S]) -> S {
        self.assert_dimension(inputs.len());
        let last = self.hidden.iter().fold(inputs.to_vec(), |inputs, layer| {
            layer
                .units()
                .map(|(row, bias)| dot(row, &inputs) + S::from(bias.clone()))
                .map(|unit| unit.rectified_power(self.order))
                .collect()
        });
        dot(&self.output, &last)
    }

    /// The value at `point`, clamped to `[-level, level]`.
    pub fn truncated_value(&self, point: &[T], level: &T) -> T {
        let raised = self.value(point).larger(-level.clone());
        if raised > *level { level.clone() } else { raised }
    }

    pub(super) fn assert_dimension(&self, inputs: usize) {
        assert_eq!(inputs, self.dimension(), "a point must have the network's dimension");
    }
}

impl Network<Ratio> {
    /// The network as a formula in its first coordinates, for the solvers on continuous domains.
    pub fn to_expr(&self) -> Expr {
        self.forward(&(0..self.dimension()).map(Expr::coordinate).collect::<Vec<_>>())
    }
}

fn dot<T: Clone, S: Signal + From<T>>(weights: &[T], inputs: &[S]) -> S {
    let terms = weights.iter().zip(inputs).map(|(w, x)| S::from(w.clone()) * x.clone());
    terms.reduce(S::add).expect("no layer is empty")
}
