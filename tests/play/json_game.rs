use serde_json::{Value, json};

use crate::support::Sandbox;

fn commands(words: &str) -> String {
    let command = |word: &str| {
        if word.contains(',') {
            json!({"command": "move", "move": word})
        } else {
            json!({"command": word})
        }
    };
    words.split(' ').map(|word| format!("{}\n", command(word))).collect()
}

fn kinds(events: &[Value]) -> String {
    events.iter().map(|event| event["event"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

#[test]
fn events_come_in_order() {
    let run = Sandbox::new()
        .run_with_input(
            "play -p random --ui json",
            commands("1,1 1,1 undo resign undo restart quit"),
        )
        .succeeds();
    let events = run.json_lines();
    assert_eq!(
        kinds(&events),
        "started turn moved turn moved turn rejected undone turn ended rejected started turn moved turn"
    );
    assert_eq!(
        (&events[0]["players"], &events[11]["players"]),
        (&json!(["human", "random"]), &json!(["random", "human"]))
    );
    assert_eq!(
        (&events[2], &events[7]),
        (
            &json!({"event": "moved", "seat": 1, "move": "1,1"}),
            &json!({"event": "undone", "count": 2})
        )
    );
    let ended = &events[9];
    assert_eq!(
        (&ended["winners"], &ended["reason"], &ended["seat"]),
        (&json!([2]), &json!("resigned"), &json!(1))
    );
    assert_eq!(
        (&ended["position"]["turn"], &ended["position"]["outcome"]["seat"]),
        (&json!(null), &json!(1))
    );
}

#[test]
fn seats_that_were_all_given_do_not_rotate() {
    let started = Sandbox::new()
        .run_with_input("play -p human -p random --json", commands("restart"))
        .succeeds()
        .events("started");
    assert_eq!(started[0]["players"], started[1]["players"]);
}

#[test]
fn a_bad_line_is_rejected_and_the_game_goes_on() {
    let bad = [
        "1,1",
        "{",
        "[]",
        "{\"command\": \"jump\"}",
        "{\"command\": \"move\"}",
        "{\"command\": \"move\", \"move\": 5}",
        &"[".repeat(5000),
    ];
    let run = Sandbox::new()
        .run_with_input(
            "play -p human -p human --json",
            format!("\u{feff}{}\r\n\n{}", bad.join("\n"), commands("1,1")),
        )
        .succeeds();
    assert_eq!((run.events("rejected").len(), run.events("moved").len()), (bad.len(), 1));
}

#[test]
fn undo_goes_round_the_table_and_then_is_refused() {
    let input = commands("1,1,1,1 1,1,1,2 1,1,1,3 1,1,1,4 undo undo undo undo undo");
    let run = Sandbox::new()
        .run_with_input("play 4d -p human -p human -p human --json", input)
        .succeeds();
    assert_eq!((run.events("undone").len(), run.events("rejected").len()), (4, 1));
    assert_eq!(run.events("turn").last().unwrap()["position"]["marks"], json!({}));
}

#[test]
fn bots_alone_play_one_game_that_the_seed_fixes() {
    let sandbox = Sandbox::new();
    let play = |seed: u32| {
        sandbox
            .run(&format!("play 4d -p mcts -p easy -p random --nodes 200 --seed {seed} --json"))
            .succeeds()
    };
    assert_eq!(play(1).events("ended").len(), 1);
    assert_eq!(play(1).stdout, play(1).stdout);
    assert_ne!(play(1).stdout, play(2).stdout);
}

#[test]
fn equal_names_are_told_apart() {
    let sandbox = Sandbox::new();
    for file in ["class/alice/bot.toml", "class/bob/bot.toml"] {
        sandbox.write(file, "strategy = \"random\"\n");
    }
    let run = sandbox.run("play 4d -p class/alice/bot.toml -p class/bob/bot.toml -p random -p random -p mcts:nodes=1 -p mcts:nodes=1,name=small --json");
    assert_eq!(
        run.succeeds().events("started")[0]["players"],
        json!(["alice/bot", "bob/bot", "random", "random 2", "mcts:nodes=1", "small"])
    );
}

#[test]
fn run_for_counts_ticks_from_the_clock() {
    Sandbox::new()
        .run("play -p random -p random --json --run-for 0.5")
        .succeeds()
        .complains(&["ticks fired: 10, handled: ", "slowest search"]);
}
