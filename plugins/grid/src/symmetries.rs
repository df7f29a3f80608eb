//! The maps of the cells that keep the game, for `symmetries/1`.
//!
//! Mirrors, exchanges of equal axes and the shifts of a wrapped board keep every straight run. Some
//! boards have more, such as turning a 4x4x4 cube inside out; those are checked against the lines.

use std::collections::HashSet;
use std::rc::Rc;

use noughts_sdk::{Cell, Coords, Lines, MAX_TABLE_CELLS, Shape};

use crate::geometry::Geometry;

type Map = Rc<[u16]>;

/// More shuffles, or more scalings, than this would make a group far past the table's limit.
const MAX_OF_A_KIND: usize = 8;

/// A group, with the identity first. Where the whole group is past the limit, it is a subgroup.
pub(crate) fn find(geometry: &Geometry) -> Option<Vec<Vec<Cell>>> {
    let Geometry { shape, rule, .. } = *geometry;
    let mut group = Group::trivial(shape.cells());
    let allowed = |map: &Map| !rule.gravity || keeps_columns(&shape, map);
    rigid_motions(&shape, rule.wrap).into_iter().filter(allowed).for_each(|map| group.add(map));

    // A map that keeps the lines need not keep what lies beyond their ends, which `exact` looks at.
    let overlong = |&direction: &_| shape.longest_run(direction, rule.wrap) > rule.length;
    if group.can_grow() && !(rule.exact && shape.directions().iter().any(overlong)) {
        let mut candidates = distortions(&shape, rule.length, rule.wrap);
        candidates.retain(allowed);
        if !candidates.is_empty()
            && let Some(lines) = Lines::straight(&shape, rule.length, rule.wrap)
        {
            let lines: HashSet<_> = lines.iter().map(|line| sorted(line.iter().copied())).collect();
            let image = |map: &Map, line: &[u32]| {
                sorted(line.iter().map(|&cell| u32::from(map[cell as usize])))
            };
            candidates.retain(|map| lines.iter().all(|line| lines.contains(&image(map, line))));
            candidates.into_iter().for_each(|map| group.add(map));
        }
    }

    let blocked = &geometry.blocked;
    let maps = group.maps.iter().map(|map| map.iter().map(|&cell| Cell::from(cell)).collect());
    let keeps_blocked =
        |map: &Vec<Cell>| map.iter().zip(blocked).all(|(&image, &was)| blocked[image] == was);
    Some(maps.filter(keeps_blocked).collect())
}

fn sorted(cells: impl Iterator<Item = u32>) -> Vec<u32> {
    let mut cells: Vec<_> = cells.collect();
    cells.sort_unstable();
    cells
}

fn map_of(shape: &Shape, change: impl Fn(&mut Coords)) -> Map {
    let image = |cell| {
        let mut coords = shape.coords(cell);
        change(&mut coords);
        coords.iter().zip(shape.strides()).map(|(coord, stride)| coord * stride).sum::<usize>()
    };
    (0..shape.cells()).map(|cell| image(cell) as u16).collect()
}

/// Whether each cell stays on top of the one below it.
fn keeps_columns(shape: &Shape, map: &Map) -> bool {
    let (columns, rows) = shape.board();
    let row = |cell: usize| cell / columns % rows;
    map.iter().map(|&image| usize::from(image)).enumerate().all(|(cell, image)| {
        row(image) == row(cell)
            && (row(cell) == 0 || usize::from(map[cell - columns]) == image - columns)
    })
}

fn equal_axes(shape: &Shape) -> impl Iterator<Item = (usize, usize)> {
    let sizes = shape.sizes();
    (0..sizes.len())
        .flat_map(|b| (0..b).map(move |a| (a, b)))
        .filter(|&(a, b)| sizes[a] == sizes[b])
}

fn rigid_motions(shape: &Shape, wrap: bool) -> Vec<Map> {
    let axes = || shape.sizes().iter().copied().enumerate();
    let mirrors = axes().map(|(axis, size)| map_of(shape, |at| at[axis] = size - 1 - at[axis]));
    let exchanges = equal_axes(shape).map(|(a, b)| map_of(shape, |at| at.swap(a, b)));
    let shifts = axes()
        .filter(|_| wrap)
        .map(|(axis, size)| map_of(shape, |at| at[axis] = (at[axis] + 1) % size));
    mirrors.chain(exchanges).chain(shifts).collect()
}

/// One-to-one maps that keep the lines of some boards only.
fn distortions(shape: &Shape, length: usize, wrap: bool) -> Vec<Map> {
    let sizes = shape.sizes();
    let mut maps = Vec::new();
    if sizes.contains(&length) {
        // Swaps the same two places, and their mirror images, on every axis that a line spans.
        let last = length - 1;
        let neighbours = (1..length / 2).map(|place| (place - 1, place));
        for (a, b) in std::iter::once((0, last)).chain(neighbours).take(MAX_OF_A_KIND) {
            let trades = [(a, b), (b, a), (last - a, last - b), (last - b, last - a)];
            maps.push(map_of(shape, |at| {
                for (coord, _) in at.iter_mut().zip(sizes).filter(|(_, size)| **size == length) {
                    *coord = trades.iter().find(|trade| trade.0 == *coord).map_or(*coord, |t| t.1);
                }
            }));
        }
    }
    if wrap {
        let shear = |(a, b)| map_of(shape, |at| at[a] = (at[a] + at[b]) % sizes[a]);
        maps.extend(equal_axes(shape).map(shear));
        let coprime = |&factor: &usize| {
            (2..=factor).all(|part| factor % part != 0 || !shape.cells().is_multiple_of(part))
        };
        let longest = sizes.iter().copied().max().unwrap_or(1);
        maps.extend((2..longest).filter(coprime).take(MAX_OF_A_KIND).map(|factor| {
            map_of(shape, |at| {
                at.iter_mut().zip(sizes).for_each(|(coord, size)| *coord = *coord * factor % size);
            })
        }));
    }
    maps
}

struct Group {
    maps: Vec<Map>,
    members: HashSet<Map>,
    generators: Vec<Map>,
    limit: usize,
}

impl Group {
    fn trivial(cells: usize) -> Self {
        let identity: Map = (0..cells as u16).collect();
        Self {
            maps: vec![identity.clone()],
            members: HashSet::from([identity]),
            generators: Vec::new(),
            limit: MAX_TABLE_CELLS / cells,
        }
    }

    fn can_grow(&self) -> bool {
        2 * self.maps.len() <= self.limit
    }

    /// Dimino's algorithm: the larger group is built a coset of this one at a time. If it would
    /// pass the limit, this one stays as it is.
    fn add(&mut self, generator: Map) {
        if !self.can_grow() || self.members.contains(&generator) {
            return;
        }
        let then = |first: &Map, second: &Map| -> Map {
            first.iter().map(|&cell| second[usize::from(cell)]).collect()
        };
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
                    return;
                }
                for member in 0..order {
                    let map = then(&self.maps[member], &leader);
                    self.members.insert(map.clone());
                    self.maps.push(map);
                }
            }
            coset += order;
        }
    }
}
