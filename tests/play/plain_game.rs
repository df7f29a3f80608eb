use crate::support::Sandbox;

const TWO_HUMANS: &str = "play -p human:name=Ada -p human:name=Bob";

#[test]
fn a_win_names_the_mark_and_the_line_and_offers_another_game() {
    let run = Sandbox::new()
        .run_with_input(TWO_HUMANS, "0 0\n(1,0)\n0, 1\r\n [1 1] \n0,2\ny\n")
        .succeeds();
    assert_eq!(run.stdout.matches("Tic-tac-toe: Ada (X) and Bob (O)").count(), 2);
    run.prints(&[
        "0 [X][X][X]\n1  O  O  .",
        "Ada (X) wins with the line 0,0 0,1 0,2.",
        "Play again?",
    ]);
}

#[test]
fn a_full_board_is_a_tie() {
    Sandbox::new()
        .run_with_input(TWO_HUMANS, "0,0\n1,1\n2,2\n0,1\n2,1\n2,0\n0,2\n1,2\n1,0\nn\n")
        .succeeds()
        .prints(&["draw", "tie"]);
}

#[test]
fn a_taken_cell_is_asked_again_however_many_times() {
    let run = Sandbox::new().run_with_input(TWO_HUMANS, "1,1\n".repeat(3001) + "0,0\n").succeeds();
    assert_eq!(run.stdout.matches("1,1 is already taken by X.\nBob (O), your move:").count(), 3000);
    run.prints(&["0 (O) .  ."]);
}

#[test]
fn a_bad_move_gets_an_example_that_is_legal() {
    let sandbox = Sandbox::new();
    for bad in [
        "3,3",
        "-1,0",
        "a1",
        "1",
        "1,1,1",
        "1,,1",
        "1.5,1",
        "99999999999999999999999,1",
        "X@",
        "é-é",
        "\u{1b}[2J",
    ] {
        let shown = sandbox
            .run_with_input(&format!("{TWO_HUMANS} --moves '1,0 0,1'"), format!("{bad}\n"))
            .succeeds()
            .stdout;
        assert!(!shown.contains('\u{1b}'));
        let reply = shown.split("your move:").nth(1).unwrap().replace('\n', " ");
        let example = reply
            .split("For example: ")
            .nth(1)
            .unwrap_or_else(|| panic!("{bad}: {reply}"))
            .split(' ')
            .next()
            .unwrap();
        sandbox.run(&format!("show 3x3 --moves '1,0 0,1 {example}'")).succeeds();
    }
}

#[test]
fn an_overlong_line_is_refused_and_the_game_goes_on() {
    Sandbox::new()
        .run_with_input(TWO_HUMANS, "1".repeat(1 << 20) + "\n1,1\n")
        .succeeds()
        .prints(&["64 KiB", "(X)"]);
}

#[test]
fn the_computer_answers_and_a_seeded_game_is_repeatable() {
    let play = || {
        Sandbox::new()
            .run_with_input("play --seed 7", "1,1\nundo\n0,0\nresign\ny\nquit\nnever read\n")
            .succeeds()
    };
    assert_eq!(play().stdout, play().stdout);
    play().prints(&[
        "medium (O) plays",
        "Took back 2 moves.",
        "human (X) resigns. medium (O) wins.",
        "medium (X) and human (O)",
    ]);
}

#[test]
fn help_hint_and_moves_leave_the_turn_as_it_is() {
    let run = Sandbox::new()
        .run_with_input(&format!("{TWO_HUMANS} --moves '0,0 1,0 0,1 1,1'"), "HELP\nmoves\nhint\n")
        .succeeds();
    assert_eq!(run.stdout.matches("Ada (X), your move:").count(), 4);
    run.prints(&["resign", "0,2 1,2 2,0 2,1 2,2", "Hint: try 0,2."]);
}

#[test]
fn four_dimensions_ask_for_names() {
    let moves = "1,2,3\n1,2,3,4,1\n0,1,1,1\n1,2,3,4\n1,1,1,1\n4,4,4,4\n";
    let run = Sandbox::new()
        .run_with_input("play 4d", format!("Ada\nAda\nC\u{1b}y\n\n{moves}"))
        .succeeds();
    assert!(
        run.stdout.lines().all(|line| line.chars().count() <= 80 || line.starts_with("Who is")),
        "{}",
        run.stdout
    );
    assert!(!run.stdout.contains('\u{1b}'));
    run.prints(&[
        "Ada (X), Ada 2 (O) and C\\u{1b}y (A)",
        "x=4",
        "y=4",
        "has 3 numbers",
        "has 5 numbers",
        "from 1 to 4",
        "For example: 1,2,3,4",
        ". (A)\n",
    ]);
}

#[test]
fn a_lone_player_gets_the_computer() {
    Sandbox::new()
        .run_with_input("play 4d", "Ada\n\n1,2,3,4\n")
        .succeeds()
        .prints(&["Ada (X) and medium (O)", "medium (O) plays"]);
}

#[test]
fn sixty_four_players_have_different_marks_and_can_fill_the_board() {
    let sandbox = Sandbox::new();
    let mut cells: Vec<String> =
        serde_json::from_value(sandbox.json("show 4d")["legal"].clone()).unwrap();
    // In reading order each seat's four cells would be a line.
    cells[192..].rotate_left(1);
    let end = sandbox.json(&format!("show 4d --seats 64 --moves '{}'", cells.join(" ")));
    let marks: std::collections::HashSet<_> =
        end["marks"].as_object().unwrap().values().map(|mark| mark.as_str()).collect();
    assert_eq!((marks.len(), &end["outcome"]["winners"]), (64, &serde_json::json!([])));
}

#[test]
fn rules_that_fail_do_not_lose_the_game_so_far() {
    let sandbox = Sandbox::new();
    let wild =
        std::fs::read_to_string(format!("{}/scripts/rules/wild.lua", crate::support::REPOSITORY))
            .unwrap();
    sandbox.write("v.toml", "rules = \"mine.lua\"\n");
    for fault in ["error('oops')", "while true do end"] {
        sandbox.write(
            "mine.lua",
            wild.replace("state:place(", &format!("if move.to == 9 then {fault} end state:place(")),
        );
        let run = sandbox.run_with_input("play v.toml -p human -p human", "X@1,1\nO@1,2\nX@3,3\n");
        run.exits(1).complains(&["mine.lua", "--moves 'X@1,1 O@1,2'"]);
    }
}
