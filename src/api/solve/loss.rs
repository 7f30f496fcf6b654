//! The terms of `--loss` and `--domain`. Their names are those of columns and vectors, in any letter case.

use itertools::Itertools;

use super::vectors::Vectors;
use crate::api::error::Error;
use crate::expr::syntax::{Comparison, Form, Operator, Phrase, Syntax};
use crate::expr::{Builtin, Expr, Fault, Scope};
use crate::number::Ratio;
use crate::problem::Norm;
use crate::problem::general::{Event, Metric};
use crate::table::position;

/// The calls that a loss has beside the built-in functions, with their parameters.
const CALLS: [(&str, &str); 4] = [("indicator", "EVENT"), ("dot", "a, b"), ("norm", "v, p"), ("dualnorm", "v")];

/// A vector-valued term.
struct Vector {
    entries: Vec<Expr>,
    /// The scale of each entry; none if it adds up columns of different scales.
    scales: Option<Vec<Ratio>>,
}

/// Reads terms as functions of some coordinates, which the indicators of their events follow.
pub struct Reader<'a> {
    coordinates: &'a [String],
    vectors: &'a Vectors,
    norm: Norm,
    metric: &'a Metric,
    pub events: Vec<Event>,
    /// The coordinates that the terms mention.
    pub mentioned: Vec<String>,
}

impl<'a> Reader<'a> {
    pub fn new(coordinates: &'a [String], vectors: &'a Vectors, norm: Norm, metric: &'a Metric) -> Reader<'a> {
        Reader { coordinates, vectors, norm, metric, events: Vec::new(), mentioned: Vec::new() }
    }

    pub fn loss(&mut self, text: &str) -> Result<Expr, Error> {
        let loss = Syntax::parse(text).and_then(|syntax| self.lower(&syntax));
        loss.map_err(|fault| Error::new(fault.within(text)).within("--loss"))
    }

    /// The terms that are at most 0 where a chain of inequalities holds, which some flag gives.
    pub fn cuts(&mut self, text: &str, flag: &str) -> Result<Vec<Expr>, Error> {
        let mut read = || {
            let mut cuts = Vec::new();
            for relation in Comparison::parse(text)? {
                let excess = self.side(&relation.left)? - self.side(&relation.right)?;
                cuts.extend(relation.cut_signs()?.iter().map(|sign| *sign * &excess));
            }
            Ok(cuts)
        };
        read().map_err(|fault: Fault| Error::new(fault.within(text)).within(flag))
    }

    /// `pi` and `inf` keep their meaning beside the columns `PI` or `INF`.
    fn axis(&self, name: &str) -> Option<usize> {
        if Syntax::names_pi(name) || Syntax::names_infinity(name) {
            self.coordinates.iter().position(|column| column == name)
        } else {
            position(self.coordinates, name)
        }
    }

    fn coordinate(&mut self, axis: usize) -> Expr {
        if !self.mentioned.contains(&self.coordinates[axis]) {
            self.mentioned.push(self.coordinates[axis].clone());
        }
        Expr::coordinate(axis)
    }

    /// A side of a relation.
    fn side(&mut self, syntax: &Syntax) -> Result<Expr, Fault> {
        let side = Some(self.lower(syntax)?).filter(|side| side.dimension() <= self.coordinates.len());
        side.ok_or_else(|| {
            Fault::new(&syntax.span, "an indicator cannot stand in a relation").hint("join events with and, or and not")
        })
    }

    fn event(&mut self, syntax: &Syntax) -> Result<Event, Fault> {
        let no_event = || Fault::new(&syntax.span, "an event belongs here").hint("as in indicator(x >= 1 and y < 0)");
        let Form::Phrase(phrase, parts) = &syntax.form else { return Err(no_event()) };
        Ok(match (phrase, &parts[..]) {
            (Phrase::Not, [inner]) => !self.event(inner)?,
            (Phrase::Unequal, [left, right]) => !Event::equal(self.side(left)?, self.side(right)?),
            (Phrase::Compare(sign), [left, right]) => Event::compare(self.side(left)?, *sign, self.side(right)?),
            (Phrase::And | Phrase::Or, _) => {
                // A chain nests to the left, and is stored flat.
                let (mut first, mut others) = (syntax, Vec::new());
                while let Form::Phrase(inner, pair) = &first.form
                    && inner == phrase
                {
                    others.push(&pair[1]);
                    first = &pair[0];
                }
                let parts =
                    [first].into_iter().chain(others.into_iter().rev()).map(|part| self.event(part)).try_collect()?;
                if *phrase == Phrase::And { Event::All(parts) } else { Event::Any(parts) }
            }
            _ => return Err(no_event()),
        })
    }

    fn indicator(&mut self, syntax: &Syntax) -> Result<Expr, Fault> {
        let event = self.event(syntax)?;
        let place = self.events.iter().position(|known| *known == event).unwrap_or(self.events.len());
        self.events.extend((place == self.events.len()).then_some(event));
        Ok(Expr::coordinate(self.coordinates.len() + place))
    }

    fn is_vector(&self, syntax: &Syntax) -> bool {
        match &syntax.form {
            Form::Name(name) => self.vectors.get(name).is_some(),
            Form::Negation(_) | Form::Operation(..) => syntax.children().iter().any(|part| self.is_vector(part)),
            _ => false,
        }
    }

    /// The coordinate of a vector's column.
    fn entry(&self, column: &str, syntax: &Syntax) -> Result<usize, Fault> {
        position(self.coordinates, column)
            .ok_or_else(|| Fault::new(&syntax.span, format!("`{column}` is no coordinate")))
    }

    fn vector(&mut self, syntax: &Syntax) -> Result<Vector, Fault> {
        let mapped = |vector: Vector, map: &dyn Fn(&Expr) -> Expr| Vector {
            entries: vector.entries.iter().map(map).collect(),
            ..vector
        };
        match &syntax.form {
            Form::Name(name) if let Some(columns) = self.vectors.get(name) => {
                let axes: Vec<usize> = columns.iter().map(|column| self.entry(column, syntax)).try_collect()?;
                let scales = axes.iter().map(|&axis| self.metric.scale(axis)).collect();
                Ok(Vector {
                    entries: axes.into_iter().map(|axis| self.coordinate(axis)).collect(),
                    scales: Some(scales),
                })
            }
            Form::Negation(inner) => Ok(mapped(self.vector(inner)?, &|entry| -entry)),
            Form::Operation(operator @ (Operator::Plus | Operator::Minus), pair) => {
                let [left, right] = self.pair(pair, syntax)?;
                let entries = left.entries.into_iter().zip(right.entries).map(|(a, b)| operator.apply(a, b)).collect();
                Ok(Vector { entries, scales: left.scales.filter(|scales| right.scales.as_ref() == Some(scales)) })
            }
            Form::Operation(operator @ (Operator::Times | Operator::Over), pair) => {
                let is_first = *operator == Operator::Over || self.is_vector(&pair[0]);
                let (vector, factor) =
                    (self.vector(&pair[usize::from(!is_first)])?, self.lower(&pair[usize::from(is_first)])?);
                Ok(mapped(vector, &|entry| operator.apply(entry.clone(), factor.clone())))
            }
            _ => Err(Fault::new(&syntax.span, "a vector belongs here")
                .hint("name one with --vector x=a,b,c; vectors can be added, and multiplied by numbers")),
        }
    }

    /// Two vectors of one length.
    fn pair(&mut self, [left, right]: &[Syntax; 2], whole: &Syntax) -> Result<[Vector; 2], Fault> {
        let pair = [self.vector(left)?, self.vector(right)?];
        match pair.each_ref().map(|vector| vector.entries.len()) {
            [left, right] if left == right => Ok(pair),
            [left, right] => Err(Fault::new(&whole.span, format!("these vectors have {left} and {right} entries"))),
        }
    }

    /// The ground norm of a vector, scales included, or its dual.
    fn ground_norm(&mut self, syntax: &Syntax, is_dual: bool) -> Result<Expr, Fault> {
        let Vector { entries, scales } = self.vector(syntax)?;
        let scales = scales.ok_or_else(|| {
            Fault::new(&syntax.span, "this adds up columns of different scales").hint("norm(v, p) has no scales")
        })?;
        let scaled = entries.iter().zip(scales).map(|(entry, scale)| entry * if is_dual { 1 / scale } else { scale });
        let norm = if is_dual { self.norm.dual() } else { self.norm };
        Ok(Expr::norm(&scaled.collect_vec(), norm.order().map(Expr::from)))
    }

    /// The p of a norm; none for ∞.
    fn exponent(&mut self, syntax: &Syntax) -> Result<Option<Ratio>, Fault> {
        if matches!(&syntax.form, Form::Name(name) if Syntax::names_infinity(name) && !self.declares(name)) {
            return Ok(None);
        }
        let exponent = self.lower(syntax)?.as_constant().filter(|&exponent| *exponent >= 1).cloned();
        exponent.map(Some).ok_or_else(|| Fault::new(&syntax.span, "the p of a norm is a number of at least 1, or inf"))
    }

    fn indexed(&mut self, columns: &[String], call: &Syntax) -> Result<Expr, Fault> {
        let index =
            if let [index] = call.children() { self.lower(index)?.as_constant().and_then(Ratio::to_i64) } else { None };
        let column = index.and_then(|index| columns.get(usize::try_from(index).ok()?.checked_sub(1)?));
        let cause = || Fault::new(&call.span, format!("the index must be a whole number from 1 to {}", columns.len()));
        Ok(self.coordinate(self.entry(column.ok_or_else(cause)?, call)?))
    }
}

impl Scope for Reader<'_> {
    type Error = Fault;

    fn declares(&self, name: &str) -> bool {
        self.axis(name).is_some() || self.vectors.get(name).is_some()
    }

    fn name(&mut self, name: &str, syntax: &Syntax) -> Result<Expr, Fault> {
        match self.axis(name) {
            Some(axis) => Ok(self.coordinate(axis)),
            None if self.declares(name) => {
                Err(Fault::new(&syntax.span, format!("`{name}` is a vector, but a number belongs here"))
                    .hint(format!("write {name}[1], dot({name}, {name}) or norm({name})")))
            }
            None if Syntax::names_infinity(name) => Err(Fault::infinite(syntax)),
            None => {
                let known = self.coordinates.iter().chain(&self.vectors.names).map(String::as_str);
                Err(Fault::unknown_name(syntax, name, known))
            }
        }
    }

    fn call(&mut self, name: &str, call: &Syntax) -> Result<Expr, Fault> {
        if let Some(columns) = self.vectors.get(name) {
            return self.indexed(columns, call);
        }
        // A column of a call's name hides it, unless the argument can only be meant for the call.
        let is_meant =
            !self.declares(name) || call.children().iter().any(|part| part.is_phrase() || self.is_vector(part));
        let Some(&(known, parameters)) = CALLS.iter().find(|(known, _)| is_meant && known.eq_ignore_ascii_case(name))
        else {
            let known = Builtin::names().chain(CALLS.map(|(known, _)| known));
            return Err(Fault::unknown_function(call, name, self.declares(name), known));
        };
        match (known, call.children()) {
            ("indicator", [event]) => self.indicator(event),
            ("dot", arguments) if let Some(pair) = arguments.as_array() => {
                let [left, right] = self.pair(pair, call)?;
                let products = left.entries.into_iter().zip(right.entries).map(|(a, b)| a * b);
                Ok(products.tree_reduce(|a, b| a + b).unwrap_or_else(|| 0.into()))
            }
            ("norm" | "dualnorm", [vector]) => self.ground_norm(vector, known == "dualnorm"),
            ("norm", [vector, exponent]) => {
                Ok(Expr::norm(&self.vector(vector)?.entries, self.exponent(exponent)?.map(Expr::from)))
            }
            _ => Err(Fault::arguments(call, known, parameters)),
        }
    }
}
