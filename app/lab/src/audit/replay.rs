//! One game from the start, with a fresh bot.

use std::time::Duration;

use noughts_core::{
    Answer, Bot, BotObserver, Conclusion, Error, ErrorKind, NoObserver, Result, Seating,
    check_legal,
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
        let name = |other| if other == seat { self.name } else { "human" }.to_owned();
        let names: Vec<_> = (0..self.variant.game.seats()).map(name).collect();
        self.factory.begin(&Seating { seat, names: &names, seed, observer })
    }

    pub(super) fn after(&self, moves: &[Move]) -> Result<Position> {
        Ok(self.variant.position(moves.iter().copied())?)
    }
}

/// The bot plays as it likes, and its opponents follow the line for as long as that is legal.
pub(super) fn play(audit: &Audit, line: &Line, seed: u64) -> Result<Game> {
    let mut position = audit.after(audit.opening)?;
    let mut time = Duration::ZERO;
    let conclusion = match follow(audit, line, seed, &mut position, &mut time) {
        Ok(conclusion) => conclusion,
        Err(Error { kind: ErrorKind::Bot, message: detail, .. }) => {
            Some(Conclusion::forfeit(audit.variant.game.seats(), line.seat, detail))
        }
        Err(failure) => return Err(failure.naming_bot(audit.name)),
    };
    Ok(Game {
        line: Line { seat: line.seat, moves: position.history().to_vec() },
        conclusion,
        time,
    })
}

fn follow(
    audit: &Audit,
    line: &Line,
    seed: u64,
    position: &mut Position,
    time: &mut Duration,
) -> Result<Option<Conclusion>> {
    let mut bot = None;
    while let Some(seat) = position.turn() {
        let mv = if seat == line.seat {
            let bot = match &mut bot {
                Some(bot) => bot,
                None => bot.insert(audit.begin(seat, seed, &NoObserver)?),
            };
            let Answer { mv, time: taken, .. } = bot.choose(position, &NoObserver)?;
            *time += taken;
            check_legal(position, mv, &audit.variant.notation, &mut Vec::new())?;
            mv
        } else {
            match line.moves.get(position.history().len()) {
                Some(mv) if position.moves()?.contains(mv) => *mv,
                _ => return Ok(None),
            }
        };
        position.play(mv)?;
    }
    let conclusion = position.outcome().map(Conclusion::from);
    if let (Some(bot), Some(conclusion)) = (&mut bot, &conclusion) {
        bot.end(position, conclusion);
    }
    Ok(conclusion)
}
