//! What a tally comes to, for the players who are in the tournament now.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::matchup::{Matchup, Member};
use super::{Performance, Results, Roster, Tally};
use crate::stats::{Rating, Samples};

#[derive(Default)]
pub struct Standings {
    pub games: u64,
    /// Games that differ in their moves or in who sat where.
    pub distinct: u64,
    pub wins_by_seat: Vec<u64>,
    pub draws: u64,
    /// How many games had each number of moves.
    pub lengths: BTreeMap<usize, u64>,
    /// Games that are not counted, because one of their players has a newer version.
    pub outdated: u64,
    /// Pairings whose every round was the same, with no forfeit to explain it.
    pub repeating: u64,
    /// In the order in which they were entered.
    pub players: Vec<Standing>,
}

#[derive(Default)]
pub struct Standing {
    pub name: String,
    pub source: String,
    /// It is one of the fixed opponents.
    pub is_opponent: bool,
    pub performance: Performance,
    /// Against the field that it met.
    pub rating: Rating,
    /// By the other's place in [`Standings::players`].
    pub against: BTreeMap<usize, Results>,
    samples: Samples,
}

impl Standings {
    pub fn new(tally: &Tally, roster: &Roster, seats: usize) -> Self {
        let mut standings = Self { wins_by_seat: vec![0; seats], ..Self::default() };
        let mut by_key = HashMap::new();
        for (competitor, is_opponent) in &roster.current {
            by_key.insert(competitor.key.as_str(), standings.players.len());
            let (name, source) = (competitor.name.clone(), competitor.source.clone());
            standings.players.push(Standing {
                name,
                source,
                is_opponent: *is_opponent,
                ..Standing::default()
            });
        }
        let is_outdated = |member: &Member| {
            member.key.as_deref().is_some_and(|key| roster.knows(key) && !by_key.contains_key(key))
        };
        for matchup in tally.matchups.values() {
            if matchup.members.iter().any(is_outdated) {
                standings.outdated += matchup.games();
                continue;
            }
            let listed = |member: &Member| by_key.get(member.key.as_deref()?).copied();
            let place = |member| listed(member).unwrap_or_else(|| standings.place_of(&member.name));
            let places: Vec<_> = matchup.members.iter().map(place).collect();
            standings.add(matchup, &places);
        }
        for player in standings.players.iter_mut().filter(|player| !player.against.is_empty()) {
            let score = player.performance.results.score();
            player.rating =
                score.map(|score| Rating::new(score, &player.samples)).unwrap_or_default();
        }
        standings
    }

    /// A win is worth 1, and a draw is shared among the seats.
    pub fn first_seat_score(&self) -> Option<f64> {
        let points =
            *self.wins_by_seat.first()? as f64 + self.draws as f64 / self.wins_by_seat.len() as f64;
        (self.games > 0).then(|| points / self.games as f64)
    }

    /// What each seat would score in a fair game, where several may share a win.
    pub fn even_score(&self) -> f64 {
        let points = self.wins_by_seat.iter().sum::<u64>() + self.draws;
        points as f64 / self.wins_by_seat.len() as f64 / self.games.max(1) as f64
    }

    /// The places of those whom the entrants met: the fixed opponents, or each other.
    pub fn opponents(&self) -> Vec<usize> {
        let entrants = self.players.iter().filter(|player| !player.is_opponent);
        let met = entrants.flat_map(|player| player.against.keys().copied());
        met.collect::<BTreeSet<_>>().into_iter().collect()
    }

    fn place_of(&mut self, name: &str) -> usize {
        self.players.iter().position(|player| player.name == name).unwrap_or_else(|| {
            self.players.push(Standing { name: name.to_owned(), ..Standing::default() });
            self.players.len() - 1
        })
    }

    fn add(&mut self, matchup: &Matchup, places: &[usize]) {
        self.games += matchup.games();
        self.distinct += matchup.distinct.count();
        self.draws += matchup.draws;
        self.wins_by_seat
            .iter_mut()
            .zip(&matchup.wins_by_seat)
            .for_each(|(all, these)| *all += these);
        matchup
            .lengths
            .iter()
            .for_each(|(&length, count)| *self.lengths.entry(length).or_default() += count);
        let forfeited = matchup.members.iter().any(|member| member.performance.forfeits > 0);
        self.repeating += u64::from(matchup.only_repeats() && !forfeited);
        let repeats = matchup
            .rotation
            .filter(|_| matchup.only_repeats())
            .map_or(1, |rotation| matchup.games() / rotation.games);
        for (index, (member, &place)) in matchup.members.iter().zip(places).enumerate() {
            let player = &mut self.players[place];
            player.performance.merge(&member.performance);
            for (&results, &other) in
                member.against.iter().zip(places).filter(|(_, other)| **other != place)
            {
                player.against.entry(other).or_default().merge(results);
            }
            let counts: Vec<_> =
                matchup.score_counts(index).iter().map(|count| count / repeats).collect();
            player.samples.add(&counts);
        }
    }
}
