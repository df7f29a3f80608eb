//! Who places the next mark: `per_turn` and `swap`.

use noughts_sdk::Seat;

/// The most marks in a turn, and the most numbers in `per_turn`.
pub(crate) const MAX_PER_TURN: usize = u8::MAX as usize;

#[derive(Clone, Copy)]
pub(crate) struct Turn {
    pub(crate) seat: u8,
    /// From 0. It stops growing once later turns are all alike, so that positions can be equal.
    pub(crate) number: u8,
    pub(crate) marks_left: u8,
}

pub(crate) struct Turns {
    pub(crate) seats: usize,
    pub(crate) has_swap: bool,
    /// The marks of each turn. The last number repeats.
    sizes: Vec<u8>,
}

impl Turns {
    /// `per_turn` is not empty.
    pub(crate) fn new(seats: usize, per_turn: &[u8], has_swap: bool) -> Self {
        let mut sizes = significant(per_turn).to_vec();
        if has_swap && sizes.len() < 3 {
            // The turn that offers the swap is not like later ones.
            sizes.resize(3, per_turn[per_turn.len() - 1]);
        }
        Self { seats, has_swap, sizes }
    }

    pub(crate) fn per_turn(&self) -> &[u8] {
        significant(&self.sizes)
    }

    pub(crate) fn places_one(&self) -> bool {
        self.per_turn() == [1]
    }

    pub(crate) fn first(&self) -> Turn {
        Turn { seat: 0, number: 0, marks_left: self.sizes[0] }
    }

    #[inline]
    pub(crate) fn seat_after(&self, seat: u8) -> u8 {
        if Seat::from(seat) + 1 == self.seats { 0 } else { seat + 1 }
    }

    /// After a mark has been placed.
    #[inline]
    pub(crate) fn next(&self, turn: Turn) -> Turn {
        if turn.marks_left > 1 {
            return Turn { marks_left: turn.marks_left - 1, ..turn };
        }
        let seat = self.seat_after(turn.seat);
        let number = (usize::from(turn.number) + 1).min(self.sizes.len() - 1);
        Turn { seat, number: number as u8, marks_left: self.sizes[number] }
    }

    /// After a swap seat 1 has this same turn, so it is not offered again.
    #[inline]
    pub(crate) fn offers_swap(&self, turn: Turn) -> bool {
        self.has_swap && (turn.number, turn.seat, turn.marks_left) == (1, 1, self.sizes[1])
    }

    /// The seat that places each mark of a game with no swap.
    pub(crate) fn order(&self) -> impl Iterator<Item = u8> {
        let turns = std::iter::successors(Some(self.first()), |&turn| Some(self.next(turn)));
        turns.map(|turn| turn.seat)
    }

    /// The most marks that any seat gets, of the first `marks` that are placed.
    pub(crate) fn largest_share(&self, marks: usize) -> usize {
        let mut shares = vec![0; self.seats];
        self.order().take(marks).for_each(|seat| shares[Seat::from(seat)] += 1);
        shares.into_iter().max().unwrap_or(0)
    }
}

/// Without the repeats at its end.
fn significant(mut sizes: &[u8]) -> &[u8] {
    while let [.., before, last] = sizes
        && before == last
    {
        sizes = &sizes[..sizes.len() - 1];
    }
    sizes
}
