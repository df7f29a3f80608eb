//! Puts a variant, a rules script or a rules plugin through the conformance test.

use std::collections::BTreeSet;
use std::path::Path;

use noughts_core::conformance::{self, Breach};
use noughts_core::text::{counted, listed};
use noughts_core::{Error, Recipe, Result, RulesSource, Script, Variant};
use noughts_host::{Catalogue, VariantSpec, with_hang_check};
use noughts_sdk::Plugin;

use super::{Args, at_fault};
use crate::reproduce::{command_line, same_conditions};

const GAMES: u32 = 200;

pub(super) fn variant(name: &str, args: &Args, catalogue: &Catalogue) -> Result<String> {
    with_hang_check(|alive| {
        // The file's own mistakes come first, so that those in the flags are not taken for them.
        catalogue.variant(name, &[]).and_then(|spec| spec.build(None)).map_err(at_fault)?;
        let trial = Trial { args, catalogue, alive, library: None };
        Ok(format!(
            "A variant. {}",
            trial.of_variant(name, &catalogue.variant(name, &args.game.set)?)?
        ))
    })
}

pub(super) fn script(
    path: &Path,
    script: Script,
    args: &Args,
    catalogue: &Catalogue,
) -> Result<String> {
    with_hang_check(|alive| {
        let plugin = noughts_lua::rules(&script, catalogue.lua_library())
            .map_err(|fault| at_fault(fault.into()))?;
        let trial = Trial { args, catalogue, alive, library: None };
        trial.of_rules(
            &plugin,
            RulesSource::Script(script),
            path.with_extension("toml").to_str(),
            catalogue,
        )
    })
}

/// `catalogue` has the plugin installed.
pub(super) fn library(
    path: &Path,
    plugin: &Plugin,
    args: &Args,
    catalogue: &Catalogue,
) -> Result<String> {
    with_hang_check(|alive| {
        let name = plugin.manifest().name.to_lowercase();
        let beside = path.with_file_name(format!("{name}.toml"));
        let trial = Trial { args, catalogue, alive, library: Some(path) };
        trial.of_rules(plugin, RulesSource::Plugin(name), beside.to_str(), catalogue)
    })
}

struct Trial<'a> {
    args: &'a Args,
    catalogue: &'a Catalogue,
    alive: &'a dyn Fn(),
    library: Option<&'a Path>,
}

impl Trial<'_> {
    /// With the first variant that uses these rules: that of `--variant`, the one beside them, or
    /// one that is installed. With none, they get their default options.
    fn of_rules(
        &self,
        plugin: &Plugin,
        source: RulesSource,
        beside: Option<&str>,
        catalogue: &Catalogue,
    ) -> Result<String> {
        let manifest = plugin.manifest();
        let uses_them = |spec: &VariantSpec| {
            spec.manifest().name.eq_ignore_ascii_case(&manifest.name)
                && spec.build(None).map_or(true, |variant| is_same(&variant.recipe.rules, &source))
        };
        if let Some(asked) = &self.args.variant {
            catalogue.variant(asked, &[])?;
        }
        let installed = if self.library.is_some() { catalogue.variant_names() } else { Vec::new() };
        let here = format!("{}.toml", manifest.name);
        let mut names = self
            .args
            .variant
            .as_deref()
            .into_iter()
            .chain(beside)
            .chain([here.as_str()])
            .chain(installed.iter().map(String::as_str));
        if let Some(name) =
            names.find(|name| catalogue.variant(name, &[]).is_ok_and(|spec| uses_them(&spec)))
        {
            let found = self.of_variant(name, &catalogue.variant(name, &self.args.game.set)?)?;
            return Ok(format!("Rules, tried as {name}. {found}"));
        } else if !self.args.game.set.is_empty() {
            return Err(Error::bad_input(
                "`--set` needs a variant that uses these rules; name one with `--variant`",
            ));
        }
        let build =
            |seats| catalogue.rebuild(&Recipe::plain(&manifest.name, source.clone(), seats));
        let fewest = self.args.game.seats.unwrap_or(*manifest.seats.start());
        let variant = build(fewest).map_err(|error| match error.kind {
            noughts_core::ErrorKind::BadInput => Error::bad_input(format!(
                "{error}\nTo give the rules options, name a variant with `--variant`."
            )),
            _ => error,
        })?;
        let unused =
            self.args.variant.as_ref().map(|name| format!(", since {name} has other rules"));
        let unused = unused.unwrap_or_default();
        Ok(format!(
            "Rules, tried with their default options{unused}. {}",
            self.of_games(None, &[variant])?
        ))
    }

    /// With the fewest players, one more, and the most.
    fn of_variant(&self, name: &str, spec: &VariantSpec) -> Result<String> {
        let (&fewest, &most) = (spec.seats.start(), spec.seats.end());
        let variants = match self.args.game.seats {
            Some(seats) => vec![spec.build(Some(seats))?],
            None => {
                let blame =
                    |error| if self.args.game.set.is_empty() { at_fault(error) } else { error };
                let counts = BTreeSet::from([fewest, most.min(fewest + 1), most]);
                counts
                    .into_iter()
                    .map(|seats| spec.build(Some(seats)).map_err(blame))
                    .collect::<Result<_>>()?
            }
        };
        self.of_games(Some(name), &variants)
    }

    fn of_games(&self, name: Option<&str>, variants: &[Variant]) -> Result<String> {
        let most = self.args.games.unwrap_or(GAMES) as usize;
        let check = |variant: &Variant| {
            let result = conformance::check(
                variant,
                self.args.seed(),
                most.div_ceil(variants.len()),
                self.alive,
            );
            result.map_err(|breach| self.explain(breach, name, variant))
        };
        let passes = variants.iter().map(check).collect::<Result<Vec<_>>>()?;
        let (games, moves) = passes
            .iter()
            .fold((0, 0), |(games, moves), pass| (games + pass.games, moves + pass.moves));
        let mut text =
            format!("No fault in {} ({})", counted(games, "random game"), counted(moves, "move"));
        match passes.first().map(|pass| &pass.extensions[..]) {
            None | Some([]) => text += ".",
            Some(extensions) => {
                text += &format!(", or in the optional parts {}.", listed(extensions, "or"))
            }
        }
        text.extend(
            passes
                .iter()
                .find_map(|pass| pass.doubt.as_ref())
                .map(|doubt| format!("\nNote: {doubt}.")),
        );
        Ok(text)
    }

    fn explain(
        &self,
        Breach { what, moves }: Breach,
        name: Option<&str>,
        variant: &Variant,
    ) -> Error {
        let (what, moves) = (what.trim_end(), moves.join(" "));
        let Some(name) = name else {
            return Error::rules(if moves.is_empty() {
                what.to_owned()
            } else {
                format!("{what}\nAfter the moves: {moves}")
            });
        };
        let mut words = ["noughts", "show", name].map(String::from).to_vec();
        words.extend(same_conditions(
            self.catalogue,
            &self.args.game,
            variant,
            &Default::default(),
        ));
        words.extend(
            self.library
                .iter()
                .flat_map(|path| ["--plugin".to_owned(), path.display().to_string()]),
        );
        words.extend(
            (!moves.is_empty()).then(|| ["--moves".to_owned(), moves]).into_iter().flatten(),
        );
        Error::rules(format!("{what}\nTo see the position: {}", command_line(&words)))
    }
}

/// Two paths may lead to one script.
fn is_same(a: &RulesSource, b: &RulesSource) -> bool {
    match (a, b) {
        (RulesSource::Script(a), RulesSource::Script(b)) => a.text == b.text,
        _ => a == b,
    }
}
