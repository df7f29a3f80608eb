//! The positions that a proof has dealt with. One that it forgets is proved again.

use std::collections::HashSet;

use noughts_kernels::members;
use noughts_sdk::{Cell, Game, Result, Seat, SymmetryGroup};

use crate::positional::Symmetry;
use crate::table::Table;

/// A checker need not build more symmetries times cells than this, or exchange places on a longer line.
const MAX_IMAGES: usize = 1 << 24;
const MAX_EXCHANGED: usize = 8;
const BYTES_PER_IMAGE: usize = 32;

pub(super) struct Proved {
    table: Table,
    symmetry: Symmetry,
    /// Two bits for each cell, one for each seat. A dead cell has both.
    marks: Vec<u64>,
    key: Vec<u64>,
    hashes: Vec<u32>,
}

impl Proved {
    pub(super) fn new(game: &Game, memory: usize) -> Result<Self> {
        let (cells, words) = (game.shape().cells(), game.shape().cells().div_ceil(32));
        let symmetry = Symmetry::new(cells, &known_to_checkers(game, memory)?);
        let table = Table::new(words, memory.saturating_sub(symmetry.bytes()));
        Ok(Self { table, symmetry, marks: vec![0; words], key: vec![0; words], hashes: Vec::new() })
    }

    /// Picks the position that the other calls are about.
    pub(super) fn select(&mut self, marks: impl FnOnce(&mut dyn FnMut(Cell, Seat))) {
        let set = |words: &mut [u64], cell: Cell, seat: Seat| {
            words[cell / 32] |= 1 << (cell % 32 * 2 + seat)
        };
        self.marks.fill(0);
        marks(&mut |cell, seat| set(&mut self.marks, cell, seat));
        let marks = || members(self.marks.iter().copied()).map(|bit| (bit / 2, bit % 2));
        let map = self.symmetry.choose(marks().count(), marks(), &mut self.hashes);
        self.key.fill(0);
        marks().for_each(|(cell, seat)| set(&mut self.key, map.image(cell), seat));
    }

    pub(super) fn has(&self) -> bool {
        self.table.get(&self.key).is_some()
    }

    /// It took this many steps to prove.
    pub(super) fn add(&self, steps: u64) {
        self.table.update(&self.key, steps, |_| 0);
    }
}

/// The game's symmetries, without any that a checker might not build.
fn known_to_checkers(game: &Game, memory: usize) -> Result<Vec<Vec<Cell>>> {
    // Only `positional/1` says whether the edges join.
    let (shape, rule) = (game.shape(), game.positional());
    let (sizes, cells) = (shape.sizes(), shape.cells());
    let signed_permutations = |count: usize| (1..=count).map(|it| 2 * it).product::<usize>();
    let rigid = signed_permutations(sizes.len());
    let longest = sizes.iter().copied().max().unwrap_or(0);
    let exchanges = signed_permutations(longest.min(MAX_EXCHANGED) / 2) / 2;
    let (most, is_all_known) = match rule {
        Some(rule) if rule.wrap => (rigid * cells, false),
        Some(rule) if sizes.contains(&rule.length) => {
            (rigid * exchanges, rule.length <= MAX_EXCHANGED)
        }
        Some(_) => (rigid, true),
        None => (rigid * cells.max(exchanges), false),
    };
    let used = if is_all_known || rule.is_some_and(|rule| rule.wrap) { most } else { rigid };
    if most * cells > MAX_IMAGES || used * cells * BYTES_PER_IMAGE > 2 * memory {
        return Ok(Vec::new());
    }
    let mut maps = game.symmetries()?.unwrap_or_default();
    if !is_all_known {
        let mut group = SymmetryGroup::new(shape, usize::MAX);
        let motions = shape.rigid_motions(rule.is_some_and(|rule| rule.wrap));
        motions.iter().for_each(|map| _ = group.add(map));
        let rigid: HashSet<_> = group.maps().collect();
        maps.retain(|map| rigid.contains(map));
    }
    Ok(maps)
}
