//! Loads a plugin from a shared library.

use std::collections::BTreeMap;
use std::error::Error as _;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use noughts_core::{Error, Result};
use noughts_platform::library;
use noughts_sdk::{Plugin, abi};

use crate::{Workers, files};

/// By real path. A library is never unloaded, so each is opened once.
static LOADED: Mutex<BTreeMap<PathBuf, Plugin>> = Mutex::new(BTreeMap::new());

/// A plugin that is also built in exports `noughts_plugin_NAME`, so `built_in` has the names to try.
pub(crate) fn load(path: &Path, built_in: &[Plugin], workers: Option<&Workers>) -> Result<Plugin> {
    let _span = tracing::info_span!("load", library = %path.display()).entered();
    let refuse = |why: String| Error::bad_input(why).at(path.display());
    // A bare file name would be looked for in the system's folders.
    let file =
        path.canonicalize().map_err(|_| refuse("there is no such file; check the path".into()))?;
    if !file.is_file() {
        return Err(refuse("it is not a file; name the shared library itself".into()));
    }
    files::note_input(&file);
    let mut loaded = LOADED.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(plugin) = loaded.get(&file) {
        return Ok(plugin.clone());
    }
    let stem = files::stem(path);
    let own_name = stem.trim_start_matches("lib").trim_start_matches("noughts_");
    let names = built_in.iter().map(|plugin| plugin.manifest().name.as_str()).chain([own_name]);
    let named = names.map(|name| format!("{}_{name}", abi::ENTRY));
    let symbols: Vec<_> = std::iter::once(abi::ENTRY.to_owned()).chain(named).collect();
    // A file that was cut short crashes the system's loader, and a bad descriptor crashes its
    // reader. In the plugin folder, either would stop every command.
    workers
        .map_or(Ok(()), |workers| workers.try_library(&file))
        .map_err(|error| error.at(path.display()))?;
    let plugin = open(&file, &symbols).map_err(refuse)?.loaded_from(&path.display().to_string());
    loaded.insert(file, plugin.clone());
    Ok(plugin)
}

fn open(file: &Path, symbols: &[String]) -> std::result::Result<Plugin, String> {
    // SAFETY: loading runs the library's code, which the user asked for by naming or installing it.
    let library = unsafe { library::open(file) }.map_err(|error| {
        let cause = error.source().map_or_else(|| error.to_string(), ToString::to_string);
        let cause = cause.trim_start_matches(&format!("{}: ", file.display()));
        format!("it cannot be loaded as a shared library: {cause}")
    })?;
    // Its code and data may be in use until the process ends.
    let library = std::mem::ManuallyDrop::new(library);
    // SAFETY: the ABI gives these symbols the type `Entry`.
    let entry = symbols
        .iter()
        .find_map(|symbol| unsafe { library.get::<abi::Entry>(symbol.as_str()) }.ok());
    let entry = entry.ok_or_else(|| {
        format!("it is no noughts plugin: it does not export the entry `{}`", abi::ENTRY)
    })?;
    // SAFETY: an entry returns a descriptor that begins with its version, and is never unloaded.
    unsafe { Plugin::from_raw(entry()) }.map_err(|fault| fault.to_string())
}
