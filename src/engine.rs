//! Puts the engine together, and loads variants.

use std::path::PathBuf;
use std::sync::Arc;

use noughts_core::{Recipe, RulesSource, Script};
use noughts_host::{Catalogue, Home, Stock, Task, Workers};
use noughts_sdk::Plugin;

use crate::{Error, MatchBuilder, Result, Variant};

/// The variants, bots and plugins that can be asked for by name. It is cheap to clone, and all
/// threads can share it.
#[derive(Clone)]
pub struct Engine {
    catalogue: Arc<Catalogue>,
}

/// Chooses what an [`Engine`] has beside the stock variants and bots.
#[must_use]
pub struct EngineBuilder {
    stock: Stock,
    home: Option<Home>,
    libraries: Vec<PathBuf>,
    workers: Option<Workers>,
}

impl Default for Engine {
    fn default() -> Self {
        Self::new()
    }
}

impl Engine {
    /// With the stock variants and bots alone. It reads no file, and bots run in this process.
    pub fn new() -> Self {
        Self { catalogue: Catalogue::of_stock(crate::stock::stock()).into() }
    }

    /// For an engine with plugins, the user's own files, or isolated bots.
    pub fn builder() -> EngineBuilder {
        let (home, libraries, workers) = Default::default();
        EngineBuilder { stock: crate::stock::stock(), home, libraries, workers }
    }

    /// The names that [`Engine::variant`] takes.
    pub fn variant_names(&self) -> Vec<String> {
        self.catalogue.variant_names()
    }

    /// The names that [`MatchBuilder::bot`] takes.
    pub fn bot_names(&self) -> Vec<String> {
        self.catalogue.bots().into_iter().map(|listing| listing.name).collect()
    }

    /// Loads a variant by its name or the path of its TOML file, for the fewest players it allows.
    pub fn variant(&self, name: &str) -> Result<Arc<Variant>> {
        self.variant_with(name, &[], None)
    }

    /// As [`Engine::variant`], with changed options such as `"size=5x5"`, and a number of seats.
    pub fn variant_with(
        &self,
        name: &str,
        options: &[&str],
        seats: Option<usize>,
    ) -> Result<Arc<Variant>> {
        let options: Vec<_> = options.iter().map(|&option| option.to_owned()).collect();
        self.catalogue.variant(name, &options)?.build(seats).map(Arc::new)
    }

    /// Loads a variant from the text of a TOML file, such as `rules = "grid"`.
    pub fn toml_variant(&self, name: &str, toml: &str) -> Result<Arc<Variant>> {
        self.catalogue.variant_from_text(name, toml)?.build(None).map(Arc::new)
    }

    /// Loads a variant from the text of a Lua rules script, with its default options.
    pub fn lua_variant(&self, name: &str, script: &str, seats: usize) -> Result<Arc<Variant>> {
        let rules = RulesSource::Script(Script::of_text(name, script));
        self.catalogue.rebuild(&Recipe::plain(name, rules, seats)).map(Arc::new)
    }

    /// Begins to set up games of a variant.
    pub fn new_match<'a>(&self, variant: Arc<Variant>) -> MatchBuilder<'a> {
        MatchBuilder::new(Arc::clone(&self.catalogue), variant)
    }

    /// Why some libraries in the user's plugin folder were skipped.
    pub fn warnings(&self) -> &[Error] {
        self.catalogue.warnings()
    }

    /// For the `noughts` program. It may change in any release.
    #[doc(hidden)]
    pub fn catalogue(&self) -> &Arc<Catalogue> {
        &self.catalogue
    }
}

impl EngineBuilder {
    /// Adds rules or a strategy that is linked into your program. It replaces a stock plugin of the
    /// same name, and always runs in your process.
    pub fn plugin(mut self, plugin: Plugin) -> Self {
        self.stock.plugins.push(plugin);
        self
    }

    /// Adds the plugin in a shared library. Loading it runs its code.
    pub fn library(mut self, path: impl Into<PathBuf>) -> Self {
        self.libraries.push(path.into());
        self
    }

    /// Adds the variants, bots and plugins that the user has installed for the `noughts` program.
    pub fn user_files(self) -> Self {
        Self { home: Home::find(), ..self }
    }

    /// Runs Lua bots and loaded strategies in worker processes, which are this program started
    /// again with the argument `worker`.
    ///
    /// Call it at the start of `main`, after any [`plugin`](Self::plugin). In a worker it serves
    /// the main process until that has finished, and then gives `None`: `main` should return.
    #[must_use]
    pub fn isolate_bots(self) -> Option<Self> {
        self.isolate(|_| String::new())
    }

    /// For the `noughts` program, whose workers also do a task. It may change in any release.
    #[doc(hidden)]
    pub fn isolate(self, task: Task) -> Option<Self> {
        if noughts_host::is_worker() {
            noughts_host::serve(&self.stock, task);
            return None;
        }
        Some(Self { workers: Some(Workers::default()), ..self })
    }

    /// For the `noughts` program. It may change in any release.
    #[doc(hidden)]
    pub fn stock_mut(&mut self) -> &mut Stock {
        &mut self.stock
    }

    /// Fails if a [`library`](Self::library) cannot be loaded.
    pub fn build(self) -> Result<Engine> {
        let catalogue = Catalogue::load(self.stock, self.home, &self.libraries, self.workers)?;
        Ok(Engine { catalogue: catalogue.into() })
    }
}
