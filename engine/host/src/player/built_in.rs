//! A strategy that runs in this process.

use std::sync::{Arc, Mutex, PoisonError};

use noughts_core::{
    Answer, Bot, BotFactory, BotObserver, Budget, Error, Result, Seating, Variant, seeds,
};
use noughts_sdk::{Options, Plugin, Position, Report, Search, Supervisor, Thinker};

use super::{BotSpec, Timer, Timing};

pub(super) struct BuiltIn {
    plugin: Plugin,
    options: Options,
    variant: Arc<Variant>,
    budget: Budget,
}

impl BuiltIn {
    /// A refusal of the game is an error here, before any play.
    pub(super) fn new(
        bot: &BotSpec,
        plugin: &Plugin,
        variant: &Arc<Variant>,
        budget: Budget,
    ) -> Result<Self> {
        let options = bot.checked_options(plugin.manifest())?;
        plugin
            .create_thinker(&variant.game, &options)
            .map_err(|fault| Error::from(fault).naming_bot(&bot.name))?;
        Ok(Self { plugin: plugin.clone(), options, variant: Arc::clone(variant), budget })
    }
}

impl BotFactory for BuiltIn {
    fn begin(&self, seating: &Seating) -> Result<Box<dyn Bot>> {
        let thinker = self.plugin.create_thinker(&self.variant.game, &self.options)?;
        Ok(Box::new(SupervisedBot {
            thinker,
            budget: self.budget,
            seed: seating.seed,
            timing: Timing::Wall,
        }))
    }
}

/// Gives a thinker its budget, and trusts it to keep to that.
pub(crate) struct SupervisedBot {
    pub(crate) thinker: Thinker,
    pub(crate) budget: Budget,
    /// The game's own.
    pub(crate) seed: u64,
    pub(crate) timing: Timing,
}

impl Bot for SupervisedBot {
    fn choose(&mut self, position: &Position, observer: &dyn BotObserver) -> Result<Answer> {
        let Budget { seconds, nodes, threads, memory } = self.budget;
        let _span = tracing::info_span!("search", number = position.history().len() + 1).entered();
        let timer = if self.timing == Timing::Cpu {
            Timer::of_process(std::process::id(), seconds, self.timing)
        } else {
            Timer::wall(seconds)
        };
        let supervisor = Supervision { timer, observer, last_report: Mutex::default() };
        let search = Search {
            seed: seeds::for_move(self.seed, position.history().len()),
            nodes,
            threads,
            memory,
            supervisor: &supervisor,
        };
        let mv = self.thinker.choose(position, &search)?;
        let report = supervisor.last_report.into_inner().unwrap_or_else(PoisonError::into_inner);
        tracing::debug!(
            nodes = report.nodes,
            depth = report.depth,
            score = report.score,
            "searched"
        );
        Ok(Answer { mv, report, time: supervisor.timer.used() })
    }

    fn restart(&mut self, seed: u64) -> bool {
        self.seed = seed;
        self.thinker.restart()
    }
}

struct Supervision<'a> {
    timer: Timer,
    observer: &'a dyn BotObserver,
    last_report: Mutex<Report>,
}

impl Supervisor for Supervision<'_> {
    fn time_left(&self) -> f64 {
        if self.observer.cancelled() { 0.0 } else { self.timer.left() }
    }

    fn report(&self, report: Report) {
        *self.last_report.lock().unwrap_or_else(PoisonError::into_inner) = report;
        self.observer.report(report);
    }

    fn print(&self, text: &str) {
        self.observer.print(text);
    }
}
