//! The expression language: reading, printing, evaluating and differentiating.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use wasserproof::expr::{Expr, Node, Scalar};
use wasserproof::internal::Comparison;
use wasserproof::internal::{MAX_DEPTH, MAX_NESTING};
use wasserproof::number::{Interval, Ratio, Real, ratio};

const NAMES: [&str; 2] = ["x", "y"];

fn parse(text: &str) -> Expr {
    Expr::parse(text, &NAMES).unwrap_or_else(|error| panic!("{error}"))
}

fn refusal(text: &str) -> String {
    Expr::parse(text, &NAMES).unwrap_err().to_string()
}

fn random(rng: &mut Pcg64, depth: usize) -> Expr {
    let number = ratio(rng.random_range(-4..5), [1, 1, 2, 3, 1000][rng.random_range(0..5)]);
    if depth == 0 {
        return [number.into(), Expr::coordinate(0), Expr::coordinate(1), Expr::pi()][rng.random_range(0..10) % 4]
            .clone();
    }
    let shorter = rng.random_range(0..depth);
    let (a, b) = (random(rng, depth - 1), random(rng, shorter));
    match rng.random_range(0..20) {
        0 | 1 => a + b,
        2 | 3 => b - a,
        4 => a * b,
        5 => number * a,
        6 => b / a,
        7 => -a,
        8 => a.pow(number),
        9 => a.abs(),
        10 => a.min(b),
        11 => b.max(a),
        12 => a.huber(number.abs()),
        13 => a.relu().square(),
        14 => a.pinball(number),
        15 => a.tanh().exp(),
        16 => a.ln(),
        17 => a.sin(),
        18 => a.cos(),
        _ => a.softplus(),
    }
}

#[test]
fn values_follow_the_conventions() {
    let cases = [
        ("-x^2", "-9"),
        ("2^3^2", "512"),
        ("2^-3^2 * 512", "1"),
        ("1 - x - y", "-3/2"),
        ("12 / x / 2", "2"),
        ("0.1 + 0.2 - 3e-1", "0"),
        ("huber(x, 1) + huber(y, 1)", "21/8"),
        ("huber(x, inf) + huber(x, -y)", "47/8"),
        ("pinball(x, 0.9) + pinball(y, 0.9)", "11/4"),
        ("clamp(x, 0, 1) + clamp(y, -inf, 0) + relu(y)", "1/2"),
        ("max(x, y, 7) - min(x, inf)", "4"),
        ("(x + 1)^(3/2) + sqrt(y^2)", "17/2"),
        ("2·x² − [x ** 2] × Abs(y)", "27/2"),
    ];
    for (text, value) in cases {
        let found = parse(text).at(&[ratio(3, 1), ratio(-1, 2)]);
        assert_eq!(found, value.parse::<Ratio>().unwrap().into(), "{text}");
    }
}

#[test]
fn folding_keeps_undefined_places_undefined() {
    for text in ["0 * log(x)", "1/x - 1/x", "log(x)^0", "max(sqrt(x - 1), 5)", "x / 0", "0^-1", "x^y"] {
        let function = parse(text);
        assert!(!function.is_total() && !function.at(&[Ratio::ZERO, Ratio::ZERO]).is_defined(), "{text}");
        assert!(function.eval(&[0.0, 0.0]).is_nan() && !function.eval(&[Interval::ZERO; 2]).is_defined(), "{text}");
    }
    assert_eq!(parse("0 * sqrt(x^2 + y^2) + (x - x) + 4^0.5"), 2.into());
}

/// Each step as it is written, in 700 bits.
fn directly(term: &Expr, point: &[Ratio]) -> Real {
    let of = |term| directly(term, point);
    match term.node() {
        Node::Unary(op, u) => of(u).unary(*op),
        Node::Binary(op, a, b) => of(a).binary(*op, of(b)),
        Node::Power(base, exponent) => of(base).power(exponent),
        Node::Huber(u, threshold) => of(u).huber_loss(threshold),
        _ => term.at(point),
    }
    .with_precision(700)
}

/// Arithmetic on exponentials, some of whose exponents are undefined in places.
fn random_fraction(rng: &mut Pcg64, depth: usize) -> Expr {
    let weight = ratio(rng.random_range(1..4), rng.random_range(1..3));
    if depth == 0 {
        let exponents = ["x", "-x", "2*x", "y", "x - y + 1", "-(x*y)", "y*x/2", "0", "0", "1/x", "log(y)", "x/3"];
        let exponent = parse(exponents[rng.random_range(0..exponents.len())]);
        return match rng.random_range(0..8) {
            0 => exponent.tanh(),
            1 => (-exponent.softplus()).exp(),
            2 => 1 / (1 + exponent.exp()),
            3 => weight * exponent.exp(),
            _ => exponent.exp(),
        };
    }
    let shorter = rng.random_range(0..depth);
    let (a, b) = (random_fraction(rng, depth - 1), random_fraction(rng, shorter));
    match rng.random_range(0..12) {
        0..=2 => a + b,
        3 => a - b,
        4 => 1 - a,
        5 => a * b,
        6 => b / a,
        7 | 8 => &a / (&a + b),
        9 => a.pow(weight * [1, -1][shorter % 2]),
        10 => (a.ln() * weight).exp(),
        _ => a + parse("1 + x^2"),
    }
}

#[test]
fn logarithms_and_quotients_of_exponentials_keep_their_values_and_their_domains() {
    let (mut rng, mut defined, mut undefined) = (Pcg64::seed_from_u64(5), 0, 0);
    for round in 0..400 {
        let fraction = random_fraction(&mut rng, 1 + round % 3);
        let function = if round % 4 == 0 { fraction } else { fraction.ln() };
        for point in [[ratio(0, 1), ratio(0, 1)], [(); 2].map(|()| ratio(rng.random_range(-20..20), 7))] {
            let (value, direct) = (function.at(&point), directly(&function, &point));
            assert_eq!(value.is_defined(), direct.is_defined(), "{function} at {point:?}");
            if direct.is_defined() {
                assert!(value.overlaps(&direct), "{function} at {point:?}");
                assert!(value.width() <= 1e-25 * (1.0 + value.to_f64().abs()), "{function} at {point:?}");
                let fast = function.eval(&point.each_ref().map(Interval::from));
                assert!(!fast.is_defined() || Real::from(fast).overlaps(&direct), "{function} at {point:?}");
            }
            *if direct.is_defined() { &mut defined } else { &mut undefined } += 1;
        }
    }
    assert!(defined > 400 && undefined > 100, "{defined} and {undefined}");
}

#[test]
fn losses_written_with_exponentials_neither_overflow_nor_cancel() {
    for [text, x, value] in [
        ["-log(1/(1 + exp(-x)))", "-800", "800"],
        ["-log(1/(1 + exp(-x))) * exp(x)", "600", "1"],
        ["-log(1 - 1/(1 + exp(-x)))", "800", "800"],
        ["-log(1 - exp(x)/(1 + exp(x)))", "1e9", "1e9"],
        ["-log((1 - tanh(x/2))/2)", "1e9", "1e9"],
        ["-log(1 - exp(-softplus(-x)))", "800", "800"],
        ["(1 - 1/(1 + exp(-x))) * exp(x)", "600", "1"],
        ["exp(x)/(exp(x) + exp(x + y) + exp(2*y))", "800", "1/2"],
        ["-log(exp(y)/(exp(x) + exp(y) + exp(-x)))", "1e9", "1e9"],
        ["log((exp(x) + exp(-x))/2) + log(2)", "-800", "800"],
        ["0.5*log(2*exp(2*x) + exp(2*y) + 1) - log(2)/2", "800", "800"],
        ["log(2^x + 2^y)/log(2)", "5000", "5000"],
    ] {
        let (function, point, value) = (parse(text), [x.parse().unwrap(), Ratio::ZERO], parse(value).at(&[]));
        let (long, rough) = (function.at(&point) / &value, function.eval(&point.each_ref().map(Ratio::to_f64)));
        assert!((long - 1).abs().is_below(Ratio::dyadic(1, -90)), "{text}");
        assert!((rough / value.to_f64() - 1.0).abs() < 1e-12, "{text}");
        assert_eq!(function, parse(&function.named(&NAMES).to_string()));
    }
    assert_eq!(parse("log((exp(x) + exp(-x))/2)").at(&[Ratio::ZERO]), Real::ZERO);
}

#[test]
fn printing_is_readable() {
    let printed = |text| parse(text).named(&NAMES).to_string();
    assert_eq!(printed("log(1 + exp(x)) - log(exp(-y) + 1)"), "softplus(x) - softplus(-y)");
    assert_eq!(printed("(x) + (-3)*(y) + -0.5"), "x - 3 * y - 1/2");
    assert_eq!(printed("max(max(x,y),1)/(0.123*x*x)^(2/3)"), "max(x, y, 1)/(0.123 * x * x)^(2/3)");
    assert_eq!(Expr::parse("`net pay` * 2", &["net pay"]).unwrap().named(&["net pay"]).to_string(), "`net pay` * 2");
    let chain = Comparison::parse("0<r ≤ worst(f,P,(r),∞)").unwrap();
    assert_eq!(chain.iter().map(ToString::to_string).collect::<Vec<_>>(), ["0 < r", "r <= worst(f, P, r, inf)"]);
}

#[test]
fn stored_functions_read_back_the_same() {
    let mut rng = Pcg64::seed_from_u64(1);
    for function in (0..3000).map(|_| random(&mut rng, 4)).chain([parse("x * (2/3)^4000")]) {
        let stored = serde_json::to_string(&function).unwrap();
        assert_eq!(serde_json::from_str::<Expr>(&stored).unwrap(), function);
    }
}

#[test]
fn all_kinds_of_number_and_derivative_agree() {
    let mut rng = Pcg64::seed_from_u64(2);
    let mut differentiated = 0;
    for _ in 0..1000 {
        let function = random(&mut rng, 3);
        let point = [(); 2].map(|()| ratio(rng.random_range(-4..5), 2));
        let (value, fast) = (function.at(&point), function.eval(&point.each_ref().map(Interval::from)));
        assert!(value.is_defined() || !function.is_total(), "{function}");
        assert!(!fast.is_defined() || Real::from(fast).overlaps(&value), "{function} at {point:?}");
        let Some(gradient) = function.gradient(&point) else { continue };
        let near = |a: f64, b: &Real| (a - b.to_f64()).abs() <= 1e-6 * a.abs().max(1.0);
        assert!(!fast.is_defined() || near(function.eval(&point.each_ref().map(Ratio::to_f64)), &value), "{function}");
        for (axis, partial) in gradient.iter().enumerate() {
            let symbolic = function.derivative(axis).at(&point);
            assert!(!symbolic.is_defined() || symbolic.overlaps(partial), "{function} at {point:?}");
            for step in [1, -1].map(|sign| Ratio::dyadic(sign, -70)) {
                let mut moved = point.clone();
                moved[axis] += &step;
                let quotient = (function.at(&moved) - &value) / step;
                assert!(!quotient.is_defined() || near(quotient.to_f64(), partial), "{function} at {point:?}");
            }
        }
        differentiated += 1;
    }
    assert!(differentiated > 600);
}

#[test]
fn only_true_kinks_have_no_gradient() {
    let at_origin = |text| parse(text).gradient(&[Ratio::ZERO, Ratio::ZERO]);
    for kink in ["abs(x)", "max(x, y)", "sqrt(x^2)", "abs(x) - abs(y)", "pinball(x, 1/4)", "abs(pi * x) - abs(x)"] {
        assert_eq!(at_origin(kink), None, "{kink}");
    }
    let smooth =
        ["x + relu(y)^2", "x + y * abs(y)", "relu(x) - relu(-x)", "huber(x + 1, 1)", "x + abs(y)^1.5", "x + abs(y^2)"];
    for text in smooth {
        assert_eq!(at_origin(text), Some(vec![Real::ONE, Real::ZERO]), "{text}");
    }
    for text in ["relu(x)^2", "huber(x, 1)", "abs(x)^1.5"] {
        assert!(parse(text).derivative(0).is_total(), "{text}");
    }
}

#[test]
fn errors_point_at_the_place_and_suggest_the_fix() {
    assert_eq!(
        refusal("1 + sqr(x)"),
        "line 1, column 5: unknown function `sqr`\n    1 + sqr(x)\n        ^^^\n  help: did you mean `sqrt`?"
    );
    let cases = [
        ("2x", "needs `*`"),
        ("x(1 - x)", "x * (...)"),
        ("|x|", "abs(u)"),
        ("X + 1", "did you mean `x`"),
        ("price", "one of x, y"),
        ("e^x", "exp(u)"),
        ("(x + 1", "never closed"),
        ("x + 1)", "nothing opened"),
        ("huber(x)", "huber(u, tau)"),
        ("huber(x, -1)", "cannot be negative"),
        ("x + inf", "must be finite"),
        ("1.2.3", "not a finite number"),
        ("", "ends here"),
    ];
    for (text, advice) in cases {
        assert!(refusal(text).contains(advice), "{}", refusal(text));
    }
}

#[test]
fn oversized_text_is_refused_and_the_largest_allowed_is_handled() {
    let nested = |open: &str, close: &str, count| open.repeat(count) + "x" + &close.repeat(count);
    let cases = [
        ("9^9^9".to_owned(), "too large"),
        ("((x^100)^100)^100".to_owned(), "too large"),
        ("1e999999999".to_owned(), "exponent"),
        (nested("(", ")", 100_000), "nested"),
        (nested("-", "", 100_000), "nested"),
        (nested("x + ", "", 100_000), "operations"),
        (nested("pinball(", ", 0.3)", 60), "written out"),
    ];
    for (text, cause) in cases {
        let message = refusal(&text);
        assert!(message.contains(cause) && message.len() < 500, "{message}");
    }
    for text in [nested("x + ", "", MAX_DEPTH - 1), nested("abs(", ")", MAX_NESTING - 1)] {
        let function = parse(&text);
        assert_eq!(function.named(&NAMES).to_string(), text);
        assert_eq!(function.gradient(&[Ratio::ONE]), Some(vec![function.derivative(0).at(&[Ratio::ONE])]));
    }
}
