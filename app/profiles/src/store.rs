//! The database file: opening it, and leaving alone one that is not ours to change.

use std::path::{Path, PathBuf};
use std::time::Duration;

use noughts_core::{Error, Result};
use rusqlite::{Connection, ErrorCode, Transaction, TransactionBehavior};

const FILE: &str = "noughts.db";
/// "NGHT", in SQLite's header.
const APPLICATION_ID: i32 = 0x4e47_4854;
/// Each takes the schema from the version that is its index to the next.
const MIGRATIONS: [&str; 1] = [include_str!("schema-1.sql")];
/// For another program's transaction to end.
const PATIENCE: Duration = Duration::from_secs(10);

pub struct Store {
    path: PathBuf,
    connection: Connection,
    /// Until something is written there need be no file, and an empty database in memory stands in.
    on_disk: bool,
}

impl Store {
    /// A damaged database, or one from a newer release, is an error, and is never written to.
    pub fn open(folder: &Path) -> Result<Self> {
        let path = folder.join(FILE);
        let on_disk = path.exists();
        Ok(Self { connection: connect(&path, on_disk)?, path, on_disk })
    }

    pub(crate) fn read<T>(
        &self,
        query: impl FnOnce(&Connection) -> rusqlite::Result<T>,
    ) -> Result<T> {
        query(&self.connection).map_err(|error| explain(&self.path, &error))
    }

    /// All of it is on the disk when this returns, or none of it.
    pub(crate) fn write<T>(
        &mut self,
        change: impl FnOnce(&Transaction) -> rusqlite::Result<T>,
    ) -> Result<T> {
        if !self.on_disk {
            let folder = self.path.with_file_name("");
            std::fs::create_dir_all(&folder).map_err(|error| {
                Error::system(format!("{}: the folder cannot be made: {error}", folder.display()))
            })?;
            (self.connection, self.on_disk) = (connect(&self.path, true)?, true);
        }
        let commit = |transaction: Transaction| {
            // A newer release may have taken the file over since it was opened.
            if version(&transaction)? > MIGRATIONS.len() {
                return Ok(None);
            }
            let result = change(&transaction)?;
            transaction.commit().map(|()| Some(result))
        };
        let result = self
            .connection
            .transaction_with_behavior(TransactionBehavior::Immediate)
            .and_then(commit);
        result.map_err(|error| explain(&self.path, &error))?.ok_or_else(|| too_new(&self.path))
    }
}

enum Found {
    Ours,
    Newer,
    Foreign,
    Damaged(String),
}

fn connect(path: &Path, on_disk: bool) -> Result<Connection> {
    let opened = if on_disk { Connection::open(path) } else { Connection::open_in_memory() };
    let (found, connection) = opened
        .and_then(|mut connection| Ok((prepare(&mut connection)?, connection)))
        .map_err(|error| explain(path, &error))?;
    match found {
        Found::Ours => Ok(connection),
        Found::Newer => Err(too_new(path)),
        Found::Foreign => Err(damaged(path, "it is another program's database")),
        Found::Damaged(why) => Err(damaged(path, &why)),
    }
}

fn prepare(connection: &mut Connection) -> rusqlite::Result<Found> {
    connection.busy_timeout(PATIENCE)?;
    connection.execute_batch("PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL")?;
    let (found, outdated) = inspect(&*connection.transaction()?)?;
    if !(matches!(found, Found::Ours) && outdated) {
        return Ok(found);
    }
    // Another program may migrate it first, so look again under the lock.
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let (found, outdated) = inspect(&transaction)?;
    if matches!(found, Found::Ours) && outdated {
        MIGRATIONS[version(&transaction)?..]
            .iter()
            .try_for_each(|sql| transaction.execute_batch(sql))?;
        transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
        transaction.pragma_update(None, "user_version", MIGRATIONS.len() as u32)?;
        transaction.commit()?;
    }
    Ok(found)
}

/// What the file is, and whether it needs migrating.
fn inspect(connection: &Connection) -> rusqlite::Result<(Found, bool)> {
    let version = version(connection)?;
    let owner: i32 = connection.pragma_query_value(None, "application_id", |row| row.get(0))?;
    let is_empty: bool =
        connection.query_row("SELECT count(*) = 0 FROM sqlite_schema", [], |row| row.get(0))?;
    let found = if version > MIGRATIONS.len() {
        Found::Newer
    } else if owner != APPLICATION_ID && !(is_empty && version == 0) {
        Found::Foreign
    } else {
        let verdict: String =
            connection.query_row("PRAGMA quick_check(1)", [], |row| row.get(0))?;
        if verdict == "ok" {
            Found::Ours
        } else {
            Found::Damaged(verdict.lines().last().unwrap_or_default().to_owned())
        }
    };
    Ok((found, version < MIGRATIONS.len()))
}

fn version(connection: &Connection) -> rusqlite::Result<usize> {
    connection
        .pragma_query_value(None, "user_version", |row| row.get(0))
        .map(|version: i32| version as u32 as usize)
}

fn explain(path: &Path, error: &rusqlite::Error) -> Error {
    match error.sqlite_error_code() {
        Some(ErrorCode::NotADatabase | ErrorCode::DatabaseCorrupt) | None => {
            damaged(path, &error.to_string())
        }
        Some(ErrorCode::DatabaseBusy) => Error::system(format!(
            "{}: another program is keeping it locked; close that one",
            path.display()
        )),
        Some(_) => Error::system(format!("{}: {error}", path.display())),
    }
}

fn damaged(path: &Path, why: &str) -> Error {
    Error::bad_input(format!(
        "{} is damaged ({why}), and has been left as it is; restore it from a backup, or move it away to start afresh",
        path.display()
    ))
}

fn too_new(path: &Path) -> Error {
    Error::bad_input(format!(
        "{} is from a newer version of noughts, and has been left as it is; upgrade to use it",
        path.display()
    ))
}
