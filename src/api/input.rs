//! The files that a user gives to be read.

use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::Path;

use super::error::Error;

/// The text of a UTF-8 file of bounded size, without its byte-order mark. An error names the file.
pub fn read_text(path: &Path, max_megabytes: u64) -> Result<String, Error> {
    let fail = |cause: &dyn std::fmt::Display| Error::new(cause).within(path.display());
    let mut text = String::new();
    let mut reader = File::open(path).map_err(|error| fail(&error))?.take((max_megabytes << 20) + 1);
    match reader.read_to_string(&mut text) {
        // The limit comes first, as it may have cut a character in two.
        _ if reader.limit() == 0 => Err(fail(&format_args!("a file may have at most {max_megabytes} MB"))),
        Err(error) if error.kind() == ErrorKind::InvalidData => Err(fail(
            &"it must be a text file in UTF-8; save it again in that encoding (in a spreadsheet, as \"CSV UTF-8\")",
        )),
        Err(error) => Err(fail(&error)),
        Ok(_) => {
            text.drain(..if text.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 });
            Ok(text)
        }
    }
}
