//! A Lua rules script as a rules plugin.

mod access;
mod advice;
mod cache;
mod declared;
mod defaults;
mod game;
mod host;
mod interpreter;
mod lines;
mod moves;
mod spec;
mod state;
mod symmetries;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::{Arc, Weak};

pub use advice::on_rules_warning;
use declared::Declared;
use game::LuaRules;
use interpreter::Interpreter;
use noughts_core::Script;
use noughts_sdk::{Blueprint, Manifest, Options, Plugin, Result, Rules, Setup, StateBuf, Variable};
use spec::Spec;

use crate::sandbox::Sources;

/// Runs a rules script's top level, for its options and seats. `library` has the stock modules, by
/// the name that `require` takes.
pub fn rules(script: &Script, library: &BTreeMap<String, String>) -> Result<Plugin> {
    let sources =
        Sources { script: Arc::new(script.clone()), library: Some(Arc::new(library.clone())) };
    let declared = Declared::load(&sources)?.1;
    let manifest = Manifest {
        options: declared.options,
        seats: declared.players.unwrap_or(2..=2),
        ..Manifest::new(sources.stem(), sources.about())
    };
    Ok(Plugin::rules(manifest, move |setup| create(&sources, setup)))
}

/// What looks wrong in rules, even if they run. This runs their top level.
pub fn rules_warnings(script: &Script, library: &BTreeMap<String, String>) -> Vec<String> {
    let sources =
        Sources { script: Arc::new(script.clone()), library: Some(Arc::new(library.clone())) };
    let sandbox =
        crate::sandbox::Sandbox::new(host::RulesHost::new(&script.name), &sources, &state::API);
    // An unknown field of the rules is an error.
    sandbox.map(|sandbox| sandbox.warnings(&state::API, &[])).unwrap_or_default()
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
    let (sources, options) = (sources.clone(), setup.options.clone());
    let make_spec = |settings| Spec::new(settings, setup.seats, sources.about()).map(Arc::new);
    let first = Rc::new(Interpreter::load(&sources, &options, setup.seats, make_spec)?);
    let spec = first.spec.clone();
    let definition = Arc::new(Definition { sources, options, spec: spec.clone() });
    share(&definition, first.clone());
    let variables = spec.settings.variables.iter().map(|variable| Variable {
        name: variable.name.clone(),
        length: variable.is_list.then_some(variable.slots.len()),
    });
    let (opened, symmetries) = (definition.clone(), first.symmetries()?);
    let find_symmetries = move || {
        let (symmetries, spec) = (symmetries.as_ref()?, &definition.spec);
        let mut start = StateBuf::zeroed(spec.info.state_size);
        open(&definition).and_then(|mut rules| rules.start(&mut start)).ok()?;
        Some(symmetries.maps(spec, &start))
    };
    let mut blueprint = Blueprint::per_thread(spec.info.clone(), move || open(&opened))
        .with_variables(variables.collect())
        .with_symmetries(find_symmetries)
        .with_lines(move || spec.lines.clone());
    if first.why_not.is_some() {
        blueprint = blueprint.with_reasons();
    }
    if first.forbidden.is_some() || first.vanishing.is_some() {
        blueprint = blueprint.with_cell_notes();
    }
    Ok(if advice::can_evaluate(LuaRules(first)) { blueprint.with_estimates() } else { blueprint })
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
    let Definition { sources, options, spec } = &**definition;
    let same_spec = |settings| match settings == spec.settings {
        true => Ok(spec.clone()),
        false => Err("the script declared a different game when it was loaded again".into()),
    };
    let interpreter = Rc::new(Interpreter::load(sources, options, spec.info.seats, same_spec)?);
    share(definition, interpreter.clone());
    Ok(LuaRules(interpreter))
}
