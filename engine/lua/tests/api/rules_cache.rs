//! An answer from the cache is the one that the script would give.

use noughts_sdk::{Game, Options, Position, Rng};

use crate::support::*;

/// Reads and changes the position in every way that there is, with more lines than a trace has bits for.
const BUSY: &str = "return { size = { 6, 6 }, line = 3, blocked = { 8 }, variables = { debt = 0, last = { 1, 1 } },
  moves = function(state)
    local cells = state:free_cells()
    return { cells[1], #cells > 1 and cells[#cells - state.debt % (#cells - 1)] or nil }
  end,
  play = function(state, move)
    local last = state.last[move.seat]
    state:place(move.to)
    state.debt, state.last[move.seat] = state.debt - #(state:find_line() or { 1 }), move.to
    if state:mark(last) == 'O' and not state:free(move.to % 36 + 1) then state:remove(last) end
    return state:find_line(move.to) and state:turn()
  end,
  outcome = function(state, move)
    return (state:full() or state.debt < -200) and { winner = state:owner(move.to % 36 + 1) or state:turn() }
  end }";

/// All that the rules say along one random game.
fn transcript(game: &Game, seed: u64) -> Vec<String> {
    let (mut position, mut rng, mut said) = (after(game, ""), Rng(seed), Vec::new());
    loop {
        let moves = position.moves().unwrap();
        said.push(format!("{:?} {moves:?} {:?}", position.state(), position.outcome()));
        if moves.is_empty() {
            return said;
        }
        position.play(moves[rng.below(moves.len())]).unwrap();
    }
}

#[test]
fn a_full_cache_plays_as_an_empty_one() {
    let stock = ["morris", "notakto", "numerical", "order-chaos"];
    let stock = stock.map(|name| file(&format!("scripts/rules/{name}.lua")));
    let small_pente = file("examples/pente.lua").replace("19, 19", "5, 5");
    for text in stock.into_iter().chain([small_pente, file("examples/vanishing.lua"), BUSY.into()])
    {
        let load = || rules(&text, &Options::default()).unwrap();
        let used = load();
        (0..150).for_each(|seed| drop(transcript(&used, seed)));
        for seed in 140..160 {
            assert_eq!(transcript(&used, seed), transcript(&load(), seed), "{text}");
        }
    }
}

#[test]
fn a_cache_that_overflows_starts_again() {
    let text = "return { size = { 64, 64 }, line = 5, variables = { sum = 0 }, play = function(state, move)
      for cell = 1, 4000 do if state:owner(cell) then state.sum = cell break end end
      state:place(move.to) end }";
    let game = rules(text, &Options::default()).unwrap();
    for first in (3900..4000).chain(3900..4000) {
        let mut position = after(&game, "");
        position.play(position.moves().unwrap()[first]).unwrap();
        position.play(position.moves().unwrap()[0]).unwrap();
        assert_eq!(position.context().variable(position.state(), 0).unwrap(), [first as i64 + 1]);
    }
}

#[test]
fn a_known_move_that_breaks_a_promise_is_still_an_error() {
    let text =
        "return { size = { 3 }, line = 3, repeats = false, moves = function() return { 1 } end,
      play = function(state) state:place(1) return 1 end }";
    let mut position = Position::start(&rules(text, &Options::default()).unwrap()).unwrap();
    let fault = position.playout(&mut Rng(1), || true).unwrap_err();
    assert_has(fault.message(), &["rules.lua:2:", "more marks on the board"]);
}

#[test]
fn listing_the_free_cells_on_a_full_board_names_the_line() {
    let text = "return { size = { 1 }, outcome = function() end,
      moves = function(state) return state:free_cells() end }";
    let position = after(&rules(text, &Options::default()).unwrap(), "1");
    assert_has(position.moves().unwrap_err().message(), &["rules.lua:2:", "no legal move"]);
}
