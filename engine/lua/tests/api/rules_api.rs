use noughts_sdk::{FaultKind, Options, Position, Result, Rng, Seats};

use crate::support::*;

/// Plain 3x3, with `top` before it and `fields` in place of its own.
fn variant(top: &str, fields: &str) -> String {
    format!(
        "{top}
        return {{ size = {{ 3, 3 }}, line = 3,
          moves = function(state) return state:free_cells() end,
          play = function(state, move) state:place(move.to) end,
          outcome = function(state) if state:find_line() or state:full() then return {{ draw = true }} end end,
          {fields} }}"
    )
}

fn play_out(text: &str) -> Result<()> {
    let mut position = Position::start(&rules(text, &Options::default())?)?;
    position.view()?;
    position.playout(&mut Rng(1), || true).map(drop)
}

#[test]
fn state_outside_the_position_is_an_error() {
    let playing =
        |code: &str| format!("play = function(state, move) state:place(move.to) {code} end");
    for (top, code, expected) in [
        ("local count = 0", "count = count + 1", "the local `count` keeps state"),
        ("local flip = false", "flip = not flip", "the local `flip`"),
        ("local seen = { by = {} }", "seen.by[move.to] = true", "`seen.by["),
        ("total = 0", "total = total + 1", "`total` keeps state"),
        ("", "last = move.to", "rules.lua:6: the global `last`"),
        ("", "math.last = move.to", "`math.last`"),
        ("", "state.last = move.to", "declare it under `variables`"),
        ("local n = 0 local function bump() n = n + 1 end", "bump()", "the local `n`"),
    ] {
        let fault = play_out(&variant(top, &playing(code))).unwrap_err();
        assert_eq!(fault.kind(), FaultKind::Rules);
        assert_has(fault.message(), &[expected]);
    }
    let scratch = "local n = 0 local function bump() n = n + 1 end bump()";
    play_out(&variant("local lists = require('lists')", &playing(scratch))).unwrap();
}

#[test]
fn broken_rules_are_explained() {
    for (fields, expected) in [
        ("moves = function() return {} end", "rules.lua:6: `moves` gave no legal move"),
        ("moves = function() end", "what `moves` returns must be a table"),
        ("moves = function() return { 10 } end", "from 1 to 9, not 10"),
        ("moves = function() return { { cell = 1 } } end", "a move has no field `cell`"),
        ("moves = function() return { 'pass' } end", "add it to `words"),
        ("moves = function(state) state:place(1) end", "`moves` may only read"),
        ("moves = function(state) return state.free_cells() end", "`state:free_cells()`"),
        ("moves = function(state) return state:free_cell() end", "did you mean `free_cells`?"),
        ("moves = function() return { math.random(9) } end", "games of chance"),
        ("moves = function() while true do end end", "rules.lua:6: `moves` was still running"),
        ("moves = function() return { ('x'):rep(1 << 28) } end", "64 MB"),
        ("play = function(state) state:place(1, 'Z') end", "not the text `Z`"),
        ("play = function() return 3 end", "from 1 to 2, not 3"),
        ("play = function(state) state.turn = 1 end", "`play` returns the seat"),
        ("repeats = false, play = function() end", "more marks on the board"),
        ("variables = { a = 0 }, play = function(state) state.a = true end", "whole numbers"),
        (
            "variables = { a = { 0 } }, play = function(state) table.insert(state.a, 1) end",
            "fixed length",
        ),
        ("outcome = function() return 1 end", "`{ winner = move.seat }`"),
        ("outcome = function() return { winner = 1, draw = true } end", "exactly one"),
        ("outcom = print", "did you mean `outcome`?"),
        ("line = 4", "does not fit"),
        ("size = { 1000, 1000 }", "past the limit"),
        ("blocked = { 10 }", "no cell 10"),
        ("status = function() return pcall(print) end", "rules cannot use"),
    ] {
        assert_has(play_out(&variant("", fields)).unwrap_err().message(), &[expected]);
    }
}

#[test]
fn setup_can_refuse() {
    let fault = rules(&file("examples/pente.lua"), &size(&[5, 5, 5])).err().unwrap();
    assert_eq!(fault.kind(), FaultKind::Refused);
    assert_has(fault.message(), &["flat board"]);
}

#[test]
fn words_seats_lists_and_a_starting_position() {
    let text = variant(
        "",
        "players = { min = 3, max = 4 }, words = { 'pass', 'left' }, blocked = { 9 },
        variables = { passes = { 0, 0, 0 } },
        start = function(state) state:place(5, 3) end,
        moves = function() return { 'pass', { from = 5, to = 4, mark = 'A', word = 'left' } } end,
        play = function(state, move)
          if move.word == 'pass' then state.passes[move.seat] = 1 else state.passes = { 7, 8, 9 } end
          return 3
        end,
        outcome = function(state, move) return move.from and { winners = { 1, 3 }, line = { move.to } } end,
        status = function(state)
          local text = table.concat(state.passes, '-')
          for _, count in pairs(state.passes) do text = text .. count end
          return text
        end",
    );
    let game = rules(&text, &Options::default()).unwrap();
    let position = after(&game, "pass");
    let view = position.view().unwrap();
    assert_eq!((position.turn(), &*view.status), (Some(2), "1-0-0100"));
    assert_eq!((view.cells[4].mark, view.cells[8].blocked), (Some(2), true));
    let ended = after(&game, "pass A@2,2-1,2:left");
    assert_eq!(ended.outcome().unwrap().winners, Seats(0b101));
    assert!(ended.view().unwrap().cells[3].winning);
}

#[test]
fn each_thread_plays_the_same_game() {
    let game = rules(&file("scripts/rules/morris.lua"), &Options::default()).unwrap();
    let play = || {
        let (mut position, mut rng) = (after(&game, ""), Rng(5));
        (0..30).map(|_| position.playout(&mut rng, || true).unwrap()).collect::<Vec<_>>()
    };
    let here = play();
    std::thread::scope(|scope| assert_eq!(scope.spawn(play).join().unwrap(), here));
}

#[test]
fn rules_that_hang_when_a_bot_calls_them_are_not_its_fault() {
    let game = rules(&variant("", "play = function() while true do end end"), &Options::default())
        .unwrap();
    let fault =
        choice(&bot_with("game:play(game:moves()[1])"), &after(&game, ""), 1, 1).unwrap_err();
    assert_eq!(fault.kind(), FaultKind::Rules);
    assert_has(fault.message(), &["after 0.2 s"]);
}
