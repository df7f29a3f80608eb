//! Positions, moves and results as plain data: enough to draw them, on any thread or machine.

use noughts_sdk::{
    Cell, CellNotes, Ending, Move, MoveParts, Outcome, Position, Result, Seat, Seats, View,
};
use serde::{Deserialize, Serialize};

use crate::Notation;
use crate::fields::{MovePartsFields, SeatsFields, ViewFields};

/// A position, as it is drawn.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Frame {
    /// What is on each cell.
    #[serde(with = "ViewFields")]
    pub view: View,
    /// The seat to move, or `None` at the end.
    pub turn: Option<Seat>,
    /// That seat's moves.
    pub legal: Vec<Legal>,
    /// The result, at the end.
    pub conclusion: Option<Conclusion>,
    /// The cells where the mover may play, but would lose, since the rules forbid it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub forbidden: Vec<Cell>,
    /// The cells whose marks leave the board with the next move.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub vanishing: Vec<Cell>,
    /// With clocks, each seat's seconds left. The mover's began to run from this.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub clocks: Vec<f64>,
}

impl Frame {
    /// Asks the rules for all of it.
    pub fn of(position: &Position) -> Result<Self> {
        let (view, legal) = (position.view()?, Legal::all(position)?);
        let (turn, conclusion) = (position.turn(), position.outcome().map(Conclusion::from));
        let notes = turn.map(|_| position.context().cell_notes(position.state())).transpose()?;
        let CellNotes { forbidden, vanishing, .. } = notes.unwrap_or_default();
        Ok(Self { view, turn, legal, conclusion, forbidden, vanishing, clocks: Vec::new() })
    }

    /// The position of a game that ended, whether by its rules or not.
    #[doc(hidden)]
    pub fn concluded(position: &Position, conclusion: Conclusion) -> Result<Self> {
        let (view, conclusion) = (position.view()?, Some(conclusion));
        let (turn, legal, forbidden, vanishing, clocks) = Default::default();
        Ok(Self { view, turn, legal, conclusion, forbidden, vanishing, clocks })
    }

    /// Whether this word alone is a legal move.
    pub fn has_word(&self, word: &str) -> bool {
        let words = self.legal.iter().filter(|legal| legal.parts.to.is_none());
        words
            .filter_map(|legal| legal.parts.word.as_ref())
            .any(|own| own.eq_ignore_ascii_case(word))
    }

    /// The cells of every line that ended the game.
    pub fn winning_cells(&self) -> impl Iterator<Item = Cell> {
        self.view.cells.iter().enumerate().filter(|(_, view)| view.winning).map(|(cell, _)| cell)
    }
}

/// A move that may be made.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Legal {
    /// Its number.
    pub mv: Move,
    /// What it does. [`Notation::name`] makes its name from this.
    #[serde(with = "MovePartsFields")]
    pub parts: MoveParts,
}

impl Legal {
    pub(crate) fn all(position: &Position) -> Result<Vec<Self>> {
        let legal = |mv| Ok(Self { mv, parts: position.describe(mv)? });
        position.moves()?.into_iter().map(legal).collect()
    }
}

/// A move that was made.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Played {
    /// Who made it.
    pub seat: Seat,
    /// Its number.
    pub mv: Move,
    /// What it did.
    #[serde(with = "MovePartsFields")]
    pub parts: MoveParts,
    /// As people write it.
    pub name: String,
    /// With clocks, the seconds that its seat had left after it, unless it was set up.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub clock: Option<f64>,
}

impl Played {
    /// `position` is any of the game, since what a move means does not depend on it.
    pub(crate) fn new(seat: Seat, mv: Move, position: &Position, names: &Notation) -> Result<Self> {
        let parts = position.describe(mv)?;
        Ok(Self { seat, mv, name: names.name(&parts), parts, clock: None })
    }

    /// Makes a legal move, which cannot be undone.
    pub fn make(position: &mut Position, mv: Move, notation: &Notation) -> Result<Self> {
        let played = Self::new(position.turn().unwrap_or_default(), mv, position, notation)?;
        position.play(mv)?;
        position.commit();
        Ok(played)
    }
}

/// The result of a game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Conclusion {
    /// Nobody in a draw, and with [`Reason::Unknown`].
    #[serde(with = "SeatsFields")]
    pub winners: Seats,
    /// Why it ended.
    pub reason: Reason,
}

/// Why a game ended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Reason {
    /// The rules said so.
    Rules,
    /// A position occurred for the third time.
    Repetition,
    /// It reached the variant's limit of moves.
    MoveLimit,
    /// A human gave up.
    Resigned {
        /// Who.
        seat: Seat,
    },
    /// A bot failed.
    Forfeit {
        /// Which.
        seat: Seat,
        /// Its error.
        detail: String,
    },
    /// Another program's file gives the result, and the moves do not show it.
    Recorded,
    /// Another program's file stops with no result. There are no winners, yet it is no draw.
    Unknown,
    /// A clock ran out.
    Time {
        /// Whose.
        seat: Seat,
    },
    /// All players agreed to a draw.
    Agreed,
    /// A player at another machine left, and the others claimed the game.
    Abandoned {
        /// Who left.
        seat: Seat,
    },
}

impl Reason {
    /// The opposite of [`Reason::fields`]. A name that this release does not know is `Rules`.
    pub(crate) fn named(name: &str, loser: Option<Seat>, detail: Option<&str>) -> Self {
        match (name, loser) {
            ("repetition", _) => Self::Repetition,
            ("move-limit", _) => Self::MoveLimit,
            ("recorded", _) => Self::Recorded,
            ("agreed", _) => Self::Agreed,
            ("resigned", Some(seat)) => Self::Resigned { seat },
            ("time", Some(seat)) => Self::Time { seat },
            ("abandoned", Some(seat)) => Self::Abandoned { seat },
            ("forfeit", Some(seat)) => {
                Self::Forfeit { seat, detail: detail.unwrap_or_default().into() }
            }
            _ => Self::Rules,
        }
    }

    /// As JSON has it: its name and, where a player gave up the game, their seat and the detail.
    pub(crate) fn fields(&self) -> (&'static str, Option<(Seat, &str)>) {
        match self {
            Self::Rules => ("rules", None),
            Self::Repetition => ("repetition", None),
            Self::MoveLimit => ("move-limit", None),
            Self::Recorded => ("recorded", None),
            Self::Unknown => ("unknown", None),
            Self::Agreed => ("agreed", None),
            Self::Time { seat } => ("time", Some((*seat, "ran out of time"))),
            Self::Abandoned { seat } => ("abandoned", Some((*seat, "left the game"))),
            Self::Resigned { seat } => ("resigned", Some((*seat, "resigned"))),
            Self::Forfeit { seat, detail } => ("forfeit", Some((*seat, detail))),
        }
    }
}

impl Conclusion {
    #[doc(hidden)]
    pub fn new(winners: Seats, reason: Reason) -> Self {
        Self { winners, reason }
    }

    /// The seat that resigned, forfeited, ran out of time or left.
    pub fn loser(&self) -> Option<Seat> {
        self.reason.fields().1.map(|(seat, _)| seat)
    }

    /// Whether a bot's failure ended the game.
    pub fn is_forfeit(&self) -> bool {
        matches!(self.reason, Reason::Forfeit { .. })
    }
}

impl From<Outcome> for Conclusion {
    fn from(outcome: Outcome) -> Self {
        let reason = match outcome.ending {
            Ending::Rules => Reason::Rules,
            Ending::Repetition => Reason::Repetition,
            Ending::MoveLimit => Reason::MoveLimit,
        };
        Self { winners: outcome.winners, reason }
    }
}
