//! Vectors: their entries, inner products and norms, and extrema over them.

use itertools::Itertools;

use super::assertion::{Symbol, is_continuum};
use super::curvature::Curvature;
use super::evaluate::{Evaluated, Evaluator, undefined, unknown};
use super::ranges::{Ends, MAX_MEMBERS};
use super::space::MAX_AXES;
use super::terms::Binder;
use super::value::{Bound, Value};
use crate::checks::Stop;
use crate::expr::syntax::{Form, Phrase, Syntax};
use crate::expr::{Expr, Scope};
use crate::number::{Range, Ratio, Real};

/// The most free entries of a vector over which a convex term with a solver in it is minimized.
const MAX_NESTED: usize = 3;

/// The point of the simplex in which each entry takes its share of what those before it have left.
fn in_simplex(shares: Vec<Expr>) -> Bound {
    let (mut entries, mut left) = (Vec::new(), Expr::from(1));
    for share in shares {
        entries.push(&left * &share);
        left = left * (1 - share);
    }
    entries.push(left);
    Bound::Vector(entries)
}

impl Evaluator<'_, '_> {
    /// The entries of a term that is a vector.
    fn vector(&mut self, syntax: &Syntax) -> Evaluated<Vec<Expr>> {
        self.step()?;
        let entries = match (&syntax.form, self.assertion.symbol_of(syntax)) {
            (Form::Negation(inner), _) => self.vector(inner)?.into_iter().map(|entry| -entry).collect_vec(),
            (Form::Operation(operator, pair), _) => match pair.each_ref().map(|part| self.assertion.is_vector(part)) {
                [true, true] => self.paired(&pair[0], &pair[1])?.map(|(a, b)| operator.apply(a, b)).collect(),
                // A number is a factor, or else the divisor.
                [is_first, _] => {
                    let number = self.lower(&pair[usize::from(is_first)])?;
                    let vector = self.vector(&pair[usize::from(!is_first)])?;
                    vector.into_iter().map(|entry| operator.apply(entry, number.clone())).collect()
                }
            },
            (_, Some(symbol)) => self.named_vector(symbol)?,
            _ => return Err(Stop::broken(format!("`{syntax}` is not a vector")).into()),
        };
        self.charge(entries.len() as u64);
        if entries.iter().all(Expr::is_within_limits) { Ok(entries) } else { Err(Stop::too_large().into()) }
    }

    fn named_vector(&mut self, symbol: Symbol) -> Evaluated<Vec<Expr>> {
        let assertion = self.assertion;
        match symbol {
            Symbol::Coordinate(entry) => Ok(self.space.entries[entry].clone().map(Expr::coordinate).collect()),
            Symbol::Definition(index) => self.vector(&assertion.definitions[index].term),
            Symbol::Bound(index) if let Bound::Vector(entries) = self.bound(index)? => Ok(entries),
            _ if let Some(Value::Vector(entries)) = self.variable(symbol) => {
                Ok(entries.iter().map(Expr::from).collect())
            }
            _ => Err(Stop::broken("a vector has no value").into()),
        }
    }

    fn paired(&mut self, first: &Syntax, second: &Syntax) -> Evaluated<impl Iterator<Item = (Expr, Expr)> + use<>> {
        match (self.vector(first)?, self.vector(second)?) {
            (first, second) if first.len() == second.len() => Ok(first.into_iter().zip(second)),
            _ => Err(undefined("two vectors have different lengths")),
        }
    }

    /// `v[i]`, counted from 1.
    pub fn entry(&mut self, vector: Symbol, index: &Syntax) -> Evaluated<Expr> {
        let index = self.count(index)?;
        self.named_vector(vector)?
            .into_iter()
            .nth(index - 1)
            .ok_or_else(|| undefined("an index is past the last entry"))
    }

    /// The coordinates of a point, from a term for each entry of the domain.
    pub fn coordinates(&mut self, terms: &[Syntax]) -> Evaluated<Vec<Expr>> {
        let mut coordinates = Vec::new();
        for (place, term) in terms.iter().enumerate() {
            coordinates.extend(if self.assertion.is_vector(term) {
                self.vector(term)?
            } else {
                vec![self.lower(term)?]
            });
            if self.space.entries.get(place).is_none_or(|axes| axes.end != coordinates.len()) {
                return Err(undefined("a vector has another length than the domain's"));
            }
        }
        Ok(coordinates)
    }

    /// `dot`, `norm` or `dualnorm`.
    pub fn of_vectors(&mut self, binder: Binder, arguments: &[Syntax]) -> Evaluated<Expr> {
        if binder == Binder::Dot {
            return Ok(self.paired(&arguments[0], &arguments[1])?.map(|(a, b)| a * b).sum());
        }
        let (entries, norm) = (self.vector(&arguments[0])?, self.space.norm);
        let Some(order) = arguments.get(1) else {
            let is_dual = binder == Binder::DualNorm;
            let scaled = entries.iter().zip(self.scales(entries.len())?);
            let scaled = scaled.map(|(entry, scale)| entry * if is_dual { 1 / scale } else { scale }).collect_vec();
            return Ok(Expr::norm(&scaled, if is_dual { norm.dual() } else { norm }.order().map(Expr::from)));
        };
        let order = self.lower(order)?;
        match self.defined(&order)? {
            value if Real::ONE.is_at_most(&value) => Ok(Expr::norm(&entries, (!value.is_infinite()).then_some(order))),
            _ => Err(undefined("the order of a norm is below 1")),
        }
    }

    /// The factors by which the entries of a vector count in the file's norm: those of the coordinates that move.
    fn scales(&self, length: usize) -> Evaluated<Vec<Ratio>> {
        let metric = &self.space.extras.metric;
        match self.space.moving().map(|axis| metric.scale(axis)).collect_vec() {
            _ if metric.scales.is_empty() => Ok(vec![Ratio::ONE; length]),
            scales if scales.len() == length => Ok(scales),
            _ => {
                Err(undefined("under `scale`, a vector in the file's norm has an entry for each coordinate that moves"))
            }
        }
    }

    /// Finitely many vectors of a binder's range among which its extremum lies: all of them if it is finite, and its
    /// vertices if the term is convex under `sup`, or concave under `inf`.
    pub fn deciding_vectors(&mut self, call: &Syntax, is_supremum: bool) -> Evaluated<Option<Vec<Vec<Expr>>>> {
        let (index, range) = self.bound_by(call)?;
        let (length, entries) = self.shape(range)?;
        if is_continuum(range) && !self.curvature(&call.children()[1], index, range).times(is_supremum).is_convex() {
            return Ok(None);
        }
        let options = match entries {
            None => {
                let vertex = |own| (0..length).map(|index| Expr::from(i64::from(index == own))).collect();
                return Ok(Some((0..length).map(vertex).collect()));
            }
            Some(interval @ Syntax { form: Form::Phrase(Phrase::Interval(closed), _), .. }) => {
                let Ends { inner, outer } = self.ends(interval)?;
                let is_box = *closed == [true; 2] && inner == outer && !inner.is_empty();
                let Some(ends) = inner.lower().finite().zip(inner.upper().finite()).filter(|_| is_box) else {
                    return Ok(None);
                };
                vec![ends.0.into(), ends.1.into()]
            }
            Some(set) => self.members(set)?,
        };
        if (options.len() as f64).powi(length as i32) > MAX_MEMBERS as f64 {
            return Err(Stop::too_large().into());
        }
        Ok(Some(std::iter::repeat_n(options, length).multi_cartesian_product().collect()))
    }

    /// The length of the vectors in a range, and the range of each entry; none for a simplex.
    fn shape<'s>(&mut self, range: &'s Syntax) -> Evaluated<(usize, Option<&'s Syntax>)> {
        let (length, entries) = range.children().split_last().ok_or_else(|| Stop::broken("a range has no length"))?;
        Some((self.count(length)?, entries.first()))
            .filter(|(length, _)| *length <= MAX_AXES)
            .ok_or_else(|| Stop::too_large().into())
    }

    /// `inf` or `sup` over a box or a simplex.
    pub fn extremum_over_vectors(&mut self, call: &Syntax, is_supremum: bool) -> Evaluated<Expr> {
        let (index, range) = self.bound_by(call)?;
        let sign = if is_supremum { -1 } else { 1 };
        let value = match self.shape(range)? {
            (1, None) => {
                let only = [Range::closed(Ratio::ONE, Ratio::ONE)];
                self.of_formula(call, sign, &only, Bound::Vector)?
            }
            (length, None) => {
                self.of_formula(call, sign, &vec![Range::closed(Ratio::ZERO, Ratio::ONE); length - 1], in_simplex)?
            }
            (length, Some(interval)) => match self.ends(interval)? {
                Ends { outer, .. } if outer.is_empty() => Some(Real::INFINITY),
                Ends { inner, outer } if inner == outer => {
                    self.of_formula(call, sign, &vec![inner; length], Bound::Vector)?
                }
                _ => None,
            },
        };
        let (length, entries) = self.shape(range)?;
        let is_small = length <= MAX_NESTED + usize::from(entries.is_none());
        let value = match value {
            Some(value) => value,
            None if self.oracle.is_none() => unknown(),
            None if is_small && self.curvature(&call.children()[1], index, range).times(sign > 0).is_convex() => {
                self.entry_by_entry(call, sign, &[])?
            }
            None => {
                return Err(self.out_of_reach(format!(
                    "over vectors the term must be a formula on a box with rational ends, be extreme at a vertex, or be \
                     convex under `inf` or concave under `sup` with at most {MAX_NESTED} free entries. Try a variable under \
                     [forall] in place of the binder"
                )));
            }
        };
        self.term(value * sign)
    }

    /// The infimum of `sign` times a binder's term, which is convex, over the vectors that begin with some entries.
    ///
    /// That infimum is convex in those entries, so each entry in turn is a search along a line.
    fn entry_by_entry(&mut self, call: &Syntax, sign: i64, first: &[Ratio]) -> Evaluated<Real> {
        let (index, range) = self.bound_by(call)?;
        let (length, entries) = self.shape(range)?;
        let (left, so_far) = (1 - first.iter().sum::<Ratio>(), Bound::Vector(first.iter().map(Expr::from).collect()));
        let ends = match entries {
            _ if first.len() == length => {
                return Ok(self.with_bound(index, so_far, |evaluator| evaluator.number(&call.children()[1]))? * sign);
            }
            None if first.len() + 1 == length => return self.entry_by_entry(call, sign, &[first, &[left]].concat()),
            None => Ends { inner: Range::closed(Ratio::ZERO, left.clone()), outer: Range::closed(Ratio::ZERO, left) },
            Some(interval) => self.ends(interval)?,
        };
        if ends.inner.is_empty() {
            return Err(self.out_of_reach("its range may be empty. Try rational ends"));
        }
        // The entries so far tell this line's certificate from the others.
        self.with_bound(index, so_far, |evaluator| {
            evaluator.infimum(call, ends, Curvature::Convex, &|evaluator, entry| {
                let entry = entry.as_constant().ok_or_else(|| Stop::broken("a convex term is taken at points only"))?;
                evaluator.entry_by_entry(call, sign, &[first, std::slice::from_ref(entry)].concat())
            })
        })
    }
}
