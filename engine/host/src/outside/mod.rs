//! Programs in any language, which play through their standard input and output.

mod conversation;
mod exec;
mod gomocup;
mod program;

use std::path::PathBuf;
use std::sync::Arc;

#[cfg(fuzzing)]
pub use gomocup::read_engine_line;
use noughts_core::{BotFactory, Result, Variant};
use program::Program;

use crate::{BotSpec, Conditions};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Protocol {
    /// The events and commands of `--ui json`.
    Exec,
    Gomocup,
}

impl Protocol {
    pub(crate) const ALL: [Self; 2] = [Self::Exec, Self::Gomocup];

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|protocol| name.trim().eq_ignore_ascii_case(protocol.name()))
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Exec => "exec",
            Self::Gomocup => "gomocup",
        }
    }

    pub(crate) fn about(self) -> &'static str {
        match self {
            Self::Exec => "A program that reads events and writes moves, as lines of JSON.",
            Self::Gomocup => "A gomoku engine that speaks the Gomocup protocol.",
        }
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
        let terms = Terms {
            program: Program::read(self, bot)?,
            variant: Arc::clone(variant),
            budget: bot.budget(conditions),
            timing: conditions.timing,
        };
        Ok(match self.protocol {
            Protocol::Exec => Arc::new(exec::ExecFactory(Arc::new(terms))),
            Protocol::Gomocup => Arc::new(
                gomocup::GomocupFactory::new(terms)
                    .map_err(|failure| failure.naming_bot(&bot.name))?,
            ),
        })
    }

    /// Refuses a command that cannot be run, before anything is started.
    pub(crate) fn check(&self, bot: &BotSpec) -> Result<()> {
        Program::read(self, bot).map(drop)
    }

    /// For a bot's fingerprint: the protocol, and a digest of each file that the command names.
    pub(crate) fn code(&self, bot: &BotSpec) -> Result<serde_json::Value> {
        Ok(serde_json::json!([self.protocol.name(), Program::read(self, bot)?.digests()]))
    }
}

/// What is the same in all of a program's games.
struct Terms {
    program: Program,
    variant: Arc<Variant>,
    budget: noughts_core::Budget,
    timing: crate::Timing,
}
