//! A position as plain data: enough to draw it, on any thread.

use noughts_sdk::{Cell, Ending, Move, MoveParts, Outcome, Position, Result, Seat, Seats, View};

use crate::Notation;

#[derive(Clone, Debug)]
pub struct Frame {
    pub view: View,
    pub turn: Option<Seat>,
    pub legal: Vec<Legal>,
    pub conclusion: Option<Conclusion>,
}

impl Frame {
    pub fn of(position: &Position) -> Result<Self> {
        let conclusion = position.outcome().map(Conclusion::from);
        Ok(Self {
            view: position.view()?,
            turn: position.turn(),
            legal: Legal::all(position)?,
            conclusion,
        })
    }

    /// The position of a game that ended, whether by its rules or not.
    pub fn concluded(position: &Position, conclusion: Conclusion) -> Result<Self> {
        Ok(Self {
            view: position.view()?,
            turn: None,
            legal: Vec::new(),
            conclusion: Some(conclusion),
        })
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

#[derive(Clone, Debug)]
pub struct Legal {
    pub mv: Move,
    pub parts: MoveParts,
}

impl Legal {
    pub fn all(position: &Position) -> Result<Vec<Self>> {
        position
            .moves()?
            .into_iter()
            .map(|mv| Ok(Self { mv, parts: position.describe(mv)? }))
            .collect()
    }
}

/// A move that was made.
#[derive(Clone, Debug)]
pub struct Played {
    pub seat: Seat,
    pub mv: Move,
    pub parts: MoveParts,
    pub name: String,
}

impl Played {
    /// Makes a legal move for good.
    pub fn make(position: &mut Position, mv: Move, notation: &Notation) -> Result<Self> {
        let (seat, parts) = (position.turn().unwrap_or_default(), position.describe(mv)?);
        position.play(mv)?;
        position.commit();
        Ok(Self { seat, mv, name: notation.name(&parts), parts })
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Conclusion {
    pub winners: Seats,
    pub reason: Reason,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reason {
    Rules,
    Repetition,
    MoveLimit,
    Resigned { seat: Seat },
    Forfeit { seat: Seat, detail: String },
}

impl Reason {
    /// As JSON has it: its name and, where a player gave up the game, their seat and the detail.
    pub(crate) fn fields(&self) -> (&'static str, Option<(Seat, &str)>) {
        match self {
            Self::Rules => ("rules", None),
            Self::Repetition => ("repetition", None),
            Self::MoveLimit => ("move-limit", None),
            Self::Resigned { seat } => ("resigned", Some((*seat, "resigned"))),
            Self::Forfeit { seat, detail } => ("forfeit", Some((*seat, detail))),
        }
    }
}

impl Conclusion {
    /// The seat that resigned or forfeited.
    pub fn loser(&self) -> Option<Seat> {
        self.reason.fields().1.map(|(seat, _)| seat)
    }

    pub fn resigned(seats: usize, seat: Seat) -> Self {
        Self { winners: Seats::all(seats).without(seat), reason: Reason::Resigned { seat } }
    }

    pub fn forfeit(seats: usize, seat: Seat, detail: String) -> Self {
        Self { winners: Seats::all(seats).without(seat), reason: Reason::Forfeit { seat, detail } }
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
