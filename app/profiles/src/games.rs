//! Stores games, finished or not.

use noughts_core::record::GameRecord;
use noughts_core::{Clocks, Recipe, Result};
use rusqlite::Error::{FromSqlConversionFailure, ToSqlConversionFailure};
use rusqlite::types::Type;
use rusqlite::{Connection, Row};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::notes::{self, LAST_GAME};
use crate::{Ladder, Profile, ProfileId, Rating, Standing, Store, profile, ratings, streaks};

pub(crate) struct FinishedGame {
    pub(crate) recipe: Recipe,
    pub(crate) record: GameRecord,
}

/// What a finished game means for one seat.
pub(crate) struct SeatResult {
    pub(crate) profile: Option<ProfileId>,
    pub(crate) score: i32,
    pub(crate) assisted: bool,
    /// That of a bot on the ladder.
    pub(crate) rating: Option<f64>,
}

/// What a finished game did to a profile.
pub(crate) struct Change {
    /// As it was.
    pub(crate) profile: Profile,
    pub(crate) now: Standing,
    /// Before and after, if the game was rated.
    pub(crate) rating: Option<[Rating; 2]>,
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
    /// By seat. A game from the first release has them only in its `setup`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub names: Vec<String>,
    /// Only `host` resumes it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_hosted: bool,
    /// What the caller needs to seat the same players again.
    pub setup: serde_json::Value,
}

impl Store {
    /// Writes over `slot` or, with none, takes a new one. It interrupts the streaks of `profiles`.
    pub(crate) fn save_unfinished(
        &mut self,
        slot: Option<i64>,
        recipe: &Recipe,
        game: &Unfinished,
        profiles: &[ProfileId],
    ) -> Result<i64> {
        let sql = "REPLACE INTO unfinished VALUES (?, (SELECT coalesce(max(recency), 0) + 1 FROM unfinished), ?, ?, datetime())";
        self.write(|db| {
            streaks::end_all_of(db, slot.filter(|_| game.set_up))?;
            let slot = number_for(db, slot)?;
            db.execute(sql, (slot, variant_id(db, recipe)?, to_json(game)?))?;
            for &profile in profiles.iter().filter(|_| !game.set_up) {
                streaks::interrupt(db, slot, profile)?;
            }
            Ok(slot)
        })
    }

    pub(crate) fn drop_unfinished(&mut self, slot: i64) -> Result<()> {
        self.write(|db| db.execute("DELETE FROM unfinished WHERE id = ?", [slot]).map(drop))
    }

    /// Saves a game and its players' new standings as one. `rated_as` is the name of the variant's ratings.
    pub(crate) fn finish(
        &mut self,
        slot: Option<i64>,
        set_up: bool,
        game: &FinishedGame,
        results: &[SeatResult],
        (ladder, rated_as): (Ladder, &str),
    ) -> Result<Vec<Change>> {
        self.write(|db| {
            streaks::end_all_of(db, slot.filter(|_| set_up))?;
            db.execute("DELETE FROM unfinished WHERE id = ?", [slot])?;
            let (game_id, mut changes) = (number_for(db, slot)?, Vec::new());
            let row = (game_id, variant_id(db, &game.recipe)?, to_json(&game.record)?);
            db.execute("INSERT INTO games (id, variant, record) VALUES (?, ?, ?)", row)?;
            notes::set(db, LAST_GAME, &game_id)?;
            let ratings = ratings::after(db, rated_as, results)?;
            for ((name, result), seat) in game.record.players.iter().zip(results).zip(1..=i64::MAX) {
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
                    let rating = ratings.get(seat as usize - 1).copied().flatten();
                    rating.map(|[_, now]| ratings::set(db, profile.id, rated_as, now)).transpose()?;
                    changes.push(Change { profile, now, rating });
                }
            }
            Ok(changes)
        })
    }
}

/// A game keeps its number, unless another program has finished it meanwhile. None is used twice.
fn number_for(db: &Connection, slot: Option<i64>) -> rusqlite::Result<i64> {
    let sql = "SELECT coalesce(
        (SELECT ?1 WHERE NOT EXISTS (SELECT 1 FROM games WHERE id = ?1)),
        (SELECT max(seq) + 1 FROM sqlite_sequence WHERE name IN ('games', 'unfinished')), 1)";
    db.query_row(sql, [slot], |row| row.get(0))
}

fn variant_id(db: &Connection, recipe: &Recipe) -> rusqlite::Result<i64> {
    let json = to_json(recipe)?;
    let sql = "INSERT INTO variants (name, recipe) VALUES (?, ?) ON CONFLICT DO NOTHING";
    db.execute(sql, (&recipe.name, &json))?;
    db.query_row("SELECT id FROM variants WHERE recipe = ?", [json], |row| row.get(0))
}

pub(crate) fn to_json(value: &impl Serialize) -> rusqlite::Result<String> {
    serde_json::to_string(value).map_err(|error| ToSqlConversionFailure(error.into()))
}

pub(crate) fn from_json<T: DeserializeOwned>(row: &Row, column: usize) -> rusqlite::Result<T> {
    serde_json::from_str(&row.get::<_, String>(column)?)
        .map_err(|error| FromSqlConversionFailure(column, Type::Text, error.into()))
}
