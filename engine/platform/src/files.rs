//! Whether two names are one file.

use std::os::unix::fs::MetadataExt;
use std::path::Path;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct FileId(u64, u64);

impl FileId {
    #[inline]
    pub fn of(file: &std::fs::Metadata) -> Self {
        Self(file.dev(), file.ino())
    }
}

/// `None` if there is no such file. Links are followed.
pub fn file_id(path: &Path) -> Option<FileId> {
    path.metadata().ok().as_ref().map(FileId::of)
}
