//! A Lua prompt with a bot's API and a `game` in it.

use noughts_core::Script;
use noughts_sdk::{Position, Result, Search};

use super::copy::GameCopy;
use super::host::{BotHost, Call};
use super::{BotEnv, library};
use crate::sandbox::{Sandbox, Sources, compile};
use crate::vm::{Callback, Read};

/// How long past its budget a line may run, before it is stopped as an endless loop.
const EXTRA_SECONDS: f64 = 5.0;

/// An interpreter that runs one piece of text at a time, and keeps its globals.
pub struct Repl {
    sandbox: Sandbox<BotHost>,
    evaluate: Callback,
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
        let mut host = BotHost::new(env);
        host.grace = EXTRA_SECONDS;
        host.set_start(position.clone());
        let sandbox = library::open(host, &sources)?;
        Ok(Self { evaluate: sandbox.callback("evaluate")?, sandbox, first_game: Some(position) })
    }

    /// Runs an expression or statements, with the budget of one move.
    pub fn run(&mut self, text: &str, search: &Search) -> Result<Reply> {
        let vm = &self.sandbox.vm;
        let script = Script { name: "input".into(), text: text.into(), ..Script::default() };
        let typed = Sources { script: script.into(), library: None };
        let expression = compile(&vm.lua, "@input", &format!("return {text}"));
        let chunk = match expression.or_else(|_| compile(&vm.lua, "@input", text)) {
            Err(error) if error.ends_with("<eof>") => return Ok(Reply::Unfinished),
            compiled => compiled.map_err(|error| typed.fault(error))?,
        };
        let arguments = |call: &Call| {
            call.give_lua(chunk)?;
            let game = self.first_game.take().map(|position| GameCopy::new(call, &position));
            game.map_or(Ok(()), |game| call.give_object(game.into()))
        };
        let read = |results: &Call| Ok(Reply::Done(results.arg(1).text()));
        vm.host.begin_turn(search.seed);
        let result = vm.with_search(search, || vm.try_call(&self.evaluate, arguments, read));
        vm.host.finish(result.map_err(|error| typed.fault_in(&vm.lua, error)))
    }
}
