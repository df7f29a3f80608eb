//! The Rust functions that `api.lua` calls.

use mlua::{LightUserData, RegistryKey};
use noughts_sdk::Rng;

use super::game::{self, Call};
use super::host::BotHost;
use super::moves;
use crate::board::{self, HasBoard};
use crate::sandbox;
use crate::vm::{Answer, Native, Ordinal, Prelude, ScriptError, Vm};

const MEMORY: usize = 256 << 20;

static API: Prelude = Prelude::new(include_str!("api.lua"));

static PRIVATE: &[Native<BotHost>] = &[
    Native("clock", |call| call.give(noughts_platform::thread::cpu_seconds())),
    Native("kilobytes", |call| call.give(call.memory() as f64 / 1024.0)),
    // This only finds the cell. It has the method's name, because errors show that name.
    Native("lines_through", |call| call.give(Ordinal(BotHost::board(call)?.cell_argument(call)?))),
    Native("move_before", moves::before),
    Native("move_field", moves::field),
    Native("random", random),
    Native("randomseed", randomseed),
    Native("show_game", game::show),
    Native("show_move", moves::show),
    Native("watch_coroutine", watch_coroutine),
];

/// An interpreter with a bot's API, and no script yet.
pub(super) struct Interpreter {
    pub vm: Vm<BotHost>,
    pub guard_options: RegistryKey,
    pub evaluate: RegistryKey,
}

impl Interpreter {
    pub fn new(host: BotHost) -> Result<Self, ScriptError> {
        let (vm, methods) = (Vm::new(host, MEMORY)?, [board::methods(), game::METHODS]);
        let (guard_options, evaluate) = sandbox::install(&vm, &API, PRIVATE, methods, |api| {
            api.set_object_metatable(api.get(2)?)?;
            api.lua().set_type_metatable::<LightUserData>(api.get(3)?);
            Ok((api.store(4)?, api.store(5)?))
        })?;
        Ok(Self { vm, guard_options, evaluate })
    }
}

fn random(call: &Call) -> Answer {
    let bits = call.host().rng.borrow_mut().next_u64();
    let bound = |place| {
        let value = call.arg(place);
        value.integer().ok_or_else(|| format!("`math.random` takes whole numbers, not {value}"))
    };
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
        call.host().rng.replace(Rng(seed.to_bits()));
    }
    Ok(())
}

fn watch_coroutine(call: &Call) -> Answer {
    call.watch_coroutine(&call.get(1)?);
    Ok(())
}
