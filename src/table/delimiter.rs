//! Finds what parts the cells of a file.

use csv::ReaderBuilder;
use itertools::Itertools;

use super::cell::is_number;
use super::row::Row;

/// The delimiter is judged from the first lines: so many, or fewer once they pass so many bytes.
const SAMPLE_LINES: usize = 200;
const SAMPLE_BYTES: usize = 1 << 14;
/// However long they are, so many lines are judged.
const LEAST_LINES: usize = 8;

/// The delimiter in a first line such as `sep=;`, which is Excel's way to state it.
pub fn declared(text: &str) -> Option<u8> {
    match text.lines().next()?.trim_matches('"').strip_prefix("sep=")?.as_bytes() {
        [delimiter] => Some(*delimiter),
        _ => None,
    }
}

/// The delimiter that gives the most numbers in rows of one length.
///
/// On a tie a comma yields to the others, as it may be a decimal mark. Spaces come last, as any text may hold them.
pub fn guess(text: &str) -> u8 {
    let mut sample = String::new();
    for (index, line) in text.lines().map(str::trim).filter(|line| !line.is_empty()).take(SAMPLE_LINES).enumerate() {
        if index >= LEAST_LINES && sample.len() > SAMPLE_BYTES {
            break;
        }
        sample.extend([line, "\n"]);
    }
    let sample = sample.replace(",\t", ",").replace("\t,", ",");
    let numbers = |delimiter: u8| split(&sample, delimiter).map(|numbers| (numbers, delimiter));
    let best = b",|\t;".iter().copied().filter_map(numbers).max_by_key(|(numbers, _)| *numbers);
    let spaced = || numbers(b' ').filter(|(numbers, _)| *numbers > 0);
    best.filter(|(numbers, _)| *numbers > 0).or_else(spaced).or(best).map_or(b',', |(_, delimiter)| delimiter)
}

/// How many numbers stand in the rows of the usual length; none if the usual row is not split at all.
fn split(sample: &str, delimiter: u8) -> Option<usize> {
    if !sample.as_bytes().contains(&delimiter) {
        return None;
    }
    let reader =
        ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(sample.as_bytes());
    let rows = reader.into_records().flatten().map(|record| Row { line: 0, record, spaced: delimiter == b' ' });
    let shape = |row: Row| {
        let has_digit = row.record.as_slice().contains(|c: char| c.is_ascii_digit());
        (has_digit, row.cells().count(), row.cells().filter(|cell| is_number(cell)).count())
    };
    let mut shapes = rows.map(shape).collect_vec();
    if shapes.iter().any(|(has_digit, ..)| *has_digit) {
        shapes.retain(|(has_digit, ..)| *has_digit);
    }
    let lengths = || shapes.iter().map(|(_, length, _)| *length);
    let counts = lengths().counts();
    let usual = lengths().max_by_key(|length| counts[length]).filter(|length| *length > 1)?;
    Some(shapes.iter().filter(|(_, length, _)| *length == usual).map(|(.., numbers)| numbers).sum())
}
