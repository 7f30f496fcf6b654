//! What the name of a column says about it.
//!
//! A name is judged by its whole words, so that `width` has no `id` in it and `holiday` no `day`.

use std::ops::RangeInclusive;

use itertools::Itertools;

/// The names of the masses and of the tabulated losses.
pub const WEIGHT: &str = "weight";
pub const LOSS: &str = "loss";
/// The same, in a file of ours whose other columns are all coordinates, whatever they are called.
pub const WORST_CASE_WEIGHT: &str = "worst_case_weight";
pub const WORST_CASE_LOSS: &str = "worst_case_loss";

/// Names that a mathematician gives to coordinates, beside single letters.
const ABSTRACT: &str = "alpha beta gamma delta zeta eta theta lambda mu nu xi rho sigma tau phi psi omega \
    atom point position pos location coordinate coord dim dimension axis component feature bin outcome scenario \
    label class demand return lat lon lng latitude longitude";

const IDENTIFIERS: &str = "id ids uid uuid guid pid idx rowid rownames rownum rownumber recno seqn ssn sku isbn ean \
    upc zip zipcode postcode fips geoid permno gvkey cusip";
/// What an identifier may stand for, as in `customer_no` or `userid`.
const ENTITIES: &str = "account acct case client company cust customer emp employee firm household invoice item \
    loan member movie obs observation order participant passenger patient person phone policy product record \
    respondent row sample serial session site station store student subject ticket transaction user";
/// Entities whose bare names may as well be quantities.
const QUANTITIES: &str = "account case invoice item loan obs observation order product sample transaction";
const NUMBERINGS: &str = "no nr num number key index";

const DATES: &str = "date datetime timestamp yyyymm yyyymmdd yearmonth yearmon yrmo ymd unixtime julday \
    mjd caldt datadate dob datum fecha";
const DATED_EVENTS: &str = "birth start end order sale ship trade due close open invoice report";
const CLOCKS: &str = "t ts dt at time epoch unix utc";
const EVENTS: &str = "created updated modified joined hired born birthday posted recorded when at on";
/// Words that make a quantity of a date, as in `days_since_date`, or of a unit of time, as in `sales_last_week`.
const SPANS: &str = "per since until to";
const RATES: &str = "avg average mean total sum count rate last next";

const MASSES: &str = "p pr prob probs proba probability probabilities pmf w wt wts wgt wght weights mass masses \
    freq freqs frequency frequencies count counts cnt multiplicity occurrences fnlwgt perwt hhwt pweight fweight";
/// Words that mean masses only if the values add up to a whole.
const SHARES: &str = "weight q f m pi share proportion prop fraction frac percent percentage pct density likelihood \
    chance";
/// Words that make masses of a weight, a count or a probability, as in `sample_weight`.
const SAMPLINGS: &str = "sample sampling survey case obs observation row point atom scenario state outcome event bin \
    importance relative rel normalized norm probability prob frequency freq household final design instance";

fn is_among(word: &str, list: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed == word)
}

/// Whether two names are one. Letter case does not count.
pub fn are_same(first: &str, second: &str) -> bool {
    let letters = |name| str::trim(name).chars().flat_map(char::to_lowercase);
    letters(first).eq(letters(second))
}

/// Where a name stands among others. Letter case does not count.
pub fn position(names: &[String], name: &str) -> Option<usize> {
    names.iter().position(|other| are_same(other, name))
}

/// Whether this is no name, or the one that pandas or readr gives to a column without.
pub fn is_blank(name: &str) -> bool {
    let numbered = |prefix| name.strip_prefix(prefix).is_some_and(|rest: &str| rest.parse::<f32>().is_ok());
    name.is_empty() || numbered("Unnamed: ") || numbered("...")
}

/// Whether this is one of x1, x2, ….
pub fn is_numbered(name: &str) -> bool {
    name.strip_prefix('x').is_some_and(|number| number.parse::<u16>().is_ok())
}

/// Whether a column of this name is no coordinate by default.
pub fn is_reserved(name: &str) -> bool {
    [WEIGHT, LOSS].iter().any(|reserved| are_same(name, reserved))
        || [WORST_CASE_WEIGHT, WORST_CASE_LOSS].contains(&name.trim_end_matches('_'))
}

/// Whether R, Spark or a spreadsheet may have made this name up for the one unnamed column of a file.
pub fn is_made_up(name: &str, header: &[String]) -> bool {
    let series = [("X", "Y"), ("X.1", "X.2"), ("V1", "V2"), ("Column1", "Column2"), ("_c0", "_c1")];
    series.iter().any(|(first, second)| name == *first && position(header, second).is_none())
}

/// Names as one argument of a shell command.
pub fn as_argument<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let list = names.into_iter().join(",");
    let is_plain = list.chars().all(|c| c.is_alphanumeric() || ",._-".contains(c));
    if is_plain { list } else { shlex::try_quote(&list).map_or_else(|_| list.clone(), Into::into) }
}

/// How strongly a name suggests a role.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Hint {
    None,
    /// Only if the values bear it out.
    Weak,
    Strong,
}

/// The words of a name, in lower case: `CustomerID` has `customer` and `id`, and `p1` has `p` and `1`.
pub struct Words(Vec<String>);

impl Words {
    pub fn of(name: &str) -> Words {
        let (mut spaced, letters) = (String::new(), name.chars().collect_vec());
        for (at, &letter) in letters.iter().enumerate() {
            let (before, after) = (letters[at.saturating_sub(1)], letters.get(at + 1));
            let starts_word =
                letter.is_uppercase() && (before.is_lowercase() || after.is_some_and(|c| c.is_lowercase()));
            spaced.extend((starts_word || letter.is_numeric() != before.is_numeric()).then_some(' '));
            spaced.extend(letter.to_lowercase());
        }
        let spaced = spaced.replace('#', " no ").replace('%', " percent ");
        Words(spaced.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(Into::into).collect())
    }

    pub fn starts_with(&self, list: &str) -> bool {
        self.0.first().is_some_and(|word| is_among(word, list))
    }

    fn has(&self, list: &str) -> bool {
        self.0.iter().any(|word| is_among(word, list))
    }

    /// Whether the words, run together, are in the list.
    pub fn are(&self, list: &str) -> bool {
        is_among(&self.0.concat(), list)
    }

    fn ends_with(&self, list: &str) -> bool {
        self.0.last().is_some_and(|word| is_among(word, list))
    }

    /// Whether the words, run together, are one of `heads` and then one of `tails`.
    fn join(&self, heads: &str, tails: &str) -> bool {
        let whole = self.0.concat();
        tails.split_ascii_whitespace().any(|tail| whole.strip_suffix(tail).is_some_and(|head| is_among(head, heads)))
    }

    /// Whether this is a name such as `x`, `y2`, `theta` or `feature_3`, which tells of no particular measurement.
    pub fn is_abstract(&self) -> bool {
        let is_letter = |word: &str| word.chars().exactly_one().is_ok_and(|c| c.is_ascii() || ('α'..='ω').contains(&c));
        let is_index = |word: &str| word.chars().all(char::is_numeric);
        self.0.iter().all(|word| is_letter(word) || is_index(word) || is_among(word, ABSTRACT))
    }

    /// Whether whole numbers under this name identify something. After a weak hint they must also be distinct.
    pub fn identifier(&self) -> Hint {
        let is_entity = self.are(ENTITIES);
        if self.are(IDENTIFIERS)
            || self.are("index level0 postalcode code")
            || self.has("id uid uuid zipcode postcode")
            || self.ends_with(IDENTIFIERS)
            || self.ends_with("code") && !self.has("of")
            || self.join(ENTITIES, "id")
            || self.join(ENTITIES, NUMBERINGS)
            || is_entity && !self.are(QUANTITIES)
        {
            Hint::Strong
        } else if self.are("no nr key sno srno slno obs observation case")
            || self.0.len() > 1 && self.ends_with("no nr key")
        {
            Hint::Weak
        } else {
            Hint::None
        }
    }

    /// Whether the name may number things, as `Number`, `trial` or `frame_index` does, if its values count the rows.
    pub fn may_count(&self) -> bool {
        self.ends_with(NUMBERINGS)
            || self.are("rank run trial step iteration seq sequence line entry sample item scenario i")
    }

    /// Whether whole numbers under this name say how often a row occurs.
    pub fn is_multiplicity(&self) -> bool {
        self.are("n") || self.join("n num", "obs observations cases samples rows")
    }

    /// Whether the name says that any numbers under it are dates.
    pub fn is_date(&self) -> bool {
        let is_dated = self.has(DATES) || self.are(DATES) || self.join(DATED_EVENTS, "date");
        is_dated && !self.has(SPANS)
    }

    /// Whether the name is a bare unit of time, such as `year` or `time`.
    pub fn is_unit_of_time(&self) -> bool {
        self.are("year yr month mnth quarter qtr week day hour minute time period weekday dow doy")
    }

    /// The values at which a name such as `year_built`, `day_of_week` or `arrival_month` is a place in the calendar.
    pub fn calendar(&self) -> Option<RangeInclusive<i64>> {
        let word = |index: usize| self.0.get(index).map_or("", String::as_str);
        let leads = is_among(word(1), "of no nr num number index");
        let is = |unit: &str| self.ends_with(unit) || leads && is_among(word(0), unit);
        let units = [("month mo mon", 12), ("quarter", 4), ("week wk", 53), ("day", 31), ("hour hr", 24)];
        match units.iter().find(|(unit, _)| is(unit)) {
            _ if self.has(SPANS) || self.has(RATES) => None,
            _ if leads && is_among(word(0), "day week month quarter hour time") => Some(0..=2400),
            Some((_, last)) => Some(0..=*last),
            None => (self.has("year yr fy") || self.are("fyear season")).then_some(1000..=2200),
        }
    }

    /// Whether the name may head seconds since 1970.
    pub fn is_clock(&self) -> bool {
        self.has(CLOCKS) || self.is_event()
    }

    /// Whether the name may head a spreadsheet's serial dates, which are days since 1900.
    pub fn is_event(&self) -> bool {
        self.ends_with(EVENTS)
    }

    /// Whether the name means masses. After a weak hint the values must also add up to a whole.
    pub fn mass(&self) -> Hint {
        let is_qualified = self.join(SAMPLINGS, MASSES) || self.join(SAMPLINGS, WEIGHT);
        if self.are(MASSES) || is_qualified && self.0.last().is_some_and(|word| word.len() > 1) {
            Hint::Strong
        } else if self.are(SHARES)
            || matches!(&self.0[..], [head, of, ..] if is_among(head, "p pr f") && !of.starts_with(char::is_numeric))
            || self.0.iter().any(|word| word.len() > 2 && (is_among(word, MASSES) || is_among(word, SHARES)))
        {
            Hint::Weak
        } else {
            Hint::None
        }
    }
}
