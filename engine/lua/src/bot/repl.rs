//! A Lua prompt with a bot's API and a `game` in it.

use noughts_core::Script;
use noughts_sdk::{Position, Result, Search};

use super::BotEnv;
use super::copy::GameCopy;
use super::game::Call;
use super::host::BotHost;
use super::library::Interpreter;
use crate::sandbox::Sources;
use crate::vm::{Crash, Ref, Vm};

/// How long past its budget a line may run, so that an endless loop does not cost the session.
const PATIENCE: f64 = 5.0;

pub struct Repl {
    vm: Vm<BotHost>,
    evaluate: Ref,
    /// Until the first line has run.
    first_game: Option<Position>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Reply {
    /// The text stops in the middle of a statement.
    Unfinished,
    /// With its values, if it had any.
    Done(Option<String>),
}

impl Repl {
    pub fn new(position: Position, env: BotEnv) -> Result<Self> {
        let sources = super::sources(Script { name: "input".into(), ..Script::default() }, &env);
        let mut host = BotHost::new(sources.clone(), env);
        host.grace = PATIENCE;
        host.seat_at(position.clone());
        let Interpreter { vm, evaluate, .. } =
            Interpreter::new(host).map_err(|crash| sources.fault(&crash))?;
        Ok(Self { vm, evaluate, first_game: Some(position) })
    }

    /// Runs an expression or statements, with the budget of one move.
    pub fn run(&mut self, text: &str, search: &Search) -> Result<Reply> {
        let (host, mut unfinished) = (self.vm.host(), false);
        host.begin_turn(search.seed);
        let prepare = |call: &Call| {
            call.push(self.evaluate);
            call.push_chunk("@input", &format!("return {text}"))
                .or_else(|_| call.push_chunk("@input", text))
                .inspect_err(|error| unfinished = error.ends_with("<eof>"))?;
            self.first_game.take().inspect(|position| GameCopy::push(call, position));
            Ok(())
        };
        let read = |results: &Call| Ok(results.arg(1).text().map(String::from));
        let result = self.vm.during(search, || self.vm.call(prepare, read));
        if unfinished {
            return Ok(Reply::Unfinished);
        }
        let script = Script { name: "input".into(), text: text.into(), ..Script::default() };
        let typed = Sources { script: script.into(), library: None };
        let result = result.map_err(|crash: Crash| typed.fault(&crash));
        host.conclude(Ok(result))?.map(Reply::Done)
    }
}
