//! The lines and the symmetries of a board, built from the claim alone.

use std::collections::{BTreeSet, HashSet};

use crate::claim::Claim;

const MAX_CELLS: usize = 1024;
const MAX_LINE_CELLS: usize = 1 << 20;
/// Symmetries times cells.
const MAX_IMAGES: usize = 1 << 24;

/// The image of each cell.
pub(crate) type Map = Vec<u16>;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Line {
    pub(crate) cells: Vec<usize>,
    /// The cells just past its ends, with `exact` or `caro`.
    pub(crate) ends: Vec<usize>,
}

impl Line {
    fn new(mut cells: Vec<usize>, mut ends: Vec<usize>) -> Self {
        cells.sort_unstable();
        ends.sort_unstable();
        Self { cells, ends }
    }
}

pub(crate) fn count_cells(claim: &Claim) -> Result<usize, String> {
    let cells = claim.size.iter().fold(1, |cells: usize, &size| cells.saturating_mul(size));
    match (1..=6).contains(&claim.size.len()) && (2..=MAX_CELLS).contains(&cells) {
        true => Ok(cells),
        false => Err(format!("a proof is for a board of 1 to 6 axes and 2 to {MAX_CELLS} cells")),
    }
}

/// The cell with these coordinates, if it is on the board.
fn cell_at(claim: &Claim, coords: &[usize]) -> Option<usize> {
    let mut axes = coords.iter().zip(&claim.size).rev();
    axes.try_fold(0, |cell, (&at, &size)| (at < size).then(|| cell * size + at))
}

/// Also those through blocked cells.
pub(crate) fn lines(claim: &Claim, cells: usize) -> Result<BTreeSet<Line>, String> {
    let (options, length, mut lines) = (&claim.options, claim.line, BTreeSet::new());
    let ends_matter = options.exact || options.caro;
    if length < 1 + usize::from(ends_matter) {
        return Err(format!("a line of {length} is too short for a proof with these options"));
    }
    let axes: Vec<_> = (0..claim.size.len()).filter(|&axis| claim.size[axis] > 1).collect();
    let codes = 3usize.pow(axes.len() as u32);
    // A direction has a digit for each axis: 0 for down, 1 for level, 2 for up.
    let step = |cell: usize, direction: usize| {
        let mut coords = claim.coords(cell);
        for (place, &axis) in axes.iter().enumerate() {
            let size = claim.size[axis];
            let moved = coords[axis] + size + direction / 3usize.pow(place as u32) % 3 - 1;
            coords[axis] = if options.wrap { moved % size } else { moved.wrapping_sub(size) };
        }
        cell_at(claim, &coords)
    };
    for direction in 0..codes / 2 {
        let ahead: Vec<_> = (0..cells).map(|cell| step(cell, direction)).collect();
        for first in 0..cells {
            let next = |&cell: &usize| ahead[cell].filter(|&next| next != first);
            let run: Vec<_> = std::iter::successors(Some(first), next).take(length).collect();
            if run.len() == length {
                let ends = [step(first, codes - 1 - direction), ahead[run[length - 1]]];
                let ends = ends.into_iter().flatten().filter(|it| ends_matter && !run.contains(it));
                lines.insert(Line::new(run.clone(), ends.collect()));
            }
        }
        if lines.len().saturating_mul(length) > MAX_LINE_CELLS {
            return Err(format!("a proof's lines may have {MAX_LINE_CELLS} cells in all"));
        }
    }
    Ok(lines)
}

/// Maps that keep the lines and, with gravity, what is below each cell. Each is tested, or is made
/// of those that were, so a wrong candidate does no harm.
pub(crate) fn symmetries(
    claim: &Claim,
    lines: &BTreeSet<Line>,
    below: &[Option<usize>],
) -> Vec<Map> {
    let (sizes, cells, mut generators) = (&claim.size, below.len(), Vec::new());
    let mut consider = |change: &dyn Fn(&mut [usize])| {
        let image = |cell| {
            let mut coords = claim.coords(cell);
            change(&mut coords);
            cell_at(claim, &coords)
        };
        let Some(map) = (0..cells).map(image).collect::<Option<Vec<_>>>() else { return };
        let images = |cells: &[usize]| cells.iter().map(|&cell| map[cell]).collect();
        if map.iter().collect::<HashSet<_>>().len() == cells
            && (0..cells).all(|cell| below[map[cell]] == below[cell].map(|it| map[it]))
            && lines
                .iter()
                .all(|it| lines.contains(&Line::new(images(&it.cells), images(&it.ends))))
        {
            generators.push(map);
        }
    };
    for (axis, &size) in sizes.iter().enumerate() {
        consider(&|at| at[axis] = size - 1 - at[axis]);
        (0..axis).for_each(|other| consider(&|at| at.swap(axis, other)));
        if claim.options.wrap {
            consider(&|at| at[axis] = (at[axis] + 1) % size);
        }
    }
    if !claim.options.wrap && sizes.contains(&claim.line) && claim.line <= 8 {
        // Two places change over, and so do their mirror images, on each axis that a line spans.
        let last = claim.line - 1;
        for (a, b) in (1..claim.line / 2).map(|place| (place - 1, place)).chain([(0, last)]) {
            let trades = [(a, b), (b, a), (last - a, last - b), (last - b, last - a)];
            consider(&|at| {
                for (at, _) in at.iter_mut().zip(sizes).filter(|it| *it.1 == claim.line) {
                    *at = trades.iter().find(|trade| trade.0 == *at).map_or(*at, |trade| trade.1);
                }
            });
        }
    }
    let mut maps = vec![(0..cells as u16).collect::<Map>()];
    let (mut seen, mut done) = (HashSet::from([maps[0].clone()]), 0);
    while done < maps.len() && maps.len() * cells <= MAX_IMAGES {
        for generator in &generators {
            let map: Map = maps[done].iter().map(|&cell| generator[cell as usize] as u16).collect();
            maps.extend(seen.insert(map.clone()).then_some(map));
        }
        done += 1;
    }
    maps
}
