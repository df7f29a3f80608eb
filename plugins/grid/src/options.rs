//! The options, and the checks that they make a playable game.

use noughts_sdk::{
    Fault, Kind, MAX_CELLS, MAX_SEATS, Manifest, OptionSpec, Positional, Result, Setup, Shape,
    Value,
};

use crate::combinations;
use crate::counting::LineCounter;
use crate::definition::{Definition, Goal};
use crate::geometry::Geometry;
use crate::renju::Renju;
use crate::turns::{MAX_PER_TURN, Turns};

/// Every seat's marks in order must fit in a state.
const MAX_KEEP: u32 = 4096;

pub(crate) fn manifest() -> Manifest {
    let flag = |name, help| OptionSpec::with_default(name, Value::Bool(false), help);
    let longest = MAX_CELLS as u32;
    Manifest::new("grid", "N marks in a straight line, on a board of 1 to 6 axes.")
        .seats(2..=MAX_SEATS)
        .option(
            OptionSpec::new(
                "size",
                Kind::Integers,
                "The length of each axis; the last two are a board's columns and rows.",
            )
            .range(1, longest),
        )
        .option(
            OptionSpec::new(
                "line",
                Kind::Integer,
                "How many in a straight line win. Default: the shortest axis.",
            )
            .range(1, longest),
        )
        .option(flag("gravity", "A mark falls to the free cell nearest the bottom of its column."))
        .option(flag("wrap", "Lines run off one edge and on at the opposite one."))
        .option(flag("exact", "A run longer than `line` does not count."))
        .option(flag("misere", "Whoever completes a line loses, and everyone else wins."))
        .option(OptionSpec::new("blocked", Kind::Cells, "Cells that nobody may use."))
        .option(
            OptionSpec::with_default(
                "per_turn",
                Value::Integers(vec![1]),
                "How many marks each turn places, one a move. The last number repeats.",
            )
            .range(1, MAX_PER_TURN as u32),
        )
        .option(
            OptionSpec::new(
                "keep",
                Kind::Integer,
                "The most marks that a seat may have, at least `line`. One more removes its oldest.",
            )
            .range(1, MAX_KEEP),
        )
        .option(flag("swap", "As its first move, seat 2 may take over the marks on the board."))
        .option(flag("caro", "A run of `line` with others' marks at both ends does not count."))
        .option(flag("renju", "Seat 1 loses by six in a line, two fours or two open threes."))
        .option(flag("maker_breaker", "Seat 1 wins by a line, and seat 2 by preventing one."))
        .option(flag(
            "count_lines",
            "Play goes on until the board is full, and the most lines win.",
        ))
}

pub(crate) fn read(setup: &Setup) -> Result<Definition> {
    let options = &setup.options;
    let missing = || Fault::refused("`grid` needs a `size`; add `size = [3, 3]` under `[options]`");
    let sizes: Vec<_> =
        options.integers("size").ok_or_else(missing)?.iter().map(|&size| size as usize).collect();
    let shape = Shape::new(&sizes).map_err(|fault| fault.in_option("size"))?;
    let rule = Positional {
        length: options
            .integer("line")
            .map_or_else(|| sizes.into_iter().min().unwrap_or(1), |line| line as usize),
        gravity: options.flag("gravity"),
        misere: options.flag("misere"),
        exact: options.flag("exact"),
        wrap: options.flag("wrap"),
    };
    let turns = read_turns(setup)?;
    combinations::check(setup, &shape, rule.length, turns.places_one())?;
    let blocked = setup.cells("blocked", &shape)?;
    let geometry = Geometry::new(shape, rule, options.flag("caro"), &blocked);
    check_playable(&geometry, setup.seats)?;
    let keep = options.integer("keep").map(|keep| keep as usize);
    Ok(Definition {
        goal: read_goal(setup, &geometry)?,
        keep: keep.filter(|&keep| keep < turns.largest_share(geometry.open_cells)),
        renju: options.flag("renju").then(|| Renju::new(&geometry)),
        geometry,
        turns,
    })
}

fn read_turns(Setup { options, seats, .. }: &Setup) -> Result<Turns> {
    let sizes = options.integers("per_turn").unwrap_or_default();
    let per_turn: Vec<_> = sizes.iter().map_while(|&size| u8::try_from(size).ok()).collect();
    if per_turn.len() < sizes.len()
        || per_turn.contains(&0)
        || !(1..=MAX_PER_TURN).contains(&sizes.len())
    {
        let why = format!("`per_turn` needs 1 to {MAX_PER_TURN} numbers, such as [1, 2]");
        return Err(Fault::refused(why).in_option("per_turn"));
    }
    Ok(Turns::new(*seats, &per_turn, options.flag("swap")))
}

fn read_goal(Setup { options, seats, .. }: &Setup, geometry: &Geometry) -> Result<Goal> {
    if !options.flag("count_lines") {
        return Ok(if options.flag("maker_breaker") {
            Goal::MakerBreaker
        } else {
            Goal::FirstLine
        });
    }
    let why = match geometry.rule.length {
        1 => "a line of 1 has no ends for `exact` or `caro` to look at; make `line` longer",
        _ => "this board has too many lines to count; make `size` smaller",
    };
    let counter = LineCounter::new(geometry, *seats).map(Box::new);
    counter.map(Goal::MostLines).ok_or_else(|| Fault::refused(why).in_option("count_lines"))
}

fn check_playable(geometry: &Geometry, seats: usize) -> Result<()> {
    let Geometry { shape, rule, open_cells, .. } = *geometry;
    let refuse = |option, message| Err(Fault::refused(message).in_option(option));
    let length = rule.length;
    let longest = shape
        .directions()
        .into_iter()
        .map(|direction| shape.longest_run(direction, rule.wrap))
        .max()
        .unwrap_or(1);
    if length > longest {
        return refuse(
            "line",
            format!(
                "a line of {length} fits nowhere on this board; make `line` {longest} or less, or `size` larger"
            ),
        );
    }
    if !geometry.has_open_line() {
        return refuse(
            "blocked",
            format!(
                "no line of {length} fits between the blocked cells; block fewer, or make `line` shorter"
            ),
        );
    }
    if seats > open_cells {
        let option = if open_cells < shape.cells() { "blocked" } else { "size" };
        return refuse(
            option,
            format!(
                "{seats} seats are more than the board's {open_cells} free cells; seat fewer players, or make `size` larger"
            ),
        );
    }
    Ok(())
}
