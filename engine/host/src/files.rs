//! The one place where users' files are read.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use noughts_core::{Error, Result, Script, encoding};
use noughts_platform::files::{FileId, file_id};

const MAX_FILE_BYTES: u64 = 4 << 20;
const MAX_MODULES: usize = 256;
const MAX_MODULE_DEPTH: usize = 4;

/// The files that this process has read, under any of their names.
static INPUTS: Mutex<BTreeSet<FileId>> = Mutex::new(BTreeSet::new());

/// Protects a file from becoming an output.
pub fn note_input(path: &Path) {
    INPUTS.lock().unwrap_or_else(PoisonError::into_inner).extend(file_id(path));
}

/// Call it once the inputs have been read. An empty file is known only by its name: `--csv *.lua`,
/// with the output's name forgotten, must not write over a student's script.
pub fn check_output(path: &Path, other_files: &[PathBuf]) -> Result<()> {
    let inputs = INPUTS.lock().unwrap_or_else(PoisonError::into_inner);
    let is_used = |id| inputs.contains(&id) || other_files.iter().any(|it| file_id(it) == Some(id));
    let what = if path.is_file() && file_id(path).is_some_and(is_used) {
        "a file that this command also uses"
    } else if crate::is_bot_file(path) && !path.metadata().is_ok_and(|file| file.len() > 0) {
        "a name that is for a script, a variant or a plugin"
    } else {
        return Ok(());
    };
    Err(Error::bad_input(format!("the output would write over {what}; name another file"))
        .at(path.display()))
}

pub fn read_text(path: &Path) -> Result<String> {
    note_input(path);
    let file = std::fs::File::open(path).map_err(|error| unreadable(path, &error))?;
    read_text_from(file, path)
}

/// `name` is what an error calls the input.
pub fn read_text_from(input: impl Read, name: &Path) -> Result<String> {
    let (refuse, mut bytes) = (|why: String| Error::bad_input(why).at(name.display()), Vec::new());
    input
        .take(MAX_FILE_BYTES + 1)
        .read_to_end(&mut bytes)
        .map_err(|error| unreadable(name, &error))?;
    if bytes.len() as u64 > MAX_FILE_BYTES {
        return Err(refuse(format!(
            "it is past the limit of {} MiB for a file",
            MAX_FILE_BYTES >> 20
        )));
    }
    encoding::decode(&bytes).map_err(refuse)
}

pub fn unreadable(path: &Path, error: &io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::NotFound => Error::bad_input("there is no such file; check the path"),
        _ => Error::io(error, "it cannot be read"),
    }
    .at(path.display())
}

/// `what` is the subject of "cannot be written".
pub fn unwritable(path: &Path, what: &str, error: &io::Error) -> Error {
    Error::bad_input(match error.kind() {
        io::ErrorKind::NotFound => "its folder does not exist; make it, or check the path".into(),
        _ => format!("{what} cannot be written to it: {error}. What it has is kept"),
    })
    .at(path.display())
}

/// Reads `NAME.lua`, and the modules in the folder `NAME/` beside it.
pub(crate) fn read_script(path: &Path) -> Result<Script> {
    let mut script = Script {
        name: path.display().to_string(),
        text: read_text(path)?,
        modules: BTreeMap::new(),
    };
    let mut bytes = 0;
    for (name, file) in module_files(path)? {
        let module = read_text(&file)?;
        bytes += module.len() as u64;
        if bytes > MAX_FILE_BYTES {
            return Err(Error::bad_input(format!(
                "its modules are past the limit of {} MiB in all",
                MAX_FILE_BYTES >> 20
            ))
            .at(path.display()));
        }
        script.modules.insert(name, module);
    }
    Ok(script)
}

/// Symbolic links are skipped, since one could lead to someone else's script.
pub(crate) fn module_files(script: &Path) -> Result<Vec<(String, PathBuf)>> {
    let (mut found, mut folders) = (Vec::new(), vec![(Vec::new(), script.with_extension(""))]);
    // The stem of `..lua` or `...lua` would be the script's own folder, or the one above.
    if stem(script).chars().all(|c| c == '.') {
        return Ok(found);
    }
    while let Some((prefix, folder)) = folders.pop() {
        for path in if folder.is_symlink() { Vec::new() } else { entries(&folder) } {
            let name = [prefix.as_slice(), &[stem(&path)]].concat();
            if path.is_dir() && prefix.len() < MAX_MODULE_DEPTH {
                folders.push((name, path));
            } else if path.is_file() && !path.is_symlink() && has_extension(&path, "lua") {
                found.push((name.join("."), path));
            }
        }
        if found.len() > MAX_MODULES {
            return Err(Error::bad_input(format!(
                "the folder of its name has more than {MAX_MODULES} modules"
            ))
            .at(script.display()));
        }
    }
    Ok(found)
}

/// What a folder holds, in order, without hidden files. A missing folder is an empty one.
pub(crate) fn entries(folder: &Path) -> Vec<PathBuf> {
    let listed = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<_> = listed
        .filter(|entry| !entry.file_name().to_string_lossy().starts_with('.'))
        .map(|entry| entry.path())
        .collect();
    paths.sort();
    paths
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

pub(crate) fn is_library(path: &Path) -> bool {
    ["so", "dylib", "dll"].iter().any(|extension| has_extension(path, extension))
}

pub(crate) fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
