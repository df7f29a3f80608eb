//! One game between bots, played straight through with no bus.

use std::sync::Arc;

use foldhash::HashMap;
use noughts_core::record::GameRecord;
use noughts_core::{
    Bot, BotFactory, BotObserver, Conclusion, Error, ErrorKind, Result, Seating, Variant,
    check_legal,
};
use noughts_sdk::{Move, Position, Rng, Seat};

/// How many random moves may be spent on finding an opening that leaves the game unfinished.
const OPENING_EFFORT: usize = 100_000;
const MAX_CACHED_NAMES: usize = 1 << 16;

/// An factory that could not be set up. It forfeits every game, for this reason.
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
    position: Position,
    moves: Vec<Move>,
    names: HashMap<Move, String>,
    spare_names: Vec<String>,
    /// By seat, each with its factory's place.
    bots: Vec<(usize, Box<dyn Bot>)>,
    last_bots: Vec<(usize, Box<dyn Bot>)>,
}

impl<'a> Board<'a> {
    pub(super) fn new(variant: &'a Variant, entrants: &'a [Arc<dyn BotFactory>]) -> Result<Self> {
        let start = Position::start(&variant.game)?;
        let (moves, names, spare_names, bots, last_bots) = Default::default();
        let position = start.clone();
        Ok(Self { variant, entrants, start, position, moves, names, spare_names, bots, last_bots })
    }

    /// Sets up the position after `length` random moves that do not end the game.
    pub(super) fn open(&mut self, length: usize, mut rng: Rng) -> Result<()> {
        let (position, mut effort) = (&mut self.position, 0);
        while effort < OPENING_EFFORT {
            position.clone_from(&self.start);
            while position.history().len() < length && position.turn().is_some() {
                self.moves.clear();
                position.append_moves(&mut self.moves)?;
                position.play(self.moves[rng.below(self.moves.len())])?;
                position.commit();
            }
            if position.turn().is_some() || length == 0 {
                return Ok(());
            }
            effort += position.history().len() + 1;
        }
        Err(Error::bad_input(format!(
            "`--openings {length}` is too many: random games of {} are over by then",
            self.variant.recipe.name
        )))
    }

    /// Plays on from the opening, with the factory of each place in turn. The record comes with
    /// its players, and gets its moves, times and result. An error is a fault of the rules.
    pub(super) fn play(
        &mut self,
        places: impl Iterator<Item = usize>,
        seed: u64,
        record: &mut GameRecord,
        observer: &dyn BotObserver,
    ) -> Result<()> {
        (record.opening, record.seed) = (self.position.history().len(), Some(seed));
        let (seats, thinking) =
            (record.players.len(), &mut record.arena.get_or_insert_default().thinking);
        thinking.clear();
        thinking.resize(seats, (0, 0));
        let seating = Seating { seat: 0, names: &record.players, seed, observer };
        let ending = self.seat(places, seating).and_then(|()| self.contest(thinking, observer));
        let conclusion = match ending {
            Ok(conclusion) => conclusion,
            Err((seat, Error { kind: ErrorKind::Bot, message: detail, .. })) => {
                Conclusion::forfeit(seats, seat, detail)
            }
            Err((seat, Error { kind: ErrorKind::BadInput, message: why, .. })) => {
                Conclusion::forfeit(seats, seat, format!("it cannot play: {why}"))
            }
            Err((_, error)) => {
                self.bots.clear();
                return Err(error);
            }
        };
        self.bots.iter_mut().for_each(|(_, bot)| bot.end(&self.position, &conclusion));
        if conclusion.loser().is_some() {
            self.bots.clear();
        }
        record.conclude(&conclusion);
        self.name_moves(&mut record.moves)
    }

    /// Every bot of the last game is restarted or dropped before any begins, so that its worker is free.
    fn seat(
        &mut self,
        places: impl Iterator<Item = usize>,
        seating: Seating,
    ) -> std::result::Result<(), (Seat, Error)> {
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
            self.bots.push((place, bot.map_err(|failure| (seat, failure))?));
        }
        Ok(())
    }

    /// `thinking` is each seat's moves and nanoseconds.
    fn contest(
        &mut self,
        thinking: &mut [(u64, u64)],
        observer: &dyn BotObserver,
    ) -> std::result::Result<Conclusion, (Seat, Error)> {
        let position = &mut self.position;
        loop {
            if let Some(outcome) = position.outcome() {
                return Ok(outcome.into());
            }
            let seat = position.turn().unwrap_or_default();
            let blame = |failure| (seat, failure);
            if observer.cancelled() {
                return Err(blame(Error::rules("the game was stopped".to_owned())));
            }
            let answer = self.bots[seat].1.choose(position, observer).map_err(blame)?;
            thinking[seat].0 += 1;
            thinking[seat].1 += answer.time.as_nanos() as u64;
            check_legal(position, answer.mv, &self.variant.notation, &mut self.moves)
                .map_err(blame)?;
            position.play(answer.mv).map_err(|fault| blame(Error::rules(fault.to_string())))?;
            position.commit();
        }
    }

    fn name_moves(&mut self, names: &mut Vec<String>) -> Result<()> {
        self.spare_names.append(names);
        for &mv in self.position.history() {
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
