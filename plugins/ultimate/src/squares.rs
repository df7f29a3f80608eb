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
    /// The lines that have a member, and those that have two or more, a bit each.
    touched: u8,
    nearly_held: u8,
}

static FACTS: [Facts; 512] = {
    let mut table =
        [Facts { members: [0; 9], count: 0, on_lines: 0, touched: 0, nearly_held: 0 }; 512];
    let mut set = 0;
    while set <= ALL {
        let (facts, mut index) = (&mut table[set as usize], 0);
        while index < 9 {
            if set >> index & 1 == 1 {
                facts.members[facts.count as usize] = index as u8;
                facts.count += 1;
            }
            if index < LINES.len() {
                let held = (set & LINES[index]).count_ones();
                facts.on_lines |= if held == 3 { LINES[index] } else { 0 };
                facts.touched |= ((held >= 1) as u8) << index;
                facts.nearly_held |= ((held >= 2) as u8) << index;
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

/// The lines that nothing blocks: all, those with one or more of `own`, and those with two or more.
#[inline]
fn open_lines(own: Squares, blocked: Squares) -> [u8; 3] {
    let open = !facts(blocked).touched;
    [open, open & facts(own).touched, open & facts(own).nearly_held]
}

/// 0 if no line can be made, and otherwise four less the number of squares that the nearest lacks.
#[inline]
pub(crate) fn nearness(own: Squares, blocked: Squares) -> usize {
    open_lines(own, blocked).into_iter().map(|lines| usize::from(lines != 0)).sum()
}

/// The squares that could be part of a line, those that would leave it one short or better, and
/// those that would complete it.
#[derive(Clone, Copy)]
pub(crate) struct Prospects(pub(crate) [Squares; 3]);

impl Prospects {
    #[inline]
    pub(crate) fn of(own: Squares, blocked: Squares) -> Self {
        static SQUARES_OF: [Squares; 256] = {
            let (mut table, mut lines) = ([0; 256], 1);
            while lines < table.len() {
                table[lines] = table[lines & (lines - 1)] | LINES[lines.trailing_zeros() as usize];
                lines += 1;
            }
            table
        };
        let (lines, free) =
            (open_lines(own, blocked), |lines| SQUARES_OF[usize::from(lines)] & !own);
        Self([free(lines[0]), free(lines[1]), free(lines[2])])
    }

    /// The low and the high bits of the levels.
    #[inline(always)]
    pub(crate) fn level_bits(self) -> [Squares; 2] {
        // Each set is part of the one before.
        let [possible, near, winning] = self.0;
        [possible ^ near ^ winning, near]
    }

    /// For each square, how many of the three sets have it.
    #[inline(always)]
    pub(crate) fn levels(self) -> impl Fn(usize) -> usize {
        let [low, high] = self.level_bits();
        let bits = usize::from(low) | usize::from(high) << 10;
        move |square| (bits >> square & 1) | (bits >> square >> 9 & 2)
    }
}

/// Where a square goes under one of the eight rotations and reflections.
pub(crate) fn turned(square: usize, way: usize) -> usize {
    let mirrored = |coord: usize, bit: usize| if way & bit == 0 { coord } else { 2 - coord };
    let (column, row) = (mirrored(square % 3, 1), mirrored(square / 3, 2));
    if way & 4 == 0 { 3 * row + column } else { 3 * column + row }
}
