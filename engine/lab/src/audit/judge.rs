//! Asks a solver which of the bot's moves lost the game.

use std::time::{Duration, Instant};

use noughts_core::{Reason, Result};
use noughts_sdk::{Options, Position, Proof, Search, Supervisor, Thinker, Verdict};

use super::replay::Line;
use super::{Audit, Loss, Mistake};

const TIME_FOR_A_POSITION: Duration = Duration::from_secs(2);
const MEMORY: usize = 256 << 20;

pub(super) struct Judge<'a> {
    audit: &'a Audit<'a>,
    /// `None` if the analyser refuses the game, as a solver does with three seats.
    analyser: Option<Thinker>,
}

impl<'a> Judge<'a> {
    pub(super) fn new(audit: &'a Audit) -> Self {
        let analyser = audit.analyser.and_then(|plugin| {
            plugin.create_thinker(&audit.variant.game, &Options::default()).ok()
        });
        Self { audit, analyser }
    }

    /// Works back from the end, where proofs are cheap.
    pub(super) fn mistake(&mut self, loss: &Loss) -> Result<Mistake> {
        if self.analyser.is_none() || matches!(loss.conclusion.reason, Reason::Forfeit { .. }) {
            return Ok(Mistake::Unnamed);
        }
        let mut position = self.audit.after(&loss.moves)?;
        while position.history().len() > self.audit.opening.len() {
            let played = position.undo();
            if position.turn() == Some(loss.seat) {
                let Verdict { mv, proof, .. } = self.judge(&position)?;
                if proof != Some(Proof::Loss) {
                    let better = mv.filter(|_| mv != played).zip(proof);
                    return Ok(Mistake::Move { ply: position.history().len(), better });
                }
            }
        }
        Ok(Mistake::LostFromTheStart)
    }

    /// Whether it is proved that the bot's seat was not lost at any point of the line.
    pub(super) fn is_sound(&mut self, line: &Line) -> Result<bool> {
        let mut position = self.audit.after(&line.moves)?;
        while position.history().len() > self.audit.opening.len() {
            if let Some(mover) = position.turn() {
                let fatal = if mover == line.seat { Proof::Loss } else { Proof::Win };
                if self.judge(&position)?.proof.is_none_or(|proof| proof == fatal) {
                    return Ok(false);
                }
            }
            position.undo();
        }
        Ok(true)
    }

    fn judge(&mut self, position: &Position) -> Result<Verdict> {
        let Some(analyser) = &mut self.analyser else { return Ok(Verdict::default()) };
        let supervisor = Until(Instant::now() + TIME_FOR_A_POSITION);
        let search =
            Search { seed: 0, nodes: None, threads: 1, memory: MEMORY, supervisor: &supervisor };
        Ok(analyser.analyse(position, &[], &search)?.unwrap_or_default().position)
    }
}

struct Until(Instant);

impl Supervisor for Until {
    fn time_left(&self) -> f64 {
        self.0.saturating_duration_since(Instant::now()).as_secs_f64()
    }
}
