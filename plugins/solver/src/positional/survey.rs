//! What the lines of a position say. On a large board few have a mark, and only those are read.

use noughts_sdk::Cell;

use super::bits::Bits;
use super::bounds::weight;
use super::node::{ATTACKER, Masks, Node};

pub(super) struct Survey<const W: usize> {
    /// For each side, the weight of the lines that it could still make.
    pub(super) weight: [u64; 2],
    /// For each side, the cells that would complete a line.
    pub(super) completing: [Bits<W>; 2],
    /// For each side, the cells that would threaten to.
    pub(super) threatening: [Bits<W>; 2],
    /// The cells, free or not, that are on no line that anyone could still make.
    pub(super) dead: Bits<W>,
    /// For each line, each side's marks.
    counts: Vec<[u16; 2]>,
    /// For each line, a bit for each side that could still make it.
    open: Vec<u8>,
    /// The lines that may differ from those of an empty board.
    changed: Vec<u32>,
    /// For each cell, the lines through it that someone could still make.
    live_lines: Vec<u32>,
    /// For each cell, how much its lines matter to the mover. It is filled in for a ranking.
    worths: Vec<u64>,
    mover: usize,
}

impl<const W: usize> Survey<W> {
    pub(super) fn new(masks: &Masks<W>) -> Self {
        Self {
            weight: [0; 2],
            completing: [Bits::NONE; 2],
            threatening: [Bits::NONE; 2],
            dead: Bits::NONE,
            counts: vec![[0; 2]; masks.lines.len()],
            open: vec![3; masks.lines.len()],
            changed: Vec::new(),
            live_lines: masks.crossings.clone(),
            worths: Vec::new(),
            mover: 0,
        }
    }

    pub(super) fn read(&mut self, masks: &Masks<W>, node: &Node<W>) {
        let (layout, length) = (&*masks.layout, masks.layout.rule.length);
        for line in self.changed.drain(..) {
            (self.counts[line as usize], self.open[line as usize]) = ([0; 2], 3);
        }
        // A line with no mark can be too long, or a threat.
        let reads_all = layout.rule.exact || length <= 2;
        self.changed.extend(0..if reads_all { masks.lines.len() as u32 } else { 0 });
        for side in 0..2 {
            for &line in node.marks[side].cells().flat_map(|cell| layout.through(cell)) {
                if self.counts[line as usize] == [0; 2] && !reads_all {
                    self.changed.push(line);
                }
                self.counts[line as usize][side] += 1;
            }
        }
        let empty_lines = (masks.lines.len() - self.changed.len()) as u64;
        (self.weight, self.dead) = ([empty_lines * weight(length); 2], masks.off_lines);
        (self.completing, self.threatening) = ([Bits::NONE; 2], [Bits::NONE; 2]);
        self.live_lines.copy_from_slice(&masks.crossings);
        self.mover = node.mover;
        for &line in &self.changed {
            let (line, mut open) = (line as usize, 0);
            for side in 0..2 {
                let (counts, own) = (self.counts[line], node.marks[side]);
                if counts[1 - side] > 0
                    || masks.flanks.get(line).is_some_and(|&it| (it & own).any())
                {
                    continue;
                }
                let missing = length - usize::from(counts[side]);
                if missing == 1 {
                    self.completing[side] |= masks.lines[line] & !own;
                } else if missing == 2 {
                    self.threatening[side] |= masks.lines[line] & !own;
                }
                self.weight[side] += weight(missing);
                open |= 1 << side;
            }
            self.open[line] = open;
            for &cell in layout.line(line).iter().filter(|_| open == 0) {
                self.live_lines[usize::from(cell)] -= 1;
                if self.live_lines[usize::from(cell)] == 0 {
                    self.dead |= Bits::only(cell.into());
                }
            }
        }
    }

    /// The free cells of each line that the attacker could still make.
    pub(super) fn attacks(
        &self,
        masks: &Masks<W>,
        node: &Node<W>,
    ) -> impl Iterator<Item = Bits<W>> {
        let lines =
            masks.lines.iter().zip(&self.open).filter(|(_, open)| *open >> ATTACKER & 1 == 1);
        lines.map(|(&line, _)| line & !node.marks[ATTACKER])
    }

    pub(super) fn find_worths(&mut self, masks: &Masks<W>) {
        let length = masks.layout.rule.length;
        // The attacker's lines count double, unless it would spend one on a threat: with no
        // forcing win in sight, that is seldom its best use.
        let worth = |counts: [u16; 2], open: u8| {
            let of = |side: usize| {
                let missing = length - usize::from(counts[side]);
                let double = side == ATTACKER && !(self.mover == ATTACKER && missing == 2);
                (weight(missing) << u32::from(double)) * u64::from(open >> side & 1)
            };
            of(0) + of(1)
        };
        let empty = worth([0; 2], 3);
        self.worths.clear();
        let cells = masks.crossings.iter().zip(&masks.centralities);
        self.worths.extend(cells.map(|(&lines, centrality)| u64::from(lines) * empty + centrality));
        for &line in &self.changed {
            let change =
                worth(self.counts[line as usize], self.open[line as usize]).wrapping_sub(empty);
            for &cell in masks.layout.line(line as usize) {
                self.worths[usize::from(cell)] =
                    self.worths[usize::from(cell)].wrapping_add(change);
            }
        }
    }

    #[inline]
    pub(super) fn worth(&self, cell: Cell) -> u64 {
        self.worths[cell]
    }

    /// Whether another free cell is on all the live lines of this one, and so is at least as good in
    /// a monotone game. Of two with the same lines, the earlier counts as better.
    #[inline]
    pub(super) fn is_dominated(&self, masks: &Masks<W>, free: Bits<W>, cell: Cell) -> bool {
        let on_same_lines = |cell: Cell| {
            let mut others = free & !Bits::only(cell);
            for &line in masks.layout.through(cell).iter().rev() {
                if self.open[line as usize] != 0 {
                    others &= masks.lines[line as usize];
                    if !others.any() {
                        break;
                    }
                }
            }
            others
        };
        self.live_lines[cell] <= masks.most_in_common
            && on_same_lines(cell)
                .cells()
                .any(|other| other < cell || !on_same_lines(other).has(cell))
    }
}
