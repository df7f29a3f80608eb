//! `lines/1`: each is a set of cells that is given once, and games end on them.

use std::collections::BTreeSet;

use noughts_sdk::{Cell, Lines, Result, View};

use super::{Checker, require};

impl<'a> Checker<'a> {
    pub(super) fn checked_lines(&self) -> Result<Option<&'a Lines>> {
        let Some(lines) = self.game.lines()? else { return Ok(None) };
        let named = |line: &[u32]| {
            let names = line.iter().map(|&cell| self.variant.notation.cell_name(cell as Cell));
            names.collect::<Vec<_>>().join(" ")
        };
        let mut given = BTreeSet::new();
        for line in lines.iter() {
            let cells = self.as_set(line);
            require(!line.is_empty(), || "`lines/1` has a line with no cells")?;
            require(cells.len() == line.len(), || {
                format!("`lines/1` has a cell twice in the line {}", named(line))
            })?;
            require(given.insert(cells), || {
                format!("`lines/1` has the line {} twice", named(line))
            })?;
        }
        if let Some(promise) = self.game.positional() {
            let board = self.context.view(&self.start()?)?;
            let is_open =
                |line: &&[u32]| line.iter().all(|&cell| !board.cells[cell as Cell].blocked);
            let straight = Lines::straight(self.game.shape(), promise.length, promise.wrap);
            for line in straight.iter().flat_map(Lines::iter).filter(is_open) {
                require(given.contains(&self.as_set(line)), || {
                    format!(
                        "`lines/1` lacks the line {}, which `positional/1` promises",
                        named(line)
                    )
                })?;
            }
        }
        Ok(Some(lines))
    }

    fn as_set(&self, line: &[u32]) -> Vec<u32> {
        (self.alive)();
        let mut cells = line.to_vec();
        cells.sort_unstable();
        cells.dedup();
        cells
    }
}

pub(super) fn check_winning_cells(lines: &Lines, view: &View) -> Result<()> {
    let is_winning = |cell: Cell| view.cells[cell].winning;
    let winning: Vec<_> = (0..view.cells.len()).filter(|&cell| is_winning(cell)).collect();
    let mut through = winning.iter().flat_map(|&cell| lines.through(cell));
    let is_whole =
        |&line: &u32| lines.get(line as usize).iter().all(|&cell| is_winning(cell as Cell));
    require(
        winning.is_empty() || through.any(is_whole),
        || "the cells that are shown as winning hold none of the lines of `lines/1`",
    )
}
