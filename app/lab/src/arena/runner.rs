//! Plays the games that a tally lacks, on several threads.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use noughts_core::record::{GameRecord, Tournament};
use noughts_core::{
    BotFactory, BotObserver, Error, ErrorKind, Result, SEARCH_STACK, Variant, seeds,
};
use noughts_sdk::Rng;

use super::game::Board;
use super::schedule::Pairing;
use super::{Schedule, Tally};

/// After this many games with no result, the rest are not tried.
const MAX_FAULTS: u64 = 100;
/// Keeps the openings' random numbers apart from the games'.
const OPENING_STREAM: u64 = 0x6f70_656e_696e_6773;

pub struct Arena<'a> {
    pub variant: &'a Variant,
    pub schedule: &'a Schedule<'a>,
    /// One for each of the tournament's competitors.
    pub entrants: &'a [Arc<dyn BotFactory>],
}

/// The games that have no result because the rules failed.
pub struct Faults {
    pub count: u64,
    pub first: Error,
}

/// What the jobs share, behind one lock.
struct Desk<'a, Games, Keep> {
    tournament: &'a Tournament,
    games: Games,
    handed_out: u64,
    tally: &'a mut Tally,
    keep: Keep,
    /// A sequential test must see games in order, so one that ends early waits here for its turn.
    waiting: BTreeMap<u64, GameRecord>,
    handed_in: u64,
    faults: Option<Faults>,
}

struct Stop<'a> {
    interrupted: &'a AtomicBool,
    finished: AtomicBool,
}

impl BotObserver for Stop<'_> {
    fn cancelled(&self) -> bool {
        self.interrupted.load(Ordering::Relaxed) || self.finished.load(Ordering::Relaxed)
    }
}

impl Arena<'_> {
    /// Fails if the openings are too long for the game.
    pub fn check_openings(&self) -> Result<()> {
        self.open(&mut Board::new(self.variant, self.entrants)?, 0)
    }

    /// `keep` is given each game as it is counted. Games that are under way at an interrupt are dropped.
    pub fn play(
        &self,
        tally: &mut Tally,
        jobs: usize,
        interrupted: &AtomicBool,
        keep: impl FnMut(&mut GameRecord, &Tally) -> Result<()> + Send,
    ) -> Result<Option<Faults>> {
        let tournament = self.schedule.tournament;
        let stop = Stop { interrupted, finished: tally.is_decided(tournament).into() };
        let jobs = self.schedule.missing(tally).min(jobs as u64);
        let (games, waiting) = (self.schedule.games(), BTreeMap::new());
        let desk = Mutex::new(Desk {
            tournament,
            games,
            handed_out: 0,
            tally,
            keep,
            waiting,
            handed_in: 0,
            faults: None,
        });
        let give_up = |_: &Error| stop.finished.store(true, Ordering::Relaxed);
        std::thread::scope(|scope| {
            let start = |_| {
                let job = std::thread::Builder::new().name("arena".into()).stack_size(SEARCH_STACK);
                job.spawn_scoped(scope, || self.work(&desk, &stop).inspect_err(give_up))
                    .map_err(|error| Error::no_thread(&error).and("Or use fewer `--jobs`."))
                    .inspect_err(give_up)
            };
            let started = (0..jobs).map(start).collect::<Result<Vec<_>>>()?;
            started.into_iter().try_for_each(|job| {
                job.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            })
        })?;
        Ok(desk.into_inner().unwrap_or_else(PoisonError::into_inner).faults)
    }

    fn work<'a, Games, Keep>(&self, desk: &Mutex<Desk<Games, Keep>>, stop: &Stop) -> Result<()>
    where
        Games: Iterator<Item = (&'a Pairing, u64)>,
        Keep: FnMut(&mut GameRecord, &Tally) -> Result<()>,
    {
        let mut board = Board::new(self.variant, self.entrants)?;
        let (mut game, mut finished) = (GameRecord::default(), None::<(u64, Result<()>)>);
        loop {
            let mut desk = desk.lock().unwrap_or_else(PoisonError::into_inner);
            // A bot that was told to stop moved in haste, or not at all.
            if stop.cancelled() {
                return Ok(());
            }
            if let Some((ticket, played)) = finished.take()
                && !desk.hand_in(ticket, played.map(|()| &mut game))?
            {
                stop.finished.store(true, Ordering::Relaxed);
                return Ok(());
            }
            let Some((ticket, pairing, number)) = desk.hand_out() else { return Ok(()) };
            drop(desk);
            finished = Some((ticket, self.play_one(&mut board, pairing, number, &mut game, stop)));
        }
    }

    fn open(&self, board: &mut Board, number: u64) -> Result<()> {
        let Schedule { tournament, rotation, .. } = self.schedule;
        board.open(
            tournament.settings.openings,
            Rng::derived(tournament.seed ^ OPENING_STREAM, number / rotation.games),
        )
    }

    fn play_one(
        &self,
        board: &mut Board,
        pairing: &Pairing,
        number: u64,
        game: &mut GameRecord,
        stop: &Stop,
    ) -> Result<()> {
        let Schedule { tournament, rotation, .. } = self.schedule;
        let seats = tournament.settings.seats;
        let places = (0..seats).map(|seat| pairing.sides[rotation.side_at(number, seat)]);
        game.players.resize(seats, String::new());
        let competitors = places.clone().filter_map(|place| tournament.competitors().nth(place));
        game.players.iter_mut().zip(competitors).for_each(|(name, one)| name.clone_from(&one.name));
        let place = game.arena.get_or_insert_default();
        place.id.clone_from(&tournament.id);
        place.pairing.clone_from(&pairing.keys);
        place.number = number;
        self.open(board, number)?;
        board.play(places, seeds::for_game(tournament.seed, number), game, stop)
    }
}

impl<'a, Games, Keep> Desk<'_, Games, Keep>
where
    Games: Iterator<Item = (&'a Pairing, u64)>,
    Keep: FnMut(&mut GameRecord, &Tally) -> Result<()>,
{
    fn hand_out(&mut self) -> Option<(u64, &'a Pairing, u64)> {
        let (pairing, number) = self
            .games
            .find(|(pairing, number)| !self.tally.has(self.tournament, &pairing.keys, *number))?;
        self.handed_out += 1;
        Some((self.handed_out - 1, pairing, number))
    }

    /// Says whether the tournament goes on.
    fn hand_in(&mut self, ticket: u64, game: Result<&mut GameRecord>) -> Result<bool> {
        let in_order = self.tournament.sprt.is_some();
        match game {
            Err(error) if error.kind != ErrorKind::Rules => return Err(error),
            Err(error) => {
                let faults = self.faults.get_or_insert(Faults { count: 0, first: error });
                faults.count += 1;
                return Ok(faults.count < MAX_FAULTS && !in_order);
            }
            Ok(game) if in_order => drop(self.waiting.insert(ticket, game.clone())),
            Ok(game) => self.count(game)?,
        }
        while let Some(mut game) = self.waiting.remove(&self.handed_in) {
            self.handed_in += 1;
            self.count(&mut game)?;
            if self.tally.is_decided(self.tournament) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn count(&mut self, game: &mut GameRecord) -> Result<()> {
        self.tally.add(game);
        (self.keep)(game, self.tally)
    }
}
