//! Which games of a pairing have been played and how each ended, in two bits a game.

use foldhash::HashMap;

const GAMES_PER_WORD: u64 = 32;

pub(super) struct Outcomes {
    /// For each game 0 if it is missing, or else 1 more than the first side's half points.
    words: HashMap<u64, u64>,
    games_per_round: u64,
    /// How many whole rounds gave the first side 0, 1, 2, ... half points.
    pub(super) rounds: Vec<u64>,
}

impl Outcomes {
    pub(super) fn new(games_per_round: u64) -> Self {
        Self {
            words: HashMap::default(),
            games_per_round,
            rounds: vec![0; 2 * games_per_round as usize + 1],
        }
    }

    pub(super) fn half_points(&self, number: u64) -> Option<u64> {
        let word = self.words.get(&(number / GAMES_PER_WORD))?;
        (word >> (number % GAMES_PER_WORD * 2) & 3).checked_sub(1)
    }

    /// Says whether the game is new.
    pub(super) fn insert(&mut self, number: u64, half_points: u64) -> bool {
        let (word, shift) =
            (self.words.entry(number / GAMES_PER_WORD).or_default(), number % GAMES_PER_WORD * 2);
        if *word >> shift & 3 != 0 {
            return false;
        }
        *word |= (half_points + 1) << shift;
        let first = number - number % self.games_per_round;
        let round = (first..first + self.games_per_round).rev().map(|game| self.half_points(game));
        if let Some(total) = round.sum::<Option<u64>>() {
            self.rounds[total as usize] += 1;
        }
        true
    }

    pub(super) fn numbers(&self) -> impl Iterator<Item = u64> {
        self.words.iter().flat_map(|(index, word)| {
            let played = (0..GAMES_PER_WORD).filter(move |slot| word >> (slot * 2) & 3 != 0);
            played.map(move |slot| index * GAMES_PER_WORD + slot)
        })
    }
}
