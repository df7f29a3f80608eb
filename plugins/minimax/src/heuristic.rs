//! Judges a position at the horizon by the lines that each side can still complete.

use noughts_sdk::{Cell, Context, Game, Lines, Move, Position, Result};

use crate::score::{ESTIMATE_LIMIT, Score};

/// Past this many cells in all the lines, listing them would take longer than a move may.
const MAX_LINE_CELLS: usize = 1 << 19;
/// Moves with higher numbers are not followed.
const MAX_MOVE: Move = 1 << 18;

/// The searching seat, or all the others.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Side {
    Us,
    Them,
}

/// The cells that a move empties and marks.
#[derive(Clone, Copy, Default)]
struct Step {
    from: Option<u16>,
    to: Option<u16>,
}

#[derive(Clone, Copy)]
struct Tally {
    length: i16,
    marks: [i16; 2],
}

impl Tally {
    /// For [`Side::Us`].
    fn worth(self) -> i64 {
        let worth = |marks: i16| match self.length - marks {
            _ if marks <= 0 => 0,
            ..=0 => 1024,
            missing => 256 >> (2 * missing.min(4)),
        };
        match self.marks {
            [ours, 0] => worth(ours),
            [0, theirs] => -worth(theirs),
            _ => 0,
        }
    }
}

/// It follows the moves by their descriptions, since a view for each node would be slow. Where
/// the game has no lines, or marks belong to nobody, every position is worth 0.
#[derive(Default)]
pub(crate) struct Heuristic {
    lines: Lines,
    tallies: Vec<Tally>,
    steps: Vec<Option<Step>>,
    total: i64,
    misere: bool,
}

impl Heuristic {
    pub(crate) fn new(game: &Game) -> Result<Self> {
        if !game.seats_own_marks() || most_line_cells(game) > MAX_LINE_CELLS {
            return Ok(Self::default());
        }
        let lines = game.lines()?.cloned().unwrap_or_default();
        // The first call builds the index, which must not use up a move's time.
        lines.through(0);
        Ok(Self {
            tallies: lines
                .iter()
                .map(|line| Tally { length: line.len() as i16, marks: [0; 2] })
                .collect(),
            lines,
            misere: game.positional().is_some_and(|rule| rule.misere),
            ..Self::default()
        })
    }

    pub(crate) fn start(&mut self, position: &Position) -> Result<()> {
        self.total = 0;
        self.tallies.iter_mut().for_each(|tally| tally.marks = [0; 2]);
        if self.lines.is_empty() {
            return Ok(());
        }
        for (cell, view) in position.view()?.cells.iter().enumerate() {
            if view.mark.is_some() {
                self.count(
                    cell,
                    if view.mark == position.turn() { Side::Us } else { Side::Them },
                    1,
                );
            }
        }
        Ok(())
    }

    pub(crate) fn estimate(&self, side: Side) -> Score {
        let score = self.total.clamp((-ESTIMATE_LIMIT).into(), ESTIMATE_LIMIT.into()) as Score;
        if (side == Side::Us) == self.misere { -score } else { score }
    }

    /// Follows a move forwards, with a `change` of 1, or back, with -1.
    pub(crate) fn follow(
        &mut self,
        rules: &Context,
        mv: Move,
        side: Side,
        change: i16,
    ) -> Result<()> {
        let Step { from, to } = self.step(rules, mv)?;
        for (cell, change) in [(from, -change), (to, change)] {
            if let Some(cell) = cell {
                self.count(cell.into(), side, change);
            }
        }
        Ok(())
    }

    /// Higher for a move that is worth trying sooner.
    pub(crate) fn priority(&mut self, rules: &Context, mv: Move, side: Side) -> Result<u32> {
        let Some(cell) = self.step(rules, mv)?.to else { return Ok(0) };
        let gain = |&line: &u32| {
            let before = self.tallies[line as usize];
            let mut after = before;
            after.marks[side as usize] += 1;
            // A block is tried ahead of a threat, which would come too late.
            let weight = if before.marks[1 - side as usize] == 0 { 1 } else { 4 };
            weight * after.worth().abs_diff(before.worth()) as u32
        };
        let gain = self.lines.through(cell.into()).iter().map(gain).sum::<u32>().min(1 << 24);
        Ok(if self.misere { (1 << 24) - gain } else { gain })
    }

    fn step(&mut self, rules: &Context, mv: Move) -> Result<Step> {
        if self.lines.is_empty() || mv > MAX_MOVE {
            return Ok(Step::default());
        }
        if self.steps.len() <= mv as usize {
            self.steps.resize(mv as usize + 1, None);
        }
        if let Some(step) = self.steps[mv as usize] {
            return Ok(step);
        }
        let (parts, short) = (rules.describe(mv)?, |cell| cell as u16);
        let step = Step { from: parts.from.map(short), to: parts.to.map(short) };
        Ok(*self.steps[mv as usize].insert(step))
    }

    fn count(&mut self, cell: Cell, side: Side, change: i16) {
        for &line in self.lines.through(cell) {
            let tally = &mut self.tallies[line as usize];
            self.total -= tally.worth();
            tally.marks[side as usize] += change;
            self.total += tally.worth();
        }
    }
}

/// How large the table of lines can be, judged without asking for it.
fn most_line_cells(game: &Game) -> usize {
    let shape = game.shape();
    let length = game.positional().map_or(3, |rule| rule.length);
    let wrap = game.positional().is_some_and(|rule| rule.wrap);
    let fits = |direction: &_| shape.longest_run(*direction, wrap) >= length;
    shape.directions().into_iter().filter(fits).count() * shape.cells() * length
}
