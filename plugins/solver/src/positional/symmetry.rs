//! Picks one of the positions that the symmetries make alike.
//!
//! Every image of a position is hashed at once, and the least hash picks the map. The hashes only
//! choose: what is stored or skipped always comes from applying a map in full.

use noughts_sdk::{Cell, Rng};

use super::bits::Bits;

/// Any subset of a group is sound, and more maps than this cost more than they save.
const MAX_MAPS: usize = 8192;

/// Maps times marks. Where a large group meets many marks, two positions are seldom alike.
const MAX_WORK: usize = 12_288;
/// It allows this many marks in any case.
const FEW_MARKS: usize = 5;

/// One symmetry. An empty one is the identity.
#[derive(Clone, Copy)]
pub(crate) struct Map<'a>(&'a [u16]);

impl Map<'_> {
    #[inline]
    pub(crate) fn image(self, cell: Cell) -> Cell {
        self.0.get(cell).map_or(cell, |&image| image.into())
    }

    pub(super) fn source(self, image: Cell) -> Cell {
        self.0.iter().position(|&it| Cell::from(it) == image).unwrap_or(image)
    }

    #[inline]
    pub(super) fn images<const W: usize>(self, marks: [Bits<W>; 2]) -> [Bits<W>; 2] {
        if self.0.is_empty() {
            return marks;
        }
        marks.map(|cells| cells.cells().map(|cell| self.image(cell)).collect())
    }
}

#[derive(Default)]
pub(crate) struct Symmetry {
    /// The identity comes first.
    maps: Vec<Vec<u16>>,
    /// For each cell and side, the code of its image under each map.
    codes: Vec<u32>,
}

impl Symmetry {
    pub(crate) fn new(cells: usize, maps: &[Vec<Cell>]) -> Self {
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

    pub(crate) fn bytes(&self) -> usize {
        self.codes.len() * 5
    }

    /// The map for these cells and their sides. It leaves their `hashes`, for [`Symmetry::distinct`].
    #[inline]
    pub(crate) fn choose(
        &self,
        marks_count: usize,
        marks: impl Iterator<Item = (Cell, usize)>,
        hashes: &mut Vec<u32>,
    ) -> Map<'_> {
        let count = self.maps.len();
        hashes.clear();
        if count < 2 || count * marks_count > MAX_WORK && marks_count > FEW_MARKS {
            return Map(&[]);
        }
        hashes.resize(count, 0);
        for (cell, side) in marks {
            let codes = &self.codes[(2 * cell + side) * count..][..count];
            hashes.iter_mut().zip(codes).for_each(|(hash, code)| *hash ^= code);
        }
        let least = hashes.iter().copied().fold(u32::MAX, u32::min);
        match hashes.iter().position(|&hash| hash == least) {
            None | Some(0) => Map(&[]),
            Some(index) => Map(&self.maps[index]),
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
            if *hash == hashes[0] && Map(map).images(marks) == marks {
                moves = moves.cells().filter(|&cell| usize::from(map[cell]) >= cell).collect();
            }
        }
        moves
    }
}
