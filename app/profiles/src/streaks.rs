//! Streaks: wins in a row. A game that is left unfinished interrupts one.
//!
//! A profile's `streak` counts its wins since its last loss or draw. An unfinished game has, under
//! `runs`, what that count was for each of its profiles when it was last played. Those wins are
//! left out of the streak for as long as the game stays unfinished.

use rusqlite::{Connection, Result};

use crate::ProfileId;

/// SQL for the streak of the current row of `profiles`.
pub(crate) const STREAK: &str = r#"max(0, streak - coalesce(
    (SELECT max(game ->> ('$.runs."' || profiles.id || '"')) FROM unfinished WHERE json_valid(game)), 0))"#;

/// Notes in an unfinished game how long this profile's streak is now.
pub(crate) fn interrupt(db: &Connection, slot: i64, profile: ProfileId) -> Result<()> {
    let sql = "UPDATE unfinished
        SET game = json_set(game, ?2, (SELECT streak FROM profiles WHERE id = ?3)) WHERE id = ?1";
    db.execute(sql, (slot, path(profile), profile)).map(drop)
}

/// Ends a streak. Finishing a game that was left does not restore it.
pub(crate) fn end(db: &Connection, profile: ProfileId) -> Result<()> {
    db.execute("UPDATE profiles SET streak = 0 WHERE id = ?", [profile])?;
    let sql = "UPDATE unfinished SET game = json_remove(game, ?1)
        WHERE CASE WHEN json_valid(game) THEN game ->> ?1 END IS NOT NULL";
    db.execute(sql, [path(profile)]).map(drop)
}

/// Ends the streaks that a game interrupts, because it can no longer count.
pub(crate) fn end_all_of(db: &Connection, slot: Option<i64>) -> Result<()> {
    let sql = "SELECT CAST(key AS INTEGER) FROM unfinished, json_each(iif(json_valid(game), game, '{}'), '$.runs')
        WHERE unfinished.id = ?";
    let profiles: Result<Vec<_>> = db.prepare(sql)?.query_map([slot], |row| row.get(0))?.collect();
    profiles?.into_iter().try_for_each(|profile| end(db, profile))
}

fn path(profile: ProfileId) -> String {
    format!(r#"$.runs."{profile}""#)
}
