//! Builds a move from cells, by the rules' own description of the legal ones.

use noughts_core::{Legal, VariantInfo};
use noughts_sdk::{Cell, MoveParts};

#[derive(Default)]
pub(super) struct Picker {
    /// The cell whose mark has been picked up.
    pub held: Option<Cell>,
    /// Moves that share their cells, and differ in a mark or a word.
    pub options: Vec<MoveParts>,
    pub selected: usize,
}

pub(super) enum Picked {
    Move(MoveParts),
    /// The move needs a further cell, or one of the options.
    Part,
    Nothing,
}

impl Picker {
    pub(super) fn is_idle(&self) -> bool {
        self.held.is_none() && self.options.is_empty()
    }

    pub(super) fn pick(&mut self, cell: Cell, legal: &[Legal], variant: &VariantInfo) -> Picked {
        let ending = |from: Option<Cell>, to: Cell| -> Vec<MoveParts> {
            let all = legal.iter().map(|legal| &legal.parts);
            all.filter(|parts| (parts.from, parts.to) == (from, Some(to))).cloned().collect()
        };
        let can_lift = legal.iter().any(|legal| legal.parts.from == Some(cell));
        let mut moves = ending(self.held, cell);
        if self.held == Some(cell) {
            // A second pick puts the mark down, and plays what else there is to play on its cell.
            moves.extend(ending(None, cell));
            self.held = None;
        } else if can_lift && (self.held.is_none() || moves.is_empty()) {
            (self.held, moves) = (Some(cell), Vec::new());
        } else if moves.is_empty() {
            moves = ending(self.held, landing(cell, legal, variant));
        }
        (self.options, self.selected) = (Vec::new(), 0);
        match moves.len() {
            0 if !can_lift => Picked::Nothing,
            1 => Picked::Move(moves.remove(0)),
            _ => {
                self.options = moves;
                Picked::Part
            }
        }
    }

    /// The cells on which the next pick does something.
    pub(super) fn targets<'a>(&self, legal: &'a [Legal]) -> impl Iterator<Item = Cell> + use<'a> {
        let held = self.held;
        legal.iter().filter_map(move |Legal { parts, .. }| match held {
            None => parts.from.or(parts.to),
            Some(_) => parts.to.filter(|_| parts.from == held),
        })
    }

    pub(super) fn step(&mut self, by: isize) {
        self.selected =
            (self.selected as isize + by).rem_euclid(self.options.len() as isize) as usize;
    }
}

/// Where a mark dropped at a cell comes to rest: the cell itself, unless marks fall.
pub(super) fn landing(cell: Cell, legal: &[Legal], variant: &VariantInfo) -> Cell {
    let (columns, rows) = variant.notation.shape().board();
    let column = |cell: Cell| (cell / (columns * rows), cell % columns);
    let targets = legal.iter().filter_map(|legal| legal.parts.to);
    let below = targets.filter(|&to| variant.notation.marks_fall() && column(to) == column(cell));
    below.min_by_key(|to| to.abs_diff(cell)).unwrap_or(cell)
}

/// What tells a move from the others on its cell.
pub(super) fn option_label(parts: &MoveParts, variant: &VariantInfo) -> String {
    let mark = parts.mark.map(|mark| variant.notation.marks()[mark].as_str());
    match mark.into_iter().chain(parts.word.as_deref()).collect::<Vec<_>>() {
        words if words.is_empty() => variant.notation.name(parts),
        words => words.join(" "),
    }
}

/// The moves that have no cell.
pub(super) fn words(legal: &[Legal]) -> impl Iterator<Item = &MoveParts> {
    legal.iter().map(|legal| &legal.parts).filter(|parts| parts.to.is_none())
}
