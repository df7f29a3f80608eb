use noughts::{Engine, Result};
use noughts_core::Bus;
use noughts_host::Settings;
use noughts_ui::{FrontEnd, Options};
use noughts_web::Client;

use super::play::UiFlags;
use crate::screen;

/// Take a seat in a hosted game, or watch it
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  noughts join http://192.168.1.5:4380/k3J9... --name Ada")]
pub struct Args {
    /// As `noughts host` printed it
    link: String,

    /// What the others see [default: your login name]
    #[arg(long)]
    name: Option<String>,

    #[command(flatten)]
    ui: UiFlags,
}

pub fn run(args: Args, engine: &Engine) -> Result<()> {
    let settings = Settings::load(engine.catalogue())?;
    let front_end = args.ui.for_terminal(engine.catalogue(), &settings)?;
    join(&args.link, args.name, front_end, &settings)
}

pub fn join(
    link: &str,
    name: Option<String>,
    front_end: &FrontEnd,
    settings: &Settings,
) -> Result<()> {
    let (name, mut bus) = (name.or_else(login_name), Bus::default());
    let client = Client::start(link, &name.unwrap_or_default(), bus.publisher())?;
    let options = Options { screen: &|| screen::config(settings), endless: false, links: None };
    (front_end.plug)(&mut bus, &options)?;
    bus.run(client, None).map(drop)
}

pub fn login_name() -> Option<String> {
    std::env::var("USER").ok().filter(|name| !name.trim().is_empty())
}
