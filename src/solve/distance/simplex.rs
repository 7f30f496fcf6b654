//! The network simplex on a transportation problem, over floats or whole numbers.
//!
//! A basis is a spanning tree of the sources and sinks. It is kept *strongly feasible* (an arc
//! without flow always points toward the root), which rules out cycling on the degenerate
//! problems that equal weights produce. The arcs on offer are any subset of all pairs, so a
//! caller can add more and resume. The first tree is already feasible: no artificial cost appears.

use std::collections::VecDeque;
use std::ops::{AddAssign, SubAssign};

const UNATTACHED: u32 = u32::MAX;

/// A mass or a cost. The default value is zero.
pub trait Amount: Clone + Default + PartialOrd + for<'a> AddAssign<&'a Self> + for<'a> SubAssign<&'a Self> {}

impl<T> Amount for T where T: Clone + Default + PartialOrd + for<'a> AddAssign<&'a T> + for<'a> SubAssign<&'a T> {}

/// A source and a sink, each numbered from zero.
pub type Pair = (usize, usize);

/// A pair that may enter the basis.
#[derive(Clone)]
pub struct Route<C> {
    source: u32,
    sink: u32,
    cost: C,
}

impl<C> Route<C> {
    pub fn new((source, sink): Pair, cost: C) -> Self {
        Self { source: source as u32, sink: sink as u32, cost }
    }
}

/// Pairs off masses with equal sums, in the order given.
fn north_west<F: Amount>(mut supply: Vec<F>, mut demand: Vec<F>) -> Vec<(Pair, F)> {
    let (zero, mut sink, mut shipments) = (F::default(), 0, Vec::new());
    for (source, left) in supply.iter_mut().enumerate() {
        while *left > zero {
            if demand[sink] > zero {
                shipments.push(((source, sink), ship(left, &mut demand[sink])));
            } else {
                sink += 1;
            }
        }
    }
    shipments
}

/// Takes the smaller mass from both, and returns it.
fn ship<F: Amount>(supply: &mut F, demand: &mut F) -> F {
    let mass = if *supply < *demand { supply.clone() } else { demand.clone() };
    *supply -= &mass;
    *demand -= &mass;
    mass
}

/// A basic feasible solution, with flows `F` and costs `C`.
///
/// Nodes are the sources and then the sinks; the root is the first sink. An arc of the tree is
/// stored at its lower end.
pub struct Basis<F, C> {
    sources: usize,
    parent: Vec<u32>,
    /// The number of nodes in each subtree.
    size: Vec<u32>,
    /// The nodes in preorder, as a circular list.
    next: Vec<u32>,
    previous: Vec<u32>,
    /// The last node of each subtree in that order.
    last: Vec<u32>,
    flow: Vec<F>,
    /// The potential u of a source, and −v of a sink, so that a whole subtree shifts by one amount.
    height: Vec<C>,
    /// Scratch space: the pieces of the preorder that a pivot reassembles.
    pieces: Vec<(u32, u32)>,
}

impl<F: Amount, C: Amount> Basis<F, C> {
    /// Fills the `preferred` pairs greedily, and ships what is left by the north-west corner rule.
    ///
    /// The masses must be positive, with equal sums. Given the [`Self::pairs`] of another basis,
    /// this rebuilds that basis if it is feasible. Call [`Self::set_potentials`] next.
    pub fn new(supply: &[F], demand: &[F], preferred: &[Pair]) -> Self {
        let (sources, nodes) = (supply.len(), supply.len() + demand.len());
        let zero = F::default();
        let (mut supply, mut demand) = (supply.to_vec(), demand.to_vec());
        let mut shipments = Vec::with_capacity(nodes);
        let mut idle = Vec::new();
        for &(source, sink) in preferred {
            if supply[source] > zero && demand[sink] > zero {
                shipments.push(((source, sink), ship(&mut supply[source], &mut demand[sink])));
            } else {
                idle.push((source, sink));
            }
        }
        shipments.extend(north_west(supply, demand));
        let mut basis = Self {
            sources,
            parent: vec![UNATTACHED; nodes],
            size: vec![1; nodes],
            next: vec![sources as u32; nodes],
            previous: vec![sources as u32; nodes],
            last: (0..nodes as u32).collect(),
            flow: vec![zero; nodes],
            height: vec![C::default(); nodes],
            pieces: Vec::new(),
        };
        basis.span(&shipments, &idle);
        basis
    }

    /// Joins the forest of `shipments` into one tree, by `idle` pairs where they point the right way.
    fn span(&mut self, shipments: &[(Pair, F)], idle: &[Pair]) {
        let (root, nodes) = (self.sources, self.parent.len());
        let mut shipments_at = vec![Vec::new(); nodes];
        for ((source, sink), mass) in shipments {
            shipments_at[*source].push((root + sink, mass));
            shipments_at[root + sink].push((*source, mass));
        }
        let mut idle_at = vec![Vec::new(); nodes];
        for &(source, sink) in idle {
            idle_at[root + sink].push(source);
        }
        let zero = F::default();
        let mut joins: VecDeque<Pair> = [(root, root)].into();
        let mut strays = (0..self.sources).map(|source| (source, root));
        let mut pending = Vec::new();
        while let Some((top, parent)) = joins.pop_front().or_else(|| strays.next()) {
            pending.push((top, parent, &zero));
            while let Some((node, parent, mass)) = pending.pop() {
                if self.parent[node] == UNATTACHED {
                    self.parent[node] = parent as u32;
                    self.flow[node] = mass.clone();
                    if node != root {
                        self.insert_after(parent as u32, node as u32, node as u32);
                    }
                    pending.extend(shipments_at[node].iter().map(|&(other, mass)| (other, node, mass)));
                    joins.extend(idle_at[node].iter().map(|&source| (source, node)));
                }
            }
        }
        for node in self.leaves_first().collect::<Vec<_>>() {
            let parent = self.parent[node] as usize;
            if self.size[parent] == 1 {
                self.last[parent] = self.last[node];
            }
            self.size[parent] += self.size[node];
        }
    }

    /// Every node but the root, each before its parent.
    fn leaves_first(&self) -> impl Iterator<Item = usize> {
        let before = |node: &usize| Some(self.previous[*node] as usize);
        std::iter::successors(before(&self.sources), before).take(self.parent.len() - 1)
    }

    /// The ends of the arc above `node`.
    fn pair_above(&self, node: usize) -> Pair {
        let parent = self.parent[node] as usize;
        (node.min(parent), node.max(parent) - self.sources)
    }

    /// The arcs of the tree, from the leaves inward.
    pub fn pairs(&self) -> Vec<Pair> {
        self.leaves_first().map(|node| self.pair_above(node)).collect()
    }

    /// The arcs that carry mass.
    pub fn shipments(&self) -> impl Iterator<Item = (Pair, &F)> {
        let carrying = self.flow.iter().enumerate().filter(|(_, flow)| **flow > F::default());
        carrying.map(|(node, flow)| (self.pair_above(node), flow))
    }

    /// Computes the potentials that make every arc of the tree tight.
    pub fn set_potentials(&mut self, mut cost: impl FnMut(Pair) -> C) {
        self.height[self.sources] = C::default();
        let mut node = self.next[self.sources] as usize;
        while node != self.sources {
            let mut height = self.height[self.parent[node] as usize].clone();
            let cost = cost(self.pair_above(node));
            if node < self.sources {
                height += &cost;
            } else {
                height -= &cost;
            }
            self.height[node] = height;
            node = self.next[node] as usize;
        }
    }

    /// The potentials u of the sources and v of the sinks.
    pub fn potentials(&self) -> (Vec<C>, Vec<C>) {
        let (sources, sinks) = self.height.split_at(self.sources);
        let negated = |height| {
            let mut potential = C::default();
            potential -= height;
            potential
        };
        (sources.to_vec(), sinks.iter().map(negated).collect())
    }

    /// The route's cost less the potentials of its ends.
    pub fn reduced_cost(&self, route: &Route<C>) -> C {
        let mut reduced = route.cost.clone();
        reduced -= &self.height[route.source as usize];
        reduced += &self.height[self.sources + route.sink as usize];
        reduced
    }

    /// Pivots until no route has a reduced cost below `threshold` (at most zero), and says whether
    /// that happened within `budget` pivots.
    pub fn optimize(&mut self, routes: &[Route<C>], threshold: &C, budget: usize) -> bool {
        let length = (routes.len().isqrt() / 2).max(8);
        let blocks = routes.len().div_ceil(length);
        let (mut clean, mut pivots) = (0, 0);
        for block in routes.chunks(length).cycle() {
            let (mut entering, mut least) = (None, threshold.clone());
            for route in block {
                let reduced = self.reduced_cost(route);
                if reduced < least {
                    (entering, least) = (Some(route), reduced);
                }
            }
            clean += 1;
            if let Some(route) = entering {
                self.pivot(route.source as usize, self.sources + route.sink as usize, least);
                (clean, pivots) = (0, pivots + 1);
            }
            if clean == blocks || pivots == budget {
                break;
            }
        }
        clean == blocks
    }

    /// Brings the arc between two nodes into the tree.
    fn pivot(&mut self, source: usize, sink: usize, reduced: C) {
        // Flow falls on the arcs above sources on the source's side of the cycle, and above sinks
        // on the sink's side. The last of the tightest, going round from the apex, must leave.
        let (mut down, mut up) = (source, sink);
        let (mut tightest_down, mut tightest_up) = (source, sink);
        while down != up {
            if self.size[down] < self.size[up] {
                if down < self.sources && self.flow[down] < self.flow[tightest_down] {
                    tightest_down = down;
                }
                down = self.parent[down] as usize;
            } else {
                if up >= self.sources && self.flow[up] <= self.flow[tightest_up] {
                    tightest_up = up;
                }
                up = self.parent[up] as usize;
            }
        }
        let apex = down;
        let on_sink_side = source == apex || (sink != apex && self.flow[tightest_up] <= self.flow[tightest_down]);
        let (leaving, inner, outer) =
            if on_sink_side { (tightest_up, sink, source) } else { (tightest_down, source, sink) };
        let mass = self.flow[leaving].clone();
        if mass > F::default() {
            self.push(source, apex, &mass);
            self.push(sink, apex, &mass);
        }
        let mut shift = C::default();
        if on_sink_side {
            shift -= &reduced;
        } else {
            shift = reduced;
        }
        self.detach(leaving, apex);
        self.attach(leaving, inner, outer, apex, mass);
        self.shift_subtree(inner, shift);
    }

    /// Sends `mass` round the side of the cycle between an end of the entering arc and the apex.
    fn push(&mut self, mut node: usize, apex: usize, mass: &F) {
        let mut falls = true;
        while node != apex {
            if falls {
                self.flow[node] -= mass;
            } else {
                self.flow[node] += mass;
            }
            (node, falls) = (self.parent[node] as usize, !falls);
        }
    }

    /// Takes the subtree of `top` out of the preorder and out of its ancestors' counts.
    fn detach(&mut self, top: usize, apex: usize) {
        let (before, end) = (self.previous[top], self.last[top]);
        self.link(before, self.next[end as usize]);
        let mut node = self.parent[top] as usize;
        self.replace_last(node, end, before);
        while node != apex {
            self.size[node] -= self.size[top];
            node = self.parent[node] as usize;
        }
    }

    /// Turns the detached subtree of `top` so that `inner` is its root, and hangs it from `outer`.
    fn attach(&mut self, top: usize, inner: usize, outer: usize, apex: usize, mut flow: F) {
        // Each node on the stem from `inner` to `top` contributes what its old subtree holds
        // before and after the stem's previous node.
        let mut pieces = std::mem::take(&mut self.pieces);
        let mut end = self.last[inner];
        let mut child = inner;
        while child != top {
            let node = self.parent[child] as usize;
            pieces.push((node as u32, self.previous[child]));
            if self.last[child] != self.last[node] {
                pieces.push((self.next[self.last[child] as usize], self.last[node]));
            }
            child = node;
        }
        for (start, stop) in pieces.drain(..) {
            self.link(end, start);
            end = stop;
        }
        self.pieces = pieces;
        self.insert_after(outer as u32, inner as u32, end);
        self.replace_last(outer, outer as u32, end);

        let moved = self.size[top];
        let (mut node, mut parent, mut above) = (inner, outer, 0);
        while parent != top {
            std::mem::swap(&mut self.flow[node], &mut flow);
            above = std::mem::replace(&mut self.size[node], moved - above);
            self.last[node] = end;
            (node, parent) = (std::mem::replace(&mut self.parent[node], parent as u32) as usize, node);
        }
        node = outer;
        while node != apex {
            self.size[node] += moved;
            node = self.parent[node] as usize;
        }
    }

    /// Raises the subtree of `top` by `shift`, or lowers the rest of the tree if that is smaller.
    fn shift_subtree(&mut self, top: usize, mut shift: C) {
        let (mut first, mut last, mut count) = (top, self.last[top] as usize, self.size[top] as usize);
        if 2 * count > self.parent.len() {
            (first, last) = (self.next[last] as usize, self.previous[first] as usize);
            count = self.parent.len() - count;
            let raise = std::mem::take(&mut shift);
            shift -= &raise;
        }
        // Walking from both ends overlaps the two chains of dependent loads.
        for _ in 0..count / 2 {
            self.height[first] += &shift;
            self.height[last] += &shift;
            (first, last) = (self.next[first] as usize, self.previous[last] as usize);
        }
        if count % 2 == 1 {
            self.height[first] += &shift;
        }
    }

    /// Gives a new last node to `node` and to those of its ancestors whose subtrees ended at `old`.
    fn replace_last(&mut self, mut node: usize, old: u32, new: u32) {
        while self.last[node] == old {
            self.last[node] = new;
            node = self.parent[node] as usize;
        }
    }

    fn insert_after(&mut self, node: u32, start: u32, end: u32) {
        self.link(end, self.next[node as usize]);
        self.link(node, start);
    }

    fn link(&mut self, node: u32, next: u32) {
        self.next[node as usize] = next;
        self.previous[next as usize] = node;
    }
}
