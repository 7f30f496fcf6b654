//! Exact Rademacher averages, against their definition.

use itertools::Itertools;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use wasserproof::number::{Ratio, Real, ratio};
use wasserproof::stats::rademacher::{empirical, expected, largest_sum, of_two_signs, over_signs};

#[test]
fn every_vector_of_signs_is_visited_once() {
    let mut seen = Vec::new();
    let second_moment = over_signs(5, |signs| {
        seen.push(signs.to_vec());
        signs.iter().sum::<i64>().pow(2)
    });
    assert_eq!((seen.iter().unique().count(), seen.len(), second_moment), (32, 32, 5.into()));
}

#[test]
fn the_expected_average_is_the_mean_over_ordered_samples() {
    let mut rng = Pcg64::seed_from_u64(1);
    for (points, size, functions) in itertools::iproduct!(1..=3, 1..=4, 1..=3) {
        let weights = (0..points).map(|point| rng.random_range(i64::from(point == 0)..6)).collect_vec();
        let law = weights.iter().map(|weight| ratio(*weight, weights.iter().sum())).collect_vec();
        let mut row = || (0..points).map(|_| ratio(rng.random_range(-9..10), 4)).collect_vec();
        let table = (0..functions).map(|_| row()).collect_vec();
        let on_sample = |sample: Vec<usize>| {
            let values = table.iter().map(|row| sample.iter().map(|at| row[*at].clone()).collect_vec()).collect_vec();
            empirical(size, |signs| largest_sum(&values, signs)) * sample.iter().map(|at| &law[*at]).product::<Ratio>()
        };
        let by_definition: Real = (0..size).map(|_| 0..points).multi_cartesian_product().map(on_sample).sum();
        assert_eq!(expected(&law, size, |net| largest_sum(&table, net)), by_definition);
    }
}

#[test]
fn two_signs_match_enumeration() {
    for count in 1..=10 {
        assert_eq!(of_two_signs(count), empirical(count, |signs| signs.iter().sum::<i64>().abs()));
    }
}

#[test]
fn the_enclosure_for_many_signs_continues_the_exact_values() {
    let mut exact = of_two_signs(4096);
    assert!(exact.exact().is_some());
    for count in (4098..4200).step_by(2) {
        exact *= ratio(count - 1, count);
        let enclosure = of_two_signs(count as usize);
        assert!(enclosure.contains(&exact) && enclosure.width() < 1e-8 * exact.to_f64());
    }
}

#[test]
fn an_empty_sample_has_no_average() {
    let averages = [of_two_signs(0), empirical(0, |_| 0), expected(&[Ratio::ONE], 0, |_| 0)];
    assert!(averages.iter().all(|average| !average.is_defined()));
}
