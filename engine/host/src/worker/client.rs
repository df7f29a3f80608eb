//! The parent's side: a bot whose thinking is done in a worker.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant, SystemTime};

use noughts_core::{
    Answer, Bot, BotFactory, BotObserver, Budget, Error, ErrorKind, NoObserver, Reload, Result,
    RulesSource, Seating, Variant,
};
use noughts_sdk::{Move, Position};

use super::pool::Worker;
use super::protocol::{BotOrder, Code, Reply, Request};
use crate::player::Brain;
use crate::process::NoReply;
use crate::{BotSpec, Catalogue, Conditions, Timing, files};

/// For starting a process and loading the rules, which is not the bot's doing.
const SETUP_SECONDS: f64 = 30.0;
/// A bot that has spent all its loading time this often, and never loaded, is not tried again.
const SLOW_LOADS: usize = 2;

pub(crate) struct WorkerFactory {
    variant: Arc<Variant>,
    rules_library: Option<PathBuf>,
    order: Mutex<Arc<BotOrder>>,
    watched: Option<(PathBuf, Mutex<Stamps>)>,
    /// The loads that have run out of time. `None` once one has done anything else.
    slow_loads: Mutex<Option<Vec<Error>>>,
}

/// When a script and each of its modules were last changed, and their sizes.
type Stamps = Vec<Option<(SystemTime, u64)>>;

impl WorkerFactory {
    pub(crate) fn new(
        catalogue: &Catalogue,
        bot: &BotSpec,
        variant: &Arc<Variant>,
        conditions: &Conditions,
    ) -> noughts_core::Result<Self> {
        let (code, script_path) = match &bot.brain {
            Brain::Script { script, origin } => (Code::Script(script.clone()), origin.path()),
            Brain::Strategy { plugin, origin } => {
                bot.checked_options(plugin.manifest())?;
                (Code::Library(origin.path().unwrap_or(Path::new("")).to_owned()), None)
            }
            Brain::Outside(_) => unreachable!("a program is its own process"),
        };
        let rules_library = match &variant.recipe.rules {
            RulesSource::Plugin(name) => {
                catalogue.plugin(name).and_then(|(_, origin)| origin.path()).map(Path::to_owned)
            }
            RulesSource::Script(_) => None,
        };
        let order = BotOrder {
            code,
            options: bot.options.clone(),
            budget: bot.budget(conditions),
            timing: conditions.timing,
            helpers: !conditions.no_helpers,
        };
        let watched = script_path
            .filter(|_| conditions.reloads)
            .map(|path| (path.to_owned(), Mutex::new(stamps(path))));
        let factory = Self {
            variant: Arc::clone(variant),
            rules_library,
            order: Mutex::new(Arc::new(order)),
            watched,
            slow_loads: Mutex::new((!conditions.reloads).then(Vec::new)),
        };
        // Only running a script shows which options it has, and a wrong one should stop the command at once.
        if !bot.options.is_empty()
            && let Err(refusal @ Error { kind: ErrorKind::BadInput, .. }) =
                factory.begin(&Seating { seat: 0, names: &[], seed: 0, observer: &NoObserver })
        {
            return Err(refusal.naming_bot(&bot.name));
        }
        Ok(factory)
    }
}

impl BotFactory for WorkerFactory {
    fn begin(&self, seating: &Seating) -> Result<Box<dyn Bot>> {
        if let Some(failure) = lock(&self.slow_loads).iter().flatten().nth(SLOW_LOADS - 1) {
            return Err(failure.clone());
        }
        let order = Arc::clone(&lock(&self.order));
        let library =
            if let Code::Library(path) = &order.code { Some(path.as_path()) } else { None };
        let mut worker = Worker::take(library).map_err(|error| {
            Error::system(format!("a worker process could not be started: {error}"))
        })?;
        let loaded = worker
            .variant
            .replace(Arc::clone(&self.variant))
            .is_some_and(|old| Arc::ptr_eq(&old, &self.variant));
        let mut bot = WorkerBot {
            worker: Some(worker),
            order: Arc::clone(&order),
            history: Vec::new(),

            rules_library: self.rules_library.clone(),
        };
        if !loaded {
            let request = Request::Variant {
                recipe: self.variant.recipe.clone(),
                library: self.rules_library.clone(),
            };
            bot.ask(&request, SETUP_SECONDS, seating.observer)
                .map_err(|failure| Error::rules(failure.naming_bot("the worker").message))?;
        }
        let request = Request::Begin { bot: &*order, seed: seating.seed };
        let began = Instant::now();
        let loaded = bot.ask(&request, Budget::LOADING.as_secs_f64(), seating.observer);
        match (&loaded, &mut *lock(&self.slow_loads)) {
            (Err(failure @ Error { kind: ErrorKind::Bot, .. }), Some(earlier))
                if began.elapsed() >= Budget::LOADING =>
            {
                earlier.push(failure.clone());
            }
            (_, slow_loads) => *slow_loads = None,
        }
        loaded.map(|_| Box::new(bot) as _)
    }

    fn reload(&self) -> Reload {
        let Some((path, seen)) = &self.watched else { return Reload::Unchanged };
        let now = stamps(path);
        // While an editor saves, the file may be missing or empty for a moment.
        if now[0].is_none_or(|(_, size)| size == 0)
            || std::mem::replace(&mut *lock(seen), now.clone()) == now
        {
            return Reload::Unchanged;
        }
        match files::read_script(path)
            .and_then(|script| Ok(noughts_lua::check_syntax(&script).map(|()| script)?))
        {
            Ok(script) => {
                Arc::make_mut(&mut lock(&self.order)).code = Code::Script(script);
                Reload::Reloaded
            }
            Err(error) => Reload::Broken(error.message),
        }
    }
}

fn stamps(script: &Path) -> Stamps {
    let modules = files::module_files(script).unwrap_or_default().into_iter().map(|(_, path)| path);
    let stamp =
        |path: PathBuf| path.metadata().and_then(|file| Ok((file.modified()?, file.len()))).ok();
    std::iter::once(script.to_owned()).chain(modules).map(stamp).collect()
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

struct WorkerBot {
    /// Gone after any failure, since nobody knows what state that left it in.
    worker: Option<Worker>,
    order: Arc<BotOrder>,
    /// As the worker knows it.
    history: Vec<Move>,

    rules_library: Option<PathBuf>,
}

impl WorkerBot {
    fn ask(
        &mut self,
        request: &Request<&BotOrder>,
        seconds: f64,
        observer: &dyn BotObserver,
    ) -> Result<Reply> {
        let forfeit = |detail: String| Error::bot(detail);
        let late = || {
            forfeit(match request {
                Request::Choose { .. } => {
                    format!("it ran out of time: no move within its {seconds} s")
                }
                _ => format!("it ran out of time: still loading after {seconds} s"),
            })
        };
        let mut worker =
            self.worker.take().ok_or_else(|| forfeit("it has already failed".to_owned()))?;
        let timer = worker.process.timer(seconds, self.order.timing);
        worker.process.send(
            &serde_json::to_string(request).map_err(|error| Error::bad_input(error.to_string()))?,
        );
        let reply = loop {
            let line =
                worker.process.receive(&timer, Budget::GRACE, observer).map_err(|no_reply| {
                    match no_reply {
                        NoReply::Late => late(),
                        NoReply::Cancelled => forfeit("its move was no longer wanted".to_owned()),
                        NoReply::Gone(fate) => forfeit(match &self.rules_library {
                            None => format!("its process {fate}"),
                            Some(rules) => format!("its process {fate}\nThe rules run there too; `noughts check {}` tries them alone.", rules.display()),
                        }),
                    }
                })?;
            match serde_json::from_str(&line)
                .map_err(|_| forfeit("it damaged its process".to_owned()))?
            {
                Reply::Print(text) => worker.process.print(&text, observer),
                Reply::Progress(report) => observer.report(report),

                Reply::Failed(failure) => return Err(failure),
                Reply::Chosen { seconds: used, .. }
                    if used > seconds + Budget::GRACE.as_secs_f64() =>
                {
                    return Err(late());
                }
                reply => break reply,
            }
            // A flood of lines must not keep the deadline from being seen; the slack lets a backlog drain.
            if timer.is_past(Budget::GRACE + slack(self.order.timing)) {
                return Err(late());
            }
        };
        self.worker = Some(worker);
        Ok(reply)
    }
}

fn slack(timing: Timing) -> Duration {
    if timing == Timing::Wall { Budget::GRACE } else { Duration::ZERO }
}

impl Bot for WorkerBot {
    fn choose(&mut self, position: &Position, observer: &dyn BotObserver) -> Result<Answer> {
        let _span = tracing::info_span!("search", number = position.history().len() + 1).entered();
        let keep = self
            .history
            .iter()
            .zip(position.history())
            .take_while(|(known, actual)| known == actual)
            .count();
        position.history().clone_into(&mut self.history);
        match self.ask(
            &Request::Choose { keep, moves: self.history[keep..].to_vec() },
            self.order.budget.seconds,
            observer,
        )? {
            Reply::Chosen { mv, report, seconds } => Ok(Answer {
                mv,
                report,
                time: Duration::try_from_secs_f64(seconds).unwrap_or_default(),
            }),
            _ => Err(Error::bot("it damaged its process")),
        }
    }
}

impl Drop for WorkerBot {
    fn drop(&mut self) {
        if let Some(worker) = self.worker.take() {
            worker.put_back();
        }
    }
}
