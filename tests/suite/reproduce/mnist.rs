//! Table 3, on small IDX files made here.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;

use super::command::run;
use crate::program::Folder;

const TINY: &str = "reproduce table-3 --mnist-dir . --epochs 1 --repetitions 1 --no-sensitivity";
const IMAGES: &str = "train-images-idx3-ubyte";
const LABELS: &str = "train-labels-idx1-ubyte";

fn idx(sizes: &[u32], data: impl Iterator<Item = u8>) -> Vec<u8> {
    let header = [0, 0, 8, sizes.len() as u8].into_iter().chain(sizes.iter().flat_map(|size| size.to_be_bytes()));
    header.chain(data).collect()
}

/// Digit `k` is a bright stripe in row `2k`.
fn images(count: u32) -> Vec<u8> {
    idx(&[count, 28, 28], (0..count * 784).map(|i| if i % 784 / 28 == 2 * (i / 784 % 10) { 255 } else { 0 }))
}

fn labels(count: u32) -> Vec<u8> {
    idx(&[count], (0..count).map(|i| (i % 10) as u8))
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// Plain training files and gzipped test files.
fn folder() -> Folder {
    let folder = Folder::with(&[]);
    folder.write(IMAGES, images(15));
    folder.write(LABELS, labels(15));
    folder.write("t10k-images-idx3-ubyte.gz", gzip(&images(10)));
    folder.write("t10k-labels-idx1-ubyte.gz", gzip(&labels(10)));
    folder
}

#[test]
fn table_3_runs_draws_figure_1_and_notices_other_digits() {
    let folder = folder();
    let output = run(&folder, &format!("{TINY} --json"));
    assert!(output.stderr.contains("only 15"), "{output:?}");
    let json = output.json();
    assert_eq!((json["rows"].as_array().unwrap().len(), &json["protocol"]["test_examples"]), (18, &10.into()));
    let figure = folder.read("reproduced/figure-1.svg");
    let document = roxmltree::Document::parse(&figure).unwrap();
    assert!(document.descendants().any(|node| node.text() == Some("occlusion")));

    let first_run = || run(&folder, &format!("{TINY} --shard 1/9")).stderr;
    assert!(first_run().contains("Found 1 of 1"));
    folder.write(LABELS, idx(&[15], [3; 15].into_iter()));
    assert!(!first_run().contains("Found"));
}

#[test]
fn missing_digits_say_what_to_download() {
    let folder = Folder::with(&[]);
    for line in ["reproduce table-3", TINY] {
        run(&folder, line).assert_refused("t10k-labels-idx1-ubyte.gz");
    }
    assert!(!folder.path("reproduced").exists());
}

#[test]
fn damaged_files_are_named_with_the_cause() {
    let (packed, zipped) = ("t10k-images-idx3-ubyte.gz", gzip(&images(10)));
    let cases = [
        (IMAGES, images(15)[..5000].to_vec(), "truncated"),
        (IMAGES, images(15)[..10].to_vec(), "header is truncated"),
        (IMAGES, [images(15), vec![0]].concat(), "goes on after"),
        (IMAGES, labels(15), "not an IDX file of images"),
        (IMAGES, idx(&[1, 32, 32], [0; 1024].into_iter()), "32 pixels"),
        (IMAGES, idx(&[u32::MAX, 28, 28], [].into_iter()), "announces 4294967295"),
        (LABELS, labels(0), "announces 0"),
        (LABELS, labels(14), "15 images"),
        (LABELS, idx(&[15], 0..15), "label 11 is 10"),
        (packed, zipped[..zipped.len() - 4].to_vec(), "truncated or damaged"),
        (packed, images(10), "truncated or damaged"),
    ];
    for (name, contents, cause) in cases {
        let folder = folder();
        folder.write(name, contents);
        let output = run(&folder, TINY);
        output.assert_refused(cause);
        output.assert_refused(name);
    }
}
