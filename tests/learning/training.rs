//! `noughts train`.

use rustix::process::Signal;
use serde_json::json;

use crate::support::live::{Live, signal, until};
use crate::support::{Sandbox, assert_has};
use crate::{COUNT, names, recall, script, with_bot};

const ENDLESS: &str = "train 3x3 bot.lua --games 1000000000";

#[test]
fn the_curve_has_the_learners_results_and_the_seats_rotate() {
    let finish = "local name = game:seat() .. ':' .. game:score(game:seat())
        memory[name] = (memory[name] or 0) + 1";
    let sandbox = with_bot("assert(game:turn() == game:seat())", finish);
    let trained = sandbox.json("train 3x3 bot.lua --against random --against easy --games 40");
    let curve = trained["curve"].as_array().unwrap();
    assert_eq!((&trained["games"], curve.len(), &curve[1]["games"]), (&json!(40), 10, &json!(8)));
    let points = curve.iter().map(|point| 8.0 * point["score"].as_f64().unwrap()).sum::<f64>();
    let count = |names: &str| {
        let terms: Vec<_> = names.split(' ').map(|it| format!("(memory['{it}'] or 0)")).collect();
        recall(&sandbox, &terms.join(" + ")).parse::<f64>().unwrap()
    };
    assert_eq!(points, count("1:1 1:1 1:0 2:1 2:1 2:0"));
    assert_eq!([count("1:1 1:0 1:-1"), count("2:1 2:0 2:-1")], [20.0, 20.0]);
    assert_eq!(names(&sandbox), ["bot.lua", "bot.memory"]);
}

#[test]
fn a_run_in_two_parts_is_the_same_as_one_run_with_that_seed() {
    let train = |runs: &[&str]| {
        let sandbox = Sandbox::new();
        for flags in runs {
            sandbox.run(&format!("train 3x3 matchboxes {flags}")).succeeds();
        }
        sandbox.read("home/matchboxes.memory")
    };
    let whole = train(&["--seed 5 --games 60"]);
    assert_eq!(whole, train(&["--seed 5 --games 23", "--seed 5 --games 37"]));
    assert_ne!(whole, train(&["--seed 6 --games 60"]));
}

#[test]
fn an_opponent_with_the_same_script_does_not_learn() {
    let sandbox = with_bot("assert(game:learning() or memory.games == nil)", COUNT);
    let trained = sandbox.json("train 3x3 bot.lua --against bot.lua --games 6");
    assert_eq!((&trained["forfeits"], &*recall(&sandbox, "memory.games")), (&json!(0), "6"));
}

#[test]
fn an_opponents_forfeit_is_a_win_and_one_that_cannot_start_is_an_error() {
    let sandbox = with_bot("", &format!("assert(game:score(game:seat()) == 1) {COUNT}"));
    sandbox.write("bad.lua", script("error('no idea')", ""));
    let train = || sandbox.run("train 3x3 bot.lua --against bad.lua --games 2");
    train().succeeds().complains(&["forfeited 2 games", "no idea"]);
    sandbox.write("bad.lua", "return {");
    train().exits(1).complains(&["bad cannot start", "bad.lua:1"]);
    assert_eq!(recall(&sandbox, "memory.games"), "2");
}

#[test]
fn a_failing_script_keeps_every_earlier_game_and_nothing_of_the_last() {
    let fail = |how| format!("if memory.games == 51 then memory.spoilt = true {how} end");
    for (choose, finish, message) in [
        (fail("error('oops')"), COUNT.into(), "bot.lua:3: oops"),
        (fail("while true do end"), COUNT.into(), "ran out of time"),
        (String::new(), format!("{COUNT} {}", fail("error('oops')")), "bot.lua:6: oops"),
        (
            String::new(),
            format!("{COUNT} {}", fail("memory.a = { { print } }")),
            ".a[1][1]` is a function",
        ),
    ] {
        let sandbox = with_bot(&choose, &finish);
        let run = sandbox.run("train 3x3 bot.lua --against random --time 0.2");
        run.exits(1).complains(&[message, "of this run, in seat"]).prints(&["played 5"]);
        let kept = if choose.is_empty() { "50\tnil" } else { "51\tnil" };
        assert_eq!(recall(&sandbox, "memory.games, memory.spoilt"), kept);
    }
}

#[test]
fn a_script_that_is_stuck_in_the_library_is_stopped() {
    let stuck = "if memory.games then (('a'):rep(5000)):find(('a-'):rep(9) .. 'b') end";
    let sandbox = with_bot(stuck, COUNT);
    sandbox.run("train 3x3 bot.lua").exits(1).complains(&["bot.lua: it is stuck"]);
}

#[test]
fn the_curve_has_ten_points_when_the_games_are_no_multiple_of_ten() {
    let trained = with_bot("", COUNT).json("train 3x3 bot.lua --games 52");
    let ends: Vec<_> = trained["curve"].as_array().unwrap().iter().map(|at| &at["games"]).collect();
    assert_eq!(ends, [5, 10, 15, 20, 26, 31, 36, 41, 46, 52]);
}

#[test]
fn ctrl_c_keeps_the_finished_games() {
    let sandbox = with_bot("", &format!("{COUNT} if memory.games == 100 then print('far') end"));
    let training = Live::start(&sandbox, &format!("{ENDLESS} --json"));
    training.expect("far");
    signal(&[training.pid()], Signal::INT);
    let (status, output) = training.finish();
    let line = output.lines().find(|line| line.starts_with('{')).unwrap();
    let trained: serde_json::Value = serde_json::from_str(line).unwrap();
    assert_eq!((status, trained["curve"].as_array().unwrap().len()), (Some(130), 10));
    assert_eq!(trained["curve"][9]["games"], trained["games"]);
    assert_eq!(recall(&sandbox, "memory.games // 2"), trained["games"].to_string());
    assert_eq!(names(&sandbox), ["bot.lua", "bot.memory"]);
}

#[test]
fn ctrl_c_does_not_wait_for_a_slow_opponent() {
    let sandbox = with_bot("print('moving')", COUNT);
    let training = Live::start(&sandbox, "train gomoku bot.lua --against mcts:time=9999");
    training.expect("moving");
    signal(&[training.pid()], Signal::INT);
    let (status, output) = training.finish();
    assert_eq!(status, Some(130));
    assert_has(&output, &["played 0 games", "Stopped"]);
}

#[test]
fn a_second_trainer_is_refused_and_a_kill_keeps_the_last_save() {
    let sandbox = with_bot("", COUNT);
    let training = Live::start(&sandbox, ENDLESS);
    until(|| sandbox.path().join("bot.memory").exists());
    for command in ["train 4x4 ./bot.lua", "play 3x3 -p random -p bot.lua --learn"] {
        sandbox.run(command).exits(2).complains(&["bot.memory: another `train`"]);
    }
    sandbox.run("think 3x3 bot.lua").succeeds();
    signal(&[training.pid()], Signal::KILL);
    training.finish();
    until(|| sandbox.run("train 3x3 bot.lua --games 1").status == Some(0));
    let in_all = sandbox.json("train 3x3 bot.lua --games 1")["games_in_all"].as_u64().unwrap();
    assert!(in_all > 2);
    assert_eq!(recall(&sandbox, "memory.games"), (2 * in_all).to_string());
    assert_eq!(names(&sandbox), ["bot.lua", "bot.memory"]);
}

#[test]
fn what_cannot_learn_is_told_so() {
    let sandbox = with_bot("", "");
    sandbox.run("train 3x3 hard").exits(2).complains(&["hard is not a Lua bot"]);
    sandbox.run("train 3x3 bot.lua:rate=1").exits(2).complains(&["rate"]);
    sandbox.run("train 3x3 bot.lua --games 0").exits(2);
    sandbox.run("train 3x3 bot.lua --games 3").succeeds().complains(&["learnt nothing"]);
    assert_eq!(names(&sandbox), ["bot.lua"]);
}
