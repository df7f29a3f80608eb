//! Picks the search that suits a game.

use std::sync::Arc;

use noughts_sdk::{Fault, Game, Move, Position, Proof, Result, Search};

use crate::budget::Budget;
use crate::layout::layout_of;
use crate::lengths::Lengths;
use crate::plain::{self, Plain};
use crate::proof::Adviser;
use crate::threats::{self, Sequences};
use crate::{columns, positional};

/// What is spent on looking for a quicker win or a slower loss, beyond a sixteenth of the proof.
const NODES_TO_IMPROVE_MOVE: u64 = 2000;
const MAX_NODES_TO_IMPROVE_MOVE: u64 = 100_000;
/// The most that a win by threats alone is given before a full search begins.
pub(crate) const NODES_FOR_THREATS: u64 = 20_000;

/// Proves positions of one game of two seats.
///
/// It is free to create, and keeps what it learns from one call to the next. Its tables grow with
/// the work that it does, up to the `memory` of the first search that it is given.
pub struct Solver {
    plain: Plain,
    /// Built when a search can first afford it.
    shortcuts: Option<Shortcuts>,
    /// Built for the first question of how soon a game is won.
    pub(crate) lengths: Option<Lengths>,
}

/// For a game that offers `positional/1`.
struct Shortcuts {
    open_cells: usize,
    engine: Option<Box<dyn Engine>>,
    sequences: Option<Sequences>,
}

/// What [`Solver::prove`] found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Solution {
    /// For the seat to move. `None` if the budget ran out first.
    pub proof: Option<Proof>,
    /// A move that keeps the proved value. There is one with every proof.
    pub best: Option<Move>,
    pub nodes: u64,
}

/// What a search for a win by threats found.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Forcing {
    /// The winner's threats and the forced replies in turn, ending with the move that completes the
    /// line. Empty if no such win was found, which does not prove that there is none.
    pub moves: Vec<Move>,
    pub nodes: u64,
}

/// The value of a position for its mover, and a move that keeps it.
pub(crate) type Proved = (Proof, Move);

pub(crate) trait Engine: Send {
    /// Spends at most `nodes`. Another attempt gains from what this one proved on the way.
    fn attempt(
        &mut self,
        position: &Position,
        budget: &Budget,
        nodes: u64,
    ) -> Result<Option<Proved>>;

    /// For a prover who must win, or else must not lose.
    fn adviser(&mut self, must_win: bool) -> Box<dyn Adviser + '_>;
}

impl Solver {
    /// Refuses a game that does not have two seats.
    pub fn new(game: &Game) -> Result<Self> {
        match game.seats() {
            2 => Ok(Self { plain: Plain::default(), shortcuts: None, lengths: None }),
            seats => Err(Fault::refused(format!(
                "only a game of two seats can be solved, and this one has {seats}"
            ))),
        }
    }

    /// Tries to prove an unfinished position within the search's nodes, time, memory and threads.
    /// The move is the quickest win, or the slowest loss, where a short search can tell which that is.
    pub fn prove(&mut self, position: &Position, search: &Search) -> Result<Solution> {
        let budget = Budget::new(search);
        let (proof, best) = self.attempt_with_best_move(position, &budget, u64::MAX)?.unzip();
        Ok(Solution { proof, best, nodes: budget.spent() })
    }

    /// Looks for a win for the mover in which every move threatens to win at once, and prefers a
    /// short one. It takes one thread, and returns as soon as it has run out of threats to try.
    ///
    /// It works on a board of any size that offers `positional/1`, and finds nothing in any other
    /// game, with gravity or in misère.
    pub fn forcing_win(&mut self, position: &Position, search: &Search) -> Result<Forcing> {
        self.forcing(position, 0, &Budget::new(search), u64::MAX)
    }

    /// The [`Solver::forcing_win`] that the other seat would have if the mover passed.
    pub fn forcing_threat(&mut self, position: &Position, search: &Search) -> Result<Forcing> {
        self.forcing(position, 1, &Budget::new(search), u64::MAX)
    }

    pub(crate) fn attempt(
        &mut self,
        position: &Position,
        budget: &Budget,
        nodes: u64,
    ) -> Result<Option<Proved>> {
        if position.turn().is_none() {
            return Err(Fault::failed("a finished game has nothing to prove"));
        }
        let before = budget.spent();
        let forcing = self.forcing(position, 0, budget, (nodes / 2).min(NODES_FOR_THREATS))?;
        if let Some(&mv) = forcing.moves.first() {
            return Ok(Some((Proof::Win, mv)));
        }
        let nodes = nodes.saturating_sub(budget.spent() - before);
        match Self::bitboards(&mut self.shortcuts, position) {
            Some(engine) => engine.attempt(position, budget, nodes),
            None => self.plain.attempt(position, budget, nodes),
        }
    }

    /// The bitboard searches count no moves, so a plain one then looks for a better move.
    pub(crate) fn attempt_with_best_move(
        &mut self,
        position: &Position,
        budget: &Budget,
        nodes: u64,
    ) -> Result<Option<Proved>> {
        let proved = self.attempt(position, budget, nodes)?;
        if matches!(proved, None | Some((Proof::Draw, _)))
            || Self::bitboards(&mut self.shortcuts, position).is_none()
        {
            return Ok(proved);
        }
        let nodes = (NODES_TO_IMPROVE_MOVE + budget.spent() / 16).min(MAX_NODES_TO_IMPROVE_MOVE);
        Ok(plain::quickest(position, budget, nodes)?.or(proved))
    }

    pub(crate) fn adviser(&mut self, position: &Position, must_win: bool) -> Box<dyn Adviser + '_> {
        match Self::bitboards(&mut self.shortcuts, position) {
            Some(engine) => engine.adviser(must_win),
            None => self.plain.adviser(must_win),
        }
    }

    /// They know nothing of the move limit, so they are used only where the board is full before it.
    fn bitboards<'a>(
        shortcuts: &'a mut Option<Shortcuts>,
        position: &Position,
    ) -> Option<&'a mut Box<dyn Engine>> {
        let in_time =
            |shortcuts: &&mut Shortcuts| shortcuts.open_cells <= position.game().move_limit();
        shortcuts.as_mut().filter(in_time)?.engine.as_mut()
    }

    pub(crate) fn forcing(
        &mut self,
        position: &Position,
        side: usize,
        budget: &Budget,
        nodes: u64,
    ) -> Result<Forcing> {
        if self.shortcuts.is_none() {
            self.shortcuts = Shortcuts::of(position, &budget.search)?;
        }
        let sequences = self.shortcuts.as_mut().and_then(|found| found.sequences.as_mut());
        let Some(sequences) = sequences.filter(|_| position.turn().is_some()) else {
            return Ok(Forcing::default());
        };
        let moves = budget
            .alone(nodes, |allowance| threats::forcing_win(sequences, position, side, allowance))?;
        Ok(Forcing { moves: moves.flatten().unwrap_or_default(), nodes: budget.spent() })
    }
}

impl Shortcuts {
    fn of(position: &Position, search: &Search) -> Result<Option<Self>> {
        Ok(layout_of(position, search)?.map(Arc::new).map(|layout| Self {
            open_cells: layout.open_cells(),
            engine: columns::engine(&layout, search.memory)
                .or_else(|| positional::engine(layout.clone(), search.memory)),
            sequences: threats::apply_to(layout.rule).then(|| Sequences::new(layout)),
        }))
    }
}
