//! The rules about masses, which hold whatever a move costs.

use dashu_int::{IBig, UBig};

use super::lattice::whole_numbers;
use super::proof::Shipment;
use crate::certificate::Rejection;
use crate::number::Ratio;

/// Checks that some shipments couple two lists of weights. It returns a common denominator, and their masses times it.
pub fn check_coupling(coupling: &[Shipment], weights: [&[Ratio]; 2]) -> Result<(UBig, Vec<IBig>), Rejection> {
    let (total, masses) = whole_numbers(coupling.iter().map(|shipment| &shipment.mass), UBig::ONE)?;
    let [mut sent, mut received] = weights.map(|side| vec![IBig::ZERO; side.len()]);
    for (&Shipment { from, to, .. }, mass) in coupling.iter().zip(&masses) {
        let about = |fault| format!("the shipment from {from} to {to} {fault}");
        Rejection::unless(from < sent.len() && to < received.len(), "index", || about("names a missing point"))?;
        Rejection::unless(*mass > IBig::ZERO, "mass", || about("has no positive mass"))?;
        sent[from] += mass;
        received[to] += mass;
    }
    for (name, moved, weights) in [("first", sent, weights[0]), ("second", received, weights[1])] {
        for (index, (moved, weight)) in moved.iter().zip(weights).enumerate() {
            Rejection::unless(moved * weight.denominator() == weight.numerator() * &total, "marginal", || {
                format!("the shipments at point {index} of the {name} distribution do not sum to its weight")
            })?;
        }
    }
    Ok((total, masses))
}

/// Rejects potentials unless there is one for each of so many points.
pub fn check_count(first: &[Ratio], second: &[Ratio], counts: [usize; 2]) -> Result<(), Rejection> {
    Rejection::unless([first.len(), second.len()] == counts, "count", || {
        "every point needs exactly one potential".to_owned()
    })
}

/// The rejection of a pair whose potentials sum to more than its cost.
pub fn excess(from: usize, to: usize) -> Rejection {
    Rejection::new("potentials", format!("the potentials of {from} and {to} exceed their cost"))
}

/// The weighted sum of some values, which are given in units of 1/`scale`.
pub fn weighted_sum<'a>(
    values: &[IBig],
    scale: &UBig,
    weights: impl Iterator<Item = &'a Ratio> + Clone,
) -> Result<Ratio, Rejection> {
    let (total, weights) = whole_numbers(weights, UBig::ONE)?;
    let sum: IBig = values.iter().zip(weights).map(|(value, weight)| value * weight).sum();
    Ok(Ratio::new(sum, total * scale))
}
