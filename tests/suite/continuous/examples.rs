//! Instances whose values are known in closed form.

use wasserproof::number::{Real, ratio};
use wasserproof::problem::continuous::{Envelope, Lipschitz, Maximum, Smoothness};
use wasserproof::solver::{Accuracy, Solvable, SolveError};
use wasserproof::transport::Norm;

use super::{domain, function, number, problem};

const ACCURACY: Accuracy = Accuracy { tolerance: 1e-6, budget: 2_000_000 };

/// Says what is wrong with a problem's enclosure or its certificate. A value written `=v` must come out exact.
fn fault(problem: &impl Solvable, expected: &str, base: &Real) -> Option<String> {
    let value = number(expected.trim_start_matches('='));
    let is_right = |found: &Real| match expected.starts_with('=') || value.is_infinite() {
        true => *found == value,
        false => found.overlaps(&value) && found.width() <= 1e-6 * (&value - base).to_f64().abs() + 1e-14,
    };
    let enclosed = problem.enclose(&ACCURACY).map(|enclosure| enclosure.value);
    let certified = problem.certify(&ACCURACY).and_then(|certificate| Ok(certificate.verify()?));
    let wrong = [enclosed, certified].into_iter().find(|found| !found.as_ref().is_ok_and(is_right))?;
    Some(format!("{problem:?}\n  is {expected}, not {:?}\n", wrong.map(|found| format!("{found:.12}"))))
}

#[track_caller]
fn assert_sound(faults: impl Iterator<Item = Option<String>>) {
    let faults: String = faults.flatten().collect();
    assert!(faults.is_empty(), "{faults}");
}

/// Each row has the loss, the atoms, the domain, the ground cost, the radius and the worst case.
#[track_caller]
fn assert_worst_cases(rows: &[[&str; 6]]) {
    assert_sound(rows.iter().map(|[loss, atoms, ranges, ground, radius, expected]| {
        let problem = problem(loss, atoms, ranges, ground, radius);
        fault(&problem, expected, &problem.sample.mean(|point| problem.loss.at(point)))
    }));
}

#[test]
fn piecewise_affine_losses() {
    assert_worst_cases(&[
        ["relu(x - 1)", "0", "R", "l2 1", "1/2", "=1/2"],
        ["relu(x - 1)", "0", "[-3, 3]", "l2 1", "1/2", "=1/3"],
        ["3*x + 4*y", "0 0", "R;R", "max 2", "1/10", "=7/10"],
        ["3*x + 4*y", "0 0", "R;R", "l1 3", "1/10", "2/5"],
        ["3*x + 4*y", "0 0; 1 1", "R;R", "l2 3/2", "1e-9", "7/2 + 5e-9"],
        ["3*x + 4*y", "0 0", "R;R", "l2 1", "1e6", "5e6"],
        ["3*x + 4*y", "0 0", "[-1, 1];R", "l2 inf", "5", "3 + 4*sqrt(24)"],
        ["3*x + 4*y", "0 0", "R;R", "l2 1000", "1/1000", "5/1000"],
        ["abs(y - clamp(x, 0, 1))", "0 0", "R;R", "max 1", "2", "=3"],
        ["relu(1 - 1000000 * abs(x - 0.123456))", "0", "[-1, 1]", "l2 1", "1", "=1"],
        ["min(x, y, z)", "0 0 0", "R;R;R", "l2 1", "1", "1/sqrt(3)"],
        ["min(x, y, 1)", "0 0", "R;R", "l2 3", "100", "1"],
        ["-abs(x) - abs(y)", "0 0", "R;R", "l2 3/2", "1", "0"],
        ["abs(x)", "1; 2", "R", "l1 2", "0", "=3/2"],
        ["relu(1 - y*x)", "2 1; -1 -1", "R;{-1, 1}", "l2 1 y", "1/4", "=1/4"],
        ["relu(1 - y*x)", "2 1", "[0, 2];{-1, 1}", "l1 1", "1", "=3/2"],
        ["y * exp(x)", "0 -1", "[-1, 1];{-1, 1}", "l2 inf", "2.1", "exp(sqrt(0.41))"],
    ]);
}

#[test]
fn quadratic_losses() {
    assert_worst_cases(&[
        ["x^2", "0; 1", "R", "l2 2", "1", "(sqrt(1/2) + 1)^2"],
        ["(y - 2*x)^2", "0 1; 1 1", "R;R", "l2 2 y", "1/4", "=9/4"],
        ["huber(y - x, 1)", "1 -1", "[0, 1];R", "max 2", "1/8", "=13/8"],
        ["x^2 + y^2 + z^2", "0 0 0", "R;R;R", "l2 2", "3", "=9"],
        ["x^2 + y^2 + z^2", "1 2 2", "R;R;R", "l2 2", "1000", "1003^2"],
        ["x^2 + y^2", "0 0", "R;R", "l2 3", "2", "4"],
        ["x^2 + y^2 + z^2", "0 0 0", "R;R;R", "max 2", "1e-6", "=3e-12"],
        ["x*y", "0 0", "R;R", "l1 2", "2", "=1"],
        ["z - (x - y)^2", "0 0 0", "R;R;R", "l2 1", "1", "1"],
        ["-x^2 - y^2", "3 4", "R;R", "l2 3/2", "1", "-16"],
        ["huber(x + y, 1)", "0 0", "R;R", "l2 1", "1", "sqrt(2)"],
        ["huber(y - relu(x)^2, 1)", "1 0", "R;R", "max 3", "1", "9/2"],
        [
            "huber(y - relu(x+1/2)^2 + 2*relu(x-1/2)^2 - relu(x-3/2)^2, 1)",
            "1/2 5",
            "R;R",
            "max 1",
            "1/8",
            "7/2 + 3/8 - 1/64",
        ],
    ]);
}

#[test]
fn other_losses() {
    assert_worst_cases(&[
        ["sin(x)", "0; 2", "R", "l2 inf", "1", "(sin(1) + 1) / 2"],
        ["sin(x + 2*y)", "0 0", "R;R", "max inf", "1/10", "sin(3/10)"],
        ["sin(x + 2*y)", "0 0", "R;R", "l1 2", "1/10", "sin(2/10)"],
        ["sin(x) + sin(y)", "0 0", "R;R", "max 2", "1/2", "2*sin(1/2)"],
        ["sin(x) + sin(y)", "0 0", "R;R", "l2 1", "10", "2"],
        ["softplus(x - y)", "0 0", "R;R", "l1 1", "1/2", "log(2) + 1/2"],
        ["log(1 + exp(y - x))", "0 0", "[0, 1];R", "max 1", "1/2", "log(2) + 1/2"],
        ["sqrt(1 + x^2)", "0", "R", "l2 1", "1", "2"],
        ["softplus(x) + softplus(y + z)", "0 0 0", "R;R;R", "l2 1", "1", "2*log(2) + sqrt(3)"],
        ["sqrt(x^2 + y^2 + z^2)", "1 2 2", "R;R;R", "l2 1", "1", "4"],
        ["sqrt(1 + 4*(x - 1)^2 + y^2)", "1 0", "R;R", "max 1", "1", "1 + sqrt(5)"],
        ["exp(x) / (1 + exp(x))", "0", "R", "l2 2", "1", "1 / (1 + exp(-1))"],
        ["sqrt(x)", "0", "[0, inf)", "l2 1", "4", "2"],
        ["log(x)", "1", "[1, inf)", "l2 2", "1", "log(2)"],
        ["exp(-x^2 - y^2)", "3 4", "R;R", "l2 inf", "4", "exp(-1)"],
        ["x^3", "1", "R", "l2 3", "1", "8"],
        ["x^3 + y^4", "1 0", "[-2, 2];[-1, 1]", "l2 inf", "1e-9", "(1 + 1e-9)^3"],
        ["y^2 - x^4", "0 1", "R;R", "l2 2", "1", "4"],
        ["pi*x + sqrt(2)*y", "0 0", "R;R", "max 1", "1", "pi + sqrt(2)"],
    ]);
}

#[test]
fn a_loss_that_outgrows_the_order_has_an_infinite_worst_case() {
    assert_worst_cases(&[
        ["x^2", "0", "R", "l2 1", "1/10", "inf"],
        ["x*y", "0 0", "R;R", "l2 3/2", "1e-6", "inf"],
        ["y^2 - x^4", "0 0", "R;R", "max 1", "1", "inf"],
        ["x*y^4", "0 0", "[0, 1];R", "l1 3", "1", "inf"],
        ["exp(x)", "0", "R", "l2 3", "1", "inf"],
        ["x - x*z/3 - 3*(y^2 + y*z + z^2)", "0 0 1", "R;R;R", "l2 1", "1000", "inf"],
        ["huber(y - relu(x - 5)^2, 1)", "0 0", "R;R", "max 3/2", "1", "inf"],
    ]);
}

#[test]
fn a_supremum_that_is_not_attained_comes_with_a_distribution_near_it() {
    let problem = problem("relu(x - 1)", "0", "R", "l2 1", "1/2");
    let risk = problem.solve(&ACCURACY).unwrap().distribution().mean(|point| problem.loss.at(point));
    assert!(risk.is_below(ratio(1, 2)) && risk.to_f64() > 0.5 - 1e-8, "{risk}");
}

#[test]
fn an_undefined_loss_is_an_error_that_names_the_point() {
    for [loss, ranges, place] in [
        ["sqrt(x)", "[-1, 4]", "undefined at x0 = -1"],
        ["1 / (3*x - 1)", "R", "undefined at x0 = 1/3"],
        ["1 / (x^2 - 2)", "[0, 4]", "near x0 = 1.41421"],
        ["log((x - 5)^2)", "R", "undefined at x0 = 5"],
        ["sqrt(1000 - x)", "R", "undefined at x0 = 1024"],
        ["log(1 + 2*sin(x))", "[0, 5]", "undefined at"],
    ] {
        let error = problem(loss, "1", ranges, "l2 2", "1").enclose(&ACCURACY).unwrap_err();
        assert!(matches!(&error, SolveError::Undefined(message) if message.contains(place)), "{loss}: {error}");
    }
}

#[test]
fn maxima() {
    let rows = [
        ["x - x^2", "R", "=1/4"],
        ["min(x, y) - max(2*x, y, 1)", "R;R", "=-1/2"],
        ["x*y", "[-1, 2];{-3, 1}", "=3"],
        ["x*y", "[0, inf);(-inf, 0]", "=0"],
        ["x^2 - x^4 - y^2", "R;R", "1/4"],
        ["x * exp(-x^2)", "R", "exp(-1/2) / sqrt(2)"],
        ["tanh(x)", "R", "1"],
        ["huber(x + y, 1) - (x + y)^2 / 2 + x^3", "[2, 3];[-5/2, -12/5]", "27"],
        ["sqrt(1 - x^2) + x", "[-1, 1]", "sqrt(2)"],
        ["sqrt(x)", "[0, inf)", "inf"],
        ["x^3 - y^2", "R;R", "inf"],
        ["pi", "[1, 1]", "pi"],
    ];
    let maximum = |text, ranges| Maximum { function: function(text), domain: domain(ranges) };
    assert_sound(rows.iter().map(|[text, ranges, expected]| fault(&maximum(text, ranges), expected, &Real::ZERO)));
}

#[test]
fn envelopes() {
    let rows = [
        ["x^2", "1", "R", "l2 2", "2", "=2"],
        ["x^2", "1", "R", "l2 2", "1/2", "inf"],
        ["x^2", "1", "R", "l2 2", "1", "inf"],
        ["abs(x) + y", "1 1", "R;R", "max 1", "2", "=2"],
        ["3*x + 4*y", "0 0", "R;R", "l2 1", "5", "=0"],
        ["3*x + 4*y", "0 0", "R;R", "l2 1", "4.99", "inf"],
        ["3*x + 4*y", "0 0", "R;R", "l2 3 x", "1/3", "16/3"],
        ["sin(x)", "0", "R", "l1 3/2", "0", "1"],
    ];
    assert_sound(rows.iter().map(|[text, point, ranges, ground, multiplier, expected]| {
        let parts = problem(text, point, ranges, ground, multiplier);
        let (function, point) = (parts.loss, parts.sample.points()[0].clone());
        let envelope =
            Envelope { function, point, domain: parts.domain, ground: parts.ground, multiplier: parts.radius };
        fault(&envelope, expected, &Real::ZERO)
    }));
}

#[test]
fn lipschitz_constants_and_those_of_gradients() {
    let rows = [
        ("3*x - 4*y", "R;R", Norm::L2, None, "=5", "=0"),
        ("max(x, y, 0) - max(x, y, 0)*1/2", "R;R", Norm::Max, None, "=1/2", "inf"),
        ("relu(x) - relu(-x)", "R", Norm::L1, None, "=1", "=0"),
        ("max(x, 100*x - 99)", "[0, 1]", Norm::L1, None, "=1", "=0"),
        ("huber(y - 2*x, 1)", "R;R", Norm::Max, None, "=3", "=9"),
        ("huber(y - 2*x, 1)", "R;R", Norm::L2, Some(1), "=2", "=4"),
        ("x * abs(x)", "[-1, 3]", Norm::L2, None, "=6", "=2"),
        ("x^2 * abs(y)", "[0, 1];[-2, 1]", Norm::L2, Some(1), "=4", "=4"),
        ("x^2 + x*y", "R;R", Norm::L2, None, "inf", "1 + sqrt(2)"),
        ("x^2 + 3*x*y", "[0, 1];[0, 1]", Norm::L1, None, "=5", "=3"),
        ("x^3 + y^3", "[0, 1];[0, 2]", Norm::L2, None, "sqrt(153)", "12"),
        ("x^3", "R", Norm::L2, None, "inf", "inf"),
        ("abs(y - x^2)", "[0, 1];R", Norm::Max, None, "3", "inf"),
        ("huber(y - relu(x)^2, 1)", "[0, 1];R", Norm::Max, None, "3", "11"),
        ("sin(x) + softplus(y)", "R;R", Norm::Max, None, "2", "5/4"),
    ];
    assert_sound(rows.into_iter().flat_map(|(text, ranges, norm, fixed, slope, curvature)| {
        let (function, domain, fixed) = (function(text), domain(ranges), Vec::from_iter(fixed));
        let lipschitz = Lipschitz { function: function.clone(), domain: domain.clone(), norm, fixed: fixed.clone() };
        [
            fault(&lipschitz, slope, &Real::ZERO),
            fault(&Smoothness { function, domain, norm, fixed }, curvature, &Real::ZERO),
        ]
    }));
}
