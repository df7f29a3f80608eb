//! The speed of `perft`, and its allocations, which must not grow with the number of moves.

use std::time::Instant;

use noughts_sdk::{Options, Position, Value};

fn main() -> noughts_sdk::Result<()> {
    for (name, size, line, gravity, depth) in [
        ("3x3", vec![3, 3], 3, false, 9),
        ("connect4", vec![7, 6], 4, true, 9),
        ("4d", vec![4; 4], 4, false, 3),
    ] {
        let options = Options::default()
            .with("size", Value::Integers(size))
            .with("line", Value::Integer(line))
            .with("gravity", Value::Bool(gravity));
        let mut position =
            Position::start(
                &noughts_grid::plugin().create_game(2, &options, None, &|_, _| Ok(0))?,
            )?;
        let (started, mut counts) = (Instant::now(), Ok(Vec::new()));
        let count = || counts = noughts_lab::perft(&mut position, depth);
        let allocations = allocation_counter::measure(count).count_total;
        let (time, sequences) = (started.elapsed(), counts?.iter().sum::<u64>());
        println!(
            "{name:8} depth {depth}: {sequences} sequences in {time:.1?}, {allocations} allocations"
        );
    }
    Ok(())
}
