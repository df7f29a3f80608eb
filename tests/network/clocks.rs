//! `--clock` in `play`, `host` and `arena`.

use serde_json::{Value, json};

use crate::support::Sandbox;
use crate::support::live::Live;
use crate::{Host, command, join, join_last, play, play_in_turn};

fn clocks(event: &Value) -> [f64; 2] {
    serde_json::from_value(event["clocks"].clone()).unwrap()
}

#[test]
fn undo_puts_the_clocks_back_and_the_flag_still_falls() {
    let sandbox = Sandbox::new();
    let mut game = Live::start(
        &sandbox,
        "play -p human -p random --clock 0.05+100 --json --record games.jsonl",
    );
    game.send(&play("1,1"));
    assert_eq!(clocks(&game.event("turn")), [3.0, 3.0]);
    let [own, other] = clocks(&game.event("turn"));
    assert!(own > 100.0 && own <= 103.0 && other == 3.0);
    game.event("turn");
    game.send(&command("undo"));
    assert_eq!(clocks(&game.event("turn")), [3.0, 3.0]);
    let ended = game.event("ended");
    assert_eq!(json!([ended["reason"], ended["seat"], ended["winners"]]), json!(["time", 1, [2]]));
    assert_eq!(clocks(&ended), [0.0, 3.0]);
    game.finish();
    sandbox.run("replay games.jsonl").succeeds().prints(&["ran out of time"]);
}

#[test]
fn the_record_has_the_time_after_each_move_and_resume_goes_on_from_there() {
    let sandbox = Sandbox::new();
    let start = "play -p human -p human --clock 10+100 --json --record games.jsonl";
    let before = sandbox.run_with_input(start, play("1,1")).succeeds().events("turn");
    let after = sandbox.run_with_input("play --resume --json", command("resign")).succeeds();
    let left = clocks(&before[1])[0];
    assert!(left > 600.0);
    assert_eq!(clocks(&after.events("turn")[0])[0], left);
    let game: Value =
        serde_json::from_str(sandbox.read("games.jsonl").lines().last().unwrap()).unwrap();
    assert_eq!(game["clock"], json!({"seconds": 600.0, "increment": 100.0}));
    assert_eq!(json!([game["times_left"], game["clocks"][0]]), json!([[left], left]));
}

#[test]
fn a_hosted_clock_starts_when_all_have_come_and_runs_while_its_player_is_away() {
    let sandbox = Sandbox::new();
    let mut host = Host::start(&sandbox, "3x3 --clock 0.05+0");
    let watcher = join(host.watch(), "");
    let mut guest = join_last(&host, 2);
    assert_eq!(clocks(&watcher.event("turn")), [3.0, 3.0]);
    play_in_turn(&mut [&mut host.program, &mut guest], "1,1");
    drop(guest);
    host.program.expect("away");
    let seen = join(host.seat(2), "Ada").expect("clocks");
    assert!(clocks(&serde_json::from_str(seen.lines().last().unwrap()).unwrap())[1] < 3.0);
    assert_eq!(
        json!([host.program.event("ended")["reason"], watcher.event("ended")["seat"]]),
        json!(["time", 2])
    );
}

#[test]
fn a_local_clock_waits_for_the_page() {
    let sandbox = Sandbox::new();
    let program = Live::start(&sandbox, "play --ui web --clock 0.01+0");
    let link = program.expect("http://").split_whitespace().last().unwrap().to_owned();
    std::thread::sleep(std::time::Duration::from_millis(700));
    assert!(clocks(&crate::socket::Socket::open(&link).event("turn"))[0] > 0.0);
}

#[test]
fn bots_share_out_their_time_whatever_their_own_budget() {
    let sandbox = Sandbox::new();
    let arena =
        "arena connect4 best mcts monte-carlo --clock 0.03+0 --time 60 --games 2 --out games.jsonl";
    assert_eq!(sandbox.json(arena)["games"], 6);
    for game in sandbox.read("games.jsonl").lines().filter(|line| line.contains("times_left")) {
        assert_eq!(serde_json::from_str::<Value>(game).unwrap()["reason"], "rules", "{game}");
    }
    assert_eq!(sandbox.read("games.jsonl").matches("times_left").count(), 6);
    let other = arena.replace("0.03+0", "1+0");
    sandbox.run(&other).exits(2).complains(&["clock"]);
}

#[test]
fn a_script_is_told_what_is_left_and_one_that_never_answers_loses_on_time() {
    let sandbox = Sandbox::new();
    let tell = "print(game:clock()) print(game:clock(2))";
    sandbox.write(
        "tell.lua",
        format!("return {{ choose = function(game) {tell} return game:moves()[1] end }}"),
    );
    sandbox
        .run("play -p tell.lua -p random --clock 2+1.5 --json")
        .succeeds()
        .complains(&["120.0", "1.5"]);
    sandbox.run("play -p tell.lua -p random --json").succeeds().complains(&["nil"]);
    sandbox.write("stuck.lua", "return { choose = function() while true do end end }");
    let run = sandbox.run("play -p stuck.lua -p random --clock 0.005+0 --json").succeeds();
    assert_eq!(run.events("ended")[0]["reason"], "time");
}

#[test]
fn a_clock_that_makes_no_sense_is_refused() {
    for clock in ["0+5", "x", "3+", "3+-1", "nan+0", "inf+0", "1e9+0", "3+2+1", "''"] {
        Sandbox::new().run(&format!("play --clock {clock}")).exits(2).complains(&["as in 3+2"]);
    }
}
