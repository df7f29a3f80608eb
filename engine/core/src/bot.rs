//! A computer player of any kind: a strategy, a script or an outside program.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use noughts_sdk::{Move, Position, Report, Seat, Seats};
use serde::{Deserialize, Serialize};

use crate::fields::ReportFields;
use crate::{Conclusion, Error, Result, TimeLeft, Variant};

/// A bot that is set up for one variant and budget. It makes a fresh [`Bot`] for each game.
///
/// An error's message calls the bot "it". [`Error::naming_bot`] adds the name.
pub trait BotFactory: Send + Sync {
    /// Finds out before any game whether an outside engine starts. It is quick the second time.
    fn prepare(&self, _observer: &dyn BotObserver) -> Result<()> {
        Ok(())
    }

    /// Makes the bot for one game.
    fn begin(&self, seating: &Seating) -> Result<Box<dyn Bot>>;

    /// Takes up a change to the bot's file. It is quick when there is none.
    fn reload(&self) -> Reload {
        Reload::Unchanged
    }

    /// Whether its bots keep what they learn, and so need [`Bot::finish`].
    #[doc(hidden)]
    fn learns(&self) -> bool {
        false
    }

    /// Stands for the memory that its bots start with, if they have one.
    #[doc(hidden)]
    fn memory_digest(&self) -> Option<&str> {
        None
    }
}

/// What [`BotFactory::reload`] found.
pub enum Reload {
    /// The file is as it was.
    Unchanged,
    /// Bots that begin from now on have the new version.
    Reloaded,
    /// The new version has this error, so the old one plays on.
    Broken(String),
}

/// The game that a bot is to play.
pub struct Seating<'a> {
    /// The bot's own.
    pub seat: Seat,
    /// Of all players, by seat.
    pub names: &'a [String],
    /// The game's own seed.
    pub seed: u64,
    /// Follows the bot while it loads.
    pub observer: &'a dyn BotObserver,
}

/// For a [`Seating`] in which one bot plays against `others` in every other seat.
pub fn names_around(name: &str, seat: Seat, others: &str, variant: &Variant) -> Vec<String> {
    (0..variant.game.seats()).map(|at| if at == seat { name } else { others }.to_owned()).collect()
}

/// One seat's player for one game, on one thread.
pub trait Bot {
    /// The referee decides whether the answer is legal and in time.
    fn choose(&mut self, position: &Position, observer: &dyn BotObserver) -> Result<Answer>;

    /// Tells it the result.
    fn end(&mut self, _position: &Position, _conclusion: &Conclusion) {}

    /// Lets it learn from a game that is over. Only a bot of a factory that learns is asked.
    #[doc(hidden)]
    fn finish(&mut self, _end: &Position, _winners: Seats, _: &dyn BotObserver) -> Result<()> {
        Ok(())
    }

    /// Becomes a fresh bot for any seat of the game with this seed, if that is quicker than making
    /// one. If not, it must be dropped.
    fn restart(&mut self, _seed: u64) -> bool {
        false
    }
}

/// Follows a bot while it loads and thinks.
pub trait BotObserver: Sync {
    /// Whether the answer is no longer needed.
    fn cancelled(&self) -> bool {
        false
    }

    /// How its search is going.
    fn report(&self, _report: Report) {}

    /// A line that it printed.
    fn print(&self, _text: &str) {}

    /// The clocks as this move begins, if the game has them.
    fn time_left(&self) -> Option<&TimeLeft> {
        None
    }
}

/// Ignores all that a bot says.
pub struct NoObserver;

impl BotObserver for NoObserver {}

/// Adds the clocks of one move to an observer.
pub struct Timed<'a>(pub &'a dyn BotObserver, pub Option<TimeLeft>);

impl BotObserver for Timed<'_> {
    fn cancelled(&self) -> bool {
        self.0.cancelled()
    }

    fn report(&self, report: Report) {
        self.0.report(report);
    }

    fn print(&self, text: &str) {
        self.0.print(text);
    }

    fn time_left(&self) -> Option<&TimeLeft> {
        self.1.as_ref()
    }
}

/// Thins reports out to as many as a screen can show.
pub struct Throttle(Mutex<Instant>);

impl Default for Throttle {
    fn default() -> Self {
        Self(Mutex::new(Instant::now()))
    }
}

impl Throttle {
    /// True at most once in 50 ms.
    pub fn is_due(&self) -> bool {
        let mut last = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let is_due = last.elapsed() >= Duration::from_millis(50);
        if is_due {
            *last = Instant::now();
        }
        is_due
    }
}

/// A bot's move, and how it was found.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Answer {
    /// The move.
    pub mv: Move,
    /// The last report of its search.
    #[serde(with = "ReportFields")]
    pub report: Report,
    /// The time that it is charged.
    pub time: Duration,
    /// The time that it was allowed, if the referee is to hold it to that.
    pub limit: Option<Duration>,
}

impl Answer {
    /// With no limit.
    pub fn new(mv: Move, report: Report, time: Duration) -> Self {
        Self { mv, report, time, limit: None }
    }
}

impl From<Move> for Answer {
    fn from(mv: Move) -> Self {
        Self::new(mv, Report::default(), Duration::ZERO)
    }
}

/// For one move. A bot stops at its time or its nodes, whichever comes first.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Budget {
    /// The time to think.
    pub seconds: f64,
    /// The positions to search, if they are limited.
    pub nodes: Option<u64>,
    /// The threads to search on.
    pub threads: usize,
    /// In bytes.
    pub memory: usize,
}

impl Budget {
    /// How long past its time a bot may take before it forfeits.
    pub const GRACE: Duration = Duration::from_millis(250);
    /// Loading has this time of its own.
    pub const LOADING: Duration = Duration::from_secs(2);

    /// The clocks of a move, with no more for it than this budget has.
    pub fn time_left(&self, observer: &dyn BotObserver) -> Option<TimeLeft> {
        observer.time_left().map(|time| time.within(self.seconds))
    }

    /// For [`Bot::finish`], which has at least as long as loading does, and no limit on nodes.
    #[doc(hidden)]
    #[must_use]
    pub fn for_finish(self) -> Self {
        Self { seconds: self.seconds.max(Self::LOADING.as_secs_f64()), nodes: None, ..self }
    }

    /// The forfeit of a bot that had this many seconds for a move, and took longer.
    pub fn exceeded(seconds: f64) -> Error {
        Error::bot(format!("it ran out of time: no move within its {seconds} s"))
    }
}
