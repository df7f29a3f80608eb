//! What a solver can say of a position, or of a game that has been played.

mod adapter;
mod lengths;
mod reviewer;

use std::time::{Duration, Instant};

pub use adapter::AnalysisAdapter;
pub use lengths::Lengths;
use noughts_core::{Conclusion, Reason, Variant};
use noughts_sdk::{
    Analysis, Fault, Game, Move, Options, Plugin, Position, Proof, Result, Search, Supervisor,
    Thinker, Verdict,
};
pub use reviewer::{ReviewAdapter, Reviewer};

const TIME_FOR_A_POSITION: Duration = Duration::from_secs(2);
/// From the end of a game, so that a very long one costs no more time or memory.
const MOVES_REVIEWED: usize = 256;
const MEMORY: usize = 256 << 20;

pub enum Mistake {
    /// The last move that made the game's result worse for its mover, with `ply` moves before it.
    /// With no `better`, the position after it is proved lost and the one before it is unknown.
    Move { ply: usize, better: Option<(Move, Proof)> },
    /// Perfect play from the start has the same result, and nobody strayed from it at the end.
    Nobody,
    /// There is no proof either way.
    Unknown,
}

/// A strategy that offers `analyse/1`, on one thread.
pub struct Analyst(Thinker);

impl Analyst {
    /// It fails if the plugin refuses the game, as a solver does with three seats.
    pub fn new(plugin: &Plugin, game: &Game) -> Result<Self> {
        plugin.create_thinker(game, &Options::default()).map(Self)
    }

    /// Of a finished game, in its moves after the first `opening`. It works back from the end,
    /// where proofs are cheap.
    pub fn mistake(
        &mut self,
        variant: &Variant,
        moves: &[Move],
        opening: usize,
        conclusion: &Conclusion,
    ) -> Result<Mistake> {
        let (early, late) = moves.split_at(moves.len().saturating_sub(MOVES_REVIEWED));
        let mut position = variant.committed(early)?;
        late.iter().try_for_each(|&mv| position.play(mv))?;
        let result = |seat| match conclusion.winners.iter().collect::<Vec<_>>()[..] {
            [winner] if winner == seat => Proof::Win,
            [_] => Proof::Loss,
            _ => Proof::Draw,
        };
        // To give up says nothing of the position.
        let is_earned = match (&conclusion.reason, position.turn()) {
            (Reason::Forfeit { .. } | Reason::Unknown, _) => false,
            (_, Some(mover)) => self.judge(&position)?.proof == Some(result(mover)),
            (_, None) => true,
        };
        if !is_earned {
            return Ok(Mistake::Unknown);
        }
        while position.history().len() > opening {
            let played @ Some(_) = position.undo() else { return Ok(Mistake::Unknown) };
            let ply = position.history().len();
            let Some(got) = position.turn().map(result).filter(|&got| got != Proof::Win) else {
                continue;
            };
            let Verdict { mv, proof, .. } = self.judge(&position)?;
            match proof {
                Some(proof) if proof <= got => {}
                None if got == Proof::Draw => return Ok(Mistake::Unknown),
                _ => {
                    return Ok(Mistake::Move {
                        ply,
                        better: mv.filter(|_| mv != played).zip(proof),
                    });
                }
            }
        }
        Ok(Mistake::Nobody)
    }

    pub(crate) fn judge(&mut self, position: &Position) -> Result<Verdict> {
        let analysis = self.analyse(position, &[], TIME_FOR_A_POSITION, &|| false)?;
        Ok(analysis.position)
    }

    fn analyse(
        &mut self,
        position: &Position,
        moves: &[Move],
        time: Duration,
        cancelled: &(dyn Fn() -> bool + Sync),
    ) -> Result<Analysis> {
        let analysis =
            self.0.analyse(position, moves, &Deadline::after(time, cancelled).search(1))?;
        analysis.ok_or_else(|| Fault::refused("the solver does not offer `analyse/1`"))
    }
}

pub(crate) struct Deadline<'a> {
    at: Instant,
    cancelled: &'a (dyn Fn() -> bool + Sync),
}

impl<'a> Deadline<'a> {
    pub(crate) fn after(time: Duration, cancelled: &'a (dyn Fn() -> bool + Sync)) -> Self {
        Self { at: Instant::now() + time, cancelled }
    }

    /// An earlier one, unless this comes first.
    fn within(&self, time: Duration) -> Self {
        Self { at: self.at.min(Instant::now() + time), ..*self }
    }

    pub(crate) fn has_passed(&self) -> bool {
        self.time_left() <= 0.0
    }

    pub(crate) fn search(&self, threads: usize) -> Search<'_> {
        Search { seed: 0, nodes: None, threads, memory: MEMORY, supervisor: self }
    }
}

impl Supervisor for Deadline<'_> {
    fn time_left(&self) -> f64 {
        if (self.cancelled)() {
            0.0
        } else {
            self.at.saturating_duration_since(Instant::now()).as_secs_f64()
        }
    }
}
