use clap::CommandFactory;
use noughts::{Engine, Result};

use crate::{Cli, output};

/// Print a script that completes commands and flags in your shell
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  noughts completions bash > ~/.local/share/bash-completion/completions/noughts\n  noughts completions fish > ~/.config/fish/completions/noughts.fish"
)]
pub struct Args {
    #[arg(ignore_case = true)]
    shell: clap_complete::Shell,
}

pub fn run(args: Args, _: &Engine) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "noughts", &mut script);
    output::print(String::from_utf8_lossy(&script).trim_end())
}
