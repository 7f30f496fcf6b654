//! Figure 1: some digits, and what each corruption does to them.

use itertools::Itertools;
use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;
use wasserproof::theorems::liu::experiments::{Corruption, Mnist, SIDE};

// Lengths are in the digits' own pixels.
const CELL: usize = SIDE + 2;
const LEFT: usize = 32;
const TOP: usize = 14;
const COLUMNS: usize = 8;
const ZOOM: usize = 3;

/// An SVG document: a row of digits, then a row for each corruption.
pub fn corruptions(mnist: &Mnist, seed: u64) -> String {
    let mut random = Pcg64Mcg::seed_from_u64(seed);
    let rows = [None].into_iter().chain(Corruption::ALL.map(Some)).collect_vec();
    let mut body = label(9, "The three perturbations of Figure 1 of Liu et al.");
    for (row, corruption) in rows.iter().enumerate() {
        let top = TOP + row * CELL;
        body += &label(top + CELL / 2, corruption.map_or("original", Corruption::name));
        for (column, digit) in mnist.training.iter().unique_by(|digit| digit.label).take(COLUMNS).enumerate() {
            let mut image = digit.image();
            corruption.inspect(|corruption| corruption.apply(&mut image, &mut random));
            body += &picture(&image, LEFT + column * CELL, top);
        }
    }
    let (width, height) = (LEFT + COLUMNS * CELL + 2, TOP + rows.len() * CELL + 2);
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {width} {height}\" width=\"{}\" height=\"{}\" \
         font-family=\"DejaVu Sans, sans-serif\" font-size=\"4.5\" shape-rendering=\"crispEdges\">\n\
         <rect width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>\n{body}</svg>\n",
        ZOOM * width,
        ZOOM * height,
    )
}

fn label(baseline: usize, text: &'static str) -> String {
    format!("<text x=\"4\" y=\"{baseline}\">{text}</text>\n")
}

fn picture(image: &[f32], left: usize, top: usize) -> String {
    let square = |index: usize, side: usize, ink: f32| {
        let (x, y, grey) = (left + index % SIDE, top + index / SIDE, format!("{:02x}", (ink * 255.0).round() as u8));
        format!("<path d=\"M{x} {y}h{side}v{side}h-{side}z\" fill=\"#{}\"/>", grey.repeat(3))
    };
    let inked = image.iter().enumerate().filter(|(_, ink)| **ink > 0.0).map(|(index, &ink)| square(index, 1, ink));
    format!("{}{}\n", square(0, SIDE, 0.0), inked.format(""))
}
