use noughts::{Engine, Result};

use super::play::{self, HostFlags};

const EXAMPLES: &str = "\
Examples:
  noughts host connect4                     prints a link for a friend
  noughts host gomoku --clock 5+3           five minutes each, and three seconds a move
  noughts host 4d -p human -p remote -p remote -p hard
  noughts host -p human:name=Ada            in place of your login name
  noughts host --resume                     goes on, under the same links

The links are not encrypted. Beyond your own network, use a tunnel or a reverse proxy.";

/// Play with people at other machines
#[derive(clap::Args)]
#[command(
    after_help = EXAMPLES,
    mut_arg("players", |players| players.help(
        "One for each seat, in turn order: `remote`, `human`, `@NICKNAME`, a bot's name or its file \
         [default: human, then remote]"
    )),
    mut_arg("listen", |listen| listen.help(
        "Where to listen; port 0 takes any free one [default: 0.0.0.0:4380, or any free port]"
    )),
    mut_arg("resume", |resume| resume.help("Continue the last unfinished game that you hosted, under the same links")),
    mut_arg("run_for", |run_for| run_for.hide(true)),
)]
pub struct Args {
    #[command(flatten)]
    play: play::Args,

    #[command(flatten)]
    host: HostFlags,
}

pub fn run(args: Args, engine: &Engine) -> Result<()> {
    play::start(args.play, Some(args.host), engine)
}
