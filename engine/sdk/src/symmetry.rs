//! Maps of a board's cells, and the groups that they generate, for `symmetries/1`.

use std::collections::HashSet;
use std::rc::Rc;

use crate::{Cell, Coords, MAX_TABLE_CELLS, Shape};

impl Shape {
    /// The image of each cell when its coordinates are changed. They must stay on the board.
    pub fn map_cells(&self, change: impl Fn(&mut Coords)) -> Vec<Cell> {
        let image = |cell| {
            let mut coords = self.coords(cell);
            change(&mut coords);
            coords.iter().zip(self.strides()).map(|(coord, stride)| coord * stride).sum()
        };
        (0..self.cells()).map(image).collect()
    }

    /// The mirror of each axis, the exchanges of equal axes and, with `wrap`, a shift along each
    /// axis. They keep every straight line.
    pub fn rigid_motions(&self, wrap: bool) -> Vec<Vec<Cell>> {
        let axes = || self.sizes().iter().copied().enumerate();
        let mirrors =
            axes().map(|(axis, size)| self.map_cells(|at| at[axis] = size - 1 - at[axis]));
        let exchanges = axes().flat_map(|(b, size)| {
            let equal = axes().take(b).filter(move |other| other.1 == size);
            equal.map(move |(a, _)| self.map_cells(|at| at.swap(a, b)))
        });
        let shifts = axes()
            .filter(|_| wrap)
            .map(|(axis, size)| self.map_cells(|at| at[axis] = (at[axis] + 1) % size));
        mirrors.chain(exchanges).chain(shifts).collect()
    }

    /// Whether a map leaves each cell on top of the one below it, as gravity needs.
    pub fn keeps_columns(&self, map: &[Cell]) -> bool {
        let (columns, rows) = self.board();
        let row = |cell: Cell| cell / columns % rows;
        map.iter().enumerate().all(|(cell, &image)| {
            row(image) == row(cell) && (row(cell) == 0 || map[cell - columns] == image - columns)
        })
    }
}

type Map = Rc<[u16]>;

/// Some one-to-one maps of the cells, and all that they make when one follows another.
pub struct SymmetryGroup {
    maps: Vec<Map>,
    members: HashSet<Map>,
    generators: Vec<Map>,
    limit: usize,
}

impl SymmetryGroup {
    /// The identity alone. It can grow to `most` maps, within [`MAX_TABLE_CELLS`].
    pub fn new(shape: &Shape, most: usize) -> Self {
        let identity: Map = (0..shape.cells() as u16).collect();
        Self {
            maps: vec![identity.clone()],
            members: HashSet::from([identity]),
            generators: Vec::new(),
            limit: most.min(MAX_TABLE_CELLS / shape.cells()),
        }
    }

    /// Whether any larger group is within the limit.
    pub fn can_grow(&self) -> bool {
        2 * self.maps.len() <= self.limit
    }

    /// Adds a map. If that would pass the limit, the group stays as it is, and it returns false.
    pub fn add(&mut self, map: &[Cell]) -> bool {
        let generator: Map = map.iter().map(|&cell| cell as u16).collect();
        if self.members.contains(&generator) {
            return true;
        } else if !self.can_grow() {
            return false;
        }
        let then = |first: &Map, second: &Map| -> Map {
            first.iter().map(|&cell| second[usize::from(cell)]).collect()
        };
        // Dimino's algorithm: the larger group is built a coset of this one at a time.
        let order = self.maps.len();
        self.generators.push(generator);
        let mut coset = 0;
        while coset < self.maps.len() {
            for index in 0..self.generators.len() {
                let leader = then(&self.maps[coset], &self.generators[index]);
                if self.members.contains(&leader) {
                    continue;
                }
                if self.maps.len() + order > self.limit {
                    self.maps.truncate(order);
                    self.members = self.maps.iter().cloned().collect();
                    self.generators.pop();
                    return false;
                }
                for member in 0..order {
                    let map = then(&self.maps[member], &leader);
                    self.members.insert(map.clone());
                    self.maps.push(map);
                }
            }
            coset += order;
        }
        true
    }

    /// Every map, with the identity first.
    pub fn maps(&self) -> impl Iterator<Item = Vec<Cell>> {
        self.maps.iter().map(|map| map.iter().map(|&cell| Cell::from(cell)).collect())
    }
}
