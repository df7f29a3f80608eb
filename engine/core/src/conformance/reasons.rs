//! `why-not/1`: the rules can be asked about any illegal move, and answer the same each time.

use noughts_sdk::{MoveParts, Result, Rng};

use super::games::RandomGame;
use super::{Checker, require};
use crate::notation::is_short_for;

/// Illegal moves are tried in this many games.
pub(super) const GAMES: usize = 20;

impl Checker<'_> {
    /// Gives whether the rules had a reason for any move.
    pub(super) fn check_reasons(&mut self, game: &RandomGame) -> Result<bool> {
        // A generator of its own, so that the games of a seed are the same for all rules that play alike.
        let (mut any, mut rng) = (false, Rng::derived(self.rng.0, 0));
        for sample in game.samples.iter().filter(|sample| !sample.observed.moves.is_empty()) {
            (self.alive)();
            self.go_to(game, sample);
            let (legal, cells) = (&sample.observed.moves, self.game.shape().cells());
            let legal: Vec<_> =
                legal.iter().map(|&mv| self.context.describe(mv)).collect::<Result<_>>()?;
            // A legal move that goes elsewhere, and a bare cell, as a click gives.
            let to = Some(rng.below(cells));
            for model in [legal[0].clone(), MoveParts::default()] {
                let parts = MoveParts { to, ..model };
                if legal.iter().any(|legal| is_short_for(&parts, legal)) {
                    continue;
                }
                let ask = || self.context.why_not(&sample.state, &parts);
                let reason = ask()?;
                require(
                    reason == ask()?,
                    || "`why-not/1` gave two different reasons for one move",
                )?;
                any |= reason.is_some();
            }
        }
        Ok(any)
    }
}
