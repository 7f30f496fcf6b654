//! A file, or columns in memory, as a header and a stream of rows.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::io::{Cursor, Read, Take};

use csv::{Reader, ReaderBuilder};

use super::cell::{looks_numeric, trimmed};
use super::error::{Result, TableError, ensure};
use super::row::Row;
use super::{delimiter, header, names};

const MAX_ROWS: usize = 1_000_000;
const MAX_COLUMNS: usize = 1000;
const MAX_CELLS: usize = 10_000_000;
/// The header stands within this many rows of the top.
const MAX_TITLE_ROWS: usize = 100;
const MAX_LINE_BYTES: usize = 1 << 20;
/// The most delimiters in a row, which leaves room for padding and for a spreadsheet's empty columns.
const MAX_DELIMITERS: usize = 1 << 16;

/// What messages call a table and its rows.
#[derive(Clone, Debug)]
pub struct Origin {
    pub name: String,
    /// `line` in text, and `row` in memory.
    pub unit: &'static str,
}

impl Origin {
    /// The table and one of its rows, in words.
    pub fn at(&self, line: u64) -> String {
        format!("{}, {} {line}", self.name, self.unit)
    }
}

/// A table, opened at the first row below its header.
pub struct Sheet<'a> {
    pub origin: Origin,
    pub header: Vec<String>,
    pub(super) delimiter: u8,
    /// The line above the first row.
    pub(super) header_line: u64,
    pub(super) has_title: bool,
    /// Whether the names are x1, x2, … for want of a header.
    pub(super) is_numbered: bool,
    source: Source<'a>,
    /// Rows that the search for the header has already taken from the source.
    pending: VecDeque<Row>,
    row: Row,
}

type TextReader<'a> = Reader<Take<Cursor<Cow<'a, [u8]>>>>;

enum Source<'a> {
    Text(Box<TextReader<'a>>),
    Columns(&'a [(String, Vec<String>)]),
}

impl<'a> Sheet<'a> {
    /// Opens CSV text.
    pub fn of_text(name: String, text: Cow<'a, str>, no_header: bool) -> Result<Sheet<'a>> {
        Sheet::open(Origin { name: name.clone(), unit: "line" }, text, no_header).map_err(|error| error.within(name))
    }

    /// Opens named columns of cells.
    pub fn of_columns(name: String, columns: &'a [(String, Vec<String>)]) -> Result<Sheet<'a>> {
        ensure!(!columns.is_empty(), "{name}: there are no columns");
        let (first, rows) = (&columns[0].0, columns[0].1.len());
        for (other, cells) in columns {
            ensure!(
                cells.len() == rows,
                "{name}: the column `{other}` has {} cells, but `{first}` has {rows}",
                cells.len()
            );
        }
        ensure_size(columns.len(), rows).map_err(|error| error.within(&name))?;
        let mut sheet = Sheet::new(Origin { name, unit: "row" }, Source::Columns(columns), b',');
        sheet.header = columns.iter().map(|(name, _)| trimmed(name).to_owned()).collect();
        Ok(sheet)
    }

    fn new(origin: Origin, source: Source<'a>, delimiter: u8) -> Sheet<'a> {
        let (header, pending, row) = (Vec::new(), VecDeque::new(), Row { spaced: delimiter == b' ', ..Row::default() });
        Sheet { origin, header, delimiter, header_line: 0, has_title: false, is_numbered: false, source, pending, row }
    }

    fn open(origin: Origin, mut text: Cow<'a, str>, no_header: bool) -> Result<Sheet<'a>> {
        ensure!(
            !text.bytes().take(1024).any(|byte| byte == 0),
            "it must be a text file in UTF-8, but it has zero bytes, as UTF-16 does; save it again as \"CSV UTF-8\""
        );
        if text.contains('\r') {
            text = text.replace("\r\n", "\n").replace('\r', "\n").into();
        }
        let lines = count_lines(&text)?;
        if !text.ends_with('\n') {
            text.to_mut().push('\n');
        }
        let declared = delimiter::declared(&text);
        let delimiter = declared.unwrap_or_else(|| delimiter::guess(&text));
        let quotes_rows = text.lines().take(2).all(|line| line.starts_with('"'));
        let bytes = match text {
            Cow::Borrowed(text) => Cow::Borrowed(text.as_bytes()),
            Cow::Owned(text) => Cow::Owned(text.into_bytes()),
        };
        let mut builder = ReaderBuilder::new();
        let reader =
            builder.delimiter(delimiter).has_headers(false).flexible(true).from_reader(Cursor::new(bytes).take(0));
        let mut sheet = Sheet::new(origin, Source::Text(Box::new(reader)), delimiter);
        if declared.is_some() {
            sheet.next_row()?;
        }
        let above =
            usize::from(declared.is_some()) + if no_header { sheet.number_columns() } else { sheet.find_header() }?;
        // R's write.table quotes the rows' names, and leaves their column out of the header.
        let is_row_name = |cell: &str| cell == "1" || !looks_numeric(cell);
        let has_name = |row: &Row| row.extent() == sheet.header.len() + 1 && is_row_name(&row.record[0]);
        if quotes_rows && sheet.pending.front().is_some_and(has_name) {
            sheet.header.insert(0, String::new());
        }
        ensure_size(sheet.header.len(), lines.saturating_sub(above))?;
        Ok(sheet)
    }

    /// Takes the header, and returns how many rows come before the data.
    fn find_header(&mut self) -> Result<usize> {
        let mut rows = Vec::new();
        while rows.len() <= MAX_TITLE_ROWS && !rows.last().is_some_and(Row::is_numeric) {
            let Some(row) = self.next_row()? else { break };
            rows.push(row.clone());
        }
        ensure!(!rows.is_empty(), "the file is empty");
        let at = header::find(&rows).ok_or_else(|| {
            let fix =
                "add a first line that names the columns, such as `x,y`, or give --no-header if every line is data";
            TableError(format!("line {}: there is no header, as a name cannot be a number; {fix}", rows[0].line))
        })?;
        self.header = header::names(&rows[at]);
        (self.header_line, self.has_title) = (rows[at].line, at > 0);
        self.pending.extend(rows.drain(at + 1..));
        Ok(at + 1)
    }

    /// Names the columns x1, x2, …, and returns how many rows come before the data.
    fn number_columns(&mut self) -> Result<usize> {
        let mut comments = 0;
        let first = loop {
            match self.next_row()? {
                Some(row) if row.record[0].starts_with('#') => comments += 1,
                row => break row.cloned().ok_or_else(|| TableError::new("the file is empty"))?,
            }
        };
        // A distribution that was written for such a file has a header, and may be read beside it.
        if first.cells().all(|name| names::is_numbered(name) || names::is_reserved(name)) {
            (self.header, self.header_line) = (header::names(&first), first.line);
            return Ok(comments + 1);
        }
        self.header = (1..=first.cells().count()).map(|number| format!("x{number}")).collect();
        (self.header_line, self.is_numbered) = (first.line - 1, true);
        self.pending.push_back(first);
        Ok(comments)
    }

    /// The next row, which stays to be read.
    pub(super) fn peek(&mut self) -> Result<Option<&Row>> {
        if let Some(row) = self.next_row()?.cloned() {
            self.pending.push_front(row);
        }
        Ok(self.pending.front())
    }

    pub(super) fn next_row(&mut self) -> Result<Option<&Row>> {
        if let Some(row) = self.pending.pop_front() {
            self.row = row;
            return Ok(Some(&self.row));
        }
        let found = match &mut self.source {
            Source::Text(reader) => read_row(reader, self.delimiter, &mut self.row)?,
            Source::Columns(columns) => {
                let index = self.row.line as usize;
                self.row.record.clear();
                self.row.record.extend(columns.iter().filter_map(|(_, cells)| cells.get(index)));
                self.row.line += 1;
                index < columns[0].1.len()
            }
        };
        Ok(found.then_some(&self.row))
    }
}

/// Reads the next row that is not empty, within bounds: a quote lets it run over any number of lines.
fn read_row(reader: &mut TextReader, delimiter: u8, row: &mut Row) -> Result<bool> {
    loop {
        let line = reader.position().line();
        reader.get_mut().set_limit(2 * MAX_LINE_BYTES as u64);
        let found = reader.read_record(&mut row.record).map_err(TableError::new)?;
        let source = reader.get_ref();
        ensure!(source.limit() > 0, "line {line}: the row runs on past {MAX_LINE_BYTES} bytes; is a quote left open?");
        if reader.position().line() > line + 1 || row.record.as_slice().ends_with('\n') {
            let read = &source.get_ref().get_ref()[..reader.position().byte() as usize];
            let is_open =
                row.record.iter().next_back().is_some_and(|cell| cell.ends_with('\n')) && !read.ends_with(b"\"\n");
            ensure!(!is_open && !row.holds_rows(delimiter), "line {line}: a quote is left open");
        }
        let delimiters = row.record.len().saturating_sub(1);
        ensure!(delimiters <= MAX_DELIMITERS, "line {line}: a row may have at most {MAX_DELIMITERS} delimiters");
        if !found || row.filled().next().is_some() {
            // The reader has passed the row's line break.
            row.line = reader.position().line() - 1;
            return Ok(found);
        }
    }
}

fn ensure_size(columns: usize, rows: usize) -> Result<()> {
    ensure!(columns <= MAX_COLUMNS, "there are {columns} columns, and the limit is {MAX_COLUMNS}");
    ensure!(rows <= MAX_ROWS, "a file may have at most {MAX_ROWS} rows");
    ensure!(columns * rows <= MAX_CELLS, "a file may have at most {MAX_CELLS} cells");
    Ok(())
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
