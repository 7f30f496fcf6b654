//! Laying out the dependency graph in columns, each claim to the right of all that it uses.
//!
//! dagre places the boxes, and keeps a lane free in each column for every edge that passes through it. An edge runs
//! level within a column and bends only between columns, so it never passes behind a box.

use std::fmt::Write;

use dagre::graph::{Graph as Layout, GraphOptions};
use dagre::{EdgeLabel, LayoutOptions, NodeLabel, RankDir};
use itertools::Itertools;
use serde::Serialize;

use crate::checks::{ClaimReport, Verdict};

const NODE: (f64, f64) = (94.0, 34.0);
/// The room between two columns, and before the tip of an arrow.
const GAP: f64 = 38.0;
const ARROW: f64 = 8.0;
const MARGIN: f64 = 6.0;
/// The most edges that are drawn. More could not be followed by eye.
const MAX_EDGES: usize = 300;

/// A drawn graph, in pixels.
#[derive(Serialize)]
pub struct Graph<'a> {
    width: f64,
    height: f64,
    node: (f64, f64),
    nodes: Vec<Node<'a>>,
    edges: Vec<Edge<'a>>,
}

#[derive(Serialize)]
struct Node<'a> {
    id: &'a str,
    title: &'a str,
    /// The id without its paper, on one line or two.
    lines: Vec<String>,
    verdict: Verdict,
    gaps: usize,
    x: f64,
    y: f64,
}

#[derive(Serialize)]
struct Edge<'a> {
    from: &'a str,
    to: &'a str,
    path: String,
    /// Whether a proof gap flows along it.
    tainted: bool,
}

/// The graph of those claims that use another of them, or are used; none if there are none, or too many.
pub fn layout<'a>(reports: &[&'a ClaimReport]) -> Option<Graph<'a>> {
    let index_of = |id: &str| reports.iter().position(|report| report.id == id);
    let uses = reports.iter().enumerate().flat_map(|(user, report)| {
        report.uses.iter().filter_map(move |reliance| Some([index_of(&reliance.claim)?, user]))
    });
    // One statement of a claim may use another, which needs no arrow.
    let uses = uses.filter(|[used, user]| used != user);
    let links = Some(uses.unique().collect_vec()).filter(|links| (1..=MAX_EDGES).contains(&links.len()))?;
    let claims = links.iter().flatten().copied().sorted().dedup().collect_vec();

    let mut layout = Layout::with_options(GraphOptions { directed: true, multigraph: true, compound: true });
    for claim in &claims {
        layout.set_node(claim.to_string(), Some(NodeLabel { width: NODE.0, height: NODE.1, ..Default::default() }));
    }
    for [used, user] in &links {
        layout.set_edge(used.to_string(), user.to_string(), Some(EdgeLabel::default()), None);
    }
    let (rankdir, [marginx, marginy]) = (RankDir::LR, [MARGIN; 2]);
    let options =
        LayoutOptions { rankdir, nodesep: 10.0, edgesep: 7.0, ranksep: GAP, marginx, marginy, ..Default::default() };
    dagre::layout(&mut layout, Some(options));

    let place = |claim: usize| layout.node(&claim.to_string()).and_then(|node| node.x.zip(node.y));
    let (mut edges, mut bottom) = (Vec::new(), 0.0_f64);
    for &[used, user] in &links {
        // The points alternate between the gaps and the columns, from a side of one box to a side of the other.
        let points = &layout.edge(&used.to_string(), &user.to_string(), None)?.points;
        let lanes = points[..points.len() - 1].iter().skip(2).step_by(2).map(|point| (point.x, point.y));
        let stops = [place(used)?].into_iter().chain(lanes).chain([place(user)?]).collect_vec();
        bottom = stops.iter().fold(bottom, |bottom, stop| bottom.max(stop.1));
        let (used, user) = (reports[used], reports[user]);
        let tainted = user.proof_gaps.iter().any(|gap| gap.claim == used.id || used.proof_gaps.contains(gap));
        edges.push(Edge { from: &used.id, to: &user.id, path: path(&stops), tainted });
    }
    edges.sort_by_key(|edge| edge.tainted);
    let nodes: Vec<Node> =
        claims.iter().map(|&claim| Some(node(reports[claim], place(claim)?))).collect::<Option<_>>()?;
    let right = nodes.iter().fold(0.0_f64, |right, node| right.max(node.x));
    Some(Graph {
        width: right + NODE.0 / 2.0 + MARGIN,
        height: bottom + NODE.1 / 2.0 + MARGIN,
        node: NODE,
        nodes,
        edges,
    })
}

fn node(report: &ClaimReport, (x, y): (f64, f64)) -> Node<'_> {
    let name = report.id.split_once('/').map_or(report.id.as_str(), |(_, name)| name).replace('-', " ");
    let lines = textwrap::wrap(&name, 14).into_iter().take(2).map(String::from).collect();
    Node { id: &report.id, title: &report.title, lines, verdict: report.verdict, gaps: report.proof_gaps.len(), x, y }
}

/// The path through the middles of some columns, from the right side of the first to the left side of the last.
fn path(stops: &[(f64, f64)]) -> String {
    let half = NODE.0 / 2.0;
    let mut path = format!("M{:.1} {:.1}", stops[0].0 + half, stops[0].1);
    for (place, (from, to)) in stops.iter().tuple_windows().enumerate() {
        let (end, is_last) = (to.0 - half - ARROW, place + 2 == stops.len());
        let (middle, beyond) = (end.midpoint(from.0 + half), if is_last { to.0 - half } else { to.0 + half });
        let _ = write!(path, "C{middle:.1} {:.1} {middle:.1} {y:.1} {end:.1} {y:.1}H{beyond:.1}", from.1, y = to.1);
    }
    path
}
