//! N marks in a straight line, on a board of 1 to 6 axes.

mod ages;
mod board;
mod combinations;
mod counting;
mod definition;
mod geometry;
mod options;
mod playouts;
mod progress;
mod referee;
mod renju;
mod rules;
mod summary;
mod symmetries;
mod turns;
mod view;

use std::sync::Arc;

use geometry::Geometry;
use noughts_sdk::{Blueprint, Info, Plugin, Result, Setup};
use referee::Referee;
use rules::Grid;

pub fn plugin() -> Plugin {
    Plugin::rules(options::manifest(), create)
}

noughts_sdk::export!(plugin as noughts_plugin_grid);

fn create(setup: &Setup) -> Result<Blueprint<Grid>> {
    let referee = Arc::new(Referee::new(options::read(setup)?));
    let game = &referee.game;
    let Geometry { shape, rule, .. } = game.geometry;
    let placings = if rule.gravity { shape.cells() / shape.board().1 } else { shape.cells() };
    let info = Info {
        marks_fall: rule.gravity,
        repeats: game.keep.is_some(),
        key_size: referee.key_size(),
        max_moves: placings + usize::from(game.turns.has_swap),
        ..Info::new(shape, setup.seats, referee.state_size(), &summary::describe(game))
    };
    let grid = Grid::new(Arc::clone(&referee), info.marks.clone());
    let (for_symmetries, for_lines) = (Arc::clone(&referee), Arc::clone(&referee));
    let mut blueprint = Blueprint::new(info, grid)
        .with_variables(view::variables(game))
        .with_symmetries(move || symmetries::find(&for_symmetries.game))
        .with_lines(move || for_lines.game.geometry.lines());
    if let Some(restrictions) = game.restrictions() {
        blueprint = blueprint.with_positional(rule).with_restrictions(restrictions);
    }
    if game.keep.is_some() || game.renju.is_some() {
        blueprint = blueprint.with_cell_notes();
    }
    if game.turns.has_swap {
        blueprint = blueprint.with_reasons();
    }
    // A playout knows nothing of repetition.
    Ok(if game.keep.is_none() { blueprint.with_playouts() } else { blueprint })
}
