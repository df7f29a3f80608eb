use noughts::{Engine, Result};
use noughts_host::{Listing, Origin};
use noughts_sdk::{Manifest, Plugin};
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

pub fn run(args: Args, engine: &Engine) -> Result<()> {
    let catalogue = engine.catalogue();
    let plugin = |(plugin, origin): (&Plugin, &Origin)| {
        let Manifest { name, about, .. } = plugin.manifest();
        let about = format!("{}. {about}", if plugin.is_rules() { "Rules" } else { "Strategy" });
        Listing { name: name.clone(), about: Ok(about), origin: origin.clone() }
    };
    let groups = [
        ("Variants", catalogue.variants()),
        ("Bots", catalogue.bots()),
        ("Plugins", catalogue.plugins().map(plugin).collect()),
    ];
    let folder = catalogue.home().map(|home| home.config.display().to_string());
    if args.json {
        let lists = groups
            .map(|(title, all)| (title.to_lowercase(), all.iter().map(to_json).collect::<Value>()));
        let mut object = Value::from_iter(lists);
        object["folder"] = json!(folder);
        return output::print_json(&object);
    }
    for (title, listings) in groups {
        output::print(&format!("{title}\n{}\n", output::columns(listings.iter().map(to_row))))?;
    }
    let Some(folder) = folder else { return Ok(()) };
    output::print(&format!("Your own go in variants/, rules/, bots/ and plugins/ under {folder}"))
}

fn to_json(listing: &Listing) -> Value {
    let mut object = json!({"name": listing.name, "source": listing.origin.to_string()});
    match &listing.about {
        Ok(about) => object["about"] = json!(about),
        Err(error) => object["error"] = json!(error.message),
    }
    object
}

fn to_row(listing: &Listing) -> [String; 2] {
    let about = listing.about.clone().unwrap_or_else(|error| {
        format!("BROKEN: {}", error.message.lines().next().unwrap_or_default())
    });
    [listing.name.clone(), format!("{about} ({})", listing.origin)]
}
