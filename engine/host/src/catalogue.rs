//! What is installed: the stock files and plugins, and the user's, which take their place.

mod inspect;
mod schema;

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use noughts_core::text::{quoted, suggestion};
use noughts_core::{Error, Result, Script};
use noughts_sdk::Plugin;

use crate::outside::Protocol;
use crate::{Home, Workers, files, library};

/// What is built into the program.
#[derive(Clone)]
pub struct Stock {
    /// The text of each file under `config/` and `scripts/`, by its path.
    pub files: BTreeMap<String, &'static str>,
    pub plugins: Vec<Plugin>,
    /// The protocols for outside programs, other than `exec`.
    pub protocols: Vec<Protocol>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    BuiltIn,
    File(PathBuf),
}

impl Origin {
    pub fn path(&self) -> Option<&Path> {
        if let Self::File(path) = self { Some(path) } else { None }
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::BuiltIn => f.write_str("built in"),
            Self::File(path) => path.display().fmt(f),
        }
    }
}

/// A variant or a bot that can be asked for by name.
#[derive(Clone, Debug)]
pub struct Listing {
    pub name: String,
    /// Its title or description or, if its file is broken, the error.
    pub about: Result<String>,
    pub origin: Origin,
}

/// A kind of file: its folder in the user's home, and where the stock ones are.
pub(crate) struct FileKind {
    folder: &'static str,
    stock: &'static [(&'static str, &'static str)],
}

pub(crate) const VARIANTS: FileKind =
    FileKind { folder: "variants", stock: &[("config/variants", "toml")] };
pub(crate) const BOTS: FileKind =
    FileKind { folder: "bots", stock: &[("config/bots", "toml"), ("scripts/bots", "lua")] };
pub(crate) const BOT_SCRIPTS: FileKind =
    FileKind { folder: "bots", stock: &[("scripts/bots", "lua")] };
pub(crate) const RULES: FileKind = FileKind { folder: "rules", stock: &[("scripts/rules", "lua")] };

/// A TOML file or a script, stock or not.
#[derive(Clone)]
pub(crate) struct File {
    pub(crate) path: PathBuf,
    stock: Option<&'static str>,
}

impl File {
    pub(crate) fn at(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), stock: None }
    }

    /// One that exists only as text, which is kept elsewhere.
    pub(crate) fn unsaved(name: &str) -> Self {
        Self { path: format!("{name}.toml").into(), stock: Some("") }
    }

    pub(crate) fn name(&self) -> String {
        files::stem(&self.path)
    }

    pub(crate) fn origin(&self) -> Origin {
        if self.stock.is_some() { Origin::BuiltIn } else { Origin::File(self.path.clone()) }
    }

    pub(crate) fn text(&self) -> Result<String> {
        self.stock.map_or_else(|| files::read_text(&self.path), |text| Ok(text.to_owned()))
    }

    pub(crate) fn script(&self) -> Result<Script> {
        match self.stock {
            Some(text) => Ok(Script {
                name: self.path.display().to_string(),
                text: text.to_owned(),
                modules: BTreeMap::new(),
            }),
            None => files::read_script(&self.path),
        }
    }
}

#[derive(Clone)]
pub struct Catalogue {
    pub(crate) stock: Stock,
    home: Option<Home>,
    /// By name in lower case.
    plugins: BTreeMap<String, (Plugin, Origin)>,
    library: Arc<BTreeMap<String, String>>,
    warnings: Vec<Error>,
    /// The libraries that were named, and are not installed.
    libraries: Vec<PathBuf>,
    pub(crate) workers: Option<Arc<Workers>>,
}

impl Catalogue {
    /// With no workers, so that every bot runs in this process.
    pub fn new(stock: Stock, home: Option<Home>, libraries: &[PathBuf]) -> Result<Self> {
        Self::load(stock, home, libraries, None)
    }

    /// A bad file among `libraries` is an error. One in the user's plugin folder is only a warning.
    pub fn load(
        stock: Stock,
        home: Option<Home>,
        libraries: &[PathBuf],
        workers: Option<Workers>,
    ) -> Result<Self> {
        let _span = tracing::info_span!("load", what = "catalogue").entered();
        let mut installed =
            home.as_ref().map_or(Vec::new(), |home| files::entries(&home.config.join("plugins")));
        installed.retain(|path| files::is_library(path));
        let workers = workers.map(Arc::new);
        let mut catalogue =
            Self { home, libraries: libraries.into(), workers, ..Self::of_stock(stock) };
        catalogue.warnings = catalogue.add_libraries(&installed);
        catalogue.add_libraries(libraries).into_iter().next().map_or(Ok(catalogue), Err)
    }

    /// With nothing of the user's.
    pub fn of_stock(stock: Stock) -> Self {
        noughts_sdk::set_logger(
            |text| tracing::info!(target: "noughts_plugin", "{}", noughts_core::text::printable(text)),
        );
        let plugins = stock
            .plugins
            .iter()
            .map(|plugin| (key_of(plugin), (plugin.clone(), Origin::BuiltIn)))
            .collect();
        let modules = stock.files.iter().filter_map(|(path, text)| {
            Some((path.strip_prefix("scripts/lib/")?.strip_suffix(".lua")?, text))
        });
        let library = Arc::new(
            modules.map(|(name, text)| (name.replace('/', "."), (*text).to_owned())).collect(),
        );
        let (home, warnings, libraries, workers) = Default::default();
        Self { stock, home, plugins, library, warnings, libraries, workers }
    }

    /// These take the place of earlier plugins of the same name, but not of each other.
    fn add_libraries(&mut self, paths: &[PathBuf]) -> Vec<Error> {
        let mut added = BTreeMap::new();
        let mut add = |path: &PathBuf| {
            let plugin = self.load_library(path)?;
            let first: &PathBuf = added.entry(key_of(&plugin)).or_insert_with(|| path.clone());
            if first.canonicalize().ok() != path.canonicalize().ok() {
                let name = quoted(&plugin.manifest().name);
                return Err(Error::bad_input(format!(
                    "its plugin has the name {name}, as has that of {}; remove or rename one",
                    first.display()
                ))
                .at(path.display()));
            }
            self.plugins.insert(key_of(&plugin), (plugin, Origin::File(path.clone())));
            Ok(())
        };
        paths.iter().filter_map(|path| add(path).err()).collect()
    }

    pub fn stock(&self) -> &Stock {
        &self.stock
    }

    pub fn home(&self) -> Option<&Home> {
        self.home.as_ref()
    }

    pub fn libraries(&self) -> &[PathBuf] {
        &self.libraries
    }

    /// The installed libraries that were skipped, and why.
    pub fn warnings(&self) -> &[Error] {
        &self.warnings
    }

    pub fn plugins(&self) -> impl Iterator<Item = (&Plugin, &Origin)> {
        self.plugins.values().map(|(plugin, origin)| (plugin, origin))
    }

    pub fn plugin(&self, name: &str) -> Option<(&Plugin, &Origin)> {
        self.plugins.get(&name.trim().to_lowercase()).map(|(plugin, origin)| (plugin, origin))
    }

    /// Loads a library without installing its plugin.
    pub fn load_library(&self, path: &Path) -> Result<Plugin> {
        library::load(path, &self.stock.plugins, self.workers.as_deref())
    }

    /// The stock Lua modules, by the name that `require` takes.
    pub fn lua_library(&self) -> &Arc<BTreeMap<String, String>> {
        &self.library
    }

    pub(crate) fn plugin_names(&self, rules: bool) -> impl Iterator<Item = &str> {
        self.plugins()
            .filter(move |(plugin, _)| plugin.is_rules() == rules)
            .map(|(plugin, _)| plugin.manifest().name.as_str())
    }

    pub(crate) fn stock_file(&self, path: &str) -> Option<&'static str> {
        self.stock.files.get(path).copied()
    }

    /// By name in lower case. Of two with one name, the user's wins, and then the TOML file.
    pub(crate) fn files_of(&self, kind: &FileKind) -> BTreeMap<String, File> {
        let own = self
            .home
            .as_ref()
            .map(|home| files::entries(&home.config.join(kind.folder)))
            .unwrap_or_default();
        let stock = kind.stock.iter().rev().flat_map(|&(folder, extension)| {
            let all = self
                .stock
                .files
                .iter()
                .map(|(path, text)| File { path: path.into(), stock: Some(text) });
            all.filter(move |file| {
                file.path.parent() == Some(Path::new(folder))
                    && files::has_extension(&file.path, extension)
            })
        });
        let own = kind.stock.iter().rev().flat_map(|(_, extension)| {
            own.iter().filter(|path| files::has_extension(path, extension)).map(File::at)
        });
        stock.chain(own).map(|file| (file.name().to_lowercase(), file)).collect()
    }

    /// The script that a TOML file names: the one beside it or, for a bare name, an installed one.
    pub(crate) fn script_named_by(
        &self,
        naming: &File,
        name: &str,
        kind: &FileKind,
    ) -> Result<File> {
        // A file written on Windows may have backslashes.
        let name = name.replace('\\', "/");
        let beside = naming.origin().path().map(|path| path.with_file_name("").join(&name));
        let installed = || {
            (!name.contains('/'))
                .then(|| self.files_of(kind).remove(&files::stem(Path::new(&name)).to_lowercase()))
                .flatten()
        };
        beside.clone().filter(|path| path.is_file()).map(File::at).or_else(installed).ok_or_else(
            || {
                let missing = beside.unwrap_or_else(|| name.clone().into());
                Error::bad_input(format!(
                    "there is no script {}; its path counts from this file's folder",
                    missing.display()
                ))
            },
        )
    }
}

fn key_of(plugin: &Plugin) -> String {
    plugin.manifest().name.to_lowercase()
}

pub(crate) fn unknown_name<'a>(
    what: &str,
    name: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Error {
    Error::bad_input(format!(
        "there is no {what} named {}; {}",
        quoted(name),
        suggestion(name, known)
    ))
}
