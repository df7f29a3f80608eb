//! What the plugin boundary costs: the same rules called directly through the Rust trait, and
//! through the C ABI of their loaded shared library.
//!
//!     cargo bench --bench boundary

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::hint::black_box;
use std::time::Instant;

use noughts_sdk::{
    Context, Move, MoveSink, Options, Plugin, Result, Rng, Rules, Seats, Standing, State, abi,
};
use noughts_ultimate::Ultimate;

const ROUNDS: usize = 15;
const PLAYOUTS: usize = 100_000;
const DEPTH: usize = 7;
const CELLS: usize = 81;

/// The calls that are measured, so that one loop can drive both sides.
trait Side {
    fn moves(&mut self, state: &State, list: &mut Vec<Move>) -> Result<()>;
    fn play(&mut self, state: &mut State, mv: Move) -> Result<Standing>;
    fn playout(&mut self, state: &State, rng: &mut Rng, winners: &mut [Seats]) -> Result<()>;
}

impl Side for Ultimate {
    fn moves(&mut self, state: &State, list: &mut Vec<Move>) -> Result<()> {
        MoveSink::append(list, CELLS, |sink| Rules::moves(self, state, sink))
    }

    fn play(&mut self, state: &mut State, mv: Move) -> Result<Standing> {
        Rules::play(self, state, mv).and_then(|()| self.standing(state))
    }

    fn playout(&mut self, state: &State, rng: &mut Rng, winners: &mut [Seats]) -> Result<()> {
        self.playouts(state, CELLS, rng, winners)
    }
}

impl Side for Context {
    fn moves(&mut self, state: &State, list: &mut Vec<Move>) -> Result<()> {
        self.append_moves(state, list)
    }

    fn play(&mut self, state: &mut State, mv: Move) -> Result<Standing> {
        Context::play(self, state, mv).and_then(|()| self.standing(state))
    }

    fn playout(&mut self, state: &State, rng: &mut Rng, winners: &mut [Seats]) -> Result<()> {
        self.playouts(state, CELLS, rng, winners).map(|offered| assert!(offered))
    }
}

type Words = [u64; 6];

/// Counts the sequences of `depth` moves. The last move of each is listed and not played.
fn perft(side: &mut impl Side, state: &Words, depth: usize, list: &mut Vec<Move>) -> Result<usize> {
    let first = list.len();
    side.moves(State::from_words(state), list)?;
    let mut sequences = 0;
    if depth == 1 {
        sequences = list.len() - first;
    } else {
        for index in first..list.len() {
            let mut next = *state;
            if let Standing::Turn(_) = side.play(State::from_words_mut(&mut next), list[index])? {
                sequences += perft(side, &next, depth - 1, list)?;
            }
        }
    }
    list.truncate(first);
    Ok(sequences)
}

/// One to a call, as a tree search asks for them. It counts the first seat's wins.
fn playouts(side: &mut impl Side, state: &Words) -> Result<usize> {
    let (mut rng, mut winners, mut wins) = (Rng(1), [Seats::NOBODY], 0);
    for _ in 0..PLAYOUTS {
        side.playout(State::from_words(black_box(state)), &mut rng, &mut winners)?;
        wins += usize::from(winners[0].contains(0));
    }
    Ok(wins)
}

/// The sides take turns, and each is judged by its best round, which other work disturbed least.
fn compare(
    what: &str,
    target: &str,
    units: impl Fn(usize) -> usize,
    mut sides: [&mut dyn FnMut() -> Result<usize>; 2],
) -> Result<()> {
    let (mut best, mut answers) = ([f64::INFINITY; 2], [0; 2]);
    for _ in 0..ROUNDS {
        for (index, side) in sides.iter_mut().enumerate() {
            let started = Instant::now();
            answers[index] = side()?;
            best[index] = best[index].min(started.elapsed().as_secs_f64());
        }
    }
    assert_eq!(answers[0], answers[1], "the two sides did different work");
    let [direct, loaded] = best.map(|seconds| units(answers[0]) as f64 / seconds / 1e6);
    let cost = 100.0 * (best[1] / best[0] - 1.0);
    println!(
        "{what:<18} direct {direct:>7.2} M/s   library {loaded:>7.2} M/s   time {cost:+.1}%{target}"
    );
    Ok(())
}

#[allow(unsafe_code)]
fn load() -> std::result::Result<Plugin, Box<dyn std::error::Error>> {
    let name = format!("{DLL_PREFIX}noughts_ultimate{DLL_SUFFIX}");
    let path = std::env::current_exe()?.with_file_name(name);
    // SAFETY: cargo built this library from the package's own source, and it is never unloaded.
    unsafe {
        let library = Box::leak(Box::new(libloading::Library::new(path)?));
        Ok(Plugin::from_raw(library.get::<abi::Entry>("noughts_plugin_ultimate")?())?)
    }
}

fn main() -> std::result::Result<(), Box<dyn std::error::Error>> {
    let game = load()?.create_game(2, &Options::default(), None, &|_, _| Err(String::new()))?;
    let (mut loaded, start) = (game.open()?, Words::default());
    compare(
        "playouts",
        " (target: at most +10%)",
        |_| PLAYOUTS,
        [&mut || playouts(&mut Ultimate::default(), &start), &mut || playouts(&mut loaded, &start)],
    )?;
    Ok(compare(
        &format!("perft {DEPTH} sequences"),
        "",
        |sequences| sequences,
        [
            &mut || perft(&mut Ultimate::default(), black_box(&start), DEPTH, &mut Vec::new()),
            &mut || perft(&mut loaded, black_box(&start), DEPTH, &mut Vec::new()),
        ],
    )?)
}
