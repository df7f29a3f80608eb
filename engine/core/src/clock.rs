//! Each seat's time for a whole game. All times are in seconds.

use std::fmt;
use std::str::FromStr;

use noughts_sdk::{Position, Seat};
use serde::{Deserialize, Serialize};

use crate::Error;

const MAX_MINUTES: f64 = 100_000.0;
/// A bot plans for this many more of its own moves, or as many as the board has room for.
const MOVES_PLANNED: std::ops::RangeInclusive<usize> = 4..=30;
/// A bot that stops when told to is still a little late. So much is not charged.
const TOLERANCE: f64 = 0.02;

/// What each seat starts with, and what each move adds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TimeControl {
    /// For each seat.
    pub seconds: f64,
    /// Added after each move.
    pub increment: f64,
}

/// Reads `MINUTES+SECONDS`.
impl FromStr for TimeControl {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let (minutes, increment) = text.split_once('+').unwrap_or((text, "0"));
        let number =
            |text: &str| text.trim().parse().ok().filter(|it| (0.0..=MAX_MINUTES).contains(it));
        let control = number(minutes).zip(number(increment));
        let control = control
            .map(|(minutes, increment)| Self { seconds: rounded(60.0 * minutes), increment });
        control.filter(|control| control.seconds > 0.0).ok_or_else(|| {
            Error::bad_input(format!(
                "give each seat's minutes, above 0, and the seconds that a move adds, as in 3+2 or 0.5+0; each up to {MAX_MINUTES}"
            ))
        })
    }
}

impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}+{}", (self.seconds / 60.0 * 1e6).round() / 1e6, self.increment)
    }
}

/// To the millisecond, but only a clock that has run out reads 0.
fn rounded(seconds: f64) -> f64 {
    if seconds > 0.0 { (seconds * 1000.0).round().max(1.0) / 1000.0 } else { 0.0 }
}

/// The clocks of one game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Clocks {
    /// What they began with.
    pub control: TimeControl,
    /// By seat.
    pub left: Vec<f64>,
    /// For each move of the game, what its seat had left after it. A move that was set up has nothing.
    pub after_moves: Vec<Option<f64>>,
}

impl Clocks {
    /// As they stood after these moves, each given by its seat and what that had left.
    pub fn after(
        control: TimeControl,
        seats: usize,
        moves: impl IntoIterator<Item = (Seat, Option<f64>)>,
    ) -> Self {
        let (mut left, mut after_moves) = (vec![control.seconds; seats], Vec::new());
        for (seat, time) in moves {
            left[seat] = time.unwrap_or(left[seat]);
            after_moves.push(time);
        }
        Self { control, left, after_moves }
    }

    /// By seat, as people and programs are told.
    pub fn readings(&self) -> Vec<f64> {
        self.left.iter().map(|&left| rounded(left)).collect()
    }

    /// Says whether the seat has any time left.
    pub(crate) fn charge(&mut self, seat: Seat, seconds: f64) -> bool {
        self.left[seat] = (self.left[seat] - seconds).max(0.0);
        self.left[seat] > 0.0
    }

    pub(crate) fn finish_move(&mut self, seat: Seat) {
        self.left[seat] += self.control.increment;
        self.after_moves.push(Some(rounded(self.left[seat])));
    }
}

/// What a bot is told of the clocks, for one move.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TimeLeft {
    /// By seat.
    pub clocks: Vec<f64>,
    /// What the move will add.
    pub increment: f64,
    /// What it should use. This is never more than half of its clock.
    pub share: f64,
    /// What it may use.
    pub limit: f64,
}

impl TimeLeft {
    /// For the seat to move. `clocks` are by seat.
    pub fn new(clocks: Vec<f64>, increment: f64, position: &Position) -> Self {
        let (game, limit) = (position.game(), clocks[position.turn().unwrap_or_default()]);
        let room = game.shape().cells().checked_sub(position.history().len());
        let moves =
            room.filter(|_| !game.repeats()).map_or(usize::MAX, |room| room / game.seats() + 2);
        let moves = moves.clamp(*MOVES_PLANNED.start(), *MOVES_PLANNED.end());
        let share = (limit / moves as f64 + 0.8 * increment).min(limit / 2.0);
        Self { clocks, increment, share, limit }
    }

    /// For a bot that also has a limit for each move.
    #[must_use]
    pub fn within(&self, seconds: f64) -> Self {
        Self { share: self.share.min(seconds), limit: self.limit.min(seconds), ..self.clone() }
    }

    /// What a move that took this long costs. One that keeps to its share never runs the clock out.
    pub(crate) fn cost(&self, seconds: f64) -> f64 {
        if seconds <= self.share + TOLERANCE { seconds.min(self.share) } else { seconds }
    }
}
