//! Lemma A.6: the operator `S_m` from the sphere to the ball keeps values and gradients bounded.

use itertools::Itertools;

use super::instances::sphere_point;
use crate::checks::prelude::*;
use crate::expr::Expr;
use crate::theorems::families::linear;

const SUPREMA: &str = r"For $h(u) = c + a \sin(v \cdot u)$ on the sphere, $\|h\|_\infty \le |c| + |a|$ and
    $\|D_{ij} h\|_\infty \le |a| (|v_i| + |v_j|)$. Each is at least the function's size at $u(x)$.";

pub fn claim() -> Claim {
    let constant = || json!({ "m": 2, "d": 1, "offset": 1, "amplitude": 0, "x": ["999/1000"] });
    let steep = json!({ "m": 1, "d": 1, "offset": 0, "amplitude": 1, "v": [40, 0], "x": [0] });
    Claim::new("liu/lemma-a.6", "The operator S_m from the sphere to the ball keeps values and gradients bounded")
        .at("Appendix A, Lemma A.6")
        .method(
            r"The functions are $h(u) = c + a \sin(v \cdot u)$, differentiated as formulas. A supremum over the
              sphere is enclosed between the value at $u(x)$ and a bound from the coefficients. The constant $C$ is
              the proof's.",
        )
        .statement(
            "value",
            r"Let $S_m h(x) = (1 + \|x\|_2^2)^{m/2} h(u(x))$, where $u(x)$ is the unit vector along $(x, 1)$. On the
              unit ball, $|S_m h| \le 2^{m/2} \|h\|_\infty$.",
            value(Ratio::ONE).starting_from(constant()),
        )
        .mutant("0.9 times 2^(m/2)", value(ratio(9, 10)).starting_from(constant()))
        .statement(
            "gradient",
            r"On the unit ball, $\|\nabla S_m h\|_\infty \le C (\|h\|_\infty + \sum_{i<j} \|D_{ij} h\|_\infty)$, with
              $D_{ij} = u_i \partial_j - u_j \partial_i$ and $C = \max(m 2^{m/2-1}, 2^{(m+1)/2} (2 + \sqrt d))$.",
            gradient(|size, angular| size + angular),
        )
        .mutant("no angular derivatives", gradient(|size, _| size).starting_from(steep))
        .mutant("the angular derivatives alone", gradient(|_, angular| angular).starting_from(constant()))
        .step_of(
            &["gradient"],
            "display 35",
            r"On the sphere, the gradient of $h(u/\|u\|_2)$ is $-\sum_{i<j} (u_j e_i - u_i e_j) D_{ij} h$.",
            tangential_gradient(1),
        )
        .mutant("display 35 without its sign", tangential_gradient(-1))
}

/// The function `offset + amplitude · sin(frequency · u)` on the sphere.
struct Wave {
    offset: Ratio,
    amplitude: Ratio,
    frequency: Vec<Ratio>,
}

impl Wave {
    fn read(case: &mut Case) -> Outcome<Wave> {
        let dimension = case.integer("d", 1..=3)?;
        let (offset, amplitude) = (case.number("offset", "[-2, 2]")?, case.number("amplitude", "[-2, 2]")?);
        Ok(Wave { offset, amplitude, frequency: case.vector("v", dimension + 1, "[-40, 40]")? })
    }

    fn dimension(&self) -> usize {
        self.frequency.len() - 1
    }

    fn formula(&self) -> Expr {
        linear(&self.frequency).sin() * &self.amplitude + &self.offset
    }

    fn angular_derivative(&self, i: usize, j: usize) -> Expr {
        let formula = self.formula();
        Expr::coordinate(i) * formula.derivative(j) - Expr::coordinate(j) * formula.derivative(i)
    }
}

/// A wave carried to the ball, and a point of the ball.
struct Lifted {
    wave: Wave,
    order: i64,
    point: Vec<Ratio>,
    direction: Vec<Expr>,
    image: Expr,
}

impl Lifted {
    fn read(case: &mut Case) -> Outcome<Lifted> {
        let (order, wave) = (case.integer("m", 1..=4)? as i64, Wave::read(case)?);
        let point = case.vector("x", wave.dimension(), "(-1, 1)")?;
        let square: Ratio = point.iter().map(|x| x * x).sum();
        case.require("x is inside the ball", Comparison::new(square, Relation::Below, 1))?;
        case.closed_form(SUPREMA);
        let raised = (0..point.len()).map(Expr::coordinate).chain([Expr::constant(Ratio::ONE)]).collect_vec();
        let (direction, length) = normalize(&raised);
        let image = length.pow(order) * wave.formula().substitute(&direction);
        Ok(Lifted { wave, order, point, direction, image })
    }

    /// The supremum of a function over the sphere, given a bound on it.
    fn supremum(&self, function: &Expr, bound: Ratio) -> Real {
        function.substitute(&self.direction).at(&self.point).abs().hull(&bound.into())
    }

    /// `‖h‖_∞`.
    fn norm(&self) -> Real {
        self.supremum(&self.wave.formula(), self.wave.offset.abs() + self.wave.amplitude.abs())
    }

    /// `Σ ‖D_ij h‖_∞`.
    fn angular_norms(&self) -> Real {
        let Wave { amplitude, frequency, .. } = &self.wave;
        let term = |[i, j]: [usize; 2]| {
            let bound = amplitude.abs() * (frequency[i].abs() + frequency[j].abs());
            self.supremum(&self.wave.angular_derivative(i, j), bound)
        };
        (0..frequency.len()).array_combinations().map(term).sum()
    }
}

/// The unit vector along a vector, and its length.
fn normalize(vector: &[Expr]) -> (Vec<Expr>, Expr) {
    let length = vector.iter().map(Expr::square).sum::<Expr>().sqrt();
    (vector.iter().map(|entry| entry.clone() / length.clone()).collect(), length)
}

fn root_two(power: i64) -> Real {
    Real::from(Ratio::from(2).pow(power)).sqrt()
}

fn value(factor: Ratio) -> ForAll {
    for_all(move |case| {
        let lifted = Lifted::read(case)?;
        let bound = root_two(lifted.order) * lifted.norm() * &factor;
        Ok(at_most(lifted.image.at(&lifted.point).abs(), bound).named("|S_m h(x)|", "2^(m/2) ‖h‖_∞"))
    })
    .instances(60)
}

/// `terms` combines the term in `h` with that in its angular derivatives.
fn gradient(terms: fn(Real, Real) -> Real) -> ForAll {
    for_all(move |case| {
        let lifted = Lifted::read(case)?;
        let (order, dimension) = (lifted.order, lifted.wave.dimension());
        let jacobian = Real::from(dimension as i64).sqrt() + 2;
        let constant = (root_two(order - 2) * order).max(root_two(order + 1) * jacobian);
        let norm = Norm::Max.of((0..dimension).map(|axis| lifted.image.derivative(axis).at(&lifted.point)));
        let size = case.term("C ‖h‖_∞", &constant * lifted.norm());
        let angular = case.term("C Σ ‖D_ij h‖_∞", constant * lifted.angular_norms());
        Ok(at_most(norm, terms(size, angular)).named("‖∇S_m h(x)‖_∞", "C (‖h‖_∞ + Σ ‖D_ij h‖_∞)"))
    })
    .instances(40)
}

fn tangential_gradient(sign: i64) -> ForAll {
    for_all(move |case| {
        let wave = Wave::read(case)?;
        let (point, axis) = (sphere_point(case, wave.dimension())?, case.integer("k", 0..=wave.dimension())?);
        let (direction, _) = normalize(&(0..point.len()).map(Expr::coordinate).collect_vec());
        let left = wave.formula().substitute(&direction).derivative(axis).at(&point);
        let term = |[i, j]: [usize; 2]| {
            let entry = &point[j] * i64::from(i == axis) - &point[i] * i64::from(j == axis);
            wave.angular_derivative(i, j).at(&point) * entry
        };
        let sum: Real = (0..point.len()).array_combinations().map(term).sum();
        Ok(equal(left, sum * -sign).relative_to(&Real::ONE).named("the gradient's entry k", "that of the sum"))
    })
    .starting_from(json!({ "d": 1, "amplitude": 1, "v": [1, 0], "stereographic": [0], "k": 0 }))
    .instances(40)
}
