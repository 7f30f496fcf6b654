//! The files that a user gives to be read.

use std::borrow::Cow;
use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};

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

/// Something to read: a file or folder by its path, or the text of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Input {
    /// A file, or a paper's folder.
    Path(PathBuf),
    /// A text, with the name that a file of it would have.
    Text {
        /// Its name in messages, and the id of a claim.
        name: String,
        /// Its contents.
        text: String,
    },
}

impl Input {
    /// A text with its name.
    pub fn text(name: impl Into<String>, text: impl Into<String>) -> Input {
        Input::Text { name: name.into(), text: text.into() }
    }

    pub(crate) fn name(&self) -> String {
        match self {
            Input::Path(path) => path.display().to_string(),
            Input::Text { name, .. } => name.clone(),
        }
    }

    pub(crate) fn read(&self, max_megabytes: u64) -> Result<Cow<'_, str>, Error> {
        match self {
            Input::Path(path) => read_text(path, max_megabytes).map(Cow::Owned),
            Input::Text { text, .. } => Ok(text.trim_start_matches('\u{feff}').into()),
        }
    }
}

impl<P: AsRef<Path>> From<P> for Input {
    fn from(path: P) -> Input {
        Input::Path(path.as_ref().to_owned())
    }
}
