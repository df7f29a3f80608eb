//! Picks one of the positions that the symmetries make alike.
//!
//! Every image of a position is hashed at once, and the least hash picks the map. The hashes only
//! choose: what is stored or skipped always comes from applying a map in full.

use noughts_sdk::{Cell, Rng};

use super::bits::Bits;

/// Any subset of a group is sound, and more maps than this cost more than they save.
const MAX_MAPS: usize = 2048;

/// Maps times marks. Where a large group meets many marks, two positions are seldom alike.
const MAX_WORK: usize = 12_288;

#[derive(Default)]
pub(super) struct Symmetry {
    /// The identity comes first.
    maps: Vec<Vec<u16>>,
    /// For each cell and side, the code of its image under each map.
    codes: Vec<u32>,
}

impl Symmetry {
    pub(super) fn new(cells: usize, maps: &[Vec<Cell>]) -> Self {
        let identity: Vec<_> = (0..cells).collect();
        let others = maps.iter().filter(|map| **map != identity);
        let maps: Vec<Vec<u16>> = std::iter::once(&identity)
            .chain(others.take(MAX_MAPS - 1))
            .map(|map| map.iter().map(|&cell| cell as u16).collect())
            .collect();
        let mut rng = Rng(0);
        let own: Vec<_> = (0..2 * cells).map(|_| rng.next_u64() as u32).collect();
        let mut codes = Vec::with_capacity(own.len() * maps.len());
        for index in 0..own.len() {
            codes.extend(maps.iter().map(|map| own[2 * usize::from(map[index / 2]) + index % 2]));
        }
        Self { maps, codes }
    }

    /// The chosen image of these marks. It leaves their `hashes`, for [`Symmetry::distinct`].
    pub(super) fn choose<const W: usize>(
        &self,
        marks: [Bits<W>; 2],
        hashes: &mut Vec<u32>,
    ) -> [Bits<W>; 2] {
        let count = self.maps.len();
        hashes.clear();
        if count < 2 || count * (marks[0] | marks[1]).len() > MAX_WORK {
            return marks;
        }
        hashes.resize(count, 0);
        for (side, cells) in marks.into_iter().enumerate() {
            for cell in cells.cells() {
                let codes = &self.codes[(2 * cell + side) * count..][..count];
                hashes.iter_mut().zip(codes).for_each(|(hash, code)| *hash ^= code);
            }
        }
        let least = hashes.iter().min();
        match hashes.iter().position(|hash| Some(hash) == least) {
            None | Some(0) => marks,
            Some(index) => image(&self.maps[index], marks),
        }
    }

    /// Drops each move that a symmetry of this very position turns into one on an earlier cell.
    pub(super) fn distinct<const W: usize>(
        &self,
        marks: [Bits<W>; 2],
        hashes: &[u32],
        mut moves: Bits<W>,
    ) -> Bits<W> {
        for (map, hash) in self.maps.iter().zip(hashes).skip(1) {
            if *hash == hashes[0] && image(map, marks) == marks {
                moves = moves.cells().filter(|&cell| usize::from(map[cell]) >= cell).collect();
            }
        }
        moves
    }
}

fn image<const W: usize>(map: &[u16], marks: [Bits<W>; 2]) -> [Bits<W>; 2] {
    marks.map(|cells| cells.cells().map(|cell| Cell::from(map[cell])).collect())
}
