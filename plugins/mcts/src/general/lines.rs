//! What the lines of any rules suggest about moves and positions. The rules promise nothing about
//! them, so nothing here is a proof.

use std::sync::Arc;

use noughts_sdk::{Cell, Game, Lines, Mark, Move, Position, Result, Seat, Seats};

/// What an open line adds to a move on it, by its [`LineGuide::urgency`].
const BUILDING: [f32; 5] = [2000.0, 100.0, 30.0, 10.0, 2.0];
const BLOCKING: [f32; 5] = [1000.0, 27.0, 6.0, 1.5, 0.2];
/// What an open line is worth in a position, indexed as above: to the mover, and to the other.
const MOVERS: [f32; 5] = [2.0, 1.4, 0.23, 0.03, 0.003];
const OTHERS: [f32; 5] = [1.0, 0.95, 0.15, 0.02, 0.002];

const FREE: u16 = u16::MAX;
const BLOCKED: u16 = u16::MAX - 1;
/// A prime, so that moves which differ in only one part rarely share a slot.
const KNOWN_MOVES: usize = 4093;

/// The cell that a move marks, and its mark if the move names one.
#[derive(Clone, Copy, Default)]
struct Placing {
    to: Option<u16>,
    mark: Option<u16>,
}

#[derive(Clone, Copy)]
struct Tally {
    /// [`FREE`] on an empty line, and [`BLOCKED`] on one that cannot be completed.
    mark: u16,
    missing: u16,
}

#[derive(Clone)]
pub(crate) struct LineGuide {
    lines: Arc<Lines>,
    cells: Vec<u16>,
    tallies: Vec<Tally>,
    placings: Vec<Option<(Move, Placing)>>,
    seats_own_marks: bool,
    /// By mark: who wins by a line of it. Nobody, if that varies.
    pub(super) winners: Vec<Seats>,
    /// The most moves that a seat makes in a row.
    pub(super) turn_length: usize,
    /// Lines decide nearly every game, so a position can be judged by them.
    pub(crate) is_decisive: bool,
}

impl LineGuide {
    pub(super) fn new(game: &Game, lines: Lines) -> Self {
        let empty = |line: &[u32]| Tally { mark: FREE, missing: line.len() as u16 };
        Self {
            cells: vec![FREE; game.shape().cells()],
            tallies: lines.iter().map(empty).collect(),
            lines: Arc::new(lines),
            placings: vec![None; KNOWN_MOVES],
            seats_own_marks: game.seats_own_marks(),
            winners: vec![Seats::NOBODY; game.marks().len()],
            turn_length: 1,
            is_decisive: false,
        }
    }

    /// Reads the board from the rules, since a move may change any cell.
    pub(super) fn follow(&mut self, position: &Position) -> Result<()> {
        for (cell, view) in position.view()?.cells.iter().enumerate() {
            let empty = if view.blocked { BLOCKED } else { FREE };
            self.set(cell, view.mark.map_or(empty, |mark| mark as u16));
        }
        Ok(())
    }

    /// Much quicker than [`LineGuide::follow`], but it misses what a move removes.
    pub(super) fn assume(&mut self, position: &Position, mv: Move, seat: Seat) -> Result<()> {
        if let Some((cell, mark)) = self.placing(position, mv, seat)? {
            self.set(cell, mark as u16);
        }
        Ok(())
    }

    #[inline]
    fn set(&mut self, cell: Cell, content: u16) {
        if std::mem::replace(&mut self.cells[cell], content) == content {
            return;
        }
        for &line in self.lines.through(cell) {
            let mut tally = Tally { mark: FREE, missing: 0 };
            for &cell in self.lines.get(line as usize) {
                match self.cells[cell as usize] {
                    FREE => tally.missing += 1,
                    mark if tally.mark == FREE || tally.mark == mark => tally.mark = mark,
                    _ => tally.mark = BLOCKED,
                }
            }
            self.tallies[line as usize] = tally;
        }
    }

    /// The cell that a move marks, and the mark.
    #[inline]
    pub(super) fn placing(
        &mut self,
        position: &Position,
        mv: Move,
        seat: Seat,
    ) -> Result<Option<(Cell, Mark)>> {
        let slot = &mut self.placings[mv as usize % KNOWN_MOVES];
        let Placing { to, mark } = match *slot {
            Some((known, placing)) if known == mv => placing,
            _ => {
                let (parts, short) = (position.describe(mv)?, |index| index as u16);
                slot.insert((mv, Placing { to: parts.to.map(short), mark: parts.mark.map(short) }))
                    .1
            }
        };
        let usual = if self.seats_own_marks { seat } else { 0 };
        Ok(to.map(|to| (to.into(), mark.map_or(usual, Mark::from))))
    }

    /// The mark of a complete line, if there is one.
    pub(super) fn completed(&self) -> Option<Mark> {
        let line = self.tallies.iter().find(|tally| tally.missing == 0 && tally.mark < BLOCKED);
        line.map(|tally| tally.mark.into())
    }

    /// Each line that one turn could complete, with its mark.
    pub(super) fn imminent(&self) -> impl Iterator<Item = (usize, Mark)> {
        let reach = 1..=self.turn_length as u16;
        let lines = self.tallies.iter().enumerate();
        lines
            .filter(move |(_, tally)| reach.contains(&tally.missing) & (tally.mark < BLOCKED))
            .map(|(line, tally)| (line, tally.mark.into()))
    }

    pub(super) fn gaps(&self, line: usize) -> impl Iterator<Item = Cell> {
        let cells = self.lines.get(line).iter().map(|&cell| cell as Cell);
        cells.filter(|&cell| self.cells[cell] == FREE)
    }

    /// 1 if a line of this mark wins for the seat, -1 if it loses, and 0 if that is not known.
    #[inline]
    pub(super) fn gain(&self, mark: Mark, seat: Seat) -> i32 {
        self.winners[mark].score(seat)
    }

    /// 0 for a line that one turn could complete, and up to 4 for one that lacks more marks.
    #[inline]
    fn urgency(&self, missing: u16) -> usize {
        usize::from(missing).saturating_sub(self.turn_length).min(4)
    }

    /// The fewest marks that a line would lack after this placing.
    pub(super) fn fewest_missing(&self, (cell, mark): (Cell, Mark)) -> u16 {
        let tallies = self.lines.through(cell).iter().map(|&line| self.tallies[line as usize]);
        let open = tallies.filter(|tally| tally.mark == FREE || Mark::from(tally.mark) == mark);
        open.map(|tally| tally.missing).min().unwrap_or(u16::MAX)
    }

    /// Higher is more promising. Wins have been tried by now, so a line that lacks only this mark
    /// does not count under the rules, as a six may not.
    pub(super) fn rate(&self, (cell, mark): (Cell, Mark), seat: Seat) -> f32 {
        let own_gain = self.gain(mark, seat) as f32;
        let worth = |&line: &u32| match self.tallies[line as usize] {
            Tally { mark: BLOCKED, .. } => 0.0,
            Tally { mark: FREE, .. } => own_gain,
            Tally { mark: other, missing: 1 } if Mark::from(other) == mark && own_gain > 0.0 => 0.0,
            Tally { mark: other, missing } if Mark::from(other) == mark => {
                own_gain * BUILDING[self.urgency(missing)]
            }
            Tally { mark: other, missing } => {
                -self.gain(other.into(), seat) as f32 * BLOCKING[self.urgency(missing)]
            }
        };
        self.lines.through(cell).iter().map(worth).sum()
    }

    /// How the mover stands against one opponent, between -1 and 1. As in [`LineGuide::rate`], lines
    /// that should have won by now are worth nothing.
    pub(super) fn lead(&self, mover: Seat) -> f32 {
        let worth = |tally: &Tally| match self.gain(tally.mark.into(), mover) {
            _ if tally.missing == 0 => 0.0,
            1 if tally.missing == 1 => 0.0,
            1 => MOVERS[self.urgency(tally.missing)],
            gain => gain as f32 * OTHERS[self.urgency(tally.missing)],
        };
        let lead: f32 = self.tallies.iter().filter(|tally| tally.mark < BLOCKED).map(worth).sum();
        lead / (1.0 + lead.abs())
    }
}
