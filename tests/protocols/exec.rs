//! `exec:command=...`.

use serde_json::{Value, json};

use crate::mock_player;
use crate::support::{REPOSITORY, Run, Sandbox};

const CENTRE: &str = r#"echo '{"command":"move","move":"1,1"}'"#;
const FIRST_LEGAL: &str =
    r#"move=${line#*'"legal":["'}; echo "{\"command\":\"move\",\"move\":\"${move%%'"'*}\"}""#;

/// A shell script that keeps its events in `received`, and does this on each turn.
fn mock(before: &str, on_turn: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let each_line = format!(
        r#"printf '%s\n' "$line" >> received; case $line in *'"event":"turn"'*) {on_turn};; esac"#
    );
    sandbox.write("bot.sh", format!("{before}\nwhile read -r line; do {each_line}; done\n"));
    sandbox
}

fn think(on_turn: &str) -> Run {
    mock("", on_turn).run(&format!("think 3x3 {} --moves 0,0", mock_player("exec", "sh bot.sh")))
}

fn received(sandbox: &Sandbox) -> Vec<Value> {
    sandbox.read("received").lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn with_example() -> (Sandbox, String) {
    let sandbox = Sandbox::new();
    sandbox.write("bot.py", std::fs::read(format!("{REPOSITORY}/examples/bot.py")).unwrap());
    (sandbox, mock_player("exec", "python3 bot.py"))
}

fn assert_plays_every_variant(sandbox: &Sandbox, bot: &str) {
    let variants: Vec<_> =
        std::fs::read_dir(format!("{REPOSITORY}/config/variants")).unwrap().collect();
    assert!(variants.len() >= 15);
    for file in variants {
        let name = file.unwrap().path().file_stem().unwrap().to_str().unwrap().to_owned();
        let run =
            sandbox.run(&format!("play {name} -p random -p {bot} --ui json --seed 1")).succeeds();
        assert_ne!(run.events("ended")[0]["reason"], "forfeit", "{name}: {}", run.stdout);
    }
}

#[test]
fn a_program_plays_every_variant() {
    assert_plays_every_variant(&mock("", FIRST_LEGAL), &mock_player("exec", "sh bot.sh"));
}

#[test]
fn the_seed_of_a_turn_follows_the_seed_of_the_game() {
    let seed_of_turn = |seed| {
        let sandbox = mock("", CENTRE);
        sandbox.json(&format!("think 3x3 {} --seed {seed}", mock_player("exec", "sh bot.sh")));
        received(&sandbox).iter().find(|event| event["event"] == "turn").unwrap()["seed"].clone()
    };
    assert_eq!(seed_of_turn(1), seed_of_turn(1));
    assert_ne!(seed_of_turn(1), seed_of_turn(2));
}

#[test]
fn the_python_example_is_the_one_in_the_docs() {
    let page = std::fs::read_to_string(format!("{REPOSITORY}/docs/protocols.md")).unwrap();
    assert!(page.contains(&with_example().0.read("bot.py")));
}

#[test]
#[ignore = "needs Python 3; run `cargo test recipe -- --ignored`"]
fn recipe_for_python_plays_every_variant_and_follows_the_seed() {
    let (sandbox, bot) = with_example();
    assert_plays_every_variant(&sandbox, &bot);
    let think = |seed| sandbox.json(&format!("think gomoku {bot} --seed {seed}"))["move"].clone();
    assert_eq!(think(1), think(1));
    assert_ne!(think(1), think(2));
}

#[test]
fn it_receives_the_events_of_the_json_front_end_but_only_its_own_turns() {
    let sandbox = mock("", FIRST_LEGAL);
    let play = format!(
        "play 3x3 -p random -p {} --ui json --seed 1 --nodes 7",
        mock_player("exec", "sh bot.sh")
    );
    let mut expected = sandbox.run(&play).succeeds().json_lines();
    expected.retain(|event| event["event"] != "turn" || event["seat"] == 2);
    let mut received = received(&sandbox);
    assert_eq!(
        [&received[0]["seat"], &received[0]["time"], &received[0]["nodes"]],
        [&json!(2), &json!(60.0), &json!(7)]
    );
    // On a busy machine it may be stopped before it has noted the game's end.
    let last_turn = expected.iter().rposition(|event| event["event"] == "turn").unwrap();
    assert!(received.len() > last_turn);
    for (received, expected) in received.iter_mut().zip(&expected) {
        received.as_object_mut().unwrap().retain(|key, _| expected.get(key).is_some());
        assert_eq!(received, expected);
    }
}

#[test]
fn an_audit_takes_moves_back_with_undone() {
    let sandbox = mock("", FIRST_LEGAL);
    let run = sandbox
        .run(&format!("audit 3x3 {} --jobs 1 --json", mock_player("exec", "sh bot.sh")))
        .exits(1);
    assert_eq!(run.json_lines()[0]["losing_game"].as_array().unwrap().len(), 5);
    let (mut moves, mut undos) = (Vec::new(), 0);
    for event in received(&sandbox) {
        match event["event"].as_str().unwrap() {
            "started" => moves.clear(),
            "moved" => moves.push(event["move"].as_str().unwrap().to_owned()),
            "undone" => {
                moves.truncate(moves.len() - event["count"].as_u64().unwrap() as usize);
                undos += 1;
            }
            "turn" => {
                let marks = event["position"]["marks"].as_object().unwrap();
                assert!(
                    marks.len() == moves.len() && moves.iter().all(|cell| marks.contains_key(cell))
                );
            }
            _ => {}
        }
    }
    assert!(undos > 10);
}

#[test]
fn a_wrong_answer_forfeits_and_is_quoted() {
    for (on_turn, complaint) in [
        (r#"echo '{"command":"move","move":"0,0"}'"#, "illegal move `0,0`: 0,0 is already taken"),
        (r#"echo '{"command":"move","move":"banana"}'"#, "illegal move `banana`"),
        (r#"echo '{"command":"move","move":4}'"#, "has no string `move`"),
        (r#"echo "{'command': 'move'}""#, "is not JSON"),
        (r#"echo '{"command":"undo"}'"#, "not a command for a bot"),
        (r#"echo '{"command":"resign"}'"#, "it resigned"),
        ("echo 1,1", "a move without its command"),
        (
            "echo 'ValueError: oops' >&2; exit 7",
            "exited with status 7\nLast output:\nValueError: oops",
        ),
        ("kill -SEGV $$", "segmentation fault"),
        ("head -c 2000000 /dev/zero", "past the limit of 1 MiB"),
    ] {
        think(on_turn).exits(1).complains(&["mock forfeits", complaint, "To see it again"]);
    }
}

#[test]
fn notes_and_other_line_endings_do_no_harm() {
    let answer = r#"printf '\357\273\277{"command": "MOVE", "move": "1,1", "nodes": 42}\r\n'"#;
    think(&format!("echo thinking; echo; echo hard >&2; {answer}"))
        .succeeds()
        .prints(&["plays 1,1", "42"])
        .complains(&["thinking"]);
    think(r#"printf '{"command":"move","move":"1,1"}'; exit"#).succeeds().prints(&["plays 1,1"]);
}

#[test]
fn loading_has_its_own_time_and_a_move_gets_none_of_it() {
    let think = |before: &str, on_turn: &str, limits: &str| {
        mock(before, on_turn).run(&format!("think 3x3 'exec:{limits},command=sh bot.sh'"))
    };
    think("sleep 1.5; read -r started; sleep 1.5", CENTRE, "time=1,loading=60").succeeds();
    think("sleep 600", CENTRE, "time=60").exits(1).complains(&["still loading after 2 s"]);
    think("", &format!("sleep 20; {CENTRE}"), "time=0.1,loading=60")
        .exits(1)
        .complains(&["no move within its 0.1 s", "flush"]);
    think("", "yes chatter", "time=0.05,loading=60").exits(1).complains(&["ran out of time"]);
}

#[test]
fn with_a_clock_it_is_told_what_is_left_and_loses_on_time() {
    let sandbox = mock("", ":");
    let bot = mock_player("exec", "sh bot.sh");
    let run = sandbox.run(&format!("play 3x3 -p {bot} -p random --clock 0.02+1 --json")).succeeds();
    let ended = &run.events("ended")[0];
    assert_eq!(
        json!([ended["reason"], ended["seat"], ended["clocks"]]),
        json!(["time", 1, [0.0, 1.2]])
    );
    let received = received(&sandbox);
    assert_eq!(received[0]["clock"], json!({"seconds": 1.2, "increment": 1.0}));
    assert_eq!(json!([received[1]["clocks"], received[1]["time"]]), json!([[1.2, 1.2], 0.6]));
}
