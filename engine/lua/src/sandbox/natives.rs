//! The Rust functions that `sandbox.lua` and `standard.lua` call.

use noughts_core::text;

use super::missing::{tests_for, why_refused};
use crate::vm::{Answer, Call, Host, Native, Read, names_in};

pub(super) fn all<H: Host>() -> &'static [Native<H>] {
    const {
        &[
            Native("compile_module", compile_module),
            Native("has_module", |call| call.give(call.sources.find_module(&name(call)).is_some())),
            Native("identity", |call| call.identity()),
            Native("keys_after", |call| call.keys_after()),
            Native("next_and_pairs", |call| call.next_and_pairs()),
            Native("print", |call| output(call, Call::print)),
            Native("suggest", suggest),
            Native("tests_for", |call| call.give(tests_for(&call.sources, &name(call)))),
            Native("why_refused", |call| call.give(why_refused(&name(call)).as_deref())),
            Native("write", |call| output(call, Call::write)),
        ]
    }
}

fn name<H: Host>(call: &Call<H>) -> String {
    call.arg(1).text().unwrap_or_default()
}

/// Advice for a name that is not a key of the table.
fn suggest<H: Host>(call: &Call<H>) -> Answer {
    let known = names_in(&call.arg(2).table("", "")?);
    call.give_lua(text::suggestion(&name(call), known.iter().map(String::as_str)))
}

fn compile_module<H: Host>(call: &Call<H>) -> Answer {
    let name =
        call.arg(1).text().ok_or_else(|| call.arg(1).wrong("`require` takes a module's name"))?;
    call.give_lua(call.sources.compile_module(&call.lua, &name)?)
}

fn output<'a, H: Host>(call: &Call<'a, H>, send: fn(&Call<'a, H>, &[u8])) -> Answer {
    send(call, call.arg(1).bytes().unwrap_or_default());
    Ok(())
}
