//! Asks a solver about the bot's moves.

use noughts_core::Result;
use noughts_sdk::Proof;

use super::replay::Line;
use super::{Audit, Loss};
use crate::analysis::{Analyst, Mistake};

pub(super) struct Judge<'a> {
    audit: &'a Audit<'a>,
    analyst: Option<Analyst>,
}

impl<'a> Judge<'a> {
    pub(super) fn new(audit: &'a Audit) -> Self {
        let analyst = audit.analyser.and_then(|it| Analyst::new(it, &audit.variant.game).ok());
        Self { audit, analyst }
    }

    pub(super) fn mistake(&mut self, loss: &Loss) -> Result<Mistake> {
        let Some(analyst) = &mut self.analyst else { return Ok(Mistake::Unknown) };
        Ok(analyst.mistake(
            self.audit.variant,
            &loss.moves,
            self.audit.opening.len(),
            &loss.conclusion,
        )?)
    }

    /// Whether it is proved that the bot's seat was not lost at any point of the line.
    pub(super) fn is_sound(&mut self, line: &Line) -> Result<bool> {
        let Some(analyst) = &mut self.analyst else { return Ok(false) };
        let mut position = self.audit.after(&line.moves)?;
        while position.history().len() > self.audit.opening.len() {
            if let Some(mover) = position.turn() {
                let fatal = if mover == line.seat { Proof::Loss } else { Proof::Win };
                if analyst.judge(&position)?.proof.is_none_or(|proof| proof == fatal) {
                    return Ok(false);
                }
            }
            position.undo();
        }
        Ok(true)
    }
}
