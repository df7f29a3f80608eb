//! Reasons for refusing a move, variables, symmetries and `evaluate`, as users meet them.

use crate::support::{REPOSITORY, Sandbox};
use crate::{FIRST_MOVE, bot_with};

fn with_rules(fields: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("game.lua", format!("return {{ size = {{ 3, 3 }}, line = 3,\n{fields} }}"));
    sandbox.write("game.toml", "rules = 'game.lua'");
    sandbox
}

const FIRST_ROW: &str = "words = { 'pass' }, moves = function() return { 1, 2, 3 } end,";

#[test]
fn players_and_bots_see_why_a_move_is_refused() {
    let sandbox = with_rules(&format!(
        "{FIRST_ROW} why_not = function(state, move)
          if move.word then return 'seat ' .. move.seat .. ' must move.' end
          if move.to < 7 then return 'row 2 is \\27[31mhot' end
        end"
    ));
    let (play, input) = ("play game.toml -p human -p human --ui", "2,2\nPASS\n3,3\npast\n");
    let hot = "2,2 is not allowed: row 2 is ";
    let reasons = [hot, "seat 1 must move. For example", "3,3 cannot be played now", "`past`"];
    let plain = sandbox.run_with_input(&format!("{play} plain"), input).prints(&reasons);
    assert!(!plain.stdout.contains('\x1b'));
    let json =
        sandbox.run_with_input(&format!("{play} json"), r#"{"command": "move", "move": "2,2"}"#);
    assert!(json.events("rejected")[0]["reason"].as_str().unwrap().starts_with(hot));
    sandbox.run("show game.toml --moves 2,2").exits(2).complains(&[hot]);
    sandbox.write("bot.lua", bot_with(&format!("print(game:parse('2,2')) {FIRST_MOVE}")));
    sandbox.run("think game.toml bot.lua").succeeds().complains(&[hot]);
}

#[test]
fn the_rules_get_the_cell_where_a_mark_would_land() {
    let sandbox = with_rules(
        "gravity = true, moves = function() return { 7 } end,
        why_not = function(state, move) return 'cell ' .. move.to end",
    );
    sandbox.run("show game.toml --moves 2").exits(2).complains(&["2,3 is not allowed: cell 8"]);
}

#[test]
fn an_incomplete_move_is_told_what_it_lacks() {
    let sandbox = with_rules(
        "marks = { 'A', 'B' }, moves = function() return { { to = 1, mark = 'A' } } end,
        why_not = function() return 'never' end",
    );
    sandbox.run("show game.toml --moves 1,1").exits(2).complains(&["you can play A@1,1"]);
    sandbox.run("show game.toml --moves B@1,1").exits(2).complains(&["never"]);
}

#[test]
fn ultimate_says_which_board_is_meant() {
    let sandbox = Sandbox::new();
    let refusal = |moves: &str| sandbox.run(&format!("show ultimate --moves '{moves}'")).exits(2);
    refusal("1,1,2,2 1,1,3,3").complains(&["the last move sends you to the centre board"]);
    refusal("2,2,2,2 2,2,2,2").complains(&["already taken"]);
    let won = "2,2,1,1 1,1,2,2 2,2,2,1 2,1,2,2 2,2,3,1";
    refusal(&format!("{won} 2,2,3,3")).complains(&["the centre board is won, so it is closed"]);
}

#[test]
fn a_function_that_only_advises_fails_with_a_warning() {
    let sandbox = with_rules("evaluate = function() return 40 end");
    let warning = ["warning: ", "game.lua:2: `evaluate` must return a number from -1 to 1, not 40"];
    for command in ["think game.toml hard --nodes 50", "check game.toml"] {
        let run = sandbox.run(command).succeeds().complains(&warning);
        assert_eq!(run.stderr.matches("warning").count(), 1, "{}", run.stderr);
    }
    let sandbox = with_rules("why_not = function(state, move) return move.mark .. '!' end");
    let warning = ["warning: the rules' `why_not` failed: game.lua:2:"];
    sandbox.run("show game.toml --moves '1,1 1,1'").complains(&warning).complains(&["taken"]);
    sandbox.run("check game.toml").succeeds().complains(&warning);
}

#[test]
fn a_bot_gets_a_copy_of_a_variable() {
    let sandbox = Sandbox::new();
    let think = |variant: &str, body: &str| {
        sandbox.write("bot.lua", bot_with(&format!("{body} {FIRST_MOVE}")));
        sandbox.run(&format!("think {variant} bot.lua"))
    };
    let body = "local function show()
          return game:variable('alive') .. ':' .. table.concat(game:variable('dead'))
        end
        game:variable('dead')[2] = 7
        local before = show()
        game:play(game:parse('1,3,1'))
        local after = show()
        game:undo()
        print(before .. ' ' .. after .. ' ' .. show())";
    think("notakto --moves '1,1,1 1,2,1'", body).succeeds().complains(&["3:000 2:100 3:000"]);
    think("notakto", "game:variable('daed')").exits(1).complains(&["did you mean `dead`"]);
    think("3x3", "game:variable('dead')").exits(1).complains(&["they have none"]);
}

#[test]
fn a_false_symmetry_is_found() {
    let sandbox = with_rules(
        "symmetries = 'all', outcome = function(state, move)
          if move.to == 1 then return { loser = move.seat } end
          return state:full() and { draw = true }
        end",
    );
    sandbox.run("check game.toml").exits(1).complains(&["is no symmetry", "The map takes"]);
    sandbox.run("solve game.toml").exits(1).complains(&["symmetry", "noughts check"]);
}

/// With and without `repeats = false`, which picks the search.
#[test]
fn symmetries_save_nodes_and_change_no_value() {
    let stock = |name: &str| {
        let text = std::fs::read_to_string(format!("{REPOSITORY}/scripts/rules/{name}.lua"));
        text.unwrap().replace("symmetries = \"all\",", "")
    };
    let repeating = |text: String| text.replace("repeats = false,", "");
    let two_boards = stock("notakto").replace("default = 3", "default = 2");
    let shuffling = "2,2 1,1 2,1 2,3 1,3 3,1 1,3-1,2 2,3-3,3 1,2-1,3 3,3-2,3";
    for (text, openings) in [
        (stock("wild"), ["", "X@1,1", "O@2,1 X@1,3"]),
        (repeating(stock("wild")), ["", "X@1,1", "O@2,1 X@1,3"]),
        (two_boards, ["1,1,1", "2,2,1 1,3,3", "1,1,1 1,2,1 1,3,1"]),
        (stock("morris"), ["", "2,1 2,2", shuffling]),
    ] {
        let sandbox = with_rules("");
        let [plain, symmetric] = ["", "symmetries = 'all',"].map(|field| {
            sandbox.write("game.lua", text.replace("\nreturn {", &format!("\nreturn {{ {field}")));
            openings.map(|moves| {
                sandbox.json(&format!("solve game.toml --all --threads 1 --moves '{moves}'"))
            })
        });
        for (plain, symmetric) in plain.iter().zip(&symmetric) {
            assert_eq!(
                (&plain["value"], &plain["moves"]),
                (&symmetric["value"], &symmetric["moves"])
            );
            assert_eq!(plain["moves"][symmetric["move"].as_str().unwrap()], plain["value"]);
        }
        let nodes = |answers: &[serde_json::Value]| answers[0]["nodes"].as_u64().unwrap();
        assert!(2 * nodes(&symmetric) < nodes(&plain), "{symmetric:?} {plain:?}");
        sandbox.run("check game.toml --games 30").succeeds().prints(&["symmetries/1"]);
    }
}
