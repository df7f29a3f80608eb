use std::io;

use clap::CommandFactory;
use clap_mangen::Man;
use noughts::{Engine, Result};

use crate::{Cli, output};

/// Print the manual page
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  noughts manual | man -l -\n  noughts manual > ~/.local/share/man/man1/noughts.1"
)]
pub struct Args {}

pub fn run(_: Args, _: &Engine) -> Result<()> {
    output::print(page().map_err(output::failure)?.trim_end())
}

/// One page, with a section for each command.
fn page() -> io::Result<String> {
    let (program, mut roff) = (Cli::command(), Vec::new());
    let overview = Man::new(program.clone());
    overview.render_title(&mut roff)?;
    overview.render_name_section(&mut roff)?;
    overview.render_synopsis_section(&mut roff)?;
    overview.render_options_section(&mut roff)?;
    let mut page = String::from_utf8_lossy(&roff).into_owned()
        + &verbatim("EXIT STATUS", "0 done, 1 what was tested has a fault, 2 bad input");
    page += &verbatim(
        "ENVIRONMENT",
        "NOUGHTS_HOME  one folder for your settings, variants, bots, plugins and data\nRUST_LOG      what to log\nNO_COLOR      draw without colour",
    );
    for command in program.get_subcommands() {
        let name = format!("noughts {}", command.get_name());
        let help = command.clone().bin_name(&name).term_width(72).render_help();
        page += &verbatim(&name.to_uppercase(), &help.to_string());
    }
    Ok(page)
}

fn verbatim(title: &str, text: &str) -> String {
    let escaped = text.replace('\\', "\\e").replace('-', "\\-");
    let lines: String = escaped.lines().map(|line| format!("\\&{line}\n")).collect();
    format!(".SH \"{title}\"\n.nf\n{lines}.fi\n")
}
