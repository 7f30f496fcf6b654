//! Exact and enclosed probabilities, against each other and against closed forms.

use itertools::Itertools;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use wasserproof::number::{Ratio, Real, ratio};
use wasserproof::stats::tails::{Binomial, ChiSquare, Multinomial, chi_mean, clopper_pearson, exceeds, normal_above};

#[track_caller]
fn assert_agree(enclosure: &Real, other: &Real) {
    let narrow = |value: &Real| value.exact().is_some() || (value * value.recip()).width() < 1e-8;
    assert!(enclosure.overlaps(other) && narrow(enclosure) && narrow(other), "{enclosure:.17} against {other:.17}");
}

#[test]
fn counts_have_the_law_of_ordered_samples() {
    let weights = [ratio(1, 6), Ratio::ZERO, ratio(1, 3), ratio(1, 2)];
    let outcomes = Multinomial::new(4, &weights).outcomes();
    assert_eq!(outcomes.len() as u64, Multinomial::outcome_count(4, 3));
    for (counts, probability) in outcomes {
        let samples = itertools::repeat_n(0..4, 4).multi_cartesian_product();
        let matching = samples
            .filter(|sample| (0..4).all(|point| sample.iter().filter(|&&z| z == point).count() == counts[point]));
        let total: Ratio = matching.map(|sample| sample.iter().map(|&z| &weights[z]).product::<Ratio>()).sum();
        assert_eq!(probability, total);
    }
    assert_eq!(Multinomial::new(12, &weights).mean(|counts| Ratio::integer(counts[2])), 4.into());
}

#[test]
fn an_undecided_outcome_widens_a_probability() {
    let threshold = Real::between(ratio(1, 2), ratio(3, 2));
    let probability = Binomial::new(2, ratio(1, 2)).probability(|count| exceeds(&Real::integer(count), &threshold));
    assert_eq!(probability, Real::between(ratio(1, 4), ratio(3, 4)));
    assert!(Binomial::new(2, ratio(1, 2)).above(&threshold).contains(&probability));
}

#[test]
fn enclosed_binomial_tails_contain_the_exact_ones() {
    let mut rng = Pcg64::seed_from_u64(1);
    for _ in 0..400 {
        let trials = rng.random_range(0..600);
        let law = Binomial::new(trials, ratio(rng.random_range(0..=20), 20));
        let count = rng.random_range(0..=trials + 1);
        assert_agree(&law.at_least(count), &law.probability(|successes| successes >= count));
        assert_agree(&law.at_most(count), &law.probability(|successes| successes <= count));
    }
    assert!(Binomial::new(1_000_001, ratio(1, 2)).at_least(500_001).contains(&ratio(1, 2).into()));
}

#[test]
fn normal_tails_match_the_error_function() {
    for tenths in -80..370 {
        let expected = libm::erfc(tenths as f64 / 10.0 / std::f64::consts::SQRT_2) / 2.0;
        let near = Real::between_floats(expected * (1.0 - 1e-12), expected * (1.0 + 1e-12));
        assert_agree(&normal_above(&ratio(tenths, 10).into()), &near);
    }
    assert!(normal_above(&Real::between(-1, 2)).contains(&Real::between(ratio(23, 1000), ratio(84, 100))));
    for far in [Real::from(1_000_000), Real::from(10).powi(400), Real::INFINITY] {
        let tail = normal_above(&far);
        assert!(tail.is_below(Real::from(-9000).exp()) && tail.contains(&Real::ZERO));
    }
    assert!(!normal_above(&Real::undefined()).is_defined());
}

#[test]
fn chi_square_tails_of_even_degree_are_poisson_sums() {
    for (half, y) in [1, 2, 7, 60].into_iter().cartesian_product([ratio(1, 50), 2.into(), 61.into(), 3000.into()]) {
        let terms = (0..half).map(|k| y.pow(k) / (1..=k).map(Ratio::from).product::<Ratio>());
        let above = Real::from(-&y).with_precision(1000).exp() * terms.sum::<Ratio>();
        let (law, x) = (ChiSquare::new(2 * half as usize), Real::from(2 * y));
        assert_agree(&law.above(&x), &above);
        assert_agree(&law.below(&x), &(1 - above));
    }
}

#[test]
fn noncentral_tails_of_one_degree_are_normal_tails() {
    for (mean, size) in [1, 3, 40].into_iter().cartesian_product([ratio(1, 10), 2.into(), 41.into(), 90.into()]) {
        let (law, x) = (ChiSquare::noncentral(1, &(mean * mean).into()), Real::from(size.pow(2)));
        let beyond = |distance: Ratio| normal_above(&distance.into());
        assert_agree(&law.above(&x), &(beyond(&size - mean) + beyond(&size + mean)));
        assert_agree(&law.below(&x), &(beyond(mean - &size) - beyond(&size + mean)));
    }
}

#[test]
fn the_two_tails_add_to_one() {
    let mut rng = Pcg64::seed_from_u64(2);
    for _ in 0..200 {
        let (degrees, noncentrality) = (rng.random_range(1..300), rng.random_range(0..200));
        let law = ChiSquare::noncentral(degrees, &noncentrality.into());
        let x = Real::from(ratio(rng.random_range(0..300), 100) * (degrees as i64 + noncentrality));
        assert_agree(&(law.above(&x) + law.below(&x)), &Real::ONE);
    }
}

#[test]
fn consecutive_chi_means_multiply_to_the_degrees() {
    assert_agree(&chi_mean(1), &(2 / Real::pi()).sqrt());
    for degrees in [1, 2, 5, 39, 40, 1000] {
        assert_agree(&(chi_mean(degrees) * chi_mean(degrees + 1)), &Real::integer(degrees));
    }
}

#[test]
fn clopper_pearson_ends_have_the_stated_risk() {
    let interval = clopper_pearson(3, 50, 0.025);
    let [low, high] = [interval.lower(), interval.upper()].map(|end| Binomial::new(50, end.finite().unwrap().clone()));
    for risk in [low.probability(|count| count >= 3), high.probability(|count| count <= 3)] {
        assert!(Real::between(ratio(249_999, 10_000_000), ratio(1, 40)).contains(&risk), "{risk}");
    }
    assert_eq!(clopper_pearson(0, 0, 0.01), Real::between(0, 1));
}
