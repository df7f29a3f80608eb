//! What a tally comes to, for the players who are in the tournament now.

use std::collections::{BTreeMap, HashMap};

use super::pairing::Scores;
use super::schedule::Rotation;
use super::{Performance, Results, Roster, Tally, Totals};
use crate::stats::{Rating, Samples};

pub struct Standings<'a> {
    pub totals: Totals,
    /// Games that differ in their moves or in who sat where.
    pub distinct: u64,
    /// Pairings whose every round was the same, with no forfeit to explain it.
    pub repeating: u64,
    /// In the order in which they were entered.
    pub players: Vec<Standing>,
    tally: &'a Tally,
    /// For each of the tally's players, its place in `players`.
    places: Vec<Option<usize>>,
}

#[derive(Default)]
pub struct Standing {
    pub name: String,
    pub source: String,
    /// It is one of the fixed opponents.
    pub is_opponent: bool,
    /// An entrant has played against it.
    pub met_entrant: bool,
    pub performance: Performance,
    /// Against the opponents that it met.
    pub rating: Rating,
    met_another: bool,
    /// The tally's players that it stands for.
    members: Vec<usize>,
}

impl<'a> Standings<'a> {
    pub fn new(tally: &'a Tally, roster: &Roster, seats: usize) -> Self {
        let (mut players, mut by_key, mut by_name) = (Vec::new(), HashMap::new(), HashMap::new());
        for (place, entry) in roster.entries.iter().enumerate() {
            let (name, source) = (entry.bot.name.clone(), entry.bot.source.clone());
            by_key.insert(&entry.bot.key, place);
            by_name.insert(&entry.bot.name, place);
            players.push(Standing {
                name,
                source,
                is_opponent: entry.is_opponent,
                ..Standing::default()
            });
        }
        let mut places = vec![None; tally.players.len()];
        for (member, player) in tally.players.iter().enumerate() {
            if player.performance.results.games() == 0 {
                continue;
            }
            let listed = player.key.as_ref().and_then(|key| by_key.get(key));
            let place = listed.copied().unwrap_or_else(|| {
                *by_name.entry(&player.name).or_insert_with(|| {
                    players.push(Standing { name: player.name.clone(), ..Standing::default() });
                    players.len() - 1
                })
            });
            places[member] = Some(place);
            players[place].members.push(member);
            players[place].performance.merge(&player.performance);
        }
        let (mut totals, distinct) = (tally.totals.clone(), tally.distinct.count());
        totals.wins_by_seat.resize(seats, 0);
        let mut standings = Self { totals, distinct, repeating: 0, players, tally, places };
        (0..standings.players.len()).for_each(|place| standings.rate(place));
        standings
    }

    /// A player's results, by the other's place. They are not stored, since they may be millions.
    pub fn against(&self, place: usize) -> BTreeMap<usize, Results> {
        let mut against = BTreeMap::<_, Results>::new();
        for &member in &self.players[place].members {
            let scheduled = self.opponents_of(member).map(|(other, scores)| {
                let [losses, draws, wins] = scores.games;
                (other, Results { wins, draws, losses })
            });
            for (other, results) in scheduled.chain(self.tally.players[member].unscheduled.clone())
            {
                if let Some(other) = self.places[other].filter(|&other| other != place) {
                    against.entry(other).or_default().merge(results);
                }
            }
        }
        against
    }

    /// A win is worth 1, and a draw is shared among the seats.
    pub fn first_seat_score(&self) -> Option<f64> {
        let Totals { games, wins_by_seat, draws, .. } = &self.totals;
        let points = *wins_by_seat.first()? as f64 + *draws as f64 / wins_by_seat.len() as f64;
        (*games > 0).then(|| points / *games as f64)
    }

    /// What each seat would score in a fair game, where several may share a win.
    pub fn even_score(&self) -> f64 {
        let Totals { games, wins_by_seat, draws, .. } = &self.totals;
        let points = wins_by_seat.iter().sum::<u64>() + draws;
        points as f64 / wins_by_seat.len() as f64 / (*games).max(1) as f64
    }

    fn round_size(&self, self_play: bool) -> u64 {
        Rotation::new(self.totals.wins_by_seat.len(), self_play).games
    }

    /// Each of the tally's players that this one met in a tournament, with this one's scores.
    fn opponents_of(&self, member: usize) -> impl Iterator<Item = (usize, Scores)> {
        let others = (0..self.places.len()).filter(|&other| self.places[other].is_some());
        others.filter_map(move |other| {
            let pairing =
                self.tally.pairing([member, other]).filter(|it| it.indices().next().is_some())?;
            let mut scores = pairing.scores(self.round_size(member == other));
            if member > other {
                scores.reverse();
            }
            Some((other, scores))
        })
    }

    /// Whole numbers are added first, so that the order of the games cannot change the rounding.
    fn rate(&mut self, place: usize) {
        let (mut counts, mut met, mut repeating) =
            (Scores::new(self.round_size(false)), Vec::new(), 0);
        let add = |all: &mut [u64], these: &[u64], repeats: u64| {
            all.iter_mut().zip(these).for_each(|(all, these)| *all += these / repeats);
        };
        for &member in &self.players[place].members {
            let player = &self.tally.players[member];
            if player.key.is_none() {
                let Results { wins, draws, losses } = player.performance.results;
                add(&mut counts.games, &[losses, draws, wins], 1);
                met.extend(player.unscheduled.keys());
            }
            for (other, scores) in self.opponents_of(member) {
                let Some(pairing) = self.tally.pairing([member, other]) else { continue };
                let round_size = self.round_size(member == other);
                // If every round has been the same, only one of them is evidence.
                let only_repeats = !pairing.varies && scores.total() > round_size;
                let repeats = if only_repeats { scores.total() / round_size } else { 1 };
                repeating += u64::from(only_repeats && !pairing.has_forfeit && member <= other);
                match pairing.has_openings && member != other {
                    true => add(&mut counts.rounds, &scores.rounds, repeats),
                    false => add(&mut counts.games, &scores.games, repeats),
                }
                met.push(other);
            }
        }
        self.repeating += repeating;
        let mut samples = Samples::default();
        samples.add(&counts.games);
        samples.add(&counts.rounds);
        for other in
            met.into_iter().filter_map(|other| self.places[other]).filter(|&other| other != place)
        {
            self.players[other].met_entrant |= !self.players[place].is_opponent;
            self.players[place].met_another = true;
        }
        let player = &mut self.players[place];
        if let Some(score) = player.performance.results.score().filter(|_| player.met_another) {
            player.rating = Rating::new(score, &samples);
        }
    }
}
