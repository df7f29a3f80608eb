//! A script as [`Rules`]. Each answer comes from a default, from a cache, or from Lua.

use std::rc::Rc;

use noughts_sdk::{
    Cell, CellNotes, Estimate, Move, MoveParts, MoveSink, Result, Rules, Seat, Seats, Standing,
    State, View,
};

use super::access::Access;
use super::cache::Cache;
use super::interpreter::{Interpreter, NO_MORE_MARKS, NO_MOVE};
use super::moves::Parts;
use crate::vm::Callback;

pub(super) struct LuaRules(pub Rc<Interpreter>);

/// What an interpreter keeps between calls, to save time.
#[derive(Default)]
pub(super) struct Caches {
    moves: Cache<Move>,
    next_seats: Cache<Seat>,
    /// No item while the game goes on.
    winners: Cache<Seats>,
    listed: Vec<Move>,
    undo: Vec<Access>,
    /// The cells that the last `play` of the script changed.
    changed: Vec<Cell>,
}

#[inline]
fn arguments(mv: Move, mover: Seat) -> u64 {
    u64::from(mv) << 8 | mover as u64
}

impl LuaRules {
    /// Gives the seat to move next.
    #[inline]
    fn scripted_play(
        &self,
        play: &Callback,
        Caches { next_seats, undo, changed, .. }: &mut Caches,
        state: &mut State,
        mv: Move,
    ) -> Result<Seat> {
        let (script, spec) = (&*self.0, &*self.0.spec);
        let (mover, free) = (spec.turn(state), spec.free_count(state));
        undo.clear();
        changed.clear();
        let replayed = next_seats.replay(arguments(mv, mover), |access| {
            undo.extend(access.write(spec, state));
            access.read(spec, state)
        });
        if let Ok(&[next]) = replayed
            && spec.keeps_promise(free, state)
        {
            if script.outcome.is_none() {
                changed.extend(undo.iter().filter_map(|access| match *access {
                    Access::SetMark(cell, _) => Some(Cell::from(cell)),
                    _ => None,
                }));
            }
            return Ok(next);
        }
        let miss = replayed.err();
        undo.iter().rev().for_each(|access| _ = access.write(spec, state));
        let (next, live) = (script.play(play, state, mv)?, script.live());
        if let Some(miss) = miss {
            next_seats.add(miss, &live.trace, &[next]);
        }
        if script.outcome.is_none() {
            let (before, after) = (spec.cells(state), spec.cells(&live.bytes));
            changed.extend((0..before.len()).filter(|&cell| before[cell] != after[cell]));
        }
        state.copy_from_slice(&live.bytes);
        Ok(next)
    }

    #[inline]
    fn scripted_outcome(
        &self,
        outcome: &Callback,
        cache: &mut Cache<Seats>,
        state: &State,
        (mv, mover): (Move, Seat),
    ) -> Result<Option<Seats>> {
        let (script, spec) = (&*self.0, &*self.0.spec);
        match cache.replay(arguments(mv, mover), |access| access.read(spec, state)) {
            Ok(winners) => Ok(winners.first().copied()),
            Err(miss) => {
                let winners = script.ending(outcome, state, mv, mover)?.map(|ending| ending.0);
                cache.add(miss, &script.live().trace, winners.as_slice());
                Ok(winners)
            }
        }
    }

    fn winning_cells(&self, state: &State) -> Result<Vec<Cell>> {
        let (script, (mv, mover)) = (&self.0, self.0.spec.last_move(state));
        let Some(outcome) = &script.outcome else {
            let cells = script.spec.cells_of_full_lines(state, None);
            return Ok(cells.into_iter().map(|cell| cell as Cell).collect());
        };
        Ok(script.ending(outcome, state, mv, mover)?.map(|ending| ending.1).unwrap_or_default())
    }
}

impl Rules for LuaRules {
    fn start(&mut self, state: &mut State) -> Result<()> {
        self.0.spec.write_start(state);
        self.0.start(state)
    }

    fn moves(&mut self, state: &State, sink: &mut MoveSink) -> Result<()> {
        let (script, spec) = (&*self.0, &*self.0.spec);
        let Caches { moves: cache, listed, .. } = &mut *script.caches.borrow_mut();
        let free = spec.free_count(state);
        let Some(moves) = &script.moves else {
            if free == 0 {
                return Err(script.fault(NO_MOVE));
            }
            let cells = spec.free_cells(state, listed);
            if spec.settings.gravity {
                sink.extend(
                    cells.iter().copied().filter(|&mv| spec.is_supported(state, mv as Cell - 1)),
                );
            } else {
                sink.push_all(cells);
            }
            return Ok(());
        };
        // The script itself is called where that gives an error, which then names its line.
        if script.only_lists_free_cells && (1..=spec.info.max_moves).contains(&free) {
            sink.push_all(spec.free_cells(state, listed));
            return Ok(());
        }
        match cache.replay(0, |access| access.read(spec, state)) {
            Ok(known) => sink.push_all(known),
            Err(miss) => {
                script.list_moves(moves, state, listed)?;
                cache.add(miss, &script.live().trace, listed);
                sink.push_all(listed);
            }
        }
        Ok(())
    }

    fn play(&mut self, state: &mut State, mv: Move) -> Result<()> {
        let (script, spec) = (&*self.0, &*self.0.spec);
        let (caches, mover) = (&mut *script.caches.borrow_mut(), spec.turn(state));
        let next = match &script.play {
            Some(play) => self.scripted_play(play, caches, state, mv)?,
            None => {
                let free = spec.free_count(state);
                let placed = spec.default_play(state, script.parts(mv)?);
                caches.changed.clear();
                caches.changed.extend(placed.map_err(|why| script.fault(&why))?);
                if !spec.keeps_promise(free, state) {
                    return Err(script.fault(NO_MORE_MARKS));
                }
                spec.seat_after(mover)
            }
        };
        spec.set_turn(state, next);
        let winners = match &script.outcome {
            Some(outcome) => {
                self.scripted_outcome(outcome, &mut caches.winners, state, (mv, mover))?
            }
            None => spec.default_outcome(state, &caches.changed, mover),
        };
        winners.inspect(|&winners| spec.end(state, winners, mv, mover));
        script.audit_if_due(1)
    }

    fn standing(&mut self, state: &State) -> Result<Standing> {
        Ok(self.0.spec.standing(state))
    }

    fn view(&mut self, state: &State, view: &mut View) -> Result<()> {
        let (script, spec) = (&self.0, &self.0.spec);
        view.cells.iter_mut().enumerate().for_each(|(at, cell)| *cell = spec.content(state, at));
        let closed = script.listed_by(&script.closed, "what `closed` returns", state)?;
        closed.into_iter().for_each(|at| view.cells[at].closed = true);
        if let Standing::Over(_) = spec.standing(state) {
            self.winning_cells(state)?.into_iter().for_each(|at| view.cells[at].winning = true);
        } else {
            view.status = script.status(state)?;
        }
        Ok(())
    }

    fn describe(&mut self, mv: Move) -> Result<MoveParts> {
        let Parts { to, mark, word, from } = self.0.parts(mv)?;
        let word = word.map(|word| self.0.spec.settings.words[word].clone());
        Ok(MoveParts { from, to, mark, word })
    }

    fn estimate(&mut self, state: &State) -> Result<Estimate> {
        Ok(Estimate { lead: self.0.evaluate(state).unwrap_or(0.0), draw: 0.0 })
    }

    fn variable(&mut self, state: &State, index: usize, values: &mut [i64]) -> Result<()> {
        let (spec, slots) = (&self.0.spec, self.0.spec.settings.variables[index].slots.clone());
        values
            .iter_mut()
            .zip(slots)
            .for_each(|(value, slot)| *value = spec.integer(state, slot).into());
        Ok(())
    }

    fn why_not(&mut self, state: &State, parts: &MoveParts) -> Result<Option<String>> {
        Ok(self.0.why_not(state, parts))
    }

    fn cell_notes(&mut self, state: &State, notes: &mut CellNotes) -> Result<()> {
        let script = &self.0;
        notes.forbidden = script.listed_by(&script.forbidden, "what `forbidden` returns", state)?;
        notes.vanishing = script.listed_by(&script.vanishing, "what `vanishing` returns", state)?;
        Ok(())
    }
}
