//! One game between bots, played by the referee with no bus.

use std::sync::Arc;

use foldhash::HashMap;
use noughts_core::record::GameRecord;
use noughts_core::{
    Bot, BotFactory, BotObserver, Error, ErrorKind, Referee, Result, Seating, Variant,
};
use noughts_sdk::{Move, Position, Rng};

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
    variant: &'a Variant,
    entrants: &'a [Arc<dyn BotFactory>],
    start: Position,
    referee: Referee,
    names: HashMap<Move, String>,
    spare_names: Vec<String>,
    /// By seat, each with its entrant's place.
    bots: Vec<(usize, Box<dyn Bot>)>,
    last_bots: Vec<(usize, Box<dyn Bot>)>,
}

impl<'a> Board<'a> {
    pub(super) fn new(variant: &'a Variant, entrants: &'a [Arc<dyn BotFactory>]) -> Result<Self> {
        let referee = Referee::new(variant, &[])?;
        let (names, spare_names, bots, last_bots) = Default::default();
        let start = referee.position().clone();
        Ok(Self { variant, entrants, start, referee, names, spare_names, bots, last_bots })
    }

    /// Sets up the position after `length` random moves that do not end the game.
    pub(super) fn open(&mut self, length: usize, mut rng: Rng) -> Result<()> {
        let mut effort = 0;
        while effort < OPENING_EFFORT {
            self.referee.restart(&self.start);
            let ended = self.referee.run(|_, position| {
                let moves = (position.history().len() < length).then(|| position.moves());
                Ok(moves.transpose()?.map(|moves| moves[rng.below(moves.len())].into()))
            })?;
            if ended.is_none() || length == 0 {
                return Ok(());
            }
            effort += self.referee.position().history().len() + 1;
        }
        Err(Error::bad_input(format!(
            "`--openings {length}` is too many: random games of {} are over by then",
            self.variant.recipe.name
        )))
    }

    /// Plays on from the opening, with the entrant of each place in turn. The record comes with
    /// its players, and gets its moves, times and result. After an error the game has none.
    pub(super) fn play(
        &mut self,
        places: impl Iterator<Item = usize>,
        seed: u64,
        record: &mut GameRecord,
        observer: &dyn BotObserver,
    ) -> Result<()> {
        (record.opening, record.seed) = (self.referee.position().history().len(), Some(seed));
        let (names, thinking) =
            (&record.players, &mut record.arena.get_or_insert_default().thinking);
        thinking.clear();
        thinking.resize(names.len(), (0, 0));
        self.seat(places, Seating { seat: 0, names, seed, observer })?;
        let bots = &mut self.bots;
        let ended = self.referee.run(|seat, position| {
            if observer.cancelled() {
                return Ok(None);
            }
            let answer = bots[seat].1.choose(position, observer);
            let answer = answer.map_err(|error| in_a_tournament(error, &names[seat]))?;
            thinking[seat].0 += 1;
            thinking[seat].1 += answer.time.as_nanos() as u64;
            Ok(Some(answer))
        });
        let conclusion =
            ended.and_then(|ended| ended.ok_or_else(|| Error::system("it was stopped")));
        let conclusion = conclusion.inspect_err(|_| bots.clear())?;
        bots.iter_mut().for_each(|(_, bot)| bot.end(self.referee.position(), &conclusion));
        if conclusion.is_forfeit() {
            bots.clear();
        }
        record.conclude(&conclusion);
        self.name_moves(&mut record.moves)
    }

    /// Every bot of the last game is restarted or dropped before any begins, so that its worker is free.
    fn seat(&mut self, places: impl Iterator<Item = usize>, seating: Seating) -> Result<()> {
        self.last_bots.clear();
        self.last_bots.extend(
            self.bots
                .drain(..)
                .filter_map(|(place, mut bot)| bot.restart(seating.seed).then_some((place, bot))),
        );
        for (seat, place) in places.enumerate() {
            let bot = match self.last_bots.iter().position(|&(kept, _)| kept == place) {
                Some(index) => Ok(self.last_bots.swap_remove(index).1),
                None => self.entrants[place].begin(&Seating { seat, ..seating }),
            };
            match bot.map_err(|error| in_a_tournament(error, &seating.names[seat])) {
                Ok(bot) => self.bots.push((place, bot)),
                Err(error) => return self.referee.blame(seat, error),
            }
        }
        Ok(())
    }

    fn name_moves(&mut self, names: &mut Vec<String>) -> Result<()> {
        self.spare_names.append(names);
        for &mv in self.referee.position().history() {
            let mut name = self.spare_names.pop().unwrap_or_default();
            if let Some(known) = self.names.get(&mv) {
                name.clone_from(known);
            } else {
                name = self.variant.notation.move_name(&self.start, mv)?;
                if self.names.len() < MAX_CACHED_NAMES {
                    self.names.insert(mv, name.clone());
                }
            }
            names.push(name);
        }
        Ok(())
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
