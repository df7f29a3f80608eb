//! A script's lines, and the search for those whose marks are all the same.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use noughts_sdk::{Cell, Lines, Shape};

use super::declared::Settings;
use super::spec::Spec;
use crate::vm::Answer;

/// The lines through one cell, as their ranks and indexes, grouped by a neighbour that they share.
/// One look at the neighbour rules out the whole group.
pub(super) type LinesByNeighbour = OnceLock<Vec<(Cell, Vec<(u32, u32)>)>>;

impl Spec {
    /// Visits each full line through a cell or anywhere, with its rank among those that are tried.
    #[inline]
    pub fn each_full_line(
        &self,
        state: &[u8],
        through: Option<Cell>,
        mut visit: impl FnMut(usize, &[u32]),
    ) {
        let (Some(lines), cells) = (&self.lines, self.cells(state)) else { return };
        let is_all = |line: &[u32], mark| line.iter().all(|&cell| cells[cell as Cell] == mark);
        let Some(through) = through else {
            for (rank, line) in lines.iter().enumerate() {
                let first = cells[line[0] as Cell];
                if first != [0; 2] && is_all(line, first) {
                    visit(rank, line);
                }
            }
            return;
        };
        let mark = cells[through];
        if mark == [0; 2] {
            return;
        }
        for (neighbour, group) in self.lines_by_cell[through].get_or_init(|| group(lines, through))
        {
            if cells[*neighbour] == mark {
                for &(rank, index) in group {
                    let line = lines.get(index as usize);
                    if is_all(line, mark) {
                        visit(rank as usize, line);
                    }
                }
            }
        }
    }

    /// The cells of those lines, in order.
    pub fn cells_of_full_lines(&self, state: &[u8], through: Option<Cell>) -> Vec<u32> {
        let mut cells = Vec::new();
        self.each_full_line(state, through, |_, line| cells.extend_from_slice(line));
        cells.sort_unstable();
        cells.dedup();
        cells
    }
}

fn group(lines: &Lines, cell: Cell) -> Vec<(Cell, Vec<(u32, u32)>)> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for (rank, &index) in (0..).zip(lines.through(cell)) {
        let line = lines.get(index as usize);
        let place = line.iter().position(|&each| each as Cell == cell).unwrap_or(0);
        // Towards the longer side, so that the groups are of even sizes.
        let next = if 2 * place + 1 < line.len() { place + 1 } else { place.saturating_sub(1) };
        groups.entry(line[next] as Cell).or_default().push((rank, index));
    }
    groups.into_iter().collect()
}

pub(super) fn declared(
    settings: &Settings,
    shape: &Shape,
    blocked: &[bool],
) -> Answer<Option<Lines>> {
    let length = match (settings.line, &settings.lines) {
        (Some(_), Some(_)) => return Err("give `line` or `lines`, not both".into()),
        (None, Some(listed)) if listed.iter().any(Vec::is_empty) => {
            return Err("each of `lines` needs at least one cell".into());
        }
        (None, listed) => {
            return Ok(listed.as_ref().map(|listed| listed.iter().cloned().collect()));
        }
        (Some(length), None) => length,
    };
    let straight = Lines::straight(shape, length, settings.wrap)
        .ok_or_else(|| format!("this board has too many lines of {length}; make it smaller"))?;
    let (columns, rows) = shape.board();
    let board_of = |cell: u32| cell as Cell / (columns * rows);
    let counts = |line: &&[u32]| {
        let leaves_board =
            |&cell: &u32| settings.within_boards && board_of(cell) != board_of(line[0]);
        !line.iter().any(|cell| blocked[*cell as Cell] || leaves_board(cell))
    };
    let lines: Lines =
        straight.iter().filter(counts).map(|line| line.iter().map(|&cell| cell as Cell)).collect();
    match lines.is_empty() {
        true => Err(format!("a `line` of {length} does not fit on this board")),
        false => Ok(Some(lines)),
    }
}
