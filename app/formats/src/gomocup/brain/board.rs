//! The stones as the manager gives them, and a game that leads to them.

use noughts_core::text::quoted;
use noughts_core::{Error, Result};
use noughts_sdk::{Game, Move, Position};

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
    pub(super) fn position(&self, game: &Game) -> Result<Position> {
        let mut by_seat = [Vec::new(), Vec::new()];
        self.stones.iter().for_each(|&(cell, owner)| by_seat[owner as usize].push(cell));
        let [own, other] = by_seat.each_ref().map(Vec::len);
        if other == own + 1 {
            by_seat.reverse();
        } else if other != own {
            return Err(Error::bad_input(format!(
                "with {own} of its own stones and {other} of the other's, it cannot be this engine's turn"
            )));
        }
        let mut along_lines = by_seat.clone();
        along_lines.iter_mut().for_each(|stones| stones.sort_unstable());
        for order in [by_seat, along_lines] {
            if let Some(position) = play_in_turns(game, order)? {
                return Ok(position);
            }
        }
        Err(Error::bad_input("the game is over"))
    }

    fn cell(&self, [x, y]: [usize; 2]) -> Result<Move> {
        let [width, height] = self.size;
        let cell = (x < width && y < height).then(|| (y * width + x) as Move);
        cell.ok_or_else(|| {
            Error::bad_input(format!("{x},{y} is off the board of {width}x{height}"))
        })
    }
}

/// A stone that would end the game is played later: where exactly five win, it may be part of a six.
fn play_in_turns(game: &Game, mut by_seat: [Vec<Move>; 2]) -> Result<Option<Position>> {
    let mut position = Position::start(game)?;
    'turns: while let Some(seat) = position.turn().filter(|&seat| !by_seat[seat].is_empty()) {
        for (index, &stone) in by_seat[seat].iter().enumerate() {
            position.play(stone)?;
            if position.turn().is_some() {
                position.commit();
                by_seat[seat].remove(index);
                continue 'turns;
            }
            position.undo();
        }
        return Ok(None);
    }
    Ok(Some(position))
}
