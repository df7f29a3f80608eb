//! Gives the players of one table or tournament different names.

use std::path::Path;

/// Each player is a name and, if the name is only its file's, that file. Equal names get the
/// shortest part of their path that differs, or else a number.
pub fn tell_apart(players: &[(&str, Option<&Path>)]) -> Vec<String> {
    let distinct = |&(name, path): &(&str, Option<&Path>)| {
        let rivals: Vec<_> = players
            .iter()
            .filter(|(other, other_path)| *other == name && *other_path != path)
            .collect();
        let differs = |depth: &usize| {
            rivals.iter().all(|(_, other)| {
                with_folders(name, *other, *depth) != with_folders(name, path, *depth)
            })
        };
        let depth = (0..path.map_or(0, |path| path.components().count())).find(differs);
        with_folders(name, path, depth.unwrap_or(0))
    };
    let wanted: Vec<_> = players.iter().map(distinct).collect();
    let mut names = Vec::new();
    for name in &wanted {
        let numbered = (2..)
            .map(|number| format!("{name} {number}"))
            .filter(|numbered| !wanted.contains(numbered));
        let free = std::iter::once(name.clone())
            .chain(numbered)
            .find(|candidate| !names.contains(candidate));
        names.extend(free);
    }
    names
}

fn with_folders(name: &str, path: Option<&Path>, depth: usize) -> String {
    let folders =
        path.and_then(Path::parent).into_iter().flat_map(|parent| parent.iter().rev()).take(depth);
    folders.fold(name.to_owned(), |inner, folder| {
        format!("{}/{inner}", folder.to_string_lossy().trim_end_matches('/'))
    })
}
