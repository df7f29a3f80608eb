//! The rules once more, slowly and by coordinates, with nothing cached.

use std::collections::BTreeSet;

use noughts_sdk::{Cell, Seat, Seats, Shape};

use crate::variant::Variant;

#[derive(Clone)]
pub struct Referee<'a> {
    variant: &'a Variant,
    shape: Shape,
    pub owners: Vec<Option<Seat>>,
    pub played: usize,
    /// The cells of the runs that the last move completed.
    pub winning: BTreeSet<Cell>,
}

impl<'a> Referee<'a> {
    pub fn new(variant: &'a Variant) -> Self {
        let shape = variant.shape();
        Self {
            variant,
            shape,
            owners: vec![None; shape.cells()],
            played: 0,
            winning: BTreeSet::new(),
        }
    }

    fn is_free(&self, cell: Cell) -> bool {
        self.owners[cell].is_none() && !self.variant.blocked.contains(&cell)
    }

    fn directions(&self) -> Vec<Vec<isize>> {
        let extend = |directions: Vec<Vec<isize>>, _| {
            directions
                .iter()
                .flat_map(|start| [-1, 0, 1].map(|step| [start, &[step][..]].concat()))
                .collect()
        };
        let mut directions = self.variant.size.iter().fold(vec![vec![]], extend);
        directions.retain(|direction| direction.iter().any(|&step| step != 0));
        directions
    }

    fn shifted(&self, cell: Cell, direction: &[isize], steps: isize, wrap: bool) -> Option<Cell> {
        let mut coords = self.shape.coords(cell);
        for (axis, &size) in self.variant.size.iter().enumerate() {
            let place = coords[axis] as isize + direction[axis] * steps;
            coords[axis] =
                usize::try_from(if wrap { place.rem_euclid(size as isize) } else { place }).ok()?;
        }
        self.shape.cell(&coords)
    }

    pub fn lines(&self) -> BTreeSet<BTreeSet<Cell>> {
        let mut lines = BTreeSet::new();
        for direction in self.directions() {
            for first in 0..self.shape.cells() {
                let line: BTreeSet<_> = (0..self.variant.line as isize)
                    .map_while(|steps| self.shifted(first, &direction, steps, self.variant.wrap))
                    .filter(|cell| !self.variant.blocked.contains(cell))
                    .collect();
                if line.len() == self.variant.line {
                    lines.insert(line);
                }
            }
        }
        lines
    }

    pub fn moves(&self) -> Vec<Cell> {
        let axes = self.variant.size.len();
        let down: Vec<_> = (0..axes).map(|axis| isize::from(axis + 1 == axes)).collect();
        let would_fall = |cell| {
            let mut below = (1..).map_while(|steps| self.shifted(cell, &down, steps, false));
            self.variant.gravity && axes > 1 && below.any(|lower| self.is_free(lower))
        };
        (0..self.shape.cells()).filter(|&cell| self.is_free(cell) && !would_fall(cell)).collect()
    }

    pub fn play(&mut self, cell: Cell) {
        self.owners[cell] = Some(self.played % self.variant.seats);
        self.played += 1;
        for direction in self.directions() {
            let mut run = BTreeSet::from([cell]);
            for sign in [1, -1] {
                run.extend(
                    (1..)
                        .map_while(|steps| {
                            self.shifted(cell, &direction, sign * steps, self.variant.wrap)
                        })
                        .take_while(|&next| next != cell && self.owners[next] == self.owners[cell]),
                );
            }
            if run.len() == self.variant.line
                || run.len() > self.variant.line && !self.variant.exact
            {
                self.winning.extend(run);
            }
        }
    }

    pub fn winners(&self) -> Option<Seats> {
        if self.winning.is_empty() {
            let is_full = (0..self.shape.cells()).all(|cell| !self.is_free(cell));
            return (is_full || Some(self.played) == self.variant.move_limit)
                .then_some(Seats::NOBODY);
        }
        let maker = (self.played - 1) % self.variant.seats;
        let wins = |&seat: &Seat| (seat == maker) != self.variant.misere;
        Some(Seats((0..self.variant.seats).filter(wins).map(|seat| 1 << seat).sum()))
    }
}
