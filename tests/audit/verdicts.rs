//! The three verdicts, and what comes with each.

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::bots::{audit, losing_game, with_bot};
use crate::support::{BINARY, Sandbox, assert_has};

const FIRST: &str = "return game:moves()[1]";

/// Runs a printed command as its reader would.
fn in_a_shell(sandbox: &Sandbox, command: &str) -> String {
    let path = format!(
        "{}:{}",
        Path::new(BINARY).parent().unwrap().display(),
        std::env::var("PATH").unwrap()
    );
    let mut shell = Command::new("sh");
    shell
        .args(["-c", command])
        .current_dir(sandbox.path())
        .env("PATH", path)
        .env("NOUGHTS_HOME", sandbox.path());
    let output = shell.output().unwrap();
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}

fn after<'a>(text: &'a str, label: &str) -> &'a str {
    text.lines().find_map(|line| line.strip_prefix(label)).unwrap_or_else(|| panic!("{text}"))
}

#[test]
fn perfect_play_passes() {
    let sandbox = Sandbox::new();
    for (bot, nodes) in [("minimax", 100_000), ("best", 2000)] {
        for game in ["3x3", "4x4 --moves '0,0 1,1 2,2 0,3 3,0 2,1 1,2 3,1'"] {
            let verdict = audit(
                &sandbox,
                &format!("{game} {bot} --seed 1 --seeds 1 --time 60 --nodes {nodes}"),
            );
            assert_eq!(
                (&verdict["unbeatable"], &verdict["losing_game"]),
                (&json!(true), &Value::Null),
                "{verdict}"
            );
        }
    }
}

#[test]
fn every_line_is_counted_whether_merged_or_not() {
    // On a row of 12 cells with a line of 12 nobody wins, so the bot's opponent has 12 * 10 * ... * 2
    // ways to play as the first seat, and 11 * 9 * ... * 1 as the second.
    let sandbox = with_bot(FIRST);
    for jobs in [1, 3] {
        let verdict =
            audit(&sandbox, &format!("3x3 --set 'size=[12]' --set line=12 bot.lua --jobs {jobs}"));
        assert_eq!(
            (&verdict["lines"], &verdict["merged"]),
            (&json!(46_080 + 10_395), &json!(true))
        );
        assert_has(&verdict["assumptions"].to_string(), &["from the position alone", "merged"]);
    }
    let verdict = audit(&sandbox, "3x3 --set 'size=[6]' --set line=6 bot.lua --fresh");
    assert_eq!(
        [&verdict["lines"], &verdict["merged"], &verdict["fresh"]],
        [&json!(48 + 15), &json!(false), &json!(true)]
    );
    let verdict = audit(&sandbox, "3x3 --set 'size=[6]' --set line=6 --set players=3 bot.lua");
    assert_eq!(verdict["lines"], 5 * 4 * 2 + 6 * 4 * 3 + 6 * 5 * 3 * 2);
}

#[test]
fn a_loss_is_the_shortest_over_the_seats_and_its_commands_work() {
    let sandbox = with_bot(FIRST);
    let verdict = audit(&sandbox, "3x3 bot.lua");
    assert_eq!(
        (&verdict["seat"], losing_game(&verdict)),
        (&json!(2), vec!["0,0", "0,1", "1,0", "0,2", "2,0"])
    );
    assert_eq!(verdict["mistake"], json!({"number": 2, "move": "0,1", "better": "1,1"}));
    assert_eq!(losing_game(&audit(&sandbox, "3x3 bot.lua --only-seat 1")).len(), 6);

    let text = sandbox
        .run("audit 3x3 bot.lua")
        .exits(1)
        .prints(&["can be beaten", "[X]", "wrong at move 2"])
        .stdout;
    assert_has(&in_a_shell(&sandbox, after(&text, "To see that move again: ")), &["plays 0,1"]);
    assert_has(
        &in_a_shell(&sandbox, after(&text, "To replay the game: ")),
        &["wins with the line 0,0 1,0 2,0"],
    );
}

#[test]
fn the_replay_keeps_the_seed_the_options_and_the_opening() {
    let sandbox = Sandbox::new();
    let verdict = audit(&sandbox, "4x4 random --set line=3 --set players=3 --moves '0,0 3,3'");
    let events = in_a_shell(&sandbox, verdict["replay"].as_str().unwrap());
    let end = sandbox.json(&format!(
        "show 4x4 --set line=3 --set players=3 --moves '{}'",
        losing_game(&verdict).join(" ")
    ));
    let line: Vec<_> = end["outcome"]["line"]
        .as_array()
        .unwrap()
        .iter()
        .map(|cell| cell.as_str().unwrap())
        .collect();
    assert_has(&events, &[&format!("wins with the line {}", line.join(" "))]);
    assert_ne!(end["outcome"]["winners"][0], verdict["seat"]);
}

#[test]
fn a_seat_that_is_lost_anyway_is_not_blamed_on_a_move() {
    let sandbox = Sandbox::new();
    sandbox
        .run("audit torus minimax --time 60")
        .exits(1)
        .prints(&["in seat 2", "No move is to blame"]);
    assert_eq!(audit(&sandbox, "torus minimax --only-seat 1 --time 60")["unbeatable"], true);
}

#[test]
fn a_forfeit_is_a_loss() {
    let late = "if #game:moves() == 2 then error('too few') end return perfect(game)";
    let verdict = audit(&with_bot(late), "3x3 bot.lua");
    assert_eq!((&verdict["reason"], losing_game(&verdict).len()), (&json!("forfeit"), 7));
    assert_has(verdict["detail"].as_str().unwrap(), &["too few"]);
    with_bot("while true do end").run("audit 3x3 bot.lua --time 0.05").exits(1).prints(&["time"]);
    with_bot("end end")
        .run("audit 3x3 bot.lua")
        .exits(1)
        .prints(&["forfeits before the first move", "bot.lua:"]);
}

#[test]
fn a_game_whose_positions_repeat_is_decided() {
    let sandbox = Sandbox::new();
    assert_eq!(audit(&sandbox, "morris random")["unbeatable"], false);
    // Each has one mark, and puts it on another free cell for ever.
    let rules = "return { size = { 5 },
        moves = function(state) return state:free_cells() end,
        play = function(state, move)
          for cell = 1, 5 do if state:owner(cell) == state:turn() then state:remove(cell) end end
          state:place(move.to)
        end,
        outcome = function() end }";
    sandbox.write("hop.lua", rules);
    sandbox.write("hop.toml", "rules = 'hop.lua'");
    let verdict = audit(&sandbox, "hop.toml random");
    assert_eq!((&verdict["unbeatable"], &verdict["merged"]), (&json!(true), &json!(true)));
    assert!(verdict["depth"].as_u64().unwrap() <= 2 * 5 * 4 + 2, "no more moves than positions");
}

#[test]
fn past_the_budget_it_is_not_decided() {
    let sandbox = Sandbox::new();
    let verdict = audit(&sandbox, "gomoku random --budget 0.3");
    assert!(verdict["unbeatable"].is_null() && verdict["depth"].as_u64().unwrap() < 9, "{verdict}");
    // The search that the deadline cuts short is not held against the bot.
    let looping = with_bot("while true do end");
    looping.run("audit 3x3 bot.lua --time 600 --budget 0.2").succeeds().prints(&[
        "not decided",
        "within 0 moves",
        "--budget",
    ]);
}

#[test]
fn bad_input_is_refused() {
    for (arguments, complaint) in [
        ("3x3 missing.lua", "missing.lua"),
        ("3x3 human", "a bot is needed"),
        ("3x3 random --only-seat 3", "from 1 to 2"),
        ("3x3 random --budget 0", "above 0"),
        ("3x3 random --moves '0,0 1,0 0,1 1,1 0,2'", "the game is over"),
        ("4d solver --seats 3", "cannot play"),
    ] {
        Sandbox::new().run(&format!("audit {arguments}")).exits(2).complains(&[complaint]);
    }
}
