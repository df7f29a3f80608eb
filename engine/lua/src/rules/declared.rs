//! What a rules script declares, at its top level and then in `setup`.

use std::ops::RangeInclusive;

use noughts_sdk::{MAX_CELLS, MAX_MOVES, MAX_SEATS, OptionSpec};

use crate::declaration::{self, Callback, callback, flag, list, string};
use crate::vm::{Answer, Table, Value};

/// The first three are needed before `setup` runs, so it cannot return them.
const FIELDS: [&str; 22] = [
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
    "start",
    "moves",
    "play",
    "outcome",
    "status",
    "closed",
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
    pub variables: Vec<(String, Initial)>,
    pub repeats: Option<bool>,
    pub most_legal_moves: Option<usize>,
}

#[derive(Clone, PartialEq)]
pub(super) enum Initial {
    Integer(i32),
    List(Vec<i32>),
}

#[derive(Default)]
pub(super) struct Declared {
    pub players: Option<RangeInclusive<usize>>,
    pub options: Vec<OptionSpec>,
    pub settings: Settings,
    pub setup: Option<Callback>,
    pub start: Option<Callback>,
    pub moves: Option<Callback>,
    pub play: Option<Callback>,
    pub outcome: Option<Callback>,
    pub status: Option<Callback>,
    pub closed: Option<Callback>,
}

impl Declared {
    pub fn read_top_level(&mut self, table: Table) -> Answer {
        declaration::fields("a rules table", table, &FIELDS, |name, value| self.set(name, value))
    }

    pub fn read_setup(&mut self, table: Table) -> Answer {
        let what = "the table that `setup` returns";
        declaration::fields(what, table, &FIELDS[3..], |name, value| self.set(name, value))
    }

    fn set(&mut self, name: &str, value: Value) -> Answer {
        let (settings, what) = (&mut self.settings, &format!("`{name}`"));
        let count = |value: Value, what: &str, most| Ok(value.ordinal(what, most)? + 1);
        let cells = |value: Value| {
            list(what, value, "{ 1, 2, 3 }", |cell| cell.ordinal("a cell", MAX_CELLS))
        };
        match name {
            "players" => self.players = Some(players(value)?),
            "options" => self.options = declaration::options(value)?,
            "summary" => settings.summary = Some(string(what, value)?),
            "size" => {
                let axis = |axis: Value| count(axis, "the length of an axis", MAX_CELLS);
                settings.size = Some(list(what, value, "{ 3, 3 }", axis)?);
            }
            "marks" => settings.marks = Some(list(what, value, r#"{ "X", "O" }"#, mark)?),
            "words" => {
                settings.words = list(what, value, r#"{ "pass" }"#, |word| string("a word", word))?
            }
            "line" => settings.line = Some(count(value, what, MAX_CELLS)?),
            "wrap" => settings.wrap = flag(name, value)?,
            "within_boards" => settings.within_boards = flag(name, value)?,
            "lines" => settings.lines = Some(list(what, value, "{ { 1, 2, 3 } }", cells)?),
            "blocked" => settings.blocked = cells(value)?,
            "gravity" => settings.gravity = flag(name, value)?,
            "variables" => settings.variables = variables(value)?,
            "repeats" => settings.repeats = Some(flag(name, value)?),
            "most_legal_moves" => settings.most_legal_moves = Some(count(value, what, MAX_MOVES)?),
            "setup" => self.setup = Some(callback(name, value)?),
            "start" => self.start = Some(callback(name, value)?),
            "moves" => self.moves = Some(callback(name, value)?),
            "play" => self.play = Some(callback(name, value)?),
            "outcome" => self.outcome = Some(callback(name, value)?),
            "status" => self.status = Some(callback(name, value)?),
            _ => self.closed = Some(callback(name, value)?),
        }
        Ok(())
    }
}

fn mark(value: Value) -> Result<String, String> {
    value.integer().map_or_else(|| string("a mark", value), |number| Ok(number.to_string()))
}

fn players(value: Value) -> Result<RangeInclusive<usize>, String> {
    let count = |value: Value| match value.integer() {
        Some(count) if (2..=MAX_SEATS as i64).contains(&count) => Ok(count as usize),
        _ => Err(format!("a number of `players` is from 2 to {MAX_SEATS}, not {value}")),
    };
    let Value::Table(range) = value else { return count(value).map(|count| count..=count) };
    let (mut min, mut max) = (2, MAX_SEATS);
    declaration::fields("`players`", range, &["min", "max"], |name, value| {
        *(if name == "min" { &mut min } else { &mut max }) = count(value)?;
        Ok(())
    })?;
    if min <= max { Ok(min..=max) } else { Err("`players` has a `min` above its `max`".into()) }
}

pub(super) fn integer(name: &str, value: Value) -> Result<i32, String> {
    value
        .integer()
        .and_then(|integer| i32::try_from(integer).ok())
        .ok_or_else(|| format!("the variable `{name}` holds whole numbers of 32 bits, not {value}"))
}

fn variables(value: Value) -> Result<Vec<(String, Initial)>, String> {
    let (mut variables, mut total) = (Vec::new(), 0);
    let example = "{ passes = 0, captured = { 0, 0 } }";
    declaration::table("`variables`", value, example)?.each_pair(|name, value| {
        let name = string("the name of a variable", name)?;
        if super::state::method_names().any(|method| method == name) {
            return Err(format!("`state:{name}` is a method; give the variable another name"));
        }
        total += if let Value::Table(items) = value { items.length().max(1) } else { 1 };
        if total > MAX_INTEGERS {
            return Err(format!("`variables` can hold at most {MAX_INTEGERS} numbers"));
        }
        let initial = match value {
            Value::Table(items) if items.length() == 0 => {
                return Err(format!(
                    "the list `{name}` is empty; a list keeps the length that it starts with"
                ));
            }
            Value::Table(_) => Initial::List(list(&name, value, "", |item| integer(&name, item))?),
            _ => Initial::Integer(integer(&name, value)?),
        };
        variables.push((name, initial));
        Ok(())
    })?;
    variables.sort_by(|a, b| a.0.cmp(&b.0));
    Ok(variables)
}
