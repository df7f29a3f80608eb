//! The stones as the manager gives them, and a game that leads to them.

use noughts_core::text::quoted;
use noughts_core::{Error, ErrorKind, Result, Variant};
use noughts_sdk::{Cell, Move, Position};

use crate::reach::Reach;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Owner {
    Engine,
    Opponent,
}

pub(super) struct Board {
    pub(super) size: [usize; 2],
    /// In the order in which they came. Under these rules a move's number is its cell.
    stones: Vec<(Move, Owner)>,
}

/// Whole numbers with commas between them.
pub(super) fn read_numbers<const N: usize>(text: &str, form: &str) -> Result<[usize; N]> {
    let numbers: Option<Vec<_>> =
        text.split(',').map(|number| number.trim().parse().ok()).collect();
    let numbers = numbers.and_then(|numbers| numbers.try_into().ok());
    numbers.ok_or_else(|| Error::bad_input(format!("{} is not {form}", quoted(text))))
}

impl Board {
    pub(super) fn new(size: [usize; 2]) -> Self {
        Self { size, stones: Vec::new() }
    }

    pub(super) fn place(&mut self, [x, y]: [usize; 2], owner: Owner) -> Result<()> {
        let cell = self.cell([x, y])?;
        if self.stones.iter().any(|&(taken, _)| taken == cell) {
            return Err(Error::bad_input(format!("{x},{y} is already taken")));
        }
        self.stones.push((cell, owner));
        Ok(())
    }

    pub(super) fn take_back(&mut self, [x, y]: [usize; 2]) -> Result<()> {
        let cell = self.cell([x, y])?;
        let index = self.stones.iter().position(|&(taken, _)| taken == cell);
        let missing = || Error::bad_input(format!("there is no stone at {x},{y}"));
        self.stones.remove(index.ok_or_else(missing)?);
        Ok(())
    }

    /// From the lines of `BOARD`. After an error, the board is as it was.
    pub(super) fn set(&mut self, lines: &[String]) -> Result<()> {
        let mut board = Self::new(self.size);
        for line in lines {
            let wrong_owner = || format!("the owner in {} must be 1 or 2", quoted(line));
            match read_numbers(line, "x,y,owner")? {
                [x, y, 1] => board.place([x, y], Owner::Engine)?,
                [x, y, 2] => board.place([x, y], Owner::Opponent)?,
                _ => return Err(Error::bad_input(wrong_owner())),
            }
        }
        *self = board;
        Ok(())
    }

    pub(super) fn coords(&self, mv: Move) -> [usize; 2] {
        [mv as usize % self.size[0], mv as usize / self.size[0]]
    }

    /// An unfinished game with these stones, in which the engine is to move.
    pub(super) fn position(&self, variant: &Variant) -> Result<Position> {
        let own = self.stones.iter().filter(|&&(_, owner)| owner == Owner::Engine).count();
        let other = self.stones.len() - own;
        let Some(seat @ (0 | 1)) = other.checked_sub(own) else {
            return Err(Error::bad_input(format!(
                "with {own} of its own stones and {other} of the other's, it cannot be this engine's turn"
            )));
        };
        let mark = |&(cell, owner): &(Move, Owner)| (cell as Cell, seat ^ owner as usize);
        let found =
            Reach::new(variant, &self.stones.iter().map(mark).collect::<Vec<_>>(), false).find();
        found.map_err(|error| match error.kind {
            ErrorKind::BadInput => Error::bad_input("the game is over"),
            _ => error,
        })
    }

    fn cell(&self, [x, y]: [usize; 2]) -> Result<Move> {
        let [width, height] = self.size;
        let cell = (x < width && y < height).then(|| (y * width + x) as Move);
        cell.ok_or_else(|| {
            Error::bad_input(format!("{x},{y} is off the board of {width}x{height}"))
        })
    }
}
