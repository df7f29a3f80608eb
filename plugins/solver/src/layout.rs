//! The lines of a game that offers `positional/1`.

use noughts_sdk::{Cell, Lines, Position, Positional, Result, Search, Shape};

/// Generous costs of building a layout, for each cell of each line.
const SECONDS_A_CELL: f64 = 50e-9;
const BYTES_A_CELL: usize = 32;

pub(crate) struct Layout {
    pub(crate) rule: Positional,
    pub(crate) shape: Shape,
    pub(crate) blocked: Vec<bool>,
    /// Those with no blocked cell.
    pub(crate) lines: Lines,
    /// With `exact`, the cells just past each line's ends: a seat that has one cannot use the line.
    flanks: Vec<[Option<u16>; 2]>,
}

impl Layout {
    /// `None` if the game is not positional, or is so large that this search cannot afford it.
    pub(crate) fn of(position: &Position, search: &Search) -> Result<Option<Self>> {
        let shape = *position.game().shape();
        // One cell alone has no direction, and so no flanks.
        let rule = position.game().positional().filter(|rule| rule.length > 1 || !rule.exact);
        let Some(rule) = rule else { return Ok(None) };
        let size = line_cells(&shape, rule);
        let small = size < 1 << 12;
        let affordable = size as f64 * SECONDS_A_CELL < search.time_left() / 2.0
            && size.saturating_mul(BYTES_A_CELL) < search.memory / 2;
        let all = (small || affordable).then(|| Lines::straight(&shape, rule.length, rule.wrap));
        let Some(all) = all.flatten() else { return Ok(None) };

        // The searches read marks from the history, so a game that starts with some is not for them.
        let view = position.view()?;
        if view.cells.iter().filter(|cell| cell.mark.is_some()).count() != position.history().len()
        {
            return Ok(None);
        }
        let blocked: Vec<_> = view.cells.iter().map(|cell| cell.blocked).collect();
        let open = all.iter().filter(|line| line.iter().all(|&cell| !blocked[cell as usize]));
        let lines: Lines = open.map(|line| line.iter().map(|&cell| cell as Cell)).collect();
        let flanks = lines.iter().filter(|_| rule.exact).map(|line| {
            let last = line.len() - 1;
            [(1, 0), (last - 1, last)].map(|(inner, end)| {
                let past = beyond(&shape, rule.wrap, line[inner] as Cell, line[end] as Cell)?;
                (!line.contains(&(past as u32))).then_some(past as u16)
            })
        });
        let flanks = flanks.collect();
        Ok(Some(Self { rule, shape, blocked, lines, flanks }))
    }

    #[inline]
    pub(crate) fn flanks(&self, line: usize) -> impl Iterator<Item = Cell> {
        self.flanks.get(line).into_iter().flatten().flatten().map(|&cell| Cell::from(cell))
    }

    pub(crate) fn open_cells(&self) -> usize {
        self.blocked.iter().filter(|&&blocked| !blocked).count()
    }
}

/// Each claimed cell and its side: 0 for the seat to move, and 1 for the other.
pub(crate) fn claims(position: &Position) -> impl Iterator<Item = (Cell, usize)> {
    position.history().iter().rev().enumerate().map(|(age, &mv)| (mv as Cell, 1 - age % 2))
}

/// At least as many as the cells of all lines, and as the steps taken to find them.
fn line_cells(shape: &Shape, rule: Positional) -> usize {
    let lines = |direction: noughts_sdk::Direction| -> usize {
        let starts = |(&size, step): (&usize, i8)| match step == 0 || rule.wrap {
            true => size,
            false => (size + 1).saturating_sub(rule.length),
        };
        shape.sizes().iter().zip(direction).map(starts).product()
    };
    let fitting = shape.directions().into_iter().map(lines).filter(|&lines| lines > 0);
    fitting.map(|lines| lines * rule.length + shape.cells()).sum()
}

/// The cell that is as far past `end` as `end` is past `inner`.
fn beyond(shape: &Shape, wrap: bool, inner: Cell, end: Cell) -> Option<Cell> {
    let (inner, mut coords) = (shape.coords(inner), shape.coords(end));
    for (axis, &size) in shape.sizes().iter().enumerate() {
        let shifted = 2 * coords[axis] + size - inner[axis];
        coords[axis] = if wrap { shifted % size } else { shifted.checked_sub(size)? };
    }
    shape.cell(&coords)
}
