//! The class on which symmetrization is sharp: multiples of indicators, on more points than there are draws.

use dashu_int::UBig;

use super::guarantee::Constants;
use super::setting::{Class, Setting};
use crate::checks::prelude::*;
use crate::stats::rademacher;
use crate::stats::tails::{Multinomial, exceeds};

const LARGEST_GAP: &str = r"Under the uniform law on $m$ points at mutual distance 1, each $-\kappa 1_S$ but 0 has
    Lipschitz norm $\kappa$. The largest gap is $\kappa (1 - D/m)$, at the set of the $D$ distinct draws, and the law of
    $D$ is counted exactly.";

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
        let (points, height) = (case.integer("points", size + 1..=4096)?, case.number("κ", "(0, 100]")?);
        case.show("the law", format_args!("uniform on {points} points at mutual distance 1"));
        case.show("the class", format_args!("−{height} on S and 0 elsewhere, for every proper subset S"));
        case.closed_form(LARGEST_GAP);
        Ok(Subsets { points, height, size })
    }

    /// Reads the class, with its constants.
    pub fn setting(case: &mut Case) -> Outcome<Setting> {
        let subsets = Subsets::read(case)?;
        case.cite(Fact::PINSKER);
        let tau = ratio(1, 2);
        case.show("τ", &tau);
        let constants = Constants::read(case, subsets.size, tau, &subsets.height)?;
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
    fn average_formula(&self) -> Option<&'static str> {
        Some(r"With $X$ the sum of the signs drawn at one point, $\mathrm{Rad}(F) = \kappa m E|X|/(2n)$.")
    }

    fn local_average_formula(&self) -> &'static str {
        r"With $X$ the sum of the signs drawn at one point, the average localized at level $r$ is at most
          $\gamma \sqrt{r}$, where $\gamma = m E|X|/(2n)$."
    }
    fn average(&self) -> Real {
        self.local_average() * &self.height
    }

    /// The best set holds the points whose signs have a negative sum, so each adds half the mean size of its sum.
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
