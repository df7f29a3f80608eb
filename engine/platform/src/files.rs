//! Whether two names are one file.

use std::os::unix::fs::MetadataExt;
use std::path::Path;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct FileId(u64, u64);

/// `None` if there is no such file. Links are followed.
pub fn file_id(path: &Path) -> Option<FileId> {
    path.metadata().ok().map(|file| FileId(file.dev(), file.ino()))
}
