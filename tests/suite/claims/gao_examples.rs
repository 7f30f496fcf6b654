//! The expected verdicts of theorems/gao/examples.

use itertools::Itertools;
use wasserproof::number::{Ratio, Real, ratio};
use wasserproof::stats::rademacher;

expect! {
    example_1: "gao/example-1" => Refuted with gaps,
    example_2: "gao/example-2" => Refuted with gaps,
    example_3: "gao/example-3" => Refuted with gaps,
    example_4: "gao/example-4" => Refuted with gaps,
    lemma_16: "gao/lemma-16" => Supported,
    lemma_17: "gao/lemma-17" => Refuted,
    lemma_18: "gao/lemma-18" => Refuted with gaps,
    lemma_19: "gao/lemma-19" => Refuted with gaps,
    lemma_20: "gao/lemma-20" => Refuted with gaps,
}

/// The sign patterns that refute Lemma 18 are too many to enumerate, so the two estimates are checked on few.
#[test]
fn the_lower_bound_for_sign_patterns_holds_where_it_can_be_enumerated() {
    for (signs, size) in [(1, 2), (1, 8), (1, 12), (2, 2), (2, 4)] {
        let patterns = (0..signs).map(|_| [1, -1]).multi_cartesian_product().collect_vec();
        let points = (patterns.len() * signs) as i64;
        // Twice the best sum over signed permutations: a row goes to a pattern, or to where the loss is 0.
        let best = |net: &[i64]| {
            let score =
                |(row, pattern): (&[i64], &&Vec<i64>)| row.iter().zip(*pattern).map(|(s, a)| s * a).sum::<i64>().max(0);
            let orders = patterns.iter().permutations(patterns.len());
            orders.map(|order| net.chunks(signs).zip(&order).map(score).sum::<i64>()).max().unwrap()
        };
        let law = vec![ratio(1, points); points as usize];
        let average = rademacher::expected(&law, size, best) / 2;
        let mean_size = rademacher::expected(&law, size, |net| net[0].abs()) * size as i64;

        let draws = ratio(size as i64, points);
        let matched: Ratio = 1 - (1 - Ratio::new(1, patterns.len())).pow(patterns.len() as i64);
        assert!((matched * &mean_size / (2 * &draws)).is_at_most(average), "{signs} signs, {size} draws");
        assert!((&draws / Real::from(1 + 3 * &draws).sqrt()).is_at_most(mean_size), "{signs} signs, {size} draws");
    }
}
