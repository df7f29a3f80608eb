mod answer;

use std::path::{Path, PathBuf};

use answer::Answer;
use indicatif::{HumanCount, ProgressBar, ProgressStyle};
use noughts::Engine;
use noughts_core::{Error, Result, Variant};
use noughts_formats::move_list::split_before_score;
use noughts_host::{read_text, read_text_from};
use noughts_lab::analysis::Lengths;
use noughts_platform::thread::cores;
use noughts_sdk::{Options, Position, Search, Thinker};
use noughts_solver::Solver;

use crate::flags::{PositionArgs, seconds, threads};
use crate::output;
use crate::search::{SOLVER, Stopwatch, thinker};

const MIN_MEMORY: u64 = 1 << 20;
/// A quicker answer needs no progress line.
const QUIET_SECONDS: f64 = 0.25;

/// Who wins with perfect play
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  noughts solve 3x3 --all --exact\n  noughts solve 4x4 --set size=6x5 --set line=4\n  noughts solve connect4 --moves \"4 4 4\" --time 10 --json"
)]
pub struct Args {
    #[command(flatten)]
    position: PositionArgs,

    /// Give the value of every move too
    #[arg(long)]
    all: bool,

    /// Also find how long the game lasts when the winner hurries and the loser delays
    #[arg(long)]
    exact: bool,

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
    #[arg(long, value_name = "N", value_parser = threads())]
    threads: Option<usize>,

    /// The most memory for the search, such as 256M or 4G; a bare number is in MiB
    #[arg(long, value_name = "SIZE", value_parser = bytes, default_value = "1G")]
    memory: usize,

    /// The seed for the random games behind estimates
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

pub fn run(args: Args, engine: &Engine) -> Result<()> {
    let (variant, start, _) = args.position.load(engine.catalogue())?;
    let values = thinker(engine.catalogue(), SOLVER, &variant.game, &Options::default())?;
    let mut solver =
        Solvers { values, lengths: args.exact.then(|| Solver::new(&variant.game)).transpose()? };
    let Some(path) = &args.positions else {
        let answer = solve(&mut solver, &variant, &start, &args, "")?;
        return if args.json {
            output::print_json(&answer.json())
        } else {
            output::print(&answer.text(&variant))
        };
    };

    let is_stdin = path == Path::new("-");
    let name = if is_stdin { Path::new("standard input") } else { path };
    let text = if is_stdin { read_text_from(std::io::stdin(), name)? } else { read_text(path)? };
    // A blank line is the first position, so that answers and lines match, except at the end of a list.
    let lists: Vec<_> = text.lines().take(text.trim_end().lines().count().max(1)).collect();
    let position = |index: usize| -> Result<Position> {
        let (mut position, moves) = (start.clone(), split_before_score(&variant, lists[index]));
        let played = variant.play_on(&mut position, moves);
        played
            .map(|_| position)
            .map_err(|error| error.at(format!("{}:{}", name.display(), index + 1)))
    };
    // An error in the last line should not appear only after hours of work on the others.
    (0..lists.len()).try_for_each(|index| position(index).map(drop))?;
    (0..lists.len()).try_for_each(|index| {
        let label = format!("position {} of {}: ", index + 1, lists.len());
        output::print_json(&solve(&mut solver, &variant, &position(index)?, &args, &label)?.json())
    })
}

struct Solvers {
    values: Thinker,
    /// Only with `--exact`. `analyse/1` has no lengths, so it is always the built-in one.
    lengths: Option<Solver>,
}

fn solve(
    solver: &mut Solvers,
    variant: &Variant,
    position: &Position,
    args: &Args,
    label: &str,
) -> Result<Answer> {
    let Some(seat) = position.turn() else {
        return Answer::of_finished(position, args.all, args.exact);
    };
    let legal = position.moves()?;
    let line = ProgressBar::no_length();
    let style = ProgressStyle::with_template("Solving: {wide_msg}");
    line.set_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()));
    let stopwatch = Stopwatch::start(args.time.unwrap_or(f64::INFINITY), |nodes, seconds| {
        // The progress line is hidden unless standard error is a terminal.
        if seconds > QUIET_SECONDS && !line.is_hidden() {
            let (nodes, rate) = (HumanCount(nodes), HumanCount((nodes as f64 / seconds) as u64));
            line.set_message(format!("{label}{nodes} nodes in {seconds:.1} s, {rate} a second"));
        }
    });
    let search = Search {
        seed: args.seed,
        nodes: args.nodes,
        threads: args.threads.unwrap_or_else(|| if args.nodes.is_some() { 1 } else { cores() }),
        memory: if args.exact { args.memory / 2 } else { args.memory },
        supervisor: &stopwatch,
    };
    let analysis = solver.values.analyse(position, if args.all { &legal } else { &[] }, &search);
    let mut analysis = analysis.inspect_err(|_| line.finish_and_clear())?.ok_or_else(|| {
        Error::bad_input(format!("the plugin `{SOLVER}` does not offer `analyse/1`"))
    })?;
    let lengths = solver.lengths.as_mut().map(|solver| {
        let search = Search { memory: args.memory, ..search };
        Lengths::of(solver, &mut position.clone(), &mut analysis, &search, &|| {
            stopwatch.next_search()
        })
    });
    let (nodes, seconds) = stopwatch.reading();
    line.finish_and_clear();

    let name = |mv| match legal.contains(&mv) {
        true => Ok(variant.notation.move_name(position, mv)?),
        false => Err(Error::bot(format!("the plugin `{SOLVER}` gave an illegal move"))),
    };
    let judged = legal.iter().zip(analysis.moves).map(|(&mv, verdict)| Ok((name(mv)?, verdict)));
    let best = analysis.position.mv.map(name).transpose()?;
    let moves = args.all.then(|| judged.collect::<Result<_>>()).transpose()?;
    Ok(Answer {
        seat,
        over: false,
        verdict: analysis.position,
        best,
        moves,
        lengths: lengths.transpose()?,
        nodes,
        seconds,
    })
}
