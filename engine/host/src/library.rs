//! Loads a plugin from a shared library.

use std::collections::BTreeMap;
use std::error::Error as _;
use std::fs::File;
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::ExitStatus;
use std::sync::{Mutex, PoisonError};

use libloading::os::unix::{Library, RTLD_LOCAL, RTLD_NOW};
use noughts_core::{Error, Result};
use noughts_sdk::{Plugin, abi};

use crate::{files, platform};

const TRIAL_SECONDS: u32 = 5;
/// A status that a library which calls `exit` is unlikely to pick.
const SURVIVED: i32 = 113;

/// By real path. A library is never unloaded, so each is opened once.
static LOADED: Mutex<BTreeMap<PathBuf, Plugin>> = Mutex::new(BTreeMap::new());

/// A plugin that is also built in exports `noughts_plugin_NAME`, so `built_in` has the names to try.
pub(crate) fn load(path: &Path, built_in: &[Plugin]) -> Result<Plugin> {
    let _span = tracing::info_span!("load", library = %path.display()).entered();
    let refuse = |why: String| Error::bad_input(why).at(path.display());
    // A bare file name would be looked for in the system's folders.
    let file =
        path.canonicalize().map_err(|_| refuse("there is no such file; check the path".into()))?;
    if !file.is_file() {
        return Err(refuse("it is not a file; name the shared library itself".into()));
    }
    let mut loaded = LOADED.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(plugin) = loaded.get(&file) {
        return Ok(plugin.clone());
    }
    let stem = files::stem(path);
    let own_name = stem.trim_start_matches("lib").trim_start_matches("noughts_");
    let names = built_in.iter().map(|plugin| plugin.manifest().name.as_str()).chain([own_name]);
    let named = names.map(|name| format!("{}_{name}", abi::ENTRY));
    let symbols: Vec<_> = std::iter::once(abi::ENTRY.to_owned()).chain(named).collect();
    // Where no process can be spared for a trial, the library gets the benefit of the doubt.
    match trial(|| drop(open(&file, &symbols))).ok() {
        Some(status) if status.signal() == Some(libc::SIGALRM) => {
            return Err(refuse(format!("it was still loading after {TRIAL_SECONDS} s")));
        }
        Some(status) if status.code() != Some(SURVIVED) => {
            let fate = platform::describe_exit(status);
            return Err(refuse(format!(
                "it {fate} while it was being loaded; build or copy it again"
            )));
        }
        _ => {}
    }
    let plugin = open(&file, &symbols).map_err(refuse)?.loaded_from(&path.display().to_string());
    loaded.insert(file, plugin.clone());
    Ok(plugin)
}

fn open(file: &Path, symbols: &[String]) -> std::result::Result<Plugin, String> {
    // Binding at once turns a missing function into a message now, not a crash in mid-game.
    // SAFETY: loading runs the library's code, which the user asked for by naming or installing it.
    let library = unsafe { Library::open(Some(file), RTLD_NOW | RTLD_LOCAL) }.map_err(|error| {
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

/// Runs `load` in a copy of this process. A file that was cut short crashes the system's loader, and
/// a bad descriptor crashes its reader; in the plugin folder, either would stop every command.
fn trial(load: impl FnOnce()) -> io::Result<ExitStatus> {
    let nowhere = File::options().read(true).write(true).open("/dev/null")?;
    let mut status = 0;
    // SAFETY: the copy has only this thread, and never returns. It needs the allocator and the
    // loader, which the C library keeps usable across a fork; the alarm ends any other deadlock.
    unsafe {
        let child = libc::fork();
        if child == 0 {
            libc::alarm(TRIAL_SECONDS);
            libc::setrlimit(libc::RLIMIT_CORE, &libc::rlimit { rlim_cur: 0, rlim_max: 0 });
            (0..=2).for_each(|stream| _ = libc::dup2(nowhere.as_raw_fd(), stream));
            load();
            libc::_exit(SURVIVED);
        }
        while child < 0 || libc::waitpid(child, &mut status, 0) < 0 {
            let error = io::Error::last_os_error();
            if child < 0 || error.kind() != io::ErrorKind::Interrupted {
                return Err(error);
            }
        }
    }
    Ok(ExitStatus::from_raw(status))
}
