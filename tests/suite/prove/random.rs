//! Random claims, judged by exact evaluation, by the search, by z3, and by the powers in them.

use std::io::Write;
use std::process::{Command, Stdio};

use itertools::{Itertools, iproduct};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use wasserproof::checks::{Audit, Settings, Verdict};
use wasserproof::expr::Expr;
use wasserproof::number::{Ratio, ratio};

use super::{carries_over, claim, proof, searched};

/// A term in a and b, as we write it and as z3 does, with what z3 needs to know for it to be defined.
fn term(rng: &mut Pcg64, depth: usize, needs: &mut Vec<String>) -> [String; 2] {
    if depth == 0 || rng.random_ratio(1, 6) {
        return [["a", "a"], ["b", "b"], ["a", "a"], ["b", "b"], ["1", "1.0"], ["2", "2.0"], ["(1/2)", "0.5"]]
            .choose(rng)
            .unwrap()
            .map(String::from);
    }
    let mut own = Vec::new();
    let ([x, u], [y, v]) = (term(rng, depth - 1, needs), term(rng, depth - 1, &mut own));
    let kind = rng.random_range(0..11);
    needs.extend(own.into_iter().filter(|_| kind < 8));
    match kind {
        0 => [format!("({x} + {y})"), format!("(+ {u} {v})")],
        1 | 2 => [format!("({x} - {y})"), format!("(- {u} {v})")],
        3 | 4 => [format!("({x} * {y})"), format!("(* {u} {v})")],
        5 => [format!("max({x}, {y})"), format!("(ite (> {u} {v}) {u} {v})")],
        6 => [format!("min({x}, {y})"), format!("(ite (> {u} {v}) {v} {u})")],
        7 => {
            needs.push(format!("(assert (distinct {v} 0.0))"));
            [format!("({x} / {y})"), format!("(/ {u} {v})")]
        }
        8 => [format!("abs({x})"), format!("(ite (> {u} 0.0) {u} (- {u}))")],
        9 => [format!("({x})^2"), format!("(* {u} {u})")],
        _ => {
            let root = format!("r{}", rng.random::<u64>());
            needs.push(format!("(declare-const {root} Real) (assert (and (>= {root} 0.0) (= (* {root} {root}) {u})))"));
            [format!("sqrt({x})"), root]
        }
    }
}

/// A range, the same for z3, and which points it holds, given that of a.
type Span = (&'static str, &'static str, fn(&Ratio, &Ratio) -> bool);
const SPANS: [Span; 7] = [
    ("(-inf, inf)", "true", |_, _| true),
    ("[0, inf)", "(>= # 0.0)", |own, _| !own.is_negative()),
    ("(0, 1]", "(and (> # 0.0) (<= # 1.0))", |own, _| own.is_positive() && *own <= 1),
    ("[-1, 1]", "(and (>= # (- 1.0)) (<= # 1.0))", |own, _| own.abs() <= 1),
    ("1..inf", "(and (>= # 1.0) (is_int #))", |own, _| own.is_integer() && own.is_positive()),
    ("{-1, 0, 2}", "(or (= # (- 1.0)) (= # 0.0) (= # 2.0))", |own, _| [-1, 0, 2].iter().any(|member| own == member)),
    ("(a, 2]", "(and (> # a) (<= # 2.0))", |own, a| own > a && *own <= 2),
];

/// A term with its largest value on a grid for a bound. That is often true, and is false once strict or any smaller.
struct Bound {
    holds: String,
    fails: [String; 2],
    /// That it fails somewhere, for z3.
    failure: String,
}

fn bound(seed: u64) -> Option<Bound> {
    let (mut rng, mut needs) = (Pcg64::seed_from_u64(seed), Vec::new());
    let [[ours, theirs], [guard, their_guard]] = [3, 1].map(|depth| term(&mut rng, depth, &mut needs));
    let spans = [SPANS[..6].choose(&mut rng)?, SPANS.choose(&mut rng)?];
    let [value, condition] = [&ours, &guard].map(|text| Expr::parse(text, &["a", "b"]).ok());
    let (value, condition) = (value?, condition?);
    let grid = [-12, -4, -2, 0, 1, 2, 4, 8, 16].map(|quarters| ratio(quarters, 4));
    let points = iproduct!(&grid, &grid)
        .filter(|(a, b)| spans[0].2(a, a) && spans[1].2(b, a))
        .map(|(a, b)| [a.clone(), b.clone()]);
    let met = points.filter(|point| condition.at(point).is_at_most(1));
    let largest = met.filter_map(|point| value.at(&point).exact().cloned()).max()?;
    let file = |sign: &str, bound: &Ratio| {
        let ranges = format!("forall = {{ a = '{}', b = '{}' }}", spans[0].0, spans[1].0);
        format!("claim = '{ours} {sign} {bound}'\nassume = ['{guard} + 0 * a * b <= 1']\n{ranges}")
    };
    let ranges =
        spans.iter().zip(["a", "b"]).map(|(span, name)| format!("(assert {})", span.1.replace('#', name))).join(" ");
    let size = format!("(/ {}.0 {}.0)", largest.abs().numerator(), largest.denominator());
    let limit = if largest.is_negative() { format!("(- {size})") } else { size };
    Some(Bound {
        holds: file("<=", &largest),
        fails: [file("<", &largest), file("<=", &(&largest - Ratio::dyadic(1, -80)))],
        failure: format!("{ranges} {} (assert (<= {their_guard} 1.0)) (assert (> {theirs} {limit}))", needs.join(" ")),
    })
}

/// The bounds that are proved, after a check that their false neighbors are not.
fn proved(seeds: std::ops::Range<u64>) -> Vec<Bound> {
    let is_proved = |bound: &Bound| {
        let Some(found) = proof(&claim(&bound.holds)) else { return false };
        for (text, fails) in bound.fails.iter().map(|text| (text, claim(text))) {
            assert!(proof(&fails).is_none() && !carries_over(&found, &fails), "{text}");
        }
        true
    };
    let proved = seeds.clone().filter_map(bound).filter(is_proved).collect_vec();
    assert!(3 * proved.len() >= seeds.count(), "only {} were proved", proved.len());
    proved
}

#[test]
fn no_bound_is_proved_that_fails_by_a_hair() {
    proved(0..40);
}

#[test]
#[ignore = "it needs z3"]
fn in_z3_and_in_the_search_no_proved_bound_fails() {
    let bounds = proved(40..800);
    let mut z3 =
        Command::new("z3").args(["-in", "-t:500"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let queries = bounds
        .iter()
        .map(|it| format!("(reset) (declare-const a Real) (declare-const b Real) {} (check-sat)", it.failure));
    z3.stdin.take().unwrap().write_all(queries.format("\n").to_string().as_bytes()).unwrap();
    let answers = String::from_utf8(z3.wait_with_output().unwrap().stdout).unwrap();
    for (bound, answer) in bounds.iter().zip_eq(answers.lines()) {
        assert!(["unsat", "unknown"].contains(&answer), "z3 says {answer} of {}", bound.holds);
        let searched = searched(claim(&bound.holds));
        assert_ne!(Audit::new(Settings::default()).test(&searched).verdict, Verdict::Refuted, "{}", bound.holds);
    }
    assert!(10 * answers.matches("unsat").count() >= 9 * bounds.len(), "{answers}");
}

/// The powers of t and of log t, at each of some families n = tⁱ, d = tʲ.
type Orders = Vec<[Ratio; 2]>;

/// A positive term in n and d.
fn growing(rng: &mut Pcg64, depth: usize) -> (String, Orders) {
    if depth == 0 {
        let (name, is_log) = (rng.random_range(0..2), rng.random_ratio(1, 4));
        let order = |powers: (i64, i64)| match [powers.0, powers.1][name] {
            power if is_log => [0, power.signum()].map(Ratio::from),
            power => [power, 0].map(Ratio::from),
        };
        return (
            [["n", "d"], ["log(n)", "log(d)"]][usize::from(is_log)][name].to_owned(),
            iproduct!(0..5, 0..5).map(order).collect(),
        );
    }
    let lower = rng.random_range(0..depth);
    let ((x, u), (y, v)) = (growing(rng, depth - 1), growing(rng, lower));
    let (kind, power) = (rng.random_range(0..6), [ratio(1, 2), ratio(2, 1), ratio(-1, 3)].choose(rng).unwrap().clone());
    let order = |(u, v): ([Ratio; 2], [Ratio; 2])| match kind {
        0 | 1 => u.max(v),
        2 => u.min(v),
        3 => [&u[0] + &v[0], &u[1] + &v[1]],
        4 => [&u[0] - &v[0], &u[1] - &v[1]],
        _ => u.map(|own| own * &power),
    };
    let texts = [
        format!("({x} + {y})"),
        format!("max({x}, {y})"),
        format!("min({x}, {y})"),
        format!("({x} * {y})"),
        format!("({x} / {y})"),
        format!("({x})^({power})"),
    ];
    (texts[kind].clone(), u.into_iter().zip(v).map(order).collect())
}

/// How many random orders of growth were neither proved nor refuted.
fn unsettled(seeds: std::ops::Range<u64>) -> usize {
    let is_unsettled = |seed: &u64| {
        let mut rng = Pcg64::seed_from_u64(*seed);
        let [left, right, small, large] = [2, 2, 1, 1].map(|depth| growing(&mut rng, depth));
        let ranges = "forall = { n = '2..inf', d = '[2, inf)' }\nexists.C = []";
        let text = format!(
            "claim = '{} <= C * {}'\nassume = ['{} <= 1000 * {}', 'n + d > 0']\n{ranges}",
            left.0, right.0, small.0, large.0
        );
        let fails = (0..left.1.len()).any(|place| small.1[place] < large.1[place] && left.1[place] > right.1[place]);
        let stated = claim(&text);
        let (is_proved, is_refuted) = (proof(&stated).is_some(), stated.refute_by_family(&stated.parts[0]).is_some());
        assert!(!(is_proved && is_refuted) && (is_refuted || !fails), "{text}");
        !is_proved && !is_refuted
    };
    seeds.filter(is_unsettled).count()
}

#[test]
fn random_orders_of_growth_are_settled_one_way() {
    assert!(unsettled(0..6) <= 1);
}

#[test]
#[ignore = "it takes some seconds"]
fn at_length_random_orders_of_growth_are_settled_one_way() {
    assert!(unsettled(6..200) <= 20);
}
