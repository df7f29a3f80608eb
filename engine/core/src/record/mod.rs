//! The lines of a record file, which is JSON Lines. `docs/records.md` describes the format.

mod game;
mod tournament;

pub use game::{ArenaGame, GameRecord};
use serde::{Deserialize, Serialize};
use serde_json::Value;
pub use tournament::{Competitor, Settings, Shard, Tournament};

use crate::{Error, Recipe, Result};

pub const VERSION: u64 = 1;
pub const RELEASE: &str = env!("CARGO_PKG_VERSION");
/// How every line of ours that is not a game begins.
pub const HEADING_START: &str = r#"{"noughts":"#;

pub enum Line {
    Game(GameRecord),
    Heading(Heading),
    /// JSON that means nothing to this release.
    Unknown,
    /// Not JSON, as when a program was killed in the middle of writing it.
    Damaged,
}

/// A line that later games refer to by its `id`.
#[derive(Serialize, Deserialize)]
#[serde(tag = "noughts", rename_all = "lowercase")]
pub enum Heading {
    Variant { id: String, recipe: Recipe },
    Arena(Tournament),
}

impl Heading {
    pub fn to_line(&self) -> String {
        let mut line = serde_json::json!({"noughts": null, "version": VERSION, "release": RELEASE});
        if let (Some(fields), Ok(Value::Object(own))) =
            (line.as_object_mut(), serde_json::to_value(self))
        {
            fields.extend(own);
        }
        line.to_string()
    }
}

impl Line {
    pub fn parse(text: &str) -> Result<Self> {
        // Nearly every line is a game, so that is tried first.
        let cause = match serde_json::from_str::<GameRecord>(text) {
            Ok(game) => return game.checked().map(Self::Game),
            Err(cause) => cause,
        };
        match serde_json::from_str::<Value>(text) {
            Ok(value) if value["noughts"].is_string() => Self::heading(value),
            Ok(mut value) if value["reason"] == game::UNKNOWN && value["winners"].is_null() => {
                value["winners"] = Value::Array(Vec::new());
                Self::parse(&value.to_string())
            }
            Ok(value) if value["players"].is_array() && value["winners"].is_array() => {
                Err(damaged("game", &cause.to_string().replace(" line 1 ", " ")))
            }
            Ok(_) => Ok(Self::Unknown),
            // Joining files puts the first line of one on the incomplete end of another.
            Err(_) => match text.rfind(HEADING_START) {
                Some(start @ 1..) => Self::parse(&text[start..]),
                _ => Ok(Self::Damaged),
            },
        }
    }

    fn heading(value: Value) -> Result<Self> {
        let version = value["version"].as_u64().ok_or_else(|| damaged("line", "no `version`"))?;
        if version > VERSION {
            let release = crate::text::quoted(value["release"].as_str().unwrap_or("unknown"));
            return Err(Error::bad_input(format!(
                "a newer noughts (release {release}) wrote this in version {version} of the record \
                 format, and this one knows version {VERSION}; upgrade, or use another file"
            )));
        }
        if !matches!(value["noughts"].as_str(), Some("variant" | "arena")) {
            return Ok(Self::Unknown);
        }
        let heading = serde_json::from_value(value);
        match heading.map_err(|error| damaged("line", &error.to_string()))? {
            Heading::Arena(tournament) => tournament.checked().map(Heading::Arena),
            variant => Ok(variant),
        }
        .map(Self::Heading)
    }
}

fn damaged(what: &str, why: &str) -> Error {
    Error::bad_input(format!("this {what} is damaged ({why}); fix it or remove it"))
}
