//! Enclosures contain the truth: `Interval` and `Real` against exact rationals and against dashu-float.

use dashu_float::FBig;
use dashu_float::round::mode::HalfEven;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use wasserproof::number::{Interval, Ratio, Real, ratio};

type Float = FBig<HalfEven>;
type Reference = fn(&Float) -> Float;

/// A function in both kinds of enclosure and in dashu-float, and the range of its arguments.
struct Function {
    name: &'static str,
    fast: fn(Interval) -> Interval,
    precise: fn(&Real) -> Real,
    reference: Reference,
    positive: bool,
    largest: f64,
}

fn functions() -> Vec<Function> {
    let function = |name, fast, precise, reference, positive, largest| Function {
        name,
        fast,
        precise,
        reference,
        positive,
        largest,
    };
    vec![
        function("exp", Interval::exp, Real::exp, Float::exp, false, 800.0),
        function("ln", Interval::ln, Real::ln, Float::ln, true, f64::MAX),
        function("sqrt", Interval::sqrt, Real::sqrt, Float::sqrt, true, f64::MAX),
        function("sin", Interval::sin, Real::sin, Float::sin, false, 1e18),
        function("cos", Interval::cos, Real::cos, Float::cos, false, 1e18),
        function("tanh", Interval::tanh, Real::tanh, Float::tanh, false, 30.0),
        function("softplus", Interval::softplus, Real::softplus, |x| x.exp().ln_1p(), false, 60.0),
        function("7/3", |x| x.pow(&ratio(7, 3)), |x| x.pow(ratio(7, 3)), |x| (x.ln() * 7_u8 / 3_u8).exp(), true, 1e200),
        function(
            "-3/2",
            |x| x.pow(&ratio(-3, 2)),
            |x| x.pow(ratio(-3, 2)),
            |x| Float::ONE / (x.sqrt() * x),
            true,
            1e250,
        ),
        function(
            "1/101",
            |x| x.pow(&ratio(1, 101)),
            |x| x.pow(ratio(1, 101)),
            |x| (x.ln() / 101_u8).exp(),
            true,
            f64::MAX,
        ),
    ]
}

fn exact(x: f64) -> Ratio {
    Ratio::from_f64(x).unwrap()
}

/// A narrow enclosure of the true value, if dashu-float is right to within 2²⁰ of its last places.
fn truth(reference: Reference, x: f64, bits: usize) -> Real {
    let value = reference(&Float::try_from(x).unwrap().with_precision(bits).value());
    let value = Ratio::dyadic(value.repr().significand().clone(), value.repr().exponent());
    let slack = value.abs() * Ratio::dyadic(1, 20 - bits as isize);
    Real::between(&value - &slack, value + slack)
}

/// Floats of every size, with the places where an algorithm changes course.
fn float(rng: &mut Pcg64) -> f64 {
    use std::f64::consts::{FRAC_PI_2, LN_2, SQRT_2};
    let size = match rng.random_range(0..8) {
        0 => f64::from_bits(rng.random_range(0..f64::MAX.to_bits())),
        1 => f64::from(rng.random_range(0..40)) / 8.0,
        2 => f64::from(rng.random_range(0..2200)) * [FRAC_PI_2, FRAC_PI_2 / 2.0, LN_2 / 2.0][rng.random_range(0..3)],
        3 => {
            let edges = [1.0, SQRT_2, 0.175, 0.5, 709.78, 745.1, f64::MIN_POSITIVE, 1e-300, 1e-322, f64::MAX / 2.0];
            f64::from_bits(edges[rng.random_range(0..edges.len())].to_bits() + rng.random_range(0..9) - 4)
        }
        4 => libm::exp2(rng.random_range(-60.0..60.0)),
        _ => rng.random_range(0.0..4.0),
    };
    if rng.random() { size } else { -size }
}

impl Function {
    fn argument(&self, rng: &mut Pcg64) -> f64 {
        std::iter::repeat_with(|| float(rng)).find(|x| x.abs() <= self.largest && (*x > 0.0 || !self.positive)).unwrap()
    }
}

/// An interval, sometimes unbounded, and a point of it.
fn interval(rng: &mut Pcg64) -> (Interval, f64) {
    let mut points = [float(rng), float(rng), float(rng)];
    points.sort_by(f64::total_cmp);
    let inside = points[rng.random_range(0..3)];
    let range = match rng.random_range(0..8) {
        0..3 => Interval::point(inside),
        3 => Interval::new(f64::NEG_INFINITY, points[2]),
        4 => Interval::new(points[0], f64::INFINITY),
        _ => Interval::new(points[0], points[2]),
    };
    (range, inside)
}

#[test]
fn arithmetic_contains_the_exact_result() {
    let mut rng = Pcg64::seed_from_u64(1);
    for _ in 0..5000 {
        let ((a, x), (b, y)) = (interval(&mut rng), interval(&mut rng));
        let (x, y, n) = (exact(x), exact(y), rng.random_range(0..6));
        let knee = x.abs().min(y.abs());
        let mut cases = vec![
            (a + b, &x + &y),
            (a - b, &x - &y),
            (a * b, &x * &y),
            (a.square(), &x * &x),
            (a.abs(), x.abs()),
            (a.min(b), x.clone().min(y.clone())),
            (a.max(b), x.clone().max(y.clone())),
            (a.powi(n), x.pow(n.into())),
            (a.huber(b.abs()), &knee * (x.abs() - &knee / 2)),
        ];
        if b.contains(0.0) {
            assert!(!(a / b).is_defined());
        } else {
            cases.extend([(a / b, &x / &y), (b.powi(-n), y.pow((-n).into())), ((&(&x / &y)).into(), &x / &y)]);
        }
        for (index, (enclosure, value)) in cases.into_iter().enumerate() {
            assert!(Real::from(enclosure).contains(&value.into()), "case {index} of {a} and {b}: {enclosure}");
        }
    }
}

#[test]
fn functions_are_tight_at_points_and_contain_the_truth_on_ranges() {
    let mut rng = Pcg64::seed_from_u64(2);
    for function in functions() {
        for _ in 0..800 {
            let x = function.argument(&mut rng);
            let truth = truth(function.reference, x, 128);
            let other = if rng.random() { function.argument(&mut rng) } else { x * rng.random_range(0.6..1.0) };
            let (point, wide) = (Interval::point(x), Interval::point(x).hull(other.into()));
            let [value, range] = [point, wide].map(function.fast);
            let context = format!("{} at {x:e}: {value}; on {wide}: {range}", function.name);
            assert!(Real::from(value).overlaps(&truth) && Real::from(range).overlaps(&truth), "{context}");
            assert!(!(1e-6..1e2).contains(&x.abs()) || value.width() <= 2e-13 * value.magnitude(), "{context}");
        }
    }
}

#[test]
fn reals_contain_the_truth_at_their_precision() {
    let mut rng = Pcg64::seed_from_u64(3);
    for function in functions() {
        for bits in [128, 400].repeat(40) {
            let x = function.argument(&mut rng);
            let value = (function.precise)(&Real::from(exact(x)).with_precision(bits));
            let context = format!("{} at {x:e} to {bits} bits: {value}", function.name);
            assert!(value.overlaps(&truth(function.reference, x, bits + 128)), "{context}");
            let allowed = value.abs().max(1) * Ratio::dyadic(1, 12 - bits as isize);
            assert!((&value - &value).is_at_most(allowed), "{context}");
        }
    }
    for bits in [128, 400] {
        let pi = truth(|_| Float::pi(600), 1.0, 600);
        assert!(Real::pi_to(bits).contains(&pi) && Real::from(Interval::PI).contains(&pi));
    }
}

#[test]
fn the_log_of_two_exponentials_is_enclosed_at_any_size() {
    let mut rng = Pcg64::seed_from_u64(11);
    for _ in 0..150 {
        let [x, y] = [(); 2].map(|()| rng.random_range(-30.0..30.0));
        let shift = [0.0, 800.0, -1e6, 1e15][rng.random_range(0..4)];
        let (x, y) = (x + shift, y + shift);
        let power = |z: f64| Real::from(exact(z) - exact(shift)).with_precision(300).exp();
        let direct = (power(x) + power(y)).ln() + exact(shift);
        let (fast, long) = (Interval::point(x).ln_add_exp(y.into()), Real::from(exact(x)).ln_add_exp(exact(y)));
        assert!(Real::from(fast).contains(&direct) && fast.width() <= 1e-14 * (1.0 + fast.magnitude()), "{x} {y}");
        assert!(long.overlaps(&direct) && long.width() <= 1e-35 * (1.0 + fast.magnitude()), "{x} {y}");
        let around = Interval::new(f64::NEG_INFINITY, x).ln_add_exp(Interval::new(y - 1.0, y + 1.0));
        assert!(Real::from(around).contains(&direct) && around.lower() >= (y - 1.0).next_down(), "{x} {y}");
    }
}

#[test]
fn waves_reach_their_crests_and_troughs() {
    let mut rng = Pcg64::seed_from_u64(4);
    for _ in 0..2000 {
        let (start, length) = (rng.random_range(-50.0..50.0), rng.random_range(0.0..8.0));
        let range = Interval::new(start, start + length);
        for (enclosure, wave) in [(range.sin(), libm::sin as fn(f64) -> f64), (range.cos(), libm::cos)] {
            let samples = (0..=100).map(|step| Interval::point(wave(start + length * (f64::from(step) / 100.0))));
            let seen = samples.reduce(Interval::hull).unwrap();
            assert!(enclosure.hull(seen) == enclosure && enclosure.width() < seen.width() + 2e-3, "{range}");
        }
    }
}

#[test]
fn exact_results_stay_exact() {
    let (zero, one, point) = (Interval::ZERO, Interval::ONE, Interval::point);
    assert_eq!(point(0.1) - 0.1, zero);
    assert_eq!(point(3.0) * 5.0 / 4.0, point(3.75));
    assert_eq!(zero * Interval::ENTIRE, zero);
    assert_eq!([zero.exp(), zero.cos(), one.pow(&ratio(2, 7))], [one; 3]);
    assert_eq!([zero.sin(), zero.tanh(), one.ln(), zero.pow(&ratio(2, 7))], [zero; 4]);
    assert_eq!(Interval::new(0.0, 4.0).pow(&ratio(3, 2)), Interval::new(0.0, 8.0));
    assert_eq!(point(1e-200).square().lower(), 0.0);
    assert_eq!(Interval::new(0.0, 1.0).pow(&ratio(1, 3)), Interval::new(0.0, 1.0));
    assert_eq!(Interval::ENTIRE.tanh(), Interval::new(-1.0, 1.0));
    assert_eq!(Interval::ENTIRE.softplus(), Interval::new(0.0, f64::INFINITY));
}

#[test]
fn an_undefined_value_spreads() {
    let (around_zero, lost) = (Interval::new(-1.0, 1.0), Interval::UNDEFINED);
    let mut results =
        vec![around_zero.sqrt(), around_zero.recip(), around_zero.abs().ln(), Real::undefined().to_f64().into()];
    results.extend([around_zero.pow(&ratio(1, 3)), around_zero.abs().pow(&ratio(-1, 3)), (&Real::undefined()).into()]);
    results.extend([
        lost * 0.0,
        lost + 1.0,
        lost.powi(0),
        lost.square(),
        lost.max(around_zero),
        lost.huber(Interval::ONE),
    ]);
    results.extend(functions().iter().map(|function| (function.fast)(lost)));
    assert_eq!(results.iter().position(|result| result.is_defined()), None);
}
