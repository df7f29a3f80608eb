//! Which games a tournament has, and who sits where in each.

use std::collections::HashMap;

use noughts_core::record::{GameRecord, Shard, Tournament};
use noughts_sdk::Seat;

use super::Tally;

/// One round of a pairing: the games that seat its two sides in every way.
#[derive(Clone, Copy)]
pub(super) struct Rotation {
    seats: u64,
    pub(super) games: u64,
}

impl Rotation {
    pub(super) fn new(seats: usize, self_play: bool) -> Self {
        let seats = seats as u64;
        Self {
            seats,
            games: if self_play {
                1
            } else if seats == 2 {
                2
            } else {
                2 * seats
            },
        }
    }

    /// The side that has only one seat in this game, and that seat.
    pub(super) fn lone(self, number: u64) -> (usize, Seat) {
        let (slot, half) = (number % self.games, self.games.div_ceil(2));
        ((slot / half) as usize, (slot % half % self.seats) as Seat)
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

pub(super) struct Pairing {
    /// Places among the tournament's competitors.
    pub(super) sides: [usize; 2],
    pub(super) keys: [String; 2],
    /// Spreads the first rounds over the shares, whoever else takes part.
    offset: u64,
}

pub struct Schedule<'a> {
    pub(super) tournament: &'a Tournament,
    pub(super) rotation: Rotation,
    pub(super) pairings: Vec<Pairing>,
    /// By the two keys, the lesser first.
    by_keys: HashMap<[&'a str; 2], usize>,
}

impl<'a> Schedule<'a> {
    pub fn new(tournament: &'a Tournament) -> Self {
        let keys: Vec<_> = tournament.competitors().map(|one| one.key.as_str()).collect();
        let entrants = tournament.entrants.len();
        let opponents = |first: usize| match keys.len() {
            1 => 0..1,
            all if all == entrants => first + 1..all,
            all => entrants..all,
        };
        let (mut pairings, mut by_keys) = (Vec::new(), HashMap::new());
        for sides in
            (0..entrants).flat_map(|first| opponents(first).map(move |second| [first, second]))
        {
            let [first, second] = sides.map(|side| keys[side]);
            let offset = u64::from(checksum(first) ^ checksum(second));
            by_keys.insert([first.min(second), first.max(second)], pairings.len());
            pairings.push(Pairing { sides, keys: [first.into(), second.into()], offset });
        }
        Self {
            tournament,
            rotation: Rotation::new(tournament.settings.seats, keys.len() == 1),
            pairings,
            by_keys,
        }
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
        let ([first, second], round) = (&game.pairing, game.number / self.rotation.games);
        let pairing = self.by_keys.get(&[first.min(second).as_str(), first.max(second).as_str()]);
        game.id == self.tournament.id
            && round < self.rounds()
            && pairing.is_some_and(|&pairing| self.is_ours(&self.pairings[pairing], round))
    }

    /// Each game of this run's share, a round of every pairing at a time.
    pub(super) fn games(&self) -> impl Iterator<Item = (&Pairing, u64)> + Send {
        let size = self.rotation.games;
        (0..self.rounds()).flat_map(move |round| {
            let ours = self.pairings.iter().filter(move |pairing| self.is_ours(pairing, round));
            ours.flat_map(move |pairing| {
                (round * size..(round + 1) * size).map(move |number| (pairing, number))
            })
        })
    }

    /// How many games of this run's share have no result yet.
    pub fn missing(&self, tally: &Tally) -> u64 {
        self.missing_by_share(tally)
            [self.tournament.shard.map_or(0, |shard| shard.index - 1) as usize]
    }

    /// The same for every share. A tournament that is not sharded is one share.
    pub fn missing_by_share(&self, tally: &Tally) -> Vec<u64> {
        let (shares, rounds) =
            (self.tournament.shard.map_or(1, |shard| shard.count), self.rounds());
        let mut missing = vec![0; shares as usize];
        for pairing in &self.pairings {
            let share = |round: u64| ((pairing.offset + round) % shares) as usize;
            for round in 0..rounds.min(shares) {
                missing[share(round)] += (rounds - round).div_ceil(shares) * self.rotation.games;
            }
            for number in tally.numbers(&self.tournament.id, &pairing.keys) {
                let round = number / self.rotation.games;
                missing[share(round)] -= u64::from(round < rounds);
            }
        }
        missing
    }

    fn is_ours(&self, pairing: &Pairing, round: u64) -> bool {
        let ours = |Shard { index, count }| (pairing.offset + round) % count == index - 1;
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
