//! The games between two bots, in two bits a game. A round robin can have two million pairings.

use foldhash::HashMap;

const GAMES_PER_WORD: u64 = 32;

#[derive(Default)]
pub(super) struct Pairing {
    /// For each game 0 if it is missing, or else 1 more than the first side's half points.
    first_word: u64,
    later: Option<Box<Later>>,
    /// The games of a round share an opening.
    pub(super) has_openings: bool,
    /// Some round differs from another.
    pub(super) varies: bool,
    pub(super) has_forfeit: bool,
}

/// Only a pairing with games past the first word has this.
struct Later {
    words: HashMap<u64, u64>,
    scores: Scores,
}

/// How many games, and how many whole rounds, gave one side 0, 1, 2, ... half points.
#[derive(Clone)]
pub(super) struct Scores {
    pub(super) games: [u64; 3],
    pub(super) rounds: Vec<u64>,
}

impl Scores {
    pub(super) fn new(round_size: u64) -> Self {
        Self { games: [0; 3], rounds: vec![0; 2 * round_size as usize + 1] }
    }

    pub(super) fn total(&self) -> u64 {
        self.games.iter().sum()
    }

    /// Those of the other side.
    pub(super) fn reverse(&mut self) {
        self.games.reverse();
        self.rounds.reverse();
    }
}

/// A game's `index` is its number, plus a multiple of the size of a round for each other seed.
impl Pairing {
    #[inline]
    pub(super) fn half_points(&self, index: u64) -> Option<u64> {
        let word = match index / GAMES_PER_WORD {
            0 => &self.first_word,
            later => self.later.as_ref()?.words.get(&later)?,
        };
        (word >> (index % GAMES_PER_WORD * 2) & 3).checked_sub(1)
    }

    /// Says whether the game is new.
    pub(super) fn insert(&mut self, index: u64, half_points: u64, round_size: u64) -> bool {
        if index >= GAMES_PER_WORD && self.later.is_none() {
            let scores = self.scores(round_size);
            self.later = Some(Box::new(Later { words: HashMap::default(), scores }));
        }
        let word = match (index / GAMES_PER_WORD, &mut self.later) {
            (0, _) | (_, None) => &mut self.first_word,
            (word, Some(later)) => later.words.entry(word).or_default(),
        };
        let shift = index % GAMES_PER_WORD * 2;
        if *word >> shift & 3 != 0 {
            return false;
        }
        *word |= (half_points + 1) << shift;
        let round = self.round(index - index % round_size, round_size);
        if let Some(later) = &mut self.later {
            later.scores.games[half_points as usize] += 1;
            round.inspect(|&points| later.scores.rounds[points as usize] += 1);
        }
        true
    }

    /// Those of the first side.
    pub(super) fn scores(&self, round_size: u64) -> Scores {
        if let Some(later) = &self.later {
            return later.scores.clone();
        }
        let mut scores = Scores::new(round_size);
        for index in self.indices() {
            self.half_points(index).inspect(|&points| scores.games[points as usize] += 1);
            let round = self.round(index, round_size).filter(|_| index % round_size == 0);
            round.inspect(|&points| scores.rounds[points as usize] += 1);
        }
        scores
    }

    /// Of the games that have been played.
    pub(super) fn indices(&self) -> impl Iterator<Item = u64> {
        let later = self.later.iter().flat_map(|later| &later.words);
        std::iter::once((&0, &self.first_word)).chain(later).flat_map(|(place, &word)| {
            let slots = 0..u64::from((64 - word.leading_zeros()).div_ceil(2));
            let played = slots.filter(move |slot| word >> (slot * 2) & 3 != 0);
            played.map(move |slot| place * GAMES_PER_WORD + slot)
        })
    }

    /// The first side's half points, once the round is complete.
    fn round(&self, first: u64, size: u64) -> Option<u64> {
        (first..first + size).rev().map(|index| self.half_points(index)).sum()
    }
}
