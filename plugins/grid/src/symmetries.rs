//! The maps of the cells that keep the game, for `symmetries/1`.
//!
//! Mirrors, exchanges of equal axes and the shifts of a wrapped board keep every straight run. Some
//! boards have more, such as turning a 4x4x4 cube inside out; those are checked against the lines.

use std::collections::HashSet;

use noughts_sdk::{Cell, Lines, Shape, SymmetryGroup};

use crate::definition::Definition;
use crate::geometry::Geometry;

type Map = Vec<Cell>;

/// More shuffles, or more scalings, than this would make a group far past the table's limit.
const MAX_OF_A_KIND: usize = 8;

/// A group, with the identity first. Where the whole group is past the limit, it is a subgroup.
pub(crate) fn find(game: &Definition) -> Option<Vec<Vec<Cell>>> {
    let geometry @ &Geometry { shape, rule, .. } = &game.geometry;
    let mut group = SymmetryGroup::new(&shape, usize::MAX);
    let allowed = |map: &Map| !rule.gravity || shape.keeps_columns(map);
    shape.rigid_motions(rule.wrap).into_iter().filter(allowed).for_each(|map| _ = group.add(&map));

    // A map that keeps the lines need not keep what lies beyond their ends, which some options look at.
    let overlong = |&direction: &_| shape.longest_run(direction, rule.wrap) > rule.length;
    let ends_matter = geometry.ends_matter() && shape.directions().iter().any(overlong);
    if group.can_grow() && !ends_matter && game.renju.is_none() {
        let mut candidates = distortions(&shape, rule.length, rule.wrap);
        candidates.retain(allowed);
        if !candidates.is_empty()
            && let Some(lines) = Lines::straight(&shape, rule.length, rule.wrap)
        {
            let lines: HashSet<_> = lines.iter().map(|line| sorted(line.iter().copied())).collect();
            let image = |map: &Map, line: &[u32]| {
                sorted(line.iter().map(|&cell| map[cell as usize] as u32))
            };
            candidates.retain(|map| lines.iter().all(|line| lines.contains(&image(map, line))));
            candidates.into_iter().for_each(|map| _ = group.add(&map));
        }
    }

    let blocked = &geometry.blocked;
    let keeps_blocked =
        |map: &Vec<Cell>| map.iter().zip(blocked).all(|(&image, &was)| blocked[image] == was);
    Some(group.maps().filter(keeps_blocked).collect())
}

fn sorted(cells: impl Iterator<Item = u32>) -> Vec<u32> {
    let mut cells: Vec<_> = cells.collect();
    cells.sort_unstable();
    cells
}

fn equal_axes(shape: &Shape) -> impl Iterator<Item = (usize, usize)> {
    let sizes = shape.sizes();
    (0..sizes.len())
        .flat_map(|b| (0..b).map(move |a| (a, b)))
        .filter(|&(a, b)| sizes[a] == sizes[b])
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
            maps.push(shape.map_cells(|at| {
                for (coord, _) in at.iter_mut().zip(sizes).filter(|(_, size)| **size == length) {
                    *coord = trades.iter().find(|trade| trade.0 == *coord).map_or(*coord, |t| t.1);
                }
            }));
        }
    }
    if wrap {
        let shear = |(a, b)| shape.map_cells(|at| at[a] = (at[a] + at[b]) % sizes[a]);
        maps.extend(equal_axes(shape).map(shear));
        let coprime = |&factor: &usize| {
            (2..=factor).all(|part| factor % part != 0 || !shape.cells().is_multiple_of(part))
        };
        let longest = sizes.iter().copied().max().unwrap_or(1);
        maps.extend((2..longest).filter(coprime).take(MAX_OF_A_KIND).map(|factor| {
            shape.map_cells(|at| {
                at.iter_mut().zip(sizes).for_each(|(coord, size)| *coord = *coord * factor % size);
            })
        }));
    }
    maps
}
