//! Players: from the text that names one to a bot that plays.

mod budget;
mod file;
mod helpers;
mod in_process;
mod names;
mod signals;
mod spec;
mod text;
mod timer;

use std::sync::Arc;

pub use budget::{Conditions, Limits};
pub(crate) use in_process::SupervisedBot;
use in_process::{ScriptFactory, StrategyFactory};
pub use names::tell_apart;
use noughts_core::{BotFactory, Result, Variant};
use signals::SignalCheck;
pub(crate) use spec::BotCode;
pub use spec::{BotSpec, PlayerSpec, is_bot_file};
pub use timer::{Timer, Timing};

use crate::worker::{Code, WorkerFactory};
use crate::{Catalogue, Origin};

impl Catalogue {
    /// Sets a bot up for a variant. If there are workers, only a built-in strategy runs in this process.
    pub fn bot_factory(
        &self,
        bot: &BotSpec,
        variant: &Arc<Variant>,
        conditions: &Conditions,
    ) -> Result<Arc<dyn BotFactory>> {
        let budget = bot.budget(conditions);
        let checked = |inner| Arc::new(SignalCheck { inner, variant: Arc::clone(variant) });
        let in_worker =
            |workers, code| WorkerFactory::new(self, workers, code, bot, variant, conditions);
        Ok(match (&bot.code, &self.workers) {
            (BotCode::Strategy { plugin, origin: Origin::File(path) }, Some(workers)) => {
                bot.checked_options(plugin.manifest())?;
                checked(Arc::new(in_worker(workers, Code::Library(path.clone()))?))
            }
            (BotCode::Script { script, .. }, Some(workers)) => {
                Arc::new(in_worker(workers, Code::Script(script.clone()))?)
            }
            (BotCode::Strategy { plugin, .. }, _) => {
                Arc::new(StrategyFactory::new(bot, plugin, variant, budget)?)
            }
            (BotCode::Script { script, .. }, None) => Arc::new(ScriptFactory {
                script: script.clone(),
                options: bot.options.clone(),
                helpers: (!conditions.no_helpers).then(|| self.lua_helpers()),
                variant: Arc::clone(variant),
                budget,
            }),
            (BotCode::Outside(outside), _) => {
                checked(outside.bot_factory(bot, variant, conditions)?)
            }
        })
    }
}
