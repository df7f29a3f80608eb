//! Finds, lists and deletes the games in the store.

use noughts_core::record::{GameRecord, Line};
use noughts_core::{Error, Recipe, Result};
use rusqlite::{OptionalExtension, Row, named_params};

use crate::games::from_json;
use crate::notes::LAST_GAME;
use crate::{Store, Unfinished, streaks};

/// All games, as one table.
const GAMES: &str = "(
    SELECT id, variant, ended_at AS date, TRUE AS finished, record AS game FROM games
    UNION ALL SELECT id, variant, played_at, FALSE, game FROM unfinished
) AS saved JOIN variants ON variants.id = saved.variant";

pub struct SavedGame {
    pub number: i64,
    /// Its name.
    pub variant: String,
    /// When it was last played, in UTC. An unfinished game from the first release has none.
    pub date: Option<String>,
    pub progress: Progress,
}

pub enum Progress {
    Finished(GameRecord),
    Unfinished(Unfinished),
    /// What is stored cannot be read. It can still be deleted.
    Damaged,
}

/// Which games to list. Texts ignore the case of ASCII letters.
#[derive(Clone, Default)]
pub struct GameFilter {
    pub variant: Option<String>,
    /// Part of a player's name.
    pub player: Option<String>,
    /// Part of the variant's name or of a player's.
    pub text: Option<String>,
    pub finished: Option<bool>,
    /// Only those with a lower number.
    pub before: Option<i64>,
    pub limit: Option<u32>,
}

impl Store {
    /// The highest numbers first.
    pub fn games(&self, filter: &GameFilter) -> Result<Vec<SavedGame>> {
        let has = |part: &str, text: &str| format!("instr(lower({text}), lower({part})) > 0");
        let newest = |table: &str,
                      date: &str,
                      game: &str,
                      finished: bool,
                      has_player: &dyn Fn(&str) -> String| {
            let (by_player, by_text, by_name) =
                (has_player(":player"), has_player(":text"), has(":text", "variants.name"));
            format!(
                "SELECT * FROM (SELECT {table}.id, variants.name, {date}, {finished}, {game}
                FROM {table} CROSS JOIN variants ON variants.id = variant
                WHERE {table}.id < :before AND coalesce(:finished, {finished}) = {finished}
                    AND (:variant IS NULL OR variants.name = :variant COLLATE NOCASE)
                    AND (:player IS NULL OR {by_player}) AND (:text IS NULL OR {by_name} OR {by_text})
                ORDER BY {table}.id DESC LIMIT :limit)"
            )
        };
        let in_seats = |part: &str| {
            format!(
                "EXISTS (SELECT 1 FROM seats WHERE seats.game = games.id AND {})",
                has(part, "seats.name")
            )
        };
        let in_json = |part: &str| {
            let names = "json_tree(iif(json_valid(game), coalesce(game -> 'names', game -> '$.setup.players'), '[]'))";
            format!("EXISTS (SELECT 1 FROM {names} WHERE type = 'text' AND {})", has(part, "atom"))
        };
        let sql = format!(
            "{} UNION ALL {} ORDER BY 1 DESC LIMIT :limit",
            newest("games", "ended_at", "record", true, &in_seats),
            newest("unfinished", "played_at", "game", false, &in_json),
        );
        let GameFilter { variant, player, text, finished, before, limit } = filter;
        let (before, limit) = (before.unwrap_or(i64::MAX), limit.map_or(-1, i64::from));
        let values = named_params! {
            ":variant": variant, ":player": player, ":text": text, ":finished": finished, ":before": before, ":limit": limit,
        };
        self.read(|db| db.prepare(&sql)?.query_map(values, saved_game)?.collect())
    }

    /// The game with this number, and its variant.
    pub fn game(&self, number: i64) -> Result<(SavedGame, Recipe)> {
        let sql = format!(
            "SELECT saved.id, name, date, finished, game, recipe FROM {GAMES} WHERE saved.id = ?"
        );
        let game = |row: &Row| Ok((saved_game(row)?, from_json(row, 5)?));
        self.read(|db| db.query_row(&sql, [number], game).optional())?
            .ok_or_else(|| missing(number))
    }

    /// The number of the game that was finished last.
    pub fn last_finished(&self) -> Result<Option<i64>> {
        let sql =
            "SELECT coalesce((SELECT id FROM games WHERE id = ?), (SELECT max(id) FROM games))";
        let noted: Option<i64> = self.note(LAST_GAME)?;
        self.read(|db| db.query_row(sql, [noted], |row| row.get(0)))
    }

    /// The number of the one that was played last, of those that were hosted, or were not.
    pub fn last_unfinished(&self, is_hosted: bool) -> Result<Option<i64>> {
        let sql = "SELECT id FROM unfinished
            WHERE iif(json_valid(game), coalesce(game ->> 'is_hosted', 0), 0) = ? ORDER BY recency DESC LIMIT 1";
        self.read(|db| db.query_row(sql, [is_hosted], |row| row.get(0)).optional())
    }

    /// All of them or none. Points, levels and ratings stay, and a streak that a game interrupted ends.
    pub fn delete_games(&mut self, numbers: &[i64]) -> Result<()> {
        numbers.iter().try_for_each(|&number| self.game(number).map(drop))?;
        self.write(|db| {
            for &number in numbers {
                streaks::end_all_of(db, Some(number))?;
                db.execute("DELETE FROM seats WHERE game = ?", [number])?;
                db.execute("DELETE FROM games WHERE id = ?", [number])?;
                db.execute("DELETE FROM unfinished WHERE id = ?", [number])?;
            }
            Ok(())
        })
    }
}

fn missing(number: i64) -> Error {
    Error::bad_input(format!(
        "there is no saved game {number}; `noughts games` lists their numbers"
    ))
}

fn saved_game(row: &Row) -> rusqlite::Result<SavedGame> {
    let progress = match row.get(3)? {
        true => match Line::parse(&row.get::<_, String>(4)?) {
            Ok(Line::Game(record)) => Progress::Finished(record),
            _ => Progress::Damaged,
        },
        false => from_json(row, 4).map_or(Progress::Damaged, Progress::Unfinished),
    };
    Ok(SavedGame { number: row.get(0)?, variant: row.get(1)?, date: row.get(2)?, progress })
}
