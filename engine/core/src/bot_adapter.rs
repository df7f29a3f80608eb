//! A bot as an input adapter: it thinks on its own thread, and publishes its answer.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use noughts_sdk::{Move, Position, Report, Seat};

use crate::{
    Answer, Bot, BotFactory, BotObserver, Command, Conclusion, Error, Event, Listener, Notice,
    PlayerId, Publisher, Reload, Result, Seating, Table, Turn,
};

const RELOAD_INTERVAL: Duration = Duration::from_millis(250);
/// Lets a bot hear how the last game ended, without holding up the exit for a stuck one.
const FAREWELL: Duration = Duration::from_millis(200);
/// Searches recurse as deep as a game is long.
pub const SEARCH_STACK: usize = 32 << 20;

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Player(PlayerId),
    Adviser,
}

enum Job {
    Think {
        table: Arc<Table>,
        turn: Arc<Turn>,
        cancelled: Arc<AtomicBool>,
    },
    /// The next turn gets a fresh bot.
    Forget,
    End {
        history: Vec<Move>,
        conclusion: Conclusion,
    },
    Acknowledge(Sender<()>),
}

pub struct BotAdapter {
    role: Role,
    name: String,
    factory: Arc<dyn BotFactory>,
    /// Started for the first job.
    jobs: Option<Sender<Job>>,
    cancelled: Arc<AtomicBool>,
    table: Option<Arc<Table>>,
    turn: Option<Arc<Turn>>,
    history: Vec<Move>,
    last_reload: Instant,
}

impl BotAdapter {
    /// Answers the turns of one player.
    pub fn player(id: PlayerId, name: &str, factory: Arc<dyn BotFactory>) -> Self {
        Self::new(Role::Player(id), name, factory)
    }

    /// Answers [`Notice::HintWanted`].
    pub fn adviser(factory: Arc<dyn BotFactory>) -> Self {
        Self::new(Role::Adviser, "the hint", factory)
    }

    fn new(role: Role, name: &str, factory: Arc<dyn BotFactory>) -> Self {
        let (name, cancelled, last_reload) = (name.to_owned(), Arc::default(), Instant::now());
        Self {
            role,
            name,
            factory,
            jobs: None,
            cancelled,
            table: None,
            turn: None,
            history: Vec::new(),
            last_reload,
        }
    }

    fn think(&mut self, bus: &Publisher) {
        let (Some(table), Some(turn)) = (self.table.clone(), self.turn.clone()) else { return };
        self.cancel();
        self.cancelled = Arc::default();
        if self.jobs.is_none() {
            let (jobs, queue) = channel();
            let (role, name, factory, publisher) =
                (self.role, self.name.clone(), Arc::clone(&self.factory), bus.clone());
            let work = move || {
                let mut mind =
                    Mind { role, name, factory, bus: publisher, bot: None, position: None };
                queue.into_iter().for_each(|job| mind.work(job));
            };
            if let Err(error) =
                std::thread::Builder::new().name("bot".into()).stack_size(SEARCH_STACK).spawn(work)
            {
                let failure = Error::system(format!("the system gave it no thread: {error}"));
                return deliver(self.role, &turn, Err(failure), bus);
            }
            self.jobs = Some(jobs);
        }
        self.send(Job::Think { table, turn, cancelled: Arc::clone(&self.cancelled) });
    }

    fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    fn send(&self, job: Job) {
        if let Some(jobs) = &self.jobs {
            let _ = jobs.send(job);
        }
    }

    fn reload(&mut self, bus: &Publisher) {
        self.last_reload = Instant::now();
        match self.factory.reload() {
            Reload::Unchanged => {}
            Reload::Reloaded => {
                self.send(Job::Forget);
                bus.notice(Notice::Info(format!("Reloaded {}.", self.name)));
            }
            Reload::Broken(why) => bus.notice(Notice::Failed(format!(
                "{} was not reloaded, and its old version plays on: {why}",
                self.name
            ))),
        }
    }
}

impl Listener for BotAdapter {
    fn event(&mut self, event: &Event, bus: &Publisher) {
        if matches!(event, Event::Rejected { .. }) {
            return;
        }
        self.cancel();
        self.turn = None;
        match event {
            Event::Started(table) => {
                self.table = Some(Arc::clone(table));
                self.send(Job::Forget);
            }
            Event::Undone { .. } => self.send(Job::Forget),
            Event::Turn(turn) => {
                self.history.clone_from(&turn.history);
                self.turn = Some(Arc::clone(turn));
                if self
                    .table
                    .as_ref()
                    .is_some_and(|table| self.role == Role::Player(table.players[turn.seat].id))
                {
                    self.reload(bus);
                    self.think(bus);
                }
            }
            Event::Moved { played, .. } => self.history.push(played.mv),
            Event::Ended { conclusion, .. } => self
                .send(Job::End { history: self.history.clone(), conclusion: conclusion.clone() }),
            _ => {}
        }
    }

    fn notice(&mut self, notice: &Notice, bus: &Publisher) {
        if matches!(notice, Notice::HintWanted) && self.role == Role::Adviser {
            self.send(Job::Forget);
            self.think(bus);
        }
    }

    fn tick(&mut self, now: Instant, bus: &Publisher) {
        if now - self.last_reload >= RELOAD_INTERVAL {
            self.reload(bus);
        }
    }

    fn drain(&mut self, _: &Publisher) {
        let (done, wait) = channel();
        self.send(Job::Forget);
        self.send(Job::Acknowledge(done));
        let _ = wait.recv_timeout(FAREWELL);
    }
}

/// The thinking thread's side.
struct Mind {
    role: Role,
    name: String,
    factory: Arc<dyn BotFactory>,
    bus: Publisher,
    bot: Option<Box<dyn Bot>>,
    position: Option<Position>,
}

impl Mind {
    fn work(&mut self, job: Job) {
        match job {
            Job::Think { cancelled, .. } if cancelled.load(Ordering::Relaxed) => {}
            Job::Think { table, turn, cancelled } => {
                let (bus, name) = (self.bus.clone(), self.name.clone());
                let observer = BusObserver {
                    bus,
                    name,
                    turn: &turn,
                    cancelled: &cancelled,
                    last_report: Mutex::new(Instant::now()),
                };
                let reply = self.think(&table, &turn, &observer);
                if !observer.cancelled() {
                    deliver(self.role, &turn, reply, &self.bus);
                }
            }
            Job::Forget => (self.bot, self.position) = (None, None),
            Job::End { history, conclusion } => {
                if let (Some(mut bot), Some(mut position)) = (self.bot.take(), self.position.take())
                    && catch_up(&mut position, &history).is_ok()
                {
                    bot.end(&position, &conclusion);
                }
            }
            Job::Acknowledge(done) => drop(done),
        }
    }

    /// A bot that fails is not kept.
    fn think(&mut self, table: &Table, turn: &Turn, observer: &BusObserver) -> Result<Answer> {
        let mut position =
            self.position.take().map_or_else(|| Position::start(&table.variant.game), Ok)?;
        let bot = self.bot.take();
        catch_up(&mut position, &turn.history)?;
        let mut bot = bot.map_or_else(|| self.begin(table, turn.seat, observer), Ok)?;
        let answer = bot.choose(&position, observer)?;
        (self.bot, self.position) = (Some(bot), Some(position));
        Ok(answer)
    }

    fn begin(&self, table: &Table, seat: Seat, observer: &dyn BotObserver) -> Result<Box<dyn Bot>> {
        let names: Vec<_> = table.players.iter().map(|player| player.name.clone()).collect();
        self.factory.begin(&Seating { seat, names: &names, seed: table.seed, observer })
    }
}

/// Every undo and restart drops the position, so `history` only ever extends its own.
fn catch_up(position: &mut Position, history: &[Move]) -> noughts_sdk::Result<()> {
    history
        .iter()
        .skip(position.history().len())
        .try_for_each(|&mv| position.play(mv).map(|()| position.commit()))
}

fn deliver(role: Role, turn: &Turn, reply: Result<Answer>, bus: &Publisher) {
    match (role, reply) {
        (Role::Player(_), reply) => bus.command(Command::Answer { turn: turn.id, reply }),
        (Role::Adviser, Ok(Answer { mv, report, .. })) => {
            bus.notice(Notice::Hint { turn: turn.id, mv, report })
        }
        (Role::Adviser, Err(failure)) => {
            bus.notice(Notice::Failed(failure.naming_bot("the hint's bot").message))
        }
    }
}

struct BusObserver<'a> {
    bus: Publisher,
    name: String,
    turn: &'a Turn,
    cancelled: &'a AtomicBool,
    last_report: Mutex<Instant>,
}

impl BotObserver for BusObserver<'_> {
    fn cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }

    /// No faster than a screen can show.
    fn report(&self, report: Report) {
        let mut last = self.last_report.lock().unwrap_or_else(PoisonError::into_inner);
        if last.elapsed() >= Duration::from_millis(50) {
            *last = Instant::now();
            self.bus.notice(Notice::Progress { turn: self.turn.id, report });
        }
    }

    fn print(&self, text: &str) {
        self.bus.notice(Notice::Output { player: self.name.clone(), text: text.to_owned() });
    }
}
