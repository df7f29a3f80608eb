//! The Rust functions that `sandbox.lua` calls.

use noughts_core::text;

use super::globals;
use crate::vm::{Answer, Call, Host, Native, Read, names_in};

/// The most bytes in one `print`.
const LONGEST_LINE: usize = 4096;

pub(super) fn all<H: Host>() -> &'static [Native<H>] {
    const {
        &[
            Native("check_unset_global", check_unset_global),
            Native("compile_module", compile_module),
            Native("first_key", |call| call.first_key()),
            Native("identity", |call| call.identity()),
            Native("is_plain_list", is_plain_list),
            Native("keys_after", |call| call.keys_after()),
            Native("print", print),
            Native("suggest", suggest),
        ]
    }
}

fn check_unset_global<H: Host>(call: &Call<H>) -> Answer {
    let (name, env) = (call.arg(1).text().unwrap_or_default(), call.arg(2).table("", "")?);
    globals::check_unset(&call.sources, &name, &names_in(&env))
}

/// Advice for a name that is not a key of the table.
fn suggest<H: Host>(call: &Call<H>) -> Answer {
    let (name, table) = (call.arg(1).text().unwrap_or_default(), call.arg(2).table("", "")?);
    call.give_lua(text::suggestion(&name, names_in(&table).iter().map(String::as_str)))
}

fn compile_module<H: Host>(call: &Call<H>) -> Answer {
    let name =
        call.arg(1).text().ok_or_else(|| call.arg(1).wrong("`require` takes a module's name"))?;
    call.give_lua(call.sources.compile_module(&call.lua, &name)?)
}

/// Whether Lua's own `next` already gives its keys in order.
fn is_plain_list<H: Host>(call: &Call<H>) -> Answer {
    let mut last = i64::MIN;
    let rising = call.arg(1).each_pair(|key, _| match key.integer() {
        Some(key) if std::mem::replace(&mut last, key) < key => Ok(()),
        _ => Err(String::new()),
    });
    call.give(rising.is_ok())
}

fn print<H: Host>(call: &Call<H>) -> Answer {
    let line = call.arg(1).bytes().unwrap_or_default();
    let start = String::from_utf8_lossy(&line[..line.len().min(LONGEST_LINE)]);
    H::print(call, &if line.len() > LONGEST_LINE { start + "..." } else { start });
    Ok(())
}
