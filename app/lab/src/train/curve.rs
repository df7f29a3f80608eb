//! The learner's results in each tenth of a run, however early it is stopped.

use noughts_core::{Conclusion, Reason};
use noughts_sdk::Seat;

const STRETCHES: u64 = 10;
/// The totals are also noted this many times, or up to twice as many, while the games double.
const MARKS_PER_DOUBLING: u64 = 64;

/// Some games that follow one another.
#[derive(Clone, Copy, Default)]
pub struct Stretch {
    /// How many games of the run had been played at its end.
    pub games: u64,
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
}

impl Stretch {
    /// From 0 to 1. A draw is half a win.
    pub fn score(&self) -> f64 {
        (self.wins as f64 + self.draws as f64 / 2.0) / self.length() as f64
    }

    pub fn length(&self) -> u64 {
        self.wins + self.draws + self.losses
    }

    fn since(self, earlier: Self) -> Self {
        let (wins, draws) = (self.wins - earlier.wins, self.draws - earlier.draws);
        Self { games: self.games, wins, draws, losses: self.losses - earlier.losses }
    }
}

pub struct Curve {
    planned: u64,
    total: Stretch,
    /// Earlier values of `total`.
    marks: Vec<Stretch>,
    /// How many games an opponent forfeited, and why it forfeited the first.
    pub forfeits: Option<(u64, String)>,
}

impl Curve {
    pub fn new(games: u64) -> Self {
        Self { planned: games, total: Stretch::default(), marks: Vec::new(), forfeits: None }
    }

    pub fn games(&self) -> u64 {
        self.total.games
    }

    pub(super) fn is_complete(&self) -> bool {
        self.games() >= self.planned
    }

    pub(super) fn add(&mut self, seat: Seat, conclusion: Conclusion) {
        self.total.games += 1;
        match conclusion.winners.score(seat) {
            1 => self.total.wins += 1,
            0 => self.total.draws += 1,
            _ => self.total.losses += 1,
        }
        if let Reason::Forfeit { detail, .. } = conclusion.reason {
            self.forfeits.get_or_insert((0, detail)).0 += 1;
        }
        let games = self.games();
        let spacing = 1 << (games / MARKS_PER_DOUBLING).max(1).ilog2();
        if games.is_multiple_of(spacing) || stretch_ends(self.planned).any(|end| end == games) {
            self.marks.push(self.total);
        }
    }

    /// About the last tenth of the games so far.
    pub fn latest(&self) -> Stretch {
        self.total.since(self.total_by(self.games() - self.games().div_ceil(STRETCHES)))
    }

    pub fn stretches(&self) -> Vec<Stretch> {
        let totals: Vec<_> = stretch_ends(self.games()).map(|end| self.total_by(end)).collect();
        let stretches = totals.windows(2).map(|pair| pair[1].since(pair[0]));
        stretches.filter(|stretch| stretch.length() > 0).collect()
    }

    /// The last total that was noted within this many games.
    fn total_by(&self, games: u64) -> Stretch {
        let noted = &self.marks[..self.marks.partition_point(|mark| mark.games <= games)];
        if games >= self.games() { self.total } else { noted.last().copied().unwrap_or_default() }
    }
}

/// 0, and the number of the last game of each stretch.
fn stretch_ends(games: u64) -> impl Iterator<Item = u64> {
    let (length, rest) = (games / STRETCHES, games % STRETCHES);
    (0..=STRETCHES).map(move |index| length * index + rest * index / STRETCHES)
}
