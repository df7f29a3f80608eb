//! A variant as data, from which it can be made again without its files.

use std::collections::BTreeMap;

use noughts_sdk::Value;
use serde::{Deserialize, Serialize};

use crate::Style;

/// All that makes a variant, with no reference to a file. Workers and records get it as JSON.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recipe {
    pub name: String,
    pub title: String,
    pub rules: RulesSource,
    pub seats: usize,
    pub notation: Style,
    #[serde(default)]
    pub max_moves: Option<usize>,
    #[serde(default)]
    pub options: BTreeMap<String, OptionValue>,
}

impl Recipe {
    /// With the rules' default options.
    pub fn plain(name: &str, rules: RulesSource, seats: usize) -> Self {
        let (notation, max_moves, options) = Default::default();
        Self { name: name.into(), title: name.into(), rules, seats, notation, max_moves, options }
    }

    /// Only `positional/1` says whether a board's edges join, and not every plugin's game offers it.
    pub fn has_wrap_option(&self) -> bool {
        matches!(self.rules, RulesSource::Plugin(_))
            && self.options.get("wrap") == Some(&OptionValue::Bool(true))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RulesSource {
    /// By name, never by path: a recipe cannot load native code.
    Plugin(String),
    Script(Script),
}

/// A Lua script, read once.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Script {
    /// What messages call its file.
    pub name: String,
    pub text: String,
    /// What it may `require` from the folder beside it: `a.b` is `NAME/a/b.lua`.
    #[serde(default)]
    pub modules: BTreeMap<String, String>,
}

impl Script {
    /// One that has no file, and so no modules.
    pub fn of_text(name: &str, text: &str) -> Self {
        let text = crate::encoding::without_mark(text).to_owned();
        Self { name: format!("{name}.lua"), text, modules: BTreeMap::new() }
    }
}

/// An option as it is stored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum OptionValue {
    Bool(bool),
    Integer(i64),
    Number(f64),
    Text(String),
    List(Vec<OptionValue>),
}

impl From<&Value> for OptionValue {
    fn from(value: &Value) -> Self {
        match value {
            Value::Bool(flag) => Self::Bool(*flag),
            Value::Integer(integer) => Self::Integer(*integer),
            Value::Number(number) => Self::Number(*number),
            Value::Text(text) => Self::Text(text.clone()),
            Value::Integers(list) => Self::List(list.iter().copied().map(Self::Integer).collect()),
            Value::Cells(list) => Self::List(list.iter().cloned().map(Self::Text).collect()),
        }
    }
}

/// As TOML.
impl std::fmt::Display for OptionValue {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&serde_json::to_string(self).map_err(|_| std::fmt::Error)?)
    }
}
