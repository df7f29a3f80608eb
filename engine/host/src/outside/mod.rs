//! Programs in any language, which play through their standard input and output.

mod conversation;
mod exec;
mod program;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

pub use conversation::{Conversation, LineKind, Stage};
use noughts_core::{BotFactory, Budget, Result, TimeControl, Variant};
use program::Program;

use crate::{BotSpec, Catalogue, Conditions, Timing};

/// A way to talk to a program. `exec` is built in, and [`Stock`](crate::Stock) lists any others.
#[derive(Clone, Copy)]
pub struct Protocol {
    /// As in `NAME:command=...`. It is part of a bot's fingerprint, so it must never change.
    pub name: &'static str,
    /// One sentence that describes such a bot.
    pub about: &'static str,
    /// For the message that asks for a missing command.
    pub example_command: &'static str,
    /// Makes the factory, whose bots each open a [`Conversation`].
    pub bot_factory: fn(ProgramSetup) -> Result<Arc<dyn BotFactory>>,
}

impl Catalogue {
    pub(crate) fn protocols(&self) -> impl Iterator<Item = &Protocol> {
        [&exec::PROTOCOL].into_iter().chain(&self.stock.protocols)
    }

    pub(crate) fn protocol(&self, name: &str) -> Option<Protocol> {
        self.protocols().find(|protocol| name.trim().eq_ignore_ascii_case(protocol.name)).copied()
    }
}

/// A bot that is another program. Its command is among the bot's options.
#[derive(Clone)]
pub(crate) struct Outside {
    pub(crate) protocol: Protocol,
    /// The folder of the bot's file, if it has one. A command written there runs there.
    pub(crate) folder: Option<PathBuf>,
}

impl Outside {
    pub(crate) fn bot_factory(
        &self,
        bot: &BotSpec,
        variant: &Arc<Variant>,
        conditions: &Conditions,
    ) -> Result<Arc<dyn BotFactory>> {
        let setup = ProgramSetup {
            program: Program::read(self, bot)?,
            variant: Arc::clone(variant),
            budget: bot.budget(conditions),
            clock: conditions.clock,
            timing: conditions.timing,
        };
        (self.protocol.bot_factory)(setup).map_err(|error| error.naming_bot(&bot.name))
    }

    /// Refuses a command that cannot be run, before anything is started.
    pub(crate) fn check(&self, bot: &BotSpec) -> Result<()> {
        Program::read(self, bot).map(drop)
    }

    /// For a bot's fingerprint: the protocol, and a digest of each file that the command names.
    pub(crate) fn code(&self, bot: &BotSpec) -> Result<serde_json::Value> {
        Ok(serde_json::json!([self.protocol.name, Program::read(self, bot)?.digests()]))
    }
}

/// What is the same in all of a program's games.
pub struct ProgramSetup {
    /// The game that it plays.
    pub variant: Arc<Variant>,
    /// What it may use for each move.
    pub budget: Budget,
    /// If the games have clocks.
    pub clock: Option<TimeControl>,
    program: Program,
    timing: Timing,
}

impl ProgramSetup {
    /// The time that it has to start.
    pub fn loading(&self) -> Duration {
        Duration::from_secs_f64(self.program.loading)
    }
}
