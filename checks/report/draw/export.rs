//! A plot as files: its picture, and its numbers.

use std::fmt;

use super::figure;
use crate::checks::experiment::plot::Plot;
use crate::table;

/// The file type of a picture. It displays as its extension.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum PictureFormat {
    /// Vector graphics
    #[default]
    Svg,
    /// Pixels, at twice the nominal size
    #[cfg(feature = "png")]
    Png,
}

impl fmt::Display for PictureFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

impl PictureFormat {
    /// An SVG document in this format; none if it cannot be drawn.
    pub fn encode(self, svg: String) -> Option<Vec<u8>> {
        match self {
            PictureFormat::Svg => Some(svg.into_bytes()),
            #[cfg(feature = "png")]
            PictureFormat::Png => png(&svg),
        }
    }
}

/// Renders with an embedded font, so that the picture is the same on every machine.
#[cfg(feature = "png")]
fn png(svg: &str) -> Option<Vec<u8>> {
    use resvg::{tiny_skia, usvg};
    const ZOOM: u16 = 2;
    let font = usvg::FontdbResolver::new(|| {
        let mut fonts = usvg::fontdb::Database::new();
        fonts.load_font_data(dejavu::sans::regular().to_vec());
        fonts
    });
    let resolvers = usvg::Resolvers { font: &font, ..Default::default() };
    let tree = usvg::Tree::from_str(svg, &usvg::Options::default(), &resolvers).ok()?;
    let size = tree.size().to_int_size();
    let mut pixmap = tiny_skia::Pixmap::new(u32::from(ZOOM) * size.width(), u32::from(ZOOM) * size.height())?;
    resvg::render(&tree, tiny_skia::Transform::from_scale(ZOOM.into(), ZOOM.into()), &mut pixmap.as_mut());
    pixmap.encode_png().ok()
}

impl Plot {
    /// The plot as an SVG document.
    pub fn svg(&self) -> String {
        figure::svg(self, false)
    }

    /// The same with its panels one below another, for a narrow screen.
    pub(crate) fn stacked_svg(&self) -> String {
        figure::svg(self, true)
    }

    /// Its numbers as CSV, with the columns `panel, series, x, y, low, high, mass`.
    pub fn csv(&self) -> String {
        let mut rows = Vec::new();
        for panel in &self.panels {
            for series in &panel.series {
                for sample in &series.samples {
                    let (low, high) = sample.band.unzip();
                    let numbers = [Some(sample.x), Some(sample.y), low, high, sample.mass];
                    let numbers = numbers.map(|number| number.map(|number| format!("{number:?}")).unwrap_or_default());
                    let names = [&panel.title, &series.label].map(|text| table::as_text(text));
                    rows.push([names.as_slice(), &numbers].concat());
                }
            }
        }
        table::to_csv(&["panel", "series", "x", "y", "low", "high", "mass"], rows)
    }
}
