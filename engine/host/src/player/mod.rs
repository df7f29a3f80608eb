//! Players: from the text that names one to a bot that plays.

mod budget;
mod file;
mod helpers;
mod in_process;
mod names;
mod script;
mod signals;
mod spec;
mod text;
mod timer;

use std::sync::Arc;

pub use budget::{Conditions, Limits};
use in_process::StrategyFactory;
pub(crate) use in_process::SupervisedBot;
pub use names::tell_apart;
use noughts_core::{BotFactory, Error, Result, Variant};
pub(crate) use script::ScriptBot;
use script::ScriptFactory;
use signals::SignalCheck;
pub(crate) use spec::BotCode;
pub use spec::{BotSpec, PlayerSpec, is_bot_file};
pub use timer::{Timer, Timing};

use crate::memory::{BotMemory, Learning, LearningFactory, Saving};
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
        let checked = |inner| Arc::new(SignalCheck { inner, variant: Arc::clone(variant) });
        let saving = conditions.learning.then_some(Saving::AfterEachGame);
        let memory = self.bot_memory(bot, variant, saving)?;
        let in_worker = |workers, code| {
            WorkerFactory::new(self, workers, code, bot, variant, conditions, memory.clone())
        };
        let inner: Arc<dyn BotFactory> = match (&bot.code, &self.workers) {
            (BotCode::Strategy { plugin, origin: Origin::File(path) }, Some(workers)) => {
                bot.checked_options(plugin.manifest())?;
                checked(Arc::new(in_worker(workers, Code::Library(path.clone()))?))
            }
            (BotCode::Script { script, .. }, Some(workers)) => {
                Arc::new(in_worker(workers, Code::Script(script.clone()))?)
            }
            (BotCode::Strategy { plugin, .. }, _) => {
                Arc::new(StrategyFactory::new(bot, plugin, variant, conditions)?)
            }
            (BotCode::Script { script, .. }, None) => {
                Arc::new(ScriptFactory::new(self, script, bot, variant, conditions, &memory)?)
            }
            (BotCode::Outside(outside), _) => {
                checked(outside.bot_factory(bot, variant, conditions)?)
            }
        };
        let BotMemory::Learning(learning) = memory else { return Ok(inner) };
        Ok(Arc::new(LearningFactory { inner, learning }))
    }

    /// Sets a script up for training. It runs in this process, since a message for each move would
    /// take most of the time. So call this in a worker, and [`Learning::save`] at the end.
    pub fn learner(
        &self,
        bot: &BotSpec,
        variant: &Arc<Variant>,
        conditions: &Conditions,
    ) -> Result<(impl BotFactory + use<>, Arc<Learning>)> {
        let memory = self.bot_memory(bot, variant, Some(Saving::AtIntervals))?;
        let (BotCode::Script { script, .. }, BotMemory::Learning(learning)) = (&bot.code, &memory)
        else {
            let advice = "`noughts new bot NAME --learn` writes one";
            let why = format!("{} is not a Lua bot, and only those learn; {advice}", bot.name);
            return Err(Error::bad_input(why));
        };
        let mut inner = ScriptFactory::new(self, script, bot, variant, conditions, &memory)?;
        let stalled = format!(
            "{}: it is stuck in one call to Lua's library, such as a slow `string.match`\n{} is as it was when last saved.",
            script.name,
            learning.path().display()
        );
        (inner.timing, inner.stall_message) = (conditions.timing, Some(stalled.into()));
        let (inner, learning) = (Arc::new(inner), Arc::clone(learning));
        Ok((LearningFactory { inner, learning: Arc::clone(&learning) }, learning))
    }
}
