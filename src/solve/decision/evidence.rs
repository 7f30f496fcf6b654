//! The master's multipliers, as the proof of a lower bound.
//!
//! After Newton's step the multipliers cancel the slope of their plane, up to rounding. Along an unbounded axis that is
//! not enough. There the step is taken again for a slope that is slightly tilted, with only a few atoms responding.

use itertools::{Itertools, izip};

use super::hessian::dot;
use super::master::Master;
use super::maximum::Maximum;
use crate::certificate::decision::{Cell, Change, Leaf, LowerProof, Portion, Variant};
use crate::number::Ratio;

/// The atoms that respond to a tilt, for each variable.
const RESPONDING: usize = 8;

/// The nearest share from 0 to 1, and 0 for NaN.
fn clipped(share: f64) -> f64 {
    if share > 0.0 { share.min(1.0) } else { 0.0 }
}

impl Master<'_> {
    /// The proof after a step. Its variants rise by `tilt` for each unit along the unbounded directions.
    pub fn evidence(&self, step: &[f64], tilt: f64) -> LowerProof {
        let all = (0..self.atoms.len()).collect_vec();
        let changes = self.changes(&all, step, &self.loss.problem.counted(), true);
        let places = self
            .atoms
            .iter()
            .flat_map(|atom| atom.alternatives[self.stay()..].iter().map(|each| (atom.atom, &each.to)));
        let portion = |((atom, to), change): ((usize, &Option<_>), Change)| Portion {
            atom,
            to: to.clone(),
            mass: change.mass,
            tangents: change.tangents,
        };
        let tail = places.zip(changes).map(portion).collect_vec();
        let (center, variants) = (self.point[..self.cell.len()].to_vec(), self.variants(&tail, step, tilt));
        let leaf = Leaf { tail: 0, multipliers: self.multipliers(step), center, variants };
        LowerProof { tails: vec![tail], cells: vec![Cell::Leaf(leaf)] }
    }

    fn multipliers(&self, step: &[f64]) -> Vec<f64> {
        izip!(&self.rows, &self.steepness).map(|(row, factor)| factor * clipped(row.shares(step)[1])).collect()
    }

    fn variants(&self, tail: &[Portion], step: &[f64], tilt: f64) -> Vec<Variant> {
        let ends =
            self.cell.iter().enumerate().flat_map(|(axis, range)| [(axis, range.lower()), (axis, range.upper())]);
        let directions = ends.filter(|(_, end)| end.is_infinite()).collect_vec();
        if directions.is_empty() {
            return Vec::new();
        }
        let chosen = self.most_responsive();
        let factor = self.factor(chosen.iter().map(|&index| &self.atoms[index]));
        let is_chosen =
            |portion: &&Portion| chosen.binary_search_by_key(&portion.atom, |&at| self.atoms[at].atom).is_ok();
        let total: Ratio = tail.iter().filter(is_chosen).map(|portion| &portion.mass).sum();
        let variant = |(axis, end): (usize, f64)| {
            let mut slope = vec![0.0; step.len()];
            slope[axis] = tilt * end.signum();
            let step = izip!(step, factor.solve(slope)).map(|(step, more)| step + more).collect_vec();
            Variant { changes: self.changes(&chosen, &step, &total, false), multipliers: self.multipliers(&step) }
        };
        directions.into_iter().map(variant).collect()
    }

    /// Some atoms in increasing order: those whose mass is divided or at a kink, and others from all over the sample.
    fn most_responsive(&self) -> Vec<usize> {
        let (size, wanted) = (self.point.len(), RESPONDING * self.point.len());
        let response = |atom: &Maximum| {
            let mut trace = 0.0;
            atom.add_curvature(size, |rate, gap| trace += rate * dot(gap, gap));
            trace
                + atom.alternatives.iter().map(|each| atom.weight * each.dual * each.function.sharpness()).sum::<f64>()
        };
        let responses = self.atoms.iter().map(response).collect_vec();
        let sharpest = (0..responses.len()).sorted_by(|&a, &b| responses[b].total_cmp(&responses[a])).take(wanted);
        let spread = (0..responses.len()).step_by((2 * responses.len() / wanted).max(1));
        sharpest.chain(spread).sorted().dedup().collect()
    }

    /// The portions of some atoms after a step, with exact masses of a given total. If they are `all` the atoms,
    /// their moves are thinned to fit the budget.
    fn changes(&self, atoms: &[usize], step: &[f64], total: &Ratio, are_all: bool) -> Vec<Change> {
        let (stay, weights) = (self.stay(), self.loss.problem.worst.base.sample.weights());
        let normalized = |&index: &usize| {
            let shares = self.atoms[index].shares(step).into_iter().map(clipped).collect_vec();
            let sum = shares.iter().sum::<f64>().max(1.0);
            shares.into_iter().map(|share| share / sum).collect_vec()
        };
        let shares = atoms.iter().map(normalized).collect_vec();
        let spent = |(&index, shares): (&usize, &Vec<f64>)| {
            let atom = &self.atoms[index];
            atom.weight * izip!(&atom.alternatives, shares).map(|(each, share)| each.cost * share).sum::<f64>()
        };
        let spent: f64 = izip!(atoms, &shares).map(spent).sum();
        let thinning = if are_all { ((1.0 + self.budget) / 2.0 / spent).min(1.0) } else { 1.0 };
        let exact = |(&index, shares): (&usize, &Vec<f64>)| {
            let (atom, weight) = (&self.atoms[index], &weights[self.atoms[index].atom]);
            let thinned = izip!(&atom.alternatives, shares)
                .map(|(each, &share)| share * if each.cost > 0.0 { thinning } else { 1.0 });
            let mut masses = thinned.map(|share| weight * Ratio::from_f64(share).unwrap_or_default()).collect_vec();
            // What rounding leaves over stays at the atom, and what it overdraws comes from the largest part.
            let left = weight - masses.iter().sum::<Ratio>();
            let keeper =
                if left.is_negative() { masses.iter().position_max() } else { masses[..=stay].iter().position_max() };
            masses[keeper.unwrap_or(0)] += &left;
            masses
        };
        let mut masses = izip!(atoms, &shares).map(exact).collect_vec();
        if stay > 0 {
            balance(&mut masses, &shares, total);
        }
        let counts = self.atoms.iter().map(|atom| atom.alternatives.len() - stay);
        let starts = counts.scan(0, |next, count| Some(std::mem::replace(next, *next + count))).collect_vec();
        let mut changes = Vec::new();
        for (&index, masses) in izip!(atoms, masses) {
            for (offset, (choice, mass)) in izip!(&self.atoms[index].alternatives, masses).skip(stay).enumerate() {
                let mut tangents = Vec::new();
                choice.function.add_tangents(step, &mut tangents);
                changes.push(Change { portion: starts[index] + offset, mass, tangents });
            }
        }
        changes
    }
}

/// Makes the masses after each atom's first sum to a total, beginning with the atoms that are divided most evenly.
fn balance(masses: &mut [Vec<Ratio>], shares: &[Vec<f64>], total: &Ratio) {
    let mut missing = total - masses.iter().flat_map(|masses| &masses[1..]).sum::<Ratio>();
    let unevenness = |index: usize| (shares[index][0] - 0.5).abs();
    for index in (0..masses.len()).sorted_by(|&a, &b| unevenness(a).total_cmp(&unevenness(b))) {
        let [rest, counted @ ..] = &mut masses[index][..] else { continue };
        // Mass that is added stays at the atom, so it costs nothing.
        for mass in counted {
            let more = missing.clone().clamp(-&*mass, rest.clone());
            *rest -= &more;
            *mass += &more;
            missing -= &more;
            if missing.is_zero() {
                return;
            }
        }
    }
}
