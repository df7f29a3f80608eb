//! One pass over the lines of a position.

use noughts_sdk::Cell;

use super::bits::Bits;
use super::bounds::weight;
use super::node::{ATTACKER, Masks, Node};

pub(super) struct Survey<const W: usize> {
    /// For each side, the free cells of each line that it could still make.
    pub(super) lines: [Vec<Bits<W>>; 2],
    /// For each side, the weight of those lines.
    pub(super) weight: [u64; 2],
    /// For each side, the cells that would complete a line.
    pub(super) completing: [Bits<W>; 2],
    /// For each side, the cells that would threaten to.
    pub(super) threatening: [Bits<W>; 2],
    /// The cells, free or not, of the lines that someone could still make.
    pub(super) live: Bits<W>,
    /// For each line, how much it matters to the mover: 0 if nobody can make it.
    line_weights: Vec<u64>,
}

impl<const W: usize> Survey<W> {
    pub(super) fn new(masks: &Masks<W>) -> Self {
        Self {
            lines: [Vec::new(), Vec::new()],
            weight: [0; 2],
            completing: [Bits::NONE; 2],
            threatening: [Bits::NONE; 2],
            live: Bits::NONE,
            line_weights: vec![0; masks.lines.len()],
        }
    }

    pub(super) fn read(&mut self, masks: &Masks<W>, node: &Node<W>) {
        let mut live = Bits::NONE;
        self.line_weights.fill(0);
        for side in 0..2 {
            let (own, theirs) = (node.marks[side], node.marks[1 - side]);
            let (mut completing, mut threatening, mut total) = (Bits::NONE, Bits::NONE, 0);
            self.lines[side].clear();
            let lines = masks.lines.iter().zip(&mut self.line_weights);
            for (index, (&line, line_weight)) in lines.enumerate() {
                let overlong = masks.flanks.get(index).is_some_and(|&flanks| (flanks & own).any());
                if (line & theirs).any() || overlong {
                    continue;
                }
                let free = line & !own;
                // On a large board most lines are empty, and counting is slow.
                let empty = W > 1 && !(line & own).any();
                let missing = if empty { masks.layout.rule.length } else { free.len() };
                if missing == 1 {
                    completing |= free;
                } else if missing == 2 {
                    threatening |= free;
                }
                // The attacker's lines count double, unless it would spend one on a threat: with no
                // forcing win in sight, that is seldom its best use.
                let double = side == ATTACKER && !(node.mover == ATTACKER && missing == 2);
                *line_weight += weight(missing) << u32::from(double);
                total += weight(missing);
                live |= line;
                self.lines[side].push(free);
            }
            (self.completing[side], self.threatening[side]) = (completing, threatening);
            self.weight[side] = total;
        }
        self.live = live;
    }

    /// How much the lines through a cell matter.
    pub(super) fn worth(&self, masks: &Masks<W>, cell: Cell) -> u64 {
        masks.layout.through(cell).iter().map(|&line| self.line_weights[line as usize]).sum()
    }

    /// Whether another free cell is on all the live lines of this one, and so is at least as good in
    /// a monotone game. Of two with the same lines, the earlier counts as better.
    pub(super) fn is_dominated(&self, masks: &Masks<W>, free: Bits<W>, cell: Cell) -> bool {
        let on_same_lines = |cell: Cell| {
            let mut others = free & !Bits::only(cell);
            for &line in masks.layout.through(cell).iter().rev() {
                if self.line_weights[line as usize] > 0 {
                    others &= masks.lines[line as usize];
                    if !others.any() {
                        break;
                    }
                }
            }
            others
        };
        on_same_lines(cell).cells().any(|other| other < cell || !on_same_lines(other).has(cell))
    }
}
