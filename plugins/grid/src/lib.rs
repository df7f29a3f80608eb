//! N marks in a straight line, on a board of 1 to 6 axes.

mod geometry;
mod options;
mod rules;
mod summary;
mod symmetries;

use std::sync::Arc;

use geometry::Geometry;
use noughts_sdk::{Blueprint, Info, Plugin, Result, Setup};
use rules::Grid;

pub fn plugin() -> Plugin {
    Plugin::rules(options::manifest(), create)
}

noughts_sdk::export!(plugin as noughts_plugin_grid);

fn create(setup: &Setup) -> Result<Blueprint<Grid>> {
    let geometry = Arc::new(options::read(setup)?);
    let Geometry { shape, rule, .. } = *geometry;
    let grid = Grid::new(Arc::clone(&geometry), setup.seats);
    let info = Info {
        marks_fall: rule.gravity,
        key_size: grid.key_size(),
        max_moves: if rule.gravity { shape.cells() / shape.board().1 } else { shape.cells() },
        ..Info::new(
            shape,
            setup.seats,
            grid.state_size(),
            &summary::describe(&geometry, setup.seats),
        )
    };
    Ok(Blueprint::new(info, grid)
        .with_positional(rule)
        .with_playouts()
        .with_symmetries({
            let geometry = Arc::clone(&geometry);
            move || symmetries::find(&geometry)
        })
        .with_lines(move || geometry.lines()))
}
