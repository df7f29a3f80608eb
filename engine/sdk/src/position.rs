//! A game in progress. Everything that plays uses it, so all agree on when a game is over.

use std::rc::Rc;

use crate::repetition::PlyIndex;
use crate::{Context, Game, Move, MoveParts, Result, Rng, Seat, Seats, Standing, State, View};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Rules,
    /// The position occurred for the third time.
    Repetition,
    MoveLimit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outcome {
    pub winners: Seats,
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
    trail: Trail,
    playout_moves: Vec<Move>,
}

impl Clone for Position {
    fn clone(&self) -> Self {
        let (context, trail) = (Rc::clone(&self.context), self.trail.clone());
        Self { context, trail, playout_moves: Vec::new() }
    }

    fn clone_from(&mut self, source: &Self) {
        let Trail { states, state_words, statuses, history, floor, index } = &source.trail;
        self.context.clone_from(&source.context);
        self.trail.states.clone_from(states);
        self.trail.statuses.clone_from(statuses);
        self.trail.history.clone_from(history);
        self.trail.index.clone_from(index);
        (self.trail.state_words, self.trail.floor) = (*state_words, *floor);
    }
}

#[derive(Clone)]
struct Trail {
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

/// A [`Position`] on its way to another thread.
#[derive(Clone)]
pub struct Snapshot {
    game: Game,
    trail: Trail,
}

impl Snapshot {
    pub fn open(&self) -> Result<Position> {
        Ok(Position {
            context: Rc::new(self.game.open()?),
            trail: self.trail.clone(),
            playout_moves: Vec::new(),
        })
    }
}

impl Position {
    pub fn start(game: &Game) -> Result<Self> {
        let state_words = game.state_size().div_ceil(8);
        let mut trail = Trail {
            states: Vec::with_capacity(state_words * 2),
            state_words,
            statuses: Vec::new(),
            history: Vec::new(),
            floor: 0,
            index: game.repeats().then(PlyIndex::new),
        };
        trail.states.resize(state_words, 0);
        let context = Rc::new(game.open()?);
        context.start(State::from_words_mut(&mut trail.states))?;
        let mut position = Self { context, trail, playout_moves: Vec::new() };
        position.judge_newest()?;
        Ok(position)
    }

    #[inline]
    pub fn game(&self) -> &Game {
        self.context.game()
    }

    /// The plain calls, for a search that keeps its own states.
    #[inline]
    pub fn context(&self) -> &Context {
        &self.context
    }

    #[inline]
    pub fn state(&self) -> &State {
        State::from_words(&self.trail.states[self.trail.states.len() - self.trail.state_words..])
    }

    /// Equal exactly when two positions are, whatever their histories.
    #[inline]
    pub fn key(&self) -> &[u8] {
        &self.state()[..self.game().key_size()]
    }

    #[inline]
    pub fn history(&self) -> &[Move] {
        &self.trail.history
    }

    /// How many more moves the move limit allows.
    #[inline]
    pub fn moves_left(&self) -> usize {
        self.game().move_limit().saturating_sub(self.trail.history.len())
    }

    /// The seat to move, or `None` at the end.
    #[inline]
    pub fn turn(&self) -> Option<Seat> {
        if let Status::Turn(seat) = *self.trail.statuses.last()? { Some(seat) } else { None }
    }

    #[inline]
    pub fn outcome(&self) -> Option<Outcome> {
        if let Status::Over(outcome) = *self.trail.statuses.last()? { Some(outcome) } else { None }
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
        let end = self.trail.states.len();
        self.trail.states.extend_from_within(end - self.trail.state_words..);
        self.trail.history.push(mv);
        let played = self.context.play(State::from_words_mut(&mut self.trail.states[end..]), mv);
        played.and_then(|()| self.judge_newest()).inspect_err(|_| {
            self.trail.states.truncate(end);
            self.trail.history.pop();
        })
    }

    /// Takes back the last move, unless it came before the last [`Position::commit`].
    #[inline]
    pub fn undo(&mut self) -> Option<Move> {
        let trail = &mut self.trail;
        if trail.history.len() == trail.floor {
            return None;
        }
        trail.states.truncate(trail.states.len() - trail.state_words);
        trail.statuses.pop();
        if let Some(index) = &mut trail.index {
            index.pop();
        }
        trail.history.pop()
    }

    /// Makes the moves so far final, so that a long game need not keep a state for each.
    #[inline]
    pub fn commit(&mut self) {
        let trail = &mut self.trail;
        trail.floor = trail.history.len();
        if trail.index.is_none() {
            trail.states.drain(..trail.states.len() - trail.state_words);
            trail.statuses.drain(..trail.statuses.len() - 1);
        }
    }

    pub fn view(&self) -> Result<View> {
        self.context.view(self.state())
    }

    pub fn describe(&self, mv: Move) -> Result<MoveParts> {
        self.context.describe(mv)
    }

    pub fn snapshot(&self) -> Snapshot {
        Snapshot { game: self.game().clone(), trail: self.trail.clone() }
    }

    /// The winners of one uniformly random game from here. Rules with no playouts of their own
    /// can be slow, so `go_on` is asked before each of their moves; `None` means that it said no.
    #[inline]
    pub fn playout(&mut self, rng: &mut Rng, go_on: impl FnMut() -> bool) -> Result<Option<Seats>> {
        if let Some(outcome) = self.outcome() {
            return Ok(Some(outcome.winners));
        }
        let mut winners = [Seats::NOBODY];
        if self.context.playouts(self.state(), self.moves_left(), rng, &mut winners)? {
            return Ok(Some(winners[0]));
        }
        let (length, mut moves) = (self.history().len(), std::mem::take(&mut self.playout_moves));
        let winners = self.play_randomly(&mut moves, rng, go_on);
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
        mut go_on: impl FnMut() -> bool,
    ) -> Result<Option<Seats>> {
        while self.turn().is_some() && go_on() {
            moves.clear();
            self.append_moves(moves)?;
            self.play(moves[rng.below(moves.len())])?;
        }
        Ok(self.outcome().map(|outcome| outcome.winners))
    }

    /// Becomes the committed position that has this state and history.
    pub(crate) fn follow(&mut self, state: &State, history: &[Move]) -> Result<()> {
        if self.trail.index.is_some() {
            let shared = self
                .history()
                .iter()
                .zip(history)
                .take_while(|(ours, theirs)| ours == theirs)
                .count();
            self.trail.floor = shared;
            while self.undo().is_some() {}
            history[shared..].iter().try_for_each(|&mv| self.play(mv))?;
        } else {
            let trail = &mut self.trail;
            trail.states.clear();
            trail.states.extend_from_slice(state.words());
            trail.statuses.clear();
            history.clone_into(&mut trail.history);
            self.judge_newest()?;
        }
        self.trail.floor = history.len();
        Ok(())
    }

    /// Gives the newest state its status.
    #[inline]
    fn judge_newest(&mut self) -> Result<()> {
        let standing = self.context.standing(self.state())?;
        let third_time = self.trail.index.is_some() && self.index_newest() >= 2;
        let draw = |ending| Status::Over(Outcome { winners: Seats::NOBODY, ending });
        let status = match standing {
            Standing::Over(winners) => Status::Over(Outcome { winners, ending: Ending::Rules }),
            Standing::Turn(_) if third_time => draw(Ending::Repetition),
            Standing::Turn(_) if self.moves_left() == 0 => draw(Ending::MoveLimit),
            Standing::Turn(seat) => Status::Turn(seat),
        };
        self.trail.statuses.push(status);
        Ok(())
    }

    /// Indexes the newest state, and counts its earlier occurrences.
    fn index_newest(&mut self) -> usize {
        let key_size = self.game().key_size();
        let Trail { states, state_words, index: Some(index), history, .. } = &mut self.trail else {
            return 0;
        };
        let key_at = |ply: usize| {
            &State::from_words(&states[ply * *state_words..][..*state_words])[..key_size]
        };
        let key = key_at(history.len());
        index.push(key).filter(|&ply| key_at(ply) == key).count()
    }
}
