//! Drawing plots as SVG or PNG, and writing their numbers as CSV.

mod canvas;
mod figure;
mod panel;
mod scale;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use resvg::{tiny_skia, usvg};
use wasserproof::checks::plot::Plot;

pub use figure::svg;

use crate::{output, table};

/// The file type of a picture.
#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub enum Format {
    /// Vector graphics
    #[default]
    Svg,
    /// Pixels, at twice the nominal size
    Png,
}

/// Writes a plot as `STEM.svg` or `STEM.png`, with its data in `STEM.csv`, and returns both paths.
pub fn write(plot: &Plot, folder: &Path, stem: &str, format: Format) -> Result<[PathBuf; 2]> {
    let picture = write_picture(&svg(plot), folder, stem, format)?;
    let data = folder.join(format!("{stem}.csv"));
    table::write(&data, &["panel", "series", "x", "y", "low", "high", "mass"], rows(plot))?;
    Ok([picture, data])
}

/// Writes an SVG document as `STEM.svg` or `STEM.png`, and returns the path.
pub fn write_picture(svg: &str, folder: &Path, stem: &str, format: Format) -> Result<PathBuf> {
    let (extension, bytes) = match format {
        Format::Svg => ("svg", svg.as_bytes().to_vec()),
        Format::Png => ("png", png(svg)?),
    };
    let path = folder.join(format!("{stem}.{extension}"));
    output::write_file(&path, bytes)?;
    Ok(path)
}

/// Renders with an embedded font, so that the picture is the same on every machine.
fn png(svg: &str) -> Result<Vec<u8>> {
    const ZOOM: u16 = 2;
    let font = usvg::FontdbResolver::new(|| {
        let mut fonts = usvg::fontdb::Database::new();
        fonts.load_font_data(dejavu::sans::regular().to_vec());
        fonts
    });
    let resolvers = usvg::Resolvers { font: &font, ..Default::default() };
    let tree = usvg::Tree::from_str(svg, &usvg::Options::default(), &resolvers)?;
    let size = tree.size().to_int_size();
    let pixmap = tiny_skia::Pixmap::new(u32::from(ZOOM) * size.width(), u32::from(ZOOM) * size.height());
    let mut pixmap = pixmap.context("the picture is too large")?;
    resvg::render(&tree, tiny_skia::Transform::from_scale(ZOOM.into(), ZOOM.into()), &mut pixmap.as_mut());
    Ok(pixmap.encode_png()?)
}

fn rows(plot: &Plot) -> Vec<Vec<String>> {
    let mut rows = Vec::new();
    for panel in &plot.panels {
        for series in &panel.series {
            for sample in &series.samples {
                let (low, high) = sample.band.unzip();
                let numbers = [Some(sample.x), Some(sample.y), low, high, sample.mass];
                let numbers = numbers.map(|number| number.map(|number| format!("{number:?}")).unwrap_or_default());
                rows.push(
                    [[&panel.title, &series.label].map(|text| table::as_text(text)).as_slice(), &numbers].concat(),
                );
            }
        }
    }
    rows
}
