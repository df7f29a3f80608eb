//! The worker's side.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use noughts_core::{Answer, Bot, BotObserver, Error, Result, Throttle, Variant};
use noughts_lua::{BotEnv, Helpers};
use noughts_sdk::{Move, Position, Report, Rng};

use super::protocol::{ARGUMENT, BotOrder, Code, Reply, Request, VARIABLE};
use crate::player::SupervisedBot;
use crate::{Catalogue, Stock, Timer, Timing};

/// Longer than a rules script may hang, since Lua's own report has the line.
const HANG_SECONDS: f64 = 8.0;
/// The CPU time for each half of [`Request::Exercise`].
const EXERCISE_SECONDS: f64 = 0.2;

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
            *session = Some(Session { catalogue, helpers, variant, position, bot: None });
        }
        (Request::Begin { bot, seed }, Some(session)) => session.begin(bot, seed)?,
        (Request::Choose { keep, moves }, Some(session)) => return session.choose(keep, moves),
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
    bot: Option<SupervisedBot>,
}

impl Session {
    fn begin(&mut self, order: BotOrder, seed: u64) -> Result<()> {
        self.bot = None;
        let plugin = match &order.code {
            // It has loaded in the main process, so its file has changed since.
            Code::Library(path) => {
                self.catalogue.load_library(path).map_err(|error| Error::system(error.message))?
            }
            Code::Script(script) => {
                let helpers = order.helpers.then(|| self.helpers.clone());
                let print = Arc::new(|text: &str| send(&Reply::Print(text.to_owned())));
                let notation = self.variant.notation.clone();
                noughts_lua::bot(script, BotEnv { notation, seed, helpers, print })?
            }
        };
        let BotOrder { options, budget, timing, .. } = order;
        self.bot =
            Some(SupervisedBot::held(&plugin, &options, &self.variant, budget, seed, timing)?);
        Ok(())
    }

    fn choose(&mut self, keep: usize, moves: Vec<Move>) -> Result<Reply> {
        let position = &mut self.position;
        if keep < position.history().len() {
            *position = self.variant.committed(&position.history()[..keep])?;
        }
        moves.into_iter().try_for_each(|mv| position.play(mv).map(|()| position.commit()))?;
        let bot = self.bot.as_mut().ok_or_else(|| Error::system("the worker was given no bot"))?;
        bot.choose(position, &Parent(Throttle::default())).map(Reply::Chosen)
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
