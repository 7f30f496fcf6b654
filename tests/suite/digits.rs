//! Printed bounds hold as decimals and as floats, and a printed value has only digits that are known.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use serde_json::{Value, json};
use wasserproof::number::{Extended, Ratio, Real};
use wasserproof::{Risk, Sample, SolveOptions};

/// A problem whose worst case and gain are both this positive number.
fn risk_of(value: &Ratio) -> Risk {
    let support = Some(Sample::columns([("x", [&Ratio::ONE]), ("loss", [value])]));
    wasserproof::solve(&Sample::csv("x,loss\n0,0\n"), &SolveOptions { radius: 1.into(), support, ..Default::default() })
        .unwrap()
}

fn line(risk: &Risk, label: &str) -> String {
    risk.to_string().lines().find_map(|line| line.strip_prefix(label)).unwrap().trim().to_owned()
}

fn spelled(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), Into::into)
}

#[test]
fn bounds_hold_however_they_are_read() {
    let rng = &mut Pcg64::seed_from_u64(0);
    // Floats such as 1 + 2⁻¹⁷ lie halfway between two shortest decimals.
    let ties = (14..22).flat_map(|power| [1, 3, 5, 7].map(|odd| Ratio::dyadic(odd, -power) + 1));
    let floats =
        (0..100).map(|_| Ratio::dyadic(rng.random_range(1..1_i64 << 53), rng.random_range(-1140..1000_i16).into()));
    let extremes = ["1e400", "1e-400", "1e-323", "1.7976931348623158e308", "1.7976931348623157e308", "1/3"];
    for value in ties.chain(floats).chain(extremes.map(|text| text.parse().unwrap())) {
        let risk = risk_of(&value);
        let (answer, curve) = (json!(risk), risk.curve_csv().unwrap());
        let cells: Vec<&str> = curve.lines().last().unwrap().split(',').collect();
        for ends in [
            ["lower", "upper"].map(|key| spelled(&answer[key])),
            ["gain_lower", "gain_upper"].map(|key| spelled(&answer[key])),
            ["lower", "upper"].map(|label| line(&risk, label)),
            [cells[2].into(), cells[3].into()],
        ] {
            let [lower, upper] = ends.each_ref().map(|end| end.parse::<Ratio>().unwrap());
            assert!(lower <= value && value <= upper, "{ends:?}");
            let [lower, upper] = ends.each_ref().map(|end| Extended::from_f64(end.parse().unwrap()).unwrap());
            assert!((lower..=upper).contains(&Extended::from(&value)), "{ends:?}");
        }
    }
}

#[test]
fn a_finite_value_beyond_the_floats_is_not_infinite() {
    let risk = risk_of(&"2e400".parse().unwrap());
    assert_eq!((&json!(risk)["value"], line(&risk, "value")), (&json!("2e400"), "2e400".into()));
}

#[test]
fn a_value_shows_only_the_digits_that_are_known() {
    const UNKNOWN: &str = "unknown: no digit is certain";
    let mut risk = risk_of(&Ratio::ONE);
    risk.too_wide = Some("as it is set below".into());
    for (lower, upper, text, number) in [
        ("1.23412", "1.23448", "1.234", json!(1.2343)),
        ("-0.1500001", "-0.1499999", "-0.15", json!(-0.15)),
        ("1210", "1240", "1.2e3", json!(1230.0)),
        ("1.1e-50", "1.4e-50", "1e-50", json!(1.3e-50)),
        ("0.33333333333333", "0.33333333333334", "0.333333333333", json!(0.333333333333335)),
        ("1", "3", UNKNOWN, Value::Null),
        ("-1e-50", "1e-50", UNKNOWN, Value::Null),
        ("0.79", "inf", UNKNOWN, Value::Null),
        ("inf", "inf", "inf", json!("inf")),
    ] {
        risk.value = Real::between(lower.parse::<Extended>().unwrap(), upper.parse::<Extended>().unwrap());
        assert_eq!((line(&risk, "value").as_str(), &json!(risk)["value"]), (text, &number), "{lower}");
    }
}
