//! Checks what users give against the options that a plugin or script declares.

use noughts_core::Result;
use noughts_sdk::{Fault, Kind, Manifest, OptionSpec, Options, Value};

use crate::document::{Field, Item};

/// A later field overrides an earlier one. `others` are further keys that the user may have meant.
pub(crate) fn check(manifest: &Manifest, fields: &[Field], others: &[&str]) -> Result<Options> {
    fields.iter().try_fold(Options::default(), |options, field| {
        let known =
            manifest.options.iter().map(|spec| spec.name.as_str()).chain(others.iter().copied());
        let spec = manifest
            .options
            .iter()
            .find(|spec| field.is(&spec.name))
            .ok_or_else(|| field.unknown("option", known))?;
        let value = convert(spec.kind, field).filter(|value| in_range(spec, value));
        Ok(options.with(&spec.name, value.ok_or_else(|| field.must_be(&describe_kind(spec)))?))
    })
}

/// Where the option that a fault blames was set.
pub(crate) fn blamed_place<'a>(fault: &Fault, fields: &'a [Field]) -> Option<&'a str> {
    let option = fault.option()?;
    fields.iter().rfind(|field| field.is(option)).map(|field| field.place.as_str())
}

/// What an option takes, in words.
pub fn describe_kind(spec: &OptionSpec) -> String {
    let range = spec
        .range
        .as_ref()
        .map(|range| format!(" from {} to {}", range.start(), range.end()))
        .unwrap_or_default();
    match spec.kind {
        Kind::Bool => "true or false".to_owned(),
        Kind::Integer => format!("a whole number{range}"),
        Kind::Number => format!("a number{range}"),
        Kind::Text => "text in quotes".to_owned(),
        Kind::Integers => format!("a list of whole numbers{range}, such as [3, 3]"),
        Kind::Cells => r#"a list of cells in quotes, such as ["1,1", "2,2"]"#.to_owned(),
    }
}

fn convert(kind: Kind, field: &Field) -> Option<Value> {
    let integer =
        |item: &Item| if let Item::Integer(integer) = item { Some(*integer) } else { None };
    let text = |item: &Item| if let Item::Text(text) = item { Some(text.clone()) } else { None };
    Some(match (kind, &field.item) {
        (Kind::Bool, Item::Bool(flag)) => Value::Bool(*flag),
        (Kind::Bool, Item::Text(text)) if field.typed.is_some() => {
            Value::Bool(text.to_lowercase().parse().ok()?)
        }
        (Kind::Integer, item) => Value::Integer(integer(item)?),
        (Kind::Number, item) => Value::Number(item.number()?),
        (Kind::Text, _) => Value::Text(field.text().ok()?.to_owned()),
        (Kind::Integers, Item::List(items)) => {
            Value::Integers(items.iter().map(integer).collect::<Option<_>>()?)
        }
        (Kind::Integers, Item::Text(text)) if text.contains(['x', 'X', '×']) => Value::Integers(
            text.split(['x', 'X', '×'])
                .map(|length| length.trim().parse().ok())
                .collect::<Option<_>>()?,
        ),
        (Kind::Cells, Item::List(items)) => {
            Value::Cells(items.iter().map(text).collect::<Option<_>>()?)
        }
        (Kind::Cells, _) if field.typed.is_some() => {
            Value::Cells(field.text().ok()?.split_whitespace().map(String::from).collect())
        }
        _ => return None,
    })
}

fn in_range(spec: &OptionSpec, value: &Value) -> bool {
    let fits = |number: f64| spec.range.as_ref().is_none_or(|range| range.contains(&number));
    match value {
        Value::Integer(integer) => fits(*integer as f64),
        Value::Number(number) => fits(*number),
        Value::Integers(integers) => integers.iter().all(|&integer| fits(integer as f64)),
        _ => true,
    }
}
