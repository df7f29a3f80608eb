//! One pass over the lines of a position.

use noughts_sdk::Cell;

use super::bits::Bits;
use super::bounds::weight;
use super::node::{ATTACKER, Masks, Node};

pub(super) struct Survey<const W: usize> {
    /// For each side, the free cells of each line that it could still make.
    pub(super) lines: [Vec<Bits<W>>; 2],
    /// For each side, the cells that would complete a line.
    pub(super) completing: [Bits<W>; 2],
    /// For each side, the cells that would threaten to.
    pub(super) threatening: [Bits<W>; 2],
    /// The cells, free or not, of the lines that someone could still make.
    pub(super) live: Bits<W>,
    /// For each cell, the weight of those lines through it.
    pub(super) worth: Vec<u64>,
    /// For each cell, the free cells that are on all those lines through it.
    companions: Vec<Bits<W>>,
}

impl<const W: usize> Survey<W> {
    pub(super) fn new(cells: usize) -> Self {
        Self {
            lines: [Vec::new(), Vec::new()],
            completing: [Bits::NONE; 2],
            threatening: [Bits::NONE; 2],
            live: Bits::NONE,
            worth: vec![0; cells],
            companions: vec![Bits::NONE; cells],
        }
    }

    pub(super) fn read(&mut self, masks: &Masks<W>, node: &Node<W>) {
        self.live = Bits::NONE;
        for side in 0..2 {
            let (own, theirs) = (node.marks[side], node.marks[1 - side]);
            let (mut completing, mut threatening) = (Bits::NONE, Bits::NONE);
            self.lines[side].clear();
            for (index, &line) in masks.lines.iter().enumerate() {
                if (line & theirs).any()
                    || masks.flanks.get(index).is_some_and(|&f| (f & own).any())
                {
                    continue;
                }
                let free = line & !own;
                let missing = free.len();
                if missing == 1 {
                    completing |= free;
                } else if missing == 2 {
                    threatening |= free;
                }
                self.live |= line;
                self.lines[side].push(free);
            }
            (self.completing[side], self.threatening[side]) = (completing, threatening);
        }
    }

    /// Fills in `worth`. The attacker's lines count double, except for an attacker that would spend
    /// one on a threat: with no forcing win in sight, that is seldom its best use.
    pub(super) fn weigh(&mut self, mover: usize) {
        self.worth.fill(0);
        self.companions.fill(!Bits::NONE);
        for (side, lines) in self.lines.iter().enumerate() {
            for &line in lines {
                let missing = line.len();
                let double = side == ATTACKER && !(mover == ATTACKER && missing == 2);
                let weight = weight(missing) << u32::from(double);
                for cell in line.cells() {
                    self.worth[cell] += weight;
                    self.companions[cell] &= line;
                }
            }
        }
    }

    /// After `weigh`: whether another cell is on all the live lines of this one, and so is at least
    /// as good in a monotone game. Of two with the same lines, the earlier counts as better.
    pub(super) fn is_dominated(&self, cell: Cell) -> bool {
        let mut rivals = (self.companions[cell] & !Bits::only(cell)).cells();
        rivals.any(|rival| rival < cell || !self.companions[rival].has(cell))
    }
}
