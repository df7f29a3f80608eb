//! Strict conversions of mlua's values. Its own `FromLua` reads `"3"` as a number and anything as a
//! boolean, and its errors do not say what to write. None of these runs a metamethod.

use std::fmt::Display;

use mlua::{Table, Value};
use noughts_core::text;

use super::{Answer, message};

pub trait Read {
    fn value(&self) -> Value;

    /// As in Lua, `2.0` is accepted as `2`.
    fn integer(&self) -> Option<i64> {
        match self.value() {
            Value::Number(number) if number.fract() == 0.0 && number.abs() < 9e18 => {
                Some(number as i64)
            }
            other => other.as_integer(),
        }
    }

    fn number(&self) -> Option<f64> {
        self.value().as_number().or_else(|| Some(self.integer()? as f64))
    }

    fn text(&self) -> Option<String> {
        Some(self.value().as_string()?.to_string_lossy())
    }

    /// For a message.
    fn shown(&self) -> String {
        match self.value() {
            Value::Nil => "nil".into(),
            Value::Boolean(flag) => flag.to_string(),
            Value::Integer(integer) => integer.to_string(),
            Value::Number(number) => format!("{number:?}"),
            Value::String(text) => {
                let start: Vec<_> = text.as_bytes().iter().copied().take(400).collect();
                format!("the text {}", text::quoted(&String::from_utf8_lossy(&start)))
            }
            Value::LightUserData(_) => "a move".into(),
            Value::Thread(_) => "a coroutine".into(),
            Value::UserData(_) => "a game".into(),
            other => format!("a {}", other.type_name()),
        }
    }

    /// The error for a value that breaks `rule`.
    #[cold]
    fn wrong(&self, rule: impl Display) -> String {
        format!("{rule}, not {}", self.shown())
    }

    /// A whole number that fits in `T`.
    #[inline]
    fn whole<T: TryFrom<i64>>(&self, rule: impl Display) -> Answer<T> {
        self.integer().and_then(|integer| integer.try_into().ok()).ok_or_else(|| self.wrong(rule))
    }

    /// A whole number from 1 to `count`, as an index from 0.
    #[inline]
    fn ordinal(&self, what: &str, count: usize) -> Answer<usize> {
        match self.integer() {
            Some(number) if (1..=count as i64).contains(&number) => Ok(number as usize - 1),
            _ => Err(self.wrong(format_args!("{what} is a number from 1 to {count}"))),
        }
    }

    fn string(&self, what: &str) -> Answer<String> {
        self.text().ok_or_else(|| self.wrong(format!("{what} must be text")))
    }

    fn flag(&self, what: &str) -> Answer<bool> {
        self.value().as_boolean().ok_or_else(|| self.wrong(format!("{what} must be true or false")))
    }

    fn table(&self, what: &str, example: &str) -> Answer<Table> {
        let Value::Table(table) = self.value() else {
            return Err(self.wrong(format!("{what} must be a table, such as `{example}`")));
        };
        Ok(table)
    }

    fn list<T>(
        &self,
        what: &str,
        example: &str,
        read: impl Fn(Value) -> Answer<T>,
    ) -> Answer<Vec<T>> {
        let table = self.table(what, example)?;
        (1..=table.raw_len()).map(|place| read(table.raw_get(place).map_err(message)?)).collect()
    }

    /// The fields of a table that may have only the `known` ones.
    fn fields<'k>(
        &self,
        what: &str,
        example: &str,
        known: &[&'k str],
    ) -> Answer<Vec<(&'k str, Value)>> {
        let field = |pair: mlua::Result<(Value, Value)>| {
            let (key, value) = pair.map_err(message)?;
            let name = known.iter().find(|name| key.as_string().is_some_and(|key| key == *name));
            Ok((*name.ok_or_else(|| key.unknown_field(what, known))?, value))
        };
        self.table(what, example)?.pairs().map(field).collect()
    }

    /// The error for a key that is not one of the `known` ones.
    #[cold]
    fn unknown_field(&self, what: &str, known: &[&str]) -> String {
        let name = self.text().unwrap_or_else(|| format!("[{}]", self.shown()));
        let advice = text::suggestion(&name, known.iter().copied());
        format!("{what} has no field {}; {advice}", text::quoted(&name))
    }
}

impl Read for Value {
    fn value(&self) -> Value {
        self.clone()
    }
}

/// The keys that are text, sorted.
pub fn names_in(table: &Table) -> Vec<String> {
    let pairs = table.pairs::<Value, Value>().flatten();
    let mut names: Vec<_> = pairs.filter_map(|(key, _)| key.text()).collect();
    names.sort();
    names
}
