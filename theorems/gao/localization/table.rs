//! Finite classes under finite laws, where every sample and every sign is enumerated.

use itertools::Itertools;

use super::guarantee::Constants;
use super::setting::{Class, Setting};
use crate::checks::prelude::*;
use crate::stats::rademacher;
use crate::stats::tails::{Multinomial, exceeds};
use crate::theorems::gao::inequalities::positive;
use crate::theorems::gao::laws::FiniteLaw;

/// The values of some functions on the points of a finite law.
#[derive(Clone, Debug)]
pub struct ClassTable {
    /// The probabilities of the points.
    pub weights: Vec<Ratio>,
    /// One row of values for each function.
    pub rows: Vec<Vec<Ratio>>,
    /// The variation of each function.
    pub variations: Vec<Real>,
    /// The sample size.
    pub size: usize,
}

impl ClassTable {
    /// Reads functions with values in `range` on two or three points, of no variation as yet.
    pub fn read(case: &mut Case, range: &str) -> Outcome<ClassTable> {
        let points = case.integer("points", 2..=3)?;
        let weights = case.vector("weights", points, "[1/100, 100]")?;
        let total: Ratio = weights.iter().sum();
        let rows = case.list("class", 1..=3, |case| case.vector("f", points, range))?;
        let table = ClassTable {
            weights: weights.iter().map(|weight| weight / &total).collect(),
            variations: vec![Real::ZERO; rows.len()],
            rows,
            size: case.integer("n", 1..=if points == 2 { 10 } else { 4 })?,
        };
        case.show("the masses of the points", table.weights.iter().format(", "));
        table.show_members(case);
        Ok(table)
    }

    /// Shows each function in a counterexample.
    pub fn show_members(&self, case: &mut Case) {
        let members =
            self.rows.iter().format_with(", ", |row, write| write(&format_args!("({})", row.iter().format(", "))));
        case.show("the members, by their values at the points", members);
    }

    /// Reads a table on points of the line, with the Lipschitz norms as variations.
    pub fn on_line(case: &mut Case) -> Outcome<(ClassTable, Vec<Ratio>)> {
        let mut table = ClassTable::read(case, "[-100, 100]")?;
        let gaps = case.vector("spacing", table.weights.len() - 1, "[1/100, 100]")?;
        let steepest = |row: &Vec<Ratio>| {
            Real::largest(row.iter().tuple_windows().zip(&gaps).map(|((from, to), gap)| (to - from).abs() / gap))
        };
        table.variations = table.rows.iter().map(steepest).collect();
        case.require("no member is constant", positive(Real::smallest(&table.variations)))?;
        let points: Vec<Ratio> = (0..=gaps.len()).map(|count| gaps[..count].iter().sum()).collect();
        case.show("the points, on the line", points.iter().format(", "));
        case.show("the members' Lipschitz norms", table.variations.iter().format(", "));
        Ok((table, points))
    }

    /// Reads a table on the line, with its constants.
    pub fn setting(case: &mut Case) -> Outcome<Setting> {
        let (table, points) = ClassTable::on_line(case)?;
        table.into_setting(case, &points)
    }

    /// Adds the constants of a table whose points are these.
    pub fn into_setting(self, case: &mut Case, points: &[Ratio]) -> Outcome<Setting> {
        let tau = FiniteLaw::on_line(points, self.weights.clone())?.t1(case)?;
        let constants = Constants::read(case, self.size, tau, Real::largest(&self.variations))?;
        Ok(Setting::new(self, constants))
    }

    /// Reads the squared gradient norms of some functions, and returns them with the class `G`, in which each is
    /// divided by its mean.
    pub fn of_gradients(case: &mut Case) -> Outcome<(ClassTable, ClassTable)> {
        let table = ClassTable::read(case, "[0, 100]")?;
        let means = table.true_means();
        case.require("no gradient vanishes everywhere", positive(Real::smallest(&means)))?;
        case.show("each of those values", "a squared gradient norm");
        let normalized = table.map(|member, value| value / &means[member]);
        Ok((table, normalized))
    }

    /// Changes each value, given the number of its function. The variations stay.
    pub fn map(&self, change: impl Fn(usize, &Ratio) -> Ratio) -> ClassTable {
        let rows = self.rows.iter().enumerate();
        let rows = rows.map(|(member, row)| row.iter().map(|value| change(member, value)).collect()).collect();
        ClassTable { rows, ..self.clone() }
    }

    /// The law of the counts of the points in a sample.
    pub fn sample(&self) -> Multinomial {
        Multinomial::new(self.size, &self.weights)
    }

    /// The mean of each function under the law.
    pub fn true_means(&self) -> Vec<Ratio> {
        self.rows.iter().map(|row| row.iter().zip(&self.weights).map(|(value, weight)| value * weight).sum()).collect()
    }

    /// The mean of each function on a sample with these counts.
    pub fn sample_means(&self, counts: &[usize]) -> impl Iterator<Item = Ratio> {
        let total =
            move |row: &Vec<Ratio>| row.iter().zip(counts).map(|(value, count)| value * *count as i64).sum::<Ratio>();
        self.rows.iter().map(move |row| total(row) / self.size as i64)
    }

    /// `E sup_f (E f − E_n f)`.
    pub fn mean_largest_gap(&self) -> Real {
        let means = self.true_means();
        self.sample()
            .mean(|counts| Real::largest(self.sample_means(counts).zip(&means).map(|(seen, mean)| mean - seen)))
    }
}

impl Class for ClassTable {
    fn average_formula(&self) -> Option<&'static str> {
        None
    }

    fn local_average_formula(&self) -> &'static str {
        r"A member localized at level $r$ is $f/\|f\|_{Lip}$ times a number from 0 to $\sqrt{r}$. So the localized
          average is at most $\gamma \sqrt{r}$, where $\gamma$ is the Rademacher average of 0 and the functions
          $f/\|f\|_{Lip}$, which is enumerated."
    }
    fn average(&self) -> Real {
        rademacher::expected(&self.weights, self.size, |net| rademacher::largest_sum(&self.rows, net))
    }

    fn local_average(&self) -> Real {
        let normalized = |(row, norm): (&Vec<Ratio>, &Real)| row.iter().map(|value| value / norm).collect();
        let rows: Vec<Vec<Real>> = self.rows.iter().zip(&self.variations).map(normalized).collect();
        rademacher::expected(&self.weights, self.size, |net| rademacher::largest_sum(&rows, net).max(0))
    }

    fn failure(&self, slope: &Real, remainder: &Real) -> Real {
        let floor = |(mean, norm): (Ratio, &Real)| mean - slope * norm - remainder;
        let floors = self.true_means().into_iter().zip(&self.variations).map(floor).collect_vec();
        self.sample().probability(|counts| {
            let breaks = self.sample_means(counts).zip(&floors).map(|(seen, floor)| exceeds(floor, &seen.into()));
            let breaks = breaks.collect_vec();
            if breaks.contains(&Some(true)) { Some(true) } else { (!breaks.contains(&None)).then_some(false) }
        })
    }

    /// Here `ℓ(u) = |u − kink|`.
    fn composed_failure(&self, case: &mut Case, slope: &Real, remainder: &Real) -> Outcome<Real> {
        let kink = case.number("kink", "[-100, 100]")?;
        case.show("ℓ(u)", format_args!("L |u − k|, with k = {kink}"));
        Ok(self.map(|_, value| (value - &kink).abs()).failure(slope, remainder))
    }
}
