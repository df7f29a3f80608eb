//! Adds games up as they come, in any order, and counts none twice.

use std::collections::{BTreeMap, HashMap};
use std::hash::{BuildHasher, Hash};

use noughts_core::record::{ArenaGame, GameRecord, Tournament};

use super::matchup::Matchup;
use super::outcomes::Outcomes;
use super::schedule::Rotation;
use crate::stats::{Sprt, SprtState};

#[derive(Default)]
pub struct Tally {
    /// By a hash of the members and the number of seats.
    pub(super) matchups: BTreeMap<u64, Matchup>,
    /// For a game of `play`: how often it has been counted, and how often this file has had it.
    casual: HashMap<u64, (u32, u32)>,
}

impl Tally {
    /// Says whether the game is new. All games must have the same number of seats.
    pub fn add(&mut self, game: &GameRecord) -> bool {
        match &game.arena {
            Some(place) => self.add_scheduled(game, place),
            None => self.add_casual(game),
        }
    }

    /// A game of `play` has no number. Twice in one file it is two games; in two files it is a copy.
    pub fn begin_file(&mut self) {
        self.casual.values_mut().for_each(|(_, in_file)| *in_file = 0);
    }

    fn add_scheduled(&mut self, game: &GameRecord, place: &ArenaGame) -> bool {
        let seats = game.players.len();
        let (keys, rotation, number) = ordered(&place.pairing, seats, place.number);
        let side_at = |seat| rotation.side_at(number, seat);
        let matchup = self.matchups.entry(hash(keys)).or_insert_with(|| {
            let member = |side: usize| {
                let seat = (0..seats).find(|&seat| side_at(seat) == side)?;
                Some((Some(keys[side].to_owned()), game.players[seat].clone()))
            };
            Matchup::new((0..2).filter_map(member).collect(), seats, Some(rotation))
        });
        // Copies of one bot are a side, and how the lone seat fared decides between the sides.
        let (lone_side, lone_seat) = rotation.lone(number);
        let lone_points = half_points(game, lone_seat);
        let points = if lone_side == 0 { lone_points } else { 2 - lone_points };
        if !matchup.outcomes.contains_key(&place.id) {
            matchup.outcomes.insert(place.id.clone(), Outcomes::new(rotation.games));
        }
        if !matchup
            .outcomes
            .get_mut(&place.id)
            .is_some_and(|outcomes| outcomes.insert(number, points))
        {
            return false;
        }
        matchup.paired |= game.opening > 0;
        matchup.add(game, side_at);
        if let [first, second] = matchup.members.as_mut_slice() {
            for (member, other, points) in [(first, 1, points), (second, 0, 2 - points)] {
                member.performance.results.count(points);
                member.against[other].count(points);
            }
        } else {
            (0..seats).for_each(|seat| {
                matchup.members[0].performance.results.count(half_points(game, seat))
            });
        }
        true
    }

    fn add_casual(&mut self, game: &GameRecord) -> bool {
        let identity = hash((&game.players, &game.moves, &game.winners, game.seed));
        let (counted, in_file) = self.casual.entry(identity).or_default();
        *in_file += 1;
        if in_file <= counted {
            return false;
        }
        *counted += 1;
        let mut names: Vec<_> = game.players.iter().collect();
        names.sort();
        names.dedup();
        let matchup = self.matchups.entry(hash(("play", &names))).or_insert_with(|| {
            Matchup::new(
                names.iter().map(|&name| (None, name.clone())).collect(),
                game.players.len(),
                None,
            )
        });
        let member_at = |seat: usize| names.partition_point(|&name| *name < game.players[seat]);
        matchup.add(game, member_at);
        for seat in 0..game.players.len() {
            let (member, points) = (&mut matchup.members[member_at(seat)], half_points(game, seat));
            member.performance.results.count(points);
            for other in
                (0..game.players.len()).filter(|&other| member_at(other) != member_at(seat))
            {
                member.against[member_at(other)].count((2 + points - half_points(game, other)) / 2);
            }
        }
        true
    }

    pub(super) fn has(&self, tournament: &Tournament, keys: &[String; 2], number: u64) -> bool {
        let (_, _, number) = ordered(keys, tournament.settings.seats, number);
        self.outcomes(&tournament.id, keys)
            .is_some_and(|outcomes| outcomes.half_points(number).is_some())
    }

    /// Those of a pairing's games, each in its own round but perhaps mirrored within it.
    pub(super) fn numbers(&self, id: &str, keys: &[String; 2]) -> impl Iterator<Item = u64> {
        self.outcomes(id, keys).into_iter().flat_map(Outcomes::numbers)
    }

    fn outcomes(&self, id: &str, [first, second]: &[String; 2]) -> Option<&Outcomes> {
        self.matchup(first, second)?.outcomes.get(id)
    }

    fn matchup(&self, first: &str, second: &str) -> Option<&Matchup> {
        self.matchups.get(&hash([first.min(second), first.max(second)]))
    }

    pub fn is_decided(&self, tournament: &Tournament) -> bool {
        self.sprt(tournament).is_some_and(|state| state.verdict.is_some())
    }

    /// The tournament's test, if it has one. Only whole rounds that are not all alike decide it.
    pub fn sprt(&self, tournament: &Tournament) -> Option<SprtState> {
        let (elo0, elo1) = tournament.sprt?;
        let (test, mut keys) = (Sprt { elo0, elo1 }, tournament.competitors().map(|one| &one.key));
        let (first, second) = (keys.next()?, keys.next()?);
        let Some(matchup) = self.matchup(first, second) else { return Some(test.judge(&[])) };
        let (state, round) = (
            test.judge(&matchup.score_counts(usize::from(first > second))),
            matchup.rotation?.games,
        );
        let sound = matchup.games() % round == 0 && matchup.distinct.exceeds(round);
        Some(SprtState { verdict: state.verdict.filter(|_| sound), ..state })
    }
}

/// A game as it is known whichever side was named first.
fn ordered([first, second]: &[String; 2], seats: usize, number: u64) -> ([&str; 2], Rotation, u64) {
    let rotation = Rotation::new(seats, first == second);
    if first <= second {
        ([first, second], rotation, number)
    } else {
        ([second, first], rotation, rotation.mirrored(number))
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

fn hash(value: impl Hash) -> u64 {
    foldhash::quality::FixedState::default().hash_one(value)
}
