//! All the games among one set of players, added up.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, Hash, Hasher};

use noughts_core::record::GameRecord;

use super::distinct::Distinct;
use super::outcomes::Outcomes;
use super::schedule::Rotation;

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

/// How one player did.
#[derive(Clone, Debug, Default)]
pub struct Performance {
    pub results: Results,
    pub forfeits: u64,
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
        self.add_thinking((other.moves, other.nanoseconds));
        other.reasons.values().for_each(|forfeit| self.add_reason(forfeit.clone()));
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

pub(super) struct Member {
    /// A competitor's; a player of `play` has none.
    pub(super) key: Option<String>,
    /// As in the first game.
    pub(super) name: String,
    pub(super) performance: Performance,
    /// By member.
    pub(super) against: Vec<Results>,
}

pub(super) struct Matchup {
    pub(super) members: Vec<Member>,
    /// Only a tournament's games have rounds.
    pub(super) rotation: Option<Rotation>,
    /// By the tournament's `id`.
    pub(super) outcomes: BTreeMap<String, Outcomes>,
    /// The games of a round share an opening.
    pub(super) paired: bool,
    pub(super) distinct: Distinct,
    pub(super) wins_by_seat: Vec<u64>,
    pub(super) draws: u64,
    /// How many games had each number of moves.
    pub(super) lengths: BTreeMap<usize, u64>,
}

impl Matchup {
    pub(super) fn new(
        members: Vec<(Option<String>, String)>,
        seats: usize,
        rotation: Option<Rotation>,
    ) -> Self {
        let against = vec![Results::default(); members.len()];
        let member = |(key, name)| Member {
            key,
            name,
            performance: Performance::default(),
            against: against.clone(),
        };
        Self {
            members: members.into_iter().map(member).collect(),
            rotation,
            outcomes: BTreeMap::new(),
            paired: false,
            distinct: Distinct::default(),
            wins_by_seat: vec![0; seats],
            draws: 0,
            lengths: BTreeMap::new(),
        }
    }

    /// Counts all but who beat whom. `member_at` is by seat.
    pub(super) fn add(&mut self, game: &GameRecord, member_at: impl Fn(usize) -> usize) {
        let mut hasher = foldhash::quality::FixedState::default().build_hasher();
        (0..game.players.len()).for_each(|seat| hasher.write_u8(member_at(seat) as u8));
        (&game.moves, &game.winners).hash(&mut hasher);
        self.distinct.insert(hasher.finish());
        for (seat, wins) in self.wins_by_seat.iter_mut().enumerate() {
            *wins += u64::from(game.winners.contains(&(seat + 1)));
        }
        self.draws += u64::from(game.winners.is_empty());
        *self.lengths.entry(game.moves.len()).or_default() += 1;
        for (seat, &thinking) in
            game.arena.iter().flat_map(|arena| arena.thinking.iter().enumerate())
        {
            self.members[member_at(seat)].performance.add_thinking(thinking);
        }
        if let Some(seat) = game.seat.filter(|_| game.reason == "forfeit") {
            let performance = &mut self.members[member_at(seat - 1)].performance;
            let number = game.arena.as_ref().map_or(0, |arena| arena.number);
            performance.forfeits += 1;
            performance.add_reason(Forfeit {
                count: 1,
                example: (number, game.detail.clone().unwrap_or_default()),
            });
        }
    }

    pub(super) fn games(&self) -> u64 {
        self.lengths.values().sum()
    }

    /// Whether every round has been the same, so that only one of them is evidence.
    pub(super) fn only_repeats(&self) -> bool {
        self.rotation.is_some_and(|rotation| {
            !self.distinct.exceeds(rotation.games) && self.games() > rotation.games
        })
    }

    /// How often a member had each score, from the lowest: by rounds if they are paired, else by games.
    pub(super) fn score_counts(&self, member: usize) -> Vec<u64> {
        let Some(rotation) = self.rotation.filter(|_| self.paired) else {
            let Results { wins, draws, losses } = self.members[member].performance.results;
            return vec![losses, draws, wins];
        };
        let total = |points: u64| {
            self.outcomes.values().map(|outcomes| outcomes.rounds[points as usize]).sum()
        };
        let most = 2 * rotation.games;
        (0..=most).map(|points| total(if member == 0 { points } else { most - points })).collect()
    }
}
