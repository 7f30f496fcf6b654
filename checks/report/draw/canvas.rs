//! The few SVG elements that a plot is made of.

use std::fmt::Write;

use itertools::Itertools;

/// A position in the picture, from its top left corner.
pub type Pixel = (f64, f64);

/// The color of text and axes.
pub const INK: &str = "#222222";

/// Which end of a text stands at its position.
#[derive(Clone, Copy)]
pub enum Anchor {
    Start,
    Middle,
    End,
    /// The middle, with the text running upward.
    Upright,
}

/// An SVG document in the making.
#[derive(Default)]
pub struct Canvas(String);

impl Canvas {
    pub fn line(&mut self, points: &[Pixel], color: &str, width: f64, dashed: bool) {
        let dashes = if dashed { r#" stroke-dasharray="5 4""# } else { "" };
        let style =
            format!(r#"fill="none" stroke="{color}" stroke-width="{width:.1}" stroke-linejoin="round"{dashes}"#);
        self.element("polyline", points, &style);
    }

    pub fn area(&mut self, corners: &[Pixel], color: &str, opacity: f64) {
        self.element("polygon", corners, &format!(r#"fill="{color}" fill-opacity="{opacity}""#));
    }

    /// A marker whose shape tells series apart in a gray print.
    pub fn marker(&mut self, (x, y): Pixel, radius: f64, shape: usize, color: &str) {
        // The corners, the turn in eighths of a circle, and a stretch that evens out the areas.
        let (corners, turn, stretch) = [(16, 0, 1.0), (4, 1, 1.25), (3, 6, 1.4), (4, 0, 1.3), (3, 2, 1.4)][shape % 5];
        let outline = (0..corners).map(|corner| {
            let angle = std::f64::consts::TAU * (f64::from(corner) / f64::from(corners) + f64::from(turn) / 8.0);
            (x + stretch * radius * angle.cos(), y + stretch * radius * angle.sin())
        });
        self.area(&outline.collect_vec(), color, 1.0);
    }

    pub fn arrow(&mut self, from: Pixel, to: Pixel, color: &str, width: f64) {
        let length = (to.0 - from.0).hypot(to.1 - from.1);
        if length < 1.0 {
            return;
        }
        let (along, head) = (((to.0 - from.0) / length, (to.1 - from.1) / length), (6.0 + 2.0 * width).min(length));
        let behind = |side: f64| (to.0 - head * (along.0 + side * along.1), to.1 - head * (along.1 - side * along.0));
        self.line(&[from, behind(0.0)], color, width, false);
        self.area(&[to, behind(0.45), behind(-0.45)], color, 1.0);
    }

    pub fn text(&mut self, (x, y): Pixel, text: &str, size: f64, anchor: Anchor) {
        let placement = match anchor {
            Anchor::Start => String::new(),
            Anchor::Middle => r#" text-anchor="middle""#.to_owned(),
            Anchor::End => r#" text-anchor="end""#.to_owned(),
            Anchor::Upright => format!(r#" text-anchor="middle" transform="rotate(-90 {x:.1} {y:.1})""#),
        };
        let _ =
            writeln!(self.0, r#"<text x="{x:.1}" y="{y:.1}" font-size="{size}"{placement}>{}</text>"#, escape(text));
    }

    pub fn finish(self, width: f64, height: f64, title: &str) -> String {
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width:.0}\" height=\"{height:.0}\" \
             viewBox=\"0 0 {width:.0} {height:.0}\" role=\"img\" font-family=\"DejaVu Sans, Verdana, sans-serif\" \
             fill=\"{INK}\">\n<title>{}</title>\n<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n{}</svg>\n",
            escape(title),
            self.0
        )
    }

    fn element(&mut self, tag: &str, points: &[Pixel], style: &str) {
        let points = points.iter().map(|(x, y)| format!("{x:.2},{y:.2}")).format(" ");
        let _ = writeln!(self.0, r#"<{tag} points="{points}" {style}/>"#);
    }
}

/// The width of a text, a little overestimated.
pub fn width_of(text: &str, size: f64) -> f64 {
    0.56 * size * text.chars().count() as f64
}

/// Breaks a text into lines that fit a width.
pub fn wrap(text: &str, size: f64, width: f64) -> Vec<String> {
    let lines = textwrap::wrap(text, (width / width_of("x", size)) as usize);
    lines.into_iter().filter(|line| !line.is_empty()).map(String::from).collect()
}

fn escape(text: &str) -> String {
    text.replace(char::is_control, " ").replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
