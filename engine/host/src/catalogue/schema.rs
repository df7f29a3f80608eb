//! JSON Schemas for our TOML, made from the options that plugins and scripts declare.

use noughts_core::{OptionValue, Result, Style};
use noughts_sdk::{Kind, MAX_SEATS, Manifest, OptionSpec};
use serde_json::{Value, json};

use super::{BOT_SCRIPTS, RULES};
use crate::document::{self, Field, Item};
use crate::{Catalogue, Limits};

const DIALECT: &str = "http://json-schema.org/draft-07/schema#";

impl Catalogue {
    /// For a variant, a bot and the settings, each with the name of its file.
    pub fn schemas(&self) -> Result<[(&'static str, Value); 3]> {
        let settings = self.stock_file("config/noughts.toml").unwrap_or_default();
        let settings = settings_schema(&document::parse("noughts.toml", settings)?);
        let titled =
            |title: &str, schema| merged(json!({"$schema": DIALECT, "title": title}), schema);
        Ok([
            ("variant.schema.json", titled("A variant for noughts", self.variant_schema())),
            ("bot.schema.json", titled("A bot for noughts", self.bot_schema())),
            ("settings.schema.json", titled("The settings of noughts", settings)),
        ])
    }

    fn manifests(&self, rules: bool) -> impl Iterator<Item = (String, Manifest)> {
        let plugins = self.plugins().filter(move |(plugin, _)| plugin.is_rules() == rules);
        plugins.map(|(plugin, _)| (plugin.manifest().name.clone(), plugin.manifest().clone()))
    }

    fn variant_schema(&self) -> Value {
        // The user's own scripts are not run for this, since one of them might hang.
        let stock = self.files_of(&RULES).into_values().filter(|file| file.stock.is_some());
        let scripts = stock.filter_map(|file| {
            let plugin = noughts_lua::rules(&file.script().ok()?, self.lua_library()).ok()?;
            Some((format!("{}.lua", file.name()), plugin.manifest().clone()))
        });
        let all: Vec<_> = self.manifests(true).chain(scripts).collect();
        let names: Vec<_> = all.iter().map(|(name, _)| name.clone()).collect();
        let seats = json!({"type": "integer", "minimum": 2, "maximum": MAX_SEATS});
        let keys = json!({
            "title": {"description": "What lists and menus call it.", "type": "string"},
            "rules": offering("A plugin's name, or a .lua file, relative to this file.", &names),
            "players": {
                "description": "How many play: a number, or { min = 2, max = 4 }.",
                "anyOf": [seats, closed(json!({"min": seats, "max": seats}))],
            },
            "notation": {"description": "How cells are named.", "enum": Style::NAMES.map(|(name, _)| name)},
            "max_moves": {"description": "A longer game is a draw.", "type": "integer", "minimum": 1},
            "options": {"description": "These belong to the rules.", "type": "object"},
        });
        merged(closed(keys), options_by("rules", &all, &json!({})))
    }

    fn bot_schema(&self) -> Value {
        let all: Vec<_> = self.manifests(false).collect();
        let scripts =
            self.files_of(&BOT_SCRIPTS).into_values().map(|file| format!("{}.lua", file.name()));
        let names: Vec<_> = all.iter().map(|(name, _)| name.clone()).chain(scripts).collect();
        let limits = json!({
            "time": {
                "description": "Seconds for one move.",
                "type": "number", "exclusiveMinimum": 0, "maximum": Limits::MAX_SECONDS,
            },
            "nodes": {"description": "Nodes for one move.", "type": "integer", "minimum": 1},
            "threads": {
                "description": "Threads for one search.",
                "type": "integer", "minimum": 1, "maximum": Limits::MAX_THREADS,
            },
        });
        let keys = json!({
            "name": {"description": "What games and tables call it.", "type": "string"},
            "about": {"description": "One line, for `noughts list`.", "type": "string"},
            "strategy": offering("A plugin's name, or a .lua file, relative to this file.", &names),
            "options": {"description": "These belong to the strategy.", "type": "object"},
        });
        merged(closed(merged(keys, limits.clone())), options_by("strategy", &all, &limits))
    }
}

/// Any text, with some names for the editor to offer.
fn offering(description: &str, names: &[String]) -> Value {
    json!({"description": description, "anyOf": [{"enum": names}, {"type": "string"}]})
}

/// Requires `key`, and has the options follow from the plugin that it names.
fn options_by(key: &str, manifests: &[(String, Manifest)], shared: &Value) -> Value {
    let case = |(name, manifest): &(String, Manifest)| {
        let own = manifest.options.iter().map(|spec| (spec.name.clone(), option_schema(spec)));
        json!({
            "if": {"required": [key], "properties": {key: {"const": name}}},
            "then": {"properties": {"options": closed(merged(own.collect(), shared.clone()))}},
        })
    };
    json!({"required": [key], "allOf": manifests.iter().map(case).collect::<Value>()})
}

fn option_schema(spec: &OptionSpec) -> Value {
    let ranged = |kind: &str| {
        let bounds = spec
            .range
            .iter()
            .flat_map(|range| [("minimum", *range.start()), ("maximum", *range.end())]);
        merged(json!({"type": kind}), bounds.filter(|(_, bound)| bound.is_finite()).collect())
    };
    let kind = match spec.kind {
        Kind::Bool => json!({"type": "boolean"}),
        Kind::Integer => ranged("integer"),
        Kind::Number => ranged("number"),
        Kind::Text => json!({"type": "string"}),
        // A list of numbers may also be written as "5x5".
        Kind::Integers => {
            json!({"type": ["array", "string"], "items": ranged("integer"), "pattern": "[xX×]"})
        }
        Kind::Cells => json!({"type": "array", "items": {"type": "string"}}),
    };
    let default = spec.default.iter().map(|value| ("default", json!(OptionValue::from(value))));
    merged(merged(json!({"description": spec.help}), kind), default.collect())
}

fn settings_schema(fields: &[Field]) -> Value {
    let setting = |item: &Item| {
        let kind = match item {
            Item::Table(fields) => return settings_schema(fields),
            Item::Bool(_) => "boolean",
            Item::Integer(_) => "integer",
            Item::Number(_) => "number",
            Item::Text(_) => "string",
            Item::List(_) => "array",
        };
        json!({"type": kind, "default": item.to_json()})
    };
    closed(fields.iter().map(|field| (field.key.clone(), setting(&field.item))).collect())
}

/// A table with these keys, and no others.
fn closed(properties: Value) -> Value {
    json!({"type": "object", "additionalProperties": false, "properties": properties})
}

fn merged(mut object: Value, more: Value) -> Value {
    if let (Value::Object(object), Value::Object(more)) = (&mut object, more) {
        object.extend(more);
    }
    object
}
