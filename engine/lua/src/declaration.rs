//! Reading the table that a script returns.

use mlua::{Function, RegistryKey};
use noughts_core::text;
use noughts_sdk::{self as sdk, OptionSpec, Options};

use crate::vm::{self, Answer, Call, Frame, Host, Table, Value};

const MAX_OPTIONS: usize = 256;

/// One of a script's functions.
pub struct Callback {
    pub function: RegistryKey,
    /// The place to report when it returns a wrong value.
    pub origin: Option<Frame>,
}

pub fn callback(name: &str, value: Value) -> Result<Callback, String> {
    match value {
        Value::Function(slot) => {
            let function: Function = slot.get()?;
            let origin = Frame::start_of(&function);
            Ok(Callback { function: vm::store(slot.lua, function)?, origin })
        }
        other => Err(format!("`{name}` must be a function, not {other}")),
    }
}

pub fn table<'a>(name: &str, value: Value<'a>, example: &str) -> Result<Table<'a>, String> {
    match value {
        Value::Table(table) => Ok(table),
        other => Err(format!("{name} must be a table, such as `{example}`, not {other}")),
    }
}

pub fn list<T>(
    name: &str,
    value: Value,
    example: &str,
    mut read: impl FnMut(Value) -> Result<T, String>,
) -> Result<Vec<T>, String> {
    let mut items = Vec::new();
    table(name, value, example)?.each_item(|item| read(item).map(|item| items.push(item)))?;
    Ok(items)
}

pub fn string(name: &str, value: Value) -> Result<String, String> {
    value.text().map(String::from).ok_or_else(|| format!("{name} must be text, not {value}"))
}

pub fn flag(name: &str, value: Value) -> Result<bool, String> {
    match value {
        Value::Bool(flag) => Ok(flag),
        other => Err(format!("`{name}` must be true or false, not {other}")),
    }
}

/// Visits the fields of a table that may have only the `known` ones.
#[inline]
pub fn fields(
    what: &str,
    table: Table,
    known: &[&'static str],
    mut visit: impl FnMut(&'static str, Value) -> Answer,
) -> Answer {
    table.each_pair(|key, value| {
        let name = if let Value::Text(name) = key { name } else { &[] };
        match known.iter().find(|known| known.as_bytes() == name) {
            Some(known) => visit(known, value),
            None => Err(unknown_field(what, key, known)),
        }
    })
}

#[cold]
pub fn unknown_field(what: &str, key: Value, known: &[&str]) -> String {
    let name = key.text().map_or_else(|| format!("[{key}]"), String::from);
    let advice = text::suggestion(&name, known.iter().copied());
    format!("{what} has no field {}; {advice}", text::quoted(&name))
}

/// `options = { depth = 4, greed = { default = 0.5, min = 0, max = 1, help = "..." } }`
pub fn options(value: Value) -> Result<Vec<OptionSpec>, String> {
    let mut specs = Vec::new();
    table("`options`", value, "{ depth = 4 }")?.each_pair(|name, declared| {
        if specs.len() == MAX_OPTIONS {
            return Err(format!("a script can have at most {MAX_OPTIONS} options"));
        }
        let name = string("the name of an option", name)?;
        if name.is_empty()
            || name.contains(|c: char| !c.is_ascii_alphanumeric() && !"_-".contains(c))
        {
            return Err(format!(
                "the option {} needs a name of letters, digits, `_` or `-`",
                text::quoted(&name)
            ));
        }
        option(&name, declared).map(|spec| specs.push(spec))
    })?;
    specs.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(specs)
}

fn option(name: &str, declared: Value) -> Result<OptionSpec, String> {
    let what = format!("the option `{name}`");
    let details = match declared {
        Value::Table(details) if details.length() == 0 => details,
        default => return Ok(OptionSpec::with_default(name, default_of(&what, default)?, "")),
    };
    let (mut default, mut help, mut min, mut max) = (None, String::new(), None, None);
    fields(&what, details, &["default", "help", "min", "max"], |field, value| {
        let bound =
            || value.number().ok_or_else(|| format!("`{field}` must be a number, not {value}"));
        match field {
            "default" => default = Some(default_of(&what, value)?),
            "help" => help = string("`help`", value)?,
            "min" => min = Some(bound()?),
            _ => max = Some(bound()?),
        }
        Ok(())
    })?;
    let default =
        default.ok_or_else(|| format!("{what} needs a `default`, which gives its type"))?;
    let range = min.unwrap_or(f64::NEG_INFINITY)..=max.unwrap_or(f64::INFINITY);
    let fits = match &default {
        sdk::Value::Integer(integer) => range.contains(&(*integer as f64)),
        sdk::Value::Number(number) => range.contains(number),
        sdk::Value::Integers(list) => list.iter().all(|&integer| range.contains(&(integer as f64))),
        _ => true,
    };
    if !fits {
        return Err(format!("the default of {what} is not between its `min` and `max`"));
    }
    let range = min.or(max).map(|_| range);
    Ok(OptionSpec { range, ..OptionSpec::with_default(name, default, &help) })
}

fn default_of(what: &str, value: Value) -> Result<sdk::Value, String> {
    let wrong = |value: Value| {
        format!(
            "the default of {what} must be a boolean, a number, text or a list of whole numbers, not {value}"
        )
    };
    Ok(match value {
        Value::Bool(flag) => sdk::Value::Bool(flag),
        Value::Integer(integer) => sdk::Value::Integer(integer),
        Value::Number(number) => sdk::Value::Number(number),
        Value::Text(_) => sdk::Value::Text(string(what, value)?),
        Value::Table(_) => sdk::Value::Integers(list(what, value, "{ 3, 3 }", |item| {
            item.integer().ok_or_else(|| wrong(item))
        })?),
        other => return Err(wrong(other)),
    })
}

/// Pushes the options' values, as a table.
pub fn push_options<H: Host>(call: &Call<H>, options: &Options) -> Answer {
    let table = call.lua().create_table().map_err(vm::message)?;
    let filled = options.iter().try_for_each(|(name, value)| match value {
        sdk::Value::Bool(flag) => table.set(name, *flag),
        sdk::Value::Integer(integer) => table.set(name, *integer),
        sdk::Value::Number(number) => table.set(name, *number),
        sdk::Value::Text(text) => table.set(name, text.as_str()),
        sdk::Value::Integers(list) => table.set(name, list.clone()),
        sdk::Value::Cells(list) => table.set(name, list.clone()),
    });
    filled.map_err(vm::message)?;
    call.push_value(table)
}
