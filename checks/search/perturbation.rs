//! One-parameter changes of an instance, along which the search climbs, solves hypotheses and goes to extremes.

use super::draft::Draft;
use crate::number::Ratio;

/// A way to change some numbers of a draft, given by their indices, by an amount t.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Perturbation {
    /// Adds t to each.
    Shift(Vec<usize>),
    /// Multiplies by t the distance of each from its own center.
    Scale(Vec<(usize, Ratio)>),
}

impl Perturbation {
    pub fn is_scaling(&self) -> bool {
        matches!(self, Perturbation::Scale(_))
    }

    /// The changed draft. A value past a closed end stops there; one past an open end gives none.
    pub fn apply(&self, mut draft: Draft, t: &Ratio) -> Option<Draft> {
        let mut change = |index: usize, change: &dyn Fn(&Ratio) -> Ratio| {
            let slot = draft.0.get_mut(index)?;
            slot.set(change(slot.number()?))
        };
        match self {
            Perturbation::Shift(all) => all.iter().try_for_each(|index| change(*index, &|value| value + t))?,
            Perturbation::Scale(all) => {
                all.iter().try_for_each(|(index, center)| change(*index, &|value| center + (value - center) * t))?
            }
        }
        Some(draft)
    }
}

/// Some perturbations, each with its amount.
#[derive(Clone, Debug)]
pub(crate) struct Step(pub Vec<(Perturbation, Ratio)>);

impl Step {
    pub fn apply(&self, draft: &Draft) -> Option<Draft> {
        self.0.iter().try_fold(draft.clone(), |draft, (perturbation, amount)| perturbation.apply(draft, amount))
    }

    /// The step taken a number of times, or backward.
    pub fn repeated(mut self, times: i64) -> Step {
        for (perturbation, amount) in &mut self.0 {
            *amount = if perturbation.is_scaling() { amount.pow(times) } else { &*amount * times };
        }
        self
    }
}
