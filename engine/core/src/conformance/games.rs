//! Random games, and whether the rules give the same answers when they are asked again.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};

use noughts_sdk::{Ending, Move, Position, Result, StateBuf};

use super::names::Names;
use super::{Checker, Observed, require};

/// A game that is longer, where the move limit allows that, is given up.
const LONGEST: usize = 20_000;
const OUTSIDE: &str = "the rules keep state outside the position, or depend on chance";

pub(super) struct RandomGame {
    pub(super) moves: Vec<Move>,
    /// The first position, the last, and some or all between.
    pub(super) samples: Vec<Sample>,
    /// By the rules or by repetition.
    pub(super) ended: bool,
}

/// A position that gets a closer look.
pub(super) struct Sample {
    pub(super) ply: usize,
    pub(super) state: StateBuf,
    pub(super) observed: Observed,
}

impl Checker<'_> {
    pub(super) fn play_game(&mut self, names: &mut Names) -> Result<RandomGame> {
        self.history.clear();
        let mut state = self.start()?;
        let mut position = Position::start(self.game)?;
        require(position.turn().is_some(), || "the game is over before its first move")?;
        // A look costs as much as the board is large.
        let stride = self.game.shape().cells() / 100 + 1;
        let (mut samples, mut met, hasher) = (Vec::new(), HashSet::new(), RandomState::new());
        loop {
            require(*state == *position.state(), || {
                format!("the same moves gave two different states: {OUTSIDE}")
            })?;
            require(
                met.insert(hasher.hash_one(position.key())) || self.game.repeats(),
                || "a key came up twice in one game, yet the rules do not declare that positions repeat; if they do not, `key_size` is too small",
            )?;
            let ply = self.history.len();
            let is_last = position.turn().is_none() || ply == LONGEST;
            if is_last || ply.is_multiple_of(stride) {
                let observed = self.look(&state)?;
                require(
                    *state == *position.state(),
                    || "a call that should only read the state changed it",
                )?;
                names.check(self, &position, &observed.moves)?;
                samples.push(Sample { ply, state: state.clone(), observed });
            }
            if is_last {
                let ended = position.outcome().is_some_and(|end| end.ending != Ending::MoveLimit);
                return Ok(RandomGame { moves: self.history.clone(), samples, ended });
            }
            let (_, moves) = self.moves(&state)?;
            let mv = moves[self.rng.below(moves.len())];
            self.history.push(mv);
            state = self.after(&state, mv)?;
            position.play(mv)?;
            position.commit();
        }
    }

    /// Asks again in another context, from the end backwards, as a search that undoes moves would.
    pub(super) fn check_repeatable(&mut self, game: &RandomGame) -> Result<()> {
        self.context = self.game.open()?;
        let mut later: Option<&Sample> = None;
        for sample in game.samples.iter().rev() {
            self.go_to(game, sample);
            let again = self.look(&sample.state)?;
            let differs = |what: &str| format!("one state gave two different {what}: {OUTSIDE}");
            require(again.standing == sample.observed.standing, || differs("turns or outcomes"))?;
            require(again.moves == sample.observed.moves, || differs("lists of moves"))?;
            require(again.estimate == sample.observed.estimate, || differs("estimates"))?;
            require(again.variables == sample.observed.variables, || differs("variables"))?;
            require(again.view == sample.observed.view, || differs("views"))?;
            if let Some(later) = later {
                let replayed = self.replay(&sample.state, &game.moves[sample.ply..later.ply])?;
                require(replayed == later.state, || differs("states after the same move"))?;
            }
            later = Some(sample);
        }
        Ok(())
    }

    fn replay(&self, state: &StateBuf, moves: &[Move]) -> Result<StateBuf> {
        moves.iter().try_fold(state.clone(), |state, &mv| self.after(&state, mv))
    }

    pub(super) fn go_to(&mut self, game: &RandomGame, sample: &Sample) {
        game.moves[..sample.ply].clone_into(&mut self.history);
    }
}
