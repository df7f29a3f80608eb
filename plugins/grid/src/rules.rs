//! The game behind the plugin interface, with one thread's working space.

use std::sync::Arc;

use noughts_sdk::{
    Cell, CellNotes, Move, MoveParts, MoveSink, Result, Rng, Rules, Seats, Standing, State, View,
};

use crate::playouts::Playouts;
use crate::referee::Referee;
use crate::view;

#[derive(Clone)]
pub(crate) struct Grid {
    referee: Arc<Referee>,
    mark_names: Vec<String>,
    moves: Vec<u16>,
    playouts: Playouts,
}

impl Grid {
    pub(crate) fn new(referee: Arc<Referee>, mark_names: Vec<String>) -> Self {
        Self {
            moves: vec![0; referee.cells()],
            playouts: Playouts::new(&referee),
            referee,
            mark_names,
        }
    }
}

impl Rules for Grid {
    fn start(&mut self, state: &mut State) -> Result<()> {
        self.referee.start(state);
        Ok(())
    }

    fn moves(&mut self, state: &State, moves: &mut MoveSink) -> Result<()> {
        let referee = &*self.referee;
        let count = referee.board.list_cells(state, &mut self.moves);
        self.moves[..count].iter().for_each(|&cell| moves.push(cell.into()));
        if referee.game.turns.has_swap
            && referee.game.turns.offers_swap(referee.progress(state).turn)
        {
            moves.push(referee.swap_move());
        }
        Ok(())
    }

    fn play(&mut self, state: &mut State, mv: Move) -> Result<()> {
        self.referee.play(state, mv);
        Ok(())
    }

    fn standing(&mut self, state: &State) -> Result<Standing> {
        Ok(self.referee.standing(state, self.referee.progress(state)))
    }

    fn view(&mut self, state: &State, view: &mut View) -> Result<()> {
        view::fill(&self.referee, state, &self.mark_names, view);
        Ok(())
    }

    fn describe(&mut self, mv: Move) -> Result<MoveParts> {
        Ok(match self.referee.game.turns.has_swap && mv == self.referee.swap_move() {
            true => MoveParts { word: Some("swap".into()), ..MoveParts::default() },
            false => MoveParts { to: Some(mv as Cell), ..MoveParts::default() },
        })
    }

    fn playouts(
        &mut self,
        state: &State,
        moves_left: usize,
        rng: &mut Rng,
        winners: &mut [Seats],
    ) -> Result<()> {
        let count = self.referee.board.list_cells(state, &mut self.moves);
        self.playouts.run(&self.referee, state, &mut self.moves[..count], moves_left, rng, winners);
        Ok(())
    }

    fn variable(&mut self, state: &State, index: usize, values: &mut [i64]) -> Result<()> {
        view::read_variable(&self.referee, state, index, values);
        Ok(())
    }

    fn why_not(&mut self, _: &State, parts: &MoveParts) -> Result<Option<String>> {
        let is_swap = parts.word.as_ref().is_some_and(|word| word.eq_ignore_ascii_case("swap"));
        Ok(is_swap.then(|| "only seat 2 may swap, as its first move".into()))
    }

    fn cell_notes(&mut self, state: &State, notes: &mut CellNotes) -> Result<()> {
        view::add_notes(&self.referee, state, notes);
        Ok(())
    }
}
