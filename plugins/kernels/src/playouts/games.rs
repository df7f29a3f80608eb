//! The loop of a random game, compiled for each form of marks and each set of instructions.

use noughts_sdk::{Cell, Rng, Seat, Seats};

use super::pickers::{Digits, Fall, MovePicker, PackedCells, Shuffle, SmallFall};
use super::{AnyGames, Detector, Scratch, Start, Table};

pub(super) struct Games<D, const WORDS: usize> {
    pub(super) detector: D,
    pub(super) table: Table,
}

impl<D: Detector<WORDS>, const WORDS: usize> Games<D, WORDS> {
    #[inline(always)]
    fn play_all(&self, start: Start, scratch: &mut Scratch, seed: &mut Rng, winners: &mut [Seats]) {
        let Start { marks, turn, moves, moves_left, .. } = start;
        // A copy can stay in a register.
        let mut rng = seed.clone();
        let is_small = self.table.cells <= 256 && moves.len() <= SmallFall::COLUMNS;
        if let Some(above) =
            self.table.above.as_ref().filter(|_| is_small).and_then(|it| it.first_chunk())
        {
            let mut picker = SmallFall { landings: [0; _], open: moves.len(), above };
            picker
                .landings
                .iter_mut()
                .zip(moves)
                .for_each(|(landing, cell)| *landing = *cell as u8);
            for result in winners {
                *result =
                    self.play_one(marks, turn, moves_left, picker, &mut scratch.marks, &mut rng);
            }
        } else if let Some(above) = &self.table.above {
            scratch.moves.resize(moves.len(), 0);
            for result in winners {
                scratch.moves.copy_from_slice(moves);
                let picker = Fall { landings: &mut scratch.moves, above };
                *result =
                    self.play_one(marks, turn, moves_left, picker, &mut scratch.marks, &mut rng);
            }
        } else if WORDS <= 2 && self.table.cells <= PackedCells::ROOM {
            let picker = PackedCells::of(moves);
            for result in winners {
                *result = match marks.as_chunks().0 {
                    &[first, second] => {
                        self.play_to_the_end([first, second], turn, moves_left, picker, &mut rng)
                    }
                    _ => {
                        self.play_one(marks, turn, moves_left, picker, &mut scratch.marks, &mut rng)
                    }
                };
            }
        } else {
            for result in winners {
                let picker = Shuffle(moves);
                *result =
                    self.play_one(marks, turn, moves_left, picker, &mut scratch.marks, &mut rng);
            }
        }
        *seed = rng;
    }

    /// In a game this short, it is quicker to play on after a line than to stop at a move that
    /// cannot be predicted.
    #[inline(always)]
    fn play_to_the_end(
        &self,
        marks: [[u64; WORDS]; 2],
        turn: Seat,
        moves_left: usize,
        mut picker: PackedCells,
        rng: &mut Rng,
    ) -> Seats {
        let (mut mover, mut other, mut digits) =
            (marks[turn & 1], marks[!turn & 1], Digits(rng.next_u64()));
        // A bit for each move that made a line, the last lowest.
        let mut lines = 0u32;
        for _ in 0..moves_left {
            lines =
                2 * lines + u32::from(self.detector.claim(&mut mover, picker.pick(&mut digits)));
            (mover, other) = (other, mover);
        }
        let first = moves_left + lines.leading_zeros() as usize;
        std::hint::select_unpredictable(
            lines == 0,
            Seats::NOBODY,
            self.table.winners((turn + first) % 2),
        )
    }

    #[inline(always)]
    fn play_one(
        &self,
        marks: &[u64],
        mut turn: Seat,
        mut moves_left: usize,
        mut picker: impl MovePicker,
        spare: &mut Vec<u64>,
        rng: &mut Rng,
    ) -> Seats {
        if let [first, second] = marks.as_chunks::<WORDS>().0 {
            // Two seats' marks fit in registers, or at least at fixed places.
            let (mut mover, mut other) =
                if turn == 0 { (*first, *second) } else { (*second, *first) };
            while moves_left > 0 {
                let digits = &mut Digits(rng.next_u64());
                if self.detector.claim(&mut mover, picker.pick(digits)) {
                    return self.table.winners(turn);
                }
                if moves_left > 1 && self.detector.claim(&mut other, picker.pick(digits)) {
                    return self.table.winners(1 - turn);
                }
                moves_left = moves_left.saturating_sub(2);
            }
        } else {
            marks.clone_into(spare);
            let marks = spare.as_chunks_mut::<WORDS>().0;
            for _ in 0..moves_left {
                if self.detector.claim(&mut marks[turn], picker.pick(&mut Digits(rng.next_u64()))) {
                    return self.table.winners(turn);
                }
                turn = if turn + 1 == marks.len() { 0 } else { turn + 1 };
            }
        }
        Seats::NOBODY
    }
}

impl<D: Detector<WORDS>, const WORDS: usize> AnyGames for Games<D, WORDS> {
    fn words(&self) -> usize {
        WORDS * self.table.seats
    }

    fn clear(&self, marks: &mut [u64]) {
        marks.as_chunks_mut().0.fill(self.detector.empty());
    }

    fn claim(&self, marks: &mut [u64], seat: Seat, cell: Cell) -> bool {
        self.detector.claim(&mut marks.as_chunks_mut().0[seat], cell)
    }

    fn play(&self, start: Start, scratch: &mut Scratch, rng: &mut Rng, winners: &mut [Seats]) {
        if let Some(times) = &self.table.times {
            return times.playouts(&self.table, start, &mut scratch.times, rng, winners);
        }
        self.table.with_instructions(
            #[inline(always)]
            || self.play_all(start, scratch, rng, winners),
        );
    }

    fn play_until_line(
        &self,
        marks: &mut [u64],
        seats: &[u8],
        moves: &mut [u16],
        seed: &mut Rng,
    ) -> Option<usize> {
        self.table.with_instructions(
            #[inline(always)]
            || {
                let (marks, mut picker) = (marks.as_chunks_mut::<WORDS>().0, Shuffle(moves));
                let (mut rng, mut made) = (seed.clone(), None);
                for (index, &seat) in seats.iter().enumerate() {
                    if self.detector.claim(
                        &mut marks[Seat::from(seat)],
                        picker.pick(&mut Digits(rng.next_u64())),
                    ) {
                        made = Some(index + 1);
                        break;
                    }
                }
                *seed = rng;
                made
            },
        )
    }
}
