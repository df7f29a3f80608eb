//! Gives the players of one table or tournament different names.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::text::split;

/// Each player is a name and its PLAYER text. Equal names get the first of these that differs:
/// the shortest part of their folders, their options, their whole text, or a number.
pub fn tell_apart(players: &[(&str, &str)]) -> Vec<String> {
    // The folders and options of each file that gave a player its name.
    let files: Vec<_> = players
        .iter()
        .map(|&(name, text)| {
            let head = split(text).map_or(text, |(head, _)| head);
            let path = Some(Path::new(head)).filter(|path| path.file_stem() == Some(name.as_ref()));
            let folders = path.and_then(Path::parent).into_iter().flat_map(|it| it.iter().rev());
            (folders.collect::<Vec<_>>(), path.map_or("", |_| &text[head.len()..]))
        })
        .collect();
    let mut names: Vec<_> = players.iter().map(|&(name, _)| name.to_owned()).collect();
    for depth in 0..files.iter().map(|(folders, _)| folders.len()).max().unwrap_or(0) {
        let with_folder = |place: usize, name: &str| match files[place].0.get(depth) {
            Some(folder) => format!("{}/{name}", folder.to_string_lossy().trim_end_matches('/')),
            None => name.to_owned(),
        };
        rename_equals(&mut names, |place| files[place].0.get(depth..).unwrap_or(&[]), with_folder);
    }
    let with_options = |place: usize, name: &str| format!("{name}{}", files[place].1);
    rename_equals(&mut names, |place| files[place].1, with_options);
    rename_equals(&mut names, |place| players[place].1, |place, _| players[place].1.to_owned());

    let (wanted, mut last) = (names.iter().cloned().collect::<HashSet<_>>(), HashMap::new());
    for name in &mut names {
        let number = last.entry(name.clone()).or_insert(0);
        *number += 1;
        if *number > 1 {
            while wanted.contains(&format!("{name} {number}")) {
                *number += 1;
            }
            *name = format!("{name} {number}");
        }
    }
    names
}

/// Renames each group of players that have one name, if they differ in `detail`.
fn rename_equals<T: PartialEq>(
    names: &mut [String],
    detail: impl Fn(usize) -> T,
    renamed: impl Fn(usize, &str) -> String,
) {
    let mut groups = HashMap::<_, Vec<_>>::new();
    (0..names.len()).for_each(|place| groups.entry(names[place].clone()).or_default().push(place));
    for (name, places) in groups {
        if places.iter().any(|&place| detail(place) != detail(places[0])) {
            places.into_iter().for_each(|place| names[place] = renamed(place, &name));
        }
    }
}
