//! Sets of the nine squares of a 3×3, a bit each in reading order. They are used for the cells of
//! one board, and for the boards themselves.

pub(crate) type Squares = u16;

pub(crate) const ALL: Squares = 0o777;
pub(crate) const LINES: [Squares; 8] = [0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124];

/// What a playout asks of each set, looked up because plain x86-64 cannot count or select bits.
#[derive(Clone, Copy)]
#[repr(align(16))]
struct Facts {
    members: [u8; 9],
    count: u8,
    on_lines: Squares,
    completing: Squares,
}

static FACTS: [Facts; 512] = {
    let mut table = [Facts { members: [0; 9], count: 0, on_lines: 0, completing: 0 }; 512];
    let mut set = 0;
    while set <= ALL {
        let (facts, mut index) = (&mut table[set as usize], 0);
        while index < 9 {
            if set >> index & 1 == 1 {
                facts.members[facts.count as usize] = index as u8;
                facts.count += 1;
            }
            if index < LINES.len() && set & LINES[index] == LINES[index] {
                facts.on_lines |= LINES[index];
            }
            if index < LINES.len() && (LINES[index] & !set).count_ones() == 1 {
                facts.completing |= LINES[index] & !set;
            }
            index += 1;
        }
        set += 1;
    }
    table
};

#[inline]
fn facts(set: Squares) -> &'static Facts {
    &FACTS[usize::from(set & ALL)]
}

#[inline]
pub(crate) fn count(set: Squares) -> usize {
    facts(set).count.into()
}

#[inline]
pub(crate) fn nth(set: Squares, index: usize) -> usize {
    facts(set).members[index].into()
}

#[inline]
pub(crate) fn members(set: Squares) -> impl Iterator<Item = usize> {
    facts(set).members[..count(set)].iter().map(|&square| square.into())
}

/// The members that are part of a whole line.
#[inline]
pub(crate) fn on_lines(set: Squares) -> Squares {
    facts(set).on_lines
}

/// The squares that would make a line with two members.
#[inline]
pub(crate) fn completing(set: Squares) -> Squares {
    facts(set).completing
}

/// Where a square goes under one of the eight rotations and reflections.
pub(crate) fn turned(square: usize, way: usize) -> usize {
    let mirrored = |coord: usize, bit: usize| if way & bit == 0 { coord } else { 2 - coord };
    let (column, row) = (mirrored(square % 3, 1), mirrored(square / 3, 2));
    if way & 4 == 0 { 3 * row + column } else { 3 * column + row }
}
