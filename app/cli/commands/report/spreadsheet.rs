//! The standings as CSV, a row for each entrant.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use noughts_core::record::HEADING_START;
use noughts_core::text::printable;
use noughts_core::{Error, Result};
use noughts_host::{check_output, unwritable};
use noughts_lab::arena::{Results, Standings};

const COLUMNS: [&str; 9] =
    ["name", "source", "games", "wins", "draws", "losses", "forfeits", "score", "reason"];
const BYTE_ORDER_MARK: &str = "\u{feff}";

/// Leaves the file as it is. `records` are the record files that the command reads or writes.
pub fn check(path: &Path, records: &[PathBuf]) -> Result<()> {
    if path.metadata().is_ok_and(|file| !file.is_file() && !file.is_dir()) {
        return Ok(());
    }
    let (existed, mut start) = (path.symlink_metadata().is_ok(), Vec::new());
    let file = File::options().read(true).append(true).create(true).open(path);
    file.and_then(|file| file.take(32).read_to_end(&mut start))
        .map_err(|error| unwritable(path, "the table", &error))?;
    // A record file that is still to be written exists now, if this is another name for it.
    let checked = check_output(path, records);
    if !existed {
        let _ = std::fs::remove_file(path);
    }
    checked?;
    let start = String::from_utf8_lossy(&start);
    let is_table = start.trim_start_matches(BYTE_ORDER_MARK).starts_with("name,source,")
        || path
            .canonicalize()
            .is_ok_and(|real| real.extension().is_some_and(|it| it.eq_ignore_ascii_case("csv")))
            && !start.contains(HEADING_START);
    if is_table || start.is_empty() {
        return Ok(());
    }
    let why = "`--csv` would write over a file that is not CSV; name another, such as grades.csv";
    Err(Error::bad_input(why).at(path.display()))
}

pub fn write(path: &Path, standings: &Standings, with_mark: bool) -> Result<()> {
    let players = || standings.players.iter().enumerate();
    let opponents = || players().filter(|(_, player)| player.met_entrant);
    let save = |path: &Path| {
        let mut file = File::create(path)?;
        file.write_all(if with_mark { BYTE_ORDER_MARK } else { "" }.as_bytes())?;
        let mut file = csv::Writer::from_writer(file);
        let names = opponents().map(|(_, other)| text(&other.name));
        file.write_record(COLUMNS.map(String::from).into_iter().chain(names))?;
        for (place, player) in players().filter(|(_, player)| !player.is_opponent) {
            let (performance, against) = (&player.performance, standings.against(place));
            let mut row = vec![text(&player.name), text(&player.source)];
            row.extend(super::text::counts(performance));
            row.push(score(Some(&performance.results)));
            row.push(text(performance.reasons().first().map_or("", |(reason, _)| reason)));
            row.extend(opponents().map(|(other, _)| score(against.get(&other))));
            file.write_record(row)?;
        }
        file.flush()
    };
    // An existing file is replaced only by a complete one.
    let saved = match path.canonicalize().ok().filter(|old| old.is_file()) {
        Some(old) => {
            let draft = old.with_added_extension(std::process::id().to_string());
            let permissions = old.metadata().map(|old| old.permissions());
            save(&draft)
                .and_then(|()| std::fs::set_permissions(&draft, permissions?))
                .and_then(|()| std::fs::rename(&draft, old))
                .inspect_err(|_| drop(std::fs::remove_file(&draft)))
        }
        None => save(path),
    };
    saved.map_err(|error: io::Error| unwritable(path, "the table", &error))
}

fn score(results: Option<&Results>) -> String {
    results.and_then(|it| it.score()).map(|score| format!("{score:.4}")).unwrap_or_default()
}

/// A spreadsheet takes a cell that begins with one of these for a formula, unless `'` comes first.
fn text(text: &str) -> String {
    let text = printable(text);
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    format!("{}{text}", if is_formula { "'" } else { "" })
}
