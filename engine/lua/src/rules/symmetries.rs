//! The symmetries that a script declares, for `symmetries/1`.

use std::collections::BTreeSet;

use mlua::{Lua, Table, Value};
use noughts_sdk::{Cell, Result, Shape, SymmetryGroup};

use super::host::{Call, RulesHost};
use super::spec::Spec;
use crate::vm::{Answer, Callback, Ordinal, Read, Vm};

/// A search gains little from more, and pays for each.
const MAX_MAPS: usize = 4096;

/// `T` is a map: first the script's function, and then the image of each cell.
#[derive(Clone)]
pub(super) enum Symmetries<T> {
    All,
    GeneratedBy(Vec<T>),
}

impl Symmetries<Callback> {
    pub fn read(lua: &Lua, value: &Value) -> Answer<Self> {
        if value.text().is_some_and(|text| text == "all") {
            return Ok(Self::All);
        }
        let rule = "`symmetries` is \"all\", or a list of functions such as `{ function(x, y) return y, x end }`";
        let is_list = |table: &Table| table.raw_len() == table.pairs::<Value, Value>().count();
        if !value.as_table().is_some_and(is_list) {
            return Err(value.wrong(rule));
        }
        let function = |item: Value| {
            Callback::new(lua, "symmetries", item.clone()).map_err(|_| item.wrong(rule))
        };
        value.list("", "", function).map(Self::GeneratedBy)
    }

    pub fn tabulate(&self, vm: &Vm<RulesHost>, shape: &Shape) -> Result<Symmetries<Vec<Cell>>> {
        let Self::GeneratedBy(functions) = self else { return Ok(Symmetries::All) };
        let maps = functions.iter().map(|function| tabulate(vm, function, shape));
        maps.collect::<Result<_>>().map(Symmetries::GeneratedBy)
    }
}

fn tabulate(vm: &Vm<RulesHost>, function: &Callback, shape: &Shape) -> Result<Vec<Cell>> {
    let (sizes, mut sources) = (shape.sizes(), vec![None; shape.cells()]);
    let name = |cell| {
        let coords = shape.coords(cell).map(|coord| (coord + 1).to_string());
        coords[..sizes.len()].join(",")
    };
    vm.host.running.set(function.name);
    let image = |cell| {
        let coords = shape.coords(cell).into_iter().take(sizes.len());
        let arguments = |call: &Call| coords.map(Ordinal).try_for_each(|coord| call.give(coord));
        vm.call(function, arguments, |results| {
            let mut image = 0;
            for (axis, (&size, stride)) in sizes.iter().zip(shape.strides()).enumerate() {
                let coord = results.arg(axis + 1).ordinal("it", size).map_err(|why| {
                    format!(
                        "a symmetry maps {} to no cell. On axis {}, {why}",
                        name(cell),
                        axis + 1
                    )
                });
                image += coord? * stride;
            }
            let Some(other) = sources[image].replace(cell) else { return Ok(image) };
            let [other, cell, image] = [other, cell, image].map(name);
            Err(format!(
                "a symmetry must be one to one, but this takes both {other} and {cell} to {image}"
            ))
        })
    };
    (0..shape.cells()).map(image).collect()
}

impl Symmetries<Vec<Cell>> {
    /// The whole group, or a part of it if it is too large. `start` is the first position.
    pub fn maps(&self, spec: &Spec, start: &[u8]) -> Vec<Vec<Cell>> {
        let Spec { info, settings, .. } = spec;
        let mut group = SymmetryGroup::new(&info.shape, MAX_MAPS);
        if let Self::GeneratedBy(maps) = self {
            maps.iter().for_each(|map| _ = group.add(map));
            return group.maps().collect();
        }
        let allowed = |map: &Vec<Cell>| !settings.gravity || info.shape.keeps_columns(map);
        let motions: Box<dyn Iterator<Item = _>> = match settings.within_boards {
            true => Box::new(motions_of_separate_boards(&info.shape, settings.wrap)),
            false => Box::new(info.shape.rigid_motions(settings.wrap).into_iter()),
        };
        _ = motions.filter(allowed).all(|map| group.add(&map));

        let lines_under = |image: &dyn Fn(Cell) -> Cell| -> BTreeSet<BTreeSet<Cell>> {
            let listed = settings.lines.iter().flatten();
            listed.map(|line| line.iter().map(|&cell| image(cell)).collect()).collect()
        };
        let lines = lines_under(&|cell| cell);
        let keeps_game = |map: &Vec<Cell>| {
            (0..map.len()).all(|cell| spec.content(start, cell) == spec.content(start, map[cell]))
                && lines_under(&|cell| map[cell]) == lines
        };
        group.maps().filter(keeps_game).collect()
    }
}

/// The motions of the first board alone, and the exchange of each board with the next.
fn motions_of_separate_boards(shape: &Shape, wrap: bool) -> impl Iterator<Item = Vec<Cell>> {
    let ((columns, rows), cells) = (shape.board(), shape.cells());
    let (board, area) = (Shape::new(&[columns, rows]), columns * rows);
    let motions = board.into_iter().flat_map(move |board| board.rigid_motions(wrap));
    let exchange = move |first: usize| {
        let mut map: Vec<_> = (0..cells).collect();
        map[first * area..][..2 * area].rotate_left(area);
        map
    };
    let of_first = move |map: Vec<Cell>| map.into_iter().chain(area..cells).collect();
    motions.map(of_first).chain((0..cells / area - 1).map(exchange))
}
