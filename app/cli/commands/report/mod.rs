//! `noughts report`, and the tables that it shares with `noughts arena`.

mod charts;
mod json;
mod merge;
mod spreadsheet;
mod text;

use std::path::PathBuf;
use std::process::ExitCode;

pub(super) use merge::differences;
use noughts::Engine;
use noughts_core::Result;
use noughts_core::record::{Shard, Tournament};
use noughts_core::text::{counted, listed};
use noughts_lab::arena::{Schedule, Standings};
use noughts_lab::stats::SprtState;

use self::merge::Merged;
use crate::games::RulesFlag;
use crate::output;

const EXAMPLES: &str = "\
Examples:
  noughts report games.jsonl
  noughts report share-*.jsonl --csv grades.csv
  noughts report gomocup/ --rules renju";

const MAX_SHARDS_NAMED: usize = 50;

/// Standings from record files
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Files written by `arena --out` or `play --record`, .psq and SGF files, or folders of those two kinds
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,

    /// Count only the games of the variant with this name
    #[arg(long, value_name = "NAME")]
    variant: Option<String>,

    #[command(flatten)]
    rules: RulesFlag,

    #[command(flatten)]
    output: OutputFlags,
}

#[derive(clap::Args)]
pub(super) struct OutputFlags {
    /// Write a row for each bot, for a spreadsheet
    #[arg(long, value_name = "FILE")]
    pub csv: Option<PathBuf>,

    /// Start that file with a byte-order mark, which Excel needs for letters such as ë
    #[arg(long, requires = "csv")]
    bom: bool,

    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub(super) struct Summary<'a> {
    pub variant: Option<&'a str>,
    /// The latest run with each seed.
    pub runs: Vec<&'a Tournament>,
    pub standings: Standings<'a>,
    pub sprt: Option<SprtState>,
    /// The one share that these are the standings of.
    pub shard: Option<Shard>,
    pub missing_games: u64,
    pub missing_shards: Vec<Shard>,
}

pub fn run(args: Args, engine: &Engine) -> Result<ExitCode> {
    let catalogue = engine.catalogue();
    args.output.check(&args.files)?;
    let merged = Merged::read(&args.files, args.variant.as_deref(), &args.rules, catalogue)?;
    let (runs, tally) = (merged.latest_runs(), &merged.tally);
    let mut summary = Summary {
        variant: merged.variant(),
        standings: Standings::new(tally, &merged.roster, merged.seats()),
        sprt: runs.last().and_then(|run| tally.sprt(run)),
        shard: None,
        missing_games: 0,
        missing_shards: Vec::new(),
        runs: runs.clone(),
    };
    for run in runs.into_iter().filter(|run| !tally.is_decided(run)) {
        let missing = Schedule::new(run).missing_by_share(tally);
        summary.missing_games += missing.iter().sum::<u64>();
        let lacking = (1..).zip(missing).filter(|&(_, games)| games > 0);
        summary
            .missing_shards
            .extend(lacking.filter_map(|(index, _)| Some(Shard { index, ..run.shard? })));
    }
    args.output.write_and_print(&summary)?;
    summary.warn_of_gaps();
    Ok(ExitCode::SUCCESS)
}

impl Summary<'_> {
    fn warn_of_gaps(&self) {
        let mut shares: Vec<_> =
            self.missing_shards.iter().take(MAX_SHARDS_NAMED).map(Shard::to_string).collect();
        let unnamed = self.missing_shards.len() - shares.len();
        shares.extend((unnamed > 0).then(|| format!("{unnamed} more")));
        let advice = match shares.len() {
            0 => "the same `noughts arena` command plays them".to_owned(),
            1 => format!("share {} is missing or unfinished", shares[0]),
            _ => format!("shares {} are missing or unfinished", listed(shares, "and")),
        };
        if self.missing_games > 0 {
            output::note(&format!(
                "warning: the tournament lacks {}: {advice}",
                counted(self.missing_games, "game")
            ));
        }
    }
}

impl OutputFlags {
    /// Finds out before the work whether its results can be written.
    pub fn check(&self, records: &[PathBuf]) -> Result<()> {
        self.csv.as_deref().map_or(Ok(()), |path| spreadsheet::check(path, records))
    }

    pub fn print(&self, summary: &Summary) -> Result<()> {
        if self.json { json::print(summary) } else { output::print(&text::summary(summary)) }
    }

    /// The file comes first, since a closed output ends the program.
    pub fn write_and_print(&self, summary: &Summary) -> Result<()> {
        let written = self
            .csv
            .as_deref()
            .map_or(Ok(()), |path| spreadsheet::write(path, &summary.standings, self.bom));
        self.print(summary).and(written)
    }
}
