//! Games and tournaments that are killed, stopped and starved at seeded random moments.

use std::collections::BTreeMap;
use std::process::Command;
use std::time::Duration;

use noughts_sdk::Rng;
use rustix::process::{Resource, Rlimit, Signal, prlimit};
use serde_json::{Value, json};

use crate::support::Sandbox;
use crate::support::live::{Live, signal, suspend};
use crate::{json_move, recorded_games, standing, stored_games, with_ada};

/// Its moves depend on the seed alone, and each takes a few milliseconds.
const BOT: &str = "return { choose = function(game)
  for _ = 1, 300000 do end
  local moves = game:moves()
  return game:winning_moves()[1] or moves[math.random(#moves)]
end }";

#[derive(Default)]
struct Trial {
    rng: u64,
    counts: BTreeMap<&'static str, usize>,
}

impl Trial {
    fn below(&mut self, limit: usize) -> usize {
        let mut rng = Rng(self.rng);
        let drawn = rng.below(limit);
        self.rng = rng.0;
        drawn
    }

    fn count(&mut self, what: &'static str, times: usize) {
        *self.counts.entry(what).or_default() += times;
    }

    /// Within so many milliseconds. A stop is longer than a move's time and grace together.
    fn disturb(&mut self, program: &Live, within: usize) {
        std::thread::sleep(Duration::from_micros(self.below(within * 1000) as u64));
        let (main, workers, stop) =
            ([program.pid()], program.children(), Duration::from_millis(600));
        let limit = |resource, most| {
            let _ = prlimit(
                Some(main[0]),
                resource,
                Rlimit { current: Some(most), maximum: Some(most) },
            );
        };
        let actions: [(_, &dyn Fn()); 11] = [
            ("program killed", &|| signal(&main, Signal::KILL)),
            ("program killed", &|| signal(&main, Signal::TERM)),
            ("program killed", &|| signal(&main, Signal::INT)),
            ("workers killed", &|| signal(&workers, Signal::KILL)),
            ("workers killed", &|| signal(&workers, Signal::TERM)),
            ("program stopped", &|| suspend(&main, stop)),
            ("workers stopped", &|| suspend(&workers, stop)),
            ("all stopped", &|| suspend(&[&main[..], &workers].concat(), stop)),
            ("starved of files", &|| limit(Resource::Nofile, 4)),
            ("starved of disk", &|| limit(Resource::Fsize, 0)),
            ("starved of CPU", &|| starve(program)),
        ];
        let (what, action) = actions[self.below(actions.len())];
        action();
        self.count(what, 1);
    }

    fn tournament(&mut self) {
        let (sandbox, seed) = (Sandbox::new(), self.below(1000));
        sandbox.write("a.lua", BOT);
        sandbox.write("b.lua", BOT);
        let arena = format!(
            "arena 3x3 a.lua b.lua random --games 12 --time 0.2 --seed {seed} --jobs 2 --json"
        );
        for _ in 0..4 {
            let program = Live::start(&sandbox, &format!("{arena} --out broken.jsonl"));
            self.disturb(&program, 100);
            let (_, said) = program.finish();
            let table = said.lines().find_map(|line| serde_json::from_str::<Value>(line).ok());
            let shown = table.map_or(0, |table| table["games"].as_u64().unwrap() as usize);
            assert!(recorded_games(&sandbox, "broken.jsonl").len() >= shown, "{said}");
        }
        let [resumed, unbroken] = ["broken.jsonl", "unbroken.jsonl"].map(|file| {
            sandbox.run(&format!("{arena} --out {file}")).succeeds();
            let games = recorded_games(&sandbox, file).into_iter();
            let mut games: Vec<_> = games
                .map(|it| {
                    json!([it["players"], it["seed"], it["moves"], it["winners"], it["reason"]])
                        .to_string()
                })
                .collect();
            games.sort();
            games
        });
        assert_eq!(resumed, unbroken);
        self.count("tournaments", 1);
        self.count("tournament games", resumed.len());
    }

    /// Ada plays the first free cell, so the game depends on the bot's seed alone.
    fn game(&mut self) {
        let (sandbox, seed) = (with_ada(), self.below(1000));
        sandbox.write("a.lua", BOT);
        let play = format!("play 4x4 -p @Ada -p a.lua --time 0.2 --seed {seed} --json");
        let cells = (0..16).map(|cell| json_move(&format!("{},{}", cell / 4, cell % 4)));
        let input = cells.collect::<Vec<_>>().join("\n");
        for attempt in 0.. {
            let can_resume =
                sandbox.run_with_input("play --resume --json", r#"{"command": "quit"}"#).status
                    == Some(0);
            if stored_games(&sandbox) > 0 {
                break;
            }
            let mut program =
                Live::start(&sandbox, if can_resume { "play --resume --json" } else { &play });
            program.send(&input);
            if attempt < 4 {
                self.disturb(&program, 60);
            }
            let (status, said) = program.finish();
            let is_shown = said.contains("\"ended\"");
            // A result that could not be stored is shown with that error.
            let is_reported = said.contains("was not saved") && status == Some(1);
            assert!(!is_shown || is_reported || stored_games(&sandbox) == 1, "{said}");
            assert!(attempt < 4 || is_shown, "{said}");
            self.count("results shown", is_shown.into());
            self.count("results shown as not saved", is_reported.into());
        }
        assert_eq!((stored_games(&sandbox), standing(&sandbox)[1]), (1, 1));
        let resumed = sandbox.json("replay");
        sandbox.run_with_input(&play, input).succeeds();
        let unbroken = sandbox.json("replay");
        ["moves", "winners", "reason"]
            .iter()
            .for_each(|key| assert_eq!(resumed[key], unbroken[key]));
        self.count("games", 1);
    }
}

/// Its workers get the lowest priority, while busy loops take every core.
fn starve(program: &Live) {
    for worker in program.children() {
        let _ = rustix::process::setpriority_process(Some(worker), 19);
    }
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let busy = |_| {
        let mut command = Command::new("sh");
        command.args(["-c", "while :; do :; done"]);
        Live::of(command)
    };
    let _loops: Vec<_> = (0..cores).map(busy).collect();
    std::thread::sleep(Duration::from_millis(600));
}

fn run(seed: u64, rounds: usize) {
    let mut trial = Trial { rng: seed, ..Trial::default() };
    for _ in 0..rounds {
        trial.tournament();
        trial.game();
        trial.game();
    }
    println!("{:#?}", trial.counts);
}

#[test]
fn what_was_shown_is_stored_and_a_resumed_run_equals_an_unbroken_one() {
    run(1, 4);
}

#[test]
#[ignore = "takes about 10 minutes"]
fn the_same_at_length() {
    run(2, 150);
}
