//! An instance of a claim: a tree of named rationals, and what each leaf may range over.

use std::fmt;

use itertools::Itertools;
use serde_json::Value;

use crate::number::{Range, Ratio};

/// One step into the tree.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Key {
    Name(String),
    Index(usize),
}

/// The place of a variable in the tree.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Path(pub Vec<Key>);

impl Path {
    pub fn find<'a>(&self, tree: &'a Value) -> Option<&'a Value> {
        self.0.iter().try_fold(tree, |node, key| match key {
            Key::Name(name) => node.get(name),
            Key::Index(index) => node.get(index),
        })
    }

    /// The node at this place, which is created if its name is new. Its lists must exist.
    pub fn reach<'a>(&self, tree: &'a mut Value) -> &'a mut Value {
        self.0.iter().fold(tree, |node, key| match key {
            Key::Name(name) => &mut node[name],
            Key::Index(index) => &mut node[index],
        })
    }

    /// The names alone, which the items of a list share.
    pub fn family(&self) -> String {
        let names = self.0.iter().filter_map(|key| match key {
            Key::Name(name) => Some(name),
            Key::Index(_) => None,
        });
        names.format(".").to_string()
    }
}

/// A variable's value, and the values that it may take.
#[derive(Clone, Debug)]
pub(crate) enum Variable {
    Number { value: Ratio, range: Range, hints: Vec<Ratio> },
    Integer { value: usize, least: usize, most: usize },
    Choice { value: usize, labels: Vec<String> },
    List { length: usize, least: usize, most: usize },
}

/// A variable at its place.
#[derive(Clone, Debug)]
pub(crate) struct Slot {
    pub path: Path,
    pub variable: Variable,
}

/// The variables that one evaluation of a claim read.
#[derive(Clone, Debug)]
pub(crate) struct Instance {
    pub tree: Value,
    pub slots: Vec<Slot>,
}

impl Instance {
    /// The tree after a change at one variable.
    pub fn edited(&self, slot: &Slot, edit: impl FnOnce(&mut Value)) -> Value {
        let mut tree = self.tree.clone();
        edit(slot.path.reach(&mut tree));
        tree
    }

    /// The tree with one leaf replaced.
    pub fn with(&self, slot: &Slot, leaf: impl ToString) -> Value {
        self.edited(slot, |node| *node = leaf.to_string().into())
    }
}

/// The number of leaves of a tree.
pub(crate) fn leaves(tree: &Value) -> usize {
    match tree {
        Value::Array(items) => items.iter().map(leaves).sum(),
        Value::Object(fields) => fields.values().map(leaves).sum(),
        Value::Null => 0,
        _ => 1,
    }
}

/// Shows an instance's tree on one line, as in `radius = 2, P = [(x = 0, weight = 1)]`.
pub struct Inline<'a>(pub &'a Value);

impl fmt::Display for Inline<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let nested =
            |node: &Value| if node.is_object() { format!("({})", Inline(node)) } else { Inline(node).to_string() };
        match self.0 {
            Value::Object(fields) => {
                fields.iter().map(|(name, node)| format!("{name} = {}", nested(node))).format(", ").fmt(f)
            }
            Value::Array(items) => write!(f, "[{}]", items.iter().map(nested).format(", ")),
            Value::String(text) => f.write_str(text),
            other => other.fmt(f),
        }
    }
}
