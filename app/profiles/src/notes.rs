//! Single values, by name.

use noughts_core::Result;
use rusqlite::{Connection, OptionalExtension};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Store;
use crate::games::{from_json, to_json};

/// The number of the game that was finished last.
pub(crate) const LAST_GAME: &str = "last game";

impl Store {
    pub fn note<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>> {
        let sql = "SELECT value FROM notes WHERE name = ?";
        self.read(|db| db.query_row(sql, [name], |row| from_json(row, 0)).optional())
    }

    pub fn set_note(&mut self, name: &str, value: &impl Serialize) -> Result<()> {
        self.write(|db| set(db, name, value))
    }
}

pub(crate) fn set(db: &Connection, name: &str, value: &impl Serialize) -> rusqlite::Result<()> {
    db.execute("REPLACE INTO notes VALUES (?, ?)", (name, to_json(value)?)).map(drop)
}
