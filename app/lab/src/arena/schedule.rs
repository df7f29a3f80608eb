//! Which games a tournament has, and who sits where in each.

use foldhash::HashMap;

use noughts_core::record::{GameRecord, Shard, Tournament};
use noughts_sdk::Seat;

use super::Tally;

/// One round of a pairing: the games that seat its two sides in every way.
#[derive(Clone, Copy)]
pub(super) struct Rotation {
    pub(super) games: u64,
}

impl Rotation {
    pub(super) fn new(seats: usize, self_play: bool) -> Self {
        let seats = seats as u64;
        let games = match seats {
            _ if self_play => 1,
            2 => 2,
            _ => 2 * seats,
        };
        Self { games }
    }

    /// The side that has only one seat in this game, and that seat.
    pub(super) fn lone(self, number: u64) -> (usize, Seat) {
        let (slot, half) = (number % self.games, self.games.div_ceil(2));
        let (side, seat) = if slot < half { (0, slot) } else { (1, slot - half) };
        (side, seat as Seat)
    }

    pub(super) fn side_at(self, number: u64, seat: Seat) -> usize {
        let (side, lone_seat) = self.lone(number);
        if seat == lone_seat || self.games == 1 { side } else { 1 - side }
    }

    /// The number of the same seating when the two sides are named the other way round.
    pub(super) fn mirrored(self, number: u64) -> u64 {
        number - number % self.games + (number + self.games / 2) % self.games
    }
}

/// A side is a place among the tournament's competitors.
pub struct Schedule<'a> {
    pub(super) tournament: &'a Tournament,
    pub(super) rotation: Rotation,
    by_key: HashMap<&'a str, usize>,
    /// Of each side's key.
    checksums: Vec<u32>,
}

impl<'a> Schedule<'a> {
    pub fn new(tournament: &'a Tournament) -> Self {
        let keys = || tournament.competitors().map(|bot| bot.key.as_str());
        Self {
            tournament,
            rotation: Rotation::new(tournament.settings.seats, keys().count() == 1),
            by_key: keys().zip(0..).collect(),
            checksums: keys().map(checksum).collect(),
        }
    }

    /// The games in which a pairing of these many competitors has every seating once.
    pub fn round_size(seats: usize, competitors: usize) -> u64 {
        Rotation::new(seats, competitors == 1).games
    }

    /// The sides that an entrant meets, apart from earlier entrants.
    fn opponents(&self, first: usize) -> std::ops::Range<usize> {
        match (self.tournament.entrants.len(), self.checksums.len()) {
            (_, 1) => 0..1,
            (entrants, all) if all == entrants => first + 1..all,
            (entrants, all) if first < entrants => entrants..all,
            _ => 0..0,
        }
    }

    fn pairings(&self) -> impl Iterator<Item = [usize; 2]> + Send {
        (0..self.tournament.entrants.len())
            .flat_map(|first| self.opponents(first).map(move |second| [first, second]))
    }

    fn rounds(&self) -> u64 {
        self.tournament.games.div_ceil(self.rotation.games)
    }

    /// Whether a recorded game is one of those that this run counts.
    pub fn includes(&self, game: &GameRecord) -> bool {
        let seats = self.tournament.settings.seats;
        let Some(game) = game.arena.as_ref().filter(|_| game.players.len() == seats) else {
            return false;
        };
        let sides = game.pairing.each_ref().map(|key| self.by_key.get(key.as_str()));
        let [Some(&first), Some(&second)] = sides else { return false };
        let round = game.number / self.rotation.games;
        game.id == self.tournament.id
            && round < self.rounds()
            && self.opponents(first.min(second)).contains(&first.max(second))
            && self.is_ours([first, second], round)
    }

    /// The sides and number of each game of this run's share, a round of every pairing at a time.
    pub(super) fn games(&self) -> impl Iterator<Item = ([usize; 2], u64)> + Send {
        let size = self.rotation.games;
        (0..self.rounds()).flat_map(move |round| {
            let ours = self.pairings().filter(move |&sides| self.is_ours(sides, round));
            ours.flat_map(move |sides| {
                (round * size..(round + 1) * size).map(move |number| (sides, number))
            })
        })
    }

    /// How many games of this run's share have no result yet.
    pub fn missing(&self, tally: &Tally) -> u64 {
        let share = self.tournament.shard.map_or(0, |shard| shard.index - 1);
        self.missing_by_share(tally)[share as usize]
    }

    /// The same for every share. A tournament that is not sharded is one share.
    pub fn missing_by_share(&self, tally: &Tally) -> Vec<u64> {
        let (shares, rounds) =
            (self.tournament.shard.map_or(1, |shard| shard.count), self.rounds());
        let players: Vec<_> =
            self.tournament.competitors().map(|bot| tally.find(&bot.key)).collect();
        let first_index = tally.find_tournament(&self.tournament.id);
        let mut missing = vec![0; shares as usize];
        for sides in self.pairings() {
            let share = |round| self.share(sides, round, shares) as usize;
            for round in 0..rounds.min(shares) {
                missing[share(round)] += (rounds - round).div_ceil(shares) * self.rotation.games;
            }
            let pairing = players[sides[0]]
                .zip(players[sides[1]])
                .and_then(|both| tally.pairing(both.into()));
            let Some((pairing, first_index)) = pairing.zip(first_index) else { continue };
            for number in pairing.indices().filter_map(|index| index.checked_sub(first_index)) {
                let round = number / self.rotation.games;
                missing[share(round)] -= u64::from(round < rounds);
            }
        }
        missing
    }

    /// From 0. The keys spread the first rounds over the shares, whoever else takes part.
    fn share(&self, [first, second]: [usize; 2], round: u64, shares: u64) -> u64 {
        (u64::from(self.checksums[first] ^ self.checksums[second]) + round) % shares
    }

    fn is_ours(&self, sides: [usize; 2], round: u64) -> bool {
        let ours = |Shard { index, count }| self.share(sides, round, count) == index - 1;
        self.tournament.shard.is_none_or(ours)
    }
}

/// FNV-1a. Every machine and release must agree on it, which the standard hasher does not promise.
fn checksum(key: &str) -> u32 {
    key.bytes().fold(0x811c_9dc5, |sum, byte| (sum ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_round_gives_each_side_every_seat_equally_often_whichever_is_named_first() {
        for seats in 2..=64 {
            let rotation = Rotation::new(seats, false);
            let round = 3 * rotation.games..4 * rotation.games;
            for seat in 0..seats {
                let firsts = round.clone().filter(|&number| rotation.side_at(number, seat) == 0);
                assert_eq!(firsts.count() as u64, rotation.games / 2);
                for number in round.clone() {
                    let mirrored = rotation.mirrored(number);
                    assert!(round.contains(&mirrored));
                    assert_ne!(rotation.side_at(number, seat), rotation.side_at(mirrored, seat));
                }
            }
        }
    }
}
