//! Exact rationals and the algebra of enclosures.

use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use wasserproof::number::{Extended, NumberError, Ratio, Real, ratio};

fn number(text: &str) -> Ratio {
    text.parse().unwrap()
}

#[test]
fn decimals_are_read_exactly() {
    for (text, top, bottom) in
        [("0.1", 1, 10), ("-.5", -1, 2), ("+2.", 2, 1), ("1E-3", 1, 1000), ("1 / -3", -1, 3), ("−2.5e1", -25, 1)]
    {
        assert_eq!(number(text), ratio(top, bottom), "{text}");
    }
    assert_eq!(number("12345678901234567890.123").to_string(), "12345678901234567890123/1000");
}

/// Parts near the edges of one and two words, with shared factors, against dashu's own rationals.
#[test]
fn arithmetic_agrees_with_dashu() {
    let mut random = Pcg64::seed_from_u64(7);
    let mut part = || {
        let bits = [1, 3, 20, 31, 32, 53, 54, 62, 63, 64, 65, 127, 128][random.random_range(0..13)];
        let factor = [1_u64, 1, 1, 6, 1_000_000, 1 << 40][random.random_range(0..6)];
        match random.random_range(0..5) {
            0 => (UBig::ONE << bits) + UBig::from(random.random_range(0..3_u8)) - 1_u8,
            _ => (UBig::from(random.random::<u128>() >> (128 - bits)) + 1_u8) * factor,
        }
    };
    let mut both = |sign: i64| {
        let (top, bottom) = (IBig::from(sign) * part(), part());
        (Ratio::new(top.clone(), bottom.clone()), RBig::from_parts(top, bottom))
    };
    for round in 0..20_000 {
        let ((a, x), (b, y)) = (both([1, -1, 1, -1, 0][round % 5]), both([1, -1, 1][round % 3]));
        let results = [(&a + &b, &x + &y), (&a - &b, &x - &y), (&a * &b, &x * &y), (&a / &b, &x / &y)];
        for (ours, theirs) in results.into_iter().chain([(b.pow(-3), y.pow(-3)), (a.ceil(), x.ceil().into())]) {
            assert_eq!((&ours.numerator(), &ours.denominator()), (theirs.numerator(), theirs.denominator()));
            assert_eq!(ours, Ratio::new(theirs.numerator().clone(), theirs.denominator().clone()));
            assert_eq!((ours.to_f64(), ours.cmp(&a)), (theirs.to_f64().value(), theirs.cmp(&x)));
        }
        assert_eq!(&a + &b - &b - &a, Ratio::ZERO);
        let (digits, places) = (a.numerator(), round % 42);
        let text = format!("{digits:0width$}", width = places + 2);
        let (whole, fraction) = text.split_at(text.len() - places);
        assert_eq!(number(&format!("{whole}.{fraction}")), Ratio::new(digits, UBig::from(10_u8).pow(places)));
    }
}

#[test]
fn other_text_is_refused() {
    for text in ["", "NaN", "inf", "1e", "e5", ".", "1.2.3", "1,5", "--1", "1/2/3", "0x10", "1_000"] {
        assert!(matches!(text.parse::<Ratio>(), Err(NumberError::Malformed(_))), "{text}");
    }
    assert!(matches!("1/0".parse::<Ratio>(), Err(NumberError::ZeroDenominator(_))));
    assert!(matches!("1e999999999".parse::<Ratio>(), Err(NumberError::Exponent(_))));
    assert!(matches!("9".repeat(2000).parse::<Ratio>(), Err(NumberError::TooLong(_))));
}

#[test]
fn decimals_are_printed_at_any_magnitude() {
    for (text, shown) in [
        ("1/3", "0.333"),
        ("-999.9", "-1000"),
        ("2e-400", "2e-400"),
        ("0.00012349", "0.000123"),
        ("12.5", "12.5"),
        ("123456789", "1.23e8"),
    ] {
        assert_eq!(number(text).to_decimal(3), shown);
    }
}

#[test]
fn float_bounds_round_outward() {
    for text in ["0.1", "-1/3", "1e400", "-1e400", "1e-400", "-3e-324", "7e-320"] {
        let (lower, upper) = number(text).to_f64_bounds();
        assert!(Real::between_floats(lower, upper).contains(&number(text).into()), "{text}");
        assert_eq!(lower.next_up(), upper, "{text}");
    }
}

#[test]
fn operations_contain_the_result_at_every_point_inside() {
    let mut rng = Pcg64::seed_from_u64(1);
    let mut draw = || {
        let mut three = [(); 3].map(|()| ratio(rng.random_range(-40..40), rng.random_range(1..9)));
        three.sort();
        let [lower, inside, upper] = three;
        (Real::between(lower, upper), Real::from(inside))
    };
    let operations: [fn(&Real, &Real) -> Real; 12] = [
        |a, b| a + b,
        |a, b| a - b,
        |a, b| a * b,
        |a, b| a / b,
        |a, b| a.min(b),
        |a, b| a.abs().pow(b.abs() + 1),
        |a, _| a.powi(-3),
        |a, _| a.square().sqrt(),
        |a, _| a.tanh(),
        |a, _| a.softplus(),
        |a, _| (a / 50).cos(),
        |a, _| a.floor(),
    ];
    for _ in 0..300 {
        let ((a, x), (b, y)) = (draw(), draw());
        for (index, operation) in operations.iter().enumerate() {
            let (wide, narrow) = (operation(&a, &b), operation(&x, &y));
            assert!(!wide.is_defined() || wide.overlaps(&narrow) && narrow.is_finite(), "{index}: {a} {b}");
        }
    }
}

#[test]
fn identities_hold_to_the_precision_asked() {
    for text in ["1e-30", "0.3", "1", "7/2", "250"] {
        for bits in [128, 500] {
            let x = Real::from(number(text)).with_precision(bits);
            let ones =
                [x.ln().exp() / &x, x.sin().square() + x.cos().square(), x.pow(ratio(2, 17)).pow(ratio(17, 2)) / &x];
            for one in ones {
                assert!(one.contains(&Real::ONE) && one.width() < 0.5_f64.powi(bits as i32 - 12), "{text}: {one:?}");
            }
        }
    }
    assert!(Real::between(number("3.14159265358979323846"), number("3.14159265358979323847")).contains(&Real::pi()));
}

#[test]
fn rational_results_stay_exact() {
    assert_eq!(Real::from(ratio(8, 27)).pow(ratio(-2, 3)), ratio(9, 4).into());
    assert_eq!(Real::from(ratio(1, 8)).log2(), (-3).into());
    assert_eq!(Real::ZERO.exp() + Real::ONE.ln() + Real::ZERO.cos(), 2.into());
}

#[test]
fn what_may_be_undefined_satisfies_no_comparison() {
    let around_zero = Real::between(-1, 1);
    for value in [
        Real::ZERO.ln(),
        around_zero.sqrt(),
        around_zero.recip(),
        Real::INFINITY - Real::INFINITY,
        Real::ZERO * Real::INFINITY,
    ] {
        assert!(!value.is_defined() && !value.is_at_most(Real::INFINITY) && !value.max(1).is_defined());
    }
}

#[test]
fn a_tiny_softplus_keeps_its_relative_precision() {
    for x in [-1, -60, -95, -800, -4000] {
        let direct = (Real::from(x).with_precision(2 * (100 - x) as usize).exp() + 1).ln();
        let ratio = Real::from(x).softplus() / direct;
        assert!(ratio.contains(&Real::ONE) && ratio.width() < 1e-35, "{x}");
    }
    let far = Real::from(number("1e30"));
    assert!(far.softplus().contains(&far) && far.softplus().width() < 1e-10);
    assert!((-&far).softplus().is_below(number("1e-1000")) && (-&far).tanh().width() < 1e-40);
}

#[test]
fn enormous_powers_saturate() {
    let huge = Real::from(9).pow(Real::from(9).powi(9));
    assert!(Real::from(number("1e1000")).is_below(&huge) && *huge.upper() == Extended::Infinity);
}
