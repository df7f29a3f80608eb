//! What the functions of one bot's interpreter share.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use noughts_core::{Budget, TimeLeft};
use noughts_sdk::{CellView, Fault, Lines, Position, Report, Result, Rng, Search};

use super::copy::GameCopy;
use super::memory::Link;
use super::{BotEnv, Helper};
use crate::board::{self, Board, HasBoard};
use crate::vm::{Answer, Host};

pub(super) type Call<'a> = crate::vm::Call<'a, BotHost>;

/// A worker is killed when it is late by [`Budget::GRACE`]. The script is stopped this many seconds
/// earlier, so that there is time to report the line that was running.
const REPORT_TIME: f64 = 0.02;

pub(super) struct BotHost {
    pub env: BotEnv,
    /// How many seconds after its time limit the script may run.
    pub grace: f64,
    /// The start of the game, once the game is known.
    start: OnceCell<Position>,
    wrap: Cell<bool>,
    pub rng: RefCell<Rng>,
    /// How far `os.time` has advanced.
    milliseconds: Cell<u64>,
    pub turn: RefCell<Turn>,
    /// The built-in bots that the script has asked, by their PLAYER text.
    pub helpers: RefCell<BTreeMap<String, Helper>>,
    pub memory: Link,
    /// Kept here, and not in Lua's error, so that a script can neither catch it nor fake it.
    rules_fault: RefCell<Option<Fault>>,
}

/// What starts afresh for each move.
#[derive(Default)]
pub(super) struct Turn {
    pub report: Report,
    /// Why the last `game:parse` or `game:move_at` gave nil.
    pub last_nil_reason: Option<String>,
    /// CPU time at which the search's time was first seen to be up.
    ran_out_at: Option<f64>,
    /// When `time_is_up` last read the search's clock.
    last_clock_check: Option<(Instant, bool)>,
}

impl BotHost {
    pub fn new(env: BotEnv) -> Self {
        Self {
            rng: RefCell::new(Rng(env.seed)),
            env,
            grace: Budget::GRACE.as_secs_f64() - REPORT_TIME,
            start: OnceCell::new(),
            wrap: Cell::new(false),
            milliseconds: Cell::new(0),
            turn: RefCell::default(),
            helpers: RefCell::default(),
            memory: Link::default(),
            rules_fault: RefCell::default(),
        }
    }

    pub fn set_start(&self, position: Position) -> &Position {
        let promise = position.game().positional();
        self.wrap.set(promise.map_or(self.env.wraps, |promise| promise.wrap));
        self.start.get_or_init(|| position)
    }

    pub fn begin_turn(&self, seed: u64) {
        self.rng.replace(Rng(seed));
        self.turn.take();
        self.milliseconds.update(|passed| passed + 1000);
    }

    /// Seconds since 1970: a time in the 2020s, from the seed. Each reading advances it, so that a
    /// loop that waits for it ends.
    pub fn date(&self) -> i64 {
        self.milliseconds.update(|passed| passed + 1);
        let start = 1_577_836_800 + Rng(!self.env.seed).next_u64() % 315_000_000;
        (start + self.milliseconds.get() / 1000) as i64
    }

    pub fn position(&self) -> Answer<&Position> {
        self.start.get().ok_or_else(|| "there is no game yet".to_owned())
    }

    /// Passes on a result from the rules, and keeps any error for [`BotHost::finish`].
    #[inline]
    pub fn check_rules<T>(&self, result: Result<T>) -> Answer<T> {
        result.map_err(|fault| self.rules_failed(fault))
    }

    pub fn rules_failed(&self, fault: Fault) -> String {
        self.rules_fault.borrow_mut().get_or_insert(fault);
        "the rules failed".to_owned()
    }

    /// An error in the rules replaces the script's result.
    pub fn finish<T>(&self, result: Result<T>) -> Result<T> {
        self.rules_fault.take().map_or(result, Err)
    }

    pub fn time_left(&self) -> Option<TimeLeft> {
        self.env.time_left.lock().ok()?.clone()
    }

    pub fn nodes_left(&self, search: Option<&Search>) -> Option<u64> {
        Some(search?.nodes?.saturating_sub(self.turn.borrow().report.nodes))
    }

    /// Fast enough for every node. It rarely reads the search's clock, which may need a system call.
    pub fn time_is_up(&self, search: Option<&Search>) -> bool {
        let (now, mut turn) = (Instant::now(), self.turn.borrow_mut());
        match turn.last_clock_check {
            Some((then, up)) if up || now - then < Duration::from_micros(200) => up,
            _ => {
                let up = search.is_some_and(|search| search.time_left() <= 0.0);
                turn.last_clock_check = Some((now, up));
                up
            }
        }
    }
}

impl Host for BotHost {
    type Object = RefCell<GameCopy>;

    fn reason_to_stop(&self, spent: f64, _: bool, search: Option<&Search>) -> Option<String> {
        if self.rules_fault.borrow().is_some() {
            return Some("the rules failed".to_owned());
        } else if self.memory.is_copying.get() {
            return None;
        }
        let Some(search) = search else {
            let allowed = Budget::LOADING.as_secs_f64();
            return (spent > allowed - 2.0 * REPORT_TIME)
                .then(|| format!("it ran out of time: loading may take {allowed} s"));
        };
        let left = search.time_left();
        if left > 0.0 {
            return None;
        }
        // A supervisor's clock may stop at zero.
        let since = *self.turn.borrow_mut().ran_out_at.get_or_insert(spent);
        // With clocks, it may use more than its share.
        let spare = self.time_left().map_or(0.0, |time| time.limit - time.share);
        ((spent - since).max(-left) > self.grace + spare).then(|| {
            "it ran out of time on this line; stop searching when `game:out_of_budget()` is true".to_owned()
        })
    }

    fn stall_message(&self) -> Option<Arc<str>> {
        self.env.stall_message.clone()
    }

    fn print(call: &Call, line: &str) {
        match call.search() {
            Some(search) => search.print(line),
            None => (call.host.env.print)(line),
        }
    }
}

impl HasBoard for BotHost {
    #[inline(always)]
    fn board<'a>(call: &Call<'a>) -> Answer<Board<'a>> {
        call.object().ok_or_else(|| board::missing_colon("game", call.name))?;
        let (game, wrap) = (call.vm.host.position()?.game(), call.host.wrap.get());
        let (marks, seats_own_marks) = (game.marks(), game.seats_own_marks());
        Ok(Board { shape: game.shape(), seats: game.seats(), wrap, marks, seats_own_marks })
    }

    fn lines<'a>(call: &Call<'a>) -> Answer<Option<&'a Lines>> {
        call.host.check_rules(call.vm.host.position()?.game().lines())
    }

    #[inline]
    fn content(call: &Call, cell: usize) -> Answer<CellView> {
        Ok(call.host.check_rules(GameCopy::of(call)?.view())?.cells[cell])
    }
}
