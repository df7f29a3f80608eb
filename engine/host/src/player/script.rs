//! A Lua bot that runs in this process, which is a worker unless the engine has none.

use std::sync::{Arc, Mutex, PoisonError};

use noughts_core::{
    Answer, Bot, BotFactory, BotObserver, Budget, Error, Result, Script, Seating, TimeLeft, Variant,
};
use noughts_lua::{BotEnv, Helpers, Learner, SharedMemory};
use noughts_sdk::{Position, Search, Seats};

use super::{BotSpec, Conditions, SupervisedBot, Timing};
use crate::Catalogue;
use crate::document::Field;
use crate::memory::BotMemory;

const MAX_LINES_WHILE_LOADING: usize = 1000;

pub(super) struct ScriptFactory {
    script: Script,
    options: Vec<Field>,
    helpers: Option<Helpers>,
    variant: Arc<Variant>,
    budget: Budget,
    memory: SharedMemory,
    digest: Option<String>,
    learning: bool,
    pub(super) timing: Timing,
    pub(super) stall_message: Option<Arc<str>>,
}

impl ScriptFactory {
    pub(super) fn new(
        catalogue: &Catalogue,
        script: &Script,
        bot: &BotSpec,
        variant: &Arc<Variant>,
        conditions: &Conditions,
        memory: &BotMemory,
    ) -> Result<Self> {
        Ok(Self {
            script: script.clone(),
            options: bot.options.clone(),
            helpers: (!conditions.no_helpers).then(|| catalogue.lua_helpers()),
            variant: Arc::clone(variant),
            budget: bot.budget(conditions),
            memory: match memory {
                BotMemory::Empty => SharedMemory::default(),
                BotMemory::Fixed(snapshot) => snapshot.open()?,
                BotMemory::Learning(learning) => learning.memory.clone(),
            },
            digest: memory.digest().map(str::to_owned),
            learning: matches!(memory, BotMemory::Learning(_)),
            timing: Timing::Wall,
            stall_message: None,
        })
    }
}

impl BotFactory for ScriptFactory {
    fn begin(&self, &Seating { seat, seed, observer, .. }: &Seating) -> Result<Box<dyn Bot>> {
        noughts_lua::start_watchdog().map_err(|cause| Error::no_thread(&cause))?;
        let printed = Arc::new(Mutex::new(Vec::new()));
        let lines = Arc::clone(&printed);
        let print = move |text: &str| {
            let mut lines = lines.lock().unwrap_or_else(PoisonError::into_inner);
            if lines.len() < MAX_LINES_WHILE_LOADING {
                lines.push(text.to_owned());
            }
        };
        let env = BotEnv {
            notation: self.variant.notation.clone(),
            wraps: self.variant.recipe.has_wrap_option(),
            time_left: Arc::default(),
            seed,
            helpers: self.helpers.clone(),
            print: Arc::new(print),
            seat,
            memory: self.memory.clone(),
            learning: self.learning,
            stall_message: self.stall_message.clone(),
        };
        let Self { script, options, variant, budget, timing, .. } = self;
        let bot = ScriptBot::load(script, env, options, variant, *budget, *timing);
        printed
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .iter()
            .for_each(|it| observer.print(it));
        Ok(Box::new(bot?))
    }

    fn memory_digest(&self) -> Option<&str> {
        self.digest.as_deref()
    }
}

/// It forfeits if it is late.
pub(crate) struct ScriptBot {
    bot: SupervisedBot,
    time_left: Arc<Mutex<Option<TimeLeft>>>,
    /// Only while it is learning.
    learner: Option<Learner>,
}

impl ScriptBot {
    pub(crate) fn load(
        script: &Script,
        env: BotEnv,
        options: &[Field],
        variant: &Variant,
        budget: Budget,
        timing: Timing,
    ) -> Result<Self> {
        let (seed, learning, time_left) = (env.seed, env.learning, Arc::clone(&env.time_left));
        let (plugin, learner) = noughts_lua::learner(script, env)?;
        let start = || SupervisedBot::held(&plugin, options, variant, budget, seed, timing);
        let bot = if learning { learner.learn(start) } else { start() }?;
        Ok(Self { bot, time_left, learner: learning.then_some(learner) })
    }
}

impl Bot for ScriptBot {
    fn choose(&mut self, position: &Position, observer: &dyn BotObserver) -> Result<Answer> {
        *self.time_left.lock().unwrap_or_else(PoisonError::into_inner) =
            self.bot.budget.time_left(observer);
        match &self.learner {
            Some(learner) => learner.learn(|| self.bot.choose(position, observer)),
            None => self.bot.choose(position, observer),
        }
    }

    fn finish(&mut self, end: &Position, winners: Seats, observer: &dyn BotObserver) -> Result<()> {
        let Some(learner) = &self.learner else { return Ok(()) };
        let budget = self.bot.budget.for_finish();
        let finish = |_: &mut _, search: &Search| learner.finish(end.history(), winners, search);
        learner.learn(|| self.bot.supervise(budget, end, observer, finish).map(drop))
    }
}
