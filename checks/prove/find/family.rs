//! The search for a family along which a statement fails.
//!
//! Each number either keeps a value, or moves toward an end of its range like a product of powers of t and its
//! logarithms. A statement about sums, minima and maxima of such products fails, if at all, where some of them
//! balance. So simple families are tried first, and then random ones whose powers are solved for to strike a balance.

use itertools::Itertools;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::algebra::common_measure;
use crate::bound::algebra::simplex::Tableau;
use crate::checks::prove::check::fact::{Is, Sides};
use crate::checks::prove::check::family::{Along, Family, Reading};
use crate::checks::prove::check::read::Shape;
use crate::checks::prove::check::series::{Scale, Series};
use crate::checks::prove::check::statement::{Number, Statement, Values};
use crate::checks::prove::check::subdivision::enclosure;
use crate::checks::prove::check::term::{Function, Term};
use crate::number::{Ratio, ratio};

/// The work of one search, in products of two terms of a series.
const WORK: usize = 120_000;

/// The value `offset + factor · scale`.
#[derive(Clone, PartialEq)]
struct Member {
    offset: Ratio,
    factor: Ratio,
    /// The powers of 2ᵗ, t, log t and log log t.
    powers: [Ratio; 4],
}

struct Search<'a> {
    statement: &'a Statement,
    reading: &'a Reading,
    /// For each number, the values that it may keep, and the ways in which it may move, the simplest first.
    options: Vec<Vec<Member>>,
    /// Terms that may balance: the sides of the hypotheses and of the claim, then those within sums and extremes.
    pairs: Vec<[Term; 2]>,
    rng: Pcg64,
    work: usize,
}

/// A family that the checker has accepted.
pub fn diverging(statement: &Statement) -> Option<Family> {
    diverging_within(statement, WORK)
}

/// The same, with a limit on the work.
pub fn diverging_within(statement: &Statement, work: usize) -> Option<Family> {
    let reading = &statement.readings()?.into_iter().next()?;
    let sides = reading.hypotheses.iter().chain([&reading.claim]).map(|it| [it.larger.clone(), it.smaller.clone()]);
    let within =
        reading.parts.iter().flat_map(|(term, shape)| match (shape, term.atom().and_then(|atom| atom.call())) {
            (Shape::Sum(a, b), _) | (_, Some((Function::Max | Function::Min, [a, b]))) => Some([a.clone(), b.clone()]),
            (_, Some((Function::Exp, [a]))) => Some([a.clone(), 1.into()]),
            _ => None,
        });
    let pairs =
        sides.chain(within).filter(|pair| pair.iter().all(|it| !it.is_zero()) && pair.iter().any(|it| it.degree() > 0));
    let options = statement.numbers.iter().map(|number| options(statement, number, reading)).collect_vec();
    options.iter().any(|all| all.iter().any(Member::moves)).then_some(())?;
    options.iter().all(|all| !all.is_empty()).then_some(())?;
    Search { statement, reading, options, pairs: pairs.collect(), rng: Pcg64::seed_from_u64(0), work: 0 }.run(work)
}

impl Member {
    fn at(value: Ratio) -> Member {
        Member { offset: Ratio::ZERO, factor: value, powers: Default::default() }
    }

    fn moves(&self) -> bool {
        self.powers.iter().any(|power| !power.is_zero())
    }

    fn scale(&self) -> Scale {
        let mut scale = Scale(self.powers.each_ref().map(Term::from));
        scale.0[0] = &scale.0[0] * &Term::from(2).log();
        scale
    }

    /// Whether it is whole at each whole t.
    fn is_whole(&self) -> bool {
        let [fast, power, slow @ ..] = &self.powers;
        let is_count = |power: &Ratio| power.is_integer() && (0..=16).any(|count| *power == count);
        self.offset.is_integer()
            && self.factor.is_integer()
            && is_count(fast)
            && is_count(power)
            && slow.iter().all(Ratio::is_zero)
    }

    fn series(&self, number: &Number) -> Option<Series> {
        let series =
            Series::monomial(self.scale(), (&self.factor).into()).plus(&Series::constant((&self.offset).into()))?;
        if number.values != Values::Whole || self.is_whole() {
            Some(series)
        } else {
            series.plus(&Series::within(Scale::default()))
        }
    }

    fn written(&self, number: &Number, parameter: &str) -> String {
        let mut slow = self.scale();
        slow.0[0] = 0.into();
        let size = slow.written(&self.factor.abs().into(), parameter);
        let fast = match &self.powers[0] {
            power if *power == 1 => format!("2^{parameter}"),
            power => format!("(2^{parameter})^({power})"),
        };
        let size = match size.as_str() {
            _ if self.powers[0].is_zero() => size,
            "1" => fast,
            _ => format!("{size} * {fast}"),
        };
        let text = match (self.offset.is_zero(), self.factor.is_negative()) {
            (true, is_negative) => format!("{}{size}", if is_negative { "-" } else { "" }),
            (false, is_negative) => format!("{} {} {size}", self.offset, if is_negative { "-" } else { "+" }),
        };
        if number.values == Values::Whole && !self.is_whole() { format!("ceil({text})") } else { text }
    }
}

/// What is tried for a number, by the hypotheses that bound it alone.
fn options(statement: &Statement, number: &Number, reading: &Reading) -> Vec<Member> {
    let name = Term::name(&number.name);
    let facts = reading.hypotheses.iter().map(Sides::fact);
    let own = facts
        .filter(|fact| fact.term.degree() == 1 && fact.term.atoms().all(|atom| name.atom() == Some(atom)))
        .collect_vec();
    let ends =
        own.iter().filter_map(|fact| (&name - &fact.term.scaled(&(1 / fact.term.leading()))).constant()).collect_vec();
    let usual = [
        (1, 1),
        (2, 1),
        (1, 2),
        (3, 1),
        (10, 1),
        (1, 10),
        (3, 2),
        (5, 1),
        (100, 1),
        (1, 100),
        (0, 1),
        (-1, 1),
        (1000, 1),
        (1, 1000),
    ];
    let near =
        ends.iter().cartesian_product([ratio(1, 1), ratio(1, 100)]).flat_map(|(end, step)| [end + &step, end - step]);
    let middles = ends.iter().array_combinations().map(|[a, b]| (a + b) / 2);
    let values = usual.map(|(a, b)| ratio(a, b)).into_iter().chain(ends.clone()).chain(middles).chain(near);
    let values = match number.values {
        Values::Listed => number.listed.iter().filter_map(|value| value.finite().cloned()).collect_vec(),
        kind => values.filter(|value| kind == Values::Real || value.is_integer()).unique().collect(),
    };
    let limits = [(Ratio::ZERO, 1), (Ratio::ZERO, -1)]
        .into_iter()
        .chain(ends.iter().chain([&Ratio::ONE]).map(|end| (end.clone(), -1)));
    let limits = limits
        .unique()
        .filter(|(_, power)| number.values == Values::Real || number.values == Values::Whole && *power > 0);
    let moves = limits.cartesian_product([1, -1]).map(|((offset, power), sign)| Member {
        offset,
        factor: sign.into(),
        powers: [0, power, 0, 0].map(Ratio::from),
    });
    let is_allowed = |member: &Member| {
        member
            .series(number)
            .is_some_and(|series| own.iter().all(|fact| Along::new([(&*number.name, series.clone())]).holds(fact)))
    };
    let mut values = values.into_iter().map(Member::at).filter(is_allowed).collect_vec();
    let moves = moves.filter(|_| !statement.is_held(&number.name)).filter(is_allowed);
    values.splice(values.len().min(1)..values.len().min(1), moves);
    values
}

impl Search<'_> {
    fn run(mut self, work: usize) -> Option<Family> {
        let places = self.options.iter().map(|all| 0..all.len().min(if self.options.len() > 5 { 2 } else { 3 }));
        let simple = places.multi_cartesian_product().take(250).sorted_by_key(|places| places.iter().sum::<usize>());
        let simple =
            simple.map(|places| places.iter().zip(&self.options).map(|(place, all)| all[*place].clone()).collect_vec());
        let mut simple = simple.collect_vec().into_iter();
        while self.work < work {
            let members = simple.next().unwrap_or_else(|| self.drawn());
            if self.accepted(&members).is_some() {
                return self.simplest(members);
            }
        }
        None
    }

    fn along<T>(&mut self, members: &[Member], find: impl FnOnce(&mut Along) -> Option<T>) -> Option<T> {
        self.work += 5 + 2 * members.len();
        let values = self
            .statement
            .numbers
            .iter()
            .zip(members)
            .map(|(number, member)| Some((&*number.name, member.series(number)?)));
        let mut along = Along::new(values.collect::<Option<Vec<_>>>()?);
        let found = find(&mut along);
        self.work += along.work;
        found
    }

    fn accepted(&mut self, members: &[Member]) -> Option<Family> {
        let (reading, parameter) = (self.reading, self.statement.parameter());
        members.iter().any(Member::moves).then_some(())?;
        self.along(members, |along| reading.divergence(along).ok())?;
        self.work += 200;
        let named = self.statement.numbers.iter().zip(members);
        let family = named.map(|(number, member)| (number.name.clone(), member.written(number, &parameter))).collect();
        self.statement.diverges(&family).is_ok().then_some(family)
    }

    /// The family with whole powers of t where it can have them, and without what it does not need.
    fn simplest(&mut self, mut members: Vec<Member>) -> Option<Family> {
        for (place, attempt) in (0..members.len()).cartesian_product(0..7) {
            let mut other = members.clone();
            match attempt {
                0..3 if let Some(simple) = self.options[place].get(2 - attempt) => other[place] = simple.clone(),
                3 => other[place].powers[3] = Ratio::ZERO,
                4 => other[place].powers[2] = Ratio::ZERO,
                _ => other[place].factor = other[place].factor.signum(),
            }
            let rank =
                |member: &Member| self.options[place].iter().position(|option| option == member).unwrap_or(usize::MAX);
            if rank(&other[place]) <= rank(&members[place]) && other != members && self.accepted(&other).is_some() {
                members = other;
            }
        }
        let unit = common_measure(members.iter().map(|member| &member.powers[1]));
        let mut whole = members.clone();
        whole.iter_mut().filter(|_| !unit.is_zero()).for_each(|member| member.powers[1] = &member.powers[1] / &unit);
        let is_short = whole.iter().all(|member| member.powers[1].abs() <= 12);
        is_short.then(|| self.accepted(&whole)).flatten().or_else(|| self.accepted(&members))
    }

    fn drawn(&mut self) -> Vec<Member> {
        let (rng, mut members) = (&mut self.rng, Vec::new());
        let (has_logarithms, has_sizes) = (rng.random_bool(0.3), rng.random_bool(0.3));
        for all in &self.options {
            let moving = all.iter().filter(|member| member.moves()).collect_vec();
            let chosen = moving.choose(rng).copied().filter(|_| rng.random_bool(0.75)).or_else(|| all.choose(rng));
            let mut member = chosen.cloned().unwrap_or_else(|| Member::at(Ratio::ZERO));
            if member.moves() {
                let direction = std::mem::take(&mut member.powers[1]);
                let (above, below) =
                    [(1, 1), (1, 1), (2, 1), (1, 2), (3, 1), (1, 3), (10, 1), (1, 10)][rng.random_range(0..8)];
                let level = if has_logarithms { [0, 1, 1, 1, 2, 2, 3][rng.random_range(0..7)] } else { 1 };
                member.powers[level] = direction * ratio(above, below);
                if has_logarithms && level == 1 && rng.random_bool(0.3) {
                    member.powers[2] = ratio(rng.random_range(-2..=2), 2);
                }
                member.factor *=
                    if has_sizes { Ratio::dyadic(1, rng.random_range(-3..=3_i64) as isize) } else { Ratio::ONE };
            }
            members.push(member);
        }
        self.balanced(&members).unwrap_or(members)
    }

    /// The quotients of the leading terms of some pairs, each as its scale and about its factor.
    fn quotients(&mut self, members: &[Member], pairs: &[[Term; 2]]) -> Option<Vec<([Ratio; 3], Term)>> {
        let quotient = |along: &mut Along, [a, b]: &[Term; 2]| {
            let (a, b) = (along.series(a)?.terms.into_iter().next()?, along.series(b)?.terms.into_iter().next()?);
            let [_, powers @ ..] = a.0.over(&b.0).0;
            Some((powers.map(|power| power.constant().unwrap_or_default()), &a.1 * &b.1.inverse()))
        };
        self.along(members, |along| pairs.iter().map(|pair| quotient(along, pair)).collect())
    }

    /// Moves some numbers so that as many pairs balance, by one step of Newton's method on the powers.
    fn balanced(&mut self, start: &[Member]) -> Option<Vec<Member>> {
        let mut free = (0..start.len()).filter(|place| start[*place].moves()).collect_vec();
        free.shuffle(&mut self.rng);
        let (reading, mut pairs) = (self.reading, self.pairs.clone());
        pairs.shuffle(&mut self.rng);
        // A hypothesis that fails comes first, since the family is of no use until that is met.
        let unmet = self.along(start, |along| {
            Some(reading.hypotheses.iter().filter(|it| it.is == Is::Zero || !along.holds(&it.fact())).collect_vec())
        })?;
        let count = unmet.len() + self.rng.random_range(0..3);
        let pairs =
            unmet.iter().map(|it| [it.larger.clone(), it.smaller.clone()]).chain(pairs).take(count).collect_vec();
        let here = self.quotients(start, &pairs).filter(|_| count > 0)?;
        let (width, step) = (free.len() + 4, ratio(1, 1024));
        let mut tableau = Tableau { width, entries: vec![Ratio::ZERO; width * pairs.len()] };
        for (column, place) in free.iter().enumerate() {
            let mut moved = start.to_vec();
            let direction =
                if moved[*place].powers.iter().find(|it| !it.is_zero())?.is_positive() { step.clone() } else { -&step };
            moved[*place].powers[1] += &direction;
            for (row, there) in self.quotients(&moved, &pairs)?.iter().enumerate() {
                tableau.entries[row * width + column] = (&there.0[0] - &here[row].0[0]) / &direction;
            }
        }
        let mut solved = Vec::new();
        for (row, (powers, factor)) in here.iter().enumerate() {
            // The quotient is aimed a little to either side of 1, by a factor or by a slow power, or right at it.
            let bits = enclosure(factor).map_or(0.0, |it| libm::log2(it.magnitude()).round());
            let mut aim = [&powers[..], &[Ratio::from_f64(bits)?]].concat();
            let side = if row < unmet.len() || self.rng.random() { 1 } else { -1 };
            match self.rng.random_range(0..8) {
                _ if unmet.get(row).is_some_and(|it| it.is == Is::Zero) => {}
                0 => aim[0] -= ratio(side, 64),
                1 => aim[1] -= ratio(side, 4),
                2 => aim[2] -= Ratio::from(side),
                3..6 => aim[3] -= Ratio::from(2 * side),
                _ => {}
            }
            tableau.entries[row * width + free.len()..][..4].clone_from_slice(&aim);
        }
        for row in 0..pairs.len() {
            let is_open =
                |column: &usize| solved.iter().all(|(_, taken)| taken != column) && !tableau.at(row, *column).is_zero();
            if let Some(column) = (0..free.len()).find(is_open).filter(|_| solved.len() + 1 < free.len()) {
                tableau.pivot(row, column);
                solved.push((row, column));
            }
        }
        let mut members = start.to_vec();
        for (row, column) in solved {
            let (member, change) = (&mut members[free[column]], |place: usize| tableau.at(row, free.len() + place));
            (0..3).for_each(|level| member.powers[level + 1] += change(level));
            member.factor *=
                Ratio::dyadic(1, (change(3) + ratio(1, 2)).floor().to_i64().filter(|bits| bits.abs() < 200)? as isize);
        }
        Some(members)
    }
}
