//! Looks at one of the user's files on its own, without installing it.

use std::path::Path;

use noughts_core::{Result, Script};

use crate::{Catalogue, Home, Settings, document, files};

impl Catalogue {
    /// The catalogue that `--plugin PATH` would have given.
    pub fn with_library(&self, path: &Path) -> Result<Self> {
        let mut catalogue = self.clone();
        catalogue.add_libraries(&[path.to_owned()]).pop().map_or(Ok(catalogue), Err)
    }

    /// The settings that a `noughts.toml` in this folder would give. Nothing else there is read.
    pub fn settings_in(&self, folder: &Path) -> Result<Settings> {
        let home = Some(Home { config: folder.to_owned(), data: folder.to_owned() });
        Settings::load(&Self { home, ..self.clone() })
    }

    /// With the modules beside it.
    pub fn read_script(&self, path: &Path) -> Result<Script> {
        files::read_script(path)
    }

    /// Those at the top of a TOML file, in lower case.
    pub fn toml_keys(&self, path: &Path) -> Result<Vec<String>> {
        let fields = document::parse(&path.display().to_string(), &files::read_text(path)?)?;
        Ok(fields.iter().map(|field| field.key.to_lowercase()).collect())
    }
}
