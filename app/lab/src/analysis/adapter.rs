//! Answers [`Notice::AnalysisWanted`] on a thread of its own, with more proved each time.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use noughts_core::{Event, Listener, Notice, Publisher, SEARCH_STACK, Turn, Variant};
use noughts_sdk::{Plugin, Result};

use super::Analyst;

/// The first round shows something at once, and after the last the machine is left idle.
const ROUNDS_IN_MILLISECONDS: [u64; 5] = [100, 400, 1500, 4000, 9000];

pub struct AnalysisAdapter {
    solver: Plugin,
    variant: Arc<Variant>,
    /// The turn in progress, until its analysis has begun.
    unasked: Option<Arc<Turn>>,
    cancelled: Arc<AtomicBool>,
}

impl AnalysisAdapter {
    pub fn new(solver: &Plugin, variant: &Arc<Variant>) -> Self {
        let (solver, variant) = (solver.clone(), Arc::clone(variant));
        Self { solver, variant, unasked: None, cancelled: Arc::default() }
    }
}

impl Listener for AnalysisAdapter {
    fn event(&mut self, event: &Event, _: &Publisher) {
        if !matches!(event, Event::Rejected { .. }) {
            std::mem::take(&mut self.cancelled).store(true, Ordering::Relaxed);
            self.unasked =
                if let Event::Turn(turn) = event { Some(Arc::clone(turn)) } else { None };
        }
    }

    fn notice(&mut self, notice: &Notice, bus: &Publisher) {
        let Notice::AnalysisWanted(wanted) = *notice else { return };
        let Some(turn) = self.unasked.take_if(|turn| turn.id == wanted) else { return };
        let (solver, variant) = (self.solver.clone(), Arc::clone(&self.variant));
        let (cancelled, publisher) = (Arc::clone(&self.cancelled), bus.clone());
        let work = move || {
            if let Err(fault) = analyse(&solver, &variant, &turn, &cancelled, &publisher) {
                publisher.notice(Notice::Analysis { turn: wanted, found: Err(fault.into()) });
            }
        };
        let thread = std::thread::Builder::new().name("analysis".into()).stack_size(SEARCH_STACK);
        if let Err(error) = thread.spawn(work) {
            bus.notice(Notice::Analysis {
                turn: wanted,
                found: Err(noughts_core::Error::system(error.to_string())),
            });
        }
    }
}

fn analyse(
    solver: &Plugin,
    variant: &Variant,
    turn: &Turn,
    cancelled: &AtomicBool,
    bus: &Publisher,
) -> Result<()> {
    let mut analyst = Analyst::new(solver, &variant.game)?;
    let position = variant.position(turn.history.iter().copied())?;
    let moves = position.moves()?;
    for time in ROUNDS_IN_MILLISECONDS.map(Duration::from_millis) {
        let analysis = analyst.analyse(&position, &moves, time, cancelled)?;
        if cancelled.load(Ordering::Relaxed) {
            break;
        }
        let is_whole = analysis.moves.iter().all(|verdict| verdict.proof.is_some());
        bus.notice(Notice::Analysis { turn: turn.id, found: Ok(analysis) });
        if is_whole {
            break;
        }
    }
    Ok(())
}
