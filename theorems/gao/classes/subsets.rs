//! The class on which symmetrization is sharp: multiples of indicators, on more points than there are draws.

use dashu_int::UBig;

use super::setting::{Failure, Profile};
use crate::checks::prelude::*;
use crate::stats::rademacher;
use crate::stats::tails::{Multinomial, exceeds};

const LARGEST_GAP: &str = r"Under the uniform law on $m$ points at mutual distance 1, each $-\kappa 1_S$ but 0 has
    Lipschitz norm $\kappa$. The largest gap is $\kappa (1 - D/m)$, at the set of the $D$ distinct draws, and the law of
    $D$ is counted exactly. With $X$ the sum of the signs drawn at one point, $\mathrm{Rad}(F) = \kappa m E|X|/(2n)$.";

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

    /// Reads the class, extended to the whole space so that each member attains its Lipschitz norm at infinity.
    pub fn profile(case: &mut Case) -> Outcome<Profile> {
        let subsets = Subsets::read(case)?;
        case.cite(Fact::PINSKER);
        let (tau, size, height, average) = (ratio(1, 2), subsets.size, subsets.height.clone(), subsets.average());
        case.show("τ", &tau);
        let members = Ratio::dyadic(1, subsets.points as isize) - 1;
        Ok(Profile {
            lipschitz: (&height).into(),
            cover: if &height * size as i64 <= 1 { Real::ONE } else { members.into() },
            regularizer: Some(Box::new(move |radius| radius * &height)),
            reach: average.clone(),
            average,
            ..Profile::new(size, tau, Failure::LargestGap(Box::new(move |bound| subsets.gap_above(bound))))
        })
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

    /// The best set holds the points whose signs have a negative sum, so each adds half the mean size of its sum.
    pub fn average(&self) -> Real {
        let one_point = Multinomial::new(self.size, &[Ratio::ONE, Ratio::integer(self.points - 1)]);
        let mean_size = one_point.mean(|counts| match counts[0] {
            0 => Real::ZERO,
            draws => rademacher::of_two_signs(draws) * draws as i64,
        });
        mean_size * Ratio::new(self.points, 2 * self.size) * &self.height
    }

    fn gap_above(&self, bound: &Real) -> Real {
        if Real::from(&self.height).is_at_most(bound) {
            return Real::ZERO;
        }
        let share = |(gap, chance): (Ratio, Ratio)| match exceeds(&gap.into(), bound) {
            Some(breaks) => Real::from(chance * i64::from(breaks)),
            None => Real::between(0, chance),
        };
        self.largest_gaps().map(share).sum()
    }
}
