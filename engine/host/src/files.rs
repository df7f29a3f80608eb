//! The one place where users' files are read.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use noughts_core::{Error, Result, Script, encoding};

const MAX_FILE_BYTES: u64 = 4 << 20;
const MAX_MODULES: usize = 256;
const MAX_MODULE_DEPTH: usize = 4;

pub fn read_text(path: &Path) -> Result<String> {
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

pub(crate) fn unreadable(path: &Path, error: &io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::NotFound => Error::bad_input("there is no such file; check the path"),
        _ => Error::io(error, "it cannot be read"),
    }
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

pub(crate) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

pub(crate) fn is_library(path: &Path) -> bool {
    ["so", "dylib", "dll"].iter().any(|extension| has_extension(path, extension))
}

pub(crate) fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
