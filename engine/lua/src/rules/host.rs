//! What the functions of one rules interpreter share.

use std::cell::{Cell, OnceCell, RefCell};
use std::sync::Arc;

use noughts_core::Budget;
use noughts_sdk::Lines;

use super::spec::Spec;
use crate::board::{self, Board, HasBoard};
use crate::sandbox::{Sandboxed, Sources};
use crate::vm::{Call, Host, Progress, Value};

const CALL_SECONDS: f64 = 1.0;
/// Less than the time that a bot may be late, so that it is not blamed when rules that it calls hang.
const CALL_SECONDS_FROM_BOT: f64 = 0.2;
const MAX_PRINTS: usize = 1000;

pub(super) struct RulesHost {
    pub sources: Sources,
    /// Set once the script has loaded.
    pub spec: OnceCell<Arc<Spec>>,
    /// The position that `state` reads and writes.
    pub bytes: RefCell<Vec<u8>>,
    /// The script's function that is running.
    pub running: Cell<&'static str>,
    prints: Cell<usize>,
    stall_message: Arc<str>,
}

impl RulesHost {
    pub fn new(sources: Sources) -> Self {
        let stall_message = format!(
            "{}: the rules are stuck inside one library call, such as a slow string pattern",
            sources.script.name
        );
        Self {
            sources,
            spec: OnceCell::new(),
            bytes: RefCell::default(),
            running: Cell::new(""),
            prints: Cell::new(0),
            stall_message: stall_message.into(),
        }
    }

    #[inline]
    pub fn spec(&self) -> Result<&Spec, String> {
        self.spec.get().map(|spec| &**spec).ok_or_else(|| "there is no position yet".to_owned())
    }
}

impl Host for RulesHost {
    type Object = ();

    fn reason_to_stop(&self, progress: &Progress) -> Option<String> {
        let (what, allowed) = match self.running.get() {
            "" => ("loading".to_owned(), Budget::LOADING.as_secs_f64()),
            name => (
                format!("`{name}`"),
                if progress.nested { CALL_SECONDS_FROM_BOT } else { CALL_SECONDS },
            ),
        };
        (progress.spent > allowed).then(|| {
            format!(
                "{what} was still running on this line after {allowed} s; check for an endless loop"
            )
        })
    }

    #[inline]
    fn stall_message(&self) -> Option<Arc<str>> {
        Some(self.stall_message.clone())
    }
}

impl Sandboxed for RulesHost {
    fn sources(&self) -> &Sources {
        &self.sources
    }

    /// Rules run millions of times in a search, so their output goes to the log, and only the first lines.
    fn print(call: &Call<Self>, line: &str) {
        let host = call.host();
        if host.prints.replace(host.prints.get().saturating_add(1)) < MAX_PRINTS {
            tracing::info!("{}: {}", host.sources.script.name, noughts_core::text::printable(line));
        }
    }
}

impl HasBoard for RulesHost {
    #[inline]
    fn board<'a>(call: &Call<'a, Self>) -> Result<Board<'a>, String> {
        let Value::Table(_) = call.arg(1) else {
            return Err(board::missing_colon("state", call.name));
        };
        let Spec { info, settings, .. } = call.host().spec()?;
        Ok(Board { shape: &info.shape, seats: info.seats, wrap: settings.wrap })
    }

    fn lines<'a>(call: &Call<'a, Self>) -> Result<Option<&'a Lines>, String> {
        let missing = || {
            format!("`state:{}` needs the rules to declare a `line`, such as `line = 3`", call.name)
        };
        call.host().spec()?.lines.as_ref().map(Some).ok_or_else(missing)
    }
}
