//! Each seat's lines, for `count_lines`.

use noughts_kernels::Layout;
use noughts_sdk::{Cell, Positional, Seat, Seats};

use crate::board::owner;
use crate::geometry::Geometry;

pub(crate) struct LineCounter {
    layout: Layout,
    rule: Positional,
    caro: bool,
    seats: usize,
}

impl LineCounter {
    /// `None` if the lines cannot be listed.
    pub(crate) fn new(geometry: &Geometry, seats: usize) -> Option<Self> {
        let &Geometry { shape, rule, caro, .. } = geometry;
        // A layout has the cells past the ends of lines only with `exact`.
        let with_ends = Positional { exact: geometry.ends_matter(), ..rule };
        let layout = Layout::new(&shape, with_ends, geometry.blocked.clone())?;
        Some(Self { layout, rule, caro, seats })
    }

    /// The seat of each line that is complete.
    fn lines(&self, owners: &[u8]) -> impl Iterator<Item = Seat> {
        self.layout.lines().enumerate().filter_map(move |(index, line)| {
            let seat = owner(owners[Cell::from(line[0])])?;
            let is_own = |cell: Cell| owner(owners[cell]) == Some(seat);
            let is_others = |&cell: &Cell| owner(owners[cell]).is_some_and(|other| other != seat);
            let counts = line.iter().all(|&cell| is_own(cell.into()))
                && !(self.rule.exact && self.layout.flanks(index).any(is_own))
                && !(self.caro && self.layout.flanks(index).filter(is_others).count() == 2);
            counts.then_some(seat)
        })
    }

    /// By seat.
    pub(crate) fn counts(&self, owners: &[u8]) -> Vec<i64> {
        let mut counts = vec![0; self.seats];
        self.lines(owners).for_each(|seat| counts[seat] += 1);
        counts
    }

    pub(crate) fn winners(&self, owners: &[u8]) -> Seats {
        let counts = self.counts(owners);
        let best = if self.rule.misere { counts.iter().min() } else { counts.iter().max() };
        let tied = (0..self.seats).filter(|&seat| Some(&counts[seat]) == best);
        let winners = Seats(tied.fold(0, |all, seat| all | Seats::only(seat).0));
        if winners == Seats::all(self.seats) { Seats::NOBODY } else { winners }
    }
}
