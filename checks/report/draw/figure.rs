//! Laying out a figure: its title, its rows of panels, their legends and its caption.

use crate::checks::plot::{Panel, Plot};
use itertools::Itertools;

use super::canvas::{Anchor, Canvas, Pixel, width_of, wrap};
use super::panel::{self, Look};

const MARGIN: f64 = 14.0;
const LEGEND_SIZE: f64 = 11.0;

/// A plot as an SVG document. Its texts stay text, whatever they hold.
pub fn svg(plot: &Plot) -> String {
    let (columns, cell) = match plot.panels.len() {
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

fn entries(panel: &Panel) -> Vec<(&str, Look)> {
    Look::of(panel).map(|(series, look)| (series.label.as_str(), look)).filter(|(label, _)| !label.is_empty()).collect()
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
