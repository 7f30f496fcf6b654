//! Writes a function as a sum of terms that share no moving coordinate.

use std::collections::BTreeSet;

use itertools::Itertools;

use crate::expr::{Binary, Expr, MAX_SIZE, Node, Unary};

/// The sum of the terms that are linked through their moving coordinates.
pub struct Group {
    pub function: Expr,
    /// The moving coordinates that occur in it, in ascending order.
    pub moving: Vec<usize>,
    /// The other coordinates that occur in it.
    pub held: Vec<usize>,
}

/// Groups whose sum is the function, and which are all defined exactly where it is; none unless two of them move.
///
/// `moves` tells for each coordinate whether it can change.
pub fn separate(function: &Expr, moves: &[bool]) -> Option<Vec<Group>> {
    let mut linked: Vec<(BTreeSet<usize>, Vec<Expr>)> = Vec::new();
    for term in terms(function, moves)? {
        let mut moving: BTreeSet<usize> = coordinates(&term).into_iter().filter(|&axis| moves[axis]).collect();
        let mut members = vec![term];
        let own = moving.clone();
        for (axes, others) in linked.extract_if(.., |(axes, _)| *axes == own || !axes.is_disjoint(&own)) {
            moving.extend(axes);
            members.splice(..0, others);
        }
        linked.push((moving, members));
    }
    linked.sort_by_key(|(moving, _)| moving.first().copied());
    let group = |(moving, members): (BTreeSet<usize>, Vec<Expr>)| {
        let function = members.into_iter().tree_reduce(|sum, term| sum + term)?;
        let held = coordinates(&function).into_iter().filter(|&axis| !moves[axis]).collect();
        Some(Group { function, moving: moving.into_iter().collect(), held })
    };
    let groups: Vec<Group> = linked.into_iter().map(group).collect::<Option<_>>()?;
    (groups.iter().filter(|group| !group.moving.is_empty()).count() > 1).then_some(groups)
}

/// The summands, with each factor that does not move multiplied in; none if that makes them too large.
fn terms(expr: &Expr, moves: &[bool]) -> Option<Vec<Expr>> {
    let mapped = |inner: &Expr, outer: &dyn Fn(&Expr) -> Expr| {
        let terms = terms(inner, moves)?.iter().map(outer).collect_vec();
        (terms.iter().map(Expr::size).sum::<usize>() <= 2 * MAX_SIZE).then_some(terms)
    };
    match expr.node() {
        Node::Unary(Unary::Neg, inner) => mapped(inner, &|term| -term),
        Node::Binary(op @ (Binary::Add | Binary::Sub), left, right) => {
            let mut sum = terms(left, moves)?;
            sum.extend(mapped(right, &|term| if *op == Binary::Sub { -term } else { term.clone() })?);
            Some(sum)
        }
        Node::Binary(Binary::Mul, left, right) if is_still(left, moves) => mapped(right, &|term| left * term),
        Node::Binary(op @ (Binary::Mul | Binary::Div), left, right) if is_still(right, moves) => {
            mapped(left, &|term| Expr::binary(*op, term, right))
        }
        _ => Some(vec![expr.clone()]),
    }
}

fn is_still(expr: &Expr, moves: &[bool]) -> bool {
    match expr.node() {
        Node::Coordinate(axis) => !moves[*axis],
        node => expr.dimension() == 0 || node.children().all(|child| is_still(child, moves)),
    }
}

fn coordinates(expr: &Expr) -> BTreeSet<usize> {
    let (mut pending, mut found) = (vec![expr], BTreeSet::new());
    while let Some(next) = pending.pop() {
        match next.node() {
            Node::Coordinate(axis) => _ = found.insert(*axis),
            node => pending.extend(node.children()),
        }
    }
    found
}
