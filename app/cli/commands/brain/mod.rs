mod inbox;

use std::io::{self, IsTerminal};

use inbox::Inbox;
use noughts_core::Result;
use noughts_formats::gomocup::brain::Engine;

use crate::flags::BotFlags;
use crate::output;

/// Run a bot as a Gomocup engine on standard input and output
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  noughts brain best\n  printf 'START 15\\nTURN 7,7\\nEND\\n' | noughts brain mybot.lua --time 0.2"
)]
pub struct Args {
    /// A name from `noughts list`, or a file, with any options: `mcts:nodes=1000`
    bot: String,

    #[command(flatten)]
    bots: BotFlags,
}

pub fn run(args: Args, engine: &noughts::Engine) -> Result<()> {
    let catalogue = engine.catalogue();
    let (bot, flags) = (catalogue.bot(&args.bot)?, &args.bots);
    let mut engine = Engine::new(catalogue, bot, flags.conditions(), flags.seed_or_random());
    let inbox = Inbox::open().map_err(output::failure)?;
    while let Some(line) = inbox.next() {
        if inbox::is_end(&line) {
            return Ok(());
        }
        match engine.handle(&line, || inbox.until_done(), &inbox) {
            Ok(None) => {}
            Ok(Some(answer)) => output::print(&answer)?,
            Err(_) if inbox.is_ending() => {}
            Err(error) => {
                let (first, rest) = error.message.split_once('\n').unwrap_or((&error.message, ""));
                inbox::tell_manager(rest);
                output::print(&format!("ERROR {first}"))?;
                // Some managers ignore `ERROR` here, and wait until the engine moves or exits.
                if engine.owes_move() && !io::stdin().is_terminal() && inbox.stays_silent() {
                    return Err(error);
                }
            }
        }
    }
    inbox.close().map_err(output::failure)
}
