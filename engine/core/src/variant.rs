//! A game that is ready to play, and the recipe that makes it again.

use std::collections::BTreeMap;

use noughts_sdk::{Game, Move, Position, Value};
use serde::{Deserialize, Serialize};

use crate::{Notation, Played, Result, Style, text};

pub struct Variant {
    pub recipe: Recipe,
    pub game: Game,
    pub notation: Notation,
}

impl Variant {
    /// After moves that are known to be legal, each of which can be undone.
    pub fn position(&self, moves: impl IntoIterator<Item = Move>) -> noughts_sdk::Result<Position> {
        let mut position = Position::start(&self.game)?;
        moves.into_iter().try_for_each(|mv| position.play(mv))?;
        Ok(position)
    }

    /// The position after these moves, and the moves with their whole names.
    pub fn after<'a>(
        &self,
        moves: impl IntoIterator<Item = &'a str>,
    ) -> Result<(Position, Vec<Played>)> {
        let (mut position, mut played) = (Position::start(&self.game)?, Vec::new());
        for (index, name) in moves.into_iter().enumerate() {
            let place = || format!("move {}, {}", index + 1, text::quoted(name));
            let mv = self.notation.parse(&position, name).map_err(|error| error.at(place()))?;
            played.push(Played::make(&mut position, mv, &self.notation)?);
        }
        Ok((position, played))
    }
}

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
