//! One thread's interpreter for one game of a rules script.

use std::cell::Cell;
use std::sync::Arc;

use mlua::RegistryKey;
use noughts_sdk::{Fault, Move, MoveSink, Result, Seat, Seats, Standing, State, View};

use super::host::RulesHost;
use super::load::Loading;
use super::moves::Parts;
use super::spec::Spec;
use super::state::Call;
use crate::declaration::{self, Callback};
use crate::vm::{Record, ScriptError, Value, Vm};

/// An audit compares everything outside the state with how it was. It runs when there is one credit
/// for each value to compare, and each call adds one. This is enough for the first few hundred calls.
const FIRST_AUDIT_CREDIT: usize = 40_000;

pub(super) struct Interpreter {
    vm: Vm<RulesHost>,
    pub spec: Arc<Spec>,
    state: RegistryKey,
    start: Option<Callback>,
    moves: Callback,
    play: Callback,
    outcome: Callback,
    status: Option<Callback>,
    closed: Option<Callback>,
    audit: RegistryKey,
    audit_cost: usize,
    audit_credit: Cell<usize>,
    /// After a fault, the next game gets a new interpreter.
    pub failed: Cell<bool>,
}

struct Ending {
    winners: Seats,
    line: Vec<usize>,
}

impl Interpreter {
    pub fn new(loading: Loading, spec: Arc<Spec>) -> std::result::Result<Self, ScriptError> {
        let Loading { vm, declared, state, finish_loading, audit, tables, .. } = loading;
        let required = |callback: Option<Callback>, signature: &str| {
            callback.ok_or_else(|| format!("the rules need a function `{signature}`"))
        };
        let moves = required(declared.moves, "moves(state)")?;
        let play = required(declared.play, "play(state, move)")?;
        let outcome = required(declared.outcome, "outcome(state, move)")?;
        vm.host().spec.get_or_init(|| spec.clone());
        let prepare = |call: &Call| {
            call.push(&finish_loading);
            let lists = spec.variables.iter().filter(|variable| variable.is_list);
            call.push(Record(|fields| {
                lists.for_each(|list| fields.set(&list.name, list.slots.len()))
            }));
            tables.iter().try_for_each(|table| call.give(table))
        };
        let audit_cost =
            vm.call(prepare, |size| Ok(size.arg(1).integer().unwrap_or(0) as usize))?;
        Ok(Self {
            vm,
            spec,
            state,
            start: declared.start,
            moves,
            play,
            outcome,
            status: declared.status,
            closed: declared.closed,
            audit,
            audit_cost,
            audit_credit: Cell::new(FIRST_AUDIT_CREDIT.max(4 * audit_cost)),
            failed: Cell::new(false),
        })
    }

    pub fn start(&self, state: &mut State) -> Result<()> {
        self.spec.write_start(state);
        if let Some(start) = &self.start {
            self.set_position(state);
            self.call("start", start, None, |_| Ok(()))?;
            state.copy_from_slice(&self.vm.host().bytes.borrow());
        }
        Ok(())
    }

    pub fn moves(&self, state: &State, sink: &mut MoveSink) -> Result<()> {
        let room = self.spec.info.max_moves;
        self.set_position(state);
        self.call("moves", &self.moves, None, |returned| {
            let moves = declaration::table("what `moves` returns", returned, "state:free_cells()")?;
            match moves.length() {
                0 => Err("`moves` gave no legal move in a game that is not over; make `outcome` end it".into()),
                count if count > room => Err(format!(
                    "`moves` gave {count} moves, and the limit is {room}; raise it with `most_legal_moves`"
                )),
                _ => moves.each_item(|item| self.spec.read_move(item).map(|mv| sink.push(mv))),
            }
        })
    }

    pub fn play(&self, state: &mut State, mv: Move) -> Result<()> {
        let (spec, bytes) = (&self.spec, &self.vm.host().bytes);
        let (parts, mover, seats) = (self.parts(mv)?, spec.turn(state), spec.info.seats);
        self.set_position(state);
        let next = self.call("play", &self.play, Some((parts, mover)), |returned| {
            if !spec.info.repeats && spec.mark_count(&bytes.borrow()) <= spec.mark_count(state) {
                return Err(
                    "with `repeats = false`, every move must leave more marks on the board".into(),
                );
            }
            match returned {
                Value::Nil => Ok((mover + 1) % seats),
                seat => seat.ordinal("what `play` returns, the seat to move next,", seats),
            }
        })?;
        spec.set_turn(&mut bytes.borrow_mut(), next);
        let ending = self.ending(parts, mover)?;
        state.copy_from_slice(&bytes.borrow());
        ending.inspect(|ending| spec.end(state, ending.winners, mv, mover));
        Ok(())
    }

    pub fn view(&self, state: &State, view: &mut View) -> Result<()> {
        let spec = &self.spec;
        for (index, cell) in view.cells.iter_mut().enumerate() {
            (cell.mark, cell.blocked) = (spec.mark(state, index), spec.blocked[index]);
        }
        self.set_position(state);
        if let Some(closed) = &self.closed {
            let cells = self
                .call("closed", closed, None, |cells| self.cells("what `closed` returns", cells))?;
            cells.into_iter().for_each(|cell| view.cells[cell].closed = true);
        }
        if let Standing::Over(_) = spec.standing(state) {
            let (mv, mover) = spec.last_move(state);
            let line =
                self.ending(self.parts(mv)?, mover)?.into_iter().flat_map(|ending| ending.line);
            line.for_each(|cell| view.cells[cell].winning = true);
        } else if let Some(status) = &self.status {
            view.status = self.call("status", status, None, |text| match text {
                Value::Nil => Ok(String::new()),
                text => declaration::string("what `status` returns", text),
            })?;
        }
        Ok(())
    }

    pub fn parts(&self, mv: Move) -> Result<Parts> {
        self.spec.parts(mv).ok_or_else(|| Fault::failed(format!("{mv} is not a move of this game")))
    }

    fn ending(&self, parts: Parts, mover: Seat) -> Result<Option<Ending>> {
        const FIELDS: [&str; 5] = ["winner", "loser", "winners", "draw", "line"];
        self.call("outcome", &self.outcome, Some((parts, mover)), |returned| {
            if let Value::Nil | Value::Bool(false) = returned {
                return Ok(None);
            }
            let example = "{ winner = move.seat }` or `{ draw = true }";
            let table = declaration::table("an outcome", returned, example)?;
            let (seats, mut results, mut line) = (self.spec.info.seats, Vec::new(), Vec::new());
            let seat = |value: Value| value.ordinal("a seat", seats);
            declaration::fields("an outcome", table, &FIELDS, |name, value| {
                match name {
                    "winner" => results.push(Seats::only(seat(value)?)),
                    "loser" => results.push(Seats::all(seats).without(seat(value)?)),
                    "winners" => {
                        let winners = declaration::list("`winners`", value, "{ 1, 3 }", seat)?;
                        results
                            .push(Seats(winners.into_iter().fold(0, |all, seat| all | 1 << seat)));
                    }
                    "draw" => {
                        results.extend(declaration::flag(name, value)?.then_some(Seats::NOBODY))
                    }
                    _ => line = self.cells("`line`", value)?,
                }
                Ok(())
            })?;
            match results[..] {
                [winners] => Ok(Some(Ending { winners, line })),
                _ => Err(
                    "an outcome has exactly one of `winner`, `loser`, `winners` and `draw = true`"
                        .into(),
                ),
            }
        })
    }

    fn cells(&self, what: &str, value: Value) -> std::result::Result<Vec<usize>, String> {
        let cell = |cell: Value| cell.ordinal("a cell", self.spec.info.shape.cells());
        if value.is_nil() {
            Ok(Vec::new())
        } else {
            declaration::list(what, value, "{ 1, 2, 3 }", cell)
        }
    }

    #[inline]
    fn set_position(&self, state: &State) {
        state[..].clone_into(&mut self.vm.host().bytes.borrow_mut());
    }

    /// Calls one of the script's functions with the state and, if there is one, the move.
    #[inline]
    fn call<T>(
        &self,
        name: &'static str,
        callback: &Callback,
        made: Option<(Parts, Seat)>,
        read: impl FnOnce(Value) -> std::result::Result<T, String>,
    ) -> Result<T> {
        let prepare = |call: &Call| {
            call.push(&callback.function);
            call.push(&self.state);
            made.map_or(Ok(()), |(parts, mover)| call.give(self.spec.move_table(parts, mover)))
        };
        self.vm.host().running.set(name);
        let result = self.vm.call(prepare, |returned| read(returned.arg(1)));
        let result = result.map_err(|error| error.or_at(callback.origin.as_ref()));
        result.and_then(|value| self.audit_if_due().map(|()| value)).map_err(|error| {
            self.failed.set(true);
            self.vm.host().sources.fault(&error)
        })
    }

    #[inline]
    fn audit_if_due(&self) -> std::result::Result<(), ScriptError> {
        let credit = self.audit_credit.get() + 1;
        self.audit_credit.set(credit.checked_sub(self.audit_cost).unwrap_or(credit));
        if credit < self.audit_cost {
            return Ok(());
        }
        self.vm.host().running.set("");
        self.vm.call(|call| call.give(&self.audit), |_| Ok(()))
    }
}
