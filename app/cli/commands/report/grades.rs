//! The standings as CSV, a row for each entrant.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use noughts_core::text::printable;
use noughts_core::{Error, Result};
use noughts_host::record::RecordReader;
use noughts_lab::arena::{Results, Standings};

const COLUMNS: [&str; 9] =
    ["name", "source", "games", "wins", "draws", "losses", "forfeits", "score", "reason"];
/// `--csv class/*.lua`, with the file's name forgotten, must not overwrite a student's script.
const NEVER_REPLACED: [&str; 3] = ["lua", "toml", "so"];

/// Leaves the file as it is.
pub fn check(path: &Path, records: &[PathBuf]) -> Result<()> {
    let existed = path.symlink_metadata().is_ok();
    if path.metadata().is_ok_and(|file| !file.is_file() && !file.is_dir()) {
        return Ok(());
    }
    File::options()
        .append(true)
        .create(true)
        .open(path)
        .map_err(|error| unwritable(path, &error))?;
    let is_input = path
        .extension()
        .is_some_and(|own| NEVER_REPLACED.iter().any(|known| own.eq_ignore_ascii_case(known)))
        || records.iter().any(|record| {
            record.canonicalize().is_ok_and(|record| Some(record) == path.canonicalize().ok())
        })
        || RecordReader::open(path)
            .is_ok_and(|mut games| matches!(games.next_entry(), Ok(Some(_))));
    if !existed {
        let _ = std::fs::remove_file(path);
    }
    match is_input {
        true => Err(Error::bad_input("`--csv` would write over a bot, a variant or a record; give it a file such as grades.csv").at(path.display())),
        false => Ok(()),
    }
}

pub fn write(path: &Path, standings: &Standings) -> Result<()> {
    let opponents = standings.opponents();
    let names = opponents.iter().map(|&other| text(&standings.players[other].name));
    let mut rows = vec![COLUMNS.map(String::from).into_iter().chain(names).collect::<Vec<_>>()];
    for player in standings.players.iter().filter(|player| !player.is_opponent) {
        let (performance, results) = (&player.performance, player.performance.results);
        let mut row = vec![text(&player.name), text(&player.source)];
        row.extend(
            [results.games(), results.wins, results.draws, results.losses, performance.forfeits]
                .map(|count| count.to_string()),
        );
        row.push(score(results));
        row.push(text(performance.reasons().first().map_or("", |(reason, _)| reason)));
        row.extend(
            opponents
                .iter()
                .map(|other| score(player.against.get(other).copied().unwrap_or_default())),
        );
        rows.push(row);
    }
    let save = |path: &Path| {
        let mut file = csv::Writer::from_path(path)?;
        rows.iter().try_for_each(|row| file.write_record(row))?;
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
    saved.map_err(|error| unwritable(path, &error))
}

fn score(results: Results) -> String {
    results.score().map(|score| format!("{score:.4}")).unwrap_or_default()
}

/// A spreadsheet takes a cell that begins with one of these for a formula, unless `'` comes first.
fn text(text: &str) -> String {
    let text = printable(text);
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    format!("{}{text}", if is_formula { "'" } else { "" })
}

fn unwritable(path: &Path, error: &io::Error) -> Error {
    Error::bad_input(match error.kind() {
        io::ErrorKind::NotFound => {
            "its folder does not exist; make it, or check the path".to_owned()
        }
        _ => format!("it cannot be written: {error}"),
    })
    .at(path.display())
}
