//! Plays the games that a tally lacks, on several threads.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use noughts_core::record::GameRecord;
use noughts_core::{BotFactory, BotObserver, Error, ErrorKind, Result, SEARCH_STACK, Variant};
use noughts_sdk::Move;

use super::game::Board;
use super::tally::{GameId, Moves};
use super::{Schedule, Tally};

/// After this many games with no result, the rest are not tried.
const MAX_FAULTS: u64 = 100;

pub struct Arena<'a> {
    pub variant: &'a Variant,
    pub schedule: &'a Schedule<'a>,
    /// One for each of the tournament's competitors.
    pub entrants: &'a [Arc<dyn BotFactory>],
    /// Openings that leave the game unfinished. Each round has the next.
    pub book: &'a [Vec<Move>],
}

/// What is called as each game is counted.
pub struct Callbacks<'a> {
    /// Without it, the moves are not written out.
    pub record: Option<Recorder<'a>>,
    pub progress: Option<&'a (dyn Fn(&Tally) + Sync)>,
}

pub type Recorder<'a> = &'a mut (dyn FnMut(&mut GameRecord) -> Result<()> + Send);

/// The games that have no result because the rules failed.
pub struct Faults {
    pub count: u64,
    pub first: Error,
}

/// What the jobs share, behind one lock.
struct Shared<'a, 'b> {
    tally: &'a mut Tally,
    callbacks: Callbacks<'b>,
    /// Each game's two sides and its number.
    games: Box<dyn Iterator<Item = ([usize; 2], u64)> + Send + 'a>,
    started: u64,
    /// A sequential test must see games in order, so one that ends early waits here for its turn.
    waiting: BTreeMap<u64, (GameId, GameRecord, Moves)>,
    counted: u64,
    faults: Option<Faults>,
}

struct Stop<'a> {
    interrupted: &'a AtomicBool,
    finished: AtomicBool,
}

impl BotObserver for Stop<'_> {
    #[inline]
    fn cancelled(&self) -> bool {
        self.interrupted.load(Ordering::Relaxed) || self.finished.load(Ordering::Relaxed)
    }
}

impl Arena<'_> {
    /// Fails if the openings are too long for the game.
    pub fn check_openings(&self) -> Result<()> {
        Board::new(self, false)?.open(0)
    }

    /// Games that are under way at an interrupt are dropped.
    pub fn play(
        &self,
        tally: &mut Tally,
        jobs: usize,
        interrupted: &AtomicBool,
        callbacks: Callbacks,
    ) -> Result<Option<Faults>> {
        let (tournament, is_recorded) = (self.schedule.tournament, callbacks.record.is_some());
        let stop = Stop { interrupted, finished: tally.is_decided(tournament).into() };
        let jobs = self.schedule.missing(tally).min(jobs as u64);
        let seats = tournament.settings.seats;
        let players: Vec<_> = tournament.competitors().map(|bot| tally.enter(&bot.key)).collect();
        let first_index = tally.enter_tournament(&tournament.id, seats);
        let (games, waiting) = (Box::new(self.schedule.games()), BTreeMap::new());
        let shared = Mutex::new(Shared {
            tally,
            callbacks,
            games,
            started: 0,
            waiting,
            counted: 0,
            faults: None,
        });
        let work = || {
            let (mut board, mut last) = (Board::new(self, is_recorded)?, None);
            loop {
                let mut shared = shared.lock().unwrap_or_else(PoisonError::into_inner);
                // A bot that was told to stop may have moved too early, or not at all.
                if stop.cancelled() {
                    return Ok(());
                }
                if let Some((order, id, played)) = last.take()
                    && !shared.finish(self.schedule, order, id, &mut board.record, played)?
                {
                    stop.finished.store(true, Ordering::Relaxed);
                    return Ok(());
                }
                let Shared { games, tally, started, .. } = &mut *shared;
                let next = games.find_map(|(sides, number)| {
                    let id =
                        GameId::new(sides.map(|side| players[side]), seats, first_index + number);
                    (!tally.has(id)).then_some((id, sides, number))
                });
                let Some((id, sides, number)) = next else { return Ok(()) };
                let order = std::mem::replace(started, *started + 1);
                drop(shared);
                last = Some((order, id, board.play(sides, number, &stop)));
            }
        };
        let give_up = |_: &Error| stop.finished.store(true, Ordering::Relaxed);
        std::thread::scope(|scope| {
            let start = |_| {
                let job = std::thread::Builder::new().name("arena".into()).stack_size(SEARCH_STACK);
                job.spawn_scoped(scope, || work().inspect_err(give_up))
                    .map_err(|error| Error::no_thread(&error).and("Or use fewer `--jobs`."))
                    .inspect_err(give_up)
            };
            let started = (0..jobs).map(start).collect::<Result<Vec<_>>>()?;
            started.into_iter().try_for_each(|job| {
                job.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            })
        })?;
        Ok(shared.into_inner().unwrap_or_else(PoisonError::into_inner).faults)
    }
}

impl Shared<'_, '_> {
    /// Takes a game that has been played, and says whether the tournament goes on.
    fn finish(
        &mut self,
        Schedule { tournament, .. }: &Schedule,
        order: u64,
        id: GameId,
        game: &mut GameRecord,
        played: Result<Moves>,
    ) -> Result<bool> {
        let in_order = tournament.sprt.is_some();
        match played {
            Err(error) if error.kind != ErrorKind::Rules => return Err(error),
            Err(error) => {
                let faults = self.faults.get_or_insert(Faults { count: 0, first: error });
                faults.count += 1;
                return Ok(faults.count < MAX_FAULTS && !in_order);
            }
            Ok(moves) if in_order => drop(self.waiting.insert(order, (id, game.clone(), moves))),
            Ok(moves) => return self.count(id, game, moves).map(|()| true),
        }
        while let Some((id, mut game, moves)) = self.waiting.remove(&self.counted) {
            self.counted += 1;
            self.count(id, &mut game, moves)?;
            if self.tally.is_decided(tournament) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn count(&mut self, id: GameId, game: &mut GameRecord, moves: Moves) -> Result<()> {
        self.tally.add_scheduled(id, game, moves);
        self.callbacks.progress.inspect(|progress| progress(self.tally));
        self.callbacks.record.as_mut().map_or(Ok(()), |record| record(game))
    }
}
