//! From a variant's TOML, or a stored recipe, to a game.

use std::ops::RangeInclusive;
use std::path::Path;

use noughts_core::text::{listed, quoted};
use noughts_core::{Error, Notation, Recipe, Result, RulesSource, Style, Variant};
use noughts_sdk::{Game, MAX_SEATS, Manifest, Options, Plugin, Shape};

use crate::catalogue::{File, RULES, VARIANTS, unknown_name};
use crate::document::{self, Field, Item};
use crate::{Catalogue, Listing, Origin, files, options};

const KEYS: [&str; 6] = ["title", "rules", "players", "notation", "max_moves", "options"];
/// The keys that `--set` may change, beside the rules' options.
const SETTABLE: [&str; 3] = ["players", "notation", "max_moves"];
const MAX_MOVE_LIMIT: u64 = 1_000_000;

/// A variant that has been read, and waits for its number of players.
pub struct VariantSpec {
    pub name: String,
    pub title: String,
    pub origin: Origin,
    pub seats: RangeInclusive<usize>,
    source: RulesSource,
    plugin: Plugin,
    style: Style,
    max_moves: Option<usize>,
    options: Vec<Field>,
    /// Where an error goes that blames no option.
    place: String,
    /// The `notation` line, if the board must fit it: only `--set` may outgrow it.
    strict_notation: Option<Field>,
}

impl Catalogue {
    /// A variant by name or path, with `KEY=VALUE` overrides.
    pub fn variant(&self, name: &str, overrides: &[String]) -> Result<VariantSpec> {
        let _span = tracing::info_span!("load", variant = name).entered();
        let file = self.find_variant(name)?;
        let mut spec = self.read_variant(&file, &file.text()?)?;
        if !overrides.is_empty() {
            // The file's own mistakes come first, so that an override is not blamed for them.
            options::check(spec.manifest(), &spec.options, &[])?;
        }
        for text in overrides {
            let field =
                Field::assignment(text, &format!("--set {}", quoted(text).trim_matches('`')))?;
            if !spec.declares(&field) && SETTABLE.iter().any(|key| field.is(key)) {
                spec.set(&field)?;
            } else {
                spec.strict_notation = None;
                spec.options.push(field);
            }
        }
        Ok(spec)
    }

    pub fn variant_from_text(&self, name: &str, toml: &str) -> Result<VariantSpec> {
        self.read_variant(&File::unsaved(name), toml)
    }

    fn read_variant(&self, file: &File, text: &str) -> Result<VariantSpec> {
        let fields = document::parse(&file.path.display().to_string(), text)?;
        let mut spec = self.begin_variant(file, &fields)?;
        fields.iter().try_for_each(|field| spec.set(field)).map(|()| spec)
    }

    pub fn variant_names(&self) -> Vec<String> {
        self.files_of(&VARIANTS).values().map(File::name).collect()
    }

    pub fn variants(&self) -> Vec<Listing> {
        let listing = |file: File| {
            let about = self
                .variant(&file.name(), &[])
                .and_then(|spec| spec.build(None).map(|_| spec.title));
            Listing { name: file.name(), about, origin: file.origin() }
        };
        self.files_of(&VARIANTS).into_values().map(listing).collect()
    }

    /// Makes a variant again, whatever has become of its files.
    pub fn rebuild(&self, recipe: &Recipe) -> Result<Variant> {
        let place = format!("the variant {}", quoted(&recipe.name));
        let field = |(key, value): (&String, _)| Field {
            key: key.clone(),
            item: Item::from(value),
            place: place.clone(),
            typed: None,
        };
        let spec = VariantSpec {
            name: recipe.name.clone(),
            title: recipe.title.clone(),
            origin: Origin::BuiltIn,
            seats: recipe.seats..=recipe.seats,
            source: recipe.rules.clone(),
            plugin: self.rules_plugin(&recipe.rules).map_err(|error| error.at(&place))?,
            style: recipe.notation,
            max_moves: recipe.max_moves,
            options: recipe.options.iter().map(field).collect(),
            place,
            strict_notation: None,
        };
        spec.build(None)
    }

    fn find_variant(&self, name: &str) -> Result<File> {
        let (path, mut known) = (Path::new(name), self.files_of(&VARIANTS));
        if let Some(file) = known.remove(&name.trim().to_lowercase()) {
            Ok(file)
        } else if files::has_extension(path, "lua") || files::is_library(path) {
            let how = format!("write one with the line `rules = {name:?}`");
            Err(Error::bad_input(format!("a variant is a TOML file that names its rules: {how}"))
                .at(name))
        } else if files::has_extension(path, "toml")
            || path.is_file()
            || path.components().count() > 1
        {
            Ok(File::at(path))
        } else if Path::new(&format!("{name}.toml")).is_file() {
            Err(Error::bad_input(format!(
                "there is no variant named {}; did you mean the file `{name}.toml`?",
                quoted(name)
            )))
        } else if self.bots().iter().any(|bot| bot.name.eq_ignore_ascii_case(name)) {
            Err(Error::bad_input(format!(
                "{} is a bot, and the variant comes first, as in `noughts play 3x3 -p {name}`",
                quoted(name)
            )))
        } else {
            Err(unknown_name("variant", name, known.keys().map(String::as_str)))
        }
    }

    /// Loads the rules, which the meaning of the other keys depends on.
    fn begin_variant(&self, file: &File, fields: &[Field]) -> Result<VariantSpec> {
        let Some(rules) = fields.iter().find(|field| field.is("rules")) else {
            let misspelt = fields.iter().find(|field| {
                noughts_core::text::nearest(&field.key, KEYS).first() == Some(&"rules")
            });
            let missing = || {
                Error::bad_input("a variant needs its rules; begin with a line `rules = \"grid\"`")
                    .at(format!("{}:1", file.path.display()))
            };
            return Err(misspelt.map_or_else(missing, |field| field.unknown("key", KEYS)));
        };
        let name = rules.text()?.trim();
        let source = if files::has_extension(Path::new(name), "lua") {
            RulesSource::Script(
                self.script_named_by(file, name, &RULES)
                    .map_err(|error| error.at(&rules.place))?
                    .script()?,
            )
        } else if files::is_library(Path::new(name)) {
            return Err(rules.error("a variant cannot load a library; give its plugin's name here, and load it with `--plugin`"));
        } else {
            RulesSource::Plugin(name.to_lowercase())
        };
        let plugin = self.rules_plugin(&source).map_err(|error| {
            if matches!(source, RulesSource::Plugin(_)) { error.at(&rules.place) } else { error }
        })?;
        let fewest = *plugin.manifest().seats.start();
        Ok(VariantSpec {
            name: file.name(),
            title: file.name(),
            origin: file.origin(),
            seats: fewest..=fewest,
            source,
            plugin,
            style: Style::default(),
            max_moves: None,
            options: Vec::new(),
            place: rules.place.clone(),
            strict_notation: None,
        })
    }

    pub(crate) fn rules_plugin(&self, source: &RulesSource) -> Result<Plugin> {
        match source {
            RulesSource::Script(script) => {
                noughts_lua::rules(script, self.lua_library()).map_err(Error::of_rules)
            }
            RulesSource::Plugin(name) => match self.plugin(name) {
                Some((plugin, _)) if plugin.is_rules() => Ok(plugin.clone()),
                _ => {
                    let scripts: Vec<_> =
                        self.files_of(&RULES).into_keys().map(|name| name + ".lua").collect();
                    let unknown = unknown_name(
                        "rules plugin",
                        name,
                        self.plugin_names(true).chain(scripts.iter().map(String::as_str)),
                    );
                    Err(Error::bad_input(format!("{unknown} (`--plugin PATH` loads a library)")))
                }
            },
        }
    }
}

impl VariantSpec {
    /// The rules' name and the options that they declare.
    pub fn manifest(&self) -> &Manifest {
        self.plugin.manifest()
    }

    pub fn rules(&self) -> &RulesSource {
        &self.source
    }

    /// With no number of seats, the fewest that the variant allows.
    pub fn build(&self, seats: Option<usize>) -> Result<Variant> {
        let seats = seats.unwrap_or(*self.seats.start());
        if !self.seats.contains(&seats) {
            let advice = match self.manifest().seats.contains(&seats) && self.create(seats).is_ok()
            {
                true => format!("; `--set players={seats}` allows that"),
                false => String::new(),
            };
            let (name, allowed) = (&self.name, span(&self.seats));
            return Err(Error::bad_input(format!(
                "{name} is for {allowed} players, not {seats}{advice}"
            )));
        }
        let (game, options) = self.create(seats)?;
        let notation = Notation::new(self.style, &game);
        if let Some(field) =
            self.strict_notation.as_ref().filter(|_| notation.style() != self.style)
        {
            let needs = if self.style == Style::Letters {
                "two axes and at most 26 columns"
            } else {
                "two axes"
            };
            return Err(field.error(format!(
                "this notation needs a board of {needs}; use `notation = \"numbers\"`"
            )));
        }
        let recipe = Recipe {
            name: self.name.clone(),
            title: self.title.clone(),
            rules: self.source.clone(),
            seats,
            notation: notation.style(),
            max_moves: self.max_moves,
            options: options.iter().map(|(name, value)| (name.to_owned(), value.into())).collect(),
        };
        Ok(Variant { recipe, game, notation })
    }

    fn create(&self, seats: usize) -> Result<(Game, Options)> {
        let options = options::check(self.manifest(), &self.options, &[])?;
        let find_cell =
            |shape: &Shape, text: &str| self.style.or_numbers(shape).parse_cell(shape, text);
        let game = self.plugin.create_game(seats, &options, self.max_moves, &find_cell);
        game.map(|game| (game, options)).map_err(|fault| {
            let place = options::blamed_place(&fault, &self.options).unwrap_or(&self.place);
            Error::of_rules(fault).at(place)
        })
    }

    fn declares(&self, field: &Field) -> bool {
        self.manifest().options.iter().any(|spec| field.is(&spec.name))
    }

    fn set(&mut self, field: &Field) -> Result<()> {
        match field.key.to_lowercase().as_str() {
            "rules" => {}
            "title" if field.text()?.trim().is_empty() => {}
            "title" => field.text()?.trim().clone_into(&mut self.title),
            "players" => self.seats = self.read_seats(field)?,
            "notation" => {
                let name = field.text()?.trim();
                let known = Style::NAMES.iter().find(|(known, _)| name.eq_ignore_ascii_case(known));
                self.style = known
                    .ok_or_else(|| {
                        field.must_be(&listed(
                            Style::NAMES.map(|(name, _)| format!("\"{name}\"")),
                            "or",
                        ))
                    })?
                    .1;
                self.strict_notation = Some(field.clone());
            }
            "max_moves" => self.max_moves = Some(field.count(1, MAX_MOVE_LIMIT)? as usize),
            "options" => {
                let misplaced = |option: &&Field| {
                    !self.declares(option) && KEYS.iter().any(|key| option.is(key))
                };
                if let Some(option) = field.table()?.iter().find(misplaced) {
                    return Err(option.error(format!(
                        "`{}` is not an option of the rules; move it above the line `[options]`",
                        option.key
                    )));
                }
                self.options = field.table()?.to_vec();
            }
            _ if self.declares(field) => {
                return Err(field.error(format!(
                    "`{}` is an option of the rules; move it below a line `[options]`",
                    field.key
                )));
            }
            _ => return Err(field.unknown("key", KEYS)),
        }
        Ok(())
    }

    fn read_seats(&self, field: &Field) -> Result<RangeInclusive<usize>> {
        let count = |field: &Field| field.count(2, MAX_SEATS as u64).map(|count| count as usize);
        let offered = &self.manifest().seats;
        let (mut min, mut max) = (*offered.start(), *offered.end());
        match &field.item {
            Item::Table(bounds) => {
                for bound in bounds {
                    match bound.key.to_lowercase().as_str() {
                        "min" => min = count(bound)?,
                        "max" => max = count(bound)?,
                        _ => return Err(bound.unknown("key", ["min", "max"])),
                    }
                }
            }
            Item::Integer(_) => (min, max) = (count(field)?, count(field)?),
            _ => return Err(field.must_be("a number, or a range such as { min = 2, max = 4 }")),
        }
        if min > max {
            return Err(field.error(format!("`min` is {min}, which is more than `max`; swap them")));
        }
        if !offered.contains(&min) || !offered.contains(&max) {
            return Err(field.error(format!(
                "these rules are for {} players; change `players` to fit",
                span(offered)
            )));
        }
        Ok(min..=max)
    }
}

fn span(seats: &RangeInclusive<usize>) -> String {
    if seats.start() == seats.end() {
        seats.start().to_string()
    } else {
        format!("{} to {}", seats.start(), seats.end())
    }
}
