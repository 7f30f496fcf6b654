//! The rate function of Section 3.1 on a finite space.

use itertools::Itertools;

use crate::checks::prelude::*;

/// `I_p(ε; f)^p = sup_(t>0) εt − E max_j (t (f_j − f_i) − c_ij)`, where the space is a law's points, those of
/// weight 0 included, and the costs are rational.
///
/// The objective is concave and piecewise linear, so it is unbounded or largest at a kink or as `t → 0`.
pub fn rate_function(law: &Distribution, ground: &Ground, losses: &[Ratio], deviation: &Ratio) -> Outcome<Real> {
    let cost = |from, to| ground.cost(from, to).exact().cloned().ok_or_else(|| Stop::broken("a cost is irrational"));
    let mut atoms = Vec::new();
    for ((from, weight), here) in law.points().iter().zip(law.weights()).zip(losses) {
        let moves = law.points().iter().zip(losses).map(|(to, there)| Ok((there - here, cost(from, to)?)));
        atoms.push((weight, moves.collect::<Outcome<Vec<(Ratio, Ratio)>>>()?));
    }
    let mean_best = |worth: &dyn Fn(&(Ratio, Ratio)) -> Ratio| -> Ratio {
        atoms.iter().map(|(weight, moves)| *weight * moves.iter().map(worth).max().unwrap_or_default()).sum()
    };
    if *deviation > mean_best(&|(gain, _)| gain.clone()) {
        return Ok(Real::INFINITY);
    }
    let objective = |t: &Ratio| deviation * t - mean_best(&|(gain, cost)| t * gain - cost);
    let pairs = atoms.iter().flat_map(|(_, moves)| moves.iter().tuple_combinations());
    let crossings = pairs.filter(|(a, b)| a.0 != b.0).map(|(a, b)| (&a.1 - &b.1) / (&a.0 - &b.0));
    let kinks = crossings.filter(Ratio::is_positive).chain([Ratio::ZERO]).sorted().dedup().collect_vec();
    let peak = kinks.windows(2).collect_vec().partition_point(|step| objective(&step[0]) < objective(&step[1]));
    Ok(objective(&kinks[peak]).into())
}
