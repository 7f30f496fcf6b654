//! The generators against their closed forms, and the summary against a worked example.

use approx::assert_abs_diff_eq;
use itertools::Itertools;
use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;
use wasserproof::checks::Effort;
use wasserproof::theorems::liu::experiments::{
    Corruption, Digit, Draw, Mnist, Outcome, Plan, Sample, Scores, Summary, Table, TestSet,
};

fn sample(table: Table, shift: f64, imbalanced: bool) -> Sample {
    let draw = Draw { examples: 100_000, shift, imbalanced };
    Plan::new(table, Effort::Full).runs()[0].sample(&[], draw, &mut Pcg64Mcg::seed_from_u64(0))
}

fn mean<'a>(values: impl ExactSizeIterator<Item = &'a f32>) -> f64 {
    let count = values.len() as f64;
    values.copied().map(f64::from).sum::<f64>() / count
}

#[test]
fn simulated_responses_have_the_right_mean_and_noise() {
    // E exp(x5 x8) = (1 + E exp(x5)) / 2, and the sine and cosine have mean 0.
    let standard = sample(Table::One, 0.0, false);
    assert_abs_diff_eq!(mean(standard.data.responses().iter()), 1.0 + 1f64.exp() / 20.0, epsilon = 0.03);
    assert_abs_diff_eq!(standard.bayes, 0.25, epsilon = 0.005);

    let shifted = sample(Table::One, 1.0, false);
    assert_abs_diff_eq!(shifted.bayes, 0.36, epsilon = 0.007);
    for (axis, offset) in [0.3, -0.2, 0.25, -0.15, 0.2, 0.0, 0.0, 0.0, 0.0, 0.0f64].into_iter().enumerate() {
        let column = shifted.data.covariates()[axis..].iter().step_by(10);
        assert_abs_diff_eq!(mean(column), 0.5 + offset - offset * offset.abs() / 2.0, epsilon = 0.007);
    }
}

#[test]
fn the_bayes_error_of_a_mixture_has_its_closed_form() {
    // Where both laws live the functions differ by 2 (x1² - x2 + x3 x7), and the rule must hedge.
    let grid = |low: f64, high: f64| (0..30).map(move |i| low + (high - low) * (f64::from(i) + 0.5) / 30.0);
    let points = itertools::iproduct!(grid(0.3, 1.0), grid(0.0, 0.8), grid(0.25, 1.0), [0.0, 1.0]);
    let gap = points.map(|(x1, x2, x3, x7)| 4.0 * (x1 * x1 - x2 + x3 * x7).powi(2)).sum::<f64>() / 54_000.0;
    let overlap = 0.7 * 0.8 * 0.75 * 0.85 * 0.8;
    let expected = 0.6 * 0.25 + 0.4 * 0.36 + 0.6 * 0.4 * overlap * gap;
    assert_abs_diff_eq!(sample(Table::One, 0.4, false).bayes, expected, epsilon = 0.012);
}

#[test]
fn labels_are_reversed_as_often_as_asked() {
    let positive = |sample: &Sample| mean(sample.data.responses()[1..].iter().step_by(2));
    let [standard, shifted, imbalanced] =
        [(0.0, false), (0.2, false), (0.0, true)].map(|(p, i)| sample(Table::Two, p, i));
    assert_abs_diff_eq!(positive(&shifted), 0.2 + 0.6 * positive(&standard), epsilon = 0.008);
    assert_abs_diff_eq!(shifted.bayes, 20.0 + 0.6 * standard.bayes, epsilon = 0.8);
    assert_abs_diff_eq!(positive(&imbalanced), positive(&standard) / 2.0, epsilon = 0.008);
    assert_abs_diff_eq!(imbalanced.bayes, 100.0 * (1.0 - positive(&imbalanced)), epsilon = 1e-9);
    let both = sample(Table::Two, TestSet::Imbalanced.shift(0.2), true);
    assert_abs_diff_eq!(positive(&both), positive(&shifted) / 2.0, epsilon = 0.008);
}

#[test]
fn corruptions_change_the_pixels_that_they_should() {
    let random = &mut Pcg64Mcg::seed_from_u64(0);
    let mut damaged = |corruption: Corruption| {
        let mut image = [0.5; 784];
        corruption.apply(&mut image, random);
        image
    };
    assert!((0..200).all(|_| damaged(Corruption::Occlusion).iter().filter(|&&pixel| pixel == 0.0).count() == 144));
    let bright = damaged(Corruption::Corner).iter().positions(|&pixel| pixel == 1.0).collect_vec();
    assert_eq!((bright.len(), bright[0], bright[35]), (36, 0, 5 * 28 + 5));
    let noisy = (0..20).flat_map(|_| damaged(Corruption::Noise)).collect_vec();
    assert!(noisy.iter().all(|pixel| (0.0..=1.0).contains(pixel)));
    let within_one_deviation = noisy.iter().filter(|pixel| (*pixel - 0.5).abs() < 0.3).count();
    assert_abs_diff_eq!(within_one_deviation as f64 / noisy.len() as f64, 0.683, epsilon = 0.015);
}

#[test]
fn a_shifted_digit_takes_the_label_of_a_lookalike() {
    let random = &mut Pcg64Mcg::seed_from_u64(0);
    for (label, shift, expected) in [(3, 1.0, vec![5, 8]), (2, 1.0, vec![1, 7]), (4, 1.0, vec![4]), (3, 0.0, vec![3])] {
        let pool = vec![Digit { pixels: [0; 784], label }; 40];
        let sample = Corruption::Corner.sample(&pool, Draw { examples: 40, shift, imbalanced: false }, random);
        let labels = sample.data.responses().iter().positions(|&y| y == 1.0).map(|index| index % 10);
        assert_eq!(labels.unique().sorted().collect_vec(), expected);
        assert_eq!(sample.bayes, 100.0 / expected.len() as f64);
    }
    assert!(Plan::new(Table::Three, Effort::Quick).runs()[0].execute(&Mnist::default()).is_err());
}

#[test]
fn the_gain_is_paired_by_repetition() {
    let plan = Plan { repetitions: 3, sensitivity: false, ..Plan::new(Table::One, Effort::Quick) };
    // ERM's error varies tenfold, and WDRO is better by 9, 10 and 11 percent.
    let outcome = |repetition: usize| {
        let erm = [1.0, 4.0, 10.0][repetition];
        let scores = Scores { erm, wdro: erm * (0.91 - 0.01 * repetition as f64), tuned: None, bayes: 0.25 };
        Outcome { validation_errors: Vec::new(), radius: 0.1, scores: vec![scores; 2] }
    };
    let summary = Summary::new(&plan, &plan.runs().iter().map(|run| outcome(run.repetition)).collect_vec());
    for gain in [summary.rows[7].gain, summary.averages[1].gain] {
        let (low, high) = gain.interval().unwrap();
        assert_abs_diff_eq!(low, 10.0 - 4.302_653 / 3f64.sqrt(), epsilon = 1e-5);
        assert_abs_diff_eq!(high, 10.0 + 4.302_653 / 3f64.sqrt(), epsilon = 1e-5);
    }
    assert_abs_diff_eq!(summary.rows[7].erm, 5.0, epsilon = 1e-12);
    assert_eq!((summary.rows[7].published_erm, summary.rows[7].radius), (1.334, 0.1));
}

#[test]
fn gains_are_compared_where_the_published_baseline_is_matched() {
    let plan = Plan { repetitions: 1, sensitivity: false, ..Plan::new(Table::Two, Effort::Quick) };
    // The standard set's published accuracies within three standard errors of 77 are those at shifts 0 and 0.05.
    let scores = Scores { erm: 77.0, wdro: 80.0, tuned: None, bayes: 94.0 };
    let outcome = Outcome { validation_errors: Vec::new(), radius: 0.1, scores: vec![scores; 3] };
    let summary = Summary::new(&plan, &vec![outcome; 6]);
    assert_eq!(summary.rows.iter().positions(|row| row.erm_matches).collect_vec(), [0, 1, 6]);
    assert_eq!(summary.matched.iter().map(|it| (it.cells, it.gain.mean)).collect_vec(), [(2, 3.0), (1, 3.0)]);
    assert_abs_diff_eq!(summary.matched[0].published_gain, (9.6 + 8.1) / 2.0, epsilon = 1e-12);
}
