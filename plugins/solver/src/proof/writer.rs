//! Writes one seat's strategy.

use std::io::Write;

use noughts_sdk::{Cell, Fault, Move, Position, Result, Seat};

use super::proved::Proved;
use super::{Adviser, Leaf, Threats, false_value};
use crate::budget::{Attempt, Budget, Halt};

/// With more moves than this, it takes too long to look for one that would end the branch at once.
const MAX_MOVES_TO_TRY: usize = 64;
const STEPS_PER_REPORT: u64 = 1024;

/// What a step answers.
#[derive(Clone, Copy)]
enum Target {
    /// The prover is to move in the position of the claim.
    Start,
    Reply(Move),
    Any,
}

pub(super) struct Writer<'a> {
    position: Position,
    /// The seat that made each move.
    seats: Vec<Seat>,
    prover: Seat,
    must_win: bool,
    adviser: Box<dyn Adviser + 'a>,
    proved: Proved,
    budget: &'a Budget<'a>,
    output: &'a mut dyn Write,
    /// For each cell, a space and its number in a proof, where the first axis counts fastest.
    names: Vec<String>,
    steps: u64,
}

impl<'a> Writer<'a> {
    pub(super) fn new(
        start: &Position,
        (prover, must_win): (Seat, bool),
        adviser: Box<dyn Adviser + 'a>,
        budget: &'a Budget<'a>,
        output: &'a mut dyn Write,
    ) -> Result<Self> {
        let (game, shape) = (start.game(), start.game().shape());
        let name = |cell| {
            let axes = shape.sizes().iter().zip(shape.coords(cell)).rev();
            format!(" {}", axes.fold(0, |number, (size, at)| number * size + at))
        };
        let mut writer = Self {
            position: Position::start(game)?,
            seats: Vec::new(),
            prover,
            must_win,
            adviser,
            proved: Proved::new(game, budget.search.memory)?,
            budget,
            output,
            names: (0..shape.cells()).map(name).collect(),
            steps: 0,
        };
        start.history().iter().try_for_each(|&mv| writer.play(mv))?;
        Ok(writer)
    }

    /// `forcing` is the mover's win by threats, or is empty.
    pub(super) fn strategy(mut self, forcing: &[Move]) -> Attempt<()> {
        match self.position.turn() {
            Some(seat) if seat != self.prover => return self.block(),
            None => {}
            Some(_) if forcing.is_empty() => drop(self.answer(Target::Start)?),
            Some(_) => {
                let moves = forcing.iter().map(|&mv| mv as Cell).collect();
                self.write_threats(Target::Start, &Threats { moves, defences: None })?;
            }
        }
        self.write("end", None, &[])
    }

    /// Answers every reply. Threats come first, as one sequence can answer many.
    fn block(&mut self) -> Attempt<()> {
        let (length, mut open) = (self.seats.len(), self.adviser.replies(&self.position)?);
        let mut hard = Vec::new();
        // The weakest reply is nearly a pass, so the win against it is one against most others.
        while let Some(reply) = open.pop() {
            self.play(reply)?;
            if self.position.turn().is_some() {
                match self.adviser.threats(&self.position, self.budget)? {
                    None => hard.push(reply),
                    Some(threats) => {
                        self.write_threats(Target::Reply(reply), &threats)?;
                        if let Some(defences) = &threats.defences {
                            open.retain(|&mv| defences.contains(&(mv as Cell)));
                            hard.retain(|&mv| defences.contains(&(mv as Cell)));
                        }
                    }
                }
            }
            self.rewind(length);
        }
        while let Some(reply) = hard.pop() {
            self.play(reply)?;
            if let Some(unanswered) = self.answer(Target::Reply(reply))? {
                hard.retain(|&mv| unanswered.contains(&(mv as Cell)));
            }
            self.rewind(length);
        }
        self.write("end", None, &[])
    }

    /// Makes the prover's moves, and writes a step. If that holds for other replies too, it gives
    /// the cells of those for which it may not.
    fn answer(&mut self, target: Target) -> Attempt<Option<Vec<Cell>>> {
        let length = self.seats.len();
        while self.position.turn() == Some(self.prover) {
            let best = self.adviser.choose(&self.position, self.budget)?;
            self.play(best)?;
        }
        let mut ending = self.ending()?;
        if ending.is_none() && self.seats.len() == length + 1 {
            ending = self.other_ending()?;
        }
        let mut cells: Vec<_> =
            self.position.history()[length..].iter().map(|&mv| mv as Cell).collect();
        match ending {
            Some(Leaf::Settled) => self.write("play", Some(target), &cells)?,
            Some(Leaf::FollowUp) => self.write("follow", Some(target), &cells)?,
            Some(Leaf::Pairs(pairs, is_general)) => {
                cells.extend(pairs);
                self.write("pairs", Some(if is_general { Target::Any } else { target }), &cells)?;
                return Ok(is_general.then_some(cells));
            }
            None => {
                let before = self.steps;
                self.write("prove", Some(target), &cells)?;
                self.block()?;
                self.select();
                self.proved.add(self.steps - before);
            }
        }
        Ok(None)
    }

    /// How a branch can end here, after the prover's move.
    fn ending(&mut self) -> Attempt<Option<Leaf>> {
        if let Some(outcome) = self.position.outcome() {
            let is_met = outcome.winners.score(self.prover) >= i32::from(self.must_win);
            return if is_met { Ok(Some(Leaf::Settled)) } else { Err(false_value()) };
        }
        Ok(self.adviser.leaf(&self.position).or_else(|| {
            self.select();
            self.proved.has().then_some(Leaf::Settled)
        }))
    }

    /// Changes the last move for one that ends the branch, if there is one.
    fn other_ending(&mut self) -> Attempt<Option<Leaf>> {
        let length = self.seats.len() - 1;
        let best = self.position.history()[length];
        self.rewind(length);
        let moves = self.position.moves()?;
        for &mv in moves.iter().filter(|&&mv| moves.len() <= MAX_MOVES_TO_TRY && mv != best) {
            self.play(mv)?;
            if self.position.turn() == Some(1 - self.prover)
                && let Some(ending) = self.ending()?
            {
                return Ok(Some(ending));
            }
            self.rewind(length);
        }
        self.play(best)?;
        Ok(None)
    }

    fn select(&mut self) {
        let Self { position, seats, adviser, proved, .. } = self;
        proved.select(|mark| {
            position.history().iter().zip(seats).for_each(|(&mv, seat)| mark(mv as Cell, *seat));
            adviser.dead_cells(position, &mut |cell| (0..2).for_each(|seat| mark(cell, seat)));
        });
    }

    fn play(&mut self, mv: Move) -> Result<()> {
        self.seats.extend(self.position.turn());
        self.position.play(mv)
    }

    fn rewind(&mut self, length: usize) {
        self.seats.drain(length..).for_each(|_| _ = self.position.undo());
    }

    /// A checker finds the blocks, and the move that completes the line.
    fn write_threats(&mut self, target: Target, threats: &Threats) -> Attempt<()> {
        let own = threats.moves.iter().copied().step_by(2).take((threats.moves.len() / 2).max(1));
        let target = if threats.defences.is_some() { Target::Any } else { target };
        self.write("threats", Some(target), &Vec::from_iter(own))
    }

    fn write(&mut self, kind: &str, target: Option<Target>, cells: &[Cell]) -> Attempt<()> {
        self.steps += 1;
        if self.steps.is_multiple_of(STEPS_PER_REPORT) {
            self.budget.report();
            if self.budget.is_spent() {
                return Err(Halt::OutOfBudget);
            }
        }
        let target = match target {
            None => "",
            Some(Target::Start) => " -",
            Some(Target::Reply(mv)) => &self.names[mv as Cell],
            Some(Target::Any) => " *",
        };
        let words = [kind, target].into_iter().chain(cells.iter().map(|&cell| &*self.names[cell]));
        let line: String = words.chain(["\n"]).collect();
        Ok(self
            .output
            .write_all(line.as_bytes())
            .map_err(|error| Fault::failed(error.to_string()))?)
    }
}
