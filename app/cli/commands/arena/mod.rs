mod entrants;
mod resume;

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::Ordering;
use std::time::SystemTime;

use indicatif::ProgressBar;
use noughts::Engine;
use noughts_core::record::{Competitor, GameRecord, Settings, Shard, Tournament};
use noughts_core::text::counted;
use noughts_core::{Error, ErrorKind, Result, Variant};
use noughts_formats::book;
use noughts_host::record::fingerprint;
use noughts_host::{Catalogue, read_text};
use noughts_lab::arena::{Arena, Callbacks, Roster, Schedule, Standings, Tally};
use noughts_lab::stats::Sprt;
use noughts_platform::signals::watch_for_interrupt;
use noughts_sdk::Move;

use self::resume::Earlier;
use super::report::{OutputFlags, Summary};
use crate::flags::{BotFlags, ClockFlag, GameFlags};
use crate::output;

const EXAMPLES: &str = "\
Examples:
  noughts arena connect4 easy medium hard --nodes 2000 --openings 2
  noughts arena 3x3 class/*.lua --against random --against best --no-helpers --csv grades.csv
  noughts arena connect4 new.lua old.lua --openings 4 --sprt 0,20 --games 5000
  noughts arena mygame.toml mcts:nodes=1000 --games 1000      how fair is this game?";

/// As shells report a program that Ctrl-C ended.
const INTERRUPTED: u8 = 130;
const USUAL_GAMES: u64 = 100;
const MAX_ELO: f64 = 1000.0;

/// A tournament between bots
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A name from `noughts list`, or a TOML file
    variant: String,

    /// The bots. Every two make a pairing, and one alone plays itself
    #[arg(required = true, value_name = "BOT")]
    entrants: Vec<String>,

    /// A fixed opponent; repeat it for more. Each bot then meets only these
    #[arg(long, value_name = "BOT")]
    against: Vec<String>,

    /// Games for each pairing, rounded up to whole rounds, in which each bot has every seat
    /// [default: 100, or a round for each opening of --book]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=Tournament::MAX_GAMES))]
    games: Option<u64>,

    /// Start from N random moves, each opening played from every seat
    #[arg(long, value_name = "N", default_value_t = 0)]
    openings: usize,

    /// Start from these openings, one a line, each played from every seat
    #[arg(long, value_name = "FILE", conflicts_with = "openings")]
    book: Option<PathBuf>,

    /// Games at once [default: the number of cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,

    /// The record file. Run the same command again to resume
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,

    /// Play only share I of N, counted from 1. `noughts report` merges the shares' files
    #[arg(long, value_name = "I/N", requires = "seed", value_parser = shard)]
    shard: Option<Shard>,

    /// For two bots: stop once it is known whether the first is ELO0 or ELO1 above the second
    #[arg(long, value_name = "ELO0,ELO1", conflicts_with = "shard", allow_hyphen_values = true, value_parser = hypotheses)]
    sprt: Option<(f64, f64)>,

    #[command(flatten)]
    game: GameFlags,

    #[command(flatten)]
    bots: BotFlags,

    #[command(flatten)]
    clock: ClockFlag,

    #[command(flatten)]
    output: OutputFlags,
}

pub fn run(args: Args, engine: &Engine) -> Result<ExitCode> {
    let catalogue = engine.catalogue();
    let variant = args.game.variant(catalogue, &args.variant)?;
    let earlier = Earlier::read(args.out.as_deref())?;
    let (bots, entrants) = entrants::load(&args, catalogue, &variant, &Roster::of(&earlier.runs))?;
    let read_book =
        |path: &PathBuf| book::read(&variant, &read_text(path)?, &path.to_string_lossy());
    let book = args.book.as_ref().map(read_book).transpose()?.unwrap_or_default();
    let tournament = args.tournament(catalogue, &variant, &bots, &book, earlier.runs.last())?;
    let schedule = Schedule::new(&tournament);
    let arena = Arena { variant: &variant, schedule: &schedule, entrants: &entrants, book: &book };
    arena.check_openings()?;
    args.output.check(args.out.as_slice())?;
    let mut tally = Tally::default();
    let mut file = earlier.resume(&variant.recipe, &tournament, &schedule, &mut tally)?;

    let jobs = args.jobs.map_or_else(noughts_platform::thread::cores, usize::from);
    let interrupted = watch_for_interrupt();
    let bar = output::progress_bar(tournament.seed, schedule.missing(&tally));
    let progress = bar.as_ref().map(|bar| {
        |tally: &Tally| {
            bar.inc(1);
            if let Some(state) = tally.sprt(&tournament) {
                bar.set_message(format!("LLR {:+.2} of ±{:.2}", state.llr, Sprt::bound()));
            }
        }
    });
    let mut record =
        file.as_mut().map(|file| |game: &mut GameRecord| file.append(&variant.recipe, game));
    let callbacks = Callbacks {
        record: record.as_mut().map(|it| it as _),
        progress: progress.as_ref().map(|it| it as _),
    };
    let faults = arena.play(&mut tally, jobs, &interrupted, callbacks);
    bar.iter().for_each(ProgressBar::finish_and_clear);
    let faults = faults.map_err(|error| match (&args.out, error.kind) {
        (Some(out), ErrorKind::System) if !error.message.contains("deleted or replaced") => error.and(format_args!(
            "That game has no result. {} has the finished ones, and the same command goes on from there.", out.display()
        )),
        _ => error,
    })?;

    let summary = Summary {
        variant: Some(&variant.recipe.name),
        runs: vec![&tournament],
        standings: Standings::new(&tally, &Roster::of([&tournament]), variant.game.seats()),
        sprt: tally.sprt(&tournament),
        shard: tournament.shard,
        missing_games: schedule.missing(&tally),
        missing_shards: Vec::new(),
    };
    if interrupted.load(Ordering::Relaxed) {
        args.output.print(&summary)?;
        output::note(match args.out {
            Some(_) => "Stopped. Run the same command again to resume.",
            None => "Stopped. With `--out FILE`, a tournament can be resumed.",
        });
        args.output.csv.inspect(|csv| output::note(&format!("{} was not written.", csv.display())));
        return Ok(INTERRUPTED.into());
    }
    args.output.write_and_print(&summary)?;
    faults.map_or(Ok(ExitCode::SUCCESS), |faults| {
        Err(faults.first.at(format!(
            "the rules failed, which leaves {} with no result",
            counted(faults.count, "game")
        )))
    })
}

impl Args {
    fn tournament(
        &self,
        catalogue: &Catalogue,
        variant: &Variant,
        bots: &[Competitor],
        book: &[Vec<Move>],
        last_run: Option<&Tournament>,
    ) -> Result<Tournament> {
        if self.sprt.is_some() && bots.len() != 2 {
            let count = bots.len();
            return Err(Error::bad_input(format!(
                "`--sprt` tests one bot against another; give two bots, not {count}"
            )));
        }
        let settings = Settings {
            rules: catalogue.rules_fingerprint(&variant.recipe)?,
            seats: variant.game.seats(),
            openings: self.openings,
            book: self.book.as_ref().map(|_| fingerprint(&book)),
            clock: self.clock.clock,
            time: self.bots.time,
            nodes: self.bots.nodes,
            threads: self.bots.threads,
            helpers: !self.bots.no_helpers,
        };
        let seed = self
            .bots
            .seed
            .or(last_run.map(|run| run.seed))
            .unwrap_or_else(|| self.bots.seed_or_random());
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64;
        let (entrants, against) = bots.split_at(self.entrants.len());
        let whole_book = book.len() as u64 * Schedule::round_size(settings.seats, bots.len());
        Ok(Tournament {
            id: fingerprint(&(&settings, seed)),
            started: now.max(last_run.map_or(0, |run| run.started.saturating_add(1))),
            seed,
            settings,
            games: self.games.unwrap_or(if book.is_empty() { USUAL_GAMES } else { whole_book }),
            entrants: entrants.to_vec(),
            against: against.to_vec(),
            shard: self.shard,
            sprt: self.sprt,
        })
    }
}

fn shard(text: &str) -> Result<Shard> {
    let read = |(index, count): (&str, &str)| {
        Some(Shard { index: index.trim().parse().ok()?, count: count.trim().parse().ok()? })
    };
    text.split_once('/').and_then(read).filter(|shard| shard.is_valid()).ok_or_else(|| {
        Error::bad_input(format!("give a share and the number of shares, as in 2/8; shares count from 1, and there may be {}", Shard::MAX_COUNT))
    })
}

fn hypotheses(text: &str) -> Result<(f64, f64)> {
    let elo = |text: &str| text.trim().parse().ok().filter(|elo: &f64| elo.abs() <= MAX_ELO);
    let both = text.split_once(',').and_then(|(low, high)| elo(low).zip(elo(high)));
    both.filter(|(low, high)| low < high).ok_or_else(|| {
        Error::bad_input(format!(
            "give two Elo differences within {MAX_ELO} of 0, the lower first, as in 0,10"
        ))
    })
}
