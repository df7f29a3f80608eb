//! The line of one finished game.

use noughts_sdk::{MAX_SEATS, Seats};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::damaged;
use crate::{Clocks, Conclusion, Reason, Result, TimeControl};

/// The reason of a game with no result.
pub(super) const UNKNOWN: &str = "unknown";

/// Seats count from 1 in these fields, as they do in the file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct GameRecord {
    /// By seat.
    pub players: Vec<String>,
    /// From the empty board, the opening included.
    pub moves: Vec<String>,
    /// None in a draw, and where there is no result. The file has `null` for that.
    pub winners: Vec<usize>,
    pub reason: String,
    /// Who resigned or forfeited.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seat: Option<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    /// How many of the moves were made before play began.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub opening: usize,
    /// The game's own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub clock: Option<TimeControl>,
    /// By seat, the seconds that were left at the end.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub clocks: Vec<f64>,
    /// As [`Clocks::after_moves`].
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub times_left: Vec<Option<f64>>,
    /// The `id` of its variant's line. Whatever writes the file fills it in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub variant: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub arena: Option<ArenaGame>,
}

/// A game's place in a tournament.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ArenaGame {
    /// The tournament's.
    pub id: String,
    /// The keys of the two competitors, which are the same where one plays itself.
    pub pairing: [String; 2],
    /// Within the pairing, from 0.
    pub number: u64,
    /// By seat: how many moves it chose, and the nanoseconds that they took in all.
    pub thinking: Vec<(u64, u64)>,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

impl GameRecord {
    pub fn new(players: Vec<String>, moves: Vec<String>, conclusion: &Conclusion) -> Self {
        let mut record = Self { players, moves, ..Self::default() };
        record.conclude(conclusion);
        record
    }

    /// Sets the result, in the memory that the record has.
    pub fn conclude(&mut self, conclusion: &Conclusion) {
        let (reason, loser) = conclusion.reason.fields();
        self.winners.clear();
        self.winners.extend(conclusion.winners.iter().map(|seat| seat + 1));
        reason.clone_into(&mut self.reason);
        (self.seat, self.detail) = loser.map(|(seat, why)| (seat + 1, why.to_owned())).unzip();
    }

    pub fn set_clocks(&mut self, clocks: &Clocks) {
        (self.clock, self.clocks) = (Some(clocks.control), clocks.readings());
        self.times_left.clone_from(&clocks.after_moves);
    }

    /// Another program's game may have none.
    pub fn has_result(&self) -> bool {
        self.reason != UNKNOWN || !self.winners.is_empty()
    }

    /// With `null` winners where there is no result, so that no reader takes it for a draw.
    pub fn to_json(&self) -> Value {
        let mut object = json!(self);
        if !self.has_result() {
            object["winners"] = Value::Null;
        }
        object
    }

    /// With its line ending.
    pub fn to_line(&self) -> String {
        if !self.has_result() {
            return format!("{}\n", self.to_json());
        }
        // Nothing in it can fail to be JSON.
        serde_json::to_string(self).unwrap_or_default() + "\n"
    }

    /// A reason that this release does not know reads as [`Reason::Rules`].
    pub fn conclusion(&self) -> Conclusion {
        let (loser, detail) = (self.seat.map(|seat| seat - 1), self.detail.as_deref());
        let reason = if self.has_result() {
            Reason::named(&self.reason, loser, detail)
        } else {
            Reason::Unknown
        };
        let winners = self.winners.iter().fold(0, |all, &seat| all | Seats::only(seat - 1).0);
        Conclusion { winners: Seats(winners), reason }
    }

    pub(super) fn checked(mut self) -> Result<Self> {
        self.reason = self.reason.trim().to_lowercase();
        let seats = self.players.len();
        let why = if !(1..=MAX_SEATS).contains(&seats) {
            format!("it has {seats} players")
        } else if let Some(seat) =
            self.winners.iter().chain(&self.seat).find(|seat| !(1..=seats).contains(seat))
        {
            format!("it names seat {seat}, and has {seats} players")
        } else if self.opening > self.moves.len() {
            "its opening is longer than its moves".to_owned()
        } else if self.arena.as_ref().is_some_and(|arena| arena.thinking.len() != seats) {
            "its times do not match its players".to_owned()
        } else if self
            .arena
            .as_ref()
            .is_some_and(|arena| arena.number >= super::Tournament::MAX_GAMES * 2)
        {
            "its number is too large".to_owned()
        } else {
            return Ok(self);
        };
        Err(damaged("game", &why))
    }
}
