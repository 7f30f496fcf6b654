//! The class on which symmetrization is sharp: multiples of indicators, on more points than there are draws.

use dashu_int::UBig;

use super::setting::{Class, Constants, Setting};
use crate::checks::prelude::*;
use crate::stats::rademacher;
use crate::stats::tails::{Multinomial, exceeds};

/// The functions `−height · 1_S` for all proper subsets `S`, under the uniform law on points at mutual distance 1.
///
/// Each but 0 has Lipschitz norm `height`. The largest gap is `height (1 − D/points)`, at the set of the `D`
/// distinct draws.
#[derive(Clone, Debug)]
pub struct Subsets {
    points: usize,
    height: Ratio,
    size: usize,
}

impl Subsets {
    /// Reads the class.
    pub fn read(case: &mut Case) -> Outcome<Subsets> {
        let size = case.integer("n", 1..=128)?;
        Ok(Subsets { points: case.integer("points", size + 1..=4096)?, height: case.number("κ", "(0, 100]")?, size })
    }

    /// Reads the class, with its constants.
    pub fn setting(case: &mut Case) -> Outcome<Setting> {
        let subsets = Subsets::read(case)?;
        case.cite(Fact::PINSKER);
        let constants = Constants::read(case, subsets.size, ratio(1, 2), &subsets.height)?;
        Ok(Setting::new(subsets, constants))
    }

    /// `E sup_f (E f − E_n f)`.
    pub fn mean_largest_gap(&self) -> Real {
        self.largest_gaps().map(|(gap, chance)| gap * chance).sum::<Ratio>().into()
    }

    /// The values of the largest gap, with their probabilities.
    fn largest_gaps(&self) -> impl Iterator<Item = (Ratio, Ratio)> {
        // `ways[d]` counts the sequences of draws with `d` distinct values.
        let mut ways = vec![UBig::ZERO; self.size + 1];
        ways[0] = UBig::ONE;
        for draws in 1..=self.size {
            for distinct in (1..=draws).rev() {
                ways[distinct] = &ways[distinct] * distinct + &ways[distinct - 1] * (self.points - distinct + 1);
            }
            ways[0] = UBig::ZERO;
        }
        let total = UBig::from(self.points).pow(self.size);
        ways.into_iter().enumerate().map(move |(distinct, ways)| {
            (&self.height * (1 - Ratio::new(distinct, self.points)), Ratio::new(ways, total.clone()))
        })
    }
}

impl Class for Subsets {
    fn average(&self) -> Real {
        self.local_average() * &self.height
    }

    /// The best set holds the points whose signs have a negative sum, so each point adds half the mean size of its sum.
    fn local_average(&self) -> Real {
        let one_point = Multinomial::new(self.size, &[Ratio::ONE, Ratio::integer(self.points - 1)]);
        let mean_size = one_point.mean(|counts| match counts[0] {
            0 => Real::ZERO,
            draws => rademacher::of_two_signs(draws) * draws as i64,
        });
        mean_size * Ratio::new(self.points, 2 * self.size)
    }

    fn failure(&self, slope: &Real, remainder: &Real) -> Real {
        let bound = slope * &self.height + remainder;
        let share = |(gap, chance): (Ratio, Ratio)| match exceeds(&gap.into(), &bound) {
            Some(breaks) => Real::from(chance * i64::from(breaks)),
            None => Real::between(0, chance),
        };
        self.largest_gaps().map(share).sum()
    }
}
