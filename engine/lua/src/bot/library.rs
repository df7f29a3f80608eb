//! The Rust functions that `api.lua` calls.

use mlua::LightUserData;
use noughts_sdk::{Result, Rng};

use super::host::{BotHost, Call};
use super::memory::Link;
use super::{game, moves};
use crate::board::HasBoard;
use crate::sandbox::{Api, Prelude, Sandbox, Sources, precompile};
use crate::vm::{Answer, Native, Ordinal, Read, message};

pub(super) static API: Api<BotHost> = Api {
    memory_limit: 256 << 20,
    is_pure: false,
    prelude: Prelude::new(|| precompile(include_str!("api.lua"))),
    private: &[
        Native("clock", |call| call.give(noughts_platform::thread::cpu_seconds())),
        Native("kilobytes", |call| call.give(call.memory() as f64 / 1024.0)),
        // This only finds the cell. It has the method's name, because errors show that name.
        Native("lines_through", |call| {
            call.give(Ordinal(BotHost::board(call)?.cell_argument(call)?))
        }),
        Native("move_before", moves::before),
        Native("move_field", moves::field),
        Native("random", random),
        Native("randomseed", randomseed),
        Native("show_game", game::show),
        Native("show_move", |call| moves::give_name(call, 1)),
        Native("time", |call| call.give(call.host.date())),
        Native("watch_coroutine", |call| call.watch_coroutine()),
    ],
    methods: game::METHODS,
};

/// An interpreter with a bot's API, and no script yet.
pub(super) fn open(host: BotHost, sources: &Sources) -> Result<Sandbox<BotHost>> {
    let Sandbox { vm, exports } = Sandbox::new(host, sources, &API)?;
    let set_metatables = || {
        vm.lua.set_type_metatable::<LightUserData>(exports.get("move")?);
        vm.set_object_metatable(exports.get("game")?)
    };
    set_metatables().map_err(|error| sources.fault(message(error)))?;
    let sandbox = Sandbox { vm, exports };
    Link::open(&sandbox).map(|()| sandbox)
}

fn random(call: &Call) -> Answer {
    let bits = call.host.rng.borrow_mut().next_u64();
    let bound = |place| call.arg(place).whole::<i64>("`math.random` takes whole numbers");
    let (low, high) = match call.count() {
        0 => return call.give((bits >> 11) as f64 / (1u64 << 53) as f64),
        1 => (1, bound(1)?),
        _ => (bound(1)?, bound(2)?),
    };
    if call.count() == 1 && high == 0 {
        return call.give(bits as i64);
    }
    if low > high {
        return Err(format!("`math.random` has no number from {low} to {high} to pick"));
    }
    let offset = (u128::from(bits) * (u128::from(high.abs_diff(low)) + 1)) >> 64;
    call.give(low.wrapping_add(offset as i64))
}

/// With no seed, Lua's own function would take one from the clock, so this does nothing.
fn randomseed(call: &Call) -> Answer {
    if let Some(seed) = call.arg(1).number() {
        call.host.rng.replace(Rng(seed.to_bits()));
    }
    Ok(())
}
