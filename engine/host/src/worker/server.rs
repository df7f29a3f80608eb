//! The worker's side.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use noughts_core::{Answer, Bot, BotObserver, Error, Result, Throttle, Timed, Variant};
use noughts_lua::{BotEnv, Helpers, SharedMemory};
use noughts_sdk::{Position, Report, Rng, Seat, Seats};

use super::protocol::{ARGUMENT, BotOrder, Code, Reply, Request, Update, VARIABLE};
use crate::player::{ScriptBot, SupervisedBot};
use crate::{Catalogue, Stock, Timer, Timing};

/// Longer than a rules script may hang, since Lua's own report has the line.
const HANG_SECONDS: f64 = 8.0;
/// The CPU time for each half of [`Request::Exercise`].
const EXERCISE_SECONDS: f64 = 0.2;

/// Escaped as JSON, this much still fits in a line.
const CHANGES_PER_REPLY: usize = 256 << 10;

static PARENT: OnceLock<Mutex<File>> = OnceLock::new();

/// Work of the program's own, from text to text, for [`Catalogue::run_task`].
pub type Task = fn(&str) -> String;

/// Whether this process was started as a worker, and is not serving yet.
pub fn is_worker() -> bool {
    PARENT.get().is_none()
        && std::env::var_os(VARIABLE).is_some()
        && std::env::args_os().nth(1).is_some_and(|word| word == ARGUMENT)
}

/// Answers requests on standard input and output, until the main process closes them.
pub fn serve(stock: &Stock, task: Task) {
    let Ok((requests, replies)) = noughts_platform::pipes::claim_standard_streams() else { return };
    PARENT.get_or_init(|| Mutex::new(replies));
    noughts_lua::on_stalled_rules(|message| {
        send(&Reply::Failed(Error::rules(message)));
        // The main process ends a worker that has failed.
        loop {
            std::thread::park();
        }
    });
    let mut session = None;
    for line in BufReader::new(requests).lines().map_while(std::result::Result::ok) {
        let request = serde_json::from_str(&line).map_err(|error| Error::system(error.to_string()));
        let reply = request.and_then(|request| answer(stock, task, &mut session, request));
        send(&reply.unwrap_or_else(Reply::Failed));
    }
}

/// In a [`Task`]: it is ended if `work` goes too long without calling the function that it is given.
pub fn with_hang_check<T>(work: impl FnOnce(&dyn Fn()) -> T) -> T {
    let (throttle, extend) = (Throttle::default(), || send(&Reply::Deadline(Some(HANG_SECONDS))));
    extend();
    let result = work(&|| throttle.is_due().then(extend).unwrap_or_default());
    send(&Reply::Deadline(None));
    result
}

/// In a [`Task`]: passes reports and output on to the observer of [`Catalogue::run_task`].
#[derive(Default)]
pub struct TaskObserver(Throttle);

impl BotObserver for TaskObserver {
    fn report(&self, report: Report) {
        if self.0.is_due() {
            send(&Reply::Progress(Answer::new(0, report, Default::default())));
            // This renews the allowance of output.
            send(&Reply::Deadline(None));
        }
    }

    fn print(&self, text: &str) {
        send(&Reply::Print(text.to_owned()));
    }
}

fn send(reply: &Reply) {
    if let (Some(parent), Ok(line)) = (PARENT.get(), serde_json::to_string(reply)) {
        let mut parent = parent.lock().unwrap_or_else(PoisonError::into_inner);
        // If the main process has gone, this one is about to be ended.
        let _ = parent.write_all((line + "\n").as_bytes());
    }
}

fn answer(
    stock: &Stock,
    task: Task,
    session: &mut Option<Session>,
    request: Request<BotOrder>,
) -> Result<Reply> {
    match (request, session) {
        (Request::Task(input), _) => return Ok(Reply::Done(task(&input))),
        (Request::Load(path), _) => drop(Catalogue::of_stock(stock.clone()).load_library(&path)?),
        (Request::Variant { recipe, library }, session) => {
            noughts_lua::start_watchdog().map_err(|cause| Error::no_thread(&cause))?;
            let catalogue = Catalogue::new(stock.clone(), None, library.as_slice())?;
            let (variant, helpers) = (catalogue.rebuild(&recipe)?, catalogue.lua_helpers());
            let position = Position::start(&variant.game)?;
            let (bot, memories, learning) = Default::default();
            *session =
                Some(Session { catalogue, helpers, variant, position, bot, memories, learning });
        }
        (Request::Memory { snapshot, alone }, Some(session)) => {
            (session.bot, session.learning) = (None, None);
            session.memories.retain(|_, _| !alone);
            session.memories.insert(snapshot.digest.clone(), snapshot.open()?);
        }
        (Request::Begin { bot, seed, seat, memory, learning, changes }, Some(session)) => {
            let memory = memory.and_then(|digest| session.memories.get(&digest).cloned());
            let memory = memory.unwrap_or_default();
            memory.lock().roll_back();
            session.learning = learning.then(|| memory.clone());
            session.exchange(&changes, |session| session.begin(bot, seed, seat, memory))?
        }
        (Request::Choose(update, time), Some(session)) => {
            let answer = session
                .call(update, |bot, position, parent| bot.choose(position, &Timed(parent, time)));
            return answer.map(Reply::Chosen);
        }
        (Request::Finish(update, winners), Some(session)) => {
            session.call(update, |bot, end, parent| bot.finish(end, Seats(winners), parent))?
        }
        (Request::Exercise(moves), Some(session)) => exercise(session.variant.committed(&moves)?)?,
        (_, None) => return Err(Error::system("the worker was given no variant")),
    }
    Ok(Reply::Done(String::new()))
}

struct Session {
    catalogue: Catalogue,
    helpers: Helpers,
    variant: Variant,
    position: Position,
    bot: Option<Box<dyn Bot>>,
    /// By digest.
    memories: BTreeMap<String, SharedMemory>,
    /// The one that the bot learns into.
    learning: Option<SharedMemory>,
}

impl Session {
    fn begin(
        &mut self,
        order: BotOrder,
        seed: u64,
        seat: Seat,
        memory: SharedMemory,
    ) -> Result<()> {
        self.bot = None;
        let (BotOrder { code, options, budget, timing, helpers }, variant) = (order, &self.variant);
        self.bot = Some(match code {
            Code::Library(path) => {
                // It has loaded in the main process, so its file has changed since.
                let plugin = self.catalogue.load_library(&path);
                let plugin = plugin.map_err(|error| Error::system(error.message))?;
                Box::new(SupervisedBot::held(&plugin, &options, variant, budget, seed, timing)?)
            }
            Code::Script(script) => {
                let env = BotEnv {
                    notation: variant.notation.clone(),
                    wraps: variant.recipe.has_wrap_option(),
                    time_left: Arc::default(),
                    seed,
                    helpers: helpers.then(|| self.helpers.clone()),
                    print: Arc::new(|text: &str| send(&Reply::Print(text.to_owned()))),
                    seat,
                    memory,
                    learning: self.learning.is_some(),
                    stall_message: None,
                };
                Box::new(ScriptBot::load(&script, env, &options, variant, budget, timing)?)
            }
        });
        Ok(())
    }

    fn call<T>(
        &mut self,
        Update { keep, moves, changes }: Update,
        call: impl FnOnce(&mut dyn Bot, &Position, &Parent) -> Result<T>,
    ) -> Result<T> {
        let position = &mut self.position;
        if keep < position.history().len() {
            *position = self.variant.committed(&position.history()[..keep])?;
        }
        moves.into_iter().try_for_each(|mv| position.play(mv).map(|()| position.commit()))?;
        self.exchange(&changes, |Self { bot, position, .. }| {
            let bot = bot.as_mut().ok_or_else(|| Error::system("the worker was given no bot"))?;
            call(bot.as_mut(), position, &Parent(Throttle::default()))
        })
    }

    /// For a bot that is learning: takes others' changes before `run`, and sends its own after.
    fn exchange<T>(
        &mut self,
        changes: &str,
        run: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let Some(memory) = self.learning.clone() else { return run(self) };
        memory.lock().apply(changes);
        let known = memory.lock().change_count();
        let result = run(self)?;
        // The text is ASCII, so it can be cut anywhere.
        for part in memory.lock().changes(known).as_bytes().chunks(CHANGES_PER_REPLY) {
            send(&Reply::Changes(String::from_utf8_lossy(part).into_owned()));
        }
        Ok(result)
    }
}

/// Every short line of play, and then long random ones.
fn exercise(mut position: Position) -> noughts_sdk::Result<()> {
    fn visit(position: &mut Position, depth: usize, timer: &Timer) -> noughts_sdk::Result<()> {
        position.view()?;
        for mv in position.moves()?.into_iter().take_while(|_| depth > 0 && timer.left() > 0.0) {
            position.describe(mv)?;
            position.play(mv)?;
            visit(position, depth - 1, timer)?;
            position.undo();
        }
        Ok(())
    }
    let timer = || Timer::of_this_process(EXERCISE_SECONDS, Timing::Cpu);
    position.game().lines()?;
    let (short, mut rng) = (timer(), Rng(0));
    (1..=9).try_for_each(|depth| visit(&mut position, depth, &short))?;
    let long = timer();
    while long.left() > 0.0 {
        position.playout(&mut rng, || long.left() > 0.0)?;
        let mut line = position.clone();
        while let moves @ [_, ..] = &line.moves()?[..]
            && long.left() > 0.0
        {
            line.play(moves[rng.below(moves.len())])?;
            line.commit();
        }
    }
    Ok(())
}

struct Parent(Throttle);

impl BotObserver for Parent {
    fn report(&self, report: Report) {
        if self.0.is_due() {
            send(&Reply::Progress(Answer::new(0, report, Default::default())));
        }
    }

    fn print(&self, text: &str) {
        send(&Reply::Print(text.to_owned()));
    }
}
