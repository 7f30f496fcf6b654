//! Finite classes under finite laws: tables on the line, and negated coordinates on the unit vectors.
//!
//! A member extends to the whole space with the same Lipschitz norm, attained at infinity, as
//! `min_j f(z_j) + ‖f‖ ‖z − z_j‖`. So Assumptions 1(I) and 1(II) both hold there.

use itertools::Itertools;

use super::guarantee::{Bound, Penalty};
use super::setting::{Failure, Profile};
use crate::checks::prelude::*;
use crate::expr::Expr;
use crate::problem::continuous::{ContinuousProblem, Domain};
use crate::stats::rademacher;
use crate::stats::tails::exceeds;
use crate::theorems::families::classes::{ClassTable, any_of};
use crate::theorems::families::gain;
use crate::theorems::gao::inequalities::positive;
use crate::theorems::gao::laws::{FiniteLaw, rounded_up};

/// The regularizer of a linear loss at order 1.
const LINEAR_REGULARIZER: &str =
    r"On the whole space a linear loss has $R_{P_n,1}(\rho; f) = \rho \|f\|_{\mathrm{Lip}}$, by Lemma 1.";

/// Reads up to three functions with values in `range` on two or three points of the line.
pub fn on_line(case: &mut Case, range: &str) -> Outcome<ClassTable> {
    let count = case.integer("points", 2..=3)?;
    let weights = case.vector("weights", count, "[1/100, 100]")?;
    let rows = case.list("class", 1..=3, |case| case.vector("f", count, range))?;
    let size = case.integer("n", 1..=if count == 2 { 10 } else { 4 })?;
    let gaps = case.vector("spacing", count - 1, "[1/100, 100]")?;
    let points: Vec<Ratio> = (0..count).map(|index| gaps[..index].iter().sum()).collect();
    let law = FiniteLaw::on_line(&points, weights)?;
    let table = law.class(rows, size);
    law.show(case);
    table.show_members(case);
    Ok(table)
}

/// Reads a table on the line whose members are not constant.
pub fn varying(case: &mut Case) -> Outcome<ClassTable> {
    let table = on_line(case, "[-100, 100]")?;
    let norms = table.lipschitz_norms();
    case.require("no member is constant", positive(Real::smallest(&norms)))?;
    case.show("the members' Lipschitz norms", norms.iter().format(", "));
    Ok(table)
}

/// Reads the squared gradient norms of some functions, and returns them with the class `G`, in which each is divided
/// by its mean.
pub fn of_gradients(case: &mut Case) -> Outcome<(ClassTable, ClassTable)> {
    let table = on_line(case, "[0, 100]")?;
    let means = table.true_means();
    case.require("no gradient vanishes everywhere", positive(Real::smallest(&means)))?;
    case.show("each of those values", "a squared gradient norm");
    let normalized = table.map(|member, value| value / &means[member]);
    Ok((table, normalized))
}

/// Reads the loss 0 and each negated coordinate times `h`, under the uniform law on some unit vectors.
pub fn coordinates(case: &mut Case) -> Outcome<ClassTable> {
    let count = case.integer("unit vectors", 2..=13)?;
    let (size, height) = (case.integer("n", 1..=if count <= 4 { 3 } else { 1 })?, case.number("h", "(0, 20]")?);
    let law = FiniteLaw::on_unit_vectors(vec![Ratio::ONE; count])?;
    case.show("the law P", format_args!("uniform on the {count} unit vectors, in the max norm"));
    case.show("the class", format_args!("0, and −{height} zⱼ for each coordinate j"));
    let negated = law.distribution.points().iter().map(|unit| unit.iter().map(|entry| -entry * &height).collect());
    Ok(law.class([vec![Ratio::ZERO; count]].into_iter().chain(negated).collect(), size))
}

/// The Rademacher average of 0 and the members, each divided by its scale unless that is 0.
pub fn average_with_zero(table: &ClassTable, scales: impl IntoIterator<Item = Real>) -> Real {
    let scaled = table.rows.iter().zip(scales).filter(|(_, scale)| Real::ZERO.is_below(scale));
    let rows: Vec<Vec<Real>> = scaled.map(|(row, scale)| row.iter().map(|value| value / &scale).collect()).collect();
    rademacher::expected(table.law.weights(), table.size, |net| rademacher::largest_sum(&rows, net).max(0))
}

/// The profile of a table. With `outer`, the gaps are those of `|f − outer|`, and all else is that of `f`.
pub fn profile(case: &mut Case, table: ClassTable, outer: Option<Ratio>) -> Outcome<Profile> {
    let (norms, size, reach) = (table.lipschitz_norms(), table.size, 1 / Ratio::integer(table.size));
    let tau = FiniteLaw::of(&table).t1(case)?;
    let losses = outer.map_or_else(|| table.clone(), |kink| table.map(|_, value| (value - &kink).abs()));
    let variations = norms.clone();
    let breach = move |case: &mut Case, bound: &Bound| match bound.penalty {
        Penalty::TrueRegularizer => Ok(losses.failure(true_regularizers(case, &losses, bound)?)),
        Penalty::RobustLoss if losses.law.dimension() == 1 => robust_failure(case, &losses, &variations, bound),
        penalty => {
            if penalty == Penalty::RobustLoss {
                case.closed_form(LINEAR_REGULARIZER);
            }
            Ok(losses.failure(variations.iter().map(|norm| bound.at(norm))))
        }
    };
    let greedy = table.cover(|differences| differences.iter().all(|difference| *difference <= reach));
    // No ball holds two members that are more than its diameter apart.
    let packing = table.cover(|differences| differences.iter().all(|difference| *difference <= 2 * &reach));
    Ok(Profile {
        lipschitz: Real::largest(&norms),
        average: table.average(),
        reach: average_with_zero(&table, std::iter::repeat(Real::ONE)),
        local_average: Some(average_with_zero(&table, norms)),
        cover: Real::integer(packing).hull(&Real::integer(greedy)),
        ..Profile::new(size, tau, Failure::Direct(Box::new(breach)))
    })
}

/// A regularizer at an irrational radius, from its value just above: it is concave and increasing, and 0 at 0.
fn enclosed(radius: &Real, solve: impl FnOnce(&Ratio) -> Outcome<Real>) -> Outcome<Real> {
    if radius.is_at_most(0) {
        return Ok(Real::ZERO);
    }
    let above = rounded_up(radius)?;
    let value = solve(&above)?;
    Ok(value.hull(&(&value * radius / above)))
}

/// The gap allowed for each member by `R_(P,1)(ρ; −f)` on the law's points.
fn true_regularizers(case: &mut Case, table: &ClassTable, bound: &Bound) -> Outcome<Vec<Real>> {
    let negated = table.map(|_, value| -value);
    let regularizers = negated.members().map(|member| enclosed(&bound.slope, |radius| member.gain(case, radius)));
    regularizers.map_ok(|regularizer| regularizer + &bound.remainder).collect()
}

/// The probability that a gap exceeds the remainder and the regularizer, which is solved for around each sample.
fn robust_failure(case: &mut Case, table: &ClassTable, norms: &[Real], bound: &Bound) -> Outcome<Real> {
    let (points, means) = (table.law.points(), table.true_means());
    let extended = |(row, norm): (&Vec<Ratio>, &Real)| {
        let cone =
            |(value, point): (&Ratio, &Point)| Some((Expr::coordinate(0) - &point[0]).abs() * norm.exact()? + value);
        row.iter().zip(points).map(cone).collect::<Option<Vec<_>>>()?.into_iter().reduce(|low, next| low.min(next))
    };
    let losses: Option<Vec<Expr>> = table.rows.iter().zip(norms).map(extended).collect();
    let losses = losses.ok_or_else(|| Stop::broken("a Lipschitz norm on the line is irrational"))?;
    let mut failure = Real::ZERO;
    for (counts, chance) in table.sample().outcomes() {
        let mut breaches = Vec::new();
        for ((seen, mean), loss) in table.sample_means(&counts).zip(&means).zip(&losses) {
            let excess = mean - seen - &bound.remainder;
            if excess.is_at_most(0) {
                continue;
            }
            let weights = counts.iter().map(|count| Ratio::integer(*count)).collect();
            let sample = Distribution::new(points.to_vec(), weights).map_err(Stop::broken)?;
            let (loss, domain, ground) = (loss.clone(), Domain::whole(1), Ground::new(table.norm, Order::ONE));
            let regularizer = enclosed(&bound.slope, |radius| {
                gain(case, &ContinuousProblem { loss, sample, domain, ground, radius: radius.clone() })
            })?;
            breaches.push(exceeds(&excess, &regularizer));
        }
        failure += any_of(breaches.into_iter()).map_or(Real::between(0, 1), |fails| i64::from(fails).into()) * chance;
    }
    Ok(failure)
}
