//! `gomocup:command=...`, with mock engines.

use crate::mock_player;
use crate::support::{BINARY, Run, Sandbox, assert_has};

/// A shell script that keeps its commands in `received`.
fn mock(on_start: &str, on_move: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let cases =
        format!("*START*) {on_start};; BEGIN*|TURN*|DONE*) moves=$((moves + 1)); {on_move};;");
    sandbox.write(
        "engine.sh",
        format!(
            "while read -r line; do echo \"$line\" >> received; case $line in {cases} esac; done\n"
        ),
    );
    sandbox
}

fn think(on_start: &str, on_move: &str) -> Run {
    mock(on_start, on_move)
        .run(&format!("think gomoku {} --moves h8", mock_player("gomocup", "sh engine.sh")))
}

#[test]
fn a_command_takes_arguments() {
    let sandbox = mock(r#"[ "$*" = --fast ] && echo OK || exit"#, "echo 2,0");
    let engine = mock_player("gomocup", "sh engine.sh --fast");
    assert_eq!(sandbox.json(&format!("think gomoku {engine}"))["move"], "c15");
}

#[test]
fn an_engine_is_told_of_renju_and_caro_and_gets_no_other_game_with_options() {
    let engine = mock_player("gomocup", "sh engine.sh");
    for (variant, rule) in
        [("renju", 4), ("caro --set exact=false", 8), ("caro --set size=20x20", 9)]
    {
        let sandbox = mock("echo OK", "echo 2,0");
        sandbox.run(&format!("think {variant} {engine}")).succeeds();
        assert_has(&sandbox.read("received"), &[&format!("INFO rule {rule}\r\n")]);
    }
    for variant in [
        "connect6",
        "pente",
        "gomoku --set swap=true",
        "caro --set line=4",
        "caro --set wrap=true",
        "renju --set maker_breaker=true",
        "gomoku --set per_turn=[1,2]",
        "gomoku --set keep=9",
    ] {
        let refused = mock("echo OK", "echo 2,0").run(&format!("think {variant} {engine}"));
        refused.exits(2).complains(&["only five in a row"]);
    }
}

#[test]
fn an_engine_that_makes_a_forbidden_move_loses_by_the_rules() {
    let engine = mock_player("gomocup", "sh engine.sh");
    let play = format!("play renju -p {engine} -p human --moves f8a1g8a3h6a5h7a15 --ui json");
    let ended = &mock("echo OK", "echo 7,7").run(&play).succeeds().events("ended")[0];
    assert_eq!(
        (ended["winners"].to_string(), ended["reason"].as_str()),
        ("[2]".into(), Some("rules"))
    );
}

#[test]
fn an_engine_is_told_the_board_the_rule_the_limits_and_the_stones() {
    let sandbox = mock("echo OK", "echo $moves,0");
    let engine = mock_player("gomocup", "sh engine.sh");
    let play = format!(
        "play gomoku-exact --set size=9x7 -p human -p {engine} --moves 'a1 b1 i7' --nodes 50 --ui json"
    );
    let run = sandbox.run_with_input(&play, r#"{"command": "move", "move": "c2"}"#).succeeds();
    assert_eq!(
        run.events("moved").iter().map(|event| event["move"].clone()).collect::<Vec<_>>(),
        ["b7", "c2", "c7"]
    );
    let received = sandbox.read("received");
    assert!(
        received.starts_with("RECTSTART 9,7\r\n") && received.matches("START").count() == 1,
        "{received}"
    );
    let stones = "BOARD\r\n0,6,2\r\n1,6,1\r\n8,0,2\r\nDONE\r\n";
    assert_has(
        &received,
        &[
            "INFO timeout_turn 60000\r\n",
            "INFO rule 1\r\n",
            "INFO max_node 50\r\n",
            stones,
            "TURN 2,5\r\n",
        ],
    );
}

#[test]
fn an_engine_that_prints_much_plays_and_its_messages_are_shown() {
    let on_move = "yes 'DEBUG 1,1' | head -n 3000; echo 'MESSAGE 2,2 looks good'; printf '3, 4\\r'";
    let run = think("echo Engine 1.0; echo MESSAGE warming up; echo ok", on_move);
    run.succeeds().prints(&["plays d11"]).complains(&[
        "Engine 1.0",
        "warming up",
        "2,2 looks good",
    ]);
}

#[test]
fn a_refusal_is_given_with_the_engines_message() {
    think("echo ERROR only 20x20, sorry", "").exits(2).complains(&[
        "mock cannot start",
        "START 15",
        "only 20x20, sorry",
    ]);
    think("echo OK", "echo ERROR no such rule")
        .exits(1)
        .complains(&["refused to move", "no such rule"]);
    let arena = format!("arena gomoku random {}", mock_player("gomocup", "sh engine.sh"));
    mock("echo UNKNOWN what", "").run(&arena).exits(2).complains(&["UNKNOWN what"]);
}

#[test]
fn no_other_game_is_offered_to_an_engine() {
    let sandbox = mock("echo OK", "echo 0,0");
    for variant in [
        "3x3",
        "connect4",
        "gomoku --set wrap=true",
        "gomoku --set blocked=a1",
        "gomoku --set players=3",
    ] {
        sandbox
            .run(&format!("think {variant} {}", mock_player("gomocup", "sh engine.sh")))
            .exits(2)
            .complains(&["five in a row"]);
    }
    assert!(!sandbox.path().join("received").exists());
}

#[test]
fn a_wrong_move_forfeits() {
    for (answer, complaint) in [
        ("7,7", "h8 is already taken"),
        ("15,0", "off the board"),
        ("-1,3", "off the board"),
        ("7;7", "not a cell"),
    ] {
        think("echo OK", &format!("echo '{answer}'")).exits(1).complains(&[
            "mock forfeits",
            answer,
            complaint,
        ]);
    }
}

#[test]
fn a_slow_engine_is_reported_as_slow_to_start_or_to_move() {
    let think = |on_start, on_move, limits| {
        mock(on_start, on_move)
            .run(&format!("think gomoku 'gomocup:{limits},command=sh engine.sh'"))
    };
    think("sleep 600", "", "loading=0.1").exits(1).complains(&["slow to start", "loading=SECONDS"]);
    think("echo OK", "echo pass", "time=1,loading=5")
        .exits(1)
        .complains(&["no move within its 1 s", "`pass`"]);
}

#[test]
fn an_engine_that_exits_is_reported_as_a_crash_under_a_node_budget() {
    think("echo no weights >&2; exit 2", "")
        .exits(1)
        .complains(&["exited with status 2 while it was starting", "no weights"]);
    let sandbox = mock("echo OK", "[ $moves = 2 ] && exit 9; echo 0,0");
    let run = sandbox.run("play gomoku -p 'gomocup:loading=60,command=sh engine.sh' -p random --nodes 100 --ui json").succeeds();
    let ended = &run.events("ended")[0];
    assert_eq!((&ended["reason"], &ended["seat"]), (&"forfeit".into(), &1.into()));
    assert_has(ended["detail"].as_str().unwrap(), &["exited with status 9"]);
}

#[test]
fn our_own_brain_plays_an_arena_as_an_outside_engine() {
    let engine = mock_player("gomocup", &format!("\"{BINARY}\" brain minimax:depth=2"));
    let standings = Sandbox::new().json(&format!(
        "arena gomoku --set size=9x9 {engine} random --games 4 --openings 3 --seed 1"
    ));
    let player = &standings["players"][0];
    assert_eq!((&player["name"], &player["wins"]), (&"mock".into(), &4.into()));
}

#[test]
fn an_engine_is_told_its_clock_and_never_less_than_nothing() {
    for (clock, told) in
        [("1+0", "INFO time_left 60000\r\n"), ("0.00001+0", "INFO time_left 1\r\n")]
    {
        let sandbox = mock("echo OK", "echo 2,0");
        let engine = mock_player("gomocup", "sh engine.sh");
        sandbox
            .run(&format!("play gomoku -p {engine} -p random --clock {clock} --json"))
            .succeeds();
        // With so little time it may be stopped before it has noted that.
        let received = std::fs::read_to_string(sandbox.path().join("received")).unwrap_or_default();
        assert!(received.contains(told) || clock != "1+0" && !received.contains("time_left"));
        assert!(!received.contains(" -"), "{received}");
    }
}
