//! The adversary, the norm bounds, training and cross-validation.

use itertools::iproduct;
use wasserproof::network::estimator::{
    Adversary, Architecture, Constraint, Dataset, Estimator, EstimatorError, Loss, Model, Selection, Step, Training,
};
use wasserproof::transport::{Norm, Order};

use super::gradients::noise;

fn length(norm: Norm, vector: impl Iterator<Item = f32>) -> f32 {
    match norm {
        Norm::L1 => vector.map(f32::abs).sum(),
        Norm::L2 => vector.map(|x| x * x).sum::<f32>().sqrt(),
        Norm::Max => vector.map(f32::abs).fold(0.0, f32::max),
    }
}

/// The power mean of the lengths of the rows.
fn mixed_norm(entries: &[f32], width: usize, norm: Norm, power: f32) -> f32 {
    let lengths = entries.chunks(width).map(|row| length(norm, row.iter().copied()));
    let count = lengths.len() as f32;
    if power.is_infinite() {
        return lengths.fold(0.0, f32::max);
    }
    (lengths.map(|length| length.powf(power)).sum::<f32>() / count).powf(power.recip())
}

fn difference(after: &[f32], before: &[f32]) -> Vec<f32> {
    after.iter().zip(before).map(|(after, before)| after - before).collect()
}

/// `y = slope · x` on a grid of `[-1, 1]`, plus `wobble` with alternating signs.
fn line(slope: f32, wobble: f32) -> Dataset {
    let x: Vec<f32> = (0..64).map(|i| (i / 2) as f32 / 15.5 - 1.0).collect();
    let y = x.iter().zip([wobble, -wobble].iter().cycle()).map(|(x, wobble)| slope * x + wobble).collect();
    Dataset::regression(x, y).unwrap()
}

fn estimator(hidden: &[usize], loss: Loss) -> Estimator {
    let training = Training { epochs: 150, learning_rate: 0.05, ..Training::default() };
    Estimator { training, ..Estimator::new(Architecture::dense(1, hidden, 1), loss) }
}

#[test]
fn one_step_attains_hoelders_bound_and_more_steps_keep_to_the_budget() {
    let architecture = Architecture::dense(5, &[12], 3);
    let (model, data, loss) = (Model::new(&architecture, 3).unwrap(), noise(&architecture, 21), Loss::Huber(5.0));
    let gradient = model.gradients(&data, loss).unwrap().covariates;
    let powers = [("1", f32::INFINITY), ("1.5", 3.0), ("2", 2.0), ("inf", 1.0)];
    for (norm, (order, conjugate), steps) in iproduct!(Norm::ALL, powers, [1, 6]) {
        let adversary = Adversary { radius: 0.4, order: order.parse().unwrap(), norm, steps, ..Adversary::default() };
        let moved = adversary.perturb(&model, loss, &data).unwrap();
        let (power, shift) = (order.parse().unwrap(), difference(moved.covariates(), data.covariates()));
        assert!(mixed_norm(&shift, 5, norm, power) < 0.2 + 1e-5, "{adversary:?}");
        let response_shift = difference(moved.responses(), data.responses());
        approx::assert_relative_eq!(mixed_norm(&response_shift, 3, norm, power), 0.2, max_relative = 1e-4);
        assert!(model.risk(&moved, loss).unwrap() > model.risk(&data, loss).unwrap());
        if steps == 1 {
            let gain = shift.iter().zip(&gradient).map(|(shift, slope)| shift * slope).sum::<f32>() / 21.0;
            approx::assert_relative_eq!(
                gain,
                0.2 * mixed_norm(&gradient, 5, norm.dual(), conjugate),
                max_relative = 1e-4
            );
        }
    }
}

#[test]
fn accumulated_steps_leave_the_budget() {
    let model = Model::new(&Architecture::dense(1, &[], 1), 0).unwrap().with_parameters(&[1.0, 0.0]).unwrap();
    let data = Dataset::regression(vec![0.0], vec![-1.0]).unwrap();
    for (step, expected) in [(Step::Averaged, 0.5), (Step::Accumulated, 13.0 / 12.0)] {
        let adversary = Adversary { radius: 1.0, step, moves_responses: false, ..Adversary::default() };
        let moved = adversary.perturb(&model, Loss::Quadratic, &data).unwrap();
        approx::assert_relative_eq!(moved.covariates()[0], expected, max_relative = 1e-6);
        assert_eq!(moved.responses(), data.responses());
    }
}

#[test]
fn a_perfect_fit_gives_the_adversary_no_direction() {
    let model = Model::new(&Architecture::dense(1, &[], 1), 0).unwrap().with_parameters(&[2.0, 0.0]).unwrap();
    for (norm, order) in iproduct!(Norm::ALL, [Order::ONE, Order::of(2, 1), Order::INFINITE]) {
        let adversary = Adversary { radius: 1.0, norm, order, ..Adversary::default() };
        assert_eq!(adversary.perturb(&model, Loss::Quadratic, &line(2.0, 0.0)).unwrap(), line(2.0, 0.0));
    }
}

/// At order 2 the worst-case squared error of `w x` is `(rms + δ (|w| + 1) / 2)²`.
#[test]
fn a_linear_fit_is_the_square_root_lasso() {
    let data = line(1.0, 0.5);
    let variance = data.covariates().iter().map(|x| x * x).sum::<f32>() / 64.0;
    let mut estimator = estimator(&[], Loss::Quadratic);
    (estimator.training.batch, estimator.training.epochs) = (64, 600);
    for radius in [0.0, 0.3, 0.6] {
        let half: f32 = radius / 2.0;
        let shrinkage = 0.5 * half / (variance * (variance - half * half)).sqrt();
        let slope = estimator.with_radius(radius).fit(&data).unwrap().parameters()[0];
        approx::assert_abs_diff_eq!(slope, 1.0 - shrinkage, epsilon = 2e-3);
    }
}

#[test]
fn the_check_loss_finds_its_quantile() {
    let data = Dataset::regression(vec![0.0; 100], (0..100).map(|i| i as f32 / 100.0).collect()).unwrap();
    let model = estimator(&[4], Loss::Check(0.9)).fit(&data).unwrap();
    approx::assert_abs_diff_eq!(model.predict(&[0.0]).unwrap()[0], 0.895, epsilon = 0.02);
}

#[test]
fn a_lipschitz_bound_holds_and_is_used_up() {
    for constraint in [Constraint::Spectral(2.0), Constraint::MaxNorm(2.0)] {
        let estimator = Estimator { constraint, ..estimator(&[20, 8], Loss::Quadratic) };
        let model = estimator.fit(&line(10.0, 0.0)).unwrap();
        let network = model.to_network().unwrap();
        assert!((-300..300).all(|i| network.gradient(&[f64::from(i) / 100.0])[0].abs() <= 2.0));
        let ends = model.predict(&[-1.0, 1.0]).unwrap();
        assert!(ends[1] - ends[0] > 3.9, "{ends:?}");
    }
}

#[test]
fn a_bound_on_kappa_holds_and_binds() {
    for order in 1..=2 {
        let mut estimator = Estimator { constraint: Constraint::Kappa(3.0), ..estimator(&[20, 8], Loss::Quadratic) };
        estimator.architecture.order = order;
        let kappa = estimator.with_radius(0.1).fit(&line(10.0, 0.0)).unwrap().to_network().unwrap().kappa();
        assert!((2.9..=3.0).contains(&kappa), "{kappa}");
    }
}

#[test]
fn a_classifier_separates_separable_classes() {
    let x = line(0.0, 0.0).covariates().to_vec();
    let labels: Vec<usize> = x.iter().map(|x| usize::from(*x > -0.3) + usize::from(*x > 0.4)).collect();
    let data = Dataset::classification(x, &labels, 3).unwrap();
    let estimator = Estimator { architecture: Architecture::dense(1, &[16], 3), ..estimator(&[], Loss::CrossEntropy) };
    assert_eq!(estimator.with_radius(0.02).fit(&data).unwrap().accuracy(&data), Ok(1.0));
}

#[test]
fn cross_validation_rejects_a_ruinous_radius_and_refits() {
    let (estimator, data) = (estimator(&[], Loss::Quadratic), line(1.0, 0.1));
    for folds in [1, 3] {
        let Selection { errors, chosen, model } = estimator.select_radius(&data, &[3.0, 0.0, 0.0], folds).unwrap();
        assert!(chosen == 1 && errors[1] == errors[2] && errors[1] < 0.02 && errors[0] > 0.2, "{errors:?}");
        assert_eq!(model, estimator.fit(&data).unwrap());
    }
}

#[test]
fn a_narrow_deep_network_learns_from_every_seed() {
    let covariates: Vec<f32> =
        noise(&Architecture::dense(10, &[], 1), 128).covariates().iter().map(|x| x.abs()).collect();
    let responses = covariates.chunks(10).map(|x| 100.0 + 6.0 * x[0] - 4.0 * x[1]).collect();
    let data = Dataset::regression(covariates, responses).unwrap();
    let mut estimator = Estimator::new(Architecture::dense(10, &[32, 16, 8], 1), Loss::Quadratic);
    for seed in 0..100 {
        estimator.training = Training { epochs: 15, learning_rate: 0.02, seed, ..Training::default() };
        // A network with a dead layer is a constant, whose error is the variance, about 4.3.
        assert!(estimator.fit(&data).unwrap().risk(&data, Loss::Quadratic).unwrap() < 3.0, "seed {seed}");
    }
}

#[test]
fn bad_input_is_an_error() {
    assert!(Dataset::regression(vec![], vec![]).is_err());
    assert!(Dataset::regression(vec![1.0; 3], vec![1.0; 2]).is_err());
    assert!(Dataset::regression(vec![f32::NAN], vec![1.0]).is_err());
    assert!(Dataset::new(vec![1.0], vec![1.0], 0).is_err());
    assert!(Dataset::classification(vec![1.0], &[2], 2).is_err());
    type Change = fn(&mut Estimator);
    let changes: [(&str, Change); 10] = [
        ("radius", |e| e.adversary.radius = -1.0),
        ("epochs", |e| e.training.batch = 0),
        ("learning rate", |e| e.training.learning_rate = f32::NAN),
        ("diverged", |e| e.training.learning_rate = f32::MAX),
        ("quantile", |e| e.loss = Loss::Check(1.0)),
        ("two classes", |e| e.loss = Loss::CrossEntropy),
        ("(2, 1)", |e| e.architecture.inputs = 2),
        ("parameters", |e| e.architecture.hidden = vec![100_000; 2]),
        ("square image", |e| e.architecture.channels = vec![2]),
        ("norm bound", |e| e.constraint = Constraint::Kappa(0.0)),
    ];
    let data = line(1.0, 0.0);
    for (cause, change) in changes {
        let mut estimator = estimator(&[4], Loss::Quadratic);
        change(&mut estimator);
        let error = estimator.fit(&data).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    for folds in [0, 65] {
        let error = estimator(&[], Loss::Quadratic).validation_error(&data, folds);
        assert_eq!(error, Err(EstimatorError::Folds { folds, examples: 64 }));
    }
}
