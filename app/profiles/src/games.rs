//! Games in the store, finished or not.

use noughts_core::record::{GameRecord, Line};
use noughts_core::{Clocks, Error, Recipe, Result};
use rusqlite::Error::{FromSqlConversionFailure, ToSqlConversionFailure};
use rusqlite::types::Type;
use rusqlite::{Connection, OptionalExtension, Row};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{Ladder, Profile, ProfileId, Standing, Store, profile, streaks};

pub struct FinishedGame {
    pub recipe: Recipe,
    pub record: GameRecord,
}

/// What a finished game means for one seat.
pub(crate) struct SeatResult {
    pub(crate) profile: Option<ProfileId>,
    pub(crate) score: i32,
    pub(crate) assisted: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Unfinished {
    /// The game's own.
    pub seed: u64,
    pub moves: Vec<String>,
    /// For each seat, its player's place in `setup`'s list.
    pub order: Vec<usize>,
    /// For each seat, whether it has had an undo or a hint.
    pub assisted: Vec<bool>,
    /// It began from a given position, or its players were changed, so it does not count.
    #[serde(default)]
    pub set_up: bool,
    /// The seats that a bot has taken from a human.
    #[serde(default)]
    pub handed_over: Vec<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub clocks: Option<Clocks>,
    /// Only `host` resumes it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_hosted: bool,
    /// What the caller needs to seat the same players again.
    pub setup: serde_json::Value,
}

impl Store {
    pub fn last_game(&self) -> Result<Option<FinishedGame>> {
        let sql = "SELECT recipe, record FROM games JOIN variants ON variants.id = variant ORDER BY games.id DESC LIMIT 1";
        let game = |row: &Row| Ok((from_json(row, 0)?, row.get::<_, String>(1)?));
        let Some((recipe, line)) = self.read(|db| db.query_row(sql, [], game).optional())? else {
            return Ok(None);
        };
        match Line::parse(&line)? {
            Line::Game(record) => Ok(Some(FinishedGame { recipe, record })),
            _ => Err(Error::bad_input("the last game is damaged, and cannot be shown")),
        }
    }

    /// The one that was played last of those that were hosted, or were not, with its slot and its variant.
    pub fn last_unfinished(&self, is_hosted: bool) -> Result<Option<(i64, Recipe, Unfinished)>> {
        let sql = "SELECT unfinished.id, recipe, game FROM unfinished JOIN variants ON variants.id = variant
            WHERE iif(json_valid(game), coalesce(game ->> 'is_hosted', 0), 0) = ? ORDER BY recency DESC LIMIT 1";
        let game = |row: &Row| Ok((row.get(0)?, from_json(row, 1)?, from_json(row, 2)?));
        self.read(|db| db.query_row(sql, [is_hosted], game).optional())
    }

    /// Writes over `slot` or, with none, takes a new one. It interrupts the streaks of `profiles`.
    pub(crate) fn save_unfinished(
        &mut self,
        slot: Option<i64>,
        recipe: &Recipe,
        game: &Unfinished,
        profiles: &[ProfileId],
    ) -> Result<i64> {
        let sql = "REPLACE INTO unfinished VALUES (?, (SELECT coalesce(max(recency), 0) + 1 FROM unfinished), ?, ?)";
        self.write(|db| {
            streaks::end_all_of(db, slot.filter(|_| game.set_up))?;
            db.execute(sql, (slot, variant_id(db, recipe)?, to_json(game)?))?;
            let slot = db.last_insert_rowid();
            for &profile in profiles.iter().filter(|_| !game.set_up) {
                streaks::interrupt(db, slot, profile)?;
            }
            Ok(slot)
        })
    }

    pub(crate) fn drop_unfinished(&mut self, slot: i64) -> Result<()> {
        self.write(|db| db.execute("DELETE FROM unfinished WHERE id = ?", [slot]).map(drop))
    }

    /// Saves a game and its players' new standings as one. Gives each profile as it was, and its standing now.
    pub(crate) fn finish(
        &mut self,
        slot: Option<i64>,
        set_up: bool,
        game: &FinishedGame,
        results: &[SeatResult],
        ladder: Ladder,
    ) -> Result<Vec<(Profile, Standing)>> {
        self.write(|db| {
            streaks::end_all_of(db, slot.filter(|_| set_up))?;
            db.execute("DELETE FROM unfinished WHERE id = ?", [slot])?;
            let row = (variant_id(db, &game.recipe)?, to_json(&game.record)?);
            db.execute("INSERT INTO games (variant, record) VALUES (?, ?)", row)?;
            let (game_id, mut changes) = (db.last_insert_rowid(), Vec::new());
            for ((name, result), seat) in game.record.players.iter().zip(results).zip(1..) {
                // Read under the lock: another program may have changed or removed it since the game began.
                let profile = result.profile.map(|id| profile::by_id(db, id)).transpose()?.flatten();
                let id = profile.as_ref().map(|profile| profile.id);
                db.execute("INSERT INTO seats VALUES (?, ?, ?, ?, ?)", (game_id, seat, name, id, result.score))?;
                if let Some(profile) = profile {
                    let now = profile.standing.after(result.score, result.assisted, ladder);
                    let sql = "UPDATE profiles SET level = ?, games = ?, points = ?, streak = streak + ? WHERE id = ?";
                    let won = now.streak.saturating_sub(profile.standing.streak);
                    db.execute(sql, (now.level, now.games, now.points, won, id))?;
                    if result.score <= 0 {
                        streaks::end(db, profile.id)?;
                    }
                    changes.push((profile, now));
                }
            }
            Ok(changes)
        })
    }
}

fn variant_id(db: &Connection, recipe: &Recipe) -> rusqlite::Result<i64> {
    let json = to_json(recipe)?;
    let sql = "INSERT INTO variants (name, recipe) VALUES (?, ?) ON CONFLICT DO NOTHING";
    db.execute(sql, (&recipe.name, &json))?;
    db.query_row("SELECT id FROM variants WHERE recipe = ?", [json], |row| row.get(0))
}

fn to_json(value: &impl Serialize) -> rusqlite::Result<String> {
    serde_json::to_string(value).map_err(|error| ToSqlConversionFailure(error.into()))
}

fn from_json<T: DeserializeOwned>(row: &Row, column: usize) -> rusqlite::Result<T> {
    serde_json::from_str(&row.get::<_, String>(column)?)
        .map_err(|error| FromSqlConversionFailure(column, Type::Text, error.into()))
}
