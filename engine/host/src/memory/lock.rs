//! Lets one process at a time write a memory. Its file is replaced at each save, so the lock is on
//! another file beside it. The system releases the lock when the process ends, however it ends.

use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use noughts_core::{Error, Result};
use noughts_platform::files::{FileId, file_id};

pub(super) struct Lock {
    path: PathBuf,
    file: File,
}

/// `.NAME.memory.ENDING`
pub(super) fn hidden_beside(memory: &Path, ending: &str) -> PathBuf {
    let mut name = std::ffi::OsString::from(".");
    name.push(memory.file_name().unwrap_or_default());
    memory.with_file_name(name).with_added_extension(ending)
}

impl Lock {
    pub fn take(memory: &Path) -> Result<Self> {
        let path = hidden_beside(memory, "lock");
        let unwritable = |error| Error::io(&error, "it cannot be written").at(memory.display());
        if memory.metadata().is_ok_and(|file| file.permissions().readonly()) {
            return Err(unwritable(ErrorKind::PermissionDenied.into()));
        }
        path.parent().map_or(Ok(()), fs::create_dir_all).map_err(unwritable)?;
        let file = File::create_new(&path).or_else(|error| match error.kind() {
            ErrorKind::AlreadyExists if path.is_file() => File::open(&path),
            _ => Err(error),
        });
        let file = file.map_err(unwritable)?;
        // Some network file systems have no locks. And the last holder may just have removed this file.
        if matches!(file.try_lock(), Err(TryLockError::WouldBlock)) || id(&file) != file_id(&path) {
            let why = "another `train` or `play --learn` is writing it; wait for that, or stop it";
            return Err(Error::bad_input(why).at(memory.display()));
        }
        Ok(Self { path, file })
    }

    /// Whether it is the lock of this memory, under any name of its folder.
    pub fn guards(&self, memory: &Path) -> bool {
        id(&self.file) == file_id(&hidden_beside(memory, "lock"))
    }
}

fn id(file: &File) -> Option<FileId> {
    file.metadata().ok().as_ref().map(FileId::of)
}

impl Drop for Lock {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}
