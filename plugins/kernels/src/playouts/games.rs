//! The loop of a random game, compiled for each form of marks and each set of instructions.

use noughts_sdk::{Cell, Rng, Seat, Seats};

use super::{AnyGames, Detector, Instructions, Scratch, Start, Table};
use crate::NO_CELL;

pub(super) struct Games<D, const WORDS: usize> {
    pub(super) detector: D,
    pub(super) table: Table,
}

/// One random word, used for several numbers. Their bias is the product of their bounds over 2^64.
struct Digits(u64);

impl Digits {
    #[inline(always)]
    fn below(&mut self, bound: usize) -> usize {
        let product = u128::from(self.0) * bound as u128;
        self.0 = product as u64;
        (product >> 64) as usize
    }
}

/// Picks uniformly random legal moves.
trait MovePicker {
    fn pick(&mut self, digits: &mut Digits) -> Cell;
}

/// Shuffles the free cells as it goes. Any order is a fair start, so the next game reuses it.
struct Shuffle<'a>(&'a mut [u16]);

impl MovePicker for Shuffle<'_> {
    #[inline(always)]
    fn pick(&mut self, digits: &mut Digits) -> Cell {
        let cells = std::mem::take(&mut self.0);
        cells.swap(0, digits.below(cells.len()));
        let cell = cells[0];
        self.0 = &mut cells[1..];
        cell.into()
    }
}

/// The free cells of a board of up to 16, at four bits each, so that they stay in a register.
#[derive(Clone, Copy)]
struct PackedCells {
    cells: u64,
    count: usize,
}

impl PackedCells {
    const ROOM: usize = 16;

    fn of(moves: &[u16]) -> Self {
        let cells = moves.iter().fold(0, |cells, &cell| cells << 4 | u64::from(cell));
        Self { cells, count: moves.len() }
    }
}

impl MovePicker for PackedCells {
    #[inline(always)]
    fn pick(&mut self, digits: &mut Digits) -> Cell {
        let shift = 4 * digits.below(self.count);
        let cell = self.cells >> shift & 15;
        // The first cell takes the place of the one that is picked.
        self.cells = (self.cells ^ (cell ^ self.cells & 15) << shift) >> 4;
        self.count -= 1;
        cell as Cell
    }
}

/// Keeps the lowest free cell of each column that has one.
struct Fall<'a> {
    landings: &'a mut [u16],
    above: &'a [u16],
}

impl MovePicker for Fall<'_> {
    #[inline(always)]
    fn pick(&mut self, digits: &mut Digits) -> Cell {
        let column = digits.below(self.landings.len());
        let cell = usize::from(self.landings[column]);
        self.landings[column] = self.above[cell];
        if self.above[cell] == NO_CELL {
            let landings = std::mem::take(&mut self.landings);
            let open = landings.len() - 1;
            landings[column] = landings[open];
            self.landings = &mut landings[..open];
        }
        cell
    }
}

/// The same, for few enough columns and cells that no index needs a check.
#[derive(Clone, Copy)]
struct SmallFall<'a> {
    landings: [u8; SmallFall::COLUMNS],
    open: usize,
    above: &'a [u16; 256],
}

impl SmallFall<'_> {
    const COLUMNS: usize = 16;
}

impl MovePicker for SmallFall<'_> {
    #[inline(always)]
    fn pick(&mut self, digits: &mut Digits) -> Cell {
        let column = digits.below(self.open) % Self::COLUMNS;
        let cell = usize::from(self.landings[column]);
        let is_full = self.above[cell] == NO_CELL;
        let last = self.landings[self.open.wrapping_sub(1) % Self::COLUMNS];
        self.landings[column] =
            std::hint::select_unpredictable(is_full, last, self.above[cell] as u8);
        self.open -= usize::from(is_full);
        cell
    }
}

impl<D: Detector<WORDS>, const WORDS: usize> Games<D, WORDS> {
    /// `work` must be inlined, to be compiled for each set of instructions.
    fn with_instructions<T>(&self, work: impl FnOnce() -> T) -> T {
        #[cfg(target_arch = "x86_64")]
        if self.table.instructions == Instructions::Fastest
            && is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi2")
        {
            #[target_feature(enable = "avx2,bmi2")]
            fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
                work()
            }
            #[allow(unsafe_code)]
            // SAFETY: the processor has just been found to have these instructions.
            return unsafe { with_avx2(work) };
        }
        work()
    }

    #[inline(always)]
    fn play_all(&self, start: Start, scratch: &mut Scratch, seed: &mut Rng, winners: &mut [Seats]) {
        let Start { marks, turn, moves, moves_left } = start;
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
        std::hint::select_unpredictable(lines == 0, Seats::NOBODY, self.winners((turn + first) % 2))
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
                    return self.winners(turn);
                }
                if moves_left > 1 && self.detector.claim(&mut other, picker.pick(digits)) {
                    return self.winners(1 - turn);
                }
                moves_left = moves_left.saturating_sub(2);
            }
        } else {
            marks.clone_into(spare);
            let marks = spare.as_chunks_mut::<WORDS>().0;
            for _ in 0..moves_left {
                if self.detector.claim(&mut marks[turn], picker.pick(&mut Digits(rng.next_u64()))) {
                    return self.winners(turn);
                }
                turn = if turn + 1 == marks.len() { 0 } else { turn + 1 };
            }
        }
        Seats::NOBODY
    }

    #[inline(always)]
    fn winners(&self, maker: Seat) -> Seats {
        if self.table.misere {
            Seats::all(self.table.seats).without(maker)
        } else {
            Seats::only(maker)
        }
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
        self.with_instructions(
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
        self.with_instructions(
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
