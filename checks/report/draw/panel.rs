//! One pair of axes, and the series on them.

use crate::checks::plot::{Mark, Panel, Sample, Series};
use itertools::Itertools;

use super::canvas::{Anchor, Canvas, INK, Pixel};
use super::scale::Scale;

/// The height of a panel with its title and axis labels.
pub const HEIGHT: f64 = 330.0;

/// Okabe and Ito's palette, which readers with any kind of color vision can tell apart.
const COLORS: [&str; 8] = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555", "#8c6d31"];

/// How a series looks: its mark, and the number of its color and marker.
#[derive(Clone, Copy, PartialEq)]
pub struct Look {
    mark: Mark,
    index: usize,
}

impl Look {
    /// The series of a panel with their looks. A guide takes the color of the series before it.
    pub fn of(panel: &Panel) -> impl Iterator<Item = (&Series, Look)> {
        panel.series.iter().scan(0_usize, |colored, series| {
            *colored += usize::from(series.mark != Mark::Guide);
            Some((series, Look { mark: series.mark, index: colored.saturating_sub(1) }))
        })
    }

    fn color(self) -> &'static str {
        COLORS[self.index % COLORS.len()]
    }

    /// Draws points, each with the share of mass that sizes it.
    pub fn draw(self, canvas: &mut Canvas, points: &[(Pixel, Option<f64>)]) {
        let path = points.iter().map(|(pixel, _)| *pixel).collect_vec();
        match self.mark {
            Mark::Measured | Mark::Line => canvas.line(&path, self.color(), 1.7, false),
            Mark::Guide => canvas.line(&path, self.color(), 1.2, true),
            Mark::Arrows => points.iter().tuples().for_each(|((from, _), (to, mass))| {
                canvas.arrow(*from, *to, self.color(), mass.map_or(1.5, |mass| 0.8 + 3.0 * mass.sqrt()));
            }),
            Mark::Points => {}
        }
        if matches!(self.mark, Mark::Measured | Mark::Points) {
            for (pixel, mass) in points {
                canvas.marker(*pixel, mass.map_or(3.0, |mass| 1.5 + 9.0 * mass.sqrt()), self.index, self.color());
            }
        }
    }

    /// Draws the sample that stands before a label in the legend, 24 pixels wide.
    pub fn draw_key(self, canvas: &mut Canvas, (x, y): Pixel) {
        if self.mark != Mark::Points {
            let mark = if self.mark == Mark::Measured { Mark::Line } else { self.mark };
            Look { mark, ..self }.draw(canvas, &[((x, y), None), ((x + 24.0, y), None)]);
        }
        if matches!(self.mark, Mark::Measured | Mark::Points) {
            Look { mark: Mark::Points, ..self }.draw(canvas, &[((x + 12.0, y), None)]);
        }
    }
}

/// Draws a panel into the cell with this top left corner and width.
pub fn draw(canvas: &mut Canvas, panel: &Panel, (cell_left, cell_top): Pixel, width: f64) {
    let (left, right) = (cell_left + 72.0, cell_left + width - 16.0);
    let (top, bottom) = (cell_top + 26.0, cell_top + HEIGHT - 48.0);
    let samples = || panel.series.iter().flat_map(|series| &series.samples);
    // A band that reaches toward 0 would stretch a logarithmic axis over empty decades.
    let band_ends = samples().flat_map(|sample| {
        sample.band.into_iter().flat_map(|(low, high)| [low, high]).filter(|end| !panel.y.log || *end > sample.y / 10.0)
    });
    let x = Scale::fitting(samples().map(|sample| sample.x), panel.x.log, (left, right));
    let y = Scale::fitting(samples().map(|sample| sample.y).chain(band_ends), panel.y.log, (bottom, top));

    for tick in x.ticks() {
        let place = |depth: f64| (tick.pixel, bottom + depth);
        draw_tick(canvas, tick.label.as_deref(), place, top - bottom, (place(17.0), Anchor::Middle));
    }
    for tick in y.ticks() {
        let place = |depth: f64| (left - depth, tick.pixel);
        draw_tick(canvas, tick.label.as_deref(), place, left - right, ((left - 7.0, tick.pixel + 4.0), Anchor::End));
    }
    canvas.line(&[(left, top), (left, bottom), (right, bottom)], INK, 1.0, false);
    canvas.text((left.midpoint(right), top - 9.0), &panel.title, 12.5, Anchor::Middle);
    canvas.text((left.midpoint(right), bottom + 36.0), &panel.x.label, 12.0, Anchor::Middle);
    canvas.text((cell_left + 17.0, top.midpoint(bottom)), &panel.y.label, 12.0, Anchor::Upright);

    for (series, look) in Look::of(panel) {
        draw_band(canvas, series, look, &x, &y);
        let place = |sample: &Sample| Some((x.place(sample.x).zip(y.place(sample.y))?, sample.mass));
        look.draw(canvas, &series.samples.iter().filter_map(place).collect_vec());
    }
}

/// Draws a tick, and for a labelled one its grid line. `place` maps a depth outside the axis to a position.
fn draw_tick(canvas: &mut Canvas, label: Option<&str>, place: impl Fn(f64) -> Pixel, across: f64, at: (Pixel, Anchor)) {
    if let Some(label) = label {
        canvas.line(&[place(0.0), place(across)], "#e6e6e6", 0.8, false);
        canvas.text(at.0, label, 11.0, at.1);
    }
    canvas.line(&[place(0.0), place(if label.is_some() { 4.5 } else { 2.5 })], INK, 0.8, false);
}

fn draw_band(canvas: &mut Canvas, series: &Series, look: Look, x: &Scale, y: &Scale) {
    let span = |sample: &Sample| {
        let (across, (low, high)) = x.place(sample.x).zip(sample.band)?;
        Some([(across, y.clamp(low)), (across, y.clamp(high))])
    };
    let spans = series.samples.iter().filter_map(span).collect_vec();
    if series.mark == Mark::Points {
        spans.iter().for_each(|span| canvas.line(span, look.color(), 1.2, false));
    } else if !spans.is_empty() {
        let outline = spans.iter().map(|[low, _]| *low).chain(spans.iter().rev().map(|[_, high]| *high));
        canvas.area(&outline.collect_vec(), look.color(), 0.2);
    }
}
