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
use crate::vm::Crash;

/// Runs a rules script's top level, for its options and seats. `library` has the stock modules, by
/// the name that `require` takes.
pub fn rules(script: &Script, library: &BTreeMap<String, String>) -> Result<Plugin> {
    let sources =
        Sources { script: Arc::new(script.clone()), library: Some(Arc::new(library.clone())) };
    let declared = Loading::top_level(&sources).map_err(|crash| sources.fault(&crash))?.declared;
    let manifest = Manifest {
        options: declared.options,
        seats: declared.players.unwrap_or(2..=2),
        ..Manifest::new(sources.stem(), sources.about())
    };
    Ok(Plugin::rules(manifest, move |setup| create(&sources, setup)))
}

/// All that a thread needs to load an interpreter of its own for a game.
struct Recipe {
    sources: Sources,
    options: Options,
    spec: Arc<Spec>,
}

thread_local! {
    /// Thousands of games a second open a context, and a script keeps nothing between its calls.
    /// So they share their thread's interpreter, for as long as their game exists.
    static INTERPRETERS: RefCell<Vec<(Weak<Recipe>, Rc<Interpreter>)>> = const { RefCell::new(Vec::new()) };
}

fn create(sources: &Sources, setup: &Setup) -> Result<Blueprint<Scripted>> {
    let fault = |crash: Crash| sources.fault(&crash);
    let mut loading = Loading::top_level(sources).map_err(fault)?;
    if let Some(reason) = loading.set_up(&setup.options, setup.seats).map_err(fault)? {
        return Err(Fault::refused(noughts_core::text::printable(&reason)));
    }
    let spec = Spec::new(loading.declared.facts.clone(), setup.seats, sources.about());
    let spec = Arc::new(spec.map_err(|why| fault(why.into()))?);
    let first = Rc::new(Interpreter::new(loading, spec.clone()).map_err(fault)?);
    let recipe = Arc::new(Recipe {
        sources: sources.clone(),
        options: setup.options.clone(),
        spec: spec.clone(),
    });
    share(&recipe, first);
    Ok(Blueprint::per_thread(spec.info.clone(), move || open(&recipe))
        .with_lines(move || spec.lines.clone()))
}

fn share(recipe: &Arc<Recipe>, interpreter: Rc<Interpreter>) {
    INTERPRETERS.with_borrow_mut(|shared| {
        shared
            .retain(|(recipe, interpreter)| recipe.strong_count() > 0 && !interpreter.spoilt.get());
        shared.push((Arc::downgrade(recipe), interpreter));
    });
}

fn open(recipe: &Arc<Recipe>) -> Result<Scripted> {
    let usable = |(known, interpreter): &(Weak<Recipe>, Rc<Interpreter>)| {
        (known.as_ptr() == Arc::as_ptr(recipe) && !interpreter.spoilt.get())
            .then(|| interpreter.clone())
    };
    if let Some(interpreter) = INTERPRETERS.with_borrow(|shared| shared.iter().find_map(usable)) {
        return Ok(Scripted(interpreter));
    }
    let load = || {
        let mut loading = Loading::top_level(&recipe.sources)?;
        loading.set_up(&recipe.options, recipe.spec.info.seats)?;
        if loading.declared.facts != recipe.spec.facts {
            return Err("the script declared another game when it was loaded again"
                .to_owned()
                .into());
        }
        Interpreter::new(loading, recipe.spec.clone())
    };
    let interpreter = Rc::new(load().map_err(|crash| recipe.sources.fault(&crash))?);
    share(recipe, interpreter.clone());
    Ok(Scripted(interpreter))
}

struct Scripted(Rc<Interpreter>);

impl Rules for Scripted {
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
            word: word.map(|word| self.0.spec.facts.words[word].clone()),
        })
    }
}
