//! `play --learn`, and the commands that only read a memory.

use crate::support::Sandbox;
use crate::{COUNT, names, recall, script, with_bot};

const AGAINST_A_PERSON: &str = "play 3x3 -p human -p bot.lua --learn --ui plain";

#[test]
fn other_commands_start_each_game_from_the_file_and_never_finish() {
    let choose = "if not game:learning() and #game:history() < 2 then
        assert(memory.games == 6 and memory.inner.n == 1) memory.games, memory.inner.n = 0, 0 end";
    let finish = format!("assert(game:learning()) {COUNT} memory.inner = {{ n = 1 }}");
    let sandbox = with_bot(choose, &finish);
    sandbox.run("train 3x3 bot.lua --games 3").succeeds();
    let before = sandbox.read("bot.memory");
    for command in [
        "think 3x3 bot.lua",
        "check bot.lua",
        "arena 3x3 bot.lua --games 6",
        "play 3x3 -p bot.lua -p bot.lua --json",
    ] {
        let run = sandbox.run(command).succeeds();
        assert!(!(run.stdout + &run.stderr).contains("assert"), "{command}");
    }
    assert_eq!(sandbox.read("bot.memory"), before);
    assert_eq!(names(&sandbox), ["bot.lua", "bot.memory"]);
}

#[test]
fn a_resigned_game_is_over_and_an_unfinished_one_teaches_nothing() {
    let finish = "assert(game:over() and not game:turn() and #game:moves() == 0)
        memory[#memory + 1] = #game:history() .. ':' .. game:score(game:seat())";
    let sandbox = with_bot("memory.moves = (memory.moves or 0) + 1", finish);
    for input in ["resign\n", "1,1\nundo\n0,0\nresign\n", "1,1\nquit\n"] {
        sandbox.run_with_input(AGAINST_A_PERSON, input);
    }
    assert_eq!(recall(&sandbox, "table.concat(memory, ' '), memory.moves"), "0:1 2:1\t1");
    assert_eq!(names(&sandbox), ["bot.lua", "bot.memory"]);
}

#[test]
fn each_game_of_a_sitting_starts_from_the_last() {
    let sandbox = with_bot("", &format!("{COUNT} print('game ' .. memory.games)"));
    let run = sandbox.run_with_input(AGAINST_A_PERSON, "resign\ny\nresign\ny\nresign\n");
    assert!((run.stdout + &run.stderr).contains("game 3"));
    assert_eq!(recall(&sandbox, "memory.games"), "3");
}

#[test]
fn an_error_in_finish_is_shown_and_changes_neither_result_nor_memory() {
    let sandbox = with_bot("", &format!("{COUNT} assert(game:seat() == 1, 'oops')"));
    let run = sandbox.run("play 3x3 -p bot.lua -p bot.lua --learn --ui plain");
    let all = run.stdout + &run.stderr;
    assert!(all.contains("has not learnt from this game: bot.lua:6: oops"), "{all}");
    assert!(!all.contains("forfeit"), "{all}");
    assert_eq!(names(&sandbox), ["bot.lua"]);
}

#[test]
fn a_tournament_knows_a_bot_by_its_memory_of_that_game() {
    let sandbox = with_bot("", COUNT);
    let lines_after = |train: &str| {
        sandbox.run(&format!("train {train} bot.lua --games 1")).succeeds();
        sandbox.run("arena 3x3 bot.lua random --games 4 --seed 1 --out games.jsonl").succeeds();
        sandbox.read("games.jsonl").lines().filter(|line| line.contains("\"winners\"")).count()
    };
    assert_eq!(["4x4", "4x4", "3x3", "4x4", "3x3"].map(lines_after), [4, 4, 8, 8, 12]);
}

#[test]
fn bots_that_share_workers_keep_their_own_memories() {
    let sandbox = Sandbox::new();
    for name in ["a", "b", "c"] {
        let check = format!("assert(game:learning() or memory.name == '{name}')");
        sandbox.write(&format!("{name}.lua"), script(&check, &format!("memory.name = '{name}'")));
        sandbox.run(&format!("train 3x3 {name}.lua --games 1")).succeeds();
    }
    sandbox.write("d.lua", script("assert(next(memory) == nil) ", ""));
    let run = sandbox.run("arena 3x3 a.lua b.lua c.lua d.lua --games 4 --jobs 1").succeeds();
    assert!(!(run.stdout + &run.stderr).contains("assert"));
}

#[test]
fn learn_warns_if_no_player_can_learn() {
    let run = Sandbox::new().run("play 3x3 -p random -p easy --learn --ui plain");
    run.succeeds().complains(&["only a bot in Lua can learn"]);
}
