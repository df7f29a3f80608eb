use serde_json::json;

use crate::support::Sandbox;

#[test]
fn perft_gives_the_published_counts() {
    let sandbox = Sandbox::new();
    assert_eq!(
        sandbox.json("perft 3x3 10")["counts"],
        json!([9, 72, 504, 3024, 15120, 54720, 148176, 200448, 127872, 0])
    );
    assert_eq!(
        sandbox.json("perft connect4 7")["counts"],
        json!([7, 49, 343, 2401, 16807, 117649, 823536])
    );
    assert_eq!(sandbox.json("perft 3x3 2 --moves 1,1")["counts"], json!([8, 56]));
}

#[test]
fn stock_variants_have_their_lines() {
    let sandbox = Sandbox::new();
    for (variant, lines) in [
        ("3x3", 8),
        ("4x4", 10),
        ("4D", 520),
        ("qubic", 76),
        ("connect4", 69),
        ("gomoku", 572),
        ("torus", 12),
    ] {
        assert_eq!(sandbox.json(&format!("show {variant}"))["lines"], lines, "{variant}");
    }
}

#[test]
fn games_end_as_their_rules_say() {
    let five = "3x3 --set notation=numbers --set size=5x5";
    let six_in_a_row = "c8 a15 d8 c15 f8 e15 g8 g15 h8 i15 E8";
    let cases = [
        ("3x3", "0,0 0,1 0,2 1,0 2,1 1,1 1,2 2,0 2,2", json!([1])),
        ("3x3", "0,0 1,1 2,2 0,1 2,1 2,0 0,2 1,2 1,0", json!([])),
        (five, "1,3 1,1 2,3 5,5 5,3", json!(null)),
        (five, "1,3 1,1 2,3 5,5 5,3 4,1 3,3", json!([1])),
        ("misere --set misere=false --set size=5x3", "5,1 1,1 3,3 1,2 4,2", json!([1])),
        ("misere --set misere=false --set size=4x4", "3,1 1,4 4,1 4,4 1,2", json!(null)),
        ("gomoku", six_in_a_row, json!([1])),
        ("gomoku-exact", six_in_a_row, json!(null)),
        ("4d", "1,4,1,4 1,1,1,1 2,3,2,3 1,1,1,2 3,2,3,2 1,1,1,3 4,1,4,1", json!([1])),
        ("misere", "1,1 1,2 2,1 2,2 3,1", json!([2])),
        ("misere --set players=3", "1,1 1,2 1,3 2,1 2,2 2,3 3,1", json!([2, 3])),
        ("torus", "1,2 1,1 2,3 2,2 3,1", json!([1])),
    ];
    let sandbox = Sandbox::new();
    for (variant, moves, winners) in cases {
        assert_eq!(
            sandbox.json(&format!("show {variant} --moves '{moves}'"))["outcome"]["winners"],
            winners,
            "{variant}: {moves}"
        );
    }
}

#[test]
fn show_gives_the_position() {
    let sandbox = Sandbox::new();
    let open = sandbox.json("show connect4 --moves '4 4,5' --set 'blocked=[\"1,6\"]'");
    assert_eq!(
        (&open["size"], &open["turn"], &open["marks"]),
        (&json!([7, 6]), &json!(1), &json!({"4,5": "O", "4,6": "X"}))
    );
    assert_eq!(open["legal"], json!(["1,5", "2,6", "3,6", "4,4", "5,6", "6,6", "7,6"]));
    let won = sandbox.json("show 3x3 --moves '0,2 0,0 1,1 0,1 2,0'");
    assert_eq!((&won["turn"], &won["legal"]), (&json!(null), &json!([])));
    assert_eq!(
        won["outcome"],
        json!({"winners": [1], "reason": "rules", "line": ["0,2", "1,1", "2,0"]})
    );
    assert_eq!(
        sandbox.json("show 3x3 --set max_moves=2 --moves '0,0 1,1'")["outcome"]["reason"],
        "move-limit"
    );
}

#[test]
fn a_board_too_large_for_its_notation_uses_numbers() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.json("show gomoku --set size=26x26")["legal"][25], "z26");
    assert_eq!(sandbox.json("show gomoku --set size=27x27")["legal"][26], "27,1");
    assert_eq!(sandbox.json("show 3x3 --set size=3x3x3")["legal"][1], "1,2,1");
}

#[test]
fn boards_of_every_shape_fit_in_80_columns() {
    let sandbox = Sandbox::new();
    for size in ["[9]", "19x19", "8x8x8", "4x4x4x4", "3x3x3x3x3", "3x3x3x3x3x3"] {
        let shown =
            sandbox.run(&format!("show 4d --set size={size} --set line=3")).succeeds().stdout;
        let cells = sandbox.json(&format!("show 4d --set size={size} --set line=3"))["legal"]
            .as_array()
            .unwrap()
            .len();
        assert_eq!(shown.split_whitespace().filter(|word| *word == ".").count(), cells, "{shown}");
        assert!(shown.lines().all(|line| line.len() <= 80), "{shown}");
    }
}

#[test]
fn a_bad_move_in_the_flag_is_named() {
    let sandbox = Sandbox::new();
    sandbox.run("show 3x3 --moves '1,1 1,1'").exits(2).complains(&["move 2", "taken"]);
    sandbox.run("show connect4 --moves '4,1'").exits(2).complains(&["would fall to 4,6"]);
    sandbox.run("show connect4 --moves '1 1 1 1 1 1 1'").exits(2).complains(&["move 7", "full"]);
    sandbox.run("show gomoku --moves p1").exits(2).complains(&["from a to o"]);
    sandbox.run("think 3x3 random --moves '0,0 1,0 0,1 1,1 0,2'").exits(2).complains(&["over"]);
}

#[test]
fn think_takes_a_win_in_one_with_every_seed() {
    let sandbox = Sandbox::new();
    for bot in ["minimax", "hard", "best"] {
        for seed in 0..5 {
            assert_eq!(
                sandbox.json(&format!("think 3x3 {bot} --moves '1,1 0,1 2,0 1,0' --seed {seed}"))["move"],
                "0,2",
                "{bot}"
            );
        }
    }
}

#[test]
fn player_text_beats_the_flag_which_is_a_ceiling_for_the_file() {
    let sandbox = Sandbox::new();
    sandbox.write("small.toml", "strategy = \"mcts\"\nnodes = 300\n");
    for (bot, nodes) in [
        ("mcts --nodes 200", 200),
        ("mcts:nodes=500 --nodes 200", 500),
        ("small.toml", 300),
        ("small.toml --nodes 100", 100),
        ("small.toml --nodes 900", 300),
        ("small.toml:nodes=400", 400),
    ] {
        assert_eq!(
            sandbox.json(&format!("think gomoku {bot} --time 600"))["nodes"],
            nodes,
            "{bot}"
        );
    }
}

#[test]
fn list_says_where_each_thing_comes_from() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "home/variants/3x3.toml",
        "title = \"Mine\"\nrules = \"grid\"\n[options]\nsize = [5, 5]\n",
    );
    sandbox.write("home/variants/bad.toml", "rules = 5\n");
    sandbox.run("list").succeeds().prints(&[
        "Mine",
        "variants/3x3.toml",
        "BROKEN",
        "connect4",
        "minimax",
        "medium",
        "grid",
        "built in",
    ]);
    assert_eq!(sandbox.json("show 3x3")["size"], json!([5, 5]));
}

#[test]
fn the_log_has_times_and_stays_off_standard_output() {
    let run = Sandbox::new().run("play -p random -p random --json -v").succeeds();
    assert_eq!(run.events("ended").len(), 1);
    run.complains(&["load{variant=", "turn{number=1", "search{number=1", "time.busy"]);
}

#[test]
fn every_command_has_examples_in_its_help() {
    let sandbox = Sandbox::new();
    let help = sandbox.run("--help").succeeds().prints(&["Examples:"]).stdout;
    let listed = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .take_while(|line| !line.is_empty());
    let commands: Vec<_> = listed
        .filter_map(|line| line.strip_prefix("  ")?.split(' ').next())
        .filter(|name| !["", "help"].contains(name))
        .collect();
    assert!(commands.contains(&"perft"));
    for command in commands {
        sandbox.run(&format!("{command} --help")).succeeds().prints(&["Examples:"]);
    }
}

#[test]
fn completions_and_the_manual_page_cover_the_commands() {
    let sandbox = Sandbox::new();
    sandbox.write("noughts.bash", sandbox.run("completions bash").succeeds().stdout);
    let complete = "source noughts.bash; COMP_WORDS=(noughts play --res); COMP_CWORD=2; _noughts noughts --res play; echo $COMPREPLY";
    let output = std::process::Command::new("bash")
        .args(["-c", complete])
        .current_dir(sandbox.path())
        .output()
        .unwrap();
    assert_eq!(output.stdout, b"--resume\n");
    sandbox.run("manual").succeeds().prints(&[".TH noughts 1", "NOUGHTS PERFT", "\\-\\-resume"]);
    sandbox.run("--version").succeeds().prints(&[env!("CARGO_PKG_VERSION")]);
}
