//! The variables of `--decide`, and the linear constraints on them.

use itertools::Itertools;

use super::outcome::Choice;
use super::vectors::Vectors;
use crate::api::error::Error;
use crate::expr::Expr;
use crate::number::Ratio;
use crate::problem::continuous::{Domain, Range};
use crate::problem::decision::{Constraint, MAX_VARIABLES};
use crate::table::position;

/// One entry of `--decide`.
#[derive(Clone, Debug)]
struct Declared {
    name: String,
    range: Range,
    /// The number of entries of a vector.
    length: Option<usize>,
    /// Whether they sum to 1.
    is_simplex: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Variables {
    declared: Vec<Declared>,
    /// Each variable as a term spells it, such as `t` or `w[2]`.
    pub names: Vec<String>,
}

impl Declared {
    fn read(entry: &str) -> Result<Declared, String> {
        let (name, range) =
            entry.split_once('=').ok_or("write a name and its range, such as t=[0,10], b=[-1,1]^3 or w=simplex(3)")?;
        let (name, range) = (name.trim().to_owned(), range.trim());
        let simplex = range.strip_prefix("simplex(").and_then(|rest| rest.strip_suffix(')'));
        let (range, length) = match (simplex, range.rsplit_once('^')) {
            (Some(length), _) => ("[0,1]", Some(length)),
            (None, Some((range, length))) => (range, Some(length)),
            (None, None) => (range, None),
        };
        let length = length.map(|text| text.trim().parse().ok().filter(|length| (1..=MAX_VARIABLES).contains(length)));
        let length = length.map(|length| length.ok_or(format!("a vector has from 1 to {MAX_VARIABLES} entries")));
        match range.parse::<Range>().map_err(|error| error.to_string())? {
            Range::Labels(_) => Err("a decision ranges over an interval, a box or a simplex, not over labels".into()),
            range => Ok(Declared { name, range, length: length.transpose()?, is_simplex: simplex.is_some() }),
        }
    }

    fn count(&self) -> usize {
        self.length.unwrap_or(1)
    }
}

impl Variables {
    /// Reads entries such as `t=[0,10]` and `w=simplex(3)`, and adds the vectors among them to those of the columns.
    pub fn new(entries: &[String], header: &[String], vectors: &mut Vectors) -> Result<Variables, Error> {
        let mut variables = Variables::default();
        for entry in entries {
            let added = variables.add(entry, header, vectors);
            added.map_err(|cause| Error::new(cause).within(format_args!("--decide {entry}")))?;
        }
        Ok(variables)
    }

    fn add(&mut self, entry: &str, header: &[String], vectors: &mut Vectors) -> Result<(), String> {
        let declared = Declared::read(entry)?;
        let name = &declared.name;
        if self.declared.iter().any(|each| each.name.eq_ignore_ascii_case(name)) {
            return Err(format!("`{name}` already has a range"));
        }
        vectors.ensure_free(name, "a decision", &[header, &self.names].concat())?;
        let entries = (1..=declared.count()).map(|index| format!("{name}[{index}]")).collect_vec();
        if declared.length.is_none() {
            self.names.push(name.clone());
        } else if let Some(column) = entries.iter().find(|entry| position(header, entry).is_some()) {
            return Err(format!("`{column}` is already the name of a column"));
        } else {
            self.names.extend(entries.clone());
            vectors.insert(name, entries);
        }
        self.declared.push(declared);
        Ok(())
    }

    pub fn ranges(&self) -> Domain {
        Domain::new(self.declared.iter().flat_map(|each| vec![each.range.clone(); each.count()]).collect())
    }

    /// The constraints that each simplex brings.
    pub fn sums(&self) -> Vec<Constraint> {
        let row = |(simplex, sign): (usize, i64)| {
            let part =
                |(index, each): (usize, &Declared)| vec![(sign * i64::from(index == simplex)).into(); each.count()];
            Constraint { coefficients: self.declared.iter().enumerate().flat_map(part).collect(), bound: sign.into() }
        };
        self.declared.iter().positions(|each| each.is_simplex).cartesian_product([1, -1]).map(row).collect()
    }

    /// That a term is at most 0, if it is affine with rational coefficients in variables that start at a coordinate.
    pub fn constraint(&self, term: &Expr, first: usize) -> Option<Constraint> {
        let axes = first..first + self.names.len();
        let coefficients =
            axes.clone().map(|axis| term.derivative(axis).as_constant().cloned()).collect::<Option<_>>()?;
        let bound = -term.at(&vec![Ratio::ZERO; axes.end]).exact()?;
        term.is_total().then_some(Constraint { coefficients, bound })
    }

    /// The values of all the variables, under their names.
    pub fn choices(&self, values: &[Ratio]) -> Vec<Choice> {
        let mut values = values.iter().cloned();
        let choice = |each: &Declared| Choice {
            name: each.name.clone(),
            values: values.by_ref().take(each.count()).collect(),
            is_vector: each.length.is_some(),
        };
        self.declared.iter().map(choice).collect()
    }
}
