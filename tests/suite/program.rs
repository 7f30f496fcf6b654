//! Runs the built program in a scratch folder.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

/// A file or folder of the repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A temporary working folder.
pub struct Folder(TempDir);

/// What one run of the program did.
#[derive(Debug)]
pub struct Output {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    /// A folder with these files, by name and text.
    pub fn with(files: &[(&str, &str)]) -> Folder {
        let folder = Folder(TempDir::new().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The program, ready to start in this folder.
    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_wasserproof"));
        command.args(args).current_dir(self.0.path());
        command
    }

    /// Runs the program to its end. A panic or a signal fails the test.
    pub fn run(&self, args: &[&str]) -> Output {
        self.run_within("", args)
    }

    /// The same in a folder within this one.
    pub fn run_within(&self, inner: &str, args: &[&str]) -> Output {
        let output = self.command(args).current_dir(self.path(inner)).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        let (code, stdout, stderr) = (output.status.code().unwrap(), text(output.stdout), text(output.stderr));
        assert!(!stderr.contains("panicked"), "{args:?}: {stderr}");
        Output { code, stdout, stderr }
    }
}

impl Output {
    /// The JSON on standard output.
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }

    /// Asserts that the input was refused, with a message that mentions `cause`.
    #[track_caller]
    pub fn assert_refused(&self, cause: &str) {
        assert!(self.code == 2 && self.stderr.contains(cause), "expected exit 2 about `{cause}`: {self:?}");
    }
}
