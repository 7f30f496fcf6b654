//! Sequences of instances that go toward an extreme: a boundary, a pole, infinity, or a weight of 0.

use itertools::Itertools;
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::values::power_of_two;
use crate::checks::search::draft::Draft;
use crate::checks::search::perturbation::Perturbation;
use crate::checks::search::proposer::Proposer;

/// Some scalings, each with the power of 2 by which it multiplies for each bit that the sequence goes.
#[derive(Clone, Debug, PartialEq)]
pub struct Sequence(Vec<(Perturbation, f64)>);

impl Sequence {
    /// Up to three scalings of the variables that are not held.
    pub fn random(proposer: &mut Proposer, start: &Draft) -> Option<Sequence> {
        let (mut names, mut scalings) = (proposer.free(start), Vec::new());
        for _ in 0..*[1, 1, 2, 2, 2, 3].choose(&mut proposer.rng)? {
            let name = *names.choose(&mut proposer.rng)?;
            let Some((scaling, direction)) = Self::of(proposer, start, name).and_then(|mut one| one.0.pop()) else {
                continue;
            };
            let pace = [1.0, 1.0, 1.0, 1.0, 0.5, 0.5, 0.25][proposer.rng.random_range(0..7)];
            scalings.push((scaling, direction * pace));
            if names.len() > 1 && proposer.rng.random_ratio(3, 4) {
                names.retain(|other| *other != name);
            }
        }
        let fastest = scalings.iter().map(|(_, pace)| pace.abs()).reduce(f64::max)?;
        Some(Sequence(scalings.into_iter().map(|(scaling, pace)| (scaling, pace / fastest)).collect()))
    }

    /// One scaling of a variable that does not come to rest at an end of its range.
    pub fn of(proposer: &mut Proposer, start: &Draft, name: &str) -> Option<Sequence> {
        if let Some(scaling) = toward_a_like_distribution(proposer, start, name) {
            return Some(Sequence(vec![(scaling, -1.0)]));
        }
        (0..12).find_map(|_| {
            let is_broad = proposer.rng.random();
            let scaling = match proposer.rng.random_range(0..10) {
                0 => toward(start, &proposer.at_boundary(start, true)?)?,
                _ => proposer.perturbation(start, name, is_broad).filter(Perturbation::is_scaling)?,
            };
            let sequence = Sequence(vec![(scaling, if proposer.rng.random() { -1.0 } else { 1.0 })]);
            let [near, far] = [40.0, 80.0].map(|bits| sequence.at(start, bits));
            (near?.tree() != far?.tree()).then_some(sequence)
        })
    }

    pub fn at(&self, start: &Draft, bits: f64) -> Option<Draft> {
        let scaled = |draft, (scaling, pace): &(Perturbation, f64)| scaling.apply(draft, &power_of_two(pace * bits));
        self.0.iter().try_fold(start.clone(), scaled)
    }

    /// The share of its bits that its slowest scaling goes.
    pub fn slowest(&self) -> f64 {
        self.0.iter().map(|(_, pace)| pace.abs()).fold(1.0, f64::min)
    }
}

/// Now and then, the scaling of a distribution's points and weights about those of another with as many atoms.
fn toward_a_like_distribution(proposer: &mut Proposer, draft: &Draft, name: &str) -> Option<Perturbation> {
    let list = (0..draft.0.len()).find(|list| draft.0[*list].path.top() == name && draft.is_distribution(*list))?;
    let mut others = draft.distributions_like(list);
    others.retain(|other| draft.items(*other).len() == draft.items(list).len());
    let other = *others.choose(&mut proposer.rng).filter(|_| proposer.rng.random_ratio(1, 3))?;
    let target = draft.with_items(list, &draft.items_for(other, list))?;
    toward(draft, &target).filter(|_| target.tree() != draft.tree())
}

/// The scaling of a draft about another that has the same variables.
fn toward(draft: &Draft, target: &Draft) -> Option<Perturbation> {
    let pairs = draft.0.iter().zip(&target.0).enumerate();
    let differing = pairs.clone().filter(|(_, (own, other))| own.number() != other.number());
    let centers = differing.filter_map(|(index, (_, other))| Some((index, other.number()?.clone()))).collect_vec();
    pairs.clone().all(|(_, (own, other))| own.path == other.path).then_some(Perturbation::Scale(centers))
}
