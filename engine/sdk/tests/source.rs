//! `noughts new plugin` copies the SDK from `source::FILES`, so that list must be whole.

use std::path::{Path, PathBuf};

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

#[test]
fn every_file_is_listed() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut present = [files_under(&root.join("include")), files_under(&root.join("src"))].concat();
    present.retain(|path| path.extension().is_some_and(|ending| ending == "rs" || ending == "h"));
    present.sort();
    let mut listed: Vec<_> =
        noughts_sdk::source::FILES.iter().map(|(path, _)| root.join(path)).collect();
    listed.sort();
    assert_eq!(listed, present);
}
