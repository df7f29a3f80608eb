//! The stock bots and `bench`, through the binary. `plugins/combined/tests` has the searches' own.

mod own_games;
#[path = "../support/mod.rs"]
mod support;

use support::Sandbox;

const LADDER: [&str; 5] = ["random", "easy", "medium", "hard", "best"];

#[test]
fn every_stock_bot_but_random_takes_a_win_in_one() {
    let sandbox = Sandbox::new();
    for bot in ["minimax", "mcts", "easy", "medium", "hard", "best"] {
        for seed in 0..5 {
            let command =
                format!("think 3x3 {bot} --moves '1,1 0,1 2,0 1,0' --seed {seed} --nodes 1000");
            assert_eq!(sandbox.json(&command)["move"], "0,2", "{command}");
        }
    }
}

#[test]
fn every_stock_bot_answers_on_the_largest_board_with_one_node() {
    let sandbox = Sandbox::new();
    for bot in LADDER {
        let answer = sandbox.json(&format!("think gomoku {bot} --set size=128x128 --nodes 1"));
        assert!(answer["nodes"].as_u64().unwrap() <= 1, "{bot}: {answer}");
    }
}

/// The score of the first bot in one game, from 0 to 1.
fn score(sandbox: &Sandbox, variant: &str, mut bots: [&str; 2], nodes: u32, seed: usize) -> f64 {
    bots.rotate_left(seed % 2);
    // A time in the player's text replaces the file's, so that a busy machine changes no game.
    let [first, second] = bots.map(|bot| format!("-p {bot}:time=60"));
    let command =
        format!("play {variant} {first} {second} --ui json --nodes {nodes} --seed {seed}");
    let ended = sandbox.run(&command).succeeds().events("ended");
    assert_eq!(ended[0]["reason"], "rules", "{command}");
    ended[0]["winners"][0].as_u64().map_or(0.5, |seat| f64::from(seat as usize == 1 + seed % 2))
}

#[test]
fn each_bot_outscores_the_one_below_it_at_connect4() {
    const GAMES: usize = 16;
    let sandbox = Sandbox::new();
    for pair in LADDER[..4].windows(2) {
        let games =
            (0..GAMES).map(|seed| score(&sandbox, "connect4", [pair[1], pair[0]], 1000, seed));
        let total: f64 = games.sum();
        assert!(total > 0.6 * GAMES as f64, "{pair:?}: {total} of {GAMES}");
    }
}

#[test]
fn best_keeps_to_the_only_move_that_draws_at_misere() {
    let sandbox = Sandbox::new();
    for seed in 0..5 {
        let answer = sandbox.json(&format!("think misere best --nodes 100000 --seed {seed}"));
        let centre = &sandbox.json("show misere")["legal"][4];
        assert_eq!((&answer["move"], answer["score"].as_f64()), (centre, Some(0.0)));
    }
}

#[test]
fn bench_gives_rates_for_each_variant_and_a_steady_signature() {
    let sandbox = Sandbox::new();
    let bench = sandbox.json("bench 3x3 ultimate --round 0.001");
    for (result, variant) in bench["results"].as_array().unwrap().iter().zip(["3x3", "ultimate"]) {
        assert_eq!(result["variant"], variant);
        for rate in ["playouts_per_s", "mcts_sims_per_s", "two_thread_gain"] {
            assert!(result[rate].as_f64().unwrap() > 0.0, "{result}");
        }
    }
    let signature = format!("Signature: {} nodes.", bench["signature"].as_u64().unwrap());
    sandbox.run("bench torus --round 0.001").succeeds().prints(&[
        "torus",
        "playouts/s",
        &signature,
    ]);
    sandbox.run("bench 3x3 conect4").exits(2).complains(&["connect4"]);
}

#[test]
fn guidance_beats_four_times_the_random_games() {
    const GAMES: usize = 30;
    let sandbox = Sandbox::new();
    for variant in ["ultimate", "connect4"] {
        let bots = ["mcts:guided=true,nodes=1000", "mcts:nodes=4000"];
        let command = format!("arena {variant} {} --games {GAMES} --seed 1", bots.join(" "));
        let standings = sandbox.json(&command);
        assert!(standings["players"][0]["score"].as_f64().unwrap() > 0.7, "{standings}");
    }
}

#[test]
fn the_search_by_estimates_takes_a_win_in_one() {
    let sandbox = Sandbox::new();
    for seed in 0..6 {
        let run = sandbox
            .run(&format!("play ultimate -p easy -p random --json --nodes 99 --seed {seed}"));
        let moves = run.events("moved");
        let before: Vec<_> =
            moves[..moves.len() - 1].iter().map(|it| it["move"].as_str().unwrap()).collect();
        let before = before.join(" ");
        let chosen = sandbox.json(&format!("think ultimate hard --nodes 1 --moves '{before}'"));
        let after = sandbox.json(&format!(
            "show ultimate --moves '{before} {}'",
            chosen["move"].as_str().unwrap()
        ));
        let winners = &run.events("ended")[0]["winners"];
        assert!(winners[0].is_null() || after["outcome"]["winners"] == *winners, "{before}");
    }
}

#[test]
fn the_search_by_estimates_returns_to_a_win_that_looks_lost() {
    // The other moves lead to a draw that is too large to prove.
    let moves = "2,2,2,2 2,2,1,3 1,3,1,3 1,3,2,3 2,3,2,3 2,3,1,2 1,2,1,2 1,2,2,3 2,3,3,3 3,3,3,3 \
        3,3,3,1 3,1,3,1 3,1,3,3 3,3,1,1 1,1,1,1 1,1,1,2 1,2,1,1 1,1,3,2 3,2,3,2 3,2,3,1 3,1,2,3 \
        2,3,3,2 3,2,1,2 1,2,1,3 1,3,1,2 1,2,3,3 3,3,2,2 2,2,3,3 3,3,2,1 2,1,2,1 2,1,3,1 3,1,2,1 \
        2,1,3,3 3,3,3,2 3,2,2,1 2,1,2,2 2,2,3,2 3,2,2,2 2,2,1,2 3,1,1,1 1,1,3,3 3,3,1,3 1,3,3,3 \
        3,3,1,2";
    let bot = "mcts:guided=true,time=60,threads=1 --nodes 50000 --seed 1";
    let answer = Sandbox::new().json(&format!("think ultimate {bot} --moves '{moves}'"));
    assert!(answer["move"] == "2,3,1,3" && answer["score"] == 1.0, "{answer}");
}

#[test]
fn threads_that_share_the_tree_of_estimates_prove_what_the_solver_does() {
    let (sandbox, bot) = (Sandbox::new(), "mcts:guided=true,time=60 --threads 3");
    assert_eq!(sandbox.json(&format!("think ultimate {bot} --nodes 3000"))["nodes"], 3000);
    for seed in 0..8 {
        let players = "-p hard:time=60 -p hard:time=60";
        let run = sandbox.run(&format!("play ultimate {players} --json --nodes 30 --seed {seed}"));
        let moves = run.events("moved");
        let before = moves[..moves.len() - 5].iter().map(|it| it["move"].as_str().unwrap());
        let position = format!("--moves '{}'", before.collect::<Vec<_>>().join(" "));
        let value = sandbox.json(&format!("solve ultimate {position}"))["value"].clone();
        let score =
            ["loss", "draw", "win"].iter().position(|&it| value == it).unwrap() as f64 - 1.0;
        let answer = sandbox.json(&format!("think ultimate {bot} --nodes 200000 {position}"));
        // With one move to choose from, it does not search.
        let is_forced = sandbox.json(&format!("show ultimate {position}"))["legal"][1].is_null();
        assert!(is_forced || answer["score"] == score, "{position}: {answer}");
    }
}
