//! One thread's part of a sweep: its own position, and its own bot.

use std::ops::Range;

use noughts_core::{Bot, BotObserver, Error, ErrorKind, Result, judge};
use noughts_sdk::{Move, Position, Seat};

use super::replay::Line;
use super::sweep::Stop;
use super::tree::{self, Step, Tree};
use super::{Audit, Obstacle};

/// What follows from a range of the last level.
#[derive(Default)]
pub(super) struct Growth {
    pub(super) steps: Vec<Step>,
    pub(super) asked: u64,
    pub(super) stop: Option<Stop>,
}

pub(super) struct Asker<'a> {
    audit: &'a Audit<'a>,
    seed: u64,
    fresh: bool,
    observer: &'a dyn BotObserver,
    position: Position,
    /// Kept from one line to the next, with whatever it has learnt, unless `fresh`.
    bot: Option<(Seat, Box<dyn Bot>)>,
    moves: Vec<Move>,
}

impl<'a> Asker<'a> {
    pub(super) fn new(
        audit: &'a Audit,
        seed: u64,
        fresh: bool,
        observer: &'a dyn BotObserver,
    ) -> Result<Self> {
        Ok(Self {
            audit,
            seed,
            fresh,
            observer,
            position: audit.after(audit.opening)?,
            bot: None,
            moves: Vec::new(),
        })
    }

    /// `done` is called after each node.
    pub(super) fn grow(
        &mut self,
        tree: &Tree,
        nodes: Range<usize>,
        done: impl Fn(),
    ) -> Result<Growth> {
        let mut growth = Growth::default();
        for parent in nodes {
            growth.stop = self.expand(tree.line(tree.depth(), parent), parent, &mut growth)?;
            if growth.stop.is_some() {
                break;
            }
            done();
        }
        Ok(growth)
    }

    fn expand(
        &mut self,
        mut line: Line,
        parent: usize,
        growth: &mut Growth,
    ) -> Result<Option<Stop>> {
        let seat = line.seat;
        self.go_to(&line.moves)?;
        if self.position.turn() == Some(seat) {
            let answer = self.answer(&line);
            // A search that was cut short says nothing of the bot.
            if self.observer.cancelled() {
                return Ok(Some(Stop::Obstacle(Obstacle::Time)));
            }
            growth.asked += 1;
            match answer {
                Ok(Some(mv)) => self.moves.splice(.., [mv]).for_each(drop),
                Ok(None) => return Ok(Some(Stop::Strayed)),
                Err(Error { kind: ErrorKind::Bot, .. }) => {
                    line.moves.truncate(self.position.history().len());
                    return Ok(Some(Stop::Lost(line)));
                }
                Err(failure) => return Err(failure.naming_bot(self.audit.name)),
            }
        } else {
            self.moves.clear();
            self.position.append_moves(&mut self.moves)?;
        }
        for (index, &mv) in self.moves.iter().enumerate() {
            // On a large board, one position's moves take long enough to overrun the budget.
            if index % 64 == 63 && self.observer.cancelled() {
                return Ok(Some(Stop::Obstacle(Obstacle::Time)));
            }
            self.position.play(mv)?;
            let outcome = self.position.outcome();
            let reaches = outcome.is_none().then(|| tree::key(&self.position, seat));
            self.position.undo();
            if outcome.is_some_and(|outcome| outcome.winners.score(seat) < 0) {
                line.moves.push(mv);
                return Ok(Some(Stop::Lost(line)));
            }
            growth.steps.push(Step { seat, parent, mv, reaches });
        }
        Ok(None)
    }

    /// `None` if a fresh bot did not repeat its earlier moves of the line.
    fn answer(&mut self, line: &Line) -> Result<Option<Move>> {
        if self.fresh {
            self.bot = None;
            self.go_to(self.audit.opening)?;
            for &mv in &line.moves[self.audit.opening.len()..] {
                if self.position.turn() == Some(line.seat) && self.ask(line.seat)? != mv {
                    return Ok(None);
                }
                self.position.play(mv)?;
            }
        }
        self.ask(line.seat).map(Some)
    }

    /// A bot that fails is not kept.
    fn ask(&mut self, seat: Seat) -> Result<Move> {
        let kept = self.bot.take().filter(|(own, _)| *own == seat);
        let mut bot = kept
            .map_or_else(|| self.audit.begin(seat, self.seed, self.observer), |(_, bot)| Ok(bot))?;
        let answer = bot.choose(&self.position, self.observer)?;
        judge(&answer, &self.position, &self.audit.variant.notation, &mut self.moves)?;
        self.bot = Some((seat, bot));
        Ok(answer.mv)
    }

    fn go_to(&mut self, moves: &[Move]) -> noughts_sdk::Result<()> {
        let shared = self.position.moves_in_common(moves);
        while self.position.history().len() > shared {
            self.position.undo();
        }
        moves[shared..].iter().try_for_each(|&mv| self.position.play(mv))
    }
}
