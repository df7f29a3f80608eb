//! How far a game has got, in eight bytes.

use noughts_sdk::Cell;

use crate::turns::Turn;

#[derive(Clone, Copy)]
pub(crate) struct Progress {
    pub(crate) turn: Turn,
    pub(crate) verdict: Verdict,
    /// On the board.
    pub(crate) marks: usize,
    pub(crate) last: Cell,
}

/// What the last mark made.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Verdict {
    Nothing,
    Line,
    Overline,
    TwoFours,
    TwoThrees,
}

impl Verdict {
    #[inline]
    pub(crate) fn of(is_line: bool) -> Self {
        if is_line { Self::Line } else { Self::Nothing }
    }

    pub(crate) fn is_forbidden(self) -> bool {
        !matches!(self, Self::Nothing | Self::Line)
    }
}

impl Progress {
    pub(crate) const BYTES: usize = 8;
    /// The turn and the verdict come first, so that a key can end with them.
    pub(crate) const KEY_BYTES: usize = 4;

    #[inline]
    pub(crate) fn read(bytes: &[u8]) -> Self {
        let word = bytes.first_chunk().copied().map_or(0, u64::from_le_bytes);
        let [seat, number, marks_left, verdict, ..] = word.to_le_bytes();
        let verdict = match verdict {
            0 => Verdict::Nothing,
            1 => Verdict::Line,
            2 => Verdict::Overline,
            3 => Verdict::TwoFours,
            _ => Verdict::TwoThrees,
        };
        let (marks, last) = (usize::from((word >> 32) as u16), (word >> 48) as Cell);
        Self { turn: Turn { seat, number, marks_left }, verdict, marks, last }
    }

    #[inline]
    pub(crate) fn write(self, bytes: &mut [u8]) {
        let Turn { seat, number, marks_left } = self.turn;
        let key = u32::from_le_bytes([seat, number, marks_left, self.verdict as u8]);
        let word = u64::from(key) | (self.marks as u64) << 32 | (self.last as u64) << 48;
        bytes[..Self::BYTES].copy_from_slice(&word.to_le_bytes());
    }
}
