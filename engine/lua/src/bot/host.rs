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
use crate::vm::{Call, Crash, Host, Pulse};

/// A worker is killed when its grace is over. Stopping just short of that gives the line that was
/// running time to get out.
const LAST_WORDS: f64 = 0.02;

pub(super) struct BotHost {
    pub sources: Sources,
    pub env: BotEnv,
    /// How long past its time the script may run.
    pub grace: f64,
    /// The start of the game, once the game is known.
    pub start: OnceCell<Position>,
    pub wrap: Cell<bool>,
    pub rng: RefCell<Rng>,
    /// This turn's.
    pub report: Cell<Report>,
    pub nodes: Cell<u64>,
    /// The built-in bots that the script has asked, by their PLAYER text.
    pub helpers: RefCell<BTreeMap<String, Helper>>,
    /// Why the last `game:parse` or `game:move_at` of this turn gave nil.
    pub last_refusal: RefCell<Option<String>>,
    /// Kept here, and not in Lua's error, so that a script can neither catch nor forge it.
    rules_fault: RefCell<Option<Fault>>,
    /// CPU time at which the search's time was first seen to be up.
    ran_out_at: Cell<Option<f64>>,
    /// When `time_is_up` last read the search's clock.
    last_reading: Cell<Option<(Instant, bool)>>,
}

impl BotHost {
    pub fn new(sources: Sources, env: BotEnv) -> Self {
        Self {
            sources,
            rng: RefCell::new(Rng(env.seed)),
            env,
            grace: Budget::GRACE.as_secs_f64() - LAST_WORDS,
            start: OnceCell::new(),
            wrap: Cell::new(false),
            report: Cell::default(),
            nodes: Cell::new(0),
            helpers: RefCell::default(),
            last_refusal: RefCell::default(),
            rules_fault: RefCell::default(),
            ran_out_at: Cell::new(None),
            last_reading: Cell::new(None),
        }
    }

    pub fn seat_at(&self, position: Position) -> &Position {
        self.wrap.set(position.game().positional().is_some_and(|rule| rule.wrap));
        self.start.get_or_init(|| position)
    }

    pub fn begin_turn(&self, seed: u64) {
        self.rng.replace(Rng(seed));
        self.report.take();
        self.nodes.set(0);
        self.last_refusal.take();
        self.ran_out_at.set(None);
        self.last_reading.set(None);
    }

    pub fn position(&self) -> Result<&Position, String> {
        self.start.get().ok_or_else(|| "there is no game yet".to_owned())
    }

    /// Passes on what the rules gave, and keeps their fault for [`BotHost::conclude`].
    #[inline]
    pub fn ruled<T>(&self, result: noughts_sdk::Result<T>) -> Result<T, String> {
        result.map_err(|fault| {
            self.rules_fault.borrow_mut().get_or_insert(fault);
            "the rules failed".to_owned()
        })
    }

    /// A fault in the rules comes before whatever the script made of it.
    pub fn conclude<T>(&self, result: Result<T, Crash>) -> noughts_sdk::Result<T> {
        match self.rules_fault.take() {
            Some(fault) => Err(fault),
            None => result.map_err(|crash| self.sources.fault(&crash)),
        }
    }

    pub fn nodes_left(&self, search: Option<&Search>) -> Option<u64> {
        Some(search?.nodes?.saturating_sub(self.nodes.get()))
    }

    /// Cheap enough for every node: the search's clock may be a system call.
    pub fn time_is_up(&self, search: Option<&Search>) -> bool {
        let now = Instant::now();
        match self.last_reading.get() {
            Some((then, up)) if up || now - then < Duration::from_micros(200) => up,
            _ => {
                let up = search.is_some_and(|search| search.time_left() <= 0.0);
                self.last_reading.set(Some((now, up)));
                up
            }
        }
    }
}

impl Host for BotHost {
    type Object = RefCell<GameCopy>;

    fn overdue(&self, pulse: &Pulse) -> Option<String> {
        if self.rules_fault.borrow().is_some() {
            return Some("the rules failed".to_owned());
        }
        let Some(search) = pulse.search else {
            let allowed = Budget::LOADING.as_secs_f64();
            return (pulse.spent > allowed - 2.0 * LAST_WORDS)
                .then(|| format!("it ran out of time: loading may take {allowed} s"));
        };
        let left = search.time_left();
        if left > 0.0 {
            return None;
        }
        // A supervisor's clock may stop at zero.
        let since = self.ran_out_at.get().unwrap_or(pulse.spent);
        self.ran_out_at.set(Some(since));
        ((pulse.spent - since).max(-left) > self.grace).then(|| {
            "it ran out of time on this line; stop thinking once `game:out_of_budget()`".to_owned()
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
        call.host().ruled(call.host().position()?.game().lines())
    }
}
