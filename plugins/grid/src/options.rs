//! The options, and the checks that they make a playable game.

use noughts_sdk::{
    Fault, Kind, MAX_CELLS, MAX_SEATS, Manifest, OptionSpec, Positional, Result, Setup, Shape,
    Value,
};

use crate::geometry::Geometry;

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
}

pub(crate) fn read(setup: &Setup) -> Result<Geometry> {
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
    let geometry = Geometry::new(shape, rule, &setup.cells("blocked", &shape)?);
    check_playable(&geometry, setup.seats)?;
    Ok(geometry)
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
