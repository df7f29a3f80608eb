//! A script's own copy of the game.

use std::cell::{RefCell, RefMut};

use noughts_sdk::{Move, Position, Result, View};

use super::host::BotHost;
use crate::board;
use crate::vm::{Call, Reservation};

pub(super) struct GameCopy {
    pub position: Position,
    /// The legal moves at each depth, one list after another, so that checking a move never asks the rules
    /// twice. The current position's are missing until they are needed.
    legal: Vec<Move>,
    /// Where the current position's moves begin, and those of the ones before it.
    start: usize,
    earlier_starts: Vec<usize>,
    view: Option<View>,
    /// Bytes that the copy had when it was made, and that each move adds.
    fixed_size: usize,
    step_size: usize,
    reservation: Reservation,
}

impl GameCopy {
    /// Pushes a new `game`.
    pub fn push(call: &Call<BotHost>, position: &Position) {
        call.push_object(RefCell::new(Self::new(call, position)));
    }

    fn new(call: &Call<BotHost>, position: &Position) -> Self {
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
            fixed_size,
            step_size,
            reservation,
        }
    }

    /// The game that a method was called on.
    #[inline]
    pub fn of<'a>(call: &'a Call<BotHost>) -> std::result::Result<RefMut<'a, Self>, String> {
        call.object()
            .map(RefCell::borrow_mut)
            .ok_or_else(|| board::missing_colon("game", call.name))
    }

    pub fn duplicate(&self, call: &Call<BotHost>) -> Self {
        let mut copy = Self::new(call, &self.position);
        copy.legal.clone_from(&self.legal);
        copy.earlier_starts.clone_from(&self.earlier_starts);
        copy.start = self.start;
        copy.reserve_memory();
        copy
    }

    /// How many moves the script has played and not taken back.
    pub fn depth(&self) -> usize {
        self.earlier_starts.len()
    }

    #[inline]
    pub fn legal(&mut self) -> Result<&[Move]> {
        if self.legal.len() == self.start {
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
        self.view = None;
        self.position.undo()
    }

    #[inline]
    fn reserve_memory(&mut self) {
        self.reservation
            .grow_to(self.fixed_size + self.legal.len() * 4 + self.depth() * self.step_size);
    }
}
