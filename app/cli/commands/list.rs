use std::process::ExitCode;

use noughts::Engine;
use noughts_core::Result;
use noughts_host::{Listing, Origin};
use noughts_sdk::Plugin;
use serde_json::{Value, json};

use crate::output;

/// Variants, bots and plugins, and where each comes from
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  noughts list\n  noughts list --plugin ./libmine.so --json")]
pub struct Args {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args, engine: &Engine) -> Result<ExitCode> {
    let catalogue = engine.catalogue();
    let plugin = |(plugin, origin): (&Plugin, &Origin)| {
        let (manifest, kind) =
            (plugin.manifest(), if plugin.is_rules() { "Rules" } else { "Strategy" });
        Listing {
            name: manifest.name.clone(),
            about: Ok(format!("{kind}. {}", manifest.about)),
            origin: origin.clone(),
        }
    };
    let groups = [
        ("Variants", catalogue.variants()),
        ("Bots", catalogue.bots()),
        ("Plugins", catalogue.plugins().map(plugin).collect()),
    ];
    let folder = catalogue.home().map(|home| home.config.display().to_string());
    if args.json {
        let mut object: Value = groups
            .iter()
            .map(|(title, listings)| {
                (title.to_lowercase(), listings.iter().map(to_json).collect::<Value>())
            })
            .collect();
        object["folder"] = json!(folder);
        output::print_json(&object)?;
    } else {
        for (title, listings) in groups {
            output::print(&format!(
                "{title}\n{}\n",
                output::columns(&listings.iter().map(to_row).collect::<Vec<_>>())
            ))?;
        }
        folder.map_or(Ok(()), |folder| {
            output::print(&format!(
                "Your own go in variants/, rules/, bots/ and plugins/ under {folder}"
            ))
        })?;
    }
    Ok(ExitCode::SUCCESS)
}

fn to_json(listing: &Listing) -> Value {
    let mut object = json!({"name": listing.name, "source": listing.origin.to_string()});
    match &listing.about {
        Ok(about) => object["about"] = json!(about),
        Err(error) => object["error"] = json!(error.message),
    }
    object
}

fn to_row(listing: &Listing) -> Vec<String> {
    let about = listing.about.clone().unwrap_or_else(|error| {
        format!("BROKEN: {}", error.message.lines().next().unwrap_or_default())
    });
    vec![listing.name.clone(), format!("{about} ({})", listing.origin)]
}
