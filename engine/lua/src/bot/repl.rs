//! A Lua prompt with a bot's API and a `game` in it.

use mlua::RegistryKey;
use noughts_core::Script;
use noughts_sdk::{Position, Result, Search};

use super::BotEnv;
use super::copy::GameCopy;
use super::game::Call;
use super::host::BotHost;
use super::library::Interpreter;
use crate::sandbox::Sources;
use crate::vm::{self, ScriptError, Vm};

/// How long past its budget a line may run, before it is stopped as an endless loop.
const EXTRA_SECONDS: f64 = 5.0;

/// An interpreter that runs one piece of text at a time, and keeps its globals.
pub struct Repl {
    vm: Vm<BotHost>,
    evaluate: RegistryKey,
    /// The first line that runs stores it in the global `game`.
    first_game: Option<Position>,
}

/// What happened to a piece of text.
#[derive(Debug, PartialEq, Eq)]
pub enum Reply {
    /// The text stops in the middle of a statement.
    Unfinished,
    /// It ran. These are its values as text, if it had any.
    Done(Option<String>),
}

impl Repl {
    /// `position` becomes the global `game`.
    pub fn new(position: Position, env: BotEnv) -> Result<Self> {
        let sources = super::sources(Script { name: "input".into(), ..Script::default() }, &env);
        let mut host = BotHost::new(sources.clone(), env);
        host.grace = EXTRA_SECONDS;
        host.set_start(position.clone());
        let Interpreter { vm, evaluate, .. } =
            Interpreter::new(host).map_err(|error| sources.fault(&error))?;
        Ok(Self { vm, evaluate, first_game: Some(position) })
    }

    /// Runs an expression or statements, with the budget of one move.
    pub fn run(&mut self, text: &str, search: &Search) -> Result<Reply> {
        let (host, mut unfinished) = (self.vm.host(), false);
        host.begin_turn(search.seed);
        let prepare = |call: &Call| {
            call.push(&self.evaluate);
            let chunk = vm::compile(call.lua(), "@input", &format!("return {text}"))
                .or_else(|_| vm::compile(call.lua(), "@input", text))
                .inspect_err(|error| unfinished = error.ends_with("<eof>"))?;
            call.push_value(chunk)?;
            self.first_game.take().inspect(|position| GameCopy::push(call, position));
            Ok(())
        };
        let read = |results: &Call| Ok(results.arg(1).text().map(String::from));
        let result = self.vm.with_search(search, || self.vm.call(prepare, read));
        if unfinished {
            return Ok(Reply::Unfinished);
        }
        let script = Script { name: "input".into(), text: text.into(), ..Script::default() };
        let typed = Sources { script: script.into(), library: None };
        let result = result.map_err(|error: ScriptError| typed.fault(&error));
        host.finish(Ok(result))?.map(Reply::Done)
    }
}
