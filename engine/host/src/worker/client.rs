//! The main process's side: a bot that thinks in a worker.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use noughts_core::{
    Answer, Bot, BotFactory, BotObserver, Budget, Error, ErrorKind, NoObserver, Reload, Result,
    RulesSource, Seating, Variant,
};
use noughts_lua::{Memory, SharedMemory};
use noughts_sdk::{Move, Position, Seats};

use super::pool::{Worker, Workers};
use super::protocol::{BotOrder, Code, Reply, Request, Update};
use crate::memory::{BotMemory, Snapshot};
use crate::process::NoReply;
use crate::{BotSpec, Catalogue, Conditions, Timer, Timing, files};

/// For starting a process and loading the rules, which is not the bot's doing.
const SETUP_SECONDS: f64 = 30.0;
/// For rules that are tried alone, which takes a small part of this unless they hang.
const EXERCISE_SECONDS: f64 = 3.0;
/// For copying a learner's changes. The worker still stops a script that is late.
const LEARNING_SECONDS: f64 = 10.0;
/// A bot that has spent all its loading time this often, and never loaded, is not tried again.
const SLOW_LOADS: usize = 2;

pub(crate) struct WorkerFactory {
    rules: Arc<WorkerRules>,
    order: Mutex<Arc<BotOrder>>,
    memory: BotMemory,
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
        memory: BotMemory,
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
            memory,
            watched: watched.map(|path| (path.to_owned(), Mutex::new(stamps(path)))),
            slow_loads: Mutex::new((!conditions.reloads).then(Vec::new)),
        };
        // Only running a script shows which options it has, and a wrong one should stop the command at once.
        if !bot.options.is_empty()
            && let Err(refusal @ Error { kind: ErrorKind::BadInput, .. }) =
                factory.begin_game(&TRIAL, true)
        {
            return Err(refusal.naming_bot(&bot.name));
        }
        Ok(factory)
    }

    /// Nothing is learnt in a trial.
    fn load(&self, order: Arc<BotOrder>, seating: &Seating, is_trial: bool) -> Result<WorkerBot> {
        let library =
            if let Code::Library(path) = &order.code { Some(path.as_path()) } else { None };
        let (snapshot, learning) = match &self.memory {
            BotMemory::Empty => (None, None),
            BotMemory::Fixed(snapshot) => (Some(snapshot.clone()), None),
            BotMemory::Learning(it) => (it.snapshot(), (!is_trial).then(|| it.memory.clone())),
        };
        let memory = snapshot.as_ref().map(|snapshot| snapshot.digest.clone());
        let worker = self.rules.workers.take(library, memory.as_deref())?;
        let mut worker = self.rules.set_up(worker, seating.observer)?;
        if let Some(snapshot) = snapshot {
            send_memory(&mut worker, snapshot, learning.is_some(), seating.observer)?;
        }
        let mut bot = WorkerBot {
            worker: Some(worker),
            rules: Arc::clone(&self.rules),
            order: Arc::clone(&order),
            history: Vec::new(),
            learning,
            known_changes: 0,
        };
        let (&Seating { seed, seat, .. }, changes) = (seating, bot.unknown_changes());
        let learning = bot.learning.is_some();
        let request = Request::Begin { bot: &*order, seed, seat, memory, learning, changes };
        bot.ask(&request, Budget::LOADING.as_secs_f64(), seating.observer).map(|_| bot)
    }

    fn begin_game(&self, seating: &Seating, is_trial: bool) -> Result<Box<dyn Bot>> {
        if let Some(error) = lock(&self.slow_loads).iter().flatten().nth(SLOW_LOADS - 1) {
            return Err(error.clone());
        }
        let (order, timer) = (Arc::clone(&lock(&self.order)), Timer::wall(f64::INFINITY));
        let loaded = self.load(order, seating, is_trial);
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
}

impl BotFactory for WorkerFactory {
    fn begin(&self, seating: &Seating) -> Result<Box<dyn Bot>> {
        self.begin_game(seating, false)
    }

    fn memory_digest(&self) -> Option<&str> {
        self.memory.digest()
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
            self.load(Arc::new(order), &TRIAL, true)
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

/// Sends `what`. It has loaded in this process, so a failure there is the machine's.
fn prepare(
    worker: &mut Worker,
    request: &Request<&BotOrder>,
    what: &str,
    observer: &dyn BotObserver,
) -> Result<()> {
    let why = match worker.ask(request, SETUP_SECONDS, Timing::Wall, observer) {
        Ok(Reply::Done(_)) => return Ok(()),
        Ok(Reply::Failed(error)) | Err(NoReply::Signalled(error)) => error.message,
        Err(NoReply::Gone(exit)) => format!("it {exit}"),
        _ => format!("it did not answer within {SETUP_SECONDS} s"),
    };
    Err(Error::system(why).at(format_args!("a worker process could not load {what}")))
}

/// A worker keeps the memories that it has been sent, up to the size of one full file. A learner's
/// is out of date after each game.
fn send_memory(
    worker: &mut Worker,
    snapshot: Snapshot,
    learning: bool,
    observer: &dyn BotObserver,
) -> Result<()> {
    if worker.memories.contains_key(&snapshot.digest) {
        return Ok(());
    }
    let size = snapshot.entries.len();
    let alone = learning || worker.memories.values().sum::<usize>() + size > Memory::MAX_BYTES;
    worker.memories.retain(|_, _| !alone);
    worker.memories.insert(snapshot.digest.clone(), size);
    prepare(worker, &Request::Memory { snapshot, alone }, "a bot's memory", observer)
}

impl WorkerRules {
    fn set_up(&self, mut worker: Worker, observer: &dyn BotObserver) -> Result<Worker> {
        let loaded = worker.variant.replace(Arc::clone(&self.variant));
        if loaded.is_some_and(|loaded| Arc::ptr_eq(&loaded, &self.variant)) {
            return Ok(worker);
        }
        let (recipe, library) = (self.variant.recipe.clone(), self.library.clone());
        worker.memories.clear();
        prepare(&mut worker, &Request::Variant { recipe, library }, "the rules", observer)?;
        Ok(worker)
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
    /// The memory that it learns into. The worker has a copy, with this many of its changes.
    learning: Option<SharedMemory>,
    known_changes: usize,
}

impl WorkerBot {
    fn unknown_changes(&self) -> String {
        self.learning.as_ref().map(|it| it.lock().changes(self.known_changes)).unwrap_or_default()
    }

    fn update(&mut self, position: &Position) -> Update {
        let keep = position.moves_in_common(&self.history);
        let moves = position.history()[keep..].to_vec();
        self.history.splice(keep.., moves.iter().copied());
        Update { keep, moves, changes: self.unknown_changes() }
    }

    fn ask(
        &mut self,
        request: &Request<&BotOrder>,
        seconds: f64,
        observer: &dyn BotObserver,
    ) -> Result<Reply> {
        let mut worker = self.worker.take().ok_or_else(|| Error::bot("it has already failed"))?;
        let allowed = seconds + if self.learning.is_some() { LEARNING_SECONDS } else { 0.0 };
        let of_bot = match (worker.ask(request, allowed, self.order.timing, observer), request) {
            (Ok(Reply::Failed(error)) | Err(NoReply::Signalled(error)), _) => return Err(error),
            (Ok(reply), _) => {
                if let Some(mut memory) = self.learning.as_ref().map(SharedMemory::lock) {
                    memory.apply(&std::mem::take(&mut worker.changes));
                    self.known_changes = memory.change_count();
                }
                self.worker = Some(worker);
                return Ok(reply);
            }
            (Err(NoReply::Cancelled), _) => return Err(Error::system("it was told to stop")),
            (Err(NoReply::Gone(exit)), _) => Error::bot(format!("its process {exit}")),
            (Err(NoReply::Late), Request::Choose(..)) => Budget::exceeded(seconds),
            (Err(NoReply::Late), Request::Finish(..)) => {
                Error::bot(format!("it ran out of time: `finish` may take {seconds} s"))
            }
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
        let time = self.order.budget.time_left(observer);
        let seconds = time.as_ref().map_or(self.order.budget.seconds, |time| time.limit);
        let request = Request::Choose(self.update(position), time);
        match self.ask(&request, seconds, observer)? {
            Reply::Chosen(answer) => Ok(answer),
            _ => Err(Error::bot("its process sent no move")),
        }
    }

    fn finish(&mut self, end: &Position, winners: Seats, observer: &dyn BotObserver) -> Result<()> {
        let request = Request::Finish(self.update(end), winners.0);
        self.ask(&request, self.order.budget.for_finish().seconds, observer).map(drop)
    }
}

impl Drop for WorkerBot {
    fn drop(&mut self) {
        if let Some(worker) = self.worker.take() {
            self.rules.workers.put_back(worker);
        }
    }
}
