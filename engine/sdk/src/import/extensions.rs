//! The tables that a game may offer, checked. Each is `None` where the rules do not offer it.

use std::ffi::CStr;

use crate::{
    Cell, Game, Lines, MAX_TABLE_CELLS, Positional, Restrictions, Result, Variable, abi, ffi,
};

impl Game {
    /// Geometry for the screen and for heuristics. It promises nothing about who wins.
    pub fn lines(&self) -> Result<Option<&Lines>> {
        self.0
            .lines
            .get_or_init(|| self.read_lines())
            .as_ref()
            .map(Option::as_ref)
            .map_err(Clone::clone)
    }

    /// The rules' [`Positional`] promise. Only with it may a search bypass the rules.
    pub fn positional(&self) -> Option<Positional> {
        self.promise(abi::POSITIONAL, 0).map(|(promise, _)| promise)
    }

    /// The promise of `positional/2`, or else that of `positional/1` with no restrictions.
    pub fn restricted_positional(&self) -> Option<(Positional, Restrictions)> {
        let restricted =
            self.promise(abi::POSITIONAL_2, abi::POSITIONAL_CARO | abi::POSITIONAL_RENJU);
        restricted.or_else(|| self.promise(abi::POSITIONAL, 0))
    }

    fn promise(&self, name: &CStr, more_flags: u32) -> Option<(Positional, Restrictions)> {
        // SAFETY: the type goes with both names.
        let raw: abi::Positional = unsafe { self.extension(name) }.ok()??;
        let known = more_flags
            | abi::POSITIONAL_GRAVITY
            | abi::POSITIONAL_MISERE
            | abi::POSITIONAL_EXACT
            | abi::POSITIONAL_WRAP;
        let usable =
            raw.flags & !known == 0 && (1..=self.shape().cells()).contains(&(raw.length as usize));
        let promise = Positional {
            length: raw.length as usize,
            gravity: raw.flags & abi::POSITIONAL_GRAVITY != 0,
            misere: raw.flags & abi::POSITIONAL_MISERE != 0,
            exact: raw.flags & abi::POSITIONAL_EXACT != 0,
            wrap: raw.flags & abi::POSITIONAL_WRAP != 0,
        };
        let [caro, renju] =
            [abi::POSITIONAL_CARO, abi::POSITIONAL_RENJU].map(|bit| raw.flags & bit != 0);
        usable.then_some((promise, Restrictions { caro, renju }))
    }

    /// Maps of the cells that turn every legal game into a legal game with the same result.
    pub fn symmetries(&self) -> Result<Option<Vec<Vec<Cell>>>> {
        // SAFETY: the type goes with the name.
        let Some(raw) = (unsafe { self.extension::<abi::Symmetries>(abi::SYMMETRIES) })? else {
            return Ok(None);
        };
        let cells = self.shape().cells();
        // SAFETY: the extension has `count` maps of every cell.
        let table = unsafe {
            ffi::slice(raw.maps, self.checked_size(raw.count as usize * cells, "symmetries")?)
        };
        let read = |map: &[u32]| {
            let mut reached = vec![false; cells];
            let is_new = |&image: &u32| {
                reached.get_mut(image as usize).is_some_and(|seen| !std::mem::replace(seen, true))
            };
            match map.iter().all(is_new) {
                true => Ok(map.iter().map(|&image| image as Cell).collect()),
                false => Err(self.broken("gave a symmetry that does not map the cells one to one")),
            }
        };
        table.chunks(cells).map(read).collect::<Result<_>>().map(Some)
    }

    /// The parts of a position that are not on the board. Without `variables/1` there are none.
    pub fn variables(&self) -> Result<&[Variable]> {
        self.0.variables.get_or_init(|| self.read_variables()).as_deref().map_err(Clone::clone)
    }

    fn read_variables(&self) -> Result<Vec<Variable>> {
        // SAFETY: the type goes with the name.
        let Some(raw) = (unsafe { self.extension::<abi::Variables>(abi::VARIABLES) })? else {
            return Ok(Vec::new());
        };
        let count = self.checked_size(raw.count as usize, "variables")?;
        // SAFETY: the extension has `count` names and lengths.
        let (names, lengths) =
            unsafe { (ffi::slice(raw.names, count), ffi::slice(raw.lengths, count)) };
        let read = |(&name, &length)| {
            let length =
                ffi::present(length).map(|length| self.checked_size(length as usize, "a variable"));
            // SAFETY: each name is text that lives as long as the game.
            let name = unsafe { ffi::text(name) }.into_owned();
            Ok(Variable { name, length: length.transpose()? })
        };
        names.iter().zip(lengths).map(read).collect()
    }

    fn read_lines(&self) -> Result<Option<Lines>> {
        // SAFETY: the type goes with the name.
        let Some(raw) = (unsafe { self.extension::<abi::Lines>(abi::LINES) })? else {
            return Ok(None);
        };
        // SAFETY: the extension has `count + 1` offsets, and cells up to the last of them.
        let (starts, cells) = unsafe {
            let starts =
                ffi::slice(raw.starts, self.checked_size(raw.count as usize, "lines")? + 1);
            (
                starts,
                ffi::slice(
                    raw.cells,
                    self.checked_size(starts.last().map_or(0, |&end| end as usize), "lines")?,
                ),
            )
        };
        if let Some(cell) = cells.iter().find(|&&cell| cell as usize >= self.shape().cells()) {
            return Err(self
                .broken(format_args!("gave a line through cell {cell}, which is off the board")));
        }
        let line = |ends: &[u32]| {
            cells
                .get(ends[0] as usize..ends[1] as usize)
                .map(|line| line.iter().map(|&cell| cell as Cell))
        };
        starts
            .windows(2)
            .map(line)
            .collect::<Option<Lines>>()
            .map(Some)
            .ok_or_else(|| self.broken("gave lines whose offsets are out of order"))
    }

    fn checked_size(&self, size: usize, what: &str) -> Result<usize> {
        match size <= MAX_TABLE_CELLS {
            true => Ok(size),
            false => Err(self
                .broken(format_args!("gave {what} with more than {MAX_TABLE_CELLS} cells in all"))),
        }
    }
}
