//! Random games of two seats on a large board. Many moves are made with no look for a line, and
//! each writes its time on its cell. Vectors then find the line that was completed first.
//!
//! A cell's byte counts down from 255 for the mover's marks, and up from 0 for the other seat's.
//! So a line is the mover's if its least byte is above [`FREE`], and the higher that is, the sooner.

use noughts_sdk::{Direction, Rng, Seats, Shape};

use super::pickers::{Digits, MovePicker, Shuffle};
use super::{Start, Table};

const FREE: u8 = 128;
/// The most whose times fit in a byte.
const MAX_BATCH: usize = 254;
const LANES: usize = 32;
/// This many vectors of neighbouring cells are looked at together.
const VECTORS: usize = 4;
const BLOCK: usize = VECTORS * LANES;

/// The lines of one direction that begin in one block of cells.
struct Block {
    first: usize,
    /// From each cell of a line to the next.
    step: usize,
    /// 255 where a line begins, and otherwise 0.
    begins: [u8; BLOCK],
}

pub(super) struct Times {
    blocks: Vec<Block>,
    length: usize,
    /// About as many moves as a game has.
    batch: usize,
}

impl Times {
    /// The lines do not wrap.
    pub(super) fn new(shape: &Shape, length: usize, directions: &[Direction]) -> Self {
        let mut blocks = Vec::new();
        for &direction in directions {
            let mut begins = vec![0; shape.cells().next_multiple_of(BLOCK)];
            let mut step = 0;
            for cell in 0..shape.cells() {
                let end = (1..length).try_fold(cell, |at, _| shape.step(at, direction, false));
                if let Some(end) = end {
                    (begins[cell.min(end)], step) = (255, cell.abs_diff(end) / (length - 1).max(1));
                }
            }
            let block = |(&begins, at)| Block { first: at * BLOCK, step, begins };
            blocks.extend(begins.as_chunks().0.iter().zip(0..).map(block));
        }
        let lines = blocks.iter().flat_map(|block| block.begins).filter(|&it| it != 0).count();
        let expects_line = |&moves: &usize| {
            let share = moves as f64 / (2 * shape.cells()) as f64;
            (0..length).fold(lines as f64, |full, _| full * share) >= 1.0
        };
        Self {
            blocks,
            length,
            batch: (2..MAX_BATCH).step_by(2).find(expects_line).unwrap_or(MAX_BATCH),
        }
    }

    pub(super) fn playouts(
        &self,
        table: &Table,
        mut start: Start,
        times: &mut Vec<u8>,
        seed: &mut Rng,
        winners: &mut [Seats],
    ) {
        // A block reads past the board, where no line is.
        times.resize(2 * table.cells + BLOCK, FREE);
        table.with_instructions(
            #[inline(always)]
            || {
                let mut rng = seed.clone();
                for result in winners {
                    let maker = self.play(&mut start, times, &mut rng);
                    *result = maker.map_or(Seats::NOBODY, |it| table.winners(it ^ start.turn));
                }
                *seed = rng;
            },
        );
    }

    /// Gives 0 if the mover makes the first line, and 1 if the other seat does.
    #[inline(always)]
    fn play(&self, start: &mut Start, times: &mut [u8], rng: &mut Rng) -> Option<usize> {
        let (mover, other) = (1 + start.turn as u8, 2 - start.turn as u8);
        for (time, &owner) in times.iter_mut().zip(start.owners) {
            *time = if owner == mover { 255 } else { FREE * u8::from(owner != other) };
        }
        let (mut picker, mut moves_left) = (Shuffle(start.moves), start.moves_left);
        loop {
            let batch = moves_left.min(self.batch);
            for round in 0..(batch / 2) as u8 {
                let digits = &mut Digits(rng.next_u64());
                times[picker.pick(digits)] = !round;
                times[picker.pick(digits)] = round;
            }
            if batch % 2 == 1 {
                times[picker.pick(&mut Digits(rng.next_u64()))] = !(batch / 2) as u8;
            }
            let (mover, other) = self.first_lines(times);
            moves_left -= batch;
            if mover > FREE || other < FREE {
                return Some((mover <= FREE || other < !mover).into());
            } else if moves_left == 0 {
                return None;
            }
            // These marks come before all of the next batch.
            for time in &mut times[..start.owners.len()] {
                *time = if *time > FREE { 255 } else { *time & FREE };
            }
        }
    }

    /// The highest of all lines' least bytes, and the least of their highest.
    #[inline(always)]
    fn first_lines(&self, times: &[u8]) -> (u8, u8) {
        let (mut mover, mut other) = ([0; LANES], [255; LANES]);
        for block in &self.blocks {
            let (mut least, mut most) = (block.begins, block.begins);
            most.iter_mut().for_each(|it| *it = !*it);
            for nth in 0..self.length {
                let times = &times[block.first + nth * block.step..][..BLOCK];
                for at in 0..BLOCK {
                    (least[at], most[at]) = (least[at].min(times[at]), most[at].max(times[at]));
                }
            }
            for vector in 0..VECTORS {
                for lane in 0..LANES {
                    mover[lane] = mover[lane].max(least[vector * LANES + lane]);
                    other[lane] = other[lane].min(most[vector * LANES + lane]);
                }
            }
        }
        (mover.into_iter().fold(0, u8::max), other.into_iter().fold(255, u8::min))
    }
}
