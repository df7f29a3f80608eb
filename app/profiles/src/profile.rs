//! Profiles: adding, finding, renaming and removing them.

use noughts_core::text::{is_terminal_control, nearest, quoted};
use noughts_core::{Error, Result};
use rusqlite::{Connection, OptionalExtension, Row};
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use crate::runs::RUN;
use crate::{Standing, Store};

const MAX_NICKNAME: usize = 64;

/// Outlasts a change of nickname, and is never used twice.
pub type ProfileId = i64;

#[derive(Clone, Debug)]
pub struct Profile {
    pub id: ProfileId,
    pub nickname: String,
    pub symbol: String,
    pub standing: Standing,
}

/// A profile's results in one variant against one opponent.
#[derive(serde::Serialize)]
pub struct Tally {
    pub variant: String,
    pub opponent: String,
    pub wins: u32,
    pub draws: u32,
    pub losses: u32,
}

impl Store {
    /// The oldest first.
    pub fn profiles(&self) -> Result<Vec<Profile>> {
        self.read(|db| db.prepare(&select("ORDER BY id"))?.query_map([], from_row)?.collect())
    }

    /// Nicknames ignore letter case.
    pub fn profile(&self, nickname: &str) -> Result<Profile> {
        let all = self.profiles()?;
        all.iter().find(|profile| fold(&profile.nickname) == fold(nickname)).cloned().ok_or_else(
            || {
                let advice =
                    match nearest(nickname, all.iter().map(|profile| profile.nickname.as_str()))
                        .first()
                    {
                        Some(near) => format!("did you mean {}?", quoted(near)),
                        None => "`noughts profiles add NICKNAME` makes one".to_owned(),
                    };
                Error::bad_input(format!(
                    "there is no profile named {}; {advice}",
                    quoted(nickname)
                ))
            },
        )
    }

    /// Whether a new profile could have this nickname.
    pub fn check_nickname(&self, nickname: &str) -> Result<()> {
        let nickname = checked_nickname(nickname)?;
        if self.profile(nickname).is_ok() { Err(taken(nickname)) } else { Ok(()) }
    }

    /// A blank symbol is X.
    pub fn add_profile(&mut self, nickname: &str, symbol: &str) -> Result<Profile> {
        let (nickname, symbol) = (checked_nickname(nickname)?, checked_symbol(symbol)?);
        let sql = "INSERT INTO profiles (nickname, folded, symbol) VALUES (?, ?, ?) ON CONFLICT DO NOTHING";
        match self.write(|db| db.execute(sql, (nickname, fold(nickname), symbol)))? {
            0 => Err(taken(nickname)),
            _ => self.profile(nickname),
        }
    }

    pub fn rename_profile(&mut self, old: &str, new: &str) -> Result<Profile> {
        let (id, new) = (self.profile(old)?.id, checked_nickname(new)?);
        match self.write(|db| {
            db.execute(
                "UPDATE OR IGNORE profiles SET nickname = ?, folded = ? WHERE id = ?",
                (new, fold(new), id),
            )
        })? {
            0 => Err(taken(new)),
            _ => self.profile(new),
        }
    }

    /// Its games stay, for the sake of its opponents' records.
    pub fn remove_profile(&mut self, nickname: &str) -> Result<Profile> {
        let profile = self.profile(nickname)?;
        self.write(|db| db.execute("DELETE FROM profiles WHERE id = ?", [profile.id]))?;
        Ok(profile)
    }

    /// A game of three or more counts once against each opponent.
    pub fn record(&self, profile: ProfileId) -> Result<Vec<Tally>> {
        let sql = "
            SELECT variants.name, coalesce(profiles.nickname, other.name), sum(own.score > 0), sum(own.score = 0), sum(own.score < 0)
            FROM seats AS own
            JOIN seats AS other ON other.game = own.game AND other.seat != own.seat
            JOIN games ON games.id = own.game
            JOIN variants ON variants.id = games.variant
            LEFT JOIN profiles ON profiles.id = other.profile
            WHERE own.profile = ? GROUP BY 1, 2 ORDER BY 1, 2";
        let tally = |row: &Row| {
            Ok(Tally {
                variant: row.get(0)?,
                opponent: row.get(1)?,
                wins: row.get(2)?,
                draws: row.get(3)?,
                losses: row.get(4)?,
            })
        };
        self.read(|db| db.prepare(sql)?.query_map([profile], tally)?.collect())
    }
}

pub(crate) fn by_id(db: &Connection, id: ProfileId) -> rusqlite::Result<Option<Profile>> {
    db.query_row(&select("WHERE id = ?"), [id], from_row).optional()
}

fn select(clause: &str) -> String {
    format!("SELECT id, nickname, symbol, level, games, points, {RUN} FROM profiles {clause}")
}

fn from_row(row: &Row) -> rusqlite::Result<Profile> {
    let standing = Standing {
        level: row.get(3)?,
        games: row.get(4)?,
        points: row.get(5)?,
        streak: row.get(6)?,
    };
    Ok(Profile { id: row.get(0)?, nickname: row.get(1)?, symbol: row.get(2)?, standing })
}

fn fold(nickname: &str) -> String {
    nickname.trim().to_lowercase()
}

fn taken(nickname: &str) -> Error {
    Error::bad_input(format!(
        "there is already a profile named {}; choose another nickname",
        quoted(nickname)
    ))
}

fn checked_nickname(nickname: &str) -> Result<&str> {
    let nickname = nickname.trim();
    if !(1..=MAX_NICKNAME).contains(&nickname.chars().count()) {
        return Err(Error::bad_input(format!(
            "a nickname must have 1 to {MAX_NICKNAME} characters"
        )));
    } else if nickname.contains(is_terminal_control) {
        return Err(Error::bad_input(format!(
            "the nickname {} has a control character; leave it out",
            quoted(nickname)
        )));
    }
    Ok(nickname)
}

fn checked_symbol(symbol: &str) -> Result<&str> {
    match symbol.trim() {
        "" | "x" => Ok("X"),
        "0" | "o" => Ok("O"),
        other
            if other.graphemes(true).count() == 1
                && other.len() <= 32
                && (1..=2).contains(&other.width())
                && !other.contains(is_terminal_control) =>
        {
            Ok(other)
        }
        other => Err(Error::bad_input(format!(
            "{} cannot be a symbol; give one visible character, such as X or O",
            quoted(other)
        ))),
    }
}
