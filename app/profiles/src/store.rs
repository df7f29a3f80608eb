//! The database file: opening it, and refusing one that this release must not change.
//!
//! It has a write-ahead log, so that a reader never blocks a save. Each use opens and closes it,
//! which moves the log into the file: between saves, the file alone can be copied or replaced.

use std::path::{Path, PathBuf};
use std::time::Duration;

use noughts_core::{Error, Result};
use rusqlite::backup::Backup;
use rusqlite::{Connection, ErrorCode, Transaction, TransactionBehavior};

const FILE: &str = "noughts.db";
/// "NGHT", in SQLite's header.
const APPLICATION_ID: i32 = 0x4e47_4854;
/// Each takes the schema from the version that is its index to the next.
const MIGRATIONS: [&str; 2] = [include_str!("schema-1.sql"), include_str!("schema-2.sql")];
/// A larger file is checked for damage before its first write, and not when it is opened.
const QUICKLY_CHECKED_BYTES: u64 = 4 << 20;
/// How long another program's write may delay ours.
const LOCK_TIMEOUT: Duration = Duration::from_secs(10);

pub struct Store {
    path: PathBuf,
    /// Until something is written there need be no file.
    pub(crate) on_disk: bool,
    is_checked: bool,
}

/// Why a database cannot be used.
enum Unusable {
    /// What the file is, and what to do about it.
    Refused(String, &'static str),
    Failed(rusqlite::Error),
}

fn damaged(why: &str) -> Unusable {
    let advice = "restore it from a backup, or move it away to start again";
    Unusable::Refused(format!("damaged ({why})"), advice)
}

impl From<rusqlite::Error> for Unusable {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::NotADatabase | ErrorCode::DatabaseCorrupt) | None => {
                damaged(&error.to_string())
            }
            Some(_) => Self::Failed(error),
        }
    }
}

type Attempt<T> = std::result::Result<T, Unusable>;

impl Store {
    /// A damaged database, or one from a newer release, is an error, and is never written to.
    pub fn open(folder: &Path) -> Result<Self> {
        let path = folder.join(FILE);
        let is_checked = path.metadata().map_or(0, |file| file.len()) <= QUICKLY_CHECKED_BYTES;
        let store = Self { on_disk: path.exists(), path, is_checked };
        if is_checked { store.check() } else { store.read(|_| Ok(())) }.map(|()| store)
    }

    fn check(&self) -> Result<()> {
        // The file is not brought up to date for this, since it may be damaged.
        self.read_with(|path| check(&open(path)?))
    }

    /// An error if the file was there and has gone. The next write makes a new one.
    pub(crate) fn removal(&self) -> Option<Error> {
        let error = || Error::system("it was removed during the game").at(self.path.display());
        (self.on_disk && !self.path.exists()).then(error)
    }

    pub(crate) fn read<T>(&self, query: impl Fn(&Connection) -> rusqlite::Result<T>) -> Result<T> {
        self.read_with(|path| {
            let mut db = open(path)?;
            // A file that is locked or read-only is brought up to date in memory.
            db.busy_timeout(Duration::ZERO)?;
            let migrated = migrate(&mut db);
            db.busy_timeout(LOCK_TIMEOUT)?;
            if let Err(Unusable::Failed(_)) = migrated
                && version(&*db.transaction()?)? < MIGRATIONS.len()
            {
                let mut copy = Connection::open_in_memory()?;
                Backup::new(&db, &mut copy)?.run_to_completion(
                    i32::MAX,
                    Duration::from_millis(10),
                    None,
                )?;
                db = copy;
            }
            migrate(&mut db)?;
            Ok(query(&db)?)
        })
    }

    fn read_with<T>(&self, read: impl Fn(&Path) -> Attempt<T>) -> Result<T> {
        let result = match read(if self.path.exists() { &self.path } else { ":memory:".as_ref() }) {
            // Where no log can be made, as on a full or read-only disk, the file alone is read.
            Err(Unusable::Failed(_)) if !self.has_log() => read(&self.unchanging()),
            result => result,
        };
        result.map_err(|why| self.explain(why))
    }

    /// All of it is on the disk when this returns, or none of it.
    pub(crate) fn write<T>(
        &mut self,
        change: impl FnOnce(&Transaction) -> rusqlite::Result<T>,
    ) -> Result<T> {
        let folder = self.path.with_file_name("");
        std::fs::create_dir_all(&folder).map_err(|error| {
            Error::system(format!("the folder cannot be made: {error}")).at(folder.display())
        })?;
        if !self.is_checked {
            self.check()?;
            self.is_checked = true;
        }
        let write = || -> Attempt<T> {
            let mut db = open(&self.path)?;
            version(&*db.transaction()?)?;
            // A reader of a database that has no log yet prevents this, and a later write does it.
            db.busy_timeout(Duration::ZERO)?;
            let _ = db.pragma_update(None, "journal_mode", "WAL");
            db.busy_timeout(LOCK_TIMEOUT)?;
            migrate(&mut db)?;
            let transaction = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
            // A newer release may have upgraded the file just now.
            version(&transaction)?;
            let result = change(&transaction)?;
            transaction.commit()?;
            Ok(result)
        };
        let result = write().map_err(|why| self.explain(why))?;
        self.on_disk = true;
        Ok(result)
    }

    fn has_log(&self) -> bool {
        let is_there =
            |ending| self.path.with_extension(ending).metadata().is_ok_and(|it| it.len() > 0);
        is_there("db-wal") || is_there("db-journal")
    }

    /// SQLite's name for the file, to be read with no locks and no log.
    fn unchanging(&self) -> PathBuf {
        let bytes = self.path.as_os_str().as_encoded_bytes().iter();
        format!("file:{}?immutable=1", bytes.map(|byte| format!("%{byte:02x}")).collect::<String>())
            .into()
    }

    fn explain(&self, why: Unusable) -> Error {
        let path = self.path.display();
        match why {
            Unusable::Refused(what, advice) => {
                Error::bad_input(format!("{path} is {what}, and was not changed; {advice}"))
            }
            Unusable::Failed(error) => Error::system(match error.sqlite_error_code() {
                Some(ErrorCode::DatabaseBusy) => {
                    format!("{path}: another program is keeping it locked; close that one")
                }
                _ => format!("{path}: {error}"),
            }),
        }
    }
}

fn open(path: &Path) -> Attempt<Connection> {
    let db = Connection::open(path)?;
    db.busy_timeout(LOCK_TIMEOUT)?;
    // A hosted game's tokens must go when its row does.
    db.execute_batch(
        "PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON",
    )?;
    Ok(db)
}

fn check(db: &Connection) -> Attempt<()> {
    version(&*db.unchecked_transaction()?)?;
    let verdict: String = db.query_row("PRAGMA quick_check(1)", [], |row| row.get(0))?;
    match verdict.lines().last() {
        Some("ok") => Ok(()),
        why => Err(damaged(why.unwrap_or_default())),
    }
}

/// Brings the schema up to date in one transaction, so a kill leaves the old one or the new.
fn migrate(db: &mut Connection) -> Attempt<()> {
    if version(&*db.transaction()?)? < MIGRATIONS.len() {
        check(db)?;
        // Another program may migrate it first, so look again under the lock.
        let transaction = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
        for sql in &MIGRATIONS[version(&transaction)?..] {
            transaction.execute_batch(sql)?;
        }
        transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
        transaction.pragma_update(None, "user_version", MIGRATIONS.len() as u32)?;
        transaction.commit()?;
    }
    Ok(())
}

/// Of the schema, if the database is ours and this release knows that version.
fn version(db: &Connection) -> Attempt<usize> {
    let number = |name| db.pragma_query_value(None, name, |row| row.get::<_, i32>(0));
    let (owner, version) = (number("application_id")?, number("user_version")? as u32 as usize);
    let is_empty: bool =
        db.query_row("SELECT count(*) = 0 FROM sqlite_schema", [], |row| row.get(0))?;
    if owner != APPLICATION_ID && !(is_empty && version == 0 && owner == 0) {
        Err(Unusable::Refused("another program's database".into(), "move it away"))
    } else if version > MIGRATIONS.len() {
        Err(Unusable::Refused("from a newer version of noughts".into(), "upgrade to use it"))
    } else {
        Ok(version)
    }
}
