//! Laying out the dependency graph in rows, each claim below all that it uses.

use crate::checks::{ClaimReport, Verdict};
use itertools::Itertools;
use serde::Serialize;

const NODE: (f64, f64) = (116.0, 38.0);
const PITCH: (f64, f64) = (126.0, 92.0);
/// The most claims in a row; the rest of a layer goes into further rows.
const COLUMNS: usize = 8;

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

/// The graph of those claims that use another of them, or are used; none if there are none.
pub fn layout<'a>(reports: &[&'a ClaimReport]) -> Option<Graph<'a>> {
    let index_of = |id: &str| reports.iter().position(|report| report.id == id);
    let uses = reports.iter().enumerate().flat_map(|(user, report)| {
        report.uses.iter().filter_map(move |reliance| Some((index_of(&reliance.claim)?, user)))
    });
    let links = uses.unique().collect_vec();
    let rows = rows(reports.len(), &links);
    let width = rows.iter().map(Vec::len).max()? as f64 * PITCH.0;

    let mut places = vec![(width / 2.0, 0.0); reports.len()];
    let mut nodes = Vec::new();
    for (level, row) in rows.iter().enumerate() {
        // Each claim goes as near as it can to the middle of those that it uses.
        let pull = |claim: usize| {
            let sources = links.iter().filter(|link| link.1 == claim).map(|link| places[link.0].0).collect_vec();
            (sources.iter().sum::<f64>() + width / 2.0) / (sources.len() + 1) as f64
        };
        let row = row.iter().copied().sorted_by(|a, b| pull(*a).total_cmp(&pull(*b))).collect_vec();
        for (column, &claim) in row.iter().enumerate() {
            let x = width / 2.0 + (column as f64 - (row.len() - 1) as f64 / 2.0) * width / row.len() as f64;
            places[claim] = (x, level as f64 * PITCH.1 + NODE.1 / 2.0 + 4.0);
            nodes.push(node(reports[claim], places[claim]));
        }
    }
    let edges =
        links.iter().map(|&(used, user)| edge(reports[used], reports[user], places[used], places[user])).collect();
    Some(Graph { width, height: (rows.len() - 1) as f64 * PITCH.1 + NODE.1 + 8.0, node: NODE, nodes, edges })
}

/// The linked claims by the length of the longest chain above them. A claim that uses none sits just above its first user.
fn rows(count: usize, links: &[(usize, usize)]) -> Vec<Vec<usize>> {
    let mut depth = vec![0; count];
    for _ in 0..count {
        links.iter().for_each(|&(used, user)| depth[user] = depth[user].max(depth[used] + 1));
    }
    for claim in (0..count).filter(|claim| links.iter().all(|link| link.1 != *claim)) {
        depth[claim] = links.iter().filter(|link| link.0 == claim).map(|link| depth[link.1] - 1).min().unwrap_or(0);
    }
    let linked =
        links.iter().flat_map(|&(used, user)| [used, user]).sorted_by_key(|claim| (depth[*claim], *claim)).dedup();
    let layers = linked.chunk_by(|claim| depth[*claim]).into_iter().map(|(_, layer)| layer.collect_vec()).collect_vec();
    layers
        .iter()
        .flat_map(|layer| layer.chunks(layer.len().div_ceil(layer.len().div_ceil(COLUMNS))))
        .map(Vec::from)
        .collect()
}

fn node(report: &ClaimReport, (x, y): (f64, f64)) -> Node<'_> {
    let name = report.id.split_once('/').map_or(report.id.as_str(), |(_, name)| name).replace('-', " ");
    let lines = textwrap::wrap(&name, 16).into_iter().map(String::from).collect();
    Node { id: &report.id, title: &report.title, lines, verdict: report.verdict, gaps: report.proof_gaps.len(), x, y }
}

fn edge<'a>(used: &'a ClaimReport, user: &'a ClaimReport, from: (f64, f64), to: (f64, f64)) -> Edge<'a> {
    let (start, end) = (from.1 + NODE.1 / 2.0, to.1 - NODE.1 / 2.0);
    let (x1, x2, middle) = (from.0, to.0, start.midpoint(end));
    let tainted = user.proof_gaps.iter().any(|gap| gap.claim == used.id || used.proof_gaps.contains(gap));
    Edge {
        from: &used.id,
        to: &user.id,
        path: format!("M{x1} {start}C{x1} {middle} {x2} {middle} {x2} {end}"),
        tainted,
    }
}
