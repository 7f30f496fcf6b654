//! The keys that say what is asserted. A section of a claim file inherits them, and may change any.

use itertools::Itertools;

use super::document::{Entry, Keys};
use crate::expr::Fault;
use crate::expr::syntax::Comparison;

/// The tables that declare names, in the order in which they are read.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Table {
    Domain,
    ForAll,
    Let,
    Exists,
}

/// What is asserted, as it is written.
#[derive(Clone, Default)]
pub struct Setting<'a> {
    pub norm: Option<Entry<'a>>,
    pub fixed: Vec<Entry<'a>>,
    /// The entries of `scale` and of `price`, and the relations of `support`.
    pub scale: Vec<Entry<'a>>,
    pub price: Vec<Entry<'a>>,
    pub support: Vec<Comparison>,
    pub declarations: Vec<(Table, Entry<'a>)>,
    pub hypotheses: Vec<Comparison>,
    /// The claimed relations, each with its name within the list.
    pub lines: Vec<(String, Comparison)>,
    /// The claimed relations that it replaced, whose bound names its definitions may still mention.
    pub inherited_lines: Vec<Comparison>,
    /// What differs from the setting that it inherits, in words.
    pub changes: Vec<String>,
}

impl<'a> Setting<'a> {
    pub const KEYS: [&'static str; 11] =
        ["norm", "domain", "fixed", "support", "scale", "price", "forall", "let", "exists", "assume", "claim"];

    /// This setting under more keys. A declaration replaces the one of its name, `assume` adds hypotheses, `drop`
    /// removes some, and any other key replaces its value.
    pub fn with(&self, keys: &Keys<'a>) -> Result<Setting<'a>, Fault> {
        let mut setting = self.clone();
        if let Some(norm) = keys.get("norm") {
            setting.changes.push(format!("in the {} norm", listed(&norm.items(), "l2")));
            setting.norm = Some(norm.clone());
        }
        if let Some(fixed) = keys.get("fixed") {
            setting.fixed = fixed.items();
            setting.changes.push(format!("with {} fixed", listed(&setting.fixed, "nothing")));
        }
        if let Some(support) = keys.get("support") {
            setting.support = support.items().iter().map(Entry::relations).flatten_ok().try_collect()?;
            setting
                .changes
                .push(format!("with the support cut by {}", or(setting.support.iter().join(" and "), "nothing")));
        }
        for (key, entries) in [("scale", &mut setting.scale), ("price", &mut setting.price)] {
            if let Some(table) = keys.get(key) {
                *entries = table.table("x = \"2\"")?;
                setting.changes.push(format!("with the {key} {}", or(factors(entries), "removed")));
            }
        }
        let tables = [
            (Table::Domain, "domain", "x = \"[0, 1]\""),
            (Table::ForAll, "forall", "r = \"(0, 1]\""),
            (Table::Let, "let", "f = \"abs(x)\""),
            (Table::Exists, "exists", "C = [\"f\"]"),
        ];
        let mut inherited = self.declarations.iter().map(|(_, entry)| Some(entry.key)).collect_vec();
        for (table, key, example) in tables {
            for entry in keys.get(key).map_or(Ok(Vec::new()), |entry| entry.table(example))? {
                setting.changes.push(format!("with {}", declared(table, &entry)));
                match inherited.iter().position(|name| *name == Some(entry.key)) {
                    Some(place) => (inherited[place], setting.declarations[place]) = (None, (table, entry)),
                    None => setting.declarations.push((table, entry)),
                }
            }
        }
        for item in keys.items("drop") {
            item.relations()?.iter().try_for_each(|dropped| setting.drop(&item, &dropped.to_string()))?;
        }
        for item in keys.items("assume") {
            let added = item.relations()?;
            setting.changes.extend(added.iter().map(|hypothesis| format!("if {hypothesis}")));
            setting.hypotheses.extend(added);
        }
        if let Some(claim) = keys.get("claim") {
            let replaced = std::mem::replace(&mut setting.lines, lines(claim)?);
            setting.inherited_lines.extend(replaced.into_iter().map(|(_, relation)| relation));
        }
        Ok(setting)
    }

    fn drop(&mut self, item: &Entry, dropped: &str) -> Result<(), Fault> {
        let known = self.hypotheses.iter().map(ToString::to_string).collect_vec();
        let Some(place) = known.iter().position(|hypothesis| hypothesis == dropped) else {
            let fault = item.fault(format!("`{dropped}` is not a hypothesis, so it cannot be dropped"));
            return Err(fault.suggest(dropped, known.iter().map(String::as_str)));
        };
        self.hypotheses.remove(place);
        self.changes.push(format!("without {dropped}"));
        Ok(())
    }

    /// One relation with all that it rests on, in a sentence. Counterexample files keep it, so it is permanent.
    pub fn in_full(&self, relation: &Comparison) -> String {
        let of = |wanted: Table| {
            let entries = self.declarations.iter().filter(|(table, _)| *table == wanted);
            entries.map(|(table, entry)| declared(*table, entry)).join(", ")
        };
        let has_domain = self.declarations.iter().any(|(table, _)| *table == Table::Domain);
        let norms = self.norm.iter().flat_map(Entry::items).collect_vec();
        let clauses = [
            ("on", of(Table::Domain)),
            ("in the norm", listed(&norms, if has_domain { "l2" } else { "" })),
            ("with no move in", listed(&self.fixed, "")),
            ("cut by", self.support.iter().join(" and ")),
            ("with the scale", factors(&self.scale)),
            ("with the price", factors(&self.price)),
            ("for all", of(Table::ForAll)),
            ("where", of(Table::Let)),
            ("if", self.hypotheses.iter().join(" and ")),
        ];
        let clauses = clauses.iter().filter(|(_, items)| !items.is_empty());
        format!("{relation}{}", clauses.map(|(words, items)| format!("; {words} {items}")).join(""))
    }
}

fn listed(items: &[Entry], otherwise: &str) -> String {
    or(items.iter().filter_map(|item| item.prose("").ok()).join(", "), otherwise)
}

fn factors(entries: &[Entry]) -> String {
    entries.iter().map(|entry| format!("{} for {}", listed(&entry.items(), ""), entry.key)).join(", ")
}

fn or(words: String, otherwise: &str) -> String {
    if words.is_empty() { otherwise.to_owned() } else { words }
}

fn declared(table: Table, entry: &Entry) -> String {
    let (name, value) = (entry.key, listed(&entry.items(), "nothing"));
    match table {
        Table::Let => format!("{name} = {value}"),
        Table::Exists => format!("{name} depending on {value}"),
        _ if value.starts_with(char::is_alphabetic) => format!("{name} ({value})"),
        _ => format!("{name} in {value}"),
    }
}

fn lines(claim: &Entry) -> Result<Vec<(String, Comparison)>, Fault> {
    let mut lines = Vec::new();
    for (index, item) in claim.items().iter().enumerate() {
        let name = if claim.is_list() { format!("line {}", index + 1) } else { "claim".to_owned() };
        let chain = item.relations()?;
        let name = |link: usize| if chain.len() > 1 { format!("{name}, link {}", link + 1) } else { name.clone() };
        lines.extend(chain.iter().enumerate().map(|(link, relation)| (name(link), relation.clone())));
    }
    if lines.is_empty() { Err(claim.fault("`claim` is empty")) } else { Ok(lines) }
}
