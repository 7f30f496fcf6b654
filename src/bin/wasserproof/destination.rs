//! Where the bytes written to a path would go. Finding that out creates and changes nothing.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Component, Path, PathBuf};

use same_file::Handle;

/// The most symbolic links that are followed in one path, as on Linux.
const MAX_LINKS: usize = 40;

/// What a path for output leads to.
pub enum Destination {
    /// Standard output, under any name. It is written through the descriptor that the shell opened.
    Stdout,
    /// Standard error, likewise.
    Stderr,
    /// A device, a pipe, or a file that is named by an open descriptor. It is added to.
    Stream(PathBuf),
    /// A regular file, which need not exist yet, by its resolved path. It is replaced whole.
    File(PathBuf),
}

impl Destination {
    pub fn of(path: &Path) -> io::Result<Destination> {
        let resolved = resolve(path)?;
        let metadata = fs::metadata(&resolved).ok();
        let spelled = path.as_os_str().to_string_lossy();
        let ends_as_folder = spelled.strip_suffix('.').unwrap_or(&spelled).ends_with(std::path::is_separator);
        if ends_as_folder || metadata.as_ref().is_some_and(fs::Metadata::is_dir) {
            return Err(io::Error::new(ErrorKind::IsADirectory, "it names a folder, not a file"));
        }
        let (file, descriptor) = (regular_file(&resolved), descriptor(&resolved));
        let is =
            |number, stream: io::Result<Handle>| descriptor == Some(number) || (file.is_some() && file == stream.ok());
        Ok(if is(1, Handle::stdout()) {
            Destination::Stdout
        } else if is(2, Handle::stderr()) {
            Destination::Stderr
        } else if descriptor.is_some() || metadata.is_some_and(|metadata| !metadata.is_file()) {
            Destination::Stream(resolved)
        } else {
            Destination::File(resolved)
        })
    }

    /// Fails where [`Destination::write`] would, for want of a place or of permission.
    pub fn check(&self) -> io::Result<()> {
        match self {
            Destination::Stdout | Destination::Stderr => Ok(()),
            // Opening a pipe would end its reader's input. A descriptor's link has the mode that it was opened in.
            Destination::Stream(path) => ensure_not_read_only(&fs::symlink_metadata(path)?),
            Destination::File(path) => {
                fs::metadata(path).map_or(Ok(()), |earlier| ensure_not_read_only(&earlier))?;
                check_folder(path.parent().ok_or(ErrorKind::InvalidInput)?)
            }
        }
    }

    pub fn write(&self, contents: &[u8]) -> io::Result<()> {
        match self {
            Destination::Stdout => unless_closed(io::stdout().write_all(contents).and_then(|()| io::stdout().flush())),
            Destination::Stderr => unless_closed(io::stderr().write_all(contents)),
            Destination::Stream(path) => File::options().append(true).open(path)?.write_all(contents),
            Destination::File(path) => replace(path, contents),
        }
    }
}

/// Fails unless files can be made in a folder, or in the nearest one above it if it does not exist yet.
pub fn check_folder(path: &Path) -> io::Result<()> {
    let path = resolve(path)?;
    let nearest = path.ancestors().find(|folder| folder.exists()).ok_or(ErrorKind::NotFound)?;
    if !nearest.is_dir() {
        return Err(io::Error::new(ErrorKind::NotADirectory, "it is a file, not a folder"));
    }
    // The error names the trial file, which would mean nothing to the user.
    tempfile::tempfile_in(nearest).map(drop).map_err(|error| {
        io::Error::new(error.kind(), format!("no file can be made in {} ({})", nearest.display(), error.kind()))
    })
}

/// Whether two paths lead to one regular file, or one file would have to be the other's folder.
pub fn collide(first: &Path, second: &Path) -> bool {
    let (Ok(first), Ok(second)) = (resolve(first), resolve(second)) else { return false };
    match (regular_file(&first), regular_file(&second)) {
        (Some(first), Some(second)) => first == second,
        _ if first.exists() || second.exists() => first == second && first.is_file(),
        _ => first.starts_with(&second) || second.starts_with(&first),
    }
}

/// A reader that has closed the pipe is no error.
pub fn unless_closed(outcome: io::Result<()>) -> io::Result<()> {
    outcome.or_else(|error| if error.kind() == ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
}

/// The absolute path without `..` or symbolic links, as it would be once its missing folders were made.
///
/// A last link that stands for an open descriptor is kept, since its target may be a pipe or a deleted file.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    'links: for _ in 0..=MAX_LINKS {
        let (mut resolved, mut rest) = (PathBuf::new(), path.components());
        while let Some(component) = rest.next() {
            if component == Component::ParentDir {
                resolved.pop();
                continue;
            }
            resolved.push(component);
            let is_link = match fs::symlink_metadata(&resolved) {
                Err(error) if error.kind() == ErrorKind::NotFound => false,
                metadata => metadata?.is_symlink(),
            };
            if is_link && (descriptor(&resolved).is_none() || rest.clone().next().is_some()) {
                let target = fs::read_link(&resolved)?;
                path = resolved.with_file_name(target).components().chain(rest).collect();
                continue 'links;
            }
        }
        return Ok(resolved);
    }
    Err(io::Error::other("its symbolic links run in a circle"))
}

/// The number of this process's descriptor that a resolved path stands for.
fn descriptor(path: &Path) -> Option<u32> {
    let folder = path.parent()?;
    let is_own = || fs::canonicalize("/proc/self").is_ok_and(|own| folder.starts_with(own));
    let lists_descriptors = folder.ends_with("fd") && (folder == Path::new("/dev/fd") || is_own());
    path.file_name()?.to_str()?.parse().ok().filter(|_| lists_descriptors)
}

/// The identity of a regular file, which all its hard links share.
fn regular_file(path: &Path) -> Option<Handle> {
    path.is_file().then(|| Handle::from_path(path).ok())?
}

fn ensure_not_read_only(metadata: &fs::Metadata) -> io::Result<()> {
    if metadata.permissions().readonly() {
        return Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"));
    }
    Ok(())
}

fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
    let folder = path.parent().ok_or(ErrorKind::InvalidInput)?;
    fs::create_dir_all(folder)?;
    let mut draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    draft.write_all(contents)?;
    if let Ok(earlier) = fs::metadata(path) {
        draft.as_file().set_permissions(earlier.permissions())?;
    }
    draft.persist(path)?;
    Ok(())
}
