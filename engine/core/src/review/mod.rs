//! What is known about each position of a game that has been played, and so about its moves.

mod study;

use noughts_sdk::{Proof, Seat};
pub use study::Study;

use crate::Played;

/// A guess that falls by this much, on its scale of -1 to 1, makes a move doubtful.
const DOUBTFUL_FALL: f64 = 0.5;
const HOPELESS: f64 = -0.98;

/// How a game would go on from one position.
#[derive(Clone, Debug, Default)]
pub struct Outlook {
    /// The best moves of both seats in turn, by name, as far as they are proved.
    pub line: Vec<String>,
    /// The moves of both seats until it is won, if that is known.
    pub length: Option<usize>,
    /// The same for each legal move, if they were asked about.
    pub lengths: Vec<Option<usize>>,
}

/// Of one position, for `seat`.
#[derive(Clone, Debug, Default)]
pub struct Judgement {
    /// The one to move. At the end it is the first.
    pub seat: Seat,
    pub proof: Option<Proof>,
    /// Only with a proof.
    pub outlook: Outlook,
    /// From -1 to 1, with the move that it prefers.
    pub guess: Option<(f64, String)>,
}

impl Judgement {
    /// For either of two seats.
    pub fn proof_for(&self, seat: Seat) -> Option<Proof> {
        self.proof.map(|proof| if seat == self.seat { proof } else { opposite(proof) })
    }

    /// From -1 to 1: the proof, or else the guess.
    pub fn score_for(&self, seat: Seat) -> Option<f64> {
        let proved = self.proof.map(|proof| f64::from(proof as u8) - 1.0);
        let score = proved.or(self.guess.as_ref().map(|guess| guess.0))?;
        Some(if seat == self.seat { score } else { 0.0 - score })
    }
}

/// The same result for the other seat.
pub fn opposite(proof: Proof) -> Proof {
    match proof {
        Proof::Win => Proof::Loss,
        Proof::Draw => Proof::Draw,
        Proof::Loss => Proof::Win,
    }
}

#[derive(Clone, Debug)]
pub struct Review {
    pub moves: Vec<Played>,
    /// One before each move, and one after the last.
    pub positions: Vec<Judgement>,
    /// Nothing more will be found.
    pub is_done: bool,
}

/// What was wrong with a move.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flaw {
    /// A proved fall in value.
    Mistake,
    /// A fall in which one side or both is only a guess.
    Doubt,
}

impl Review {
    /// The values before and after a move, from 0, for its mover.
    pub fn proofs(&self, ply: usize) -> [Option<Proof>; 2] {
        [ply, ply + 1].map(|at| self.positions[at].proof_for(self.moves[ply].seat))
    }

    pub fn scores(&self, ply: usize) -> [Option<f64>; 2] {
        [ply, ply + 1].map(|at| self.positions[at].score_for(self.moves[ply].seat))
    }

    pub fn flaw(&self, ply: usize) -> Option<Flaw> {
        match (self.proofs(ply), self.scores(ply)) {
            ([Some(before), Some(after)], _) => (after < before).then_some(Flaw::Mistake),
            ([_, Some(Proof::Win)], _) => None,
            // The first move that is proved to lose, unless the guess had given up already.
            ([_, Some(Proof::Loss)], [Some(before), _]) if before > HOPELESS => {
                self.preferred(ply).and(Some(Flaw::Doubt))
            }
            (_, [Some(before), Some(after)]) => (before - after >= DOUBTFUL_FALL
                && self.preferred(ply).is_some())
            .then_some(Flaw::Doubt),
            _ => None,
        }
    }

    /// The best move, proved or guessed, if it is not the one that was played.
    pub fn preferred(&self, ply: usize) -> Option<&str> {
        let Judgement { outlook, guess, .. } = &self.positions[ply];
        let best = outlook.line.first().or(guess.as_ref().map(|guess| &guess.1))?;
        (*best != self.moves[ply].name).then_some(best)
    }

    /// How many of these moves are the game's.
    pub fn moves_in_common(&self, line: &[Played]) -> usize {
        self.moves.iter().zip(line).take_while(|(a, b)| a.mv == b.mv).count()
    }
}
