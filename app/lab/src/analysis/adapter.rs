//! Answers [`Notice::AnalysisWanted`], with more proved each time.

use std::sync::Arc;
use std::time::Duration;

use noughts_core::{Event, Listener, Notice, Publisher, Tracker, TurnId, Variant};
use noughts_sdk::{Plugin, Result};

use super::Analyst;

/// The first round shows something at once, and after the last the machine is left idle.
const ROUNDS_IN_MILLISECONDS: [u64; 5] = [100, 400, 1500, 4000, 9000];

/// A background listener.
pub struct AnalysisAdapter {
    solver: Plugin,
    variant: Arc<Variant>,
    game: Tracker,
}

impl AnalysisAdapter {
    pub fn new(solver: Plugin, variant: Arc<Variant>) -> Self {
        Self { solver, variant, game: Tracker::default() }
    }

    fn analyse(&self, turn: TurnId, bus: &Publisher) -> Result<()> {
        let mut analyst = Analyst::new(&self.solver, &self.variant.game)?;
        let position = self.variant.committed(&self.game.history())?;
        let moves = position.moves()?;
        for time in ROUNDS_IN_MILLISECONDS.map(Duration::from_millis) {
            let analysis = analyst.analyse(&position, &moves, time, &|| bus.is_outdated())?;
            if bus.is_outdated() {
                break;
            }
            let is_whole = analysis.moves.iter().all(|verdict| verdict.proof.is_some());
            bus.notice(Notice::Analysis { turn, found: Ok(analysis) });
            if is_whole {
                break;
            }
        }
        Ok(())
    }
}

impl Listener for AnalysisAdapter {
    fn event(&mut self, event: &Event, _: &Publisher) {
        self.game.follow(event);
    }

    fn notice(&mut self, notice: &Notice, bus: &Publisher) {
        if let Notice::AnalysisWanted(turn) = *notice
            && self.game.is_now(turn)
            && !bus.is_outdated()
            && let Err(fault) = self.analyse(turn, bus)
        {
            bus.notice(Notice::Analysis { turn, found: Err(fault.into()) });
        }
    }
}
