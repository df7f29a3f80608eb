//! Defends a puzzle, and says how the person is doing.

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::Duration;

use noughts_core::text::counted;
use noughts_core::{
    Ahead, Answer, Command, Event, Listener, Notice, Publisher, Result, Sender, Tracker, Variant,
};
use noughts_sdk::{Move, Position, Report};
use noughts_solver::Solver;

use super::{Puzzle, escape, wins};
use crate::analysis::Deadline;

const TIME_FOR_A_MOVE: Duration = Duration::from_secs(20);

/// Is told whether the first try solved it, and may have a line to add.
type Tally = Box<dyn FnOnce(bool) -> Result<Option<String>> + Send>;

/// A background listener. It answers the turns of the seat that is not the person's.
pub struct Coach {
    variant: Arc<Variant>,
    puzzle: Puzzle,
    solver: Option<Solver>,
    game: Tracker,
    has_failed: bool,
    tally: Option<Tally>,
}

impl Coach {
    /// What it says of a position comes with that position, so that a piped puzzle is repeatable.
    pub const AHEAD: Ahead = Ahead {
        of: |event| matches!(event, Event::Turn(_) | Event::Ended { .. }),
        doing: "Checking your move...",
    };

    pub fn new(variant: Arc<Variant>, puzzle: Puzzle, tally: Tally) -> Self {
        Self {
            variant,
            puzzle,
            solver: None,
            game: Tracker::default(),
            has_failed: false,
            tally: Some(tally),
        }
    }

    /// It is made on the listener's own thread.
    fn solver(&mut self) -> Result<&mut Solver> {
        let solver = self.solver.take().map_or_else(|| Solver::new(&self.variant.game), Ok)?;
        Ok(self.solver.insert(solver))
    }

    fn moves_left(&self) -> usize {
        let own = self
            .game
            .moves
            .iter()
            .skip(self.puzzle.moves.len())
            .filter(|played| played.seat == self.puzzle.seat);
        self.puzzle.within.get().saturating_sub(own.count())
    }

    /// The defence that holds out for longest or, for the person, a move that wins in time.
    fn best_move(&mut self, position: &mut Position, deadline: &Deadline) -> Result<Move> {
        let (seat, search) = (self.puzzle.seat, deadline.search(1));
        let is_own = position.turn() == Some(seat);
        for moves in (1..=self.moves_left().max(1)).rev().filter_map(NonZeroUsize::new) {
            if let Some(found) = self
                .solver()?
                .wins_within(position, seat, moves, &search)?
                .filter(|it| it.wins == is_own)
            {
                return Ok(found.best);
            }
        }
        // It is lost, so it takes the cell of one win at least.
        let wins = noughts_core::threats::winning_moves(position, self.puzzle.seat, &|| {
            !deadline.has_passed()
        })?;
        let (moves, escape) = (position.moves()?, escape(position, self.puzzle.seat)?);
        let block = wins.into_iter().find(|mv| moves.contains(mv) && self.moves_left() > 0);
        Ok(block.or(escape).unwrap_or(moves[0]))
    }

    fn take_turn(&mut self, bus: &Publisher) -> Result<()> {
        let (Some(turn), Some(table)) = (self.game.turn.clone(), self.game.table.clone()) else {
            return Ok(());
        };
        let (mut position, left) =
            (self.variant.committed(&self.game.history())?, self.moves_left());
        let is_outdated = || bus.is_outdated();
        let deadline = Deadline::after(TIME_FOR_A_MOVE, &is_outdated);
        let reply = (turn.seat != self.puzzle.seat)
            .then(|| self.best_move(&mut position, &deadline))
            .transpose()?;
        let last = self
            .game
            .moves
            .last()
            .filter(|_| self.game.moves.len() > self.puzzle.moves.len())
            .cloned();
        match last {
            None => bus.notice(Notice::Info(format!(
                "{} to move, and win in {}.",
                table.title(self.puzzle.seat),
                counted(left, "move")
            ))),
            Some(last) if last.seat == self.puzzle.seat && !self.has_failed => {
                match wins(self.solver()?, &position, last.seat, left, &deadline.search(1))? {
                    Some(true) => bus.notice(Notice::Info(format!(
                        "{} is right: {} to go.",
                        last.name,
                        counted(left, "move")
                    ))),
                    Some(false) => {
                        let name = reply
                            .map(|mv| self.variant.notation.move_name(&position, mv))
                            .transpose()?;
                        let why = match name.filter(|_| left > 0) {
                            Some(name) => format!("after {name} you cannot win in time"),
                            None if left > 0 => "you cannot win in time now".to_owned(),
                            None => "it was your last move, and does not win".to_owned(),
                        };
                        self.conclude(
                            false,
                            &format!("{} fails: {why}. Undo to try again.", last.name),
                            bus,
                        )?;
                    }
                    None => {}
                }
            }
            Some(_) => {}
        }
        if let Some(mv) = reply {
            let reply = Ok(Answer::new(mv, Report::default(), Duration::ZERO));
            bus.on_behalf_of(Sender::Player(table.players[turn.seat].id))
                .command(Command::Answer { turn: turn.id, reply });
        }
        Ok(())
    }

    fn conclude(&mut self, is_solved: bool, text: &str, bus: &Publisher) -> Result<()> {
        self.has_failed |= !is_solved;
        let tally = self.tally.take().map(|tally| tally(is_solved)).transpose()?.flatten();
        bus.notice(Notice::Info(format!("{text} {}", tally.unwrap_or_default()).trim().to_owned()));
        Ok(())
    }

    /// It counts as a try that failed.
    fn hint(&mut self, bus: &Publisher) -> Result<()> {
        let Some(turn) = self.game.turn.as_ref().map(|turn| turn.id) else { return Ok(()) };
        self.tally.take().map(|tally| tally(false)).transpose()?;
        let mut position = self.variant.committed(&self.game.history())?;
        let mv = self
            .best_move(&mut position, &Deadline::after(TIME_FOR_A_MOVE, &|| bus.is_outdated()))?;
        bus.notice(if self.has_failed {
            Notice::Failed("There is no win in time from here. Undo to try again.".into())
        } else {
            Notice::Hint { turn, mv, report: Report::default() }
        });
        Ok(())
    }
}

impl Listener for Coach {
    fn event(&mut self, event: &Event, bus: &Publisher) {
        self.game.follow(event);
        self.has_failed &= !matches!(event, Event::Started(_));
        let done = match event {
            Event::Turn(_) => self.take_turn(bus),
            Event::Ended { .. } if self.has_failed => Ok(()),
            Event::Ended { conclusion, .. } if conclusion.winners.iter().eq([self.puzzle.seat]) => {
                self.conclude(true, "Solved.", bus)
            }
            Event::Ended { .. } => self.conclude(false, "That is no win. Undo to try again.", bus),
            _ => Ok(()),
        };
        done.unwrap_or_else(|error| bus.command(Command::Abort(error)));
    }

    fn notice(&mut self, notice: &Notice, bus: &Publisher) {
        if let Notice::HintWanted = notice {
            self.hint(bus).unwrap_or_else(|error| bus.command(Command::Abort(error)));
        }
    }
}
