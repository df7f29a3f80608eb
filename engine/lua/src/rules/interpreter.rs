//! One thread's interpreter for one game of a rules script.

use std::cell::{Cell, Ref, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use mlua::{RegistryKey, Value};
use noughts_sdk::{Fault, Move, Options, Result, Seat, Seats, State};

use super::advice::{EVALUATE_DROPPED, warn};
use super::declared::{Declared, Settings};
use super::game::Caches;
use super::host::{Call, Live, RulesHost};
use super::moves::Parts;
use super::spec::Spec;
use super::symmetries::Symmetries;
use crate::sandbox::Sources;
use crate::vm::{Answer, Callback, Read, Slot, Vm, message};

/// An audit compares everything outside the state with how it was. It runs when there is enough
/// credit for each value to compare. Each move adds 1, and each call to Lua adds more.
const CREDIT_PER_VALUE: usize = 32;
const CREDIT_PER_CALL: usize = 8;
/// Enough for the first few hundred calls.
const FIRST_CREDIT: usize = 40_000 * CREDIT_PER_VALUE;

pub(super) const NO_MOVE: &str =
    "`moves` gave no legal move in a game that is not over; make `outcome` end it";
pub(super) const NO_MORE_MARKS: &str =
    "with `repeats = false`, every move must leave more marks on the board";

pub(super) struct Interpreter {
    vm: Rc<Vm<RulesHost>>,
    pub spec: Arc<Spec>,
    state: RegistryKey,
    start: Option<Callback>,
    pub moves: Option<Callback>,
    pub only_lists_free_cells: bool,
    pub play: Option<Callback>,
    pub outcome: Option<Callback>,
    status: Option<Callback>,
    pub closed: Option<Callback>,
    pub forbidden: Option<Callback>,
    pub vanishing: Option<Callback>,
    pub evaluate: Option<Callback>,
    pub why_not: Option<Callback>,
    symmetries: Option<Symmetries<Callback>>,
    pub caches: RefCell<Caches>,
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
        declared.allow_defaults(&sandbox.vm.lua).map_err(|why| sources.fault(why))?;
        let Declared { settings, mut functions, tables, only_lists_free_cells, .. } = declared;
        declared.bad_evaluate.inspect(|why| warn(EVALUATE_DROPPED, &sources.fault(why.clone())));
        let (vm, spec) = (&sandbox.vm, spec_for(settings).map_err(|why| sources.fault(why))?);
        vm.host.spec.get_or_init(|| spec.clone());
        let lists = spec.settings.variables.iter().filter(|variable| variable.is_list);
        let lists = vm.lua.create_table_from(lists.map(|list| (&*list.name, list.slots.len())));
        let arguments = |call: &Call| call.give_lua((lists.map_err(message)?, tables));
        let read = |size: &Call| size.arg(1).whole("a size is needed");
        let values: usize = vm.call(&sandbox.callback("finish_loading")?, arguments, read)?;
        let audit_cost = values * CREDIT_PER_VALUE;
        Ok(Self {
            vm: vm.clone(),
            spec,
            state: sandbox.exports.get("state").map_err(|error| sources.fault(message(error)))?,
            start: functions.remove("start"),
            moves: functions.remove("moves"),
            only_lists_free_cells,
            play: functions.remove("play"),
            outcome: functions.remove("outcome"),
            status: functions.remove("status"),
            closed: functions.remove("closed"),
            forbidden: functions.remove("forbidden"),
            vanishing: functions.remove("vanishing"),
            evaluate: functions.remove("evaluate"),
            why_not: functions.remove("why_not"),
            symmetries: declared.symmetries,
            caches: RefCell::default(),
            audit: sandbox.callback("audit")?,
            audit_cost,
            audit_credit: Cell::new(FIRST_CREDIT.max(4 * audit_cost)),
            failed: Cell::new(false),
        })
    }

    /// The position as the last call left it, and that call's trace.
    pub fn live(&self) -> Ref<'_, Live> {
        self.vm.host.live.borrow()
    }

    #[cold]
    pub fn fault(&self, why: &str) -> Fault {
        self.vm.sources.fault(why.to_owned())
    }

    #[inline]
    pub fn parts(&self, mv: Move) -> Result<Parts> {
        self.spec.parts(mv).ok_or_else(|| Fault::failed(format!("{mv} is not a move of this game")))
    }

    pub fn symmetries(&self) -> Result<Option<Symmetries<Vec<usize>>>> {
        let declared = self.symmetries.as_ref();
        declared.map(|declared| declared.tabulate(&self.vm, &self.spec.info.shape)).transpose()
    }

    pub fn start(&self, state: &mut State) -> Result<()> {
        if let Some(start) = &self.start {
            self.call(start, state, |_| Ok(()), |_| Ok(()))?;
            state.copy_from_slice(&self.live().bytes);
        }
        Ok(())
    }

    pub fn list_moves(&self, moves: &Callback, state: &State, list: &mut Vec<Move>) -> Result<()> {
        let (spec, room) = (&*self.spec, self.spec.info.max_moves);
        list.clear();
        let read = |moves: Slot| match moves.length("what `moves` returns", "state:free_cells()")? {
            0 => Err(NO_MOVE.into()),
            count if count > room => Err(format!(
                "`moves` gave {count} moves, and the limit is {room}; raise it with `most_legal_moves`"
            )),
            count => moves.each_item(count, |item| spec.read_move(item).map(|mv| list.push(mv))),
        };
        self.call(moves, state, |_| Ok(()), read)
    }

    /// Gives the seat to move next. The new position is in [`Interpreter::live`].
    pub fn play(&self, play: &Callback, state: &State, mv: Move) -> Result<Seat> {
        let (spec, parts, mover) = (&*self.spec, self.parts(mv)?, self.spec.turn(state));
        let read = |seat: Slot| {
            if !spec.keeps_promise(spec.free_count(state), &self.live().bytes) {
                Err(NO_MORE_MARKS.into())
            } else if seat.is_nil() {
                Ok(spec.seat_after(mover))
            } else {
                seat.ordinal("what `play` returns, the seat to move next,", spec.info.seats)
            }
        };
        self.call(play, state, |call| call.give(spec.move_table(parts, mover)), read)
    }

    pub fn ending(
        &self,
        outcome: &Callback,
        state: &State,
        mv: Move,
        mover: Seat,
    ) -> Result<Option<Ending>> {
        let made = self.spec.move_table(self.parts(mv)?, mover);
        let read = |outcome: Slot| outcome.is_true().then(|| self.read_ending(outcome)).transpose();
        self.call(outcome, state, |call| call.give(made), read)
    }

    /// The cells that a function such as `closed` lists. `what` names its answer in an error.
    pub fn listed_by(
        &self,
        function: &Option<Callback>,
        what: &str,
        state: &State,
    ) -> Result<Vec<usize>> {
        let Some(function) = function else { return Ok(Vec::new()) };
        self.call(function, state, |_| Ok(()), |cells| self.cells(what, cells.value()))
    }

    pub fn status(&self, state: &State) -> Result<String> {
        let Some(status) = &self.status else { return Ok(String::new()) };
        let read = |text: Slot| {
            if text.is_nil() { Ok(String::new()) } else { text.string("what `status` returns") }
        };
        self.call(status, state, |_| Ok(()), read)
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

    /// Calls one of the script's functions with the state, and whatever `more` pushes.
    #[inline]
    pub fn call<T>(
        &self,
        function: &Callback,
        state: &State,
        more: impl FnOnce(&Call) -> Answer,
        read: impl FnOnce(Slot) -> Answer<T>,
    ) -> Result<T> {
        self.vm.host.begin(function.name, state, self.spec.info.shape.cells());
        let arguments = |call: &Call| {
            call.push(&self.state);
            more(call)
        };
        let result = self.vm.call(function, arguments, |results| read(results.arg(1)));
        let value = result.inspect_err(|_| self.failed.set(true))?;
        self.audit_if_due(CREDIT_PER_CALL).map(|()| value)
    }

    #[inline]
    pub fn audit_if_due(&self, earned: usize) -> Result<()> {
        let credit = self.audit_credit.get() + earned;
        self.audit_credit.set(credit.checked_sub(self.audit_cost).unwrap_or(credit));
        if credit < self.audit_cost { Ok(()) } else { self.audit() }
    }

    #[cold]
    fn audit(&self) -> Result<()> {
        self.vm.host.running.set("");
        self.vm.call(&self.audit, |_| Ok(()), |_| Ok(())).inspect_err(|_| self.failed.set(true))
    }
}
