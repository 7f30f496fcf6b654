//! When a column's role is in real doubt, and the flags that settle it.

use itertools::Itertools;

use super::names::{self, Hint, Words, as_argument};
use crate::number::Ratio;

/// Under a name that gives no hint, it takes so many rows to show that a column counts them, or holds probabilities.
const COUNTED_ROWS: usize = 20;
const PROBABLE_ROWS: usize = 5;
/// How far from 1 the sum of rounded probabilities may be.
const ROUNDING: f64 = 0.015;

/// The numbers of one column.
pub trait Values<'a>: Iterator<Item = &'a Ratio> + Clone {}
impl<'a, T: Iterator<Item = &'a Ratio> + Clone> Values<'a> for T {}

/// What a column may hold, other than what its role says.
#[derive(Clone, Copy, PartialEq)]
pub enum Doubt {
    Identifiers,
    Dates,
    Masses,
    /// The column `weight` may be a measurement.
    Measurement,
    /// The column `loss` may be a coordinate.
    Coordinate,
}

impl Doubt {
    /// The doubt about one column and how to settle it, given the coordinates and the columns of masses so far.
    pub fn explain<'a>(
        self,
        name: &'a str,
        coordinates: impl Iterator<Item = &'a str>,
        masses: &'a [String],
    ) -> String {
        const LISTED: usize = 12;
        let column = as_argument([name]);
        let all = coordinates.chain([name]).unique().collect_vec();
        let list = if all.len() <= LISTED { as_argument(all) } else { format!("{column},…") };
        let keep = format!("give --ignore {column} to leave it out, or list the coordinates, as in --columns {list}");
        let weights = as_argument(masses.iter().map(String::as_str).chain([name]));
        let otherwise = if masses.is_empty() { "--weight none".to_owned() } else { format!("--ignore {column}") };
        let weigh = format!("give --weight {weights} if it holds the rows' masses, or {otherwise} if it does not");
        match self {
            Doubt::Identifiers => format!("the column `{name}` may only identify or number the rows; {keep}"),
            Doubt::Dates => format!("the column `{name}` may hold dates or times; {keep}"),
            Doubt::Masses => format!("the column `{name}` may hold probabilities or counts; {weigh}"),
            Doubt::Measurement => format!("the column `{name}` may be a measurement, such as a body's weight; {weigh}"),
            Doubt::Coordinate => format!("the column `{name}` may be a coordinate, or a table of losses; {keep}"),
        }
    }
}

/// A column that the user has not named.
pub struct Suspect<'a> {
    name: &'a str,
    header: &'a [String],
    words: Words,
    /// Whether the name says that this is a coordinate, as `x` does in a header.
    is_abstract: bool,
    is_numbered: bool,
}

impl<'a> Suspect<'a> {
    /// A column among the others of its header, whose names may be ours for want of a header.
    pub fn new(name: &'a str, header: &'a [String], is_numbered: bool) -> Suspect<'a> {
        let words = Words::of(name);
        Suspect { name, header, is_abstract: words.is_abstract() && !is_numbered, is_numbered, words }
    }

    /// Whether the column may label the rows, with identifiers or dates, and not place them.
    pub fn as_label<'v>(&self, values: impl Values<'v>) -> Option<Doubt> {
        let dates = self.has_dates(values.clone()).then_some(Doubt::Dates);
        dates.or_else(|| self.has_identifiers(values).then_some(Doubt::Identifiers))
    }

    fn has_identifiers<'v>(&self, values: impl Values<'v>) -> bool {
        let are_whole = || values.clone().all(|value| value.is_integer() && !value.is_negative());
        let are_distinct = || are_whole() && values.clone().nth(1).is_some() && values.clone().all_unique();
        let count = |rows: usize| {
            let steps = || values.clone().map(Ratio::to_i64).tuple_windows();
            let is_step = |(a, b): (Option<i64>, Option<i64>)| a.is_some_and(|a| a >= 0 && a.checked_add(1) == b);
            steps().all(is_step) && steps().nth(rows - 2).is_some()
        };
        match self.words.identifier() {
            Hint::Strong => are_whole(),
            Hint::Weak => are_distinct(),
            Hint::None if names::is_made_up(self.name, self.header) => are_distinct(),
            Hint::None if self.words.may_count() => count(2),
            Hint::None => !self.is_abstract && count(COUNTED_ROWS),
        }
    }

    fn has_dates<'v>(&self, values: impl Values<'v>) -> bool {
        let all = |test: &dyn Fn(i64) -> bool| values.clone().all(|value| value.to_i64().is_some_and(test));
        let is_series = || values.clone().nth(1).is_some();
        let is_sorted = || is_series() && (values.clone().is_sorted() || values.clone().is_sorted_by(|a, b| a >= b));
        self.words.is_date()
            || self.words.is_unit_of_time() && (all(&|value| value >= 0) || is_sorted())
            || self
                .words
                .calendar()
                .is_some_and(|range| all(&|value| range.contains(&value)) && !all(&|value| value <= 1))
            || self.words.is_event() && values.clone().all(|value| (10_000.0..60_000.0).contains(&value.to_f64()))
            || self.words.is_clock() && values.clone().all(is_unix_time) && is_series()
            || !self.is_abstract && all(&is_calendar_stamp) && is_series()
    }

    /// Whether some values would make masses of a column with this name.
    pub fn may_have_masses(&self) -> bool {
        self.words.mass() > Hint::None || self.words.is_multiplicity() || self.is_numbered
    }

    /// Whether the name alone suggests masses.
    fn is_named_as_masses(&self) -> bool {
        let has = |axis| names::position(self.header, axis).is_some();
        let is_axis = self.words.are("w") && (has("u") && has("v") || has("h"));
        self.words.mass() == Hint::Strong && !is_axis
    }

    /// Whether the column may hold the rows' masses. Beside a column of weights, its name and its sum must both say so.
    pub fn has_masses<'v>(&self, values: impl Values<'v>, is_beside_weights: bool) -> bool {
        if is_beside_weights {
            return self.may_have_masses() && self.has_shares(values);
        }
        let is_count = self.words.is_multiplicity() && values.clone().all(Ratio::is_integer);
        (self.is_named_as_masses() || is_count || self.has_shares(values.clone()))
            && !values.clone().any(Ratio::is_negative)
    }

    /// Whether the values add up to a whole, in a way that is unlikely to be chance.
    fn has_shares<'v>(&self, values: impl Values<'v>) -> bool {
        let is_hinted = self.words.mass() > Hint::None;
        if !is_hinted && self.is_abstract {
            return false;
        }
        let (limit, rows, slack) = if is_hinted { (100.0, 2, ROUNDING) } else { (1.0, PROBABLE_ROWS, ROUNDING / 10.0) };
        let add = |sum: f64, value: f64| Some(sum + value).filter(|sum| value >= 0.0 && *sum <= limit * (1.0 + slack));
        let sum = values.clone().map(Ratio::to_f64).try_fold(0.0, add);
        let is_whole = |sum: f64| [1.0, limit].iter().any(|whole| (sum / whole - 1.0).abs() <= slack);
        sum.is_some_and(is_whole) && values.filter(|value| !value.is_zero()).nth(rows - 1).is_some()
    }
}

/// Whether a sum is 1, but for rounding.
pub fn is_one(sum: &Ratio) -> bool {
    (sum.to_f64() - 1.0).abs() <= ROUNDING
}

/// Whether columns of numbers with these names are abstract coordinates, beside which `weight` and `loss` have
/// their reserved meanings. Beside measurements, they may be measurements too.
pub fn are_abstract<'a>(names: impl Iterator<Item = &'a str>) -> bool {
    let is_label = |words: &Words| words.identifier() > Hint::None || words.is_date() || words.is_unit_of_time();
    let telling =
        names.filter(|name| !names::is_reserved(name)).map(Words::of).filter(|words| !is_label(words)).collect_vec();
    telling.iter().all(Words::is_abstract) && telling.iter().any(|words| !words.are("label class"))
}

/// Whether a number reads as a month or a day, as 199001 and 19900131 do, perhaps with the time of day.
fn is_calendar_stamp(number: i64) -> bool {
    let is_month = |number: i64| (1800..=2100).contains(&(number / 100)) && (1..=12).contains(&(number % 100));
    let is_day = |number: i64| is_month(number / 100) && (1..=31).contains(&(number % 100));
    is_month(number) || [1, 100, 10_000, 1_000_000].iter().any(|clock| is_day(number / clock))
}

/// Whether a number is a time between 1980 and 2065, in seconds, milliseconds, microseconds or nanoseconds since 1970.
fn is_unix_time(number: &Ratio) -> bool {
    [1.0, 1e3, 1e6, 1e9].iter().any(|unit| (3.2e8..3e9).contains(&(number.to_f64() / unit)))
}
