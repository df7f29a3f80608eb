//! The user's own folders.

use std::path::{Path, PathBuf};

#[derive(Clone, Debug)]
pub struct Home {
    /// Has `noughts.toml`, `variants/`, `rules/`, `bots/` and `plugins/`.
    pub config: PathBuf,
    /// Has what the program stores.
    pub data: PathBuf,
}

impl Home {
    /// Neither folder need exist. `None` if the platform knows of no home at all.
    pub fn find() -> Option<Self> {
        if let Some(folder) = std::env::var_os("NOUGHTS_HOME").filter(|folder| !folder.is_empty()) {
            let folder = std::path::absolute(folder).ok()?;
            return Some(Self { config: folder.clone(), data: folder });
        }
        let folders = directories::ProjectDirs::from("", "", "noughts")?;
        Some(Self { config: folders.config_dir().into(), data: folders.data_dir().into() })
    }

    /// Only a file that the user has put in their own `bots/` may name a library or a command.
    pub(crate) fn trusts(&self, file: &Path) -> bool {
        let real = |folder: &Path| folder.join(".").canonicalize().ok();
        file.parent()
            .and_then(real)
            .is_some_and(|folder| Some(folder) == real(&self.config.join("bots")))
    }
}
