//! The methods and variables of the rules' `state`.

use noughts_core::text;

use super::access::{Access, LATER_LINES};
use super::declared::{Variable, integer};
use super::host::{Call, RulesHost};
use super::spec::Spec;
use crate::board::{self, HasBoard};
use crate::sandbox::{Api, Prelude, precompile};
use crate::vm::{Answer, List, Native, Ordinal, Read, Slot};

pub(super) static API: Api<RulesHost> = Api {
    memory_limit: 64 << 20,
    is_pure: true,
    prelude: Prelude::new(|| precompile(include_str!("api.lua"))),
    private: &[
        Native("get_item", get_item),
        Native("get_variable", get_variable),
        Native("set_item", set_item),
        Native("set_variable", set_variable),
    ],
    methods: &[
        Native("find_line", find_line),
        Native("free_cells", free_cells),
        Native("full", |call| call.give(ask(call, Access::IsFull)? == 1)),
        Native("place", place),
        Native("remove", remove),
        Native("turn", |call| call.give(Ordinal(ask(call, Access::Turn)? as usize))),
    ],
};

pub(super) fn method_names<'a>() -> impl Iterator<Item = &'a str> {
    API.methods.iter().chain(board::methods()).map(|method| method.0)
}

/// The answer to a method that takes no arguments.
#[inline(always)]
fn ask(call: &Call, access: Access) -> Answer<u64> {
    RulesHost::board(call)?;
    call.host.read(access)
}

fn free_cells(call: &Call) -> Answer {
    let (words, spec) = (RulesHost::board(call)?.shape.cells().div_ceil(64), call.host.spec()?);
    (0..words).try_for_each(|word| call.host.read(Access::FreeCells(word as u16)).map(drop))?;
    let mut scratch = Vec::new();
    let cells = spec.free_cells(&call.host.live.borrow().bytes, &mut scratch);
    call.give(List(cells.iter().map(|&cell| i64::from(cell))))
}

fn place(call: &Call) -> Answer {
    let (cell, spec) = (RulesHost::board(call)?.cell(call.arg(2))?, call.host.spec()?);
    call.host.check_writable()?;
    let mark = match call.arg(3) {
        mark if !mark.is_nil() => spec.read_mark(mark)?,
        // This read needs no trace, since the mover is among the arguments of `play`.
        _ => spec.usual_mark(spec.turn(&call.host.live.borrow().bytes)).ok_or(
            "these marks belong to no seat, so say which one to place: `state:place(cell, mark)`",
        )?,
    };
    spec.check_not_blocked(cell)?;
    call.host.write(Access::set_mark(cell, Some(mark)))
}

fn remove(call: &Call) -> Answer {
    call.host.write(Access::set_mark(RulesHost::board(call)?.cell_argument(call)?, None))
}

/// The cells of every line, through a cell or anywhere, whose marks are all the same.
fn find_line(call: &Call) -> Answer {
    let (board, spec) = (RulesHost::board(call)?, call.host.spec()?);
    RulesHost::lines(call)?;
    let through = (call.count() > 1).then(|| board.cell_argument(call)).transpose()?;
    let found = call.host.read(Access::FullLines(through.map(|cell| cell as u16)))?;
    let cells = (found != 0).then(|| {
        let mut live = call.host.live.borrow_mut();
        live.trace.uncacheable |= found & LATER_LINES != 0;
        spec.cells_of_full_lines(&live.bytes, through)
    });
    call.give(cells.as_deref().map(board::cells))
}

fn read_slot(call: &Call, slot: usize) -> Answer<i64> {
    Ok(call.host.read(Access::Integer(slot as u16))? as i64)
}

fn write_slot(call: &Call, slot: usize, value: i32) -> Answer {
    call.host.write(Access::SetInteger(slot as u16, value))
}

fn variable<'a>(spec: &'a Spec, name: Slot) -> Answer<&'a Variable> {
    let name = name
        .bytes()
        .ok_or("the state is not a list; use `state:mark(cell)` and `state:place(cell)`")?;
    let variables = &spec.settings.variables;
    variables.iter().find(|variable| variable.name.as_bytes() == name).ok_or_else(|| {
        let name = String::from_utf8_lossy(name);
        let variables = variables.iter().map(|variable| variable.name.as_str());
        let advice = match text::nearest(&name, variables.chain(method_names())).first() {
            Some(&"turn") if name == "turn" => "`play` returns the seat that moves next".to_owned(),
            Some(near) if *near != name => format!("did you mean `{near}`?"),
            _ => format!(
                "declare it under `variables`, or use {}",
                text::listed(method_names().map(text::quoted), "or")
            ),
        };
        format!("the state has no method or variable {}; {advice}", text::quoted(&name))
    })
}

fn get_variable(call: &Call) -> Answer {
    let spec = call.host.spec()?;
    let slot = variable(spec, call.arg(2))?.slots.start;
    call.give(read_slot(call, slot)?)
}

fn set_variable(call: &Call) -> Answer {
    let (spec, value) = (call.host.spec()?, call.arg(3));
    let Variable { name, is_list, slots, .. } = variable(spec, call.arg(2))?;
    if !is_list {
        return write_slot(call, slots.start, integer(name, value)?);
    }
    let items = value.list(&format!("`{name}`"), "{ 0, 0 }", |item| integer(name, item))?;
    if items.len() != slots.len() {
        return Err(format!("the list `{name}` takes a plain table of {} numbers", slots.len()));
    }
    slots.clone().zip(items).try_for_each(|(slot, item)| write_slot(call, slot, item))
}

/// Outside the list it gives nil, as any list does. `ipairs` needs that to stop.
fn get_item(call: &Call) -> Answer {
    let (spec, place) = (call.host.spec()?, call.arg(2));
    let Variable { name, slots, .. } = variable(spec, call.arg(1))?;
    let place: i64 = place.whole(format_args!("an index in `{name}` is a whole number"))?;
    let slot =
        usize::try_from(place.saturating_sub(1)).ok().and_then(|index| slots.clone().nth(index));
    call.give(slot.map(|slot| read_slot(call, slot)).transpose()?)
}

fn set_item(call: &Call) -> Answer {
    let spec = call.host.spec()?;
    let Variable { name, slots, .. } = variable(spec, call.arg(1))?;
    let index = call.arg(2).ordinal("an index in it", slots.len());
    let index = index.map_err(|why| format!("the list `{name}` has a fixed length: {why}"))?;
    write_slot(call, slots.start + index, integer(name, call.arg(3))?)
}
