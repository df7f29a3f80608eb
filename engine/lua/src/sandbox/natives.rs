//! The Rust functions that `sandbox.lua` calls.

use noughts_core::text;

use super::{Sandboxed, globals};
use crate::vm::{Answer, Call, Native, Table, Value};

/// The most bytes in one `print`.
const LONGEST_LINE: usize = 4096;

pub(super) fn all<H: Sandboxed>() -> &'static [Native<H>] {
    const {
        &[
            Native("check_unset_global", check_unset_global),
            Native("compile_module", compile_module),
            Native("first_key", first_key),
            Native("formats_address", formats_address),
            Native("identity", |call| call.give(call.identity(call.arg(1)))),
            Native("is_plain_list", is_plain_list),
            Native("keys_after", keys_after),
            Native("print", print),
            Native("suggest", suggest),
        ]
    }
}

fn table<'a, H: Sandboxed>(call: &'a Call<H>, place: usize) -> Result<Table<'a>, String> {
    match call.arg(place) {
        Value::Table(table) => Ok(table),
        other => Err(format!("a table is needed, not {other}")),
    }
}

fn names_in(table: Table) -> Result<Vec<String>, String> {
    let mut names = Vec::new();
    table.each_pair(|key, _| {
        names.extend(key.text().map(String::from));
        Ok(())
    })?;
    names.sort();
    Ok(names)
}

fn check_unset_global<H: Sandboxed>(call: &Call<H>) -> Answer {
    let name = call.arg(1).text().unwrap_or_default();
    globals::check_unset(call.host().sources(), &name, &names_in(table(call, 2)?)?)
}

fn compile_module<H: Sandboxed>(call: &Call<H>) -> Answer {
    let name = call.arg(1);
    let name = name.text().ok_or_else(|| format!("`require` takes a module's name, not {name}"))?;
    call.host().sources().push_module(call, &name)
}

fn first_key<H: Sandboxed>(call: &Call<H>) -> Answer {
    call.push_first_key(table(call, 1)?)
}

fn keys_after<H: Sandboxed>(call: &Call<H>) -> Answer {
    call.push_keys_after(table(call, 1)?, call.arg(2))
}

/// Whether Lua's own `next` already gives its keys in order.
fn is_plain_list<H: Sandboxed>(call: &Call<H>) -> Answer {
    let mut last = i64::MIN;
    let rising = table(call, 1)?.each_pair(|key, _| match key {
        Value::Integer(key) if std::mem::replace(&mut last, key) < key => Ok(()),
        _ => Err(String::new()),
    });
    call.give(rising.is_ok())
}

fn formats_address<H: Sandboxed>(call: &Call<H>) -> Answer {
    let Value::Text(pattern) = call.arg(1) else { return call.give(false) };
    let mut bytes = pattern.iter();
    while bytes.any(|&byte| byte == b'%') {
        if bytes.find(|byte| !b"-+ #.0123456789".contains(byte)) == Some(&b'p') {
            return call.give(true);
        }
    }
    call.give(false)
}

fn print<H: Sandboxed>(call: &Call<H>) -> Answer {
    if let Value::Text(line) = call.arg(1) {
        let start = String::from_utf8_lossy(&line[..line.len().min(LONGEST_LINE)]);
        H::print(call, &if line.len() > LONGEST_LINE { start + "..." } else { start });
    }
    Ok(())
}

/// Advice for a name that is not a key of the table.
fn suggest<H: Sandboxed>(call: &Call<H>) -> Answer {
    let (name, known) = (call.arg(1).text().unwrap_or_default(), names_in(table(call, 2)?)?);
    call.give(text::suggestion(&name, known.iter().map(String::as_str)).as_str())
}
