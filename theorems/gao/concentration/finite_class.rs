//! Finite classes of losses on a finite space, with their covers.
//!
//! Each loss is the restriction of one on the whole space with the same Lipschitz norm, attained at
//! infinity: `min_j f(z_j) + ‖f‖_Lip ‖z − z_j‖`. So Assumptions 1(I) and 1(II) both hold there.

use itertools::Itertools;

use super::finite_space::{any_law, bit, length, sample_size};
use super::level::{shown_level, union_fails_at_most};
use super::tabulated::Tabulated;
use crate::checks::prelude::*;
use crate::theorems::gao::inequalities::class_term;
use crate::theorems::gao::laws::FiniteLaw;

const EXTENSION: &str = r"Each loss extends from the points $z_j$ of the law to the whole space as
    $\min_j (f(z_j) + \|f\|_{\mathrm{Lip}} \|z - z_j\|)$, which attains its Lipschitz norm at infinity. So
    $R_{P_n,1}(\rho; f) = \rho \|f\|_{\mathrm{Lip}}$, by Lemma 1.";
const LOWERED_RATE: &str = r"With $\kappa$ the largest Lipschitz norm in the class,
    $I_1(\varepsilon; -f) \ge \varepsilon/\kappa$. So at $\varepsilon = \kappa \rho$ the bound is at most $N e^{-t}$,
    where $t = n \rho^2/\tau$.";

/// The norm in which a class is covered.
#[derive(Clone, Copy, PartialEq)]
pub enum Cover {
    /// The larger of the `L¹` norms under the true and the empirical law, with the remainder 2/n.
    Printed,
    /// The supremum norm, with the remainder 4/n.
    Fixed,
}

/// What bounds the gap of a loss, before the remainder.
#[derive(Clone, Copy)]
pub enum Penalty {
    /// `ρ ‖f‖_Lip`.
    Lipschitz,
    /// `R_(Pₙ,1)(ρ; f)` on the whole space, which equals it.
    RobustLoss,
    /// The largest `ρ ‖f‖_Lip` in the class.
    Uniform,
    /// `R_(P,1)(ρ; −f)` on the finite space.
    Regularizer,
}

/// The claim that, but with probability `N e^(−t)`, no gap exceeds its penalty and the remainder.
pub fn uniform_bound(cover: Cover, penalty: Penalty, factor: Ratio) -> ForAll {
    let rare_point = json!({
        "class": "near multiples", "space": "line", "P": bit("99/100", "1/100"), "n": 1, "f": [0, -10_000],
        "members": [{ "multiple": 1, "shift": [0, 0] }], "radius": "98/100",
    });
    for_all(move |case| {
        let coordinates = case.choice("class", &["near multiples", "0 and each −h·zⱼ"])? != "near multiples";
        let law = if coordinates {
            FiniteLaw::on_unit_vectors(vec![Ratio::ONE; case.integer("unit vectors", 2..=13)?])?
        } else {
            any_law(case)?
        };
        let size = sample_size(case, &law)?;
        let class = if coordinates { negated_coordinates(case, &law)? } else { near_multiples(case, &law, size)? };
        let (radius, tau) = (length(case, "radius", &law)?, &factor * law.t1(case)?);
        let thresholds = thresholds(case, &class, penalty, &radius)?;
        let (name, multiple) = if cover == Cover::Printed { ("2/n", 2) } else { ("4/n", 4) };
        let remainder = case.event_term(name, multiple / Ratio::integer(size));
        let thresholds = thresholds.into_iter().map(|threshold| threshold + &remainder).collect_vec();
        let (t, count) = (shown_level(case, size, &radius, &tau), covering_number(&class, cover, size));
        case.show("N, the size of a cover whatever the sample", count);
        case.show("the largest gap allowed", Real::largest(&thresholds));
        Ok(union_fails_at_most(some_gap_above(&class, &thresholds, size), "N e^(−t)", Real::integer(count), t))
    })
    .starting_from(json!({ "class": "0 and each −h·zⱼ", "unit vectors": 13, "n": 1, "h": 13, "radius": "3/4" }))
    .starting_from(rare_point)
    .instances(120)
}

/// The loss 0 and each negated coordinate times `h`, on the unit vectors.
fn negated_coordinates<'a>(case: &mut Case, law: &'a FiniteLaw) -> Outcome<Vec<Tabulated<'a>>> {
    let (height, points) = (case.number("h", "(0, 20]")?, law.distribution.points());
    case.show("the law P", format_args!("uniform on the {} unit vectors, in the max norm", points.len()));
    case.show("the class", format_args!("0, and −{height} zⱼ for each coordinate j"));
    let zero = vec![Ratio::ZERO; points.len()];
    let negated = points.iter().map(|unit| unit.iter().map(|entry| -entry * &height).collect());
    Ok([zero].into_iter().chain(negated).map(|values| Tabulated { law, values }).collect())
}

/// Multiples of one loss, each changed by about the radius of the cover.
fn near_multiples<'a>(case: &mut Case, law: &'a FiniteLaw, size: usize) -> Outcome<Vec<Tabulated<'a>>> {
    let base = Tabulated::draw(case, law)?.values;
    case.list("members", 1..=4, |case| {
        let (multiple, shift) = (case.choice("multiple", &[1, -1])?, case.vector("shift", base.len(), "[-1, 1]")?);
        let values = base.iter().zip(shift).map(|(value, shift)| multiple * value + shift / Ratio::integer(size));
        let values = values.collect_vec();
        case.show("a member of the class, by its values at those points", values.iter().format(", "));
        Ok(Tabulated { law, values })
    })
}

fn thresholds(case: &mut Case, class: &[Tabulated], penalty: Penalty, radius: &Ratio) -> Outcome<Vec<Real>> {
    let lipschitz = class.iter().map(|loss| loss.lipschitz() * radius);
    let (name, penalties): (_, Vec<Real>) = match penalty {
        Penalty::Lipschitz => ("ρₙ ‖f‖", lipschitz.collect()),
        Penalty::RobustLoss => {
            case.closed_form(EXTENSION);
            ("R(ρₙ; f)", lipschitz.collect())
        }
        Penalty::Uniform => {
            case.closed_form(LOWERED_RATE);
            let deviation = Real::largest(lipschitz);
            case.show("ε", &deviation);
            ("ε", vec![deviation; class.len()])
        }
        Penalty::Regularizer => {
            ("R(√(τt/n); −f)", class.iter().map(|loss| loss.negated().regularizer(case, radius)).try_collect()?)
        }
    };
    let factor = class_term(case, name, &Real::largest(&penalties));
    Ok(penalties.into_iter().map(|penalty| penalty * &factor).collect())
}

fn some_gap_above(class: &[Tabulated], thresholds: &[Real], size: usize) -> Real {
    let events = class.iter().zip(thresholds).map(|(loss, threshold)| loss.gap_exceeds(size, threshold)).collect_vec();
    class[0].law.sample(size).probability(|counts| {
        let answers = events.iter().map(|event| event(counts)).collect_vec();
        if answers.contains(&Some(true)) { Some(true) } else { (!answers.contains(&None)).then_some(false) }
    })
}

/// An upper bound on the covering number at radius 1/n that holds for every sample, with centers in the class.
fn covering_number(class: &[Tabulated], cover: Cover, size: usize) -> usize {
    let (law, reach) = (class[0].law, 1 / Ratio::integer(size));
    if cover == Cover::Fixed {
        return greedy_cover(class, |differences| differences.iter().all(|difference| *difference <= reach));
    }
    let mean = |weights: &[Ratio], values: &[Ratio]| weights.iter().zip(values).map(|(w, v)| w * v).sum::<Ratio>();
    let for_sample = |(counts, _): (Vec<usize>, Ratio)| {
        let empirical = counts.into_iter().map(|count| Ratio::integer(count) * &reach).collect_vec();
        let laws = [law.distribution.weights(), &empirical];
        greedy_cover(class, |differences| laws.iter().all(|weights| mean(weights, differences) <= reach))
    };
    law.sample(size).outcomes().into_iter().map(for_sample).max().unwrap_or(class.len())
}

/// The size of a cover, given when two losses are near by their absolute differences at the points.
fn greedy_cover(class: &[Tabulated], near: impl Fn(&[Ratio]) -> bool) -> usize {
    let mut centers: Vec<&Tabulated> = Vec::new();
    for loss in class {
        let differences =
            |center: &Tabulated| loss.values.iter().zip(&center.values).map(|(f, g)| (f - g).abs()).collect_vec();
        if !centers.iter().any(|center| near(&differences(center))) {
            centers.push(loss);
        }
    }
    centers.len()
}
