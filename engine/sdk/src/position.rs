//! A game in progress. Everything that plays uses it, so all agree on when a game is over.

use std::rc::Rc;

use crate::repetition::PlyIndex;
use crate::{Context, Game, Move, MoveParts, Result, Rng, Seat, Seats, Standing, State, View};

/// Why a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// The rules said that it is over.
    Rules,
    /// The position occurred for the third time.
    Repetition,
    /// It reached [`Game::move_limit`].
    MoveLimit,
}

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outcome {
    /// Nobody, in a draw.
    pub winners: Seats,
    /// Why it ended.
    pub ending: Ending,
}

#[derive(Clone, Copy)]
enum Status {
    Turn(Seat),
    Over(Outcome),
}

/// A state with its history. It belongs to one thread; a [`Snapshot`] carries it to another.
///
/// Once its stacks have grown to the depth in use, nothing in it allocates.
pub struct Position {
    context: Rc<Context>,
    stacks: Stacks,
    playout_moves: Vec<Move>,
}

impl Clone for Position {
    fn clone(&self) -> Self {
        let (context, stacks) = (Rc::clone(&self.context), self.stacks.clone());
        Self { context, stacks, playout_moves: Vec::new() }
    }

    fn clone_from(&mut self, source: &Self) {
        let Stacks { states, state_words, statuses, history, floor, index } = &source.stacks;
        self.context.clone_from(&source.context);
        self.stacks.states.clone_from(states);
        self.stacks.statuses.clone_from(statuses);
        self.stacks.history.clone_from(history);
        self.stacks.index.clone_from(index);
        (self.stacks.state_words, self.stacks.floor) = (*state_words, *floor);
    }
}

#[derive(Clone)]
struct Stacks {
    /// The states that undo and the repetition rule need, end to end, with the current one last.
    states: Vec<u64>,
    state_words: usize,
    /// One for each of `states`.
    statuses: Vec<Status>,
    history: Vec<Move>,
    /// Undo stops when the history is this short.
    floor: usize,
    /// Only where positions can repeat. Then `states` goes back to the start of the game.
    index: Option<PlyIndex>,
}

/// A copy of a [`Position`] that can be sent to another thread.
#[derive(Clone)]
pub struct Snapshot {
    game: Game,
    stacks: Stacks,
}

impl Snapshot {
    /// Makes the position again, for this thread.
    pub fn open(&self) -> Result<Position> {
        Ok(Position {
            context: Rc::new(self.game.open()?),
            stacks: self.stacks.clone(),
            playout_moves: Vec::new(),
        })
    }
}

impl Position {
    /// The first position of a game.
    pub fn start(game: &Game) -> Result<Self> {
        let state_words = game.state_size().div_ceil(8);
        let mut stacks = Stacks {
            states: Vec::with_capacity(state_words * 2),
            state_words,
            statuses: Vec::new(),
            history: Vec::new(),
            floor: 0,
            index: game.repeats().then(PlyIndex::new),
        };
        stacks.states.resize(state_words, 0);
        let context = Rc::new(game.open()?);
        context.start(State::from_words_mut(&mut stacks.states))?;
        let mut position = Self { context, stacks, playout_moves: Vec::new() };
        position.push_status()?;
        Ok(position)
    }

    /// The game that is being played.
    #[inline]
    pub fn game(&self) -> &Game {
        self.context.game()
    }

    /// The plain calls, for a search that keeps its own states.
    #[inline]
    pub fn context(&self) -> &Context {
        &self.context
    }

    /// The current state, as the rules store it.
    #[inline]
    pub fn state(&self) -> &State {
        State::from_words(&self.stacks.states[self.stacks.states.len() - self.stacks.state_words..])
    }

    /// Bytes that are equal exactly when two positions are, whatever their histories.
    #[inline]
    pub fn key(&self) -> &[u8] {
        &self.state()[..self.game().key_size()]
    }

    /// Every move from the start of the game.
    #[inline]
    pub fn history(&self) -> &[Move] {
        &self.stacks.history
    }

    /// How many moves its history and another have in common, from the start.
    #[inline]
    pub fn moves_in_common(&self, other: &[Move]) -> usize {
        let own = self.history();
        // One usually extends the other, and a whole slice is much quicker to compare.
        let shorter = own.len().min(other.len());
        if own[..shorter] == other[..shorter] {
            return shorter;
        }
        own.iter().zip(other).take_while(|(ours, theirs)| ours == theirs).count()
    }

    /// How many more moves the move limit allows.
    #[inline]
    pub fn moves_left(&self) -> usize {
        self.game().move_limit().saturating_sub(self.stacks.history.len())
    }

    /// The seat to move, or `None` at the end.
    #[inline]
    pub fn turn(&self) -> Option<Seat> {
        if let Status::Turn(seat) = *self.stacks.statuses.last()? { Some(seat) } else { None }
    }

    /// How the game ended, or `None` while it goes on.
    #[inline]
    pub fn outcome(&self) -> Option<Outcome> {
        if let Status::Over(outcome) = *self.stacks.statuses.last()? { Some(outcome) } else { None }
    }

    /// The legal moves in a fixed order; none at the end.
    pub fn moves(&self) -> Result<Vec<Move>> {
        let mut moves = Vec::new();
        self.append_moves(&mut moves)?;
        Ok(moves)
    }

    /// Adds the legal moves to a list, so that a whole search can share one.
    #[inline]
    pub fn append_moves(&self, moves: &mut Vec<Move>) -> Result<()> {
        if self.turn().is_some() { self.context.append_moves(self.state(), moves) } else { Ok(()) }
    }

    /// Makes a move that is known to be legal. After a fault, the position is as it was.
    #[inline]
    pub fn play(&mut self, mv: Move) -> Result<()> {
        let end = self.stacks.states.len();
        self.stacks.states.extend_from_within(end - self.stacks.state_words..);
        self.stacks.history.push(mv);
        let played = self.context.play(State::from_words_mut(&mut self.stacks.states[end..]), mv);
        played.and_then(|()| self.push_status()).inspect_err(|_| {
            self.stacks.states.truncate(end);
            self.stacks.history.pop();
        })
    }

    /// Takes back the last move, unless it came before the last [`Position::commit`].
    #[inline]
    pub fn undo(&mut self) -> Option<Move> {
        let stacks = &mut self.stacks;
        if stacks.history.len() == stacks.floor {
            return None;
        }
        stacks.states.truncate(stacks.states.len() - stacks.state_words);
        stacks.statuses.pop();
        if let Some(index) = &mut stacks.index {
            index.pop();
        }
        stacks.history.pop()
    }

    /// Makes the moves so far final, so that a long game need not keep a state for each.
    #[inline]
    pub fn commit(&mut self) {
        let stacks = &mut self.stacks;
        stacks.floor = stacks.history.len();
        if stacks.index.is_none() {
            stacks.states.drain(..stacks.states.len() - stacks.state_words);
            stacks.statuses.drain(..stacks.statuses.len() - 1);
        }
    }

    /// What is on each cell.
    pub fn view(&self) -> Result<View> {
        self.context.view(self.state())
    }

    /// What a move does. The answer is the same in every position.
    pub fn describe(&self, mv: Move) -> Result<MoveParts> {
        self.context.describe(mv)
    }

    /// A copy that can be sent to another thread.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot { game: self.game().clone(), stacks: self.stacks.clone() }
    }

    /// The winners of one uniformly random game from here. Rules with no playouts of their own
    /// can be slow, so `keep_going` is asked before each of their moves; `None` means that it said no.
    #[inline]
    pub fn playout(
        &mut self,
        rng: &mut Rng,
        keep_going: impl FnMut() -> bool,
    ) -> Result<Option<Seats>> {
        if let Some(outcome) = self.outcome() {
            return Ok(Some(outcome.winners));
        }
        let mut winners = [Seats::NOBODY];
        if self.context.playouts(self.state(), self.moves_left(), rng, &mut winners)? {
            return Ok(Some(winners[0]));
        }
        let (length, mut moves) = (self.history().len(), std::mem::take(&mut self.playout_moves));
        let winners = self.play_randomly(&mut moves, rng, keep_going);
        while self.history().len() > length {
            self.undo();
        }
        self.playout_moves = moves;
        winners
    }

    fn play_randomly(
        &mut self,
        moves: &mut Vec<Move>,
        rng: &mut Rng,
        mut keep_going: impl FnMut() -> bool,
    ) -> Result<Option<Seats>> {
        while self.turn().is_some() && keep_going() {
            moves.clear();
            self.append_moves(moves)?;
            self.play(moves[rng.below(moves.len())])?;
        }
        Ok(self.outcome().map(|outcome| outcome.winners))
    }

    /// Becomes the committed position that has this state and history.
    pub(crate) fn follow(&mut self, state: &State, history: &[Move]) -> Result<()> {
        if self.stacks.index.is_some() {
            let shared = self.moves_in_common(history);
            self.stacks.floor = shared;
            while self.undo().is_some() {}
            history[shared..].iter().try_for_each(|&mv| self.play(mv))?;
        } else {
            let stacks = &mut self.stacks;
            stacks.states.clear();
            stacks.states.extend_from_slice(state.words());
            stacks.statuses.clear();
            history.clone_into(&mut stacks.history);
            self.push_status()?;
        }
        self.stacks.floor = history.len();
        Ok(())
    }

    /// Gives the newest state its status.
    #[inline]
    fn push_status(&mut self) -> Result<()> {
        let standing = self.context.standing(self.state())?;
        let third_time = self.stacks.index.is_some() && self.index_newest() >= 2;
        let draw = |ending| Status::Over(Outcome { winners: Seats::NOBODY, ending });
        let status = match standing {
            Standing::Over(winners) => Status::Over(Outcome { winners, ending: Ending::Rules }),
            Standing::Turn(_) if third_time => draw(Ending::Repetition),
            Standing::Turn(_) if self.moves_left() == 0 => draw(Ending::MoveLimit),
            Standing::Turn(seat) => Status::Turn(seat),
        };
        self.stacks.statuses.push(status);
        Ok(())
    }

    /// Indexes the newest state, and counts its earlier occurrences.
    fn index_newest(&mut self) -> usize {
        let key_size = self.game().key_size();
        let Stacks { states, state_words, index: Some(index), history, .. } = &mut self.stacks
        else {
            return 0;
        };
        let key_at = |ply: usize| {
            &State::from_words(&states[ply * *state_words..][..*state_words])[..key_size]
        };
        let key = key_at(history.len());
        index.push(key).filter(|&ply| key_at(ply) == key).count()
    }
}
