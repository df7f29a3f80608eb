//! Ultimate tic-tac-toe: nine boards, where the cell that you play picks your opponent's board.

mod boards;
mod head;
mod inputs;
mod network;
mod playout;
mod rules;
mod squares;

use noughts_sdk::{Blueprint, Cell, Info, Lines, Manifest, Plugin, Result, Setup, Shape};
pub use rules::Ultimate;

const SUMMARY: &str = "Take turns marking a free cell on one of nine boards. The place of that \
    cell on its board is the place of the board where your opponent must play next. Three in a \
    row win a board. A board that is won or full is closed, and whoever is sent there may play on \
    any open one. Three boards in a row win the game. It is a draw once all are closed.";

pub fn plugin() -> Plugin {
    let about = "Nine boards, where each move picks the opponent's board.";
    Plugin::rules(Manifest::new("ultimate", about), create)
}

noughts_sdk::export!(plugin as noughts_plugin_ultimate);

fn create(setup: &Setup) -> Result<Blueprint<Ultimate>> {
    let info = Info::new(Shape::new(&[3; 4])?, setup.seats, boards::STATE_SIZE, SUMMARY);
    Ok(Blueprint::new(Info { key_size: boards::KEY_SIZE, ..info }, Ultimate::default())
        .with_playouts()
        .with_estimates()
        .with_reasons()
        .with_lines(|| Some(lines()))
        .with_symmetries(|| Some(symmetries())))
}

/// Those within each board.
fn lines() -> Lines {
    let on_board = |board: usize| {
        squares::LINES.map(|line| squares::members(line).map(move |square| 9 * board + square))
    };
    (0..9).flat_map(on_board).collect()
}

/// A cell names a board, so the boards and the cells on them have to turn together.
fn symmetries() -> Vec<Vec<Cell>> {
    let map = |way| {
        let image = |square| squares::turned(square, way);
        (0..81).map(|cell| 9 * image(cell / 9) + image(cell % 9)).collect()
    };
    (0..8).map(map).collect()
}
