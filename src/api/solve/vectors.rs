//! Columns that `--vector` names as one.

use itertools::Itertools;

use crate::api::error::Error;
use crate::expr::Builtin;
use crate::expr::syntax::Syntax;
use crate::table::position;

/// The vectors' names, and the columns of each as the header spells them.
#[derive(Default)]
pub struct Vectors {
    pub names: Vec<String>,
    columns: Vec<Vec<String>>,
}

impl Vectors {
    /// Reads entries such as `x=a,b,c` and `x=a1..a10`.
    pub fn new(entries: &[String], header: &[String]) -> Result<Vectors, Error> {
        let mut vectors = Vectors::default();
        for entry in entries {
            vectors.add(entry, header).map_err(|cause| Error::new(cause).within(format_args!("--vector {entry}")))?;
        }
        Ok(vectors)
    }

    fn add(&mut self, entry: &str, header: &[String]) -> Result<(), String> {
        let (name, list) = entry.split_once('=').ok_or("write a name and its columns, such as x=a,b,c or x=a1..a10")?;
        let name = name.trim();
        self.ensure_free(name, "a vector", header)?;
        let mut columns = Vec::new();
        for item in list.split(',').map(str::trim) {
            let run = position(header, item).is_none().then(|| numbered(item, header.len())).flatten();
            for column in run.unwrap_or_else(|| vec![item.to_owned()]) {
                let place = position(header, &column).filter(|_| !column.is_empty());
                let unknown = || format!("there is no column `{column}` among {}", header.join(", "));
                columns.push(header[place.ok_or_else(unknown)?].clone());
            }
        }
        if let Some(column) = columns.iter().duplicates().next() {
            return Err(format!("it lists `{column}` twice"));
        }
        self.insert(name, columns);
        Ok(())
    }

    /// Refuses a name for some new thing unless terms can use it, and no vector and none of the others has it.
    pub fn ensure_free(&self, name: &str, thing: &str, others: &[String]) -> Result<(), String> {
        if !Syntax::is_plain_name(name) || Builtin::named(name).is_some() {
            Err(format!("`{name}` cannot be the name of {thing}"))
        } else if position(others, name).is_some() || position(&self.names, name).is_some() {
            Err(format!("`{name}` is already the name of a column or a vector"))
        } else {
            Ok(())
        }
    }

    pub fn insert(&mut self, name: &str, columns: Vec<String>) {
        self.names.push(name.to_owned());
        self.columns.push(columns);
    }

    /// The columns of the vector of that name.
    pub fn get(&self, name: &str) -> Option<&[String]> {
        position(&self.names, name).map(|place| &self.columns[place][..])
    }

    /// The columns that a flag means: all of a vector `x`, its entry `x[2]`, or else the one of that name.
    pub fn expand(&self, name: &str) -> Vec<String> {
        let entry = || {
            let (vector, index) = name.trim().strip_suffix(']')?.split_once('[')?;
            self.get(vector)?.get(index.trim().parse::<usize>().ok()?.checked_sub(1)?).map(std::slice::from_ref)
        };
        self.get(name).or_else(entry).map_or_else(|| vec![name.to_owned()], <[String]>::to_vec)
    }
}

/// The names from `a1` to `a10` for `a1..a10`, as wide as the first; at most one more than a header can hold.
fn numbered(run: &str, columns: usize) -> Option<Vec<String>> {
    let parted = |end: &str| {
        let (stem, digits) = end.split_at(end.trim_end_matches(|letter: char| letter.is_ascii_digit()).len());
        Some((stem.to_lowercase(), digits.parse::<u64>().ok()?, digits.len()))
    };
    let (first, last) = run.split_once("..")?;
    let ((stem, from, width), (other, to, _)) = (parted(first.trim())?, parted(last.trim())?);
    let names = (from..=to).take(columns + 1).map(|number| format!("{stem}{number:0width$}"));
    (stem == other && from <= to).then(|| names.collect())
}
