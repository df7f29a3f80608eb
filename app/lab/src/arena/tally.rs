//! Adds games up as they come, in any order, and counts none twice.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, Hash};

use foldhash::{HashMap, HashSet};
use noughts_core::record::{GameRecord, Tournament};

use super::distinct::Distinct;
use super::pairing::Pairing;
use super::schedule::Rotation;
use super::{Performance, Results};
use crate::stats::{Sprt, SprtState};

/// A player with more opponents than this is probably in a round robin.
const FEW_OPPONENTS: usize = 16;

/// All its games must have the same number of seats.
#[derive(Default)]
pub struct Tally {
    pub(super) players: Vec<Player>,
    /// Places in `players`: by key, or by name for the players of `play`.
    by_key: HashMap<String, usize>,
    by_name: HashMap<String, usize>,
    /// Where the indices of each tournament's games begin in a [`Pairing`], by its `id`.
    first_index: HashMap<String, u64>,
    /// The keys of old versions of bots, whose games count only in `outdated`.
    outdated_keys: HashSet<String>,
    /// For a game of `play`: how often it has been counted, and how often this file has had it.
    unscheduled: HashMap<u64, (u32, u32)>,
    pub(super) distinct: Distinct,
    pub(super) totals: Totals,
}

#[derive(Clone, Default)]
pub struct Totals {
    pub games: u64,
    pub wins_by_seat: Vec<u64>,
    pub draws: u64,
    /// How many games had each number of moves.
    pub lengths: BTreeMap<usize, u64>,
    /// Games that are not counted, because one of their players has a newer version.
    pub outdated: u64,
    /// Games that are not counted, because their result is not known.
    pub unknown: u64,
}

#[derive(Default)]
pub(super) struct Player {
    /// A player of `play` has none.
    pub(super) key: Option<String>,
    /// As in its first game.
    pub(super) name: String,
    pub(super) is_outdated: bool,
    pub(super) performance: Performance,
    /// In games of `play`, by the other player.
    pub(super) unscheduled: BTreeMap<usize, Results>,
    /// With each earlier player, which is the first side, and then with itself.
    pub(super) pairings: Vec<Pairing>,
    /// For each of those, a hash of the first game with each seating, or 0.
    first_rounds: Vec<u32>,
}

/// A game of a tournament, as a tally finds it.
#[derive(Clone, Copy)]
pub(super) struct GameId {
    /// The two sides, the lower first.
    pub(super) players: [usize; 2],
    rotation: Rotation,
    index: u64,
}

impl GameId {
    /// It is the same whichever side is named first.
    pub(super) fn new([first, second]: [usize; 2], seats: usize, index: u64) -> Self {
        let rotation = Rotation::new(seats, first == second);
        let index = if first > second { rotation.mirrored(index) } else { index };
        Self { players: [first.min(second), first.max(second)], rotation, index }
    }
}

/// What a tally needs of a game's moves.
#[derive(Clone, Copy, Default)]
pub(super) struct Moves {
    count: usize,
    hash: u64,
}

impl Moves {
    /// Adds a move, given the [`hash`] of its name.
    pub(super) fn and(self, name: u64) -> Self {
        Self { count: self.count + 1, hash: hash((self.hash, name)) }
    }
}

impl Tally {
    /// One that leaves out the games of the bots with these keys.
    pub fn without(keys: impl IntoIterator<Item = String>) -> Self {
        Self { outdated_keys: keys.into_iter().collect(), ..Self::default() }
    }

    /// Says whether the game is new.
    pub fn add(&mut self, game: &GameRecord) -> bool {
        let moves = game.moves.iter().map(hash).fold(Moves::default(), Moves::and);
        let Some(place) = game.arena.as_ref().filter(|_| game.has_result()) else {
            return self.add_unscheduled(game, moves);
        };
        let sides = place.pairing.each_ref().map(|key| self.enter(key));
        let seats = game.players.len();
        let index = self.enter_tournament(&place.id, seats) + place.number;
        self.add_scheduled(GameId::new(sides, seats, index), game, moves)
    }

    /// A game of `play` has no number. Twice in one file it is two games; in two files it is a copy.
    pub fn begin_file(&mut self) {
        self.unscheduled.values_mut().for_each(|(_, in_file)| *in_file = 0);
    }

    /// The place of the bot with this key, which is added if it is new.
    pub(super) fn enter(&mut self, key: &str) -> usize {
        self.find(key).unwrap_or_else(|| {
            let is_outdated = self.outdated_keys.contains(key);
            self.by_key.insert(key.into(), self.players.len());
            self.players.push(Player { key: Some(key.into()), is_outdated, ..Player::default() });
            self.players.len() - 1
        })
    }

    pub(super) fn find(&self, key: &str) -> Option<usize> {
        self.by_key.get(key).copied()
    }

    /// The index of its game number 0.
    pub(super) fn enter_tournament(&mut self, id: &str, seats: usize) -> u64 {
        self.find_tournament(id).unwrap_or_else(|| {
            let room = 2 * Tournament::MAX_GAMES * Rotation::new(seats, false).games;
            let first = self.first_index.len() as u64 * room;
            *self.first_index.entry(id.into()).or_insert(first)
        })
    }

    pub(super) fn find_tournament(&self, id: &str) -> Option<u64> {
        self.first_index.get(id).copied()
    }

    pub(super) fn pairing(&self, [first, second]: [usize; 2]) -> Option<&Pairing> {
        self.players[first.max(second)].pairings.get(first.min(second))
    }

    pub(super) fn has(&self, id: GameId) -> bool {
        self.pairing(id.players).is_some_and(|pairing| pairing.half_points(id.index).is_some())
    }

    pub(super) fn add_scheduled(&mut self, id: GameId, game: &GameRecord, moves: Moves) -> bool {
        let (GameId { players: [first, second], rotation, index }, seats) =
            (id, game.players.len());
        let round_size = Rotation::new(seats, false).games as usize;
        let Player { pairings, first_rounds, .. } = &mut self.players[second];
        if pairings.len() <= first {
            let room = if first < FEW_OPPONENTS { first + 1 } else { second + 1 };
            pairings.resize_with(room, Pairing::default);
            first_rounds.resize(room * round_size, 0);
        }
        // Copies of one bot are a side, and how the lone seat fared decides between the sides.
        let (lone_side, lone_seat) = rotation.lone(index);
        let lone_points = half_points(game, lone_seat);
        let points = if lone_side == 0 { lone_points } else { 2 - lone_points };
        let pairing = &mut pairings[first];
        if !pairing.insert(index, points, rotation.games) {
            return false;
        }
        pairing.has_openings |= game.opening > 0;
        pairing.has_forfeit |= game.reason == "forfeit";
        if !pairing.varies {
            let seen = &mut first_rounds[first * round_size + (index % rotation.games) as usize];
            let this = hash((moves.hash, &game.winners)) as u32 | 1;
            pairing.varies = ![0, this].contains(&std::mem::replace(seen, this));
        }
        if self.players[first].is_outdated || self.players[second].is_outdated {
            self.totals.outdated += 1;
            return true;
        }
        let player_at = |seat| id.players[lone_side ^ usize::from(seat != lone_seat)];
        self.add_game(game, moves, player_at);
        let mut count =
            |player: usize, points| self.players[player].performance.results.count(points);
        if first == second {
            (0..seats).for_each(|seat| count(first, half_points(game, seat)));
        } else {
            count(first, points);
            count(second, 2 - points);
        }
        true
    }

    fn add_unscheduled(&mut self, game: &GameRecord, moves: Moves) -> bool {
        let identity =
            hash((&game.players, moves.hash, &game.winners, game.seed, game.has_result()));
        let (counted, in_file) = self.unscheduled.entry(identity).or_default();
        *in_file += 1;
        if in_file <= counted {
            return false;
        }
        *counted += 1;
        if !game.has_result() {
            self.totals.unknown += 1;
            return true;
        }
        let enter = |name: &String| {
            *self.by_name.entry(name.clone()).or_insert_with(|| {
                self.players.push(Player::default());
                self.players.len() - 1
            })
        };
        let players: Vec<_> = game.players.iter().map(enter).collect();
        self.add_game(game, moves, |seat| players[seat]);
        for (seat, &own) in players.iter().enumerate() {
            let (player, points) = (&mut self.players[own], half_points(game, seat));
            player.performance.results.count(points);
            for (seat, &other) in players.iter().enumerate() {
                let against = player.unscheduled.entry(other).or_default();
                against.count((2 + points - half_points(game, seat)) / 2);
            }
        }
        true
    }

    /// Counts all but who beat whom.
    fn add_game(&mut self, game: &GameRecord, moves: Moves, player_at: impl Fn(usize) -> usize) {
        let (totals, mut identity) = (&mut self.totals, moves.hash);
        totals.games += 1;
        totals.draws += u64::from(game.winners.is_empty());
        *totals.lengths.entry(moves.count).or_default() += 1;
        totals.wins_by_seat.resize(game.players.len(), 0);
        for (seat, name) in game.players.iter().enumerate() {
            let (won, place) = (game.winners.contains(&(seat + 1)), player_at(seat));
            totals.wins_by_seat[seat] += u64::from(won);
            identity = hash((identity, place << 1 | usize::from(won)));
            let player = &mut self.players[place];
            if player.name.is_empty() {
                player.name.clone_from(name);
            }
            player.performance.add_seat(game, seat);
        }
        self.distinct.insert(identity);
    }

    pub fn is_decided(&self, tournament: &Tournament) -> bool {
        self.sprt(tournament).is_some_and(|state| state.verdict.is_some())
    }

    /// The tournament's test, if it has one. Only whole rounds that are not all alike decide it.
    pub fn sprt(&self, tournament: &Tournament) -> Option<SprtState> {
        let (elo0, elo1) = tournament.sprt?;
        let (test, mut bots) = (Sprt { elo0, elo1 }, tournament.competitors());
        let (first, second) = (self.find(&bots.next()?.key), self.find(&bots.next()?.key));
        let pairing = first.zip(second).and_then(|sides| self.pairing(sides.into()));
        let Some(pairing) = pairing else { return Some(test.judge(&[])) };
        let round_size = Rotation::new(tournament.settings.seats, false).games;
        let mut scores = pairing.scores(round_size);
        if first > second {
            scores.reverse();
        }
        let state = test.judge(if pairing.has_openings { &scores.rounds } else { &scores.games });
        let sound = scores.total() % round_size == 0 && pairing.varies;
        Some(SprtState { verdict: state.verdict.filter(|_| sound), ..state })
    }
}

/// A game that everybody wins sets nobody apart, so it scores as a draw.
fn half_points(game: &GameRecord, seat: usize) -> u64 {
    if game.winners.is_empty() || game.winners.len() == game.players.len() {
        1
    } else {
        2 * u64::from(game.winners.contains(&(seat + 1)))
    }
}

pub(super) fn hash(value: impl Hash) -> u64 {
    foldhash::quality::FixedState::default().hash_one(value)
}
