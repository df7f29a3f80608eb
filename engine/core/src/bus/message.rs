//! What travels on the bus.

use std::sync::Arc;

use noughts_sdk::{Analysis, Cell, Lines, Move, Report, Seat};
use serde::{Deserialize, Serialize};

use crate::review::{Outlook, Review};
use crate::{
    Answer, Conclusion, Error, Frame, Offer, Played, Player, PlayerId, Result, Table, Threat,
};

/// Never used twice in a match, so that an answer which comes after an undo or a restart is known.
pub type TurnId = u64;

/// Who sent a command, which decides what it may do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Sender {
    /// Whoever runs the match. It acts for every human at its machine. It alone may stop the match or,
    /// unless that is hosted, undo or restart.
    Host,
    /// One player. A human may move in turn and resign, and a bot may answer its own turns.
    Player(PlayerId),
    /// Someone who may only watch, with any number that tells them from the others.
    Spectator(u64),
}

/// What input adapters ask of the match.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Command {
    /// A human's move, by name.
    Move(String),
    /// A bot's reply.
    Answer {
        /// The turn that it answers.
        turn: TurnId,
        /// Its move, or why it has none.
        reply: Result<Answer>,
    },
    /// Input that an adapter could not read, and why. The match rejects it.
    Unreadable(String),
    /// Go back to the last turn of a human.
    Undo,
    /// Give up. The game ends, and all other seats win.
    Resign,
    /// Give up, and let the table's [substitute](Table::substitute) play on in the seat.
    HandOver,
    /// Start a new game.
    Restart {
        /// Who takes seat 1, unless the seats are fixed. With `None` they rotate by one.
        first: Option<PlayerId>,
    },
    /// While paused: ask the bot again.
    Retry,
    /// While paused: let the bot forfeit.
    Forfeit,
    /// Stop the match.
    Quit,
    /// Stop the match with an error, because a listener cannot go on.
    Abort(Error),
    /// As `Move`, but only while this turn lasts, so that a move that comes late is not made.
    MoveAt {
        /// The turn that it answers.
        turn: TurnId,
        /// The move.
        name: String,
    },
    /// Offer a draw, or accept one.
    Draw,
    /// Decline the open offer, or withdraw it.
    Decline,
    /// Win against a player who is [`Presence::Gone`](crate::Presence::Gone).
    Claim,
    /// A player at another machine has connected.
    Arrive {
        /// Who.
        player: PlayerId,
        /// What they call themselves.
        name: String,
    },
    /// A player at another machine is no longer connected.
    Leave(PlayerId),
    /// Make again the moves that the last `Undo` took back.
    Redo,
    /// In a review: show the game after so many of its moves.
    #[doc(hidden)]
    GoTo(usize),
}

/// What the match did. Every listener gets the same events in the same order.
///
/// Events are plain data, which serde can write and read. They are enough to draw a game without
/// its rules.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Event {
    /// A game has begun. `Turn` or `Ended` follows.
    Started(Arc<Table>),
    /// A seat is to move.
    Turn(Arc<Turn>),
    /// A move was made. `Turn` or `Ended` follows.
    Moved {
        /// The move.
        played: Played,
        /// How it was found, if a bot made it.
        answer: Option<Answer>,
    },
    /// A command was refused, and nothing has changed.
    Rejected {
        /// Whose command it was. Nobody else need be told.
        sender: Sender,
        /// Why, in words for that sender.
        reason: String,
    },
    /// Moves were taken back. `Turn` follows.
    Undone {
        /// How many.
        count: usize,
    },
    /// A human has left, and this table has a bot in that seat. `Turn` follows.
    HandedOver(Arc<Table>),
    /// A script failed, and a person may fix it before it forfeits.
    Paused {
        /// The script's seat.
        seat: Seat,
        /// Its error.
        detail: String,
    },
    /// A game is over.
    Ended {
        /// Who won, and why.
        conclusion: Conclusion,
        /// The last position.
        frame: Arc<Frame>,
    },
    /// The last event. A game in progress has no result.
    Stopped {
        /// What stopped the match, unless it was asked to stop.
        error: Option<Error>,
    },
    /// Someone at another machine has come or gone. In a hosted match this is also the first event.
    Seated {
        /// By seat.
        players: Arc<[Player]>,
    },
    /// An offer was made, or has been accepted by some. It ends with `Declined`, or with what it offers.
    Offered(Offer),
    /// The open offer was declined or withdrawn.
    Declined {
        /// By whom.
        seat: Seat,
    },
    /// Only for a client: it is connected. `Started` follows if a game has begun.
    Joined {
        /// Its own, or `None` if it watches.
        seat: Option<Seat>,
    },
    /// Only for a client: it has lost its connection, and is trying again.
    Offline,
}

impl Event {
    /// Whether work on the last position is no longer needed after it.
    pub fn changes_game(&self) -> bool {
        use Event::*;
        !matches!(
            self,
            Rejected { .. }
                | Seated { .. }
                | Offered(_)
                | Declined { .. }
                | Joined { .. }
                | Offline
        )
    }
}

/// A position in which a seat is to move.
#[derive(Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Turn {
    /// Names it in answers and notices.
    pub id: TurnId,
    /// Who is to move.
    pub seat: Seat,
    /// The board and the legal moves.
    pub frame: Frame,
}

/// News from anyone, which never changes the game.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Notice {
    /// How a bot's search is going.
    Progress {
        /// The turn that it is for.
        turn: TurnId,
        /// What it has found so far.
        report: Report,
    },
    /// A bot has printed something.
    Output {
        /// The bot's name.
        player: String,
        /// What it printed, with any control characters.
        text: String,
    },
    /// The human to move would like a hint.
    HintWanted,
    /// The answer to `HintWanted`.
    Hint {
        /// The turn that it is for.
        turn: TurnId,
        /// The move to try.
        mv: Move,
        /// The search that found it.
        report: Report,
    },
    /// Someone would like to know what this turn's moves are worth.
    AnalysisWanted(TurnId),
    /// The answer to `AnalysisWanted`. A later one for the same turn replaces it.
    Analysis {
        /// The turn that it is for.
        turn: TurnId,
        /// A verdict for each legal move, or why there can be none.
        found: Result<Analysis>,
    },
    /// Someone would like to know where a player is about to win.
    ThreatsWanted(TurnId),
    /// The answer to `ThreatsWanted`.
    Threats {
        /// The turn that it is for.
        turn: TurnId,
        /// The cells, with the mover's wins first.
        found: Result<Vec<(Cell, Threat)>>,
    },
    /// Someone would like the lines of the board.
    LinesWanted,
    /// The answer to `LinesWanted`. Rules that list no lines give none.
    Lines(Arc<Lines>),
    /// The next event is late, for this reason. It is repeated at each tick until that event.
    Waiting(String),
    /// A line for the players.
    Info(String),
    /// Something has gone wrong, and the game goes on.
    Failed(String),
    /// After an `Analysis`: how the game would go on. A later one for the same turn replaces it.
    #[doc(hidden)]
    Outlook { turn: TurnId, outlook: Outlook },
    /// With `Lines`: the pairs of neighbouring cells between which marks slide.
    #[doc(hidden)]
    Paths(Arc<[[Cell; 2]]>),
    /// What has been found so far about the game under review.
    #[doc(hidden)]
    Review(Arc<Review>),
    /// What the person wants after the `Quit` that follows.
    #[doc(hidden)]
    Leaving(Next),
}

/// Where a person may go from a match.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Next {
    /// The start menu.
    Menu,
    /// A review of the game.
    Review,
    /// A game against a bot, from the position on the board.
    PlayOn,
    /// Another puzzle or, after a review, another game.
    Again,
    /// Another game, by installed names.
    #[allow(missing_docs)]
    Game { variant: String, opponent: String },
}
