//! One game from the start, with a fresh bot.

use std::time::Duration;

use noughts_core::{
    Bot, BotObserver, Conclusion, NoObserver, Referee, Result, Seating, names_around,
};
use noughts_sdk::{Move, Position, Seat};

use super::{Audit, Loss};
use crate::analysis::Mistake;

#[derive(Clone, PartialEq)]
pub(super) struct Line {
    /// The bot's.
    pub(super) seat: Seat,
    /// With the opening.
    pub(super) moves: Vec<Move>,
}

pub(super) struct Game {
    pub(super) line: Line,
    /// `None` if the bot's opponents ran out of moves to follow.
    pub(super) conclusion: Option<Conclusion>,
    /// What the bot was charged for its moves.
    pub(super) time: Duration,
}

impl Game {
    pub(super) fn loss(&self, seed: u64) -> Option<Loss> {
        let Line { seat, ref moves } = self.line;
        let conclusion = self.conclusion.clone().filter(|end| end.winners.score(seat) < 0)?;
        Some(Loss {
            seat,
            seed,
            moves: moves.clone(),
            conclusion,
            shortest: false,
            mistake: Mistake::Unknown,
        })
    }
}

impl Audit<'_> {
    pub(super) fn begin(
        &self,
        seat: Seat,
        seed: u64,
        observer: &dyn BotObserver,
    ) -> Result<Box<dyn Bot>> {
        let names = names_around(self.name, seat, "human", self.variant);
        self.factory.begin(&Seating { seat, names: &names, seed, observer })
    }

    pub(super) fn after(&self, moves: &[Move]) -> Result<Position> {
        Ok(self.variant.position(moves.iter().copied())?)
    }
}

/// The bot plays as it likes, and its opponents follow the line for as long as that is legal.
pub(super) fn play(audit: &Audit, line: &Line, seed: u64) -> Result<Game> {
    let (mut referee, mut bot) = (Referee::new(audit.variant, audit.opening)?, None);
    let mut time = Duration::ZERO;
    let ended = referee.run(|seat, position| {
        if seat != line.seat {
            let (legal, next) = (position.moves()?, line.moves.get(position.history().len()));
            return Ok(next.filter(|mv| legal.contains(mv)).map(|&mv| mv.into()));
        }
        let mut own = bot.take().map_or_else(|| audit.begin(seat, seed, &NoObserver), Ok)?;
        let answer = own.choose(position, &NoObserver)?;
        (bot, time) = (Some(own), time + answer.time);
        Ok(Some(answer))
    });
    let (conclusion, end) =
        (ended.map_err(|error| error.naming_bot(audit.name))?, referee.position());
    if let (Some(bot), Some(conclusion)) = (&mut bot, &conclusion) {
        bot.end(end, conclusion);
    }
    Ok(Game { line: Line { seat: line.seat, moves: end.history().to_vec() }, conclusion, time })
}
