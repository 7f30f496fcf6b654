//! Reads the keys of a claim file.

use std::collections::BTreeMap;
use std::ops::Range;

use itertools::Itertools;

use super::assertion::{Assertion, Constant, Definition, Symbol};
use super::document::{self, Entry};
use super::terms::{Binder, Signature};
use super::typing::Checker;
use super::variable::{Values, Variable};
use crate::expr::syntax::{Form, Syntax};
use crate::expr::{Builtin, Expr, Fault, Unary};
use crate::number::Ratio;
use crate::problem::Norm;
use crate::problem::continuous::Domain;

/// In the order in which they are read.
const KEYS: [&str; 10] = ["title", "source", "norm", "domain", "fixed", "forall", "let", "exists", "assume", "claim"];
const MAX_COORDINATES: usize = 3;
const MAX_RELATIONS: usize = 50;
const MAX_VARIABLES: usize = 50;
/// The keys that an instance uses beside the coordinates' names.
const RESERVED: [&str; 3] = ["weight", "constant", "degree"];

pub fn read(id: &str, text: &str) -> Result<Assertion, Fault> {
    let table = document::parse(text)?;
    let mut entries = BTreeMap::new();
    for entry in document::entries(&table, text) {
        let fault = |message| Fault::new(&entry.key_span, message);
        let Some(place) = KEYS.iter().position(|key| key.eq_ignore_ascii_case(entry.key)) else {
            return Err(fault(format!("unknown key `{}`", entry.key)).suggest(entry.key, KEYS));
        };
        if entries.insert(place, entry.clone()).is_some() {
            return Err(fault(format!("`{}` is given twice", KEYS[place])));
        }
    }
    if !entries.keys().any(|place| KEYS[*place] == "claim") {
        return Err(missing_claim(entries.values()));
    }
    let mut assertion = Assertion::empty(id);
    for (place, entry) in &entries {
        assertion.read_key(KEYS[*place], entry)?;
    }
    assertion.seams = Checker::check(&assertion)?;
    assertion.survey();
    let used = assertion.reach(assertion.relations().flat_map(|relation| [&relation.left, &relation.right]));
    let unused = assertion.names.iter().filter(|(_, (symbol, _))| !used.contains(symbol));
    let unused = unused.filter(|(_, (symbol, _))| !matches!(symbol, Symbol::Coordinate(_)));
    // An unused definition is named first, as it may be why a variable is unused.
    match unused.min_by_key(|(_, (symbol, span))| (!matches!(symbol, Symbol::Definition(_)), span.start)) {
        Some((name, (_, span))) => Err(Fault::new(span, format!("`{name}` is unused"))
            .hint("neither `claim` nor `assume` depends on it: remove it, or look for a slip in copying")),
        None => Ok(assertion),
    }
}

/// In TOML, a key that follows `[forall]` belongs to that table.
fn misplaced(entry: &Entry) -> Fault {
    Fault::new(&entry.key_span, format!("`{}` is inside a table", entry.key))
        .hint("move it above the first [section] of the file")
}

fn missing_claim<'a>(entries: impl Iterator<Item = &'a Entry<'a>>) -> Fault {
    let inner = entries.flat_map(|entry| entry.table("").unwrap_or_default()).find(|entry| entry.key == "claim");
    let missing = || Fault::new(&(0..0), "there is no `claim`").hint("add one, as in claim = \"var(x, P) <= 1/4\"");
    inner.as_ref().map_or_else(missing, misplaced)
}

impl Assertion {
    fn empty(id: &str) -> Assertion {
        Assertion {
            id: id.to_owned(),
            title: id.to_owned(),
            source: None,
            norm: Norm::default(),
            coordinates: Vec::new(),
            domain: Domain::new(Vec::new()),
            fixed: Vec::new(),
            variables: Vec::new(),
            definitions: Vec::new(),
            constants: Vec::new(),
            hypotheses: Vec::new(),
            lines: Vec::new(),
            names: BTreeMap::new(),
            landmarks: Vec::new(),
            seams: Vec::new(),
            is_transcendental: false,
        }
    }

    fn read_key(&mut self, key: &str, entry: &Entry) -> Result<(), Fault> {
        let prose = |text: &str| {
            text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty()).join(" ")
        };
        let mut each = |entries: Vec<Entry>, read: fn(&mut Self, &Entry) -> Result<(), Fault>| {
            entries.iter().try_for_each(|entry| read(self, entry))
        };
        match key {
            "title" => {
                let title = prose(entry.text("A bound on the worst case")?);
                self.title = if title.is_empty() { self.id.clone() } else { title };
            }
            "source" => self.source = Some(prose(entry.text("Author (year), Lemma 2")?)),
            "norm" => self.norm = entry.text("l2")?.parse().map_err(|error| entry.fault(format!("{error}")))?,
            "domain" => each(entry.table("x = \"[0, 1]\"")?, Self::read_coordinate)?,
            "fixed" => each(entry.items(), Self::read_fixed)?,
            "forall" => each(entry.table("r = \"(0, 1]\"")?, Self::read_variable)?,
            "let" => each(entry.table("f = \"abs(x)\"")?, Self::read_definition)?,
            "exists" => each(entry.table("C = [\"f\"]")?, Self::read_constant)?,
            "assume" => each(entry.items(), Self::read_hypothesis)?,
            _ => self.read_claim(entry)?,
        }
        if self.relations().count() > MAX_RELATIONS || self.variables.len() > MAX_VARIABLES {
            return Err(
                entry.fault(format!("a file may have at most {MAX_RELATIONS} relations and {MAX_VARIABLES} variables"))
            );
        }
        Ok(())
    }

    fn declare(&mut self, entry: &Entry, symbol: Symbol) -> Result<String, Fault> {
        let name = entry.key;
        let fault = |message: String| Fault::new(&entry.key_span, message);
        if ["assume", "claim", "fixed", "domain"].contains(&name) {
            Err(misplaced(entry))
        } else if !Syntax::is_plain_name(name) || Syntax::names_infinity(name) {
            Err(fault(format!("`{name}` cannot be a name")).hint("use a letter, then letters, digits or `_`"))
        } else if self.names.insert(name.to_owned(), (symbol, entry.key_span.clone())).is_some() {
            Err(fault(format!("`{name}` is declared twice")).hint("give one of them another name"))
        } else {
            Ok(name.to_owned())
        }
    }

    pub(super) fn missing_domain(&self, span: &Range<usize>) -> Fault {
        Fault::new(span, "this needs a domain")
            .hint("add one above the first [section], as in domain = { x = \"[0, 1]\" }")
    }

    fn read_coordinate(&mut self, entry: &Entry) -> Result<(), Fault> {
        if self.coordinates.len() == MAX_COORDINATES {
            return Err(Fault::new(&entry.key_span, format!("a domain has at most {MAX_COORDINATES} coordinates")));
        } else if RESERVED.contains(&entry.key) {
            return Err(Fault::new(&entry.key_span, format!("a coordinate cannot be called `{}`", entry.key)));
        }
        let name = self.declare(entry, Symbol::Coordinate(self.coordinates.len()))?;
        self.domain.ranges.push(entry.text("[0, 1]")?.parse().map_err(|error| entry.fault(format!("{error}")))?);
        self.coordinates.push(name);
        Ok(())
    }

    fn read_fixed(&mut self, entry: &Entry) -> Result<(), Fault> {
        let name = entry.text("y")?.trim();
        let Some(Symbol::Coordinate(axis)) = self.symbol(name) else {
            let known = self.coordinates.iter().map(String::as_str);
            return Err(entry.fault(format!("`{name}` is not a coordinate of the domain")).suggest(name, known));
        };
        self.fixed = self.fixed.iter().copied().chain([axis]).sorted().dedup().collect();
        Ok(())
    }

    fn read_variable(&mut self, entry: &Entry) -> Result<(), Fault> {
        let name = self.declare(entry, Symbol::Variable(self.variables.len()))?;
        let values = Values::parse(entry)?;
        if matches!(values, Values::Distributions | Values::Functions(_)) && self.coordinates.is_empty() {
            return Err(self.missing_domain(&entry.key_span));
        }
        self.variables.push(Variable { name, values, is_order: false });
        Ok(())
    }

    fn read_definition(&mut self, entry: &Entry) -> Result<(), Fault> {
        let name = self.declare(entry, Symbol::Definition(self.definitions.len()))?;
        self.definitions.push(Definition { name, term: entry.term()? });
        Ok(())
    }

    fn read_constant(&mut self, entry: &Entry) -> Result<(), Fault> {
        let name = self.declare(entry, Symbol::Constant(self.constants.len()))?;
        let is_given = |name: &str| matches!(self.symbol(name), Some(Symbol::Variable(_) | Symbol::Definition(_)));
        let dependency = |item: &Entry| match item.text("f")?.trim() {
            other if is_given(other) => item.term(),
            other => Err(item
                .fault(format!("`{name}` can depend on names from [forall] and [let], and `{other}` is not one"))
                .suggest(other, self.names.keys().map(String::as_str).filter(|name| is_given(name)))),
        };
        let depends_on = entry.items().iter().map(dependency).collect::<Result<_, _>>()?;
        self.constants.push(Constant { name, depends_on });
        Ok(())
    }

    fn read_hypothesis(&mut self, entry: &Entry) -> Result<(), Fault> {
        self.hypotheses.extend(entry.relations()?);
        Ok(())
    }

    fn read_claim(&mut self, entry: &Entry) -> Result<(), Fault> {
        for (index, item) in entry.items().iter().enumerate() {
            let name = if entry.is_list() { format!("line {}", index + 1) } else { "claim".to_owned() };
            let chain = item.relations()?;
            let name = |link: usize| if chain.len() > 1 { format!("{name}, link {}", link + 1) } else { name.clone() };
            self.lines.extend(chain.iter().enumerate().map(|(link, relation)| (name(link), relation.clone())));
        }
        if self.lines.is_empty() { Err(entry.fault("`claim` is empty")) } else { Ok(()) }
    }

    /// Notes the numbers and functions that are written in the file, and the variables that are orders.
    fn survey(&mut self) {
        const MOST: usize = 12;
        let sides = self.relations().flat_map(|relation| [&relation.left, &relation.right]);
        let mut pending: Vec<&Syntax> = sides.chain(self.definitions.iter().map(|entry| &entry.term)).collect();
        let (mut numbers, mut orders, mut is_transcendental) = (Vec::new(), Vec::new(), false);
        while let Some(term) = pending.pop() {
            if let Form::Call(name, arguments) = &term.form
                && let Some(Binder::Worst | Binder::Envelope | Binder::Wasserstein) =
                    Signature::named(name).map(|term| term.binder)
            {
                orders.extend(self.reach(arguments.last()));
            }
            if let Form::Call(name, _) = &term.form
                && let Some(Builtin::Unary(op)) = Builtin::named(name)
            {
                is_transcendental |= !matches!(op, Unary::Abs | Unary::Log);
            }
            match written_number(term) {
                Some(number) => numbers.extend([-&number, number]),
                None => pending.extend(term.children()),
            }
        }
        self.is_transcendental = is_transcendental;
        self.landmarks =
            numbers.into_iter().unique().sorted_by_key(|number| std::cmp::Reverse(number.size())).take(MOST).collect();
        for (index, variable) in self.variables.iter_mut().enumerate() {
            variable.is_order = orders.contains(&Symbol::Variable(index));
        }
    }
}

/// The value of a number, or of one operation on two numbers.
fn written_number(term: &Syntax) -> Option<Ratio> {
    match &term.form {
        Form::Number(value, _) => Some((**value).clone()),
        Form::Operation(operator, pair) if pair.iter().all(|side| matches!(side.form, Form::Number(..))) => {
            let (left, right) = (written_number(&pair[0])?, written_number(&pair[1])?);
            operator.apply(Expr::from(left), Expr::from(right)).as_constant().cloned()
        }
        _ => None,
    }
    .filter(|number| number.size() <= 128)
}
