//! Players: from the text that names one to a bot that plays.

mod budget;
mod built_in;
mod file;
mod names;
mod spec;
mod text;
mod timer;

use std::sync::Arc;

pub use budget::{Conditions, Limits};
pub(crate) use built_in::SupervisedBot;
pub use names::tell_apart;
use noughts_core::{BotFactory, Result, Variant};
pub(crate) use spec::Brain;
pub use spec::{BotSpec, PlayerSpec};
pub use timer::{Timer, Timing};

use crate::worker::WorkerFactory;
use crate::{Catalogue, Origin};

impl Catalogue {
    /// Sets a bot up for a variant. Only a built-in strategy runs in this process.
    pub fn bot_factory(
        &self,
        bot: &BotSpec,
        variant: &Arc<Variant>,
        conditions: &Conditions,
    ) -> Result<Arc<dyn BotFactory>> {
        let budget = bot.budget(conditions);
        Ok(match &bot.brain {
            Brain::Strategy { plugin, origin: Origin::BuiltIn } => {
                Arc::new(built_in::BuiltIn::new(bot, plugin, variant, budget)?)
            }
            Brain::Outside(outside) => outside.bot_factory(bot, variant, conditions)?,
            Brain::Strategy { .. } | Brain::Script { .. } => {
                Arc::new(WorkerFactory::new(self, bot, variant, conditions)?)
            }
        })
    }
}
