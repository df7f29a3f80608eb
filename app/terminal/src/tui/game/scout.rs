//! Asks the rules, on a thread of its own, for what may be slow to find: lines and threats.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};

use noughts_core::{Publisher, Turn, TurnId, Variant};
use noughts_sdk::Cell;

use super::threats;
use crate::tui::board::Threat;

/// The threats of a position, or why the rules could not tell.
pub(super) type Threats = Result<Vec<(Cell, Threat)>, String>;

enum Finding {
    Lines,
    Threats(TurnId, Threats),
}

pub(super) struct Scout {
    variant: Arc<Variant>,
    jobs: Sender<(Arc<Turn>, Arc<AtomicBool>)>,
    findings: Receiver<Finding>,
    wanted: Option<(TurnId, Arc<AtomicBool>)>,
    has_lines: bool,
    /// `None` until they are found.
    pub threats: Option<Threats>,
}

impl Scout {
    pub(super) fn new(variant: &Arc<Variant>, bus: &Publisher) -> Self {
        let ((jobs, queue), (report, findings)) = (channel(), channel());
        let scout = Self {
            variant: Arc::clone(variant),
            jobs,
            findings,
            wanted: None,
            has_lines: false,
            threats: None,
        };
        let (variant, bus) = (Arc::clone(variant), bus.clone());
        let work = move || {
            let tell = |finding| report.send(finding).map(|()| bus.wake()).unwrap_or_default();
            // The game keeps the lines and their index, so from here on they cost the screen nothing.
            if let Ok(Some(lines)) = variant.game.lines() {
                lines.through(0);
                tell(Finding::Lines);
            }
            for (turn, cancelled) in queue {
                let go_on = || !cancelled.load(Ordering::Relaxed);
                let found = threats::find(&variant.game, &turn.history, &go_on);
                if go_on() {
                    tell(Finding::Threats(turn.id, found.map_err(|fault| fault.message().into())));
                }
            }
        };
        // Without the thread, each job fails when it is sent.
        let _ = std::thread::Builder::new().name("scout".into()).spawn(work);
        scout
    }

    pub(super) fn look_for_threats(&mut self, turn: &Arc<Turn>) {
        self.cancel();
        let cancelled = Arc::default();
        self.wanted = Some((turn.id, Arc::clone(&cancelled)));
        if self.jobs.send((Arc::clone(turn), cancelled)).is_err() {
            self.threats = Some(Err("the system has no thread to spare".to_owned()));
        }
    }

    pub(super) fn cancel(&mut self) {
        self.threats = None;
        if let Some((_, cancelled)) = self.wanted.take() {
            cancelled.store(true, Ordering::Relaxed);
        }
    }

    /// Takes in what has been found, and says whether there was anything.
    pub(super) fn collect(&mut self) -> bool {
        let mut changed = false;
        for finding in self.findings.try_iter() {
            match finding {
                Finding::Lines => self.has_lines = true,
                Finding::Threats(turn, found)
                    if self.wanted.as_ref().is_some_and(|(wanted, _)| *wanted == turn) =>
                {
                    self.threats = Some(found);
                }
                Finding::Threats(..) => continue,
            }
            changed = true;
        }
        changed
    }

    pub(super) fn lines_through(&self, cell: Cell) -> Vec<&[u32]> {
        let lines = self.has_lines.then(|| self.variant.game.lines().ok().flatten()).flatten();
        let through =
            lines.map(|lines| lines.through(cell).iter().map(|&at| lines.get(at as usize)));
        through.into_iter().flatten().collect()
    }
}

impl Drop for Scout {
    fn drop(&mut self) {
        self.cancel();
    }
}
