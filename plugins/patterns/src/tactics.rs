//! What the patterns say with no evaluation: wins in a few moves, and which moves make sense.

use noughts_sdk::{Cell, Seat};

use crate::board::Board;
use crate::network::{FAR, MoveFacts};
use crate::pattern::{
    DOUBLE_THREE, FIVE, FORBIDDEN, FOUR, FOUR_AND_MORE, FOUR_AND_THREE, Level, OPEN_FOUR,
};
use crate::shapes;

/// With fewer active cells than this, all that are near a mark are tried too.
const FEW_MOVES: usize = 8;

pub(crate) enum Standing {
    /// For the mover, in so many moves of both seats.
    Won(i32),
    Lost(i32),
    /// The other seat has a four.
    Block(Cell),
    Open,
}

impl Board {
    /// Only for a four or more.
    pub(crate) fn cells_at(&self, seat: Seat, level: Level) -> impl Iterator<Item = Cell> {
        self.fours(seat).filter(move |&cell| self.pattern(cell, seat).level() == level)
    }

    #[inline]
    pub(crate) fn may_play(&self, cell: Cell) -> bool {
        self.pattern(cell, self.turn()).level() != FORBIDDEN
    }

    /// Whether the other seat has an open three, or as good, or a four.
    #[inline]
    pub(crate) fn must_defend(&self) -> bool {
        self.count(1 - self.turn(), OPEN_FOUR) + self.count(1 - self.turn(), FIVE) > 0
    }

    #[inline]
    pub(crate) fn standing(&self) -> Standing {
        let (own, other) = (self.turn(), 1 - self.turn());
        let has_answer = || (FOUR..FIVE).any(|level| self.count(other, level) > 0);
        match self.count(other, FIVE) {
            _ if self.count(own, FIVE) > 0 => Standing::Won(1),
            0 if self.count(own, OPEN_FOUR) > 0 => Standing::Won(3),
            0 if self.rule.caro || self.rule.renju && own == 0 => Standing::Open,
            0 if self.count(own, FOUR_AND_THREE) + self.count(own, DOUBLE_THREE) > 0
                && !has_answer() =>
            {
                Standing::Won(5)
            }
            0 => Standing::Open,
            // A four can be stopped in more than one way.
            _ if self.rule.caro => Standing::Open,
            1 => self
                .cells_at(other, FIVE)
                .find(|&cell| self.may_play(cell))
                .map_or(Standing::Lost(2), Standing::Block),
            _ => Standing::Lost(2),
        }
    }

    /// Whether a mark on `cell` may keep the other seat from what it would make on `threat`.
    fn may_stop(&self, cell: Cell, threat: Cell) -> bool {
        let ([x, y], [to_x, to_y]) = (self.coords[cell], self.coords[threat]);
        let direction = match (x - to_x, y - to_y) {
            (0, 0) => return true,
            (right, down) if right.abs().max(down.abs()) as usize > self.rule.reach() => {
                return false;
            }
            (_, 0) => 0,
            (0, _) => 1,
            (right, down) if right.abs() == down.abs() => 2 + usize::from(right != down),
            _ => return false,
        };
        let has_four = |cell| self.shape(cell, 1 - self.turn(), direction) >= shapes::FOUR;
        has_four(threat) && (self.rule.caro || has_four(cell))
    }

    /// Visits each move that is worth a look, once.
    #[inline]
    pub(crate) fn sensible_moves(&self, mut visit: impl FnMut(Cell)) {
        let (own, other) = (self.turn(), 1 - self.turn());
        if !self.must_defend() {
            let mut count = 0;
            self.active()
                .inspect(|_| count += 1)
                .filter(|&it| self.may_play(it))
                .for_each(&mut visit);
            if count < FEW_MOVES {
                self.quiet_neighbours().for_each(visit);
            }
            return;
        }
        let level = if self.count(other, FIVE) > 0 { FIVE } else { OPEN_FOUR };
        let is_counter =
            |cell| level != FIVE && (FOUR..FORBIDDEN).contains(&self.pattern(cell, own).level());
        self.fours(own).filter(|&cell| is_counter(cell)).for_each(&mut visit);
        let Some(first) = self.cells_at(other, level).next() else { return };
        let rows = (0..4).filter(|&direction| self.shape(first, other, direction) >= shapes::FOUR);
        for cell in rows.flat_map(|direction| self.along(first, direction)).chain([first]) {
            if self.cells_at(other, level).all(|it| self.may_stop(cell, it))
                && self.may_play(cell)
                && !is_counter(cell)
            {
                visit(cell);
            }
        }
    }

    /// The free cells within two steps of a recent move, but for the active ones.
    pub(crate) fn quiet_neighbours(&self) -> impl Iterator<Item = Cell> {
        let recent: [_; FEW_MOVES] = std::array::from_fn(|ago| self.played(ago));
        (0..self.coords.len()).filter(move |&cell| {
            let is_near = |&it: &Cell| {
                (0..2).all(|axis| self.coords[cell][axis].abs_diff(self.coords[it][axis]) <= 2)
            };
            recent.iter().flatten().any(is_near)
                && self.is_free(cell)
                && (0..2).all(|seat| self.pattern(cell, seat).level() == 0)
        })
    }

    /// Gives the facts of any move in this position.
    #[inline]
    pub(crate) fn facts(&self) -> impl Fn(Cell) -> MoveFacts {
        let (own, must_defend) = (self.turn(), self.must_defend());
        let recent = [0, 1].map(|ago| self.played(ago).map_or([i16::MIN; 2], |it| self.coords[it]));
        move |cell| {
            let apart = |from: [i16; 2], axis: usize| {
                self.coords[cell][axis].abs_diff(from[axis]).min(FAR as u16 - 1) as u8
            };
            MoveFacts {
                patterns: [self.pattern(cell, own), self.pattern(cell, 1 - own)],
                must_defend,
                distances: recent.map(|from| FAR as u8 * apart(from, 0) + apart(from, 1)),
            }
        }
    }

    /// The moves that a win by fours takes, if one is found in which each four follows from the one
    /// before. The mover has nothing to block. `cells` is working space.
    pub(crate) fn win_by_fours(
        &mut self,
        follows: bool,
        nodes: &mut u32,
        cells: &mut Vec<i32>,
    ) -> Option<i32> {
        let (own, first) = (self.turn(), cells.len());
        let leads_on =
            |&cell: &Cell| (FOUR_AND_MORE..OPEN_FOUR).contains(&self.pattern(cell, own).level());
        match follows {
            _ if self.count(own, FOUR_AND_MORE) + self.count(own, FOUR_AND_THREE) == 0 => {
                return None;
            }
            true => cells.extend(self.changed(1).filter(leads_on).map(|it| it as i32)),
            false => cells.extend(self.fours(own).filter(leads_on).map(|it| it as i32)),
        }
        let found = (first..cells.len())
            .find_map(|index| self.win_after_four(cells[index] as Cell, nodes, cells));
        cells.truncate(first);
        found
    }

    fn win_after_four(&mut self, four: Cell, nodes: &mut u32, cells: &mut Vec<i32>) -> Option<i32> {
        *nodes = nodes.checked_sub(1)?;
        let own = self.turn();
        self.play(four);
        let found = match self.standing() {
            Standing::Lost(moves) => Some(1 + moves),
            Standing::Block(block) => {
                self.play(block);
                let found = match self.standing() {
                    Standing::Won(moves) => Some(moves),
                    Standing::Block(cell) if self.pattern(cell, own).level() >= FOUR => {
                        self.win_after_four(cell, nodes, cells)
                    }
                    Standing::Open => self.win_by_fours(true, nodes, cells),
                    _ => None,
                };
                self.undo();
                found.map(|moves| 2 + moves)
            }
            _ => None,
        };
        self.undo();
        found
    }
}
