//! What the functions of one bot's interpreter share.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use noughts_core::Budget;
use noughts_sdk::{Fault, Lines, Position, Report, Rng, Search};

use super::copy::GameCopy;
use super::{BotEnv, Helper};
use crate::board::{self, Board, HasBoard};
use crate::sandbox::{Sandboxed, Sources};
use crate::vm::{Call, Host, Progress, ScriptError};

/// A worker is killed when it is late by [`Budget::GRACE`]. The script is stopped this many seconds
/// earlier, so that there is time to report the line that was running.
const REPORT_TIME: f64 = 0.02;

pub(super) struct BotHost {
    pub sources: Sources,
    pub env: BotEnv,
    /// How many seconds after its time limit the script may run.
    pub grace: f64,
    /// The start of the game, once the game is known.
    pub start: OnceCell<Position>,
    pub wrap: Cell<bool>,
    pub rng: RefCell<Rng>,
    /// For this turn.
    pub report: Cell<Report>,
    pub nodes: Cell<u64>,
    /// The built-in bots that the script has asked, by their PLAYER text.
    pub helpers: RefCell<BTreeMap<String, Helper>>,
    /// Why the last `game:parse` or `game:move_at` of this turn gave nil.
    pub last_nil_reason: RefCell<Option<String>>,
    /// Kept here, and not in Lua's error, so that a script can neither catch it nor fake it.
    rules_fault: RefCell<Option<Fault>>,
    /// CPU time at which the search's time was first seen to be up.
    ran_out_at: Cell<Option<f64>>,
    /// When `time_is_up` last read the search's clock.
    last_clock_check: Cell<Option<(Instant, bool)>>,
}

impl BotHost {
    pub fn new(sources: Sources, env: BotEnv) -> Self {
        Self {
            sources,
            rng: RefCell::new(Rng(env.seed)),
            env,
            grace: Budget::GRACE.as_secs_f64() - REPORT_TIME,
            start: OnceCell::new(),
            wrap: Cell::new(false),
            report: Cell::default(),
            nodes: Cell::new(0),
            helpers: RefCell::default(),
            last_nil_reason: RefCell::default(),
            rules_fault: RefCell::default(),
            ran_out_at: Cell::new(None),
            last_clock_check: Cell::new(None),
        }
    }

    pub fn set_start(&self, position: Position) -> &Position {
        self.wrap.set(position.game().positional().is_some_and(|rule| rule.wrap));
        self.start.get_or_init(|| position)
    }

    pub fn begin_turn(&self, seed: u64) {
        self.rng.replace(Rng(seed));
        self.report.take();
        self.nodes.set(0);
        self.last_nil_reason.take();
        self.ran_out_at.set(None);
        self.last_clock_check.set(None);
    }

    pub fn position(&self) -> Result<&Position, String> {
        self.start.get().ok_or_else(|| "there is no game yet".to_owned())
    }

    /// Passes on a result from the rules, and keeps any error for [`BotHost::finish`].
    #[inline]
    pub fn check_rules<T>(&self, result: noughts_sdk::Result<T>) -> Result<T, String> {
        result.map_err(|fault| {
            self.rules_fault.borrow_mut().get_or_insert(fault);
            "the rules failed".to_owned()
        })
    }

    /// An error in the rules replaces the script's result.
    pub fn finish<T>(&self, result: Result<T, ScriptError>) -> noughts_sdk::Result<T> {
        match self.rules_fault.take() {
            Some(fault) => Err(fault),
            None => result.map_err(|error| self.sources.fault(&error)),
        }
    }

    pub fn nodes_left(&self, search: Option<&Search>) -> Option<u64> {
        Some(search?.nodes?.saturating_sub(self.nodes.get()))
    }

    /// Fast enough for every node. It rarely reads the search's clock, which may need a system call.
    pub fn time_is_up(&self, search: Option<&Search>) -> bool {
        let now = Instant::now();
        match self.last_clock_check.get() {
            Some((then, up)) if up || now - then < Duration::from_micros(200) => up,
            _ => {
                let up = search.is_some_and(|search| search.time_left() <= 0.0);
                self.last_clock_check.set(Some((now, up)));
                up
            }
        }
    }
}

impl Host for BotHost {
    type Object = RefCell<GameCopy>;

    fn reason_to_stop(&self, progress: &Progress) -> Option<String> {
        if self.rules_fault.borrow().is_some() {
            return Some("the rules failed".to_owned());
        }
        let Some(search) = progress.search else {
            let allowed = Budget::LOADING.as_secs_f64();
            return (progress.spent > allowed - 2.0 * REPORT_TIME)
                .then(|| format!("it ran out of time: loading may take {allowed} s"));
        };
        let left = search.time_left();
        if left > 0.0 {
            return None;
        }
        // A supervisor's clock may stop at zero.
        let since = self.ran_out_at.get().unwrap_or(progress.spent);
        self.ran_out_at.set(Some(since));
        ((progress.spent - since).max(-left) > self.grace).then(|| {
            "it ran out of time on this line; stop searching when `game:out_of_budget()` is true".to_owned()
        })
    }
}

impl Sandboxed for BotHost {
    fn sources(&self) -> &Sources {
        &self.sources
    }

    fn print(call: &Call<Self>, line: &str) {
        match call.search() {
            Some(search) => search.print(line),
            None => (call.host().env.print)(line),
        }
    }
}

impl HasBoard for BotHost {
    #[inline]
    fn board<'a>(call: &Call<'a, Self>) -> Result<Board<'a>, String> {
        call.object().ok_or_else(|| board::missing_colon("game", call.name))?;
        let game = call.host().position()?.game();
        Ok(Board { shape: game.shape(), seats: game.seats(), wrap: call.host().wrap.get() })
    }

    fn lines<'a>(call: &Call<'a, Self>) -> Result<Option<&'a Lines>, String> {
        call.host().check_rules(call.host().position()?.game().lines())
    }
}
