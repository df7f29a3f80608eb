//! One thread's interpreter for one game of a rules script.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;

use mlua::{RegistryKey, Value};
use noughts_sdk::{
    Fault, Move, MoveParts, MoveSink, Options, Result, Rules, Seat, Seats, Standing, State, View,
};

use super::declared::{Declared, Settings};
use super::host::{Call, RulesHost};
use super::moves::Parts;
use super::spec::Spec;
use crate::sandbox::Sources;
use crate::vm::{Answer, Callback, Read, Slot, Vm, message};

/// An audit compares everything outside the state with how it was. It runs when there is one credit
/// for each value to compare, and each call adds one. This is enough for the first few hundred calls.
const FIRST_AUDIT_CREDIT: usize = 40_000;

pub(super) struct Interpreter {
    vm: Rc<Vm<RulesHost>>,
    pub spec: Arc<Spec>,
    state: RegistryKey,
    start: Option<Callback>,
    moves: Callback,
    play: Callback,
    outcome: Callback,
    status: Option<Callback>,
    closed: Option<Callback>,
    audit: Callback,
    audit_cost: usize,
    audit_credit: Cell<usize>,
    /// After a fault, the next game gets a new interpreter.
    pub failed: Cell<bool>,
}

/// The winners, and the cells of the winning line.
type Ending = (Seats, Vec<usize>);

impl Interpreter {
    /// `spec_for` gives the game that has the script's settings.
    pub fn load(
        sources: &Sources,
        options: &Options,
        seats: usize,
        spec_for: impl FnOnce(Settings) -> Answer<Arc<Spec>>,
    ) -> Result<Self> {
        let (sandbox, mut declared) = Declared::load(sources)?;
        declared.set_up(&sandbox, options, seats)?;
        let Declared { settings, mut functions, tables, .. } = declared;
        let (vm, spec) = (&sandbox.vm, spec_for(settings).map_err(|why| sources.fault(why))?);
        let mut required = |name, parameters| {
            let missing = || format!("the rules need a function `{name}({parameters})`");
            functions.remove(name).ok_or_else(|| sources.fault(missing()))
        };
        let (moves, play) = (required("moves", "state")?, required("play", "state, move")?);
        let outcome = required("outcome", "state, move")?;
        vm.host.spec.get_or_init(|| spec.clone());
        let lists = spec.settings.variables.iter().filter(|variable| variable.is_list);
        let lists = vm.lua.create_table_from(lists.map(|list| (&*list.name, list.slots.len())));
        let arguments = |call: &Call| call.give_lua((lists.map_err(message)?, tables));
        let read = |size: &Call| size.arg(1).whole("a size is needed");
        let audit_cost: usize = vm.call(&sandbox.callback("finish_loading")?, arguments, read)?;
        Ok(Self {
            vm: vm.clone(),
            spec,
            state: sandbox.exports.get("state").map_err(|error| sources.fault(message(error)))?,
            start: functions.remove("start"),
            moves,
            play,
            outcome,
            status: functions.remove("status"),
            closed: functions.remove("closed"),
            audit: sandbox.callback("audit")?,
            audit_cost,
            audit_credit: Cell::new(FIRST_AUDIT_CREDIT.max(4 * audit_cost)),
            failed: Cell::new(false),
        })
    }

    fn parts(&self, mv: Move) -> Result<Parts> {
        self.spec.parts(mv).ok_or_else(|| Fault::failed(format!("{mv} is not a move of this game")))
    }

    fn ending(&self, parts: Parts, mover: Seat) -> Result<Option<Ending>> {
        self.call(&self.outcome, Some((parts, mover)), |outcome| {
            outcome.is_true().then(|| self.read_ending(outcome)).transpose()
        })
    }

    fn read_ending(&self, outcome: Slot) -> Answer<Ending> {
        const FIELDS: [&str; 5] = ["winner", "loser", "winners", "draw", "line"];
        let example = "{ winner = move.seat }` or `{ draw = true }";
        let (seats, mut results, mut line) = (self.spec.info.seats, Vec::new(), Vec::new());
        let seat = |value: Value| value.ordinal("a seat", seats);
        for (name, value) in outcome.fields("an outcome", example, &FIELDS)? {
            match name {
                "winner" => results.push(Seats::only(seat(value)?)),
                "loser" => results.push(Seats::all(seats).without(seat(value)?)),
                "winners" => {
                    let winners = value.list("`winners`", "{ 1, 3 }", seat)?;
                    results.push(Seats(winners.into_iter().fold(0, |all, seat| all | 1 << seat)));
                }
                "draw" => results.extend(value.flag("`draw`")?.then_some(Seats::NOBODY)),
                _ => line = self.cells("`line`", value)?,
            }
        }
        let [winners] = results[..] else {
            return Err(
                "an outcome has exactly one of `winner`, `loser`, `winners` and `draw = true`"
                    .into(),
            );
        };
        Ok((winners, line))
    }

    fn cells(&self, what: &str, value: Value) -> Answer<Vec<usize>> {
        let cell = |cell: Value| cell.ordinal("a cell", self.spec.info.shape.cells());
        if value.is_nil() { Ok(Vec::new()) } else { value.list(what, "{ 1, 2, 3 }", cell) }
    }

    #[inline]
    fn set_position(&self, state: &State) {
        state[..].clone_into(&mut self.vm.host.bytes.borrow_mut());
    }

    /// Calls one of the script's functions with the state and, if there is one, the move.
    #[inline]
    fn call<T>(
        &self,
        function: &Callback,
        made: Option<(Parts, Seat)>,
        read: impl FnOnce(Slot) -> Answer<T>,
    ) -> Result<T> {
        let arguments = |call: &Call| {
            call.push(&self.state);
            made.map_or(Ok(()), |(parts, mover)| call.give(self.spec.move_table(parts, mover)))
        };
        self.vm.host.running.set(function.name);
        let result = self.vm.call(function, arguments, |results| read(results.arg(1)));
        let audited = result.and_then(|value| self.audit_if_due().map(|()| value));
        audited.inspect_err(|_| self.failed.set(true))
    }

    #[inline]
    fn audit_if_due(&self) -> Result<()> {
        let credit = self.audit_credit.get() + 1;
        self.audit_credit.set(credit.checked_sub(self.audit_cost).unwrap_or(credit));
        if credit < self.audit_cost {
            return Ok(());
        }
        self.vm.host.running.set("");
        self.vm.call(&self.audit, |_| Ok(()), |_| Ok(()))
    }
}

pub(super) struct LuaRules(pub Rc<Interpreter>);

impl Rules for LuaRules {
    fn start(&mut self, state: &mut State) -> Result<()> {
        self.0.spec.write_start(state);
        if let Some(start) = &self.0.start {
            self.0.set_position(state);
            self.0.call(start, None, |_| Ok(()))?;
            state.copy_from_slice(&self.0.vm.host.bytes.borrow());
        }
        Ok(())
    }

    fn moves(&mut self, state: &State, sink: &mut MoveSink) -> Result<()> {
        let (spec, room) = (&self.0.spec, self.0.spec.info.max_moves);
        self.0.set_position(state);
        self.0.call(&self.0.moves, None, |moves| {
            match moves.length("what `moves` returns", "state:free_cells()")? {
                0 => Err("`moves` gave no legal move in a game that is not over; make `outcome` end it".into()),
                count if count > room => Err(format!(
                    "`moves` gave {count} moves, and the limit is {room}; raise it with `most_legal_moves`"
                )),
                count => moves.each_item(count, |item| spec.read_move(item).map(|mv| sink.push(mv))),
            }
        })
    }

    fn play(&mut self, state: &mut State, mv: Move) -> Result<()> {
        let (spec, bytes) = (&self.0.spec, &self.0.vm.host.bytes);
        let (parts, mover, seats) = (self.0.parts(mv)?, spec.turn(state), spec.info.seats);
        self.0.set_position(state);
        let next = self.0.call(&self.0.play, Some((parts, mover)), |seat| {
            if !spec.info.repeats && spec.mark_count(&bytes.borrow()) <= spec.mark_count(state) {
                Err("with `repeats = false`, every move must leave more marks on the board".into())
            } else if seat.is_nil() {
                Ok((mover + 1) % seats)
            } else {
                seat.ordinal("what `play` returns, the seat to move next,", seats)
            }
        })?;
        spec.set_turn(&mut bytes.borrow_mut(), next);
        let ending = self.0.ending(parts, mover)?;
        state.copy_from_slice(&bytes.borrow());
        ending.inspect(|(winners, _)| spec.end(state, *winners, mv, mover));
        Ok(())
    }

    fn standing(&mut self, state: &State) -> Result<Standing> {
        Ok(self.0.spec.standing(state))
    }

    fn view(&mut self, state: &State, view: &mut View) -> Result<()> {
        let (script, spec) = (&self.0, &self.0.spec);
        view.cells.iter_mut().enumerate().for_each(|(at, cell)| *cell = spec.content(state, at));
        script.set_position(state);
        if let Some(closed) = &script.closed {
            let read = |cells: Slot| script.cells("what `closed` returns", cells.value());
            script
                .call(closed, None, read)?
                .into_iter()
                .for_each(|at| view.cells[at].closed = true);
        }
        if let Standing::Over(_) = spec.standing(state) {
            let (mv, mover) = spec.last_move(state);
            let ending = script.ending(script.parts(mv)?, mover)?;
            ending.iter().flat_map(|(_, line)| line).for_each(|&at| view.cells[at].winning = true);
        } else if let Some(status) = &script.status {
            view.status = script.call(status, None, |text| {
                if text.is_nil() { Ok(String::new()) } else { text.string("what `status` returns") }
            })?;
        }
        Ok(())
    }

    fn describe(&mut self, mv: Move) -> Result<MoveParts> {
        let Parts { to, mark, word, from } = self.0.parts(mv)?;
        let word = word.map(|word| self.0.spec.settings.words[word].clone());
        Ok(MoveParts { from, to, mark, word })
    }
}
