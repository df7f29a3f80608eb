//! The ways in which a script reads and changes a position.

use noughts_sdk::{Cell, Mark};

use super::spec::Spec;

/// In the answer to [`Access::FullLines`], it stands for all the lines that have no bit of their own.
pub(super) const LATER_LINES: u64 = 1 << 63;

/// Cells and the slots of variables fit in 16 bits.
#[derive(Clone, Copy)]
pub(super) enum Access {
    Turn,
    /// 0 for an empty cell, or else 1 more than the mark.
    Mark(u16),
    IsFree(u16),
    /// A bit for each of 64 cells.
    FreeCells(u16),
    IsFull,
    /// A bit for each line, through a cell or anywhere, whose marks are all the same.
    FullLines(Option<u16>),
    Integer(u16),
    SetMark(u16, Option<u16>),
    SetInteger(u16, i32),
}

impl Access {
    pub fn set_mark(cell: Cell, mark: Option<Mark>) -> Self {
        Self::SetMark(cell as u16, mark.map(|mark| mark as u16))
    }

    /// A change reads as 0.
    #[inline(always)]
    pub fn read(self, spec: &Spec, state: &[u8]) -> u64 {
        match self {
            Self::Turn => spec.turn(state) as u64,
            Self::Mark(cell) => spec.mark(state, cell.into()).map_or(0, |mark| mark as u64 + 1),
            Self::IsFree(cell) => spec.is_free(state, cell.into()).into(),
            Self::FreeCells(word) => spec.free_word(state, word.into()),
            Self::IsFull => (spec.free_count(state) == 0).into(),
            Self::FullLines(through) => {
                let mut bits = 0;
                let note = |rank: usize, _: &[u32]| bits |= 1 << rank.min(63);
                spec.each_full_line(state, through.map(Cell::from), note);
                bits
            }
            Self::Integer(slot) => spec.integer(state, slot.into()) as u64,
            Self::SetMark(..) | Self::SetInteger(..) => 0,
        }
    }

    /// If this is a change, makes it, and gives the one that undoes it.
    #[inline(always)]
    pub fn write(self, spec: &Spec, state: &mut [u8]) -> Option<Self> {
        match self {
            Self::SetMark(cell, mark) => {
                let undo = Self::set_mark(cell.into(), spec.mark(state, cell.into()));
                spec.set_mark(state, cell.into(), mark.map(Mark::from));
                Some(undo)
            }
            Self::SetInteger(slot, value) => {
                let undo = Self::SetInteger(slot, spec.integer(state, slot.into()));
                spec.set_integer(state, slot.into(), value);
                Some(undo)
            }
            _ => None,
        }
    }
}
