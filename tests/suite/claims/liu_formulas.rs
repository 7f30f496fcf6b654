//! Each formula that a claim about Liu et al. takes on trust, against brute force at small sizes.

use approx::assert_abs_diff_eq;
use itertools::{Itertools, iproduct, izip};
use wasserproof::checks::prelude::*;
use wasserproof::checks::{Audit, Counterexample, Settings, Verdict};
use wasserproof::theorems::liu::formulas::*;

use super::claim;

/// The midpoints of so many equal cells of an interval.
fn midpoints(low: f64, high: f64, cells: u32) -> impl Iterator<Item = f64> + Clone {
    (0..cells).map(move |cell| low + (high - low) * (f64::from(cell) + 0.5) / f64::from(cells))
}

fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let values = values.collect_vec();
    values.iter().sum::<f64>() / values.len() as f64
}

fn largest(values: impl Iterator<Item = f64>) -> f64 {
    values.fold(0.0, f64::max)
}

/// Every list of this length with these entries.
fn lists<T: Clone>(entries: &[T], length: usize) -> impl Iterator<Item = Vec<T>> + Clone + use<T> {
    vec![entries.to_vec(); length].into_iter().multi_cartesian_product()
}

fn assert_holds(check: ForAll) {
    let report = Audit::new(Settings::default()).test(&Claim::new("formula", "").statement("formula", "", check));
    assert_eq!(report.verdict, Verdict::Supported, "{}", report.explain());
}

#[test]
fn the_modulus_and_the_steepest_slope_bound_every_pair_of_points() {
    let check = for_all(|case| {
        let model = Regression::read(case, &Space::BOTH, &[Loss::Huber, Loss::Quadratic], 2)?;
        let exponent = case.choice("q", &[Ratio::ONE, ratio(1, 2)])?;
        let from = case.group("from", |case| model.point(case))?;
        let reach = if model.space == Space::Cube { "[0, 1]" } else { "[-8, 8]" };
        let to = [case.vector("x", model.covariates(), reach)?, vec![case.number("y", "[-8, 8]")?]].concat();
        let slope = |axis: usize, point: &Point| model.composed.derivative(axis).at(point);
        let change = Norm::L1.of((0..from.len()).map(|axis| slope(axis, &to) - slope(axis, &from)));
        let distance = Norm::Max.of(izip!(&to, &from).map(|(to, from)| to - from));
        case.require("the points differ", Comparison::new(&distance, Relation::Above, 0))?;
        let modulus = model.modulus(&from, &exponent);
        let steepness = Norm::L1.of((0..model.covariates()).map(|axis| model.regressor.derivative(axis).at(&to)));
        Ok(at_most(change / distance.pow(&exponent), &modulus)
            .and(at_most(modulus, model.largest_modulus(&exponent)))
            .and(at_most(steepness, model.steepest(model.space))))
    });
    assert_holds(check.instances(100));
}

#[test]
fn the_growth_at_infinity_is_that_of_a_far_corner() {
    let check = for_all(|case| {
        let model = Regression::read(case, &Space::BOTH, &Loss::LIPSCHITZ, 1)?;
        let far = 1_000_000;
        let steps: &[i64] = if model.space == Space::Cube { &[0] } else { &[-far, far] };
        let corners = iproduct!(lists(steps, model.covariates()), [-far, far]);
        let losses = corners.map(|(x, y)| model.composed.at(&x.into_iter().chain([y]).map_into().collect_vec()));
        Ok(at_most((Real::largest(losses) / far - model.growth_at_infinity()?).abs(), ratio(1, 10_000)))
    });
    assert_holds(check.instances(40));
}

#[test]
fn coarse_midpoints_enclose_the_gain_of_fine_ones() {
    let check = for_all(|case| {
        let (model, radius) = (clamped(Space::Cube, Loss::Absolute)?, case.number("radius", "(0, 4]")?);
        let mut gain = |cells| Law::on_the_graph(cells).gain_within(case, &model, &Order::ONE, &radius, Real::ONE);
        Ok(equal(i64::from(gain(2)?.contains(&gain(16)?)), 1))
    });
    assert_holds(check.starting_from(json!({ "radius": 2 })).starting_from(json!({ "radius": "1/2" })).instances(0));
}

#[test]
fn the_gain_under_uniform_noise_has_its_bounds() {
    let loss = clamped(Space::Whole, Loss::Huber).unwrap().composed;
    let rise = |x: f64, noise: f64, [right, up]: [f64; 2]| {
        loss.eval(&[x + right, x + noise + up]) - loss.eval(&[x, x + noise])
    };
    let moves = iproduct!(-6..=6, -6..=6).map(|(right, up)| [right, up].map(|step| f64::from(step) / 4.0));
    for radius in [ratio(1, 2), Ratio::ONE] {
        let multiplier = 2.0 - radius.pow(2).to_f64() / 2.0;
        let surplus = |noise: f64| {
            let net = |(x, step): (f64, [f64; 2])| rise(x, noise, step) - multiplier * step[0].abs().max(step[1].abs());
            largest(iproduct!([0.0, 0.5, 1.0], moves.clone()).map(net))
        };
        let dual = multiplier * radius.to_f64() + mean(midpoints(-1.0, 1.0, 40).map(surplus));
        assert_abs_diff_eq!(dual, gain_ceiling(&radius).to_f64(), epsilon = 2e-4);
    }
    let rates =
        iproduct!(0..=4, 0..=4).map(|(x, up)| rise(f64::from(x) / 16.0, f64::from(up) / 16.0 - 1.0, [0.75, -0.75]));
    assert_abs_diff_eq!(rates.fold(f64::MAX, f64::min) / 0.75, rate_floor(&ratio(1, 4)).to_f64(), epsilon = 1e-12);
}

#[test]
fn the_check_loss_has_the_risk_of_a_fine_grid() {
    let side = |length: &str| json!({ "length": length, "weight": "1" });
    let instance = json!({
        "f0": "1", "M": "1/16", "f": "0", "below": [side("1/4"), side("8")], "above": [side("1/2")], "L": "1/4",
    });
    let file = json!({
        "format": 1, "claim": "liu/assumption-1", "part": "check loss at any level", "instance": instance,
        "certificates": [],
    });
    let sides = claim("liu/assumption-1").replay(serde_json::from_value::<Counterexample>(file).unwrap()).unwrap();
    let loss = |u: f64| u * (2.0 / 3.0 - f64::from(u <= 0.0));
    let pieces = [(-8.25, -0.25), (-0.25, 0.0), (0.0, 0.5)];
    let noise = pieces.into_iter().flat_map(|(low, high)| midpoints(low, high, 800));
    assert_abs_diff_eq!(sides.left.to_f64(), mean(noise.map(|u| loss(u + 1.0) - loss(u))), epsilon = 1e-9);
    // The least mean density within 1/4 of 0 is 2/3.
    assert_abs_diff_eq!(sides.right.to_f64(), 1.0 / 3.0, epsilon = 1e-12);
}

#[test]
fn the_halves_have_the_suprema_of_their_members() {
    for (size, points, level) in [(1, 3, ratio(1, 2)), (2, 4, ratio(1, 2)), (2, 5, ratio(1, 4))] {
        let half = |raised: Vec<usize>| {
            (0..points).map(|at| if raised.contains(&at) { 1.0 } else { level.to_f64() }).collect()
        };
        let halves_of: Vec<Vec<f64>> = (0..points).combinations(size).map(half).collect();
        let member = |(first, second): (&Vec<f64>, &Vec<f64>)| {
            first.iter().copied().chain(second.iter().map(|value| -value)).collect_vec()
        };
        let members = iproduct!(&halves_of, &halves_of).map(member).collect_vec();
        let supremum = |sample: &[usize], power| {
            largest(members.iter().map(|f| mean(sample.iter().map(|at| f[*at].powi(power))).abs()))
        };
        let (all, (variance, expected)) = ((0..2 * points).collect_vec(), halves(size, points, &level));
        assert!(lists(&all, size).all(|sample| supremum(&sample, 2) == 1.0));
        assert_abs_diff_eq!(supremum(&all, 2), variance.to_f64(), epsilon = 1e-12);
        assert_abs_diff_eq!(mean(lists(&all, size).map(|it| supremum(&it, 1))), expected.to_f64(), epsilon = 1e-12);
    }
}

/// The Rademacher complexity of these functions, each given by its values at the draws.
fn complexity(functions: &[Vec<f64>]) -> f64 {
    let correlation =
        |signs: &[f64], values: &[f64]| mean(izip!(signs, values).map(|(sign, value)| sign * value)).abs();
    mean(lists(&[-1.0, 1.0], functions[0].len()).map(|signs| largest(functions.iter().map(|f| correlation(&signs, f)))))
}

#[test]
fn the_constants_have_their_localized_complexity() {
    let check = for_all(|case| {
        let (size, eighths) = (case.integer("n", 1..=6)?, case.integer("cap", 1..=8)? as i64);
        let (class, level) = (Constants::new(case, ratio(eighths, 8), size), case.number("M", "[1/1000, 1]")?);
        let radius = class.critical_radius(&level);
        let members = (0..=1000).map(|step| f64::from(step) / 1000.0 * radius.to_f64().min(class.cap.to_f64()));
        let found = complexity(&members.step_by(250).map(|value| vec![value; size]).collect_vec());
        assert_abs_diff_eq!(found, class.localized(&radius).to_f64(), epsilon = 1e-12);
        Ok(equal(class.localized(&radius), radius.square() / (64 * level)))
    });
    assert_holds(check.instances(20));
}

#[test]
fn a_rare_set_has_its_complexities_and_tails() {
    let class = RareSet { size: 4, chance: ratio(1, 4), height: 2.into() };
    let within = |hits: usize, radius: f64| {
        let padded = |values: Vec<f64>| [values, vec![0.0; 4 - hits]].concat();
        let functions = lists(&[-2.0, -1.0, 0.0, 1.0, 2.0], hits).map(padded);
        complexity(&functions.filter(|f| mean(f.iter().map(|it| it * it)) <= radius * radius).collect_vec())
    };
    for (hits, radius) in [(1, 0.5), (4, 1.0), (1, 4.0), (3, 4.0)] {
        let constant = Ratio::from_f64(within(hits, radius) / (radius * radius)).unwrap();
        let share = class.share_for(&constant, &Ratio::from_f64(radius * radius).unwrap().into());
        assert_abs_diff_eq!(share.to_f64(), hits as f64 / 4.0, epsilon = 1e-12);
    }
    let hits = || lists(&[1, 0, 0, 0], 4).map(|sample| sample.iter().sum::<usize>());
    let unlocalized = [0, 1, 2, 3, 4].map(|hits| within(hits, 9.0));
    let squared_radius = 64.0 * mean(hits().map(|hits| unlocalized[hits]));
    assert_abs_diff_eq!(class.squared_radius(&Ratio::ONE).to_f64(), squared_radius, epsilon = 1e-9);
    let half = ratio(1, 2).into();
    assert_abs_diff_eq!(class.more_than(&half).to_f64(), mean(hits().map(|it| f64::from(it > 2))), epsilon = 1e-9);
    assert_abs_diff_eq!(class.less_than(&half).to_f64(), mean(hits().map(|it| f64::from(it < 2))), epsilon = 1e-9);
}

#[test]
fn no_unit_correlates_with_the_signs_beyond_the_bound_for_any_width() {
    let sample = midpoints(0.0, 1.0, 8).collect_vec();
    // A norm of at most 1 leaves a unit of norm 1 the weight 1/2, and the best network is one unit.
    let unit = |(slope, sign): (i32, f64)| {
        let slope = f64::from(slope) / 10.0;
        sample.iter().map(|x| (slope * x + sign * (1.0 - slope.abs())).max(0.0).powi(2) / 2.0).collect_vec()
    };
    let found = complexity(&iproduct!(-10..=10, [-1.0, 1.0]).map(unit).collect_vec());
    assert!((0.1..=1.0).contains(&(found / complexity_at_any_width(&8.into()).to_f64())), "{found}");
}

#[test]
fn the_lattice_counts_enclose_a_greedy_packing_and_cover() {
    for (entries, radius) in iproduct!(1..=3, 1..=4) {
        let steps = (-radius..=radius).collect_vec();
        let count =
            lists(&steps, entries).filter(|row| row.iter().map(|it: &i64| it.abs()).sum::<i64>() <= radius).count();
        assert_eq!(rows(entries, &ratio(entries as i64, radius)), count as i64);
    }
    let norms: [fn(f64, f64) -> f64; 3] = [|a, b| a.abs() + b.abs(), f64::hypot, |a, b| a.abs().max(b.abs())];
    for ((norm, length), parts) in iproduct!(izip!([Norm::L1, Norm::L2, Norm::Max], norms), [3, 5]) {
        let grid = midpoints(-1.0, 1.0, 50);
        let greedy = |gap: f64| {
            let mut kept: Vec<(f64, f64)> = Vec::new();
            for (x, y) in iproduct!(grid.clone(), grid.clone()).filter(|(x, y)| length(*x, *y) <= 1.0) {
                kept.extend(kept.iter().all(|(a, b)| length(x - a, y - b) > gap).then_some((x, y)));
            }
            kept.len() as f64
        };
        let (radius, (least, most)) = (1.0 / parts as f64, covering_number(norm, 2, &ratio(1, parts)).to_f64_bounds());
        // Every point of the ball is within 0.08 of the grid.
        assert!(greedy(2.0 * radius) <= most && least <= greedy(radius - 0.08), "{norm} at 1/{parts}");
    }
}

#[test]
fn a_bump_has_its_heights_and_its_norm() {
    let bumps = Bumps { dimension: 2, smoothness: ratio(3, 2) };
    let heights = iproduct!(midpoints(0.0, 1.0, 60), midpoints(0.0, 1.0, 60)).map(|(u, v)| bumps.height(4.0, &[u, v]));
    assert_abs_diff_eq!(mean(heights.map(|it| it * it)) / bumps.squared_norm(4.0), 1.0, epsilon = 1e-6);
    let point = [ratio(5, 16), ratio(7, 8)];
    let exact = bumps.piece(4, &point).0.at(&point) / 8;
    assert_abs_diff_eq!(exact.to_f64(), bumps.height(4.0, &[0.25, 0.5]), epsilon = 1e-15);
}
