//! Laying out a figure: its title, its rows of panels, their legends and its caption.

use crate::checks::plot::{Mark, Panel, Plot};
use crate::stats::SlopeFit;
use itertools::Itertools;

use super::canvas::{Anchor, Canvas, Pixel, width_of, wrap};
use super::panel::{self, Look};

const MARGIN: f64 = 14.0;
const LEGEND_SIZE: f64 = 11.0;

/// A plot as an SVG document, perhaps in one narrow column. Its texts stay text, whatever they hold.
pub fn svg(plot: &Plot, is_stacked: bool) -> String {
    let labels = plot.panels.iter().flat_map(entries).map(|(label, _)| width_of(&label, LEGEND_SIZE) + 76.0);
    let (columns, cell) = match plot.panels.len() {
        _ if is_stacked => (1, labels.fold(360.0, f64::max)),
        0 | 1 => (1, 600.0),
        2 | 4 => (2, 430.0),
        _ => (3, 370.0),
    };
    let width = columns as f64 * cell;
    let mut canvas = Canvas::default();
    let mut top = paragraph(&mut canvas, &plot.title, 15.0, 6.0, width) + 8.0;
    // Panels that draw the same series share one legend.
    let shared = plot.panels.iter().map(entries).all_equal();
    for row in plot.panels.chunks(columns) {
        let legend_top = top + panel::HEIGHT;
        let mut bottom = legend_top;
        for (column, panel) in row.iter().enumerate() {
            let left = column as f64 * cell;
            panel::draw(&mut canvas, panel, (left, top), cell);
            if !shared {
                bottom = bottom.max(legend(&mut canvas, panel, (left + 30.0, legend_top), cell - 30.0));
            }
        }
        top = bottom;
    }
    if let Some(panel) = plot.panels.first().filter(|_| shared) {
        top = legend(&mut canvas, panel, (40.0, top), width - 40.0);
    }
    let height = paragraph(&mut canvas, &plot.caption, 11.0, top, width) + MARGIN;
    canvas.finish(width, height, &plot.title)
}

/// Draws wrapped text below `top`, and returns where it ends.
fn paragraph(canvas: &mut Canvas, text: &str, size: f64, top: f64, width: f64) -> f64 {
    wrap(text, size, width - 2.0 * MARGIN).iter().fold(top, |above, line| {
        canvas.text((MARGIN, above + 1.35 * size), line, size, Anchor::Start);
        above + 1.35 * size
    })
}

/// The entries of a legend. Where a predicted slope follows a measured series, that series shows its own.
fn entries(panel: &Panel) -> Vec<(String, Look)> {
    let entries = Look::of(panel).enumerate().map(|(place, (series, look))| {
        let is_predicted = panel.series.get(place + 1).is_some_and(|next| next.mark == Mark::Guide);
        let is_rate = is_predicted && series.mark == Mark::Measured && panel.x.log && panel.y.log;
        let points =
            series.samples.iter().map(|sample| (sample.x, sample.y)).filter(|(x, y)| x.min(*y) > 0.0).collect_vec();
        let slope =
            (is_rate && points.len() > 2).then(|| SlopeFit::of_points(&points).slope).filter(|slope| slope.is_finite());
        let slope = slope.map(|slope| format!("measured slope {slope:.2}").replace('-', "−"));
        (Some(series.label.clone()).filter(|label| !label.is_empty()).into_iter().chain(slope).join(": "), look)
    });
    entries.filter(|(label, _)| !label.is_empty()).collect()
}

/// Draws a legend in as many columns as fit, clear of the data, and returns where it ends.
fn legend(canvas: &mut Canvas, panel: &Panel, (left, top): Pixel, width: f64) -> f64 {
    const LINE: f64 = 17.0;
    let entries = entries(panel);
    let column_width = entries.iter().map(|(label, _)| width_of(label, LEGEND_SIZE)).fold(0.0, f64::max) + 52.0;
    let rows = entries.len().div_ceil(((width / column_width) as usize).max(1));
    for (index, (label, look)) in entries.iter().enumerate() {
        let (x, y) = (left + (index / rows) as f64 * column_width, top + 8.0 + (index % rows) as f64 * LINE);
        look.draw_key(canvas, (x, y));
        canvas.text((x + 30.0, y + 4.0), label, LEGEND_SIZE, Anchor::Start);
    }
    top + rows as f64 * LINE + 6.0
}
