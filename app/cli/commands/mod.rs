//! A file for each command, with its `Args` and its `run`.

mod arena;
mod audit;
mod bench;
mod brain;
mod check;
mod completions;
mod list;
mod manual;
mod new;
mod perft;
pub mod play;
mod profiles;
mod repl;
mod replay;
mod report;
mod show;
mod solve;
mod think;

use std::process::ExitCode;
use std::sync::Arc;

use noughts_core::Result;
use noughts_host::Catalogue;

#[derive(clap::Subcommand)]
pub enum Command {
    Play(play::Args),
    List(list::Args),
    Show(show::Args),
    Think(think::Args),
    Perft(perft::Args),
    Solve(solve::Args),
    Audit(audit::Args),
    Arena(arena::Args),
    Report(report::Args),
    Replay(replay::Args),
    Profiles(profiles::Args),
    New(new::Args),
    Check(check::Args),
    Repl(repl::Args),
    Brain(brain::Args),
    Bench(bench::Args),
    Completions(completions::Args),
    Manual(manual::Args),
}

pub fn run(command: Option<Command>, catalogue: &Arc<Catalogue>) -> Result<ExitCode> {
    match command {
        None => play::from_menu(catalogue),
        Some(Command::Play(args)) => play::run(args, catalogue),
        Some(Command::List(args)) => list::run(args, catalogue),
        Some(Command::Show(args)) => show::run(args, catalogue),
        Some(Command::Think(args)) => think::run(args, catalogue),
        Some(Command::Perft(args)) => perft::run(args, catalogue),
        Some(Command::Solve(args)) => solve::run(args, catalogue),
        Some(Command::Audit(args)) => audit::run(args, catalogue),
        Some(Command::Arena(args)) => arena::run(args, catalogue),
        Some(Command::Report(args)) => report::run(args, catalogue),
        Some(Command::Replay(args)) => replay::run(args, catalogue),
        Some(Command::Profiles(args)) => profiles::run(args, catalogue),
        Some(Command::New(args)) => new::run(args, catalogue),
        Some(Command::Check(args)) => check::run(args, catalogue),
        Some(Command::Repl(args)) => repl::run(args, catalogue),
        Some(Command::Brain(args)) => brain::run(args, catalogue),
        Some(Command::Bench(args)) => bench::run(args, catalogue),
        Some(Command::Completions(args)) => completions::run(args),
        Some(Command::Manual(args)) => manual::run(args),
    }
}
