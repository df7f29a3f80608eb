mod answer;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use answer::{Answer, finished};
use indicatif::{HumanCount, ProgressBar, ProgressStyle};
use noughts::Engine;
use noughts_core::{Error, Result, Variant};
use noughts_host::{Limits, Timer, read_text, read_text_from};
use noughts_platform::thread::cores;
use noughts_sdk::{Options, Position, Report, Search, Supervisor, Thinker};

use crate::SOLVER;
use crate::flags::{GameFlags, MovesFlag, seconds};
use crate::output;

const MIN_MEMORY: u64 = 1 << 20;
/// A quicker answer needs no progress line.
const QUIET_FOR: Duration = Duration::from_millis(250);

/// Who wins with perfect play
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  noughts solve 3x3 --all\n  noughts solve 4x4 --set size=6x5 --set line=4\n  noughts solve connect4 --moves \"4 4 4\" --time 10 --json"
)]
pub struct Args {
    /// A name from `noughts list`, or a TOML file
    variant: String,

    #[command(flatten)]
    game: GameFlags,

    #[command(flatten)]
    moves: MovesFlag,

    /// Give the value of every move too
    #[arg(long)]
    all: bool,

    /// Read a list of moves from each line, and print JSON for each; `-` is standard input
    #[arg(long, value_name = "FILE")]
    positions: Option<PathBuf>,

    /// The time for one position [default: no limit]
    #[arg(long, value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true)]
    time: Option<f64>,

    /// The nodes for one position [default: no limit]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,

    /// Threads for the search [default: every core, or 1 with --nodes]
    #[arg(long, value_name = "N", value_parser = clap::builder::RangedU64ValueParser::<usize>::new().range(1..=Limits::MAX_THREADS as u64))]
    threads: Option<usize>,

    /// The most memory for the search, such as 256M or 4G; a bare number is in MiB
    #[arg(long, value_name = "SIZE", value_parser = bytes, default_value = "1G")]
    memory: usize,

    /// Fix the randomness of estimates
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,

    /// Print JSON
    #[arg(long)]
    json: bool,
}

fn bytes(text: &str) -> Result<usize> {
    let text = text.trim().to_lowercase();
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let unit = match unit {
        "" | "m" | "mb" | "mib" => Some(f64::from(1 << 20)),
        "g" | "gb" | "gib" => Some(f64::from(1 << 30)),
        _ => None,
    };
    let bytes = number.trim().parse::<f64>().ok().zip(unit).map(|(number, unit)| number * unit);
    let bytes = bytes.filter(|&bytes| bytes >= MIN_MEMORY as f64).map(|bytes| bytes as usize);
    bytes.ok_or_else(|| Error::bad_input("give a size of at least 1M, such as 256M or 4G"))
}

pub fn run(args: Args, engine: &Engine) -> Result<ExitCode> {
    let catalogue = engine.catalogue();
    let variant = args.game.variant(catalogue, &args.variant)?;
    let (start, _) = args.moves.play(&variant)?;
    let missing = || Error::bad_input(format!("the plugin `{SOLVER}` is not installed"));
    let (plugin, _) = catalogue.plugin(SOLVER).ok_or_else(missing)?;
    let mut solver = plugin.create_thinker(&variant.game, &Options::default())?;
    let Some(path) = &args.positions else {
        let answer = solve(&mut solver, &variant, &start, &args, "")?;
        match args.json {
            true => output::print_json(&answer.json())?,
            false => output::print(&answer.text(&variant))?,
        }
        return Ok(ExitCode::SUCCESS);
    };

    let name = if path == Path::new("-") { Path::new("standard input") } else { path };
    let lists = read_lists(path, name)?;
    let position = |index: usize| -> Result<Position> {
        let opening = args.moves.moves.as_deref().unwrap_or_default();
        let played =
            variant.after(opening.split_whitespace().chain(lists[index].split_whitespace()));
        Ok(played.map_err(|error| error.at(format!("{}:{}", name.display(), index + 1)))?.0)
    };
    // A slip in the last line should not come to light after hours of work on the others.
    (0..lists.len()).try_for_each(|index| position(index).map(drop))?;
    for index in 0..lists.len() {
        let label = format!("position {} of {}: ", index + 1, lists.len());
        output::print_json(
            &solve(&mut solver, &variant, &position(index)?, &args, &label)?.json(),
        )?;
    }
    Ok(ExitCode::SUCCESS)
}

/// A blank line is the first position, so that answers and lines match, except at the end of a list.
fn read_lists(path: &Path, name: &Path) -> Result<Vec<String>> {
    let text = if path == Path::new("-") {
        read_text_from(std::io::stdin(), name)?
    } else {
        read_text(path)?
    };
    let mut lists: Vec<_> = text.lines().map(|line| line.trim().to_owned()).collect();
    while lists.len() > 1 && lists.last().is_some_and(String::is_empty) {
        lists.pop();
    }
    Ok(lists)
}

/// Keeps the time, and draws the progress line if standard error is a terminal.
struct Watch<'a> {
    timer: Timer,
    line: ProgressBar,
    label: &'a str,
    nodes: AtomicU64,
}

impl Supervisor for Watch<'_> {
    fn time_left(&self) -> f64 {
        self.timer.left()
    }

    fn report(&self, report: Report) {
        self.nodes.store(report.nodes, Relaxed);
        let used = self.timer.used();
        if used > QUIET_FOR && !self.line.is_hidden() {
            let (nodes, seconds) = (report.nodes, used.as_secs_f64());
            let rate = HumanCount((nodes as f64 / seconds) as u64);
            let (label, nodes) = (self.label, HumanCount(nodes));
            self.line
                .set_message(format!("{label}{nodes} nodes in {seconds:.1} s, {rate} a second"));
        }
    }
}

fn solve(
    solver: &mut Thinker,
    variant: &Variant,
    position: &Position,
    args: &Args,
    label: &str,
) -> Result<Answer> {
    let Some(seat) = position.turn() else { return finished(position, args.all) };
    let legal = position.moves()?;
    let line = ProgressBar::no_length();
    let style = ProgressStyle::with_template("Solving: {wide_msg}");
    line.set_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()));
    let timer = Timer::wall(args.time.unwrap_or(f64::INFINITY));
    let watch = Watch { timer, line, label, nodes: AtomicU64::new(0) };
    let search = Search {
        seed: args.seed,
        nodes: args.nodes,
        threads: args.threads.unwrap_or_else(|| if args.nodes.is_some() { 1 } else { cores() }),
        memory: args.memory,
        supervisor: &watch,
    };
    let analysis = solver.analyse(position, if args.all { &legal } else { &[] }, &search);
    let seconds = watch.timer.used().as_secs_f64();
    watch.line.finish_and_clear();
    let analysis = analysis?.ok_or_else(|| {
        Error::bad_input(format!("the plugin `{SOLVER}` does not offer `analyse/1`"))
    })?;

    let name = |mv| match legal.contains(&mv) {
        true => Ok(variant.notation.move_name(position, mv)?),
        false => Err(Error::bot(format!("the plugin `{SOLVER}` gave an illegal move"))),
    };
    let judged = legal.iter().zip(analysis.moves).map(|(&mv, verdict)| Ok((name(mv)?, verdict)));
    Ok(Answer {
        seat,
        over: false,
        verdict: analysis.position,
        best: analysis.position.mv.map(name).transpose()?,
        moves: args.all.then(|| judged.collect::<Result<_>>()).transpose()?,
        nodes: watch.nodes.load(Relaxed),
        seconds,
    })
}
