//! A sum of terms in separate variables, on the slices that a sample can reach.

use std::collections::HashMap;
use std::rc::Rc;

use itertools::Itertools;

use super::groups::Group;
use super::term::Term;
use crate::bound::inner::prepare::Obstacle;
use crate::bound::region::slice::Slice;
use crate::number::{Extended, Ratio, Real};
use crate::problem::continuous::Domain;

/// A function on a slice, as a sum of terms that share no variable.
pub struct Separable {
    pub slice: Slice,
    /// In the order of their first variables.
    pub terms: Vec<Rc<Term>>,
}

impl Separable {
    /// The value at a point of the slice.
    pub fn at(&self, point: &[Ratio]) -> Real {
        let (mut exact, mut enclosed) = (Ratio::ZERO, Real::ZERO);
        for term in &self.terms {
            match &term.table {
                Some(table) => exact += &table.at(&point[term.variables[0]]),
                None => enclosed += &term.at(point),
            }
        }
        enclosed + exact
    }

    /// The rate of growth along a ray of the slice, as for a piecewise function; 0 if the ray moves several terms.
    pub fn rate(&self, start: &[Ratio], direction: &[Ratio], order: &Ratio) -> Extended {
        let moved = self.terms.iter().filter(|term| term.variables.iter().any(|&j| !direction[j].is_zero()));
        let rate = |term: &Rc<Term>| term.piecewise.rate(&term.own(start), &term.own(direction), order);
        moved.exactly_one().map_or(Extended::ZERO, rate)
    }

    /// How many terms are not tables, and so take a subdivision each.
    pub fn subdivided_terms(&self) -> usize {
        self.terms.iter().filter(|term| term.table.is_none() && !term.variables.is_empty()).count()
    }
}

/// One function's sums on the slices that a sample's atoms can reach. Slices share the terms on which they agree.
pub struct SeparableCache<'a> {
    groups: &'a [Group],
    domain: &'a Domain,
    fixed: &'a [usize],
    /// By group, and by the values of its held coordinates.
    terms: HashMap<(usize, Vec<Ratio>), Rc<Term>>,
    /// By the values of the fixed coordinates.
    sums: HashMap<Vec<Ratio>, Rc<Separable>>,
}

impl<'a> SeparableCache<'a> {
    pub fn new(groups: &'a [Group], domain: &'a Domain, fixed: &'a [usize]) -> SeparableCache<'a> {
        SeparableCache { groups, domain, fixed, terms: HashMap::new(), sums: HashMap::new() }
    }

    /// The function on the slice that a point of the domain can reach.
    pub fn around(&mut self, point: &[Ratio], work: &mut u64) -> Result<Rc<Separable>, Obstacle> {
        let values = |axes: &[usize]| axes.iter().map(|&axis| point[axis].clone()).collect_vec();
        if let Some(sum) = self.sums.get(&values(self.fixed)) {
            return Ok(sum.clone());
        }
        let slice = Slice::through(self.domain, point, self.fixed);
        let (axes, mut terms) = (slice.axes().collect_vec(), Vec::new());
        for (index, group) in self.groups.iter().enumerate() {
            let key = (index, values(&group.held));
            if !self.terms.contains_key(&key) {
                let variables = axes.iter().positions(|axis| group.moving.contains(axis)).collect();
                let own = Slice::along(self.domain, point, &group.moving);
                self.terms.insert(key.clone(), Rc::new(Term::new(&group.function, own, variables, work)?));
            }
            terms.push(self.terms[&key].clone());
        }
        Ok(self.sums.entry(values(self.fixed)).or_insert(Rc::new(Separable { slice, terms })).clone())
    }
}
