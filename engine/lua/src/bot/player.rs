//! A bot's script, from its top level to each of its moves.

use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::Arc;

use mlua::{Table, Value};
use noughts_core::text;
use noughts_sdk::{
    Fault, Move, OptionSpec, Position, Report, Result, Search, Seats, Strategy, StrategySetup,
};

use super::copy::GameCopy;
use super::host::{BotHost, Call};
use super::{BotEnv, library, moves};
use crate::options;
use crate::sandbox::{Sandbox, Sources};
use crate::vm::{Answer, Callback, Read, message, names_in};

const EXAMPLE: &str = "`return { choose = function(game) ... end }`";
/// Every bot has these, and the host handles them.
const RESERVED_OPTIONS: [&str; 4] = ["name", "time", "nodes", "threads"];

/// A script whose top level has run.
pub(super) struct Player {
    pub sandbox: Sandbox<BotHost>,
    choose: Callback,
    refuse: Option<Callback>,
    start: Option<Callback>,
    finish: Option<Callback>,
    pub declared_options: Vec<OptionSpec>,
    /// Their values, once the game is known.
    options: OnceCell<Table>,
}

/// A player that is ready to move.
pub(super) struct Started(Rc<Player>);

impl Player {
    pub fn load(sources: &Sources, env: &BotEnv) -> Result<Rc<Self>> {
        let sandbox = library::open(BotHost::new(env.clone()), sources)?;
        let table = sandbox.run_script(EXAMPLE, |returned| returned.table("", ""))?;
        Self::read(sandbox, &table).map(Rc::new).map_err(|why| sources.fault(why))
    }

    /// Other fields are allowed, because a bot may keep functions and data of its own in its table.
    fn read(sandbox: Sandbox<BotHost>, table: &Table) -> Answer<Self> {
        let field = |name| table.raw_get::<Option<Value>>(name).map_err(message);
        let callback =
            |name| field(name)?.map(|f| Callback::new(&sandbox.vm.lua, name, f)).transpose();
        let (choose, refuse) = (callback("choose")?, callback("refuse")?);
        let (start, finish) = (callback("start")?, callback("finish")?);
        let declared_options = field("options")?.as_ref().map_or(Ok(Vec::new()), options::read)?;
        let mut names = declared_options.iter().map(|option| option.name.as_str());
        if let Some(name) = names.find(|name| RESERVED_OPTIONS.contains(name)) {
            return Err(format!(
                "every bot already has the option `{name}`; give yours another name"
            ));
        }
        let choose = choose.ok_or_else(|| why_no_choose(table))?;
        Ok(Self {
            sandbox,
            choose,
            refuse,
            start,
            finish,
            declared_options,
            options: OnceCell::new(),
        })
    }

    pub fn is_from(&self, sources: &Sources) -> bool {
        Arc::ptr_eq(&self.sandbox.vm.sources.script, &sources.script)
    }

    /// Lets the script refuse the game, or prepare for it.
    pub fn start(self: Rc<Self>, setup: &StrategySetup) -> Result<Started> {
        let options = self.sandbox.options(&setup.options).map_err(Fault::failed)?;
        self.options.get_or_init(|| options);
        let start = self.sandbox.vm.host.set_start(Position::start(&setup.game)?);
        let read_reason = |results: &Call| {
            let reason = Some(results.arg(1)).filter(|reason| reason.is_true());
            reason.map(|reason| reason.string("the reason that `refuse` returns")).transpose()
        };
        if let Some(refuse) = &self.refuse
            && let Some(reason) = self.call(refuse, start, read_reason)?
        {
            return Err(Fault::refused(text::printable(&reason)));
        }
        if let Some(prepare) = &self.start {
            self.call(prepare, start, |_| Ok(()))?;
        }
        Ok(Started(self))
    }

    pub fn finish(&self, history: &[Move], winners: Seats, search: &Search) -> Result<()> {
        let (vm, Some(finish)) = (&self.sandbox.vm, &self.finish) else { return Ok(()) };
        vm.host.begin_turn(search.seed);
        let arguments = |call: &Call| {
            call.give_object(GameCopy::finished(call, history, winners)?.into())?;
            call.give_lua(self.options.get())
        };
        vm.host.finish(vm.with_search(search, || vm.call(finish, arguments, |_| Ok(()))))
    }

    /// Calls one of the script's functions with a new copy of the game, and the options.
    fn call<T>(
        &self,
        function: &Callback,
        position: &Position,
        read: impl FnOnce(&Call) -> Answer<T>,
    ) -> Result<T> {
        let arguments = |call: &Call| {
            call.give_object(GameCopy::new(call, position).into())?;
            call.give_lua(self.options.get())
        };
        self.sandbox.vm.host.finish(self.sandbox.vm.call(function, arguments, read))
    }
}

fn why_no_choose(table: &Table) -> String {
    let keys = names_in(table);
    match text::nearest("choose", keys.iter().map(String::as_str)).first() {
        Some(near) => {
            format!("the script's table has {}; did you mean `choose`?", text::quoted(near))
        }
        None if keys.iter().any(|key| key == "outcome") => {
            "the script defines rules, and has no `choose`; use it as `rules` in a variant's file"
                .into()
        }
        None => format!("the script's table has no `choose`; a bot ends with {EXAMPLE}"),
    }
}

impl Strategy for Started {
    fn choose(&mut self, position: &mut Position, search: &Search) -> Result<Move> {
        let Self(player) = self;
        let (vm, host) = (&player.sandbox.vm, &player.sandbox.vm.host);
        host.begin_turn(search.seed);
        let read = |results: &Call| {
            let returned = match results.arg(1).as_move() {
                Some(mv) if host.check_rules(position.moves())?.contains(&mv) => return Ok(mv),
                Some(mv) => moves::illegal(host, position, mv)?,
                None if results.count() > 0 => moves::not_a_move(vm, &results.arg(1).value()),
                None => "no move; every path through it must end with `return move`".into(),
            };
            Err(format!("`choose` returned {returned}"))
        };
        let mv = vm.with_search(search, || player.call(&player.choose, position, read))?;
        search.report(Report { best: Some(mv), ..host.turn.borrow().report });
        Ok(mv)
    }
}
