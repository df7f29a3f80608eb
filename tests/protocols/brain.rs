//! `noughts brain`.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use crate::support::{Sandbox, assert_has};

/// Plays the first free cell, and says how many moves this copy of it has made.
const COUNTER: &str = "local n = 0
return { choose = function(game) n = n + 1; print('move ' .. n .. '\\n9,9'); return game:moves()[1] end }";

/// Prints its time and its nodes, through the protocol for programs.
const BUDGET_PRINTER: &str = r#"while read -r line; do case $line in
*'"event":"started"'*) terms=$line;;
*'"event":"turn"'*) echo "terms $terms"; echo '{"command":"move","move":"a1"}';;
esac; done"#;

fn talk(bot: &str, commands: &str) -> Vec<String> {
    let sandbox = Sandbox::new();
    sandbox.write("counter.lua", COUNTER);
    sandbox.write("teller.sh", BUDGET_PRINTER);
    sandbox.write("broken.lua", "return {");
    sandbox.write("crash.lua", "return { choose = function() error('oops') end }");
    let run =
        sandbox.run_with_input(&format!("brain {bot}"), commands.replace("; ", "\r\n")).succeeds();
    run.stdout.lines().map(String::from).collect()
}

fn answers(bot: &str, commands: &str) -> Vec<String> {
    talk(bot, commands).into_iter().filter(|line| !line.starts_with("MESSAGE ")).collect()
}

fn board(own: &str, other: &str) -> String {
    let stones = |cells: &str, owner| {
        cells.split(' ').map(|cell| format!("{cell},{owner}; ")).collect::<String>()
    };
    format!("BOARD; {}{}DONE", stones(own, 1), stones(other, 2))
}

#[test]
fn a_lua_bot_plays_on_keeps_its_state_and_prints_as_messages() {
    let lines = talk(
        "counter.lua --time 60",
        "START 20; BEGIN; TURN 1,0; TAKEBACK 2,0; TAKEBACK 1,0; TURN 5,5; RESTART; TURN 0,0",
    );
    let expected =
        "OK|MESSAGE move 1|0,0|MESSAGE move 2|2,0|OK|OK|MESSAGE move 1|1,0|OK|MESSAGE move 1|1,0";
    assert_eq!(lines.join("|").replace("MESSAGE 9,9|", ""), expected);
}

#[test]
fn each_answer_is_flushed_and_end_stops_a_search() {
    let sandbox = Sandbox::new();
    let mut brain =
        sandbox.command("brain mcts").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, mut output) =
        (brain.stdin.take().unwrap(), BufReader::new(brain.stdout.take().unwrap()).lines());
    let about = format!("name=\"noughts mcts\", version=\"{}\"", env!("CARGO_PKG_VERSION"));
    for (command, answer) in
        [("\u{feff}ABOUT\r", about.as_str()), ("INFO folder /x\n\n start 15 \n", "OK")]
    {
        input.write_all(command.as_bytes()).unwrap();
        assert_eq!(output.next().unwrap().unwrap(), answer);
    }
    input.write_all(b"INFO timeout_turn 36000000\nBEGIN\nEND\n").unwrap();
    assert!(brain.wait().unwrap().success());
}

#[test]
fn stones_come_in_any_order_on_any_board() {
    let stones = board("11,3 11,1 11,2 11,0", "0,0 2,0 4,0 6,0 8,0");
    assert_eq!(answers("minimax:depth=1", &format!("RECTSTART 12,6; {stones}")), ["OK", "11,4"]);
}

#[test]
fn the_rule_decides_whether_six_win() {
    let (bot, others) = ("minimax:depth=2 --time 60", "0,9 1,9 2,9 3,9 9,5");
    let six_or_block = board("0,0 1,0 2,0 4,0 5,0", others);
    assert_eq!(
        answers(bot, &format!("START 10; {six_or_block}; INFO rule 1; {six_or_block}")),
        ["OK", "3,0", "4,9"]
    );
    let with_six = board("1,0 2,0 3,0 4,0 0,0 5,0", &format!("{others} 9,7"));
    assert_eq!(
        answers(bot, &format!("INFO rule 1; START 10; {with_six}; INFO rule 0; {with_six}")),
        ["OK", "4,9", "ERROR the game is over"]
    );
}

#[test]
fn under_renju_only_the_first_player_must_not_make_six() {
    let (bot, six) = ("minimax:depth=2 --time 60", "0,0 1,0 2,0 4,0 5,0");
    let [first, second] =
        ["0,9 1,9 2,9 3,9 9,5", "0,9 1,9 2,9 3,9 9,5 9,7"].map(|it| board(six, it));
    assert_eq!(
        answers(bot, &format!("START 10; INFO rule 4; {first}; {second}")),
        ["OK", "4,9", "3,0"]
    );
}

#[test]
fn under_renju_stones_may_come_in_an_order_that_would_be_forbidden() {
    let stones = board("5,7 6,7 7,9 7,8 7,7", "0,0 0,2 0,4 0,6 0,8");
    let answers = answers("random", &format!("START 15; INFO rule 4; {stones}"));
    assert!(answers[1].starts_with(|c: char| c.is_ascii_digit()), "{answers:?}");
}

#[test]
fn under_caro_a_five_between_two_stones_does_not_win_and_six_depend_on_the_rule() {
    let (bot, four) = ("minimax:depth=2 --time 60", "0,9 1,9 2,9 3,9");
    let shut = board("1,0 2,0 3,0 4,0 9,3 9,5", &format!("0,0 6,0 {four}"));
    let six = board("0,0 1,0 2,0 4,0 5,0", &format!("9,5 {four}"));
    for (rule, expected) in [(0, ["5,0", "3,0"]), (8, ["4,9", "3,0"]), (9, ["4,9", "4,9"])] {
        assert_eq!(
            answers(bot, &format!("START 10; INFO rule {rule}; {shut}; {six}"))[1..],
            expected
        );
    }
}

#[test]
fn what_cannot_be_played_is_refused_and_the_session_goes_on() {
    for (commands, refusal) in [
        ("BEGIN", "ERROR there is no board yet"),
        ("START 4", "ERROR a board of 4x4"),
        ("START 99999999999", "ERROR a board of"),
        ("START many", "ERROR `many`"),
        ("START 15; INFO rule 3; BEGIN; INFO rule 0", "ERROR rule 3 asks for continuous"),
        ("INFO rule 12; START 15; BEGIN; INFO rule 0", "ERROR rule 12 asks for both renju"),
        ("START 15; INFO max_memory 1000; BEGIN; INFO max_memory 0", "ERROR max_memory 1000"),
        (
            "START 15; INFO timeout_turn soon; BEGIN; INFO timeout_turn 60000",
            "ERROR INFO timeout_turn",
        ),
        ("START 15; TURN 15,0", "ERROR 15,0 is off the board"),
        ("START 15; BEGIN; TURN 0,0", "ERROR 0,0 is already taken"),
        ("START 15; TAKEBACK 3,3", "ERROR there is no stone"),
        ("START 15; BOARD; 1,1,3; DONE", "ERROR the owner"),
        ("START 15; BOARD; 1,1,1; DONE", "ERROR with 1 of its own stones"),
        ("SWAP2BOARD", "UNKNOWN"),
    ] {
        let lines = answers("counter.lua --time 60", &format!("{commands}; START 15; BEGIN"));
        let [.., refused, started, moved] = lines.as_slice() else {
            panic!("{commands}: {lines:?}")
        };
        assert!(
            refused.starts_with(refusal) && started == "OK" && moved == "0,0",
            "{commands}: {lines:?}"
        );
    }
}

#[test]
fn a_bot_that_fails_gives_an_error_and_no_move() {
    assert_has(&answers("broken.lua", "START 15")[0], &["ERROR", "broken.lua:1"]);
    let lines = answers("crash.lua --time 60", "START 15; BEGIN");
    assert_eq!(lines.len(), 2);
    assert_has(&lines[1], &["ERROR", "oops"]);
    Sandbox::new().run("brain missing.lua").exits(2).complains(&["missing.lua"]);
}

#[test]
fn the_bot_gets_less_time_than_the_manager_allows() {
    for (options, info, least, most) in [
        ("", "INFO timeout_turn 30000", 20.0, 29.0),
        ("time=100,", "INFO timeout_turn 30000", 20.0, 29.0),
        (
            "time=10,",
            "INFO timeout_turn 30000; INFO timeout_match 0; INFO time_left 2147483647",
            10.0,
            10.0,
        ),
        ("", "INFO timeout_turn 900000; INFO timeout_match 600000", 15.0, 50.0),
        (
            "",
            "INFO timeout_turn 900000; INFO timeout_match 600000; INFO time_left 120000",
            3.0,
            10.0,
        ),
    ] {
        let lines = talk(
            &format!("'exec:{options}loading=60,command=sh teller.sh'"),
            &format!("START 15; {info}; INFO max_node 77; BEGIN"),
        );
        let terms: serde_json::Value =
            serde_json::from_str(lines[1].strip_prefix("MESSAGE terms ").unwrap()).unwrap();
        assert!((least..=most).contains(&terms["time"].as_f64().unwrap()), "{info}: {terms}");
        assert_eq!(
            (&terms["nodes"], &terms["threads"], lines[2].as_str()),
            (&77.into(), &1.into(), "0,14")
        );
    }
    for info in ["INFO timeout_turn 0", "INFO time_left -5"] {
        let lines = answers("mcts:time=36000", &format!("START 20; {info}; BEGIN"));
        assert!(lines[1].split(',').all(|number| number.parse::<u8>().is_ok()), "{lines:?}");
    }
}
