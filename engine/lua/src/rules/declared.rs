//! What a rules script declares, at its top level and then in `setup`.

use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};

use mlua::{Function, Lua, Table, Value};
use noughts_sdk::{Fault, MAX_CELLS, MAX_MOVES, MAX_SEATS, OptionSpec, Options, Result};

use super::defaults::only_lists_free_cells;
use super::host::{Call, RulesHost};
use super::state;
use super::symmetries::Symmetries;
use crate::options;
use crate::sandbox::{Sandbox, Sources};
use crate::vm::{Answer, Callback, Read, Slot, message};

const EXAMPLE: &str = "`return { size = { 3, 3 }, line = 3 }`";
/// The first three are needed before `setup` runs, so it cannot return them.
const FIELDS: [&str; 27] = [
    "players",
    "options",
    "setup",
    "summary",
    "size",
    "marks",
    "words",
    "line",
    "wrap",
    "within_boards",
    "lines",
    "blocked",
    "gravity",
    "variables",
    "repeats",
    "most_legal_moves",
    "symmetries",
    "start",
    "moves",
    "play",
    "outcome",
    "status",
    "closed",
    "forbidden",
    "vanishing",
    "why_not",
    "evaluate",
];
const MAX_INTEGERS: usize = 65_536;

/// The plain data, which every thread's interpreter must agree on. Cells count from 0.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Settings {
    pub summary: Option<String>,
    pub size: Option<Vec<usize>>,
    pub marks: Option<Vec<String>>,
    pub words: Vec<String>,
    pub line: Option<usize>,
    pub wrap: bool,
    pub within_boards: bool,
    pub lines: Option<Vec<Vec<usize>>>,
    pub blocked: Vec<usize>,
    pub gravity: bool,
    /// By name.
    pub variables: Vec<Variable>,
    pub repeats: Option<bool>,
    pub most_legal_moves: Option<usize>,
}

#[derive(Clone, PartialEq)]
pub(super) struct Variable {
    pub name: String,
    pub is_list: bool,
    pub initial: Vec<i32>,
    /// Its place among the numbers of all the variables.
    pub slots: Range<usize>,
}

#[derive(Default)]
pub(super) struct Declared {
    pub players: Option<RangeInclusive<usize>>,
    pub options: Vec<OptionSpec>,
    pub settings: Settings,
    pub functions: BTreeMap<&'static str, Callback>,
    pub symmetries: Option<Symmetries<Callback>>,
    /// `moves` does nothing else.
    pub only_lists_free_cells: bool,
    /// Why `evaluate` cannot be used.
    pub bad_evaluate: Option<String>,
    /// What the top level and `setup` returned.
    pub tables: Vec<Value>,
}

impl Declared {
    /// Runs the script's top level in a new interpreter.
    pub fn load(sources: &Sources) -> Result<(Sandbox<RulesHost>, Self)> {
        let sandbox = Sandbox::new(RulesHost::new(&sources.script.name), sources, &state::API)?;
        let (lua, mut declared) = (&sandbox.vm.lua, Self::default());
        sandbox.run_script(EXAMPLE, |table| declared.read(lua, "a rules table", table, &FIELDS))?;
        Ok((sandbox, declared))
    }

    /// Runs `setup`, which may refuse these options or seats.
    pub fn set_up(
        &mut self,
        sandbox: &Sandbox<RulesHost>,
        options: &Options,
        seats: usize,
    ) -> Result<()> {
        let Some(setup) = self.functions.remove("setup") else { return Ok(()) };
        let arguments = |call: &Call| call.give_lua((sandbox.options(options)?, seats));
        let read = |results: &Call| match (results.arg(1), results.arg(2)) {
            (table, _) if !table.is_nil() => {
                self.read(&results.lua, "what `setup` returns", table, &FIELDS[3..]).map(|()| None)
            }
            (_, reason) if reason.is_nil() => Ok(None),
            (_, reason) => reason.string("the reason after nil").map(Some),
        };
        let refusal = sandbox.vm.call(&setup, arguments, read)?;
        refusal.map_or(Ok(()), |reason| Err(Fault::refused(noughts_core::text::printable(&reason))))
    }

    /// Checks that each function that is left out has a default, and was left out on purpose.
    pub fn allow_defaults(&mut self, lua: &Lua) -> Answer {
        let (settings, lacks) = (&mut self.settings, |name| !self.functions.contains_key(name));
        let parent = |table: &Value| table.as_table()?.metatable()?.raw_get("__index").ok();
        let elsewhere: Vec<Table> =
            self.tables.iter().filter_map(parent).chain([lua.globals()]).collect();
        for name in ["moves", "play", "outcome"].into_iter().filter(|&name| lacks(name)) {
            if elsewhere.iter().any(|table| table.raw_get::<Function>(name).is_ok()) {
                return Err(format!(
                    "the function `{name}` is not in the table that the script returns; add it, as in `{name} = {name}`"
                ));
            }
        }
        if lacks("outcome") && settings.line.is_none() && settings.lines.is_none() {
            return Err(
                "the rules need a `line`, such as `line = 3`, or a function `outcome(state, move)`"
                    .into(),
            );
        }
        if lacks("moves") && lacks("play") {
            if settings.marks.as_ref().is_some_and(|marks| marks.len() > 1) {
                return Err("these `marks` belong to no seat, so the rules need a function `moves(state)` that gives each move a `mark`".into());
            }
            settings.repeats.get_or_insert(false);
        }
        Ok(())
    }

    fn read(&mut self, lua: &Lua, what: &str, table: Slot, known: &[&'static str]) -> Answer {
        self.tables.push(table.value());
        let fields = table.fields(what, "{ size = { 3, 3 } }", known)?;
        fields.into_iter().try_for_each(|(name, value)| self.set(lua, name, value))
    }

    fn set(&mut self, lua: &Lua, name: &'static str, value: Value) -> Answer {
        let (settings, what) = (&mut self.settings, &format!("`{name}`"));
        let count = |value: Value, what: &str, most| Ok(value.ordinal(what, most)? + 1);
        let axis = |axis| count(axis, "the length of an axis", MAX_CELLS);
        let cell = |cell: Value| cell.ordinal("a cell", MAX_CELLS);
        let cells = |value: Value| value.list(what, "{ 1, 2, 3 }", cell);
        let word = |word: Value| word.string("a word");
        match name {
            "players" => self.players = Some(players(&value)?),
            "options" => self.options = options::read(&value)?,
            "summary" => settings.summary = Some(value.string(what)?),
            "size" => settings.size = Some(value.list(what, "{ 3, 3 }", axis)?),
            "marks" => settings.marks = Some(value.list(what, r#"{ "X", "O" }"#, mark)?),
            "words" => settings.words = value.list(what, r#"{ "pass" }"#, word)?,
            "line" => settings.line = Some(count(value, what, MAX_CELLS)?),
            "wrap" => settings.wrap = value.flag(what)?,
            "within_boards" => settings.within_boards = value.flag(what)?,
            "lines" => settings.lines = Some(value.list(what, "{ { 1, 2, 3 } }", cells)?),
            "blocked" => settings.blocked = cells(value)?,
            "gravity" => settings.gravity = value.flag(what)?,
            "variables" => settings.variables = variables(&value)?,
            "repeats" => settings.repeats = Some(value.flag(what)?),
            "most_legal_moves" => settings.most_legal_moves = Some(count(value, what, MAX_MOVES)?),
            "symmetries" => self.symmetries = Some(Symmetries::read(lua, &value)?),
            "evaluate" if !value.is_function() => {
                self.functions.remove(name);
                self.bad_evaluate = Some(value.wrong("`evaluate` must be a function"));
            }
            _ => {
                if let ("moves", Some(moves)) = (name, value.as_function()) {
                    self.only_lists_free_cells = only_lists_free_cells(lua, moves);
                }
                self.functions.insert(name, Callback::new(lua, name, value)?);
            }
        }
        Ok(())
    }
}

fn mark(value: Value) -> Answer<String> {
    value.integer().map_or_else(|| value.string("a mark"), |number| Ok(number.to_string()))
}

fn players(value: &Value) -> Answer<RangeInclusive<usize>> {
    let count = |value: &Value| match value.integer() {
        Some(count) if (2..=MAX_SEATS as i64).contains(&count) => Ok(count as usize),
        _ => Err(value.wrong(format!("a number of `players` is from 2 to {MAX_SEATS}"))),
    };
    if !value.is_table() {
        return count(value).map(|count| count..=count);
    }
    let (mut min, mut max) = (2, MAX_SEATS);
    for (name, value) in value.fields("`players`", "", &["min", "max"])? {
        *(if name == "min" { &mut min } else { &mut max }) = count(&value)?;
    }
    if min <= max { Ok(min..=max) } else { Err("`players` has a `min` above its `max`".into()) }
}

#[inline]
pub(super) fn integer(name: &str, value: impl Read) -> Answer<i32> {
    value.whole(format_args!("the variable `{name}` holds whole numbers of 32 bits"))
}

fn variables(value: &Value) -> Answer<Vec<Variable>> {
    let (mut variables, mut total) = (Vec::new(), 0);
    for pair in value.table("`variables`", "{ passes = 0, captured = { 0, 0 } }")?.pairs() {
        let (name, value): (Value, Value) = pair.map_err(message)?;
        let name = name.string("the name of a variable")?;
        if state::method_names().any(|method| method == name) {
            return Err(format!("`state:{name}` is a method; give the variable another name"));
        }
        let length = value.as_table().map(|items| items.raw_len());
        total += length.unwrap_or(1);
        if total > MAX_INTEGERS {
            return Err(format!("`variables` can hold at most {MAX_INTEGERS} numbers"));
        }
        let initial = match length {
            Some(0) => Err(format!(
                "the list `{name}` is empty; a list keeps the length that it starts with"
            )),
            Some(_) => value.list(&name, "", |item| integer(&name, item)),
            None => integer(&name, value).map(|integer| vec![integer]),
        }?;
        variables.push(Variable { name, is_list: length.is_some(), initial, slots: 0..0 });
    }
    variables.sort_by(|a, b| a.name.cmp(&b.name));
    let mut first = 0;
    for variable in &mut variables {
        variable.slots = first..first + variable.initial.len();
        first = variable.slots.end;
    }
    Ok(variables)
}
