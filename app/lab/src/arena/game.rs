//! One game between bots, played by the referee with no bus.

use foldhash::HashMap;
use noughts_core::record::{ArenaGame, GameRecord};
use noughts_core::{
    Bot, BotFactory, BotObserver, Clocks, Error, ErrorKind, Referee, Result, Seating, Timed, seeds,
};
use noughts_sdk::{Move, Position, Rng};

use super::tally::{Moves, hash};
use super::{Arena, Schedule};

/// Keeps the openings' random numbers apart from the games'.
const OPENING_STREAM: u64 = 0x6f70_656e_696e_6773;
/// How many random moves may be spent on finding an opening that leaves the game unfinished.
const OPENING_EFFORT: usize = 100_000;
const MAX_CACHED_NAMES: usize = 1 << 16;

/// An entrant that could not be set up. It forfeits every game, for this reason.
pub struct BrokenBot(pub String);

impl BotFactory for BrokenBot {
    fn begin(&self, _: &Seating) -> Result<Box<dyn Bot>> {
        Err(Error::bot(&self.0))
    }
}

/// What one thread keeps from game to game. Between quick bots, allocation would be most of a game.
pub(super) struct Board<'a> {
    arena: &'a Arena<'a>,
    /// Of the last game. It has the moves and the pairing only if `is_recorded`.
    pub(super) record: GameRecord,
    is_recorded: bool,
    start: Position,
    referee: Referee,
    /// Each with its hash.
    names: HashMap<Move, (String, u64)>,
    spare_names: Vec<String>,
    /// By seat, each with its entrant's place.
    bots: Vec<(usize, Box<dyn Bot>)>,
    last_bots: Vec<(usize, Box<dyn Bot>)>,
}

impl<'a> Board<'a> {
    pub(super) fn new(arena: &'a Arena, is_recorded: bool) -> Result<Self> {
        let referee = Referee::new(arena.variant, &[])?;
        let (mut record, names, spare_names, bots, last_bots): (GameRecord, _, _, _, _) =
            Default::default();
        record.players.resize(arena.variant.game.seats(), String::new());
        record.arena.get_or_insert_default().id.clone_from(&arena.schedule.tournament.id);
        let start = referee.position().clone();
        Ok(Self { arena, record, is_recorded, start, referee, names, spare_names, bots, last_bots })
    }

    /// Sets up the opening of this game of a pairing: the book's, or random moves that do not end the game.
    pub(super) fn open(&mut self, number: u64) -> Result<()> {
        let Schedule { tournament, rotation, .. } = self.arena.schedule;
        let (length, book) = (tournament.settings.openings, self.arena.book);
        if let Some(index) = (number / rotation.games).checked_rem(book.len() as u64) {
            let mut moves = book[index as usize].iter();
            self.referee.restart(&self.start);
            return self.referee.run(|_, _| Ok(moves.next().map(|&mv| mv.into()))).map(drop);
        }
        if length == 0 {
            self.referee.restart(&self.start);
            return Ok(());
        }
        let mut rng = Rng::derived(tournament.seed ^ OPENING_STREAM, number / rotation.games);
        let mut effort = 0;
        while effort < OPENING_EFFORT {
            self.referee.restart(&self.start);
            let ended = self.referee.run(|_, position| {
                let moves = (position.history().len() < length).then(|| position.moves());
                Ok(moves.transpose()?.map(|moves| moves[rng.below(moves.len())].into()))
            })?;
            if ended.is_none() {
                return Ok(());
            }
            effort += self.referee.position().history().len() + 1;
        }
        Err(Error::bad_input(format!(
            "`--openings {length}` is too many: random games of {} are over by then",
            self.arena.variant.recipe.name
        )))
    }

    /// Plays this game of a pairing, and fills in the record. After an error the game has no result.
    pub(super) fn play(
        &mut self,
        sides: [usize; 2],
        number: u64,
        observer: &impl BotObserver,
    ) -> Result<Moves> {
        self.open(number)?;
        let seed = seeds::for_game(self.arena.schedule.tournament.seed, number);
        (self.record.opening, self.record.seed) =
            (self.referee.position().history().len(), Some(seed));
        self.seat(sides, number, seed, observer)?;
        let (bots, names) = (&mut self.bots, &self.record.players);
        let ArenaGame { thinking, .. } = self.record.arena.get_or_insert_default();
        thinking.clear();
        thinking.resize(names.len(), (0, 0));
        let set_up = std::iter::repeat_n((0, None), self.record.opening);
        let clock = self.arena.schedule.tournament.settings.clock;
        self.referee.set_clocks(clock.map(|clock| Clocks::after(clock, names.len(), set_up)));
        let ended = self.referee.run_timed(|seat, position, time| {
            if observer.cancelled() {
                return Ok(None);
            }
            let answer = match time {
                Some(_) => bots[seat].1.choose(position, &Timed(observer, time)),
                None => bots[seat].1.choose(position, observer),
            };
            let answer = answer.map_err(|error| in_a_tournament(error, &names[seat]))?;
            thinking[seat].0 += 1;
            thinking[seat].1 += answer.time.as_nanos() as u64;
            Ok(Some(answer))
        });
        let conclusion =
            ended.and_then(|ended| ended.ok_or_else(|| Error::system("it was stopped")));
        let conclusion = conclusion.inspect_err(|_| bots.clear())?;
        bots.iter_mut().for_each(|(_, bot)| bot.end(self.referee.position(), &conclusion));
        if conclusion.loser().is_some() {
            bots.clear();
        }
        self.record.conclude(&conclusion);
        self.referee.clocks().inspect(|clocks| self.record.set_clocks(clocks));
        self.name_moves()
    }

    /// Every bot of the last game is restarted or dropped before any begins, so that its worker is free.
    fn seat(
        &mut self,
        sides: [usize; 2],
        number: u64,
        seed: u64,
        observer: &dyn BotObserver,
    ) -> Result<()> {
        let Schedule { tournament, rotation, .. } = self.arena.schedule;
        let place_at = |seat| sides[rotation.side_at(number, seat)];
        let competitor = |place| tournament.competitors().nth(place);
        for (seat, name) in self.record.players.iter_mut().enumerate() {
            competitor(place_at(seat)).inspect(|bot| name.clone_from(&bot.name));
        }
        let game = self.record.arena.get_or_insert_default();
        game.number = number;
        for (key, side) in game.pairing.iter_mut().zip(sides).filter(|_| self.is_recorded) {
            competitor(side).inspect(|bot| key.clone_from(&bot.key));
        }
        std::mem::swap(&mut self.bots, &mut self.last_bots);
        self.bots.clear();
        self.last_bots.retain_mut(|(_, bot)| bot.restart(seed));
        let names = &self.record.players;
        for (seat, name) in names.iter().enumerate() {
            let place = place_at(seat);
            let bot = match self.last_bots.iter().position(|&(kept, _)| kept == place) {
                Some(index) => Ok(self.last_bots.swap_remove(index).1),
                None => self.arena.entrants[place].begin(&Seating { seat, names, seed, observer }),
            };
            match bot.map_err(|error| in_a_tournament(error, name)) {
                Ok(bot) => self.bots.push((place, bot)),
                Err(error) => return self.referee.blame(seat, error),
            }
        }
        Ok(())
    }

    fn name_moves(&mut self) -> Result<Moves> {
        self.spare_names.append(&mut self.record.moves);
        if self.names.len() > MAX_CACHED_NAMES {
            self.names.clear();
        }
        let mut moves = Moves::default();
        for &mv in self.referee.position().history() {
            let (name, name_hash) = match self.names.get(&mv) {
                Some(known) => known,
                None => {
                    let name = self.arena.variant.notation.move_name(&self.start, mv)?;
                    let name_hash = hash(&name);
                    self.names.entry(mv).or_insert((name, name_hash))
                }
            };
            moves = moves.and(*name_hash);
            if self.is_recorded {
                let mut copy = self.spare_names.pop().unwrap_or_default();
                copy.clone_from(name);
                self.record.moves.push(copy);
            }
        }
        Ok(moves)
    }
}

/// A script that refuses the game forfeits, so that it cannot stop a whole class's games.
fn in_a_tournament(error: Error, name: &str) -> Error {
    match error.kind {
        ErrorKind::Bot => error,
        ErrorKind::BadInput => Error::bot(format!("it cannot play: {error}")),
        _ => error.naming_bot(name),
    }
}
