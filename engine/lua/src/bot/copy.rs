//! A script's own copy of the game.

use std::cell::RefMut;

use noughts_sdk::{Move, Position, Result, Seat, Seats, View};

use super::host::Call;
use crate::board;
use crate::vm::{Answer, Reservation};

pub(super) struct GameCopy {
    pub position: Position,
    /// The legal moves at each depth, one list after another, so that checking a move never asks the rules
    /// twice. The current position's are missing until they are needed.
    legal: Vec<Move>,
    /// Where the current position's moves begin, and those of the ones before it.
    start: usize,
    earlier_starts: Vec<usize>,
    view: Option<View>,
    /// The winners of a game that ended here by resignation or forfeit.
    early_winners: Option<Seats>,
    /// Bytes that the copy had when it was made, and that each move adds.
    fixed_size: usize,
    step_size: usize,
    reservation: Reservation,
}

impl GameCopy {
    pub fn new(call: &Call, position: &Position) -> Self {
        let (game, played) = (position.game(), position.history().len());
        let step_size = game.state_size() + 64;
        let history_size = if game.repeats() { 4096 + played * step_size } else { played * 4 };
        let fixed_size = history_size + game.max_moves() * 4 + game.shape().cells() * 40;
        let mut reservation = call.reservation();
        reservation.grow_to(fixed_size);
        let (legal, earlier_starts, position) = (Vec::new(), Vec::new(), position.clone());
        Self {
            position,
            legal,
            start: 0,
            earlier_starts,
            view: None,
            early_winners: None,
            fixed_size,
            step_size,
            reservation,
        }
    }

    /// A whole game, whose moves can all be undone.
    pub fn finished(call: &Call, history: &[Move], winners: Seats) -> Answer<Self> {
        let mut game = Self::new(call, call.host.position()?);
        history.iter().try_for_each(|&mv| call.host.check_rules(game.play(mv)).map(drop))?;
        game.early_winners = game.position.turn().map(|_| winners);
        Ok(game)
    }

    #[inline]
    pub fn turn(&self) -> Option<Seat> {
        self.position.turn().filter(|_| self.early_winners.is_none())
    }

    /// `None` until the end.
    #[inline]
    pub fn winners(&self) -> Option<Seats> {
        self.early_winners.or_else(|| Some(self.position.outcome()?.winners))
    }

    /// The game that a method was called on.
    #[inline]
    pub fn of<'a>(call: &'a Call) -> Answer<RefMut<'a, Self>> {
        let game = call.object().ok_or_else(|| board::missing_colon("game", call.name))?;
        Ok(game.borrow_mut())
    }

    pub fn duplicate(&self, call: &Call) -> Self {
        let mut copy = Self::new(call, &self.position);
        copy.legal.clone_from(&self.legal);
        copy.earlier_starts.clone_from(&self.earlier_starts);
        (copy.start, copy.early_winners) = (self.start, self.early_winners);
        copy.reserve_memory();
        copy
    }

    #[inline]
    pub fn legal(&mut self) -> Result<&[Move]> {
        if self.legal.len() == self.start && self.early_winners.is_none() {
            self.position.append_moves(&mut self.legal)?;
        }
        Ok(&self.legal[self.start..])
    }

    pub fn view(&mut self) -> Result<&View> {
        match &mut self.view {
            Some(view) => Ok(view),
            empty => Ok(empty.insert(self.position.view()?)),
        }
    }

    /// Returns whether the move was legal.
    #[inline]
    pub fn play(&mut self, mv: Move) -> Result<bool> {
        if !self.legal()?.contains(&mv) {
            return Ok(false);
        }
        self.position.play(mv)?;
        self.earlier_starts.push(std::mem::replace(&mut self.start, self.legal.len()));
        self.view = None;
        self.reserve_memory();
        Ok(true)
    }

    #[inline]
    pub fn undo(&mut self) -> Option<Move> {
        let earlier = self.earlier_starts.pop()?;
        self.legal.truncate(std::mem::replace(&mut self.start, earlier));
        (self.view, self.early_winners) = (None, None);
        self.position.undo()
    }

    #[inline]
    fn reserve_memory(&mut self) {
        let played = self.earlier_starts.len() * self.step_size;
        self.reservation.grow_to(self.fixed_size + self.legal.len() * 4 + played);
    }
}
