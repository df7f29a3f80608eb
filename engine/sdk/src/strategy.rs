//! What the author of an opponent implements.

use crate::{Fault, Move, Position, Result, Search};

/// One seat's player for one game.
pub trait Strategy: 'static {
    /// Whether [`Strategy::analyse`] is offered, as `analyse/1`.
    const ANALYSES: bool = false;

    /// Picks a legal move in an unfinished game. `position` is the strategy's own copy, and may be
    /// left in any state.
    fn choose(&mut self, position: &mut Position, search: &Search) -> Result<Move>;

    /// Judges an unfinished position, and each of `moves`, which may be none.
    fn analyse(
        &mut self,
        _position: &mut Position,
        _moves: &[Move],
        _search: &Search,
    ) -> Result<Analysis> {
        Err(Fault::failed(
            "the strategy offers analysis but does not implement `Strategy::analyse`",
        ))
    }
}

/// The result with perfect play, for the mover.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Proof {
    /// The mover loses, whatever it does.
    Loss,
    /// Neither side can force a win.
    Draw,
    /// The mover can force a win.
    Win,
}

/// What a move or a position is worth to the mover.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Verdict {
    /// The move that is judged or, for a position, its best move.
    pub mv: Option<Move>,
    /// The result, if it is proved.
    pub proof: Option<Proof>,
    /// From -1 to 1, where nothing is proved.
    pub estimate: Option<f64>,
}

/// The answer of [`Strategy::analyse`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Analysis {
    /// What the position is worth, with its best move.
    pub position: Verdict,
    /// One for each move that was asked about, in the same order.
    pub moves: Vec<Verdict>,
}
