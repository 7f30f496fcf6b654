//! Models with a constant regression function and a constant fit, whose risks are exact.
//!
//! Each condition of Assumption 1 is the mean over the covariates of its case for constants, by
//! Jensen's inequality where it has an unsquared norm. So constants lose nothing.

use itertools::Itertools;

use crate::checks::prelude::*;
use crate::learning::spline::Loss;

const CHECK_RISK: &str = r"The check loss $\ell(u) = u (\varrho - 1_{u \le 0})$ has the antiderivative
    $u\, \ell(u)/2$, which gives its mean over each piece of the density. The noise's mass between 0 and $u$, over
    $|u|$, is monotone between the ends of the pieces. So the least $\nu_1$ is its largest value at those ends, and
    the largest $\nu_2$ is its least value at $\pm L$ and at the ends within $L$ of 0.";

/// What is assumed of the truncation level `M_n`.
#[derive(Clone, Copy, PartialEq)]
pub enum Level {
    /// It is at least `|f₀|`.
    BoundsTarget,
    /// It is positive.
    Any,
}

/// A true value in the Hölder ball, and a fit within the truncation level.
pub struct Constants {
    pub level: Ratio,
    /// `f - f₀`.
    pub error: Ratio,
}

impl Constants {
    pub fn read(case: &mut Case, assumed: Level) -> Outcome<Constants> {
        let truth = case.number("f0", "[-1, 1]")?;
        let least = if assumed == Level::BoundsTarget { truth.abs() } else { Ratio::ZERO };
        let levels = Range::closed(least.clone(), 1000);
        let level = case.number("M", if least.is_zero() { levels.open_below() } else { levels })?;
        let fit = case.number("f", Range::closed(-&level, level.clone()))?;
        case.show("the constant functions f₀ and f, and M_n", format_args!("{truth}, {fit} and {level}"));
        Ok(Constants { level, error: fit - truth })
    }
}

/// Huber's loss under a noise of mean zero, with `τ ≥ 2 max(2 M_n, (2 v_r)^(1/r))`.
pub struct HuberModel {
    threshold: Ratio,
    /// The values of the noise, with their probabilities.
    noise: Vec<(Ratio, Ratio)>,
    /// `f - f₀`.
    pub error: Ratio,
    /// `τ^(1-r) v_r`.
    pub bias: Ratio,
}

impl HuberModel {
    /// The noise is mostly 0, with outliers in units of `τ`; it is then mirrored or centered.
    pub fn read(case: &mut Case, assumed: Level, symmetric: bool) -> Outcome<HuberModel> {
        let Constants { level, error } = Constants::read(case, assumed)?;
        let threshold = 4 * level * case.number("tau/4M", "[1, 4]")?;
        let outliers = case.list("outliers", 0..=2, |case| {
            Ok((case.number("value/tau", "[-4, 4]")?, case.number("mass", "(0, 1/16]")?))
        })?;
        let mirrored = outliers.iter().filter(|_| symmetric).map(|(value, mass)| (-value, mass.clone()));
        let mut noise = outliers.iter().cloned().chain(mirrored).collect_vec();
        noise.push((Ratio::ZERO, 1 - noise.iter().map(|(_, mass)| mass).sum::<Ratio>()));
        let mean: Ratio = noise.iter().map(|(value, mass)| value * mass).sum();
        noise.iter_mut().for_each(|(value, _)| *value = (&*value - &mean) * &threshold);
        let power = case.integer("r", 1..=3)? as i64;
        let moment: Ratio = noise.iter().map(|(value, mass)| value.abs().pow(power) * mass).sum();
        case.require("τ is at least 2 (2 v_r)^(1/r)", at_most(2 * &moment, (&threshold / 2).pow(power)))?;
        let bias = threshold.pow(1 - power) * &moment;
        let atoms = noise.iter().format_with(", ", |(value, mass), show| show(&format_args!("{mass} at {value}")));
        case.show("the law of ε, whatever X", atoms);
        case.show("τ, r, v_r and b", format_args!("{threshold}, {power}, {moment} and {bias}"));
        Ok(HuberModel { bias, threshold, noise, error })
    }

    /// `R(f₀ + shift) - R(f₀)`.
    pub fn excess(&self, shift: &Ratio) -> Ratio {
        let loss = Loss::Huber(self.threshold.clone());
        self.noise.iter().map(|(value, mass)| (loss.value(value - shift) - loss.value(value.clone())) * mass).sum()
    }

    /// `f_τ - f₀`: the root of the mean slope, which is decreasing and affine between the kinks.
    pub fn minimizer(&self) -> Ratio {
        let loss = Loss::Huber(self.threshold.clone());
        let mean_slope =
            |shift: &Ratio| self.noise.iter().map(|(value, mass)| loss.slope(value - shift) * mass).sum::<Ratio>();
        let kinks =
            self.noise.iter().flat_map(|(value, _)| [value - &self.threshold, value + &self.threshold]).sorted();
        let mut pieces = kinks.map(|kink| (mean_slope(&kink), kink)).tuple_windows();
        let ((above, left), (below, right)) =
            pieces.find(|(_, (below, _))| !below.is_positive()).expect("the slope is -τ at the last kink");
        &left + (right - &left) * &above / (&above - below)
    }
}

/// The check loss under a noise with a piecewise constant density, at the level that makes 0 its quantile.
pub struct QuantileModel {
    /// Going outward from 0 to the left and to the right, the length and the mass of each piece.
    sides: [Vec<(Ratio, Ratio)>; 2],
}

impl QuantileModel {
    pub fn read(case: &mut Case) -> Outcome<QuantileModel> {
        let mut side = |name| {
            case.list(name, 1..=2, |case| Ok((case.number("length", "(0, 8]")?, case.number("weight", "(0, 8]")?)))
        };
        let mut sides = [side("below")?, side("above")?];
        let total: Ratio = sides.iter().flatten().map(|(_, weight)| weight).sum();
        sides.iter_mut().flatten().for_each(|(_, weight)| *weight = &*weight / &total);
        let model = QuantileModel { sides };
        let pieces = model.pieces().map(|(lower, upper, mass)| format!("{mass} uniform on [{lower}, {upper}]"));
        case.show("the law of ε, whatever X", pieces.format(", "));
        case.show("ϱ", model.quantile());
        case.closed_form(CHECK_RISK);
        Ok(model)
    }

    /// The level `ϱ` of the quantile, which is the mass below 0.
    fn quantile(&self) -> Ratio {
        self.sides[0].iter().map(|(_, mass)| mass).sum()
    }

    /// The two ends and the mass of each piece.
    fn pieces(&self) -> impl Iterator<Item = (Ratio, Ratio, &Ratio)> {
        self.sides.iter().zip([-1, 1]).flat_map(|(side, sign)| {
            side.iter().scan(Ratio::ZERO, move |end, (length, mass)| {
                let near = end.clone();
                *end += sign * length;
                Some((near.clone().min(end.clone()), near.max(end.clone()), mass))
            })
        })
    }

    /// `R(f₀ + shift) - R(f₀)`.
    pub fn excess(&self, shift: &Ratio) -> Ratio {
        let loss = Loss::Check(self.quantile());
        let change = |lower: Ratio, upper: Ratio| {
            loss.uniform_mean(&lower - shift, &upper - shift) - loss.uniform_mean(lower, upper)
        };
        self.pieces().map(|(lower, upper, mass)| change(lower, upper) * mass).sum()
    }

    /// The best `ν₁`, and the best `ν₂` on a neighborhood of this reach. The mean density out to a
    /// distance is monotone between the ends of the pieces.
    pub fn densities(&self, reach: &Ratio) -> (Ratio, Ratio) {
        let mean_density = |side: &[(Ratio, Ratio)], distance: &Ratio| {
            let (mut left, mut mass) = (distance.clone(), Ratio::ZERO);
            for (length, weight) in side {
                let covered = left.clone().min(length.clone());
                (mass, left) = (mass + weight * &covered / length, left - covered);
            }
            mass / distance
        };
        let ends = |side: &[(Ratio, Ratio)]| {
            (1..=side.len()).map(|count| side[..count].iter().map(|it| &it.0).sum()).collect_vec()
        };
        let at = self.sides.iter().flat_map(|side| {
            ends(side).into_iter().chain([reach.clone()]).map(move |end: Ratio| (mean_density(side, &end), end))
        });
        let (all, near): (Vec<_>, Vec<_>) =
            at.map(|(density, end)| (density.clone(), (end <= *reach).then_some(density))).unzip();
        (all.into_iter().max().unwrap_or(Ratio::ZERO), near.into_iter().flatten().min().unwrap_or(Ratio::ZERO))
    }
}
