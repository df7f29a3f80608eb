//! The options that a script declares.

use mlua::Value;
use noughts_core::text;
use noughts_sdk::{self as sdk, OptionSpec};

use crate::vm::{Answer, Read, message};

const MAX_OPTIONS: usize = 256;

/// `options = { depth = 4, greed = { default = 0.5, min = 0, max = 1, help = "..." } }`
pub fn read(value: &Value) -> Answer<Vec<OptionSpec>> {
    let mut specs = Vec::new();
    for pair in value.table("`options`", "{ depth = 4 }")?.pairs::<Value, Value>() {
        if specs.len() == MAX_OPTIONS {
            return Err(format!("a script can have at most {MAX_OPTIONS} options"));
        }
        let (name, declared) = pair.map_err(message)?;
        specs.push(option(&name.string("the name of an option")?, &declared)?);
    }
    specs.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(specs)
}

fn option(name: &str, declared: &Value) -> Answer<OptionSpec> {
    let what = format!("the option {}", text::quoted(name));
    if name.is_empty() || name.contains(|c: char| !c.is_ascii_alphanumeric() && !"_-".contains(c)) {
        return Err(format!("{what} needs a name of letters, digits, `_` or `-`"));
    }
    if declared.as_table().is_none_or(|list| list.raw_len() > 0) {
        return Ok(OptionSpec::with_default(name, default_of(&what, declared)?, ""));
    }
    let (mut default, mut help, mut min, mut max) = (None, String::new(), None, None);
    for (field, value) in declared.fields(&what, "", &["default", "help", "min", "max"])? {
        let bound =
            || value.number().ok_or_else(|| value.wrong(format!("`{field}` must be a number")));
        match field {
            "default" => default = Some(default_of(&what, &value)?),
            "help" => help = value.string("`help`")?,
            "min" => min = Some(bound()?),
            _ => max = Some(bound()?),
        }
    }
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

fn default_of(what: &str, value: &Value) -> Answer<sdk::Value> {
    let rule = format!(
        "the default of {what} must be a boolean, a number, text or a list of whole numbers"
    );
    Ok(match value {
        Value::Boolean(flag) => sdk::Value::Bool(*flag),
        Value::Integer(integer) => sdk::Value::Integer(*integer),
        Value::Number(number) => sdk::Value::Number(*number),
        Value::String(text) => sdk::Value::Text(text.to_string_lossy()),
        Value::Table(_) => sdk::Value::Integers(value.list(what, "", |item| item.whole(&rule))?),
        _ => return Err(value.wrong(rule)),
    })
}
