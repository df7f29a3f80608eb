//! A bot's script, from its top level to each of its moves.

use std::sync::Arc;

use mlua::RegistryKey;
use noughts_core::text;
use noughts_sdk::{
    Fault, Move, OptionSpec, Position, Report, Result, Search, Strategy, StrategySetup,
};

use super::copy::GameCopy;
use super::game::{self, Call};
use super::host::BotHost;
use super::library::Interpreter;
use super::{BotEnv, moves};
use crate::declaration::{self, Callback};
use crate::sandbox::Sources;
use crate::vm::{Value, Vm};

const EXAMPLE: &str = "`return { choose = function(game) ... end }`";
/// Every bot has these, and the host handles them.
const RESERVED_OPTIONS: [&str; 4] = ["name", "time", "nodes", "threads"];

/// A script whose top level has run.
pub(super) struct Loaded {
    vm: Vm<BotHost>,
    declared: Declared,
    guard_options: RegistryKey,
}

struct Declared {
    choose: Callback,
    refuse: Option<Callback>,
    start: Option<Callback>,
    options: Vec<OptionSpec>,
}

pub(super) struct Player {
    loaded: Loaded,
    options: RegistryKey,
}

impl Loaded {
    pub fn new(sources: &Sources, env: &BotEnv) -> Result<Self> {
        let load = || {
            let Interpreter { vm, guard_options, .. } =
                Interpreter::new(BotHost::new(sources.clone(), env.clone()))?;
            let declared = vm.call(|call| sources.push_script(call), |top| declared(top.arg(1)))?;
            Ok(Self { vm, declared, guard_options })
        };
        load().map_err(|error| sources.fault(&error))
    }

    pub fn options(&self) -> &[OptionSpec] {
        &self.declared.options
    }

    pub fn is_from(&self, sources: &Sources) -> bool {
        Arc::ptr_eq(&self.vm.host().sources.script, &sources.script)
    }

    /// Lets the script refuse the game, or prepare for it.
    pub fn start(self, setup: &StrategySetup) -> Result<Player> {
        let guard = |call: &Call| {
            call.push(&self.guard_options);
            declaration::push_options(call, &setup.options)
        };
        let options = self.vm.call(guard, |guarded| guarded.store(1));
        let player = Player { options: self.vm.host().finish(options)?, loaded: self };
        let Loaded { vm, declared, .. } = &player.loaded;
        let start = vm.host().set_start(Position::start(&setup.game)?);
        if let Some(refuse) = &declared.refuse {
            let reason = player.call(refuse, start, |results| match results.arg(1) {
                Value::Nil | Value::Bool(false) => Ok(None),
                reason => declaration::string("the reason that `refuse` returns", reason).map(Some),
            })?;
            if let Some(reason) = reason {
                return Err(Fault::refused(text::printable(&reason)));
            }
        }
        if let Some(prepare) = &declared.start {
            player.call(prepare, start, |_| Ok(()))?;
        }
        Ok(player)
    }
}

fn declared(returned: Value) -> std::result::Result<Declared, String> {
    let table = match returned {
        Value::Table(table) => table,
        Value::Nil => return Err(format!("the script returns nothing; end it with {EXAMPLE}")),
        other => return Err(format!("the script returns {other}; end it with {EXAMPLE}")),
    };
    let (mut choose, mut refuse, mut start, mut options) = (None, None, None, Vec::new());
    let mut others = Vec::new();
    // A bot may keep functions and data of its own in its table.
    table.each_pair(|key, value| {
        match &*key.text().unwrap_or_default() {
            "choose" => choose = Some(declaration::callback("choose", value)?),
            "refuse" => refuse = Some(declaration::callback("refuse", value)?),
            "start" => start = Some(declaration::callback("start", value)?),
            "options" => options = declaration::options(value)?,
            other => others.push(other.to_owned()),
        }
        Ok(())
    })?;
    if let Some(option) = options.iter().find(|option| RESERVED_OPTIONS.contains(&&*option.name)) {
        return Err(format!(
            "every bot already has the option `{}`; give yours another name",
            option.name
        ));
    }
    let choose = choose.ok_or_else(|| {
        match text::nearest("choose", others.iter().map(String::as_str)).first() {
            Some(near) => {
                format!("the script's table has {}; did you mean `choose`?", text::quoted(near))
            }
            None if others.iter().any(|key| key == "outcome") => {
                "the script defines rules, and has no `choose`; use it as `rules` in a variant's file".into()
            }
            None => format!("the script's table has no `choose`; a bot ends with {EXAMPLE}"),
        }
    })?;
    Ok(Declared { choose, refuse, start, options })
}

impl Player {
    /// Calls one of the script's functions with a new copy of the game, and the options.
    fn call<T>(
        &self,
        callback: &Callback,
        position: &Position,
        read: impl FnOnce(&Call) -> std::result::Result<T, String>,
    ) -> Result<T> {
        let prepare = |call: &Call| {
            call.push(&callback.function);
            GameCopy::push(call, position);
            call.give(&self.options)
        };
        let vm = &self.loaded.vm;
        vm.host()
            .finish(vm.call(prepare, read).map_err(|error| error.or_at(callback.origin.as_ref())))
    }
}

impl Strategy for Player {
    fn choose(&mut self, position: &mut Position, search: &Search) -> Result<Move> {
        let Loaded { vm, declared, .. } = &self.loaded;
        let host = vm.host();
        host.begin_turn(search.seed);
        let read = |results: &Call| match results.arg(1) {
            Value::Move(mv) if host.check_rules(position.moves())?.contains(&mv) => Ok(mv),
            Value::Move(mv) => {
                Err(format!("`choose` returned {}", game::illegal(host, position, mv)?))
            }
            _ if results.count() == 0 => {
                Err("`choose` returned no move; every path through it must end with `return move`"
                    .into())
            }
            other => Err(format!("`choose` returned {}", moves::not_a_move(host, other))),
        };
        let mv = vm.with_search(search, || self.call(&declared.choose, position, read))?;
        search.report(Report { best: Some(mv), nodes: host.nodes.get(), ..host.report.get() });
        Ok(mv)
    }
}
