//! Profiles: adding, finding, renaming and removing them.

use noughts_core::text::{is_terminal_control, nearest, quoted};
use noughts_core::{Error, Result};
use rusqlite::{Connection, OptionalExtension, Row};
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use crate::streaks::STREAK;
use crate::{Standing, Store};

const MAX_NICKNAME: usize = 64;

/// Stays the same when the nickname changes, and is never used twice.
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
        if let Some(profile) = all.iter().find(|it| fold(&it.nickname) == fold(nickname)) {
            return Ok(profile.clone());
        }
        let advice = match nearest(nickname, all.iter().map(|it| it.nickname.as_str())).first() {
            Some(near) => format!("did you mean {}?", quoted(near)),
            None => "`noughts profiles add NICKNAME` makes one".to_owned(),
        };
        Err(Error::bad_input(format!("there is no profile named {}; {advice}", quoted(nickname))))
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
        let sql = "UPDATE OR IGNORE profiles SET nickname = ?, folded = ? WHERE id = ?";
        match self.write(|db| db.execute(sql, (new, fold(new), id)))? {
            0 => Err(taken(new)),
            _ => self.profile(new),
        }
    }

    /// Its games stay, because they are part of its opponents' records.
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
            let (variant, opponent, wins, draws, losses) = row.try_into()?;
            Ok(Tally { variant, opponent, wins, draws, losses })
        };
        self.read(|db| db.prepare(sql)?.query_map([profile], tally)?.collect())
    }
}

pub(crate) fn by_id(db: &Connection, id: ProfileId) -> rusqlite::Result<Option<Profile>> {
    db.query_row(&select("WHERE id = ?"), [id], from_row).optional()
}

fn select(clause: &str) -> String {
    format!("SELECT id, nickname, symbol, level, games, points, {STREAK} FROM profiles {clause}")
}

fn from_row(row: &Row) -> rusqlite::Result<Profile> {
    let (id, nickname, symbol, level, games, points, streak) = row.try_into()?;
    Ok(Profile { id, nickname, symbol, standing: Standing { level, games, points, streak } })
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
    Err(Error::bad_input(if !(1..=MAX_NICKNAME).contains(&nickname.chars().count()) {
        format!("a nickname must have 1 to {MAX_NICKNAME} characters")
    } else if nickname.contains(is_terminal_control) {
        format!("the nickname {} has a control character; leave it out", quoted(nickname))
    } else {
        return Ok(nickname);
    }))
}

fn checked_symbol(symbol: &str) -> Result<&str> {
    let symbol = symbol.trim();
    let is_one = symbol.graphemes(true).count() == 1 && symbol.len() <= 32;
    let is_visible = (1..=2).contains(&symbol.width()) && !symbol.contains(is_terminal_control);
    let advice = "give one visible character, such as X or O";
    match symbol {
        "" | "x" => Ok("X"),
        "0" | "o" => Ok("O"),
        _ if is_one && is_visible => Ok(symbol),
        _ => Err(Error::bad_input(format!("{} cannot be a symbol; {advice}", quoted(symbol)))),
    }
}
