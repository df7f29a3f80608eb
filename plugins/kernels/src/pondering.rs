//! Lets a strategy think while another seat is to move.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread::JoinHandle;
use std::time::Instant;

use noughts_sdk::{
    Analysis, Fault, Move, OptionSpec, Position, Result, Search, Strategy, StrategySetup,
    Supervisor, Value,
};

pub fn ponder_option() -> OptionSpec {
    let help =
        "Go on thinking for up to this many seconds after each move. Not with a budget of nodes.";
    OptionSpec::with_default("ponder", Value::Number(0.0), help).range(0, 3600)
}

/// After each move it asks the strategy for the next seat's, on a thread, and drops the answer. That
/// helps a strategy which keeps its tree or table.
pub struct Pondering<S> {
    seconds: f64,
    /// It is either here or on the thread.
    idle: Option<S>,
    busy: Option<(JoinHandle<S>, Arc<AtomicBool>)>,
}

struct Until {
    began: Instant,
    seconds: f64,
    stop: Arc<AtomicBool>,
}

impl Supervisor for Until {
    fn time_left(&self) -> f64 {
        if self.stop.load(Relaxed) {
            f64::MIN
        } else {
            self.seconds - self.began.elapsed().as_secs_f64()
        }
    }
}

impl<S> Pondering<S> {
    /// The plugin declares [`ponder_option`].
    pub fn new(strategy: S, setup: &StrategySetup) -> Self {
        Self {
            seconds: setup.options.number("ponder").unwrap_or(0.0),
            idle: Some(strategy),
            busy: None,
        }
    }

    fn stopped(&mut self) -> Result<&mut S> {
        if let Some((thread, stop)) = self.busy.take() {
            stop.store(true, Relaxed);
            self.idle = thread.join().ok();
        }
        self.idle.as_mut().ok_or_else(|| Fault::failed("the search failed while it pondered"))
    }
}

impl<S> Drop for Pondering<S> {
    fn drop(&mut self) {
        let _ = self.stopped();
    }
}

impl<S: Strategy + Send> Strategy for Pondering<S> {
    const ANALYSES: bool = S::ANALYSES;

    fn choose(&mut self, position: &mut Position, search: &Search) -> Result<Move> {
        // With nodes for a budget, a game must be repeatable.
        let before = (self.seconds > 0.0 && search.nodes.is_none()).then(|| position.snapshot());
        let mv = self.stopped()?.choose(position, search)?;
        if let Some(before) = before
            && let Some(mut strategy) = self.idle.take()
        {
            let stop = Arc::new(AtomicBool::new(false));
            let until =
                Until { began: Instant::now(), seconds: self.seconds, stop: Arc::clone(&stop) };
            let Search { seed, threads, memory, .. } = *search;
            let ponder = move || {
                let search = Search { seed, nodes: None, threads, memory, supervisor: &until };
                // Any fault comes up again in a search that counts.
                let _ = before.open().and_then(|mut position| {
                    position.play(mv)?;
                    position.turn().map(|_| strategy.choose(&mut position, &search)).transpose()
                });
                strategy
            };
            let thread = std::thread::Builder::new().spawn(ponder);
            self.busy = Some((thread.map_err(|error| Fault::failed(error.to_string()))?, stop));
        }
        Ok(mv)
    }

    fn analyse(
        &mut self,
        position: &mut Position,
        moves: &[Move],
        search: &Search,
    ) -> Result<Analysis> {
        self.stopped()?.analyse(position, moves, search)
    }
}
