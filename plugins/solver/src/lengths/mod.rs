//! How soon a game is won.

mod lines;

use noughts_sdk::{Fault, Move, Position, Proof, Result, Search, Seat};

use crate::budget::Budget;
use crate::layout::layout_of;
use crate::plain::Counted;
use crate::solver::Solver;
use crate::{columns, plain};

/// Whether a seat can force a win within so many of its own moves, which are at least one.
#[derive(Clone, Copy)]
pub(crate) struct Question {
    pub seat: Seat,
    pub moves: usize,
}

/// The answer, and a move for the mover: if the answer is the one that the mover wants, it keeps it so.
pub(crate) type Reply = (bool, Move);

pub(crate) trait Timed: Send {
    /// Whether a question may allow as many moves as the game has left.
    fn reaches_the_end(&self) -> bool {
        false
    }

    fn answer(
        &mut self,
        position: &Position,
        question: Question,
        budget: &Budget,
    ) -> Result<Option<Reply>>;
}

/// The search for a game's [`Question`]s.
pub(crate) struct Lengths {
    search: Box<dyn Timed>,
    /// The seats take turns, and the winner makes the last move.
    is_regular: bool,
}

impl Lengths {
    fn new(position: &Position, search: &Search) -> Result<Self> {
        let (game, memory) = (position.game(), search.memory / 2);
        // It is chosen once, so not by the time that one call has.
        let layout = layout_of(position, &Search { supervisor: &Untimed, ..*search })?;
        let layout = layout.filter(|layout| layout.open_cells() <= game.move_limit());
        let regular = match layout.and_then(|layout| columns::timed(&layout, memory)) {
            None => lines::timed(game, memory)?,
            found => found,
        };
        let is_regular = regular.is_some();
        Ok(Self { search: regular.unwrap_or_else(|| Box::new(Counted::default())), is_regular })
    }
}

struct Untimed;

impl noughts_sdk::Supervisor for Untimed {
    fn time_left(&self) -> f64 {
        f64::INFINITY
    }
}

/// What [`Solver::wins_within`] found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Within {
    /// Whether the seat can force the win in time.
    pub wins: bool,
    /// A move for the mover. If the answer is the one that the mover wants, this keeps it so.
    pub best: Move,
}

/// What [`Solver::length`] found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Length {
    /// The moves of both seats that are left, if the winner hurries and the loser delays.
    pub moves: usize,
    /// A move that keeps to that.
    pub best: Move,
}

impl Solver {
    /// Whether `seat` can force a win within so many of its own `moves`, from an unfinished position.
    /// `None` if the budget ran out first.
    pub fn wins_within(
        &mut self,
        position: &Position,
        seat: Seat,
        moves: std::num::NonZeroUsize,
        search: &Search,
    ) -> Result<Option<Within>> {
        let (budget, question) = (Budget::new(search), Question { seat, moves: moves.get() });
        let reply =
            self.lengths_of(position, search)?.search.answer(position, question, &budget)?;
        budget.report();
        Ok(reply.map(|(wins, best)| Within { wins, best }))
    }

    /// How long an unfinished game lasts. `proof` is its value for the mover, as [`Solver::prove`]
    /// gave it. `None` for a draw, or if the budget ran out first.
    pub fn length(
        &mut self,
        position: &Position,
        proof: Proof,
        search: &Search,
    ) -> Result<Option<Length>> {
        let (budget, lengths) = (Budget::new(search), self.lengths_of(position, search)?);
        let found = match (proof, position.turn()) {
            (Proof::Draw, _) | (_, None) => None,
            _ if !lengths.is_regular => plain::length(position, proof, &budget)?,
            (Proof::Win, Some(mover)) => bisect(&mut *lengths.search, position, mover, &budget)?,
            (Proof::Loss, Some(mover)) => {
                bisect(&mut *lengths.search, position, 1 - mover, &budget)?
            }
        };
        budget.report();
        Ok(found.map(|(moves, best)| Length { moves, best }))
    }

    fn lengths_of(&mut self, position: &Position, search: &Search) -> Result<&mut Lengths> {
        if position.turn().is_none() {
            return Err(Fault::failed("a finished game has nothing to prove"));
        }
        let lengths = self.lengths.take().map_or_else(|| Lengths::new(position, search), Ok)?;
        Ok(self.lengths.insert(lengths))
    }
}

/// For most searches a question costs far more with each move, so those go up in steps.
fn bisect(
    search: &mut dyn Timed,
    position: &Position,
    seat: Seat,
    budget: &Budget,
) -> Result<Option<(usize, Move)>> {
    let is_movers = position.turn() == Some(seat);
    let free = position.game().shape().cells() - position.history().len();
    let (mut too_few, mut enough, mut best) = (0, free.div_ceil(2) + 1, None);
    while too_few + 1 < enough {
        let half = (too_few + enough) / 2;
        let moves =
            if search.reaches_the_end() { half } else { half.min(too_few + 1 + too_few / 3) };
        let Some((wins, mv)) = search.answer(position, Question { seat, moves }, budget)? else {
            return Ok(None);
        };
        *if wins { &mut enough } else { &mut too_few } = moves;
        best = best.filter(|_| wins != is_movers).or(Some(mv));
    }
    Ok(best
        .filter(|_| enough <= free.div_ceil(2))
        .map(|best| (2 * enough - usize::from(is_movers), best)))
}
