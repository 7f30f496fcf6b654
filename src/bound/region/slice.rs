//! The part of a domain on which some coordinates are held constant.

use itertools::Itertools;

use crate::bound::algebra::polynomial::Row;
use crate::expr::Expr;
use crate::number::{Interval, Ratio};
use crate::problem::Point;
use crate::problem::continuous::{Domain, Range};

/// The ends of a range, where they are finite.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Walls(pub Option<Ratio>, pub Option<Ratio>);

impl Walls {
    pub fn clamp(&self, value: Ratio) -> Ratio {
        let raised = self.0.iter().cloned().fold(value, Ratio::max);
        self.1.iter().cloned().fold(raised, Ratio::min)
    }

    /// An enclosure of the range, as seen from an origin.
    pub fn seen_from(&self, origin: &Ratio) -> Interval {
        let lower = self.0.as_ref().map_or(f64::NEG_INFINITY, |end| (end - origin).to_f64_bounds().0);
        Interval::new(lower, self.1.as_ref().map_or(f64::INFINITY, |end| (end - origin).to_f64_bounds().1))
    }

    fn inner_point(&self) -> Ratio {
        match self {
            Walls(Some(lower), Some(upper)) => (lower + upper) / 2,
            Walls(Some(lower), None) => lower + 1,
            Walls(None, Some(upper)) => upper - 1,
            Walls(None, None) => Ratio::ZERO,
        }
    }
}

/// A box with an interior, whose variables are the coordinates that are not held.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Slice {
    /// For each coordinate, the value at which it is held.
    held: Vec<Option<Ratio>>,
    /// For each variable, its range.
    pub walls: Vec<Walls>,
    /// The variables that take only some values in their range, with those values.
    labels: Vec<(usize, Vec<Ratio>)>,
}

impl Slice {
    fn holding(domain: &Domain, mut held: Vec<Option<Ratio>>) -> Slice {
        let (mut walls, mut labels) = (Vec::new(), Vec::new());
        for (value, range) in held.iter_mut().zip(&domain.ranges).filter(|(value, _)| value.is_none()) {
            match (range.lower().finite().cloned(), range.upper().finite().cloned()) {
                (Some(lower), Some(upper)) if lower == upper => *value = Some(lower),
                (lower, upper) => {
                    if let Range::Labels(values) = range {
                        labels.push((walls.len(), values.clone()));
                    }
                    walls.push(Walls(lower, upper));
                }
            }
        }
        Slice { held, walls, labels }
    }

    /// All that a point can reach without changing a fixed coordinate.
    pub fn through(domain: &Domain, point: &[Ratio], fixed: &[usize]) -> Slice {
        let held = point.iter().enumerate().map(|(axis, value)| fixed.contains(&axis).then(|| value.clone()));
        Slice::holding(domain, held.collect())
    }

    /// All that a point can reach by changing only some coordinates.
    pub fn along(domain: &Domain, point: &[Ratio], moving: &[usize]) -> Slice {
        let held = point.iter().enumerate().map(|(axis, value)| (!moving.contains(&axis)).then(|| value.clone()));
        Slice::holding(domain, held.collect())
    }

    /// One slice for each combination of labels.
    pub fn all(domain: &Domain) -> Vec<Slice> {
        let choices = domain.ranges.iter().map(|range| match range {
            Range::Labels(labels) => labels.iter().cloned().map(Some).collect(),
            Range::Interval { .. } => vec![None],
        });
        choices.multi_cartesian_product().map(|held| Slice::holding(domain, held)).collect()
    }

    /// Each way to give the labelled variables their values.
    pub fn labelings(&self) -> impl Iterator<Item = Vec<(usize, Ratio)>> {
        self.labels
            .iter()
            .map(|(variable, labels)| labels.iter().map(|label| (*variable, label.clone())))
            .multi_cartesian_product()
    }

    /// The part of the slice on which the labelled variables are held at their values.
    pub fn labelled(&self, labeling: &[(usize, Ratio)]) -> Slice {
        let (mut held, mut walls, axes) = (self.held.clone(), self.walls.clone(), self.axes().collect_vec());
        for (variable, label) in labeling.iter().rev() {
            held[axes[*variable]] = Some(label.clone());
            walls.remove(*variable);
        }
        Slice { held, walls, labels: Vec::new() }
    }

    /// The same variables, with walls that meet at a point's value in some coordinates.
    ///
    /// It has no interior, so a function is not split on it.
    pub fn pinned(&self, point: &[Ratio], fixed: &[usize]) -> Slice {
        let mut slice = self.clone();
        for (walls, axis) in slice.walls.iter_mut().zip(self.axes()).filter(|(_, axis)| fixed.contains(axis)) {
            *walls = Walls(Some(point[axis].clone()), Some(point[axis].clone()));
        }
        slice
    }

    /// The slice with more coordinates, each between −1 and 1.
    pub fn widened(&self, more: usize) -> Slice {
        let mut slice = self.clone();
        slice.held.resize(self.held.len() + more, None);
        slice.walls.resize(self.dimension() + more, Walls(Some(-Ratio::ONE), Some(Ratio::ONE)));
        slice
    }

    /// The number of variables.
    pub fn dimension(&self) -> usize {
        self.walls.len()
    }

    pub fn has_labels(&self) -> bool {
        !self.labels.is_empty()
    }

    pub fn is_bounded(&self) -> bool {
        self.walls.iter().all(|walls| walls.0.is_some() && walls.1.is_some())
    }

    /// The coordinate that each variable stands for.
    pub fn axes(&self) -> impl Iterator<Item = usize> {
        self.held.iter().positions(Option::is_none)
    }

    fn fill<T>(&self, mut held: impl FnMut(&Ratio) -> T, variables: impl IntoIterator<Item = T>) -> Vec<T> {
        let mut variables = variables.into_iter();
        self.held.iter().filter_map(|value| value.as_ref().map(&mut held).or_else(|| variables.next())).collect()
    }

    /// A function of the coordinates as a function of the variables.
    pub fn restrict(&self, function: &Expr) -> Expr {
        if self.dimension() == self.held.len() {
            return function.clone();
        }
        function.substitute(&self.fill(|value| Expr::from(value), (0..).map(Expr::coordinate)))
    }

    /// The point that has these variables.
    pub fn embed(&self, variables: Vec<Ratio>) -> Point {
        self.fill(Ratio::clone, variables)
    }

    /// The direction in which the variables change by these amounts.
    pub fn embed_direction(&self, changes: Vec<Ratio>) -> Point {
        self.fill(|_| Ratio::ZERO, changes)
    }

    /// The variables of a point, if it is in the slice.
    pub fn locate(&self, point: &[Ratio]) -> Option<Vec<Ratio>> {
        let variables = self.axes().map(|axis| point.get(axis).cloned()).collect::<Option<Vec<_>>>()?;
        (self.embed(self.clamp(variables.clone())) == point).then_some(variables)
    }

    /// The variables of a direction, if the slice has no end that way.
    pub fn locate_direction(&self, direction: &[Ratio]) -> Option<Vec<Ratio>> {
        let changes = self.axes().map(|axis| direction.get(axis).cloned()).collect::<Option<Vec<_>>>()?;
        (self.embed_direction(self.recede(changes.clone())) == direction).then_some(changes)
    }

    /// The nearest point of the slice.
    pub fn clamp(&self, variables: Vec<Ratio>) -> Vec<Ratio> {
        let mut nearest = variables.into_iter().zip(&self.walls).map(|(value, walls)| walls.clamp(value)).collect_vec();
        for (variable, labels) in &self.labels {
            let label = labels.iter().min_by_key(|&label| (label - &nearest[*variable]).abs());
            nearest[*variable] = label.cloned().unwrap_or_default();
        }
        nearest
    }

    /// A direction without its components that run into a wall.
    pub fn recede(&self, changes: Vec<Ratio>) -> Vec<Ratio> {
        let open =
            |change: &Ratio, walls: &Walls| if change.is_negative() { walls.0.is_none() } else { walls.1.is_none() };
        changes
            .into_iter()
            .zip(&self.walls)
            .map(|(by, walls)| if open(&by, walls) { by } else { Ratio::ZERO })
            .collect()
    }

    /// A point off the walls.
    pub fn inner_point(&self) -> Vec<Ratio> {
        self.walls.iter().map(Walls::inner_point).collect()
    }

    /// An enclosure of each variable's range.
    pub fn ranges(&self) -> Vec<Interval> {
        self.walls.iter().map(|walls| walls.seen_from(&Ratio::ZERO)).collect()
    }

    /// The walls as functions of the offset from an origin, nonnegative on the slice.
    pub fn rows_from(&self, origin: &[Ratio]) -> Vec<Row> {
        let mut rows = Vec::new();
        for (variable, Walls(lower, upper)) in self.walls.iter().enumerate() {
            for (end, sign) in [(lower, 1), (upper, -1)].into_iter().filter_map(|(end, s)| Some((end.as_ref()?, s))) {
                let mut row = vec![Ratio::ZERO; self.dimension() + 1];
                (row[0], row[variable + 1]) = ((&origin[variable] - end) * sign, sign.into());
                rows.push(row);
            }
        }
        rows
    }
}
