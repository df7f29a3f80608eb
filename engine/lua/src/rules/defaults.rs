//! What `moves`, `play` and `outcome` do when a script leaves them out.

use mlua::{Function, Lua};
use noughts_sdk::{Cell, Mark, Move, Seat, Seats};

use super::moves::Parts;
use super::spec::Spec;
use crate::sandbox::compile;
use crate::vm::Answer;

/// For each byte, the places of its set bits, and how many there are.
static SET_BITS: [([u32; 8], usize); 256] = {
    let (mut table, mut at) = ([([0; 8], 0); 256], 0);
    while at < 256 * 8 {
        let (byte, bit) = (at / 8, at % 8);
        if byte >> bit & 1 == 1 {
            table[byte].0[table[byte].1] = bit as u32;
            table[byte].1 += 1;
        }
        at += 1;
    }
    table
};

impl Spec {
    /// The free cells counted from 1, which are also the numbers of the moves to them.
    #[inline]
    pub fn free_cells<'a>(&self, state: &[u8], scratch: &'a mut Vec<Move>) -> &'a [Move] {
        let (bytes, mut count) = (self.free_bits(state), 0);
        if scratch.len() < 8 * bytes.len() {
            scratch.resize(8 * bytes.len(), 0);
        }
        let (scratch, mut first) = (&mut scratch[..], 1);
        for &byte in bytes {
            let (bits, length) = &SET_BITS[usize::from(byte)];
            scratch[count..count + 8].copy_from_slice(&bits.map(|bit| first + bit));
            (count, first) = (count + length, first + 8);
        }
        &scratch[..count]
    }

    /// Whether a mark would stay in a free cell under gravity.
    pub fn is_supported(&self, state: &[u8], cell: Cell) -> bool {
        let (columns, rows) = self.info.shape.board();
        cell / columns % rows == rows - 1 || !self.is_free(state, cell + columns)
    }

    /// What `state:place` puts down when it is given no mark.
    #[inline]
    pub fn usual_mark(&self, mover: Seat) -> Option<Mark> {
        if self.info.seats_own_marks {
            Some(mover)
        } else {
            (self.info.marks.len() == 1).then_some(0)
        }
    }

    /// Gives the cell that got a mark. A move that is only a word changes nothing.
    #[inline]
    pub fn default_play(&self, state: &mut [u8], parts: Parts) -> Answer<Option<Cell>> {
        let Some(to) = parts.to else { return Ok(None) };
        let lifted = parts.from.and_then(|from| self.mark(state, from));
        let mark = parts.mark.or(lifted).or(self.usual_mark(self.turn(state))).ok_or(
            "these marks belong to no seat, so give each move a `mark`, or write a function `play`",
        )?;
        self.check_not_blocked(to)?;
        parts.from.inspect(|&from| self.set_mark(state, from, None));
        self.set_mark(state, to, Some(mark));
        Ok(Some(to))
    }

    /// The winners, if the game is over. A line through a changed cell wins for the seat that owns
    /// it, or else for the mover. If the mover has one, nobody else wins.
    #[inline]
    pub fn default_outcome(&self, state: &[u8], changed: &[Cell], mover: Seat) -> Option<Seats> {
        let mut winners = Seats::NOBODY;
        for &cell in changed {
            let owner = self.mark(state, cell).filter(|_| self.info.seats_own_marks);
            self.each_full_line(state, Some(cell), |_, _| winners.0 |= 1 << owner.unwrap_or(mover));
        }
        if winners.contains(mover) {
            return Some(Seats::only(mover));
        }
        (!winners.is_empty() || self.free_count(state) == 0).then_some(winners)
    }
}

/// Whether a function does nothing but return `state:free_cells()`. Its result depends on the whole
/// board, so a cache could not save the cost of the list.
pub(super) fn only_lists_free_cells(lua: &Lua, function: &Function) -> bool {
    let info = function.info();
    let (Some(first @ 1..), Some(last)) = (info.line_defined, info.last_line_defined) else {
        return false;
    };
    // Stripped bytecode has no names, but it does have these two lines.
    let (before, within) = ("\n".repeat(first - 1), "\n".repeat(last - first));
    let text = format!("{before}return function(state) return state:free_cells() {within}end");
    let model =
        compile(lua, "=model", &text).ok().and_then(|chunk| chunk.call::<Function>(()).ok());
    model.is_some_and(|model| model.dump(true) == function.dump(true))
}
