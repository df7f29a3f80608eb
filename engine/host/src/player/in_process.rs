//! A strategy that runs in this process.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Duration;

use noughts_core::{Answer, Bot, BotFactory, BotObserver, Budget, Result, Seating, Variant, seeds};
use noughts_sdk::{Options, Plugin, Position, Report, Search, Supervisor, Thinker};

use super::{BotSpec, Conditions, Timer, Timing};
use crate::document::Field;

/// Reading the clock would be a third of the cost of a move this quick.
const INSTANT: Duration = Duration::from_micros(1);
/// So after such a move, this many more are charged the same, unless they ask for the time or report.
const UNTIMED_MOVES: u32 = 30;

/// It is trusted to keep to its budget.
pub(super) struct StrategyFactory {
    plugin: Plugin,
    options: Options,
    variant: Arc<Variant>,
    budget: Budget,
}

impl StrategyFactory {
    /// A refusal of the game is an error here, before any play.
    pub(super) fn new(
        bot: &BotSpec,
        plugin: &Plugin,
        variant: &Arc<Variant>,
        conditions: &Conditions,
    ) -> Result<Self> {
        let (options, budget) = (bot.checked_options(plugin.manifest())?, bot.budget(conditions));
        if !conditions.on_standby {
            let refusal = |fault| noughts_core::Error::from(fault).naming_bot(&bot.name);
            plugin.create_thinker(&variant.game, &options).map_err(refusal)?;
        }
        Ok(Self { plugin: plugin.clone(), options, variant: Arc::clone(variant), budget })
    }
}

impl BotFactory for StrategyFactory {
    fn begin(&self, seating: &Seating) -> Result<Box<dyn Bot>> {
        let thinker = self.plugin.create_thinker(&self.variant.game, &self.options)?;
        Ok(Box::new(SupervisedBot::new(thinker, self.budget, seating.seed, None)))
    }
}

/// Gives a thinker its budget.
pub(crate) struct SupervisedBot {
    thinker: Thinker,
    pub(super) budget: Budget,
    /// The game's own.
    seed: u64,
    /// The clock by which it can be late, unless it is trusted.
    held_to: Option<Timing>,
    /// Of the last move that was timed, and how many more need not be.
    last_time: Duration,
    untimed_moves: u32,
}

impl SupervisedBot {
    fn new(thinker: Thinker, budget: Budget, seed: u64, held_to: Option<Timing>) -> Self {
        Self { thinker, budget, seed, held_to, last_time: Duration::ZERO, untimed_moves: 0 }
    }

    /// One that forfeits if it is late.
    pub(crate) fn held(
        plugin: &Plugin,
        options: &[Field],
        variant: &Variant,
        budget: Budget,
        seed: u64,
        timing: Timing,
    ) -> Result<Self> {
        let options = BotSpec::check_options(plugin.manifest(), options)?;
        let thinker = plugin.create_thinker(&variant.game, &options)?;
        Ok(Self::new(thinker, budget, seed, Some(timing)))
    }

    /// Gives the result of one call, its last report and its time.
    #[inline]
    pub(super) fn supervise<T>(
        &mut self,
        Budget { seconds, nodes, threads, memory }: Budget,
        position: &Position,
        observer: &dyn BotObserver,
        call: impl FnOnce(&mut Thinker, &Search) -> noughts_sdk::Result<T>,
    ) -> Result<(T, Report, Duration)> {
        let (timer, last_report) = Default::default();
        let mut supervisor =
            Supervision { seconds, held_to: self.held_to, timer, observer, last_report };
        if self.untimed_moves == 0 {
            supervisor.timer();
        }
        let seed = seeds::for_move(self.seed, position.history().len());
        let search = Search { seed, nodes, threads, memory, supervisor: &supervisor };
        let result = call(&mut self.thinker, &search)?;
        let Some(timer) = supervisor.timer.get() else {
            self.untimed_moves -= 1;
            return Ok((result, Report::default(), self.last_time));
        };
        self.last_time = timer.used();
        let is_instant = self.held_to.is_none() && self.last_time < INSTANT;
        self.untimed_moves = if is_instant { UNTIMED_MOVES } else { 0 };
        let report = *supervisor.last_report.get_mut().unwrap_or_else(PoisonError::into_inner);
        Ok((result, report, self.last_time))
    }
}

impl Bot for SupervisedBot {
    fn choose(&mut self, position: &Position, observer: &dyn BotObserver) -> Result<Answer> {
        let _span = tracing::info_span!("search", number = position.history().len() + 1).entered();
        let share = self.budget.time_left(observer).map(|time| time.share);
        let budget = Budget { seconds: share.unwrap_or(self.budget.seconds), ..self.budget };
        let (mv, report, mut time) =
            self.supervise(budget, position, observer, |thinker, search| {
                thinker.choose(position, search)
            })?;
        if let (Some(share), None) = (share, self.held_to) {
            // It is trusted, so only a busy machine can have made it late.
            time = time.min(Duration::from_secs_f64(share));
        }
        tracing::debug!(
            nodes = report.nodes,
            depth = report.depth,
            score = report.score,
            "searched"
        );
        let mut answer = Answer::new(mv, report, time);
        answer.limit = self.held_to.map(|_| Duration::from_secs_f64(self.budget.seconds));
        Ok(answer)
    }

    fn restart(&mut self, seed: u64) -> bool {
        self.seed = seed;
        self.thinker.restart()
    }
}

struct Supervision<'a> {
    seconds: f64,
    held_to: Option<Timing>,
    timer: OnceLock<Timer>,
    observer: &'a dyn BotObserver,
    last_report: Mutex<Report>,
}

impl Supervision<'_> {
    /// Starts it, if it is not running.
    fn timer(&self) -> &Timer {
        self.timer.get_or_init(|| match self.held_to {
            Some(timing) => Timer::of_this_process(self.seconds, timing),
            None => Timer::wall(self.seconds),
        })
    }
}

impl Supervisor for Supervision<'_> {
    fn time_left(&self) -> f64 {
        if self.observer.cancelled() { 0.0 } else { self.timer().left() }
    }

    fn report(&self, report: Report) {
        self.timer();
        *self.last_report.lock().unwrap_or_else(PoisonError::into_inner) = report;
        self.observer.report(report);
    }

    fn print(&self, text: &str) {
        self.observer.print(text);
    }
}
