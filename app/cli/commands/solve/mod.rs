mod answer;
mod proof;

use std::path::{Path, PathBuf};

use answer::Answer;
use indicatif::{HumanBytes, HumanCount};
use noughts::Engine;
use noughts_core::{Error, Result, Variant};
use noughts_formats::move_list::split_before_score;
use noughts_host::{read_text, read_text_from};
use noughts_lab::analysis::Lengths;
use noughts_platform::thread::cores;
use noughts_sdk::{Analysis, Options, Position, Search, Strategy, Thinker};
use noughts_solver::Solver;
use proof::ProofFile;

use crate::flags::{PositionArgs, bytes, seconds, threads};
use crate::output;
use crate::search::{SOLVER, Stopwatch, thinker};

/// A quicker answer needs no progress line.
const QUIET_SECONDS: f64 = 0.25;

/// Who wins with perfect play
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  noughts solve 3x3 --all --exact\n  noughts solve 4x4 --set size=6x5 --set line=4\n  noughts solve connect4 --moves \"4 4 4\" --time 10 --json\n  noughts solve qubic --proof qubic.proof.gz"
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

    /// Write a proof of the value, for `noughts verify`; gzipped if the name ends in .gz
    #[arg(long, value_name = "FILE", conflicts_with = "positions")]
    proof: Option<PathBuf>,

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

pub fn run(args: Args, engine: &Engine) -> Result<()> {
    let (variant, start, _) = args.position.load(engine.catalogue())?;
    let file =
        args.proof.as_ref().map(|path| ProofFile::new(path, &variant, &start)).transpose()?;
    let values = match file {
        Some(_) => Values::BuiltIn(Box::new(Solver::new(&variant.game)?)),
        None => {
            Values::Plugin(thinker(engine.catalogue(), SOLVER, &variant.game, &Options::default())?)
        }
    };
    let mut solver = Solvers {
        values,
        lengths: args.exact.then(|| Solver::new(&variant.game)).transpose()?,
        file,
    };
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

enum Values {
    Plugin(Thinker),
    /// With `--proof`, since `analyse/1` has no proofs.
    BuiltIn(Box<Solver>),
}

struct Solvers {
    values: Values,
    /// Only with `--exact`. `analyse/1` has no lengths, so it is always the built-in one.
    lengths: Option<Solver>,
    file: Option<ProofFile>,
}

fn solve(
    solver: &mut Solvers,
    variant: &Variant,
    position: &Position,
    args: &Args,
    label: &str,
) -> Result<Answer> {
    let (Solvers { values, lengths, file }, line) = (solver, output::progress_line("Solving"));
    let file = file.as_ref();
    let stopwatch = Stopwatch::start(args.time.unwrap_or(f64::INFINITY), |nodes, seconds| {
        // The progress line is hidden unless standard error is a terminal.
        if seconds > QUIET_SECONDS && !line.is_hidden() {
            let (nodes, rate) = (HumanCount(nodes), HumanCount((nodes as f64 / seconds) as u64));
            let more = match file.map_or(0, ProofFile::size) {
                0 => format!("{rate} a second"),
                size => format!("{} of the proof written", HumanBytes(size)),
            };
            line.set_message(format!("{label}{nodes} nodes in {seconds:.1} s, {more}"));
        }
    });
    // A proof's writer remembers positions too.
    let for_proof = if file.is_some() { args.memory / 4 } else { 0 };
    let memory = args.memory - for_proof;
    let search = Search {
        seed: args.seed,
        nodes: args.nodes,
        threads: args.threads.unwrap_or_else(|| if args.nodes.is_some() { 1 } else { cores() }),
        memory: if args.exact { memory / 2 } else { memory },
        supervisor: &stopwatch,
    };
    let mut answer = match position.turn() {
        None => Answer::of_finished(position, args.all, args.exact)?,
        Some(_) => {
            let asked = if args.all { position.moves()? } else { Vec::new() };
            let mut analysis = match values {
                Values::BuiltIn(solver) => {
                    solver.analyse(&mut position.clone(), &asked, &search)?
                }
                Values::Plugin(plugin) => {
                    plugin.analyse(position, &asked, &search)?.ok_or_else(|| {
                        Error::bad_input(format!(
                            "the plugin `{SOLVER}` does not offer `analyse/1`"
                        ))
                    })?
                }
            };
            let lengths = lengths.as_mut().map(|solver| {
                let search = Search { memory, ..search };
                Lengths::of(solver, &mut position.clone(), &mut analysis, &search, &|| {
                    stopwatch.next_search()
                })
            });
            answer_from(analysis, lengths.transpose()?, variant, position, args.all)?
        }
    };
    if let (Values::BuiltIn(prover), Some(file)) = (values, file) {
        let spent = stopwatch.next_search();
        let nodes = search.nodes.map(|nodes| nodes.saturating_sub(spent));
        let search = Search { nodes, memory: for_proof, ..search };
        let written =
            answer.verdict.proof.map(|value| file.write(prover, position, value, &search));
        let is_written = written.transpose()? == Some(true);
        answer.proof = Some(is_written.then(|| (file.path.display().to_string(), file.size())));
    }
    if !answer.over {
        (answer.nodes, answer.seconds) = stopwatch.reading();
    }
    Ok(answer)
}

fn answer_from(
    analysis: Analysis,
    lengths: Option<Lengths>,
    variant: &Variant,
    position: &Position,
    all: bool,
) -> Result<Answer> {
    let legal = position.moves()?;
    let name = |mv| match legal.contains(&mv) {
        true => Ok(variant.notation.move_name(position, mv)?),
        false => Err(Error::bot(format!("the plugin `{SOLVER}` gave an illegal move"))),
    };
    let judged = legal.iter().zip(analysis.moves).map(|(&mv, verdict)| Ok((name(mv)?, verdict)));
    let best = analysis.position.mv.map(name).transpose()?;
    let moves = all.then(|| judged.collect::<Result<_>>()).transpose()?;
    Ok(Answer {
        seat: position.turn().unwrap_or(0),
        over: false,
        verdict: analysis.position,
        best,
        moves,
        lengths,
        proof: None,
        nodes: 0,
        seconds: 0.0,
    })
}
