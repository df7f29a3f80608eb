//! The methods and variables of the rules' `state`.

use std::cell::RefMut;

use noughts_core::text;
use noughts_sdk::Cell;

use super::declared::{Variable, integer};
use super::host::{Call, RulesHost};
use super::spec::Spec;
use crate::board::{self, HasBoard};
use crate::sandbox::{Api, Prelude, precompile};
use crate::vm::{Answer, List, Native, Ordinal, Read, Slot};

pub(super) static API: Api<RulesHost> = Api {
    memory_limit: 64 << 20,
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
        Native("full", |call| call.give(each_free_cell(call)?.next().is_none())),
        Native("place", place),
        Native("remove", remove),
        Native("turn", turn),
    ],
};

pub(super) fn method_names<'a>() -> impl Iterator<Item = &'a str> {
    API.methods.iter().chain(board::methods()).map(|method| method.0)
}

fn writable<'a>(call: &'a Call) -> Answer<RefMut<'a, Vec<u8>>> {
    match call.host.running.get() {
        "start" | "play" => Ok(call.host.bytes.borrow_mut()),
        other => Err(format!("`{other}` may only read the state; change it in `play`")),
    }
}

fn turn(call: &Call) -> Answer {
    RulesHost::board(call)?;
    call.give(Ordinal(call.host.spec()?.turn(&call.host.bytes.borrow())))
}

fn each_free_cell(call: &Call) -> Answer<impl Iterator<Item = Cell>> {
    let cells = 0..RulesHost::board(call)?.shape.cells();
    let (spec, bytes) = (call.host.spec()?, call.host.bytes.borrow());
    Ok(cells.filter(move |&cell| !spec.blocked[cell] && spec.mark(&bytes, cell).is_none()))
}

fn free_cells(call: &Call) -> Answer {
    // Knowing the length means that Lua never has to grow the list.
    call.give(List(each_free_cell(call)?.map(Ordinal).collect::<Vec<_>>()))
}

fn place(call: &Call) -> Answer {
    let (cell, spec) = (RulesHost::board(call)?.cell(call.arg(2))?, call.host.spec()?);
    let mut bytes = writable(call)?;
    let mark = match call.arg(3) {
        mark if !mark.is_nil() => spec.read_mark(mark)?,
        _ if spec.info.seats_own_marks => spec.turn(&bytes),
        _ if spec.info.marks.len() == 1 => 0,
        _ => return Err(
            "these marks belong to no seat, so say which one to place: `state:place(cell, mark)`"
                .into(),
        ),
    };
    if spec.blocked[cell] {
        return Err(format!("cell {} is blocked, so it cannot hold a mark", cell + 1));
    }
    spec.set_mark(&mut bytes, cell, Some(mark));
    Ok(())
}

fn remove(call: &Call) -> Answer {
    let cell = RulesHost::board(call)?.cell_argument(call)?;
    call.host.spec()?.set_mark(&mut writable(call)?, cell, None);
    Ok(())
}

/// The cells of every line, through a cell or anywhere, whose marks are all the same.
fn find_line(call: &Call) -> Answer {
    let (board, spec, bytes) =
        (RulesHost::board(call)?, call.host.spec()?, call.host.bytes.borrow());
    let Some(lines) = RulesHost::lines(call)? else { return Ok(()) };
    let mut found = Vec::new();
    let mut try_line = |line: &[u32]| {
        let first = spec.mark(&bytes, line[0] as Cell);
        if first.is_some() && line[1..].iter().all(|&cell| spec.mark(&bytes, cell as Cell) == first)
        {
            found.extend_from_slice(line);
        }
    };
    if call.count() == 1 {
        lines.iter().for_each(try_line);
    } else {
        let through = lines.through(board.cell_argument(call)?);
        through.iter().for_each(|&line| try_line(lines.get(line as usize)));
    }
    found.sort_unstable();
    found.dedup();
    call.give((!found.is_empty()).then(|| board::cells(&found)))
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
    call.give(i64::from(spec.integer(&call.host.bytes.borrow(), slot)))
}

fn set_variable(call: &Call) -> Answer {
    let (spec, value) = (call.host.spec()?, call.arg(3));
    let Variable { name, is_list, slots, .. } = variable(spec, call.arg(2))?;
    if !is_list {
        spec.set_integer(&mut writable(call)?, slots.start, integer(name, value)?);
        return Ok(());
    }
    let items = value.list(&format!("`{name}`"), "{ 0, 0 }", |item| integer(name, item))?;
    if items.len() != slots.len() {
        return Err(format!("the list `{name}` takes a plain table of {} numbers", slots.len()));
    }
    let mut bytes = writable(call)?;
    slots.clone().zip(items).for_each(|(slot, item)| spec.set_integer(&mut bytes, slot, item));
    Ok(())
}

/// Outside the list it gives nil, as any list does. `ipairs` needs that to stop.
fn get_item(call: &Call) -> Answer {
    let (spec, place) = (call.host.spec()?, call.arg(2));
    let Variable { name, slots, .. } = variable(spec, call.arg(1))?;
    let place: i64 = place.whole(format_args!("an index in `{name}` is a whole number"))?;
    let slot =
        usize::try_from(place.saturating_sub(1)).ok().and_then(|index| slots.clone().nth(index));
    call.give(slot.map(|slot| i64::from(spec.integer(&call.host.bytes.borrow(), slot))))
}

fn set_item(call: &Call) -> Answer {
    let spec = call.host.spec()?;
    let Variable { name, slots, .. } = variable(spec, call.arg(1))?;
    let index = call.arg(2).ordinal("an index in it", slots.len());
    let index = index.map_err(|why| format!("the list `{name}` has a fixed length: {why}"))?;
    spec.set_integer(&mut writable(call)?, slots.start + index, integer(name, call.arg(3))?);
    Ok(())
}
