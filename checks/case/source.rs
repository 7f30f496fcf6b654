//! One evaluation of a claim: its variables, its hypotheses and its optima.

use std::fmt::Display;
use std::ops::RangeInclusive;

use serde_json::Value;

use super::draw::Drawer;
use super::fact::Fact;
use super::instance::{Instance, Key, Path, Slot, Variable};
use super::oracle::Oracle;
use super::stop::{Outcome, Stop};
use crate::number::{Range, Ratio, Real};
use crate::problem::finite::FiniteProblem;
use crate::problem::{Distribution, Point};
use crate::solve::solver::Solvable;

/// A [`Range`], or one written as text, such as `"(0, 1]"`.
pub trait ToRange {
    /// The range meant.
    fn to_range(&self) -> Outcome<Range>;
}

impl ToRange for Range {
    fn to_range(&self) -> Outcome<Range> {
        Ok(self.clone())
    }
}

impl ToRange for str {
    fn to_range(&self) -> Outcome<Range> {
        self.parse().map_err(Stop::broken)
    }
}

impl<T: ToRange + ?Sized> ToRange for &T {
    fn to_range(&self) -> Outcome<Range> {
        T::to_range(self)
    }
}

/// What an evaluation noted on its way to a comparison.
#[derive(Clone, Debug, Default)]
pub(crate) struct Notes {
    pub shown: Vec<(String, String)>,
    pub hypotheses: Vec<String>,
    pub facts: Vec<Fact>,
    pub degenerate: bool,
}

/// The source of a claim's variables and optima.
///
/// A claim is one function that reads named variables from its case, each with the range that the
/// statement allows. In a search the case draws them; in a replay it reads them from the stored
/// instance, and refuses any that is out of range. So a hypothesis that is a range, or that holds by
/// construction, holds on every instance that the search, the shrinker or a file can offer. Any other
/// must go through [`Case::assume`].
pub struct Case<'a> {
    given: &'a Value,
    drawer: Option<Drawer>,
    here: Path,
    pub(crate) instance: Instance,
    pub(crate) oracle: Oracle<'a>,
    pub(crate) notes: Notes,
}

impl<'a> Case<'a> {
    /// A case that takes its variables from `given`, and those that are missing from `drawer`.
    pub(crate) fn new(given: &'a Value, drawer: Option<Drawer>, oracle: Oracle<'a>) -> Case<'a> {
        let instance = Instance { tree: Value::Object(Default::default()), slots: Vec::new() };
        Case { given, drawer, here: Path::default(), instance, oracle, notes: Notes::default() }
    }

    /// A rational in a range.
    pub fn number(&mut self, name: &str, range: impl ToRange) -> Outcome<Ratio> {
        self.number_near(name, range, &[])
    }

    /// A rational in a range, often one of `hints`, such as the kinks of a loss.
    pub fn number_near(&mut self, name: &str, range: impl ToRange, hints: &[Ratio]) -> Outcome<Ratio> {
        self.group(name, |case| case.number_here(range.to_range()?, hints))
    }

    /// A fixed number of rationals in one range.
    pub fn vector(&mut self, name: &str, length: usize, range: impl ToRange) -> Outcome<Vec<Ratio>> {
        let range = range.to_range()?;
        self.list(name, length..=length, |case| case.number_here(range.clone(), &[]))
    }

    /// A size or a count.
    pub fn integer(&mut self, name: &str, range: RangeInclusive<usize>) -> Outcome<usize> {
        self.group(name, |case| {
            let (least, most) = case.ends(&range)?;
            let read = |given: &Value| text(given)?.parse().ok().filter(|value| range.contains(value));
            let value =
                case.take(read, |drawer| drawer.integer(least, most), || format!("an integer from {least} to {most}"))?;
            case.record(value.to_string().into(), Variable::Integer { value, least, most })?;
            Ok(value)
        })
    }

    /// One of some options, stored as it is displayed. Put the simplest first.
    pub fn choice<T: Clone + Display>(&mut self, name: &str, options: &[T]) -> Outcome<T> {
        self.group(name, |case| {
            case.ends(&(1..=options.len()))?;
            let labels: Vec<String> = options.iter().map(T::to_string).collect();
            let read = |given: &Value| text(given).and_then(|given| labels.iter().position(|label| *label == given));
            let value =
                case.take(read, |drawer| drawer.choice(options.len()), || format!("one of {}", labels.join(", ")))?;
            case.record(labels[value].as_str().into(), Variable::Choice { value, labels })?;
            Ok(options[value].clone())
        })
    }

    /// A list, each of whose items reads variables of its own.
    pub fn list<T>(
        &mut self,
        name: &str,
        lengths: RangeInclusive<usize>,
        mut item: impl FnMut(&mut Case) -> Outcome<T>,
    ) -> Outcome<Vec<T>> {
        self.group(name, |case| {
            let length = case.length_here(lengths)?;
            (0..length).map(|index| case.within(Key::Index(index), &mut item)).collect()
        })
    }

    /// Variables gathered under one name.
    pub fn group<T>(&mut self, name: &str, body: impl FnOnce(&mut Case) -> Outcome<T>) -> Outcome<T> {
        self.within(Key::Name(name.to_owned()), body)
    }

    /// A distribution whose points `point` reads, each with a positive relative `weight`.
    pub fn distribution(
        &mut self,
        name: &str,
        atoms: RangeInclusive<usize>,
        mut point: impl FnMut(&mut Case) -> Outcome<Point>,
    ) -> Outcome<Distribution> {
        let atoms = self.list(name, atoms, |case| Ok((point(case)?, case.number("weight", "(0, inf)")?)))?;
        let (points, weights) = atoms.into_iter().unzip();
        Distribution::new(points, weights).map_err(Stop::broken)
    }

    /// Stops unless a hypothesis is proved. With enclosures, pass a certainty such as [`Real::is_at_most`].
    pub fn assume(&mut self, hypothesis: &str, proved: bool) -> Outcome<()> {
        if !proved {
            return Err(Stop::Unmet(hypothesis.to_owned()));
        }
        if !self.notes.hypotheses.iter().any(|known| known == hypothesis) {
            self.notes.hypotheses.push(hypothesis.to_owned());
        }
        Ok(())
    }

    /// Notes that this instance rests on a textbook fact, whose conditions the caller has checked.
    pub fn cite(&mut self, fact: Fact) {
        if !self.notes.facts.contains(&fact) {
            self.notes.facts.push(fact);
        }
    }

    /// Notes an intermediate value that helps a reader check a counterexample by hand.
    pub fn show(&mut self, name: &str, value: impl Display) {
        if self.oracle.is_replay() {
            self.notes.shown.push((name.to_owned(), value.to_string()));
        }
    }

    /// Marks an instance, such as one of radius 0, that makes a counterexample only as a last resort.
    pub fn degenerate_if(&mut self, degenerate: bool) {
        self.notes.degenerate |= degenerate;
    }

    /// An optimal value. A search solves for it; a replay accepts only a certificate of this very problem.
    pub fn optimum<P: Solvable + 'static>(&mut self, problem: &P) -> Outcome<Real> {
        self.oracle.optimum(problem)
    }

    /// Like [`Case::optimum`], but a search takes the value from the primal linear program.
    pub fn primal_optimum(&mut self, problem: &FiniteProblem) -> Outcome<Real> {
        self.oracle.primal(problem)
    }

    /// Charges the search for costly arithmetic, in the units of [`crate::solve::solver::Accuracy::budget`].
    pub fn spend(&mut self, work: u64) {
        self.oracle.spend(work);
    }

    fn within<T>(&mut self, key: Key, body: impl FnOnce(&mut Case) -> Outcome<T>) -> Outcome<T> {
        self.here.0.push(key);
        let result = body(self);
        self.here.0.pop();
        result
    }

    fn number_here(&mut self, range: Range, hints: &[Ratio]) -> Outcome<Ratio> {
        if range.is_empty() {
            return Err(self.no_room());
        }
        let read = |given: &Value| text(given)?.parse().ok().filter(|value| range.contains(value));
        let value = self.take(read, |drawer| drawer.number(&range, hints), || format!("a number in {range}"))?;
        self.record(value.to_string().into(), Variable::Number { value: value.clone(), range, hints: hints.to_vec() })?;
        Ok(value)
    }

    fn length_here(&mut self, lengths: RangeInclusive<usize>) -> Outcome<usize> {
        let (least, most) = self.ends(&lengths)?;
        // A search may change a size that a list's length follows; the list is then cut or filled.
        let elastic = self.drawer.is_some();
        let read = |given: &Value| {
            let length = given.as_array()?.len();
            (elastic || lengths.contains(&length)).then(|| length.clamp(least, most))
        };
        let length =
            self.take(read, |drawer| drawer.integer(least, most), || format!("a list of {least} to {most} items"))?;
        self.record(vec![Value::Null; length].into(), Variable::List { length, least, most })?;
        Ok(length)
    }

    fn ends(&self, range: &RangeInclusive<usize>) -> Outcome<(usize, usize)> {
        if range.is_empty() { Err(self.no_room()) } else { Ok((*range.start(), *range.end())) }
    }

    fn no_room(&self) -> Stop {
        Stop::Unmet(format!("`{}` has a value to take", self.here.family()))
    }

    /// The given value at the current place, or a drawn one if none is given.
    fn take<T>(
        &mut self,
        read: impl FnOnce(&Value) -> Option<T>,
        draw: impl FnOnce(&mut Drawer) -> T,
        expected: impl FnOnce() -> String,
    ) -> Outcome<T> {
        let value = match self.here.find(self.given) {
            Some(given) => read(given),
            None => self.drawer.as_mut().map(draw),
        };
        value.ok_or_else(|| Stop::Malformed(format!("`{}` must be {}", self.here.family(), expected())))
    }

    fn record(&mut self, node: Value, variable: Variable) -> Outcome<()> {
        let place = self.here.reach(&mut self.instance.tree);
        if !place.is_null() {
            return Err(Stop::broken(format!("`{}` is read twice", self.here.family())));
        }
        *place = node;
        self.instance.slots.push(Slot { path: self.here.clone(), variable });
        Ok(())
    }
}

/// A leaf as text. Whole JSON numbers are exact, so they may stand unquoted.
fn text(leaf: &Value) -> Option<String> {
    leaf.as_str().map(str::to_owned).or_else(|| leaf.as_i64().map(|whole| whole.to_string()))
}
