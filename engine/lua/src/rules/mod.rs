//! A Lua rules script as a rules plugin.

mod declared;
mod host;
mod interpreter;
mod load;
mod moves;
mod spec;
mod state;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::{Arc, Weak};

use interpreter::Interpreter;
use load::Loading;
use noughts_core::Script;
use noughts_sdk::{
    Blueprint, Fault, Manifest, Move, MoveParts, MoveSink, Options, Plugin, Result, Rules, Setup,
    Standing, State, View,
};
use spec::Spec;

use crate::sandbox::Sources;
use crate::vm::ScriptError;

/// Runs a rules script's top level, for its options and seats. `library` has the stock modules, by
/// the name that `require` takes.
pub fn rules(script: &Script, library: &BTreeMap<String, String>) -> Result<Plugin> {
    let sources =
        Sources { script: Arc::new(script.clone()), library: Some(Arc::new(library.clone())) };
    let declared = Loading::top_level(&sources).map_err(|error| sources.fault(&error))?.declared;
    let manifest = Manifest {
        options: declared.options,
        seats: declared.players.unwrap_or(2..=2),
        ..Manifest::new(sources.stem(), sources.about())
    };
    Ok(Plugin::rules(manifest, move |setup| create(&sources, setup)))
}

/// All that a thread needs to load an interpreter of its own for a game.
struct Definition {
    sources: Sources,
    options: Options,
    spec: Arc<Spec>,
}

thread_local! {
    /// Thousands of games can start in a second, and a script keeps nothing between its calls.
    /// So the games of one thread share an interpreter, for as long as their definition exists.
    static INTERPRETERS: RefCell<Vec<(Weak<Definition>, Rc<Interpreter>)>> = const { RefCell::new(Vec::new()) };
}

fn create(sources: &Sources, setup: &Setup) -> Result<Blueprint<LuaRules>> {
    let fault = |error: ScriptError| sources.fault(&error);
    let mut loading = Loading::top_level(sources).map_err(fault)?;
    if let Some(reason) = loading.set_up(&setup.options, setup.seats).map_err(fault)? {
        return Err(Fault::refused(noughts_core::text::printable(&reason)));
    }
    let spec = Spec::new(loading.declared.settings.clone(), setup.seats, sources.about());
    let spec = Arc::new(spec.map_err(|why| fault(why.into()))?);
    let first = Rc::new(Interpreter::new(loading, spec.clone()).map_err(fault)?);
    let definition = Arc::new(Definition {
        sources: sources.clone(),
        options: setup.options.clone(),
        spec: spec.clone(),
    });
    share(&definition, first);
    Ok(Blueprint::per_thread(spec.info.clone(), move || open(&definition))
        .with_lines(move || spec.lines.clone()))
}

fn share(definition: &Arc<Definition>, interpreter: Rc<Interpreter>) {
    INTERPRETERS.with_borrow_mut(|shared| {
        shared.retain(|(definition, interpreter)| {
            definition.strong_count() > 0 && !interpreter.failed.get()
        });
        shared.push((Arc::downgrade(definition), interpreter));
    });
}

fn open(definition: &Arc<Definition>) -> Result<LuaRules> {
    let usable = |(known, interpreter): &(Weak<Definition>, Rc<Interpreter>)| {
        (known.as_ptr() == Arc::as_ptr(definition) && !interpreter.failed.get())
            .then(|| interpreter.clone())
    };
    if let Some(interpreter) = INTERPRETERS.with_borrow(|shared| shared.iter().find_map(usable)) {
        return Ok(LuaRules(interpreter));
    }
    let load = || {
        let mut loading = Loading::top_level(&definition.sources)?;
        loading.set_up(&definition.options, definition.spec.info.seats)?;
        if loading.declared.settings != definition.spec.settings {
            return Err("the script declared a different game when it was loaded again"
                .to_owned()
                .into());
        }
        Interpreter::new(loading, definition.spec.clone())
    };
    let interpreter = Rc::new(load().map_err(|error| definition.sources.fault(&error))?);
    share(definition, interpreter.clone());
    Ok(LuaRules(interpreter))
}

struct LuaRules(Rc<Interpreter>);

impl Rules for LuaRules {
    fn start(&mut self, state: &mut State) -> Result<()> {
        self.0.start(state)
    }

    fn moves(&mut self, state: &State, moves: &mut MoveSink) -> Result<()> {
        self.0.moves(state, moves)
    }

    fn play(&mut self, state: &mut State, mv: Move) -> Result<()> {
        self.0.play(state, mv)
    }

    fn standing(&mut self, state: &State) -> Result<Standing> {
        Ok(self.0.spec.standing(state))
    }

    fn view(&mut self, state: &State, view: &mut View) -> Result<()> {
        self.0.view(state, view)
    }

    fn describe(&mut self, mv: Move) -> Result<MoveParts> {
        let moves::Parts { to, mark, word, from } = self.0.parts(mv)?;
        Ok(MoveParts {
            from,
            to,
            mark,
            word: word.map(|word| self.0.spec.settings.words[word].clone()),
        })
    }
}
