//! The main process's side: a bot that thinks in a worker.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use noughts_core::{
    Answer, Bot, BotFactory, BotObserver, Budget, Error, ErrorKind, NoObserver, Reload, Result,
    RulesSource, Seating, Variant,
};
use noughts_sdk::{Move, Position};

use super::pool::{Worker, Workers};
use super::protocol::{BotOrder, Code, Reply, Request};
use crate::process::NoReply;
use crate::{BotSpec, Catalogue, Conditions, Timer, Timing, files};

/// For starting a process and loading the rules, which is not the bot's doing.
const SETUP_SECONDS: f64 = 30.0;
/// For rules that are tried alone, which takes a small part of this unless they hang.
const EXERCISE_SECONDS: f64 = 3.0;
/// A bot that has spent all its loading time this often, and never loaded, is not tried again.
const SLOW_LOADS: usize = 2;

pub(crate) struct WorkerFactory {
    rules: Arc<WorkerRules>,
    order: Mutex<Arc<BotOrder>>,
    watched: Option<(PathBuf, Mutex<Stamps>)>,
    /// The loads that have run out of time. `None` once one has done anything else.
    slow_loads: Mutex<Option<Vec<Error>>>,
}

/// The game, as workers get it.
struct WorkerRules {
    workers: Arc<Workers>,
    variant: Arc<Variant>,
    library: Option<PathBuf>,
}

/// When a script and each of its modules were last changed, and their sizes.
type Stamps = Vec<Option<(SystemTime, u64)>>;

/// For a load that only shows whether a script has an error.
const TRIAL: Seating = Seating { seat: 0, names: &[], seed: 0, observer: &NoObserver };

impl WorkerFactory {
    pub(crate) fn new(
        catalogue: &Catalogue,
        workers: &Arc<Workers>,
        code: Code,
        bot: &BotSpec,
        variant: &Arc<Variant>,
        conditions: &Conditions,
    ) -> Result<Self> {
        let library = match &variant.recipe.rules {
            RulesSource::Plugin(name) => {
                catalogue.plugin(name).and_then(|(_, origin)| origin.path())
            }
            RulesSource::Script(_) => None,
        };
        let (workers, variant) = (Arc::clone(workers), Arc::clone(variant));
        let order = BotOrder {
            code,
            options: bot.options.clone(),
            budget: bot.budget(conditions),
            timing: conditions.timing,
            helpers: !conditions.no_helpers,
        };
        let watched = bot.script_path().filter(|_| conditions.reloads);
        let factory = Self {
            rules: Arc::new(WorkerRules { workers, variant, library: library.map(Path::to_owned) }),
            order: Mutex::new(Arc::new(order)),
            watched: watched.map(|path| (path.to_owned(), Mutex::new(stamps(path)))),
            slow_loads: Mutex::new((!conditions.reloads).then(Vec::new)),
        };
        // Only running a script shows which options it has, and a wrong one should stop the command at once.
        if !bot.options.is_empty()
            && let Err(refusal @ Error { kind: ErrorKind::BadInput, .. }) = factory.begin(&TRIAL)
        {
            return Err(refusal.naming_bot(&bot.name));
        }
        Ok(factory)
    }

    fn load(&self, order: Arc<BotOrder>, seating: &Seating) -> Result<WorkerBot> {
        let library =
            if let Code::Library(path) = &order.code { Some(path.as_path()) } else { None };
        let worker = self.rules.set_up(self.rules.workers.take(library)?, seating.observer)?;
        let (rules, own_order) = (Arc::clone(&self.rules), Arc::clone(&order));
        let mut bot =
            WorkerBot { worker: Some(worker), rules, order: own_order, history: Vec::new() };
        let request = Request::Begin { bot: &*order, seed: seating.seed };
        bot.ask(&request, Budget::LOADING.as_secs_f64(), seating.observer).map(|_| bot)
    }
}

impl BotFactory for WorkerFactory {
    fn begin(&self, seating: &Seating) -> Result<Box<dyn Bot>> {
        if let Some(error) = lock(&self.slow_loads).iter().flatten().nth(SLOW_LOADS - 1) {
            return Err(error.clone());
        }
        let (order, timer) = (Arc::clone(&lock(&self.order)), Timer::wall(f64::INFINITY));
        let loaded = self.load(order, seating);
        match (&loaded, &mut *lock(&self.slow_loads)) {
            (Err(error), Some(earlier))
                if error.kind == ErrorKind::Bot && timer.used() >= Budget::LOADING =>
            {
                earlier.push(error.clone());
            }
            (_, slow_loads) => *slow_loads = None,
        }
        Ok(Box::new(loaded?))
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
        let tried = files::read_script(path).and_then(|script| {
            let order = BotOrder { code: Code::Script(script), ..(**lock(&self.order)).clone() };
            self.load(Arc::new(order), &TRIAL)
        });
        match tried {
            Ok(bot) => {
                *lock(&self.order) = Arc::clone(&bot.order);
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

impl WorkerRules {
    /// The rules have loaded in this process, so a failure there is the machine's.
    fn set_up(&self, mut worker: Worker, observer: &dyn BotObserver) -> Result<Worker> {
        let loaded = worker.variant.replace(Arc::clone(&self.variant));
        if loaded.is_some_and(|loaded| Arc::ptr_eq(&loaded, &self.variant)) {
            return Ok(worker);
        }
        let (recipe, library) = (self.variant.recipe.clone(), self.library.clone());
        let request = Request::Variant { recipe, library };
        let why = match worker.ask(&request, SETUP_SECONDS, Timing::Wall, observer) {
            Ok(Reply::Done(_)) => return Ok(worker),
            Ok(Reply::Failed(error)) | Err(NoReply::Signalled(error)) => error.message,
            Err(NoReply::Gone(exit)) => format!("it {exit}"),
            _ => format!("it did not answer within {SETUP_SECONDS} s"),
        };
        Err(Error::system(why).at("a worker process could not load the rules"))
    }

    /// Native rules run in the worker too. They are at fault for a crash or a hang there only if
    /// they also fail in a fresh one, with no bot.
    fn blame(&self, of_bot: Error, history: &[Move], observer: &dyn BotObserver) -> Result<Error> {
        let Some(library) = &self.library else { return Ok(of_bot) };
        let mut worker = self.set_up(Worker::start()?, observer)?;
        let request = Request::Exercise(history.to_vec());
        let what = match worker.ask(&request, EXERCISE_SECONDS, Timing::Cpu, observer) {
            Ok(Reply::Failed(error)) | Err(NoReply::Signalled(error)) => return Ok(error),
            Ok(_) | Err(NoReply::Cancelled) => return Ok(of_bot),
            Err(NoReply::Gone(exit)) => exit,
            Err(NoReply::Late) => "did not return from a call".to_owned(),
        };
        let error = Error::rules(format!("with no bot, the rules {what}")).at(library.display());
        Ok(error.and(format_args!("`noughts check {}` examines them.", library.display())))
    }
}

struct WorkerBot {
    /// Gone after any failure.
    worker: Option<Worker>,
    rules: Arc<WorkerRules>,
    order: Arc<BotOrder>,
    /// As the worker knows it.
    history: Vec<Move>,
}

impl WorkerBot {
    fn ask(
        &mut self,
        request: &Request<&BotOrder>,
        seconds: f64,
        observer: &dyn BotObserver,
    ) -> Result<Reply> {
        let mut worker = self.worker.take().ok_or_else(|| Error::bot("it has already failed"))?;
        let of_bot = match (worker.ask(request, seconds, self.order.timing, observer), request) {
            (Ok(Reply::Failed(error)) | Err(NoReply::Signalled(error)), _) => return Err(error),
            (Ok(reply), _) => {
                self.worker = Some(worker);
                return Ok(reply);
            }
            (Err(NoReply::Cancelled), _) => return Err(Error::system("it was told to stop")),
            (Err(NoReply::Gone(exit)), _) => Error::bot(format!("its process {exit}")),
            (Err(NoReply::Late), Request::Choose { .. }) => Budget::exceeded(seconds),
            (Err(NoReply::Late), _) => {
                Error::bot(format!("it ran out of time: still loading after {seconds} s"))
            }
        };
        drop(worker);
        Err(self.rules.blame(of_bot, &self.history, observer)?)
    }
}

impl Bot for WorkerBot {
    fn choose(&mut self, position: &Position, observer: &dyn BotObserver) -> Result<Answer> {
        let _span = tracing::info_span!("search", number = position.history().len() + 1).entered();
        let keep = position.moves_in_common(&self.history);
        let moves = position.history()[keep..].to_vec();
        self.history.splice(keep.., moves.iter().copied());
        match self.ask(&Request::Choose { keep, moves }, self.order.budget.seconds, observer)? {
            Reply::Chosen(answer) => Ok(answer),
            _ => Err(Error::bot("its process sent no move")),
        }
    }
}

impl Drop for WorkerBot {
    fn drop(&mut self) {
        if let Some(worker) = self.worker.take() {
            self.rules.workers.put_back(worker);
        }
    }
}
