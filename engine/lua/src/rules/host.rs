//! What the functions of one rules interpreter share.

use std::cell::{Cell, OnceCell, RefCell};
use std::sync::Arc;

use noughts_core::{Budget, text};
use noughts_sdk::{CellView, Lines, Search};

use super::access::Access;
use super::cache::Trace;
use super::spec::Spec;
use crate::board::{self, Board, HasBoard};
use crate::vm::{Answer, Host};

pub(super) type Call<'a> = crate::vm::Call<'a, RulesHost>;

const CALL_SECONDS: f64 = 1.0;
/// Less than the time that a bot may be late, so that it is not blamed when rules that it calls hang.
const CALL_SECONDS_FROM_BOT: f64 = 0.2;
const MAX_PRINTS: usize = 1000;

/// The position that `state` reads and writes, and what the running call has done with it.
#[derive(Default)]
pub(super) struct Live {
    pub bytes: Vec<u8>,
    pub trace: Trace,
}

#[derive(Default)]
pub(super) struct RulesHost {
    /// Set once the script has loaded.
    pub spec: OnceCell<Arc<Spec>>,
    pub live: RefCell<Live>,
    /// The script's function that is running.
    pub running: Cell<&'static str>,
    prints: Cell<usize>,
    stall_message: Arc<str>,
}

impl RulesHost {
    pub fn new(file: &str) -> Self {
        let why = "the rules are stuck inside one library call, such as a slow string pattern";
        Self { stall_message: format!("{file}: {why}").into(), ..Self::default() }
    }

    #[inline]
    pub fn spec(&self) -> Answer<&Spec> {
        self.spec.get().map(|spec| &**spec).ok_or_else(|| "there is no position yet".to_owned())
    }

    #[inline]
    pub fn begin(&self, function: &'static str, state: &[u8], cells: usize) {
        let Live { bytes, trace } = &mut *self.live.borrow_mut();
        state.clone_into(bytes);
        trace.begin(cells);
        self.running.set(function);
    }

    /// All that a script learns of a position must come through here, or the caches would be wrong.
    #[inline(always)]
    pub fn read(&self, access: Access) -> Answer<u64> {
        let Live { bytes, trace } = &mut *self.live.borrow_mut();
        let answer = access.read(self.spec()?, bytes);
        trace.note(access, answer);
        Ok(answer)
    }

    #[inline(always)]
    pub fn write(&self, access: Access) -> Answer {
        self.check_writable()?;
        let Live { bytes, trace } = &mut *self.live.borrow_mut();
        access.write(self.spec()?, bytes);
        trace.note(access, 0);
        Ok(())
    }

    #[inline(always)]
    pub fn check_writable(&self) -> Answer {
        match self.running.get() {
            "start" | "play" => Ok(()),
            other => Err(format!("`{other}` may only read the state; change it in `play`")),
        }
    }
}

impl Host for RulesHost {
    type Object = ();

    fn reason_to_stop(&self, spent: f64, nested: bool, _: Option<&Search>) -> Option<String> {
        let (what, allowed) = match self.running.get() {
            "" => ("loading".to_owned(), Budget::LOADING.as_secs_f64()),
            name if nested => (format!("`{name}`"), CALL_SECONDS_FROM_BOT),
            name => (format!("`{name}`"), CALL_SECONDS),
        };
        (spent > allowed).then(|| {
            format!(
                "{what} was still running on this line after {allowed} s; check for an endless loop"
            )
        })
    }

    #[inline]
    fn stall_message(&self) -> Option<Arc<str>> {
        Some(self.stall_message.clone())
    }

    /// Rules run millions of times in a search, so their output goes to the log, and only the first lines.
    fn print(call: &Call, line: &str) {
        if call.host.prints.replace(call.host.prints.get().saturating_add(1)) < MAX_PRINTS {
            call.host.live.borrow_mut().trace.uncacheable = true;
            tracing::info!("{}: {}", call.sources.script.name, text::printable(line));
        }
    }
}

impl HasBoard for RulesHost {
    #[inline(always)]
    fn board<'a>(call: &Call<'a>) -> Answer<Board<'a>> {
        if !call.arg(1).is_table() {
            return Err(board::missing_colon("state", call.name));
        }
        let Spec { info, settings, .. } = call.vm.host.spec()?;
        let (marks, seats_own_marks) = (&info.marks, info.seats_own_marks);
        Ok(Board {
            shape: &info.shape,
            seats: info.seats,
            wrap: settings.wrap,
            marks,
            seats_own_marks,
        })
    }

    fn lines<'a>(call: &Call<'a>) -> Answer<Option<&'a Lines>> {
        let missing = || {
            format!("`state:{}` needs the rules to declare a `line`, such as `line = 3`", call.name)
        };
        call.vm.host.spec()?.lines.as_ref().map(Some).ok_or_else(missing)
    }

    #[inline(always)]
    fn content(call: &Call, cell: usize) -> Answer<CellView> {
        let mark = (call.host.read(Access::Mark(cell as u16))? as usize).checked_sub(1);
        Ok(CellView { mark, blocked: call.host.spec()?.blocked[cell], ..CellView::default() })
    }

    #[inline(always)]
    fn is_free(call: &Call, cell: usize) -> Answer<bool> {
        Ok(call.host.read(Access::IsFree(cell as u16))? == 1)
    }
}
