//! A position as bitboards, and the masks that it is read with.

use std::sync::Arc;

use noughts_kernels::Layout;
use noughts_sdk::{Cell, Position};

use super::bits::Bits;
use crate::layout::claims;

/// The side that is asked to win. The other succeeds with a draw.
pub(super) const ATTACKER: usize = 0;
pub(super) const DEFENDER: usize = 1;

#[derive(Clone, Copy)]
pub(super) struct Node<const W: usize> {
    pub(super) marks: [Bits<W>; 2],
    pub(super) playable: Bits<W>,
    pub(super) mover: usize,
}

pub(super) struct Masks<const W: usize> {
    pub(super) layout: Arc<Layout>,
    pub(super) open: Bits<W>,
    pub(super) lines: Vec<Bits<W>>,
    /// For each cell, how many lines pass through it.
    pub(super) crossings: Vec<u32>,
    /// For each cell, a small number that is highest in the middle of the board.
    pub(super) centralities: Vec<u64>,
    /// The open cells that are on no line.
    pub(super) off_lines: Bits<W>,
    /// No two cells are together on more lines than this.
    pub(super) most_in_common: u32,
    /// For each line, if the rule is `exact`.
    pub(super) flanks: Vec<Bits<W>>,
    /// For each cell, the one that taking it makes playable.
    above: Vec<Bits<W>>,
}

impl<const W: usize> Masks<W> {
    pub(super) fn new(layout: Arc<Layout>) -> Self {
        let open: Bits<W> = (0..layout.shape.cells()).filter(|&c| !layout.blocked[c]).collect();
        let (columns, rows) = layout.shape.board();
        let above = |cell: Cell| {
            let height = if layout.rule.gravity { cell / columns % rows } else { 0 };
            let higher = (1..=height).map(|rise| cell - rise * columns);
            higher.filter(|&cell| open.has(cell)).take(1).collect()
        };
        let mask = |line: &[u16]| line.iter().map(|&cell| Cell::from(cell)).collect();
        let flanked = if layout.rule.exact { layout.lines().len() } else { 0 };
        let longest = layout.shape.sizes().iter().copied().max().unwrap_or(0);
        let length = layout.rule.length;
        let centrality = |cell| {
            let axes = layout.shape.sizes().iter().zip(layout.shape.coords(cell));
            axes.map(|(size, at)| (at * (size - 1 - at)) as u64).sum()
        };
        Self {
            open,
            crossings: (0..layout.shape.cells())
                .map(|it| layout.through(it).len() as u32)
                .collect(),
            centralities: (0..layout.shape.cells()).map(centrality).collect(),
            off_lines: open.cells().filter(|&cell| layout.through(cell).is_empty()).collect(),
            most_in_common: match layout.rule.wrap {
                true => u32::MAX,
                false => (longest + 1).saturating_sub(length).min(length) as u32,
            },
            lines: layout.lines().map(mask).collect(),
            flanks: (0..flanked).map(|line| layout.flanks(line).collect()).collect(),
            above: (0..layout.shape.cells()).map(above).collect(),
            layout,
        }
    }

    /// The position, with its mover on the side given.
    pub(super) fn node(&self, position: &Position, mover: usize) -> Node<W> {
        let mut marks = [Bits::NONE; 2];
        claims(position).for_each(|(cell, side)| marks[side ^ mover] |= Bits::only(cell));
        let free = self.open & !(marks[0] | marks[1]);
        let unsupported = free.cells().fold(Bits::NONE, |all, cell| all | self.above[cell]);
        Node { marks, playable: free & !unsupported, mover }
    }

    #[inline]
    pub(super) fn after(&self, mut node: Node<W>, cell: Cell) -> Node<W> {
        node.marks[node.mover] |= Bits::only(cell);
        node.playable = node.playable & !Bits::only(cell) | self.above[cell];
        node.mover = 1 - node.mover;
        node
    }

    /// Those of the moves that make none of these cells playable.
    #[inline]
    pub(super) fn not_under(&self, moves: Bits<W>, cells: Bits<W>) -> Bits<W> {
        match self.layout.rule.gravity && cells.any() {
            true => moves.cells().filter(|&cell| !(self.above[cell] & cells).any()).collect(),
            false => moves,
        }
    }

    /// Whether one more mark can never harm its owner. Most shortcuts rest on that.
    pub(super) fn is_monotone(&self) -> bool {
        let rule = self.layout.rule;
        !(rule.gravity || rule.misere || rule.exact)
    }
}
