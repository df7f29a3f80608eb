//! How one player did: its results, its forfeits and its time.

use std::collections::BTreeMap;

use noughts_core::record::GameRecord;

/// Of more reasons than this, those first in the alphabet are kept, so that order never matters.
const MAX_REASONS: usize = 32;
const MAX_REASON_CHARS: usize = 300;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Results {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
}

impl Results {
    pub fn games(self) -> u64 {
        self.wins + self.draws + self.losses
    }

    /// From 0 to 1, once there is a game.
    pub fn score(self) -> Option<f64> {
        (self.games() > 0)
            .then(|| (self.wins as f64 + self.draws as f64 / 2.0) / self.games() as f64)
    }

    pub(super) fn count(&mut self, half_points: u64) {
        *[&mut self.losses, &mut self.draws, &mut self.wins][half_points as usize] += 1;
    }

    pub(super) fn merge(&mut self, other: Self) {
        self.wins += other.wins;
        self.draws += other.draws;
        self.losses += other.losses;
    }
}

#[derive(Clone, Debug)]
pub struct Forfeit {
    pub count: u64,
    /// The number of the earliest such game in its pairing, and its whole message.
    pub example: (u64, String),
}

#[derive(Clone, Debug, Default)]
pub struct Performance {
    pub results: Results,
    pub forfeits: u64,
    pub time_losses: u64,
    /// By the first line of the message.
    reasons: BTreeMap<String, Forfeit>,
    moves: u64,
    nanoseconds: u64,
}

impl Performance {
    pub fn seconds_per_move(&self) -> Option<f64> {
        (self.moves > 0).then(|| self.nanoseconds as f64 / self.moves as f64 / 1e9)
    }

    /// The commonest first.
    pub fn reasons(&self) -> Vec<(&str, &Forfeit)> {
        let mut reasons: Vec<_> =
            self.reasons.iter().map(|(reason, forfeit)| (reason.as_str(), forfeit)).collect();
        reasons.sort_by_key(|(_, forfeit)| std::cmp::Reverse(forfeit.count));
        reasons
    }

    pub(super) fn merge(&mut self, other: &Self) {
        self.results.merge(other.results);
        self.forfeits += other.forfeits;
        self.time_losses += other.time_losses;
        self.add_thinking((other.moves, other.nanoseconds));
        other.reasons.values().for_each(|forfeit| self.add_reason(forfeit.clone()));
    }

    /// Counts the time that it took in this seat, and any forfeit.
    #[inline]
    pub(super) fn add_seat(&mut self, game: &GameRecord, seat: usize) {
        game.arena.as_ref().inspect(|arena| self.add_thinking(arena.thinking[seat]));
        self.time_losses += u64::from(game.seat == Some(seat + 1) && game.reason == "time");
        if game.seat == Some(seat + 1) && game.reason == "forfeit" {
            let number = game.arena.as_ref().map_or(0, |arena| arena.number);
            self.forfeits += 1;
            self.add_reason(Forfeit {
                count: 1,
                example: (number, game.detail.clone().unwrap_or_default()),
            });
        }
    }

    fn add_thinking(&mut self, (moves, nanoseconds): (u64, u64)) {
        self.moves = self.moves.saturating_add(moves);
        self.nanoseconds = self.nanoseconds.saturating_add(nanoseconds);
    }

    fn add_reason(&mut self, forfeit: Forfeit) {
        let first_line = forfeit.example.1.lines().next().unwrap_or_default();
        let reason: String = first_line.chars().take(MAX_REASON_CHARS).collect();
        if let Some(known) = self.reasons.get_mut(&reason) {
            known.count += forfeit.count;
            if forfeit.example < known.example {
                known.example = forfeit.example;
            }
        } else if self.reasons.insert(reason, forfeit).is_none() && self.reasons.len() > MAX_REASONS
        {
            self.reasons.pop_last();
        }
    }
}
