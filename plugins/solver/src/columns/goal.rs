//! What the search of columns can be asked to get for the mover.

use super::memo::Answers;

pub(super) trait Goal: Answers + Copy + Send + Sync {
    /// What the other seat needs in order to stop it.
    fn for_opponent(self) -> Self;

    /// Whether a draw is too little.
    fn is_win(self) -> bool;

    /// Whether it has a time, so that a win or a loss alone does not settle it.
    fn is_timed(self) -> bool;

    /// For a position with `free` cells in which the mover cannot win at once, and either has a
    /// move that does not lose at once or has none: whether the time alone settles it.
    fn by_time(self, free: u32, has_move: bool) -> Option<bool>;

    fn to_bits(self, reached: bool) -> u64;

    fn stored(self, known: u64) -> Option<bool>;
}

/// Each value is the bit that says that the mover can; the next says not.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Value {
    Win = 1,
    Draw = 4,
}

impl Answers for Value {
    const BITS: u32 = 4;

    #[inline(always)]
    fn merged(a: u64, b: u64) -> u64 {
        a | b
    }
}

impl Goal for Value {
    fn for_opponent(self) -> Self {
        if self == Self::Win { Self::Draw } else { Self::Win }
    }

    fn is_win(self) -> bool {
        self == Self::Win
    }

    fn is_timed(self) -> bool {
        false
    }

    fn by_time(self, free: u32, has_move: bool) -> Option<bool> {
        (!has_move).then_some(self == Self::Draw && free == 0)
    }

    fn to_bits(self, reached: bool) -> u64 {
        match (self, reached) {
            (Self::Win, true) => 1 | 4,
            (Self::Win, false) => 2,
            (Self::Draw, true) => 4,
            (Self::Draw, false) => 2 | 8,
        }
    }

    fn stored(self, known: u64) -> Option<bool> {
        (known & (3 * self as u64) != 0).then_some(known & self as u64 != 0)
    }
}

/// The least score that will do. A win scores one, and one more for each further move that the
/// winner could have made; a loss scores minus that. So a quicker win is higher.
#[derive(Clone, Copy)]
pub(super) struct Score<const FIELD: u32>(pub i32);

/// That of a win by the next move, in a position with so many free cells.
pub(super) fn score_of_win(free: u32) -> i32 {
    free.div_ceil(2) as i32
}

impl<const FIELD: u32> Score<FIELD> {
    const MIDDLE: i32 = 1 << (FIELD - 1);
    const LOW_FIELD: u64 = (1 << FIELD) - 1;
}

/// One field has the highest goal that the mover reaches, and the other the highest that the opponent does.
impl<const FIELD: u32> Answers for Score<FIELD> {
    const BITS: u32 = 2 * FIELD;

    #[inline(always)]
    fn merged(a: u64, b: u64) -> u64 {
        a.max(b) & !Self::LOW_FIELD | (a & Self::LOW_FIELD).max(b & Self::LOW_FIELD)
    }
}

impl<const FIELD: u32> Goal for Score<FIELD> {
    fn for_opponent(self) -> Self {
        Self(1 - self.0)
    }

    fn is_win(self) -> bool {
        self.0 > 0
    }

    fn is_timed(self) -> bool {
        !matches!(self.0, 0 | 1)
    }

    #[inline(always)]
    fn by_time(self, free: u32, has_move: bool) -> Option<bool> {
        let [loss_at_once, next_win, next_loss] =
            [1, 2, 3].map(|moves| score_of_win(free.saturating_sub(moves)));
        match has_move {
            false => Some(-loss_at_once >= self.0),
            true => (next_win < self.0 || -next_loss >= self.0).then_some(self.0 <= 0),
        }
    }

    fn to_bits(self, reached: bool) -> u64 {
        match reached {
            true => (Self::MIDDLE + self.0) as u64,
            false => ((Self::MIDDLE + 1 - self.0) as u64) << FIELD,
        }
    }

    fn stored(self, known: u64) -> Option<bool> {
        let is_reached = known & Self::LOW_FIELD >= self.to_bits(true);
        (is_reached || known >= self.to_bits(false)).then_some(is_reached)
    }
}
