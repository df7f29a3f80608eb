//! One game between bots, played straight through with no bus.

use std::collections::HashMap;

use noughts_core::record::GameRecord;
use noughts_core::{
    Bot, Conclusion, Entrant, Error, Failure, Result, Seating, Variant, Watcher, check_legal,
};
use noughts_sdk::{Move, Position, Rng, Seat};

/// How many random moves may be spent on finding an opening that leaves the game unfinished.
const OPENING_EFFORT: usize = 100_000;
const MAX_CACHED_NAMES: usize = 1 << 16;

/// An entrant that could not be set up. It forfeits every game, for this reason.
pub struct Absent(pub String);

impl Entrant for Absent {
    fn begin(&self, _: &Seating) -> std::result::Result<Box<dyn Bot>, Failure> {
        Err(Failure::forfeit(&self.0))
    }
}

/// What one thread keeps from game to game.
pub(super) struct Board<'a> {
    variant: &'a Variant,
    start: Position,
    moves: Vec<Move>,
    names: HashMap<Move, String>,
}

pub(super) struct Fixture<'a> {
    /// By seat, as are the names.
    pub(super) entrants: Vec<&'a dyn Entrant>,
    pub(super) names: Vec<String>,
    pub(super) seed: u64,
}

impl<'a> Board<'a> {
    pub(super) fn new(variant: &'a Variant) -> Result<Self> {
        Ok(Self {
            variant,
            start: Position::start(&variant.game)?,
            moves: Vec::new(),
            names: HashMap::new(),
        })
    }

    /// The position after `length` random moves that do not end the game.
    pub(super) fn open(&mut self, length: usize, mut rng: Rng) -> Result<Position> {
        let mut effort = 0;
        while effort < OPENING_EFFORT {
            let mut position = self.start.clone();
            while position.history().len() < length && position.turn().is_some() {
                self.moves.clear();
                position.append_moves(&mut self.moves)?;
                position.play(self.moves[rng.below(self.moves.len())])?;
                position.commit();
            }
            if position.turn().is_some() || length == 0 {
                return Ok(position);
            }
            effort += position.history().len() + 1;
        }
        Err(Error::bad_input(format!(
            "`--openings {length}` is too many: random games of {} are over by then",
            self.variant.recipe.name
        )))
    }

    /// The game, and each seat's moves and nanoseconds. An error is a fault of the rules.
    pub(super) fn play(
        &mut self,
        mut position: Position,
        fixture: Fixture,
        watcher: &dyn Watcher,
    ) -> Result<(GameRecord, Vec<(u64, u64)>)> {
        let (seats, opening) = (fixture.names.len(), position.history().len());
        let (mut bots, mut thinking) = (Vec::with_capacity(seats), vec![(0, 0); seats]);
        let conclusion =
            match self.contest(&mut position, &fixture, &mut bots, &mut thinking, watcher) {
                Ok(conclusion) => conclusion,
                Err((seat, Failure::Forfeit { detail, .. })) => {
                    Conclusion::forfeit(seats, seat, detail)
                }
                Err((seat, Failure::Refused(why))) => {
                    Conclusion::forfeit(seats, seat, format!("it cannot play: {why}"))
                }
                Err((_, Failure::Rules(why))) => return Err(Error::faulty(why)),
            };
        bots.iter_mut().for_each(|bot| bot.end(&position, &conclusion));
        let moves = position.history().iter().map(|&mv| self.name(mv)).collect::<Result<_>>()?;
        let record = GameRecord::new(fixture.names, moves, &conclusion);
        Ok((GameRecord { opening, seed: Some(fixture.seed), ..record }, thinking))
    }

    fn contest(
        &mut self,
        position: &mut Position,
        Fixture { entrants, names, seed }: &Fixture,
        bots: &mut Vec<Box<dyn Bot>>,
        thinking: &mut [(u64, u64)],
        watcher: &dyn Watcher,
    ) -> std::result::Result<Conclusion, (Seat, Failure)> {
        for (seat, entrant) in entrants.iter().enumerate() {
            bots.push(
                entrant
                    .begin(&Seating { seat, names, seed: *seed, watcher })
                    .map_err(|failure| (seat, failure))?,
            );
        }
        loop {
            if let Some(outcome) = position.outcome() {
                return Ok(outcome.into());
            }
            let seat = position.turn().unwrap_or_default();
            let blame = |failure| (seat, failure);
            if watcher.cancelled() {
                return Err(blame(Failure::Rules("the game was stopped".to_owned())));
            }
            let answer = bots[seat].choose(position, watcher).map_err(blame)?;
            thinking[seat].0 += 1;
            thinking[seat].1 += answer.time.as_nanos() as u64;
            check_legal(position, answer.mv, &self.variant.notation, &mut self.moves)
                .map_err(blame)?;
            position.play(answer.mv).map_err(|fault| blame(Failure::Rules(fault.to_string())))?;
            position.commit();
        }
    }

    fn name(&mut self, mv: Move) -> Result<String> {
        if let Some(name) = self.names.get(&mv) {
            return Ok(name.clone());
        }
        let name = self.variant.notation.move_name(&self.start, mv)?;
        if self.names.len() < MAX_CACHED_NAMES {
            self.names.insert(mv, name.clone());
        }
        Ok(name)
    }
}
