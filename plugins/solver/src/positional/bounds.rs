//! Shows, with no search, that a defender who may take any free cell can block every line.

use noughts_sdk::Cell;

use super::bits::Bits;

/// The weight of a complete line. Each missing mark halves it.
pub(super) const WHOLE: u64 = 1 << 32;

/// Lines that weigh this much are hardly ever blocked so easily.
pub(super) const MAX_BLOCKABLE_WEIGHT: u64 = 3 * WHOLE;

/// Never less than the true weight.
#[inline]
pub(super) fn weight(missing: usize) -> u64 {
    WHOLE >> missing.min(32)
}

#[derive(Default)]
pub(super) struct Blocker<const W: usize> {
    /// After a success: the pairs that it used, end to end, and whether every line holds one.
    pub(super) pairs: Vec<Cell>,
    pub(super) is_all_paired: bool,
    lines: Vec<Bits<W>>,
}

impl<const W: usize> Blocker<W> {
    /// `lines` holds the free cells of each line that the attacker could still make.
    pub(super) fn can_block_all(
        &mut self,
        lines: impl Iterator<Item = Bits<W>>,
        attacker_moves: bool,
    ) -> bool {
        self.pairs.clear();
        self.lines.clear();
        self.lines.extend(lines);
        self.drop_lines_with_a_private_pair();
        let is_light = potential_is_low(&self.lines, attacker_moves);
        self.is_all_paired = !is_light || self.lines.is_empty();
        is_light || can_be_paired(&self.lines, &mut self.pairs)
    }

    /// A line with two cells that are on no other is blocked by answering one with the other.
    fn drop_lines_with_a_private_pair(&mut self) {
        loop {
            let (mut seen, mut shared, before) = (Bits::NONE, Bits::NONE, self.lines.len());
            for &line in &self.lines {
                shared |= seen & line;
                seen |= line;
            }
            self.lines.retain(|&line| {
                let mut private = (line & !shared).cells();
                let pair = private.next().zip(private.next());
                pair.inspect(|&(a, b)| self.pairs.extend([a, b])).is_none()
            });
            if self.lines.len() == before {
                return;
            }
        }
    }
}

/// Erdős and Selfridge: a defender who always takes the heaviest cell keeps the total weight of the
/// lines from growing, so one who is to move with less than a whole line's weight is safe.
fn potential_is_low<const W: usize>(lines: &[Bits<W>], attacker_moves: bool) -> bool {
    let total: u64 = lines.iter().map(|line| weight(line.len())).sum();
    if total >= WHOLE || !attacker_moves {
        return total < WHOLE;
    }
    let mut by_cell = [[0; 64]; W];
    for line in lines {
        line.cells().for_each(|cell| by_cell[cell / 64][cell % 64] += weight(line.len()));
    }
    by_cell.as_flattened().iter().all(|gain| total + gain < WHOLE)
}

/// Looks greedily for pairs of cells, no two sharing one, such that every line holds a pair.
fn can_be_paired<const W: usize>(lines: &[Bits<W>], pairs: &mut Vec<Cell>) -> bool {
    let cells = lines.iter().fold(Bits::NONE, |all, &line| all | line);
    if lines.len() > cells.len().min(64) {
        return false;
    }
    // For each cell, the set of lines through it.
    let mut through = [[0u64; 64]; W];
    let through = through.as_flattened_mut();
    let mut room = [0u16; 64];
    for (index, line) in lines.iter().enumerate() {
        line.cells().for_each(|cell| through[cell] |= 1 << index);
        room[index] = line.len() as u16;
    }
    let members = |set: u64| Bits([set]).cells();
    let mut open = (0..lines.len()).fold(0u64, |set, index| set | 1 << index);
    let mut unused = cells;
    while let Some(tightest) = members(open).min_by_key(|&index| room[index]) {
        let choices = lines[tightest] & unused;
        let mut best = None;
        for (skipped, a) in choices.cells().enumerate() {
            for b in choices.cells().skip(skipped + 1) {
                let covered = (through[a] & through[b] & open).count_ones() as i32;
                let harm = |index: usize| {
                    if room[index] <= 2 { 1000 } else { 12 / i32::from(room[index] - 1) }
                };
                let harmed: i32 = members((through[a] ^ through[b]) & open).map(harm).sum();
                best = best.max(Some((12 * covered - harmed, a, b)));
            }
        }
        let Some((_, a, b)) = best.filter(|&(worth, ..)| worth > -500) else { return false };
        pairs.extend([a, b]);
        open &= !(through[a] & through[b]);
        unused &= !(Bits::only(a) | Bits::only(b));
        members((through[a] | through[b]) & open).for_each(|index| room[index] -= 1);
    }
    true
}
