//! What a mark on a free cell would make along all four rows through it.

use std::sync::LazyLock;

use crate::shapes::{self, SHAPES, Shape};

/// How pressing a pattern is. Those below [`DOUBLE_THREE`] only tell the network's inputs apart.
pub(crate) type Level = usize;

pub(crate) const DOUBLE_THREE: Level = 7;
pub(crate) const FOUR: Level = 8;
/// With an open two or a three, so that more may follow.
pub(crate) const FOUR_AND_MORE: Level = 9;
pub(crate) const FOUR_AND_THREE: Level = 10;
/// Also two fours.
pub(crate) const OPEN_FOUR: Level = 11;
pub(crate) const FIVE: Level = 12;
pub(crate) const FORBIDDEN: Level = 13;
pub(crate) const LEVELS: usize = 14;

/// A level, and below it the number of the four shapes in [`KINDS`].
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Pattern(u16);

pub(crate) const MAX_KINDS: usize = 1 << 12;

impl Pattern {
    #[inline(always)]
    pub(crate) fn level(self) -> Level {
        usize::from(self.0) / MAX_KINDS
    }

    /// 0 where no shape is as much as a two, so that the size of the board makes no difference.
    #[inline(always)]
    pub(crate) fn kind(self) -> usize {
        usize::from(self.0) % MAX_KINDS
    }
}

/// Every choice of four shapes, the highest first in each.
pub(crate) static KINDS: LazyLock<Vec<[Shape; 4]>> = LazyLock::new(|| {
    let kinds = (0..=u16::MAX).map(unpacked).filter(|shapes| shapes.is_sorted_by(|a, b| a >= b));
    let is_counted = |shapes: &[Shape; 4]| (shapes::TWO..SHAPES as Shape).contains(&shapes[0]);
    [[shapes::DEAD; 4]].into_iter().chain(kinds.filter(is_counted)).collect()
});

/// By the four shapes, at four bits each.
pub(crate) type Patterns = [Pattern; 1 << 16];

pub(crate) static USUAL: LazyLock<Box<Patterns>> = LazyLock::new(|| table(false));
/// For seat 1 under `renju`. It takes every open three for a true one.
pub(crate) static RESTRICTED: LazyLock<Box<Patterns>> = LazyLock::new(|| table(true));

fn unpacked(packed: u16) -> [Shape; 4] {
    [12, 8, 4, 0].map(|shift| (packed >> shift & 15) as Shape)
}

fn table(restricted: bool) -> Box<Patterns> {
    let mut table = Box::new([Pattern(0); 1 << 16]);
    for (kind, &shapes) in KINDS.iter().enumerate() {
        let level = level(shapes, restricted);
        let pattern =
            Pattern((level * MAX_KINDS + if level == FORBIDDEN { 0 } else { kind }) as u16);
        for order in 0..24 {
            let mut shapes = shapes;
            [(3, order % 4), (2, order / 4 % 3), (1, order / 12)]
                .into_iter()
                .for_each(|(a, b)| shapes.swap(a, b));
            table[shapes.into_iter().fold(0, |all, it| all << 4 | usize::from(it))] = pattern;
        }
    }
    table
}

fn level(all: [Shape; 4], restricted: bool) -> Level {
    use shapes::{OPEN_THREE, OPEN_TWO, THREE};
    let threes = all.iter().filter(|it| (OPEN_THREE..shapes::FOUR).contains(it)).count();
    match (all[0], all[1]) {
        _ if all.contains(&shapes::FIVE) => FIVE,
        (shapes::FORBIDDEN, _) => FORBIDDEN,
        (_, second) if restricted && (second >= shapes::FOUR || threes > 1) => FORBIDDEN,
        (shapes::OPEN_FOUR, _) | (_, shapes::FOUR) => OPEN_FOUR,
        (shapes::FOUR, OPEN_THREE..) => FOUR_AND_THREE,
        (shapes::FOUR, OPEN_TWO..) => FOUR_AND_MORE,
        (shapes::FOUR, _) => FOUR,
        (_, OPEN_THREE..) => DOUBLE_THREE,
        (OPEN_THREE.., second) => 5 + usize::from(second >= OPEN_TWO),
        (THREE, second) => 3 + usize::from(second >= OPEN_TWO),
        (first, second) => usize::from(first >= OPEN_TWO) + usize::from(second >= OPEN_TWO),
    }
}
