//! Reading MNIST from its IDX files.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use flate2::read::MultiGzDecoder;
use wasserproof::theorems::liu::experiments::{Digit, Mnist, SIDE};

pub const DOWNLOAD: &str = "Download MNIST's four files into one folder, gzipped or not: train-images-idx3-ubyte.gz, \
    train-labels-idx1-ubyte.gz, t10k-images-idx3-ubyte.gz and t10k-labels-idx1-ubyte.gz. If torchvision has fetched \
    them, the folder is its MNIST/raw";

/// The most digits that a file may announce.
const MAX_DIGITS: usize = 1_000_000;

/// The code for unsigned bytes in an IDX header.
const UNSIGNED_BYTE: u8 = 8;

pub fn read(folder: &Path) -> Result<Mnist> {
    Ok(Mnist { training: digits(folder, "train")?, test: digits(folder, "t10k")? })
}

fn digits(folder: &Path, part: &str) -> Result<Vec<Digit>> {
    let image_file = find(folder, &format!("{part}-images-idx3-ubyte"))?;
    let label_file = find(folder, &format!("{part}-labels-idx1-ubyte"))?;
    let read = |path: &Path, shape| array(path, shape).with_context(|| format!("cannot read {}", path.display()));
    let (pixels, labels) = (read(&image_file, &[SIDE, SIDE])?, read(&label_file, &[])?);
    let (images, _) = pixels.as_chunks();
    let (image_file, label_file) = (image_file.display(), label_file.display());
    ensure!(
        images.len() == labels.len(),
        "{image_file} has {} images, but {label_file} has {} labels",
        images.len(),
        labels.len()
    );
    if let Some(index) = labels.iter().position(|&label| label > 9) {
        bail!("{label_file}: label {} is {}, which is no digit", index + 1, labels[index]);
    }
    Ok(images.iter().zip(labels).map(|(&pixels, label)| Digit { pixels, label }).collect())
}

fn find(folder: &Path, name: &str) -> Result<PathBuf> {
    let found = [folder.join(name), folder.join(format!("{name}.gz"))].into_iter().find(|path| path.exists());
    found.with_context(|| format!("{} has no {name} or {name}.gz. {DOWNLOAD}", folder.display()))
}

/// The bytes of an array whose items have this shape.
fn array(path: &Path, shape: &[usize]) -> Result<Vec<u8>> {
    let file = BufReader::new(File::open(path)?);
    let is_gzipped = path.extension().is_some_and(|extension| extension == "gz");
    let mut reader: Box<dyn Read> = if is_gzipped { Box::new(MultiGzDecoder::new(file)) } else { Box::new(file) };
    let mut word = || {
        let mut bytes = [0; 4];
        reader.read_exact(&mut bytes).context("its header is truncated or damaged").map(|()| bytes)
    };
    let content = if shape.is_empty() { "labels" } else { "images" };
    ensure!(word()? == [0, 0, UNSIGNED_BYTE, shape.len() as u8 + 1], "it is not an IDX file of {content}");
    let mut size = || word().map(|bytes| u32::from_be_bytes(bytes) as usize);
    let count = size()?;
    ensure!((1..=MAX_DIGITS).contains(&count), "it announces {count} {content}; 1 to {MAX_DIGITS} are allowed");
    for &side in shape {
        let found = size()?;
        ensure!(found == side, "its images have a side of {found} pixels, not {side}");
    }
    let (expected, mut bytes) = (count * shape.iter().product::<usize>(), Vec::new());
    // One byte more shows whether the file goes on, and makes gzip check its checksum.
    reader.take(expected as u64 + 1).read_to_end(&mut bytes).context("it is truncated or damaged")?;
    ensure!(bytes.len() >= expected, "it is truncated: {count} {content} take {expected} bytes, not {}", bytes.len());
    ensure!(bytes.len() == expected, "it goes on after the {count} {content} that it announces");
    Ok(bytes)
}
