use std::process::ExitCode;

use noughts_core::{Error, Result};
use noughts_host::Catalogue;

#[derive(clap::Args)]
#[command(hide = true)]
pub struct Args {}

pub fn run(_: Args, _: &Catalogue) -> Result<ExitCode> {
    Err(Error::bad_input("`replay` is not built yet"))
}
