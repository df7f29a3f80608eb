//! The game as a tree search walks it: down from the root, a random game, and back.

use noughts_sdk::{Context, Meter, Move, Position, Result, Rng, Seats, Standing, State, StateBuf};

pub(crate) trait World {
    /// Goes back to the root.
    fn rewind(&mut self);

    fn play(&mut self, mv: Move) -> Result<()>;

    fn standing(&self) -> Result<Standing>;

    fn append_moves(&self, moves: &mut Vec<Move>) -> Result<()>;

    /// The winners of a random game from an unfinished position, unless time runs out.
    fn playout(&mut self, rng: &mut Rng, meter: &mut Meter) -> Result<Option<Seats>>;
}

/// Serves any rules.
pub(crate) struct Tracked<'a>(&'a mut Position);

impl<'a> Tracked<'a> {
    pub(crate) fn new(position: &'a mut Position) -> Self {
        position.commit();
        Self(position)
    }
}

impl World for Tracked<'_> {
    fn rewind(&mut self) {
        while self.0.undo().is_some() {}
    }

    fn play(&mut self, mv: Move) -> Result<()> {
        self.0.play(mv)
    }

    fn standing(&self) -> Result<Standing> {
        let winners = || self.0.outcome().map_or(Seats::NOBODY, |outcome| outcome.winners);
        Ok(self.0.turn().map_or_else(|| Standing::Over(winners()), Standing::Turn))
    }

    fn append_moves(&self, moves: &mut Vec<Move>) -> Result<()> {
        self.0.append_moves(moves)
    }

    fn playout(&mut self, rng: &mut Rng, meter: &mut Meter) -> Result<Option<Seats>> {
        self.0.playout(rng, || meter.has_time())
    }
}

/// Plays on one state, with no history: for rules that offer playouts and never repeat.
pub(crate) struct Direct<'a> {
    rules: &'a Context,
    root: &'a State,
    moves_left: usize,
    state: StateBuf,
    depth: usize,
}

impl<'a> Direct<'a> {
    pub(crate) fn new(position: &'a Position) -> Result<Option<Self>> {
        let (rules, root, moves_left) =
            (position.context(), position.state(), position.moves_left());
        let fits =
            !position.game().repeats() && rules.playouts(root, moves_left, &mut Rng(0), &mut [])?;
        Ok(fits.then(|| Self { rules, root, moves_left, state: root.into(), depth: 0 }))
    }
}

impl World for Direct<'_> {
    fn rewind(&mut self) {
        self.state.words_mut().copy_from_slice(self.root.words());
        self.depth = 0;
    }

    #[inline]
    fn play(&mut self, mv: Move) -> Result<()> {
        self.depth += 1;
        self.rules.play(&mut self.state, mv)
    }

    fn standing(&self) -> Result<Standing> {
        Ok(match self.rules.standing(&self.state)? {
            Standing::Turn(_) if self.depth == self.moves_left => Standing::Over(Seats::NOBODY),
            standing => standing,
        })
    }

    fn append_moves(&self, moves: &mut Vec<Move>) -> Result<()> {
        self.rules.append_moves(&self.state, moves)
    }

    fn playout(&mut self, rng: &mut Rng, _: &mut Meter) -> Result<Option<Seats>> {
        let mut winners = [Seats::NOBODY];
        self.rules.playouts(&self.state, self.moves_left - self.depth, rng, &mut winners)?;
        Ok(Some(winners[0]))
    }
}
