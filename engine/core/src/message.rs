//! What travels on the bus.

use std::sync::Arc;

use noughts_sdk::{Analysis, Move, Report, Seat};

use crate::{Answer, Conclusion, Error, Frame, Played, PlayerId, Result, Table};

/// Never used twice in a match, so that an answer which comes after an undo or a restart is known.
pub type TurnId = u64;

/// What input adapters ask of the match.
#[derive(Debug)]
pub enum Command {
    /// A move by name, for the human whose turn it is.
    Move(String),
    /// A bot's reply to a turn.
    Answer {
        turn: TurnId,
        reply: Result<Answer>,
    },
    /// Input that an adapter could not read, and why. The match rejects it.
    Unreadable(String),
    Undo,
    Resign,
    /// A new game. Unless the seats are fixed, `first` takes seat 1 or, with none, they rotate.
    Restart {
        first: Option<PlayerId>,
    },
    /// While paused: ask the bot again.
    Retry,
    /// While paused: let the bot forfeit.
    Forfeit,
    Quit,
    /// Stop, because a listener cannot go on.
    Abort(Error),
}

/// What the match did. Every listener gets them in the same order.
#[derive(Clone)]
pub enum Event {
    Started(Arc<Table>),
    Turn(Arc<Turn>),
    /// `answer` is set where a bot moved.
    Moved {
        played: Played,
        answer: Option<Answer>,
    },
    /// A command was refused, and nothing has changed.
    Rejected {
        reason: String,
    },
    /// This many moves were taken back.
    Undone {
        count: usize,
    },
    /// A bot failed, and a person may mend it before it forfeits.
    Paused {
        seat: Seat,
        detail: String,
    },
    Ended {
        conclusion: Conclusion,
        frame: Arc<Frame>,
    },
    /// The last event. A game in progress has no result.
    Stopped {
        error: Option<Error>,
    },
}

pub struct Turn {
    pub id: TurnId,
    pub seat: Seat,
    pub frame: Frame,
    pub history: Vec<Move>,
}

/// News from anyone, which never changes the game.
#[derive(Clone, Debug)]
pub enum Notice {
    /// How a bot's search is going.
    Progress {
        turn: TurnId,
        report: Report,
    },
    /// What a bot printed.
    Output {
        player: String,
        text: String,
    },
    /// The human to move would like a hint.
    HintWanted,
    Hint {
        turn: TurnId,
        mv: Move,
        report: Report,
    },
    /// Someone would like to know what this turn's moves are worth.
    AnalysisWanted(TurnId),
    /// A later one for the same turn replaces it. An error says why there can be none.
    Analysis {
        turn: TurnId,
        found: Result<Analysis>,
    },
    /// A result is being stored. One `Saved` follows, whether or not that works.
    Saving,
    /// `lines` say what has changed for the players.
    Saved {
        lines: Vec<String>,
    },
    Info(String),
    Failed(String),
}
