//! Finds a file's delimiter and header, and splits it into rows.

use std::collections::VecDeque;
use std::io::{Cursor, Read, Take};

use anyhow::{Result, bail, ensure};
use csv::{Reader, ReaderBuilder, StringRecord};

use super::numbers::looks_numeric;
use super::{MAX_CELLS, MAX_COLUMNS, MAX_ROWS};

/// The header stands within this many rows of the top.
const MAX_TITLE_ROWS: usize = 100;
const MAX_LINE_BYTES: usize = 1 << 20;
/// The most delimiters in a row, which leaves room for padding and for a spreadsheet's empty columns.
const MAX_DELIMITERS: usize = 1 << 16;
/// A spreadsheet runs a cell that starts with one of these.
pub const FORMULA_STARTS: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];

/// A line of the file that is not empty.
#[derive(Clone, Default)]
pub struct Row {
    pub line: u64,
    record: StringRecord,
    /// Whether spaces part the cells, so that a run of delimiters counts as one.
    spaced: bool,
}

impl Row {
    pub fn cells(&self) -> impl Iterator<Item = &str> {
        let cells = self.record.iter().map(|cell| cell.trim_matches(|c: char| c.is_whitespace() || c == '"'));
        cells.filter(|cell| !(self.spaced && cell.is_empty()))
    }

    /// Refuses a row that has too few cells, or filled ones beyond the header.
    pub fn ensure_width(&self, width: usize) -> Result<()> {
        if !self.spaced && self.record.len() == width {
            return Ok(());
        }
        let count = self.cells().count();
        if count >= width && self.cells().skip(width).all(str::is_empty) {
            return Ok(());
        }
        let advice = if count > width && !self.spaced {
            "; name every column, and if a comma here is a decimal mark, put `sep=;` on the first line"
        } else {
            ""
        };
        bail!("line {}: the row has {count} cells, but the header has {width}{advice}", self.line)
    }

    fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells().filter(|cell| !cell.is_empty())
    }

    fn is_data(&self) -> bool {
        let numbers = self.filled().filter(|cell| looks_numeric(cell)).count();
        self.filled().next().is_some_and(looks_numeric) || 2 * numbers > self.filled().count()
    }

    /// Whether this row could name the columns of the row just below, rather than be a title.
    fn could_head(&self, below: &Row) -> bool {
        let is_word = |cell: &str| !cell.contains([' ', ':', '#', '=']);
        self.line + 1 == below.line && self.filled().count() == below.filled().count() && self.filled().all(is_word)
    }
}

/// A file, opened at the first row below its header.
pub struct Sheet {
    pub delimiter: u8,
    pub header: Vec<String>,
    pub header_line: u64,
    pub has_title: bool,
    reader: Reader<Take<Cursor<String>>>,
    /// Rows that the search for the header has already taken from the reader.
    pending: VecDeque<Row>,
    row: Row,
}

impl Sheet {
    pub fn new(mut text: String) -> Result<Sheet> {
        if text.contains('\r') {
            text = text.replace("\r\n", "\n").replace('\r', "\n");
        }
        let lines = count_lines(&text)?;
        text.push_str(if text.ends_with('\n') { "" } else { "\n" });
        let declared = declared_delimiter(&text);
        let delimiter = declared.unwrap_or_else(|| guess_delimiter(&text));
        let quotes_rows = text.lines().take(2).all(|line| line.starts_with('"'));
        let mut builder = ReaderBuilder::new();
        builder.delimiter(delimiter).has_headers(false).flexible(true);
        let mut sheet = Sheet {
            delimiter,
            header: Vec::new(),
            header_line: 0,
            has_title: false,
            reader: builder.from_reader(Cursor::new(text).take(0)),
            pending: VecDeque::new(),
            row: Row { spaced: delimiter == b' ', ..Row::default() },
        };
        if declared.is_some() {
            sheet.next_row()?;
        }
        sheet.find_header()?;
        // R's write.table quotes the row numbers, and leaves their column out of the header.
        let starts_at_one = |row: &Row| row.filled().count() == sheet.header.len() + 1 && &row.record[0] == "1";
        if quotes_rows && sheet.pending.front().is_some_and(starts_at_one) {
            sheet.header.insert(0, String::new());
        }
        let (line, width) = (sheet.header_line, sheet.header.len());
        ensure!(width <= MAX_COLUMNS, "line {line}: there are {width} columns, and the limit is {MAX_COLUMNS}");
        let text = sheet.reader.get_ref().get_ref().get_ref();
        let rows = lines - text.lines().take(line as usize).filter(|line| !line.is_empty()).count();
        ensure!(rows <= MAX_ROWS, "a file may have at most {MAX_ROWS} rows");
        ensure!(width * rows <= MAX_CELLS, "a file may have at most {MAX_CELLS} cells");
        Ok(sheet)
    }

    pub fn next_row(&mut self) -> Result<Option<&Row>> {
        if let Some(row) = self.pending.pop_front() {
            self.row = row;
            return Ok(Some(&self.row));
        }
        while self.read_record()? {
            if self.row.filled().next().is_some() {
                // The reader has passed the row's line break.
                self.row.line = self.reader.position().line() - 1;
                return Ok(Some(&self.row));
            }
        }
        Ok(None)
    }

    /// Reads the next record, within bounds: a quote lets it run over any number of lines.
    fn read_record(&mut self) -> Result<bool> {
        let line = self.reader.position().line();
        self.reader.get_mut().set_limit(2 * MAX_LINE_BYTES as u64);
        let found = self.reader.read_record(&mut self.row.record)?;
        ensure!(
            self.reader.get_ref().limit() > 0,
            "line {line}: the row runs on past {MAX_LINE_BYTES} bytes; is a quote left open?"
        );
        let delimiters = self.row.record.len().saturating_sub(1);
        ensure!(delimiters <= MAX_DELIMITERS, "line {line}: a row may have at most {MAX_DELIMITERS} delimiters");
        Ok(found)
    }

    /// Takes as the header the last row of text above the numbers. A row above that one which
    /// could be the header too is preferred, so that a row of bad data is reported, not lost.
    fn find_header(&mut self) -> Result<()> {
        let mut rows = Vec::new();
        while rows.len() <= MAX_TITLE_ROWS && !rows.last().is_some_and(Row::is_data) {
            let Some(row) = self.next_row()? else { break };
            rows.push(row.clone());
        }
        let Some(last) = rows.last() else { bail!("the file is empty") };
        let Some(mut at) = rows.iter().rposition(|row| !row.filled().any(looks_numeric)) else {
            bail!("line {}: there is no header; add a first line that names the columns, such as `x,y`", rows[0].line)
        };
        if !last.is_data() {
            at = 0;
        }
        while at > 0 && rows[at - 1].could_head(&rows[at]) {
            at -= 1;
        }
        self.header = names(&rows[at]);
        (self.header_line, self.has_title) = (rows[at].line, at > 0);
        self.pending.extend(rows.drain(at + 1..));
        Ok(())
    }
}

fn names(header: &Row) -> Vec<String> {
    let mut names: Vec<&str> = header.cells().collect();
    // NumPy's savetxt writes the header as a comment.
    if header.spaced && names[0] == "#" {
        names.remove(0);
    } else if let Some(name) = names[0].strip_prefix("# ") {
        names[0] = name.trim();
    }
    while names.pop_if(|name| name.is_empty()).is_some() {}
    let unmarked = |name: &str| name.strip_prefix('\'').filter(|rest| rest.starts_with(FORMULA_STARTS)).map(Into::into);
    names.into_iter().map(|name| unmarked(name).unwrap_or_else(|| name.to_owned())).collect()
}

/// Counts the lines that are not empty, and refuses at once a file that is far too large.
fn count_lines(text: &str) -> Result<usize> {
    let mut count = 0;
    for (index, line) in text.lines().enumerate() {
        ensure!(line.len() <= MAX_LINE_BYTES, "line {}: a line may have at most {MAX_LINE_BYTES} bytes", index + 1);
        count += usize::from(!line.is_empty());
        ensure!(count <= MAX_ROWS + MAX_TITLE_ROWS && index <= 4 * MAX_ROWS, "a file may have at most {MAX_ROWS} rows");
    }
    Ok(count)
}

/// The delimiter in a first line such as `sep=;`, which is Excel's way to state it.
fn declared_delimiter(text: &str) -> Option<u8> {
    match text.lines().next()?.trim_matches('"').strip_prefix("sep=")?.as_bytes() {
        [delimiter] => Some(*delimiter),
        _ => None,
    }
}

/// The delimiter in the first lines of numbers. A comma yields to the others, as it may be a decimal mark.
fn guess_delimiter(text: &str) -> u8 {
    let lines = || text.lines().map(str::trim).filter(|line| !line.is_empty()).take(MAX_TITLE_ROWS + 1);
    let is_numbers = |line: &&str| {
        line.contains(|c: char| c.is_ascii_digit())
            && !line.contains(|c: char| c.is_alphabetic() && c != 'e' && c != 'E')
    };
    let line = lines().filter(is_numbers).last().or_else(|| lines().last()).unwrap_or_default();
    let line = line.replace(",\t", ",").replace("\t,", ",");
    [b';', b'\t', b'|', b',', b' '].into_iter().find(|delimiter| line.as_bytes().contains(delimiter)).unwrap_or(b',')
}
