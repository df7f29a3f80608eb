//! How many games one check of a bot may play: a few always, and more while they are cheap.

use std::time::{Duration, Instant};

use noughts_core::Conclusion;

use super::replay::Game;

const FEWEST: usize = 4;
/// This many are played unless the bot thinks or loads slowly. A busy machine hardly changes that.
const USUAL: usize = 32;
const THINKING_TIME: Duration = Duration::from_millis(100);
const LONGEST: Duration = Duration::from_secs(3);
/// Up to this many are played in a time that nobody notices.
const MOST: usize = 2000;
pub(super) const UNNOTICED: Duration = Duration::from_millis(50);
/// The check that a bot has no memory gets longer, once: a small game may then be replayed whole.
pub(super) const THOROUGH: Duration = Duration::from_millis(600);

pub(super) struct Allowance {
    started: Instant,
    spare_time: Duration,
    games: usize,
    thinking: Duration,
    /// A forfeit may take all of a time limit, each time.
    forfeited: bool,
}

impl Allowance {
    pub(super) fn new(spare_time: Duration) -> Self {
        Self {
            started: Instant::now(),
            spare_time,
            games: 0,
            thinking: Duration::ZERO,
            forfeited: false,
        }
    }

    pub(super) fn charge(&mut self, game: &Game) {
        self.games += 1;
        self.thinking += game.time;
        self.forfeited |= game.conclusion.as_ref().is_some_and(Conclusion::is_forfeit);
    }

    pub(super) fn is_spent(&self) -> bool {
        let elapsed = self.started.elapsed();
        match self.games {
            _ if self.forfeited => elapsed > UNNOTICED || self.games >= USUAL,
            ..FEWEST => false,
            FEWEST..USUAL => {
                self.thinking > THINKING_TIME.max(self.spare_time) || elapsed > LONGEST
            }
            USUAL..MOST => elapsed > self.spare_time,
            MOST.. => true,
        }
    }
}
