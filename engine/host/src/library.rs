//! Loads a plugin from a shared library.

use std::error::Error as _;
use std::path::Path;

use libloading::Library;
use noughts_core::{Error, Result};
use noughts_sdk::{Plugin, abi};

use crate::files;

/// A plugin that is also built in exports `noughts_plugin_NAME`, so `built_in` has the names to try.
pub(crate) fn load(path: &Path, built_in: &[Plugin]) -> Result<Plugin> {
    let _span = tracing::info_span!("load", library = %path.display()).entered();
    let refuse = |why: String| Error::bad_input(why).at(path.display());
    // A bare file name would be looked for in the system's folders.
    let file =
        path.canonicalize().map_err(|_| refuse("there is no such file; check the path".into()))?;
    // SAFETY: loading runs the library's code, which the user asked for by naming or installing it.
    let library = unsafe { Library::new(&file) }.map_err(|error| {
        let cause = error.source().map_or_else(|| error.to_string(), ToString::to_string);
        refuse(format!(
            "it cannot be loaded as a shared library: {}",
            cause.trim_start_matches(&format!("{}: ", file.display()))
        ))
    })?;
    // Its code and data may be in use until the process ends.
    let library = Box::leak(Box::new(library));
    let stem = files::stem(path);
    let own_name = stem.trim_start_matches("lib").trim_start_matches("noughts_");
    let names = std::iter::once(own_name)
        .chain(built_in.iter().map(|plugin| plugin.manifest().name.as_str()));
    let mut symbols = std::iter::once(abi::ENTRY.to_owned())
        .chain(names.map(|name| format!("{}_{name}", abi::ENTRY)));
    // SAFETY: the ABI gives these symbols the type `Entry`.
    let entry =
        symbols.find_map(|symbol| unsafe { library.get::<abi::Entry>(symbol.as_str()) }.ok());
    let entry = entry.ok_or_else(|| {
        refuse(format!("it is no noughts plugin: it does not export the entry `{}`", abi::ENTRY))
    })?;
    // SAFETY: an entry returns a descriptor that begins with its version, and is never unloaded.
    unsafe { Plugin::from_raw(entry()) }.map_err(|fault| refuse(fault.to_string()))
}
