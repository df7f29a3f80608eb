//! Each profile's Glicko-2 rating and its puzzles, for each variant.

use std::collections::BTreeMap;

use noughts_core::Result;
use rusqlite::{Connection, OptionalExtension, Row};
use skillratings::Outcomes;
pub use skillratings::glicko2::Glicko2Rating as Rating;
use skillratings::glicko2::{Glicko2Config, glicko2};

use crate::games::SeatResult;
use crate::{ProfileId, Store};

/// Of a bot on the ladder. Anyone else with no rating counts as a newcomer, whose is 350.
const BOT_DEVIATION: f64 = 60.0;

#[derive(Clone, Copy, serde::Serialize)]
pub struct Puzzles {
    /// At the first try, with no hint.
    pub solved: u32,
    pub tried: u32,
}

impl Store {
    /// By variant.
    pub fn ratings(&self, profile: ProfileId) -> Result<BTreeMap<String, Rating>> {
        let sql = "SELECT rating, deviation, volatility, variant FROM ratings WHERE profile = ?";
        self.read(|db| {
            db.prepare(sql)?.query_map([profile], |row| Ok((row.get(3)?, rating(row)?)))?.collect()
        })
    }

    /// By variant.
    pub fn puzzles(&self, profile: ProfileId) -> Result<BTreeMap<String, Puzzles>> {
        let sql = "SELECT solved, tried, variant FROM puzzles WHERE profile = ?";
        self.read(|db| {
            db.prepare(sql)?.query_map([profile], |row| Ok((row.get(2)?, puzzles(row)?)))?.collect()
        })
    }

    /// Gives the tally now, unless the profile has been removed.
    pub fn count_puzzle(
        &mut self,
        profile: ProfileId,
        variant: &str,
        is_solved: bool,
    ) -> Result<Option<Puzzles>> {
        let sql = "INSERT INTO puzzles SELECT id, ?2, ?3, 1 FROM profiles WHERE id = ?1
            ON CONFLICT DO UPDATE SET solved = solved + ?3, tried = tried + 1 RETURNING solved, tried";
        self.write(|db| db.query_row(sql, (profile, variant, is_solved), puzzles).optional())
    }
}

fn rating(row: &Row) -> rusqlite::Result<Rating> {
    Ok(Rating { rating: row.get(0)?, deviation: row.get(1)?, volatility: row.get(2)? })
}

fn puzzles(row: &Row) -> rusqlite::Result<Puzzles> {
    Ok(Puzzles { solved: row.get(0)?, tried: row.get(1)? })
}

/// By seat, the rating before and after a game of two seats. A seat that had help is rated only if it lost.
pub(crate) fn after(
    db: &Connection,
    variant: &str,
    results: &[SeatResult],
) -> rusqlite::Result<Vec<Option<[Rating; 2]>>> {
    let [first, second] = results else { return Ok(Vec::new()) };
    let sql = "SELECT rating, deviation, volatility FROM ratings WHERE profile = ? AND variant = ?";
    let before = |seat: &SeatResult| -> rusqlite::Result<_> {
        let of_bot =
            seat.rating.map(|rating| Rating { rating, deviation: BOT_DEVIATION, ..Rating::new() });
        Ok(db
            .query_row(sql, (seat.profile, variant), rating)
            .optional()?
            .or(of_bot)
            .unwrap_or_default())
    };
    let change = |own: &SeatResult, other| {
        let outcome =
            [Outcomes::LOSS, Outcomes::DRAW, Outcomes::WIN][(own.score.signum() + 1) as usize];
        let (was, other) = (before(own)?, before(other)?);
        let now = glicko2(&was, &other, &outcome, &Glicko2Config::new()).0;
        Ok((!own.assisted || own.score < 0).then_some([was, now]))
    };
    [change(first, second), change(second, first)].into_iter().collect()
}

pub(crate) fn set(
    db: &Connection,
    profile: ProfileId,
    variant: &str,
    now: Rating,
) -> rusqlite::Result<()> {
    let row = (profile, variant, now.rating, now.deviation, now.volatility);
    db.execute("REPLACE INTO ratings VALUES (?, ?, ?, ?, ?)", row).map(drop)
}
